"""The engine interface, as both engines must keep it."""

import pytest
from wasmtime import wat2wasm

from skillgauge_runtime.engines.interface import Caps, Extern, load_engine
from skillgauge_runtime.errors import GuestError, Kind


@pytest.fixture
def start(backend):
    def start(fields, imports=None, seconds=30, fuel=None):
        binary = bytes(wat2wasm(f"(module {fields})"))
        module = load_engine(backend).compile_module(binary, metered=fuel is not None)
        return module.instantiate(imports or {}, Caps(2 << 16, 10), seconds=seconds, fuel=fuel or 0)

    return start


def test_imports_and_exports_are_described(backend):
    text = """(module (import "é" "ü" (func (param i64 v128) (result f32 externref)))
        (memory (export "") 1) (table (export "表") 1 funcref) (global (export "g") i32 (i32.const 0)))"""
    module = load_engine(backend).compile_module(bytes(wat2wasm(text)))
    assert list(module.imports) == [Extern("ü", "function", ("i64", "v128"), ("f32", "externref"), "é")]
    assert list(module.exports) == [Extern("", "memory"), Extern("表", "table"), Extern("g", "global")]


def test_values_cross_both_ways(start):
    instance = start(
        """(import "host" "negate" (func $negate (param i64) (result i64)))
        (func (export "größe") (param i32 i64 f32 f64) (result f64 f32 i64 i32)
          local.get 3 local.get 2 (call $negate (local.get 1)) local.get 0)""",
        {("host", "negate"): lambda number: -number},
    )
    assert instance.call("größe", -1, 2**63 - 1, 0.5, 1e300) == (1e300, 0.5, 1 - 2**63, -1)


def test_metered_and_plain_modules_may_import_the_same_type(start):
    for fuel in None, 10:
        fields = '(import "a" "b" (func (result f32))) (export "f" (func 0))'
        assert start(fields, {("a", "b"): lambda: 0.5}, fuel=fuel).call("f") == (0.5,)


def test_a_host_exception_passes_through_the_guest(start):
    instance = start('(import "a" "b" (func)) (func (export "f") call 0)', {("a", "b"): lambda: {}["key"]})
    with pytest.raises(KeyError):
        instance.call("f")


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("unreachable", Kind.UNREACHABLE),
        ("call $f", Kind.STACK),
        ("(drop (i32.load (i32.const 65533)))", Kind.MEMORY_OUT_OF_BOUNDS),
        ("(call_indirect (i32.const 2))", Kind.TABLE_OUT_OF_BOUNDS),
        ("(call_indirect (i32.const 1))", Kind.NULL_CALL),
        ("(drop (call_indirect (result i32) (i32.const 0)))", Kind.SIGNATURE_MISMATCH),
        ("(drop (i32.div_u (i32.const 1) (i32.const 0)))", Kind.DIVISION_BY_ZERO),
        ("(drop (i32.div_s (i32.const 0x80000000) (i32.const -1)))", Kind.INTEGER_OVERFLOW),
        ("(drop (i32.trunc_f32_s (f32.const nan)))", Kind.INVALID_CONVERSION),
    ],
)
def test_a_trap_has_its_kind(start, body, kind):
    instance = start(f'(memory 1) (table 2 funcref) (elem (i32.const 0) $f) (func $f (export "f") {body})')
    with pytest.raises(GuestError) as trap:
        instance.call("f")
    assert trap.value.kind == kind


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ("(memory 3)", Kind.MEMORY),
        ("(table 11 funcref)", Kind.MEMORY),
        ('(import "a" "b" (func))', Kind.LINK),
        ("(func (result i32))", Kind.INVALID_MODULE),
        ("(memory 1) (memory 1)", Kind.UNSUPPORTED),
        ("(type (struct))", Kind.UNSUPPORTED),
        ("(func $spin (loop br 0)) (start $spin)", Kind.DEADLINE),
    ],
)
def test_a_module_is_refused_by_kind(start, fields, kind):
    with pytest.raises(GuestError) as refusal:
        start(fields, seconds=0.1)
    assert refusal.value.kind == kind


def test_memory_grows_up_to_its_cap(start):
    instance = start(
        '(memory (export "m") 1) (func (export "grow") (result i32) (memory.grow (i32.const 1)))'
    )
    instance.write(65535, b"a")
    assert (instance.call("grow"), instance.call("grow"), instance.size()) == ((1,), (-1,), 2 << 16)
    assert instance.read(65535, 2) == b"a\0"
    with pytest.raises(GuestError):
        instance.read(2 << 16, 1)


def test_fuel_is_exact(start):
    add = '(func (export "add") (param i32 i32) (result i32) (i32.add (local.get 0) (local.get 1)))'
    instance = start(add, fuel=100)
    instance.fuel = 4
    assert (instance.call("add", 17, 25), instance.fuel) == ((42,), 0)
    instance.fuel = 3
    with pytest.raises(GuestError, match=r"^fuel"):
        instance.call("add", 17, 25)
