"""From the options to what a run is to do."""

import difflib
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from skillgauge.client.redaction import MASK
from skillgauge.options import OPTIONS
from skillgauge.report.baseline import Baseline, read_baseline
from skillgauge.spec.catalog import catalog
from skillgauge.suite.bundled import bundled_target
from skillgauge.suite.case import Case
from skillgauge.suite.loader import all_cases
from skillgauge.suite.target import Target, read_target
from skillgauge.suite.toml import convert
from skillgauge_runtime.engines.interface import BACKENDS
from skillgauge_runtime.errors import InputError

_REACH = ("stdio", "launch", "url")
_SETTINGS = ("attestations", "timeout", "seed", "bind", "public-url", "first-port")


class Plan(NamedTuple):
    options: Mapping[str, Any]  # Those that were given.
    targets: dict[str, Target]
    naming: dict[str, Mapping[str, Any]]  # For each target, the options that name it alone.
    baseline: Baseline | None

    @property
    def jobs(self) -> int:
        return max(1, self.options.get("jobs", min(8, (os.cpu_count() or 1) + 1)))

    @property
    def selection(self) -> list[str]:
        return [
            *["--quick"] * ("quick" in self.options),
            *(f"--only {id}" for id in self.options.get("only", ())),
        ]

    def selects(self, case: Case) -> bool:
        if case.waits and "quick" in self.options:
            return False
        return "only" not in self.options or any(_names(id, case) for id in self.options["only"])

    def rerun(self, target: str, case_id: str) -> str:
        kept = {
            key: self.options[key]
            for key in ("header", "profile", "stress", *_SETTINGS)
            if key in self.options
        }
        if "header" in kept:
            kept["header"] = [h if "{env:" in h else f"{h.partition(':')[0]}: {MASK}" for h in kept["header"]]
        words = as_words({**self.naming[target], **kept, "only": case_id}, "--")
        secrets = self.targets[target].endpoint("advisory", {}).redactor()
        return shlex.join(["skillgauge", "test", *map(secrets.text, words)])


def make_plan(given: Mapping[str, Any]) -> Plan:
    options = {
        name: given[name] for name in OPTIONS if given.get(name) is not None and given[name] is not False
    }
    named = _targets(options)
    targets = {target.name: target for target, _ in named}
    if len(targets) < len(named):
        raise InputError("two targets have the same name. Set `name` in their files")
    for id in options.get("only", ()):
        if not any(_names(id, case) for case in all_cases()):
            known = {name for case in all_cases() for name in (case.id, *case.requirements)}
            hint = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(id, known, 1))
            raise InputError(f"--only {id}: no case has or cites that id.{hint}")
    baseline = read_baseline(Path(options["baseline"])) if "baseline" in options else None
    return Plan(options, targets, {target.name: naming for target, naming in named}, baseline)


def as_words(options: Mapping[str, Any], prefix: str) -> list[str]:
    words = []
    for name, values in options.items():
        for value in values if isinstance(values, list) else [values]:
            words += [prefix + name] if value is True else [prefix + name, str(value)]
    return words


def _names(id: str, case: Case) -> bool:
    """A case, an area such as `fetch`, a requirement, a section such as `ES-3.1`, or a profile."""
    requirements = [catalog()[cited] for cited in case.requirements]
    return (
        id == case.profile
        or f"{case.id}.".startswith(f"{id}.")
        or any(
            id in (cited.id, cited.document, f"{cited.document}-{cited.section}") for cited in requirements
        )
    )


def _targets(options: Mapping[str, Any]) -> list[tuple[Target, Mapping[str, Any]]]:
    reach = {key: options[key] for key in _REACH if key in options}
    fields = {key.replace("-", "_"): options[key] for key in _SETTINGS if key in options}
    claims: dict[str, Any] = {"profiles": options["profile"]} if "profile" in options else {}
    if "header" in options:
        claims["headers"] = dict(map(_header, options["header"]))
    named: list[tuple[Target, Mapping[str, Any]]] = []
    for file in options.get("target", ()):
        named.append((read_target(Path(file), reach | fields | claims), {"target": file, **reach}))
    if reach and not named:
        named.append((convert(reach | fields | claims, Target, "the target"), reach))
    if "backend" in options or not named:
        convert({"stdio": "-"} | fields | claims, Target, "the options")
        for backend in [options["backend"]] if "backend" in options else BACKENDS:
            for transport in [options["transport"]] if "transport" in options else ("stdio", "http"):
                target = msgspec.structs.replace(bundled_target(backend, transport), **fields)
                named.append((target, {"backend": backend, "transport": transport}))
    return named


def _header(text: str) -> tuple[str, str]:
    name, colon, value = text.partition(":")
    if not colon or not name.strip():
        raise InputError("--header must look like 'Name: value'")  # Its text may be a token.
    return name.strip(), value.strip()
