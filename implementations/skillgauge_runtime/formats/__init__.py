"""The published file formats, parsed once for the runtime and the validator."""
