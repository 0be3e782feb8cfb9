"""torch_scatter, torch_sparse, torch_cluster and torchaudio, beside plain loops."""

import itertools
import math
import os
import subprocess
import sys

import pytest
import torch
from harness import HAS_PACKAGE

FOLDS = ["sum", "mean", "min", "max"]


def program(names, *expressions, prologue="pass"):
    results = "".join(f"        {each},\n" for each in expressions)
    signature = ", ".join(names.split())
    return (
        f"import torch\ndef forward({signature}):\n    {prologue}\n    return (\n{results}    )\n"
    )


def folded(fold, source, groups, count):
    """Along the first dimension, with the positions of extremes. A group of -1 is none."""
    values = source.new_zeros(count, *source.shape[1:]) + (fold == "mul")
    places = torch.full(values.shape, len(source))
    for group in groups[groups >= 0].unique():
        members = (groups == group).nonzero()[:, 0]
        if fold in ("min", "max"):
            values[group], best = getattr(source[members], fold)(0)
            places[group] = members[best]
        else:
            values[group] = getattr(source[members], fold.replace("mul", "prod"))(0)
    return (values, places) if fold in ("min", "max") else values


def first(result):
    return result[0] if isinstance(result, tuple) else result


def test_scatter_and_segments(rushlight):
    x = torch.randint(-3, 4, (12, 5)).float()
    i = torch.tensor([4, 0, 4, 1, 1, 4, 0, 6, 6, 6, 1, 0])
    p = torch.tensor([1, 4, 4, 9, 11])
    owners = torch.tensor([-1, 0, 0, 0, 2, 2, 2, 2, 2, 3, 3, -1])
    cases = {"gather_coo(x, i.sort()[0], None)": x[i.sort()[0]]}
    cases["gather_csr(x[:4], p - 1, None)"] = x[owners[1:-1]]
    cases["scatter_mul(x, i, 0, None, None)"] = folded("mul", x, i, 7)
    cases["scatter_sum(x.t(), i, -1, None, None)"] = folded("sum", x, i, 7).t().contiguous()
    cases["scatter_sum(x, i, 0, torch.ones(7, 5), None)"] = folded("sum", x, i, 7) + 1
    cases["scatter_mean(x.long(), i, 0, None, None)"] = folded("mean", x, i, 7).floor().long()
    cases["scatter_max(x, i, 0, torch.ones(7, 5), None)[0]"] = folded("max", x, i, 7)[0].clamp(1)
    cases["scatter_max(x / 0 * 0, i, 0, None, 7)"] = torch.zeros(7, 5), torch.full((7, 5), 12)
    for fold in FOLDS:
        cases[f"scatter_{fold}(x, i, 0, None, 9)"] = folded(fold, x, i, 9)
        cases[f"scatter_{fold}(x, i[:, None].expand(12, 5), 0, None, None)"] = folded(fold, x, i, 7)
        cases[f"scatter_{fold}(x[:0], i[:0], 0, None, 2)"] = folded(fold, x[:0], i[:0], 2)
        cases[f"segment_{fold}_coo(x, i.sort()[0], None, None)"] = folded(fold, x, i.sort()[0], 7)
        cases[f"segment_{fold}_csr(x, p, None)"] = folded(fold, x, owners, 4)
    batched = folded("sum", x, owners, 4).t().contiguous()
    cases["segment_sum_csr(x.t(), p[None], None)"] = batched
    source = program("x i p", *(f"torch.ops.torch_scatter.{each}" for each in cases))
    rushlight.check(source, x, i, p, expected=tuple(cases.values()))


def test_gradients_and_shapes(rushlight):
    x, i = torch.randn(9, 3), torch.tensor([0, 0, 1, 1, 1, 3, 3, 3, 3])
    p = torch.tensor([0, 2, 5, 5, 9])
    calls, expected = [], []
    for fold, call in itertools.product(
        FOLDS, ["scatter_{}(x, i, 0, None, 4)", "segment_{}_csr(x, p, None)"]
    ):
        values = f"torch.ops.torch_scatter.{call.format(fold)}" + "[0]" * (fold in ("min", "max"))
        calls.append(f"torch.autograd.grad([{values}.square().sum()], [x])[0]")
        leaf = x.clone().requires_grad_()
        expected += torch.autograd.grad(first(folded(fold, leaf, i, 4)).square().sum(), leaf)
    source = program("x i p", *calls, prologue="x.requires_grad_()")
    rushlight.check(source, x, i, p, expected=tuple(expected), meta=True)


