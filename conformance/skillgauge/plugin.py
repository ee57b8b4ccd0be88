"""The pytest options of the suite."""
