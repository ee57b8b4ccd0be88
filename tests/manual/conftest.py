import os
import shutil

import platformdirs
import pytest

from tests.manual.pages import ROOT
from tests.suite.conftest import as_a_user, background  # noqa: F401


@pytest.fixture
def folder(tmp_path, tmp_path_factory, monkeypatch):
    """The working folder, with all that the examples take for granted."""
    without_tests = shutil.ignore_patterns("tests")
    for name, source in {"examples": "examples", "fixtures": "fixtures", "site": "examples/site"}.items():
        shutil.copytree(ROOT / source, tmp_path / name, ignore=without_tests)
    home = tmp_path_factory.mktemp("home")
    (home / "node").write_text('#!/bin/sh\nshift\nexec skillgauge serve "$@"\n')  # `node server.js`
    (home / "node").chmod(0o755)
    cache = os.environ.get("SKILLGAUGE_CACHE") or platformdirs.user_cache_dir("skillgauge")
    monkeypatch.setenv("SKILLGAUGE_CACHE", cache)  # It stays warm.
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    for name in "HOME", "XDG_CONFIG_HOME":  # `keygen` writes there.
        monkeypatch.setenv(name, str(home))
    return tmp_path
