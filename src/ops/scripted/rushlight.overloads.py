"""The aten:: operators and overloads that are only another way to write the registry's own.

Each function that is defined or imported here is one. An import is read when it is first called.
"""

from numbers import Number
from typing import List, TypeVar, overload

import torch
from rushlight.attention import _native_multi_head_attention, _transformer_encoder_layer_fwd
from rushlight.backward import (
    _log_softmax_backward_data,
    _prelu_kernel_backward,
    _softmax_backward_data,
    adaptive_max_pool2d_backward,
    adaptive_max_pool3d_backward,
    diagonal_backward,
    elu_backward,
    embedding_dense_backward,
    gelu_backward,
    hardshrink_backward,
    hardtanh_backward,
    leaky_relu_backward,
    log_sigmoid_backward,
    masked_scatter_backward,
    max_pool2d_with_indices_backward,
    max_pool3d_with_indices_backward,
    mish_backward,
    native_batch_norm_backward,
    native_dropout_backward,
    native_group_norm_backward,
    native_layer_norm_backward,
    select_backward,
    sigmoid_backward,
    silu_backward,
    slice_backward,
    softplus_backward,
    softshrink_backward,
    tanh_backward,
    threshold_backward,
)
from rushlight.calculus import cumulative_trapezoid, gradient, trapezoid, trapz
from rushlight.core_aten import (
    _embedding_bag,
    _embedding_bag_forward_only,
    _fft_c2c,
    _fft_c2r,
    _fft_r2c,
    _linalg_check_errors,
    _linalg_det,
    _linalg_eigh,
    _linalg_slogdet,
    _linalg_solve_ex,
    _linalg_svd,
    _native_batch_norm_legit,
    _native_batch_norm_legit_functional,
    _native_batch_norm_legit_no_training,
    _prelu_kernel,
    _scaled_dot_product_flash_attention_for_cpu,
    _unsafe_masked_index,
    _weight_norm_interface,
    embedding_renorm,
    log_sigmoid_forward,
    nll_loss2d_forward,
    nll_loss_forward,
    sym_constrain_range,
    sym_constrain_range_for_size,
)
from rushlight.deployment import (
    _add_relu,
    _add_relu_,
    cudnn_convolution_add_relu,
    cudnn_convolution_relu,
    fake_quantize_per_channel_affine,
    fake_quantize_per_tensor_affine,
)
from rushlight.frequencies import fft_fftfreq, fft_fftshift, fft_ifftshift, fft_rfftfreq
from rushlight.internals import (
    _assert_async,
    _cast_Byte,
    _cast_Char,
    _cast_Double,
    _cast_Float,
    _cast_Half,
    _cast_Int,
    _cast_Long,
    _cast_Short,
    _no_grad_fill_,
    _no_grad_normal_,
    _no_grad_uniform_,
    _no_grad_zero_,
    detach_copy,
    is_pinned,
    lift_fresh,
    lift_fresh_copy,
    norm_except_dim,
    pin_memory,
)
from rushlight.layers import (
    __interpolate,
    _pad_circular,
    bilinear,
    multi_margin_loss,
    multilabel_margin_loss,
    rrelu,
    rrelu_,
)
from rushlight.segments import _grouped_mm, segment_reduce
from rushlight.statistics import corrcoef, cov, histogram, histogramdd
from rushlight.tables import combinations, linalg_vander, nonzero_static, vander
from torch import Tensor

T = TypeVar("T")
U = TypeVar("U")


def add(a: Number, b: Tensor) -> Tensor:
    return b + a


def sub(a: Number, b: Tensor) -> Tensor:
    return -b + a


@overload
def mul(a: Number, b: Tensor) -> Tensor:
    return b * a


@overload
def mul(text: str, count: int) -> str:
    return "".join([text] * count)


@overload
def mul(count: int, text: str) -> str:
    return "".join([text] * count)


def div(a: Number, b: Tensor) -> Tensor:
    return b.reciprocal() * a


@overload
def floordiv(self: Tensor, other: Tensor) -> Tensor:
    return torch.floor_divide(self, other)


@overload
def floordiv(self: Tensor, other: Number) -> Tensor:
    return torch.floor_divide(self, other)


def eq(a: Number, b: Tensor) -> Tensor:
    return b == a


def ne(a: Number, b: Tensor) -> Tensor:
    return b != a


def lt(a: Number, b: Tensor) -> Tensor:
    return b > a


def le(a: Number, b: Tensor) -> Tensor:
    return b >= a


def gt(a: Number, b: Tensor) -> Tensor:
    return b < a


def ge(a: Number, b: Tensor) -> Tensor:
    return b <= a


def Complex(x: T, y: U) -> complex:
    return complex(float(x), float(y))


def bitwise_not(a: int) -> int:
    return -1 - a


def sorted(self: List[T], *, reverse: bool) -> List[T]:
    items = list(self)
    items.sort(reverse)
    return items


@overload
def _assert(condition: bool, message: str) -> None:
    assert condition, message


@overload
def _assert(condition: Tensor, message: str) -> None:
    assert condition, message


def list_with_default(sizes: List[int], defaults: List[int]) -> List[int]:
    if len(defaults) <= len(sizes):
        raise ValueError(f"the input must have at least {len(sizes) + 1} dimensions")
    return sizes
