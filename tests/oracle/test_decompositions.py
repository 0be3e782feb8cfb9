"""The decomposition kernels against PyTorch, on both sides of the sizes where methods change."""

from typing import List

import pytest
import torch
from torch import Tensor, linalg

DTYPES = [torch.float32, torch.float64, torch.complex128]
SQUARES = [
    (1, 1),
    (37, 2, 2),
    (19, 3, 3),
    (9, 9),
    (2, 3, 16, 16),
    (2, 17, 17),
    (13, 23, 23),
    (65, 65),
    (150, 150),
]
OBLONGS = [(21, 5, 3), (5, 2, 7), (40, 33), (2, 33, 70), (300, 41), (50, 1), (2, 0, 3), (0, 4, 4)]


def tolerance(dtype):
    return {"rtol": 2e-4, "atol": 2e-4} if dtype == torch.float32 else {"rtol": 1e-9, "atol": 1e-11}


def layouts(shapes, dtype):
    """By rows, by columns, and with gaps."""
    for i, (*batch, rows, columns) in enumerate(shapes):
        x = torch.randn(*batch, rows, columns + 1, dtype=dtype)[..., 1:]
        yield (x.contiguous(), x.mT.contiguous().mT, x)[i % 3]


def hard_spectra(size, dtype):
    """Repeated, clustered, graded and zero values, and matrices that are already nearly done."""
    q = linalg.qr(torch.randn(size, size, dtype=dtype))[0]
    steps = torch.arange(size, dtype=torch.float64)
    spectra = [steps // 5, 1 + steps * 1e-9, 10.0 ** -(steps / 2), steps == 0]
    ones = torch.ones(size - 1)
    bands = [torch.zeros(size), (steps - size // 2).abs()]
    return torch.stack(
        [(q * values.to(dtype)) @ q.mH for values in spectra]
        + [(d.diag() + ones.diag(1) + ones.diag(-1)).to(dtype) for d in bands]
        + [ones.diag(1).to(dtype), steps.flip(0).diag().to(dtype), q, q * 0, q * 0 + 1]
    )


@pytest.mark.parametrize("dtype", DTYPES)
def test_solving(rushlight, dtype):
    def solve(squares: List[Tensor]):
        results: List[Tensor] = []
        for x in squares:
            size = x.size(-1)
            lifted = x / size**0.5 + 3 * torch.eye(size)
            a, h = lifted.flip(-2), lifted @ lifted.mH
            factors, pivots = torch.linalg.lu_factor(a)
            results += [factors, pivots, torch.linalg.inv(a), torch.linalg.slogdet(a)[1]]
            results += [torch.linalg.cholesky(h), torch.linalg.cholesky(h, upper=True)]
            results.append(torch.linalg.cholesky_ex(h - 8 * (torch.arange(size) > 20) * h)[1])
            for b in [x, x[..., :1]]:
                results += [
                    torch.linalg.solve(a, b),
                    torch.linalg.solve(a.flatten(0, -2)[:size], b),
                ]
                results.append(torch.linalg.lu_solve(factors, pivots, b, adjoint=True))
                for upper in [False, True]:
                    results.append(torch.linalg.solve_triangular(lifted, b, upper=upper))
        return [result.contiguous() for result in results]

    rushlight.check(solve, list(layouts(SQUARES, dtype)), **tolerance(dtype))


@pytest.mark.parametrize("dtype", DTYPES)
def test_factors_have_lapacks_forms(rushlight, dtype):
    def factor(matrices: List[Tensor]):
        results: List[Tensor] = []
        for a in matrices:
            packed, taus = torch.geqrf(a)
            q, r = torch.linalg.qr(a, "complete")
            factors, pivots, info = torch.linalg.lu_factor_ex(a)
            results += [packed, taus, q, r, factors, pivots, info]
            results += [torch.ormqr(packed, taus, a, True, True), torch.linalg.qr(a)[0]]
        return results

    rushlight.check(factor, list(layouts(SQUARES + OBLONGS, dtype)), **tolerance(dtype))


def spectra(matrices: List[Tensor], unit: float):
    results: List[Tensor] = []
    for a in matrices:
        u, s, vh = torch.linalg.svd(a * unit)
        rank = s.size(-1)
        results += [s / unit, torch.linalg.svdvals(a), u.mH @ u, vh @ vh.mH]
        results.append((u[..., :rank] * (s / unit).unsqueeze(-2)) @ vh[..., :rank, :])
        square = a[..., :rank, :rank]
        w, v = torch.linalg.eigh(square * unit)
        results += [w / unit, torch.linalg.eigvalsh(square, "U"), v.mH @ v]
        results.append((v * (w / unit).unsqueeze(-2)) @ v.mH)
    return results


@pytest.mark.parametrize("dtype", DTYPES)
def test_spectra(rushlight, dtype):
    given = [*layouts(SQUARES + OBLONGS, dtype), *(hard_spectra(n, dtype) for n in (3, 12, 33, 41))]
    rushlight.check(spectra, given, 1.0, **tolerance(dtype))


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_spectra_whose_squares_are_out_of_range(rushlight, unit):
    given = list(layouts([(5, 3, 3), (30, 30), (70, 20)], torch.float32))
    rushlight.check(spectra, given, unit, **tolerance(torch.float32))


def test_sweeps_in_several_parts(rushlight):
    given = [torch.randn(410, 390, dtype=torch.float64)]
    rushlight.check(spectra, given, 1.0, **tolerance(torch.float64))


def test_least_squares(rushlight):
    def fit(matrices: List[Tensor]):
        results: List[Tensor] = []
        for a in matrices:
            b = a[..., :2].cos()
            x, residuals, rank, values = torch.linalg.lstsq(a, b, driver="gelsd")
            results += [x, residuals, rank, values, torch.linalg.pinv(a)]
        return [result.contiguous() for result in results]

    given = list(layouts(OBLONGS[:6], torch.float64))
    square = torch.randn(90, 80, dtype=torch.float64)
    given += [square, square[:, [*range(79), 7]], given[2][:, [0, 1, 2, 1]]]
    rushlight.check(fit, given, **tolerance(torch.float64))

    def by_default(matrices: List[Tensor]):
        return [torch.linalg.lstsq(a, a[..., :2].cos())[0].contiguous() for a in matrices]

    # PyTorch's own default driver finds a deficient rank only on some runs.
    rushlight.check(by_default, given, expected=fit(given)[::5], **tolerance(torch.float64))


def test_unread_vectors_are_not_computed(rushlight):
    def values(x: Tensor):
        return torch.linalg.eigh(x)[0], torch.linalg.svd(x)[1]

    assert len(rushlight.kernels(values, torch.randn(50, 50))) == 2


@pytest.mark.parametrize("dtype", DTYPES[:2])
def test_proportional_rows_are_singular(rushlight, dtype):
    def codes(a: Tensor):
        return torch.linalg.inv_ex(a)[1], torch.linalg.det(a) == 0

    rows = torch.cartesian_prod(torch.arange(1, 5), torch.arange(1, 5)).to(dtype)
    rushlight.check(codes, torch.stack([rows, rows * 3], 1))
