"""Reductions, scans, softmax, norms and distances, at sizes where their kernels change method."""

import math

import pytest
import torch
import torch.nn.functional as F
from torch import Tensor

# Short and long rows, narrow and wide columns, and lines that are cut into blocks.
MATRICES = [
    (1, 1),
    (37, 2),
    (150, 3),
    (19, 4),
    (70, 11),
    (5, 23),
    (18, 24),
    (9, 65),
    (3, 1100),
    (300, 131),
    (2, 33001),
]
FLOATS = [torch.float32, torch.float64, torch.float16, torch.bfloat16]
INTEGERS = [torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.bool]


def whole_numbers(sizes, dtype):
    """With many ties, and with sums that no order of addition rounds."""
    if dtype == torch.bool:
        return torch.rand(sizes) < 0.9
    if dtype.is_floating_point:
        return torch.randint(-3, 4, sizes).to(dtype)
    limits = torch.iinfo(dtype)
    return torch.randint(limits.min, limits.max, sizes, dtype=dtype)


def spoiled(x):
    x = x.clone()
    for value in (math.nan, math.inf, -math.inf, math.nan):
        x.view(-1)[torch.randint(x.numel(), ())] = value
    return x


def layouts(x):
    return [x, x.permute(3, 1, 0, 2), x[:, :, 1:, 1:], x[..., ::2], x[:1].expand_as(x)]


def along_each(xs: list[Tensor]):
    results: list[Tensor] = []
    for x in xs:
        results += [x.sum(), x.max(), x.min(), x.any(), x.all()]
        ordered = x.to(torch.uint8) if x.dtype == torch.bool else x
        for dim in range(2):
            results += [x.sum(dim), x.amax(dim), x.amin(dim), x.any(dim), x.all(dim)]
            results += [ordered.argmax(dim), ordered.argmin(dim), x.max(dim)[1], x.cumsum(dim)]
            results += [torch.cummin(x, dim)[0]]
    return results


@pytest.mark.parametrize("dtype", FLOATS + INTEGERS, ids=str)
def test_exact_reductions(rushlight, dtype):
    xs = [whole_numbers(sizes, dtype) for sizes in MATRICES]
    if dtype in FLOATS[:2]:
        xs += [spoiled(x) for x in xs] + [torch.full((30, 70), -math.inf, dtype=dtype)]
    elif dtype.is_floating_point:
        # PyTorch rounds the parts of a long sum to these types.
        xs = [(x * (torch.rand(x.shape) < 300 / x.numel())) for x in xs] + [spoiled(xs[7])]
    rushlight.check(along_each, xs, rtol=0, atol=0, reshapes=False)


def test_every_half_is_widened_exactly(rushlight):
    def greatest(x: Tensor):
        return x.expand(2, -1).amax(0)

    bits = torch.arange(-(2**15), 2**15).to(torch.int16)
    rushlight.check(greatest, bits.view(torch.float16), rtol=0, atol=0, reshapes=False)


def test_products_and_empty_lines(rushlight):
    def products(xs: list[Tensor]):
        return [[[x.prod(d), x.cumprod(d), x.sum(d), x.all(d)] for d in [0, 1]] for x in xs]

    xs = [1 + torch.randn(sizes) / 100 for sizes in [*MATRICES[:-1], (0, 1500), (3, 0)]]
    odd = [torch.randint(-9, 9, x.shape) * 2 + 1 for x in xs]
    rushlight.check(products, xs + odd + [x.double() for x in xs], reshapes=False)


@pytest.mark.parametrize("dtype", FLOATS[:3], ids=str)
def test_several_dimensions_in_any_layout(rushlight, dtype):
    def over_sets(xs: list[Tensor]):
        results: list[Tensor] = []
        for x in xs:
            for dims in [[0], [1], [3], [0, 2], [1, 3], [2, 3], [0, 2, 3], [0, 1, 2, 3]]:
                variance, mean = torch.var_mean(x, dims)
                results += [x.sum(dims), x.amin(dims), variance, mean, x.argmax(dims[0])]
                results += [torch.linalg.vector_norm(x, order, dims) for order in [1, 2]]
        return results

    xs = layouts(whole_numbers((3, 5, 4, 7), dtype)) + layouts(whole_numbers((2, 3, 9, 35), dtype))
    rushlight.check(over_sets, xs, meta=True, reshapes=False)


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
def test_variance_far_from_zero_and_from_one(rushlight, dtype):
    def spreads(xs: list[Tensor]):
        return [[x.std(), x.std(0), x.std(1)] for x in xs]

    xs = [torch.randn(sizes, dtype=dtype) for sizes in MATRICES[1:]]
    changed = [
        y for x in xs for y in (x.round() + 1e4, x * 1e25, x * 1e-25, x * 0 + 0.5, spoiled(x))
    ]
    rushlight.check(spreads, changed, atol=0, reshapes=False)


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
def test_softmax(rushlight, dtype):
    def shares(xs: list[Tensor]):
        return [[[x.softmax(d), x.log_softmax(d)] for d in range(x.dim())] for x in xs]

    xs = [torch.randn(sizes, dtype=dtype) * 5 for sizes in [*MATRICES, (2, 21, 17, 19)]]
    masked = [x.masked_fill(x < 0, -math.inf) for x in xs]
    rushlight.check(shares, xs + masked + [spoiled(x) for x in xs], meta=True, reshapes=False)


