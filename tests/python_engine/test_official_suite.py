import shutil
import tarfile
from collections import Counter
from pathlib import Path

import pytest

from tests.python_engine.wast import Script


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("wast2json"), reason="needs wast2json, from wabt")
def test_every_wasm_2_assertion_holds(shared, tmp_path, capsys):
    with tarfile.open(shared / "data/wasm-2.0-testsuite.tar.xz") as archive:
        for member in archive:
            if member.name.endswith(".wast"):
                (tmp_path / Path(member.name).name).write_bytes(archive.extractfile(member).read())
    right, wrong = Counter(), []
    for path in sorted(tmp_path.glob("*.wast")):
        script = Script(path)
        right += script.right + Counter(scripts=1)
        wrong += script.wrong
    with capsys.disabled():
        print("", *(f"{count:7,} {group}" for group, count in sorted(right.items())), sep="\n")
    assert wrong == []
    assert right["scripts"] == 147
    assert right["scalar results"] > 21_000 and right["SIMD results"] > 24_000
