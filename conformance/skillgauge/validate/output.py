"""Writes a validation as text, JSON, GitHub annotations or SARIF."""

import json
from collections.abc import Iterator
from urllib.parse import quote

from skillgauge.report.badge import AMBER, GREEN, RED, Badge
from skillgauge.report.escaping import terminal, workflow_command
from skillgauge.spec.catalog import catalog
from skillgauge.validate.findings import Finding, Validation
from skillgauge_runtime.version import VERSION

BADGE_LABEL = "skills site"


def as_text(validation: Validation, base: str) -> str:
    """`base` is what goes before a file's name to find it from here: a folder or a URL, with its slash."""
    return "\n".join(terminal(line, newlines=False) for line in _text_lines(validation, base))


def _text_lines(validation: Validation, base: str) -> Iterator[str]:
    for (file, line), requirement, severity, cause, fix in validation.findings:
        yield f"{base}{file}:{line}: {severity}: {cause} [{requirement}]"
        if fix:
            yield f"    fix: {fix}"
    if validation.findings:
        yield ""
    width = min(40, max((len(skill.name) for skill in validation.skills), default=0))
    for skill in validation.skills:
        yield f"  {skill.name:{width}}  {skill.verdict if skill.executable else 'no artifact'}"
    yield from (f"note: {note}" for note in validation.notes)
    yield _summary(validation)


def _summary(validation: Validation) -> str:
    errors, warnings = validation.count("error"), validation.count("warning")
    return f"{_some(len(validation.skills), 'skill')}, {_some(errors, 'error')}, {_some(warnings, 'warning')}"


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _json(document: object) -> str:
    # A CI runner takes `##[` anywhere in a line for the start of a command.
    return json.dumps(document, indent=2).replace("##", "#\\u0023")


def as_json(validation: Validation, base: str) -> str:
    findings = [
        {
            "requirement": each.requirement,
            "severity": each.severity,
            **each.location._asdict(),
            "message": each.message,
        }
        for each in validation.findings
    ]
    skills = [skill._asdict() for skill in validation.skills]
    document = {
        "format_version": 1,
        "base": base,
        "findings": findings,
        "skills": skills,
        "notes": validation.notes,
    }
    return _json(document)


def as_github(validation: Validation, base: str) -> str:
    lines = []
    for finding in validation.findings:
        file, line, message = base + finding.location.file, finding.location.line, finding.message
        if "://" in base:  # Only a file of the repository can be annotated.
            lines.append(
                workflow_command(finding.severity, f"{file}:{line}: {message}", title=finding.requirement)
            )
        else:
            lines.append(
                workflow_command(finding.severity, message, file=file, line=line, title=finding.requirement)
            )
    lines += [workflow_command("notice", note) for note in validation.notes]
    return "\n".join([*lines, _summary(validation)])


def as_sarif(validation: Validation, base: str) -> str:
    cited = sorted({finding.requirement for finding in validation.findings})
    rules = [{"id": name, "shortDescription": {"text": catalog()[name].statement}} for name in cited]
    run = {
        "tool": {"driver": {"name": "skillgauge", "version": VERSION, "rules": rules}},
        "results": [_sarif_result(finding, base) for finding in validation.findings],
    }
    return _json({"version": "2.1.0", "runs": [run]})


def _sarif_result(finding: Finding, base: str) -> dict[str, object]:
    file, line = finding.location
    uri = (base if "://" in base else quote(base, errors="replace")) + quote(file)
    return {
        "ruleId": finding.requirement,
        "level": finding.severity,
        # In a SARIF message, square brackets make a link.
        "message": {"text": finding.message.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")},
        "locations": [
            {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}
        ],
    }


FORMATS = {"text": as_text, "json": as_json, "github": as_github, "sarif": as_sarif}


def badge(validation: Validation, *, passed: bool) -> Badge:
    errors, warnings = validation.count("error"), validation.count("warning")
    if errors:
        return Badge(BADGE_LABEL, _some(errors, "error"), RED)
    if not validation.skills:
        return Badge(BADGE_LABEL, "no skills", AMBER)
    if not passed:
        return Badge(BADGE_LABEL, _some(warnings, "warning"), AMBER)
    return Badge(BADGE_LABEL, "valid", GREEN)
