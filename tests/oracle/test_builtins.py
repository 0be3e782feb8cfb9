"""Operators on numbers, strings, lists and dicts."""

import math
from enum import Enum
from itertools import product
from typing import Dict, List

import pytest
import torch
from torch import Tensor

INT_MAX = 2**63 - 1
INT_MIN = -(2**63)


def tabulation(parameters: str, expressions: list[str]) -> str:
    """A program that evaluates the expressions for each row of arguments."""
    names, types = zip(*(parameter.split(": ") for parameter in parameters.split(", ")))
    return (
        f"def forward(rows: List[Tuple[{', '.join(types)}]]):\n"
        f"    return [({', '.join(expressions)},) for ({', '.join(names)},) in rows]\n"
    )


def compare(rushlight, parameters: str, expressions: list[str], rows) -> None:
    """As source and as saved code, against TorchScript."""
    source, rows = tabulation(parameters, expressions), list(rows)
    function = torch.jit.CompilationUnit(source, _frames_up=1).forward
    expected = rushlight.check(function, rows, rtol=1e-14, atol=1e-300)
    rushlight.check("import math\n" + source, rows, expected=expected)


def compare_with_python(rushlight, parameters: str, expressions: list[str], rows) -> None:
    source, rows = tabulation(parameters, expressions), list(rows)
    scope = {"List": list, "Tuple": tuple}
    exec(source, scope)
    rushlight.check(source, rows, expected=scope["forward"](rows))


def binary(operators: str) -> list[str]:
    return [f"a {operator} b" for operator in operators.split()]


def test_integers(rushlight):
    expressions = binary("+ - * / // % & | ^ < <= == != >= >")
    expressions += ["-a", "abs(a)", "min(a, b)", "max(a, b)", "math.gcd(a, b)", "a >> 3", "a << 3"]
    expressions += ["bin(a)", "oct(a)", "hex(a)", "str(a)", "int(str(a))", "float(a)", "bool(a)"]
    expressions += ["hash((a, b))", "[i for i in range(a % 9, -b % 7, b)]"]
    compare(rushlight, "a: int, b: int", expressions, product([0, 6, -7, 2**53 + 1], [1, 3, -4]))


def test_integers_at_the_edges_follow_python(rushlight):
    expressions = ["a % b", "a // 2", "a >> 70", "divmod(a, 7)", "sum([a, 0])", "hex(a)", "oct(a)"]
    rows = product([INT_MIN, INT_MAX], [-1, INT_MIN, INT_MAX])
    compare_with_python(rushlight, "a: int, b: int", expressions, rows)


def test_integers_wrap(rushlight):
    source = "def forward(a: int): return a - 1, a * 2, a // -1, -a, abs(a), 1 << 64"
    rushlight.check(source, INT_MIN, expected=(INT_MAX, 0, INT_MIN, INT_MIN, INT_MIN, 0))


@pytest.mark.parametrize("kind", [float, int])
def test_floats(rushlight, kind):
    expressions = binary("+ - * / // % < <= == != >= >") + ["b / a", "b - a", "b // a", "2.0 ** a"]
    expressions += ["min(a, b)", "max(a, b)", "min(b, a)", "round(a)", "abs(a)", "str(a)"]
    expressions += [f"math.{name}(a, b)" for name in "atan2 copysign fmod remainder log".split()]
    unary = "sqrt exp expm1 log log1p log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh"
    unary += " atanh erf erfc gamma lgamma fabs degrees radians"
    expressions += [f"math.{name}({x})" for name in unary.split() for x in "ab"]
    expressions += ["math.isnan(a)", "math.isinf(a)", "math.isfinite(a)", "math.modf(a)"]
    values = [0.0, 0.1, -2.5, 3.0, 1e20, 1e-7, math.inf, math.nan]
    compare(
        rushlight,
        f"a: float, b: {kind.__name__}",
        expressions,
        product(values, map(kind, [2.5, -3, 0])),
    )


def test_math_that_only_python_has(rushlight):
    source = """
        import math
        def forward(a: float): return math.log2(a), math.hypot(a, 3), math.trunc(-a)
    """
    rushlight.check(source, 4.5, expected=(math.log2(4.5), math.hypot(4.5, 3), -4))


