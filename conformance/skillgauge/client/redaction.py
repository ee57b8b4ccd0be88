"""Keeps the user's secrets out of transcripts, logs and reports, even when the server echoes them."""

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

MASK = "[redacted]"

# The plural of token is left out: such a setting is a count.
_SECRET_NAME = re.compile(
    r"(token|secrets?|pass(word|wd|phrase)?|_pwd|keys?|credentials?|auth(orization)?|cookies?|sig(nature)?"
    r"|jwt|bearer|_pat)(?![a-z])",
    re.IGNORECASE,
)
_USER_INFO = re.compile(r"://([^/?#\s]+)@")
_PARAMETER = re.compile(r"[?&]([^=&#\s]+)=([^&#\s]+)")
# Masking these would garble every message and hide nothing.
_COMMONPLACE = re.compile(r"true|false|null|none|\w?\w?", re.IGNORECASE)


class Redactor:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        forms = {form for secret in secrets for form in _spellings(secret.strip())}
        # A short secret is masked only as a whole word, as it may be part of any other.
        patterns = [
            re.escape(form) if len(form) >= 8 else rf"(?:(?<![^\W_])|(?<=\\[nrt])){re.escape(form)}(?![^\W_])"
            for form in sorted(forms, key=len, reverse=True)
            if not _COMMONPLACE.fullmatch(form)
        ]
        self._pattern = re.compile("|".join(patterns)) if patterns else None

    def text(self, text: str) -> str:
        """Call this before cutting text short: half a secret cannot be recognised."""
        return self._pattern.sub(MASK, text) if self._pattern else text

    def value(self, value: Any) -> Any:
        """A copy of a JSON-like value with every string redacted. Keys are left alone."""
        if isinstance(value, dict):
            return {key: self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def secrets_in(
    command: Sequence[str], url: str, headers: Mapping[str, str], env: Mapping[str, str]
) -> Iterator[str]:
    """Every header value, the credentials in any URL, and each variable or option with a telling name."""
    for value in headers.values():
        yield from _header_parts(value.strip())
    options = [(name, value) for name, value in pairwise(command) if name[:1] == "-" and "=" not in name]
    assignments = [word.partition("=")[::2] for word in command if "://" not in word.partition("=")[0]]
    yield from (value for name, value in [*env.items(), *options, *assignments] if _SECRET_NAME.search(name))
    for text in (url, *command, *env.values()):
        for user_info in _USER_INFO.findall(text):
            user, _, password = user_info.partition(":")
            yield from (user_info, password or user, unquote(password or user), basic_credentials(user_info))
        for name, value in _PARAMETER.findall(text):
            if _SECRET_NAME.search(name):
                yield from (value, unquote_plus(value))


def basic_credentials(user_info: str) -> str:
    user, _, password = user_info.partition(":")
    return base64.b64encode(unquote(f"{user}:{password}").encode(errors="replace")).decode()


def _header_parts(value: str) -> Iterator[str]:
    """A server that echoes a token seldom echoes `Bearer` or the cookie's name with it."""
    scheme, _, token = value.partition(" ")
    yield from (value, token)
    yield from re.findall(r'=\s*"?([^\s";,=][^\s";,]*)', value)
    if scheme.lower() == "basic":
        with suppress(ValueError):
            yield base64.b64decode(token).decode().partition(":")[2]


def _spellings(secret: str) -> set[str]:
    escaped = json.dumps(secret)[1:-1]
    return {
        secret,
        escaped,
        escaped.replace("/", r"\/"),
        json.dumps(escaped)[1:-1],  # JSON text inside a JSON string, as in a tool result.
        json.dumps(secret, ensure_ascii=False)[1:-1],
        quote(secret, safe="", errors="replace"),
    }
