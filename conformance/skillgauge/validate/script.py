"""What an artifact's source shows without being run: above all, the globals that it needs."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate

from tree_sitter import Node

from skillgauge.validate.scopes import Guard, Place, Scope, text, walk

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
_DEEPEST_CONDITION = 12


class Script:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._places = walk(source)
        self._references = [(name, each) for each in self._places if (name := _global(each.node, each.scope))]

    def foreign_names(self) -> set[str]:
        """The globals and `host` members that it mentions, and neither ECMAScript nor itself provides."""
        assigned = {name for name, place in self._references if place.target}
        return {name for name, _ in self._references} - assigned - _PROVIDED

    def needs(self, missing: Collection[str]) -> Iterator[tuple[str, int]]:
        """Each use, with its line, that would throw where the `missing` names do not exist."""
        known: dict[bool, dict[int, bool]] = {True: {}, False: {}}
        for name, place in self._references:
            if name in missing and _throws_if_missing(place):
                # To throw where a global is missing is still to rely on it, but it does check a capability.
                optional = name == MEMORY_SEARCH
                if _reached(place.guard, missing, known[optional], throws_count=optional):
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
        return _string(_resolve(*found)) if found else ""

    def hides_host(self) -> bool:
        found = self._definition("handler")
        parameters = found and _resolve(*found).child_by_field_name("parameters")
        later = [each for each in parameters.named_children if not each.is_extra][1:] if parameters else []
        names = [
            name
            for each in later
            for name in (each.named_children if each.type == "object_pattern" else [each])
        ]
        return "host" in map(text, names)

    @cached_property
    def _registrations(self) -> list[Place]:
        calls = (place for name, place in self._references if name == "registerTool")
        return [place for place in calls if place.parent.type == "call_expression"]

    def _definition(self, key: str) -> tuple[Node, Scope] | None:
        for call in self._registrations[:1]:
            arguments = call.parent.child_by_field_name("arguments")
            for argument in arguments.named_children if arguments else ():
                for member in _resolve(argument, call.scope).named_children:
                    name = member.child_by_field_name("key") or member.child_by_field_name("name") or member
                    if text(name).strip("'\"") == key:
                        return member.child_by_field_name("value") or member, call.scope
        return None

    def _line(self, node: Node) -> int:
        return bisect_right(self._line_ends, node.start_byte) + 1

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(map(len, self._source.splitlines(keepends=True))))


def _global(node: Node, scope: Scope) -> str:
    """`X` for a free `X` or for `globalThis.X`, `host.X` for that, and otherwise nothing."""
    if "identifier" in node.type:
        return "" if scope.declaring(name := text(node)) else name
    owner = node.child_by_field_name("object")
    if owner is None or owner.type != "identifier" or _global(owner, scope) not in ("globalThis", "host"):
        return ""
    key = text(node.child_by_field_name("property")) or _string(node.child_by_field_name("index"))
    return key and (f"host.{key}" if text(owner) == "host" else key)


def _string(node: Node | None) -> str:
    return text(node)[1:-1] if node and node.type == "string" else ""


def _resolve(node: Node, scope: Scope) -> Node:
    """A variable's one and only value, if that is known."""
    declaring = scope.declaring(text(node)) if "identifier" in node.type else None
    return (declaring and declaring.names[text(node)]) or node


def _throws_if_missing(place: Place) -> bool:
    node, parent = place.node, place.parent
    if "identifier" in node.type:
        return _operator(parent) != "typeof"
    # A missing member reads as undefined. Only calling it, or reading from it, throws.
    used = node in map(parent.child_by_field_name, ("function", "constructor", "object"))
    return used and not any(child.type == "optional_chain" for child in parent.children)


def _reached(
    guard: Guard | None, missing: Collection[str], known: dict[int, bool], throws_count: bool
) -> bool:
    """`known` keeps each guard's answer: a long function has many uses behind one long chain."""
    unknown = []
    while guard and id(guard) not in known:
        unknown.append(guard)
        guard = guard.outer
    reached = known[id(guard)] if guard else True
    for each in reversed(unknown):
        if reached and (throws_count or not each.throws):
            reached = _truth(each.condition, each.scope, missing) in (None, each.wanted)
        known[id(each)] = reached
    return reached


def _truth(node: Node | None, scope: Scope, missing: Collection[str], depth: int = 0) -> bool | None:
    """The value of a feature test where the `missing` names do not exist; None if it is no such test."""
    if node is None or depth > _DEEPEST_CONDITION:
        return None
    node = _resolve(node, scope)
    if (name := _global(node, scope)) in missing or name == "globalThis":
        return name not in missing
    if node.type == "parenthesized_expression":
        return _truth(node.named_child(0), scope, missing, depth + 1)
    operator = _operator(node)
    if operator == "!":
        inner = _truth(node.child_by_field_name("argument"), scope, missing, depth + 1)
        return None if inner is None else not inner
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return None
    if operator in ("&&", "||"):
        decisive = operator == "||"
        sides = {_truth(side, scope, missing, depth + 1) for side in (left, right)}
        return decisive if decisive in sides else None if None in sides else not decisive
    if operator == "in":
        name = {"globalThis": "", "host": "host."}.get(_global(right, scope), "?") + _string(left)
        return False if name in missing else None
    if operator in ("==", "===", "!=", "!=="):
        equal = _equal(left, right, scope, missing)
        equal = _equal(right, left, scope, missing) if equal is None else equal
        return None if equal is None else equal == operator.startswith("=")
    return None


def _equal(tested: Node, other: Node, scope: Scope, missing: Collection[str]) -> bool | None:
    operand = tested.child_by_field_name("argument") if _operator(tested) == "typeof" else None
    if operand is None:
        return other.type in ("undefined", "null") if _global(tested, scope) in missing else None
    while operand.type == "parenthesized_expression" and operand.named_children:
        operand = operand.named_children[0]
    name = _global(operand, scope)
    if name in missing or (name in _PROVIDED and _string(other) == "undefined"):
        return name in missing and _string(other) == "undefined"
    return _string(other) == "object" if name == "globalThis" else None


def _operator(node: Node) -> str:
    return text(node.child_by_field_name("operator"))
