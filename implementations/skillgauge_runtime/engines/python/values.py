"""Converts between the host's values and those of translated code."""

from collections.abc import Callable
from typing import Any

from skillgauge_runtime.engines.python.numerics import narrow, widen
from skillgauge_runtime.engines.python.reader import unsupported

_INWARD: dict[str, Callable[[Any], Any]] = {
    "i32": lambda value: value & 0xFFFFFFFF,
    "i64": lambda value: value & 0xFFFFFFFFFFFFFFFF,
    "f32": lambda value: narrow(float(value)),
    "f64": float,
}
_OUTWARD: dict[str, Callable[[Any], Any]] = {
    "i32": lambda value: (value ^ 1 << 31) - (1 << 31),
    "i64": lambda value: (value ^ 1 << 63) - (1 << 63),
    "f32": widen,
    "f64": float,
}


def check_crossing(types: tuple[str, ...]) -> None:
    for type in types:
        if type not in _INWARD:
            raise unsupported(f"passing a value of type {type} to or from the host")


def inward(type: str, value: Any) -> Any:
    return _INWARD[type](value)


def outward(type: str, value: Any) -> Any:
    return _OUTWARD[type](value)