def test_softmax_reaches_the_subnormals(rushlight):
    def logarithms(x: Tensor):
        return x.softmax(0).log(), x.repeat(20).softmax(0)[0]

    rushlight.check(logarithms, torch.tensor([0, -80, -90, -200.0]), reshapes=False)


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
def test_row_norms(rushlight, dtype):
    def norms(xs: list[Tensor]):
        results: list[Tensor] = []
        for x in xs:
            shape, weight = [x.size(1)], x[0].cos()
            results += [F.layer_norm(x, shape), F.layer_norm(x, shape, weight, weight)]
            results += [torch.rms_norm(x, shape), torch.rms_norm(x, shape, weight)]
        return results

    xs = [torch.randn(sizes, dtype=dtype) for sizes in MATRICES]
    outliers = [x.index_fill(1, torch.tensor(0), 300) for x in xs[3:]]
    rushlight.check(norms, xs + outliers + [spoiled(xs[7])], atol=1e-4, reshapes=False)


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
def test_channel_norms(rushlight, dtype):
    def norms(xs: list[Tensor], w: Tensor):
        return [
            [
                F.group_norm(x, 3, w, w),
                F.group_norm(x, 6),
                F.instance_norm(x),
                F.instance_norm(x, weight=w),
                F.batch_norm(x, None, None, w, w, training=True),
            ]
            for x in xs
        ]

    xs = [torch.randn(sizes, dtype=dtype) + 3 for sizes in [(5, 6, 2, 3), (2, 6, 90, 70)]]
    xs += [x.contiguous(memory_format=torch.channels_last) for x in xs]
    rushlight.check(norms, xs, torch.randn(6, dtype=dtype), atol=1e-4, reshapes=False)


@pytest.mark.parametrize("dtype", FLOATS[:2], ids=str)
def test_distances(rushlight, dtype):
    def distances(pairs: list[tuple[Tensor, Tensor]]):
        results: list[Tensor] = []
        for a, b in pairs:
            for order in [1.0, 2.0, math.inf]:
                results += [torch.cdist(a, b, order, "donot_use_mm_for_euclid_dist")]
                results += [torch.pdist(b.flatten(0, -2), order)]
        return results

    sizes = [
        ((1, 1), (1, 1)),
        ((7, 3), (300, 3)),
        ((261, 17), (65, 17)),
        ((2, 50), (9, 50)),
        ((5, 515), (131, 515)),
        ((2, 1, 6, 4), (3, 19, 4)),
    ]
    pairs = [(torch.randn(a, dtype=dtype), torch.randn(b, dtype=dtype)) for a, b in sizes]
    rushlight.check(distances, pairs, meta=True, reshapes=False)


def test_in_bands_with_their_neighbours(rushlight):
    def steps(x: Tensor):
        return (
            (x + 1).softmax(2).sqrt(),
            (x + 2).var(2).sqrt(),
            (x + 3).norm(2, [2, 3]),
            F.group_norm(x + 4, 2, x[0, :, 0, 0], None).relu(),
            torch.rms_norm(x + 5, [30]).relu(),
        )

    rushlight.check(steps, torch.randn(101, 4, 9, 30))


def test_threads_do_not_change_the_bits(rushlight):
    def totals(x: Tensor):
        return x.sum(), x.sum(0), x.var(), x.var(0), x.norm(), x.argmax()

    x = torch.randn(3000, 301)
    one, three = (rushlight.run(totals, x, options=["--threads", n]) for n in "13")
    assert all(torch.equal(a, b) for a, b in zip(one, three))
