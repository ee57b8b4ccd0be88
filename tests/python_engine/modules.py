"""Builds small modules, and runs one on either engine."""

import contextlib

import wasmtime
from pywasm import leb128

from skillgauge_runtime.engines.interface import Caps, load_engine
from skillgauge_runtime.errors import GuestError

CAPS = Caps()


def assemble(fields):
    return bytes(wasmtime.wat2wasm(f"(module {fields})"))


def sized(data):
    return bytes(leb128.u.encode(len(data))) + data


def with_body(code, locals=b"\0"):
    """A module whose function `f` has this body, for what text cannot say or says too slowly."""
    head = b"\0asm\1\0\0\0" + b"\1\4\1\x60\0\0" + b"\3\2\1\0" + b"\7\5\1\1f\0\0"
    return head + b"\x0a" + sized(b"\1" + sized(locals + code + b"\x0b"))


def start(module, *, backend="python", imports=None, caps=CAPS, seconds=600, fuel=None):
    binary = assemble(module) if isinstance(module, str) else module
    compiled = load_engine(backend).compile_module(binary, metered=fuel is not None)
    instance = compiled.instantiate(imports or {}, caps, seconds=seconds, fuel=1 << 40)
    instance.fuel = fuel or 0
    return instance


def outcome(backend, module, calls, fuel):
    """For each list of arguments to `f`: its results and the fuel left, or the kind of its failure."""
    outcomes = []
    with contextlib.closing(start(module, backend=backend, fuel=fuel)) as instance:
        for args in calls:
            instance.fuel = fuel or 0
            try:
                outcomes.append((instance.call("f", *args), instance.fuel))
            except GuestError as error:
                outcomes.append(error.kind)
    return outcomes


def failure(action, *args, **options):
    try:
        action(*args, **options)
    except GuestError as error:
        return error
    return None
