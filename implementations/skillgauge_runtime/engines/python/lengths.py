"""Finds the bulk operations whose fuel wasmtime counts when it compiles them.

Where Cranelift can see that a length is a small constant, the length is part of the instruction's cost.
Any other length is charged after the operation, only if it succeeded, and is followed by a check.
So equal fuel needs the same view of constants, through locals and through branches.
"""

from dataclasses import dataclass

from skillgauge_runtime.engines.python.code import Body
from skillgauge_runtime.engines.python.instructions import BULK
from skillgauge_runtime.engines.python.sections import Sections, Signature
from skillgauge_runtime.engines.python.upstream import opcode

_SMALL = 128
# These bound the work for each branch.
_MAX_TRACKED = 32
_MAX_LOOPS = 8


@dataclass(slots=True, eq=False)
class _Carried:
    """A local's constant as seen inside a loop. Only the loop's end shows whether it still holds."""

    before: "_Constant"
    local: int
    loop: "_Block"


_Constant = tuple[int, int] | _Carried  # A value and the instruction that made it.
_Known = dict[int, _Constant]  # By a local's index, or by the complement of an operand's height.


@dataclass(slots=True)
class _Block:
    kind: str
    signature: Signature
    height: int
    entry: _Known | None  # For the `else` of an `if`.
    exit: _Known | None = None  # What all branches to it agree on. None is for no branch.
    read: int = 0  # These two are sets of locals, as bits.
    written: int = 0
    closed: bool = False


def _resolved(known: _Known) -> _Known:
    resolved = {}
    for place, constant in known.items():
        while isinstance(constant, _Carried) and (loop := constant.loop).closed:
            # Cranelift sees through a loop that repeats only for locals that it reads and leaves alone.
            if loop.exit is not None and not (loop.read & ~loop.written) >> constant.local & 1:
                break
            constant = constant.before
        else:
            resolved[place] = constant
    return resolved


def small_lengths(sections: Sections, signature: Signature, body: Body) -> dict[int, int]:
    """By the index of each such instruction."""
    if not any(op.traits & BULK for op, _ in body.instructions):
        return {}
    return _Analysis(sections, signature, body).found


class _Analysis:
    def __init__(self, sections: Sections, signature: Signature, body: Body) -> None:
        self.sections = sections
        self.found: dict[int, int] = {}
        self.height = self.loops = 0
        self.blocks = [_Block("block", signature, 0, None)]
        zeros = range(len(signature.params), len(body.locals))[: _MAX_TRACKED // 2]
        self.known: _Known | None = dict.fromkeys(zeros, (0, -1))  # None in unreachable code.
        for at, (op, immediates) in enumerate(body.instructions):
            top = (self.known or {}).get(~(self.height - 1))
            if op.traits & BULK and isinstance(top, tuple):
                self.found[at] = top[0]
            self.move(len(op.params), len(op.results))
            match op.name, immediates:
                case "i32.const", [value] if 0 <= value <= _SMALL:
                    self.learn(~(self.height - 1), (value, at))
                case "global.get", [index] if (value := self.constant_global(index)) is not None:
                    self.learn(~(self.height - 1), (value, at))
                case "local.get", [index]:
                    self.blocks[-1].read |= 1 << index
                    self.learn(~(self.height - 1), (self.known or {}).get(index))
                case "local.set" | "local.tee", [index]:
                    self.blocks[-1].written |= 1 << index
                    for place in [index, ~(self.height - 1)][: 1 + len(op.results)]:
                        self.learn(place, top)
                case "drop", _:
                    self.move(1, 0)
                case "call" | "call_indirect", [index, *_]:
                    self.move(*map(len, (sections.functions if op.name == "call" else sections.types)[index]))
                case "block" | "loop" | "if", [type]:
                    self.open(op.name, sections.block_signature(type))
                case "else" | "end", _:
                    self.close(op.name)
                case "br" | "br_if" | "br_table", [*others, depth]:
                    for each in {depth, *(others[0] if others else ())}:
                        self.branch(self.blocks[-1 - each])
            if op.name in ("br", "br_table", "return", "unreachable"):
                self.known = None

    def constant_global(self, index: int) -> int | None:
        own = index - len(self.sections.globals) + len(self.sections.decoded.glob)
        if own < 0 or self.sections.globals[index].mutable:
            return None
        (made,) = self.sections.decoded.glob[own].init.data
        return made.args[0] if made.opcode == opcode.i32_const and 0 <= made.args[0] <= _SMALL else None

    def learn(self, place: int, constant: _Constant | None) -> None:
        if self.known is not None:
            self.known.pop(place, None)
            if constant and len(self.known) < _MAX_TRACKED:
                self.known[place] = constant

    def move(self, taken: int, given: int) -> None:
        for height in range(max(0, self.height - taken), self.height):
            self.learn(~height, None)
        self.height += given - taken

    def open(self, kind: str, signature: Signature) -> None:
        block = _Block(kind, signature, self.height - len(signature.params), None)
        self.blocks.append(block)
        self.loops += kind == "loop"
        if kind == "if" and self.known is not None:
            block.entry = dict(self.known)
        elif kind == "loop" and self.known:
            self.known = {
                place: constant if place < 0 else _Carried(constant, place, block)
                for place, constant in self.known.items()
                if place >= -block.height and self.loops <= _MAX_LOOPS
            }

    def branch(self, block: _Block) -> None:
        if self.known is not None:
            shift = self.height - len(block.signature.results) - block.height
            state = {
                place if place >= -block.height else place + shift: constant
                for place, constant in self.known.items()
                if place >= -block.height or ~place >= block.height + shift
            }
            block.exit = state if block.exit is None else dict(_resolved(block.exit).items() & state.items())

    def close(self, name: str) -> None:
        block = self.blocks[-1]
        if block.kind == "if":
            self.branch(block)
            block.kind, self.known = "else", block.entry
            self.height = block.height + len(block.signature.params)
        if name == "else":
            return
        if block.kind != "loop":
            self.branch(block)
            self.known = block.exit
        self.loops -= block.kind == "loop"
        self.blocks.pop().closed = True
        self.known = self.known and _resolved(self.known)
        self.height = block.height + len(block.signature.results)
        for outer in self.blocks[-1:]:
            outer.read |= block.read
            outer.written |= block.written
