"""The values of the binary format, read strictly. pywasm's decoder checks no length and no range."""

from collections.abc import Callable
from typing import TypeVar

from skillgauge_runtime.errors import GuestError, Kind

T = TypeVar("T")

VALUE_TYPES = {
    0x7F: "i32",
    0x7E: "i64",
    0x7D: "f32",
    0x7C: "f64",
    0x7B: "v128",
    0x70: "funcref",
    0x6F: "externref",
}
REFERENCE_TYPES = ("funcref", "externref")
LATER_TYPES = {0x63, 0x64, *range(0x65, 0x76)} - VALUE_TYPES.keys()


def invalid(reason: str) -> GuestError:
    return GuestError(Kind.INVALID_MODULE, reason)


def unsupported(feature: str) -> GuestError:
    return GuestError(Kind.UNSUPPORTED, f"the Python backend does not support {feature}")


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def more(self) -> bool:
        return self.at < len(self.data)

    def peek(self) -> int:
        byte = self.byte()
        self.at -= 1
        return byte

    def byte(self) -> int:
        try:
            byte = self.data[self.at]
        except IndexError:
            raise invalid("unexpected end") from None
        self.at += 1
        return byte

    def take(self, length: int) -> bytes:
        start, self.at = self.at, self.at + length
        if self.at > len(self.data):
            raise invalid("unexpected end")
        return self.data[start : self.at]

    def fixed(self, length: int) -> int:
        return int.from_bytes(self.take(length), "little")

    def integer(self, bits: int, *, signed: bool = False) -> int:
        value = 0
        for shift in range(0, bits, 7):
            byte = self.byte()
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                if signed and byte & 0x40:
                    value -= 1 << shift + 7
                if value >> bits - signed not in (0, -1):
                    raise invalid("integer too large")
                return value
        raise invalid("integer representation too long")

    def u32(self) -> int:
        byte = self.byte()
        if byte < 0x80:
            return byte
        self.at -= 1
        return self.integer(32)

    def address(self) -> int:
        """An offset or a limit. Wasm 3.0 widened their encoding for every memory and table."""
        start = self.at
        value = self.integer(64)
        if value >> 32:
            raise invalid("integer too large")
        if self.at - start > 5:
            raise unsupported("offsets and limits in the encoding of 64-bit memories")
        return value

    def vector(self, item: Callable[[], T], most: int) -> tuple[T, ...]:
        count = self.u32()
        if count > min(most, len(self.data) - self.at):
            raise invalid("length out of bounds")
        return tuple([item() for _ in range(count)])

    def sized(self) -> bytes:
        return self.take(self.u32())

    def name(self) -> str:
        try:
            return self.sized().decode()
        except UnicodeDecodeError:
            raise invalid("malformed UTF-8 encoding") from None

    def value_type(self) -> str:
        byte = self.byte()
        if byte in LATER_TYPES:
            raise unsupported("typed references and garbage collection")
        if byte not in VALUE_TYPES:
            raise invalid("malformed value type")
        return VALUE_TYPES[byte]

    def reference_type(self) -> str:
        found = self.value_type()
        if found not in REFERENCE_TYPES:
            raise invalid("malformed reference type")
        return found
