"""What pyproject.toml declares."""

import tomllib

from packaging.requirements import Requirement

from tests.manual.pages import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = [Requirement(line) for line in PROJECT["dependencies"]]
SIGSTORE = [Requirement(line) for line in PROJECT["optional-dependencies"]["sigstore"]]
PACKAGES = (ROOT / "conformance/skillgauge", ROOT / "implementations/skillgauge_runtime")
