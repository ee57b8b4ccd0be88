"""The files of a report, and its text in a terminal."""

import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema_rs
import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skillgauge.data import SPEC
from skillgauge.report import escaping
from skillgauge.report.badge import GREEN, RED, Badge, svg
from skillgauge.report.baseline import Baseline
from skillgauge.report.junit import junit
from skillgauge.report.markdown import summary
from skillgauge.report.model import Report
from skillgauge.report.terminal import failure_text, summary_lines
from skillgauge.report.writer import clear_reports, read_report, write_reports
from skillgauge.spec.catalog import catalog
from skillgauge_runtime.errors import InputError
from skillgauge_runtime.text import printable
from tests.report.samples import (
    CHECKABLE,
    DESELECTED,
    ERRORED,
    FAILED,
    HOSTILE,
    MEMORY_MUST,
    MUST,
    OTHER_MUST,
    SHOULD,
    UNTESTED,
    case,
    case_id,
    hostile_run,
    run,
    run_two,
)

MARKDOWN = MarkdownIt("commonmark").enable("table")
RUNNER_COMMAND = re.compile(r"^\s*::|##\[", re.MULTILINE)


def schema(name):
    return json.loads((SPEC / "schemas" / f"{name}.json").read_text())


def badge(folder, name):
    endpoint = json.loads((folder / "badges" / f"{name}.json").read_text())
    picture = (folder / "badges" / f"{name}.svg").read_text()
    assert endpoint["schemaVersion"] == 1 and endpoint["message"] in picture
    assert (GREEN in picture) == (endpoint["color"] == GREEN)
    return endpoint["message"], endpoint["color"]


@pytest.mark.parametrize(("name", "shape"), [("report", Report), ("baseline", Baseline)])
def test_each_schema_is_the_models(name, shape):
    assert schema(name)["$defs"] == json.loads(json.dumps(msgspec.json.schema(shape)))["$defs"]


def test_report_json_has_the_promised_keys(tmp_path):
    report = run({MUST: FAILED})
    write_reports(report, tmp_path / "new" / "folder")
    data = json.loads((tmp_path / "new/folder/report.json").read_text())
    jsonschema_rs.validate(schema("report"), data)
    assert (data["format_version"], data["verdict"]) == (1, "not-conformant")
    fixed = [
        [each[key] for key in ("id", "target", "requirements", "level", "outcome")] for each in data["cases"]
    ]
    assert [case_id(MUST), "one", [MUST], "MUST", "fail"] in fixed
    assert read_report(tmp_path / "new/folder") == report
    data["cases"][0]["level"] = "MIGHT"
    assert not jsonschema_rs.is_valid(schema("report"), data)


def test_a_full_run_earns_green_for_what_it_claims(tmp_path):
    write_reports(run({SHOULD: FAILED}), tmp_path, Baseline())
    assert badge(tmp_path, "overall") == badge(tmp_path, "skills") == ("conformant", GREEN)
    assert badge(tmp_path, "wasm")[1] != GREEN


@pytest.mark.parametrize(
    ("changes", "options", "baseline", "message"),
    [
        ({MUST: UNTESTED}, {}, None, "incomplete"),
        ({SHOULD: DESELECTED}, {}, None, "filtered run"),
        ({}, {"selection": ("--quick",)}, None, "filtered run"),
        ({}, {"interrupted": True}, None, "interrupted run"),
        ({MUST: FAILED}, {}, Baseline(failures={case_id(MUST): ""}), "not conformant"),
        ({SHOULD: FAILED}, {}, Baseline(failures={case_id(SHOULD): ""}), "baselined run"),
    ],
)
def test_nothing_else_does(changes, options, baseline, message, tmp_path):
    write_reports(run(changes, **options), tmp_path, baseline)
    for name in ("overall", "skills"):
        assert badge(tmp_path, name)[0] == message and badge(tmp_path, name)[1] != GREEN


def test_old_badges_go_and_the_users_files_stay(tmp_path):
    write_reports(run_two({}, {MUST: FAILED}), tmp_path)
    assert [badge(tmp_path, name)[1] for name in ("one/skills", "two/skills", "skills")] == [GREEN, RED, RED]
    own = [tmp_path / "badges" / name for name in ("coverage.svg", "mine/mcp.svg", "two/notes.txt")]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    write_reports(run({MUST: FAILED}), tmp_path)
    assert sorted(tmp_path.glob("badges/*/*")) == own[1:] and own[0].exists()
    assert not (tmp_path / "badges/one").exists()


