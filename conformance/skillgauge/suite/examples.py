"""Seeded examples from a hypothesis strategy."""

import random
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_T = TypeVar("_T")


def examples(strategy: "SearchStrategy[_T]", seed: int, count: int) -> list[_T]:
    """Smallest first, so that the first to fail is a simple one.

    They depend on the seed alone. hypothesis's own loop also draws on whichever modules are imported,
    and to shrink it would need a new site, and a gateway a new origin, for every step.
    """
    from hypothesis import given, settings

    drawn: dict[str, _T] = {}

    @settings(database=None, deadline=None)
    @given(strategy)
    def keep(example: _T) -> None:
        drawn[repr(example)] = example

    source = random.Random(seed)
    for _ in range(count * 20):
        if len(drawn) < count:
            keep.hypothesis.fuzz_one_input(source.randbytes(4096))  # type: ignore[attr-defined]
    return [drawn[text] for text in sorted(drawn, key=len)]
