"""Decomposed operators reach the kernels of the whole ones, and near misses keep their meaning."""

import pytest
import torch
import torch.nn.functional as F
from exporting import ANY, Applied, both_forms, export
from harness import assert_same
from torch import nn, randn
from torch.ao.quantization.fx import _decomposed  # noqa: F401


def check_core(rushlight, model, *args, sizes=None, **how):
    """Gives the decomposed program's optimized graph, and its plans."""
    path = rushlight.save(export(model, *args, sizes=sizes).run_decompositions())
    rushlight.check(path, *args, **how)
    return rushlight.graph(path) + rushlight.plan(path, *args)


def test_a_transformer_layer(rushlight):
    layer = nn.TransformerEncoderLayer(16, 2, 32, activation="gelu", batch_first=True)
    graph = check_core(rushlight, layer, randn(2, 5, 16), sizes=({0: ANY, 1: ANY},), meta=True)
    assert "scaled_dot_product_attention" in graph and "linear, gelu" in graph
    assert not any(f"aten::{name}" in graph for name in ("bmm", "addmm", "native_", "softmax"))


@pytest.mark.parametrize("mask", ["causal", "bool", "added", "wide"])
def test_attention(rushlight, mask):
    def attend(q, k, v, allowed):
        masks = {"bool": allowed, "added": allowed.float(), "wide": allowed.expand(2, 3, 4, 6)}
        return F.scaled_dot_product_attention(q, k, v, masks.get(mask), is_causal=mask == "causal")

    allowed = torch.rand(4, 6) < 0.6
    allowed[1] = False
    graph = check_core(
        rushlight, attend, randn(2, 3, 4, 8), randn(2, 3, 6, 8), randn(2, 3, 6, 8), allowed
    )
    assert "scaled_dot_product_attention" in graph and "arange" not in graph


def test_a_convolutional_block(rushlight):
    block = nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.Hardswish(), nn.MaxPool2d(2))
    block.extend(
        [nn.GroupNorm(2, 8), nn.Dropout(), nn.SiLU(), nn.AdaptiveAvgPool2d(1), nn.Softplus()]
    )
    graph = check_core(rushlight, block, randn(2, 3, 12, 12), meta=True)
    assert "convolution, batch_norm, hardswish" in graph and "silu" in graph and "softplus" in graph
    assert not any(f"aten::{name}" in graph for name in ("clone", "max_pool2d_with", "native_"))


@pytest.mark.parametrize("options", [{"bidirectional": True, "num_layers": 2}, {"bias": False}])
def test_an_lstm(rushlight, options):
    graph = check_core(rushlight, nn.LSTM(4, 6, batch_first=True, **options), randn(3, 5, 4))
    assert "aten::lstm" in graph and "sigmoid" not in graph


def test_the_frames_of_an_unrolled_loop_share_a_product(rushlight):
    def recur(inputs, states, frames):
        state = frames.new_zeros(1, 8)
        for frame in frames:
            state = (inputs(frame) + states(state)).tanh()
        return state

    model = Applied(recur, nn.Linear(4, 8), nn.Linear(8, 8))
    assert "products of all frames" in check_core(rushlight, model, randn(6, 1, 4))


def test_near_misses(rushlight):
    def almost(x, w, b):
        regrouped = torch.addmm(b, x.view(6, 4), w).view(3, 2, 5)
        split = (x.view(6, 4) @ w).view(2, 15)
        batches = torch.bmm(x.view(3, 2, 4), x.view(3, 4, 2)).view(1, 3, 4)
        rows = torch.addmm(b.expand(6, 5) * 2, x.view(6, 4), w, alpha=2).view(2, 3, 5)
        gated = x * (x + 1).sigmoid(), (x * 2) * (x + 3).clamp(min=0).clamp(max=6) / 6
        return regrouped, split, batches, rows, gated, x.clone(), x.transpose(0, 1).contiguous()

    check_core(rushlight, almost, randn(2, 3, 4), randn(4, 5), randn(5))


