import re
from pathlib import Path

from skillgauge.commands.limit_options import option_name
from skillgauge_runtime.limits import Limits

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/runtime.md").read_text(encoding="utf-8")


def test_the_python_example_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    [example] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    names = {}
    exec(example, names)
    assert names["ferries"]["departures"]


def test_every_limit_is_stated():
    text = MANUAL + (ROOT / "docs/wasm-and-commands.md").read_text(encoding="utf-8")
    assert [field for field in Limits._fields if f"`{option_name(field)}`" not in text] == []
