"""The library functions that source programs get from the prelude, against eager PyTorch."""

import textwrap
from itertools import product

import pytest
import torch
from harness import map_tensors

IMPORTS = """\
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.utils import rnn
"""


def program(expressions: str, names) -> str:
    """Its result maps each line of `expressions` to the tensor that the line gives."""
    lines = textwrap.dedent(expressions).strip().splitlines()
    items = "".join(f"        {line!r}: {line},\n" for line in lines)
    return f"{IMPORTS}def forward({', '.join(names)}):\n    return {{\n{items}    }}\n"


def compare_source(rushlight, source: str, *args, **how) -> None:
    scope = {}
    exec(source, scope)
    expected = scope["forward"](*map_tensors(args, torch.clone))
    rushlight.check(source, *args, expected=map_tensors(expected, lambda tensor: tensor), **how)


def compare(rushlight, expressions: str, **inputs) -> None:
    compare_source(rushlight, program(expressions, inputs), *inputs.values())


@pytest.mark.filterwarnings("ignore:Implicit dimension")
def test_activations(rushlight):
    plain = "relu relu6 selu silu mish hardswish hardsigmoid elu celu leaky_relu hardtanh"
    lines = [f"F.{name}(x * 1{flag})" for name in plain.split() for flag in ["", ", inplace=True"]]
    others = "logsigmoid softsign tanhshrink softmax softmin log_softmax gelu glu sigmoid tanh"
    lines += [f"F.{name}(x)" for name in others.split()]
    dropouts = "dropout dropout1d dropout3d alpha_dropout feature_alpha_dropout"
    lines += [f"F.{name}(x, 0.3, False)" for name in dropouts.split()]
    lines += ["F.softmax(x, -1, dtype=torch.float64)", "F.threshold(x, 0.5, 9.0, True)", "x"]
    compare(rushlight, "\n".join(lines), x=4 * torch.randn(2, 3, 4))


def test_pooling(rushlight):
    expressions = """
        F.max_pool1d(x[0], 3, 2, 1)
        F.max_pool2d(x, (2, 3), ceil_mode=True)
        F.max_pool2d(x, 2, dilation=2, return_indices=True)[1]
        F.max_pool3d(x, 2, [1, 2, 1])
        F.adaptive_max_pool1d(x[0], 4, True)[1]
        F.adaptive_max_pool2d(x, (2, 3))
        F.adaptive_avg_pool2d(x, 2)
        F.lp_pool1d(x[0].abs(), 3.0, 2)
        F.lp_pool2d(x, 2, (2, 3), 1)
        F.max_unpool1d(F.max_pool1d(x[0], 2), F.max_pool1d(x[0], 2, return_indices=True)[1], 2)
        F.max_unpool2d(x[..., :1, :1], x[..., :1, :1].gt(0).long(), 2, output_size=[3, 2])
    """
    compare(rushlight, expressions, x=torch.randn(1, 2, 7, 6))


def test_resampling(rushlight):
    expressions = """
        F.interpolate(x, scale_factor=1.7)
        F.interpolate(x, scale_factor=1.7, mode="bilinear")
        F.interpolate(x, scale_factor=(1.7, 0.5), mode="bilinear", recompute_scale_factor=True)
        F.interpolate(x, (3, 9), mode="bicubic", align_corners=True)
        F.interpolate(x, 3, mode="nearest-exact")
        F.interpolate(x, x.shape[1:3], mode="area")
        F.interpolate(x, scale_factor=0.5, mode="area")
        F.interpolate(x[0], [4], mode="linear")
        F.interpolate(x[None], 3, mode="trilinear")
        F.grid_sample(x, F.affine_grid(theta, [1, 2, 3, 3], True), "nearest", "reflection", True)
        F.fold(F.unfold(x, 2, padding=1), (5, 6), 2, padding=1)
        F.pad(x, (1, 2, 0, 1), mode="reflect")
    """
    compare(rushlight, expressions, x=torch.randn(1, 2, 5, 6), theta=torch.randn(1, 2, 3))


def test_normalization_and_embeddings(rushlight):
    expressions = """
        F.batch_norm(x, mean, mean.abs() + 1, training=True)
        mean
        F.instance_norm(x, weight=mean)
        F.layer_norm(x, (5,))
        F.group_norm(x, 2, mean, eps=0.1)
        F.local_response_norm(x, 2, alpha=0.5)
        F.local_response_norm(x[None], 3, 1.0, 0.5, 2.0)
        F.normalize(x, 1.0, -1)
        F.embedding(ids, x[0], padding_idx=-1)
        F.embedding_bag(ids, x[0], padding_idx=0)
        F.embedding_bag(ids, x[0], mode="sum", per_sample_weights=x[:2, 0, :3])
        F.embedding_bag(ids.view(-1), x[0], torch.tensor([0, 2]), mode="max")
        F.embedding(ids, x[1] * 1, max_norm=0.5)
    """
    ids = torch.tensor([[0, 3, 1], [2, 2, 0]])
    compare(rushlight, expressions, x=torch.randn(3, 4, 5), mean=torch.randn(4), ids=ids)


