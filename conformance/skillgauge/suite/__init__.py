"""Runs cases against a target: from requirement to case, site, observation and outcome."""