def test_complex_numbers(rushlight):
    expressions = binary("+ - * / ** == !=") + ["-a", "abs(a)", "a * 2", "0.5 - a", "str(a)"]
    expressions += ["sum([a, b])", "torch.sqrt(a)", "torch.log(a, b)", "complex(True, 2.5)"]
    compare(rushlight, "a: complex, b: complex", expressions, product([3 + 4j, -0.1j], [1 - 2j]))


def test_math_far_from_the_origin(rushlight):
    """Where C libraries differ most."""
    expressions = [f"math.{name}(a)" for name in ("sin", "cos", "tan", "gamma")]
    expressions += ["(1 + 1 / a) ** float(round(a))"]
    values = [2716.5, -13649.25, -13650.25, 5e15, 1e22, -1e300, 355.0]
    compare(rushlight, "a: float", expressions, product(values))
    names = "sin cos tan tanh asin acos atan asinh acosh atanh".split()
    rows = product([1e22 + 3j, -6e7 - 30j, 1e-20 - 1e-22j, -0.2 + 1e-25j])
    compare(rushlight, "z: complex", [f"torch.{name}(z)" for name in names], rows)


def test_numbers_of_unknown_type(rushlight):
    def arithmetic(x: Tensor, y: Tensor):
        a, b = x.item(), y.item()
        return a + b, a * b, a // b, a % b, a / b, -a, abs(a), max(a, b), a < b, math.floor(b)

    rushlight.check(arithmetic, torch.tensor(-7), torch.tensor(2))
    rushlight.check(arithmetic, torch.tensor(-7), torch.tensor(2.5))


def test_string_methods(rushlight):
    methods = (
        "upper lower capitalize title swapcase isupper islower istitle isalpha isalnum isdigit"
    )
    methods += " isspace isprintable strip lstrip rstrip split rsplit splitlines expandtabs"
    expressions = [f"a.{name}()" for name in methods.split()] + binary("+ < == >= in")
    searches = "find rfind count split rsplit partition rpartition strip startswith endswith"
    expressions += [f"a.{name}(b)" for name in searches.split()]
    expressions += ["a.find(b, 2, -2)", "a.count(b, -4)", "a.split(b, 1)", "a.rsplit(b, 1)"]
    expressions += ["a.replace(b, '<>')", "a.replace(b, '', 1)", "a.splitlines(True)", "a[-3::-2]"]
    expressions += ["a.center(9, '*')", "a.center(8)", "a.ljust(6)", "a.zfill(4)", "b.join([a, a])"]
    texts = ["", "-12", "Banana Bandana", " it's\tan\r\nAPPLE ", "aaaa", "UP 2"]
    compare(rushlight, "a: str, b: str", expressions, product(texts, ["a", "an", "aa"]))


def test_formatting(rushlight):
    expressions = ["'{} and {{}} {0}'.format(a, b)", "'%s %d %f %e %c%%' % (a, b, b, b, 65)"]
    expressions += ["str([a, a])", "str((b,))", "str({a: [b, 2.0]})", "str((None, True))"]
    compare(rushlight, "a: str, b: float", expressions, [("x", 0.1), ("{}", -1234567.0)])


def test_slices_follow_python(rushlight):
    bounds = ["", "-9", "-2", "0", "3", "9"]
    expressions = [f"a[{i}:{j}:{k}]" for i, j, k in product(bounds, bounds, ["1", "2", "-2"])]
    compare_with_python(rushlight, "a: List[int]", expressions, [([],), ([3, 1, 4, 1, 5],)])
    compare_with_python(rushlight, "a: str", expressions, [("",), ("cream",)])


def test_list_expressions(rushlight):
    expressions = binary("+ == !=") + ["a * 2", "0 * a", "1 in a", "a.count(1)", "sorted(a)"]
    expressions += ["min(a, b)", "max(a, b)", "max(b)", "sum(a)", "any(a)", "all(a)"]
    expressions += ["torch.broadcast_shapes(a, [1, 1, 1])", "torch.Size(b)"]
    rows = product([[], [0], [3, 1, 4, 1, 5]], [[3, 1], [0]])
    compare(rushlight, "a: List[int], b: List[int]", expressions, rows)


