"""The language, against PyTorch as source and as saved code, and against Python beyond that."""

import importlib.util
import random
import sys
import textwrap

import pytest
import torch
from harness import map_tensors

HEADER = """\
import math
from collections import namedtuple
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Dict, List, NamedTuple, Optional, Tuple, Union

import torch
from torch import Tensor
"""


def imported(rushlight, text):
    """The path of a source file, and its `forward` as Python has it."""
    path = rushlight.save(HEADER + textwrap.dedent(text))
    spec = importlib.util.spec_from_file_location(f"language_{path.stem}", path)
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return path, module.forward


def check_both_forms(rushlight, text, *args):
    path, forward = imported(rushlight, text)
    rushlight.check(path, *args)
    rushlight.check(torch.jit.script(forward), *args)


def check_with_python(rushlight, text, *args):
    path, forward = imported(rushlight, text)
    copies = map_tensors(args, torch.clone)
    rushlight.check(path, *args, expected=map_tensors(forward(*copies), torch.clone))


def test_refinement(rushlight):
    text = """
    def size(value: Union[None, int, str, List[int], Tuple[int, int]]) -> int:
        if value is None:
            return -1
        if isinstance(value, str):
            return -2
        if isinstance(value, int):
            return value
        if torch.jit.isinstance(value, List[int]):
            return len(value)
        return value[0] * value[1]

    def kind(value: Any) -> str:
        if isinstance(value, list):
            return "list"
        if isinstance(value, (tuple, float)):
            return "tuple or float"
        return "other"

    def total_over(items: List[Optional[int]], floor: Optional[int]):
        total = 0
        for item in items:
            if item is not None and (floor is None or not item <= floor):
                total += item
        return total

    def forward(n: int):
        sizes = [size(None), size("s"), size(n), size([n, n]), size((n, 3))]
        kinds = [kind([n]), kind((n, "a")), kind(0.5), kind({"a": n}), kind(n)]
        items: List[Optional[int]] = [1, n, 9, None, 100]
        return sizes, kinds, total_over(items, None), total_over(items, 2)
    """
    check_both_forms(rushlight, text, 4)


def test_classes(rushlight):
    text = """
    class Unit(Enum):
        METRE = 1.0
        FOOT = 0.3048

    class Reading(NamedTuple):
        amount: float
        unit: Unit
        note: Optional[str] = None

    @torch.jit.interface
    class Filter:
        def run(self, amount: float) -> float:
            pass

    @torch.jit.script
    class Smooth:
        def __init__(self, keep: float):
            self.keep = keep
            self.level = 0.0

        def run(self, amount: float):
            self.level = self.level * self.keep + amount
            return self.level

        def __lt__(self, other: "Smooth") -> bool:
            return self.keep < other.keep

    class Trace:
        def __init__(self, log: List[int]):
            self.log = log

        def __enter__(self):
            self.log.append(1)

        def __exit__(self, kind: Any, error: Any, traceback: Any):
            self.log.append(-1)

    def apply(step: Filter, reading: Reading, log: List[int]) -> float:
        with Trace(log):
            if reading.note is not None:
                return 0.0
            log.append(0)
        return step.run(reading.amount * reading.unit.value)

    def forward(amount: float):
        steps = [Smooth(0.5), Smooth(0.25), Smooth(0.75), Smooth(0.0), Smooth(0.3)]
        log: List[int] = []
        readings = [Reading(amount, Unit.FOOT), Reading(1.0, Unit.METRE, note="stuck")]
        levels = [apply(steps[0], reading, log) for reading in readings]
        future = torch.jit.fork(apply, steps[1], log=log, reading=readings[0])
        last = torch.jit.wait(future)
        ranked = [(1, steps[0]), (0, steps[2]), (1, steps[1])]
        ranked.sort()
        keeps = [step.keep for step in sorted(steps)] + [step.keep for _, step in ranked]
        return levels, last, log, keeps[slice(1, None)]
    """
    check_both_forms(rushlight, text, 10.0)


