"""The main program of a worker process: answers pickled jobs from stdin, one at a time."""

import faulthandler
import functools
import pickle
import sys
import traceback

from skillgauge_runtime import system
from skillgauge_runtime.engines.stack import on_deep_stack
from skillgauge_runtime.errors import GuestError, Kind
from skillgauge_runtime.limits import Limits
from skillgauge_runtime.modules.runner import Runner

# (module (func (export "f")))
_SMALLEST = b"\0asm\1\0\0\0\1\4\1\x60\0\0\3\2\1\0\7\5\1\1f\0\0\x0a\4\1\2\0\x0b"


def _serve() -> None:
    jobs, replies = sys.stdin.buffer, sys.stdout.buffer
    backend, limits = pickle.load(jobs)
    while True:  # The server ends this process.
        seconds, method, args = pickle.load(jobs)
        try:
            runner = _runner(backend, limits)  # Starting up is not charged to the module.
            # This watchdog needs neither the GIL nor a living server, and can end a compiler in mid-flight.
            faulthandler.dump_traceback_later(seconds, exit=True)
            reply = method(runner, *args)
        except GuestError as error:
            reply = GuestError(error.kind, error.message)
        except MemoryError:
            reply = GuestError(Kind.MEMORY, "the module needs more memory than its cap")
        except Exception:  # Our fault, which must not pass for the module's.
            reply = RuntimeError(traceback.format_exc())
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickle.dumps(reply))
        replies.flush()


@functools.cache
def _runner(backend: str, limits: Limits) -> Runner:
    runner = Runner(backend, limits)
    runner.exports(_SMALLEST)  # So that the engine's own threads and imports do not count against the cap.
    system.cap_own_memory(limits.compiler_bytes + 2 * limits.memory_bytes)  # Growing may copy.
    return runner


if __name__ == "__main__":
    on_deep_stack(_serve)
