"""The aten:: operators of torch.utils.mkldnn. Its tensors are ordinary contiguous ones here."""

from typing import List, Optional

import torch
from torch import Tensor
from torch._jit_internal import BroadcastingList2, BroadcastingList3
from torch.ops import aten

_mkldnn_reshape = aten.reshape
mkldnn_adaptive_avg_pool2d = aten.adaptive_avg_pool2d
mkldnn_max_pool2d = aten.max_pool2d
mkldnn_max_pool3d = aten.max_pool3d


def to_mkldnn(self: Tensor, dtype: Optional[int] = None) -> Tensor:
    if self.dtype not in [torch.float32, torch.bfloat16, torch.float16, torch.uint8, torch.int8]:
        raise RuntimeError("to_mkldnn takes float32, bfloat16, float16, uint8 and int8 tensors")
    return aten._to_copy(self, dtype=dtype, memory_format=torch.contiguous_format)


def _mkldnn_transpose(self: Tensor, dim0: int, dim1: int) -> Tensor:
    return self.transpose(dim0, dim1).clone(memory_format=torch.contiguous_format)


def _like(bias: Optional[Tensor], input: Tensor) -> Optional[Tensor]:
    """A bfloat16 layer keeps its bias in float32."""
    return None if bias is None else bias.to(input.dtype)


def mkldnn_linear(self: Tensor, weight: Tensor, bias: Optional[Tensor] = None) -> Tensor:
    return aten.linear(self, weight, _like(bias, self))


def mkldnn_convolution(
    self: Tensor,
    weight: Tensor,
    bias: Optional[Tensor],
    padding: List[int],
    stride: List[int],
    dilation: List[int],
    groups: int,
) -> Tensor:
    return aten.convolution(
        self, weight, _like(bias, self), stride, padding, dilation, False, [0], groups
    )


def mkldnn_reorder_conv2d_weight(
    self: Tensor,
    padding: BroadcastingList2[int] = 0,
    stride: BroadcastingList2[int] = 1,
    dilation: BroadcastingList2[int] = 1,
    groups: int = 1,
    input_size: Optional[List[int]] = None,
) -> Tensor:
    """Older archives give the groups a dimension of their own."""
    return (self.flatten(0, 1) if self.dim() == 5 else self).clone()


def mkldnn_reorder_conv3d_weight(
    self: Tensor,
    padding: BroadcastingList3[int] = 0,
    stride: BroadcastingList3[int] = 1,
    dilation: BroadcastingList3[int] = 1,
    groups: int = 1,
    input_size: Optional[List[int]] = None,
) -> Tensor:
    return self.clone()
