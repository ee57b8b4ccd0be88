"""What an expression stands for, as far as that follows from the source and from which globals exist."""

import operator
from collections.abc import Collection
from typing import NamedTuple

from tree_sitter import Node

from skillgauge.validate.scopes import Scope, operator_of, parts, text, unwrap

_OWNERS = {"globalThis": "", "host": "host."}
_LONGEST_ALIAS = 4
_DEEPEST = 50
_MOST_COMMENTS = 10  # Spares reading a long function again at each of its calls.
_COMPARISONS = {"<": operator.lt, ">": operator.gt}  # Minifiers write `typeof x < "u"`.
_HAS = {"Object.hasOwn", "Reflect.has", "Object.prototype.hasOwnProperty.call"}


def global_name(node: Node | None, scope: Scope, depth: int = 0) -> str:
    """`X` for a free `X` or for `globalThis.X`, `host.X` for that, also by way of a constant; else ""."""
    if node is None or depth > _LONGEST_ALIAS:
        return ""
    node = unwrap(node)
    if node.type == "this":
        return "" if scope.function.depth else "globalThis"
    if "identifier" not in node.type:
        owner = global_name(node.child_by_field_name("object"), scope, depth + 1)
        if owner not in _OWNERS:
            return ""
        key = text(node.child_by_field_name("property")) or string(node.child_by_field_name("index"))
        return _member(owner, key)
    if (declaring := scope.declaring(name := text(node))) is None:
        return name
    if (binding := declaring.names[name]) is None:
        return ""
    name = global_name(binding.value, binding.scope, depth + 1)
    if binding.key:
        return _member(name, binding.key)
    # `const U = URL` has thrown already, and is reported there.
    return "" if name not in _OWNERS and is_free(binding.value, binding.scope) else name


def is_free(node: Node, scope: Scope) -> bool:
    return "identifier" in node.type and not scope.declaring(text(node))


def _member(owner: str, key: str) -> str:
    return _OWNERS[owner] + key if key and owner in _OWNERS else ""


def string(node: Node | None) -> str:
    """A literal's text; empty for anything else."""
    literal = text(node)[1:-1] if node and node.type in ("string", "template_string") else ""
    return "" if "${" in literal or "\\" in literal else literal


def resolve(node: Node, scope: Scope) -> tuple[Node, Scope]:
    """A variable's one and only value, if that is known, and the scope that this is written in."""
    node = unwrap(node)
    declaring = scope.declaring(text(node)) if "identifier" in node.type else None
    binding = declaring.names[text(node)] if declaring else None
    return (binding.value, binding.scope) if binding and not binding.key else (node, scope)


class Value(NamedTuple):
    type: str  # As `typeof` gives it, but "null" for null. Empty if only the truth is known.
    truthy: bool
    text: str = ""  # Of a string.


_UNDEFINED = Value("undefined", False)
_LITERALS = {
    "true": Value("boolean", True),
    "false": Value("boolean", False),
    "undefined": _UNDEFINED,
    "null": Value("null", False),
}
_NULLISH = ("undefined", "null")
_TYPES = {
    **dict.fromkeys(("globalThis", "host", "JSON", "Math", "Reflect"), "object"),
    **dict.fromkeys(("NaN", "Infinity", "Atomics", "arguments", "undefined"), ""),
}


def _boolean(truth: bool) -> Value:
    return Value("boolean", truth)