@pytest.mark.filterwarnings("ignore:size_average")
def test_losses(rushlight):
    expressions = """
        F.l1_loss(x, y, reduction="none")
        F.l1_loss(x, y, weight=y)
        F.mse_loss(x, y, size_average=False)
        F.mse_loss(x, y, reduce=False, weight=y)
        F.smooth_l1_loss(x, y, beta=0.3)
        F.huber_loss(x, y, "sum", 0.4)
        F.huber_loss(x, y, weight=y)
        F.nll_loss(x, labels, y[0], ignore_index=1)
        F.cross_entropy(x, labels, label_smoothing=0.2)
        F.binary_cross_entropy(x.sigmoid(), y, y[0])
        F.binary_cross_entropy_with_logits(x, y, pos_weight=y[0])
        F.kl_div(x, y, reduction="batchmean", log_target=True)
        F.poisson_nll_loss(x, y)
        F.soft_margin_loss(x, y.round() * 2 - 1)
        F.hinge_embedding_loss(x, y.round() * 2 - 1, 0.5)
        F.margin_ranking_loss(x, y, y.round() * 2 - 1, 0.1)
        F.cosine_embedding_loss(x, y, y[:, 0].round() * 2 - 1)
        F.triplet_margin_loss(x, y, -y, swap=True)
        F.multilabel_soft_margin_loss(x, y.round(), y[0])
    """
    labels = torch.tensor([3, 1, 0])
    compare(rushlight, expressions, x=torch.randn(3, 4), y=torch.rand(3, 4), labels=labels)


def test_functions_of_torch(rushlight):
    expressions = """
        torch.norm(x)
        torch.norm(x, dim=1)
        torch.norm(x, 1, [0, 1], True)
        torch.norm(x, p="fro", dtype=torch.float64)
        torch.cdist(x, x[:2] + 1, 1.0)
        torch.tensordot(x, x.t(), 1)
        torch.tensordot(x, x, ([1], [1]))
        torch.unique(ids)
        torch.unique(ids, return_counts=True)[1]
        torch.unique(ids, return_inverse=True)[1]
        torch.unique_consecutive(ids, True, True)[2]
    """
    compare(rushlight, expressions, x=torch.randn(3, 4), ids=torch.tensor([3, 3, 1, 7, 3]))


@pytest.mark.filterwarnings("ignore:A window was not", "ignore:The length of", "ignore:stft with")
def test_fourier_transforms(rushlight):
    lengths = product(["fft", "ifft", "rfft", "irfft"], [1, 2, 7, 64, 90])
    lines = [f"torch.fft.{name}(x, {length})" for name, length in lengths]
    expressions = """
        torch.fft.fft(z, dim=0, norm="ortho")
        torch.fft.irfft(z, dim=1, norm="forward")
        torch.fft.rfft((x * 9).long(), norm="forward")
        torch.stft(x, 16, return_complex=True)
        torch.stft(x[0], 15, 4, 9, window, pad_mode="constant", return_complex=False)
        torch.stft(x, 16, 3, 9, window, False, "reflect", True, False, True)
        torch.stft(x, 16, 3, 9, window, center=False, return_complex=True, align_to_window=True)
        torch.stft(z[0], 4, 2, return_complex=True)
        torch.istft(z, 16)
        torch.istft(z[0, :5], 9, 3, 9, window, normalized=True, length=40)
        torch.istft(z[0], 17, 3, 9, window, length=18)
        torch.istft(z, 9, 2, window=window, center=False, length=11)
        torch.istft(z, 9, 2, window=window, return_complex=True)
    """
    lines += textwrap.dedent(expressions).strip().splitlines()
    x, z = torch.randn(2, 70).double(), torch.randn(2, 9, 6, dtype=torch.complex128)
    source = program("\n".join(lines), ["x", "z", "window"])
    compare_source(rushlight, source, x, z, torch.rand(9).double() + 0.5, meta=True)


def test_random_functions(rushlight):
    expressions = """
        F.dropout(x)
        F.dropout1d(x[0], 0.3)
        F.dropout2d(x[None] * 1, 0.3, inplace=True)
        F.gumbel_softmax(x, 0.5, hard=True, dim=1)
        torch.nn.init.ones_(x * 1)
        torch.nn.init.xavier_uniform_(x * 1, 2.0)
        torch.nn.init.xavier_normal_(x[0] * 1)
    """
    seeded = program(expressions, "x").replace("return", "torch.manual_seed(1)\n    return")
    compare_source(rushlight, seeded, torch.randn(3, 4, 5))


def test_grad_modes(rushlight):
    source = """
def forward():
    seen = [torch.is_grad_enabled()]
    with torch.no_grad():
        seen.append(torch.is_grad_enabled())
        with torch.enable_grad():
            seen.append(torch.is_grad_enabled())
        seen.append(torch.is_grad_enabled())
    with torch.set_grad_enabled(False):
        seen.append(torch.is_grad_enabled())
    with torch.autocast("cpu", enabled=False):
        seen.append(torch.is_grad_enabled())
    return seen
"""
    compare_source(rushlight, IMPORTS + source)


def test_packed_sequences(rushlight):
    source = """
def forward(x, lengths):
    packed = rnn.pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
    items = rnn.unpack_sequence(packed)
    padded = rnn.pad_packed_sequence(packed, False, -1.0, 6), rnn.pad_sequence(items, True, 2.0)
    moves = [packed.cpu(), packed.float(), packed.to(x), packed.double()]
    same = [(m.data is packed.data, m.batch_sizes is packed.batch_sizes) for m in moves]
    casts = packed.half(), packed.char(), packed.to(dtype=torch.int64), packed.to("meta")
    return padded, same, casts, rnn.pack_sequence(items, False), packed.is_cuda
"""
    compare_source(rushlight, IMPORTS + source, 9 * torch.randn(3, 5, 2), torch.tensor([2, 5, 3]))


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("F.mse_loss(x, x, reduction='most')", ["most", "reduction"]),
        ("F.interpolate(x)", ["size", "scale_factor"]),
        ("F.interpolate(x, 2, align_corners=True)", ["align_corners", "nearest"]),
        ("F.batch_norm(x[..., :1], None, None, training=True)", ["more than 1 value"]),
    ],
)
def test_bad_arguments(rushlight, expression, words):
    rushlight.fails(program(expression, "x"), torch.ones(1, 2, 3), words=words)
