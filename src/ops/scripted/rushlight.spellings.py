"""The aten:: operators that are a rarer name for another one, or for a line of script."""

import math
from numbers import Number
from typing import List, Optional, Tuple, TypeVar, overload

import torch
from rushlight.layers import __interpolate, rrelu
from torch import Tensor
from torch._jit_internal import BroadcastingList1
from torch.ops import aten, prim

Size = TypeVar("Size")
Scale = TypeVar("Scale")

_local_scalar_dense = aten.item
_unsafe_index = aten.index
_unsafe_index_put = aten.index_put
special_erf = aten.erf
special_erfc = aten.erfc
special_exp2 = aten.exp2
special_expit = aten.sigmoid
special_expm1 = aten.expm1
special_log1p = aten.log1p
special_logit = aten.logit
special_logsumexp = aten.logsumexp
special_round = aten.round
special_sinc = aten.sinc
sym_is_contiguous = aten.is_contiguous
sym_numel = aten.numel
sym_storage_offset = aten.storage_offset
sym_stride = aten.stride


def _never(self: Tensor) -> bool:
    return False


_is_zerotensor = _never
is_distributed = _never
is_inference = _never


def is_vulkan_available() -> bool:
    return False


def data(self: Tensor) -> Tensor:
    return prim.data(self)


def lift(self: Tensor) -> Tensor:
    return self


def _lazy_clone(self: Tensor) -> Tensor:
    return self.clone()


def chalf(self: Tensor, *, memory_format: Optional[int] = None) -> Tensor:
    return self.to(torch.complex32, memory_format=memory_format)


def ComplexImplicit(a: Tensor) -> complex:
    if a.dim() != 0:
        raise RuntimeError("only a tensor with no dimensions can stand for a number")
    return complex(float(a.real), float(a.imag) if a.is_complex() else 0.0)


def _copied(view: Tensor) -> Tensor:
    return view.clone(memory_format=torch.contiguous_format)


def split_copy(self: Tensor, split_size: int, dim: int = 0) -> List[Tensor]:
    return [_copied(part) for part in self.split(split_size, dim)]


def view_as_complex_copy(self: Tensor) -> Tensor:
    return _copied(aten.view_as_complex(self))


def view_as_real_copy(self: Tensor) -> Tensor:
    return _copied(aten.view_as_real(self))


def _conj_copy(self: Tensor) -> Tensor:
    return _copied(self.conj())


def _neg_view_copy(self: Tensor) -> Tensor:
    return _copied(-self)


def _reshape_copy(self: Tensor, size: List[int]) -> Tensor:
    return _copied(self.reshape(size))


def _reshape_alias(self: Tensor, size: List[int], stride: List[int]) -> Tensor:
    return self.as_strided(size, stride)


def _reshape_alias_copy(self: Tensor, size: List[int], stride: List[int]) -> Tensor:
    return _copied(self.as_strided(size, stride))


def _reshape_from_tensor(self: Tensor, shape: Tensor) -> Tensor:
    return self.reshape(_tensor_to_list(shape))


def slice_inverse(
    self: Tensor,
    src: Tensor,
    dim: int = 0,
    start: Optional[int] = None,
    end: Optional[int] = None,
    step: int = 1,
) -> Tensor:
    return self.as_strided(src.shape, src.stride(), src.storage_offset())


def resize(self: Tensor, size: List[int], *, memory_format: Optional[int] = None) -> Tensor:
    return self.clone().resize_(size, memory_format=memory_format)


def resize_as(self: Tensor, the_template: Tensor, *, memory_format: Optional[int] = None) -> Tensor:
    return self.clone().resize_as_(the_template, memory_format=memory_format)


def zero(self: Tensor) -> Tensor:
    return torch.zeros_like(self)


def _efficientzerotensor(
    size: List[int],
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
) -> Tensor:
    return aten.zeros(size, dtype=dtype, layout=layout, device=device)


def range(
    start: Number,
    end: Number,
    step: Number = 1,
    *,
    dtype: Optional[int] = None,
    layout: Optional[int] = None,
    device: Optional[torch.device] = None,
    pin_memory: Optional[bool] = None,
) -> Tensor:
    """Unlike arange, it takes in its end."""
    first, last, stride = float(start), float(end), float(step)
    if stride == 0.0 or (last - first) * stride < 0.0:
        raise RuntimeError(f"a step of {step} does not lead from {start} to {end}")
    steps = aten.arange(math.floor((last - first) / stride) + 1, dtype=torch.float64, device=device)
    return (steps * stride + first).to(torch.float32 if dtype is None else dtype)


def _dim_arange(like: Tensor, dim: int) -> Tensor:
    return aten.arange(like.size(dim), device=like.device)


def _list_to_tensor(self: List[int]) -> Tensor:
    return torch.tensor(self, dtype=torch.int32)


def _tensor_to_list(self: Tensor) -> List[int]:
    values: List[int] = self.tolist()
    return values


def _to_cpu(tensors: List[Tensor]) -> List[Tensor]:
    return [tensor.cpu() for tensor in tensors]


def flatten_dense_tensors(tensors: List[Tensor]) -> Tensor:
    rows = [tensor.contiguous().view(-1) for tensor in tensors]
    return rows[0] if len(rows) == 1 else aten.cat(rows)


def unflatten_dense_tensors(flat: Tensor, tensors: List[Tensor]) -> List[Tensor]:
    parts: List[Tensor] = []
    start = 0
    for tensor in tensors:
        parts.append(flat.narrow(0, start, tensor.numel()).view(tensor.shape))
        start += tensor.numel()
    return parts


