"""Max pooling whose windows are spread at random."""

from typing import List, Literal, Optional, Tuple, overload

import torch
from torch import Tensor
from torch._jit_internal import BroadcastingList2, BroadcastingList3
from torch.ops import aten


def _fractions(
    input: Tensor,
    rank: int,
    size: Optional[List[int]],
    ratio: Optional[List[float]],
    samples: Optional[Tensor],
) -> Tuple[List[int], Tensor]:
    if size is None:
        if ratio is None:
            raise ValueError("fractional_max_pool needs an output_size or an output_ratio")
        size = [int(input.size(i - rank) * ratio[i]) for i in range(rank)]
    if samples is None:
        planes = [input.size(0) if input.dim() == rank + 2 else 1, input.size(-rank - 1), rank]
        samples = torch.rand(planes, dtype=input.dtype, device=input.device)
    return size, samples


@overload
def fractional_max_pool2d(
    input: Tensor,
    kernel_size: BroadcastingList2[int],
    output_size: Optional[BroadcastingList2[int]] = None,
    output_ratio: Optional[BroadcastingList2[float]] = None,
    return_indices: Literal[False] = False,
    _random_samples: Optional[Tensor] = None,
) -> Tensor:
    size, samples = _fractions(input, 2, output_size, output_ratio, _random_samples)
    return aten.fractional_max_pool2d(input, kernel_size, size, samples)[0]


@overload
def fractional_max_pool2d(
    input: Tensor,
    kernel_size: BroadcastingList2[int],
    output_size: Optional[BroadcastingList2[int]] = None,
    output_ratio: Optional[BroadcastingList2[float]] = None,
    return_indices: Literal[True] = True,
    _random_samples: Optional[Tensor] = None,
) -> Tuple[Tensor, Tensor]:
    size, samples = _fractions(input, 2, output_size, output_ratio, _random_samples)
    return aten.fractional_max_pool2d(input, kernel_size, size, samples)


@overload
def fractional_max_pool3d(
    input: Tensor,
    kernel_size: BroadcastingList3[int],
    output_size: Optional[BroadcastingList3[int]] = None,
    output_ratio: Optional[BroadcastingList3[float]] = None,
    return_indices: Literal[False] = False,
    _random_samples: Optional[Tensor] = None,
) -> Tensor:
    size, samples = _fractions(input, 3, output_size, output_ratio, _random_samples)
    return aten.fractional_max_pool3d(input, kernel_size, size, samples)[0]


@overload
def fractional_max_pool3d(
    input: Tensor,
    kernel_size: BroadcastingList3[int],
    output_size: Optional[BroadcastingList3[int]] = None,
    output_ratio: Optional[BroadcastingList3[float]] = None,
    return_indices: Literal[True] = True,
    _random_samples: Optional[Tensor] = None,
) -> Tuple[Tensor, Tensor]:
    size, samples = _fractions(input, 3, output_size, output_ratio, _random_samples)
    return aten.fractional_max_pool3d(input, kernel_size, size, samples)
