"""Tells JSON and YAML output from text. Only a whole object or array counts: `42` and prose are text."""

import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from skillgauge_runtime.formats import json_text
from skillgauge_runtime.limits import Limits

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_LEVELS = 100  # Common JSON readers stop at 128 or 200, and a reply adds levels of its own.
_MOST_MERGED = 100  # Entries for one `<<`. Each is a copy, where an alias alone is shared.
_TAG = "tag:yaml.org,2002:"
_TYPES = ("map", "seq", "str", "null", "bool", "int", "float", "timestamp", "binary")
# YAML 1.2's core schema. PyYAML's loaders follow 1.1, where `no` is false and `12:30` is 750.
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Digits after a leading zero stay text: they may be octal, decimal or a postcode.
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})|0o[0-7]{1,99}|0x[0-9a-fA-F]{1,99}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+\.[0-9]*|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")


def detect(text: str, limits: Limits) -> tuple[str, object]:
    """The format's name and the parsed value, which is `None` for text."""
    text = text.removeprefix("\ufeff")
    for name, parse in (("json", json_text.decode), ("yaml", _parse_yaml)):
        try:
            value = parse(text)
            if isinstance(value, dict | list):
                _check_size(value, limits)
                return name, value
        except (ValueError, RecursionError, yaml.YAMLError):
            continue
    return "text", None


def _check_size(value: object, limits: Limits) -> None:
    """Aliases are shared until they are written as JSON, so measure what writing would give."""
    room, level = limits.result_bytes, [value]
    for _ in range(_MOST_LEVELS + 1):
        below: list[object] = []
        for item in level:
            if isinstance(item, dict | list):
                below += item
                below += item.values() if isinstance(item, dict) else ()
            room -= 2 * len(item) if isinstance(item, dict | list) else len(str(item))
            if room < 0:
                raise ValueError("too large")
        if not below:
            return
        level = below
    raise ValueError("too deep")


def _parse_yaml(text: str) -> object:
    """Build from the parser's events: no tag can construct an object, and depth meets Python's own limit."""
    events: Iterator[Any] = yaml.parse(text, Loader=_PARSER)
    _, document, root = next(events), next(events), next(events, None)
    # At the top, flow style is far more often broken JSON than YAML.
    if not isinstance(root, yaml.CollectionStartEvent) or root.flow_style:
        return None
    value = _build(root, events, {})
    _, after = next(events), next(events)
    alone = isinstance(after, yaml.StreamEndEvent)
    return value if alone and (document.explicit or not _is_prose(value)) else None


def _build(event: Any, events: Iterator[Any], anchors: dict[str, object]) -> object:
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise ValueError("an alias that is unknown, or inside its own anchor")
        return anchors[event.anchor]
    if event.tag and event.tag.removeprefix(_TAG) not in _TYPES:
        raise ValueError("an application's own tag")
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = _scalar(event)
    elif isinstance(event, yaml.SequenceStartEvent):
        value = []
        while not isinstance(entry := next(events), yaml.SequenceEndEvent):
            value.append(_build(entry, events, anchors))
    else:
        value, merged = {}, list[object]()
        while not isinstance(key := next(events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent) or key.value in value:
                raise ValueError("a key that JSON cannot hold")
            item = _build(next(events), events, anchors)
            if key.value == "<<" and key.implicit[0]:
                merged += item if isinstance(item, list) else [item]
            else:
                value[key.value] = item
        value = _merge(value, merged)
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _merge(own: dict[str, object], others: list[object]) -> dict[str, object]:
    """The `<<` key, which Compose and CI files use: a mapping's own entries win, then the earlier ones."""
    for other in others:
        if not isinstance(other, dict) or len(others) * len(other) > _MOST_MERGED:
            raise ValueError("a merge of something else than small mappings")
        own |= {key: item for key, item in other.items() if key not in own}
    return own


def _scalar(event: yaml.ScalarEvent) -> object:
    """What JSON has no type for (a date, `.nan`) stays as it was written."""
    text: str = event.value
    if not (event.implicit[0] or event.tag in [_TAG + name for name in ("null", "bool", "int", "float")]):
        return text
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text) and math.isfinite(float(text)):
        return float(text)
    return _WORDS.get(text, text)


def _is_prose(value: object) -> bool:
    """`Error: no such file` is a YAML mapping by accident: every entry reads as a sentence or a heading."""
    if not isinstance(value, dict):
        return False
    return all(
        (key[:1].isupper() or len(value) == 1)
        and (item is None or (isinstance(item, str) and " " in key + item))
        for key, item in value.items()
    )
