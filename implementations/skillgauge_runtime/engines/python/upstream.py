"""pywasm, with its checks in force whatever options Python was started with."""

from pathlib import Path

from pywasm import core, opcode

if not __debug__:
    # pywasm's decoder reads bytes inside `assert`, so `python -O` would make it misread modules.
    exec(compile(Path(core.__file__).read_bytes(), core.__file__, "exec", optimize=0), vars(core))

__all__ = ["core", "opcode"]
