"""Origin memory: full-text search over a snapshot."""
