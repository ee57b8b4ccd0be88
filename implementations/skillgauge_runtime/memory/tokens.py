"""Splits text into search terms, as the minimemory engine does."""

from collections.abc import Callable
from functools import cache

# Lowercases ASCII letters, blanks all other ASCII but digits, and keeps the rest of UTF-8.
_ASCII_FOLD = bytes(b if b > 127 else ord(chr(b).lower() if chr(b).isalnum() else " ") for b in range(256))


def tokenize(text: str) -> list[bytes]:
    """Lowercase runs of Unicode letters and digits, in UTF-8, without those of one byte."""
    if not text.isascii():
        text = _blank_separators()(text.lower())
    return [term for term in text.encode().translate(_ASCII_FOLD).split() if len(term) > 1]


@cache
def _blank_separators() -> Callable[[str], str]:
    # `re` lacks the Alphabetic property, and so would split Hindi or Thai words at each vowel sign.
    import regex

    separators = regex.compile(r"[^\x00-\x7f\p{Alphabetic}\p{N}]")
    return lambda text: separators.sub(" ", text)
