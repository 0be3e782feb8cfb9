"""The aten:: operators for covariances and histograms."""

from typing import List, Optional, Tuple, overload

import torch
from torch import Tensor


def _checked_weights(weights: Tensor, count: int, name: str, is_right_kind: bool) -> Tensor:
    if weights.dim() > 1 or weights.numel() != count or not is_right_kind:
        raise RuntimeError(f"cov needs {name}, one for each of {count} observations")
    if not weights.is_meta and (weights < 0).any():
        raise RuntimeError(f"cov needs {name} that are not negative")
    return weights


def cov(
    self: Tensor,
    *,
    correction: int = 1,
    fweights: Optional[Tensor] = None,
    aweights: Optional[Tensor] = None,
) -> Tensor:
    if self.dim() > 2 or self.dtype == torch.bool:
        raise RuntimeError("cov needs numbers in two or fewer dimensions")
    rows = torch.atleast_2d(self)
    count = rows.size(1)
    weights = torch.ones(count, dtype=torch.int64, device=self.device)
    if fweights is not None:
        is_whole = not fweights.is_floating_point() and not fweights.is_complex()
        weights = weights * _checked_weights(fweights, count, "integer fweights", is_whole)
    if aweights is not None:
        is_float = aweights.is_floating_point()
        weights = weights * _checked_weights(aweights, count, "floating point aweights", is_float)
    total = weights.sum()
    if count > 0 and not total.is_meta and total == 0:
        raise RuntimeError("the weights of cov sum to zero")
    divisor = total - correction
    if aweights is not None:
        divisor = total - correction * (weights * aweights).sum() / total
    centred = rows - (rows * weights).sum(1, keepdim=True) / total
    return (centred @ (centred * weights).mH / divisor.clamp(min=0)).squeeze()


def corrcoef(self: Tensor) -> Tensor:
    covariances = cov(self)
    if covariances.dim() == 0:
        return covariances / covariances
    deviations = covariances.diagonal().real.sqrt()
    ratios = covariances / deviations[:, None] / deviations
    if ratios.is_complex():
        return torch.complex(ratios.real.clamp(-1, 1), ratios.imag.clamp(-1, 1))
    return ratios.clamp(-1, 1)


def _even_edges(points: Tensor, bins: List[int], bounds: Optional[List[float]]) -> List[Tensor]:
    if len(bins) != points.size(-1) or (bounds is not None and len(bounds) != 2 * len(bins)):
        raise RuntimeError(f"a histogram needs bins and a range for {points.size(-1)} coordinates")
    edges: List[Tensor] = []
    for i, count in enumerate(bins):
        low, high = 0.0, 1.0
        if bounds is not None:
            low, high = bounds[2 * i], bounds[2 * i + 1]
        elif points.numel() > 0 and not points.is_meta:
            low, high = float(points[..., i].min()), float(points[..., i].max())
        if count <= 0 or not 0 <= high - low < torch.inf:
            raise RuntimeError(f"a histogram cannot have {count} bins from {low} to {high}")
        if low == high:
            low, high = low - 0.5, high + 0.5
        edges.append(torch.linspace(low, high, count + 1, dtype=points.dtype, device=points.device))
    return edges


def _count(points: Tensor, edges: List[Tensor], weight: Optional[Tensor], density: bool) -> Tensor:
    """The last dimension of `points` holds their coordinates."""
    if not points.is_floating_point() or points.dim() < 2 or len(edges) != points.size(-1):
        raise RuntimeError("a histogram needs floating point rows, and edges for each column")
    sizes = points.shape[:-1]
    if weight is not None and (weight.shape != sizes or weight.dtype != points.dtype):
        raise RuntimeError("a histogram needs one weight of the input's dtype for each point")
    amounts = points.new_ones(sizes) if weight is None else weight
    places = torch.zeros(sizes, dtype=torch.int64, device=points.device)
    volumes = points.new_ones([])
    for i, edge in enumerate(edges):
        if edge.dim() != 1 or edge.numel() < 2 or edge.dtype != points.dtype:
            raise RuntimeError("the edges of bins must be two or more, of the input's dtype")
        x, count = points[..., i], edge.numel() - 1
        # The last bin also has its right edge.
        own = (torch.searchsorted(edge, x, right=True) - 1).clamp(0, count - 1)
        amounts = torch.where((x >= edge[0]) & (x <= edge[-1]), amounts, 0)
        places = places * count + own
        volumes = volumes.unsqueeze(-1) * edge.diff()
    totals = torch.zeros(volumes.numel(), dtype=torch.float64, device=points.device)
    totals = totals.index_add(0, places.flatten(), amounts.flatten().double()).view(volumes.shape)
    return (totals / totals.sum() / volumes if density else totals).to(points.dtype)


def _count_values(
    values: Tensor, edges: Tensor, weight: Optional[Tensor], density: bool
) -> Tuple[Tensor, Tensor]:
    amounts = None if weight is None else weight.flatten()
    return _count(values.reshape(values.numel(), 1), [edges], amounts, density), edges


@overload
def histogram(
    self: Tensor, bins: Tensor, *, weight: Optional[Tensor] = None, density: bool = False
) -> Tuple[Tensor, Tensor]:
    return _count_values(self, bins.clone(), weight, density)


@overload
def histogram(
    self: Tensor,
    bins: int = 100,
    *,
    range: Optional[List[float]] = None,
    weight: Optional[Tensor] = None,
    density: bool = False,
) -> Tuple[Tensor, Tensor]:
    return _count_values(self, _even_edges(self.unsqueeze(-1), [bins], range)[0], weight, density)


@overload
def histogramdd(
    self: Tensor,
    bins: List[Tensor],
    range: Optional[List[float]] = None,
    weight: Optional[Tensor] = None,
    density: bool = False,
) -> Tuple[Tensor, List[Tensor]]:
    return _count(self, bins, weight, density), [edges.clone() for edges in bins]


@overload
def histogramdd(
    self: Tensor,
    bins: List[int],
    range: Optional[List[float]] = None,
    weight: Optional[Tensor] = None,
    density: bool = False,
) -> Tuple[Tensor, List[Tensor]]:
    edges = _even_edges(self, bins, range)
    return _count(self, edges, weight, density), edges


@overload
def histogramdd(
    self: Tensor,
    bins: int,
    range: Optional[List[float]] = None,
    weight: Optional[Tensor] = None,
    density: bool = False,
) -> Tuple[Tensor, List[Tensor]]:
    edges = _even_edges(self, [bins] * self.size(-1), range)
    return _count(self, edges, weight, density), edges
