"""Diagnostics. They go to stderr, since stdout may carry the protocol."""

import contextlib
import sys

from skillgauge_runtime.text import printable


def log(message: str) -> None:
    with contextlib.suppress(OSError):  # A client that closed our stderr still wants its replies.
        sys.stderr.write(f"skillgauge: {printable(message, newlines=False)}\n")
        sys.stderr.flush()
