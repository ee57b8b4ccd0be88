"""`skillgauge report diff` and `skillgauge report merge`."""

import json

import msgspec
import pytest
from msgspec.structs import replace

from skillgauge.cli import main
from skillgauge.report.baseline import Baseline
from skillgauge.report.writer import read_report, write_reports
from tests.report.samples import (
    DESELECTED,
    ERRORED,
    FAILED,
    MUST,
    SHOULD,
    case,
    case_id,
    hostile_run,
    run,
    run_two,
)


@pytest.fixture
def saved(tmp_path):
    def save(name, report):
        path = tmp_path / f"{name}.json"
        path.write_bytes(msgspec.json.encode(report))
        return str(path)

    return save


@pytest.mark.parametrize(
    ("old", "new", "code", "heading", "change"),
    [
        ({}, {MUST: FAILED}, 1, "Regressions", f"{case_id(MUST)} [one]: pass -> fail"),
        ({}, {SHOULD: FAILED}, 1, "Regressions", "pass -> warning"),
        ({MUST: DESELECTED}, {MUST: FAILED}, 1, "Regressions", "untested -> fail"),
        ({}, {MUST: ERRORED}, 1, "Regressions", "profile skills [one]: conformant -> incomplete"),
        ({}, {MUST: ERRORED, SHOULD: DESELECTED}, 1, "Regressions", "conformant -> incomplete"),
        ({MUST: FAILED}, {}, 0, "Fixes", "fail -> pass"),
        ({MUST: FAILED}, {MUST: DESELECTED}, 0, "Other changes", "fail -> untested"),
        ({}, {MUST: DESELECTED}, 0, "Other changes", "pass -> untested"),
        ({MUST: FAILED}, {MUST: FAILED}, 0, "No change", "not-conformant"),
    ],
)
def test_diff(old, new, code, heading, change, saved, capsys):
    assert main(["report", "diff", saved("old", run(old, name="before")), saved("new", run(new))]) == code
    output = capsys.readouterr().out
    assert output.startswith(heading) and change in output


def test_diff_pairs_targets_by_name_and_sees_new_cases(saved, capsys):
    old = saved("old", run_two({MUST: FAILED}))
    assert (
        main(
            [
                "report",
                "diff",
                old,
                saved("new", run(name="two", extra=[case(MUST, "two", id="x", **FAILED)])),
            ]
        )
        == 1
    )
    output = capsys.readouterr().out
    assert "x [two]: absent -> fail" in output and "target [one]: not-conformant -> absent" in output
    assert "Fixes" not in output
    assert main(["report", "diff", old, saved("other", hostile_run())]) == 2
    assert "no target in common" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: "", "not a skillgauge report"),
        (lambda data: '{"x":' + "[" * 10**5, "not a skillgauge report"),
        (lambda data: json.dumps(data | {"format_version": 2}), "format version 2"),
        (lambda data: json.dumps(data | {"verdict": "fine"}), "$.verdict"),
        (lambda data: json.dumps(data | {"targets": []}), "one of the targets"),
        (
            lambda data: json.dumps(data | {"targets": [data["targets"][0] | {"verdicts": {}}]}),
            "a verdict for",
        ),
    ],
)
def test_a_bad_report_is_named(spoil, cause, saved, tmp_path, capsys):
    good, bad = saved("good", run()), tmp_path / "bad.json"
    bad.write_text(spoil(msgspec.to_builtins(run())))
    assert main(["report", "diff", good, str(bad)]) == 2
    error = capsys.readouterr().err
    assert "bad.json" in error and cause in error


def test_merge_keeps_each_targets_verdict_and_caveats(tmp_path):
    write_reports(run(), tmp_path / "clean")
    write_reports(run({SHOULD: FAILED}), tmp_path / "excused", Baseline(failures={case_id(SHOULD): ""}))
    write_reports(run({MUST: FAILED}, name="peer"), tmp_path / "third")
    parts = [str(tmp_path / name) for name in ("clean", "excused/report.json", "third")]
    assert main(["report", "merge", *parts, "--report", str(tmp_path / "all")]) == 0
    merged = read_report(tmp_path / "all")
    assert merged.verdict == "not-conformant"
    assert [c.target for c in merged.cases if c.went_wrong and c.level == "MUST"] == ["peer"]
    badges = {
        p.parent.name: json.loads(p.read_text())["message"] for p in tmp_path.glob("all/badges/*/skills.json")
    }
    assert badges == {"clean": "conformant", "excused": "baselined run", "peer": "not conformant"}


def test_merge_refuses_what_would_mislead_or_overwrite(saved, tmp_path, capsys):
    first, out = saved("first", run()), str(tmp_path / "out")
    older = saved("older", replace(run(), suite_version="0.0.1"))
    for parts, cause in (
        ([first, older], "different versions"),
        ([first, first], "two targets would be named first"),
        ([first, out], "write to another folder"),
    ):
        assert main(["report", "merge", *parts, "--report", out]) == 2
        assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
