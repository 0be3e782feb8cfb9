"""What an exported program holds besides operators, in both of its forms."""

import pytest
import torch
import torch.nn.functional as F
from exporting import ANY, Applied, both_forms, export
from harness import assert_same
from torch import nn, randn
from torch._higher_order_ops import map as map_rows
from torch._higher_order_ops import scan, while_loop
from torch.fx.experimental.proxy_tensor import make_fx


def check_both(rushlight, model, *args, example=None, sizes=None, **how):
    for program in both_forms(model, *(example or args), sizes=sizes):
        rushlight.check(program, *args, **how)


class Cached(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("keys", randn(2, 6, 3))
        self.register_buffer("values", randn(2, 6, 3))
        self.register_buffer("seen", randn(6), persistent=False)
        self.table = randn(3, 2).t()

    def forward(self, x, place):
        before = self.seen * 2
        self.keys.index_copy_(1, place, x)
        self.values[:, 1:2] = x * torch.tensor([1.0, 2, 3])
        self.seen[2] = x.sum()
        return self.keys + self.values, before, self.seen.sum() + self.table


def test_written_buffers_last_from_call_to_call(rushlight):
    check_both(rushlight, Cached(), randn(2, 1, 3), torch.tensor([4]))


def test_a_decomposed_cache_is_not_copied(rushlight):
    program = export(Cached(), randn(2, 1, 3), torch.tensor([4])).run_decompositions()
    graph = rushlight.command("inspect", rushlight.save(program), "--graph").stdout
    assert "aten::index_put_" in graph and "aten::slice_scatter" not in graph


class Watching(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.InstanceNorm1d(2, track_running_stats=True)

    def forward(self, x):
        old = self.norm.running_mean.clone()
        self.norm(x)
        return self.norm.running_mean - old


def test_a_copy_stays_where_an_operator_writes_without_saying_so(rushlight):
    def highest(x):
        values, places = x.new_zeros(2, 3), torch.zeros(2, 3, dtype=torch.int64)
        old = values.clone()
        torch.max(x, 0, out=(values, places))
        return values - old

    x = randn(4, 2, 3)
    rushlight.check(torch.export.export(Watching(), (x,)), x)
    rushlight.check(export(highest, x), x)


def test_written_inputs(rushlight):
    def halve(x, y):
        old = y.clone()
        x[1:].mul_(0.5)
        y[0] = y[1]
        return x.t(), y.sum(), old

    check_both(rushlight, halve, randn(3, 2), randn(3, 2))


def test_tied_weights_and_views_of_one_storage(rushlight):
    model = nn.Sequential(nn.Embedding(9, 4), nn.Linear(4, 9), nn.Linear(9, 3))
    model[1].weight = model[0].weight
    whole = randn(4, 9)
    model[1].bias, model[2].weight = nn.Parameter(whole[0]), nn.Parameter(whole[1:])
    check_both(rushlight, model, torch.randint(9, (5,)), meta=True)


def test_nested_arguments_and_results(rushlight):
    def regroup(batch, pair, scale, nothing):
        return {"sum": batch["a"] + batch[3][0], "parts": [pair[0] * scale, (pair[1], None, 3)]}

    batch = {"a": randn(3), 3: [randn(3)]}
    check_both(rushlight, regroup, batch, (randn(2), randn(1)), 2.5, None, meta=True)


@pytest.mark.parametrize("rows", [6, 13])
def test_arithmetic_on_sizes(rushlight, rows):
    def measure(x, k):
        n = x.size(0)
        padded = F.pad(x, (0, 0, 0, n % 4 + 1), value=1.0)
        sizes = n * k, (n + 2000) ** 5, torch.sym_max(n, 7), torch.sym_min(n, k), -n // 4
        return padded.sum(0) / n**0.5, x[: (n + 1) // 2] * (n / 2), 1 / x, sizes

    example = randn(9, 2), 4
    check_both(rushlight, measure, randn(rows, 2), 5, example=example, sizes=({0: ANY}, ANY))


def test_sizes_that_depend_on_data(rushlight):
    def select(x):
        count = (x > 1).sum().item()
        return x[x[:, 0] > 0] * 2, x.nonzero().sum(0), torch.arange(count)

    check_both(rushlight, select, randn(12, 3), example=(randn(12, 3),))


@pytest.mark.parametrize("sign", [1, -1])
def test_control_flow(rushlight, sign):
    def steer(x, gain):
        x = torch.cond(x.sum() > 0, lambda x: x.cos() * gain, lambda x: x.exp() - 1, (x,))
        start = torch.zeros((), dtype=torch.int64)
        trips, x = while_loop(
            lambda i, x: x.norm() < 50, lambda i, x: (i + 1, x * gain), (start, x)
        )
        last, rows = scan(lambda h, row: ((h + row).tanh(), h * row), torch.zeros(3), x)
        return trips, last, map_rows(lambda row, by: (row * by).softmax(0), rows, gain)

    check_both(rushlight, steer, sign * torch.rand(4, 3), torch.tensor(1.5), reshapes=False)


def test_autocast(rushlight):
    def mixed(layer, norm, x):
        with torch.autocast("cpu", torch.bfloat16):
            narrow = layer(x)
            results = [narrow, norm(narrow), narrow + x, torch.einsum("ab,cb->ac", x, x)]
            results += [F.mse_loss(narrow, narrow * 2), torch.cat([narrow, x])]
            results += [x.mm(x.t()), layer(x.half()), torch.addmm(x.sum(), x, x.t())]
        return results + [x @ x.t()]

    model = Applied(mixed, nn.Linear(4, 4), nn.LayerNorm(4))
    rushlight.check(export(model, x := randn(3, 4)), x, rtol=2e-2, atol=2e-2)


def test_gradients_stop_at_no_grad(rushlight):
    def energy(x):
        with torch.no_grad():
            gate = x.sin()
        return (gate * x).sum()

    x = randn(5)
    assert_same(rushlight.run(export(energy, x), x, options=["--grad", "0"])[1], x.sin())


def test_a_failed_decomposition_is_an_error(rushlight):
    for program in both_forms(torch.linalg.inv, torch.eye(3)):
        rushlight.check(program, randn(3, 3), strides=False)
        rushlight.fails(program, torch.zeros(3, 3), words=["singular"])


def test_any_layout_of_an_input(rushlight):
    program = export(lambda x: x.reshape(-1) * 2, randn(3, 4)).run_decompositions()
    x = randn(4, 3).t()
    rushlight.check(program, x, expected=x.reshape(-1) * 2)


def network(*layers):
    return nn.Sequential(*layers).double().eval().requires_grad_(False)


ACTIVATIONS = [nn.SiLU, nn.Tanh, nn.Sigmoid, nn.Softplus, nn.GELU, nn.ELU, nn.Mish, nn.LeakyReLU]
ACTIVATIONS += [nn.Hardswish, nn.LogSigmoid, nn.PReLU, nn.ReLU6, nn.ReLU]
SLOPES = {
    "activations": lambda x, parts=[network(make()) for make in ACTIVATIONS]: (
        torch.stack([part(x) for part in parts]) + F.gelu(x, approximate="tanh") + F.softshrink(x)
    ),
    "norms": lambda x: F.layer_norm(x, [6]) * F.group_norm(x, 2) + x.softmax(1) * x.log_softmax(2),
    "pools": lambda x: F.max_pool2d(x, 2) + F.avg_pool2d(x, 2) + F.adaptive_avg_pool2d(x, 3),
    "resampling": lambda x: F.pad(
        F.interpolate(x, scale_factor=1.5, mode="bilinear"), [1] * 4, "reflect"
    ),
    "parts": lambda x: (
        x[0, 1:3].diagonal(0, 1, 2) + x.unfold(3, 2, 2).sum() + torch.cdist(x, x * 2).sum()
    ),
    "attention": lambda x: F.scaled_dot_product_attention(x, x.sin(), x, is_causal=True),
    "determinant": lambda x: x.det(),
    "convolution": lambda x, layers=network(nn.Conv2d(4, 2, 3, 2), nn.BatchNorm2d(2)): layers(x),
}


@pytest.mark.parametrize("name", SLOPES)
def test_a_traced_backward_pass(rushlight, name):
    def slope(x):
        x = x.detach().requires_grad_()
        return torch.autograd.grad(SLOPES[name](x).sin().sum(), x)[0]

    x = randn(2, 4, 6, 6, dtype=torch.float64)
    exported, decomposed = both_forms(make_fx(slope)(x), x)
    for program in (exported, decomposed):
        rushlight.check(program, x, expected=slope(x), strides=False)


def test_the_gradient_of_a_traced_gradient(rushlight):
    layers = network(nn.Conv1d(2, 2, 3), nn.Softplus(), nn.LayerNorm(4), nn.Tanh())

    def slope(x):
        x = x.clone().requires_grad_()
        return torch.autograd.grad(layers(x).sin().sum(), x)[0]

    x = randn(1, 2, 6, dtype=torch.float64)
    program = export(make_fx(slope)(x), x)
    _, ours = rushlight.run(program, x, options=["--grad", "0"])
    leaf = x.clone().requires_grad_()
    assert_same(ours, torch.autograd.grad(program.module()(leaf).sum(), leaf)[0], strides=False)
