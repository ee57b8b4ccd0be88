"""What the templates in `instructions` call, where Python's operators differ from Wasm's."""

import math
import struct
from collections.abc import Callable

from skillgauge_runtime.errors import GuestError, Kind

_F32, _F64, _U32, _U64 = (struct.Struct(f"<{code}") for code in "fdIQ")


def signed(value: int, sign: int) -> int:
    return (value ^ sign) - sign


def quotient(a: int, b: int, sign: int) -> int:
    a, b = signed(a, sign), signed(b, sign)
    if a == -sign and b == -1:
        raise GuestError(Kind.INTEGER_OVERFLOW, "integer overflow")
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def remainder(a: int, b: int, sign: int) -> int:
    a, b = signed(a, sign), abs(signed(b, sign))
    return a % b if a >= 0 else -(-a % b)


def rotate(value: int, left: int, bits: int) -> int:
    left %= bits
    return value << left | value >> bits - left


def trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1


def float_of(bits: int) -> float:
    value: float = _F64.unpack(_U64.pack(bits))[0]
    return value


def bits_of(value: float) -> int:
    bits: int = _U64.unpack(_F64.pack(value))[0]
    return bits


def widen(bits: int) -> float:
    """An f32 is kept as its bits, because passing through a Python float changes some NaNs."""
    value: float = _F32.unpack(_U32.pack(bits))[0]
    return value


def narrow(value: float) -> int:
    try:
        return _U32.unpack(_F32.pack(value))[0] if value == value else 0x7FC00000
    except OverflowError:
        return narrow(value * math.inf)


NAN = float_of(0x7FF8 << 48)


def canonical(value: float) -> float:
    return value if value == value else NAN


def round_integer(value: int) -> int:
    """To an f32. The bits that a float would round away are folded into one, so as to round once."""
    size = abs(value)
    if size >> 53:
        size = (size | (size & 0x7FF) + 0x7FF) & ~0x7FF
    return narrow(math.copysign(size, value))


def truncate(value: float, low: int, end: int) -> int:
    if value != value:
        raise GuestError(Kind.INVALID_CONVERSION, "invalid conversion to integer")
    if not low - 1 < value < end:
        raise GuestError(Kind.INTEGER_OVERFLOW, "integer overflow")
    return int(value)


def saturate(value: float, low: int, end: int) -> int:
    return int(min(max(value, low), end - 1)) if value == value else 0


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def square_root(value: float) -> float:
    return NAN if value < 0 else math.sqrt(value)


def minimum(a: float, b: float) -> float:
    if a == b:
        return a if math.copysign(1, a) < 0 else b
    return a if a < b else b if b < a else NAN


def maximum(a: float, b: float) -> float:
    return canonical(-minimum(-a, -b))


def integral(rounding: Callable[[float], int], value: float) -> float:
    return math.copysign(rounding(value), value) if math.isfinite(value) else value


_FUNCTIONS = (
    *(quotient, remainder, rotate, trailing_zeros, float_of, bits_of, widen, narrow, canonical),
    *(round_integer, truncate, saturate, divide, square_root, minimum, maximum, integral),
    *(math.ceil, math.floor, math.trunc, math.copysign, abs, float),
)
# All that generated code can name, apart from its instance's own state.
NAMES: dict[str, object] = {
    "__builtins__": {},
    "nearest": round,
    **{function.__name__: function for function in _FUNCTIONS},
    **{f"load_{code}": struct.Struct(f"<{code}").unpack_from for code in "bhHiIQd"},
    **{f"store_{code}": struct.Struct(f"<{code}").pack_into for code in "HIQd"},
}
