from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The upstream specs and data, which sit beside the checkout in CI only."""
    if not SHARED.is_dir():
        pytest.skip("needs the upstream material in ../shared")
    return SHARED
