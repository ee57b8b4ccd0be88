"""Known failures, so that CI fails only on a new failure or on an entry that is no longer needed."""

import tomllib
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from skillgauge.report.model import CaseResult, Outcome, Report
from skillgauge_runtime.errors import InputError
from skillgauge_runtime.files import write_atomically

SIZE_LIMIT = 2**20
_EMPTY = "# Known failures, as case id = reason. An entry that no longer fails must go.\nformat_version = 1\n"


class Baseline(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format_version: Literal[1] = 1
    # Case id to reason: for every target, and for one target by its name.
    failures: dict[str, str] = {}
    targets: dict[str, dict[str, str]] = {}

    def entries(self, target: str) -> dict[str, str]:
        return self.failures | self.targets.get(target, {})


class Stale(NamedTuple):
    target: str
    id: str
    why: str


class Comparison(NamedTuple):
    new: list[CaseResult]
    known: list[CaseResult]
    stale: list[Stale]


def compare(report: Report, baseline: Baseline | None) -> Comparison:
    comparison = Comparison([], [], [])
    for target in report.targets:
        entries = baseline.entries(target.name) if baseline else {}
        cases = {case.id: case for case in report.cases_of(target.name)}
        for case in cases.values():
            if case.is_failure:
                (comparison.known if case.id in entries else comparison.new).append(case)
        for id in entries:
            # A case that did not run says nothing about its entry.
            if id not in cases:
                comparison.stale.append(Stale(target.name, id, "no such case"))
            elif cases[id].outcome is Outcome.PASS:
                comparison.stale.append(Stale(target.name, id, "it passes"))
            elif cases[id].outcome is Outcome.NOT_APPLICABLE:
                comparison.stale.append(Stale(target.name, id, "it does not apply"))
    return comparison


def read_baseline(path: Path) -> Baseline:
    return _read(path)[1]


def write_baseline(report: Report, path: Path) -> None:
    """Add the new failures and drop the stale entries. Other entries, reasons and comments stay."""
    import tomlkit  # It keeps comments, and is too slow to import for every run.

    text, baseline = _read(path) if path.exists() else (_EMPTY, Baseline())
    document = tomlkit.parse(text)

    def add(target: str, id: str, reason: str) -> None:
        if len(report.targets) > 1 or baseline.targets:
            targets = document.setdefault("targets", tomlkit.table(is_super_table=True))
            targets.setdefault(target, {}).setdefault(id, reason)
        else:
            document.setdefault("failures", {})[id] = reason

    new, _, stale = compare(report, baseline)
    gone = {(entry.target, entry.id) for entry in stale}
    for target, id in gone:
        if id in baseline.targets.get(target, {}):
            del document["targets"][target][id]
    for id, reason in baseline.failures.items():
        # A shared entry that is stale for one target moves to those that may still need it.
        needing = [target.name for target in report.targets if (target.name, id) not in gone]
        if len(needing) < len(report.targets):
            del document["failures"][id]
            for target in needing:
                add(target, id, reason)
    for case in new:
        add(case.target, case.id, f"Fails {', '.join(case.requirements)}")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, tomlkit.dumps(document).encode())


def _read(path: Path) -> tuple[str, Baseline]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(SIZE_LIMIT + 1)
        if len(text) > SIZE_LIMIT:
            raise InputError(f"{path}: a baseline holds at most {SIZE_LIMIT:,} characters")
        return text, msgspec.convert(tomllib.loads(text), Baseline)
    except OSError as error:
        raise InputError(f"{path}: cannot read the baseline: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a baseline in UTF-8 TOML: {error}") from None
