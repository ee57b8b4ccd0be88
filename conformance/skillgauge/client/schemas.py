"""Checks a message against our schema, as it stands at one protocol revision."""

import json
from functools import cache
from typing import Any

import jsonschema_rs

from skillgauge.data import SPEC

RESULTS = {
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/list": "ListToolsResult",
    "tools/call": "CallToolResult",
    "resources/list": "ListResourcesResult",
    "resources/templates/list": "ListResourceTemplatesResult",
    "resources/read": "ReadResourceResult",
}
# Deeper than anything that the schema describes, and within what the validator takes.
_DEPTH = 32


def problem(revision: str, definition: str, value: object) -> str:
    """The first way in which the value departs from the definition, or nothing."""
    validator = _validator(revision, definition)
    try:
        error = next(validator.iter_errors(value), None)
    except ValueError:  # Lone surrogates and deep nesting are legal JSON, but beyond the validator.
        error = next(validator.iter_errors(tamed(value)), None)
    if error is None:
        return ""
    return "".join(f"/{step}" for step in error.instance_path) + f" {error.message}"


def tamed(value: Any, depth: int = _DEPTH) -> Any:
    """A copy with no lone surrogates, and with empty containers at that depth."""
    if isinstance(value, dict):
        return {tamed(key): tamed(item, depth - 1) for key, item in value.items() if depth}
    if isinstance(value, list):
        return [tamed(item, depth - 1) for item in value if depth]
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


@cache
def _validator(revision: str, definition: str) -> jsonschema_rs.Validator:
    # The mask keeps the server's text, which may be long or secret, out of the messages.
    return jsonschema_rs.validator_for(
        {**_schema(revision), "$ref": f"#/$defs/{definition}"}, mask="the value"
    )


@cache
def _schema(revision: str) -> Any:
    def applies(part: Any) -> bool:
        return not isinstance(part, dict) or part.get("x-since", "") <= revision <= part.get("x-until", "9")

    def pruned(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: pruned(item) for key, item in part.items() if applies(item)}
        if isinstance(part, list):  # `allOf` may not be empty.
            return [pruned(item) for item in part if applies(item)] or [True]
        return part

    return pruned(json.loads((SPEC / "schemas" / "mcp" / "messages.json").read_bytes()))
