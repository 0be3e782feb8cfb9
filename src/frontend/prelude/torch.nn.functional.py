"""Normalization and embeddings, and the names from the other parts of torch.nn.functional.

A function that is not here, such as `conv2d` or `pad`, is the operator of its name.
"""

from typing import Optional

from torch import Tensor
from torch.nn.functional._activation import *
from torch.nn.functional._attention import multi_head_attention_forward
from torch.nn.functional._fractional import fractional_max_pool2d, fractional_max_pool3d
from torch.nn.functional._loss import *
from torch.nn.functional._pooling import *
from torch.nn.functional._resampling import *
from torch.ops import aten


def _check_statistics(input: Tensor, groups: int) -> None:
    if input.numel() == groups and groups > 0:
        raise ValueError(f"statistics need more than 1 value per channel, but got {input.shape}")


def batch_norm(
    input: Tensor,
    running_mean: Optional[Tensor],
    running_var: Optional[Tensor],
    weight: Optional[Tensor] = None,
    bias: Optional[Tensor] = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if training:
        _check_statistics(input, input.size(1))
    return aten.batch_norm(
        input, weight, bias, running_mean, running_var, training, momentum, eps, True
    )


def instance_norm(
    input: Tensor,
    running_mean: Optional[Tensor] = None,
    running_var: Optional[Tensor] = None,
    weight: Optional[Tensor] = None,
    bias: Optional[Tensor] = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if use_input_stats:
        _check_statistics(input, input.size(0) * input.size(1))
    return aten.instance_norm(
        input, weight, bias, running_mean, running_var, use_input_stats, momentum, eps, True
    )


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Optional[Tensor] = None,
    bias: Optional[Tensor] = None,
    eps: float = 1e-5,
) -> Tensor:
    _check_statistics(input, num_groups)
    return aten.group_norm(input, num_groups, weight, bias, eps, True)


def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    if input.dim() < 3:
        raise ValueError(f"local_response_norm needs 3 or more dimensions, but got {input.dim()}")
    if input.numel() == 0:
        return input
    squares = (input * input).reshape(input.size(0), 1, input.size(1), -1)
    padded = aten.constant_pad_nd(squares, [0, 0, size // 2, (size - 1) // 2])
    nearby = aten.avg_pool2d(padded, [size, 1], [1, 1]).reshape(input.shape)
    return input / (nearby * alpha + k).pow(beta)


def normalize(
    input: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12, out: Optional[Tensor] = None
) -> Tensor:
    length = aten.linalg_vector_norm(input, p, [dim], True).clamp_min(eps)
    return input / length if out is None else aten.div(input, length, out=out)


def _padding_row(weight: Tensor, padding_idx: Optional[int]) -> int:
    if padding_idx is None:
        return -1
    rows = weight.size(0)
    if padding_idx < -rows or padding_idx >= rows:
        raise ValueError(f"padding_idx {padding_idx} must be within the {rows} embeddings")
    return padding_idx % rows


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: Optional[int] = None,
    max_norm: Optional[float] = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    padding = _padding_row(weight, padding_idx)
    if max_norm is not None:
        aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
    return aten.embedding(weight, input, padding, scale_grad_by_freq, sparse)


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Optional[Tensor] = None,
    max_norm: Optional[float] = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    include_last_offset: bool = False,
    padding_idx: Optional[int] = None,
) -> Tensor:
    modes = ["sum", "mean", "max"]
    if mode not in modes:
        raise ValueError(f"embedding_bag has no mode '{mode}', only {modes}")
    if input.dim() != (2 if offsets is None else 1):
        raise ValueError("embedding_bag needs a 1D input with offsets, or a 2D input without")
    if per_sample_weights is not None:
        if per_sample_weights.shape != input.shape:
            raise ValueError("per_sample_weights must have the shape of the input")
        per_sample_weights = per_sample_weights.reshape(-1)
    if offsets is None:
        offsets = aten.arange(input.size(0), dtype=input.dtype, device=input.device) * input.size(1)
        include_last_offset = False
    if max_norm is not None:
        aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
    return aten.embedding_bag(
        weight,
        input.reshape(-1),
        offsets,
        scale_grad_by_freq,
        modes.index(mode),
        sparse,
        per_sample_weights,
        include_last_offset,
        padding_idx,
    )[0]
