"""From attestations and a reviewer registry to a verdict for each skill."""
