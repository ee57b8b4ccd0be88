"""Runs the same code on both bundled backends, and reports where they disagree."""
