"""The aten:: operators of rarer layers, which need no kernel of their own."""

from typing import List, Optional, TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.functional._loss import _reduced
from torch.ops import aten
from torch.types import Number

Size = TypeVar("Size")
Scale = TypeVar("Scale")


def bilinear(
    input1: Tensor, input2: Tensor, weight: Tensor, bias: Optional[Tensor] = None
) -> Tensor:
    widths = input1.shape[-1:] + input2.shape[-1:]
    if input1.shape[:-1] != input2.shape[:-1] or weight.shape[1:] != widths or len(widths) != 2:
        raise RuntimeError(
            f"bilinear cannot take inputs of shapes {input1.shape} and {input2.shape} "
            f"with a weight of shape {weight.shape}"
        )
    pairs = (input1.unsqueeze(-1) * input2.unsqueeze(-2)).flatten(-2)
    return aten.linear(pairs, weight.flatten(1), bias)


def rrelu(
    self: Tensor,
    lower: Number = 0.125,
    upper: Number = 1 / 3,
    training: bool = False,
    generator: Optional[torch.Generator] = None,
) -> Tensor:
    low, high = float(lower), float(upper)
    if low > high:
        raise RuntimeError(f"rrelu's lower bound {low} is above its upper bound {high}")
    if not training or self.is_meta:
        return aten.leaky_relu(self, (low + high) / 2).contiguous()
    # Only these elements draw from the random stream.
    leaks = self <= 0
    drawn = torch.empty([int(leaks.sum())], dtype=torch.float64, device=self.device)
    drawn.uniform_(low, high, generator=generator)
    slopes = torch.ones_like(self).masked_scatter(leaks, drawn.to(self.dtype))
    return (self * slopes).contiguous()


def rrelu_(
    self: Tensor,
    lower: Number = 0.125,
    upper: Number = 1 / 3,
    training: bool = False,
    generator: Optional[torch.Generator] = None,
) -> Tensor:
    return self.copy_(rrelu(self.clone(), lower, upper, training, generator))


def _rows(scores: Tensor, name: str) -> Tensor:
    if scores.dim() > 2:
        raise RuntimeError(f"{name} needs a vector or a matrix, but got the shape {scores.shape}")
    return aten.atleast_2d(scores)


def multi_margin_loss(
    self: Tensor,
    target: Tensor,
    p: Number = 1,
    margin: Number = 1,
    weight: Optional[Tensor] = None,
    reduction: int = 1,
) -> Tensor:
    scores, right = _rows(self, "multi_margin_loss"), target.reshape(-1, 1)
    if int(p) not in [1, 2]:
        raise RuntimeError("multi_margin_loss: p must be 1 or 2")
    if target.dim() > 1 or right.size(0) != scores.size(0):
        raise RuntimeError(f"a target of shape {target.shape} does not fit scores of {self.shape}")
    excess = (scores - scores.gather(1, right) + margin).relu().pow(int(p)).scatter(1, right, 0)
    losses = excess.mean(1) if weight is None else (excess * weight[right]).mean(1)
    return _reduced(losses.reshape(target.shape), reduction)


def multilabel_margin_loss(self: Tensor, target: Tensor, reduction: int = 1) -> Tensor:
    scores, labels = _rows(self, "multilabel_margin_loss"), aten.atleast_2d(target)
    if labels.shape != scores.shape:
        raise RuntimeError(f"a target of shape {target.shape} does not fit scores of {self.shape}")
    # A row's labels end at the first -1.
    counts = (labels >= 0).cumprod(1)
    labels = labels * counts
    is_other = torch.zeros_like(labels).scatter_add(1, labels, counts) == 0
    excess = (1 - scores.gather(1, labels).unsqueeze(2) + scores.unsqueeze(1)).relu()
    kept = excess.masked_fill(~((counts > 0).unsqueeze(2) & is_other.unsqueeze(1)), 0)
    losses = kept.sum([1, 2]) / scores.size(1)
    return _reduced(losses.reshape(self.shape[:-1]), reduction)


def __interpolate(
    input: Tensor,
    size: Size = None,
    scale_factor: Scale = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
    recompute_scale_factor: Optional[bool] = None,
    antialias: bool = False,
) -> Tensor:
    """What `interpolate` was in early archives, where a scale only chose the size."""
    recomputes = size is None and (recompute_scale_factor is None or recompute_scale_factor)
    return F.interpolate(input, size, scale_factor, mode, align_corners, recomputes, antialias)


def _pad_circular(self: Tensor, pad: List[int]) -> Tensor:
    return aten.pad(self, pad, "circular")