def test_implicit_conversions(rushlight):
    text = """
    def place(sizes: List[int], where: torch.device, fill: float):
        return torch.full(sizes, fill, device=where)

    def forward(x: Tensor, count: Tensor, on: bool):
        filled = place((2, 1), "cpu", x[0, 0])
        shapes = x.view(count, -1), x.sum(1), x.transpose(dim0=0, dim1=1), torch.neg(input=x)
        shapes += x.view(-1), x.view(6)
        truths = torch.full([2], on), (x > 0) + on, on + on
        return filled, shapes, truths, max(count, 2), x.where(x > 0, -x), x.type(torch.int32)
    """
    check_both_forms(rushlight, text, torch.randn(2, 3), torch.tensor(3), True)


@pytest.mark.parametrize("symbol", ["+", "-", "*", "<<", ">>", "&", "|", "^", "**"])
def test_which_augmented_assignments_are_in_place(rushlight, symbol):
    text = f"""
    def forward(x: Tensor):
        alias = x
        alias {symbol}= 2
        return x, alias
    """
    rushlight.check(HEADER + textwrap.dedent(text), torch.tensor([5, 12, 7]))


def test_tensor_indexing(rushlight):
    text = """
    def forward(x: Tensor, at: Tensor):
        views = x[..., None], x[None, ..., 1, :], x[-1, None, ::2], x[slice(1, None), slice(2)]
        picks = x[at, None, 0], x[0, at], x[None, :, at, 1:], x[at, ..., 0], x[:, [[0, 1], [2, 0]]]
        y = x.clone()
        y[0, ..., 1] = 2
        y[1, at] *= 3
        y[:, :, at] = x[:, :, :2]
        return views, picks, y
    """
    check_both_forms(rushlight, text, torch.randn(2, 3, 4), torch.tensor([1, 0]))


def test_traced_numbers_promote_as_pytorch_has_them(rushlight):
    def arithmetic(x):
        return x + 2.5, x - 1, x * 0.5, x / 4, x // 2.5, torch.div(x, 2.5, rounding_mode="floor")

    for x in torch.tensor([3, 8], dtype=torch.int32), torch.tensor(7.0):
        # It is PyTorch's optimizer that turns them back into numbers, so it has to be on.
        path = rushlight.save(torch.jit.trace(arithmetic, x))
        rushlight.check(path, x, expected=torch.jit.load(path)(x))


class Hooked(torch.nn.Module):
    def forward(self, x: torch.Tensor, times: int = 2) -> torch.Tensor:
        return x * times


def before(module, inputs: tuple[torch.Tensor, int]) -> tuple[torch.Tensor, int]:
    return inputs[0] + 1, inputs[1] * 10


def after(module, inputs: tuple[torch.Tensor, int], output: torch.Tensor) -> torch.Tensor:
    return output - inputs[0]


def test_hooks_run_around_the_entry_point(rushlight):
    model = Hooked()
    model.register_forward_pre_hook(before)
    model.register_forward_hook(after)
    x = torch.randn(3)
    rushlight.check(model, x, 3, method="__call__", expected=model(x, 3))
    rushlight.check(model, x, 3)


