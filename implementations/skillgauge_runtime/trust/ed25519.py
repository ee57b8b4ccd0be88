"""Ed25519 public keys and signatures, written in base64."""

from base64 import b64decode


def decode_key(text: str) -> bytes:
    key = _decode(text)
    if len(key) != 32:
        raise ValueError(f"an Ed25519 public key has 32 bytes, not {len(key)}")
    return key


def verifies(key: bytes, signature: str, message: bytes) -> bool:
    # Imported late: most sites carry no signature, and `serve` must start fast.
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(key).verify(_decode(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def verifies_recipe(key: bytes, signature: str, recipe: bytes) -> bool:
    """For a `signature` in index.json, whose usual signer turns CRLF into LF first."""
    return any(verifies(key, signature, form) for form in {recipe, recipe.replace(b"\r\n", b"\n")})


def _decode(text: str) -> bytes:
    return b64decode("".join(text.split()), validate=True)  # The base64 command wraps its lines.
