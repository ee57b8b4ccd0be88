"""Compiles a module, and describes its imports and exports."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from ctypes import byref
from functools import cached_property
from pathlib import Path
from typing import Any

import wasmtime
from wasmtime import _bindings

from skillgauge_runtime import cache
from skillgauge_runtime.engines.interface import Caps, Extern, HostFunction
from skillgauge_runtime.engines.stack import on_deep_stack
from skillgauge_runtime.engines.wasmtime import compiler as settings
from skillgauge_runtime.engines.wasmtime.instance import Instance
from skillgauge_runtime.engines.wasmtime.native import summary, text_of
from skillgauge_runtime.errors import GuestError, Kind

_KINDS = ("function", "global", "table", "memory")
_VALUE_TYPES = ("i32", "i64", "f32", "f64", "v128")
_EXTERN_HEAP = 0


class Module:
    def __init__(self, compiler: settings.Compiler, compiled: wasmtime.Module) -> None:
        self.compiler = compiler
        self.compiled = compiled

    @cached_property
    def imports(self) -> list[Extern]:
        return [
            _describe(_bindings.wasm_importtype_name(item), _bindings.wasm_importtype_type(item))._replace(
                module=text_of(_bindings.wasm_importtype_module(item))
            )
            for item in self._list("import")
        ]

    @cached_property
    def exports(self) -> list[Extern]:
        return [
            _describe(_bindings.wasm_exporttype_name(item), _bindings.wasm_exporttype_type(item))
            for item in self._list("export")
        ]

    @cached_property
    def exports_by_name(self) -> dict[str, Extern]:
        return {export.name: export for export in self.exports}

    def instantiate(
        self, imports: Mapping[tuple[str, str], HostFunction], caps: Caps, *, seconds: float, fuel: int = 0
    ) -> Instance:
        return on_deep_stack(Instance, self, imports, caps, seconds, fuel)

    def _list(self, side: str) -> Iterator[Any]:
        vector = getattr(_bindings, f"wasm_{side}type_vec_t")()
        getattr(_bindings, f"wasmtime_module_{side}s")(self.compiled.ptr(), byref(vector))
        try:
            yield from vector.data[: vector.size]
        finally:
            getattr(_bindings, f"wasm_{side}type_vec_delete")(byref(vector))


def validate_module(binary: bytes) -> None:
    with _refusing(binary):
        wasmtime.Module.validate(settings.compiler(metered=True, pinned=False).engine, binary)


def compile_module(binary: bytes, *, metered: bool = False, pinned: bool = False) -> Module:
    compiler = settings.compiler(metered=metered, pinned=pinned)
    with _refusing(binary):
        compiled = _compile_cached(compiler, binary) if pinned else wasmtime.Module(compiler.engine, binary)
    return Module(compiler, compiled)


@contextmanager
def _refusing(binary: bytes) -> Iterator[None]:
    if not binary.startswith(b"\0asm"):  # The binding would take anything else for the text format.
        raise GuestError(Kind.INVALID_MODULE, "the bytes do not start with WebAssembly's magic number")
    try:
        yield
    except wasmtime.WasmtimeError as error:
        kind = Kind.UNSUPPORTED if settings.is_valid_with_every_feature(binary) else Kind.INVALID_MODULE
        raise GuestError(kind, summary(str(error))) from None


def _compile_cached(compiler: settings.Compiler, binary: bytes) -> wasmtime.Module:
    inputs = hashlib.sha256(binary + Path(settings.__file__).read_bytes())
    key = f"wasmtime {inputs.hexdigest()} {compiler.metered}"
    if (entry := cache.read(key)) is not None:
        try:
            return wasmtime.Module.deserialize(compiler.engine, entry)
        except wasmtime.WasmtimeError:
            pass  # wasmtime itself refuses what another release or processor compiled.
    compiled = wasmtime.Module(compiler.engine, binary)
    cache.write(key, bytes(compiled.serialize()))
    return compiled


def _describe(name: Any, extern_type: Any) -> Extern:
    kind = _KINDS[_bindings.wasm_externtype_kind(extern_type)]  # type: ignore[call-overload]
    if kind != "function":
        return Extern(text_of(name), kind)
    signature = _bindings.wasm_externtype_as_functype_const(extern_type)
    params, results = _bindings.wasm_functype_params(signature), _bindings.wasm_functype_results(signature)
    return Extern(text_of(name), kind, _value_types(params), _value_types(results))


def _value_types(pointer: Any) -> tuple[str, ...]:
    vector = pointer.contents
    return tuple(map(_value_type, vector.data[: vector.size]))


def _value_type(pointer: Any) -> str:
    # `wasm_valtype_kind`, which the binding's own classes use, aborts the process on a v128.
    described = _bindings.wasmtime_valtype_t()
    _bindings.wasmtime_valtype_new(pointer, byref(described))
    fields: Any = described
    kind, heap = fields.kind, fields.reftype.heaptype.kind
    _bindings.wasmtime_valtype_delete(byref(described))
    if kind < len(_VALUE_TYPES):
        return _VALUE_TYPES[kind]
    return "externref" if heap == _EXTERN_HEAP else "funcref"