@pytest.mark.parametrize("dtype", [torch.int64, torch.complex64, torch.bfloat16])
def test_products_of_other_dtypes(rushlight, dtype):
    def products(x, w, b):
        return x[0].mm(w), torch.addmm(b, x[0], w), x @ w + b, x.transpose(0, 1) @ w

    check_core(
        rushlight, products, *((randn(*sizes) * 3).to(dtype) for sizes in [(2, 3, 4), (4, 5), (5,)])
    )


class Quantized(nn.Module):
    """What PT2E's `convert` makes of a small network. With powers of two, its sums are exact."""

    def __init__(self, dtype):
        super().__init__()
        self.least = torch.iinfo(dtype).min
        self.codes = (self.least, self.least + 255, dtype)
        for name, sizes in {"first": (8, 3, 3, 3), "second": (8, 8, 1, 1), "last": (4, 8)}.items():
            self.register_buffer(name, torch.randint(-127, 128, sizes, dtype=torch.int8))
        self.register_buffer("scales", 2.0 ** -torch.randint(7, 10, (8,)))
        self.register_buffer("zeros", torch.zeros(8, dtype=torch.int64))

    def rounded(self, x, scale, zero_point):
        how = (scale, self.least + zero_point, *self.codes)
        ops = torch.ops.quantized_decomposed
        return ops.dequantize_per_tensor(ops.quantize_per_tensor(x, *how), *how)

    def forward(self, x):
        ops, signed = torch.ops.quantized_decomposed, (-127, 127, torch.int8)
        first, second = (
            ops.dequantize_per_channel(each, self.scales, self.zeros, 0, *signed)
            for each in (self.first, self.second)
        )
        x = self.rounded(F.conv2d(self.rounded(x, 2**-5, 121), first, padding=1).relu_(), 2**-4, 0)
        x = self.rounded(F.max_pool2d(x, 2), 2**-4, 0)
        y = self.rounded(F.conv2d(x, second), 2**-5, 100)
        y = self.rounded(F.hardtanh_(y, 0, 6), 2**-5, 100).add_(x)
        scale, zero_point = ops.choose_qparams.tensor(y, *self.codes[:2], 1e-4, self.codes[2])
        how = (scale, zero_point, *self.codes)
        rows = ops.quantize_per_tensor.tensor(y.sum((2, 3)) / 16, *how)
        last = ops.dequantize_per_tensor(self.last, 2**-7, 0, *signed)
        return y, F.linear(ops.dequantize_per_tensor.tensor(rows, *how), last)


@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8])
def test_quantized_layers_work_on_codes(rushlight, dtype):
    # Many of these lie halfway between two codes.
    x = torch.randint(-200, 200, (2, 3, 8, 8)) / 64
    for program in both_forms(Quantized(dtype), x):
        path = rushlight.save(program)
        rushlight.check(path, x)
        graph = rushlight.command("inspect", path, "--graph").stdout
        assert graph.count("quantized_decomposed::conv2d") == 2 and "hardtanh" not in graph
        assert "quantized_decomposed::linear" in graph


def test_other_quantized_conversions(rushlight):
    def convert(x, scales):
        ops, codes = torch.ops.quantized_decomposed, (-128, 127, torch.int8)
        tokens = ops.choose_qparams_per_token_asymmetric(x, torch.int8)
        groups = (scales, torch.ones(4, 2), -8, 7, torch.int8, 3)
        channels = (scales[:, 0], torch.arange(4), 0, *codes)
        return [
            ops.dequantize_per_token(
                ops.quantize_per_token(x, *tokens, *codes), *tokens, *codes, torch.float32
            ),
            ops.dequantize_per_channel_group(
                ops.quantize_per_channel_group(x, *groups), *groups, torch.float32
            ),
            ops.dequantize_per_channel(ops.quantize_per_channel(x, *channels), *channels),
            ops.quantize_per_tensor(x, 1e-3, 7, -(2**15), 2**15 - 1, torch.int16),
            ops.choose_qparams_symmetric.tensor(x, -128, 127, 1e-4, torch.int8),
            ops.choose_qparams_per_token(x, torch.int8),
        ]

    args = randn(4, 6), torch.rand(4, 2) / 4 + 0.1
    assert_same(rushlight.run(export(convert, *args), *args), convert(*args))