@overload
def _aminmax(self: Tensor) -> Tuple[Tensor, Tensor]:
    return self.min(), self.max()


@overload
def _aminmax(self: Tensor, dim: int, keepdim: bool = False) -> Tuple[Tensor, Tensor]:
    return self.amin(dim, keepdim), self.amax(dim, keepdim)


def _is_all_true(self: Tensor) -> Tensor:
    return self.all()


def _is_any_true(self: Tensor) -> Tensor:
    return self.any()


def linalg__powsum(
    self: Tensor,
    ord: Number = 2,
    dim: Optional[BroadcastingList1[int]] = None,
    keepdim: bool = False,
    *,
    dtype: Optional[int] = None,
) -> Tensor:
    return (self if dtype is None else self.to(dtype)).abs().pow(ord).sum(dim, keepdim)


def hash_tensor(
    self: Tensor,
    dim: Optional[BroadcastingList1[int]] = None,
    *,
    keepdim: bool = False,
    mode: int = 0,
) -> Tensor:
    """The exclusive or of the elements' bits, as 64-bit numbers."""
    if mode != 0 or self.is_complex() or self.numel() == 0:
        raise RuntimeError("hash_tensor takes mode 0, and real numbers, of which there are some")
    is_float = self.is_floating_point()
    bits = torch.ops.prims.view_of_dtype(self.double(), torch.int64) if is_float else self.long()
    dims = dim if dim is not None and len(dim) > 0 else [each for each, _ in enumerate(self.shape)]
    for each in dims:
        while bits.dim() > 0 and bits.size(each) > 1:
            half = bits.size(each) // 2
            folded = bits.narrow(each, 0, half) ^ bits.narrow(each, half, half)
            bits = aten.cat([folded, aten.slice(bits, each, 2 * half)], each)
    return (bits if keepdim else bits.squeeze(dims)).to(torch.uint64).contiguous()


def unique_dim_consecutive(
    self: Tensor, dim: int, return_inverse: bool = False, return_counts: bool = False
) -> Tuple[Tensor, Tensor, Tensor]:
    return aten.unique_consecutive(self, return_inverse, return_counts, dim)


def _index_put_impl_(
    self: Tensor,
    indices: List[Optional[Tensor]],
    values: Tensor,
    accumulate: bool = False,
    unsafe: bool = False,
) -> Tensor:
    return aten.index_put_(self, indices, values, accumulate)


def _index_put_impl(
    self: Tensor,
    indices: List[Optional[Tensor]],
    values: Tensor,
    accumulate: bool = False,
    unsafe: bool = False,
) -> Tensor:
    return aten.index_put(self, indices, values, accumulate)


def _pad_enum(self: Tensor, pad: List[int], mode: int, value: Optional[float] = None) -> Tensor:
    return aten.pad(self, pad, ["reflect", "replicate", "circular", "constant"][mode], value)


def _no_grad_embedding_renorm_(
    weight: Tensor, input: Tensor, max_norm: float, norm_type: float
) -> Tensor:
    aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
    return weight


def _pack_sequence(
    output: Tensor,
    batch_sizes: Tensor,
    sorted_indices: Optional[Tensor],
    unsorted_indices: Optional[Tensor],
) -> Tuple[Tensor, Tensor, Optional[Tensor], Optional[Tensor]]:
    return output, batch_sizes, sorted_indices, unsorted_indices


def rrelu_with_noise(
    self: Tensor,
    noise: Tensor,
    lower: Number = 0.125,
    upper: Number = 1 / 3,
    training: bool = False,
    generator: Optional[torch.Generator] = None,
) -> Tensor:
    if training:
        raise RuntimeError("rrelu_with_noise is not supported in training: use rrelu")
    return rrelu(self, lower, upper)


def rrelu_with_noise_(
    self: Tensor,
    noise: Tensor,
    lower: Number = 0.125,
    upper: Number = 1 / 3,
    training: bool = False,
    generator: Optional[torch.Generator] = None,
) -> Tensor:
    return self.copy_(rrelu_with_noise(self.clone(), noise, lower, upper, training))


def rrelu_with_noise_functional(
    self: Tensor,
    noise: Tensor,
    lower: Number = 0.125,
    upper: Number = 1 / 3,
    training: bool = False,
    generator: Optional[torch.Generator] = None,
) -> Tuple[Tensor, Tensor]:
    result = rrelu_with_noise(self, noise, lower, upper, training)
    return torch.empty_like(self).copy_(result), noise.clone()


def __upsample(
    input: Tensor,
    size: Size = None,
    scale_factor: Optional[int] = None,
    mode: str = "nearest",
    align_corners: Optional[bool] = None,
) -> Tensor:
    factor = None if scale_factor is None else float(scale_factor)
    return __interpolate(input, size, factor, mode, align_corners)


def __upsample_nearest(
    input: Tensor, size: Size = None, scale_factor: Optional[int] = None
) -> Tensor:
    return __upsample(input, size, scale_factor)


@overload
def __upsample_bilinear(
    input: Tensor, size: Size = None, scale_factor: Optional[int] = None
) -> Tensor:
    return __upsample(input, size, scale_factor, "bilinear", True)


@overload
def __upsample_bilinear(input: Tensor, size: Size, scale_factor: Optional[List[int]]) -> Tensor:
    factors = None if scale_factor is None else [float(each) for each in scale_factor]
    return __interpolate(input, size, factors, "bilinear", True)
