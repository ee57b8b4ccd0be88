"""MCP over stdio.

The thread that reads a call also runs it, which saves two thread switches on every quick one.
When a call turns out to be slow, the main thread has a spare one take over the reading.
"""

import os
import threading
import time
from queue import SimpleQueue
from typing import Any, BinaryIO

from skillgauge_runtime.engines.stack import begin
from skillgauge_runtime.limits import Limits
from skillgauge_runtime.server import messages, methods
from skillgauge_runtime.server.catalog import Catalog
from skillgauge_runtime.server.log import log
from skillgauge_runtime.server.messages import Id, Request, RpcError
from skillgauge_runtime.system import blocking_copy

_SLOW_SECONDS = 0.002


def serve_stdio(catalog: Catalog, limits: Limits) -> None:
    """Returns once stdin has ended and every call is answered, or once stdout is closed."""
    # Never closed: a reader may still be blocked on one when Ctrl-C ends the process.
    incoming, outgoing = os.fdopen(blocking_copy(0), "rb", 1 << 16), blocking_copy(1)
    os.dup2(2, 1)  # Whatever else prints now goes to stderr.
    Connection(incoming, outgoing, catalog, limits).run()


class Connection:
    def __init__(self, incoming: BinaryIO, outgoing: int, catalog: Catalog, limits: Limits) -> None:
        self._incoming, self._outgoing, self._catalog, self._limits = incoming, outgoing, catalog, limits
        self._revision = messages.ASSUMED
        self._reading = threading.Lock()  # Free only while the reader is away, running a call.
        self._writing = threading.Lock()
        self._slots: SimpleQueue[None] = SimpleQueue()  # A semaphore, many times quicker than threading's.
        for _ in range(limits.concurrent_calls):
            self._slots.put(None)
        self._busy: SimpleQueue[None] = SimpleQueue()  # Counts the threads that read or run a call.
        self._active = threading.Event()
        self._calls = 0
        self._cancelled: dict[Id | None, bool] = {}  # For each call in progress.
        self._input_ended = self._output_closed = False

    def run(self) -> None:
        most = self._limits.concurrent_calls + self._limits.waiting_calls
        seen = self._calls
        while not (self._input_ended or self._output_closed):
            self._active.clear()
            if seen == self._calls:  # No call has begun since the last look.
                if self._busy.qsize() < most and self._reading.acquire(blocking=False):
                    self._busy.put(None)
                    begin(self._read)
                if self._reading.locked() and not self._input_ended:
                    self._active.wait(1)  # With no timeout, Windows would not deliver Ctrl-C.
            seen = self._calls
            time.sleep(_SLOW_SECONDS)
        while self._busy.qsize() and not self._output_closed:
            time.sleep(_SLOW_SECONDS)

    def _read(self) -> None:
        try:
            while line := self._incoming.readline(self._limits.message_bytes + 1):
                if not self._receive(line):
                    return
        except Exception as error:
            log(f"cannot read any more input: {error!r}")
        finally:
            self._busy.get()
        self._input_ended = True
        self._active.set()

    def _receive(self, line: bytes) -> bool:
        """Whether this thread is still the reader afterwards."""
        try:
            self._check_size(line)
            if line.isspace():
                return True
            message = messages.parse(line, self._limits)
            if batch := isinstance(message, list):
                messages.check_batch(message, self._revision)
        except RpcError as error:
            self._write(error.reply(None, self._revision))
            return True
        before = self._calls
        requests = [*map(self._accept, message)] if batch else [self._accept(message)]
        if away := self._calls != before:
            self._reading.release()
            if not self._active.is_set():
                self._active.set()
        if replies := [*filter(None, map(self._reply, requests))]:
            self._write(f"[{','.join(replies)}]" if batch else replies[0])
        return not away or self._reading.acquire(blocking=False)

    def _check_size(self, line: bytes) -> None:
        if len(line) > self._limits.message_bytes and not line.endswith(b"\n"):
            tail = line
            while not tail.endswith(b"\n") and (more := self._incoming.readline(1 << 20)):
                tail = tail[-messages.EDGE_BYTES :] + more
            raise messages.too_large(line, tail, self._limits)

    def _accept(self, message: Any) -> Request | RpcError | None:
        """All that must happen in the order of arrival. None when no reply is due."""
        try:
            request = messages.read_request(message, self._revision)
        except RpcError as error:
            return error
        if request is None or request.id is None:
            if request and request.method == "notifications/cancelled":
                self._cancel(request.params.get("requestId"))
            return None
        if request.method == methods.CALL:
            self._calls += 1
            self._cancelled[request.id] = False
        else:
            self._revision = methods.negotiated(request) or self._revision
        return request

    def _cancel(self, id: object) -> None:
        if isinstance(id, str | int) and id in self._cancelled:
            self._cancelled[id] = True

    def _reply(self, request: Request | RpcError | None) -> str | None:
        if not isinstance(request, Request):
            return request.reply(None, self._revision) if request else None
        if request.method != methods.CALL:
            return methods.answer(request, self._catalog)[1]
        self._slots.get()
        reply = None if self._cancelled.get(request.id) else methods.answer(request, self._catalog)[1]
        self._slots.put(None)
        return None if self._cancelled.pop(request.id, False) else reply

    def _write(self, reply: str) -> None:
        data = memoryview(f"{reply}\n".encode())
        try:
            with self._writing:
                while data:
                    data = data[os.write(self._outgoing, data) :]
        except OSError:
            self._output_closed = True
            self._active.set()
