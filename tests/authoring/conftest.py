import shutil
from pathlib import Path

import pytest

from skillgauge.cli import main


@pytest.fixture(scope="session")
def example():
    return Path(__file__).parents[2] / "examples/site"


@pytest.fixture
def site(example, tmp_path):
    """A copy of the example site, free to change."""
    return shutil.copytree(example, tmp_path / "site", ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture
def cli(capsys):
    def run(*words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as refusal:  # From argparse.
            code = refusal.code
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def attest(cli, site, tmp_path):
    """Runs `attest` as the named reviewer, whose key is made on first use."""

    def run(name, *words, origin="http://localhost"):
        key = tmp_path / f"{name}.pem"
        if not key.exists():
            cli("keygen", "--key", key)
        return cli("attest", site, "--key", key, "--attester", f"human:{name}", "--origin", origin, *words)

    return run
