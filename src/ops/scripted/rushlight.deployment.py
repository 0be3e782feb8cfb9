"""The aten:: operators that PyTorch's tools for deployment write into a model."""

from numbers import Number
from typing import List, Optional, TypeVar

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
