"""Pooling. `return_indices` decides the type of the result, so it has to be a constant."""

from typing import List, Literal, Optional, Tuple, overload

from torch import Tensor
from torch._jit_internal import BroadcastingList1, BroadcastingList2, BroadcastingList3
from torch.ops import aten
from torch.types import Number

adaptive_max_pool1d_with_indices = aten.adaptive_max_pool1d
adaptive_max_pool2d_with_indices = aten.adaptive_max_pool2d
adaptive_max_pool3d_with_indices = aten.adaptive_max_pool3d


def _given(stride: Optional[List[int]], otherwise: List[int]) -> List[int]:
    return otherwise if stride is None else stride


@overload
def max_pool1d(
    input: Tensor,
    kernel_size: BroadcastingList1[int],
    stride: Optional[BroadcastingList1[int]] = None,
    padding: BroadcastingList1[int] = 0,
    dilation: BroadcastingList1[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor:
    steps = _given(stride, kernel_size)
    return aten.max_pool1d(input, kernel_size, steps, padding, dilation, ceil_mode)


@overload
def max_pool1d(
    input: Tensor,
    kernel_size: BroadcastingList1[int],
    stride: Optional[BroadcastingList1[int]] = None,
    padding: BroadcastingList1[int] = 0,
    dilation: BroadcastingList1[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[True] = True,
) -> Tuple[Tensor, Tensor]:
    steps = _given(stride, kernel_size)
    return aten.max_pool1d_with_indices(input, kernel_size, steps, padding, dilation, ceil_mode)


@overload
def max_pool2d(
    input: Tensor,
    kernel_size: BroadcastingList2[int],
    stride: Optional[BroadcastingList2[int]] = None,
    padding: BroadcastingList2[int] = 0,
    dilation: BroadcastingList2[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor:
    steps = _given(stride, kernel_size)
    return aten.max_pool2d(input, kernel_size, steps, padding, dilation, ceil_mode)


@overload
def max_pool2d(
    input: Tensor,
    kernel_size: BroadcastingList2[int],
    stride: Optional[BroadcastingList2[int]] = None,
    padding: BroadcastingList2[int] = 0,
    dilation: BroadcastingList2[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[True] = True,
) -> Tuple[Tensor, Tensor]:
    steps = _given(stride, kernel_size)
    return aten.max_pool2d_with_indices(input, kernel_size, steps, padding, dilation, ceil_mode)


@overload
def max_pool3d(
    input: Tensor,
    kernel_size: BroadcastingList3[int],
    stride: Optional[BroadcastingList3[int]] = None,
    padding: BroadcastingList3[int] = 0,
    dilation: BroadcastingList3[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[False] = False,
) -> Tensor:
    steps = _given(stride, kernel_size)
    return aten.max_pool3d(input, kernel_size, steps, padding, dilation, ceil_mode)


@overload
def max_pool3d(
    input: Tensor,
    kernel_size: BroadcastingList3[int],
    stride: Optional[BroadcastingList3[int]] = None,
    padding: BroadcastingList3[int] = 0,
    dilation: BroadcastingList3[int] = 1,
    ceil_mode: bool = False,
    return_indices: Literal[True] = True,
) -> Tuple[Tensor, Tensor]:
    steps = _given(stride, kernel_size)
    return aten.max_pool3d_with_indices(input, kernel_size, steps, padding, dilation, ceil_mode)


@overload
def adaptive_max_pool1d(
    input: Tensor, output_size: BroadcastingList1[int], return_indices: Literal[False] = False
) -> Tensor:
    return aten.adaptive_max_pool1d(input, output_size)[0]


@overload
def adaptive_max_pool1d(
    input: Tensor, output_size: BroadcastingList1[int], return_indices: Literal[True] = True
) -> Tuple[Tensor, Tensor]:
    return aten.adaptive_max_pool1d(input, output_size)


@overload
def adaptive_max_pool2d(
    input: Tensor, output_size: BroadcastingList2[int], return_indices: Literal[False] = False
) -> Tensor:
    return aten.adaptive_max_pool2d(input, output_size)[0]


@overload
def adaptive_max_pool2d(
    input: Tensor, output_size: BroadcastingList2[int], return_indices: Literal[True] = True
) -> Tuple[Tensor, Tensor]:
    return aten.adaptive_max_pool2d(input, output_size)


@overload
def adaptive_max_pool3d(
    input: Tensor, output_size: BroadcastingList3[int], return_indices: Literal[False] = False
) -> Tensor:
    return aten.adaptive_max_pool3d(input, output_size)[0]


@overload
def adaptive_max_pool3d(
    input: Tensor, output_size: BroadcastingList3[int], return_indices: Literal[True] = True
) -> Tuple[Tensor, Tensor]:
    return aten.adaptive_max_pool3d(input, output_size)


def _unpooled_size(
    input: Tensor,
    kernel: List[int],
    stride: List[int],
    padding: List[int],
    wanted: Optional[List[int]],
) -> List[int]:
    rank = len(kernel)
    usual = [
        (input.size(i - rank) - 1) * stride[i] + kernel[i] - 2 * padding[i] for i in range(rank)
    ]
    if wanted is None:
        return usual
    size = wanted[2:] if len(wanted) == rank + 2 else wanted
    if len(size) != rank:
        raise ValueError(f"output_size must have {rank} or {rank + 2} items, but is {wanted}")
    for i in range(rank):
        if abs(size[i] - usual[i]) >= stride[i]:
            raise ValueError(f"output_size {size} must be within a stride of {usual}")
    return size


def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: BroadcastingList1[int],
    stride: Optional[BroadcastingList1[int]] = None,
    padding: BroadcastingList1[int] = 0,
    output_size: Optional[BroadcastingList1[int]] = None,
) -> Tensor:
    steps = _given(stride, kernel_size)
    size = _unpooled_size(input, kernel_size, steps, padding, output_size)
    return aten.max_unpool2d(input.unsqueeze(-1), indices.unsqueeze(-1), size + [1]).squeeze(-1)


def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: BroadcastingList2[int],
    stride: Optional[BroadcastingList2[int]] = None,
    padding: BroadcastingList2[int] = 0,
    output_size: Optional[BroadcastingList2[int]] = None,
) -> Tensor:
    steps = _given(stride, kernel_size)
    size = _unpooled_size(input, kernel_size, steps, padding, output_size)
    return aten.max_unpool2d(input, indices, size)


def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: BroadcastingList3[int],
    stride: Optional[BroadcastingList3[int]] = None,
    padding: BroadcastingList3[int] = 0,
    output_size: Optional[BroadcastingList3[int]] = None,
) -> Tensor:
    steps = _given(stride, kernel_size)
    size = _unpooled_size(input, kernel_size, steps, padding, output_size)
    return aten.max_unpool3d(input, indices, size, steps, padding)


def _root_of_sum(mean: Tensor, kernel: List[int], norm_type: float) -> Tensor:
    count = 1
    for size in kernel:
        count *= size
    return (mean * count).pow(1.0 / norm_type)


def lp_pool1d(
    input: Tensor,
    norm_type: Number,
    kernel_size: BroadcastingList1[int],
    stride: Optional[BroadcastingList1[int]] = None,
    ceil_mode: bool = False,
) -> Tensor:
    steps = _given(stride, kernel_size)
    mean = aten.avg_pool1d(input.pow(norm_type), kernel_size, steps, 0, ceil_mode)
    return _root_of_sum(mean, kernel_size, float(norm_type))


def lp_pool2d(
    input: Tensor,
    norm_type: Number,
    kernel_size: BroadcastingList2[int],
    stride: Optional[BroadcastingList2[int]] = None,
    ceil_mode: bool = False,
) -> Tensor:
    steps = _given(stride, kernel_size)
    mean = aten.avg_pool2d(input.pow(norm_type), kernel_size, steps, 0, ceil_mode)
    return _root_of_sum(mean, kernel_size, float(norm_type))


def lp_pool3d(
    input: Tensor,
    norm_type: Number,
    kernel_size: BroadcastingList3[int],
    stride: Optional[BroadcastingList3[int]] = None,
    ceil_mode: bool = False,
) -> Tensor:
    steps = _given(stride, kernel_size)
    mean = aten.avg_pool3d(input.pow(norm_type), kernel_size, steps, 0, ceil_mode)
    return _root_of_sum(mean, kernel_size, float(norm_type))
