"""Keeps untrusted modules in processes of their own.

Fuel and epochs bound a module that runs, but not its compilation: 300 KB of nested loops take wasmtime 24 s
and 2 GB. Only a process can be given a cap on that, and be ended at any moment.
"""

import io
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple

from skillgauge_runtime.errors import GuestError, Kind
from skillgauge_runtime.limits import MB, Limits
from skillgauge_runtime.modules.runner import Runner
from skillgauge_runtime.system import ProcessGroup

_GRACE_SECONDS = 0.5  # For the engine to stop the guest by itself, which keeps the worker and the output.

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


class Workers:
    """Thread-safe. Workers start when they are first needed, and end with this object."""

    def __init__(self, backend: str, limits: Limits, seconds: float) -> None:
        self._settings = pickle.dumps((backend, limits))
        self._limits = limits
        self._seconds = seconds
        self._places = threading.Semaphore(limits.wasm_workers)
        self._idle: list[_Worker] = []

    def ask(self, method: Callable[[Runner, *_Args], _T], *args: *_Args) -> _T:
        """Call a method of `Runner` in a worker."""
        with self._places:
            deadline = time.monotonic() + self._seconds
            reply = None
            if worker := self._take_idle():
                reply = self._try(worker, method, args, deadline)
            # A used worker may have died while idle, or of what earlier modules left in it.
            if reply is None:
                reply = self._try(_Worker(self._settings), method, args, deadline)
        if reply is None:
            cap = f"{self._limits.compiler_bytes / MB:g} MB"
            raise GuestError(
                Kind.MEMORY, f"the engine died on this module; it has {cap} beside linear memory"
            )
        if isinstance(reply, Exception):
            raise reply
        value: _T = reply
        return value

    def _take_idle(self) -> "_Worker | None":
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _try(self, worker: "_Worker", method: object, args: object, deadline: float) -> Any:
        """The reply, or `None` when the worker died before its time."""
        reply = worker.exchange((max(deadline - time.monotonic(), 0) + _GRACE_SECONDS, method, args))
        if reply is not None:
            self._idle.append(worker)
            return reply
        worker.end()
        late = time.monotonic() >= deadline
        return (
            GuestError(Kind.DEADLINE, f"the module was stopped after {self._seconds:g} s") if late else None
        )


class _Worker:
    def __init__(self, settings: bytes) -> None:
        argv = [sys.executable, "-P", "-m", "skillgauge_runtime.modules.worker"]
        group = ProcessGroup(argv, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        pipes: Any = group.process
        self._jobs, self._replies = io.BufferedWriter(pipes.stdin), io.BufferedReader(pipes.stdout)
        self.end = weakref.finalize(self, _end, group, self._jobs, self._replies)
        self._jobs.write(settings)

    def exchange(self, job: object) -> Any:
        try:
            self._jobs.write(pickle.dumps(job))
            self._jobs.flush()
            return pickle.load(self._replies)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None


def _end(group: ProcessGroup, *pipes: io.BufferedIOBase) -> None:
    group.end()
    for pipe in pipes:
        with suppress(OSError):  # A job may be half written.
            pipe.close()
