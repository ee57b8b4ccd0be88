"""attestations.json: an array of reviewers' signed statements, each read apart from the others."""

from codecs import BOM_UTF8
from datetime import date
from typing import Any, NamedTuple

import msgspec

from skillgauge_runtime.errors import InputError

PATH = ".well-known/agent-skills/attestations.json"
SIGSTORE = "sigstore:"


class Attestation(msgspec.Struct, frozen=True, omit_defaults=True):
    origin: str
    skill: str
    tool_sha256: str
    attester: str
    signed_on: date
    valid_until: date
    signature: str | None = None
    sigstore_bundle: dict[str, Any] | None = None

    def signed_fields(self) -> dict[str, str]:
        """The five fields that either kind of signature covers, in the payload's order."""
        names = ("origin", "skill", "tool_sha256", "signed_on", "valid_until")
        return {name: str(getattr(self, name)) for name in names}

    def payload(self) -> bytes:
        return "\n".join(self.signed_fields().values()).encode()


class Entry(NamedTuple):
    """One item of the array: an attestation, or junk and what is wrong with it."""

    line: int
    raw: bytes
    attestation: Attestation | None
    problem: str = ""


def parse(data: bytes) -> list[Entry]:
    try:
        items = msgspec.json.decode(data.removeprefix(BOM_UTF8), type=list[msgspec.Raw])
    except (ValueError, RecursionError) as error:
        raise InputError(f"attestations.json is not a JSON array: {error}") from None
    entries = []
    line, offset = 1, data.index(b"[") + 1
    line += data.count(b"\n", 0, offset)
    for raw in map(bytes, items):
        start = data.index(raw, offset)
        line += data.count(b"\n", offset, start)
        try:
            entries.append(Entry(line, raw, _attestation(raw)))
        except (ValueError, RecursionError) as error:
            entries.append(Entry(line, raw, None, str(error)))
        line += raw.count(b"\n")
        offset = start + len(raw)
    return entries


def _attestation(raw: bytes) -> Attestation:
    attestation = msgspec.json.decode(raw, type=Attestation)
    proof = "sigstore_bundle" if attestation.attester.startswith(SIGSTORE) else "signature"
    if getattr(attestation, proof) is None:
        raise ValueError(f"Object missing required field `{proof}`")
    return attestation
