"""What an artifact's source shows without being run: above all, the globals that it needs."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate

from tree_sitter import Node

from skillgauge.validate.scopes import Guard, Place, Scope, operator_of, parts, text, unwrap, walk
from skillgauge.validate.values import Evaluator, global_name, is_free, resolve, string

MEMORY_SEARCH = "host.memorySearch"

ECMASCRIPT = frozenset(
    """
    AsyncDisposableStack DisposableStack SuppressedError
    AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error
    EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array
    Int32Array Int8Array Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError
    Reflect RegExp Set SharedArrayBuffer String Symbol SyntaxError TypeError URIError Uint16Array Uint32Array
    Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet decodeURI decodeURIComponent encodeURI
    encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined unescape
    """.split()  # noqa: SIM905
)
_PROVIDED = ECMASCRIPT | {"registerTool", "host", "host.fetchOrigin", "host.hasOwnProperty", "arguments"}


class Script:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._places = walk(source)
        self._references = [
            (name, each) for each in self._places if (name := global_name(each.node, each.scope))
        ]

    def foreign_names(self) -> set[str]:
        """The globals and `host` members that it mentions, and neither ECMAScript nor itself provides."""
        assigned = {name for name, place in self._references if _creates(place)}
        return {name for name, _ in self._references} - assigned - _PROVIDED

    def needs(self, missing: Collection[str]) -> Iterator[tuple[str, int]]:
        """Each use, with its line, that would throw where the `missing` names do not exist."""
        # To throw where a global is missing is still to rely on it, but it does check a capability.
        without_search = _Reach(missing, throws_count=True)
        # What is behind a test for the capability runs wherever a runtime has it.
        otherwise = _Reach(set(missing) - {MEMORY_SEARCH}, throws_count=False)
        for name, place in self._references:
            reach = without_search if name == MEMORY_SEARCH else otherwise
            if name in missing and _throws_if_missing(place) and reach.passes(place.guard):
                yield name, self._line(place.node)

    def lines_of(self, *kinds: str) -> list[int]:
        """The lines that have these kinds of syntax node."""
        return [self._line(place.node) for place in self._places if place.node.type in kinds]

    def registrations(self) -> list[int]:
        return [self._line(place.node) for place in self._registrations]

    def definition_line(self, key: str) -> int:
        """The line of one key of the definition, or failing that of the `registerTool` call."""
        found = self._definition(key)
        return self._line(found[0]) if found else next(iter(self.registrations()), 1)

    def literal_name(self) -> str:
        """The registered name, if the source spells it out."""
        found = self._definition("name")
        return string(resolve(*found)[0]) if found else ""

    def hides_host(self) -> bool:
        if (found := self._definition("handler")) is None:
            return False
        handler, scope = resolve(*found)
        for parameter in parts(handler.child_by_field_name("parameters"))[1:]:
            if global_name(parameter.child_by_field_name("right"), scope) in ("host", "globalThis"):
                continue  # Its default is the real one.
            pattern = parameter.child_by_field_name("left") or parameter
            if "host" in map(text, parts(pattern) if pattern.type == "object_pattern" else [pattern]):
                return True
        return False

    @cached_property
    def _registrations(self) -> list[Place]:
        calls = (place for name, place in self._references if name == "registerTool")
        return [place for place in calls if place.parent.type == "call_expression"]

    def _definition(self, key: str) -> tuple[Node, Scope] | None:
        for call in self._registrations[:1]:
            definition, scope = call.parent, call.scope
            for _ in range(2):  # Once more for a wrapper such as `Object.freeze({…})`.
                for argument in parts(definition.child_by_field_name("arguments"))[:1]:
                    definition, scope = resolve(argument, scope)
            for member in parts(definition):
                name = member.child_by_field_name("key") or member.child_by_field_name("name") or member
                if text(name).strip("'\"") == key:
                    return member.child_by_field_name("value") or member, scope
        return None

    def _line(self, node: Node) -> int:
        return bisect_right(self._line_ends, node.start_byte) + 1

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(map(len, self._source.splitlines(keepends=True))))


def _creates(place: Place) -> bool:
    """In strict mode, assigning to a name that does not exist throws."""
    return bool(place.target) and not (place.scope.strict and is_free(place.node, place.scope))


def _throws_if_missing(place: Place) -> bool:
    node, parent = place.node, place.parent
    if is_free(node, place.scope):
        return operator_of(parent) != "typeof"
    # A missing member reads as undefined. Only calling it, or reading from it, throws.
    uses = filter(None, map(parent.child_by_field_name, ("function", "constructor", "object")))
    return node in map(unwrap, uses) and not any(child.type == "optional_chain" for child in parent.children)


class _Reach:
    """Which code can run where the `missing` names do not exist."""

    def __init__(self, missing: Collection[str], *, throws_count: bool) -> None:
        self._evaluator = Evaluator(_PROVIDED, missing)
        self._throws_count = throws_count
        self._known: dict[int, bool] = {}  # A long function has many uses behind one long chain of guards.

    def passes(self, guard: Guard | None) -> bool:
        unknown = []
        while guard and id(guard) not in self._known:
            unknown.append(guard)
            guard = guard.outer
        reached = self._known[id(guard)] if guard else True
        for each in reversed(unknown):
            if reached and (self._throws_count or not each.throws):
                value = self._evaluator.value(each.condition, each.scope)
                reached = value is None or value.truthy == each.wanted
            self._known[id(each)] = reached
        return reached
