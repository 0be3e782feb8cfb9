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
)
from rushlight.fake_quantization import (
    _fake_quantize_learnable_per_channel_affine,
    _fake_quantize_learnable_per_tensor_affine,
    _fake_quantize_per_tensor_affine_cachemask_tensor_qparams,
    _fused_moving_avg_obs_fq_helper,
    _fused_moving_avg_obs_fq_helper_functional,
    _saturate_weight_to_fp16,
    fake_quantize_per_channel_affine,
    fake_quantize_per_channel_affine_cachemask,
    fake_quantize_per_tensor_affine,
    fake_quantize_per_tensor_affine_cachemask,
    fused_moving_avg_obs_fake_quant,
)
from rushlight.fbgemm import (
    fbgemm_linear_fp16_weight,
    fbgemm_linear_fp16_weight_fp32_activation,
    fbgemm_linear_int8_weight,
    fbgemm_linear_int8_weight_fp32_activation,
    fbgemm_linear_quantize_weight,
    fbgemm_pack_gemm_matrix_fp16,
    fbgemm_pack_quantized_matrix,
    quantized_gru_cell,
    quantized_lstm_cell,
    quantized_rnn_relu_cell,
    quantized_rnn_tanh_cell,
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
from rushlight.kernel_names import (
    _adaptive_avg_pool2d,
    _adaptive_avg_pool3d,
    _addmm_activation,
    _batch_norm_impl_index,
    _batch_norm_no_update,
    _cdist_forward,
    _cholesky_solve_helper,
    _conv_depthwise2d,
    _euclidean_dist,
    _fused_rms_norm,
    _grid_sampler_2d_cpu_fallback,
    _linalg_eigvals,
    _logcumsumexp,
    _masked_softmax,
    _pdist_forward,
    _scaled_dot_product_attention_math,
    _scaled_dot_product_efficient_attention,
    _scaled_dot_product_flash_attention,
    _slow_conv2d_forward,
    _stack,
    _transform_bias_rescale_qkv,
    _trilinear,
    conv_depthwise3d,
    conv_tbc,
    cudnn_affine_grid_generator,
    cudnn_batch_norm,
    cudnn_convolution,
    cudnn_convolution_transpose,
    cudnn_grid_sampler,
    cudnn_is_acceptable,
    native_channel_shuffle,
    quantized_batch_norm,
    quantized_max_pool1d,
    quantized_max_pool2d,
    quantized_max_pool3d,
    slow_conv3d,
    slow_conv3d_forward,
    slow_conv_dilated2d,
    slow_conv_dilated3d,
    slow_conv_transpose2d,
    slow_conv_transpose3d,
    thnn_conv2d,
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
from rushlight.mkldnn import (
    _mkldnn_reshape,
    _mkldnn_transpose,
    mkldnn_adaptive_avg_pool2d,
    mkldnn_convolution,
    mkldnn_linear,
    mkldnn_max_pool2d,
    mkldnn_max_pool3d,
    mkldnn_reorder_conv2d_weight,
    mkldnn_reorder_conv3d_weight,
    to_mkldnn,
)
from rushlight.narrow_products import (
    _dyn_quant_matmul_4bit,
    _dyn_quant_pack_4bit_weight,
    _scaled_mm,
    addmm,
    baddbmm,
    bmm,
    mm,
)
from rushlight.segments import _grouped_mm, segment_reduce
from rushlight.sparse_indices import (
    _convert_indices_from_coo_to_csr,
    _convert_indices_from_csr_to_coo,
)
from rushlight.spellings import (
    ComplexImplicit,
    Size,
    __upsample,
    __upsample_bilinear,
    __upsample_nearest,
    _aminmax,
    _conj_copy,
    _dim_arange,
    _efficientzerotensor,
    _index_put_impl,
    _index_put_impl_,
    _is_all_true,
    _is_any_true,
    _is_zerotensor,
    _lazy_clone,
    _list_to_tensor,
    _local_scalar_dense,
    _neg_view_copy,
    _no_grad_embedding_renorm_,
    _pack_sequence,
    _pad_enum,
    _reshape_alias,
    _reshape_alias_copy,
    _reshape_copy,
    _reshape_from_tensor,
    _tensor_to_list,
    _to_cpu,
    _unsafe_index,
    _unsafe_index_put,
    chalf,
    data,
    flatten_dense_tensors,
    hash_tensor,
    is_distributed,
    is_inference,
    is_vulkan_available,
    lift,
    linalg__powsum,
    range,
    resize,
    resize_as,
    rrelu_with_noise,
    rrelu_with_noise_,
    rrelu_with_noise_functional,
    slice_inverse,
    special_erf,
    special_erfc,
    special_exp2,
    special_expit,
    special_expm1,
    special_log1p,
    special_logit,
    special_logsumexp,
    special_round,
    special_sinc,
    split_copy,
    sym_is_contiguous,
    sym_numel,
    sym_storage_offset,
    sym_stride,
    unflatten_dense_tensors,
    unique_dim_consecutive,
    view_as_complex_copy,
    view_as_real_copy,
    zero,
)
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
