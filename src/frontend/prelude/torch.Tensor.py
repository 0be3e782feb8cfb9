"""The methods of a tensor that are no operators."""

import builtins

import torch
from torch import Tensor


def byte(self: Tensor) -> Tensor:
    return self.to(torch.uint8)


def char(self: Tensor) -> Tensor:
    return self.to(torch.int8)


def short(self: Tensor) -> Tensor:
    return self.to(torch.int16)


def int(self: Tensor) -> Tensor:
    return self.to(torch.int32)


def long(self: Tensor) -> Tensor:
    return self.to(torch.int64)


def half(self: Tensor) -> Tensor:
    return self.to(torch.float16)


def bfloat16(self: Tensor) -> Tensor:
    return self.to(torch.bfloat16)


def float(self: Tensor) -> Tensor:
    return self.to(torch.float32)


def double(self: Tensor) -> Tensor:
    return self.to(torch.float64)


def cfloat(self: Tensor) -> Tensor:
    return self.to(torch.complex64)


def cdouble(self: Tensor) -> Tensor:
    return self.to(torch.complex128)


def bool(self: Tensor) -> Tensor:
    return self.to(torch.bool)


def type(self: Tensor, dtype: torch.dtype, non_blocking: builtins.bool = False) -> Tensor:
    return self.to(dtype, non_blocking)
