"""Argument checks for the tools that the runtime itself provides."""

from collections.abc import Mapping
from typing import Any

from skillgauge_runtime.errors import GuestError, Kind
from skillgauge_runtime.text import shorten

_TYPES: dict[str, Any] = {"string": str, "array": list, "integer": (int, float)}


def object_schema(properties: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def check_properties(arguments: Mapping[str, object], properties: Mapping[str, Mapping[str, Any]]) -> None:
    """Names and outer types only. A misspelt name is refused, or its default would silently apply."""
    for name, value in arguments.items():
        if name not in properties:
            raise refusal(f"there is no argument {shorten(name, 40)!r}, only {', '.join(properties)}")
        if not isinstance(value, _TYPES[wanted := properties[name]["type"]]):
            raise refusal(f"{name} must be of type {wanted}")


def refusal(message: str) -> GuestError:
    return GuestError(Kind.INVALID_ARGUMENTS, message)
