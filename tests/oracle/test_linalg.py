"""Linear algebra against PyTorch.

`a` is a batch of square matrices, `h` of positive-definite ones and `t` of tall ones; `b` has right
sides for `a`. Eigenvectors and singular vectors are free in their signs, so products are compared.
"""

import pytest
import torch
from expressions import check_all, check_refused, entries
from torch import Tensor

SOLVING = """
linalg.inv(a); a[0].inverse(); linalg.inv_ex(a); linalg.solve(a, b); linalg.solve(a, b[..., 0])
linalg.solve(a[0], b); linalg.solve(a, b.mT, left=False).contiguous()
linalg.solve_ex(a, b[0, :, 0]); linalg.det(a); a[0].det(); linalg.slogdet(a); h.logdet().real
linalg.det(a[:, :0, :0]); linalg.solve_triangular(h, b, upper=True)
linalg.solve_triangular(a, b, upper=False, unitriangular=True)
linalg.solve_triangular(h[0], b.mT, upper=False, left=False).contiguous()
b.triangular_solve(h, True, True); linalg.cholesky(h); linalg.cholesky(h, upper=True)
linalg.cholesky_ex(-h)[1]; linalg.inv(a[:0]); b.cholesky_solve(linalg.cholesky(h))
linalg.cholesky(h, upper=True).cholesky_inverse(True); linalg.lu_factor(a); linalg.lu_factor_ex(t)
linalg.lu_factor_ex(a * 0)[2]; linalg.lu(t); linalg.lu(t.mT)
linalg.lu_solve(linalg.lu_factor(a)[0], linalg.lu_factor(a)[1], b, adjoint=True)
linalg.ldl_factor(a + a.mT); linalg.ldl_factor_ex(a + a.mH, hermitian=True)
linalg.ldl_solve(linalg.ldl_factor(a + a.mT)[0], linalg.ldl_factor(a + a.mT)[1], b)
linalg.tensorinv(a[0].reshape(4, 2, 2), 1).contiguous()
linalg.tensorsolve(a[0].reshape(4, 2, 2), b[0, :, 0])
"""

DECOMPOSING = """
linalg.qr(a); linalg.qr(t); linalg.qr(t.mT); linalg.qr(t, "complete"); linalg.qr(t, "r"); t.geqrf()
linalg.householder_product(t.geqrf()[0], t.geqrf()[1])
torch.ormqr(a.geqrf()[0], a.geqrf()[1], b, True, True); linalg.svdvals(t); linalg.svdvals(t.mT)
linalg.svd(a)[1]; t.svd(True, False)[1]; linalg.svdvals(t[:, :0])
linalg.svd(t)[0] @ linalg.svd(t)[0].mH; linalg.svd(t, False)[0] @ linalg.svd(t, False)[2]
t.mT.svd()[0] @ t.mT.svd()[2].mH; linalg.eigvalsh(a); linalg.eigvalsh(a, "U")
linalg.eigh(h)[1].abs(); linalg.eigvals(a).abs().sort()[0]
(a + 0j) @ linalg.eig(a)[1] - linalg.eig(a)[1] * linalg.eig(a)[0][:, None]; linalg.pinv(t)
linalg.pinv(t.mT, rtol=0.6); linalg.pinv(a + a.mH, hermitian=True); t.pinverse()
linalg.matrix_rank(t @ t.mT); linalg.matrix_rank(a, 1.5)
linalg.matrix_rank(h, atol=5.0, hermitian=True); linalg.lstsq(t, t[..., :2].exp(), driver="gelsd")
linalg.lstsq(t.mT, t.mT[..., 0])[0].contiguous()
"""

PRODUCTS_AND_NORMS = """
linalg.matrix_power(a, 5); linalg.matrix_power(h, -2); a.matrix_power(0); linalg.matrix_exp(a)
linalg.matrix_exp(a * torch.arange(2, device=a.device)[:, None, None] * 3).abs().log1p()
linalg.multi_dot([t[0], t[1].mT, t[0], b[0, 0, :1].expand(3)])
torch.ops.aten.chain_matmul([a[0], a[1], b[0]]); linalg.vecdot(a, h[0], dim=1)
linalg.diagonal(t, offset=-1); linalg.vander(b[0], N=3); torch.vander(a[0, 0])
linalg.matrix_norm(t, 2); linalg.matrix_norm(t, "nuc", [2, 0], True); linalg.matrix_norm(t, -1)
linalg.norm(t, -2, [1, 0]); linalg.norm(t[0], "fro"); linalg.cond(t); linalg.cond(a, 1)
linalg.cond(a, "fro")
"""


def in_torch(table):
    return [entry.replace("linalg.", "torch.linalg.") for entry in entries(table)]


