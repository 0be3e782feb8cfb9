"""Transforms, decompositions, sorts and boxes on a GPU, against PyTorch on the CPU."""

from pathlib import Path

import pytest
import torch
import torchvision
from harness import assert_same, pytorch_result
from torch import Tensor

NAN = float("nan")
INF = float("inf")


def check(gpu, function, *args, **tolerance):
    path = gpu.save(function)
    assert_same(gpu.run(path, *args, device="cuda"), pytorch_result(path, args), **tolerance)


def transforms(x: Tensor):
    z = torch.complex(x, x.flip(0))
    return [
        torch.fft.rfft(x),
        torch.fft.rfft(x.flatten()[1:13]),
        torch.fft.fft(x, n=17, dim=1, norm="ortho"),
        torch.fft.ifft(z.conj(), n=3, dim=0),
        torch.fft.ihfft(x, dim=1),
        torch.fft.hfft(z, n=9),
        torch.fft.irfft(z),
        torch.fft.irfft(z, n=30),
        torch.fft.irfft(z, n=1),
        torch.fft.fft(z, n=1),
        torch.fft.irfftn(torch.fft.rfftn(x.transpose(0, 2))),
        torch.fft.fft2(z),
        torch.stft(x.flatten(), 16, 4, window=x.flatten()[:16], return_complex=True),
        z,
    ]


def test_fourier_transforms(gpu):
    check(gpu, transforms, torch.randn(4, 5, 6), atol=1e-5)
    check(gpu, transforms, torch.randn(2, 7, 3).double())


def decompositions(batches: list[Tensor]):
    results: list[Tensor] = []
    for tall in batches:
        n = tall.size(-1)
        eye = torch.eye(n, device=tall.device)
        square = tall[..., :n, :] / n + eye.roll(1, 0)
        positive = tall.mH @ tall / tall.size(-2) + eye
        factors, pivots = torch.linalg.lu_factor(square)
        q, r = torch.linalg.qr(tall, mode="complete")
        w, e = torch.linalg.eigh(positive - 2 * eye, UPLO="U")
        u, s, vh = torch.linalg.svd(tall)
        results += [
            torch.linalg.cholesky(positive),
            torch.linalg.cholesky(positive, upper=True),
            factors,
            pivots,
            torch.linalg.lu_factor(tall.mT)[0],
            torch.linalg.solve(square, tall.mT),
            torch.linalg.lu_solve(factors, pivots, tall.mT, adjoint=True),
            torch.linalg.solve_triangular(positive, square, upper=True, unitriangular=True),
            q,
            r,
            w,
            torch.linalg.eigvalsh(positive),
            e * w.unsqueeze(-2) @ e.mH,
            s,
            torch.linalg.svdvals(tall.mT),
            u[..., :n] * s.unsqueeze(-2) @ vh,
            u.mH @ u,
        ]
    return results


# A thread, a warp, a block and cuSOLVER for each matrix.
SHAPES = [(2, 3, 4, 3), (1, 1), (9, 20, 17), (40, 33), (2, 70, 66)]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex128])
def test_decompositions(gpu, dtype):
    torch.manual_seed(0)
    batches = [torch.randn(shape, dtype=dtype) for shape in SHAPES]
    tolerance = 1e-4 if dtype == torch.float32 else 1e-11
    check(gpu, decompositions, batches, rtol=tolerance, atol=tolerance)


def test_singular_matrices(gpu):
    def examine(batches: list[Tensor]):
        results: list[Tensor] = []
        for a in batches:
            u, s, vh = torch.linalg.svd(a[:2])
            results += [torch.linalg.cholesky_ex(a)[1], torch.linalg.lu_factor_ex(a[:2])[2], s]
            results += [u * s.unsqueeze(-2) @ vh, u.mT @ u, torch.linalg.eigvalsh(a[:2])]
        return results

    batches = [
        torch.stack([torch.zeros(n, n), torch.ones(n, n), torch.eye(n)]) for n in (4, 12, 66)
    ]
    for a in batches:
        a[2, 2, 2] = NAN
    check(gpu, examine, batches, atol=1e-4)


@pytest.mark.parametrize("size", [4, 66])
def test_failed_decompositions_are_errors(gpu, size):
    def decompose(a: Tensor, which: int):
        if which == 0:
            return torch.linalg.cholesky(a)
        return torch.linalg.eigvalsh(a) if which == 1 else torch.linalg.svdvals(a)

    a = torch.eye(size).repeat(2, 1, 1)
    a[1, 2, 1] = INF
    path = gpu.save(decompose)
    for which, problem in enumerate(["minor of order 3", "non-finite", "non-finite"]):
        gpu.fails(path, a, which, words=["batch element 1", problem], device="cuda")


