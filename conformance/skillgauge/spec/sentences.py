"""Splits upstream Markdown into sentences, whose digests survive re-wrapping and other line ends."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

_KEYWORD = re.compile(r"\b(MUST|SHALL|SHOULD|REQUIRED|RECOMMENDED|MAY|OPTIONAL)\b")
_BLOCK_START = re.compile(r"([-*]|\d+\.) +|(?=[|#])")
_BOUNDARY = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!vs)[.!?][*)]* (?=[A-Z`*(\"\[])")


class Sentence(NamedTuple):
    line: int  # Where its paragraph starts.
    text: str

    @property
    def digest(self) -> str:
        # Emphasis and the padding of table cells are layout.
        words = self.text.replace("*", "").replace("|", " | ").split()
        return hashlib.sha256(" ".join(words).encode()).hexdigest()[:12]

    @property
    def normative(self) -> bool:
        return _KEYWORD.search(self.text) is not None


def sentences(markdown: str) -> list[Sentence]:
    """A table row or a code block counts as one sentence, as its parts mean nothing apart."""
    found = []
    for line, lines in _blocks(markdown):
        text = " ".join(" ".join(lines).split())
        cuts = [] if text.startswith(("|", "```")) else [match.end() for match in _BOUNDARY.finditer(text)]
        found += [Sentence(line, text[a:b].strip()) for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    return found


def _blocks(markdown: str) -> Iterator[tuple[int, list[str]]]:
    start, block, fenced = 0, list[str](), False
    for number, raw in enumerate([*markdown.splitlines(), ""], 1):
        line = raw.strip()
        marker = None if fenced else _BLOCK_START.match(line)
        fence = line.startswith("```")
        if block and not fenced and (marker or fence or not line or block[0].startswith(("#", "```"))):
            yield start, block
            block = []
        if line:
            start = start if block else number
            block.append(line[marker.end() :] if marker else line)
        fenced ^= fence
    if block:
        yield start, block
