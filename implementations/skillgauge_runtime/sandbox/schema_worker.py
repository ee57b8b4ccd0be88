"""The program that checks costly schemas. A job is three lines: seconds, a schema, and arguments or none."""

import faulthandler
import functools
import json
import sys

from skillgauge_runtime.limits import MB
from skillgauge_runtime.sandbox.validator import compile_schema, describe, first_problem
from skillgauge_runtime.system import cap_own_memory

_MEMORY_BYTES = 512 * MB


def _serve() -> None:
    compiled = functools.lru_cache(64)(lambda text: compile_schema(json.loads(text)))
    compile_schema({})  # The import is not the publisher's doing.
    cap_own_memory(_MEMORY_BYTES)
    lines = sys.stdin.buffer
    for seconds, schema, arguments in zip(lines, lines, lines, strict=False):
        # Its watchdog needs no interpreter lock, and ends the process even if our parent has gone.
        faulthandler.dump_traceback_later(float(seconds), exit=True)
        try:
            validator = compiled(schema)
            problem = first_problem(validator, json.loads(arguments)) if arguments.strip() else ""
        except ValueError as error:
            problem = describe(error)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(problem), flush=True)


if __name__ == "__main__":
    _serve()
