import pytest

from skillgauge.report.matrix import sections
from skillgauge.report.model import Message
from skillgauge.report.verdicts import TEXT_LIMIT, TRANSCRIPT_LIMIT, build_report, exit_code
from skillgauge.spec.catalog import catalog, documents
from tests.report.samples import (
    DESELECTED,
    ERRORED,
    FAILED,
    MEMORY_MUST,
    MUST,
    NOT_APPLICABLE,
    OTHER_MUST,
    SHOULD,
    UNTESTED,
    case,
    case_id,
    cases,
    run,
    run_two,
    target,
)


def skills(report):
    return report.targets[0].verdicts["skills"]


def standing(report, requirement):
    return next(row.statuses for s in sections(report) for row in s.rows if row.requirement.id == requirement)


@pytest.mark.parametrize(
    ("changes", "verdict", "code"),
    [
        ({}, "conformant", 0),
        ({MUST: FAILED}, "not-conformant", 1),
        ({SHOULD: FAILED}, "conformant", 0),
        ({MUST: NOT_APPLICABLE}, "conformant", 0),
        ({MUST: UNTESTED}, "incomplete", 2),
        ({SHOULD: UNTESTED}, "conformant", 0),
        ({MUST: DESELECTED}, "incomplete", 0),
        ({SHOULD: DESELECTED}, "conformant", 0),
        ({MUST: DESELECTED, OTHER_MUST: UNTESTED}, "incomplete", 2),
        ({MUST: ERRORED}, "incomplete", 2),
        ({SHOULD: ERRORED}, "conformant", 2),
        ({MUST: FAILED, OTHER_MUST: ERRORED}, "not-conformant", 1),
        ({MUST: FAILED, OTHER_MUST: DESELECTED}, "not-conformant", 1),
    ],
)
def test_verdict_and_exit_code(changes, verdict, code):
    report = run(changes)
    assert (skills(report).verdict, report.verdict, exit_code(report)) == (verdict, verdict, code)
    assert report.targets[0].verdicts["memory"].verdict == "conformant"
    assert report.targets[0].verdicts["wasm"].verdict == "not-applicable"


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        (UNTESTED, "conformant"),
        (DESELECTED, "incomplete"),
        (ERRORED, "incomplete"),
        (FAILED, "not-conformant"),
    ],
)
def test_a_must_with_one_passing_case_and_another(second, verdict):
    assert run(extra=[case(MUST, id="second", **second)]).verdict == verdict


def test_a_must_applies_unless_all_its_cases_do_not():
    report = run({MUST: NOT_APPLICABLE}, extra=[case(MUST, id="second", **UNTESTED)])
    assert skills(report).untested_musts == (MUST,)


def test_a_must_with_no_case_is_a_gap():
    report = build_report([target()], [c for c in cases(target(), {}) if c.id != case_id(MUST)])
    assert (report.verdict, skills(report).untested_musts, exit_code(report)) == ("incomplete", (MUST,), 2)
    assert standing(report, MUST) == ["untested"]


def test_a_claim_for_which_nothing_ran_is_not_conformant():
    nothing = dict.fromkeys(catalog(), NOT_APPLICABLE)
    assert (run(nothing).verdict, exit_code(run(nothing))) == ("incomplete", 2)
    assert exit_code(build_report([], [])) == 2


def test_a_failure_counts_without_a_claim():
    info = target(profiles=("skills",))
    assert build_report([info], cases(info, {MEMORY_MUST: FAILED})).verdict == "not-conformant"


def test_a_warning_does_not_cost_the_must_that_its_case_also_cites():
    both = FAILED | {"requirements": (SHOULD,), "also_cites": (MUST,), "level": "SHOULD"}
    report = run({MUST: both})
    assert report.verdict == "conformant"
    assert (standing(report, MUST), standing(report, SHOULD)) == (["pass"], ["warning"])


def test_a_failed_case_passes_nothing_else_that_it_cites():
    report = run({MUST: FAILED | {"requirements": (OTHER_MUST,), "also_cites": (MUST,)}})
    assert (standing(report, MUST), standing(report, OTHER_MUST)) == (["untested"], ["fail"])


def test_unobservable_musts_are_named_and_not_counted():
    hidden = {
        r.id for r in catalog().values() if r.unobservable and (r.profile, r.level) == ("skills", "MUST")
    }
    assert hidden and set(skills(run()).unobservable_musts) == hidden


def test_an_interrupted_run_is_never_a_success():
    assert exit_code(run({MUST: DESELECTED}, interrupted=True)) == 2
    assert exit_code(run({MUST: DESELECTED, OTHER_MUST: FAILED}, interrupted=True)) == 1


def test_targets_are_judged_apart_and_the_worst_stands():
    report = run_two({MUST: UNTESTED}, {MEMORY_MUST: FAILED})
    assert [t.verdict for t in report.targets] == ["incomplete", "not-conformant"]
    assert report.verdict == "not-conformant"
    assert standing(report, MUST) == ["untested", "pass"]


def test_versions_and_selection_are_recorded():
    report = run({MUST: DESELECTED}, selection=("--quick",))
    assert report.spec_versions["Executable Skills"] == documents()["ES"].version
    assert (report.selection, report.targets[0].server_version) == (("--quick",), "1.2")
    assert skills(report).deselected_musts == (MUST,)


def test_evidence_is_bounded_and_kept_only_for_what_went_wrong():
    flood = {"transcript": tuple(Message("<-", f"{n} " + "x" * 10**5) for n in range(99))}
    flood |= {"stderr": "y" * 10**6 + "last words"}
    kept = {c.id: c for c in run({MUST: FAILED | flood, OTHER_MUST: flood}).cases}
    failed, passed = kept[case_id(MUST)], kept[case_id(OTHER_MUST)]
    assert (passed.transcript, passed.stderr) == ((), "")
    assert len(failed.transcript) == TRANSCRIPT_LIMIT and failed.transcript[-1].text.startswith("98 ")
    assert len(failed.transcript[-1].text) < TEXT_LIMIT + 50
    assert len(failed.stderr) == TEXT_LIMIT and failed.stderr.endswith("last words")
