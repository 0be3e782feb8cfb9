"""The aten:: operators that `run_decompositions()` and `make_fx` leave in graphs."""

import math
from typing import List, Optional, Tuple, overload

import torch
from rushlight.backward import widened
from torch import Tensor
from torch.ops import aten
from torch.types import Number


def _native_batch_norm_legit_no_training(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    running_mean: Tensor,
    running_var: Tensor,
    momentum: float,
    eps: float,
) -> Tuple[Tensor, Tensor, Tensor]:
    result = aten.batch_norm(
        input, weight, bias, running_mean, running_var, False, momentum, eps, False
    )
    return result, running_mean.new_zeros([0]), running_mean.new_zeros([0])


@overload
def _native_batch_norm_legit(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    running_mean: Tensor,
    running_var: Tensor,
    training: bool,
    momentum: float,
    eps: float,
) -> Tuple[Tensor, Tensor, Tensor]:
    return aten.native_batch_norm(
        input, weight, bias, running_mean, running_var, training, momentum, eps
    )


@overload
def _native_batch_norm_legit(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    training: bool,
    momentum: float,
    eps: float,
) -> Tuple[Tensor, Tensor, Tensor]:
    return aten.native_batch_norm(input, weight, bias, None, None, training, momentum, eps)


def _native_batch_norm_legit_functional(
    input: Tensor,
    weight: Optional[Tensor],
    bias: Optional[Tensor],
    running_mean: Tensor,
    running_var: Tensor,
    training: bool,
    momentum: float,
    eps: float,
) -> Tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    means, variances = running_mean.clone(), running_var.clone()
    result, mean, scale = aten.native_batch_norm(
        input, weight, bias, means, variances, training, momentum, eps
    )
    return result, mean, scale, means, variances


def _embedding_bag(
    weight: Tensor,
    indices: Tensor,
    offsets: Tensor,
    scale_grad_by_freq: bool = False,
    mode: int = 0,
    sparse: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    include_last_offset: bool = False,
    padding_idx: int = -1,
) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    padding = padding_idx if padding_idx >= 0 else None
    bags, owners, sizes, sources = aten.embedding_bag(
        weight,
        indices,
        offsets,
        scale_grad_by_freq,
        mode,
        sparse,
        per_sample_weights,
        include_last_offset,
        padding,
    )
    return bags, owners, sizes[: bags.size(0)], sources[: bags.size(0)]


def _norm_name(normalization: int, is_forward: bool) -> str:
    """The code says what to divide by: nothing, the root of the length, or the length."""
    if normalization == 1:
        return "ortho"
    return "forward" if (normalization == 2) == is_forward else "backward"


def _fft_c2c(self: Tensor, dim: List[int], normalization: int, forward: bool) -> Tensor:
    if forward:
        return aten.fft_fftn(self, None, dim, _norm_name(normalization, True))
    return aten.fft_ifftn(self, None, dim, _norm_name(normalization, False))


def _fft_r2c(self: Tensor, dim: List[int], normalization: int, onesided: bool) -> Tensor:
    if onesided:
        return aten.fft_rfftn(self, None, dim, _norm_name(normalization, True))
    return aten.fft_fftn(self, None, dim, _norm_name(normalization, True))


def _fft_c2r(self: Tensor, dim: List[int], normalization: int, last_dim_size: int) -> Tensor:
    sizes = [self.size(each) for each in dim[:-1]] + [last_dim_size]
    return aten.fft_irfftn(self, sizes, dim, _norm_name(normalization, False))


def _prelu_kernel(self: Tensor, weight: Tensor) -> Tensor:
    return torch.where(self > 0, self, self * weight)


def log_sigmoid_forward(self: Tensor) -> Tuple[Tensor, Tensor]:
    return aten.log_sigmoid(self), (-self.abs()).exp().contiguous()


def _counted_weight(
    scores: Tensor, target: Tensor, weight: Optional[Tensor], ignored: int
) -> Tensor:
    counts = target != ignored
    return (
        counts.sum().to(scores.dtype)
        if weight is None
        else (weight[target * counts] * counts).sum()
    )


def nll_loss_forward(
    self: Tensor, target: Tensor, weight: Optional[Tensor], reduction: int, ignore_index: int
) -> Tuple[Tensor, Tensor]:
    loss = aten.nll_loss(self, target, weight, reduction, ignore_index)
    return loss, _counted_weight(self, target, weight, ignore_index)


def nll_loss2d_forward(
    self: Tensor, target: Tensor, weight: Optional[Tensor], reduction: int, ignore_index: int
) -> Tuple[Tensor, Tensor]:
    loss = aten.nll_loss2d(self, target, weight, reduction, ignore_index)
    return loss, _counted_weight(self, target, weight, ignore_index)


