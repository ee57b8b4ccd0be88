"""Where the requirements and the fixtures are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the data inside the package; a checkout keeps it at the top.
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parents[1]

SPEC = _ROOT / "spec"
FIXTURES = _ROOT / "fixtures"
