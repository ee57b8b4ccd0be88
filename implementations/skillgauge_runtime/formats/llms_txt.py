"""Reads the skill entries and memory lines of an llms.txt, and notes what only nearly is one."""

import json
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from skillgauge_runtime.errors import InputError
from skillgauge_runtime.formats.json_text import Span, check_length, decode, lossless, members

LLMS_TXT = "llms.txt"
MAX_FINDINGS = 50_000
_MAX_METADATA_VALUES = 1_000
SHA256 = re.compile(r"[0-9a-f]{64}")
SCOPE = re.compile(r"[a-z][a-z0-9_-]*")

# Not `str.splitlines`, which also breaks at characters that a description may hold.
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_SECTION = re.compile(r"#{1,2}(\s|$)")
_HEADING = re.compile(r"##\s+skills", re.IGNORECASE)
_NEAR_HEADING = re.compile(r"#++[\s*_]*+((agent|executable)\s+)?skills?[\s*_:#]*+", re.IGNORECASE)
_ENTRY = re.compile(r"-\s+\[([^\]]+)\]\((.*?)\):")
_NEAR_ENTRY = re.compile(r"([-*+\u2013\u2022]|\d+[.)])?[\s*_`]*+\[[^\]]*+\]\s*+\(|[-*+].*(\]\(|SKILL\.md)")
_LIST_ITEM = re.compile(r"([-*+]|\d+[.)])\s++[^-*\s]")
_METADATA = re.compile(r"<!--\s*+skill:\s*+")
_NEAR_METADATA = re.compile(r'<!-++\s*+skills?\s*+[:{]|"tool_sha256"\s*+:', re.IGNORECASE)
_MEMORY = re.compile(r"<!--\s*+skills-memory:\s*+")
_NEAR_MEMORY = re.compile(r"<!-++\s*+skills?[-_ ]memory\s*+:?\s*+\{", re.IGNORECASE)
_STRAY_BYTE = re.compile("[\0\udc80-\udcff]")


class Flaw(StrEnum):
    ENCODING = "encoding"
    UNCLOSED = "unclosed"  # A code fence or a comment hides the rest of the file.
    HEADING = "heading"
    EMPTY_SECTION = "empty-section"
    OUTSIDE_SECTION = "outside-section"
    ENTRY = "entry"
    METADATA = "metadata"
    TOOL = "tool"
    TOOL_SHA256 = "tool-sha256"
    SHA256 = "sha256"
    SCOPE = "scope"
    MEMORY = "memory"
    MEMORY_SHA256 = "memory-sha256"
    MEMORY_DUPLICATE = "memory-duplicate"
    MEMORY_PLACEMENT = "memory-placement"  # The line still counts.


class Problem(NamedTuple):
    line: int
    flaw: Flaw
    message: str


class Entry(NamedTuple):
    """A skill entry. A key that is absent, or no string, reads as `None`; `metadata` has it as written."""

    line: int
    name: str
    url: str
    description: str
    metadata: dict[str, Any]
    spans: dict[str, Span]
    tool: str | None
    tool_sha256: str | None
    sha256: str | None
    scope: str | None
    sound: bool  # If not, its problems say why it cannot be run. A bad `sha256` only costs the recipe.

    @property
    def public_name(self) -> str:
        return f"{self.scope}__{self.name}" if self.scope else self.name


class MemoryLine(NamedTuple):
    line: int
    metadata: dict[str, Any]
    spans: dict[str, Span]
    snapshot: str
    snapshot_sha256: str
    format: str
    scope: str | None
    sound: bool  # Of a scope's sound lines, the first in a supported format counts.


class LlmsTxt(NamedTuple):
    heading: int | None  # The line of the first `## Skills`.
    entries: list[Entry]
    memories: list[MemoryLine]
    problems: list[Problem]


class _Line(NamedTuple):
    number: int
    offset: int
    text: str  # Stripped.
    indented: bool