def test_sparse_matrices(rushlight):
    row, col = torch.tensor([0, 0, 2, 2, 2, 3]), torch.tensor([0, 3, 0, 1, 4, 3])
    p, v, x = torch.tensor([0, 2, 2, 5, 6]), torch.randn(6), torch.randn(5, 19)
    terms = x[col] * v[:, None]
    cases = {
        "spmm_sum(None, p, col, v, None, None, x)": folded("sum", terms, row, 4),
        "spmm_sum(row, p, col, None, None, None, x[None])": folded("sum", x[col], row, 4)[None],
        "spmm_mean(None, p, col, v, None, None, None, x)": folded("mean", terms, row, 4),
        "spmm_min(p, col, v, x)": folded("min", terms, row, 4),
        "spmm_max(p, col, None, x)": folded("max", x[col], row, 4),
        "ind2ptr(row, 4)": p,
        "ptr2ind(p, 6)": row,
        "non_diag_mask(row[1:5], col[1:5], 4, 5, 0)": torch.tensor([0, 1, 0, 1, 1, 0, 1, 0]).bool(),
    }
    source = program("row col p v x", *(f"torch.ops.torch_sparse.{each}" for each in cases))
    rushlight.check(source, row, col, p, v, x, expected=tuple(cases.values()), meta=True)


def test_products_of_sparse_matrices(rushlight):
    a = torch.tensor([[1.0, 0, 1], [0, 0, 0], [-1, 2, 1]])
    left, product, reach = (each.to_sparse_csr() for each in (a, a @ a, a.abs() @ a.abs()))
    calls = [f"torch.ops.torch_sparse.spspmm_sum(p, c, {v}, p, c, {v}, 3)" for v in ("v", None)]
    expected = (
        (product.crow_indices(), product.col_indices(), product.values()),
        (reach.crow_indices(), reach.col_indices(), None),
    )
    parts = left.crow_indices(), left.col_indices(), left.values()
    rushlight.check(program("p c v", *calls), *parts, expected=expected)


@pytest.mark.parametrize("width", [1, 3, 20])
def test_neighbours(rushlight, width):
    x, y = torch.rand(700, width, dtype=torch.float64), torch.rand(300, width, dtype=torch.float64)
    px, py = torch.tensor([0, 400, 400, 700]), torch.tensor([0, 280, 280, 300])
    apart = (torch.arange(300) < 280)[:, None] != (torch.arange(700) < 400)
    distances = torch.cdist(y, x).masked_fill(apart, math.inf)
    reach = distances[~apart].quantile(0.05).item()
    calls = [f"radius(x, y, px, py, {reach}, {most}, 1)" for most in (1000, 3)]
    calls += ["knn(x, y, px, py, 4, False, 1)", "nearest(y, x, py, px)"]
    calls += [f"radius(x, x, None, None, {reach}, 1000, 1, True)"]
    source = program("x y px py", *(f"torch.ops.torch_cluster.{each}" for each in calls))
    every, few, closest, nearest, others = rushlight.run(source, x, y, px, py)
    assert sorted(every.t().tolist()) == (distances < reach).nonzero().tolist()
    assert torch.equal(few, torch.cat([every[:, every[0] == row][:, :3] for row in range(300)], 1))
    assert torch.equal(closest[0], torch.arange(300).repeat_interleave(4))
    assert torch.equal(closest[1], distances.topk(4, largest=False)[1].flatten())
    assert torch.equal(nearest, distances.argmin(1))
    assert others.size(1) == (torch.cdist(x, x) < reach).sum() - 700
    assert (others[0] != others[1]).all()


def test_awkward_clouds(rushlight):
    spaced = torch.cat([2.0 ** torch.arange(-500.0, 400, dtype=torch.float64), torch.zeros(50)])
    x = torch.cat([spaced, torch.tensor([math.nan, math.inf])])[:, None]
    found = rushlight.run(
        program("x", "torch.ops.torch_cluster.knn(x, x, None, None, 1, False, 1)"), x
    )[0]
    assert torch.equal(found[0], torch.arange(950))
    assert torch.equal(x[found[1]], x[:950])


