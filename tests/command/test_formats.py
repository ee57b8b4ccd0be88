import json

import pytest
import yaml
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from skillgauge_runtime.formats.json_text import encode
from skillgauge_runtime.limits import Limits
from skillgauge_runtime.tools.command.formats import detect

QUICK = settings(max_examples=150, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ('\ufeff{"a": 18446744073709551617}\r\n', "json", {"a": 2**64 + 1}),
        ("[]", "json", []),
        ("\ufeffa: 1\r\nb:  \r\n  - x\r\n", "yaml", {"a": 1, "b": ["x"]}),
        ("name: nginx\n", "yaml", {"name": "nginx"}),
        ("---\nsummary: two words\n", "yaml", {"summary": "two words"}),
        (
            "- 1.5\n- 0x10\n- ~\n- true\n- '1'\n- !!str 2\n- 1e3",
            "yaml",
            [1.5, 16, None, True, "1", "2", 1000.0],
        ),
        (
            "- 2027-01-02\n- .nan\n- 1e999\n- no\n- 12:30\n- 010",
            "yaml",
            ["2027-01-02", ".nan", "1e999", "no", "12:30", "010"],
        ),
        ("1: a\ntrue: b\n~: c\n", "yaml", {"1": "a", "true": "b", "~": "c"}),
        ("a: &x [1]\nb: *x\n", "yaml", {"a": [1], "b": [1]}),
        (
            "a: &x {k: 1, m: 1}\nb: {<<: [*x, {m: 3, n: 3}], k: 2}\n'<<': 4",
            "yaml",
            {"a": {"k": 1, "m": 1}, "b": {"k": 2, "m": 1, "n": 3}, "<<": 4},
        ),
    ],
)
def test_structured_output(text, name, value):
    assert repr(detect(text, Limits())) == repr((name, value))


def laughs(leaf):
    return f"a0: &a0 {leaf}\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    "text",
    [
        *("", "\n", "# only a comment", "42", "1.10", "null", "Hello there.", "\x1b[1ma\x1b[0m: 1", "a: \0"),
        *("Error: no such file\n", "Usage:\n", "INFO: a\nINFO: b\n"),
        "Warning: the disk is full\nHint: remove some files\n",
        *('{"a": NaN}', '{"a": 1,}', '{"a": 1}\n{"a": 2}', "[1e999]", "a: [1\nb: 2", "a: 1\n---\na: 2"),
        *("? [a]\n: 1", "a: &a [*a]", "a: !!python/name:os.getcwd ''", "a: !own 1", "a: {<<: 1}"),
        *("[" * 100_000, "[" * 101 + "1" + "]" * 101, "- " * 100_000, "a: " + "[" * 100_000),
        *(laughs("x" * 50), laughs("[]")),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_everything_else_is_text(text):
    assert detect(text, Limits(result_bytes=100_000)) == ("text", None)


LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
WORDS = st.text("ab :-#'\"\né[", max_size=6)
VALUES = st.recursive(
    LEAVES | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=8
)


@seed(5)
@QUICK
@given(st.lists(VALUES, min_size=1, max_size=3))
def test_what_a_library_writes_is_read_back(value):
    assert detect(json.dumps(value), Limits()) == ("json", value)
    assert detect(yaml.safe_dump(value), Limits()) == ("yaml", value)


@seed(5)
@QUICK
@given(
    st.lists(
        st.sampled_from([*"\n\n\t[]{},'\"|>#a1é\0", "- ", ": ", "? ", " ", "&a ", "*a ", "!!int ", "---"])
    )
)
def test_any_output_gives_json(pieces):
    name, value = detect("".join(pieces), Limits())
    assert (name == "text") == (encode(value) == "null")
