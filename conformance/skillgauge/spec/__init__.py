"""The requirements: what the specifications ask, and of whom."""
