"""A connection on which a protocol revision has been agreed."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from skillgauge.client.checks import Message
from skillgauge.client.connection import HEADER_MISMATCH, Connection, Reply
from skillgauge.client.errors import ServerFault
from skillgauge.client.framing import MESSAGE_LIMIT
from skillgauge.client.mirroring import parameter_headers
from skillgauge.client.record import Rule
from skillgauge.client.revisions import SERVER_KEY, STATELESS

_PAGES = 5000


class Session:
    def __init__(self, connection: Connection, opening: Message) -> None:
        self.connection = connection
        # The result of `initialize` or of `server/discover`.
        self.opening = opening
        self.revision = connection.revision
        self.capabilities = member(opening, "capabilities")
        self.server_info = member(opening, "serverInfo") or member(member(opening, "_meta"), SERVER_KEY)
        self.close = connection.close
        self._schemas: dict[str, object] = {}

    @property
    def notifications(self) -> list[Message]:
        """The latest that arrived while a reply was awaited."""
        return list(self.connection.notifications)

    def request(
        self, method: str, params: Mapping[str, Any] | None = None, timeout: float | None = None
    ) -> Reply:
        return self.connection.request(self.connection.message(method, params), timeout)

    def call(self, name: str, arguments: object, timeout: float | None = None) -> Reply:
        def attempt() -> Reply:
            message = self.connection.message("tools/call", {"name": name, "arguments": arguments})
            return self.connection.request(
                message, timeout, dict(parameter_headers(self._schemas.get(name), arguments))
            )

        reply = attempt()
        if self.revision >= STATELESS and reply.error and reply.error.get("code") == HEADER_MISMATCH:
            self.tools()  # The tool's schema says which headers were missing.
            return attempt()
        return reply

    def tools(self) -> list[Message]:
        tools = self._listed("tools", "name", Rule.TOOLS_DECLARED)
        if self.revision >= STATELESS:
            self._schemas = {tool["name"]: tool.get("inputSchema") for tool in tools}
        return tools

    def resources(self) -> list[Message]:
        return self._listed("resources", "uri", Rule.RESOURCES_DECLARED)

    def pages(self, method: str, key: str) -> Iterator[Reply]:
        """Each page of a list, up to the last one or an error."""
        deadline = time.monotonic() + 2 * self.connection.timeout
        limit = self.connection.bytes_received + MESSAGE_LIMIT
        params: Message | None = None
        seen: set[int] = set()
        while len(seen) < _PAGES and self.connection.bytes_received < limit and time.monotonic() < deadline:
            reply = self.request(method, params)
            yield reply
            if reply.result is None or not isinstance(cursor := reply.result.get("nextCursor"), str):
                return
            # A cursor is opaque: it may stay the same while the pages move on.
            if (page := hash((cursor, repr(reply.result.get(key))))) in seen:
                break
            seen.add(page)
            params = {"cursor": cursor}
        problem = f"{method} never ends: after {len(seen) + 1:,} pages its cursor is"
        self.connection.record.violation(Rule.PAGES_END, problem, params)
        raise ServerFault(f"{problem} {self.connection.record.quote(params)}")

    def _listed(self, feature: str, key: str, declared: Rule) -> list[Message]:
        """Empty if the server has no such feature. An entry without its key is a violation, and left out."""
        entries: list[Message] = []
        record = self.connection.record
        for result, error, _ in self.pages(f"{feature}/list", feature):
            if error is not None and feature in self.capabilities:
                raise ServerFault(f"the server refused {feature}/list: {record.quote(error)}")
            if result and isinstance(page := result.get(feature), list):
                entries += [
                    entry for entry in page if isinstance(entry, dict) and isinstance(entry.get(key), str)
                ]
        if entries and feature not in self.capabilities:
            record.violation(
                declared, f"the server lists {feature}, but its capabilities are", self.capabilities
            )
        return entries


def member(value: Message | None, key: str) -> Message:
    """The object under that key, or an empty one if the server sent something else."""
    found = value and value.get(key)
    return found if isinstance(found, dict) else {}
