"""The runtime, each time with one rule about verdicts or modes broken."""

import sys

from skillgauge_runtime.site import discovery
from skillgauge_runtime.site.discovery import _Discovery
from skillgauge_runtime.tools import skills
from skillgauge_runtime.trust import ed25519, registry, verdicts
from skillgauge_runtime.trust.registry import Registry
from skillgauge_runtime.trust.verdicts import Standing, Verdict
from tests.mutants.discovery import hide, mute
from tests.mutants.patching import change_result, crash, patch, recover, skip
from tests.mutants.registry import mutant


def decide(verdict_of):
    """`verdict_of(standings)` gets those of a skill's entries that bear on it, in the order of the file."""

    @patch(verdicts, "judge")
    def _(judge, *args):
        judgement = judge(*args)
        for skill in judgement.verdicts:
            own = [
                standing
                for entry, standing, _ in judgement.assessments
                if entry.attestation and (entry.attestation.skill, entry.attestation.tool_sha256) == skill
            ]
            judgement.verdicts[skill] = verdict_of([each for each in own if each in list(Standing)[:3]])
        return judgement


def count_as(old, new):
    change_result(verdicts, "_assess", lambda found: (new, found[1]) if found[0] is old else found)


def exclude_only(*excluded):
    patch(discovery, "_check_verdict")(
        lambda check, verdict, policy: verdict in excluded and check(verdict, policy)
    )


def show_verdicts(show):
    """`show(description, verdict)` is all that a consumer sees of a verdict."""
    patch(skills, "_description")(lambda _, skill: show(skill.artifact.description, skill.verdict))
    change_result(skills, "_tool", lambda tool: tool._replace(meta=None))


def drop_sigstore():
    sys.modules["skillgauge_runtime.trust.sigstore"] = None


@mutant("AT-4-attested")
def knows_only_the_first_reviewer():
    patch(registry, "Registry")(lambda make, keys, *more: make(dict([*keys.items()][:1]), *more))


@mutant("AT-4-attested")
def wants_two_reviewers():
    decide(lambda found: verdicts._verdict(found if found.count(Standing.VALID) > 1 else []))


@mutant("AT-4-expired")
def ignores_the_end_of_the_window():
    skip(verdicts, "_is_expired")


@mutant("AT-4-expired")
def calls_an_expired_skill_unattested():
    count_as(Standing.EXPIRED, Standing.NOT_YET_VALID)


@mutant("AT-4-invalid")
@mutant("AT-4-invalid-surfaced")
def drops_a_forgery_in_silence():
    count_as(Standing.FORGED, Standing.MALFORMED)
    mute("forged")


@mutant("AT-4-malformed-signature")
def dies_of_a_signature_that_is_not_base64():
    recover(ed25519, "_decode", ValueError, crash)


@mutant("AT-4-unattested")
def finds_no_fault_in_no_attestations():
    patch(verdicts, "_verdict")(lambda verdict, found: verdict(found or [Standing.VALID]))


@mutant("AT-4-invalid-dominates")
def lets_a_valid_attestation_outweigh_a_forgery():
    decide(lambda found: Verdict.ATTESTED if Standing.VALID in found else verdicts._verdict(found))


@mutant("AT-4-invalid-dominates")
@mutant("AT-4-valid-beats-expired")
def goes_by_the_first_entry():
    decide(lambda found: verdicts._verdict(found[:1]))


@mutant("AT-4-invalid-dominates")
@mutant("AT-4-valid-beats-expired")
def goes_by_the_last_entry():
    decide(lambda found: verdicts._verdict(found[-1:]))


@mutant("AT-4-invalid-dominates")
def verifies_only_entries_in_force():
    patch(Registry, "find_fault")(
        lambda find, self, entry: "" if entry.valid_until < verdicts.utc_today() else find(self, entry)
    )


@mutant("AT-4-unknown-ignored")
def takes_a_stranger_for_a_forger():
    count_as(Standing.UNKNOWN_ATTESTER, Standing.FORGED)


@mutant("AT-4-verdict-per-skill")
def keeps_verdicts_by_bare_name():
    patch(_Discovery, "_verdict")(
        lambda _, self, entry: {name: str(v) for (name, _), v in self.verdicts.items()}[entry.name]
    )


@mutant("ES-2.5-scope-not-signed")
def matches_the_public_name():
    def public(entry):
        return entry._replace(name=entry.public_name)

    patch(_Discovery, "_judge")(lambda judge, self, entries, data: judge(self, [*map(public, entries)], data))
    patch(_Discovery, "_verdict")(lambda verdict, self, entry: verdict(self, public(entry)))


@mutant("AT-4-two-modes")
def never_enforces():
    exclude_only()


@mutant("AT-4-two-modes")
@mutant("AT-4-advisory-loads")
def always_enforces():
    patch(discovery, "_check_verdict")(
        lambda check, verdict, policy: check(verdict, policy._replace(enforcing=True))
    )


@mutant("AT-4-advisory-loads")
def refuses_a_forgery_in_either_mode():
    patch(discovery, "_check_verdict")(
        lambda check, verdict, policy: check(
            verdict, policy._replace(enforcing=policy.enforcing or verdict == "invalid")
        )
    )


@mutant("AT-4-advisory-exposes")
def keeps_verdicts_to_itself():
    show_verdicts(lambda description, verdict: description)


@mutant("AT-4-advisory-exposes")
def shows_the_hash_and_not_the_verdict():
    keeps_verdicts_to_itself()
    patch(skills, "_description")(lambda describe, skill: f"{describe(skill)} ({skill.entry.tool_sha256})")


@mutant("AT-4-advisory-exposes")
def shows_no_verdict_on_a_scoped_skill():
    patch(skills, "_description")(
        lambda describe, skill: skill.artifact.description if skill.entry.scope else describe(skill)
    )
    change_result(skills, "_tool", lambda tool: tool._replace(meta=None))


@mutant("AT-4-verdict-not-forgeable")
def adds_a_tag_only_where_there_is_none():
    show_verdicts(
        lambda text, verdict: text if "[attestation:" in text else f"{text} [attestation: {verdict}]"
    )


@mutant("AT-4-enforcing-excludes")
def excludes_forgeries_only():
    exclude_only("invalid")


@mutant("AT-4-enforcing-excludes")
def lets_an_expired_skill_through():
    exclude_only("invalid", "unattested")


@mutant("AT-4-enforcing-excludes")
def enforces_in_the_list_only():
    exclude_only()
    hide(lambda skill: "enforcing" in sys.argv and skill.verdict != "attested")


@mutant("AT-4-sigstore-fallback")
def accepts_a_bundle_that_it_cannot_verify():
    drop_sigstore()
    patch(Registry, "find_fault")(
        lambda find, self, entry: "" if entry.attester in self._issuers else find(self, entry)
    )


@mutant("AT-4-sigstore-fallback", features=("no-sigstore",))
def takes_a_bundle_that_it_cannot_verify_for_a_forgery():
    drop_sigstore()
    patch(Registry, "find_fault")(
        lambda find, self, entry: "no signature" if entry.attester in self._issuers else find(self, entry)
    )