class Evaluator:
    """Works out feature tests, in a sandbox that has the `present` globals and lacks the `missing` ones."""

    def __init__(self, present: Collection[str], missing: Collection[str]) -> None:
        self._present = present
        self._missing = missing
        self._known: dict[int, Value | None] = {}
        self._depth = 0

    def value(self, node: Node | None, scope: Scope) -> Value | None:
        """None where it depends on anything else."""
        if node is None or self._depth > _DEEPEST:
            return None
        if node.id not in self._known:
            self._known[node.id] = None  # A constant may be defined by itself.
            self._depth += 1
            self._known[node.id] = self._evaluate(unwrap(node), scope)
            self._depth -= 1
        return self._known[node.id]

    def _evaluate(self, node: Node, scope: Scope) -> Value | None:
        if (name := global_name(node, scope)) in self._missing:
            return _UNDEFINED
        if name in self._present:
            return Value(kind, True) if (kind := _TYPES.get(name, "function")) else None
        if "identifier" in node.type:
            return self.value(*resolve(node, scope))
        if literal := string(node):
            return Value("string", True, literal)
        if node.type == "unary_expression":
            return _unary(operator_of(node), self.value(node.child_by_field_name("argument"), scope))
        if node.type == "binary_expression":
            return self._binary(node, scope)
        start = node.child_by_field_name("object") or node.child_by_field_name("function")
        if start and self.value(start, scope) == _UNDEFINED:
            return _UNDEFINED  # By `?.`; without that it throws, and is reported.
        if start and node.type == "call_expression":
            return self._call(start, parts(node.child_by_field_name("arguments")), scope)
        return _LITERALS.get(node.type)

    def _binary(self, node: Node, scope: Scope) -> Value | None:
        sign, sides = operator_of(node), [node.child_by_field_name(side) for side in ("left", "right")]
        if sign == "in":
            return self._has(sides[1], sides[0], scope)
        left, right = (self.value(side, scope) for side in sides)
        if sign in ("&&", "||"):
            decisive = sign == "||"
            if left:
                return left if left.truthy == decisive else right
            return Value("", decisive) if right and right.truthy == decisive else None
        if not (left and left.type):
            return None
        if sign == "??":
            return right if left.type in _NULLISH else left
        return _compare(sign, left, right) if right and right.type else None

    def _call(self, function: Node, arguments: list[Node], scope: Scope) -> Value | None:
        if len(arguments) == 1 and global_name(function, scope) == "Boolean":
            return _unary("!", _unary("!", self.value(arguments[0], scope)))
        if len(arguments) == 2 and text(function) in _HAS:
            return self._has(arguments[0], arguments[1], scope)
        function, scope = resolve(function, scope)
        return self.value(_sole_result(function), scope)

    def _has(self, owner: Node | None, key: Node | None, scope: Scope) -> Value | None:
        name = _member(global_name(owner, scope), string(key))
        return _boolean(name in self._present) if name in self._missing or name in self._present else None


def _sole_result(function: Node) -> Node | None:
    """The `x` of `() => x` or `function () { return x }`."""
    parameters, body = function.child_by_field_name("parameters"), function.child_by_field_name("body")
    if (
        not parameters
        or parameters.named_child_count
        or any(each.type in ("async", "*") for each in function.children)
    ):
        return None
    if body and body.type == "statement_block":
        statements = parts(body) if body.named_child_count <= _MOST_COMMENTS else []
        returns = [each.type for each in statements] == ["return_statement"]
        return next(iter(parts(statements[0])), None) if returns else None
    return body


def _unary(sign: str, operand: Value | None) -> Value | None:
    if sign == "void":
        return _UNDEFINED
    if operand and sign == "!":
        return _boolean(not operand.truthy)
    if operand and sign == "typeof" and operand.type:
        return Value("string", True, operand.type.replace("null", "object"))
    return None


def _compare(sign: str, left: Value, right: Value) -> Value | None:
    strings = left.type == right.type == "string"
    if strings and sign in _COMPARISONS:
        return _boolean(_COMPARISONS[sign](left.text, right.text))
    nullish = [side.type in _NULLISH for side in (left, right)]
    if sign not in ("==", "===", "!=", "!=="):
        return None
    if len(sign) == 2 and any(nullish):
        return _boolean(all(nullish) == (sign == "=="))
    if strings or any(nullish) or left.type == right.type == "boolean":
        return _boolean((left == right) == sign.startswith("="))
    return None
