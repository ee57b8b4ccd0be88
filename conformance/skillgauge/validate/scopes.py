"""Walks a JavaScript syntax tree once, noting what each scope declares and where names are used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_LANGUAGE = Language(tree_sitter_javascript.language())
_DECLARED_FUNCTIONS = {"function_declaration", "generator_function_declaration"}
_NAMED_INSIDE = {"function_expression", "generator_function", "class"}
_FUNCTIONS = {
    "arrow_function",
    "method_definition",
    "class_static_block",
    *_DECLARED_FUNCTIONS,
    *_NAMED_INSIDE,
}
_BLOCKS = {"statement_block", "for_statement", "for_in_statement", "switch_body", "catch_clause"}
_PATTERN_LISTS = {
    "formal_parameters",
    "array_pattern",
    "object_pattern",
    "rest_pattern",
    "import_clause",
    "named_imports",
    "namespace_import",
    "import_specifier",
}
_NAMES = {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
_MEMBERS = {"member_expression", "subscript_expression"}
_NOTED = {"import", "import_statement", "export_statement", "ERROR", "object", *_NAMES, *_MEMBERS}

_DEEPEST_SCOPE = 100  # Deeper ones are merged into it, which keeps look-ups cheap and raises no false alarm.


class Scope:
    def __init__(self, outer: Scope | None = None, *, function: bool = True) -> None:
        self.outer = outer
        self.depth: int = outer.depth + 1 if outer else 0
        self.function: Scope = outer.function if outer and not function else self
        self.names: dict[str, Node | None] = {}  # With the initial value, unless that is changed later.

    def declaring(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.outer
        return scope


class Guard(NamedTuple):
    """The code runs only if `condition` is `wanted`, and so on outwards."""

    condition: Node
    wanted: bool
    scope: Scope
    outer: Guard | None
    throws: bool = False  # The other way leads to a `throw`.


class Place(NamedTuple):
    node: Node
    parent: Node
    scope: Scope
    guard: Guard | None
    # Set in a pattern: the scope that its names are declared in, or True if they are assigned to.
    target: Scope | bool = False


def text(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")


def walk(source: bytes) -> list[Place]:
    """The names, members, objects and imports, in source order. Scopes are complete only on return."""
    root = Parser(_LANGUAGE).parse(source).root_node
    noted = []
    pending = [Place(root, root, Scope(), None)]  # No recursion: generated code nests deeply.
    while pending:
        place = pending.pop()
        node = place.node
        if isinstance(place.target, Scope) and node.type in _NAMES:
            place.target.names[text(node)] = _initial_value(place.parent)
            continue
        if node.type in _NOTED:
            noted.append(place)
        if node.named_child_count and node.type != "export_clause":
            pending += reversed(list(_children(place)))
    for place in noted:
        if place.target and (scope := place.scope.declaring(text(place.node))):
            scope.names[text(place.node)] = None
    return noted


def _initial_value(declaration: Node) -> Node | None:
    if declaration.type in _DECLARED_FUNCTIONS:
        return declaration
    return declaration.child_by_field_name("value") if declaration.type == "variable_declarator" else None


def _children(place: Place) -> Iterator[Place]:
    node, kind, scope, guard = place.node, place.node.type, place.scope, place.guard
    if (kind in _FUNCTIONS or kind in _BLOCKS) and scope.depth < _DEEPEST_SCOPE:
        scope = Scope(scope, function=kind in _FUNCTIONS)
    parent = place.parent if kind == "parenthesized_expression" else node  # As in `typeof (x)`.
    cursor = node.walk()
    more = cursor.goto_first_child()
    while more:
        if (child := cursor.node) and child.is_named:
            field = cursor.field_name
            yield Place(
                child, parent, scope, _branch(node, field, scope, guard), _target(place, field, scope)
            )
            if child.type == "if_statement" and field is None and kind != "else_clause":
                guard = _early_exit(child, scope, guard)
        more = cursor.goto_next_sibling()


def _target(place: Place, field: str | None, inner: Scope) -> Scope | bool:
    """Whether this field of the node is a pattern, and where its names go."""
    node, kind = place.node, place.node.type
    if place.target:
        inherits = kind in _PATTERN_LISTS or (kind.endswith("pattern") and field in ("left", "value"))
        return inherits and place.target
    if field in ("parameter", "parameters") or kind == "import_statement":
        return inner
    if field == "name" and kind != "method_definition":
        if kind in _DECLARED_FUNCTIONS or place.parent.type == "variable_declaration":
            return place.scope.function
        return inner
    if field == "left" and kind == "for_in_statement":
        keyword = text(node.child_by_field_name("kind"))
        return inner.function if keyword == "var" else inner if keyword else True
    if field == "left" and kind == "augmented_assignment_expression":
        return text(node.child_by_field_name("operator")) in ("||=", "??=")
    return field == "left" and kind == "assignment_expression"


def _branch(node: Node, field: str | None, scope: Scope, guard: Guard | None) -> Guard | None:
    if field in ("consequence", "alternative") and (condition := node.child_by_field_name("condition")):
        return Guard(condition, field == "consequence", scope, guard)
    if field == "right" and (left := node.child_by_field_name("left")):
        operator = text(node.child_by_field_name("operator"))
        if operator in ("&&", "||"):
            return Guard(left, operator == "&&", scope, guard)
    return guard


def _early_exit(statement: Node, scope: Scope, guard: Guard | None) -> Guard | None:
    """What follows `if (…) return` runs only when the condition is false."""
    condition, last = statement.child_by_field_name("condition"), statement.child_by_field_name("consequence")
    if last and last.type == "statement_block":
        last = next((each for each in reversed(last.named_children) if not each.is_extra), None)
    if condition and last and last.type in ("return_statement", "throw_statement"):
        return Guard(condition, False, scope, guard, throws=last.type == "throw_statement")
    return guard
