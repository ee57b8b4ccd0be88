"""Finds what keeps a SKILL.md from being a valid Agent Skill."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import yaml

from skillgauge_runtime.formats.json_text import MAX_DEPTH

_REQUIRED = ("name", "description")
_QUOTE = 'quote the value, as in description: "Use when: adding"'
# As a JSON encoder writes an emoji. YAML 1.2 takes that, and libyaml does not.
_ESCAPED_PAIR = re.compile(r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}")
_FIXES = {
    "tab": "indent with spaces",
    "expected ':'": "write `key: value`, with a plain space after the colon",
}


class Fault(NamedTuple):
    line: int
    cause: str
    fix: str


def faults(data: bytes) -> Iterator[Fault]:
    try:
        lines = re.split(r"\r\n?|\n", data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        yield Fault(data.count(b"\n", 0, error.start) + 1, "this is not UTF-8 text", "save the file as UTF-8")
        return
    fences = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    if fences[:1] != [0]:
        fix = "start the file with a line `---`, then `name:` and `description:` lines, and `---` again"
        yield Fault(1, "there is no frontmatter on the first line", fix)
    elif len(fences) < 2:
        yield Fault(1, "the frontmatter is never closed", "end it with a line `---`")
    else:
        # libyaml would count these three as line ends, which YAML 1.2 and editors do not.
        text = re.sub("[\x85\u2028\u2029]", " ", "\n".join(lines[: fences[1]]))
        yield from _yaml_faults(_ESCAPED_PAIR.sub("?", text))


def _yaml_faults(text: str) -> Iterator[Fault]:
    try:
        # Nodes, not values: they keep their lines, and aliases are never expanded.
        top = yaml.compose(text, yaml.CSafeLoader) if _is_shallow(text) else None
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is at fault where it opens.
        mark = (
            error.context_mark
            if re.search("scanning|flow seq|flow map", str(error.context))
            else error.problem_mark
        )
        fix = next((fix for sign, fix in _FIXES.items() if sign in str(error.problem)), _QUOTE)
        yield Fault(mark.line + 1 if mark else 1, f"the frontmatter is not valid YAML: {error.problem}", fix)
        return
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        yield Fault(line, "the frontmatter holds a control character", "remove it")
        return
    if not isinstance(top, yaml.MappingNode):
        yield Fault(1, "the frontmatter is not a plain YAML mapping", "write `name: …` and `description: …`")
        return
    fields: dict[str, yaml.Node] = {}
    for key, value in top.value:
        if isinstance(key, yaml.ScalarNode) and fields.setdefault(key.value, value) is not value:
            yield Fault(key.start_mark.line + 1, f"the frontmatter has `{key.value}` twice", "remove one")
    for name in _REQUIRED:
        node = fields.get(name)
        if node is None:
            yield Fault(1, f"the frontmatter has no `{name}`", f"add a line `{name}: …`")
        elif not isinstance(node, yaml.ScalarNode):
            yield Fault(node.start_mark.line + 1, f"YAML reads `{name}` as a collection, not as text", _QUOTE)
        elif node.tag.endswith(":null") or not node.value.strip():
            fix = "fill it in; quote it if it starts with #, which opens a comment"
            yield Fault(node.start_mark.line + 1, f"`{name}` is empty", fix)


def _is_shallow(text: str) -> bool:
    """The composer recurses on the C stack; the parser does not."""
    steps = (
        isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        for event in yaml.parse(text, yaml.CSafeLoader)
    )
    return all(depth <= MAX_DEPTH for depth in accumulate(steps))