@pytest.mark.parametrize("name", ["index.html", "summary.md", "report.json", "junit.xml", "badges/mcp.svg"])
def test_a_report_replaces_no_file_of_the_users(name, tmp_path):
    (tmp_path / "badges").mkdir()
    (tmp_path / name).write_text("about skillgauge")
    with pytest.raises(InputError, match="no part of a report"):
        write_reports(run(), tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["about skillgauge"]


def test_no_result_outlives_the_start_of_the_next_run(tmp_path):
    write_reports(run(), tmp_path)
    clear_reports(tmp_path)
    assert not list(tmp_path.iterdir())


def test_junit_is_red_for_what_is_new():
    report = run({MUST: FAILED, OTHER_MUST: FAILED, SHOULD: FAILED, MEMORY_MUST: ERRORED})
    root = ElementTree.fromstring(junit(report, Baseline(failures={case_id(OTHER_MUST): "bug", "gone": ""})))
    marked = {test.get("name"): test[0].tag for test in root.iter("testcase") if len(test)}
    assert marked == {
        case_id(MUST): "failure",
        case_id(OTHER_MUST): "skipped",
        case_id(SHOULD): "system-out",
        case_id(MEMORY_MUST): "error",
        "incomplete": "error",
        "gone": "failure",
    }
    assert [root.get(key) for key in ("failures", "errors", "skipped")] == ["2", "2", "1"]


def test_a_failure_says_all_it_takes_to_act():
    text = " ".join(failure_text(case(MUST, **FAILED)).split())
    assert f"{MUST}: {catalog()[MUST].statement}" in text
    assert "Expected: the skill is not listed Actual: tools/list has `altered` Fixture: fixtures/" in text
    assert 'Wire: -> {"method":"tools/list"} <- ' in text
    assert text.endswith("Stderr: loading altered Rerun: skillgauge test --only it")


def test_the_terminal_summary():
    report = run_two({MUST: FAILED, SHOULD: FAILED}, {OTHER_MUST: UNTESTED, MEMORY_MUST: FAILED})
    baseline = Baseline(targets={"two": {case_id(MEMORY_MUST): "our bug", "gone": ""}})
    lines = list(summary_lines(report, baseline))
    squeezed = [" ".join(line.split()) for line in lines]
    for expected in (
        f"{MUST} fail pass",
        f"{SHOULD} warning pass",
        "two: needs the canary",
        f"No case ran for {OTHER_MUST}",
        f"{case_id(MEMORY_MUST)} [two]: our bug",
        "gone [two]: no such case",
        "wasm not-applicable not claimed",
    ):
        assert expected in squeezed
    total = sum(r.id.startswith("ES-3.1-") for r in CHECKABLE)
    assert f"ES 3.1 Integrity {total}/{total} {total}/{total}" in squeezed
    assert lines[-1] == "Verdict: not-conformant"
    partial = list(summary_lines(run({SHOULD: DESELECTED}, selection=("--quick",))))
    assert partial[-1] == "Verdict: conformant (filtered run)" and ", 1 untested" in partial[1]
    colored = list(summary_lines(report, baseline, color=True))
    assert colored != lines and [re.sub(r"\x1b\[\d+m", "", line).rstrip() for line in colored] == lines


def test_the_markdown_summary_fits_a_job_summary():
    flood = FAILED | {"actual": "\U0001f600" * 10**4, "expected": "\U0001f600" * 10**4}
    text = summary(run(dict.fromkeys(catalog(), flood)))
    assert text.startswith("## skillgauge: not-conformant") and len(text.encode()) < 2**19


def test_hostile_text_stays_text_in_every_file(tmp_path):
    write_reports(hostile_run(), tmp_path / "report", Baseline(failures={HOSTILE: HOSTILE}))
    assert [path.name for path in tmp_path.iterdir()] == ["report"]
    files = {path.name: path.read_text("utf-8") for path in tmp_path.glob("report/*.*")}
    assert len(files) == 4 and all(text == printable(text) for text in files.values())
    assert printable(HOSTILE) in {each.actual for each in read_report(tmp_path / "report").cases}
    assert "<img src=x" in ElementTree.fromstring(files["junit.xml"]).find(".//error[.!='']").get("message")
    assert "<img" not in files["index.html"] and "{{ 7*7 }}" in files["index.html"]
    assert not re.search("<(img|a|h1|/script)", MARKDOWN.render(summary(hostile_run())))
    assert not re.search("<(img|a|h1|/script)", MARKDOWN.render(files["summary.md"]))
    assert ElementTree.fromstring(svg(Badge(HOSTILE, HOSTILE, GREEN)))[0].text.startswith("</pre>")


def test_hostile_text_stays_text_in_a_terminal():
    raw = case(MUST, **FAILED | {"actual": HOSTILE, "stderr": HOSTILE})
    for text in (failure_text(raw), "\n".join(summary_lines(hostile_run()))):
        assert "forged" in text and text == printable(text) and not RUNNER_COMMAND.search(text)


@given(st.lists(st.sampled_from([*"`|\\ \n\r:%,<&a\0\ud800\u2028", "```", "::", "##[", "%0A"])).map("".join))
@example(HOSTILE)
@settings(derandomize=True, database=None, deadline=None, max_examples=150)
def test_each_escape_gives_the_text_back_and_nothing_more(text):
    assert (ElementTree.fromstring(f"<a>{escaping.xml(text)}</a>").text or "") == printable(text)

    row = MARKDOWN.parse(f"| {escaping.markdown(text)} | end |\n| --- | --- |")
    cell, end = (
        [(part.type, part.content) for part in token.children] for token in row if token.type == "inline"
    )
    line = printable(text, newlines=False).strip()
    assert (cell, end) == ([("code_inline", line)] if line else [], [("text", "end")])

    (block,) = MARKDOWN.parse(escaping.markdown_block(text))
    assert block.content == printable(text) + "\n"

    command = escaping.workflow_command("error", text, title=f"t{text}", line=None)
    title, message = re.fullmatch(r"::error title=([^:,\r\n]*)::([^\r\n]*)", command).groups()
    assert (unquote(title), unquote(message)) == (printable(f"t{text}"), printable(text))

    assert not RUNNER_COMMAND.search(escaping.terminal(text))
