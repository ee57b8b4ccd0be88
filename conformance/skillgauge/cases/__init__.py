"""The cases that need logic. The others are data, in fixtures/cases."""
