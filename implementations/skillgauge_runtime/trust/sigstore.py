"""Keyless attestations. Importing this module needs the `sigstore` extra, and is slow."""

from pathlib import Path
from typing import Any

import msgspec
from sigstore.models import Bundle, TrustedRoot
from sigstore.verify import Verifier, policy
from sigstore_models.trustroot import v1 as trustroot

from skillgauge_runtime.errors import InputError
from skillgauge_runtime.formats.attestations import SIGSTORE, Attestation

_IN_TOTO = "application/vnd.in-toto+json"
_STATEMENT_V1 = "https://in-toto.io/Statement/v1"


class _Statement(msgspec.Struct):
    type: str = msgspec.field(name="_type")
    predicate: dict[str, Any]


def load_verifier(root: Path | None) -> Verifier:
    """Trust the root in that file, or else the package's local copy of the public one. Both work offline."""
    try:
        if root is None:
            return Verifier.production(offline=True)
        stored = trustroot.TrustedRoot.from_json(root.read_text(encoding="utf-8-sig"))
        return Verifier(trusted_root=TrustedRoot(stored))
    except Exception as error:  # The package lets through the errors of all that it calls.
        raise InputError(
            f"cannot use the Sigstore trusted root {root or 'of the package'}: {error}"
        ) from None


def find_fault(verifier: Verifier, attestation: Attestation, issuer: str) -> str:
    """Why the bundle does not prove the attestation, or "" if it does."""
    signer = policy.Identity(identity=attestation.attester.removeprefix(SIGSTORE), issuer=issuer)
    try:
        bundle = Bundle.from_json(msgspec.json.encode(attestation.sigstore_bundle))
        payload_type, payload = verifier.verify_dsse(bundle, signer)
        statement = msgspec.json.decode(payload, type=_Statement)
    except Exception as error:  # A junk certificate, for one, raises a plain ValueError.
        return f"the Sigstore bundle does not verify: {error}"
    if (payload_type, statement.type) != (_IN_TOTO, _STATEMENT_V1):
        return "the Sigstore bundle does not hold an in-toto Statement v1"
    return _predicate_fault(statement.predicate, attestation)


def _predicate_fault(predicate: dict[str, Any], attestation: Attestation) -> str:
    differing = attestation.differing_fields(predicate)
    return f"the Sigstore bundle was signed for another {', '.join(differing)}" if differing else ""