def test_python_that_pytorch_refuses_or_gets_wrong(rushlight):
    text = """
    LIMIT = 3
    DOUBLED = LIMIT * 2
    LIMIT = 4
    Grid = List[List[int]]
    Pair = NamedTuple("Pair", [("name", str), ("count", int)])
    Ends = namedtuple("Ends", "first last")
    squash = torch.tanh

    class Phase(Enum):
        WARM = auto()
        RUN = auto()

    @dataclass
    class Box:
        width: int
        height: float = 1

        def __post_init__(self):
            self.width += 1

    class Turn:
        FULL = 360

        def __init__(self, degrees: int):
            self.degrees = degrees % self.FULL

        @classmethod
        def half(cls):
            return cls(cls.FULL // 2)

        def __radd__(self, other: int):
            return Turn(other + self.degrees)

    def flatten(grid: Grid, floor=LIMIT):
        return [cell for row in grid if row for cell in row if cell >= floor]

    def first_over(start: int) -> int:
        while True:
            start *= 2
            if start > 100:
                return start

    def forward(x: Tensor, n: int):
        lists = flatten([[1, 5], [], [n, 4]]), [i for i in reversed(range(n))], DOUBLED
        for step in (1, 2, 3):
            if step == 2:
                break
            n += step
        n %= 4
        n //= 1
        records = Pair("a", n) == ("a", n), Box(1) == Box(2), Box(n).width, Phase.RUN.value
        text = f"{{{n}}}" + "-" * 3, ~n, +n, first_over(3), (300 + Turn.half()).degrees
        order = (n, "b") < (n, "c"), (n, 1) >= (n, 1, 0), (2, n) <= (2, n), (3, 0) > (2, 9)
        at = torch.tensor([2, 0])
        picks = x[..., at], x[0, ..., at, 1:], x[..., x[0] > 0], x[[True, False]]
        falling = sorted([1, n, 0], reverse=True)
        return lists, records, order, text, picks, Ends(x, squash(x)).last, falling
    """
    check_with_python(rushlight, text, torch.randn(2, 3, 4), 6)


def random_block(chance, depth, in_loop):
    """Statements on the ints a and b and the optional c, with every kind of jump."""
    lines = []
    for _ in range(chance.randint(1, 3)):
        test = f"({chance.choice('ab')} + {chance.randint(0, 5)}) % {chance.randint(2, 4)} == 0"
        simple = ["a = (a * 3 + b) % 101", "b = (b + a + 1) % 103", "a, b = b, a", "log.append(a)"]
        simple += ["c = a if b % 2 == 0 else None", "b += 1 if c is None else c"]
        jumps = ["return a - b", *(["break", "continue"] * 2 if in_loop else [])]
        openers = [f"if {test}:"] * 4 + ["for i in range(b % 4):", "with Note(log):"]
        openers += [f"while len(log) < 60 and not {test}:"]
        if depth == 0 or chance.random() < 0.35:
            if chance.random() < 0.25:
                return [*lines, chance.choice(jumps)]
            lines.append(chance.choice(simple))
            continue
        opener = chance.choice(openers)
        inner = random_block(chance, depth - 1, in_loop or opener.startswith(("for", "while")))
        lines += [opener, " log.append(b)", *(" " + line for line in inner)]
        if opener.startswith("if") and chance.random() < 0.5:
            lines += ["else:", *(" " + line for line in random_block(chance, depth - 1, in_loop))]
    return lines


def test_random_control_flow(rushlight):
    chance = random.Random(1)
    text = textwrap.dedent("""
    class Note:
        def __init__(self, log: List[int]):
            self.log = log
        def __enter__(self):
            self.log.append(-1)
        def __exit__(self, kind: Any, error: Any, traceback: Any):
            self.log.append(-2)
    """)
    calls = []
    for index in range(200):
        body = ["c: Optional[int] = None", *random_block(chance, 4, False), "return a * 1000 + b"]
        text += f"def f{index}(a: int, b: int, log: List[int]):\n"
        text += "".join(f" {line}\n" for line in body)
        calls += ["log = [0]", f"results.append((f{index}(a, a * 7 % 11, log), log))"]
    text += "def forward(count: int):\n results: List[Tuple[int, List[int]]] = []\n"
    text += " for a in range(count):\n" + "".join(f"  {call}\n" for call in calls)
    check_with_python(rushlight, text + " return results\n", 8)


def test_many_early_returns_do_not_nest(rushlight):
    returns = "".join(f"    if n == {i}:\n        return {i * i}\n" for i in range(3000))
    rushlight.check(f"def forward(n: int):\n{returns}    return -1\n", 2999, expected=2999**2)


def test_importing_everything_leaves_the_builtins(rushlight):
    text = """
    from torch.nn.functional import *

    def forward(x: Tensor, names: List[str]):
        return relu(x), str(len(names))
    """
    check_with_python(rushlight, text, torch.randn(3), ["a"])