def parse_llms_txt(data: bytes) -> LlmsTxt:
    """What cannot be read becomes a problem at its line. Raises `InputError` only past `MAX_FINDINGS`."""
    heading, inside = None, False
    entries: list[Entry] = []
    memories: list[MemoryLine] = []
    problems: list[Problem] = []
    misplaced: list[Problem] = []
    scopes: set[str | None] = set()
    for line in _visible(_lines(lossless(data), problems), problems):
        if _HEADING.fullmatch(line.text):
            heading, inside = heading or line.number, True
        elif _NEAR_HEADING.fullmatch(line.text) or _SECTION.match(line.text):
            inside = inside and not _SECTION.match(line.text)
            if _NEAR_HEADING.fullmatch(line.text):
                misplaced.append(
                    Problem(line.number, Flaw.HEADING, "the heading must be exactly `## Skills`")
                )
        elif inside and (match := _ENTRY.match(line.text)):
            entries.append(_entry(line, match, problems))
        elif match := _MEMORY.match(line.text):
            memories.append(_memory(line, match.end(), scopes, problems))
            if heading:
                message = "put the skills-memory line before `## Skills`"
                problems.append(Problem(line.number, Flaw.MEMORY_PLACEMENT, message))
        elif problem := _near_miss(line, inside):
            problems.append(problem)
        if len(entries) + len(memories) + len(problems) + len(misplaced) > MAX_FINDINGS:
            raise InputError(f"{LLMS_TXT} has more than {MAX_FINDINGS:,} entries and faulty lines")
    if heading is None:
        problems += misplaced
    elif not entries:
        message = "`## Skills` has no entry of the form `- [name](URL): description`"
        problems.append(Problem(heading, Flaw.EMPTY_SECTION, message))
    return LlmsTxt(heading, entries, memories, sorted(problems))


def _lines(text: str, problems: list[Problem]) -> Iterator[_Line]:
    stray = _STRAY_BYTE.search(text)
    for number, match in enumerate(_LINE.finditer(text, int(text.startswith("\ufeff"))), 1):
        if stray and match.start() <= stray.start() < match.end():
            problems.append(Problem(number, Flaw.ENCODING, "this is not UTF-8 text: save the file as UTF-8"))
        if unindented := match[1].lstrip():
            yield _Line(number, match.end(1) - len(unindented), unindented.rstrip(), unindented != match[1])


def _visible(lines: Iterator[_Line], problems: list[Problem]) -> Iterator[_Line]:
    """Leave out examples in code fences, and lines that are commented out."""
    for line in lines:
        if fence := _FENCE.match(line.text):
            mark, what = fence[0], "code fence"
            closed = any(later.text.startswith(mark) and not later.text.strip(mark[0]) for later in lines)
        elif line.text.startswith("<!--") and "-->" not in line.text and not _opens_metadata(line.text):
            what = "comment"
            closed = any("-->" in later.text for later in lines)
        else:
            yield line
            continue
        if not closed:
            message = f"this {what} is never closed, so the rest of the file is not read"
            problems.append(Problem(line.number, Flaw.UNCLOSED, message))


def _opens_metadata(text: str) -> bool:
    return bool(_MEMORY.match(text) or _METADATA.match(text))


def _near_miss(line: _Line, inside: bool) -> Problem | None:
    text = line.text
    if text.startswith("<!--") and not _NEAR_METADATA.match(text) and not _NEAR_MEMORY.match(text):
        return None  # Commented out.
    if _NEAR_MEMORY.search(text) and "`" not in text:
        message = "write the memory line as `<!-- skills-memory: {...} -->`, on a line of its own"
        return Problem(line.number, Flaw.MEMORY, message)
    if inside and (_NEAR_ENTRY.match(text) or (not line.indented and _LIST_ITEM.match(text))):
        return Problem(line.number, Flaw.ENTRY, "write the entry as `- [name](URL): description`")
    if inside and _NEAR_METADATA.search(text) and "`" not in text:
        message = (
            "metadata must end the line of its entry: `- [name](URL): description <!-- skill: {...} -->`"
        )
        return Problem(line.number, Flaw.ENTRY, message)
    if _NEAR_ENTRY.match(text) and _METADATA.search(text):
        return Problem(
            line.number, Flaw.OUTSIDE_SECTION, "this entry is not under `## Skills`, so it is ignored"
        )
    return None


def _comment(line: _Line, start: int) -> tuple[dict[str, Any], dict[str, Span]]:
    """The JSON object between `start` and the `-->` that ends the line."""
    if not line.text.endswith("-->"):
        raise ValueError("the comment must close with `-->` at the end of the line")
    body = line.text[start:-3].rstrip()
    check_length(body, _MAX_METADATA_VALUES)
    try:
        value = decode(body)
    except json.JSONDecodeError as error:
        raise ValueError(f"{error.msg}, near {body[error.pos : error.pos + 20]!r}") from None
    if not isinstance(value, dict):
        raise ValueError("it is another JSON value")
    shift = line.offset + start
    return value, {key: Span(span.start + shift, span.end + shift) for key, _, span in members(body, 0)}


