"""Operators that slide a window: their values, layouts and argument checks."""

import pytest
import torch
from expressions import check_all, check_refused

LAST = ".contiguous(memory_format=torch.channels_last)"
LAST_3D = ".contiguous(memory_format=torch.channels_last_3d)"
FLOATS = [torch.float32, torch.float64, torch.bfloat16]


def small_integers(*sizes, dtype):
    """Their sums and products are exact in every dtype."""
    return torch.randint(-2, 3, sizes).to(dtype)


@pytest.mark.parametrize("dtype", FLOATS)
def test_convolutions(rushlight, dtype):
    expressions = [
        "torch.conv1d(x[:, :, 0], w[:, :, 0], b, [2], [3], [2], 2)",
        "torch.conv1d(x[0, :2, 0], w[:, :, 0])",
        "torch.conv1d(x[:, 0, :, :4].contiguous().transpose(1, 2), w[:, :, 0], groups=2)",
        "torch.conv1d(x[:, :, 0], w[:, :, 0], b, padding='same', groups=2)",
        "torch.conv2d(x, w, b, [2, 1], [1, 2], [1, 2], 2)",
        f"torch.conv2d(x{LAST}, w, b, groups=2)",
        f"torch.conv2d(x, w{LAST}, None, groups=2)",
        "torch.conv2d(x, w[:4, :1], b[:4], [1], [1], [1], 4)",
        "torch.conv2d(x[0], w, b, padding='same', dilation=[2, 3], groups=2)",
        "torch.conv2d(x[:0], w, b, padding='valid', groups=2)",
        "torch.conv3d(x.view(2, 2, 2, 7, 8), w.unsqueeze(2), b, [1, 2, 1], [1, 0, 1])",
        "torch.conv_transpose1d(x[:, :, 0], w[:4, :, 0], b[:4], [3], [1], [2], 2, [2])",
        "torch.conv_transpose2d(x, w[:4], b[:2], [2, 3], [1, 0], [1, 2])",
        f"torch.conv_transpose2d(x{LAST}, w[:4], None, [2, 2], groups=4)",
        "torch.conv_transpose3d(x.view(4, 2, 7, 8), w[:4].unsqueeze(2), b[:2], [2, 1, 2])",
        "torch.convolution(x, w, b, [1, 1], [0, 0], [1, 1], False, [0, 0], 2)",
    ]
    x, w, b = (small_integers(*s, dtype=dtype) for s in ([2, 4, 7, 8], [6, 2, 3, 2], [6]))
    check_all(rushlight, expressions, x=x, w=w, b=b)


@pytest.mark.parametrize("dtype", FLOATS[:2])
def test_pools(rushlight, dtype):
    expressions = []
    for image in ("x", f"x{LAST}", "x[0]", "x[:0]"):
        expressions += [
            f"torch.max_pool2d({image}, [3, 2], [2, 3], [1, 1], [2, 1], True)",
            f"torch.max_pool2d({image}, [2])",
            f"torch._C._nn.max_pool2d_with_indices({image}, [3, 3], [2, 2], [1, 1])",
            f"torch._C._nn.avg_pool2d({image}, [3, 4], [2, 3], [1, 2], True)",
            f"torch._C._nn.avg_pool2d({image}, [3, 4], [2, 3], [1, 2], True, False)",
            f"torch._C._nn.avg_pool2d({image}, [7, 2])",
            f"torch._C._nn.avg_pool2d({image}, [2, 2], divisor_override=3)",
            f"torch._C._nn.adaptive_avg_pool2d({image}, [3, 11])",
            f"torch._C._nn.adaptive_avg_pool2d({image}, [1, 1])",
            f"torch._C._nn.adaptive_max_pool2d({image}, [3, 5])",
        ]
    for line in ("x[0]", "x[0].transpose(1, 2)", "x[0, 0]"):
        expressions += [
            f"torch.max_pool1d({line}, [3], [2], [1], [1], True)",
            f"torch.max_pool1d_with_indices({line}, [2], [1], [1], [3])",
            f"torch.avg_pool1d({line}, [3], [2], [1])",
            f"torch.adaptive_avg_pool1d({line}, [3])",
            f"torch.adaptive_max_pool1d({line}, [3])",
        ]
    for volume in ("x", "x.view(2, 2, 2, 7, 8)", f"x.view(2, 2, 2, 7, 8){LAST_3D}"):
        expressions += [
            f"torch.max_pool3d({volume}, [2, 3, 2], [1, 2, 3], [1, 1, 0])",
            f"torch._C._nn.max_pool3d_with_indices({volume}, [2, 2, 2])",
            f"torch._C._nn.adaptive_avg_pool3d({volume}, [3, 2, 5])",
            f"torch._C._nn.avg_pool3d({volume}, [2, 3, 2], [1, 2, 3], [1, 1, 0], True, False)",
            f"torch._C._nn.adaptive_max_pool3d({volume}, [3, 2, 5])",
        ]
    check_all(rushlight, expressions, x=small_integers(2, 4, 7, 8, dtype=dtype))


def test_maxima_of_nan_and_infinity(rushlight):
    x = torch.randn(1, 2, 6, 6)
    x[0, 0] = -torch.inf
    x[0, 1, 2, 2:4] = torch.nan
    expressions = [
        "torch.max_pool2d(x, [3, 3], [2, 2], [1, 1])",
        "torch._C._nn.max_pool2d_with_indices(x, [3, 3], [2, 2], [1, 1])",
        "torch._C._nn.adaptive_max_pool2d(x, [3, 3])",
        "torch.max_pool2d(x[:, :, :1, :1], [2, 2], [1, 1], [1, 1], [2, 2])",
    ]
    check_all(rushlight, expressions, x=x)


