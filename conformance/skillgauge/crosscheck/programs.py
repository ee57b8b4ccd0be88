"""Generates JavaScript handlers that work the engine's arithmetic, strings, objects and promises."""

from functools import cache
from typing import Any

from hypothesis import strategies as st

from skillgauge_runtime.formats.json_text import encode

# In a form, each @ is an expression and each # a block. All are valid whatever they are filled with.
_OPERATORS = "+ - * / % ** & | ^ << >> >>> < >= == === && || ??"
_MATH = "abs ceil floor round trunc sign sqrt cbrt fround clz32 exp log log2 sin cos tan atan tanh"
_TYPED_ARRAYS = "Int8 Uint8Clamped Int16 Uint32 Float16 Float32 Float64"
_EXPRESSIONS = [
    *(f"((@) {operator} (@))" for operator in _OPERATORS.split()),
    *(f"({operator}(@))" for operator in ("-", "+", "~", "!", "typeof")),
    *(f"Math.{name}(@)" for name in _MATH.split()),
    *(f"Math.{name}(@, @)" for name in ("min", "max", "imul", "atan2", "hypot")),
    *(f"{name}Array.of(@, @).sort().join()" for name in _TYPED_ARRAYS.split()),
    *(f"Number(@).{name}((@) & 15)" for name in ("toFixed", "toExponential")),
    *(f"String(@).{name}()" for name in ("toUpperCase", "toLowerCase", "trim", "normalize")),
    *(f"String(@).{name}(@)" for name in ("slice", "split", "indexOf", "codePointAt", "localeCompare")),
    *(f"[@, @, @].{name}()" for name in ("sort", "reverse", "flat", "join")),
    *(f"{name}(@)" for name in ("parseInt", "parseFloat", "encodeURIComponent", "JSON.stringify")),
    *(f"String((big(@) << 70n) {operator} (big(@) | 1n))" for operator in "+*/%^"),
    "Number(@).toString(2 + ((@) & 31))",
    r"String(@).replace(/(\d+)|[^a-f]/giu, '<$1>')",
    "JSON.parse(JSON.stringify([@]))",
    "new Date(Number(@)).toJSON()",
    "[...new Set([@, @, @])]",
    "new Map([[@, 1], [@, 2]]).get(@)",
    "({ [@]: @, key: @ })",
    "Object.entries(Object(@))",
    "(@)?.[@]",
    "((@) ? @ : @)",
    "`${@}-${@}`",
    "((x, ...rest) => [y, x, rest])(@, @)",
    "[...(function* (v) { yield v; yield* [x, v]; })(@)]",
    "(await (@))",
    "(await Promise.all([@, Promise.resolve(@).then(String)]))",
    "(await host.fetchOrigin('/' + encodeURIComponent(@)))",
    "(await host.fetchOrigin('/post', { method: 'POST', body: @ }))",
]
_SIMPLE_STATEMENTS = ["log.push(show(@));", "x = @;", "y += @;", "[x, y] = [@, x];"]
_COMPOUND_STATEMENTS = [
    "if (@) { # } else { # }",
    "for (let i = 0; i < 4; i++) { x = i; # }",
    "for (const item of [@, @]) { y = item; # }",
    "try { # if (@) throw @; } catch (error) { log.push(show(error)); } finally { # }",
    "switch (typeof (@)) { case 'number': # case 'string': break; default: # }",
    "await (async () => { # })();",
]
_PROGRAM = """registerTool({ name: "generated", inputSchema: {}, async handler({ x, y }) {
  const log = [], big = (v) => BigInt(v | 0), show = (v) => Object.is(v, -0) ? "-0" : [v, String(v)];
  %s
  return [log, show(x), show(y)];
} });"""

_numbers = st.integers(-(2**33), 2**33) | st.floats(allow_nan=False, allow_infinity=False)
_scalars = st.none() | st.booleans() | _numbers | st.text(max_size=8)
json_values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
_NAMES = [
    "x",
    "y",
    "undefined",
    "NaN",
    "Infinity",
    "(-0)",
    "0.5",
    "2147483647",
    "Math.random()",
    "Date.now()",
]
_atoms = st.sampled_from(_NAMES) | (_numbers | _scalars).map(lambda value: f"({encode(value)})")


@st.composite
def _filled(draw: st.DrawFn, form: str, expression: st.SearchStrategy[str], depth: int = 0) -> str:
    return "".join(draw(expression) if c == "@" else draw(_block(depth - 1)) if c == "#" else c for c in form)


@cache
def _expression(depth: int) -> st.SearchStrategy[str]:
    operand = _atoms | _expression(depth - 1) if depth else _atoms
    return st.sampled_from(_EXPRESSIONS).flatmap(lambda form: _filled(form, operand))


@cache
def _block(depth: int) -> st.SearchStrategy[str]:
    forms = st.sampled_from(_SIMPLE_STATEMENTS + (_COMPOUND_STATEMENTS if depth else []))
    statement = forms.flatmap(lambda form: _filled(form, _expression(2), depth))
    return st.lists(statement, min_size=1, max_size=2).map(" ".join)


def programs() -> st.SearchStrategy[tuple[bytes, dict[str, Any]]]:
    """An artifact, and the arguments to call it with."""
    statement = _filled("log.push(show(@));", _expression(2)) | _block(2)
    body = st.lists(statement, min_size=1, max_size=4).map("\n  ".join)
    arguments = st.fixed_dictionaries({"x": json_values, "y": json_values})
    return st.tuples(body.map(lambda text: (_PROGRAM % text).encode()), arguments)
