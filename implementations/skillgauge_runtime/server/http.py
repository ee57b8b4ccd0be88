"""MCP over Streamable HTTP, as an ASGI application on uvicorn. Every reply is plain JSON."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import uvicorn

from skillgauge_runtime.errors import InputError
from skillgauge_runtime.limits import Limits
from skillgauge_runtime.server import guards, messages, methods
from skillgauge_runtime.server.gateway import Endpoint, Gateway
from skillgauge_runtime.server.guards import VERSION_HEADER, Headers
from skillgauge_runtime.server.log import log
from skillgauge_runtime.server.messages import INVALID_REQUEST, RpcError
from skillgauge_runtime.server.sessions import SESSION_HEADER, Sessions

PATH = "/mcp"
_UPLOAD_SECONDS = 60
_HEADERS_BY_STATUS = {401: [(b"www-authenticate", b"Bearer")], 405: [(b"allow", b"POST")]}

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]


class Answer(NamedTuple):
    status: int
    reply: str = ""
    session: str = ""  # One that this request opened.


class Application:
    def __init__(self, gateway: Gateway, limits: Limits, token: str | None) -> None:
        self._gateway, self._limits, self._token = gateway, limits, token
        self._sessions = Sessions()

    async def __call__(
        self, scope: Event, receive: Receive, send: Callable[[Event], Awaitable[None]]
    ) -> None:
        headers = guards.read_headers(scope["headers"])
        try:
            answer = await self._answer(scope, headers, receive)
        except RpcError as error:
            answer = Answer(error.status, error.reply(None, headers.get(VERSION_HEADER, messages.ASSUMED)))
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
        message = messages.parse(await self._body(receive), self._limits)
        revision = messages.ASSUMED if revision is None else revision
        answer = self._batch if isinstance(message, list) else self._single
        return await answer(message, headers, revision, endpoint)

    def _admit(self, scope: Event, headers: Headers) -> None:
        guards.check_origin(headers)
        if self._token:
            guards.check_token(headers, self._token)
        else:
            guards.check_host(headers)
        if scope["path"].removesuffix("/") != PATH:
            raise RpcError(INVALID_REQUEST, f"the MCP endpoint is {PATH}", status=404)

    async def _body(self, receive: Receive) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(_UPLOAD_SECONDS):
                while len(body) <= self._limits.message_bytes:
                    event = await receive()
                    if event["type"] == "http.disconnect":
                        raise RpcError(INVALID_REQUEST, "the client left", status=400)
                    body += event["body"]
                    if not event["more_body"]:
                        break
        except TimeoutError:
            raise RpcError(INVALID_REQUEST, f"the body took over {_UPLOAD_SECONDS} s", status=408) from None
        if len(body) > self._limits.message_bytes:
            raise messages.too_large(bytes(body[: messages.EDGE_BYTES]), b"", self._limits)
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
    except OSError as error:
        raise InputError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve_http(listener: socket.socket, application: Application) -> None:
    config = uvicorn.Config(
        application,
        # With httptools, uvicorn bounds no header, and drops the body of a POST that offers an upgrade.
        http="h11",
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,  # Longer than clients keep an idle connection, so they never race our close.
        timeout_graceful_shutdown=1,
    )
    host, port = listener.getsockname()[:2]
    log(f"listening on http://{f'[{host}]' if ':' in host else host}:{port}{PATH}")
    uvicorn.Server(config).run([listener])