def test_padding(rushlight):
    expressions = [
        f"torch._C._nn.pad({image}, {amounts}, '{mode}')"
        for mode in ("constant", "reflect", "replicate", "circular")
        for image, amounts in [
            ("x", [2, 1, 3, 0]),
            (f"x{LAST}", [1, 1, 2, 2]),
            ("x", [-2, 2, 1, -1]),
            ("x", [0, 0, 0, 0]),
            ("x", [1, 0, 0, 1, 1, 2]),
            ("x[0].transpose(1, 2)", [0, 3]),
            ("x[0, 0].long()", [4, -1]),
            ("x[:0]", [1, 1, 1, 1]),
        ]
    ]
    expressions += [
        "torch._C._nn.pad(x, [1, 0, 0, 0, 0, 0, 2, -1], value=2.5)",
        "torch._C._nn.pad(x.transpose(0, 3), [-1, 0])",
        "torch._C._nn.pad(x[0], [-6, 8], 'replicate')",
        "torch._C._nn.pad(x[0], [4, -6], 'reflect')",
        "torch._C._nn.pad(x, [0, 0]).zero_()",
    ]
    check_all(rushlight, expressions, x=torch.randn(2, 3, 4, 5))


def test_rearranging(rushlight):
    expressions = [
        call.format(image)
        for image in ("x", f"x{LAST}", "x[0]")
        for call in (
            "torch.pixel_shuffle({}, 2)",
            "torch.pixel_unshuffle({}, 3)",
            "torch.channel_shuffle({}, 2)",
            "torch.pixel_shuffle({}, 1).zero_()",
            "torch._C._nn.im2col({}, [2, 3], [2, 1], [1, 0], [1, 2])",
            "torch._C._nn.im2col({}, [1, 1], [1, 1], [0, 0], [1, 1]).zero_()",
        )
    ]
    expressions.append("torch._C._nn.col2im(x[0], [4, 3], [2, 3], [1, 1], [0, 1], [1, 1])")
    check_all(rushlight, expressions, x=torch.randn(2, 8, 6, 9))


def test_bad_arguments(rushlight):
    refusals = {
        "torch.conv2d(x, w[:, :3])": "channels",
        "torch.conv2d(x, w.double())": "same dtype",
        "torch.conv2d(x, w, w[0, 0, 0])": "bias",
        "torch.conv2d(x[0, 0], w)": "unbatched",
        "torch.conv2d(x, w, None, [0, 1])": "stride",
        "torch.conv2d(x, w, None, [1, 1], [-1, 0])": "negative",
        "torch.conv2d(x, w, None, [1, 1], [0, 0], [4, 4])": "greater than the padded input",
        "torch.conv2d(x, w, None, [2, 2], 'same')": "strided",
        "torch.conv_transpose2d(x, w[:4], None, [2, 2], [0, 0], [2, 0])": "output padding",
        "torch.max_pool2d(x, [2, 2], [1, 1], [2, 2])": "at most half",
        "torch.max_pool2d(x[:, :0], [2, 2])": "empty",
        "torch._C._nn.avg_pool2d(x, [2, 2], divisor_override=0)": "divisor",
        "torch._C._nn.adaptive_avg_pool2d(x, [-1, 2])": "negative",
        "torch._C._nn.pad(x, [5, 0, 0, 0], 'reflect')": "less than the size",
        "torch._C._nn.pad(x, [6, 0, 0, 0], 'circular')": "more than once",
        "torch._C._nn.pad(x, [1, 1], 'replicate')": "3D",
        "torch._C._nn.pad(x, [-3, -3])": "removes more",
        "torch._C._nn.pad(x, [1])": "even",
        "torch._C._nn.pad(x, [1, 1], 'mirror')": "mirror",
    }
    check_refused(rushlight, refusals, x=torch.randn(2, 4, 5, 5), w=torch.randn(6, 4, 3, 3))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_transposed_layers_with_few_outputs(rushlight, dtype):
    def layers(x, w, b):
        return [
            torch.conv_transpose2d(x, w[:, :, :4, :4], b, 2, 1),
            torch.conv_transpose2d(x, w[:, :, :3, :3], b, 2, 1, 1),
            torch.conv_transpose2d(x, w, None, [1, 2], [4, 6], [0, 1], 2, [2, 1]),
            torch.conv_transpose2d(x, w[:, :1, :3], None, 3, [0, 2], [2, 1]),
            torch.conv_transpose1d(x[:, :, 0], w[:, :, 0], b, 4, 2, 3),
        ]

    sizes = (2, 32, 5, 37), (32, 3, 5, 7), (3,)
    rushlight.check(layers, *(torch.randn(each, dtype=dtype) / 4 for each in sizes), meta=True)


def test_volumes_whose_window_goes_only_in_depth(rushlight):
    def layers(x, w, b):
        last = x.contiguous(memory_format=torch.channels_last_3d)
        return [
            torch.conv3d(x, w, b, 1, [1, 0, 0]),
            torch.conv3d(last, w, None, [2, 1, 1], [3, 0, 0], [2, 1, 1]),
            torch.conv3d(x[..., 1:], w[:, :3], b, 1, 0, 1, 2),
        ]

    sizes = (2, 6, 7, 5, 4), (18, 6, 3, 1, 1), (18,)
    rushlight.check(layers, *(torch.randn(each) / 4 for each in sizes), meta=True)
