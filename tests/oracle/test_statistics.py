"""Covariances, histograms, calculus on samples, and the rarer layers, against PyTorch."""

import pytest
import torch
from expressions import check_all, check_refused, entries
from torch import Tensor

SUMMARIES = """
x.cov(); x[0].cov(correction=0); x.cov(fweights=n); x.cov(fweights=n, aweights=at, correction=2)
n.cov(); x.corrcoef(); (x * 1j + x.flip(0)).corrcoef(); torch.trapezoid(x); torch.trapezoid(x, at)
torch.trapz(x, dx=0.5, dim=0); torch.trapezoid(n[None], x); torch.cumulative_trapezoid(x, at)
torch.cumulative_trapezoid(n, dx=3); torch.trapezoid(x[:0], dim=0); list(torch.gradient(x))
list(torch.gradient(x, spacing=[2.0, 0.5], edge_order=2)); list(torch.gradient(n, dim=0))
list(torch.gradient(x, spacing=[at], dim=1))
list(torch.gradient(x, spacing=[at], dim=[-1], edge_order=2)); torch.combinations(at)
torch.combinations(n, 3, True); torch.combinations(at, 7); torch.nonzero_static(x > 1, size=9)
x.histogram(4); x.histogram(at - 2, weight=x.abs()); x.histogram(3, range=[-1.0, 1.0], density=True)
n.double().histogram(2); torch.histogramdd(x.t(), [2, 3, 2])[0]
torch.histogramdd(x[:2].t(), [at - 2, at - 1], density=True)[0]
"""

LAYERS = """
F.fractional_max_pool2d(x, [2, 3], [4, 3], None, True, u[..., :2])
F.fractional_max_pool2d(x[0], 2, None, [0.5, 0.6], False, u[:1, :, 1:])
F.fractional_max_pool3d(x, [1, 2, 2], [2, 5, 4], None, True, u[:1, :2])
F.ctc_loss(x[0].log_softmax(2).transpose(0, 1), labels, [7, 6, 4], [2, 3, 0])
F.ctc_loss(x[0, 0].log_softmax(1), labels[0], labels[1, 0], labels[0, 0], 5, "none")
F.ctc_loss(x[1].log_softmax(2).transpose(0, 1), labels.view(-1), n, labels[0], 0, "sum", True)
"""


def operands():
    x = torch.randn(3, 6, dtype=torch.float64)
    return {"x": x, "at": x[0].abs().cumsum(0), "n": torch.tensor([1, 3, 2, 2, 0, 5])}


def test_summaries_of_samples(rushlight):
    check_all(rushlight, entries(SUMMARIES), **operands())


def test_fractional_pooling_and_ctc(rushlight):
    calls = [entry.replace("F.", "torch.nn.functional.") for entry in entries(LAYERS)]
    labels = torch.tensor([[3, 3, 3], [7, 2, 6], [1, 1, 4]])
    x, u = torch.randn(2, 3, 7, 8), torch.rand(2, 3, 3)
    check_all(rushlight, calls[:4], x=x, u=u, labels=labels)
    check_all(rushlight, calls[4:], meta=False, x=x, labels=labels, n=torch.tensor([7, 2, 6]))


def test_mistakes_are_refused(rushlight):
    mistakes = {
        "x.cov(fweights=at)": "fweights",
        "x.cov(aweights=-at)": "negative",
        "torch.trapezoid(x, at[1:])": "sample points",
        "torch.gradient(x[:1])": "edge_order",
        "x.histogram(0)": "bins",
        "(x / 0).histogram(3)": "bins",
        "torch.combinations(x)": "vector",
        "torch.ctc_loss(x[:, None], n[None], [4], [1])": "input length",
        "torch._C._nn.fractional_max_pool2d(x[None], 2, 3, x[None, :1, :2])": "do not fit",
    }
    check_refused(rushlight, mistakes, **operands())


@pytest.mark.parametrize("size", [1e19, 1e-25])
def test_a_spread_whose_squares_do_not_fit(rushlight, size):
    def spread(x: Tensor):
        deviation = torch.sqrt(x.var(-1, unbiased=False, keepdim=True) + 1e-5)
        return x.std(), (x - x.mean(-1, keepdim=True)) / deviation

    rushlight.check(spread, torch.tensor([size, -size]).repeat(16), atol=0)


def test_a_variance_that_overflows_is_infinite(rushlight):
    def spreads(x: Tensor):
        return x.var(1), x.repeat(1, 8).var(1), x.t().contiguous().var(0)

    rows = [[1e200, -3e200, 7e199], [1e160, 2e160, 4.1e160], [1.7e308] * 3]
    rushlight.check(spreads, torch.tensor(rows, dtype=torch.float64))
