"""A raw MCP client that checks every reply. `server.Server` is the way in."""
