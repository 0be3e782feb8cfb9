"""The layers of `optimize_for_mobile`, as ordinary ones that the optimizer can fuse."""

from numbers import Number
from typing import Optional

from __torch__.torch.classes.xnnpack import (
    Conv2dOpContext,
    LinearOpContext,
    TransposeConv2dOpContext,
)
from torch import Tensor
from torch.ops import aten


def _bounded(x: Tensor, lowest: Optional[Number], highest: Optional[Number]) -> Tensor:
    return x if lowest is None and highest is None else aten.clamp(x, lowest, highest)


def linear_clamp_run(X: Tensor, W_prepack: LinearOpContext) -> Tensor:
    layer = W_prepack
    return _bounded(aten.linear(X, layer.weight, layer.bias), layer.lowest, layer.highest)


def conv2d_clamp_run(X: Tensor, W_prepack: Conv2dOpContext) -> Tensor:
    layer = W_prepack
    window = layer.stride, layer.padding, layer.dilation
    sums = aten.conv2d(X, layer.weight, layer.bias, *window, layer.groups)
    return _bounded(sums, layer.lowest, layer.highest)


def conv2d_transpose_clamp_run(X: Tensor, W_prepack: TransposeConv2dOpContext) -> Tensor:
    layer = W_prepack
    window = layer.stride, layer.padding, layer.output_padding
    sums = aten.conv_transpose2d(X, layer.weight, layer.bias, *window, layer.groups, layer.dilation)
    return _bounded(sums, layer.lowest, layer.highest)
