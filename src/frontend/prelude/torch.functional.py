"""The functions of the `torch` module whose arguments differ from their operators'."""

from typing import List, Literal, Optional, Tuple, overload

from torch import Tensor
from torch._jit_internal import BroadcastingList1
from torch.ops import aten
from torch.types import Number


def _norm(
    input: Tensor,
    p: Optional[Number],
    dim: Optional[List[int]],
    keepdim: bool,
    dtype: Optional[int],
) -> Tensor:
    if p is None:
        return aten.linalg_vector_norm(input, 2, dim, keepdim, dtype=dtype)
    return aten.linalg_vector_norm(input, p, dim, keepdim, dtype=dtype)


def _named_norm(
    input: Tensor, p: str, dim: Optional[List[int]], keepdim: bool, dtype: Optional[int]
) -> Tensor:
    if p == "fro" and (dim is None or len(dim) <= 2):
        return _norm(input, 2, dim, keepdim, dtype)
    dims = [i for i in range(input.dim())] if dim is None else dim
    return aten.linalg_matrix_norm(input, p, dims, keepdim, dtype=dtype)


def _deliver(result: Tensor, out: Optional[Tensor]) -> Tensor:
    if out is None:
        return result
    if out.dtype != result.dtype:
        raise RuntimeError("the dtype of `out` must be that of the result")
    return out.resize_(result.shape).copy_(result)


@overload
def norm(
    input: Tensor,
    p: Optional[Number] = None,
    dim: Optional[BroadcastingList1[int]] = None,
    keepdim: bool = False,
    out: Optional[Tensor] = None,
    dtype: Optional[int] = None,
) -> Tensor:
    return _deliver(_norm(input, p, dim, keepdim, dtype), out)


@overload
def norm(
    input: Tensor,
    p: str = "fro",
    dim: Optional[BroadcastingList1[int]] = None,
    keepdim: bool = False,
    out: Optional[Tensor] = None,
    dtype: Optional[int] = None,
) -> Tensor:
    return _deliver(_named_norm(input, p, dim, keepdim, dtype), out)


def cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    if compute_mode == "use_mm_for_euclid_dist_if_necessary":
        return aten.cdist(x1, x2, p, None)
    if compute_mode == "use_mm_for_euclid_dist":
        return aten.cdist(x1, x2, p, 1)
    if compute_mode == "donot_use_mm_for_euclid_dist":
        return aten.cdist(x1, x2, p, 2)
    raise ValueError(f"cdist has no compute_mode '{compute_mode}'")


@overload
def tensordot(a: Tensor, b: Tensor, dims: int = 2, out: Optional[Tensor] = None) -> Tensor:
    if dims < 0 or dims > min(a.dim(), b.dim()):
        raise RuntimeError(f"tensordot cannot contract {dims} dims of {a.shape} and {b.shape}")
    last, first = [i - dims for i in range(dims)], [i for i in range(dims)]
    return _deliver(aten.tensordot(a, b, last, first), out)


@overload
def tensordot(
    a: Tensor, b: Tensor, dims: Tuple[List[int], List[int]], out: Optional[Tensor] = None
) -> Tensor:
    of_a, of_b = dims
    return _deliver(aten.tensordot(a, b, of_a, of_b), out)


@overload
def tensordot(a: Tensor, b: Tensor, dims: List[List[int]], out: Optional[Tensor] = None) -> Tensor:
    of_a, of_b = dims
    return _deliver(aten.tensordot(a, b, of_a, of_b), out)


def stft(
    input: Tensor,
    n_fft: int,
    hop_length: Optional[int] = None,
    win_length: Optional[int] = None,
    window: Optional[Tensor] = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: Optional[bool] = None,
    return_complex: Optional[bool] = None,
    align_to_window: Optional[bool] = None,
) -> Tensor:
    mode = pad_mode if center else "constant"
    return aten.stft(
        input,
        n_fft,
        hop_length,
        win_length,
        window,
        center,
        mode,
        normalized,
        onesided,
        return_complex,
        align_to_window,
    )


def _unique(
    input: Tensor, sorted: bool, inverse: bool, counts: bool, dim: Optional[int]
) -> Tuple[Tensor, Tensor, Tensor]:
    if dim is None:
        return aten._unique2(input, sorted, inverse, counts)
    return aten.unique_dim(input, dim, sorted, inverse, counts)


# The flags decide the type of the result. One that is left out is False, as the first fit wins.
@overload
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: Literal[False] = False,
    return_counts: Literal[False] = False,
    dim: Optional[int] = None,
) -> Tensor:
    return _unique(input, sorted, False, False, dim)[0]


@overload
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: Literal[True] = True,
    return_counts: Literal[False] = False,
    dim: Optional[int] = None,
) -> Tuple[Tensor, Tensor]:
    return _unique(input, sorted, True, False, dim)[:2]


@overload
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: Literal[False] = False,
    return_counts: Literal[True] = True,
    dim: Optional[int] = None,
) -> Tuple[Tensor, Tensor]:
    values, _, counts = _unique(input, sorted, False, True, dim)
    return values, counts


@overload
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: Literal[True] = True,
    return_counts: Literal[True] = True,
    dim: Optional[int] = None,
) -> Tuple[Tensor, Tensor, Tensor]:
    return _unique(input, sorted, True, True, dim)


@overload
def unique_consecutive(
    input: Tensor,
    return_inverse: Literal[False] = False,
    return_counts: Literal[False] = False,
    dim: Optional[int] = None,
) -> Tensor:
    return aten.unique_consecutive(input, False, False, dim)[0]


@overload
def unique_consecutive(
    input: Tensor,
    return_inverse: Literal[True] = True,
    return_counts: Literal[False] = False,
    dim: Optional[int] = None,
) -> Tuple[Tensor, Tensor]:
    return aten.unique_consecutive(input, True, False, dim)[:2]


@overload
def unique_consecutive(
    input: Tensor,
    return_inverse: Literal[False] = False,
    return_counts: Literal[True] = True,
    dim: Optional[int] = None,
) -> Tuple[Tensor, Tensor]:
    values, _, counts = aten.unique_consecutive(input, False, True, dim)
    return values, counts


@overload
def unique_consecutive(
    input: Tensor,
    return_inverse: Literal[True] = True,
    return_counts: Literal[True] = True,
    dim: Optional[int] = None,
) -> Tuple[Tensor, Tensor, Tensor]:
    return aten.unique_consecutive(input, True, True, dim)
