"""A plan that is kept gives what -O0 gives, whatever changes between calls."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch
from harness import HAS_PACKAGE, assert_same, import_source, random_block

pytestmark = pytest.mark.skipif(not HAS_PACKAGE, reason="this build has no Python package")

# Every tensor is [rows, 8], and stays near 1. No statement has a jump that rounding could cross.
STATEMENTS = [
    "{a} = ({b} + {c}) * 0.5",
    "{a} = torch.tanh({b} * self.gain - {c})",
    "{a} = {b} * scale",
    "{a} = {b} / (self.count % 3 + 1)",
    "{a} = {b}.neg() if self.inverts else {b}",
    "{a} = self.layer({b}).relu()",
    "{a} = torch.nn.functional.softplus(self.layer({b}) + {c}) - 1",
    "{a} = torch.layer_norm({b} + self.layer.bias, [8])",
    "{a} = {b}.softmax(1) - {c}.mean(1, keepdim=True)",
    "{a} = {b} * {c}[:, :1].sigmoid()",
    "{a} = {c}[:, 3:4] - {b} / ({c}[:, :1].abs() + 1)",
    "{a} = {b} - {c}.mean(0)",
    "{a} = {b}[index]",
    "{a} = torch.zeros_like({b}).index_add(0, index, {c}) * 0.25",
    "{a} = {b}.scatter_reduce(0, index[:, None].expand_as({c}), {c}, 'amax')",
    "{a} = torch.cat([{b}[:, :3], {c}[:, 3:]], 1)",
    "{a} = torch.cat([self.state, {b}])[: {b}.size(0)]",
    "{a} = torch.conv1d({b}.t()[None], self.taps, None, 1, 1)[0].t()",
    "{a} = {b} + torch.arange(8) / {b}.size(0)",
    "{a} = {b} * float({c}[0, 0].tanh())",
    "{a} = {b} * 0.5 + {c}[index % 2 == 0].sum(0) / {b}.size(0)",
    "{a} = {b} + torch.rand_like({c}) - 0.5",
    "{a} = self.slope({b}, {c}, index)",
    "{a} = {b}",
    "{a} = {b}.flip(0)",
    "{a} = {b}.t().contiguous().t()",
    "{a} = torch.ones_like({b})",
    "{a} = [{b}, {c}][trips % 2]",
    "{a}.mul_(0.5)",
    "{a}.add_({b} * 0.25)",
    "{a}[1] = {b}[0].clone()",
    "{a}[:, 2:].neg_()",
    "p.tanh_()",
    "self.state.copy_({b}[-2:].tanh())",
    "self.state = {b}[:2].sin()",
    "self.count += 1",
    "self.gain = -self.gain",
]

MODULE = """
import torch
from torch import Tensor, nn

