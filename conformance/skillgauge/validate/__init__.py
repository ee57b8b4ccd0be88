"""Checks a publisher's site against the publisher requirements."""