def matrices(dtype):
    a, b, t = (torch.randn(2, *sizes, dtype=dtype) for sizes in ((4, 4), (4, 2), (5, 3)))
    return {"a": a, "b": b, "t": t, "h": a @ a.mH + torch.eye(4)}


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
def test_linear_algebra(rushlight, dtype):
    check_all(rushlight, in_torch(SOLVING + DECOMPOSING + PRODUCTS_AND_NORMS), **matrices(dtype))


def test_single_precision_stays_single(rushlight):
    table = """
    linalg.inv(h); linalg.slogdet(a); linalg.cholesky(h); linalg.qr(t); linalg.svdvals(t)
    linalg.eigvals(h).real.sort()[0]; linalg.pinv(t); linalg.matrix_rank(t @ t.mT)
    linalg.matrix_exp(a)
    """
    for dtype in (torch.float32, torch.complex64):
        check_all(rushlight, in_torch(table), **matrices(dtype))


def awkward_squares(size):
    ones, turn = torch.ones(size, size), torch.linalg.qr(torch.randn(size, size))[0]
    cycle, grades = torch.eye(size).roll(1, 0), torch.logspace(0, -12, size)
    spins = torch.block_diag(*[torch.tensor([[0.0, 1], [-1, 0]])] * size)[:size, :size]
    plain = [torch.randn(size, size), ones, ones * 0, ones.triu(), ones.tril(-1), cycle, spins]
    turned = [turn @ x @ turn.T for x in (torch.eye(size), spins, spins + ones.triu(2))]
    return torch.stack([*plain, *turned, cycle + cycle.T, plain[0] * grades * grades[:, None]])


@pytest.mark.parametrize("size", [1, 2, 3, 4, 37])
def test_eigenvectors_of_awkward_matrices(rushlight, size):
    def errors(a: Tensor, scale: float):
        values, vectors = torch.linalg.eig(a * scale)
        residual = (a + 0j) @ vectors - vectors * (values / scale)[:, None]
        trace = (torch.linalg.eigvals(a * scale) / scale).sum(1) - a.diagonal(0, 1, 2).sum(1)
        return residual.abs().amax([1, 2]), (vectors.abs().square().sum(1) - 1).abs(), trace.abs()

    real = awkward_squares(size).double()
    zeros = torch.zeros(len(real)).double()
    for a, scale in [(real, 1.0), (real, 1e-200), (real * (2 + 1j), 1e200), (real + 0j, 1.0)]:
        expected = zeros, zeros[:, None].repeat(1, size), zeros
        rushlight.check(errors, a, scale, expected=expected, atol=1e-11)


def test_large_and_nearly_singular_matrices(rushlight):
    def decompose(x: Tensor):
        u, s, vh = torch.linalg.svd(x)
        return s.log10(), (u[:, :40] * s) @ vh, u.mT @ u, vh @ vh.mT

    u, v = (torch.linalg.qr(torch.randn(size, 40, dtype=torch.float64))[0] for size in (70, 40))
    x = (u * torch.logspace(0, -10, 40, dtype=torch.float64)) @ v
    rushlight.check(decompose, x, rtol=1e-6, meta=True)


def test_several_results_go_to_named_tensors(rushlight):
    def factor(x: Tensor):
        q, r = torch.empty(0), torch.empty(0)
        results = torch.qr(x, Q=q, R=r)
        return q, r, results[1] is r, torch.linalg.inv(r, out=torch.empty(0))

    rushlight.check(factor, torch.randn(4, 3))


def test_mistakes_are_refused(rushlight):
    mistakes = {
        "linalg.inv(t)": "square",
        "linalg.inv(a * 0)": "singular",
        "linalg.solve(a * 0, b)": "singular",
        "linalg.solve(a, t)": "cannot solve",
        "linalg.det(a.long())": "float32",
        "linalg.det(a[0, 0])": "2 dimensions",
        "linalg.cholesky(-h)": "positive-definite",
        "linalg.svd(a / 0)": "non-finite",
        "linalg.eig(a / 0)": "non-finite",
        "linalg.qr(a, 'thin')": "mode",
        "linalg.eigh(h, 'X')": "UPLO",
        "linalg.matrix_norm(a, 3)": "order",
        "linalg.lu_solve(a, a[:, 0].int() * 0 + 5, b)": "pivot",
        "linalg.ldl_solve(a, a[:, 0].int() * 0 - 9, b)": "pivot",
        "linalg.multi_dot([a[0], t[0]])": "multiplied",
    }
    check_refused(
        rushlight, {f"torch.{k}": v for k, v in mistakes.items()}, **matrices(torch.float32)
    )
