"""Random functions that stress what the translator rearranges: branches, and the order of evaluation."""

_PRELUDE = """(memory 1 2) (global $g (mut i32) (i32.const 1)) (type $one (func (param i32) (result i32)))
  (table funcref (elem $mix $mix $pair))
  (func $mix (type $one)
    (global.set $g (i32.add (i32.mul (global.get $g) (i32.const 31)) (local.get 0))) (global.get $g))
  (func $pair (param i32) (result i32 i32) (call $mix (local.get 0)) (local.get 0))"""
_UNARY = ("i32.eqz", "i32.popcnt", "i32.extend8_s", "call $mix", "i32.const 63 i32.and i32.load offset=1")
_BINARY = ("add", "sub", "mul", "and", "xor", "shl", "shr_s", "rotr", "lt_s", "gt_u")
# A bit that changes at each look, so that loops end and branches go both ways.
_COIN = "i32.const 7 call $mix i32.const 13 i32.rem_u i32.const {} i32.lt_u"


def program(random):
    body = _code(random, [2], 0, 2, random.choice([2, 4, 14, 30]))
    return f"""{_PRELUDE} (func (export "f") (param i32 i32) (result i32 i32 i32) (local i32 i32)
        block (result i32 i32) {body} end global.get $g)"""


def _code(random, labels, height, results, nesting):
    """Instructions that take a stack of `height` to one of `results`. `labels` holds arities."""
    words = []
    nest_at = random.randrange(4) if nesting else -1
    for step in range(random.choice([4, 4, 8, 40 if nesting < 2 else 4])):
        if step == nest_at or (nesting and random.random() < 0.1):
            taken, given = random.randrange(3), random.randrange(3)
            word = _block(random, labels, taken, given, nesting - 1 if step == nest_at else 0)
        else:
            word, taken, given = _instruction(random, labels)
        words += [_value(random) for _ in range(taken - height)] + [word]
        height = max(height, taken) - taken + given
    words += [_value(random) for _ in range(results - height)]
    return " ".join(words + ["call $mix drop"] * (height - results))


def _block(random, labels, taken, given, nesting):
    kind = random.choice(["block", "loop", "loop", "if"])
    labels = [taken if kind == "loop" else given, *labels]
    text = f"{kind} (param {'i32 ' * taken}) (result {'i32 ' * given}) "
    text += _code(random, labels, taken, given, nesting)
    if kind == "if":
        otherwise = taken != given or random.random() < 0.5
        text = f"{_COIN.format(11)} {text} " + f"else {_code(random, labels, taken, given, 0)}" * otherwise
    return f"{text} end"


def _value(random):
    number = random.choice([0, 1, 5, 128, 129, -1, -(2**31), random.randrange(2**31)])
    return random.choice([f"i32.const {number}", f"local.get {random.randrange(4)}", "global.get $g"])


def _instruction(random, labels):
    depth, local = random.randrange(len(labels)), random.randrange(4)
    arity = labels[depth]
    alike = [at + 1 for at, other in enumerate(labels) if other == arity]
    table = " ".join(map(str, [0, *random.choices(alike, k=3), 0]))
    passing = f"block (param {'i32 ' * arity}) (result {'i32 ' * arity})"
    common = [
        (_value(random), 0, 1),
        (random.choice(_UNARY), 1, 1),
        (f"i32.{random.choice(_BINARY)}", 2, 1),
        (f"local.set {local}", 1, 0),
        (f"local.tee {local}", 1, 1),
        ("drop", 1, 0),
        ("select", 3, 1),
        ("global.set $g", 1, 0),
        ("call $pair", 1, 2),
        (f"local.set 3 i32.const 63 i32.and local.get 3 i32.{random.choice(['store', 'store8'])}", 2, 0),
        (f"{_COIN.format(1)} br_if {depth}", arity, arity),
        (f"{passing} {_COIN.format(12)} br_if 0 br {depth + 1} end", arity, arity),
        (f"{passing} i32.const 1 call $mix i32.const 17 i32.rem_u br_table {table} end", arity, arity),
    ]
    rare = [
        ("i32.div_s", 2, 1),
        ("i32.const 1 i32.and call_indirect (type $one)", 2, 1),
        ("call_indirect (type $one)", 2, 1),
        ("i32.load8_s", 1, 1),
        ("i32.store8", 2, 0),
        ("memory.fill", 3, 0),
        (" ".join(_value(random) for _ in range(20)) + " i32.sub" * 19, 0, 1),
    ]
    return random.choice(rare if random.random() < 0.03 else common)
