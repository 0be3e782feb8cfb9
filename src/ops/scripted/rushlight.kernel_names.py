"""The aten:: operators that name one of PyTorch's kernels for a layer. Here each is that layer."""

import math
from numbers import Number
from typing import List, Optional, Tuple

import torch
from rushlight.backward import widened
from rushlight.core_aten import (
    _native_batch_norm_legit_no_training,
    _scaled_dot_product_flash_attention_for_cpu,
)
from torch import Tensor
from torch._jit_internal import BroadcastingList2, BroadcastingList3
from torch.ops import aten

_adaptive_avg_pool2d = aten.adaptive_avg_pool2d
_adaptive_avg_pool3d = aten.adaptive_avg_pool3d
_cdist_forward = aten.cdist
_cholesky_solve_helper = aten.cholesky_solve
_grid_sampler_2d_cpu_fallback = aten.grid_sampler_2d
_linalg_eigvals = aten.linalg_eigvals
_logcumsumexp = aten.logcumsumexp
_pdist_forward = aten.pdist
_stack = aten.stack
native_channel_shuffle = aten.channel_shuffle
quantized_max_pool1d = aten.max_pool1d
quantized_max_pool2d = aten.max_pool2d
quantized_max_pool3d = aten.max_pool3d


def slow_conv_dilated2d(
    self: Tensor,
    weight: Tensor,
    kernel_size: BroadcastingList2[int],
    bias: Optional[Tensor] = None,
    stride: BroadcastingList2[int] = 1,
    padding: BroadcastingList2[int] = 0,
    dilation: BroadcastingList2[int] = 1,
) -> Tensor:
    return aten.conv2d(self, weight, bias, stride, padding, dilation)


def slow_conv_dilated3d(
    self: Tensor,
    weight: Tensor,
    kernel_size: BroadcastingList3[int],
    bias: Optional[Tensor] = None,
    stride: BroadcastingList3[int] = 1,
    padding: BroadcastingList3[int] = 0,
    dilation: BroadcastingList3[int] = 1,
) -> Tensor:
    return aten.conv3d(self, weight, bias, stride, padding, dilation)


def slow_conv_transpose2d(
    self: Tensor,
    weight: Tensor,
    kernel_size: BroadcastingList2[int],
    bias: Optional[Tensor] = None,
    stride: BroadcastingList2[int] = 1,
    padding: BroadcastingList2[int] = 0,
    output_padding: BroadcastingList2[int] = 0,
    dilation: BroadcastingList2[int] = 1,
) -> Tensor:
    return aten.conv_transpose2d(self, weight, bias, stride, padding, output_padding, 1, dilation)


def slow_conv_transpose3d(
    self: Tensor,
    weight: Tensor,
    kernel_size: BroadcastingList3[int],
    bias: Optional[Tensor] = None,
    stride: BroadcastingList3[int] = 1,
    padding: BroadcastingList3[int] = 0,
    output_padding: BroadcastingList3[int] = 0,
    dilation: BroadcastingList3[int] = 1,
) -> Tensor:
    return aten.conv_transpose3d(self, weight, bias, stride, padding, output_padding, 1, dilation)


thnn_conv2d = slow_conv_dilated2d
_slow_conv2d_forward = slow_conv_dilated2d
slow_conv3d = slow_conv_dilated3d
slow_conv3d_forward = slow_conv_dilated3d


def conv_depthwise3d(
    self: Tensor,
    weight: Tensor,
    kernel_size: List[int],
    bias: Optional[Tensor],
    stride: List[int],
    padding: List[int],
    dilation: List[int],
) -> Tensor:
    return aten.convolution(self, weight, bias, stride, padding, dilation, False, [0], self.size(1))


_conv_depthwise2d = conv_depthwise3d


