"""Runs blocking work off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from skillgauge_runtime.engines.stack import begin

_T = TypeVar("_T")


def offload(function: Callable[[], _T]) -> asyncio.Future[_T]:
    """There is always a thread to spare, so no origin waits for another's. Callers bound their own use."""
    future: Future[_T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    waiter = asyncio.wrap_future(future)
    begin(work)
    return waiter
