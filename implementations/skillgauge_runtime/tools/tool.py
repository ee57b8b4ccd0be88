"""The records through which any tool or resource is served."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from skillgauge_runtime.formats.json_text import encode


class ToolResult(NamedTuple):
    text: str
    structured: str | None = None  # The JSON text of an object. It is sent as it is, never parsed again.
    is_error: bool = False

    @classmethod
    def of(cls, value: Mapping[str, Any], *, is_error: bool = False) -> "ToolResult":
        """An object, as both the text and the structured content."""
        text = encode(value)
        return cls(text, text, is_error)


class Tool(NamedTuple):
    """`call` runs on many threads at once and checks its own arguments. A `GuestError` is a tool error."""

    name: str
    description: str
    input_schema: Mapping[str, Any]
    call: Callable[[dict[str, Any]], ToolResult]
    meta: Mapping[str, Any] | None = None


class Resource(NamedTuple):
    uri: str
    name: str
    description: str
    mime_type: str
    text: str