def conv_tbc(self: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    """Over [time, batch, channels], with a weight of [width, inputs, outputs]."""
    result = aten.conv1d(self.permute(1, 2, 0), weight.permute(2, 1, 0), bias, 1, pad)
    return result.permute(2, 0, 1).contiguous()


def cudnn_convolution(
    self: Tensor,
    weight: Tensor,
    padding: List[int],
    stride: List[int],
    dilation: List[int],
    groups: int,
    benchmark: bool,
    deterministic: bool,
    allow_tf32: bool,
) -> Tensor:
    return aten.convolution(self, weight, None, stride, padding, dilation, False, [0], groups)


def cudnn_convolution_transpose(
    self: Tensor,
    weight: Tensor,
    padding: List[int],
    output_padding: List[int],
    stride: List[int],
    dilation: List[int],
    groups: int,
    benchmark: bool,
    deterministic: bool,
    allow_tf32: bool,
) -> Tensor:
    return aten.convolution(
        self, weight, None, stride, padding, dilation, True, output_padding, groups
    )


def cudnn_grid_sampler(self: Tensor, grid: Tensor) -> Tensor:
    return aten.grid_sampler(self, grid, 0, 0, True)


def cudnn_affine_grid_generator(theta: Tensor, N: int, C: int, H: int, W: int) -> Tensor:
    return aten.affine_grid_generator(theta, [N, C, H, W], True)


def cudnn_is_acceptable(self: Tensor) -> bool:
    return False


def _batch_norm_no_update(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    running_mean: Optional[Tensor],
    running_var: Optional[Tensor],
    momentum: float,
    eps: float,
) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    if running_mean is None or running_var is None:
        raise RuntimeError("a batch norm that is not training needs its statistics")
    result, mean, scale = _native_batch_norm_legit_no_training(
        input, weight, bias, running_mean, running_var, momentum, eps
    )
    return result, mean, scale, input.new_zeros([0], dtype=torch.uint8)


def cudnn_batch_norm(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    running_mean: Optional[Tensor],
    running_var: Optional[Tensor],
    training: bool,
    exponential_average_factor: float,
    epsilon: float,
) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    result, mean, scale = aten.native_batch_norm(
        input,
        weight,
        bias,
        running_mean,
        running_var,
        training,
        exponential_average_factor,
        epsilon,
    )
    return result, mean, scale, input.new_zeros([0], dtype=torch.uint8)


def _batch_norm_impl_index(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    running_mean: Optional[Tensor],
    running_var: Optional[Tensor],
    training: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
) -> Tuple[Tensor, Tensor, Tensor, Tensor, int]:
    result, mean, scale, reserve = cudnn_batch_norm(
        input, weight, bias, running_mean, running_var, training, momentum, eps
    )
    return result, mean, scale, reserve, 0


def quantized_batch_norm(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    mean: Tensor,
    var: Tensor,
    eps: float,
    output_scale: float,
    output_zero_point: int,
) -> Tensor:
    return torch.ops.quantized.batch_norm(
        input, weight, bias, mean, var, eps, output_scale, output_zero_point
    )


def _addmm_activation(
    self: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    use_gelu: bool = False,
) -> Tensor:
    sums = aten.addmm(self, mat1, mat2, beta=beta, alpha=alpha)
    return aten.gelu(sums) if use_gelu else sums.relu()


def _trilinear(
    i1: Tensor,
    i2: Tensor,
    i3: Tensor,
    expand1: List[int],
    expand2: List[int],
    expand3: List[int],
    sumdim: List[int],
    unroll_dim: int = 1,
) -> Tensor:
    factors = [_with_ones(i1, expand1), _with_ones(i2, expand2), _with_ones(i3, expand3)]
    letters = "abcdefghijklmnopqrstuvwxyz"[: factors[0].dim()]
    summed = [letters[dim] for dim in sumdim]
    kept = "".join([letter for letter in letters if letter not in summed])
    return aten.einsum(f"{letters},{letters},{letters}->{kept}", factors).contiguous()


def _with_ones(x: Tensor, dims: List[int]) -> Tensor:
    rank = x.dim() + len(dims)
    for dim in sorted([dim % rank for dim in dims]):
        x = x.unsqueeze(dim)
    return x


def _euclidean_dist(x1: Tensor, x2: Tensor) -> Tensor:
    return aten.cdist(x1, x2, 2.0, 1)


def _fused_rms_norm(
    input: Tensor, normalized_shape: List[int], weight: Optional[Tensor], eps: Optional[float]
) -> Tuple[Tensor, Tensor]:
    least = 2.0**-52 if input.dtype == torch.float64 else 2.0**-23
    squares = widened(input).square().mean(list(range(-len(normalized_shape), 0)), True)
    scale = (squares + (least if eps is None else eps)).rsqrt()
    return aten.rms_norm(input, normalized_shape, weight, eps), scale


def _masked_softmax(
    self: Tensor, mask: Tensor, dim: Optional[int] = None, mask_type: Optional[int] = None
) -> Tensor:
    """A mask of type 1 is of padding, and has a row for each item of the batch."""
    if mask.dim() == 2 and self.dim() == 4 and mask_type is not None and mask_type == 1:
        mask = mask[:, None, None]
    return self.masked_fill(mask, -math.inf).softmax(-1 if dim is None else dim)


def _scaled_dot_product_attention_math(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Optional[Tensor] = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    dropout_mask: Optional[Tensor] = None,
    *,
    scale: Optional[float] = None,
    enable_gqa: bool = False,
) -> Tuple[Tensor, Tensor]:
    if dropout_mask is not None:
        raise RuntimeError("attention with a given dropout mask is not supported")
    if enable_gqa:
        key = key.repeat_interleave(query.size(-3) // key.size(-3), -3)
        value = value.repeat_interleave(query.size(-3) // value.size(-3), -3)
    scores = widened(query) @ widened(key).mT * (query.size(-1) ** -0.5 if scale is None else scale)
    scores = scores if attn_mask is None else scores + attn_mask
    if is_causal:
        scores = scores.masked_fill(torch.ones_like(scores, dtype=torch.bool).triu(1), -math.inf)
    weights = aten.dropout(aten._safe_softmax(scores, -1), dropout_p, True)
    return (weights @ widened(value)).to(query.dtype), weights.to(query.dtype)


def _scaled_dot_product_efficient_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_bias: Optional[Tensor],
    compute_log_sumexp: bool,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: Optional[float] = None,
) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    """The heads of the result lie within its positions. No state of a generator is kept."""
    heard, totals = _scaled_dot_product_flash_attention_for_cpu(
        query, key, value, dropout_p, is_causal, attn_mask=attn_bias, scale=scale
    )
    totals = aten.pad(totals, [0, -totals.size(2) % 32]) if compute_log_sumexp else totals[:, :, :0]
    unused = torch.zeros([], dtype=torch.int64)
    return heard.transpose(1, 2).contiguous().transpose(1, 2), totals, unused, unused


def _scaled_dot_product_flash_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    return_debug_mask: bool = False,
    *,
    scale: Optional[float] = None,
) -> Tuple[Tensor, Tensor, Tensor, Tensor, int, int, Tensor, Tensor, Tensor]:
    """Only its first two results and the lengths mean anything."""
    if is_causal and query.size(2) != key.size(2):
        raise RuntimeError("causal flash attention needs as many queries as keys")
    heard, totals = _scaled_dot_product_flash_attention_for_cpu(
        query, key, value, dropout_p, is_causal, scale=scale
    )
    heard, unused = torch.empty_like(query).copy_(heard), query.new_zeros([0])
    lengths = query.size(2), key.size(2)
    return (
        heard,
        totals.contiguous(),
        unused,
        unused,
        lengths[0],
        lengths[1],
        unused,
        unused,
        unused,
    )


def _transform_bias_rescale_qkv(
    qkv: Tensor, qkv_bias: Tensor, num_heads: int
) -> Tuple[Tensor, Tensor, Tensor]:
    parts = (qkv + qkv_bias).unflatten(2, [3, num_heads, -1]).permute(2, 0, 3, 1, 4).contiguous()
    return parts[0] * parts.size(-1) ** -0.5, parts[1], parts[2]
