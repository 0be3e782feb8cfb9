"""The operators that have derivative rules of their own, against central differences in float64.

The rules of the primitives are checked in tests/unit/prims/derivatives_test.cpp. Here `x` is a
batch of 4 x 4 matrices, real or complex, and `h` is positive-definite.
"""

import pytest
import torch
from expressions import entries

LINEAR_ALGEBRA = """
L.inv(x); L.solve(x, h[0]); L.solve(x[0], h, left=False); L.det(x)
L.slogdet(x)[0] * L.slogdet(x)[1]; L.solve_triangular(h, x, upper=True)
L.solve_triangular(x[0], h, upper=False, left=False, unitriangular=True); L.cholesky(h)
L.cholesky(h, upper=True).cholesky_inverse(True); L.lu_factor(x)[0]; L.lu(x[:, :2])[2]
L.lu_factor(x[..., :3])[0]; L.lu_solve(L.lu_factor(x)[0], L.lu_factor(x)[1], h, adjoint=True)
L.qr(x)[0] + L.qr(x)[1]; L.qr(x[..., :2])[0]; L.qr(x[:, :3])[1]
L.householder_product(x, h[:, 0] / 9); L.svdvals(x); L.svd(x)[0] @ L.svd(x)[2]
L.svd(x[..., :2])[0][..., :2].abs(); x[:, :3].svd()[0] @ x[:, :3].svd()[2].mH; L.eigvalsh(h)
L.eigh(h, "U")[1].abs(); L.eigvals(x).sin().sum(1)
(L.eig(x)[1].abs() * L.eig(x)[0][:, None].abs()).sum(2); L.pinv(x[..., :3]); L.pinv(x[:, :2])
L.pinv(h, hermitian=True); L.lstsq(x[..., :2], h)[0]; L.matrix_exp(x); L.matrix_norm(x, "nuc")
L.cond(x); torch.fft.fft2(x); torch.fft.irfft(x, 5); torch.fft.ihfft(x.real, 7, 1)
"""

SPECIAL = """
p.lgamma(); p.digamma(); p.polygamma(2); (p + 1).mvlgamma(2); x.tanh().erfinv()
S.ndtri(x.sigmoid()); x.i0(); S.i0e(x); S.i1(x); S.i1e(x); S.zeta(2.5, p)
torch.igamma(torch.tensor([1.5]), p); torch.igammac(torch.full([3, 1, 1, 1], 2.5), p); S.erfcx(x)
S.erfcx(p + 11); S.log_ndtr(x * 3); S.entr(p); x.cummax(1)[0].exp(); x.logcumsumexp(2)
torch.hypot(x, x[0]); torch.logaddexp(x, x[0])
"""

PROGRAM = """
import torch
from torch import Tensor
from torch import linalg as L
from torch import special as S

def result(which: int, x: Tensor) -> Tensor:
    h = x @ x.mH + torch.eye(4)
    p = x * x + 0.5
{branches}
    raise IndexError("no such expression")

def loss(which: int, parts: Tensor):
    y = result(which, torch.view_as_complex(parts) if parts.dim() == 4 else parts)
    y = torch.view_as_real(y.resolve_conj()) if y.is_complex() else y
    return (y.flatten().asinh() * torch.arange(y.numel(), dtype=y.dtype).cos()).sum()

def slope(y: Tensor, x: Tensor):
    gradient = torch.autograd.grad([y], [x], create_graph=True)[0]
    assert gradient is not None
    return gradient

def forward(x: Tensor, direction: Tensor, count: int):
    found: list[tuple[Tensor, Tensor]] = []
    step = 1e-6
    for which in range(count):
        at = [(x + direction * (step * k)).requires_grad_() for k in [-1, 0, 1]]
        values = [loss(which, each) for each in at]
        slopes = [slope(y, each) for y, each in zip(values, at)]
        first = (slopes[1] * direction).sum()
        second = slope(first, at[1]).flatten()
        differences = [(values[2] - values[0])[None], (slopes[2] - slopes[0]).flatten()]
        found.append((torch.cat([first[None], second]), torch.cat(differences) / (2 * step)))
    return found
"""


@pytest.mark.parametrize(
    ("table", "sizes"),
    [(LINEAR_ALGEBRA + SPECIAL, (2, 4, 4)), (LINEAR_ALGEBRA, (2, 4, 4, 2))],
    ids=["real", "complex"],
)
def test_first_and_second_derivatives(rushlight, table, sizes):
    expressions = entries(table)
    branches = [
        f"    if which == {i}:\n        return {text}" for i, text in enumerate(expressions)
    ]
    x, direction = torch.randn(2, *sizes, dtype=torch.float64)
    source = PROGRAM.format(branches="\n".join(branches))
    found = rushlight.run(source, x.clone(), direction, len(expressions))
    for expression, (derived, measured) in zip(expressions, found, strict=True):
        assert measured[0].abs() > 1e-5, expression
        errors = (derived - measured).abs()
        assert errors[0] < 1e-6 * measured[0].abs() + 1e-8, expression
        assert errors.max() < 1e-6 * measured.abs().max() + 1e-8, expression
