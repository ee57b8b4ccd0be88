"""HTTP sessions for the revisions that have them.

All that a session holds is its revision, which older clients send in no header. That rides in the id,
so an open session takes no memory and survives a restart. An id grants nothing.
"""

import os
import re

from skillgauge_runtime.server.messages import INVALID_REQUEST, LEGACY, RpcError

SESSION_HEADER = "mcp-session-id"
_ID = re.compile(rf"[0-9a-f]{{32}}\.({'|'.join(LEGACY)})")
_REMEMBERED = 10_000


class Sessions:
    def __init__(self) -> None:
        self._ended: dict[str, None] = {}

    def open(self, revision: str) -> str:
        return f"{os.urandom(16).hex()}.{revision}"

    def revision(self, id: str) -> str:
        if id in self._ended or not (match := _ID.fullmatch(id)):
            raise RpcError(INVALID_REQUEST, "no such session: initialize again", status=404)
        return match[1]

    def end(self, id: str) -> None:
        self._ended[id] = None
        if len(self._ended) > _REMEMBERED:
            del self._ended[next(iter(self._ended))]
