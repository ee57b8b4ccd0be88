"""The bundled runtime: verifies published skills, runs them in a sandbox and serves them over MCP."""
