"""Type-checks function bodies, by the algorithm in the appendix of the Wasm specification."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skillgauge_runtime.engines.python.code import read_body
from skillgauge_runtime.engines.python.instructions import Op
from skillgauge_runtime.engines.python.reader import REFERENCE_TYPES, invalid, unsupported
from skillgauge_runtime.engines.python.sections import Sections, Signature, lookup
from skillgauge_runtime.errors import GuestError

# These bound the time and the memory that validation and translation take.
MAX_BODY_BYTES = 256 << 10
MAX_CODE_BYTES = 4 << 20
MAX_OPERANDS = 10_000
MAX_WORK = 5_000_000  # Values that calls and blocks take and give, which a few bytes can multiply.

_ANY = ""  # The type of an operand that unreachable code takes from an empty stack.


@dataclass(slots=True)
class _Block:
    kind: str
    signature: Signature
    height: int
    unreachable: bool = False

    @property
    def label(self) -> tuple[str, ...]:
        return self.signature.params if self.kind == "loop" else self.signature.results


def validate_bodies(sections: Sections) -> None:
    sizes = [len(body) for body in sections.bodies.values()]
    if max(sizes, default=0) > MAX_BODY_BYTES:
        raise unsupported(f"functions larger than {MAX_BODY_BYTES >> 10} KiB")
    if sum(sizes) > MAX_CODE_BYTES:
        raise unsupported(f"modules with more than {MAX_CODE_BYTES >> 20} MiB of code")
    validator = _Validator(sections)
    for index in sections.bodies:
        try:
            validator.function(index)
        except GuestError as error:
            raise GuestError(error.kind, f"{error.message} (in function {index})") from None


class _Validator:
    def __init__(self, sections: Sections) -> None:
        self.sections = sections
        self.work = 0
        self.locals: list[str] = []
        self.stack: list[str] = []
        self.blocks: list[_Block] = []

    def function(self, index: int) -> None:
        signature = self.sections.functions[index]
        self.locals, instructions = read_body(self.sections.bodies[index], signature.params)
        self.spend(len(self.locals) // 32)
        self.stack, self.blocks = [], [_Block("block", Signature((), signature.results), 0)]
        for op, immediates in instructions:
            if not self.blocks:
                raise invalid("operators remaining after the end of the function")
            if rule := _RULES.get(op.name):
                rule(self, op, immediates)
            else:
                self.plain(op, immediates)
        if self.blocks:
            raise invalid("unexpected end")

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise unsupported(f"modules whose calls and blocks pass more than {MAX_WORK:,} values")
        if len(self.stack) > MAX_OPERANDS:
            raise unsupported(f"more than {MAX_OPERANDS:,} operands at once")

    def pop(self, expected: Sequence[str]) -> list[str]:
        found = []
        stack, block = self.stack, self.blocks[-1]
        for type in reversed(expected):
            if len(stack) > block.height:
                found.append(actual := stack.pop())
                if actual != type and actual and type:
                    raise invalid(f"type mismatch: expected {type}, found {actual}")
            elif block.unreachable:
                found.append(_ANY)
            else:
                raise invalid(f"type mismatch: expected {type or 'a value'}, found nothing")
        return found[::-1]

    def apply(self, params: Sequence[str], results: Sequence[str]) -> None:
        self.pop(params)
        self.stack += results
        self.spend(len(params) + len(results))

    def plain(self, op: Op, immediates: list[Any]) -> None:
        params, results = op.params, op.results
        if immediates and (named := self.immediates(op, immediates)):
            params = tuple([named if type == "t" else type for type in params])
            results = (named,) if results == ("t",) else results
        if params:
            self.pop(params)
        self.stack += results

    def immediates(self, op: Op, immediates: list[Any]) -> str:
        """Checks each, and returns the type that they name, if any."""
        named = ""
        for kind, value in zip(op.immediates, immediates, strict=True):
            if (check := _IMMEDIATES.get(kind)) and (type := check(self, op, value)):
                if named and named != type:
                    raise invalid(f"type mismatch between {named} and {type}")
                named = type
        return named

    def open(self, op: Op, immediates: list[Any]) -> None:
        signature = self.sections.block_signature(immediates[0])
        self.apply(signature.params + op.params, ())
        self.enter(op.name, signature)

    def enter(self, kind: str, signature: Signature) -> None:
        self.blocks.append(_Block(kind, signature, len(self.stack)))
        self.apply((), signature.params)

    def leave(self) -> _Block:
        self.apply(self.blocks[-1].signature.results, ())
        if len(self.stack) != self.blocks[-1].height:
            raise invalid("type mismatch: values remain at the end of a block")
        return self.blocks.pop()

    def otherwise(self, op: Op, immediates: list[Any]) -> None:
        if self.blocks[-1].kind != "if":
            raise invalid("else outside an if")
        self.enter("else", self.leave().signature)

    def end(self, op: Op, immediates: list[Any]) -> None:
        block = self.leave()
        if block.kind == "if" and block.signature.params != block.signature.results:
            raise invalid("type mismatch: this if needs an else")
        self.stack += block.signature.results

    def label(self, depth: int) -> tuple[str, ...]:
        lookup(self.blocks, depth, "label")
        return self.blocks[-1 - depth].label

    def unreachable(self, op: Op, immediates: list[Any]) -> None:
        del self.stack[self.blocks[-1].height :]
        self.blocks[-1].unreachable = True

    def branch(self, op: Op, immediates: list[Any]) -> None:
        label = self.label(immediates[0] if immediates else len(self.blocks) - 1)
        self.apply(label + op.params, label)
        if op.name != "br_if":
            self.unreachable(op, immediates)

    def branch_table(self, op: Op, immediates: list[Any]) -> None:
        self.pop(op.params)
        arity = len(self.label(immediates[1]))
        for depth in {*immediates[0], immediates[1]}:
            if len(self.label(depth)) != arity:
                raise invalid("type mismatch between the labels of a br_table")
            self.apply((), self.pop(self.label(depth)))
        self.unreachable(op, immediates)

    def call(self, op: Op, immediates: list[Any]) -> None:
        self.apply(*lookup(self.sections.functions, immediates[0], "function"))

    def call_indirect(self, op: Op, immediates: list[Any]) -> None:
        if self.immediates(op, immediates) != "funcref":
            raise invalid("type mismatch: call_indirect needs a table of functions")
        params, results = lookup(self.sections.types, immediates[0], "type")
        self.apply(params + op.params, results)

    def drop(self, op: Op, immediates: list[Any]) -> None:
        self.pop([_ANY])

    def select(self, op: Op, immediates: list[Any]) -> None:
        if immediates:
            return self.plain(op, immediates)
        first, second, _ = self.pop([_ANY, _ANY, "i32"])
        if (first and second and first != second) or (first or second) in REFERENCE_TYPES:
            raise invalid("type mismatch: select needs two numbers or vectors of one type")
        return self.stack.append(first or second)

    def is_null(self, op: Op, immediates: list[Any]) -> None:
        if self.pop([_ANY])[0] not in (_ANY, *REFERENCE_TYPES):
            raise invalid("type mismatch: expected a reference")
        self.stack += op.results

    def global_type(self, op: Op, index: int) -> str:
        found = lookup(self.sections.globals, index, "global")
        if op.name == "global.set" and not found.mutable:
            raise invalid("global is immutable")
        return found.type

    def declared(self, op: Op, function: int) -> None:
        if function not in self.sections.declared:
            raise invalid("undeclared function reference")

    def data(self, op: Op, index: int) -> None:
        if self.sections.data_count is None:
            raise invalid("data count section required")
        lookup(range(self.sections.data_count), index, "data segment")

    def memory(self, op: Op, index: int) -> None:
        lookup(self.sections.memories, 0, "memory")

    def alignment(self, op: Op, exponent: int) -> None:
        if exponent >= op.width.bit_length():
            raise invalid("alignment must not be larger than natural")

    def lane(self, op: Op, index: int) -> None:
        lanes = 16 // op.width if op.width else int(op.name.partition(".")[0].partition("x")[2])
        lookup(range(32 if op.name == "i8x16.shuffle" else lanes), index, "lane")


_RULES = {
    **dict.fromkeys(("block", "loop", "if"), _Validator.open),
    **dict.fromkeys(("br", "br_if", "return"), _Validator.branch),
    "else": _Validator.otherwise,
    "end": _Validator.end,
    "unreachable": _Validator.unreachable,
    "br_table": _Validator.branch_table,
    "call": _Validator.call,
    "call_indirect": _Validator.call_indirect,
    "drop": _Validator.drop,
    "select": _Validator.select,
    "ref.is_null": _Validator.is_null,
}
_IMMEDIATES: dict[str, Any] = {
    "local": lambda self, op, index: lookup(self.locals, index, "local"),
    "table": lambda self, op, index: lookup(self.sections.tables, index, "table").type,
    "elem": lambda self, op, index: lookup(self.sections.elems, index, "element segment"),
    "types": lambda self, op, types: lookup(types, 0, "type of select"),
    "reference": lambda self, op, type: type,
    "global": _Validator.global_type,
    "function": _Validator.declared,
    "data": _Validator.data,
    "memory": _Validator.memory,
    "offset": _Validator.memory,
    "align": _Validator.alignment,
    "lane": _Validator.lane,
    "shuffle": _Validator.lane,
}
