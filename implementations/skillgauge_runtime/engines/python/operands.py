"""The operand stack at translation time, where a value is a Python expression not yet evaluated.

A value is settled by assigning it to the variable of its height: `s0`, `s1` and so on. Its expression
names no such variable below its own, so settling from the bottom up clobbers nothing, and it keeps
traps and effects in their order.
"""

from collections.abc import Callable
from typing import NamedTuple

_MAX_PENDING = 16
_MAX_TEXT = 200  # Keeps an expression within the nesting that Python's parser allows.


class Operand(NamedTuple):
    text: str
    loose: str  # Cheaper, but right only modulo the width of its type.
    atom: bool = False  # A constant or a variable.
    effect: bool = False


def atom(text: str) -> Operand:
    return Operand(text, text, atom=True)


class Operands:
    def __init__(self, emit: Callable[[str], None]) -> None:
        self._emit = emit
        self.stack: list[Operand] = []
        self.peak = 0

    def push(self, operand: Operand) -> None:
        self.stack.append(operand)
        self.peak = max(self.peak, len(self.stack))
        if len(self.stack) > _MAX_PENDING:
            self._assign(len(self.stack) - _MAX_PENDING - 1)
        if len(operand.text) > _MAX_TEXT:
            self.settle()

    def push_settled(self, count: int) -> list[str]:
        """Push values that are already in their variables. All below them must be settled."""
        names = slots(len(self.stack), count)
        self.stack += map(atom, names)
        self.peak = max(self.peak, len(self.stack))
        return names

    def top(self, count: int) -> list[Operand]:
        return self.stack[len(self.stack) - count :]

    def pop(self, count: int) -> list[Operand]:
        taken = self.top(count)
        del self.stack[len(self.stack) - count :]
        return taken

    def settle(self, *, atoms: bool = False, local: str = "") -> None:
        """Evaluate what is pending. Constants and locals may wait, but for `local`, which is to change."""
        for height in range(max(0, len(self.stack) - _MAX_PENDING), len(self.stack)):
            if atoms or not self.stack[height].atom or self.stack[height].text == local:
                self._assign(height)

    def statement(self, line: str) -> None:
        self.settle()
        self._emit(line)

    def _assign(self, height: int) -> None:
        name = f"s{height}"
        if self.stack[height].text != name:
            self._emit(f"{name}={self.stack[height].text}")
            self.stack[height] = atom(name)


def slots(height: int, count: int) -> list[str]:
    return [f"s{at}" for at in range(height, height + count)]
