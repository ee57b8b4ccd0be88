"""What the server offers as MCP tools."""
