"""The aten:: operators that work on consecutive runs of rows, as graph and expert layers do."""

import math
from numbers import Number
from typing import List, Optional

import torch
from torch import Tensor
from torch.ops import aten


def _grouped_mm(
    self: Tensor,
    mat2: Tensor,
    offs: Optional[Tensor] = None,
    bias: Optional[Tensor] = None,
    out_dtype: Optional[int] = None,
) -> Tensor:
    """`offs` holds where each group of a matrix ends. What lies past the last is zero."""
    if bias is not None or (out_dtype is not None and out_dtype != self.dtype):
        raise RuntimeError("_grouped_mm takes neither a bias nor another dtype")
    if offs is None:
        return self.bmm(mat2)
    ends: List[int] = offs.long().tolist()
    spans = list(zip([0] + ends, ends))
    if self.dim() == 2 and mat2.dim() == 2:
        return torch.stack([self[:, a:b] @ mat2[a:b] for a, b in spans])
    stack = mat2 if self.dim() == 2 else self
    if self.dim() + mat2.dim() != 5 or stack.size(0) != len(ends):
        raise RuntimeError("_grouped_mm needs a matrix, and a stack with one for each offset")
    result = self.new_zeros([self.size(-2), mat2.size(-1)])
    for group, (a, b) in enumerate(spans):
        if self.dim() == 2:
            result[a:b] = self[a:b] @ mat2[group]
        else:
            result[:, a:b] = self[group] @ mat2[:, a:b]
    return result


def segment_reduce(
    data: Tensor,
    reduce: str,
    *,
    lengths: Optional[Tensor] = None,
    indices: Optional[Tensor] = None,
    offsets: Optional[Tensor] = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: Optional[Number] = None,
) -> Tensor:
    if offsets is not None:
        bounds = offsets.long()
    elif lengths is not None:
        bounds = aten.constant_pad_nd(lengths.cumsum(-1), [1, 0])
    else:
        raise RuntimeError("segment_reduce needs lengths or offsets")
    dim = bounds.dim() - 1
    if axis != dim and axis + data.dim() != dim:
        raise RuntimeError("the axis of segment_reduce must be the last one of its lengths")
    if offsets is None and not unsafe and not data.is_meta:
        if bool((bounds.diff() < 0).any()) or bool((bounds[..., -1] != data.size(dim)).any()):
            raise RuntimeError("lengths must not be negative, and must add up to the data's")
    kind = {"max": "amax", "min": "amin", "mean": "sum"}.get(reduce, reduce)
    neutral = {"amax": -math.inf, "amin": math.inf, "prod": 1.0}.get(kind, 0.0)
    # Rows outside the bounds go to a spare segment at either end.
    rows = torch.arange(data.size(dim), device=data.device).expand(data.shape[: dim + 1])
    padding = [1] * (data.dim() - dim - 1)
    places = torch.searchsorted(bounds, rows, right=True).view(rows.shape + padding)
    sizes = data.shape
    sizes[dim] = bounds.size(-1) + 1
    start = data.new_full(sizes, neutral if initial is None else float(initial))
    totals = start.scatter_reduce(dim, places.expand_as(data), data, kind)
    totals = totals.narrow(dim, 1, bounds.size(-1) - 1).contiguous()
    if reduce != "mean":
        return totals
    counts = bounds.diff().view(totals.shape[: dim + 1] + padding)
    return totals / (counts if initial is None else counts.clamp(min=1))
