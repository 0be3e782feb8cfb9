"""The aten:: operators that PyTorch's tools for deployment write into a model."""

from numbers import Number
from typing import List, Optional, TypeVar, overload

import torch
from torch import Tensor
from torch.ops import aten

T = TypeVar("T")


def _add_relu(self: Tensor, other: T, alpha: Number = 1) -> Tensor:
    return aten.add(self, other, alpha=alpha).relu()


def _add_relu_(self: Tensor, other: T, alpha: Number = 1) -> Tensor:
    return self.add_(other, alpha=alpha).relu_()


def cudnn_convolution_relu(
    self: Tensor,
    weight: Tensor,
    bias: Optional[Tensor],
    stride: List[int],
    padding: List[int],
    dilation: List[int],
    groups: int,
) -> Tensor:
    sums = aten.convolution(self, weight, bias, stride, padding, dilation, False, [0], groups)
    return sums.relu()


def cudnn_convolution_add_relu(
    self: Tensor,
    weight: Tensor,
    z: Tensor,
    alpha: Optional[Number],
    bias: Optional[Tensor],
    stride: List[int],
    padding: List[int],
    dilation: List[int],
    groups: int,
) -> Tensor:
    sums = aten.convolution(self, weight, bias, stride, padding, dilation, False, [0], groups)
    return (sums + z if alpha is None else aten.add(sums, z, alpha=alpha)).relu()


def _snapped(x: Tensor, scale: Tensor, zero_point: Tensor, lowest: int, highest: int) -> Tensor:
    if lowest > highest:
        raise RuntimeError("quant_min must not be greater than quant_max")
    step = scale.float()
    wide = x if x.dtype == torch.float64 else x.float()
    if zero_point.is_floating_point():
        codes = (wide * step.reciprocal() + zero_point).round()
    else:
        codes = (wide * step.reciprocal()).round() + zero_point
    # The gradient passes straight through, wherever the code is in range.
    snapped = ((codes.clamp(lowest, highest) - zero_point) * step).to(x.dtype)
    if not x.requires_grad:
        return snapped
    return snapped.detach() + torch.where((codes >= lowest) & (codes <= highest), x - x.detach(), 0)


@overload
def fake_quantize_per_tensor_affine(
    self: Tensor, scale: float, zero_point: int, quant_min: int, quant_max: int
) -> Tensor:
    return _snapped(self, torch.tensor(scale), torch.tensor(zero_point), quant_min, quant_max)


@overload
def fake_quantize_per_tensor_affine(
    self: Tensor, scale: Tensor, zero_point: Tensor, quant_min: int, quant_max: int
) -> Tensor:
    return _snapped(self, scale.reshape([]), zero_point.reshape([]), quant_min, quant_max)


def fake_quantize_per_channel_affine(
    self: Tensor, scale: Tensor, zero_point: Tensor, axis: int, quant_min: int, quant_max: int
) -> Tensor:
    sizes = [1] * self.dim()
    sizes[axis] = self.size(axis)
    return _snapped(self, scale.reshape(sizes), zero_point.reshape(sizes), quant_min, quant_max)
