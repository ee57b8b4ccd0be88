"""A wheel, built from the sdist, in an environment with no checkout and no extra."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.manual.pages import ROOT
from tests.packaging.declared import REQUIRED

pytestmark = pytest.mark.slow
# With so small a cap, the runtime fails fetch.repeated.
FAULTY = ("--pyargs", "skillgauge", "--mcp-stdio", "skillgauge serve {origin} --capability-calls 1")
PROJECT = """
[pytest]
testpaths = tests
python_files = *.py
filterwarnings = error
xfail_strict = true
addopts = --strict-markers --strict-config --doctest-modules
"""


def lend(requirements, site_packages):
    """Links in our own copies of these and of what they need, so that nothing is downloaded."""
    for requirement in requirements:
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            installed = distribution(requirement.name)
            for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (site_packages / name).exists():
                    (site_packages / name).symlink_to(installed.locate_file(name))
            lend(map(Requirement, installed.requires or ()), site_packages)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    venv.create(prefix := folder / "a venv", symlinks=True)
    lend(REQUIRED, Path(sysconfig.get_path("purelib", "venv", {"base": prefix})))
    pip = [sys.executable, "-m", "pip", "--isolated", "--python", prefix / "bin/python"]
    subprocess.run([*pip, "install", "--no-index", "--no-deps", *folder.glob("*.whl")], check=True)
    return prefix


@pytest.fixture
def run(environment, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{environment / 'bin'}{os.pathsep}{os.defpath}")
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*words, code=0):
        done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == code, done.stdout
        return done.stdout

    return run


def names(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in files}


def left():
    return {path.name for path in Path().iterdir()}


def test_it_holds_the_data_and_no_extra(run, environment):
    fixtures = Path(run("python", "-c", "from skillgauge.data import FIXTURES; print(FIXTURES)").strip())
    assert fixtures.is_relative_to(environment)
    assert (names(fixtures), names(fixtures.with_name("spec"))) == (
        names(ROOT / "fixtures"),
        names(ROOT / "spec"),
    )
    assert "No module named" in run("python", "-c", "import sigstore", code=1)


def test_a_case_of_each_profile_passes_and_only_the_report_is_left(run):
    cases = [
        "mcp.lifecycle-ping",
        "generated",
        "memory.search",
        "verdict.invalid",
        "wasm.wat",
        "command.json",
    ]
    Path("random.py").write_text("raise SystemExit('a module of the user was run')")
    for transport in "stdio", "http":
        words = ("--backend", "wasmtime", "--transport", transport, "--report", "report", "-v")
        output = run("skillgauge", "test", *words, *(f"--only={id}" for id in cases))
        passed = [line for line in output.splitlines() if " PASSED" in line]
        assert [id for id in cases if not any(f"::{id}" in line for line in passed)] == []
    assert left() == {"random.py", "report"}
    assert Path("report/index.html").is_file()


def test_pytest_runs_the_suite_from_a_strict_project(run):
    Path("pytest.ini").write_text(PROJECT)
    Path("tests").mkdir()
    Path("tests/mine.py").write_text("def test_mine(): pass\n")
    pytest = ("python", "-m", "pytest")
    assert "1 failed, 1 passed" in run(*pytest, *FAULTY, "-k", "fetch.repeated or fetch.text", code=1)
    again = run(*pytest, *FAULTY, "--lf", code=1)
    assert "1 failed" in again
    assert " passed" not in again
    assert " 1 passed in " in run(*pytest)
    assert "--pyargs skillgauge" in run(*pytest, *FAULTY[2:], code=4)  # Or it passes, with no case run.
    assert left() == {"pytest.ini", "tests", ".pytest_cache"}


def test_a_publisher_checks_signs_and_tests_a_site(run):
    site = shutil.copytree(ROOT / "examples/site", Path("site"))
    before = names(site)
    reviewer = ("--attester", "human:reviewer", "--key", "key.pem")
    origin = ("--origin", "http://localhost")
    run("skillgauge", "pin", "site", "--check")
    registry = run("sh", "-c", 'skillgauge keygen "$@" 2>/dev/null', "sh", *reviewer)
    Path("reviewers.json").write_text(registry)
    run("skillgauge", "attest", "site", "--all", *origin, *reviewer)
    assert (
        run("skillgauge", "validate", "site", *origin, "--reviewers", "reviewers.json").count(" attested")
        == 3
    )
    assert "No difference" in run("skillgauge", "crosscheck", "site", "--examples", "1")
    assert " passed" in run("python", "-m", "pytest", "-p", "no:cacheprovider", "site")
    assert left() == {"site", "key.pem", "reviewers.json"}
    assert names(site) - before == {".well-known/agent-skills/attestations.json"}
