"""After torch.manual_seed, random operators give PyTorch's own numbers."""

import pytest
import torch
from expressions import check_refused, program
from harness import LEVELS, assert_same

DRAWS = [
    "torch.rand_like(x)",
    "torch.rand_like(x.t())",
    "torch.randn_like(x[0])",
    "torch.randn_like(x)",
    "torch.randn_like(x[0])",
    "torch.randn_like(x[:4, :4])",
    "torch.randn_like(x.t())",
    "torch.randint_like(x, 3, 9)",
    "x.clone().uniform_(-2.0, 3.0)",
    "x.clone()[::2].normal_(1.0, 2.0)",
    "x.clone().log_normal_(0.0, 0.5)",
    "x.clone().exponential_(3.0)",
    "x.clone().cauchy_(1.0, 2.0)",
    "x.clone().geometric_(0.3)",
    "x.clone().random_()",
    "x.clone().bernoulli_(0.3)",
    "x.t().clone().bernoulli_(x[:, 0])",
    "torch.bernoulli(x.t())",
    "torch.normal(x, 2.0)",
    "torch.normal(1.0, x)",
    "torch.normal(x[0], x)",
    "torch.multinomial(x, 1)",
    "torch.multinomial(x, 3)",
    "torch.multinomial(x[0], 40, True)",
    "torch.dropout(x.t(), 0.3, True)",
    "torch.dropout_(x.clone(), 0.6, True)",
    "torch.dropout(x, 1.0, True)",
    "torch.feature_dropout(x.view(3, 2, 5), 0.5, True)",
    "torch.alpha_dropout(x, 0.3, True)",
    "torch.feature_alpha_dropout(x.view(3, 2, 5), 0.3, True)",
    "torch.native_dropout(x, 0.3, True)",
    "torch._C._nn.scaled_dot_product_attention(x, x, x, dropout_p=0.5)",
    "torch.rand(3)",
]

INTEGER_DRAWS = [
    "torch.randint(7, [5], dtype=torch.uint8)",
    "torch.randint(2**28 - 1, [5])",
    "torch.randint(2**28, [5])",
    "torch.randint(-(2**62), 2**62 + 12345, [9])",
    "torch.randint(3, 2**62 + 7, [9])",
    "torch.empty([4], dtype=torch.int64).random_()",
    "torch.empty([4], dtype=torch.int32).random_()",
    "torch.empty([9], dtype=torch.bool).random_()",
    "torch.empty([4], dtype=torch.int8).random_(-100, None)",
    "torch.randperm(0)",
    "torch.randperm(1)",
    "torch.randperm(300, dtype=torch.int16)",
    "torch.rand(700)",
]


def check_stream(rushlight, seed, draws, x):
    source = program(draws, ["x"]).replace(
        "    return", f"    torch.manual_seed({seed})\n    return"
    )
    torch.manual_seed(seed)
    expected = [eval(draw, {"torch": torch, "x": x}) for draw in draws]
    for level in LEVELS:
        for draw, got, want in zip(draws, rushlight.run(source, x, options=level), expected):
            assert_same(got, want, where=draw)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.float16])
def test_stream(rushlight, dtype):
    check_stream(rushlight, 2**40 + 5, DRAWS, torch.rand(6, 5, dtype=dtype))


def test_stream_of_integers(rushlight):
    # A power of two integers is a float in TorchScript.
    draws = [d.replace("2**28", str(2**28)).replace("2**62", str(2**62)) for d in INTEGER_DRAWS]
    check_stream(rushlight, -7, draws, torch.empty(0))


def test_unseeded_runs_differ(rushlight):
    model = rushlight.save(program(["torch.rand(8)"], []))
    assert not torch.equal(rushlight.run(model)[0], rushlight.run(model)[0])


def test_idle_dropout_returns_its_input(rushlight):
    def write_through(x: torch.Tensor):
        y = x + 1
        before = y * 1
        torch.dropout(y, 0.5, False).add_(1)
        torch.alpha_dropout(y, 0.0, True).mul_(2)
        return before, y * 1

    rushlight.check(write_through, torch.randn(4), meta=True)


def test_bad_arguments(rushlight):
    refusals = {
        "torch.dropout(x, 1.5, False)": "between 0 and 1",
        "torch.bernoulli(x + 1)": "between 0 and 1",
        "x.uniform_(2.0, 1.0)": "range",
        "x.normal_(0.0, -1.0)": "std",
        "torch.randint(3, 3, [2])": "less than",
        "torch.randint(300, [2], dtype=torch.uint8)": "out of bounds",
        "torch.rand([2], dtype=torch.int32)": "int32",
        "torch.randperm(-1)": "negative",
        "torch.multinomial(x, 5)": "without replacement",
        "torch.multinomial(-x, 1)": "< 0",
        "torch.multinomial(x * 0, 2, True)": "sum",
    }
    check_refused(rushlight, refusals, x=torch.rand(4))


def test_factories_fill_a_given_tensor(rushlight):
    def draw(x: torch.Tensor):
        torch.manual_seed(3)
        normal, order = torch.randn([2, 3], out=x), torch.randperm(4, out=torch.zeros(0))
        return x, normal is x, order, torch.randint(2, 9, [5], out=torch.zeros(0).int())

    rushlight.check(draw, torch.zeros(0, dtype=torch.float64))


def test_a_generator_has_a_stream_of_its_own(rushlight):
    def draw(seed: int):
        torch.manual_seed(1)
        own = torch.Generator(seed=seed)
        first = torch.rand([3], generator=own), torch.rand([3]), torch.randperm(5, generator=own)
        own.manual_seed(seed + 1)
        noise = (
            torch.empty(20).normal_(generator=own),
            torch.nn.init.uniform_(torch.empty(2), 0.0, 1.0, own),
        )
        return first, noise, own.initial_seed(), torch.randn([2], dtype=torch.complex64)

    rushlight.check(draw, 7)


def test_integers_past_the_precision_of_a_float_type(rushlight):
    def draw(x: torch.Tensor):
        torch.manual_seed(3)
        wide = x.clone().random_(0, 1 << 30), x.clone().random_((1 << 26) + 1, 1 << 40)
        return wide, x.to(torch.bfloat16).random_(-(1 << 20) + 1, 1 << 40)

    rushlight.check(draw, torch.zeros(40))
