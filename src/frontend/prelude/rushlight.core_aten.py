"""The aten:: operators that `run_decompositions()` leaves in the place of public ones."""

from typing import List, Optional, Tuple, overload

import torch
from torch import Tensor
from torch.ops import aten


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
    return aten.embedding_bag(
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
