"""The stdio transport: one message on each line."""

from collections.abc import Iterator

from skillgauge.client.framing import Lines
from skillgauge.client.process import Process
from skillgauge.client.record import Record
from skillgauge.client.transport import Delivery, Headers, Inbox, TransportName


class Stdio:
    name: TransportName = "stdio"

    def __init__(self, process: Process, record: Record) -> None:
        self.process = process
        self._record = record
        self._inbox = Inbox(self._output(), Lines().feed, self._why_ended)

    def send(self, data: bytes, headers: Headers, deadline: float) -> Delivery:
        self._record.note("sent", data.decode(errors="replace"))
        self.process.write(data + b"\n")
        return Delivery(self._inbox.messages(deadline))

    def close(self) -> None:
        self._inbox.close()
        self.process.close()

    def _output(self) -> Iterator[bytes]:
        chunk = b"\n"
        for chunk in self.process.output():
            yield chunk
        if not chunk.endswith(b"\n"):
            yield b"\n"  # Its last words count, though it never finished the line.

    def _why_ended(self) -> str:
        return self.process.fate(1) or "the server closed its stdout"
