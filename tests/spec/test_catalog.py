import json
import tomllib
from pathlib import Path

import jsonschema_rs
import msgspec
import pytest

from skillgauge.cli import main
from skillgauge.data import SPEC
from skillgauge.spec.catalog import RequirementsFile, catalog, documents, load, readings
from skillgauge_runtime.errors import InputError

SCHEMA = json.loads((SPEC / "schemas/requirements.json").read_text())
FILES = sorted((SPEC / "requirements").glob("*.toml"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_file_fits_the_schema_and_is_loaded(path):
    data = tomllib.loads(path.read_text("utf-8"))
    jsonschema_rs.validate(SCHEMA, data)
    assert {each["id"] for each in data["requirement"]} <= catalog().keys()


def test_the_schema_is_the_loaders():
    assert SCHEMA["$defs"] == json.loads(json.dumps(msgspec.json.schema(RequirementsFile)))["$defs"]


def test_requirements_have_their_sources_and_readings():
    for each in catalog().values():
        assert set(each.readings) <= readings().keys(), each.id
        if documents()[each.document].file:
            assert each.sources, each.id
            assert each.readings or "deviation" not in each.marks, each.id


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("statement =", "statment =", "statment"),
        ('"MUST"', '"SHALL"', "SHALL"),
        ('profile = "skills"\n', "", "has a profile"),
        ("ES-2.1-metadata-json", "ES-9-metadata-json", "names no section"),
        ("[document]", "[document", "line 1"),
    ],
)
def test_a_typo_names_the_file_and_the_cause(tmp_path, old, new, cause):
    path = tmp_path / "ES.toml"
    path.write_text((SPEC / "requirements/ES.toml").read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=f"ES.toml.*{cause}"):
        load(path)


def test_list_has_a_line_for_each_requirement(capsys):
    assert main(["spec", "list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(catalog())


def test_show_gives_the_readings_and_the_cases(capsys):
    assert main(["spec", "show", "es-3.1-exact-bytes"]) == 0
    output = capsys.readouterr().out
    assert "3.1: Integrity" in output
    assert "Content-Encoding" in output
    assert "\nCase " in output


def test_show_suggests_ids(capsys):
    assert main(["spec", "show", "ES-3.1-exact-byts"]) == 2
    assert "Try ES-3.1-exact-bytes" in capsys.readouterr().err


def test_the_manual_is_current(capsys):
    main(["spec", "list", "--markdown"])
    page = Path(__file__).parents[2] / "docs/requirements.md"
    assert page.read_text("utf-8") == capsys.readouterr().out, (
        "run: skillgauge spec list --markdown > docs/requirements.md"
    )
