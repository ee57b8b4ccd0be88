"""JSON-RPC over any transport: sends messages, matches replies, and checks all that arrives."""

import json
import time
from collections import deque
from collections.abc import Mapping
from contextlib import closing
from itertools import count
from typing import Any, NamedTuple

from skillgauge.client import checks, revisions
from skillgauge.client.checks import Message
from skillgauge.client.errors import HttpRefusal, NoAnswer, ServerFault
from skillgauge.client.framing import MESSAGE_LIMIT
from skillgauge.client.http import EVENT_STREAM, JSON
from skillgauge.client.mirroring import standard_headers
from skillgauge.client.record import Record, Rule
from skillgauge.client.transport import Delivery, Headers, Transport
from skillgauge.client.web import media_type
from skillgauge_runtime.version import VERSION

CLIENT = {"name": "skillgauge", "version": VERSION}
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
HEADER_MISMATCH, UNSUPPORTED_VERSION = -32020, -32022

# What a server may send ahead of one reply.
_FLOOD_MESSAGES = 20_000
_FLOOD_BYTES = 2 * MESSAGE_LIMIT

_UNREAD = (PARSE_ERROR, INVALID_REQUEST)

Id = int | str


class Reply(NamedTuple):
    """Exactly one of `result` and `error` is set. `status` is the HTTP status, if there is one."""

    result: Message | None
    error: Message | None
    status: int | None = None


class Exchange(NamedTuple):
    """Everything that came of one message. `other` quotes the first thing that was no JSON-RPC."""

    replies: list[Reply]
    status: int | None
    other: str


