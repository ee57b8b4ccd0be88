"""Keeps text from a server or a site as text in XML, Markdown and GitHub workflow commands."""

import html
import re

from skillgauge_runtime.text import printable


def xml(text: str) -> str:
    """For content and for quoted attributes. XML 1.0 has no escape for most control characters."""
    return html.escape(printable(text))


def markdown(text: str) -> str:
    """One line of literal text, fit for a table cell.

    It is a code span because GitHub finds links, mentions and emoji in any other text, escaped or not.
    """
    line = printable(text, newlines=False).strip()
    if not line:
        return ""
    # A table splits its cells before it reads code spans, and takes the backslash away again.
    return f"{_fence(line, 1)} {line} {_fence(line, 1)}".replace("|", "\\|")


def markdown_block(text: str) -> str:
    """A fenced block that the text cannot close."""
    text = printable(text)
    return f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def workflow_command(name: str, message: str, **properties: str | int | None) -> str:
    """An annotation, such as `::error file=a,line=1::message`. Empty properties are left out."""
    pairs = ",".join(
        f"{key}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{name}{' ' if pairs else ''}{pairs}::{_data(message)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def terminal(text: str, *, newlines: bool = True) -> str:
    """Printable text that a CI runner, which reads the same output, does not take for a command."""
    text = printable(text, newlines=newlines).replace("##[", "##\\x5b").replace("##vso[", "##vso\\x5b")
    return re.sub(r"(?m)^([ \t]*):(?=:)", r"\1\\x3a", text)
