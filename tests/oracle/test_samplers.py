"""The samplers behind torch.distributions."""

import pytest
import torch
from harness import assert_same
from torch import Tensor, distributions


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_samples_are_pytorchs(rushlight, dtype):
    def draw(shapes: Tensor, trials: Tensor, chances: Tensor):
        torch.manual_seed(7)
        # The odd counts leave half of a 64-bit draw, and half of a pair of normal samples.
        return [
            torch.rand(1),
            torch.randn(3),
            torch._standard_gamma(shapes),
            torch.randn(5),
            torch._standard_gamma(shapes.t()),
            torch.poisson(shapes),
            torch.poisson(shapes[0, 1]),
            torch.binomial(trials, chances),
            torch.binomial(trials, chances[0]),
            torch._sample_dirichlet(shapes),
            torch.poisson(shapes[:0]),
            torch.randn(2),
        ]

    shapes = (torch.randn(61, 33, dtype=dtype) * 2.5).exp()
    shapes[0, 0] = 0
    chances = (torch.rand_like(shapes) * 1.2 - 0.1).clamp(0, 1)
    rushlight.check(draw, shapes, (shapes * 20).floor(), chances, reshapes=False)


def test_moments(rushlight):
    def each(ones):
        return [
            distributions.Gamma(ones * 0.4, ones * 2),
            distributions.Poisson(ones * 3),
            distributions.Poisson(ones * 80),
            distributions.Binomial(ones * 12, ones * 0.8),
            distributions.Binomial(ones * 400, ones * 0.3),
            distributions.NegativeBinomial(ones * 4, ones * 0.5),
            distributions.StudentT(ones * 9),
            distributions.Chi2(ones * 3),
            distributions.FisherSnedecor(ones * 20, ones * 30),
            distributions.InverseGamma(ones * 12, ones),
            distributions.Geometric(ones * 0.3),
            distributions.Weibull(ones, ones * 2),
        ]

    def moments(ones):
        torch.manual_seed(1)
        return torch.stack([torch.stack(torch.var_mean(one.sample())) for one in each(ones)])

    ones = torch.ones(50_000)
    traced = torch.jit.trace(moments, ones, check_trace=False)
    expected = torch.tensor([[one.variance, one.mean] for one in each(torch.tensor(1.0))])
    assert_same(rushlight.run(traced, ones), expected, rtol=0.1, atol=0.02)
    assert_same(rushlight.run(traced, ones)[:, 1], expected[:, 1], rtol=0.02, atol=0.025)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_gradients(rushlight, dtype):
    def slopes(shapes: Tensor, others: Tensor, shares: Tensor):
        torch.manual_seed(3)
        samples = torch._standard_gamma(shapes.requires_grad_())
        total = samples.sum() + torch.poisson(shapes).sum()
        plain = shapes.detach()
        return torch.autograd.grad([total], [shapes]), torch._dirichlet_grad(
            shares, plain, plain + others
        )

    shapes, others = (torch.rand(2, 3000, dtype=dtype) * 6 - 1.5).exp()
    shares = distributions.Beta(shapes, others).sample().clamp(1e-6, 1 - 1e-6)
    # Next to the singular points of the expansions, float64 keeps only nine digits.
    rushlight.check(
        slopes, shapes, others, shares, meta=True, rtol=1e-4 if dtype == torch.float32 else 1e-7
    )


def test_refusals(rushlight):
    def count(rates: Tensor):
        return torch.poisson(rates)

    rushlight.fails(count, torch.tensor([1.0, -1.0]), words=["rate", "negative"])
    rushlight.fails(count, torch.tensor([1]), words=["poisson", "int64"])

    def hopeless(shapes: Tensor):
        return torch._standard_gamma(shapes)

    assert rushlight.run(hopeless, torch.tensor([-2.0, torch.nan])).isnan().all()
