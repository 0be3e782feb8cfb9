"""What the optimizer knows when a program writes it out, and what it does once instead of often."""

import json
import math
import re

import pytest
import torch
import torch.nn.functional as F
from torch import Tensor, nn


def what_runs(rushlight, model, *args):
    """The operators and kernels of a call, with how often each runs."""
    torch.save(args, rushlight.folder / "args.pt")
    words = "bench", rushlight.save(model), "--args", "args.pt", "--seconds", "0.001", "--profile"
    report = json.loads(rushlight.command(*words, "--json").stdout)
    return {row["operator"]: row["runs"] for row in report["profile"]}


def added_mask(q: Tensor, k: Tensor, v: Tensor, hidden: Tensor):
    mask = torch.zeros(hidden.shape).masked_fill(hidden, -math.inf)
    scores = mask + q @ k.transpose(-1, -2) / math.sqrt(q.size(-1))
    return F.dropout(scores.softmax(-1), 0.1, False) @ v


def filled_mask(q: Tensor, k: Tensor, v: Tensor, hidden: Tensor):
    scores = (q @ k.transpose(-1, -2)).mul_(0.3).masked_fill_(hidden, -100.0)
    return F.softmax(scores, 3, dtype=torch.float32).to(torch.float32) @ v


@pytest.mark.parametrize("attend", [added_mask, filled_mask])
@pytest.mark.parametrize("rows", [1, 50])
def test_attention_that_is_written_out(rushlight, attend, rows):
    hidden = torch.rand(2, 1, rows, 19) < 0.3
    # The first is NaN in one spelling and a plain mean in the other.
    hidden[0, 0, 0], hidden[..., 4] = True, True
    q, k, v = torch.randn(2, 3, rows, 8), torch.randn(2, 3, 19, 8), torch.randn(2, 3, 19, 5)
    k[1, 1, 4] = math.nan
    rushlight.check(attend, q, k, v, hidden, meta=attend is filled_mask)
    assert "aten::matmul" not in what_runs(rushlight, attend, q, k, v, hidden)
    # One set of keys for all the heads is left to the operators.
    rushlight.check(attend, q, k[:, :1], v, hidden)


def test_attention_whose_weights_are_wanted_too(rushlight):
    def attend(q: Tensor, k: Tensor):
        weights = torch.bmm(q, k).softmax(2)
        return torch.bmm(torch.bmm(q, k).softmax(1), q), torch.bmm(weights, q), weights

    rushlight.check(attend, torch.randn(2, 4, 4), torch.randn(2, 4, 4))


def by_powers(x: Tensor):
    mean = x.mean(-1, keepdim=True)
    return (x - mean) / torch.sqrt((x - mean).pow(2).mean(-1, keepdim=True) + 1e-3)


def by_variance(x: Tensor):
    spread = x.var(-1, unbiased=False, keepdim=True)
    return (x - x.mean(-1, keepdim=True)) * torch.rsqrt(spread + 1e-3)


def with_correction(x: Tensor):
    return (x - x.mean(-1, keepdim=True)) * torch.rsqrt(x.var(-1, keepdim=True) + 1e-3)


@pytest.mark.parametrize("norm", [by_powers, by_variance, with_correction])
def test_layer_norm_that_is_written_out(rushlight, norm):
    for x in (torch.randn(3, 4, 9), torch.randn(9, 4).t()):
        rushlight.check(norm, x)
    assert ("fused[layer_norm]" in rushlight.graph(norm)) == (norm is not with_correction)


def test_common_code_runs_once_unless_that_would_show(rushlight):
    def common(x: Tensor):
        return x.cumsum(0).sum() + x.cumsum(0).max()

    def written_between(x: Tensor):
        first = x.cumsum(0).sum()
        x.view(-1).add_(1)
        return first + x.cumsum(0).sum()

    def written_after(x: Tensor):
        a, b = x.cumsum(0), x.cumsum(0)
        a.zero_()
        return a.sum() + b.sum(), (x * 0.0).signbit().sum() - (x * -0.0).signbit().sum()

    def compared(x: Tensor):
        return x.cumsum(0) is x.cumsum(0)

    def differentiated(x: Tensor):
        leaf = x.detach().requires_grad_()
        a, b = leaf.cumsum(0), leaf.cumsum(0)
        return torch.autograd.grad([(a * 2 + b * 3).sum()], [a])[0]

    for function in (common, written_between, written_after, compared, differentiated):
        rushlight.check(function, torch.rand(5))
    assert what_runs(rushlight, common, torch.rand(5))["aten::cumsum"] == 1
    assert rushlight.graph(common, RUSHLIGHT_PASSES="2").count("cumsum") == 2


