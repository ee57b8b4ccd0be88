from contextlib import closing

import msgspec
import pytest

from skillgauge.report.model import Outcome
from skillgauge.spec.catalog import catalog
from skillgauge.suite.bundled import bundled_target
from skillgauge.suite.loader import all_cases
from skillgauge.suite.runner import Runner
from skillgauge.suite.target import Limits
from tests.mutants.registry import all_mutants, serve_command


def test_every_observable_runtime_requirement_has_a_mutant():
    observable = {id for id, rule in catalog().items() if rule.binds == "runtime" and rule.checkable}
    assert {mutant.requirement for mutant in all_mutants()} == observable


@pytest.mark.slow
@pytest.mark.parametrize("mutant", all_mutants(), ids=lambda mutant: mutant.name)
def test_a_case_that_cites_the_requirement_fails(mutant):
    cases = [case for case in all_cases() if mutant.requirement in case.requirements]
    target = bundled_target("wasmtime", mutant.transport, serve_command(mutant.patch))
    target = msgspec.structs.replace(target, **{"limits": Limits(seconds=8), "timeout": 8} | mutant.settings)
    results = []
    with closing(Runner(target, cases)) as runner:
        for case in sorted(cases, key=lambda case: (case.waits, not case.shares_launch)):
            result = runner.run(case).result
            if result.outcome is Outcome.FAIL and mutant.requirement in result.requirements:
                print(f"{result.id}\nExpected: {result.expected}\nActual: {result.actual}\n{result.stderr}")
                # A patch that no longer fits the runtime would fail every case, and prove nothing.
                assert not runner.control_fails, result.actual
                return
            results.append(f"{result.id}: {result.outcome} {result.reason}")
    pytest.fail("it survived:\n" + "\n".join(results), pytrace=False)
