"""Cases of the skills profile."""
