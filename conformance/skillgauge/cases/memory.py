"""The case of the memory profile whose snapshot is too long to write out."""

from skillgauge.publisher.site import Memory, Site, Skill
from skillgauge.suite.bench import Bench
from skillgauge.suite.case import Mismatch, case

_MATCHES = 1001
_MANY = Site(
    memory=(Memory(scope="many", documents={f"{n}.md": "lantern" for n in range(_MATCHES)}),),
    skill=(
        Skill(
            name="count",
            scope="many",
            handler='return { hits: (await host.memorySearch("lantern", args.k)).hits.length };',
        ),
    ),
)


@case("memory.k-cap", "ES-2.4-k-cap", site=_MANY)
def k_cap(bench: Bench) -> None:
    """A huge k does not bring every match."""
    name = bench.name("count")
    if not (answer := bench.call(name, {"k": 1})).has({"hits": 1}):
        raise Mismatch("one hit for k = 1", str(answer))
    if bench.call(name, {"k": 1_000_000}).has({"hits": _MATCHES}):
        raise Mismatch("fewer hits than matches, or an error", f"all {_MATCHES:,} matches")
