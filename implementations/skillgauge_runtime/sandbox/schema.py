"""Checks arguments against a publisher's schema, which may be built to stall or crash a validator.

A validator cannot be interrupted, and holds up every thread while it works. So a check runs here only
when its cost is known to be small. Any other runs in a worker process that ends itself if it overruns.
"""

import contextlib
import re
import subprocess
import sys
from typing import Any

from skillgauge_runtime.errors import GuestError, Kind
from skillgauge_runtime.formats import json_text
from skillgauge_runtime.limits import KB
from skillgauge_runtime.sandbox import validator

# Without these keywords, the work is at most the schema's weight times the size of the arguments.
_UNBOUNDED = re.compile(rb'"\$(?:ref|dynamicRef|recursiveRef)":"|"(?:patternProperties|unevaluated\w+)":')
_SMALL_PRODUCT = 20_000_000
# A few short patterns are common, and cheap on an engine that never backtracks.
_PATTERN = re.compile(rb'"pattern":"(?:[^"\\]|\\.)*+"')
_SHORT_PATTERNS_BYTES = 512
_AUTOMATON_BYTES = 64 * KB
_PATTERN_WEIGHT = 4 * KB  # About the states of the largest automaton.
_MOST_IDLE = 2

_idle: list[Any] = []


class InputSchema:
    def __init__(self, schema: dict[str, Any], seconds: float) -> None:
        self._text = json_text.encode(schema).encode()
        self._seconds = seconds
        patterns = _PATTERN.findall(self._text)
        self._weight = len(self._text) + len(patterns) * _PATTERN_WEIGHT
        self._compiled: Any = None
        if sum(map(len, patterns)) <= _SHORT_PATTERNS_BYTES and not _UNBOUNDED.search(self._text):
            with contextlib.suppress(ValueError):  # The worker can do more, and else will say what is wrong.
                self._compiled = validator.compile_schema(schema, _AUTOMATON_BYTES)
        if not self._compiled and (problem := self._ask_worker(b"")):
            raise GuestError(Kind.INVALID_ARTIFACT, f"the registered inputSchema cannot be used: {problem}")

    def check(self, arguments: object, size: int) -> None:
        if self._compiled and self._weight * size <= _SMALL_PRODUCT:
            problem = validator.first_problem(self._compiled, arguments)
        else:
            problem = self._ask_worker(json_text.encode(arguments).encode())
        if problem:
            raise GuestError(Kind.INVALID_ARGUMENTS, problem)

    def _ask_worker(self, arguments: bytes) -> str:
        worker = _take_worker()
        try:
            worker.stdin.write(b"%f\n%b\n%b\n" % (self._seconds, self._text, arguments))
            worker.stdin.flush()
            reply = worker.stdout.readline()
        except OSError:
            reply = b""
        if reply and len(_idle) < _MOST_IDLE:
            _idle.append(worker)
        else:
            worker.communicate()
        if not reply:
            return f"checking the schema took more than {self._seconds:g} s, or too much memory"
        problem: str = json_text.decode(reply.decode())
        return problem


def _take_worker() -> Any:
    try:
        while (worker := _idle.pop()).poll() is not None:
            worker.communicate()
    except IndexError:
        command = [sys.executable, "-P", "-m", "skillgauge_runtime.sandbox.schema_worker"]
        return subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
    return worker
