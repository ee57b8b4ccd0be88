import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgauge_runtime.formats.json_text import lossless, rewrite
from skillgauge_runtime.formats.llms_txt import Flaw, parse_llms_txt

HASH = "ab" * 32
ENTRY = f'- [sum](/sum/SKILL.md): Adds é. <!-- skill: {{"tool":"/sum.js","tool_sha256":"{HASH}"}} -->'
MEMORY = f'<!-- skills-memory: {{"snapshot":"/s","snapshot_sha256":"{HASH}","format":"f"}} -->'
CLEAN = f"# Site\n{MEMORY}\n## Skills\n{ENTRY}\n"


def parse(text):
    return parse_llms_txt(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.removeprefix("# Site\n"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\u00a0\n"),
        CLEAN.replace("\n", "\n\n  "),
        CLEAN.replace("## Skills", "##  SKILLS"),
        CLEAN.replace("## Skills\n", "## Skills\nSome prose.\n---\n### Maths\n"),
        CLEAN.rstrip(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    _, [entry], [memory], problems = parse(text)
    assert (entry.name, entry.url, entry.description) == ("sum", "/sum/SKILL.md", "Adds é.")
    assert (entry.tool, entry.tool_sha256, entry.sound) == ("/sum.js", HASH, True)
    assert (memory.snapshot, memory.sound, problems) == ("/s", True, [])
    edited = rewrite(text.encode(), {entry.spans["tool_sha256"]: "x", memory.spans["snapshot_sha256"]: "x"})
    assert edited == text.replace(HASH, "x").encode()


@pytest.mark.parametrize(
    "hidden", [f"```md\n{ENTRY}\n```", f"~~~~\n~~~\n{ENTRY}\n~~~~", f"<!--\n{ENTRY}", f"<!-- {ENTRY}"]
)
def test_examples_and_comments_declare_nothing(hidden):
    document = parse(f"## Skills\n{hidden}\n{ENTRY.replace('[sum]', '[real]')}")
    assert ([entry.name for entry in document.entries], document.problems) == (["real"], [])


@pytest.mark.parametrize(
    ("line", "flaw"),
    [
        (ENTRY.replace("- ", "* ", 1), Flaw.ENTRY),
        (ENTRY.replace("): ", ") - "), Flaw.ENTRY),
        (ENTRY.replace("](", "] ("), Flaw.ENTRY),
        ("- sum: /sum.js", Flaw.ENTRY),
        (ENTRY[ENTRY.index("<!--") :], Flaw.ENTRY),
        (ENTRY.replace('"tool"', "'tool'"), Flaw.METADATA),
        (ENTRY.replace("skill:", "skills:"), Flaw.METADATA),
        (ENTRY.removesuffix("-->"), Flaw.METADATA),
        (ENTRY.replace('"/sum.js"', "[" * 5000), Flaw.METADATA),
        (ENTRY.replace('"/sum.js"', "7"), Flaw.TOOL),
        (ENTRY.replace(HASH, HASH.upper()), Flaw.TOOL_SHA256),
        (ENTRY.replace(HASH, HASH + "\\n"), Flaw.TOOL_SHA256),
        (ENTRY.replace("{", '{"scope":"Big",'), Flaw.SCOPE),
        (ENTRY.replace("{", '{"scope":null,'), Flaw.SCOPE),
        ("```", Flaw.UNCLOSED),
    ],
    ids=lambda value: value[:40],
)
def test_a_near_miss_is_a_problem_at_its_line_and_is_not_run(line, flaw):
    document = parse(f"{CLEAN}{line}\n")
    assert [problem[:2] for problem in document.problems] == [(5, flaw)]
    assert [entry.line for entry in document.entries if entry.sound] == [4]


@pytest.mark.parametrize(
    ("text", "flaws"),
    [
        ("### Skills\n", [(1, Flaw.HEADING)]),
        ("## Skills\nAsk us.\n", [(1, Flaw.EMPTY_SECTION)]),
        (f"{CLEAN}## Other\n{ENTRY}", [(6, Flaw.OUTSIDE_SECTION)]),
        (f"{MEMORY}\n{MEMORY}", [(2, Flaw.MEMORY_DUPLICATE)]),
        (f"## Skills\n{ENTRY}\n{MEMORY}", [(3, Flaw.MEMORY_PLACEMENT)]),
        (MEMORY.replace("skills-", "skill-"), [(1, Flaw.MEMORY)]),
    ],
)
def test_problems_of_the_whole_file(text, flaws):
    assert [problem[:2] for problem in parse(text).problems] == flaws


def test_utf_16_is_named():
    assert parse_llms_txt(CLEAN.encode("utf-16")).problems[0].flaw is Flaw.ENCODING


PIECES = [*CLEAN.encode().split(b" "), b" ", b"\n", b"\r", b"\xff", b"```", b"\xef\xbb\xbf", ENTRY.encode()]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=30).map(b"".join))
def test_any_bytes_parse_and_every_span_holds_its_value(noise):
    data = b"## Skills\n" + noise
    document = parse_llms_txt(data)
    assert rewrite(data, {}) == data
    for line in *document.entries, *document.memories:
        assert {
            key: json.loads(lossless(data)[slice(*span)]) for key, span in line.spans.items()
        } == line.metadata
