"""The aten:: operators that number and reorder the frequencies of a Fourier transform."""

from typing import List, Optional

import torch
from torch import Tensor
from torch._jit_internal import BroadcastingList1


def _in_cycles(counts: Tensor, n: int, d: float, dtype: Optional[int]) -> Tensor:
    return (counts.double() / (n * d)).to(torch.float32 if dtype is None else dtype)


def fft_fftfreq(
    n: int,
    d: float = 1.0,
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
) -> Tensor:
    counts = torch.arange(n, layout=layout, device=device)
    return _in_cycles(torch.where(2 * counts < n, counts, counts - n), n, d, dtype)


def fft_rfftfreq(
    n: int,
    d: float = 1.0,
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
) -> Tensor:
    return _in_cycles(torch.arange(n // 2 + 1, layout=layout, device=device), n, d, dtype)


def _rolled_by_half(x: Tensor, dim: Optional[List[int]], sign: int) -> Tensor:
    dims = list(range(x.dim())) if dim is None else dim
    return x.roll([sign * (x.size(each) // 2) for each in dims], dims)


def fft_fftshift(self: Tensor, dim: Optional[BroadcastingList1[int]] = None) -> Tensor:
    return _rolled_by_half(self, dim, 1)


def fft_ifftshift(self: Tensor, dim: Optional[BroadcastingList1[int]] = None) -> Tensor:
    return _rolled_by_half(self, dim, -1)
