"""JSON Schema validation that retrieves nothing."""

import json
import re
from collections.abc import Callable
from typing import Any

_MESSAGE_CHARACTERS = 500
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+", re.DOTALL)
_ITEM = re.compile(r"\\?.", re.DOTALL)
_SETS = {f"\\{letter}" for letter in "dDsSwW"}


def compile_schema(schema: Any, automaton_bytes: int = 0) -> Any:
    """With `automaton_bytes`, a pattern that needs backtracking or more room than that is an error."""
    import jsonschema_rs  # Late, so that it overlaps with the engine's start.

    patterns = jsonschema_rs.RegexOptions(automaton_bytes, automaton_bytes) if automaton_bytes else None
    return jsonschema_rs.validator_for(
        _well_formed(schema, _with_plain_hyphens),
        offline=True,
        validate_formats=False,
        pattern_options=patterns,
    )


def first_problem(compiled: Any, arguments: object) -> str:
    try:
        if compiled.is_valid(arguments):
            return ""
    except ValueError:
        pass  # A lone surrogate.
    try:
        compiled.validate(_well_formed(arguments))
    except ValueError as error:
        return describe(error)
    return ""


def describe(error: ValueError) -> str:
    message: str = getattr(error, "message", str(error))
    place = "".join(f"/{step}" for step in getattr(error, "instance_path", ()))
    text = f"at {place}: {message}" if place else message
    half = _MESSAGE_CHARACTERS // 2  # The value comes first and the reason last.
    return text if len(text) <= _MESSAGE_CHARACTERS else f"{text[:half]}…{text[-half:]}"


def _with_plain_hyphens(members: dict[str, Any]) -> dict[str, Any]:
    """JavaScript reads the hyphen of `[\\w-.]` as itself, where Rust refuses it as a range."""

    def rewrite(part: re.Match[str]) -> str:
        if not part[0].startswith("["):
            return part[0]
        items = _ITEM.findall(part[0])
        beside = [False, *(item in _SETS for item in items), False]
        return "".join(
            r"\-" if item == "-" and (beside[n] or beside[n + 2]) else item for n, item in enumerate(items)
        )

    if isinstance(pattern := members.get("pattern"), str):
        members["pattern"] = _ESCAPE_OR_CLASS.sub(rewrite, pattern)
    return members


def _well_formed(value: object, on_object: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    """Rust's strings cannot hold a lone surrogate. A private-use character stands in for each."""
    text = json.dumps(value, ensure_ascii=False)
    text = re.sub("[\ud800-\udfff]", lambda found: chr(ord(found[0]) + 0x100000), text)
    return json.loads(text, object_hook=on_object)