def _scaled_dot_product_flash_attention_for_cpu(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    attn_mask: Optional[Tensor] = None,
    scale: Optional[float] = None,
) -> Tuple[Tensor, Tensor]:
    heard = aten.scaled_dot_product_attention(
        query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=True
    )
    keys = key.repeat_interleave(query.size(1) // key.size(1), 1)
    scores = widened(query) @ widened(keys).transpose(-1, -2)
    scores = scores * (query.size(-1) ** -0.5 if scale is None else scale)
    scores = scores if attn_mask is None else scores + attn_mask
    if is_causal:
        scores = scores.masked_fill(torch.ones_like(scores, dtype=torch.bool).triu(1), -math.inf)
    return heard, scores.logsumexp(-1).mT.contiguous().mT


def _weight_norm_interface(v: Tensor, g: Tensor, dim: int = 0) -> Tuple[Tensor, Tensor]:
    return aten._weight_norm(v, g, dim), aten.norm_except_dim(widened(v), 2, dim)


def _linalg_svd(
    A: Tensor, full_matrices: bool = False, compute_uv: bool = True, *, driver: Optional[str] = None
) -> Tuple[Tensor, Tensor, Tensor]:
    if not compute_uv:
        return A.new_zeros([0]), aten.linalg_svdvals(A), A.new_zeros([0])
    left, values, right = aten.linalg_svd(A, full_matrices)
    return left, values, right


def _unsafe_masked_index(
    self: Tensor, mask: Tensor, indices: List[Optional[Tensor]], fill: Number
) -> Tensor:
    """The indices may be out of range where the mask is false."""
    inside: List[Optional[Tensor]] = []
    for dim, index in enumerate(indices):
        if index is not None and self.size(dim) == 0:
            self = self.sum(dim, keepdim=True, dtype=self.dtype)
        inside.append(None if index is None else index.clamp(-self.size(dim), self.size(dim) - 1))
    return aten.index(self, inside).masked_fill(~mask, fill)


def _embedding_bag_forward_only(
    weight: Tensor,
    indices: Tensor,
    offsets: Tensor,
    scale_grad_by_freq: bool = False,
    mode: int = 0,
    sparse: bool = False,
    per_sample_weights: Optional[Tensor] = None,
    include_last_offset: bool = False,
    padding_idx: int = -1,
) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    return aten.embedding_bag(
        weight,
        indices,
        offsets,
        False,
        mode,
        False,
        per_sample_weights,
        include_last_offset,
        padding_idx if padding_idx >= 0 else None,
    )


def embedding_renorm(self: Tensor, indices: Tensor, max_norm: float, norm_type: float) -> Tensor:
    return aten.embedding_renorm_(self.clone(), indices, max_norm, norm_type)


def _linalg_check_errors(info: Tensor, api_name: str, *, is_matrix: bool) -> None:
    if not info.is_meta and bool(info.any()):
        raise RuntimeError(f"{api_name} failed: a matrix is singular or not positive-definite")


def _linalg_eigh(A: Tensor, UPLO: str = "L", compute_v: bool = True) -> Tuple[Tensor, Tensor]:
    if not compute_v:
        return aten.linalg_eigvalsh(A, UPLO), A.new_zeros([0])
    values, vectors = aten.linalg_eigh(A, UPLO)
    return values, vectors


def _linalg_det(A: Tensor) -> Tuple[Tensor, Tensor, Tensor]:
    # A traced backward pass knows when the factors are those of the transpose.
    factors, pivots, _ = aten.linalg_lu_factor_ex(
        A.mT if A.is_contiguous() and not A.is_complex() else A
    )
    return aten.linalg_det(A), factors, pivots


def _linalg_slogdet(A: Tensor) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    sign, logarithm = aten.linalg_slogdet(A)
    _, factors, pivots = _linalg_det(A)
    return sign, logarithm, factors, pivots


def _linalg_solve_ex(
    A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False
) -> Tuple[Tensor, Tensor, Tensor, Tensor]:
    result, info = aten.linalg_solve_ex(A, B, left=left, check_errors=check_errors)
    factors, pivots, _ = aten.linalg_lu_factor_ex(A)
    return result, factors, pivots, info


def sym_constrain_range(
    size: Number, *, min: Optional[int] = None, max: Optional[int] = None
) -> None:
    if (min is not None and int(size) < min) or (max is not None and int(size) > max):
        raise RuntimeError(f"{size} is outside the range that was exported, from {min} to {max}")


def sym_constrain_range_for_size(
    size: Number, *, min: Optional[int] = None, max: Optional[int] = None
) -> None:
    sym_constrain_range(size, min=0 if min is None else min, max=max)
