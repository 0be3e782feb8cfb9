"""The conversions of a program that was quantized after export. Its codes are plain integers.

Those that take one scale as a number are in the registry.
"""

from typing import Optional, Tuple

import torch
from torch import Tensor


def _codes(steps: Tensor, quant_min: int, quant_max: int, dtype: int) -> Tensor:
    return steps.clamp(quant_min, quant_max).to(dtype)


def _along(vector: Tensor, tensor: Tensor, axis: int) -> Tensor:
    sizes = [1] * tensor.dim()
    sizes[axis] = -1
    return vector.reshape(sizes)


def quantize_per_tensor(
    input: Tensor, scale: Tensor, zero_point: Tensor, quant_min: int, quant_max: int, dtype: int
) -> Tensor:
    return torch.ops.quantized_decomposed.quantize_per_tensor(
        input, float(scale), int(zero_point), quant_min, quant_max, dtype
    )


def dequantize_per_tensor(
    input: Tensor,
    scale: Tensor,
    zero_point: Tensor,
    quant_min: int,
    quant_max: int,
    dtype: int,
    *,
    out_dtype: Optional[int] = None,
) -> Tensor:
    return torch.ops.quantized_decomposed.dequantize_per_tensor(
        input, float(scale), int(zero_point), quant_min, quant_max, dtype, out_dtype=out_dtype
    )


def quantize_per_channel(
    input: Tensor,
    scales: Tensor,
    zero_points: Tensor,
    axis: int,
    quant_min: int,
    quant_max: int,
    dtype: int,
) -> Tensor:
    steps = (input.to(torch.float32) * _along(1 / scales, input, axis)).round()
    return _codes(steps + _along(zero_points, input, axis), quant_min, quant_max, dtype)


def dequantize_per_channel(
    input: Tensor,
    scales: Tensor,
    zero_points: Optional[Tensor],
    axis: int,
    quant_min: int,
    quant_max: int,
    dtype: int,
    *,
    out_dtype: Optional[int] = None,
) -> Tensor:
    steps = input if zero_points is None else input - _along(zero_points, input, axis)
    return (steps * _along(scales, input, axis)).to(
        torch.float32 if out_dtype is None else out_dtype
    )


def quantize_per_token(
    input: Tensor, scales: Tensor, zero_points: Tensor, quant_min: int, quant_max: int, dtype: int
) -> Tensor:
    return _codes((input * (1 / scales) + zero_points).round(), quant_min, quant_max, dtype)


def dequantize_per_token(
    input: Tensor,
    scales: Tensor,
    zero_points: Tensor,
    quant_min: int,
    quant_max: int,
    dtype: int,
    output_dtype: int = torch.float32,
) -> Tensor:
    return ((input - zero_points) * scales).to(output_dtype)


def quantize_per_channel_group(
    input: Tensor,
    scales: Tensor,
    zero_points: Tensor,
    quant_min: int,
    quant_max: int,
    dtype: int,
    group_size: int = 128,
) -> Tensor:
    groups = input.reshape(scales.numel(), -1)
    points = zero_points.reshape(-1, 1)
    return quantize_per_token(
        groups, scales.reshape(-1, 1), points, quant_min, quant_max, dtype
    ).reshape_as(input)


def dequantize_per_channel_group(
    input: Tensor,
    scales: Tensor,
    zero_points: Optional[Tensor],
    quant_min: int,
    quant_max: int,
    dtype: int,
    group_size: int = 128,
    output_dtype: int = torch.float32,
) -> Tensor:
    groups = input.reshape(scales.numel(), -1)
    steps = groups if zero_points is None else groups - zero_points.reshape(-1, 1)
    return (steps * scales.reshape(-1, 1)).reshape_as(input).to(output_dtype)


def choose_qparams(
    input: Tensor, quant_min: int, quant_max: int, eps: float, dtype: int
) -> Tuple[Tensor, Tensor]:
    least, most = input.amin().clamp(max=0).reshape(1), input.amax().clamp(min=0).reshape(1)
    scale = ((most - least) / (quant_max - quant_min)).clamp(min=eps)
    return scale.double(), _codes(
        quant_min - (least / scale).round(), quant_min, quant_max, torch.int64
    )


def choose_qparams_symmetric(
    input: Tensor, quant_min: int, quant_max: int, eps: float, dtype: int
) -> Tuple[Tensor, Tensor]:
    scale = (input.abs().amax().reshape(1) / ((quant_max - quant_min) / 2)).clamp(min=eps)
    return scale.double(), torch.full_like(
        scale, 128 if dtype == torch.uint8 else 0, dtype=torch.int64
    )


def choose_qparams_per_token(input: Tensor, dtype: int) -> Tuple[Tensor, Tensor]:
    most = input.abs().amax(-1, keepdim=True)
    scales = (most.float() if most.dtype == torch.float16 else most).clamp(min=1e-5) / 127
    return scales, torch.zeros_like(scales)


def choose_qparams_per_token_asymmetric(input: Tensor, dtype: int) -> Tuple[Tensor, Tensor]:
    least, most = (
        input.amin(-1, keepdim=True).clamp(max=0),
        input.amax(-1, keepdim=True).clamp(min=0),
    )
    scales = ((most - least) / 255).clamp(min=2.0**-23)
    below, above = least / scales, most / scales
    points = torch.where((below - 128) + (above + 127) > 0, -128 - below, 127 - above)
    return scales.double(), _codes(points.round(), -128, 127, torch.int64)


def convert_element_type(input: Tensor, dtype: int) -> Tensor:
    return input.to(dtype, copy=True)
