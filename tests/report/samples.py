"""Runs to report on: one case for each real requirement, passing unless a test says otherwise."""

from msgspec.structs import replace

from skillgauge.report.model import CaseResult, Message, Outcome, TargetInfo
from skillgauge.report.verdicts import build_report
from skillgauge.spec.catalog import catalog

CHECKABLE = [r for r in catalog().values() if r.binds == "runtime" and r.checkable]
MUST, OTHER_MUST = [r.id for r in CHECKABLE if (r.profile, r.level) == ("skills", "MUST")][:2]
SHOULD = next(r.id for r in CHECKABLE if (r.profile, r.level) == ("skills", "SHOULD"))
MEMORY_MUST = next(r.id for r in CHECKABLE if (r.profile, r.level) == ("memory", "MUST"))

HOSTILE = (
    "</pre></script><img src=x onerror=\"document.title='owned'\"> ]]> ' & | \\| ` ```\n```\n# forged [a](b)"
    "\n::error::forged\r::warning::forged ##[error]forged %0A \x1b[31m \x00 \ud800 \uffff \u202e {{ 7*7 }}"
)

FAILED = {
    "outcome": Outcome.FAIL,
    "expected": "the skill is not listed",
    "actual": "tools/list has `altered`",
    "fixture": "fixtures/cases/skills/integrity.toml",
    "transcript": (Message("->", '{"method":"tools/list"}'), Message("<-", '{"result":{"tools":[]}}')),
    "stderr": "loading altered\n",
    "rerun": "skillgauge test --only it",
}
PASSED = {"outcome": Outcome.PASS}
DESELECTED = {"outcome": Outcome.UNTESTED, "deselected": True, "reason": "deselected"}
UNTESTED = {"outcome": Outcome.UNTESTED, "reason": "needs the canary"}
ERRORED = {"outcome": Outcome.ERROR, "reason": "no free port"}
NOT_APPLICABLE = {"outcome": Outcome.NOT_APPLICABLE, "reason": "not claimed"}


def case_id(requirement):
    return f"case/{requirement}"


def target(name="one", profiles=("skills", "memory"), **fields):
    given = {"setup": "launched", "transport": "stdio", "server_name": "demo", "server_version": "1.2"}
    return TargetInfo(name=name, profiles=profiles, **given | fields)


def case(requirement, on="one", **fields):
    rule = catalog()[requirement]
    passing = CaseResult(
        id=case_id(requirement),
        target=on,
        profile=rule.profile,
        title="A title",
        requirements=(requirement,),
        level=rule.level,
        outcome=Outcome.PASS,
    )
    return replace(passing, **fields)


def cases(info, changes):
    return [
        case(r.id, info.name, **changes.get(r.id, PASSED if r.profile in info.profiles else NOT_APPLICABLE))
        for r in CHECKABLE
    ]


def run(changes=None, *, extra=(), name="one", **options):
    info = target(name)
    return build_report([info], [*cases(info, changes or {}), *extra], **options)


def run_two(first=None, second=None):
    one, two = target("one"), target("two")
    return build_report([one, two], cases(one, first or {}) + cases(two, second or {}))


def hostile_run():
    text = dict.fromkeys(("title", "reason", "expected", "actual", "fixture", "stderr", "rerun"), HOSTILE)
    text |= {"transcript": (Message(HOSTILE, HOSTILE),)}
    about = dict.fromkeys(("setup", "transport", "server_name", "server_version", "revision"), HOSTILE)
    info = target(f"../{HOSTILE}", **about)
    changes = {
        MUST: FAILED | text | {"id": HOSTILE},
        SHOULD: FAILED | text,
        OTHER_MUST: UNTESTED | text,
        MEMORY_MUST: ERRORED | text,
    }
    other = target("plain")
    results = cases(info, changes) + cases(other, {MUST: DESELECTED})
    return build_report([info, other], results, selection=(HOSTILE,))
