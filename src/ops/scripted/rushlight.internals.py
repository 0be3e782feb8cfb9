"""The aten:: operators that PyTorch's own Python code and older tracers leave in archives."""

from typing import Optional

import torch
from torch import Tensor
from torch.nn import init


def _cast_Byte(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.uint8)


def _cast_Char(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.int8)


def _cast_Short(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.int16)


def _cast_Int(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.int32)


def _cast_Long(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.int64)


def _cast_Half(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.float16)


def _cast_Float(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.float32)


def _cast_Double(self: Tensor, non_blocking: bool = False) -> Tensor:
    return self.to(torch.float64)


def _no_grad_fill_(tensor: Tensor, val: float) -> Tensor:
    return init.constant_(tensor, val)


def _no_grad_zero_(tensor: Tensor) -> Tensor:
    return init.zeros_(tensor)


def _no_grad_uniform_(
    tensor: Tensor, a: float, b: float, generator: Optional[torch.Generator] = None
) -> Tensor:
    return init.uniform_(tensor, a, b, generator)


def _no_grad_normal_(
    tensor: Tensor, mean: float, std: float, generator: Optional[torch.Generator] = None
) -> Tensor:
    return init.normal_(tensor, mean, std, generator)


def _assert_async(self: Tensor, assert_msg: str = "a tensor that must be true is not") -> None:
    if not self.is_meta and not self:
        raise RuntimeError(assert_msg)


def detach_copy(self: Tensor) -> Tensor:
    return self.detach().clone(memory_format=torch.contiguous_format)


def lift_fresh(self: Tensor) -> Tensor:
    return self


def lift_fresh_copy(self: Tensor) -> Tensor:
    return self.clone(memory_format=torch.contiguous_format)


def norm_except_dim(v: Tensor, pow: int = 2, dim: int = 0) -> Tensor:
    if dim == -1:
        return torch.linalg.vector_norm(v, pow)
    rows = v.transpose(0, dim)
    norms = torch.linalg.vector_norm(rows.reshape(rows.size(0), -1), pow, [1])
    return norms.view([-1] + [1] * (v.dim() - 1)).transpose(0, dim)


def is_pinned(self: Tensor, device: Optional[torch.device] = None) -> bool:
    return False


def pin_memory(self: Tensor, device: Optional[torch.device] = None) -> Tensor:
    """Only the copy that pinning makes, since no transfer here would gain from it."""
    if not self.is_cpu:
        raise RuntimeError(f"only a tensor on the cpu can be pinned, not one on {self.device}")
    return self.clone()
