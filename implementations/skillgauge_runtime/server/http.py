"""MCP over Streamable HTTP, as an ASGI application on uvicorn. It keeps no sessions and opens no streams."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from typing import Any

import uvicorn

from skillgauge_runtime.errors import InputError
from skillgauge_runtime.limits import Limits
from skillgauge_runtime.server import guards, messages
from skillgauge_runtime.server.gateway import Endpoint, Gateway
from skillgauge_runtime.server.guards import VERSION_HEADER, Headers
from skillgauge_runtime.server.log import log
from skillgauge_runtime.server.messages import INVALID_REQUEST, RpcError

PATH = "/mcp"
_UPLOAD_SECONDS = 60
_HEADERS_BY_STATUS = {401: [(b"www-authenticate", b"Bearer")], 405: [(b"allow", b"POST")]}

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]


class Application:
    def __init__(self, gateway: Gateway, limits: Limits, token: str | None) -> None:
        self._gateway, self._limits, self._token = gateway, limits, token

    async def __call__(
        self, scope: Event, receive: Receive, send: Callable[[Event], Awaitable[None]]
    ) -> None:
        headers = guards.read_headers(scope["headers"])
        try:
            endpoint = self._admit(scope, headers)
            message = messages.parse(await self._body(receive), self._limits)
            status, reply = await (_batch if isinstance(message, list) else _single)(
                message, headers, endpoint
            )
        except RpcError as error:
            status, reply = error.status, error.reply(None, _revision(headers))
        body = reply.encode()
        fields = [(b"content-length", b"%d" % len(body)), *_HEADERS_BY_STATUS.get(status, ())]
        if body:
            fields += [(b"content-type", b"application/json"), (b"x-content-type-options", b"nosniff")]
        await send({"type": "http.response.start", "status": status, "headers": fields})
        await send({"type": "http.response.body", "body": body})

    def _admit(self, scope: Event, headers: Headers) -> Endpoint:
        guards.check_origin(headers)
        if self._token:
            guards.check_token(headers, self._token)
        else:
            guards.check_host(headers)
        if scope["path"].removesuffix("/") != PATH:
            raise RpcError(INVALID_REQUEST, f"the MCP endpoint is {PATH}", status=404)
        _check_method(scope["method"])
        return self._gateway.endpoint(scope["query_string"].decode("latin-1"))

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


def _check_method(method: str) -> None:
    if method != "POST":
        raise RpcError(INVALID_REQUEST, "this server takes only POST", status=405)


def _revision(headers: Headers) -> str:
    return headers.get(VERSION_HEADER, messages.ASSUMED)


async def _single(message: Any, headers: Headers, endpoint: Endpoint) -> tuple[int, str]:
    revision, id = _revision(headers), None
    try:
        request = messages.read_request(message, revision)
        if request is None or request.id is None:
            messages.check_revision(revision)
            return 202, ""
        id = request.id
        guards.check_mirrors(headers, request)
        return await endpoint.answer(request)
    except RpcError as error:
        return error.status, error.reply(id, revision)


async def _batch(batch: list[Any], headers: Headers, endpoint: Endpoint) -> tuple[int, str]:
    # The one revision that has batches has no version header.
    messages.check_batch(batch, headers.get(VERSION_HEADER, messages.BATCHING))
    answers = await asyncio.gather(*(_single(message, headers, endpoint) for message in batch))
    replies = [reply for _, reply in answers if reply]
    return (200, f"[{','.join(replies)}]") if replies else (202, "")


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
        http="httptools",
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
