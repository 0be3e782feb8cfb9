"""The aten:: operators that integrate and differentiate sampled functions."""

from typing import List, Optional, TypeVar, overload

import torch
from torch import Tensor
from torch.types import Number

T = TypeVar("T")


def _neighbour_sums(y: Tensor, dim: int) -> Tensor:
    if y.dtype == torch.bool:
        raise RuntimeError("the trapezoid rule cannot take a bool tensor")
    count = max(y.size(dim) - 1, 0)
    return y.narrow(dim, 0, count) + y.narrow(dim, y.size(dim) - count, count)


def _doubled_areas(y: Tensor, x: Tensor, dim: int) -> Tensor:
    if x.dtype == torch.bool:
        raise RuntimeError("the trapezoid rule cannot take a bool tensor")
    sizes = [1] * (y.dim() - x.dim()) + x.shape
    if x.dim() == 1:
        if x.size(0) != y.size(dim):
            raise RuntimeError(f"there must be one x for each of {y.size(dim)} sample points")
        sizes = [1] * y.dim()
        sizes[dim] = x.size(0)
    return _neighbour_sums(y, dim) * x.reshape(sizes).diff(1, dim)


@overload
def trapezoid(y: Tensor, x: Tensor, *, dim: int = -1) -> Tensor:
    return _doubled_areas(y, x, dim).sum(dim) / 2


@overload
def trapezoid(y: Tensor, *, dx: Number = 1, dim: int = -1) -> Tensor:
    if y.size(dim) == 0 or y.dtype == torch.bool:
        return _neighbour_sums(y, dim).sum(dim, dtype=y.dtype)
    return (y.sum(dim) - (y.select(dim, 0) + y.select(dim, -1)) * 0.5) * dx


trapz = trapezoid


@overload
def cumulative_trapezoid(y: Tensor, x: Tensor, *, dim: int = -1) -> Tensor:
    return _doubled_areas(y, x, dim).cumsum(dim) / 2


@overload
def cumulative_trapezoid(y: Tensor, *, dx: Number = 1, dim: int = -1) -> Tensor:
    return (_neighbour_sums(y, dim) * (dx / 2)).cumsum(dim)


def _even_slopes(f: Tensor, step: float, edge_order: int) -> Tensor:
    inner = (f[..., 2:] - f[..., :-2]) / 2
    if edge_order == 1:
        first, last = f[..., 1:2] - f[..., :1], f[..., -1:] - f[..., -2:-1]
    else:
        first = -1.5 * f[..., :1] + 2 * f[..., 1:2] - 0.5 * f[..., 2:3]
        last = 0.5 * f[..., -3:-2] - 2 * f[..., -2:-1] + 1.5 * f[..., -1:]
    return torch.cat([first / step, inner / step, last / step], -1)


def _parabola_slopes(f: Tensor, steps: Tensor, at: int) -> Tensor:
    """The slope of the parabola through each three neighbours, at their first, second or third."""
    a, b = steps[:-1], steps[1:]
    left = -(2 * a + b) if at == 0 else -b if at == 1 else b
    middle = a + b if at == 0 else b - a if at == 1 else -(a + b)
    right = -a if at == 0 else a if at == 1 else 2 * b + a
    return (
        left / (a * (a + b)) * f[..., :-2]
        + middle / (a * b) * f[..., 1:-1]
        + right / (b * (a + b)) * f[..., 2:]
    )


def _uneven_slopes(f: Tensor, points: Tensor, edge_order: int) -> Tensor:
    if points.shape != f.shape[-1:]:
        raise RuntimeError(f"gradient needs {f.size(-1)} coordinates, but got {points.shape}")
    steps = points.diff()
    if edge_order == 1:
        first, last = f[..., :2].diff() / steps[:1], f[..., -2:].diff() / steps[-1:]
    else:
        first = _parabola_slopes(f[..., :3], steps[:2], 0)
        last = _parabola_slopes(f[..., -3:], steps[-2:], 2)
    return torch.cat([first, _parabola_slopes(f, steps, 1), last], -1)


def _gradients(
    f: Tensor, steps: List[float], points: List[Tensor], dims: List[int], edge_order: int
) -> List[Tensor]:
    if edge_order not in [1, 2] or f.dtype == torch.uint8:
        raise RuntimeError("gradient needs an edge_order of 1 or 2, and a dtype other than uint8")
    if len(steps) + len(points) != len(dims):
        raise RuntimeError(f"gradient needs one spacing for each of {len(dims)} dimensions")
    results: List[Tensor] = []
    for i, dim in enumerate(dims):
        if f.size(dim) <= edge_order:
            raise RuntimeError("gradient needs each size to be at least edge_order + 1")
        rows = f.transpose(dim, -1)
        if len(points) > 0:
            slopes = _uneven_slopes(rows, points[i], edge_order)
        else:
            slopes = _even_slopes(rows, steps[i], edge_order)
        results.append(slopes.transpose(dim, -1).contiguous())
    return results


def _one_or_all(f: Tensor, dim: Optional[int]) -> List[int]:
    return list(range(f.dim())) if dim is None else [dim]


@overload
def gradient(
    self: Tensor,
    *,
    spacing: Optional[Number] = None,
    dim: Optional[int] = None,
    edge_order: int = 1,
) -> List[Tensor]:
    dims = _one_or_all(self, dim)
    step = 1.0 if spacing is None else float(spacing)
    return _gradients(self, [step] * len(dims), [], dims, edge_order)


@overload
def gradient(
    self: Tensor, *, spacing: Number = 1, dim: List[int], edge_order: int = 1
) -> List[Tensor]:
    return _gradients(self, [float(spacing)] * len(dim), [], dim, edge_order)


@overload
def gradient(
    self: Tensor, *, spacing: List[Tensor], dim: Optional[int] = None, edge_order: int = 1
) -> List[Tensor]:
    return _gradients(self, [], spacing, _one_or_all(self, dim), edge_order)


@overload
def gradient(
    self: Tensor, *, spacing: List[Tensor], dim: List[int], edge_order: int = 1
) -> List[Tensor]:
    return _gradients(self, [], spacing, dim, edge_order)


@overload
def gradient(
    self: Tensor, *, spacing: List[T], dim: Optional[int] = None, edge_order: int = 1
) -> List[Tensor]:
    steps = [float(step) for step in spacing]
    return _gradients(self, steps, [], _one_or_all(self, dim), edge_order)


@overload
def gradient(
    self: Tensor, *, spacing: List[T], dim: List[int], edge_order: int = 1
) -> List[Tensor]:
    return _gradients(self, [float(step) for step in spacing], [], dim, edge_order)