def test_invariants_run_on_the_first_trip_only(rushlight):
    def iterate(x: Tensor, matrix: Tensor, trips: int):
        for trip in range(trips):
            if trip == 0 and x.size(0) != matrix.size(0):
                raise ValueError("the sizes differ")
            x = torch.mv(matrix.t() @ matrix, x).tanh()
        return x

    x, matrix = torch.randn(3), torch.randn(3, 3)
    rushlight.check(iterate, x, matrix, 4)
    assert what_runs(rushlight, iterate, x, matrix, 4)["aten::matmul"] == 1
    rushlight.check(iterate, x, torch.ones(2, 2, 2), 0)
    rushlight.fails(iterate, x, torch.ones(2, 2, 2), 1, words=["the sizes differ"])


class Cell(nn.Module):
    def __init__(self):
        super().__init__()
        self.take, self.keep = nn.Linear(6, 4), nn.Parameter(torch.randn(4, 4) / 2)

    def forward(self, x: Tensor, trips: int):
        state = torch.zeros(x.size(0), 4)
        for t in range(trips):
            state = torch.tanh(self.take(x[:, -1 - t, :]).mul_(2) + state @ self.keep)
        for frame in x.unbind(1):
            state = state + self.take(frame)
        return state


class SpoilingCell(Cell):
    def forward(self, x: Tensor, trips: int):
        state = torch.zeros(x.size(0), 4)
        for t in range(trips):
            state = state + self.take(x[:, t])
            x.mul_(0.5)
        return state


def test_the_frames_of_a_sequence_are_multiplied_at_once(rushlight):
    x = torch.randn(2, 7, 6)
    for trips in (7, 1, 0):
        rushlight.check(Cell(), x, trips)
    rushlight.check(SpoilingCell(), x, 7)
    rushlight.fails(Cell(), x, 8, words=["out of range"])
    runs = what_runs(rushlight, Cell(), x, 7)
    assert runs["fused[products of all frames]"] == 2 and "aten::linear" not in runs


