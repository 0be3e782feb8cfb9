"""The functions of torch.sparse."""

from typing import Optional

from torch import Tensor
from torch._jit_internal import BroadcastingList1
from torch.ops import aten
from torch.types import Number


def mm(sparse: Tensor, dense: Tensor, reduce: Optional[str] = None) -> Tensor:
    if reduce is None:
        return aten._sparse_mm(sparse, dense)
    return aten._sparse_mm(sparse, dense, reduce)


def addmm(mat: Tensor, mat1: Tensor, mat2: Tensor, beta: Number = 1, alpha: Number = 1) -> Tensor:
    return aten._sparse_addmm(mat, mat1, mat2, beta=beta, alpha=alpha)


def sampled_addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    return aten.sparse_sampled_addmm(input, mat1, mat2, beta=beta, alpha=alpha)


def sum(
    input: Tensor, dim: Optional[BroadcastingList1[int]] = None, dtype: Optional[int] = None
) -> Tensor:
    source = input if dtype is None else input.to(dtype)
    if dim is None:
        return aten._sparse_sum(source)
    return aten._sparse_sum(source, dim)


def softmax(input: Tensor, dim: int, dtype: Optional[int] = None) -> Tensor:
    return aten._sparse_softmax(input, dim, dtype)


def log_softmax(input: Tensor, dim: int, dtype: Optional[int] = None) -> Tensor:
    return aten._sparse_log_softmax(input, dim, dtype)
