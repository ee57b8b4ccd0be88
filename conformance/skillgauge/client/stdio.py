"""The stdio transport: one message on each line."""

from collections.abc import Iterator

from skillgauge.client.framing import Lines
from skillgauge.client.process import Process
from skillgauge.client.transport import Delivery, Headers, Inbox, TransportName


class Stdio:
    name: TransportName = "stdio"

    def __init__(self, process: Process) -> None:
        self.process = process
        self._inbox = Inbox(self._output(), Lines().feed, self._why_ended)

    def send(self, data: bytes, headers: Headers, deadline: float) -> Delivery:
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
