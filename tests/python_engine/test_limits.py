import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillgauge_runtime.engines.interface import Caps
from skillgauge_runtime.engines.python import compile_module
from skillgauge_runtime.errors import Kind
from tests.python_engine.modules import assemble, failure, start, with_body

COUNTDOWN = """(import "host" "bottom" (func $bottom (result i32)))
  (func $f (export "f") (param i32) (result i32)
    (if (result i32) (local.get 0)
      (then (i32.add (call $f (i32.sub (local.get 0) (i32.const 1))) (i32.const 1)))
      (else (call $bottom))))"""


def countdown(bottom=lambda: 0):
    return start(COUNTDOWN, imports={("host", "bottom"): bottom})


def test_calls_go_deeper_than_pythons_limit_without_changing_it():
    limit, threads = sys.getrecursionlimit(), threading.active_count()
    instance = countdown(sys.getrecursionlimit)
    assert instance.call("f", 20_000) == (20_000 + limit,)
    assert failure(instance.call, "f", -1).kind == Kind.STACK
    assert instance.call("f", 20_000) == (20_000 + limit,)
    assert threading.active_count() <= threads


def test_a_caller_that_is_deep_itself_gets_the_same_depth():
    def nested(levels):
        return nested(levels - 1) if levels else countdown().call("f", 5_000)

    assert nested(sys.getrecursionlimit() - 200) == (5_000,)


def test_a_chain_of_first_calls_is_not_too_deep():
    chain = "".join(f"(func (result i32) (call {index + 1}))" for index in range(2_000))
    assert start(f'{chain} (func (result i32) (i32.const 7)) (export "f" (func 0))').call("f") == (7,)


@pytest.mark.parametrize("error", [IndexError("x"), ZeroDivisionError(), KeyboardInterrupt()])
@pytest.mark.parametrize("depth", [0, 3_000])
def test_a_host_exception_is_not_taken_for_a_trap(error, depth):
    def bottom():
        raise error

    with pytest.raises(type(error)) as caught:
        countdown(bottom).call("f", depth)
    assert caught.value is error


def test_instances_of_one_module_run_at_once():
    module = compile_module(
        assemble("""(memory 1) (func (export "f") (param i32) (result i32)
          (loop (i32.store (i32.const 0) (i32.add (i32.load (i32.const 0)) (i32.const 2)))
            (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1))))) (i32.load (i32.const 0)))"""),
        metered=True,
    )

    def run(count):
        instance = module.instantiate({}, Caps(), seconds=600, fuel=10**6)
        return instance.call("f", count), 10**6 - instance.fuel

    counts = range(30_000, 30_006)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(run, counts)) == [((2 * count,), 11 * count + 3) for count in counts]


@pytest.mark.parametrize(
    "body",
    [
        "(loop (br 0))",
        "(call $fork (i32.const 60))",
        "(memory.fill (i32.const 0) (i32.const 1) (i32.const 0x4000000))" * 3_000,
    ],
    ids=["loop", "recursion", "bulk"],
)
def test_the_deadline_ends_a_start_function(body):
    module = f"""(memory 1024) (start $start) (func $start {body})
      (func $fork (param i32) (if (local.get 0) (then
        (call $fork (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))) (call $fork (local.get 0)))))"""
    assert failure(start, module, seconds=0.3).kind == Kind.DEADLINE


@pytest.mark.parametrize(
    "opener", [b"\x02\x40", b"\x03\x40", b"\x41\x01\x04\x40"], ids=["block", "loop", "if"]
)
def test_deep_nesting_runs(opener):
    skip = b"\x41\x00\x0d\x01"  # A br_if that is not taken.
    instance = start(with_body((opener + skip) * 3_000 + b"\x0b" * 3_000), fuel=10**6)
    assert instance.call("f") == ()
    assert 10**6 - instance.fuel == 1 + 3_000 * len(opener)