class Net{number}(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer, self.taps = nn.Linear(8, 8), torch.randn(8, 8, 3) / 5
        self.gain, self.count, self.inverts, self.state = 0.5, 0, False, torch.randn(2, 8)

    def slope(self, at: Tensor, other: Tensor, index: Tensor):
        leaf = at.detach().clone().requires_grad_()
        edges = torch.nn.functional.silu(self.layer(leaf[index])) * other[:, :1]
        energy = (edges[:, 2:] * leaf[:, :6]).tanh().sum()
        return torch.jit._unwrap_optional(torch.autograd.grad([energy], [leaf])[0]).tanh()

    def forward(self, p: Tensor, q: Tensor, index: Tensor, scale: float, trips: int, flag: bool):
        w, x, y, z = p, q, p * 0.5, q.clone()
        {body}
        return w, x, y, z, self.state.clone()
"""


def first_call(rng):
    return {
        "rows": rng.choice([3, 40, 9000]),
        "kin": "apart",
        "scale": 0.5,
        "trips": 2,
        "flag": True,
    }


def change_something(rng, call, models):
    """Most calls change nothing, so that plans are kept and replayed."""
    choices = {
        "rows": [2, 3, 40, 8999, 9000],
        "kin": ["apart", "same", "overlapping", "transposed"],
        "scale": [0.0, -0.0, 1.0, 0.5, rng.random()],
        "trips": [0, 1, 2],
        "flag": [False, True],
    }
    attributes = {
        "gain": rng.choice([0.0, 1.0, rng.random()]),
        "count": rng.randrange(9),
        "inverts": rng.random() < 0.5,
        "taps": np.full((8, 8, 3), rng.random() / 20, "f"),
    }
    name = rng.choice([*choices, *attributes, *[None] * 12])
    if name in choices:
        call[name] = rng.choice(choices[name])
    elif name in attributes:
        for model in models:
            setattr(model, name, attributes[name])


def outcome(package, model, call, seed):
    """The results, and then the memory of the arguments."""
    rows, numbers = call["rows"], np.random.default_rng(seed)
    memory = numbers.standard_normal((2 * rows, 8), "f")
    p = memory[:rows]
    q = {
        "apart": memory[rows:],
        "same": p,
        "overlapping": memory[1 : rows + 1],
        "transposed": memory[rows:].reshape(8, rows).T,
    }[call["kin"]]
    package.call_operator("aten::manual_seed", seed)
    index = numbers.integers(rows, size=rows)
    results = model(p, q, index, call["scale"], call["trips"], call["flag"])
    return [*map(np.from_dlpack, results), memory]


@pytest.mark.parametrize("seed", range(3))
def test_random_calls_of_random_modules(rushlight, seed):
    import rushlight as package

    rng = random.Random(seed)
    torch.manual_seed(seed)
    bodies = ["\n        ".join(random_block(rng, STATEMENTS, 0, 9)) for _ in range(15)]
    text = "".join(MODULE.format(number=i, body=body) for i, body in enumerate(bodies))
    source = import_source(rushlight.save(text))
    for number, body in enumerate(bodies):
        path = rushlight.save(getattr(source, f"Net{number}")().eval())
        models = [package.load(path, optimize=optimize) for optimize in (True, False)]
        call, history = first_call(rng), []
        for turn in range(40):
            history.append([outcome(package, model, call, turn) for model in models])
            # The results of the call before must not have been overwritten.
            for planned, plain in history[-2:]:
                for got, wanted in zip(planned, plain):
                    story = f"call {turn}, {call}, of\n        {body}"
                    np.testing.assert_allclose(got, wanted, rtol=1e-3, atol=1e-4, err_msg=story)
                    assert got.strides == wanted.strides, story
            del history[:-1]
            change_something(rng, call, models)


def test_a_plan_for_separate_arrays_is_not_replayed_on_overlapping_ones(rushlight):
    import rushlight as package

    model = package.compile("def forward(x, y):\n    x.add_(y * 2)\n")
    for start in [5000, 5000, 5000, 1, 1, 1, 5000, 4999]:
        memory = np.arange(10000, dtype="f")
        wanted = memory[start : start + 5000] + memory[:5000] * 2
        model.forward(memory[start : start + 5000], memory[:5000])
        np.testing.assert_array_equal(memory[start : start + 5000], wanted)


FORCES = """
    import torch

    def forward(x, mode: int):
        x.requires_grad_()
        energy = (x * x.sin()).sum()
        if mode == 1:
            energy.backward()
            return x.grad
        return energy if mode == 2 else torch.autograd.grad([energy], [x])[0]
"""


def test_arguments_that_require_a_gradient(rushlight):
    import rushlight as package

    model = package.load(rushlight.save(FORCES))
    for mode in [0] * 5 + [1] * 5 + [2] * 5 + [0]:
        values = torch.randn(6)
        slope = values.sin() + values * values.cos()
        x = package.from_dlpack(values)
        for call in (1, 2, 3):
            result = model.forward(x, mode)
            assert x.requires_grad and result.requires_grad == (mode == 2)
            if mode == 2:
                (result,) = package.gradients([result], [x])
            assert_same(torch.from_dlpack(result), slope * (call if mode == 1 else 1))


FAILING = """
import torch
from torch import Tensor, nn

class Net(nn.Module):
    def __init__(self, rows):
        super().__init__()
        self.sum, self.parts, self.calls = torch.ones(rows, 16), [torch.ones(1)], 0

    def forward(self, x: Tensor, index: Tensor):
        {}
        return self.sum.clone(), torch.cat([part.flatten() for part in self.parts]), self.calls
"""


@pytest.mark.parametrize("rows", [4, 9000])
@pytest.mark.parametrize(
    "body",
    [
        "self.sum = self.sum + x; self.sum.add_(x[index])",
        "self.sum = self.sum + x; self.sum[:2] = x[index][:2]",
        "x = x + self.sum; self.sum = torch.full(x.shape, 7.0); self.parts = [x[index]]",
        "self.sum = self.sum + x; self.calls += 1; self.parts = [self.sum[index]]",
        "self.calls += 1; y = x[index]; self.calls += 1; self.sum = y",
        "parts = [x * 2]; self.parts = parts; parts.append(x[index])",
    ],
)
def test_an_error_leaves_the_state_that_came_before_it(rushlight, body, rows):
    import rushlight as package

    path = rushlight.save(import_source(rushlight.save(FAILING.format(body))).Net(rows))
    x, good = torch.randn(rows, 16), torch.arange(rows)
    for calls_before in (0, 1, 5):
        ours, theirs = package.load(path), torch.jit.load(path)
        for _ in range(2):
            for _ in range(calls_before):
                assert_same(torch.from_dlpack(ours(x, good)[0]), theirs(x, good)[0])
            for model in (ours, theirs):
                with pytest.raises(Exception, match="out of"):
                    model(x, good + 1)
            assert_same(torch.from_dlpack(ours.sum).clone(), theirs.sum)
            assert_same([torch.from_dlpack(part).clone() for part in ours.parts], theirs.parts)
            assert ours.calls == theirs.calls


def test_a_weight_is_read_while_it_is_packed_and_cloned(rushlight):
    import rushlight as package

    layer = torch.nn.Linear(256, 256).requires_grad_(False)
    archive, x = rushlight.save(layer).read_bytes(), torch.ones(5, 256)
    with ThreadPoolExecutor(3) as pool:
        for _ in range(500):
            model = package.load(archive)
            jobs = partial(model, x), model.clone, model.weight.clone
            result, _, weight = pool.map(lambda job: job(), jobs)
            assert_same(
                [torch.from_dlpack(each) for each in (result, weight)],
                [layer(x), layer.weight.data],
            )
