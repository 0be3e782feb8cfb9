"""What the compiler itself calls."""

from typing import List, Optional, TypeVar

import torch
from torch import Tensor

T = TypeVar("T")


def around_ellipsis(
    x: Tensor, before: List[Optional[Tensor]], after: List[Optional[Tensor]], written_after: int
) -> List[Optional[Tensor]]:
    """The index tensors of x[before, ..., after], with None for what the ellipsis covers."""
    covered = x.dim()
    for index in before + after:
        is_mask = index is not None and index.dtype == torch.bool
        covered -= index.dim() if index is not None and is_mask else 1
    if covered < 0:
        raise IndexError(f"too many indices for a tensor of dimension {x.dim()}")
    if written_after > 1 and covered != x.dim() - len(before) - len(after):
        raise IndexError("a mask of several dimensions must be the only index after '...'")
    gap: List[Optional[Tensor]] = [None]
    return before + gap * covered + after


def einsum(tensors: List[Tensor], subscripts: List[List[int]]) -> Tensor:
    """A list beyond those of the tensors is for the result."""
    letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
    equation = ""
    for position, labels in enumerate(subscripts):
        if position > 0:
            equation += "," if position < len(tensors) else "->"
        for label in labels:
            if label < 0 or label >= len(letters):
                raise RuntimeError(f"a subscript of einsum must be from 0 to 51, not {label}")
            equation += letters[label]
    return torch.einsum(equation, tensors)


def write_out(out: Tensor, result: Tensor) -> Tensor:
    if out.dtype != result.dtype or out.device != result.device:
        raise RuntimeError("the tensor given as out= must have the dtype and device of the result")
    return (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)


def sort(self: List[T], reverse: bool = False) -> None:
    """A stable merge sort, for objects with __lt__."""
    width = 1
    while width < len(self):
        runs = list(self)
        for start in range(0, len(self), 2 * width):
            middle = min(start + width, len(self))
            end = min(middle + width, len(self))
            left, right = start, middle
            for at in range(start, end):
                if left == middle or (
                    right < end
                    and (runs[left] < runs[right] if reverse else runs[right] < runs[left])
                ):
                    self[at] = runs[right]
                    right += 1
                else:
                    self[at] = runs[left]
                    left += 1
        width *= 2


def sorted(self: List[T], *, reverse: bool = False) -> List[T]:
    items = list(self)
    sort(items, reverse)
    return items
