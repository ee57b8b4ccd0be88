"""A plain server on the official SDK. Usage: sdk_server.py stdio | streamable-http PORT | sse PORT"""

import sys

from mcp.server.mcpserver import MCPServer

server = MCPServer("plain", version="1.0")


@server.tool()
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@server.resource("note://greeting")
def greeting() -> str:
    return "hello"


@server.resource("note://bytes")
def raw() -> bytes:
    return b"\x00\xff"


if __name__ == "__main__":
    transport, *port = sys.argv[1:]
    server.run(transport, **({"host": "127.0.0.1", "port": int(port[0])} if port else {}))
