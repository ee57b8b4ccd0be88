"""Compiled code kept between runs. A missing, damaged or unwritable cache only costs time.

An entry is run as code, so it is read only from a folder that no other user can write to, and only
when its checksum holds. A key must name everything that the entry depends on.
"""

import contextlib
import hashlib
import os
from pathlib import Path

from skillgauge_runtime.files import write_atomically
from skillgauge_runtime.system import is_private

_DIGEST_BYTES = 32


def read(key: str) -> bytes | None:
    try:
        with _entry(key).open("rb", buffering=0) as file:
            digest, data = file.read(_DIGEST_BYTES), file.readall()
    except OSError:
        return None
    return data if digest == _digest(key, data) else None


def write(key: str, data: bytes) -> None:
    with contextlib.suppress(OSError):
        write_atomically(_entry(key), _digest(key, data) + data, mode=0o600)


def _digest(key: str, data: bytes) -> bytes:
    # The key is covered too, so that an entry under another's file name is not taken for it.
    digest = hashlib.sha256(key.encode() + b"\0")
    digest.update(data)
    return digest.digest()


def _entry(key: str) -> Path:
    return private_folder() / hashlib.sha256(key.encode()).hexdigest()[:32]


def private_folder() -> Path:
    """Raises OSError if there can be none."""
    folder = _folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not is_private(folder):
        raise PermissionError(f"other users can write to {folder}")
    return folder


def _folder() -> Path:
    if chosen := os.environ.get("SKILLGAUGE_CACHE"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("skillgauge", appauthor=False)
