"""The aten:: operators that list the combinations, powers or positions of elements."""

from typing import Optional

import torch
from torch import Tensor


def combinations(self: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor:
    if self.dim() != 1 or r < 0:
        raise RuntimeError(f"combinations needs a vector and r >= 0, but got {self.shape} and {r}")
    if r == 0:
        return self.new_empty([0])
    # The positions are found on the CPU, since their number depends on the size alone.
    positions = torch.arange(self.size(0))
    chosen = positions[:, None]
    for _ in range(r - 1):
        follows = positions >= chosen[:, -1:] if with_replacement else positions > chosen[:, -1:]
        pairs = follows.nonzero()
        chosen = torch.cat([chosen[pairs[:, 0]], pairs[:, 1:]], 1)
    return self[chosen.contiguous()].contiguous()


def _powers(x: Tensor, count: int) -> Tensor:
    if count < 0:
        raise RuntimeError(f"a Vandermonde matrix cannot have {count} columns")
    column = x.unsqueeze(-1)
    factors = [torch.ones_like(column), column.expand(x.shape + [max(count - 1, 0)])]
    return torch.cat(factors, -1)[..., :count].cumprod(-1)


def vander(x: Tensor, N: Optional[int] = None, increasing: bool = False) -> Tensor:
    if x.dim() != 1:
        raise RuntimeError(f"vander needs a vector, but got the shape {x.shape}")
    powers = _powers(x, x.size(0) if N is None else N)
    return powers if increasing else powers.flip(1)


def linalg_vander(x: Tensor, *, N: Optional[int] = None) -> Tensor:
    rows = torch.atleast_1d(x)
    count = rows.size(-1) if N is None else N
    if count <= 1:
        raise RuntimeError("linalg.vander needs an N greater than 1")
    return _powers(rows, count)


def nonzero_static(self: Tensor, *, size: int, fill_value: int = -1) -> Tensor:
    result = torch.full([size, self.dim()], fill_value, device=self.device)
    if not self.is_meta:
        found = self.nonzero()[:size]
        result[: found.size(0)] = found
    return result
