"""The `mcp` profile: one case for each requirement, run at each revision that the server offers."""
