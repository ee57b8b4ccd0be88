"""The runtime, each time with one rule about Ed25519 attestations, verdicts or modes broken."""

import json
import re
import sys
from base64 import b64decode
from datetime import date, datetime, timedelta
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from skillgauge_runtime.errors import InputError
from skillgauge_runtime.formats import attestations
from skillgauge_runtime.formats.attestations import Attestation
from skillgauge_runtime.site import discovery
from skillgauge_runtime.site.discovery import _Discovery
from skillgauge_runtime.tools import skills
from skillgauge_runtime.trust import ed25519, registry, verdicts
from skillgauge_runtime.trust.registry import Registry, UnknownAttester
from skillgauge_runtime.trust.verdicts import Standing, Verdict
from tests.mutants.discovery import hide, mute
from tests.mutants.integrity import read_unchecked
from tests.mutants.patching import change_result, crash, patch, recover, skip
from tests.mutants.registry import mutant

DAY = timedelta(1)


class Written(date):
    """A day that prints as its attestation spells it, which is what was signed."""

    def __str__(self):
        return self.text


def read_dates(read):
    """`read(text)` gives a date, or raises ValueError."""

    def day(text):
        written = Written.fromordinal(read(text).toordinal())
        written.text = text
        return written

    @patch(attestations, "_attestation")
    def _(convert, value):
        days = {key: day(value[key]) for key in ("signed_on", "valid_until")}
        return replace(convert(value | dict.fromkeys(days, "2000-01-01")), **days)


def compared_as_text(text):
    today = verdicts.utc_today()
    return today + DAY * ((text > str(today)) - (text < str(today)))


def fill_in(**defaults):
    patch(attestations, "_attestation")(
        lambda convert, value: convert(defaults | value if isinstance(value, dict) else value)
    )


def compare_origins(same):
    patch(verdicts, "_same_origin")(lambda _, attestation, origin: same(attestation.origin, origin))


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


def accept_signatures(accepts):
    patch(ed25519, "verifies")(
        lambda verifies, key, text, message: accepts(text) or verifies(key, text, message)
    )


def any_key_fault(self, attestation):
    return min(registry._find_signature_fault(key, attestation) for key in self._keys.values())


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


@mutant("AT-2.1-hash-binding")
def matches_an_attestation_by_name_alone():
    patch(verdicts, "_same_artifact")(lambda *_: True)


@mutant("AT-2.1-hash-binding")
def trusts_an_attestation_in_place_of_the_hash():
    patch(_Discovery, "_fetch_artifact")(
        lambda fetch, self, entry: (
            read_unchecked(self.source, entry.tool, self.limits)
            if self._verdict(entry) == "attested"
            else fetch(self, entry)
        )
    )


@mutant("AT-2.1-skill-binding")
def matches_an_attestation_by_hash_alone():
    @patch(verdicts, "judge")
    def _(judge, entries, origin, published, *more):
        signed = {e.attestation.tool_sha256: e.attestation.skill for e in entries if e.attestation}
        aliases = {(name, digest): (signed.get(digest, name), digest) for name, digest in published}
        judgement = judge(entries, origin, aliases.values(), *more)
        return judgement._replace(verdicts={key: judgement.verdicts[alias] for key, alias in aliases.items()})


@mutant("AT-2.1-inclusive-expiry")
def expires_at_the_start_of_the_last_day():
    patch(verdicts, "_is_expired")(lambda expired, attestation, today: expired(attestation, today + DAY))


@mutant("AT-2.1-inclusive-expiry")
def expires_a_day_late():
    patch(verdicts, "_is_expired")(lambda expired, attestation, today: expired(attestation, today - DAY))


@mutant("AT-2.1-inclusive-expiry")
def goes_by_the_local_date():
    patch(verdicts, "utc_today")(lambda _: date.today())


@mutant("AT-2.1-not-yet-valid")
def ignores_the_start_of_the_window():
    skip(verdicts, "_is_early")


@mutant("AT-2.1-malformed-date")
def compares_dates_as_text():
    read_dates(compared_as_text)


@mutant("AT-2.1-malformed-date")
def reads_any_iso_date():
    read_dates(date.fromisoformat)


@mutant("AT-2.1-malformed-date")
def reads_dates_with_strptime():
    read_dates(lambda text: datetime.strptime(text, "%Y-%m-%d"))


@mutant("AT-2.1-malformed-date")
def reads_the_start_of_a_date():
    read_dates(lambda text: msgspec.convert(text[:10], date))


