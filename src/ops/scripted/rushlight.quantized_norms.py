"""The quantized:: operators that normalize."""

from typing import List, Optional

import torch
from torch import Tensor
from torch.ops import aten


def batch_norm(
    qx: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    mean: Tensor,
    var: Tensor,
    eps: float,
    output_scale: float,
    output_zero_point: int,
) -> Tensor:
    real = aten.batch_norm(qx.dequantize(), weight, bias, mean, var, False, 0.0, eps, False)
    # PyTorch's kernel takes the channels innermost, and leaves its result so.
    last = aten.quantize_per_tensor(real, output_scale, output_zero_point, qx.dtype).movedim(1, -1)
    return last.contiguous().movedim(-1, 1)


def batch_norm_relu(
    qx: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    mean: Tensor,
    var: Tensor,
    eps: float,
    output_scale: float,
    output_zero_point: int,
) -> Tensor:
    return batch_norm(qx, weight, bias, mean, var, eps, output_scale, output_zero_point).relu()


batch_norm1d = batch_norm
batch_norm2d = batch_norm
batch_norm3d = batch_norm
batch_norm1d_relu = batch_norm_relu
batch_norm2d_relu = batch_norm_relu
batch_norm3d_relu = batch_norm_relu


def layer_norm(
    input: Tensor,
    normalized_shape: List[int],
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    eps: float,
    output_scale: float,
    output_zero_point: int,
) -> Tensor:
    real = aten.layer_norm(input.dequantize(), normalized_shape, weight, bias, eps)
    return aten.quantize_per_tensor(real, output_scale, output_zero_point, input.dtype)


def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    eps: float,
    output_scale: float,
    output_zero_point: int,
) -> Tensor:
    real = aten.group_norm(input.dequantize(), num_groups, weight, bias, eps)
    return aten.quantize_per_tensor(real, output_scale, output_zero_point, input.dtype)


def instance_norm(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    eps: float,
    output_scale: float,
    output_zero_point: int,
) -> Tensor:
    return group_norm(input, input.size(1), weight, bias, eps, output_scale, output_zero_point)
