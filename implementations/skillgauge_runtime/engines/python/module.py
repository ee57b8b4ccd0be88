"""A valid module, whose functions are translated at their first call and shared by its instances."""

import functools
import hashlib
import importlib.util
import marshal
import threading
from pathlib import Path
from types import CodeType

from skillgauge_runtime import cache
from skillgauge_runtime.engines.interface import KINDS, Caps, Extern
from skillgauge_runtime.engines.python.instance import Imports, Instance
from skillgauge_runtime.engines.python.sections import Sections
from skillgauge_runtime.engines.python.translator import translate
from skillgauge_runtime.engines.python.validator import validate_bodies


def validate_module(binary: bytes) -> None:
    validate_bodies(Sections(binary))


def compile_module(binary: bytes, *, metered: bool = False, pinned: bool = False) -> "Module":
    return Module(binary, metered, pinned)


class Module:
    def __init__(self, binary: bytes, metered: bool, pinned: bool) -> None:
        self.metered, self.pinned = metered, pinned
        self.sections = sections = Sections(binary)
        if not pinned:  # A pinned module is known by its hash, and checking it would slow every start.
            validate_bodies(sections)
        self.imports = [
            Extern(item.name, KINDS[item.kind], *(() if item.kind else sections.types[item.desc]))._replace(
                module=item.module
            )
            for item in sections.decoded.imps
        ]
        self.exports = [
            Extern(item.name, KINDS[item.kind], *(() if item.kind else sections.functions[item.desc]))
            for item in sections.decoded.exps
        ]
        self.exports_by_name = {item.name: item for item in sections.decoded.exps}
        self._key = (
            f"python {_translator_hash()} {hashlib.sha256(binary).hexdigest()} {metered}" if pinned else ""
        )
        self._codes: dict[int, CodeType] = {}
        self._translating = threading.Lock()

    def instantiate(self, imports: Imports, caps: Caps, *, seconds: float, fuel: int = 0) -> Instance:
        return Instance(self, imports, caps, seconds, fuel)

    def code(self, index: int) -> CodeType:
        if index not in self._codes:
            with self._translating:
                if index not in self._codes:
                    self._codes[index] = self._cached(index) if self.pinned else self._compile(index)
        return self._codes[index]

    def _cached(self, index: int) -> CodeType:
        key = f"{self._key} {index}"
        stored = cache.read(key)
        code: CodeType = marshal.loads(stored) if stored else self._compile(index)
        if not stored:
            cache.write(key, marshal.dumps(code))
        return code

    def _compile(self, index: int) -> CodeType:
        # QuickJS makes its NaNs canonical itself.
        source = translate(self.sections, index, metered=self.metered, canonical=not self.pinned)
        compiled = compile(source, "<wasm>", "exec", dont_inherit=True)
        return next(constant for constant in compiled.co_consts if isinstance(constant, CodeType))


@functools.cache
def _translator_hash() -> str:
    """Names this package's source and Python's bytecode, so that no entry outlives either."""
    digest = hashlib.sha256(importlib.util.MAGIC_NUMBER)
    for path in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