def test_changing_lists(rushlight):
    def change(items: List[int], tensors: List[Tensor]):
        alias = items
        items.insert(-9, 7)
        items.remove(1)
        items += [items.pop(1), items.index(5)]
        items *= 2
        del items[-2]
        pairs = [(item % 3, str(item)) for item in items]
        pairs.sort(reverse=True)
        copies = tensors[::-1] + tensors
        copies[0].add_(5)
        copies.sort()
        return alias, pairs, tensors, copies, copies.count(tensors[0]), copies == tensors

    rushlight.check(change, [3, 1, 4, 1, 5], [torch.tensor(2), torch.tensor(1)])


def test_a_list_extended_by_itself(rushlight):
    source = "def forward(a: List[str]):\n    a.extend(a)\n    a += a\n    return a"
    rushlight.check(source, ["x", "y", "z"], expected=["x", "y", "z"] * 4)


def test_dicts(rushlight):
    def change(table: Dict[str, Tensor], x: Tensor):
        before = table.copy()
        table.get("missing", x).add_(1)
        table.setdefault("z", x).mul_(2)
        table.values()[0].neg_()
        table.update({"b": x + 1, "y": x + 2})
        oldest = table.popitem()
        by_identity = {x: 1, x.clone(): 2}
        found = by_identity[x], table.get("q"), table.pop("q", x), "b" in table
        return table.items(), dict(before.items()), oldest, found, x

    rushlight.check(change, {"a": torch.ones(2), "b": torch.zeros(2)}, torch.rand(2))


class Level(Enum):
    LOW = 0.5
    HIGH = 2.0


def test_enums(rushlight):
    def describe(high: bool):
        level = Level.HIGH if high else Level.LOW
        return level.name, level.value, level == Level.LOW, level != Level.LOW, str(level)

    rushlight.check(describe, True)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("1 % n", ["zero"]),
        ("1 << n - 1", ["negative shift"]),
        ("int('4x')", ["invalid literal", "4x"]),
        ("math.floor(1 / n)", ["inf", "integer"]),
        ("[1, 2][n - 3]", ["list index out of range"]),
        ("'ab'[::n]", ["step", "zero"]),
        ("{'a': 1}[str(n)]", ["KeyError", "'0'"]),
        ("'%5d' % n", ["%5", "not supported"]),
        ("len([n] * 2000000000000)", ["memory"]),
        ("len('a'.center(n + 9223372036854775807))", ["memory"]),
        ("len([str(i).zfill(1000000) for i in range(n, 1000)])", ["memory"]),
    ],
)
def test_failures(rushlight, expression, words):
    source = f"import math\ndef forward(n: int): return {expression}"
    rushlight.fails(source, 0, words=words, options=["--memory-limit", "64M"])


@pytest.mark.parametrize("use", ["str", "hash"])
@pytest.mark.parametrize(
    ("wrapping", "count", "word"), [("(a[0],)", 100000, "nested"), ("(a[0], a[0])", 100, "timeout")]
)
def test_values_too_large_to_walk(rushlight, use, wrapping, count, word):
    source = f"""
        def forward(count: int):
            a: List[Any] = [1]
            for _ in range(count):
                a[0] = {wrapping}
            return {use}(a[0])
    """
    seconds = "0.1" if word == "timeout" else "60"
    rushlight.fails(source, count, words=[word], options=["--timeout", seconds])


def test_printing(rushlight):
    tensors = [torch.tensor(1.5), torch.arange(24.0).view(2, 3, 4).transpose(0, 2)]
    source = """
        import torch, warnings
        def forward(tensors: List[Tensor]):
            for tensor in tensors:
                warnings.warn("careful")
                print(tensor)
            print("meta", torch.ones(2, 3, device="meta"), [1, 2])
    """
    torch.save((tensors,), rushlight.folder / "args.pt")
    done = rushlight.command("run", rushlight.save(source), "--args", "args.pt", "-o", "out.pt")
    as_text = torch.jit.CompilationUnit("def f(x): return str(x)\n").f
    lines = [*map(as_text, tensors), "meta [ MetaFloatType{2,3} ] [1, 2]"]
    assert done.stdout == "\n".join(lines) + "\n"
    assert done.stderr.count("careful") == 1
