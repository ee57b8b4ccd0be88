"""Holds `skillgauge serve` under load: a large site, many calls, and a gateway with one hostile origin."""

import argparse
import http.client
import itertools
import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.serving import ADD, FETCH, SERVE, StdioServer, adds_up, call, peak_mb, published, request
from skillgauge_runtime.system import ProcessGroup

CLIENTS, ORIGINS = 50, 5
SOUND = {"add": ADD, "fetches": FETCH}
HOSTILE = {
    "loops": "handler() { for (;;) {} }",
    "stalls": "async handler() { await host.fetchOrigin('/stall'); }",
    "hoards": "handler() { const kept = []; for (;;) kept.push(new Array(100000).fill(1)); }",
}


class Tally(NamedTuple):
    seconds: list[float]  # Of each right reply.
    faults: list[str]


def large_site(skills: int) -> None:
    with published({f"add_{number}": ADD for number in range(skills)}) as origin:
        start = time.perf_counter()
        with closing(StdioServer([*SERVE, origin])) as server:
            listed = len(json.loads(server.exchange(request(0, "tools/list", {})))["result"]["tools"])
            seconds = time.perf_counter() - start
            each = statistics.median(server.time_call(f"add_{number}") for number in range(skills))
            print(
                f"{skills:,} skills: {listed:,} tools listed after {seconds:.2f} s;",
                f"a first call takes {each * 1000:.2f} ms; peak {server.peak_mb():.0f} MB",
            )


def many_calls(calls: int) -> None:
    with published(SOUND) as origin, closing(StdioServer([*SERVE, origin])) as server:
        peaks = []
        for _ in range(4):
            for number in range(calls // 4):
                server.time_call("add" if number % 20 else "fetches")
            peaks.append(f"{server.peak_mb():.1f}")
    print(f"{calls:,} calls: peak after each quarter {', '.join(peaks)} MB")


def client(url: str, origin: str, tools: list[str], first_id: int, until: float) -> Tally:
    tally = Tally([], [])
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        for id, tool in enumerate(itertools.cycle(tools), first_id):
            if time.monotonic() > until:
                break
            start = time.perf_counter()
            try:
                connection.request(
                    "POST",
                    f"/mcp?origin={origin}",
                    call(id, tool, id, 2),
                    {"Content-Type": "application/json"},
                )
                reply = connection.getresponse().read()
            except (OSError, http.client.HTTPException) as error:
                tally.faults.append(f"{tool}: lost: {error!r}")
                break
            if _is_tool_error(reply, id) if tool in HOSTILE else adds_up(reply, id, id + 2):
                tally.seconds.append(time.perf_counter() - start)
            else:
                tally.faults.append(f"{tool}: wrong: {reply[:200]!r}")
    return tally


def _is_tool_error(reply: bytes, id: int) -> bool:
    message = json.loads(reply)
    return message.get("id") == id and message.get("result", {}).get("isError") is True


def gateway(seconds: float) -> bool:
    """Whether every reply came, and was right."""
    with ExitStack() as stack:
        origins = [stack.enter_context(published(SOUND if n else HOSTILE)) for n in range(ORIGINS)]
        group = ProcessGroup([*SERVE, "--http", "0", "--allow-origin", ",".join(origins)])
        stack.callback(group.end)
        stderr: Any = group.process.stderr
        url = stderr.readline().decode().split()[-1]
        alone = statistics.median(client(url, origins[1], ["add"], 0, time.monotonic() + 2).seconds)
        print(f"gateway, one client: a small call takes {alone * 1000:.2f} ms")
        until = time.monotonic() + seconds

        def run(number: int) -> Tally:
            tools = list(SOUND) if number % ORIGINS else [list(HOSTILE)[number % len(HOSTILE)]]
            return client(url, origins[number % ORIGINS], tools, number * 10**9, until)

        tallies = list(stack.enter_context(ThreadPoolExecutor(CLIENTS)).map(run, range(CLIENTS)))
        peak = peak_mb(group)
    sound = [time for number, tally in enumerate(tallies) if number % ORIGINS for time in tally.seconds]
    stopped = sum(len(tally.seconds) for tally in tallies[::ORIGINS])
    faults = [fault for tally in tallies for fault in tally.faults]
    print(
        f"gateway, {CLIENTS} clients on {ORIGINS} origins for {seconds:g} s:",
        f"{len(faults)} wrong or lost replies",
        *faults[:10],
        sep="\n  ",
    )
    cuts = statistics.quantiles(sound, n=100)
    print(
        f"  sound origins: {len(sound):,} calls,",
        f"median {cuts[49] * 1000:.0f} ms, 99th percentile {cuts[98] * 1000:.0f} ms",
    )
    print(f"  hostile origin: {stopped:,} calls stopped; peak {peak:.0f} MB")
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skills", type=int, default=1000)
    parser.add_argument("--calls", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    for skills in options.skills // 10, options.skills:
        large_site(skills)
    many_calls(options.calls)
    return 0 if gateway(options.seconds) else 1


if __name__ == "__main__":
    raise SystemExit(main())