def test_sampling_points(rushlight):
    x, expected = torch.rand(90, 3), []
    for start, end in [(0, 37), (37, 90)]:
        chosen = [0]
        while len(chosen) < (end - start) / 4:
            chosen.append(int(torch.cdist(x[start:end], x[start:end][chosen]).amin(1).argmax()))
        expected += [start + each for each in chosen]
    cells = ((x - x.amin(0)) / 0.25).long() @ torch.tensor([1, 4, 16])
    calls = ["fps(x, p, torch.tensor(0.25), False)", "grid(x, torch.full([3], 0.25), None, None)"]
    source = program("x p", *(f"torch.ops.torch_cluster.{each}" for each in calls))
    rushlight.check(source, x, torch.tensor([0, 37, 90]), expected=(torch.tensor(expected), cells))


@pytest.mark.parametrize("order", [1, 2, 5])
def test_filters(rushlight, order):
    def filtered(x, a, b):
        outputs = []
        for time in range(x.size(2)):
            lags = range(min(order, time + 1))
            direct = sum(b[:, lag] * x[..., time - lag] for lag in lags)
            outputs.append((direct - sum(a[:, lag] * outputs[-lag] for lag in lags[1:])) / a[:, 0])
        return torch.stack(outputs, 2)

    x, a, b = torch.randn(2, 3, 17), torch.rand(3, order) / 4, torch.randn(3, order)
    a[:, 0] += 1
    source = """
        import torch
        def forward(x, a, b):
            padded = x.new_zeros(2, 3, 16 + a.size(1))
            torch.ops.torchaudio._lfilter_core_loop(x, (a / a[:, :1]).flip(1), padded)
            for each in [x, a, b]:
                each.requires_grad_()
            y = torch.ops.torchaudio._lfilter(x, a, b)
            return padded[..., -17:], y.detach(), torch.autograd.grad([y.square().sum()], [x, a, b])
    """
    leaves = [each.clone().requires_grad_() for each in (x, a, b)]
    y = filtered(*leaves)
    plain = filtered(x, a, a * (torch.arange(order) == 0))
    expected = plain, y.detach(), list(torch.autograd.grad(y.square().sum(), leaves))
    rushlight.check(source, x, a, b, expected=expected, meta=True, strides=False, atol=1e-4)


@pytest.mark.parametrize("frames", [4, 7])
def test_forced_alignment(rushlight, frames):
    scores, text = torch.randn(1, frames, 3).log_softmax(2), [1, 1, 2]
    paths = [
        path
        for path in itertools.product(range(3), repeat=frames)
        if [label for label, _ in itertools.groupby(path) if label] == text
    ]
    best = max(paths, key=lambda path: scores[0, range(frames), path].sum())
    call = (
        "torch.ops.torchaudio.forced_align(x, y, torch.tensor([x.size(1)]), torch.tensor([3]), 0)"
    )
    targets = torch.tensor([text], dtype=torch.int32)
    expected = ((torch.tensor([best], dtype=torch.int32), scores),)
    rushlight.check(program("x y", call), scores, targets, expected=expected)
    rushlight.fails(program("x y", call), scores[:, :3], targets, words=["4 frames"])
    rushlight.fails(program("x y", call), scores, targets + 1, words=["label 3"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("torch_scatter.scatter_max(x, i, 0, None, 2)", ["out of bounds"]),
        ("torch_scatter.scatter_sum(x, -i, 0, None, 4)", ["out of bounds"]),
        ("torch_scatter.segment_sum_csr(x, i, None)", ["offsets"]),
        ("torch_scatter.segment_max_csr(x, i, None)", ["offsets"]),
        ("torch_sparse.spmm_sum(None, i.sort()[0], i + 9, None, None, None, x)", ["out of bounds"]),
        ("torch_cluster.radius(x, x, i, i, 1.0, 3, 1)", ["offsets"]),
        ("torch_cluster.fps(x, i * 9, torch.tensor(0.5), False)", ["offsets"]),
    ],
)
def test_bad_indices(rushlight, call, words):
    source = program("x i", f"torch.ops.{call}")
    rushlight.fails(source, torch.randn(3, 2), torch.tensor([0, 3, 1]), words=words, levels=[()])


@pytest.mark.skipif(not HAS_PACKAGE, reason="needs the Python package")
def test_a_hosts_operator_wins(rushlight):
    path = rushlight.save(
        "import torch\ndef forward():\n    return torch.ops.torch_cluster.knn(4)\n"
    )
    host = (
        "import rushlight, sys\n"
        "rushlight.register_operator('torch_cluster::knn(int k) -> int', lambda k: k + 1)\n"
        "print(rushlight.load(sys.argv[1])())"
    )
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", host, path], text=True, env=env) == "5\n"
