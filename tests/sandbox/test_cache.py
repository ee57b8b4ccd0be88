import os

import pytest

from skillgauge_runtime import cache
from skillgauge_runtime.engines.interface import Caps, load_engine

ANSWER = b"\0asm\1\0\0\0\1\5\1\x60\0\1\x7f\3\2\1\0\7\5\1\1f\0\0\x0a\6\1\4\0\x41\x2a\x0b"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLGAUGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_an_entry_comes_back_under_its_own_key_only(folder):
    cache.write("a", b"first")
    (first,) = folder.iterdir()
    cache.write("b", b"")
    assert (cache.read("a"), cache.read("b"), cache.read("c")) == (b"first", b"", None)
    (second,) = set(folder.iterdir()) - {first}
    first.replace(second)
    assert cache.read("b") is None


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_not_read(folder, damage):
    cache.write("a", b"compiled")
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.read("a") is None


def test_a_folder_that_cannot_be_made_is_no_error(folder):
    folder.write_text("a file is in the way")
    cache.write("a", b"compiled")
    assert cache.read("a") is None


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_a_folder_that_others_can_write_to_is_not_trusted(folder):
    cache.write("a", b"compiled")
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    assert cache.read("a") is None


def test_wasmtime_compiles_again_when_an_entry_is_from_another_release(folder, monkeypatch):
    monkeypatch.setattr(cache, "read", lambda _: b"whole, but not for this wasmtime")
    module = load_engine("wasmtime").compile_module(ANSWER, pinned=True)
    assert module.instantiate({}, Caps(), seconds=30).call("f") == (42,)
