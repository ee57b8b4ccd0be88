"""Compares the requirements with the upstream text, in both directions."""

import re
from collections.abc import Iterator
from pathlib import Path

from skillgauge.spec.catalog import Document, catalog
from skillgauge.spec.sentences import sentences
from skillgauge_runtime.errors import InputError


def differences(folder: Path, document: Document) -> Iterator[str]:
    path = folder / document.file
    try:
        markdown = path.read_text("utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"{folder} has no {document.file} ({document.title})") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: {error}") from None

    version = re.search(r"Status:.*?\bv([\d.]*\d)", markdown)
    if version and version[1] != document.version:
        yield f"{path}: this is v{version[1]}, and the requirements are those of v{document.version}"

    cited: dict[str, list[str]] = {}
    for exclusion in document.excluded:
        cited |= {digest: [] for digest in exclusion.sources}
    for requirement in catalog().values():
        for digest in requirement.sources if requirement.document == document.id else ():
            cited.setdefault(digest, []).append(requirement.id)

    found = sentences(markdown)
    for sentence in found:
        if sentence.normative and sentence.digest not in cited:
            yield f"{path}:{sentence.line}: no requirement accounts for [{sentence.digest}] {sentence.text}"
    for digest in sorted(cited.keys() - {sentence.digest for sentence in found}):
        users = ", ".join(cited[digest]) or "an exclusion"
        yield f"{path}: sentence [{digest}] has changed or is gone; it is a source of {users}"
