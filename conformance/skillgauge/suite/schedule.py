"""Runs cases ahead of pytest, which takes their results one by one."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from skillgauge.report.model import TargetInfo
from skillgauge.suite.attempt import Attempt
from skillgauge.suite.case import Case
from skillgauge.suite.plan import Plan
from skillgauge.suite.runner import Runner

_IDLE_JOBS = 8


class Schedule:
    def __init__(self, plan: Plan, selected: Sequence[tuple[str, Case]]) -> None:
        self._selected = selected
        self.runners = {
            name: Runner(
                target, [case for owner, case in selected if owner == name], stress="stress" in plan.options
            )
            for name, target in plan.targets.items()
        }
        self._busy = ThreadPoolExecutor(plan.jobs)
        # A case that only waits for a timeout to pass needs no core.
        self._idle = ThreadPoolExecutor(_IDLE_JOBS) if plan.jobs > 1 else self._busy
        self._ahead: dict[tuple[str, str], Future[Attempt]] = {}
        self._started: set[str] = set()

    def run_ahead(self, *names: str) -> None:
        fresh = set(names) - self._started
        self._started |= fresh
        # The longest go first, so that the run does not end with one of them alone.
        for name, case in sorted(self._selected, key=lambda pair: not pair[1].waits):
            runner = self.runners[name]
            if name in fresh and runner.target.runs_in_parallel:
                pool = self._idle if case.waits and not case.stress else self._busy
                self._ahead[name, case.id] = pool.submit(runner.run, case)

    def take(self, name: str, case: Case) -> tuple[Attempt, TargetInfo]:
        if name not in self._started:
            self.run_ahead(name)
        ahead, runner = self._ahead.pop((name, case.id), None), self.runners[name]
        return ahead.result() if ahead else runner.run(case), runner.info()

    def close(self) -> None:
        for pool in self._busy, self._idle:
            pool.shutdown(wait=False, cancel_futures=True)
        for runner in self.runners.values():
            runner.close()
        for pool in self._busy, self._idle:
            pool.shutdown()