class Connection:
    """One thread uses it at a time; any thread may close it."""

    def __init__(self, transport: Transport, record: Record, timeout: float) -> None:
        self.transport = transport
        self.record = record
        self.timeout = timeout
        # Empty until a handshake sets it. It decides headers, `_meta` and the schema for replies.
        self.revision = ""
        self.notifications: deque[Message] = deque(maxlen=200)
        # Replies that nobody waited for, or that came too late.
        self.unclaimed: deque[Reply] = deque(maxlen=8)
        self.bytes_received = 0
        # While this is False the server may be of the other era, so its errors are not held to `revision`.
        self.agreed = False
        self._ids = count(1)
        self._pending: dict[Id, str] = {}
        self._answered: set[Id] = set()
        # How many notifications, and how many messages that it may be unable to read, the server was sent.
        self._notified = 0
        self._garbled = 0
        self._just_notified = False
        self._broken = ""

    def message(
        self, method: str, params: Mapping[str, Any] | None = None, *, id: Id | None = None
    ) -> Message:
        """A request with a fresh id, and the `_meta` that the revision asks for."""
        if self.revision >= revisions.STATELESS:
            meta = {
                revisions.VERSION_KEY: self.revision,
                revisions.CAPABILITIES_KEY: {},
                revisions.CLIENT_KEY: CLIENT,
            }
            params = {"_meta": meta, **(params or {})}
        message = {"jsonrpc": "2.0", "id": next(self._ids) if id is None else id, "method": method}
        return message if params is None else {**message, "params": params}

    def request(
        self, message: Message, timeout: float | None = None, headers: Headers | None = None
    ) -> Reply:
        replies, status, other = self.exchange(message, timeout, headers)
        if replies:
            return replies[0]
        problem = f"the server answered {message['method']} with HTTP {status}"
        if status and status >= 300:
            raise HttpRefusal(status, f"{problem}{other and ': '}{other}")
        raise ServerFault(f"{problem} but no JSON-RPC response{other and ': '}{other}")

    def notify(self, method: str, params: Mapping[str, Any] | None = None) -> Exchange:
        message = self.message(method, params)
        del message["id"]
        return self.exchange(message)

    def exchange(
        self,
        sent: Message | list[Message] | bytes,
        timeout: float | None = None,
        headers: Headers | None = None,
        *,
        wait: bool = True,
    ) -> Exchange:
        """Send a message, a batch or malformed bytes, and wait for the replies to the requests among them.

        Without `wait`, replies that share a stream with others are left to turn up in `unclaimed`.
        """
        if self._broken:
            raise ServerFault(self._broken)
        parts = [] if isinstance(sent, bytes) else sent if isinstance(sent, list) else [sent]
        awaited = {part["id"]: str(part["method"]) for part in parts if "id" in part}
        self._pending |= awaited
        self._garbled += not isinstance(sent, dict)
        self._just_notified |= len(parts) > len(awaited)
        self._notified += len(parts) - len(awaited)
        what = ", ".join(str(part["method"]) for part in parts) or "a malformed message"
        timeout = timeout or self.timeout
        deadline = time.monotonic() + timeout
        replies: list[Reply] = []
        other: list[str] = []
        try:
            delivery = self._send(sent, headers or {}, deadline)
            try:
                with closing(delivery.messages):
                    if (awaited and wait) or not delivery.shared:
                        self._receive(delivery, set(awaited), deadline, replies, other)
            finally:
                delivery.close()
        except TimeoutError:
            problem = f"the server did not answer {what} within {timeout:g} s"
            raise NoAnswer(problem + "".join(f"; it wrote: {text}" for text in other)) from None
        except ServerFault as fault:
            if type(fault) is not ServerFault:
                raise
            problem = f"{fault}, with no answer to {what}" + "".join(f"; it wrote: {text}" for text in other)
            if self.transport.name != "http":  # Its one stream is lost, so nothing more can be asked.
                self._broken = problem
            raise ServerFault(problem) from None
        exchange = Exchange(replies, delivery.status, "".join(other))
        if self.transport.name == "http":
            self._notified = self._garbled = 0  # No reply can come late.
            if parts and delivery.status and delivery.status < 300:
                self._check_http(delivery, what, bool(awaited), exchange)
        return exchange

    def close(self) -> None:
        self._broken = "the connection was closed"
        self.transport.close()

    def _send(self, sent: Message | list[Message] | bytes, headers: Headers, deadline: float) -> Delivery:
        data = sent if isinstance(sent, bytes) else json.dumps(sent, separators=(",", ":")).encode()
        self.record.note("sent", data.decode(errors="replace"))
        return self.transport.send(data, {**standard_headers(self.revision, sent), **headers}, deadline)

    def _receive(
        self, delivery: Delivery, awaited: set[Id], deadline: float, replies: list[Reply], other: list[str]
    ) -> None:
        refused = (delivery.status or 0) >= 300
        stray = (
            Rule.STDOUT if self.transport.name == "stdio" else Rule.JSON if awaited and not refused else None
        )
        revision = self.revision or revisions.REVISIONS[0]
        limit = self.bytes_received + _FLOOD_BYTES
        for number, data in enumerate(delivery.messages):
            self.bytes_received += len(data)
            if number > _FLOOD_MESSAGES or self.bytes_received > limit:
                raise ServerFault(f"the server flooded its output with {number:,} messages")
            messages = checks.decode(self.record, data, revision, stray)
            if not messages and not other:
                other.append(self.record.quote(data.decode(errors="replace").strip()))
            waiting = bool(awaited)
            for message in messages:
                if not refused or self.agreed:
                    checks.check_envelope(
                        self.record, message, revision if self.agreed else revisions.REVISIONS[0]
                    )
                if "method" in message:
                    self._serve(message, len(data), deadline)
                elif reply := self._match(message, awaited, delivery, revision):
                    replies.append(reply)
            if waiting and not awaited:
                return

    def _serve(self, message: Message, size: int, deadline: float) -> None:
        if "id" not in message:
            self.notifications.append(
                message if size < 1 << 16 else {"method": self.record.quote(message["method"])}
            )
        elif self.revision < revisions.STATELESS:
            refusal = {"error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}
            answer = {"result": {}} if message["method"] == "ping" else refusal
            self._send({"jsonrpc": "2.0", "id": message["id"], **answer}, {}, deadline).close()

    def _match(self, message: Message, awaited: set[Id], delivery: Delivery, revision: str) -> Reply | None:
        """The reply, if it is for the caller. One that comes after its deadline is checked and dropped."""
        reply = _usable(message, delivery.status)
        key = self._request_for(message, awaited, delivery)
        if key is None:
            self.unclaimed.append(reply)
            return None if awaited or delivery.shared else reply
        method = self._pending.pop(key)
        self._answered.add(key)
        if reply.result is not None and (
            self.agreed or method == "initialize" or "supportedVersions" in reply.result
        ):
            checks.check_result(self.record, method, reply.result, revision)
        elif reply.error is not None and self.agreed:
            checks.check_error(self.record, reply.error, revision)
        if key not in awaited:
            self.unclaimed.append(reply)
            return None
        self._just_notified = False
        awaited.remove(key)
        return reply

    def _request_for(self, message: Message, awaited: set[Id], delivery: Delivery) -> Id | None:
        given: Id | None = message.get("id")
        if type(given) in (int, float, str):
            if given in self._pending:
                return given
            if given in self._answered:
                self.record.violation(Rule.ONE_REPLY, "a second response to one request", message)
                return None
        first = next(iter(awaited), None)
        if (delivery.status or 0) >= 400 and "error" in message:
            return first  # The HTTP layer refused it, perhaps unread.
        alike = next((key for key in self._pending if str(key) == str(given)), None)
        unread = (
            given is None and isinstance(error := message.get("error"), dict) and error.get("code") in _UNREAD
        )
        if given is None and self._garbled and "error" in message:
            self._garbled -= 1
            return None
        if unread and not self._just_notified:
            return first  # It could not read the request, so it cannot know the id.
        if alike is None and self._notified and (given is None or not awaited):
            self._notified -= 1
            self.record.violation(Rule.SILENCE, "the server answered a notification", message)
            return None
        self.record.violation(
            Rule.SAME_ID, f"a response whose id is not the request's, {json.dumps(first)}", message
        )
        return alike if alike is not None else first if given is None or not delivery.shared else None

    def _check_http(self, delivery: Delivery, what: str, asked: bool, exchange: Exchange) -> None:
        if asked and media_type(delivery.headers) not in (JSON, EVENT_STREAM):
            self.record.violation(
                Rule.CONTENT_TYPE,
                f"the answer to {what} has the type",
                media_type(delivery.headers) or "none",
            )
        elif not asked and (delivery.status != 202 or exchange.replies or exchange.other):
            body = " and a body" if exchange.replies or exchange.other else ""
            self.record.violation(
                Rule.ACCEPTED, f"the notification {what} got", f"HTTP {delivery.status}{body}"
            )


def _usable(message: Message, status: int | None) -> Reply:
    result, error = message.get("result"), message.get("error")
    if isinstance(error, dict):
        return Reply(None, error, status)
    if isinstance(result, dict):
        return Reply(result, None, status)
    return Reply(None, {"message": "the response has no result object and no error object"}, status)