def _string(metadata: dict[str, Any], key: str) -> str | None:
    value = metadata.get(key)
    return value if isinstance(value, str) else None


def _hash_flaws(metadata: dict[str, Any], key: str, flaw: Flaw) -> Iterator[tuple[Flaw, str]]:
    if not SHA256.fullmatch(_string(metadata, key) or ""):
        yield flaw, f"`{key}` must be a SHA-256 hash: 64 lowercase hex digits"


def _scope_flaws(metadata: dict[str, Any]) -> Iterator[tuple[Flaw, str]]:
    if "scope" in metadata and not SCOPE.fullmatch(_string(metadata, "scope") or ""):
        yield Flaw.SCOPE, f"`scope` must match ^{SCOPE.pattern}$"


def _entry_flaws(metadata: dict[str, Any]) -> Iterator[tuple[Flaw, str]]:
    if "tool" in metadata or "tool_sha256" in metadata:
        if not _string(metadata, "tool"):
            yield Flaw.TOOL, "an executable skill needs `tool`, the path of its artifact"
        yield from _hash_flaws(metadata, "tool_sha256", Flaw.TOOL_SHA256)
    # The core RFC, unlike the extension, does not ask for lowercase.
    if "sha256" in metadata and not SHA256.fullmatch((_string(metadata, "sha256") or "").lower()):
        yield Flaw.SHA256, "`sha256` must be a SHA-256 hash: 64 hex digits"
    yield from _scope_flaws(metadata)


def _entry(line: _Line, match: re.Match[str], problems: list[Problem]) -> Entry:
    metadata: dict[str, Any] = {}
    spans: dict[str, Span] = {}
    flaws: list[tuple[Flaw, str]] = []
    comment = _METADATA.search(line.text, match.end())
    if comment:
        try:
            metadata, spans = _comment(line, comment.end())
        except ValueError as error:
            flaws.append((Flaw.METADATA, f"the metadata is not a JSON object: {error}"))
    elif _NEAR_METADATA.search(line.text, match.end()):
        flaws.append((Flaw.METADATA, "write the metadata as `<!-- skill: {...} -->`"))
    flaws += _entry_flaws(metadata)
    problems += [Problem(line.number, *flaw) for flaw in flaws]
    name, url, description = (
        text.strip().encode(errors="surrogateescape").decode(errors="replace")
        for text in (match[1], match[2], line.text[match.end() : comment.start() if comment else None])
    )
    tool, tool_sha256, sha256, scope = (
        _string(metadata, k) for k in ("tool", "tool_sha256", "sha256", "scope")
    )
    sound = all(flaw is Flaw.SHA256 for flaw, _ in flaws)
    return Entry(
        line.number, name, url, description, metadata, spans, tool, tool_sha256, sha256, scope, sound
    )


def _memory_flaws(metadata: dict[str, Any], scopes: set[str | None]) -> Iterator[tuple[Flaw, str]]:
    for key in ("snapshot", "format"):
        if not _string(metadata, key):
            yield Flaw.MEMORY, f"the skills-memory line needs `{key}`, a string"
    yield from _hash_flaws(metadata, "snapshot_sha256", Flaw.MEMORY_SHA256)
    if bad_scope := list(_scope_flaws(metadata)):
        yield from bad_scope
    elif (scope := metadata.get("scope")) in scopes:
        whose = f"for the scope `{scope}`" if scope else "without a scope"
        yield Flaw.MEMORY_DUPLICATE, f"there is already a skills-memory line {whose}"


def _memory(line: _Line, start: int, scopes: set[str | None], problems: list[Problem]) -> MemoryLine:
    try:
        metadata, spans = _comment(line, start)
        flaws = list(_memory_flaws(metadata, scopes))
    except ValueError as error:
        metadata, spans = {}, {}
        flaws = [(Flaw.MEMORY, f"the skills-memory line is not a JSON object: {error}")]
    problems += [Problem(line.number, *flaw) for flaw in flaws]
    scope = _string(metadata, "scope")
    sound = all(flaw is Flaw.MEMORY_DUPLICATE for flaw, _ in flaws)
    if sound:
        scopes.add(scope)
    snapshot, sha256, format_ = (
        _string(metadata, key) or "" for key in ("snapshot", "snapshot_sha256", "format")
    )
    return MemoryLine(line.number, metadata, spans, snapshot, sha256, format_, scope, sound)
