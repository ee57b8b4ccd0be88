"""Reads function bodies as flat lists. pywasm's decoder recurses on nesting and checks little."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pywasm import leb128

from skillgauge_runtime.engines.python.instructions import BY_OPCODE, Op
from skillgauge_runtime.engines.python.reader import LATER_TYPES, VALUE_TYPES, Reader, invalid, unsupported

MAX_LOCALS = 50_000  # As in wasmtime and the browsers.

Instruction = tuple[Op, list[Any]]

_LATER_OPCODES = {
    "exception handling": (0x06, 0x07, 0x08, 0x09, 0x0A, 0x18, 0x19, 0x1F),
    "tail calls": (0x12, 0x13),
    "typed references and garbage collection": (0x14, 0x15, 0xD3, 0xD4, 0xD5, 0xD6, 0xFB),
    "threads": (0xFE,),
    "wide arithmetic": range(0xFC13, 0xFC17),
    "relaxed SIMD": range(0xFD8002, 0xFD9403, 0x100),
}


class Body(NamedTuple):
    locals: list[str]  # The parameters come first.
    instructions: list[Instruction]


def read_body(data: bytes, params: tuple[str, ...]) -> Body:
    reader, types = Reader(data), list(params)
    for count, type in reader.vector(lambda: (reader.u32(), reader.value_type()), len(data)):
        if len(types) + count > MAX_LOCALS:
            raise invalid("too many locals")
        types += [type] * count
    instructions = []
    while reader.at < len(data):
        instructions.append(read_instruction(reader))
    return Body(types, instructions)


def read_instruction(reader: Reader) -> Instruction:
    code = reader.byte()
    if code in (0xFC, 0xFD):
        code = int.from_bytes(bytes([code]) + leb128.u.encode(reader.u32()))
    if not (op := BY_OPCODE.get(code)):
        for feature, codes in _LATER_OPCODES.items():
            if code in codes:
                raise unsupported(feature)
        raise invalid(f"illegal opcode {code:#04x}")
    immediates = []
    for kind in op.immediates:
        immediates.append(_IMMEDIATES.get(kind, Reader.u32)(reader))
    return op, immediates


def _block_type(reader: Reader) -> tuple[str, ...] | int:
    """The results, or the index of a function type."""
    first = reader.peek()
    if first == 0x40:
        reader.byte()
        return ()
    if first in VALUE_TYPES or first in LATER_TYPES:
        return (reader.value_type(),)
    index = reader.integer(33, signed=True)
    if index < 0:
        raise invalid("malformed block type")
    return index


def _alignment(reader: Reader) -> int:
    exponent = reader.u32()
    if 64 <= exponent < 128:
        raise unsupported("multiple memories")
    return exponent


def _memory(reader: Reader) -> int:
    if reader.byte():
        raise unsupported("multiple memories")
    return 0


def _heap_type(reader: Reader) -> str:
    if not 0x40 <= reader.peek() < 0x80:
        raise unsupported("typed references and garbage collection")
    return reader.reference_type()


# Any other immediate is an index.
_IMMEDIATES: dict[str, Callable[[Reader], object]] = {
    "block": _block_type,
    "labels": lambda reader: reader.vector(reader.u32, len(reader.data)),
    "types": lambda reader: reader.vector(reader.value_type, 1),
    "reference": _heap_type,
    "align": _alignment,
    "offset": Reader.address,
    "memory": _memory,
    "lane": Reader.byte,
    "shuffle": Reader.byte,
    "i32": lambda reader: reader.integer(32, signed=True),
    "i64": lambda reader: reader.integer(64, signed=True),
    "f32": lambda reader: reader.fixed(4),
    "f64": lambda reader: reader.fixed(8),
    "v128": lambda reader: reader.fixed(16),
}
