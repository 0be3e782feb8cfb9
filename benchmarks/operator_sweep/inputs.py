"""Tensors that are described first, and made once the dtype and layout are known."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

Shape = tuple[int, ...]
Fill = Callable[[Shape, torch.dtype], Tensor]


@dataclass(frozen=True)
class Input:
    shape: Shape
    fill: Fill


def normal(shape: Shape, dtype: torch.dtype) -> Tensor:
    if dtype == torch.quint8:
        return torch.quantize_per_tensor(torch.randn(shape), 0.03, 128, dtype)
    if dtype.is_floating_point or dtype.is_complex:
        return torch.randn(shape, dtype=dtype)
    if dtype == torch.bool:
        return torch.rand(shape) < 0.5
    return torch.randint(-80 if dtype.is_signed else 0, 80, shape, dtype=dtype)


def positive(shape: Shape, dtype: torch.dtype) -> Tensor:
    """Inside the domain of most functions: a fraction, or a small count."""
    if dtype == torch.quint8:
        return positive(shape, torch.float32)
    if dtype.is_floating_point or dtype.is_complex:
        return torch.rand(shape, dtype=dtype) * 0.9 + 0.05
    return torch.randint(1, 7, shape).to(dtype)


def above_one(shape: Shape, dtype: torch.dtype) -> Tensor:
    return (torch.rand(shape) * 4 + 1.5).to(dtype)


def near_one(shape: Shape, dtype: torch.dtype) -> Tensor:
    """A long product of these stays in range."""
    return (1 + torch.rand(shape) / 4096).to(dtype)


def weights(shape: Shape, dtype: torch.dtype) -> Tensor:
    values = normal(shape, dtype)
    return values / values[0].numel() ** 0.5 if dtype.is_floating_point else values


def signs(shape: Shape, dtype: torch.dtype) -> Tensor:
    return torch.randn(shape).sign().to(dtype)


def uniform(shape: Shape, dtype: torch.dtype) -> Tensor:
    return (torch.rand(shape) * 2 - 1).to(dtype)


def ascending(shape: Shape, dtype: torch.dtype) -> Tensor:
    return normal(shape, dtype).sort().values


def definite(shape: Shape, dtype: torch.dtype) -> Tensor:
    """A symmetric matrix with eigenvalues near one."""
    noise = torch.randn(shape) / (8 * shape[-1] ** 0.5)
    return (noise + noise.mT + torch.eye(shape[-1])).to(dtype)


def mask(shape: Shape, dtype: torch.dtype) -> Tensor:
    return normal(shape, torch.bool)


def permutation(shape: Shape, dtype: torch.dtype) -> Tensor:
    return torch.rand(shape).argsort()


@functools.cache
def below(end: int, start: int = 0) -> Fill:
    return lambda shape, dtype: torch.randint(start, end, shape)


@functools.cache
def steps(step: int) -> Fill:
    return lambda shape, dtype: torch.arange(shape[0]) * step


@functools.cache
def always(dtype: torch.dtype, fill: Fill = normal) -> Fill:
    return lambda shape, _: fill(shape, dtype)


def as_complex(shape: Shape, dtype: torch.dtype) -> Tensor:
    return torch.complex(normal(shape, dtype), normal(shape, dtype))


def with_other_strides(tensor: Tensor) -> Tensor:
    """Channels-last for images and volumes, transposed for matrices, and with gaps for vectors."""
    if tensor.dim() >= 4:
        return tensor.movedim(1, -1).contiguous().movedim(-1, 1)
    if tensor.dim() >= 2:
        return tensor.mT.contiguous().mT
    return torch.stack([tensor, tensor], -1)[..., 0]


@functools.lru_cache(maxsize=96)
def make(wanted: Input, dtype: torch.dtype, strided: bool, position: int) -> Tensor:
    """The arguments of one call differ by their position. Nothing may write the result."""
    torch.manual_seed(position)
    tensor = wanted.fill(wanted.shape, dtype)
    return with_other_strides(tensor) if strided else tensor
