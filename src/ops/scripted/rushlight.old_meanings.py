"""What aten:: operators meant in archives older than the version that changed them."""

from numbers import Number
from typing import Optional, overload

import torch
from torch import Tensor


@overload
def div(self: Tensor, other: Tensor, *, out: Optional[Tensor] = None) -> Tensor:
    mode = None if self.is_floating_point() or other.is_floating_point() else "trunc"
    if out is None:
        return torch.div(self, other, rounding_mode=mode)
    return torch.div(self, other, rounding_mode=mode, out=out)


@overload
def div(self: Tensor, other: Number) -> Tensor:
    mode = None if self.is_floating_point() or isinstance(other, float) else "trunc"
    return torch.div(self, other, rounding_mode=mode)


@overload
def div_(self: Tensor, other: Tensor) -> Tensor:
    mode = None if self.is_floating_point() or other.is_floating_point() else "trunc"
    return self.div_(other, rounding_mode=mode)


@overload
def div_(self: Tensor, other: Number) -> Tensor:
    mode = None if self.is_floating_point() or isinstance(other, float) else "trunc"
    return self.div_(other, rounding_mode=mode)


def full(
    size: list[int],
    fill_value: Number,
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
) -> Tensor:
    kind = torch.float32 if dtype is None else dtype
    return torch.full(size, fill_value, dtype=kind, layout=layout, device=device)


def linspace(
    start: Number,
    end: Number,
    steps: Optional[int] = None,
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
    out: Optional[Tensor] = None,
) -> Tensor:
    count = 100 if steps is None else steps
    if out is None:
        return torch.linspace(start, end, count, dtype=dtype, layout=layout, device=device)
    return torch.linspace(start, end, count, out=out)


def logspace(
    start: Number,
    end: Number,
    steps: Optional[int] = None,
    base: float = 10.0,
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
    out: Optional[Tensor] = None,
) -> Tensor:
    count = 100 if steps is None else steps
    if out is None:
        return torch.logspace(start, end, count, base, dtype=dtype, layout=layout, device=device)
    return torch.logspace(start, end, count, base, out=out)