@pytest.mark.parametrize(
    ("step", "result"), [("i32.const 3 i32.add ", 1_501), ("f32.reinterpret_i32 i32.reinterpret_f32 ", 1)]
)
def test_a_long_expression_runs_under_deep_branches(step, result):
    skips = "(block (br_if 0 (i32.const 0))) " * 30
    opening = f"loop block (br_if 0 (i32.const 0)) {skips}" * 12 + "(br_if 0 (i32.const 0))" * 23
    body = f"{opening} local.get 0 {step * 500} return {f'{skips} end {skips} end ' * 12} unreachable"
    assert start(f'(func (export "f") (param i32) (result i32) {body})').call("f", 1) == (result,)


def test_a_failed_instance_frees_its_memory_at_once():
    module = compile_module(assemble("(memory 200) (func unreachable) (start 0)"))
    tracemalloc.start()
    try:
        error = failure(module.instantiate, {}, Caps(), seconds=600)
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert error.kind == Kind.UNREACHABLE
    assert held < 200 << 16 <= peak


def test_declared_locals_cost_nothing_until_there_are_too_many():
    assert start(with_body(b"", b"\1\xd0\x86\x03\x7f")).call("f") == ()
    assert "too many locals" in failure(start, with_body(b"", b"\1\xff\xff\xff\xff\x0f\x7f")).message


def test_the_default_caps_can_be_reached_and_not_passed():
    instance = start("""(memory 1023) (table 99999 funcref) (func (export "f") (result i32 i32)
        (memory.grow (i32.const 1)) (table.grow (ref.null func) (i32.const 1)))""")
    assert [instance.call("f"), instance.call("f")] == [(1023, 99_999), (-1, -1)]
    assert (
        failure(start, "(memory 65536)").kind == failure(start, "(table 100001 funcref)").kind == Kind.MEMORY
    )


def test_a_maximum_of_zero_is_a_maximum():
    assert start('(memory 0 0) (func (export "f") (result i32) (memory.grow (i32.const 1)))').call("f") == (
        -1,
    )


def test_each_instance_gets_the_segments_whole():
    module = compile_module(
        assemble("""(memory 1) (data "ab") (data (i32.const 2) "cd") (func (export "f")
          (memory.init 0 (i32.const 0) (i32.const 0) (i32.const 2)) (data.drop 0))""")
    )
    for _ in range(2):
        instance = module.instantiate({}, Caps(), seconds=600)
        instance.call("f")
        assert instance.read(0, 4) == b"abcd"


WIDE = f"(func $wide (result {'i32 ' * 1000}) unreachable)"


@pytest.mark.parametrize(
    ("feature", "module"),
    [
        ("tail calls", "(func (return_call 0))"),
        ("exception handling", "(tag)"),
        ("multiple memories", "(memory 1) (memory 1)"),
        ("64-bit memories", "(memory i64 1)"),
        ("threads", "(memory 1 1 shared)"),
        ("garbage collection", "(type (struct))"),
        ("typed references", "(func (param (ref func)))"),
        ("extended constant", "(global i32 (i32.add (i32.const 1) (i32.const 1)))"),
        ("relaxed SIMD", "(func (param v128) (drop (i32x4.relaxed_trunc_f32x4_s (local.get 0))))"),
        ("functions larger than", with_body(b"\1" * 300_000)),
        ("entries", b"\0asm\1\0\0\0" + b"\0\1\0" * 150_001),
        ("operands at once", f"{WIDE} (func {'call $wide ' * 11} unreachable)"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "binary",
)
def test_what_is_beyond_the_engine_is_refused_by_name(feature, module):
    error = failure(start, module)
    assert error.kind == Kind.UNSUPPORTED
    assert feature in error.message


def test_names_from_the_module_do_not_reach_its_code():
    name = "x); import os #"
    module = compile_module(assemble(f'(memory 1) (data (i32.const 0) "{name}") (func (export "{name}"))'))
    assert module.instantiate({}, Caps(), seconds=600).call(name) == ()
    assert name not in repr((module.code(0).co_consts, module.code(0).co_names, module.code(0).co_name))
