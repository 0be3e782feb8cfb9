"""Complex numbers and Fourier transforms against PyTorch. `z` and `w` are complex; `x` is real."""

import pytest
import torch
from expressions import check_all, check_refused, entries

FUNCTIONS = """
sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh
atanh sigmoid sgn abs angle reciprocal square sinc conj_physical isnan isinf isfinite isreal
""".split()

OPERATORS = """
z ** w; z ** 2.5; z ** 1j; 2 ** z; x ** w; z.add(w, alpha=2j); z.lerp(w, 0.3)
z.addcdiv(w, z, value=2); torch.float_power(z, 2); torch.ldexp(z, x.long()); torch.logaddexp(z, w)
z.isclose(w, 1.0); z.logical_and(w * 0); z.to(torch.complex128) + x; z.bool()
z.clone().mul_(w).exp_(); z.clone().conj_physical_(); z.conj() * w; z.sum(); z.sum(1)
z.mean(0, True); z.prod(); z.prod(1); z[:0].prod(0); z.cumsum(1); z.cumprod(1); z.var(1)
z.logsumexp(1); z.any(); z.count_nonzero(); torch.linalg.vector_norm(z, 3, [1]); z.renorm(2, 0, 1)
torch.std_mean(z, 0); z @ w.mH; z[0].vdot(w[0]); torch.addmm(z[:, :3], z, w.T, beta=1j, alpha=2)
torch.einsum("ij,kj->ik", z, w); z.index_add(0, x[0, :3].long() * 0, w)
torch.conv1d(z, w[None, :, :2]); (z / 0).nan_to_num(1.0, 2.0, 3.0); torch.complex(x, x[0])
torch.polar(x.abs(), x); torch.view_as_complex(x[:, :2].contiguous()); z.imag.zero_()
torch.linspace(1j, 2, 5, device=z.device); z.masked_fill(x > 0, 1j); z.is_conj()
"""

TRANSFORMS = """
fft.fft(z); fft.ifft(z, 7, 0); fft.rfft(x, norm="ortho"); fft.irfft(z); fft.irfft(z, 5, 1)
fft.hfft(z, 9); fft.ihfft(x); fft.fft2(z); fft.ifft2(x, [4, -1], norm="forward"); fft.fftn(z)
fft.ifftn(z, dim=[2, 0]); fft.fftn(x.long(), [3, 8]); fft.rfft2(x); fft.rfftn(x, [3, 7], [2, 0])
fft.irfft2(z); fft.irfftn(z, [2, 4, 9]); fft.hfft2(z); fft.hfftn(z, norm="ortho"); fft.ihfft2(x)
fft.ihfftn(x); fft.fftshift(z); fft.ifftshift(x, 1); fft.fftfreq(5, 0.1, device=x.device)
fft.rfftfreq(6, device=x.device)
torch.stft(x.flatten(), 8, window=z[0].flatten()[:8], return_complex=True)
torch.istft(z, 3, 1, window=z[0, 0, :3] + 4, return_complex=True)
"""


def operands(dtype, *sizes):
    z, w = torch.randn(2, *sizes, dtype=dtype) * 2
    return {"z": z, "w": w, "x": torch.randn(sizes, dtype=z.real.dtype)}


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128])
def test_complex_operators(rushlight, dtype):
    calls = [f"z.T.{name}()" for name in FUNCTIONS] + entries(OPERATORS)
    check_all(rushlight, calls, **operands(dtype, 3, 5))


def test_branch_cuts_follow_the_sign_of_zero(rushlight):
    along = torch.tensor([-3, -0.5, 0.5, 3], dtype=torch.float64).repeat(2)
    zero = torch.tensor([0.0, -0.0], dtype=torch.float64).repeat_interleave(4)
    names = "sqrt log asin acosh atanh asinh atan".split()
    calls = [f"torch.stack([each.{name}() for each in z])" for name in names]
    z = torch.cat([torch.complex(along, zero), torch.complex(zero, along)])
    check_all(rushlight, calls, z=z)


def test_large_and_small_parts_do_not_overflow(rushlight):
    z = torch.tensor([1e30 + 1e30j, 1e-30 - 1e-30j, 200 + 1j, -200 + 1j])
    calls = "z.abs().log(); z.log(); z.sqrt().log(); z[2:].tanh(); z[1].log1p() * 1e30; z.sgn()"
    check_all(rushlight, entries(calls), z=z)


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128])
def test_fourier_transforms(rushlight, dtype):
    # PyTorch's strides here depend on the FFT library that it was built with.
    calls = [f"{entry}.contiguous()".replace("fft.", "torch.fft.") for entry in entries(TRANSFORMS)]
    check_all(rushlight, calls, **operands(dtype, 2, 3, 6))


def test_transforms_of_every_kind_of_length(rushlight):
    def spectra(z: torch.Tensor):
        lengths = list(range(1, 34)) + [58, 97, 400, 1009, 20000]
        return [
            (torch.fft.ifft(z, n), torch.fft.rfft(z.real, n), torch.fft.ifft(z.imag, n))
            for n in lengths
        ]

    rushlight.check(spectra, torch.randn(3, 1500, dtype=torch.complex128))


def test_the_ends_of_a_real_spectrum_are_real(rushlight):
    calls = [f"torch.fft.rfft(x, {n})[:, ::{n // 2}].angle().contiguous()" for n in (400, 6)]
    check_all(rushlight, calls, x=torch.randn(20, 400))


def test_mistakes_are_refused(rushlight):
    mistakes = {
        "z.amax()": "no order",
        "z.sort()": "no order",
        "z < w": "complex64",
        "z.floor()": "complex64",
        "z.sign()": "complex64",
        "x.add_(z)": "cast",
        "x.fill_(1j)": "complex",
        "torch.view_as_complex(x[:, 1:3])": "divisible",
        "torch.fft.rfft(z)": "real input",
        "torch.fft.fft(x, 0)": "data points",
        "torch.fft.fftn(x, dim=[0, 0])": "more than once",
        "torch.fft.fft2(x[0])": "dimensions",
        "torch.fft.fft(x, norm='both')": "normalization",
    }
    check_refused(rushlight, mistakes, **operands(torch.complex64, 3, 5))
