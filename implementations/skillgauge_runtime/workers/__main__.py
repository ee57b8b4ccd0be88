"""The main program of a worker: answers pickled jobs from stdin, one at a time."""

import faulthandler
import functools
import pickle
import sys
import traceback
from collections.abc import Callable

from skillgauge_runtime.engines.stack import on_deep_stack
from skillgauge_runtime.errors import GuestError
from skillgauge_runtime.system import cap_own_memory


def _serve() -> None:
    jobs, replies = sys.stdin.buffer, sys.stdout.buffer
    start, memory_bytes = pickle.load(jobs)
    while True:  # The pool ends this process.
        seconds, job, args = pickle.load(jobs)
        reply: tuple[Exception | None, object]
        try:
            state = _started(start, memory_bytes)
            # This watchdog needs neither the GIL nor a living server, and can end native code in mid-flight.
            faulthandler.dump_traceback_later(seconds, exit=True)
            reply = None, job(state, *args)
        except (GuestError, MemoryError) as error:
            reply = error.with_traceback(None), None
        except Exception:  # Our fault, which must not pass for the input's.
            reply = RuntimeError(traceback.format_exc()), None
        faulthandler.cancel_dump_traceback_later()
        replies.write(pickle.dumps(reply))
        replies.flush()


@functools.cache
def _started(start: Callable[[], object], memory_bytes: int) -> object:
    state = start()
    cap_own_memory(memory_bytes)
    return state


if __name__ == "__main__":
    on_deep_stack(_serve)
