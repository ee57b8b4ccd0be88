"""The conformance suite for Executable Skills and Skill Attestations."""
