"""The primitives of PyTorch that are compositions here. The others are operators."""

from typing import List, Optional

import torch
from torch import Tensor
from torch.ops import aten
from torch.types import Number

as_strided = aten.as_strided
as_strided_scatter = aten.as_strided_scatter
bessel_i0 = aten.i0
bessel_i0e = aten.special_i0e
bessel_i1 = aten.special_i1
bessel_i1e = aten.special_i1e
bessel_j0 = aten.special_bessel_j0
bessel_j1 = aten.special_bessel_j1
conj = aten.conj
conj_physical = aten.conj_physical
digamma = aten.digamma
erf_inv = aten.erfinv
erfcx = aten.special_erfcx
exp2 = aten.exp2
fill = aten.fill
fmax = aten.fmax
fmin = aten.fmin
frexp = aten.frexp
gcd = aten.gcd
hypot = aten.hypot
igamma = aten.igamma
igammac = aten.igammac
imag = aten.imag
isfinite = aten.isfinite
lgamma = aten.lgamma
ndtri = aten.special_ndtri
nextafter = aten.nextafter
real = aten.real
sign = aten.sign
signbit = aten.signbit
spherical_bessel_j0 = aten.special_spherical_bessel_j0
zeta = aten.special_zeta


def iota(
    length: int, *, start: int, step: int, dtype: int, device: torch.device, requires_grad: bool
) -> Tensor:
    return aten.arange(start, start + length * step, step, dtype=dtype, device=device)


def empty(shape: List[int], *, dtype: int, device: torch.device, requires_grad: bool) -> Tensor:
    return aten.empty(shape, dtype=dtype, device=device).requires_grad_(requires_grad)


def empty_strided(
    shape: List[int], strides: List[int], *, dtype: int, device: torch.device, requires_grad: bool
) -> Tensor:
    result = aten.empty_strided(shape, strides, dtype=dtype, device=device)
    return result.requires_grad_(requires_grad)


def full(
    shape: List[int], fill_value: Number, *, dtype: int, device: torch.device, requires_grad: bool
) -> Tensor:
    return aten.full(shape, fill_value, dtype=dtype, device=device).requires_grad_(requires_grad)


def full_like(
    a: Tensor, fill_value: Number, *, dtype: int, device: torch.device, requires_grad: bool
) -> Tensor:
    return aten.full_like(a, fill_value, dtype=dtype, device=device).requires_grad_(requires_grad)


def copy_strided(a: Tensor, stride: List[int]) -> Tensor:
    return a.new_empty_strided(a.shape, stride).copy_(a)


def prod(inp: Tensor, dims: Optional[List[int]], *, output_dtype: Optional[int] = None) -> Tensor:
    if dims is None:
        return inp.prod(dtype=output_dtype)
    result = inp.clone()
    for dim in sorted(dims, reverse=True):
        result = result.prod(dim, dtype=output_dtype)
    return result


def var(
    inp: Tensor,
    dims: Optional[List[int]],
    correction: Optional[float] = 1.0,
    *,
    output_dtype: Optional[int] = None,
) -> Tensor:
    return aten.var(inp, dims, correction=1.0 if correction is None else correction)
