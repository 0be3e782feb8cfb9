"""Filling a tensor in place, unseen by autograd."""

import math
from typing import Optional

import torch
from torch import Tensor


def constant_(tensor: Tensor, val: float) -> Tensor:
    with torch.no_grad():
        return tensor.fill_(val)


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0.0)


def ones_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 1.0)


def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Optional[torch.Generator] = None
) -> Tensor:
    with torch.no_grad():
        return tensor.uniform_(a, b, generator=generator)


def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Optional[torch.Generator] = None
) -> Tensor:
    with torch.no_grad():
        return tensor.normal_(mean, std, generator=generator)


def _xavier_deviation(weight: Tensor, gain: float) -> float:
    if weight.dim() < 2:
        raise ValueError("a tensor with fewer than 2 dimensions has no fan in and fan out")
    fans = weight.size(0) + weight.size(1)
    for size in weight.shape[2:]:
        fans *= size
    return gain * math.sqrt(2 / fans)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Optional[torch.Generator] = None
) -> Tensor:
    bound = math.sqrt(3) * _xavier_deviation(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(
    tensor: Tensor, gain: float = 1.0, generator: Optional[torch.Generator] = None
) -> Tensor:
    return normal_(tensor, 0.0, _xavier_deviation(tensor, gain), generator)