class Dense(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Conv2d(3, 8, 3, padding=1), nn.Conv2d(11, 4, 1)
        self.norm = nn.BatchNorm2d(11)
        self.right, self.shift = nn.Parameter(torch.randn(5, 3)), nn.Parameter(torch.randn(3))
        for statistic in (self.norm.running_mean, self.norm.running_var, self.norm.weight.data):
            statistic.uniform_(0.5, 2)

    def forward(self, x: Tensor):
        features = self.second(self.norm(torch.cat([x, self.first(x)], 1)).relu())
        joined = torch.cat([features, features], 2)
        return joined, (joined @ self.right + self.shift).relu()


@pytest.mark.parametrize("layout", [torch.contiguous_format, torch.channels_last])
def test_channels_last_passes_through_cat_and_batch_norm(rushlight, layout):
    x = torch.randn(2, 3, 6, 5).contiguous(memory_format=layout)
    rushlight.check(Dense().eval(), x)
    plan = rushlight.plan(Dense().eval(), x)
    joined = re.findall(r"float32\[2, \d+, 6, 5\] by \[(.*?)\].*(?:cat|batch_norm)", plan)
    assert joined[:3] == ["330, 1, 55, 11"] * 3
    assert plan.endswith("# fused[matmul, add, relu]\n")


def test_a_dying_input_is_overwritten_only_if_nothing_sees_it(rushlight):
    def chains(x: Tensor):
        kept = x.cumsum(0)
        alias = kept.view(-1).view(x.shape)
        return x.contiguous() * 2 + 1, alias * 2 + 1, x.cumsum(1) * 3 + 1, kept, x

    rushlight.check(chains, torch.randn(80, 80))


@pytest.mark.parametrize("twice", [False, True])
def test_a_fused_chain_has_the_gradients_of_its_steps(rushlight, twice):
    second = "torch.autograd.grad([first[0, 1:].sum()], [other])[0]"
    source = f"""
        import torch
        def forward(x, y):
            leaf, other = x.clone().requires_grad_(), y.clone().requires_grad_()
            a, b = leaf.sum(0), other.sum(0)
            masked = torch.where(a > 0, a.abs().sqrt(), a * b) * torch.nn.functional.softplus(a - b)
            first, more = torch.autograd.grad([masked.sum()], [leaf, other], create_graph={twice})
            assert first is not None
            return first, more, {second if twice else None}
        """
    x, y = torch.tensor([[0.0, -1.0, 2.0, 30.0]]), torch.randn(1, 1)
    assert rushlight.check(source, x, y, strides=False)[0].isnan().any()
    assert ("aten::where.self" in what_runs(rushlight, source, x, y)) == twice


def test_a_step_that_is_broadcast_gets_its_gradient_summed_first(rushlight):
    def slopes(x: Tensor, y: Tensor):
        leaf = x.clone().requires_grad_()
        return torch.autograd.grad([(leaf.sqrt() * y).sum()], [leaf])[0]

    assert rushlight.check(slopes, torch.zeros(1), torch.tensor([1.0, 0.0])).isinf().all()


def test_backward_changes_a_gradient_that_was_read_before(rushlight):
    def accumulate():
        x = torch.tensor([1.0], requires_grad=True)
        w = torch.tensor([1.0], requires_grad=True)
        (x * 2).sum().backward()
        kept = x.grad
        assert kept is not None
        before, z = float(kept), (w + kept).exp()
        (x * 3).sum().backward()
        z.sum().backward()
        return before, float(kept), w.grad

    rushlight.check(accumulate, expected=(2.0, 5.0, torch.tensor([3.0]).exp()))


def test_a_chain_does_not_move_past_a_write_that_outlives_the_call(rushlight):
    def update(x: Tensor, y: Tensor, state: Tensor):
        total = x + y
        state.zero_()
        return total * 2

    graph = rushlight.graph(update)
    assert graph.index("aten::add") < graph.index("aten::zero_")


def test_attention_to_huge_values_stays_finite(rushlight):
    q, k, v = torch.zeros(1, 1, 5, 4), torch.zeros(1, 1, 8, 4), torch.full((1, 1, 8, 4), 1e38)
    assert rushlight.check(added_mask, q, k, v, torch.zeros(5, 8) > 0).isfinite().all()


@pytest.mark.parametrize("name", ["softplus", "silu", "elu"])
def test_activations_with_loops_of_their_own(rushlight, name):
    source = f"""
        import torch
        def forward(x):
            leaf = x.clone().requires_grad_()
            y = torch.nn.functional.{name}(leaf)
            return y.detach(), torch.autograd.grad([(y * 0.5).sum()], [leaf])[0]
        """
    x = torch.cat([torch.tensor([math.nan, math.inf, 1e30, -1e30]), torch.arange(-80, 100, 0.75)])
    # SiLU's slope passes through zero. PyTorch's slope of ELU at NaN depends on its place in x.
    rushlight.check(source, x, rtol=2e-6, atol=1e-7 if name == "silu" else 0, reshapes=False)


def test_short_rows_and_sparse_flags(rushlight):
    def near(points: Tensor, shifts: Tensor):
        offsets = points[:, None] + shifts
        sums = [offsets[..., :n].contiguous().sum(-1) for n in (2, 3)]
        return sums, offsets.view(-1, 4).sum(1), offsets.view(4, -1).sum(1), (offsets > 3).nonzero()

    rushlight.check(near, torch.randn(20, 3), torch.randn(27, 3))


class Residuals(nn.Module):
    def __init__(self, shows: bool):
        super().__init__()
        self.shows, self.norm, self.mix = shows, nn.LayerNorm(6), nn.Linear(6, 6)

    def forward(self, x: Tensor):
        x = x.transpose(1, 2) + 1
        x = x + self.mix(self.norm(x))
        return x if self.shows else self.norm(x)


@pytest.mark.parametrize("shows", [False, True])
def test_a_transposed_stream_is_straightened_unless_it_shows(rushlight, shows):
    model, x = torch.jit.trace(Residuals(shows), torch.randn(2, 6, 5)), torch.randn(2, 6, 5)
    assert rushlight.check(model, x).is_contiguous() != shows
    assert ("aten::linear" in what_runs(rushlight, model, x)) == shows
