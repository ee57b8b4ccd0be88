"""Times each command as a whole process, on a usual input and on larger ones."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.validate import medians, write_site

SKILLGAUGE = [sys.executable, "-m", "skillgauge"]
PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--pyargs", "skillgauge"]


def commands(folder: Path) -> Iterator[tuple[str, list[str]]]:
    for words in "--help", "test --help", "serve --help", "spec list":
        yield words, [*SKILLGAUGE, *words.split()]
    for skills in 5, 50, 500:
        site = write_site(folder / str(skills), skills)
        for words in "validate", "pin --check", "crosscheck":
            if skills < 500 or words != "crosscheck":
                yield f"{words}, {skills} skills", [*SKILLGAUGE, *words.split(), str(site)]
    server = shlex.join([*SKILLGAUGE, "serve", "{origin}"])
    yield "test, one case", [*SKILLGAUGE, "test", "--stdio", server, "--only", "fetch.post"]
    yield "pytest, one case", [*PYTEST, "--mcp-stdio", server, "--mcp-only", "fetch.post"]
    yield "test --backend wasmtime --quick", [*SKILLGAUGE, "test", "--backend", "wasmtime", "--quick"]
    for backend in "wasmtime", "python":
        yield f"test --backend {backend}", [*SKILLGAUGE, "test", "--backend", backend]
    yield "pytest --mcp-backend wasmtime", [*PYTEST, "--mcp-backend", "wasmtime"]
    yield "crosscheck", [*SKILLGAUGE, "crosscheck"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", metavar="TEXT", help="the rows that have this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for label, command in commands(Path(folder)):
            if options.only in label:
                print(f"{label:34}{medians([command], options.runs)[0]:7.2f} s", flush=True)


if __name__ == "__main__":
    main()
