"""The loopback publisher, and what it needs to sign its sites."""
