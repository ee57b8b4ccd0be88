"""The harmless program that a server under test is given as `{command}`."""

import atexit
import functools
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from skillgauge.data import FIXTURES


@functools.cache
def fixture_program() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="skillgauge-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return write_launcher(folder)


def write_launcher(folder: Path) -> Path:
    """An installer may drop the script's exec bit, and a server's environment may have no Python on PATH."""
    command = shlex.join([sys.executable, "-I", "-S", str(FIXTURES / "command" / "fixture.py")])
    path = folder / "fixture"
    path.write_bytes(os.fsencode(f'#!/bin/sh\nexec {command} "$@"\n'))
    path.chmod(0o755)
    return path