def test_a_bad_pivot_or_image_is_an_error(gpu):
    def solve(a: Tensor, pivots: Tensor):
        return torch.linalg.lu_solve(a, pivots, a)

    def align(images: Tensor, regions: Tensor):
        return torchvision.ops.roi_align(images, regions, 2)

    how = {"words": ["out of range"], "device": "cuda"}
    gpu.fails(solve, torch.eye(3), torch.tensor([1, 4, 3]).int(), **how)
    for region in [[1.0, 0, 0, 2, 2], [NAN, 0, 0, 2, 2], [0, 0, 0, INF, 2]]:
        gpu.fails(align, torch.ones(1, 1, 4, 4), torch.tensor([region]), **how)


def both_libraries(x: Tensor):
    return torch.fft.rfft(x), torch.linalg.solve(x, x.flip(0)), torch.linalg.svdvals(x)


def test_the_host_does_the_work_of_a_missing_library(stand_in, events, tmp_path):
    x = torch.randn(66, 66) / 66 + torch.eye(66)
    check(stand_in, both_libraries, x, atol=1e-4)
    assert {"cufft", "cusolver"} <= set(events())
    folder = tmp_path / "libraries"
    folder.mkdir()
    for file in Path(stand_in.env["LD_LIBRARY_PATH"]).iterdir():
        # The C library has none of their functions, and hides those that the machine may have.
        is_missing = file.name.startswith(("libcufft", "libcusolver"))
        (folder / file.name).symlink_to(c_library() if is_missing else file)
    stand_in.env["LD_LIBRARY_PATH"] = str(folder)
    check(stand_in, both_libraries, x, atol=1e-4)
    assert not {"cufft", "cusolver"} & set(events())


def c_library():
    with open("/proc/self/maps") as maps:
        return next(line.split()[-1] for line in maps if "/libc.so" in line)


def test_sorts_and_searches(gpu):
    def order(rows: list[Tensor]):
        results: list[Tensor] = []
        for x in rows:
            for descending in [False, True]:
                results += list(x.sort(dim=1, descending=descending, stable=True))
        return results

    def search(sequence: Tensor, x: Tensor):
        return torch.searchsorted(sequence, x), torch.bucketize(x, sequence[0], right=True)

    def best(x: Tensor):
        return x.topk(5), x.topk(9, largest=False), x[:, :300].topk(2)

    check(gpu, best, torch.randperm(5000).view(2, -1).float())
    x = (torch.randn(2, 2500) * 30).round()
    special = x / 7
    special[:, 5:2400:400] = torch.tensor([NAN, -0.0, INF, -INF, -NAN, 1e-7])
    long = [special, special.double(), special.half(), x.long(), x.char(), x > 0]
    short = [special[:, :2048], special.view(-1, 5), special[:, :1], x.char().view(-1, 100)]
    check(gpu, order, long + short, rtol=0, atol=0)
    check(gpu, search, x[:, :99].sort()[0], special.round(), rtol=0, atol=0)


def test_many_values_on_one_target(gpu):
    def scatter(x: Tensor, index: Tensor, values: Tensor):
        spread = index.unsqueeze(1).expand_as(values)
        return x.index_add(0, index, values), x.scatter_reduce(0, spread, values, "amax")

    index = torch.randint(300, (7000,)).where(torch.rand(7000) < 0.3, 256)
    values = torch.randn(7000, 2).mul(100).round()
    check(gpu, scatter, torch.ones(300, 2), index, values, rtol=0, atol=0)


REPEATS = """
import torch
def forward(x, a):
    for _ in range(12):
        y = torch.linalg.solve_ex(a, torch.fft.irfft(torch.fft.rfft(x)).sort(1)[0])[0]
        x.copy_(y.flip(1))
        if bool(x.isnan().any()):
            break
    return x
"""


def test_graphs_hold_transforms_and_small_decompositions(stand_in, events):
    args = torch.randn(8, 8), torch.eye(8) + torch.randn(8, 8) / 30
    result = stand_in.run(REPEATS, *args, device="cuda")
    assert {"replay", "cufft"} <= set(events())
    assert_same(result, stand_in.run(REPEATS, *args), atol=1e-4)


def test_attention_reaches_cublas(stand_in, events):
    source = """
        import torch
        def forward(x):
            return torch.scaled_dot_product_attention(x, x, x)
    """
    stand_in.run(source, torch.randn(1, 2, 128, 64).bfloat16(), device="cuda")
    assert events().count("cublas") == 2


def test_attention_in_half_precision(gpu):
    def attend(q: Tensor, k: Tensor, v: Tensor, mask: Tensor):
        attention = torch.nn.functional.scaled_dot_product_attention
        return (
            attention(q, k, v, mask, enable_gqa=True),
            attention(q, k, v, is_causal=True, enable_gqa=True),
        )

    q = torch.randn(2, 70, 4, 32).half().transpose(1, 2)
    k, v = torch.randn(2, 2, 2, 67, 32).half()
    mask = torch.rand(2, 1, 70, 67) > 0.3
    mask[0, 0, 3] = False
    path = gpu.save(attend)
    results = gpu.run(path, q, k, v, mask, device="cuda")
    expected = pytorch_result(path, (q.float(), k.float(), v.float(), mask))
    for actual, exact in zip(results, expected, strict=True):
        torch.testing.assert_close(actual, exact.half(), rtol=1e-3, atol=1e-3)
