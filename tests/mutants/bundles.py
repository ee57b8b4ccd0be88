"""The runtime, each time with one rule about Sigstore bundles broken."""

import msgspec
from msgspec.structs import replace

from skillgauge_runtime.formats import attestations
from skillgauge_runtime.trust import verdicts
from skillgauge_runtime.trust.registry import Registry
from tests.mutants.attestations import any_key_fault
from tests.mutants.patching import patch, skip
from tests.mutants.registry import mutant


def keyless():
    """Imported late, as it needs the `sigstore` extra."""
    from skillgauge_runtime.trust import sigstore

    return sigstore


def accept_signers(accepts):
    """`accepts(wanted, certified)` compares two pairs of an identity and an issuer."""
    from cryptography import x509
    from sigstore.verify import policy

    @patch(policy.Identity, "verify")
    def _(verify, self, certificate):
        extensions = certificate.extensions
        [name] = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        issuer = extensions.get_extension_for_oid(policy._OIDC_ISSUER_OID).value.value.decode()
        if not accepts((self._identity, self._issuer._value), (name.value, issuer)):
            verify(self, certificate)


def ignore_field(name):
    patch(keyless(), "_predicate_fault")(
        lambda fault, predicate, entry: fault(predicate | {name: entry.signed_fields()[name]}, entry)
    )


@mutant("AT-2.1b-bundle-attests")
def knows_only_the_newest_bundle_format():
    patch(keyless(), "find_fault")(
        lambda find, verifier, entry, issuer: (
            find(verifier, entry, issuer)
            if "v0.3" in entry.sigstore_bundle["mediaType"]
            else "unknown format"
        )
    )


@mutant("AT-2.1b-bundle-attests")
def lets_a_bundle_hold_for_ever():
    patch(verdicts, "_is_expired")(
        lambda expired, entry, today: not entry.sigstore_bundle and expired(entry, today)
    )


@mutant("AT-2.1b-bundle-verified")
def only_reads_the_statement():
    def read(_verify, _verifier, bundle, signer):
        signer.verify(bundle.signing_certificate)
        envelope = bundle._dsse_envelope._inner
        return envelope.payload_type, envelope.payload

    patch(keyless().Verifier, "verify_dsse")(read)


@mutant("AT-2.1b-bundle-verified")
def leaves_out_the_signature_of_the_envelope():
    from sigstore.verify import verifier

    skip(verifier.dsse, "_verify")
    skip(verifier, "_validate_dsse_v001_entry_body")


@mutant("AT-2.1b-bundle-verified")
def leaves_out_the_certificate_chain():
    from sigstore.verify import verifier

    skip(verifier.Verifier, "_verify_chain_at_time")
    skip(verifier, "verify_sct")


@mutant("AT-2.1b-bundle-verified")
def only_looks_whether_there_is_a_log_entry():
    from sigstore.models import TransparencyLogEntry

    skip(TransparencyLogEntry, "_verify")


@mutant("AT-2.1b-identity")
def accepts_any_identity_of_the_issuer():
    accept_signers(lambda wanted, certified: wanted[1] == certified[1])


@mutant("AT-2.1b-identity")
def matches_the_start_of_the_identity():
    accept_signers(lambda wanted, certified: certified[0].startswith(wanted[0]) and wanted[1] == certified[1])


@mutant("AT-3-issuer")
def accepts_any_issuer():
    accept_signers(lambda wanted, certified: wanted[0] == certified[0])


@mutant("AT-2.1b-predicate-matches")
def ignores_the_predicates_origin():
    ignore_field("origin")


@mutant("AT-2.1b-predicate-matches")
def ignores_the_predicates_skill():
    ignore_field("skill")


@mutant("AT-2.1b-predicate-matches")
def ignores_the_predicates_hash():
    ignore_field("tool_sha256")


@mutant("AT-2.1b-predicate-matches")
def ignores_the_predicates_start():
    ignore_field("signed_on")


@mutant("AT-2.1b-predicate-matches")
def ignores_the_predicates_end():
    ignore_field("valid_until")


def go_by_the_proof(find_fault):
    """An entry needs no proof of its attester's type. `find_fault(registry, entry)` may vouch for it."""
    patch(attestations, "_attestation")(lambda _, value: msgspec.convert(value, attestations.Attestation))
    patch(Registry, "find_fault")(lambda find, self, entry: find_fault(self, entry) and find(self, entry))


@mutant("AT-2.4-own-type")
def takes_a_signature_for_an_identity():
    go_by_the_proof(any_key_fault)


@mutant("AT-2.4-own-type")
def takes_a_bundle_for_a_key_holder():
    go_by_the_proof(
        lambda self, entry: min(
            self._find_bundle_fault(replace(entry, attester=identity), issuer)
            for identity, issuer in self._issuers.items()
        )
    )
