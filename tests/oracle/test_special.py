"""Special functions against PyTorch. `x` has both signs, `p` is positive and `u` is in (0, 1)."""

import math

import pytest
import torch
from expressions import check_all, check_refused, entries
from torch import Tensor

FUNCTIONS = """
x.lgamma(); x.digamma(); p.polygamma(2); torch.polygamma(3, x); (p + 1).mvlgamma(3); x.i0()
(u * 2 - 1).erfinv(); (u * 1e-12).erfinv() * 1e12; torch.igamma(p, p[0]); torch.igammac(p[:, :1], p)
special.ndtri(u); special.ndtr(x); special.log_ndtr(x * 9); special.erfcx(x); special.erfcx(p * 20)
special.entr(x); special.xlog1py(x.round(), u); special.xlog1py(2, p); special.xlogy(x, 3)
special.psi(p); special.zeta(p + 1, p[0]); special.zeta(3, x); special.gammaln(n); special.i0e(x)
special.i1(x); special.i1e(x); special.modified_bessel_i0(x); special.modified_bessel_k0(p)
special.modified_bessel_k1(p); special.scaled_modified_bessel_k0(p)
special.scaled_modified_bessel_k1(p); special.spherical_bessel_j0(x)
special.chebyshev_polynomial_t(x, n); special.chebyshev_polynomial_u(u, 4)
special.chebyshev_polynomial_v(x, n); special.chebyshev_polynomial_w(0.5, n)
special.shifted_chebyshev_polynomial_t(u, n); special.legendre_polynomial_p(u, n)
special.shifted_chebyshev_polynomial_w(u, n); special.hermite_polynomial_h(x, n)
special.hermite_polynomial_he(x, n); special.laguerre_polynomial_l(x, n); torch.nextafter(x, p) - x
x.half().lgamma(); u.clone().erfinv_(); p.clone().polygamma_(2)
torch.kaiser_window(9, device=x.device); torch.kaiser_window(4, False, 3.0, device=x.device)
torch.bartlett_window(7, device=x.device)
"""

# PyTorch's own values of these are good to about six digits.
ROUGH = """
special.bessel_j0(x * 3); special.bessel_j1(x * 3); special.bessel_y0(p); special.bessel_y1(p)
special.airy_ai(x * 3); torch.polygamma(1, x); torch.igamma(p * 3e4, p * 3e4 + x * 50)
special.chebyshev_polynomial_v(u, 2000)
"""

AT_THE_ENDS = """
x.lgamma(); x.digamma(); x.erfinv(); special.ndtri(x); special.entr(x); special.erfcx(x)
special.log_ndtr(x); special.zeta(x[:-2, None], x[:-3]); torch.igamma(x[:-1, None], x[:-1])
torch.igammac(x[:-1, None], x[:-1]); special.i0e(x); special.xlog1py(x[:, None], x)
torch.nextafter(x[:, None], x).sign(); torch.nextafter(x[:, None], x) == x
special.modified_bessel_k0(x); special.bessel_y0(x); special.spherical_bessel_j0(x)
"""


def in_torch(table):
    return [entry.replace("special.", "torch.special.") for entry in entries(table)]


def operands(dtype):
    x, u = torch.randn(7, 3, dtype=dtype).t() * 2, torch.rand(3, 7, dtype=dtype)
    return {"x": x, "u": u, "p": u * 5 + 0.1, "n": torch.arange(-1, 6)}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_special_functions(rushlight, dtype):
    check_all(rushlight, in_torch(FUNCTIONS), **operands(dtype))


def test_functions_that_pytorch_has_roughly(rushlight):
    check_all(
        rushlight, [f"{entry}.float()" for entry in in_torch(ROUGH)], **operands(torch.float64)
    )


def test_poles_and_values_outside_the_domain(rushlight):
    x = torch.tensor([0, -0.0, 1, -1, 0.5, -2.5, 2, -torch.inf, torch.inf, torch.nan])
    check_all(rushlight, in_torch(AT_THE_ENDS), x=x)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_sines_and_cosines_reach_their_peaks(rushlight, dtype):
    def peaks(x: Tensor):
        return x[::2].cos(), x[1::2].sin()

    rushlight.check(peaks, torch.arange(-8, 8, dtype=dtype) * (torch.pi / 2), rtol=0, atol=0)


def test_nextafter_takes_one_step_in_every_dtype(rushlight):
    def steps(x: Tensor, y: Tensor):
        return [
            x.to(t).nextafter(y.to(t))
            for t in [torch.half, torch.bfloat16, torch.float, torch.double]
        ]

    x = torch.tensor([0, -0.0, 1, -1, 65504, torch.inf])
    rushlight.check(steps, x[:, None], x, rtol=0, atol=0, meta=True)


def test_mistakes_are_refused(rushlight):
    mistakes = {
        "torch.polygamma(-1, x)": "negative",
        "x.mvlgamma(0)": "p >= 1",
        "torch.igamma(n, n)": "floating",
        "(x * 1j).lgamma()": "complex",
        "n.erfinv_()": "cast",
    }
    check_refused(rushlight, mistakes, **operands(torch.float32))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_sines_reach_one_and_never_pass_it(rushlight, dtype):
    def peaks(near: Tensor, turns: Tensor):
        tops = torch.cat([near.cos(), (near + math.pi / 2).sin()])
        return tops.max() == 1, turns.cos().long(), (turns + math.pi / 2).sin().long()

    near = torch.linspace(-1e-7, 1e-7, 2001, dtype=dtype)
    rushlight.check(peaks, near, torch.arange(-8, 9, dtype=dtype) * math.pi)


def test_softmax_keeps_its_smallest_probabilities(rushlight):
    def logarithms(x: Tensor):
        return x.softmax(0).log()

    rushlight.check(logarithms, torch.tensor([0, -80, -87, -90, -math.inf]))
