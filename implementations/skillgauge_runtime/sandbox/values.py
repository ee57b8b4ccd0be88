"""JSON on its way into and out of the sandbox."""

import json
from typing import Any

from skillgauge_runtime.limits import KB

_LONG_STRING = 2 * KB
_MOST_LONG_STRINGS = 64

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode


def encode(value: object) -> bytes:
    # Only a lone surrogate fails to encode, and its backslash form is JSON's escape for it.
    return _encode(value).encode(errors="backslashreplace")


def pack(value: object) -> list[bytes]:
    """What the prelude's `receive` takes: JSON, then the key and the text of each long string."""
    if not isinstance(value, dict):
        return [encode(value)]
    beside: list[bytes] = []
    for key, item in value.items():
        if (
            isinstance(item, str)
            and len(item) >= _LONG_STRING
            and key
            and len(beside) < 2 * _MOST_LONG_STRINGS
        ):
            try:
                beside += key.encode(), item.encode()
            except UnicodeEncodeError:
                continue
            value = {**value, key: None}
    return [encode(value), *beside]


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_decode = json.JSONDecoder(parse_constant=_refuse_constant).decode


def decode(text: str, most_depth: int) -> Any:
    try:
        value = _decode(text)
    except RecursionError:
        raise _too_deep(most_depth) from None
    if len(text) > 2 * most_depth:
        check_depth(value, most_depth)
    return value


def check_depth(value: object, most_depth: int) -> None:
    level = [value]
    for _ in range(most_depth + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    raise _too_deep(most_depth)


def _too_deep(most_depth: int) -> ValueError:
    return ValueError(f"it is nested deeper than the limit of {most_depth:,} levels")