@mutant("AT-2.1-impossible-date")
def checks_only_the_form_of_a_date():
    read_dates(lambda text: compared_as_text(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else int(text))


@mutant("AT-2.1-impossible-date")
def rolls_a_day_over_into_the_next_month():
    read_dates(lambda text: date.fromisoformat(text[:8] + "01") + DAY * (int(text[8:]) - 1))


@mutant("AT-2.1-malformed-entry")
def drops_the_file_for_one_bad_entry():
    change_result(attestations, "parse", lambda entries: entries * all(e.attestation for e in entries))


@mutant("AT-2.1-malformed-entry")
def dies_of_an_entry_that_is_no_object():
    patch(attestations, "_attestation")(
        lambda convert, value: convert(value) if isinstance(value, dict) else crash(f"{value} has no members")
    )


@mutant("AT-2.1-malformed-entry")
def verifies_a_signature_only_if_there_is_one():
    fill_in(signature="absent")
    accept_signatures(lambda text: text == "absent")


@mutant("AT-2.1-malformed-entry")
def takes_a_missing_end_for_no_end():
    endless = Written.fromordinal(date.max.toordinal())
    endless.text = ""
    patch(attestations, "_attestation")(
        lambda convert, value: (
            replace(convert(value | {"valid_until": "2000-01-01"}), valid_until=endless)
            if isinstance(value, dict) and "valid_until" not in value
            else convert(value)
        )
    )


@mutant("AT-2.2-payload")
def ends_the_payload_with_a_line_feed():
    change_result(Attestation, "payload", lambda payload: payload + b"\n")


@mutant("AT-2.2-payload")
def takes_the_note_for_signed():
    patch(attestations, "_attestation")(
        lambda convert, value: (
            replace(convert(value), valid_until=value["valid_until"] + "\n" + value["note"])
            if "note" in value
            else convert(value)
        )
    )


@mutant("AT-2.2-no-replay")
def ignores_the_origin():
    compare_origins(lambda *_: True)


@mutant("AT-2.2-no-replay")
def ignores_the_scheme():
    compare_origins(lambda signed, own: urlsplit(signed).netloc == urlsplit(own).netloc)


@mutant("AT-2.2-no-replay")
def ignores_the_port():
    compare_origins(lambda signed, own: signed.rpartition(":")[0] == own.rpartition(":")[0])


@mutant("AT-2.2-no-replay")
def compares_the_start_of_the_origin():
    compare_origins(str.startswith)


@mutant("AT-2.2-no-replay", "http")
def keeps_verdicts_by_hash_across_origins():
    kept = {}
    patch(_Discovery, "_verdict")(lambda verdict, self, e: kept.setdefault(e.tool_sha256, verdict(self, e)))


@mutant("AT-2.3-missing-file")
def dies_of_a_file_that_is_no_array():
    recover(attestations, "parse", InputError, crash)


@mutant("AT-2.3-missing-file")
def enforces_only_where_there_is_a_file():
    @patch(_Discovery, "_admits")
    def _(admits, self, entry):
        self.policy = self.policy._replace(enforcing=self.policy.enforcing and bool(self.verdicts))
        return admits(self, entry)


@mutant("AT-3-runtime-registry")
def prefers_the_key_in_the_entry():
    @patch(verdicts, "judge")
    def _(judge, entries, origin, published, known, today):
        supplied = [json.loads(entry.raw) for entry in entries if entry.attestation]
        keys = {each["attester"]: b64decode(each["public_key"]) for each in supplied if "public_key" in each}
        return judge(entries, origin, published, Registry(known._keys | keys, {}), today)


@mutant("AT-3-unknown-attester")
def accepts_what_it_has_no_key_for():
    recover(Registry, "find_fault", UnknownAttester, lambda *_: "")


@mutant("AT-3-unknown-attester")
@mutant("AT-4-invalid")
def tries_every_registered_key():
    patch(Registry, "find_fault")(lambda find, *args: any_key_fault(*args) and find(*args))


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
def never_verifies_a_signature():
    accept_signatures(lambda text: True)


@mutant("AT-4-invalid")
@mutant("AT-4-invalid-surfaced")
def drops_a_forgery_in_silence():
    count_as(Standing.FORGED, Standing.MALFORMED)
    mute("forged")


@mutant("AT-4-malformed-signature")
def takes_an_empty_signature_for_none_needed():
    accept_signatures(lambda text: not text)


@mutant("AT-4-malformed-signature")
def fails_open_when_the_library_throws():
    accept_signatures(lambda text: len(text) not in (0, 88))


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
