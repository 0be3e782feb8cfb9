"""The Fourier kernels against PyTorch: in tiles of many lines, and a row at a time."""

import pytest
import torch
from expressions import check_all, entries
from torch import Tensor

SHORT = [*range(1, 20), 31, 32, 49, 60, 64, 97, 101, 121, 202, 256, 400, 1001, 1009, 2048]
LONG = [4096, 6000, 10007, 15625, 2 * 10007, 36 * 211, 1 << 16]


def every_kind(z: Tensor, lengths: list[int], dim: int):
    x = z.real.contiguous()
    results: list[Tensor] = []
    for n in lengths:
        results.append(torch.fft.fft(z, n, dim, "ortho"))
        results.append(torch.fft.ifft(z, n, dim, "ortho"))
        results.append(torch.fft.fft(x, n, dim, "ortho"))
        results.append(torch.fft.ifft(z.imag, n, dim, "ortho"))
        results.append(torch.fft.rfft(x, n, dim, "ortho"))
        results.append(torch.fft.ihfft(x, n, dim, "ortho"))
        results.append(torch.fft.irfft(z, n, dim, "ortho"))
        results.append(torch.fft.hfft(z, n, dim, "ortho"))
    return [result.contiguous() for result in results]


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128])
@pytest.mark.parametrize(
    ("sizes", "dim", "lengths"),
    [
        ((19, 410), 1, SHORT),
        ((2, 130, 19), 1, SHORT[:-3]),
        ((1100,), 0, SHORT),
        ((11000,), 0, LONG),
        ((5000, 2), 0, LONG[:3]),
    ],
)
def test_every_kind_of_length(rushlight, dtype, sizes, dim, lengths):
    rushlight.check(every_kind, torch.randn(sizes, dtype=dtype), lengths, dim, reshapes=False)


def test_layouts_and_empty_inputs(rushlight):
    calls = """
    fft(z[:, ::2, 1:]); ifft(z.conj(), dim=1); rfft(x[:1].expand(5, 6, 20), dim=0); fft(z.mT)
    fft2(x); ifftn(z); irfft2(z.permute(2, 0, 1)); rfftn(x, [4, 9, 33]); fft(x[..., :0], 3)
    fft(x.unfold(2, 8, 3)); irfft(x, 7); hfft2(z, [5, 64]); fft(x > 0, dim=0)
    """
    z = torch.randn(3, 6, 20, dtype=torch.complex128)
    calls = [f"torch.fft.{call}.contiguous()" for call in entries(calls)]
    check_all(rushlight, calls, z=z, x=z.real.clone())


def test_a_line_is_not_spoiled_by_its_neighbours(rushlight):
    def spectra(x: Tensor):
        return [torch.fft.rfft(x, n)[::2].contiguous() for n in (15, 16, 101)]

    x = torch.randn(20, 101)
    x[1::6], x[3::6], x[5::6] = float("nan"), float("inf"), 1e30
    rushlight.check(spectra, x)


def test_sums_of_whole_numbers_are_exact(rushlight):
    def sums(x: Tensor):
        ends = [torch.fft.rfft(x, n)[:, :: n // 2].contiguous() for n in (6, 64, 400, 6000)]
        return ends, torch.fft.fft(x, 4)

    rushlight.check(sums, torch.randint(-9, 9, (3, 6000)).float(), rtol=0, atol=0)


def test_gradients_of_cut_and_filled_lines(rushlight):
    def gradients(given: Tensor):
        z = given.detach().requires_grad_()
        results: list[Tensor | None] = []
        for n in (1, 4, 7, 12, 17):
            for y in (
                torch.fft.ifft(z, n, 0),
                torch.fft.fft(z.real, n),
                torch.fft.rfft(z.real, n, 0),
                torch.fft.ihfft(z.imag, n),
                torch.fft.irfft(z, n),
                torch.fft.hfft(z, n, 0),
            ):
                gradient = torch.autograd.grad([(y + 1).abs().pow(3).sum()], [z])[0]
                assert gradient is not None
                results.append(gradient.contiguous())
        return results

    rushlight.check(gradients, torch.randn(6, 7, dtype=torch.complex128))


def test_frames_overlap_at_any_hop(rushlight):
    def signals(z: Tensor, window: Tensor):
        return [torch.istft(z, 70, hop, window=window) for hop in (1, 3, 16, 35, 69, 70)]

    rushlight.check(signals, torch.randn(2, 36, 9, dtype=torch.complex64), torch.rand(70) + 0.5)
