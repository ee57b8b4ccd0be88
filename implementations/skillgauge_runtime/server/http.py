"""MCP over Streamable HTTP, as an ASGI application on uvicorn. Every reply is plain JSON."""

import asyncio
import logging
import math
import socket
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import uvicorn

from skillgauge_runtime.errors import InputError
from skillgauge_runtime.limits import Limits
from skillgauge_runtime.server import guards, messages, methods
from skillgauge_runtime.server.connections import STATE_KEY, Connections
from skillgauge_runtime.server.gateway import Endpoint, Gateway
from skillgauge_runtime.server.guards import VERSION_HEADER, Headers
from skillgauge_runtime.server.log import log
from skillgauge_runtime.server.messages import INTERNAL_ERROR, INVALID_REQUEST, RpcError
from skillgauge_runtime.server.sessions import SESSION_HEADER, Sessions
from skillgauge_runtime.system import allow_open_files

PATH = "/mcp"
_BACKLOG = 512
_HEADERS_BY_STATUS = {401: [(b"www-authenticate", b"Bearer")], 405: [(b"allow", b"POST")]}

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]


class Answer(NamedTuple):
    status: int
    reply: str = ""
    session: str = ""  # One that this request opened.


class Application:
    def __init__(self, gateway: Gateway, limits: Limits, token: str | None) -> None:
        self._gateway, self.limits, self._token = gateway, limits, token
        self.connections = Connections(limits)
        self._sessions = Sessions()

    async def __call__(
        self, scope: Event, receive: Receive, send: Callable[[Event], Awaitable[None]]
    ) -> None:
        headers = guards.read_headers(scope["headers"])
        try:
            answer = await self._answer(scope, headers, receive)
        except RpcError as error:
            answer = Answer(error.status, error.reply(None, headers.get(VERSION_HEADER, messages.ASSUMED)))
        except asyncio.CancelledError:  # The client left, or the server is stopping.
            answer = Answer(503)
        body = answer.reply.encode()
        fields = [(b"content-length", b"%d" % len(body)), *_HEADERS_BY_STATUS.get(answer.status, ())]
        if body:
            fields += [(b"content-type", b"application/json"), (b"x-content-type-options", b"nosniff")]
        if answer.session:
            fields.append((SESSION_HEADER.encode(), answer.session.encode()))
        await send({"type": "http.response.start", "status": answer.status, "headers": fields})
        await send({"type": "http.response.body", "body": body})

    async def _answer(self, scope: Event, headers: Headers, receive: Receive) -> Answer:
        self._admit(scope, headers)
        endpoint = self._gateway.endpoint(scope["query_string"].decode("latin-1"))
        revision = headers.get(VERSION_HEADER)
        if (session := headers.get(SESSION_HEADER)) and revision != messages.MODERN:
            negotiated = self._sessions.revision(session)
            revision = revision or negotiated
            if scope["method"] == "DELETE":
                self._sessions.end(session)
                return Answer(200)
        _check_method(scope["method"])
        revision = messages.ASSUMED if revision is None else revision
        transport = scope["state"][STATE_KEY]
        self.connections.wait(transport)
        with endpoint.reservation() as reserve:
            message = messages.parse(await self._body(receive, reserve), self.limits)
            answer = self._batch if isinstance(message, list) else self._single
            with self.connections.answering(transport):
                return await answer(message, headers, revision, endpoint)

    def _admit(self, scope: Event, headers: Headers) -> None:
        guards.check_origin(headers)
        if self._token:
            guards.check_token(headers, self._token)
        else:
            guards.check_host(headers)
        if scope["path"].removesuffix("/") != PATH:
            raise RpcError(INVALID_REQUEST, f"the MCP endpoint is {PATH}", status=404)

    async def _body(self, receive: Receive, reserve: Callable[[int], bool]) -> bytes:
        body = bytearray()
        while True:
            event = await receive()
            if event["type"] == "http.disconnect":
                raise RpcError(INVALID_REQUEST, "the client left", status=400)
            body += event["body"]
            if len(body) > self.limits.message_bytes:
                raise messages.too_large(bytes(body[: messages.EDGE_BYTES]), b"", self.limits)
            if not reserve(len(body)):
                id = messages.id_at_edges(bytes(body[: messages.EDGE_BYTES]), b"")
                raise RpcError(INTERNAL_ERROR, "too much input is waiting for this origin", status=429, id=id)
            if not event["more_body"]:
                return bytes(body)

    async def _single(self, message: Any, headers: Headers, revision: str, endpoint: Endpoint) -> Answer:
        id = None
        try:
            request = messages.read_request(message, revision)
            if request is None or request.id is None:
                messages.check_revision(revision)
                return Answer(202)
            id = request.id
            guards.check_mirrors(headers, request)
            status, reply = await endpoint.answer(request)
        except RpcError as error:
            return Answer(error.status, error.reply(id, revision))
        negotiated = methods.negotiated(request)
        return Answer(status, reply, self._sessions.open(negotiated) if negotiated else "")

    async def _batch(self, batch: Any, headers: Headers, revision: str, endpoint: Endpoint) -> Answer:
        messages.check_batch(batch, revision)
        answers = await asyncio.gather(*(self._single(item, headers, revision, endpoint) for item in batch))
        replies = [answer.reply for answer in answers if answer.reply]
        return Answer(200, f"[{','.join(replies)}]") if replies else Answer(202)


def _check_method(method: str) -> None:
    if method != "POST":
        raise RpcError(INVALID_REQUEST, "send messages by POST: this server opens no stream", status=405)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:  # The second is for a name that cannot be encoded.
        raise InputError(
            f"cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}"
        ) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve_http(listener: socket.socket, application: Application) -> None:
    config = uvicorn.Config(
        application,
        http=application.connections.protocol(),
        backlog=_BACKLOG,
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_config=None,
        log_level=logging.ERROR,  # Or any client could fill the log with warnings about what it sent.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=math.ceil(application.limits.client_seconds),
        timeout_graceful_shutdown=1,
    )
    # Ours to the origins come on top, and a whole backlog is accepted before any of it is counted.
    allow_open_files(4 * (application.limits.connections + _BACKLOG))
    host, port = listener.getsockname()[:2]
    log(f"listening on http://{f'[{host}]' if ':' in host else host}:{port}{PATH}")
    uvicorn.Server(config).run([listener])
