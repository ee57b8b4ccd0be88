"""Times `skillgauge serve` and a peer over stdio, in turns, and prints the ratios."""

import argparse
import shlex
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from benchmarks.serving import ADD, FETCH, SERVE, StdioServer, published

QUICK = {
    "add": ADD,
    "awaits": "async handler({ a, b }) { return { sum: (await Promise.resolve(a)) + (await b) }; }",
    "fetches": FETCH,
    "fourth": ADD,
    "fifth": ADD,
}
QUICK_ROWS = {
    "add": "A small synchronous call",
    "awaits": "A handler that awaits",
    "fetches": "A handler with one fetchOrigin",
}

# Each leaves 0 in `x` if its work came out right.
_WORK = {
    "numbers": """
        let x = -1754;
        next: for (let i = 2; i < 15000; i++) {
          for (let j = 2; j * j <= i; j++) if (i % j === 0) continue next;
          x++;
        }""",
    "strings": """
        let text = "";
        for (let i = 0; i < 20000; i++) text += "word" + i + " ";
        const x = text.toUpperCase().split(" ").filter(word => word.endsWith("7")).length - 2000;""",
    "maps": """
        const counts = new Map();
        for (let i = 0; i < 50000; i++) counts.set("k" + i % 5000, (counts.get("k" + i % 5000) || 0) + 1);
        const x = counts.size * counts.get("k7") - 50000;""",
    "JSON": """
        let items = Array.from({ length: 2000 }, (_, i) => ({ i, s: "item " + i, t: [i, null] }));
        for (let i = 0; i < 5; i++) items = JSON.parse(JSON.stringify(items));
        const x = items[1999].i - 1999;""",
}
HEAVY = {
    name: f"handler({{ a, b }}) {{ {work} return {{ sum: a + b + x }}; }}" for name, work in _WORK.items()
}


def start_ms(command: list[str], cache: str) -> float:
    """From launch to the answer of the first call."""
    start = time.perf_counter()
    with closing(StdioServer(command, {"SKILLGAUGE_CACHE": cache})) as server:
        server.time_call("add")
        return 1000 * (time.perf_counter() - start)


def call_ms(server: StdioServer, tool: str, calls: int) -> float:
    """The median of the later half: the first calls warm a JIT."""
    return 1000 * statistics.median([server.time_call(tool) for _ in range(2 * calls)][calls:])


def measure(template: list[str], quick: str, heavy: str, calls: int) -> Iterator[tuple[str, float]]:
    on_quick, on_heavy = ([word.replace("{origin}", url) for word in template] for url in (quick, heavy))
    with tempfile.TemporaryDirectory() as cache:
        cold = start_ms(on_quick, cache)
        yield "Start to first answer, warm cache (ms)", start_ms(on_quick, cache)
        yield "The same with an empty cache (ms)", cold
        env = {"SKILLGAUGE_CACHE": cache}
        with closing(StdioServer(on_quick, env)) as server:
            for tool, row in QUICK_ROWS.items():
                yield f"{row} (ms)", call_ms(server, tool, calls)
            peak = server.peak_mb()
        with closing(StdioServer(on_heavy, env)) as server:
            for tool in HEAVY:
                yield f"CPU-heavy: {tool} (ms)", call_ms(server, tool, 3)
        yield "Peak memory, 5 skills (MB)", peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer", metavar="CMD", help="another stdio server, with {origin} for the site's URL"
    )
    parser.add_argument("--rounds", type=int, default=5, help="the table gives their median (default: 5)")
    parser.add_argument(
        "--calls", type=int, default=500, help="timed calls for each quick row and round (default: 500)"
    )
    options = parser.parse_args()
    templates = [[*SERVE, "{origin}"], *([shlex.split(options.peer)] if options.peer else [])]
    rows: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in templates])
    with published(QUICK) as quick, published(HEAVY) as heavy:
        for _ in range(options.rounds):
            for column, template in enumerate(templates):
                for row, value in measure(template, quick, heavy, options.calls):
                    rows[row][column].append(value)
    print(f"{'':40}{'ours':>10}" + (f"{'peer':>10}{'peer / ours':>14}" if options.peer else ""))
    for row, columns in rows.items():
        ours, *peer = map(statistics.median, columns)
        print(f"{row:40}{ours:10.3f}" + (f"{peer[0]:10.3f}{peer[0] / ours:14.2f}" if peer else ""))


if __name__ == "__main__":
    main()
