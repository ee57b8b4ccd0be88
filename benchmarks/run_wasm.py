"""Times `run_wasm` of add(17, 25) over stdio, from the request's first byte to the reply's last."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import time

from skillgauge_runtime.engines.interface import BACKENDS


def round_trips(command: list[str], names: list[str]) -> list[float]:
    """Milliseconds for each call. The export's name is part of the module, so a new name is a new module."""
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        for number, name in enumerate(names):
            function = f'(export "{name}") (param i32 i32) (result i32) (i32.add (local.get 1) (local.get 0))'
            arguments = {"wat": f"(module (func {function}))", "function": name, "args": [17, 25]}
            params = {"name": "run_wasm", "arguments": arguments}
            request = json.dumps({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params})
            start = time.perf_counter()
            server.stdin.write(request.encode() + b"\n")
            server.stdin.flush()
            reply = server.stdout.readline()
            times.append((time.perf_counter() - start) * 1000)
            if json.loads(json.loads(reply)["result"]["content"][0]["text"])["results"] != [42]:
                raise SystemExit(f"wrong reply: {reply!r}")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="CMD", help="another stdio server with run_wasm")
    parser.add_argument("--calls", type=int, default=500)
    options = parser.parse_args()
    ours = [sys.executable, "-m", "skillgauge", "serve", "--wasm", "--backend"]
    servers = {backend: [*ours, backend] for backend in BACKENDS}
    if options.peer:
        servers["peer"] = shlex.split(options.peer)
    for label, command in servers.items():
        first, *repeated = round_trips(command, ["add"] * (options.calls + 1))
        _, *new = round_trips(command, [f"add{number}" for number in range(options.calls + 1)])
        print(
            f"{label}: first answer {first:.0f} ms; median call {statistics.median(repeated):.2f} ms "
            f"when the module repeats, {statistics.median(new):.2f} ms when it is new"
        )


if __name__ == "__main__":
    main()
