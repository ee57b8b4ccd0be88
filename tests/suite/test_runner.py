"""How outcomes are decided, on cases that are made for the purpose."""

import sys
from contextlib import closing
from datetime import timedelta

from skillgauge.publisher.control import ARGUMENTS, CONTROL
from skillgauge.publisher.site import Attestation, Site, Skill
from skillgauge.publisher.stage import today
from skillgauge.suite import runner
from skillgauge.suite.bundled import bundled_target
from skillgauge.suite.case import Mismatch, case
from skillgauge.suite.loader import all_cases
from skillgauge.suite.proofs import prove_skills
from skillgauge.suite.target import Target

RULE = "ES-2.1-loads-skill"
SITE = Site(skill=(Skill(name="tool"),))


def results(cases, target=None):
    with closing(runner.Runner(target or bundled_target("wasmtime", "stdio"), cases)) as running:
        return [running.run(each).result for each in cases]


def test_a_case_is_not_blamed_for_what_its_neighbour_broke():
    @case("mine.vandal", RULE, site=SITE)
    def vandal(bench):
        bench.session.close()

    @case("mine.victim", RULE, site=SITE)
    def victim(bench):
        assert bench.call(CONTROL, ARGUMENTS).member("sum") == 42

    assert [result.outcome for result in results([vandal, victim])] == ["pass", "pass"]


def test_a_failure_is_shown_from_a_launch_of_its_own():
    @case("mine.failing", RULE, site=SITE)
    def failing(bench):
        raise Mismatch("nothing", " ".join(name for name in bench.tools() if name.endswith("_tool")))

    [result, _] = results([failing, case("mine.other", RULE, site=SITE)(prove_skills)])
    assert (result.outcome, len(result.actual.split())) == ("fail", 1)


def test_a_bug_in_a_case_is_an_error_and_no_failure():
    [result] = results([case("mine.buggy", RULE)(lambda bench: 1 / 0)])
    assert result.outcome == "error"


def test_a_dated_case_is_repeated_when_midnight_passes(monkeypatch):
    days = [today() - timedelta(1)]  # It is signed just before midnight, and judged just after.
    monkeypatch.setattr(runner, "today", lambda: days.pop() if days else today())
    last_day = Skill(name="tool", attestation=(Attestation(valid_until=0),), verdict=("attested",))
    [result] = results(
        [case("mine.dated", RULE, site=Site(skill=(last_day,)), mode="advisory")(prove_skills)]
    )
    assert (result.outcome, days) == ("pass", [])


def test_a_server_that_loads_nothing_fails_every_skills_case():
    empty = Target(stdio=(sys.executable, "-m", "skillgauge", "serve", "--wasm"), env={"UNUSED": "{origin}"})
    outcomes = {
        result.outcome for result in results([c for c in all_cases() if c.profile == "skills"], empty)
    }
    assert outcomes == {"fail", "not-applicable"}
