"""Lays out a function's branches in Python, which has no goto and allows little nesting.

The code is cut into straight runs, each with a position that grows through the function. A forward
branch sets `p` to its target, and a run is skipped while `p` lies beyond it. The tests of `p` form a
tree, so a long skip takes few of them, and nested blocks need no indentation. Only loops nest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

# CPython allows 20 nested loops and 100 indents. A level of loop takes two indents.
_MAX_LOOPS = 10
_MAX_TREE_INDENT = 50
_MAX_RUN_INDENT = 24
_FANOUT = 3


@dataclass(slots=True)
class _Run:
    last: int  # The last position in it, which for a run is its only one.
    reach: int = 0  # The furthest position that it branches to.
    lines: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Loop:
    first: int
    last: int  # To branch here is to go round again.
    items: list["_Run | _Loop"]
    reach: int = 0
    latched: bool = False  # Something branches to `last`.
    flattened: bool = False  # It holds loops that are too deep for a `while`, and goes round for them.


class Flow:
    def __init__(self) -> None:
        self._loops = [_Loop(0, 1 << 60, [])]  # The function itself comes first.
        self.size = 0
        self.begin(0)

    def begin(self, position: int) -> None:
        """Start a run that branches can reach."""
        self._run = _Run(position)
        self._loops[-1].items.append(self._run)
        self._indent = ""

    def emit(self, line: str) -> None:
        self.size += len(line) + 1
        self._run.lines.append(self._indent + line)

    def open_loop(self, first: int, last: int) -> None:
        if len(self._loops) > _MAX_LOOPS:
            self._loops[-1].flattened = True
        else:
            loop = _Loop(first, last, [])
            self._loops[-1].items.append(loop)
            self._loops.append(loop)
        self.begin(first)

    def close_loop(self, last: int) -> None:
        if self._loops[-1].last == last:
            loop = self._loops.pop()
            loop.reach = max(item.reach for item in loop.items)
        self.begin(last + 1)

    def branch(self, target: int, position: int, condition: str = "", before: str = "") -> None:
        """From `position` to the start of an open loop, or forward. `before` runs if it is taken."""
        loop = self._loops[-1]
        if loop.first <= target < position:
            jump = f"p={target};continue" if len(loop.items) > 1 else "continue"
        else:
            target = self.aim(target, position)
            jump = f"p={target};break" if target > loop.last else f"p={target}"
        self.emit(f"if {condition}:" * bool(condition) + f"{before};" * bool(before) + jump)
        if condition and not jump.endswith(("continue", "break")):
            if len(self._indent) == _MAX_RUN_INDENT:
                self.begin(position + 1)
            else:
                self.emit("else:")
                self._indent += " "

    def aim(self, target: int, position: int) -> int:
        """The value of `p` that leads to `target`, once the current run is left."""
        for loop in self._loops[1:]:
            if loop.first == target < position:
                loop.latched, target = True, loop.last
        self._run.reach = max(self._run.reach, target)
        return target

    def dispatch(self) -> None:
        """Leave the current run, after `p` was set to one of several aims."""
        if self._loops[-1].flattened:
            self.emit("continue")

    def lines(self) -> Iterator[str]:
        yield " p=0"
        yield from _sequence(self._loops[0].items, 0, " ")


def _sequence(items: Sequence[_Run | _Loop], reach: int, indent: str) -> Iterator[str]:
    """`reach` is the most that `p` can be on entry."""
    if len(items) <= _FANOUT + 1 or len(indent) > _MAX_TREE_INDENT:
        groups = [items[at : at + 1] for at in range(len(items))]
    else:
        # The first stands alone: it is often an interpreter's dispatch, and is left most often.
        size = -((1 - len(items)) // _FANOUT)
        groups = [items[:1], *(items[at : at + size] for at in range(1, len(items), size))]
    for group in groups:
        first, last, inner = group[0], group[-1].last, indent
        if len(group) == 1 and isinstance(first, _Run) and not first.lines:
            continue
        if reach > last:
            yield f"{indent}if p<={last}:"
            inner += " "
        if len(group) > 1:
            yield from list(_sequence(group, min(reach, last), inner)) or [f"{inner}pass"]
        elif isinstance(first, _Loop):
            yield from _loop(first, inner)
        else:
            yield from (inner + line for line in first.lines)
            if first.lines[-1].endswith(":"):
                yield inner + first.lines[-1].replace("else:", " pass")
        reach = max(reach, *(item.reach for item in group))


def _loop(loop: _Loop, indent: str) -> Iterator[str]:
    yield f"{indent}while 1:"
    yield from _sequence(loop.items, 1 << 60 if loop.flattened else 0, indent + " ")
    if loop.latched:
        yield f"{indent} if p=={loop.last}:p={loop.first};continue"
    yield f"{indent} break"
