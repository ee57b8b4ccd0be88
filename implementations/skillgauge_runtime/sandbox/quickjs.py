"""The QuickJS module of quickjs-rs 0.2.6, where that exact build keeps its state, and two corrections."""

import hashlib
import importlib.util
from pathlib import Path

from skillgauge_runtime.errors import InputError

SHA256 = "647ab11ae29cc6d39a6d17d3aa1e7a6a0b5fb9c44b4864475a18bc644f926050"

# Memory holds the stack, which grows down towards 0, then static data, then the heap.
STACK_TOP = 1 << 20
LAST_STRING = 1_175_144  # The address and the length of what `get_string` made.
ERRNO = 1_175_704
ENOMEM = 48
HEAP_TOP = 1_176_812  # dlmalloc's pointer to the free space at the end of the heap.
HEAP_EDGE_BYTES = 64  # Covers dlmalloc's records at each end of that space.

# A context keeps Math.random's state, and right after it the count of steps to the next interrupt.
STEPS_AFTER_SEED = 8
STEPS_PER_INTERRUPT = 10_000
JOBS_AT_ONCE = 500  # What one `execute_pending_jobs` runs at most.

# Places in the file, and what goes there.
_CODE_SIZE, _CODE_BYTES = 5_539, 609_258  # Numbers are three bytes of LEB128.
_JOB_BATCH = 40_385, 40_397
_USABLE_SIZE = slice(337_950, 337_955)
# (if (result i32) (local.get 0)
#   (then (i32.sub (i32.and (i32.load (i32.sub (local.get 0) (i32.const 4))) (i32.const -8)) (i32.const 4)))
#   (else (i32.const 0)))
_CHUNK_SIZE = bytes.fromhex("18 00 2000 047f 2000 4104 6b 280200 4178 71 4104 6b 05 4100 0b 0b")


def read_module() -> bytes:
    package = importlib.util.find_spec("quickjs_rs")  # Importing it would import wasmtime.
    if not package or not package.origin:
        raise InputError("the sandbox needs the package quickjs-rs 0.2.6, which is not installed")
    path = Path(package.origin).with_name("_guest.wasm")
    binary = path.read_bytes()
    if hashlib.sha256(binary).hexdigest() != SHA256:
        raise InputError(f"{path} is not the QuickJS module of quickjs-rs 0.2.6; reinstall that package")
    return _correct(bytearray(binary))


def _correct(binary: bytearray) -> bytes:
    # Jobs are charged after each batch. The build's 100,000 would overdraw a small budget many times.
    for place in _JOB_BATCH:
        binary[place : place + 3] = _three_bytes(JOBS_AT_ONCE)
    # The build gives every allocation a size of 0, so memory fills with cycles before they are collected.
    grown = len(_CHUNK_SIZE) - len(binary[_USABLE_SIZE])
    binary[_USABLE_SIZE] = _CHUNK_SIZE  # From dlmalloc's header.
    binary[_CODE_SIZE : _CODE_SIZE + 3] = _three_bytes(_CODE_BYTES + grown)
    return bytes(binary)


def _three_bytes(number: int) -> bytes:
    return bytes([number & 0x7F | 0x80, number >> 7 & 0x7F | 0x80, number >> 14])
