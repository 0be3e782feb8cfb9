"""Zeros' signs, the ends of ranges, and operands of odd forms, exactly as PyTorch has them."""

import itertools

import pytest
import torch
from expressions import check_all, entries
from torch import Tensor

A = "torch.ops.aten"
F = "torch.nn.functional"


def test_signs_of_zeros(rushlight):
    table = f"""
        {F}.avg_pool2d(z, 2); {F}.avg_pool2d(z, 1); {F}.avg_pool2d(z, 3, 1, 1, False, False)
        {F}.avg_pool2d(z, 2, divisor_override=-2); {F}.adaptive_avg_pool2d(z, 1)
        {F}.avg_pool1d(z[0], 2); {F}.avg_pool3d(z.double(), 2); {F}.adaptive_avg_pool2d(z.half(), 3)
        torch.special.i1(z); torch.special.i1e(z); torch.special.modified_bessel_i1(z.double())
    """
    signs = [f"{expression}.signbit()" for expression in entries(table)]
    check_all(rushlight, signs, z=torch.full((1, 2, 4, 4), -0.0))


def test_gates_reach_as_far_as_the_exponential(rushlight):
    def logarithms(x: Tensor):
        return torch.nn.functional.silu(x).neg().double().log(), x.sigmoid().double().log()

    rushlight.check(logarithms, torch.tensor([-87.0, -88.0, -88.7, -90.0, -1000.0]), atol=1e-5)
    rushlight.check(logarithms, torch.tensor([-708.0, -709.0, -709.7, -711.0]).double())


def test_maxima_of_windows_that_are_all_padding(rushlight):
    expressions = [
        f"{F}.max_pool2d(x.to(torch.{dtype}), 2, 1, 1, 3)"
        for dtype in ("uint8", "int8", "int16", "int32", "int64", "float32")
    ]
    check_all(rushlight, expressions, x=torch.ones(1, 1, 2, 2))


def test_resizing_an_infinity_to_the_same_size(rushlight):
    x = torch.randn(2, 3, 7, 8)
    x[0, 1, 3, 4] = float("inf")
    expressions = [
        f"{F}.interpolate({image}, {size}, mode='{mode}')"
        for image in ("x", "x.contiguous(memory_format=torch.channels_last)")
        for size, mode in itertools.product(([7, 8], [7, 13], [4, 8]), ("bilinear", "bicubic"))
    ]
    expressions += [f"{F}.interpolate(x[0], 8, mode='linear')"]
    expressions += [f"{F}.interpolate(x[None], [3, 7, 8], mode='trilinear')"]
    check_all(rushlight, expressions, x=x)


def test_indices_past_the_last_offset(rushlight):
    expressions = [
        f"{A}.embedding_bag({table}, ids, bounds, False, {mode}, False, None, True, {padding})"
        for table in ("w", "w.double()", "w.half()", "w.t().contiguous().t()")
        for mode, padding in itertools.product(range(3), (None, 1))
    ]
    bags = {"ids": torch.tensor([4, 1, 2, 0, 5, 3]), "bounds": torch.tensor([0, 2, 2, 4])}
    check_all(rushlight, expressions, meta=False, w=torch.arange(18.0).view(6, 3), **bags)


def test_sequences_that_look_channels_last(rushlight):
    table = """
        torch.conv1d(mono.mT, w[:, :1].contiguous()); torch.conv1d(x, taps.mT, groups=4)
        torch.conv_transpose1d(x, taps.mT, groups=4); torch.conv1d(x.mT.contiguous().mT, w)
        torch.conv1d(x[:, :1].contiguous(), taps.mT); torch.conv1d(x, w.mT.contiguous().mT)
    """
    shapes = {"mono": (2, 9, 1), "x": (2, 4, 9), "w": (4, 4, 3), "taps": (4, 3, 1)}
    check_all(rushlight, entries(table), **{k: torch.randn(v) for k, v in shapes.items()})


@pytest.mark.parametrize("dtype", [torch.int64, torch.float32])
def test_transforms_of_converted_and_padded_operands(rushlight, dtype):
    calls = ["fft({}, dim=0)", "rfft({}, 8, 0)", "irfft({}, dim=0)", "hfft({}, 8, 0)"]
    calls += ["ihfft({}, 8, 0)", "fft2({})", "ifftn({})", "rfft2({}, [8, 8])"]
    operands = ["x.mT", "x[:, :1].expand(3, 4, 5)", "x[0, 0].expand(3, 4, 5)"]
    expressions = [f"torch.fft.{call.format(x)}" for call in calls for x in operands]
    check_all(rushlight, expressions, x=torch.randint(-2, 3, (3, 4, 5)).to(dtype))


def test_gradients_of_means_of_many_halves(rushlight):
    def gradients(g: Tensor, p: Tensor, y: Tensor):
        return (
            torch.ops.aten.mse_loss_backward(g, p * 64, y, 1),
            torch.ops.aten.binary_cross_entropy_backward(g, p / 64, y),
        )

    args = torch.tensor(1e-4).half(), torch.rand(4096).half() / 2 + 0.25, torch.ones(4096).half()
    exact = tuple(each.half() for each in gradients(*(x.float() for x in args)))
    assert all(each.count_nonzero() == 4096 for each in exact)
    rushlight.check(gradients, *args, expected=exact, rtol=0, atol=6e-8)


def test_cross_entropy_has_a_slope_at_its_bounds(rushlight):
    expressions = [f"{A}.binary_cross_entropy_backward(p + 1, p, y, y + 2, 0)"]
    p, y = torch.tensor([0, 0, 1, 1, 1e-20, 0.3]), torch.tensor([0, 1, 0, 1, 1, 0.6])
    check_all(rushlight, expressions, meta=False, p=p, y=y)


def test_a_shared_coordinate_takes_no_gradient(rushlight):
    def gradient(x: Tensor):
        x = x.clone().requires_grad_()
        result = torch.autograd.grad([torch.pdist(x).sum()], [x])[0]
        assert result is not None
        return result, result[:, 2] == 0

    x = torch.randn(30, 3) + 1000
    x[:, 2], x[1] = 1234.567, x[0] + torch.tensor([1e-4, 0, 0])
    x[1, 2] = x[0, 2]
    rushlight.check(gradient, x)


@pytest.mark.parametrize("mode", ["reflection", "replication"])
def test_gradients_of_uneven_margins(rushlight, mode):
    table = f"""
        {A}.{mode}_pad1d_backward(g[0, 0], g[0, 0, :, :, :5], [4, 0])
        {A}.{mode}_pad2d_backward(g[0], g[0, :, :, :5, :5], [3, 1, 0, 3])
        {A}.{mode}_pad3d_backward(g, g[:, :, :4, :4, :4], [2, 3, 3, 1, 1, 2])
    """
    check_all(rushlight, entries(table), meta=False, g=torch.randn(2, 3, 7, 8, 9))
