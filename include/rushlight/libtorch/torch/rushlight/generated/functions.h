// Generated from the operator catalogue by `build/torch_operators functions`.
// clang-format off
// NOLINTBEGIN
#pragma once

#include "torch/rushlight/tensor.h"

namespace rushlight::libtorch {
inline Tensor _adaptive_avg_pool2d(const Tensor& self, IntArrayRef output_size) { return operate<Tensor>("aten::_adaptive_avg_pool2d.", {self, output_size}); }
inline Tensor& _adaptive_avg_pool2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size) { return write_to(out, "aten::_adaptive_avg_pool2d.out", {self, output_size, out}, {"out"}); }
inline Tensor& _adaptive_avg_pool2d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out) { return _adaptive_avg_pool2d_out(out, self, output_size); }
inline Tensor _adaptive_avg_pool3d(const Tensor& self, IntArrayRef output_size) { return operate<Tensor>("aten::_adaptive_avg_pool3d.", {self, output_size}); }
inline Tensor& _adaptive_avg_pool3d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size) { return write_to(out, "aten::_adaptive_avg_pool3d.out", {self, output_size, out}, {"out"}); }
inline Tensor& _adaptive_avg_pool3d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out) { return _adaptive_avg_pool3d_out(out, self, output_size); }
inline Tensor _addmm_activation(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1, bool use_gelu = false) { return operate<Tensor>("aten::_addmm_activation", {self, mat1, mat2, beta, alpha, use_gelu}, {"beta", "alpha", "use_gelu"}); }
inline std::tuple<Tensor, Tensor> _aminmax(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::_aminmax", {self}); }
inline std::tuple<Tensor, Tensor> _aminmax(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::_aminmax", {self, dim, keepdim}); }
inline void _assert(const Tensor& condition, std::string_view message) { return operate<void>("aten::_assert", {condition, message}); }
inline void _assert_async(const Tensor& self, std::string_view assert_msg = "a tensor that must be true is not") { return operate<void>("aten::_assert_async", {self, assert_msg}); }
inline Tensor _autocast_to_full_precision(const Tensor& self, bool cuda_enabled, bool cpu_enabled) { return operate<Tensor>("aten::_autocast_to_full_precision.", {self, cuda_enabled, cpu_enabled}); }
inline Tensor _autocast_to_reduced_precision(const Tensor& self, bool cuda_enabled, bool cpu_enabled, ScalarType cuda_dtype, ScalarType cpu_dtype) { return operate<Tensor>("aten::_autocast_to_reduced_precision.", {self, cuda_enabled, cpu_enabled, cuda_dtype, cpu_dtype}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor, int64_t> _batch_norm_impl_index(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const optional<Tensor>& running_mean, const optional<Tensor>& running_var, bool training, double momentum, double eps, bool cudnn_enabled) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor, int64_t>>("aten::_batch_norm_impl_index", {input, weight, bias, running_mean, running_var, training, momentum, eps, cudnn_enabled}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _batch_norm_no_update(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const optional<Tensor>& running_mean, const optional<Tensor>& running_var, double momentum, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_batch_norm_no_update", {input, weight, bias, running_mean, running_var, momentum, eps}); }
inline Tensor _cast_Byte(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Byte", {self, non_blocking}); }
inline Tensor _cast_Char(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Char", {self, non_blocking}); }
inline Tensor _cast_Double(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Double", {self, non_blocking}); }
inline Tensor _cast_Float(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Float", {self, non_blocking}); }
inline Tensor _cast_Half(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Half", {self, non_blocking}); }
inline Tensor _cast_Int(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Int", {self, non_blocking}); }
inline Tensor _cast_Long(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Long", {self, non_blocking}); }
inline Tensor _cast_Short(const Tensor& self, bool non_blocking = false) { return operate<Tensor>("aten::_cast_Short", {self, non_blocking}); }
inline Tensor _cdist_forward(const Tensor& x1, const Tensor& x2, double p = 2.0, optional<int64_t> compute_mode = {}) { return operate<Tensor>("aten::_cdist_forward.", {x1, x2, p, compute_mode}); }
inline Tensor _cholesky_solve_helper(const Tensor& self, const Tensor& input2, bool upper = false) { return operate<Tensor>("aten::_cholesky_solve_helper.", {self, input2, upper}); }
inline Tensor& _cholesky_solve_helper_out(const Tensor& out, const Tensor& self, const Tensor& input2, bool upper = false) { return write_to(out, "aten::_cholesky_solve_helper.out", {self, input2, upper, out}, {"out"}); }
inline Tensor& _cholesky_solve_helper_outf(const Tensor& self, const Tensor& input2, bool upper, const Tensor& out) { return _cholesky_solve_helper_out(out, self, input2, upper); }
inline std::tuple<double, int64_t> _choose_qparams_per_tensor(const Tensor& self, bool reduce_range = false) { return operate<std::tuple<double, int64_t>>("aten::_choose_qparams_per_tensor.", {self, reduce_range}); }
inline Tensor _coalesce(const Tensor& self) { return operate<Tensor>("aten::_coalesce.", {self}); }
inline Tensor& _coalesced_(const Tensor& self, bool coalesced) { return write_to(self, "aten::_coalesced_.", {self, coalesced}); }
inline Tensor _conj(const Tensor& self) { return operate<Tensor>("aten::_conj.", {self}); }
inline Tensor _conj_copy(const Tensor& self) { return operate<Tensor>("aten::_conj_copy", {self}); }
inline Tensor _conj_physical(const Tensor& self) { return operate<Tensor>("aten::_conj_physical.", {self}); }
inline Tensor _conv_depthwise2d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation) { return operate<Tensor>("aten::_conv_depthwise2d", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor _convert_indices_from_coo_to_csr(const Tensor& self, int64_t size, bool out_int32 = false) { return operate<Tensor>("aten::_convert_indices_from_coo_to_csr", {self, size, out_int32}, {"out_int32"}); }
inline Tensor _convert_indices_from_csr_to_coo(const Tensor& crow_indices, const Tensor& col_indices, bool out_int32 = false, bool transpose = false) { return operate<Tensor>("aten::_convert_indices_from_csr_to_coo", {crow_indices, col_indices, out_int32, transpose}, {"out_int32", "transpose"}); }
inline Tensor _convert_weight_to_int4pack_for_cpu(const Tensor& self, int64_t innerKTiles) { return operate<Tensor>("aten::_convert_weight_to_int4pack_for_cpu.", {self, innerKTiles}); }
inline Tensor _convolution(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, bool transposed, IntArrayRef output_padding, int64_t groups, bool benchmark, bool deterministic, bool cudnn_enabled, bool allow_tf32) { return operate<Tensor>("aten::_convolution.", {input, weight, bias, stride, padding, dilation, transposed, output_padding, groups, benchmark, deterministic, cudnn_enabled, allow_tf32}); }
inline Tensor _convolution(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, bool transposed, IntArrayRef output_padding, int64_t groups, bool benchmark, bool deterministic, bool cudnn_enabled) { return operate<Tensor>("aten::_convolution.deprecated", {input, weight, bias, stride, padding, dilation, transposed, output_padding, groups, benchmark, deterministic, cudnn_enabled}); }
inline Tensor _convolution_mode(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, std::string_view padding, IntArrayRef dilation, int64_t groups) { return operate<Tensor>("aten::_convolution_mode.", {input, weight, bias, stride, padding, dilation, groups}); }
inline int64_t _dimI(const Tensor& self) { return operate<int64_t>("aten::_dimI.", {self}); }
inline int64_t _dimV(const Tensor& self) { return operate<int64_t>("aten::_dimV.", {self}); }
inline Tensor _dim_arange(const Tensor& like, int64_t dim) { return operate<Tensor>("aten::_dim_arange", {like, dim}); }
inline Tensor _dirichlet_grad(const Tensor& x, const Tensor& alpha, const Tensor& total) { return operate<Tensor>("aten::_dirichlet_grad.", {x, alpha, total}); }
inline Tensor _dyn_quant_matmul_4bit(const Tensor& inp, const Tensor& packed_weights, int64_t block_size, int64_t in_features, int64_t out_features) { return operate<Tensor>("aten::_dyn_quant_matmul_4bit", {inp, packed_weights, block_size, in_features, out_features}); }
inline Tensor _dyn_quant_pack_4bit_weight(const Tensor& weights, const Tensor& scales_zeros, const optional<Tensor>& bias, int64_t block_size, int64_t in_features, int64_t out_features) { return operate<Tensor>("aten::_dyn_quant_pack_4bit_weight", {weights, scales_zeros, bias, block_size, in_features, out_features}); }
inline Tensor _efficientzerotensor(IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::_efficientzerotensor", {size}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _embedding_bag(const Tensor& weight, const Tensor& indices, const Tensor& offsets, bool scale_grad_by_freq = false, int64_t mode = 0, bool sparse = false, const optional<Tensor>& per_sample_weights = {}, bool include_last_offset = false, int64_t padding_idx = -1) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_embedding_bag", {weight, indices, offsets, scale_grad_by_freq, mode, sparse, per_sample_weights, include_last_offset, padding_idx}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _embedding_bag_forward_only(const Tensor& weight, const Tensor& indices, const Tensor& offsets, bool scale_grad_by_freq = false, int64_t mode = 0, bool sparse = false, const optional<Tensor>& per_sample_weights = {}, bool include_last_offset = false, int64_t padding_idx = -1) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_embedding_bag_forward_only", {weight, indices, offsets, scale_grad_by_freq, mode, sparse, per_sample_weights, include_last_offset, padding_idx}); }
inline Tensor _euclidean_dist(const Tensor& x1, const Tensor& x2) { return operate<Tensor>("aten::_euclidean_dist", {x1, x2}); }
inline Tensor _fake_quantize_learnable_per_channel_affine(const Tensor& self, const Tensor& scale, const Tensor& zero_point, int64_t axis, int64_t quant_min, int64_t quant_max, double grad_factor = 1.0) { return operate<Tensor>("aten::_fake_quantize_learnable_per_channel_affine", {self, scale, zero_point, axis, quant_min, quant_max, grad_factor}); }
inline Tensor _fake_quantize_learnable_per_tensor_affine(const Tensor& self, const Tensor& scale, const Tensor& zero_point, int64_t quant_min, int64_t quant_max, double grad_factor = 1.0) { return operate<Tensor>("aten::_fake_quantize_learnable_per_tensor_affine", {self, scale, zero_point, quant_min, quant_max, grad_factor}); }
inline std::tuple<Tensor, Tensor> _fake_quantize_per_tensor_affine_cachemask_tensor_qparams(const Tensor& self, const Tensor& scale, const Tensor& zero_point, const Tensor& fake_quant_enabled, int64_t quant_min, int64_t quant_max) { return operate<std::tuple<Tensor, Tensor>>("aten::_fake_quantize_per_tensor_affine_cachemask_tensor_qparams", {self, scale, zero_point, fake_quant_enabled, quant_min, quant_max}); }
inline Tensor _fft_c2c(const Tensor& self, IntArrayRef dim, int64_t normalization, bool forward) { return operate<Tensor>("aten::_fft_c2c", {self, dim, normalization, forward}); }
inline Tensor _fft_c2r(const Tensor& self, IntArrayRef dim, int64_t normalization, int64_t last_dim_size) { return operate<Tensor>("aten::_fft_c2r", {self, dim, normalization, last_dim_size}); }
inline Tensor _fft_r2c(const Tensor& self, IntArrayRef dim, int64_t normalization, bool onesided) { return operate<Tensor>("aten::_fft_r2c", {self, dim, normalization, onesided}); }
inline std::tuple<Tensor, Tensor> _fused_moving_avg_obs_fq_helper(const Tensor& self, const Tensor& observer_on, const Tensor& fake_quant_on, const Tensor& running_min, const Tensor& running_max, const Tensor& scale, const Tensor& zero_point, double averaging_const, int64_t quant_min, int64_t quant_max, int64_t ch_axis, bool per_row_fake_quant = false, bool symmetric_quant = false) { return operate<std::tuple<Tensor, Tensor>>("aten::_fused_moving_avg_obs_fq_helper", {self, observer_on, fake_quant_on, running_min, running_max, scale, zero_point, averaging_const, quant_min, quant_max, ch_axis, per_row_fake_quant, symmetric_quant}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor, Tensor> _fused_moving_avg_obs_fq_helper_functional(const Tensor& self, const Tensor& observer_on, const Tensor& fake_quant_on, const Tensor& running_min, const Tensor& running_max, const Tensor& scale, const Tensor& zero_point, double averaging_const, int64_t quant_min, int64_t quant_max, int64_t ch_axis, bool per_row_fake_quant = false, bool symmetric_quant = false) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor, Tensor>>("aten::_fused_moving_avg_obs_fq_helper_functional", {self, observer_on, fake_quant_on, running_min, running_max, scale, zero_point, averaging_const, quant_min, quant_max, ch_axis, per_row_fake_quant, symmetric_quant}); }
inline std::tuple<Tensor, Tensor> _fused_rms_norm(const Tensor& input, IntArrayRef normalized_shape, const optional<Tensor>& weight, optional<double> eps) { return operate<std::tuple<Tensor, Tensor>>("aten::_fused_rms_norm", {input, normalized_shape, weight, eps}); }
inline Tensor _grid_sampler_2d_cpu_fallback(const Tensor& input, const Tensor& grid, int64_t interpolation_mode, int64_t padding_mode, bool align_corners) { return operate<Tensor>("aten::_grid_sampler_2d_cpu_fallback.", {input, grid, interpolation_mode, padding_mode, align_corners}); }
inline Tensor _grouped_mm(const Tensor& self, const Tensor& mat2, const optional<Tensor>& offs = {}, const optional<Tensor>& bias = {}, optional<ScalarType> out_dtype = {}) { return operate<Tensor>("aten::_grouped_mm", {self, mat2, offs, bias, out_dtype}); }
inline Tensor _index_put_impl(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false, bool unsafe = false) { return operate<Tensor>("aten::_index_put_impl", {self, indices, values, accumulate, unsafe}); }
inline Tensor& _index_put_impl_(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false, bool unsafe = false) { return write_to(self, "aten::_index_put_impl_", {self, indices, values, accumulate, unsafe}); }
inline Tensor _indices(const Tensor& self) { return operate<Tensor>("aten::_indices.", {self}); }
inline Tensor _int_mm(const Tensor& self, const Tensor& mat2) { return operate<Tensor>("aten::_int_mm.", {self, mat2}); }
inline Tensor& _int_mm_out(const Tensor& out, const Tensor& self, const Tensor& mat2) { return write_to(out, "aten::_int_mm.out", {self, mat2, out}, {"out"}); }
inline Tensor& _int_mm_outf(const Tensor& self, const Tensor& mat2, const Tensor& out) { return _int_mm_out(out, self, mat2); }
inline Tensor _is_all_true(const Tensor& self) { return operate<Tensor>("aten::_is_all_true", {self}); }
inline Tensor _is_any_true(const Tensor& self) { return operate<Tensor>("aten::_is_any_true", {self}); }
inline bool _is_zerotensor(const Tensor& self) { return operate<bool>("aten::_is_zerotensor", {self}); }
inline Tensor _lazy_clone(const Tensor& self) { return operate<Tensor>("aten::_lazy_clone", {self}); }
inline void _linalg_check_errors(const Tensor& info, std::string_view api_name, bool is_matrix) { return operate<void>("aten::_linalg_check_errors", {info, api_name, is_matrix}, {"is_matrix"}); }
inline std::tuple<Tensor, Tensor, Tensor> _linalg_det(const Tensor& A) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_linalg_det", {A}); }
inline std::tuple<Tensor, Tensor> _linalg_eigh(const Tensor& A, std::string_view UPLO = "L", bool compute_v = true) { return operate<std::tuple<Tensor, Tensor>>("aten::_linalg_eigh", {A, UPLO, compute_v}); }
inline Tensor _linalg_eigvals(const Tensor& self) { return operate<Tensor>("aten::_linalg_eigvals.", {self}); }
inline Tensor& _linalg_eigvals_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::_linalg_eigvals.out", {self, out}, {"out"}); }
inline Tensor& _linalg_eigvals_outf(const Tensor& self, const Tensor& out) { return _linalg_eigvals_out(out, self); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _linalg_slogdet(const Tensor& A) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_linalg_slogdet", {A}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _linalg_solve_ex(const Tensor& A, const Tensor& B, bool left = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_linalg_solve_ex", {A, B, left, check_errors}, {"left", "check_errors"}); }
inline std::tuple<Tensor, Tensor, Tensor> _linalg_svd(const Tensor& A, bool full_matrices = false, bool compute_uv = true, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_linalg_svd", {A, full_matrices, compute_uv, driver}, {"driver"}); }
inline Tensor _list_to_tensor(IntArrayRef self) { return operate<Tensor>("aten::_list_to_tensor", {self}); }
inline Scalar _local_scalar_dense(const Tensor& self) { return operate<Scalar>("aten::_local_scalar_dense.", {self}); }
inline Tensor _log_softmax(const Tensor& self, int64_t dim, bool half_to_float) { return operate<Tensor>("aten::_log_softmax.", {self, dim, half_to_float}); }
inline Tensor& _log_softmax_out(const Tensor& out, const Tensor& self, int64_t dim, bool half_to_float) { return write_to(out, "aten::_log_softmax.out", {self, dim, half_to_float, out}, {"out"}); }
inline Tensor& _log_softmax_outf(const Tensor& self, int64_t dim, bool half_to_float, const Tensor& out) { return _log_softmax_out(out, self, dim, half_to_float); }
inline Tensor _logcumsumexp(const Tensor& self, int64_t dim) { return operate<Tensor>("aten::_logcumsumexp.", {self, dim}); }
inline Tensor& _logcumsumexp_out(const Tensor& out, const Tensor& self, int64_t dim) { return write_to(out, "aten::_logcumsumexp.out", {self, dim, out}, {"out"}); }
inline Tensor& _logcumsumexp_outf(const Tensor& self, int64_t dim, const Tensor& out) { return _logcumsumexp_out(out, self, dim); }
inline std::tuple<Tensor, Tensor, Tensor> _lu_with_info(const Tensor& self, bool pivot = true, bool check_errors = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_lu_with_info.", {self, pivot, check_errors}); }
inline Tensor _make_per_channel_quantized_tensor(const Tensor& self, const Tensor& scale, const Tensor& zero_point, int64_t axis) { return operate<Tensor>("aten::_make_per_channel_quantized_tensor.", {self, scale, zero_point, axis}); }
inline Tensor _make_per_tensor_quantized_tensor(const Tensor& self, double scale, int64_t zero_point) { return operate<Tensor>("aten::_make_per_tensor_quantized_tensor.", {self, scale, zero_point}); }
inline Tensor _masked_softmax(const Tensor& self, const Tensor& mask, optional<int64_t> dim = {}, optional<int64_t> mask_type = {}) { return operate<Tensor>("aten::_masked_softmax", {self, mask, dim, mask_type}); }
inline Tensor _mkldnn_reshape(const Tensor& self, IntArrayRef shape) { return operate<Tensor>("aten::_mkldnn_reshape.", {self, shape}); }
inline Tensor _mkldnn_transpose(const Tensor& self, int64_t dim0, int64_t dim1) { return operate<Tensor>("aten::_mkldnn_transpose", {self, dim0, dim1}); }
inline std::tuple<Tensor, Tensor, Tensor> _native_batch_norm_legit(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const Tensor& running_mean, const Tensor& running_var, bool training, double momentum, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_native_batch_norm_legit", {input, weight, bias, running_mean, running_var, training, momentum, eps}); }
inline std::tuple<Tensor, Tensor, Tensor> _native_batch_norm_legit(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, bool training, double momentum, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_native_batch_norm_legit", {input, weight, bias, training, momentum, eps}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor> _native_batch_norm_legit_functional(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const Tensor& running_mean, const Tensor& running_var, bool training, double momentum, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor>>("aten::_native_batch_norm_legit_functional", {input, weight, bias, running_mean, running_var, training, momentum, eps}); }
inline std::tuple<Tensor, Tensor, Tensor> _native_batch_norm_legit_no_training(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const Tensor& running_mean, const Tensor& running_var, double momentum, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_native_batch_norm_legit_no_training", {input, weight, bias, running_mean, running_var, momentum, eps}); }
inline std::tuple<Tensor, Tensor> _native_multi_head_attention(const Tensor& query, const Tensor& key, const Tensor& value, int64_t embed_dim, int64_t num_head, const Tensor& qkv_weight, const Tensor& qkv_bias, const Tensor& proj_weight, const Tensor& proj_bias, const optional<Tensor>& mask = {}, bool need_weights = true, bool average_attn_weights = true, optional<int64_t> mask_type = {}) { return operate<std::tuple<Tensor, Tensor>>("aten::_native_multi_head_attention", {query, key, value, embed_dim, num_head, qkv_weight, qkv_bias, proj_weight, proj_bias, mask, need_weights, average_attn_weights, mask_type}); }
inline Tensor _neg_view(const Tensor& self) { return operate<Tensor>("aten::_neg_view.", {self}); }
inline Tensor _neg_view_copy(const Tensor& self) { return operate<Tensor>("aten::_neg_view_copy", {self}); }
inline Tensor _nested_tensor_from_mask(const Tensor& t, const Tensor& mask, bool mask_check = true) { return operate<Tensor>("aten::_nested_tensor_from_mask.", {t, mask, mask_check}); }
inline bool _nested_tensor_from_mask_left_aligned(const Tensor& t, const Tensor& mask) { return operate<bool>("aten::_nested_tensor_from_mask_left_aligned.", {t, mask}); }
inline int64_t _nnz(const Tensor& self) { return operate<int64_t>("aten::_nnz.", {self}); }
inline Tensor& _no_grad_embedding_renorm_(const Tensor& weight, const Tensor& input, double max_norm, double norm_type) { return write_to(weight, "aten::_no_grad_embedding_renorm_", {weight, input, max_norm, norm_type}); }
inline Tensor& _no_grad_fill_(const Tensor& tensor, double val) { return write_to(tensor, "aten::_no_grad_fill_", {tensor, val}); }
inline Tensor& _no_grad_normal_(const Tensor& tensor, double mean, double std, optional<Generator> generator = {}) { return write_to(tensor, "aten::_no_grad_normal_", {tensor, mean, std, generator}, {"generator"}); }
inline Tensor& _no_grad_uniform_(const Tensor& tensor, double a, double b, optional<Generator> generator = {}) { return write_to(tensor, "aten::_no_grad_uniform_", {tensor, a, b, generator}, {"generator"}); }
inline Tensor& _no_grad_zero_(const Tensor& tensor) { return write_to(tensor, "aten::_no_grad_zero_", {tensor}); }
inline std::tuple<Tensor, Tensor> _pack_padded_sequence(const Tensor& input, const Tensor& lengths, bool batch_first) { return operate<std::tuple<Tensor, Tensor>>("aten::_pack_padded_sequence.", {input, lengths, batch_first}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _pack_sequence(const Tensor& output, const Tensor& batch_sizes, const optional<Tensor>& sorted_indices, const optional<Tensor>& unsorted_indices) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_pack_sequence", {output, batch_sizes, sorted_indices, unsorted_indices}); }
inline Tensor _pad_circular(const Tensor& self, IntArrayRef pad) { return operate<Tensor>("aten::_pad_circular", {self, pad}); }
inline Tensor _pad_enum(const Tensor& self, IntArrayRef pad, int64_t mode, optional<double> value = {}) { return operate<Tensor>("aten::_pad_enum", {self, pad, mode, value}); }
inline std::tuple<Tensor, Tensor> _pad_packed_sequence(const Tensor& data, const Tensor& batch_sizes, bool batch_first, const Scalar& padding_value, int64_t total_length) { return operate<std::tuple<Tensor, Tensor>>("aten::_pad_packed_sequence.", {data, batch_sizes, batch_first, padding_value, total_length}); }
inline Tensor _pdist_forward(const Tensor& self, double p = 2.0) { return operate<Tensor>("aten::_pdist_forward.", {self, p}); }
inline Tensor _prelu_kernel(const Tensor& self, const Tensor& weight) { return operate<Tensor>("aten::_prelu_kernel", {self, weight}); }
inline Tensor _reshape_alias(const Tensor& self, IntArrayRef size, IntArrayRef stride) { return operate<Tensor>("aten::_reshape_alias", {self, size, stride}); }
inline Tensor _reshape_alias_copy(const Tensor& self, IntArrayRef size, IntArrayRef stride) { return operate<Tensor>("aten::_reshape_alias_copy", {self, size, stride}); }
inline Tensor _reshape_copy(const Tensor& self, IntArrayRef size) { return operate<Tensor>("aten::_reshape_copy", {self, size}); }
inline Tensor _reshape_from_tensor(const Tensor& self, const Tensor& shape) { return operate<Tensor>("aten::_reshape_from_tensor", {self, shape}); }
inline Tensor _safe_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::_safe_softmax.", {self, dim, dtype}); }
inline Tensor _sample_dirichlet(const Tensor& self, optional<Generator> generator = {}) { return operate<Tensor>("aten::_sample_dirichlet.", {self, generator}, {"generator"}); }
inline Tensor& _sample_dirichlet_out(const Tensor& out, const Tensor& self, optional<Generator> generator = {}) { return write_to(out, "aten::_sample_dirichlet.out", {self, generator, out}, {"generator", "out"}); }
inline Tensor& _sample_dirichlet_outf(const Tensor& self, optional<Generator> generator, const Tensor& out) { return _sample_dirichlet_out(out, self, generator); }
inline Tensor _saturate_weight_to_fp16(const Tensor& weight) { return operate<Tensor>("aten::_saturate_weight_to_fp16", {weight}); }
inline std::tuple<Tensor, Tensor> _scaled_dot_product_attention_math(const Tensor& query, const Tensor& key, const Tensor& value, const optional<Tensor>& attn_mask = {}, double dropout_p = 0.0, bool is_causal = false, const optional<Tensor>& dropout_mask = {}, optional<double> scale = {}, bool enable_gqa = false) { return operate<std::tuple<Tensor, Tensor>>("aten::_scaled_dot_product_attention_math", {query, key, value, attn_mask, dropout_p, is_causal, dropout_mask, scale, enable_gqa}, {"scale", "enable_gqa"}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> _scaled_dot_product_efficient_attention(const Tensor& query, const Tensor& key, const Tensor& value, const optional<Tensor>& attn_bias, bool compute_log_sumexp, double dropout_p = 0.0, bool is_causal = false, optional<double> scale = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::_scaled_dot_product_efficient_attention", {query, key, value, attn_bias, compute_log_sumexp, dropout_p, is_causal, scale}, {"scale"}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor, int64_t, int64_t, Tensor, Tensor, Tensor> _scaled_dot_product_flash_attention(const Tensor& query, const Tensor& key, const Tensor& value, double dropout_p = 0.0, bool is_causal = false, bool return_debug_mask = false, optional<double> scale = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor, int64_t, int64_t, Tensor, Tensor, Tensor>>("aten::_scaled_dot_product_flash_attention", {query, key, value, dropout_p, is_causal, return_debug_mask, scale}, {"scale"}); }
inline std::tuple<Tensor, Tensor> _scaled_dot_product_flash_attention_for_cpu(const Tensor& query, const Tensor& key, const Tensor& value, double dropout_p = 0.0, bool is_causal = false, const optional<Tensor>& attn_mask = {}, optional<double> scale = {}) { return operate<std::tuple<Tensor, Tensor>>("aten::_scaled_dot_product_flash_attention_for_cpu", {query, key, value, dropout_p, is_causal, attn_mask, scale}, {"attn_mask", "scale"}); }
inline Tensor _scaled_mm(const Tensor& self, const Tensor& mat2, const Tensor& scale_a, const Tensor& scale_b, const optional<Tensor>& bias = {}, const optional<Tensor>& scale_result = {}, optional<ScalarType> out_dtype = {}, bool use_fast_accum = false) { return operate<Tensor>("aten::_scaled_mm", {self, mat2, scale_a, scale_b, bias, scale_result, out_dtype, use_fast_accum}); }
inline Tensor _shape_as_tensor(const Tensor& self) { return operate<Tensor>("aten::_shape_as_tensor.", {self}); }
inline Tensor _slow_conv2d_forward(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}) { return operate<Tensor>("aten::_slow_conv2d_forward", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor _softmax(const Tensor& self, int64_t dim, bool half_to_float) { return operate<Tensor>("aten::_softmax.", {self, dim, half_to_float}); }
inline Tensor& _softmax_out(const Tensor& out, const Tensor& self, int64_t dim, bool half_to_float) { return write_to(out, "aten::_softmax.out", {self, dim, half_to_float, out}, {"out"}); }
inline Tensor& _softmax_outf(const Tensor& self, int64_t dim, bool half_to_float, const Tensor& out) { return _softmax_out(out, self, dim, half_to_float); }
inline Tensor _sparse_addmm(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::_sparse_addmm.", {self, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor _sparse_compressed_tensor_unsafe(const Tensor& compressed_indices, const Tensor& plain_indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::_sparse_compressed_tensor_unsafe.", {compressed_indices, plain_indices, values, size}); }
inline Tensor _sparse_coo_tensor_unsafe(const Tensor& indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}, optional<bool> is_coalesced = {}) { return make_with(options, "aten::_sparse_coo_tensor_unsafe.", {indices, values, size, is_coalesced}, {"is_coalesced"}); }
inline Tensor _sparse_coo_tensor_with_dims(int64_t sparse_dim, int64_t dense_dim, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::_sparse_coo_tensor_with_dims.", {sparse_dim, dense_dim, size}); }
inline Tensor _sparse_coo_tensor_with_dims_and_tensors(int64_t sparse_dim, int64_t dense_dim, IntArrayRef size, const Tensor& indices, const Tensor& values, TensorOptions options = {}, optional<bool> is_coalesced = {}) { return make_with(options, "aten::_sparse_coo_tensor_with_dims_and_tensors.", {sparse_dim, dense_dim, size, indices, values, is_coalesced}, {"is_coalesced"}); }
inline Tensor _sparse_csc_tensor_unsafe(const Tensor& ccol_indices, const Tensor& row_indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::_sparse_csc_tensor_unsafe.", {ccol_indices, row_indices, values, size}); }
inline Tensor _sparse_csr_sum(const Tensor& self, IntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::_sparse_csr_sum.dim_dtype", {self, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor _sparse_csr_tensor_unsafe(const Tensor& crow_indices, const Tensor& col_indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::_sparse_csr_tensor_unsafe.", {crow_indices, col_indices, values, size}); }
inline Tensor _sparse_log_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::_sparse_log_softmax.int", {self, dim, dtype}); }
inline Tensor _sparse_log_softmax(const Tensor& self, int64_t dim, bool half_to_float) { return operate<Tensor>("aten::_sparse_log_softmax.", {self, dim, half_to_float}); }
inline Tensor _sparse_mm(const Tensor& sparse, const Tensor& dense) { return operate<Tensor>("aten::_sparse_mm.", {sparse, dense}); }
inline Tensor _sparse_mm(const Tensor& sparse, const Tensor& dense, std::string_view reduce) { return operate<Tensor>("aten::_sparse_mm.reduce", {sparse, dense, reduce}); }
inline Tensor _sparse_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::_sparse_softmax.int", {self, dim, dtype}); }
inline Tensor _sparse_softmax(const Tensor& self, int64_t dim, bool half_to_float) { return operate<Tensor>("aten::_sparse_softmax.", {self, dim, half_to_float}); }
inline Tensor _sparse_sparse_matmul(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::_sparse_sparse_matmul.", {self, other}); }
inline Tensor _sparse_sum(const Tensor& self) { return operate<Tensor>("aten::_sparse_sum.", {self}); }
inline Tensor _sparse_sum(const Tensor& self, ScalarType dtype) { return operate<Tensor>("aten::_sparse_sum.dtype", {self, dtype}, {"dtype"}); }
inline Tensor _sparse_sum(const Tensor& self, IntArrayRef dim) { return operate<Tensor>("aten::_sparse_sum.dim", {self, dim}); }
inline Tensor _sparse_sum(const Tensor& self, IntArrayRef dim, ScalarType dtype) { return operate<Tensor>("aten::_sparse_sum.dim_dtype", {self, dim, dtype}, {"dtype"}); }
inline Tensor _stack(TensorList tensors, int64_t dim = 0) { return operate<Tensor>("aten::_stack.", {tensors, dim}); }
inline Tensor& _stack_out(const Tensor& out, TensorList tensors, int64_t dim = 0) { return write_to(out, "aten::_stack.out", {tensors, dim, out}, {"out"}); }
inline Tensor& _stack_outf(TensorList tensors, int64_t dim, const Tensor& out) { return _stack_out(out, tensors, dim); }
inline Tensor _standard_gamma(const Tensor& self, optional<Generator> generator = {}) { return operate<Tensor>("aten::_standard_gamma.", {self, generator}, {"generator"}); }
inline Tensor& _standard_gamma_out(const Tensor& out, const Tensor& self, optional<Generator> generator = {}) { return write_to(out, "aten::_standard_gamma.out", {self, generator, out}, {"generator", "out"}); }
inline Tensor& _standard_gamma_outf(const Tensor& self, optional<Generator> generator, const Tensor& out) { return _standard_gamma_out(out, self, generator); }
inline Tensor _standard_gamma_grad(const Tensor& self, const Tensor& output) { return operate<Tensor>("aten::_standard_gamma_grad.", {self, output}); }
inline Tensor _to_copy(const Tensor& self, TensorOptions options = {}, bool non_blocking = false, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::_to_copy.", {self, non_blocking, memory_format}, {"non_blocking", "memory_format"}); }
inline std::vector<Tensor> _to_cpu(TensorList tensors) { return operate<std::vector<Tensor>>("aten::_to_cpu", {tensors}); }
inline Tensor _to_dense(const Tensor& self, optional<ScalarType> dtype = {}, optional<bool> masked_grad = {}) { return operate<Tensor>("aten::_to_dense.", {self, dtype, masked_grad}); }
inline Tensor _to_sparse(const Tensor& self, int64_t sparse_dim) { return operate<Tensor>("aten::_to_sparse.sparse_dim", {self, sparse_dim}); }
inline Tensor _to_sparse(const Tensor& self, optional<Layout> layout = {}, OptionalIntArrayRef blocksize = {}, optional<int64_t> dense_dim = {}) { return operate<Tensor>("aten::_to_sparse.", {self, layout, blocksize, dense_dim}, {"layout", "blocksize", "dense_dim"}); }
inline Tensor _to_sparse_csc(const Tensor& self, optional<int64_t> dense_dim = {}) { return operate<Tensor>("aten::_to_sparse_csc.", {self, dense_dim}); }
inline Tensor _to_sparse_csr(const Tensor& self, optional<int64_t> dense_dim = {}) { return operate<Tensor>("aten::_to_sparse_csr.", {self, dense_dim}); }
inline std::tuple<Tensor, Tensor, Tensor> _transform_bias_rescale_qkv(const Tensor& qkv, const Tensor& qkv_bias, int64_t num_heads) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_transform_bias_rescale_qkv", {qkv, qkv_bias, num_heads}); }
inline Tensor _transformer_encoder_layer_fwd(const Tensor& src, int64_t embed_dim, int64_t num_heads, const Tensor& qkv_weight, const Tensor& qkv_bias, const Tensor& proj_weight, const Tensor& proj_bias, bool use_gelu, bool norm_first, double eps, const Tensor& norm_weight_1, const Tensor& norm_bias_1, const Tensor& norm_weight_2, const Tensor& norm_bias_2, const Tensor& ffn_weight_1, const Tensor& ffn_bias_1, const Tensor& ffn_weight_2, const Tensor& ffn_bias_2, const optional<Tensor>& mask = {}, optional<int64_t> mask_type = {}) { return operate<Tensor>("aten::_transformer_encoder_layer_fwd", {src, embed_dim, num_heads, qkv_weight, qkv_bias, proj_weight, proj_bias, use_gelu, norm_first, eps, norm_weight_1, norm_bias_1, norm_weight_2, norm_bias_2, ffn_weight_1, ffn_bias_1, ffn_weight_2, ffn_bias_2, mask, mask_type}); }
inline Tensor _trilinear(const Tensor& i1, const Tensor& i2, const Tensor& i3, IntArrayRef expand1, IntArrayRef expand2, IntArrayRef expand3, IntArrayRef sumdim, int64_t unroll_dim = 1) { return operate<Tensor>("aten::_trilinear", {i1, i2, i3, expand1, expand2, expand3, sumdim, unroll_dim}); }
inline std::tuple<Tensor, Tensor> _unique(const Tensor& self, bool sorted = true, bool return_inverse = false) { return operate<std::tuple<Tensor, Tensor>>("aten::_unique.", {self, sorted, return_inverse}); }
inline std::tuple<Tensor, Tensor, Tensor> _unique2(const Tensor& self, bool sorted = true, bool return_inverse = false, bool return_counts = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::_unique2.", {self, sorted, return_inverse, return_counts}); }
inline Tensor _unsafe_index(const Tensor& self, const List<optional<Tensor>>& indices) { return operate<Tensor>("aten::_unsafe_index.Tensor", {self, indices}); }
inline Tensor& _unsafe_index_out(const Tensor& out, const Tensor& self, const List<optional<Tensor>>& indices) { return write_to(out, "aten::_unsafe_index.Tensor_out", {self, indices, out}, {"out"}); }
inline Tensor& _unsafe_index_outf(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& out) { return _unsafe_index_out(out, self, indices); }
inline Tensor _unsafe_index_put(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false) { return operate<Tensor>("aten::_unsafe_index_put.", {self, indices, values, accumulate}); }
inline Tensor _unsafe_masked_index(const Tensor& self, const Tensor& mask, const List<optional<Tensor>>& indices, const Scalar& fill) { return operate<Tensor>("aten::_unsafe_masked_index", {self, mask, indices, fill}); }
inline Tensor _unsafe_view(const Tensor& self, IntArrayRef size) { return operate<Tensor>("aten::_unsafe_view.", {self, size}); }
inline Tensor _upsample_bicubic2d_aa(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::_upsample_bicubic2d_aa.", {self, output_size, align_corners, scales_h, scales_w}); }
inline Tensor _upsample_bicubic2d_aa(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::_upsample_bicubic2d_aa.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& _upsample_bicubic2d_aa_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::_upsample_bicubic2d_aa.out", {self, output_size, align_corners, scales_h, scales_w, out}, {"out"}); }
inline Tensor& _upsample_bicubic2d_aa_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return _upsample_bicubic2d_aa_out(out, self, output_size, align_corners, scales_h, scales_w); }
inline Tensor _upsample_bilinear2d_aa(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::_upsample_bilinear2d_aa.", {self, output_size, align_corners, scales_h, scales_w}); }
inline Tensor _upsample_bilinear2d_aa(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::_upsample_bilinear2d_aa.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& _upsample_bilinear2d_aa_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::_upsample_bilinear2d_aa.out", {self, output_size, align_corners, scales_h, scales_w, out}, {"out"}); }
inline Tensor& _upsample_bilinear2d_aa_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return _upsample_bilinear2d_aa_out(out, self, output_size, align_corners, scales_h, scales_w); }
inline Tensor _upsample_lanczos2d_aa(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::_upsample_lanczos2d_aa.", {self, output_size, align_corners, scales_h, scales_w}); }
inline Tensor _upsample_lanczos2d_aa(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::_upsample_lanczos2d_aa.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& _upsample_lanczos2d_aa_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::_upsample_lanczos2d_aa.out", {self, output_size, align_corners, scales_h, scales_w, out}, {"out"}); }
inline Tensor& _upsample_lanczos2d_aa_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return _upsample_lanczos2d_aa_out(out, self, output_size, align_corners, scales_h, scales_w); }
inline Tensor _upsample_nearest_exact1d(const Tensor& self, IntArrayRef output_size, optional<double> scales = {}) { return operate<Tensor>("aten::_upsample_nearest_exact1d.", {self, output_size, scales}); }
inline Tensor _upsample_nearest_exact1d(const Tensor& input, OptionalIntArrayRef output_size, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::_upsample_nearest_exact1d.vec", {input, output_size, scale_factors}); }
inline Tensor& _upsample_nearest_exact1d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, optional<double> scales = {}) { return write_to(out, "aten::_upsample_nearest_exact1d.out", {self, output_size, scales, out}, {"out"}); }
inline Tensor& _upsample_nearest_exact1d_outf(const Tensor& self, IntArrayRef output_size, optional<double> scales, const Tensor& out) { return _upsample_nearest_exact1d_out(out, self, output_size, scales); }
inline Tensor _upsample_nearest_exact2d(const Tensor& self, IntArrayRef output_size, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::_upsample_nearest_exact2d.", {self, output_size, scales_h, scales_w}); }
inline Tensor _upsample_nearest_exact2d(const Tensor& input, OptionalIntArrayRef output_size, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::_upsample_nearest_exact2d.vec", {input, output_size, scale_factors}); }
inline Tensor& _upsample_nearest_exact2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::_upsample_nearest_exact2d.out", {self, output_size, scales_h, scales_w, out}, {"out"}); }
inline Tensor& _upsample_nearest_exact2d_outf(const Tensor& self, IntArrayRef output_size, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return _upsample_nearest_exact2d_out(out, self, output_size, scales_h, scales_w); }
inline Tensor _upsample_nearest_exact3d(const Tensor& self, IntArrayRef output_size, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::_upsample_nearest_exact3d.", {self, output_size, scales_d, scales_h, scales_w}); }
inline Tensor _upsample_nearest_exact3d(const Tensor& input, OptionalIntArrayRef output_size, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::_upsample_nearest_exact3d.vec", {input, output_size, scale_factors}); }
inline Tensor& _upsample_nearest_exact3d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::_upsample_nearest_exact3d.out", {self, output_size, scales_d, scales_h, scales_w, out}, {"out"}); }
inline Tensor& _upsample_nearest_exact3d_outf(const Tensor& self, IntArrayRef output_size, optional<double> scales_d, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return _upsample_nearest_exact3d_out(out, self, output_size, scales_d, scales_h, scales_w); }
inline Tensor _values(const Tensor& self) { return operate<Tensor>("aten::_values.", {self}); }
inline Tensor _weight_int4pack_mm_for_cpu(const Tensor& self, const Tensor& mat2, int64_t qGroupSize, const Tensor& qScaleAndZeros) { return operate<Tensor>("aten::_weight_int4pack_mm_for_cpu.", {self, mat2, qGroupSize, qScaleAndZeros}); }
inline Tensor _weight_int8pack_mm(const Tensor& self, const Tensor& mat2, const Tensor& scales) { return operate<Tensor>("aten::_weight_int8pack_mm.", {self, mat2, scales}); }
inline Tensor _weight_norm(const Tensor& v, const Tensor& g, int64_t dim = 0) { return operate<Tensor>("aten::_weight_norm.", {v, g, dim}); }
inline std::tuple<Tensor, Tensor> _weight_norm_interface(const Tensor& v, const Tensor& g, int64_t dim = 0) { return operate<std::tuple<Tensor, Tensor>>("aten::_weight_norm_interface", {v, g, dim}); }
inline Tensor abs(const Tensor& self) { return operate<Tensor>("aten::abs.", {self}); }
inline Tensor& abs_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::abs.out", {self, out}, {"out"}); }
inline Tensor& abs_outf(const Tensor& self, const Tensor& out) { return abs_out(out, self); }
inline Tensor& abs_(const Tensor& self) { return write_to(self, "aten::abs_.", {self}); }
inline Tensor absolute(const Tensor& self) { return operate<Tensor>("aten::absolute.", {self}); }
inline Tensor& absolute_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::absolute.out", {self, out}, {"out"}); }
inline Tensor& absolute_outf(const Tensor& self, const Tensor& out) { return absolute_out(out, self); }
inline Tensor& absolute_(const Tensor& self) { return write_to(self, "aten::absolute_.", {self}); }
inline Tensor acos(const Tensor& self) { return operate<Tensor>("aten::acos.", {self}); }
inline Tensor& acos_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::acos.out", {self, out}, {"out"}); }
inline Tensor& acos_outf(const Tensor& self, const Tensor& out) { return acos_out(out, self); }
inline Tensor& acos_(const Tensor& self) { return write_to(self, "aten::acos_.", {self}); }
inline Tensor acosh(const Tensor& self) { return operate<Tensor>("aten::acosh.", {self}); }
inline Tensor& acosh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::acosh.out", {self, out}, {"out"}); }
inline Tensor& acosh_outf(const Tensor& self, const Tensor& out) { return acosh_out(out, self); }
inline Tensor& acosh_(const Tensor& self) { return write_to(self, "aten::acosh_.", {self}); }
inline Tensor adaptive_avg_pool1d(const Tensor& self, IntArrayRef output_size) { return operate<Tensor>("aten::adaptive_avg_pool1d.", {self, output_size}); }
inline Tensor& adaptive_avg_pool1d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size) { return write_to(out, "aten::adaptive_avg_pool1d.out", {self, output_size, out}, {"out"}); }
inline Tensor& adaptive_avg_pool1d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out) { return adaptive_avg_pool1d_out(out, self, output_size); }
inline Tensor adaptive_avg_pool2d(const Tensor& self, IntArrayRef output_size) { return operate<Tensor>("aten::adaptive_avg_pool2d.", {self, output_size}); }
inline Tensor& adaptive_avg_pool2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size) { return write_to(out, "aten::adaptive_avg_pool2d.out", {self, output_size, out}, {"out"}); }
inline Tensor& adaptive_avg_pool2d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out) { return adaptive_avg_pool2d_out(out, self, output_size); }
inline Tensor adaptive_avg_pool3d(const Tensor& self, IntArrayRef output_size) { return operate<Tensor>("aten::adaptive_avg_pool3d.", {self, output_size}); }
inline Tensor& adaptive_avg_pool3d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size) { return write_to(out, "aten::adaptive_avg_pool3d.out", {self, output_size, out}, {"out"}); }
inline Tensor& adaptive_avg_pool3d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out) { return adaptive_avg_pool3d_out(out, self, output_size); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool1d(const Tensor& self, IntArrayRef output_size) { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool1d.", {self, output_size}); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool1d_out(const Tensor& out, const Tensor& indices, const Tensor& self, IntArrayRef output_size) { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool1d.out", {self, output_size, out, indices}, {"out", "indices"}); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool1d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out, const Tensor& indices) { return adaptive_max_pool1d_out(out, indices, self, output_size); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool2d(const Tensor& self, IntArrayRef output_size) { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool2d.", {self, output_size}); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool2d_out(const Tensor& out, const Tensor& indices, const Tensor& self, IntArrayRef output_size) { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool2d.out", {self, output_size, out, indices}, {"out", "indices"}); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool2d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out, const Tensor& indices) { return adaptive_max_pool2d_out(out, indices, self, output_size); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool3d(const Tensor& self, IntArrayRef output_size) { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool3d.", {self, output_size}); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool3d_out(const Tensor& out, const Tensor& indices, const Tensor& self, IntArrayRef output_size) { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool3d.out", {self, output_size, out, indices}, {"out", "indices"}); }
inline std::tuple<Tensor, Tensor> adaptive_max_pool3d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out, const Tensor& indices) { return adaptive_max_pool3d_out(out, indices, self, output_size); }
inline Tensor add(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::add.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor add(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::add.Scalar", {self, other, alpha}); }
inline Tensor& add_out(const Tensor& out, const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(out, "aten::add.Tensor_out", {self, other, alpha, out}, {"alpha", "out"}); }
inline Tensor& add_outf(const Tensor& self, const Tensor& other, const Scalar& alpha, const Tensor& out) { return add_out(out, self, other, alpha); }
inline Tensor& add_out(const Tensor& out, const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(out, "aten::add.Scalar_out", {self, other, alpha, out}, {"out"}); }
inline Tensor& add_outf(const Tensor& self, const Scalar& other, const Scalar& alpha, const Tensor& out) { return add_out(out, self, other, alpha); }
inline Tensor& add_(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(self, "aten::add_.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor& add_(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(self, "aten::add_.Scalar", {self, other, alpha}); }
inline Tensor addbmm(const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::addbmm.", {self, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor& addbmm_out(const Tensor& out, const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(out, "aten::addbmm.out", {self, batch1, batch2, beta, alpha, out}, {"beta", "alpha", "out"}); }
inline Tensor& addbmm_outf(const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta, const Scalar& alpha, const Tensor& out) { return addbmm_out(out, self, batch1, batch2, beta, alpha); }
inline Tensor& addbmm_(const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(self, "aten::addbmm_.", {self, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor addcdiv(const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) { return operate<Tensor>("aten::addcdiv.", {self, tensor1, tensor2, value}, {"value"}); }
inline Tensor& addcdiv_out(const Tensor& out, const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) { return write_to(out, "aten::addcdiv.out", {self, tensor1, tensor2, value, out}, {"value", "out"}); }
inline Tensor& addcdiv_outf(const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value, const Tensor& out) { return addcdiv_out(out, self, tensor1, tensor2, value); }
inline Tensor& addcdiv_(const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) { return write_to(self, "aten::addcdiv_.", {self, tensor1, tensor2, value}, {"value"}); }
inline Tensor addcmul(const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) { return operate<Tensor>("aten::addcmul.", {self, tensor1, tensor2, value}, {"value"}); }
inline Tensor& addcmul_out(const Tensor& out, const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) { return write_to(out, "aten::addcmul.out", {self, tensor1, tensor2, value, out}, {"value", "out"}); }
inline Tensor& addcmul_outf(const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value, const Tensor& out) { return addcmul_out(out, self, tensor1, tensor2, value); }
inline Tensor& addcmul_(const Tensor& self, const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) { return write_to(self, "aten::addcmul_.", {self, tensor1, tensor2, value}, {"value"}); }
inline Tensor addmm(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::addmm.", {self, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor& addmm_out(const Tensor& out, const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(out, "aten::addmm.out", {self, mat1, mat2, beta, alpha, out}, {"beta", "alpha", "out"}); }
inline Tensor& addmm_outf(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta, const Scalar& alpha, const Tensor& out) { return addmm_out(out, self, mat1, mat2, beta, alpha); }
inline Tensor& addmm_(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(self, "aten::addmm_.", {self, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor addmv(const Tensor& self, const Tensor& mat, const Tensor& vec, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::addmv.", {self, mat, vec, beta, alpha}, {"beta", "alpha"}); }
inline Tensor& addmv_out(const Tensor& out, const Tensor& self, const Tensor& mat, const Tensor& vec, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(out, "aten::addmv.out", {self, mat, vec, beta, alpha, out}, {"beta", "alpha", "out"}); }
inline Tensor& addmv_outf(const Tensor& self, const Tensor& mat, const Tensor& vec, const Scalar& beta, const Scalar& alpha, const Tensor& out) { return addmv_out(out, self, mat, vec, beta, alpha); }
inline Tensor& addmv_(const Tensor& self, const Tensor& mat, const Tensor& vec, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(self, "aten::addmv_.", {self, mat, vec, beta, alpha}, {"beta", "alpha"}); }
inline Tensor addr(const Tensor& self, const Tensor& vec1, const Tensor& vec2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::addr.", {self, vec1, vec2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor& addr_out(const Tensor& out, const Tensor& self, const Tensor& vec1, const Tensor& vec2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(out, "aten::addr.out", {self, vec1, vec2, beta, alpha, out}, {"beta", "alpha", "out"}); }
inline Tensor& addr_outf(const Tensor& self, const Tensor& vec1, const Tensor& vec2, const Scalar& beta, const Scalar& alpha, const Tensor& out) { return addr_out(out, self, vec1, vec2, beta, alpha); }
inline Tensor& addr_(const Tensor& self, const Tensor& vec1, const Tensor& vec2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(self, "aten::addr_.", {self, vec1, vec2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor adjoint(const Tensor& self) { return operate<Tensor>("aten::adjoint.", {self}); }
inline Tensor affine_grid_generator(const Tensor& theta, IntArrayRef size, bool align_corners) { return operate<Tensor>("aten::affine_grid_generator.", {theta, size, align_corners}); }
inline Tensor alias(const Tensor& self) { return operate<Tensor>("aten::alias.", {self}); }
inline Tensor alias_copy(const Tensor& self) { return operate<Tensor>("aten::alias_copy.", {self}); }
inline Tensor all(const Tensor& self) { return operate<Tensor>("aten::all.", {self}); }
inline Tensor all(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<Tensor>("aten::all.dim", {self, dim, keepdim}); }
inline Tensor all(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false) { return operate<Tensor>("aten::all.dims", {self, dim, keepdim}); }
inline Tensor& all_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::all.out", {self, out}, {"out"}); }
inline Tensor& all_outf(const Tensor& self, const Tensor& out) { return all_out(out, self); }
inline Tensor& all_out(const Tensor& out, const Tensor& self, int64_t dim, bool keepdim = false) { return write_to(out, "aten::all.dim_out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& all_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& out) { return all_out(out, self, dim, keepdim); }
inline Tensor& all_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false) { return write_to(out, "aten::all.dims_out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& all_outf(const Tensor& self, OptionalIntArrayRef dim, bool keepdim, const Tensor& out) { return all_out(out, self, dim, keepdim); }
inline bool allclose(const Tensor& self, const Tensor& other, double rtol = 1e-05, double atol = 1e-08, bool equal_nan = false) { return operate<bool>("aten::allclose.", {self, other, rtol, atol, equal_nan}); }
inline Tensor alpha_dropout(const Tensor& input, double p, bool train) { return operate<Tensor>("aten::alpha_dropout.", {input, p, train}); }
inline Tensor& alpha_dropout_(const Tensor& self, double p, bool train) { return write_to(self, "aten::alpha_dropout_.", {self, p, train}); }
inline Tensor amax(const Tensor& self, IntArrayRef dim = {}, bool keepdim = false) { return operate<Tensor>("aten::amax.", {self, dim, keepdim}); }
inline Tensor& amax_out(const Tensor& out, const Tensor& self, IntArrayRef dim = {}, bool keepdim = false) { return write_to(out, "aten::amax.out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& amax_outf(const Tensor& self, IntArrayRef dim, bool keepdim, const Tensor& out) { return amax_out(out, self, dim, keepdim); }
inline Tensor amin(const Tensor& self, IntArrayRef dim = {}, bool keepdim = false) { return operate<Tensor>("aten::amin.", {self, dim, keepdim}); }
inline Tensor& amin_out(const Tensor& out, const Tensor& self, IntArrayRef dim = {}, bool keepdim = false) { return write_to(out, "aten::amin.out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& amin_outf(const Tensor& self, IntArrayRef dim, bool keepdim, const Tensor& out) { return amin_out(out, self, dim, keepdim); }
inline std::tuple<Tensor, Tensor> aminmax(const Tensor& self, optional<int64_t> dim = {}, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::aminmax.", {self, dim, keepdim}, {"dim", "keepdim"}); }
inline std::tuple<Tensor, Tensor> aminmax_out(const Tensor& min, const Tensor& max, const Tensor& self, optional<int64_t> dim = {}, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::aminmax.out", {self, dim, keepdim, min, max}, {"dim", "keepdim", "min", "max"}); }
inline std::tuple<Tensor, Tensor> aminmax_outf(const Tensor& self, optional<int64_t> dim, bool keepdim, const Tensor& min, const Tensor& max) { return aminmax_out(min, max, self, dim, keepdim); }
inline Tensor angle(const Tensor& self) { return operate<Tensor>("aten::angle.", {self}); }
inline Tensor& angle_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::angle.out", {self, out}, {"out"}); }
inline Tensor& angle_outf(const Tensor& self, const Tensor& out) { return angle_out(out, self); }
inline Tensor any(const Tensor& self) { return operate<Tensor>("aten::any.", {self}); }
inline Tensor any(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<Tensor>("aten::any.dim", {self, dim, keepdim}); }
inline Tensor any(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false) { return operate<Tensor>("aten::any.dims", {self, dim, keepdim}); }
inline Tensor& any_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::any.out", {self, out}, {"out"}); }
inline Tensor& any_outf(const Tensor& self, const Tensor& out) { return any_out(out, self); }
inline Tensor& any_out(const Tensor& out, const Tensor& self, int64_t dim, bool keepdim = false) { return write_to(out, "aten::any.dim_out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& any_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& out) { return any_out(out, self, dim, keepdim); }
inline Tensor& any_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false) { return write_to(out, "aten::any.dims_out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& any_outf(const Tensor& self, OptionalIntArrayRef dim, bool keepdim, const Tensor& out) { return any_out(out, self, dim, keepdim); }
inline Tensor arange(const Scalar& end, TensorOptions options = {}) { return make_with(options, "aten::arange.", {end}); }
inline Tensor& arange_out(const Tensor& out, const Scalar& end) { return write_to(out, "aten::arange.out", {end, out}, {"out"}); }
inline Tensor& arange_outf(const Scalar& end, const Tensor& out) { return arange_out(out, end); }
inline Tensor arange(const Scalar& start, const Scalar& end, TensorOptions options = {}) { return make_with(options, "aten::arange.start", {start, end}); }
inline Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step, TensorOptions options = {}) { return make_with(options, "aten::arange.start_step", {start, end, step}); }
inline Tensor& arange_out(const Tensor& out, const Scalar& start, const Scalar& end, const Scalar& step = 1) { return write_to(out, "aten::arange.start_out", {start, end, step, out}, {"out"}); }
inline Tensor& arange_outf(const Scalar& start, const Scalar& end, const Scalar& step, const Tensor& out) { return arange_out(out, start, end, step); }
inline Tensor arccos(const Tensor& self) { return operate<Tensor>("aten::arccos.", {self}); }
inline Tensor& arccos_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::arccos.out", {self, out}, {"out"}); }
inline Tensor& arccos_outf(const Tensor& self, const Tensor& out) { return arccos_out(out, self); }
inline Tensor& arccos_(const Tensor& self) { return write_to(self, "aten::arccos_.", {self}); }
inline Tensor arccosh(const Tensor& self) { return operate<Tensor>("aten::arccosh.", {self}); }
inline Tensor& arccosh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::arccosh.out", {self, out}, {"out"}); }
inline Tensor& arccosh_outf(const Tensor& self, const Tensor& out) { return arccosh_out(out, self); }
inline Tensor& arccosh_(const Tensor& self) { return write_to(self, "aten::arccosh_.", {self}); }
inline Tensor arcsin(const Tensor& self) { return operate<Tensor>("aten::arcsin.", {self}); }
inline Tensor& arcsin_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::arcsin.out", {self, out}, {"out"}); }
inline Tensor& arcsin_outf(const Tensor& self, const Tensor& out) { return arcsin_out(out, self); }
inline Tensor& arcsin_(const Tensor& self) { return write_to(self, "aten::arcsin_.", {self}); }
inline Tensor arcsinh(const Tensor& self) { return operate<Tensor>("aten::arcsinh.", {self}); }
inline Tensor& arcsinh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::arcsinh.out", {self, out}, {"out"}); }
inline Tensor& arcsinh_outf(const Tensor& self, const Tensor& out) { return arcsinh_out(out, self); }
inline Tensor& arcsinh_(const Tensor& self) { return write_to(self, "aten::arcsinh_.", {self}); }
inline Tensor arctan(const Tensor& self) { return operate<Tensor>("aten::arctan.", {self}); }
inline Tensor& arctan_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::arctan.out", {self, out}, {"out"}); }
inline Tensor& arctan_outf(const Tensor& self, const Tensor& out) { return arctan_out(out, self); }
inline Tensor arctan2(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::arctan2.", {self, other}); }
inline Tensor& arctan2_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::arctan2.out", {self, other, out}, {"out"}); }
inline Tensor& arctan2_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return arctan2_out(out, self, other); }
inline Tensor& arctan2_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::arctan2_.", {self, other}); }
inline Tensor& arctan_(const Tensor& self) { return write_to(self, "aten::arctan_.", {self}); }
inline Tensor arctanh(const Tensor& self) { return operate<Tensor>("aten::arctanh.", {self}); }
inline Tensor& arctanh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::arctanh.out", {self, out}, {"out"}); }
inline Tensor& arctanh_outf(const Tensor& self, const Tensor& out) { return arctanh_out(out, self); }
inline Tensor& arctanh_(const Tensor& self) { return write_to(self, "aten::arctanh_.", {self}); }
inline Tensor argmax(const Tensor& self, optional<int64_t> dim = {}, bool keepdim = false) { return operate<Tensor>("aten::argmax.", {self, dim, keepdim}); }
inline Tensor& argmax_out(const Tensor& out, const Tensor& self, optional<int64_t> dim = {}, bool keepdim = false) { return write_to(out, "aten::argmax.out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& argmax_outf(const Tensor& self, optional<int64_t> dim, bool keepdim, const Tensor& out) { return argmax_out(out, self, dim, keepdim); }
inline Tensor argmin(const Tensor& self, optional<int64_t> dim = {}, bool keepdim = false) { return operate<Tensor>("aten::argmin.", {self, dim, keepdim}); }
inline Tensor& argmin_out(const Tensor& out, const Tensor& self, optional<int64_t> dim = {}, bool keepdim = false) { return write_to(out, "aten::argmin.out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& argmin_outf(const Tensor& self, optional<int64_t> dim, bool keepdim, const Tensor& out) { return argmin_out(out, self, dim, keepdim); }
inline Tensor argsort(const Tensor& self, int64_t dim = -1, bool descending = false) { return operate<Tensor>("aten::argsort.", {self, dim, descending}); }
inline Tensor argsort(const Tensor& self, bool stable, int64_t dim = -1, bool descending = false) { return operate<Tensor>("aten::argsort.stable", {self, stable, dim, descending}, {"stable", "dim", "descending"}); }
inline Tensor& argsort_out(const Tensor& out, const Tensor& self, bool stable, int64_t dim = -1, bool descending = false) { return write_to(out, "aten::argsort.stable_out", {self, stable, dim, descending, out}, {"stable", "dim", "descending", "out"}); }
inline Tensor& argsort_outf(const Tensor& self, bool stable, int64_t dim, bool descending, const Tensor& out) { return argsort_out(out, self, stable, dim, descending); }
inline Tensor argwhere(const Tensor& self) { return operate<Tensor>("aten::argwhere.", {self}); }
inline Tensor as_strided(const Tensor& self, IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) { return operate<Tensor>("aten::as_strided.", {self, size, stride, storage_offset}); }
inline Tensor& as_strided_(const Tensor& self, IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) { return write_to(self, "aten::as_strided_.", {self, size, stride, storage_offset}); }
inline Tensor as_strided_copy(const Tensor& self, IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) { return operate<Tensor>("aten::as_strided_copy.", {self, size, stride, storage_offset}); }
inline Tensor as_strided_scatter(const Tensor& self, const Tensor& src, IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) { return operate<Tensor>("aten::as_strided_scatter.", {self, src, size, stride, storage_offset}); }
inline Tensor asin(const Tensor& self) { return operate<Tensor>("aten::asin.", {self}); }
inline Tensor& asin_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::asin.out", {self, out}, {"out"}); }
inline Tensor& asin_outf(const Tensor& self, const Tensor& out) { return asin_out(out, self); }
inline Tensor& asin_(const Tensor& self) { return write_to(self, "aten::asin_.", {self}); }
inline Tensor asinh(const Tensor& self) { return operate<Tensor>("aten::asinh.", {self}); }
inline Tensor& asinh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::asinh.out", {self, out}, {"out"}); }
inline Tensor& asinh_outf(const Tensor& self, const Tensor& out) { return asinh_out(out, self); }
inline Tensor& asinh_(const Tensor& self) { return write_to(self, "aten::asinh_.", {self}); }
inline Tensor atan(const Tensor& self) { return operate<Tensor>("aten::atan.", {self}); }
inline Tensor& atan_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::atan.out", {self, out}, {"out"}); }
inline Tensor& atan_outf(const Tensor& self, const Tensor& out) { return atan_out(out, self); }
inline Tensor atan2(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::atan2.", {self, other}); }
inline Tensor& atan2_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::atan2.out", {self, other, out}, {"out"}); }
inline Tensor& atan2_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return atan2_out(out, self, other); }
inline Tensor& atan2_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::atan2_.", {self, other}); }
inline Tensor& atan_(const Tensor& self) { return write_to(self, "aten::atan_.", {self}); }
inline Tensor atanh(const Tensor& self) { return operate<Tensor>("aten::atanh.", {self}); }
inline Tensor& atanh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::atanh.out", {self, out}, {"out"}); }
inline Tensor& atanh_outf(const Tensor& self, const Tensor& out) { return atanh_out(out, self); }
inline Tensor& atanh_(const Tensor& self) { return write_to(self, "aten::atanh_.", {self}); }
inline Tensor atleast_1d(const Tensor& self) { return operate<Tensor>("aten::atleast_1d.", {self}); }
inline std::vector<Tensor> atleast_1d(TensorList tensors) { return operate<std::vector<Tensor>>("aten::atleast_1d.Sequence", {tensors}); }
inline Tensor atleast_2d(const Tensor& self) { return operate<Tensor>("aten::atleast_2d.", {self}); }
inline std::vector<Tensor> atleast_2d(TensorList tensors) { return operate<std::vector<Tensor>>("aten::atleast_2d.Sequence", {tensors}); }
inline Tensor atleast_3d(const Tensor& self) { return operate<Tensor>("aten::atleast_3d.", {self}); }
inline std::vector<Tensor> atleast_3d(TensorList tensors) { return operate<std::vector<Tensor>>("aten::atleast_3d.Sequence", {tensors}); }
inline Tensor avg_pool1d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, bool ceil_mode = false, bool count_include_pad = true) { return operate<Tensor>("aten::avg_pool1d.", {self, kernel_size, stride, padding, ceil_mode, count_include_pad}); }
inline Tensor avg_pool2d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, bool ceil_mode = false, bool count_include_pad = true, optional<int64_t> divisor_override = {}) { return operate<Tensor>("aten::avg_pool2d.", {self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override}); }
inline Tensor& avg_pool2d_out(const Tensor& out, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, bool ceil_mode = false, bool count_include_pad = true, optional<int64_t> divisor_override = {}) { return write_to(out, "aten::avg_pool2d.out", {self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override, out}, {"out"}); }
inline Tensor& avg_pool2d_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding, bool ceil_mode, bool count_include_pad, optional<int64_t> divisor_override, const Tensor& out) { return avg_pool2d_out(out, self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override); }
inline Tensor avg_pool3d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, bool ceil_mode = false, bool count_include_pad = true, optional<int64_t> divisor_override = {}) { return operate<Tensor>("aten::avg_pool3d.", {self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override}); }
inline Tensor& avg_pool3d_out(const Tensor& out, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, bool ceil_mode = false, bool count_include_pad = true, optional<int64_t> divisor_override = {}) { return write_to(out, "aten::avg_pool3d.out", {self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override, out}, {"out"}); }
inline Tensor& avg_pool3d_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding, bool ceil_mode, bool count_include_pad, optional<int64_t> divisor_override, const Tensor& out) { return avg_pool3d_out(out, self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override); }
inline Tensor baddbmm(const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::baddbmm.", {self, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor& baddbmm_out(const Tensor& out, const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(out, "aten::baddbmm.out", {self, batch1, batch2, beta, alpha, out}, {"beta", "alpha", "out"}); }
inline Tensor& baddbmm_outf(const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta, const Scalar& alpha, const Tensor& out) { return baddbmm_out(out, self, batch1, batch2, beta, alpha); }
inline Tensor& baddbmm_(const Tensor& self, const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) { return write_to(self, "aten::baddbmm_.", {self, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor bartlett_window(int64_t window_length, bool periodic = true, TensorOptions options = {}) { return make_with(options, "aten::bartlett_window.", {window_length, periodic}); }
inline Tensor& bartlett_window_out(const Tensor& out, int64_t window_length, bool periodic = true) { return write_to(out, "aten::bartlett_window.out", {window_length, periodic, out}, {"out"}); }
inline Tensor& bartlett_window_outf(int64_t window_length, bool periodic, const Tensor& out) { return bartlett_window_out(out, window_length, periodic); }
inline Tensor batch_norm(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const optional<Tensor>& running_mean, const optional<Tensor>& running_var, bool training, double momentum, double eps, bool cudnn_enabled) { return operate<Tensor>("aten::batch_norm.", {input, weight, bias, running_mean, running_var, training, momentum, eps, cudnn_enabled}); }
inline Tensor bernoulli(const Tensor& self, const Tensor& p, optional<Generator> generator = {}) { return operate<Tensor>("aten::bernoulli.Tensor", {self, p, generator}, {"generator"}); }
inline Tensor bernoulli(const Tensor& self, optional<Generator> generator = {}) { return operate<Tensor>("aten::bernoulli.", {self, generator}, {"generator"}); }
inline Tensor bernoulli(const Tensor& self, double p, optional<Generator> generator = {}) { return operate<Tensor>("aten::bernoulli.p", {self, p, generator}, {"generator"}); }
inline Tensor& bernoulli_out(const Tensor& out, const Tensor& self, optional<Generator> generator = {}) { return write_to(out, "aten::bernoulli.out", {self, generator, out}, {"generator", "out"}); }
inline Tensor& bernoulli_outf(const Tensor& self, optional<Generator> generator, const Tensor& out) { return bernoulli_out(out, self, generator); }
inline Tensor& bernoulli_(const Tensor& self, const Tensor& p, optional<Generator> generator = {}) { return write_to(self, "aten::bernoulli_.Tensor", {self, p, generator}, {"generator"}); }
inline Tensor& bernoulli_(const Tensor& self, double p = 0.5, optional<Generator> generator = {}) { return write_to(self, "aten::bernoulli_.float", {self, p, generator}, {"generator"}); }
inline Tensor bilinear(const Tensor& input1, const Tensor& input2, const Tensor& weight, const optional<Tensor>& bias = {}) { return operate<Tensor>("aten::bilinear", {input1, input2, weight, bias}); }
inline Tensor binary_cross_entropy(const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1) { return operate<Tensor>("aten::binary_cross_entropy.", {self, target, weight, reduction}); }
inline Tensor& binary_cross_entropy_out(const Tensor& out, const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1) { return write_to(out, "aten::binary_cross_entropy.out", {self, target, weight, reduction, out}, {"out"}); }
inline Tensor& binary_cross_entropy_outf(const Tensor& self, const Tensor& target, const optional<Tensor>& weight, int64_t reduction, const Tensor& out) { return binary_cross_entropy_out(out, self, target, weight, reduction); }
inline Tensor binary_cross_entropy_with_logits(const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, const optional<Tensor>& pos_weight = {}, int64_t reduction = 1) { return operate<Tensor>("aten::binary_cross_entropy_with_logits.", {self, target, weight, pos_weight, reduction}); }
inline Tensor bincount(const Tensor& self, const optional<Tensor>& weights = {}, int64_t minlength = 0) { return operate<Tensor>("aten::bincount.", {self, weights, minlength}); }
inline Tensor& bincount_out(const Tensor& out, const Tensor& self, const optional<Tensor>& weights = {}, int64_t minlength = 0) { return write_to(out, "aten::bincount.out", {self, weights, minlength, out}, {"out"}); }
inline Tensor& bincount_outf(const Tensor& self, const optional<Tensor>& weights, int64_t minlength, const Tensor& out) { return bincount_out(out, self, weights, minlength); }
inline Tensor binomial(const Tensor& count, const Tensor& prob, optional<Generator> generator = {}) { return operate<Tensor>("aten::binomial.", {count, prob, generator}, {"generator"}); }
inline Tensor& binomial_out(const Tensor& out, const Tensor& count, const Tensor& prob, optional<Generator> generator = {}) { return write_to(out, "aten::binomial.out", {count, prob, generator, out}, {"generator", "out"}); }
inline Tensor& binomial_outf(const Tensor& count, const Tensor& prob, optional<Generator> generator, const Tensor& out) { return binomial_out(out, count, prob, generator); }
inline Tensor bitwise_and(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_and.Tensor", {self, other}); }
inline Tensor bitwise_and(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::bitwise_and.Scalar", {self, other}); }
inline Tensor bitwise_and(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_and.Scalar_Tensor", {self, other}); }
inline Tensor& bitwise_and_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::bitwise_and.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_and_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return bitwise_and_out(out, self, other); }
inline Tensor& bitwise_and_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::bitwise_and.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_and_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return bitwise_and_out(out, self, other); }
inline Tensor& bitwise_and_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::bitwise_and.Scalar_Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_and_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return bitwise_and_out(out, self, other); }
inline Tensor& bitwise_and_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::bitwise_and_.Tensor", {self, other}); }
inline Tensor& bitwise_and_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::bitwise_and_.Scalar", {self, other}); }
inline Tensor bitwise_left_shift(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_left_shift.Tensor", {self, other}); }
inline Tensor bitwise_left_shift(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::bitwise_left_shift.Scalar", {self, other}); }
inline Tensor bitwise_left_shift(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_left_shift.Scalar_Tensor", {self, other}); }
inline Tensor& bitwise_left_shift_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::bitwise_left_shift.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_left_shift_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return bitwise_left_shift_out(out, self, other); }
inline Tensor& bitwise_left_shift_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::bitwise_left_shift.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_left_shift_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return bitwise_left_shift_out(out, self, other); }
inline Tensor& bitwise_left_shift_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::bitwise_left_shift.Scalar_Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_left_shift_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return bitwise_left_shift_out(out, self, other); }
inline Tensor& bitwise_left_shift_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::bitwise_left_shift_.Tensor", {self, other}); }
inline Tensor& bitwise_left_shift_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::bitwise_left_shift_.Scalar", {self, other}); }
inline Tensor bitwise_not(const Tensor& self) { return operate<Tensor>("aten::bitwise_not.", {self}); }
inline Tensor& bitwise_not_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::bitwise_not.out", {self, out}, {"out"}); }
inline Tensor& bitwise_not_outf(const Tensor& self, const Tensor& out) { return bitwise_not_out(out, self); }
inline Tensor& bitwise_not_(const Tensor& self) { return write_to(self, "aten::bitwise_not_.", {self}); }
inline Tensor bitwise_or(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_or.Tensor", {self, other}); }
inline Tensor bitwise_or(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::bitwise_or.Scalar", {self, other}); }
inline Tensor bitwise_or(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_or.Scalar_Tensor", {self, other}); }
inline Tensor& bitwise_or_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::bitwise_or.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_or_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return bitwise_or_out(out, self, other); }
inline Tensor& bitwise_or_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::bitwise_or.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_or_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return bitwise_or_out(out, self, other); }
inline Tensor& bitwise_or_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::bitwise_or.Scalar_Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_or_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return bitwise_or_out(out, self, other); }
inline Tensor& bitwise_or_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::bitwise_or_.Tensor", {self, other}); }
inline Tensor& bitwise_or_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::bitwise_or_.Scalar", {self, other}); }
inline Tensor bitwise_right_shift(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_right_shift.Tensor", {self, other}); }
inline Tensor bitwise_right_shift(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::bitwise_right_shift.Scalar", {self, other}); }
inline Tensor bitwise_right_shift(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_right_shift.Scalar_Tensor", {self, other}); }
inline Tensor& bitwise_right_shift_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::bitwise_right_shift.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_right_shift_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return bitwise_right_shift_out(out, self, other); }
inline Tensor& bitwise_right_shift_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::bitwise_right_shift.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_right_shift_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return bitwise_right_shift_out(out, self, other); }
inline Tensor& bitwise_right_shift_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::bitwise_right_shift.Scalar_Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_right_shift_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return bitwise_right_shift_out(out, self, other); }
inline Tensor& bitwise_right_shift_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::bitwise_right_shift_.Tensor", {self, other}); }
inline Tensor& bitwise_right_shift_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::bitwise_right_shift_.Scalar", {self, other}); }
inline Tensor bitwise_xor(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_xor.Tensor", {self, other}); }
inline Tensor bitwise_xor(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::bitwise_xor.Scalar", {self, other}); }
inline Tensor bitwise_xor(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::bitwise_xor.Scalar_Tensor", {self, other}); }
inline Tensor& bitwise_xor_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::bitwise_xor.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_xor_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return bitwise_xor_out(out, self, other); }
inline Tensor& bitwise_xor_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::bitwise_xor.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_xor_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return bitwise_xor_out(out, self, other); }
inline Tensor& bitwise_xor_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::bitwise_xor.Scalar_Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& bitwise_xor_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return bitwise_xor_out(out, self, other); }
inline Tensor& bitwise_xor_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::bitwise_xor_.Tensor", {self, other}); }
inline Tensor& bitwise_xor_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::bitwise_xor_.Scalar", {self, other}); }
inline Tensor blackman_window(int64_t window_length, bool periodic = true, TensorOptions options = {}) { return make_with(options, "aten::blackman_window.", {window_length, periodic}); }
inline Tensor& blackman_window_out(const Tensor& out, int64_t window_length, bool periodic = true) { return write_to(out, "aten::blackman_window.out", {window_length, periodic, out}, {"out"}); }
inline Tensor& blackman_window_outf(int64_t window_length, bool periodic, const Tensor& out) { return blackman_window_out(out, window_length, periodic); }
inline Tensor block_diag(TensorList tensors) { return operate<Tensor>("aten::block_diag.", {tensors}); }
inline Tensor& block_diag_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::block_diag.out", {tensors, out}, {"out"}); }
inline Tensor& block_diag_outf(TensorList tensors, const Tensor& out) { return block_diag_out(out, tensors); }
inline Tensor bmm(const Tensor& self, const Tensor& mat2) { return operate<Tensor>("aten::bmm.", {self, mat2}); }
inline Tensor& bmm_out(const Tensor& out, const Tensor& self, const Tensor& mat2) { return write_to(out, "aten::bmm.out", {self, mat2, out}, {"out"}); }
inline Tensor& bmm_outf(const Tensor& self, const Tensor& mat2, const Tensor& out) { return bmm_out(out, self, mat2); }
inline std::vector<Tensor> broadcast_tensors(TensorList tensors) { return operate<std::vector<Tensor>>("aten::broadcast_tensors.", {tensors}); }
inline Tensor broadcast_to(const Tensor& self, IntArrayRef size) { return operate<Tensor>("aten::broadcast_to.", {self, size}); }
inline Tensor bucketize(const Tensor& self, const Tensor& boundaries, bool out_int32 = false, bool right = false) { return operate<Tensor>("aten::bucketize.Tensor", {self, boundaries, out_int32, right}, {"out_int32", "right"}); }
inline Tensor bucketize(const Scalar& self, const Tensor& boundaries, bool out_int32 = false, bool right = false) { return operate<Tensor>("aten::bucketize.Scalar", {self, boundaries, out_int32, right}, {"out_int32", "right"}); }
inline Tensor& bucketize_out(const Tensor& out, const Tensor& self, const Tensor& boundaries, bool out_int32 = false, bool right = false) { return write_to(out, "aten::bucketize.Tensor_out", {self, boundaries, out_int32, right, out}, {"out_int32", "right", "out"}); }
inline Tensor& bucketize_outf(const Tensor& self, const Tensor& boundaries, bool out_int32, bool right, const Tensor& out) { return bucketize_out(out, self, boundaries, out_int32, right); }
inline Tensor& bucketize_out(const Tensor& out, const Scalar& self, const Tensor& boundaries, bool out_int32 = false, bool right = false) { return write_to(out, "aten::bucketize.Scalar_out", {self, boundaries, out_int32, right, out}, {"out_int32", "right", "out"}); }
inline Tensor& bucketize_outf(const Scalar& self, const Tensor& boundaries, bool out_int32, bool right, const Tensor& out) { return bucketize_out(out, self, boundaries, out_int32, right); }
inline Tensor cartesian_prod(TensorList tensors) { return operate<Tensor>("aten::cartesian_prod.", {tensors}); }
inline Tensor cat(TensorList tensors, int64_t dim = 0) { return operate<Tensor>("aten::cat.", {tensors, dim}); }
inline Tensor& cat_out(const Tensor& out, TensorList tensors, int64_t dim = 0) { return write_to(out, "aten::cat.out", {tensors, dim, out}, {"out"}); }
inline Tensor& cat_outf(TensorList tensors, int64_t dim, const Tensor& out) { return cat_out(out, tensors, dim); }
inline Tensor cauchy(const Tensor& self, double median = 0.0, double sigma = 1.0, optional<Generator> generator = {}) { return operate<Tensor>("aten::cauchy.", {self, median, sigma, generator}, {"generator"}); }
inline Tensor& cauchy_(const Tensor& self, double median = 0.0, double sigma = 1.0, optional<Generator> generator = {}) { return write_to(self, "aten::cauchy_.", {self, median, sigma, generator}, {"generator"}); }
inline Tensor ccol_indices(const Tensor& self) { return operate<Tensor>("aten::ccol_indices.", {self}); }
inline Tensor cdist(const Tensor& x1, const Tensor& x2, double p = 2.0, optional<int64_t> compute_mode = {}) { return operate<Tensor>("aten::cdist.", {x1, x2, p, compute_mode}); }
inline Tensor ceil(const Tensor& self) { return operate<Tensor>("aten::ceil.", {self}); }
inline Tensor& ceil_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::ceil.out", {self, out}, {"out"}); }
inline Tensor& ceil_outf(const Tensor& self, const Tensor& out) { return ceil_out(out, self); }
inline Tensor& ceil_(const Tensor& self) { return write_to(self, "aten::ceil_.", {self}); }
inline Tensor celu(const Tensor& self, const Scalar& alpha = 1.0) { return operate<Tensor>("aten::celu.", {self, alpha}); }
inline Tensor& celu_out(const Tensor& out, const Tensor& self, const Scalar& alpha = 1.0) { return write_to(out, "aten::celu.out", {self, alpha, out}, {"out"}); }
inline Tensor& celu_outf(const Tensor& self, const Scalar& alpha, const Tensor& out) { return celu_out(out, self, alpha); }
inline Tensor& celu_(const Tensor& self, const Scalar& alpha = 1.0) { return write_to(self, "aten::celu_.", {self, alpha}); }
inline Tensor chain_matmul(TensorList matrices) { return operate<Tensor>("aten::chain_matmul.", {matrices}); }
inline Tensor& chain_matmul_out(const Tensor& out, TensorList matrices) { return write_to(out, "aten::chain_matmul.out", {matrices, out}, {"out"}); }
inline Tensor& chain_matmul_outf(TensorList matrices, const Tensor& out) { return chain_matmul_out(out, matrices); }
inline Tensor chalf(const Tensor& self, optional<MemoryFormat> memory_format = {}) { return operate<Tensor>("aten::chalf", {self, memory_format}, {"memory_format"}); }
inline Tensor channel_shuffle(const Tensor& self, int64_t groups) { return operate<Tensor>("aten::channel_shuffle.", {self, groups}); }
inline Tensor cholesky(const Tensor& self, bool upper = false) { return operate<Tensor>("aten::cholesky.", {self, upper}); }
inline Tensor& cholesky_out(const Tensor& out, const Tensor& self, bool upper = false) { return write_to(out, "aten::cholesky.out", {self, upper, out}, {"out"}); }
inline Tensor& cholesky_outf(const Tensor& self, bool upper, const Tensor& out) { return cholesky_out(out, self, upper); }
inline Tensor cholesky_inverse(const Tensor& self, bool upper = false) { return operate<Tensor>("aten::cholesky_inverse.", {self, upper}); }
inline Tensor& cholesky_inverse_out(const Tensor& out, const Tensor& self, bool upper = false) { return write_to(out, "aten::cholesky_inverse.out", {self, upper, out}, {"out"}); }
inline Tensor& cholesky_inverse_outf(const Tensor& self, bool upper, const Tensor& out) { return cholesky_inverse_out(out, self, upper); }
inline Tensor cholesky_solve(const Tensor& self, const Tensor& input2, bool upper = false) { return operate<Tensor>("aten::cholesky_solve.", {self, input2, upper}); }
inline Tensor& cholesky_solve_out(const Tensor& out, const Tensor& self, const Tensor& input2, bool upper = false) { return write_to(out, "aten::cholesky_solve.out", {self, input2, upper, out}, {"out"}); }
inline Tensor& cholesky_solve_outf(const Tensor& self, const Tensor& input2, bool upper, const Tensor& out) { return cholesky_solve_out(out, self, input2, upper); }
inline std::vector<Tensor> chunk(const Tensor& self, int64_t chunks, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::chunk.", {self, chunks, dim}); }
inline Tensor clamp(const Tensor& self, const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) { return operate<Tensor>("aten::clamp.", {self, min, max}); }
inline Tensor clamp(const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max = {}) { return operate<Tensor>("aten::clamp.Tensor", {self, min, max}); }
inline Tensor& clamp_out(const Tensor& out, const Tensor& self, const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) { return write_to(out, "aten::clamp.out", {self, min, max, out}, {"out"}); }
inline Tensor& clamp_outf(const Tensor& self, const optional<Scalar>& min, const optional<Scalar>& max, const Tensor& out) { return clamp_out(out, self, min, max); }
inline Tensor& clamp_out(const Tensor& out, const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max = {}) { return write_to(out, "aten::clamp.Tensor_out", {self, min, max, out}, {"out"}); }
inline Tensor& clamp_outf(const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max, const Tensor& out) { return clamp_out(out, self, min, max); }
inline Tensor& clamp_(const Tensor& self, const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) { return write_to(self, "aten::clamp_.", {self, min, max}); }
inline Tensor& clamp_(const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max = {}) { return write_to(self, "aten::clamp_.Tensor", {self, min, max}); }
inline Tensor clamp_max(const Tensor& self, const Tensor& max) { return operate<Tensor>("aten::clamp_max.Tensor", {self, max}); }
inline Tensor clamp_max(const Tensor& self, const Scalar& max) { return operate<Tensor>("aten::clamp_max.", {self, max}); }
inline Tensor& clamp_max_out(const Tensor& out, const Tensor& self, const Tensor& max) { return write_to(out, "aten::clamp_max.Tensor_out", {self, max, out}, {"out"}); }
inline Tensor& clamp_max_outf(const Tensor& self, const Tensor& max, const Tensor& out) { return clamp_max_out(out, self, max); }
inline Tensor& clamp_max_out(const Tensor& out, const Tensor& self, const Scalar& max) { return write_to(out, "aten::clamp_max.out", {self, max, out}, {"out"}); }
inline Tensor& clamp_max_outf(const Tensor& self, const Scalar& max, const Tensor& out) { return clamp_max_out(out, self, max); }
inline Tensor& clamp_max_(const Tensor& self, const Tensor& max) { return write_to(self, "aten::clamp_max_.Tensor", {self, max}); }
inline Tensor& clamp_max_(const Tensor& self, const Scalar& max) { return write_to(self, "aten::clamp_max_.", {self, max}); }
inline Tensor clamp_min(const Tensor& self, const Tensor& min) { return operate<Tensor>("aten::clamp_min.Tensor", {self, min}); }
inline Tensor clamp_min(const Tensor& self, const Scalar& min) { return operate<Tensor>("aten::clamp_min.", {self, min}); }
inline Tensor& clamp_min_out(const Tensor& out, const Tensor& self, const Tensor& min) { return write_to(out, "aten::clamp_min.Tensor_out", {self, min, out}, {"out"}); }
inline Tensor& clamp_min_outf(const Tensor& self, const Tensor& min, const Tensor& out) { return clamp_min_out(out, self, min); }
inline Tensor& clamp_min_out(const Tensor& out, const Tensor& self, const Scalar& min) { return write_to(out, "aten::clamp_min.out", {self, min, out}, {"out"}); }
inline Tensor& clamp_min_outf(const Tensor& self, const Scalar& min, const Tensor& out) { return clamp_min_out(out, self, min); }
inline Tensor& clamp_min_(const Tensor& self, const Tensor& min) { return write_to(self, "aten::clamp_min_.Tensor", {self, min}); }
inline Tensor& clamp_min_(const Tensor& self, const Scalar& min) { return write_to(self, "aten::clamp_min_.", {self, min}); }
inline Tensor clip(const Tensor& self, const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) { return operate<Tensor>("aten::clip.", {self, min, max}); }
inline Tensor clip(const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max = {}) { return operate<Tensor>("aten::clip.Tensor", {self, min, max}); }
inline Tensor& clip_out(const Tensor& out, const Tensor& self, const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) { return write_to(out, "aten::clip.out", {self, min, max, out}, {"out"}); }
inline Tensor& clip_outf(const Tensor& self, const optional<Scalar>& min, const optional<Scalar>& max, const Tensor& out) { return clip_out(out, self, min, max); }
inline Tensor& clip_out(const Tensor& out, const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max = {}) { return write_to(out, "aten::clip.Tensor_out", {self, min, max, out}, {"out"}); }
inline Tensor& clip_outf(const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max, const Tensor& out) { return clip_out(out, self, min, max); }
inline Tensor& clip_(const Tensor& self, const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) { return write_to(self, "aten::clip_.", {self, min, max}); }
inline Tensor& clip_(const Tensor& self, const optional<Tensor>& min, const optional<Tensor>& max = {}) { return write_to(self, "aten::clip_.Tensor", {self, min, max}); }
inline Tensor clone(const Tensor& self, optional<MemoryFormat> memory_format = {}) { return operate<Tensor>("aten::clone.", {self, memory_format}, {"memory_format"}); }
inline Tensor coalesce(const Tensor& self) { return operate<Tensor>("aten::coalesce.", {self}); }
inline Tensor col2im(const Tensor& self, IntArrayRef output_size, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) { return operate<Tensor>("aten::col2im.", {self, output_size, kernel_size, dilation, padding, stride}); }
inline Tensor& col2im_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) { return write_to(out, "aten::col2im.out", {self, output_size, kernel_size, dilation, padding, stride, out}, {"out"}); }
inline Tensor& col2im_outf(const Tensor& self, IntArrayRef output_size, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride, const Tensor& out) { return col2im_out(out, self, output_size, kernel_size, dilation, padding, stride); }
inline Tensor col_indices(const Tensor& self) { return operate<Tensor>("aten::col_indices.", {self}); }
inline Tensor column_stack(TensorList tensors) { return operate<Tensor>("aten::column_stack.", {tensors}); }
inline Tensor& column_stack_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::column_stack.out", {tensors, out}, {"out"}); }
inline Tensor& column_stack_outf(TensorList tensors, const Tensor& out) { return column_stack_out(out, tensors); }
inline Tensor combinations(const Tensor& self, int64_t r = 2, bool with_replacement = false) { return operate<Tensor>("aten::combinations", {self, r, with_replacement}); }
inline Tensor complex(const Tensor& real, const Tensor& imag) { return operate<Tensor>("aten::complex.", {real, imag}); }
inline Tensor& complex_out(const Tensor& out, const Tensor& real, const Tensor& imag) { return write_to(out, "aten::complex.out", {real, imag, out}, {"out"}); }
inline Tensor& complex_outf(const Tensor& real, const Tensor& imag, const Tensor& out) { return complex_out(out, real, imag); }
inline Tensor concat(TensorList tensors, int64_t dim = 0) { return operate<Tensor>("aten::concat.", {tensors, dim}); }
inline Tensor& concat_out(const Tensor& out, TensorList tensors, int64_t dim = 0) { return write_to(out, "aten::concat.out", {tensors, dim, out}, {"out"}); }
inline Tensor& concat_outf(TensorList tensors, int64_t dim, const Tensor& out) { return concat_out(out, tensors, dim); }
inline Tensor concatenate(TensorList tensors, int64_t dim = 0) { return operate<Tensor>("aten::concatenate.", {tensors, dim}); }
inline Tensor& concatenate_out(const Tensor& out, TensorList tensors, int64_t dim = 0) { return write_to(out, "aten::concatenate.out", {tensors, dim, out}, {"out"}); }
inline Tensor& concatenate_outf(TensorList tensors, int64_t dim, const Tensor& out) { return concatenate_out(out, tensors, dim); }
inline Tensor conj(const Tensor& self) { return operate<Tensor>("aten::conj.", {self}); }
inline Tensor conj_physical(const Tensor& self) { return operate<Tensor>("aten::conj_physical.", {self}); }
inline Tensor& conj_physical_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::conj_physical.out", {self, out}, {"out"}); }
inline Tensor& conj_physical_outf(const Tensor& self, const Tensor& out) { return conj_physical_out(out, self); }
inline Tensor& conj_physical_(const Tensor& self) { return write_to(self, "aten::conj_physical_.", {self}); }
inline Tensor constant_pad_nd(const Tensor& self, IntArrayRef pad, const Scalar& value = 0) { return operate<Tensor>("aten::constant_pad_nd.", {self, pad, value}); }
inline Tensor conv1d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}, IntArrayRef stride = {1}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, int64_t groups = 1) { return operate<Tensor>("aten::conv1d.", {input, weight, bias, stride, padding, dilation, groups}); }
inline Tensor conv1d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, std::string_view padding, IntArrayRef dilation = {1}, int64_t groups = 1) { return operate<Tensor>("aten::conv1d.padding", {input, weight, bias, stride, padding, dilation, groups}); }
inline Tensor conv2d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, int64_t groups = 1) { return operate<Tensor>("aten::conv2d.", {input, weight, bias, stride, padding, dilation, groups}); }
inline Tensor conv2d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, std::string_view padding, IntArrayRef dilation = {1, 1}, int64_t groups = 1) { return operate<Tensor>("aten::conv2d.padding", {input, weight, bias, stride, padding, dilation, groups}); }
inline Tensor conv3d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, int64_t groups = 1) { return operate<Tensor>("aten::conv3d.", {input, weight, bias, stride, padding, dilation, groups}); }
inline Tensor conv3d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, std::string_view padding, IntArrayRef dilation = {1, 1, 1}, int64_t groups = 1) { return operate<Tensor>("aten::conv3d.padding", {input, weight, bias, stride, padding, dilation, groups}); }
inline Tensor conv_depthwise3d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation) { return operate<Tensor>("aten::conv_depthwise3d", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor conv_tbc(const Tensor& self, const Tensor& weight, const Tensor& bias, int64_t pad = 0) { return operate<Tensor>("aten::conv_tbc", {self, weight, bias, pad}); }
inline Tensor conv_transpose1d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}, IntArrayRef stride = {1}, IntArrayRef padding = {0}, IntArrayRef output_padding = {0}, int64_t groups = 1, IntArrayRef dilation = {1}) { return operate<Tensor>("aten::conv_transpose1d.", {input, weight, bias, stride, padding, output_padding, groups, dilation}); }
inline Tensor conv_transpose2d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef output_padding = {0, 0}, int64_t groups = 1, IntArrayRef dilation = {1, 1}) { return operate<Tensor>("aten::conv_transpose2d.input", {input, weight, bias, stride, padding, output_padding, groups, dilation}); }
inline Tensor conv_transpose3d(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef output_padding = {0, 0, 0}, int64_t groups = 1, IntArrayRef dilation = {1, 1, 1}) { return operate<Tensor>("aten::conv_transpose3d.input", {input, weight, bias, stride, padding, output_padding, groups, dilation}); }
inline Tensor convolution(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, bool transposed, IntArrayRef output_padding, int64_t groups) { return operate<Tensor>("aten::convolution.", {input, weight, bias, stride, padding, dilation, transposed, output_padding, groups}); }
inline Tensor copy(const Tensor& self, const Tensor& src, bool non_blocking = false) { return operate<Tensor>("aten::copy.", {self, src, non_blocking}); }
inline Tensor& copy_(const Tensor& self, const Tensor& src, bool non_blocking = false) { return write_to(self, "aten::copy_.", {self, src, non_blocking}); }
inline Tensor& copy_(const Tensor& self, int64_t other) { return write_to(self, "aten::copy_.int", {self, other}); }
inline Tensor& copy_(const Tensor& self, double other) { return write_to(self, "aten::copy_.float", {self, other}); }
inline Tensor copysign(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::copysign.Tensor", {self, other}); }
inline Tensor copysign(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::copysign.Scalar", {self, other}); }
inline Tensor& copysign_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::copysign.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& copysign_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return copysign_out(out, self, other); }
inline Tensor& copysign_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::copysign.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& copysign_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return copysign_out(out, self, other); }
inline Tensor& copysign_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::copysign_.Tensor", {self, other}); }
inline Tensor& copysign_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::copysign_.Scalar", {self, other}); }
inline Tensor corrcoef(const Tensor& self) { return operate<Tensor>("aten::corrcoef", {self}); }
inline Tensor cos(const Tensor& self) { return operate<Tensor>("aten::cos.", {self}); }
inline Tensor& cos_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::cos.out", {self, out}, {"out"}); }
inline Tensor& cos_outf(const Tensor& self, const Tensor& out) { return cos_out(out, self); }
inline Tensor& cos_(const Tensor& self) { return write_to(self, "aten::cos_.", {self}); }
inline Tensor cosh(const Tensor& self) { return operate<Tensor>("aten::cosh.", {self}); }
inline Tensor& cosh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::cosh.out", {self, out}, {"out"}); }
inline Tensor& cosh_outf(const Tensor& self, const Tensor& out) { return cosh_out(out, self); }
inline Tensor& cosh_(const Tensor& self) { return write_to(self, "aten::cosh_.", {self}); }
inline Tensor cosine_embedding_loss(const Tensor& input1, const Tensor& input2, const Tensor& target, double margin = 0.0, int64_t reduction = 1) { return operate<Tensor>("aten::cosine_embedding_loss.", {input1, input2, target, margin, reduction}); }
inline Tensor cosine_similarity(const Tensor& x1, const Tensor& x2, int64_t dim = 1, double eps = 1e-08) { return operate<Tensor>("aten::cosine_similarity.", {x1, x2, dim, eps}); }
inline Tensor count_nonzero(const Tensor& self, optional<int64_t> dim = {}) { return operate<Tensor>("aten::count_nonzero.", {self, dim}); }
inline Tensor count_nonzero(const Tensor& self, IntArrayRef dim) { return operate<Tensor>("aten::count_nonzero.dim_IntList", {self, dim}); }
inline Tensor& count_nonzero_out(const Tensor& out, const Tensor& self, optional<int64_t> dim = {}) { return write_to(out, "aten::count_nonzero.out", {self, dim, out}, {"out"}); }
inline Tensor& count_nonzero_outf(const Tensor& self, optional<int64_t> dim, const Tensor& out) { return count_nonzero_out(out, self, dim); }
inline Tensor& count_nonzero_out(const Tensor& out, const Tensor& self, IntArrayRef dim) { return write_to(out, "aten::count_nonzero.dim_IntList_out", {self, dim, out}, {"out"}); }
inline Tensor& count_nonzero_outf(const Tensor& self, IntArrayRef dim, const Tensor& out) { return count_nonzero_out(out, self, dim); }
inline Tensor cov(const Tensor& self, int64_t correction = 1, const optional<Tensor>& fweights = {}, const optional<Tensor>& aweights = {}) { return operate<Tensor>("aten::cov", {self, correction, fweights, aweights}, {"correction", "fweights", "aweights"}); }
inline Tensor cross(const Tensor& self, const Tensor& other, optional<int64_t> dim = {}) { return operate<Tensor>("aten::cross.", {self, other, dim}); }
inline Tensor& cross_out(const Tensor& out, const Tensor& self, const Tensor& other, optional<int64_t> dim = {}) { return write_to(out, "aten::cross.out", {self, other, dim, out}, {"out"}); }
inline Tensor& cross_outf(const Tensor& self, const Tensor& other, optional<int64_t> dim, const Tensor& out) { return cross_out(out, self, other, dim); }
inline Tensor cross_entropy_loss(const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100, double label_smoothing = 0.0) { return operate<Tensor>("aten::cross_entropy_loss.", {self, target, weight, reduction, ignore_index, label_smoothing}); }
inline Tensor crow_indices(const Tensor& self) { return operate<Tensor>("aten::crow_indices.", {self}); }
inline Tensor ctc_loss(const Tensor& log_probs, const Tensor& targets, IntArrayRef input_lengths, IntArrayRef target_lengths, int64_t blank = 0, int64_t reduction = 1, bool zero_infinity = false) { return operate<Tensor>("aten::ctc_loss.IntList", {log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity}); }
inline Tensor ctc_loss(const Tensor& log_probs, const Tensor& targets, const Tensor& input_lengths, const Tensor& target_lengths, int64_t blank = 0, int64_t reduction = 1, bool zero_infinity = false) { return operate<Tensor>("aten::ctc_loss.Tensor", {log_probs, targets, input_lengths, target_lengths, blank, reduction, zero_infinity}); }
inline Tensor cudnn_affine_grid_generator(const Tensor& theta, int64_t N, int64_t C, int64_t H, int64_t W) { return operate<Tensor>("aten::cudnn_affine_grid_generator", {theta, N, C, H, W}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> cudnn_batch_norm(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const optional<Tensor>& running_mean, const optional<Tensor>& running_var, bool training, double exponential_average_factor, double epsilon) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::cudnn_batch_norm", {input, weight, bias, running_mean, running_var, training, exponential_average_factor, epsilon}); }
inline Tensor cudnn_convolution(const Tensor& self, const Tensor& weight, IntArrayRef padding, IntArrayRef stride, IntArrayRef dilation, int64_t groups, bool benchmark, bool deterministic, bool allow_tf32) { return operate<Tensor>("aten::cudnn_convolution", {self, weight, padding, stride, dilation, groups, benchmark, deterministic, allow_tf32}); }
inline Tensor cudnn_convolution_add_relu(const Tensor& self, const Tensor& weight, const Tensor& z, const optional<Scalar>& alpha, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) { return operate<Tensor>("aten::cudnn_convolution_add_relu", {self, weight, z, alpha, bias, stride, padding, dilation, groups}); }
inline Tensor cudnn_convolution_relu(const Tensor& self, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) { return operate<Tensor>("aten::cudnn_convolution_relu", {self, weight, bias, stride, padding, dilation, groups}); }
inline Tensor cudnn_convolution_transpose(const Tensor& self, const Tensor& weight, IntArrayRef padding, IntArrayRef output_padding, IntArrayRef stride, IntArrayRef dilation, int64_t groups, bool benchmark, bool deterministic, bool allow_tf32) { return operate<Tensor>("aten::cudnn_convolution_transpose", {self, weight, padding, output_padding, stride, dilation, groups, benchmark, deterministic, allow_tf32}); }
inline Tensor cudnn_grid_sampler(const Tensor& self, const Tensor& grid) { return operate<Tensor>("aten::cudnn_grid_sampler", {self, grid}); }
inline bool cudnn_is_acceptable(const Tensor& self) { return operate<bool>("aten::cudnn_is_acceptable", {self}); }
inline std::tuple<Tensor, Tensor> cummax(const Tensor& self, int64_t dim) { return operate<std::tuple<Tensor, Tensor>>("aten::cummax.", {self, dim}); }
inline std::tuple<Tensor, Tensor> cummax_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t dim) { return operate<std::tuple<Tensor, Tensor>>("aten::cummax.out", {self, dim, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> cummax_outf(const Tensor& self, int64_t dim, const Tensor& values, const Tensor& indices) { return cummax_out(values, indices, self, dim); }
inline std::tuple<Tensor, Tensor> cummin(const Tensor& self, int64_t dim) { return operate<std::tuple<Tensor, Tensor>>("aten::cummin.", {self, dim}); }
inline std::tuple<Tensor, Tensor> cummin_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t dim) { return operate<std::tuple<Tensor, Tensor>>("aten::cummin.out", {self, dim, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> cummin_outf(const Tensor& self, int64_t dim, const Tensor& values, const Tensor& indices) { return cummin_out(values, indices, self, dim); }
inline Tensor cumprod(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::cumprod.", {self, dim, dtype}, {"dtype"}); }
inline Tensor& cumprod_out(const Tensor& out, const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return write_to(out, "aten::cumprod.out", {self, dim, dtype, out}, {"dtype", "out"}); }
inline Tensor& cumprod_outf(const Tensor& self, int64_t dim, optional<ScalarType> dtype, const Tensor& out) { return cumprod_out(out, self, dim, dtype); }
inline Tensor& cumprod_(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return write_to(self, "aten::cumprod_.", {self, dim, dtype}, {"dtype"}); }
inline Tensor cumsum(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::cumsum.", {self, dim, dtype}, {"dtype"}); }
inline Tensor& cumsum_out(const Tensor& out, const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return write_to(out, "aten::cumsum.out", {self, dim, dtype, out}, {"dtype", "out"}); }
inline Tensor& cumsum_outf(const Tensor& self, int64_t dim, optional<ScalarType> dtype, const Tensor& out) { return cumsum_out(out, self, dim, dtype); }
inline Tensor& cumsum_(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return write_to(self, "aten::cumsum_.", {self, dim, dtype}, {"dtype"}); }
inline Tensor cumulative_trapezoid(const Tensor& y, const Tensor& x, int64_t dim = -1) { return operate<Tensor>("aten::cumulative_trapezoid", {y, x, dim}, {"dim"}); }
inline Tensor cumulative_trapezoid(const Tensor& y, const Scalar& dx = 1, int64_t dim = -1) { return operate<Tensor>("aten::cumulative_trapezoid", {y, dx, dim}, {"dx", "dim"}); }
inline Tensor deg2rad(const Tensor& self) { return operate<Tensor>("aten::deg2rad.", {self}); }
inline Tensor& deg2rad_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::deg2rad.out", {self, out}, {"out"}); }
inline Tensor& deg2rad_outf(const Tensor& self, const Tensor& out) { return deg2rad_out(out, self); }
inline Tensor& deg2rad_(const Tensor& self) { return write_to(self, "aten::deg2rad_.", {self}); }
inline int64_t dense_dim(const Tensor& self) { return operate<int64_t>("aten::dense_dim.", {self}); }
inline Tensor dequantize(const Tensor& self) { return operate<Tensor>("aten::dequantize.self", {self}); }
inline std::vector<Tensor> dequantize(TensorList tensors) { return operate<std::vector<Tensor>>("aten::dequantize.tensors", {tensors}); }
inline Tensor det(const Tensor& self) { return operate<Tensor>("aten::det.", {self}); }
inline Tensor& detach_(const Tensor& self) { return write_to(self, "aten::detach_.", {self}); }
inline Tensor detach_copy(const Tensor& self) { return operate<Tensor>("aten::detach_copy", {self}); }
inline Tensor diag(const Tensor& self, int64_t diagonal = 0) { return operate<Tensor>("aten::diag.", {self, diagonal}); }
inline Tensor& diag_out(const Tensor& out, const Tensor& self, int64_t diagonal = 0) { return write_to(out, "aten::diag.out", {self, diagonal, out}, {"out"}); }
inline Tensor& diag_outf(const Tensor& self, int64_t diagonal, const Tensor& out) { return diag_out(out, self, diagonal); }
inline Tensor diag_embed(const Tensor& self, int64_t offset = 0, int64_t dim1 = -2, int64_t dim2 = -1) { return operate<Tensor>("aten::diag_embed.", {self, offset, dim1, dim2}); }
inline Tensor& diag_embed_out(const Tensor& out, const Tensor& self, int64_t offset = 0, int64_t dim1 = -2, int64_t dim2 = -1) { return write_to(out, "aten::diag_embed.out", {self, offset, dim1, dim2, out}, {"out"}); }
inline Tensor& diag_embed_outf(const Tensor& self, int64_t offset, int64_t dim1, int64_t dim2, const Tensor& out) { return diag_embed_out(out, self, offset, dim1, dim2); }
inline Tensor diagflat(const Tensor& self, int64_t offset = 0) { return operate<Tensor>("aten::diagflat.", {self, offset}); }
inline Tensor diagonal(const Tensor& self, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) { return operate<Tensor>("aten::diagonal.", {self, offset, dim1, dim2}); }
inline Tensor diagonal_copy(const Tensor& self, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) { return operate<Tensor>("aten::diagonal_copy.", {self, offset, dim1, dim2}); }
inline Tensor diagonal_scatter(const Tensor& self, const Tensor& src, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) { return operate<Tensor>("aten::diagonal_scatter.", {self, src, offset, dim1, dim2}); }
inline Tensor& diagonal_scatter_out(const Tensor& out, const Tensor& self, const Tensor& src, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) { return write_to(out, "aten::diagonal_scatter.out", {self, src, offset, dim1, dim2, out}, {"out"}); }
inline Tensor& diagonal_scatter_outf(const Tensor& self, const Tensor& src, int64_t offset, int64_t dim1, int64_t dim2, const Tensor& out) { return diagonal_scatter_out(out, self, src, offset, dim1, dim2); }
inline Tensor diff(const Tensor& self, int64_t n = 1, int64_t dim = -1, const optional<Tensor>& prepend = {}, const optional<Tensor>& append = {}) { return operate<Tensor>("aten::diff.", {self, n, dim, prepend, append}); }
inline Tensor& diff_out(const Tensor& out, const Tensor& self, int64_t n = 1, int64_t dim = -1, const optional<Tensor>& prepend = {}, const optional<Tensor>& append = {}) { return write_to(out, "aten::diff.out", {self, n, dim, prepend, append, out}, {"out"}); }
inline Tensor& diff_outf(const Tensor& self, int64_t n, int64_t dim, const optional<Tensor>& prepend, const optional<Tensor>& append, const Tensor& out) { return diff_out(out, self, n, dim, prepend, append); }
inline Tensor digamma(const Tensor& self) { return operate<Tensor>("aten::digamma.", {self}); }
inline Tensor& digamma_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::digamma.out", {self, out}, {"out"}); }
inline Tensor& digamma_outf(const Tensor& self, const Tensor& out) { return digamma_out(out, self); }
inline Tensor& digamma_(const Tensor& self) { return write_to(self, "aten::digamma_.", {self}); }
inline Tensor dist(const Tensor& self, const Tensor& other, const Scalar& p = 2) { return operate<Tensor>("aten::dist.", {self, other, p}); }
inline Tensor& dist_out(const Tensor& out, const Tensor& self, const Tensor& other, const Scalar& p = 2) { return write_to(out, "aten::dist.out", {self, other, p, out}, {"out"}); }
inline Tensor& dist_outf(const Tensor& self, const Tensor& other, const Scalar& p, const Tensor& out) { return dist_out(out, self, other, p); }
inline Tensor div(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::div.Tensor", {self, other}); }
inline Tensor div(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::div.Scalar", {self, other}); }
inline Tensor div(const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode) { return operate<Tensor>("aten::div.Tensor_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor div(const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode) { return operate<Tensor>("aten::div.Scalar_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor& div_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::div.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& div_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return div_out(out, self, other); }
inline Tensor& div_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::div.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& div_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return div_out(out, self, other); }
inline Tensor& div_out(const Tensor& out, const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode) { return write_to(out, "aten::div.Tensor_mode_out", {self, other, rounding_mode, out}, {"rounding_mode", "out"}); }
inline Tensor& div_outf(const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode, const Tensor& out) { return div_out(out, self, other, rounding_mode); }
inline Tensor& div_out(const Tensor& out, const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode) { return write_to(out, "aten::div.Scalar_mode_out", {self, other, rounding_mode, out}, {"rounding_mode", "out"}); }
inline Tensor& div_outf(const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode, const Tensor& out) { return div_out(out, self, other, rounding_mode); }
inline Tensor& div_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::div_.Tensor", {self, other}); }
inline Tensor& div_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::div_.Scalar", {self, other}); }
inline Tensor& div_(const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode) { return write_to(self, "aten::div_.Tensor_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor& div_(const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode) { return write_to(self, "aten::div_.Scalar_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor divide(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::divide.Tensor", {self, other}); }
inline Tensor divide(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::divide.Scalar", {self, other}); }
inline Tensor divide(const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode) { return operate<Tensor>("aten::divide.Tensor_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor divide(const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode) { return operate<Tensor>("aten::divide.Scalar_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor& divide_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::divide.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& divide_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return divide_out(out, self, other); }
inline Tensor& divide_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::divide.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& divide_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return divide_out(out, self, other); }
inline Tensor& divide_out(const Tensor& out, const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode) { return write_to(out, "aten::divide.Tensor_mode_out", {self, other, rounding_mode, out}, {"rounding_mode", "out"}); }
inline Tensor& divide_outf(const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode, const Tensor& out) { return divide_out(out, self, other, rounding_mode); }
inline Tensor& divide_out(const Tensor& out, const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode) { return write_to(out, "aten::divide.Scalar_mode_out", {self, other, rounding_mode, out}, {"rounding_mode", "out"}); }
inline Tensor& divide_outf(const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode, const Tensor& out) { return divide_out(out, self, other, rounding_mode); }
inline Tensor& divide_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::divide_.Tensor", {self, other}); }
inline Tensor& divide_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::divide_.Scalar", {self, other}); }
inline Tensor& divide_(const Tensor& self, const Tensor& other, optional<std::string_view> rounding_mode) { return write_to(self, "aten::divide_.Tensor_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor& divide_(const Tensor& self, const Scalar& other, optional<std::string_view> rounding_mode) { return write_to(self, "aten::divide_.Scalar_mode", {self, other, rounding_mode}, {"rounding_mode"}); }
inline Tensor dot(const Tensor& self, const Tensor& tensor) { return operate<Tensor>("aten::dot.", {self, tensor}); }
inline Tensor& dot_out(const Tensor& out, const Tensor& self, const Tensor& tensor) { return write_to(out, "aten::dot.out", {self, tensor, out}, {"out"}); }
inline Tensor& dot_outf(const Tensor& self, const Tensor& tensor, const Tensor& out) { return dot_out(out, self, tensor); }
inline Tensor dropout(const Tensor& input, double p, bool train) { return operate<Tensor>("aten::dropout.", {input, p, train}); }
inline Tensor& dropout_(const Tensor& self, double p, bool train) { return write_to(self, "aten::dropout_.", {self, p, train}); }
inline std::vector<Tensor> dsplit(const Tensor& self, int64_t sections) { return operate<std::vector<Tensor>>("aten::dsplit.int", {self, sections}); }
inline std::vector<Tensor> dsplit(const Tensor& self, IntArrayRef indices) { return operate<std::vector<Tensor>>("aten::dsplit.array", {self, indices}); }
inline Tensor dstack(TensorList tensors) { return operate<Tensor>("aten::dstack.", {tensors}); }
inline Tensor& dstack_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::dstack.out", {tensors, out}, {"out"}); }
inline Tensor& dstack_outf(TensorList tensors, const Tensor& out) { return dstack_out(out, tensors); }
inline Tensor einsum(std::string_view equation, TensorList tensors, OptionalIntArrayRef path = {}) { return operate<Tensor>("aten::einsum.", {equation, tensors, path}, {"path"}); }
inline Tensor elu(const Tensor& self, const Scalar& alpha = 1, const Scalar& scale = 1, const Scalar& input_scale = 1) { return operate<Tensor>("aten::elu.", {self, alpha, scale, input_scale}); }
inline Tensor& elu_out(const Tensor& out, const Tensor& self, const Scalar& alpha = 1, const Scalar& scale = 1, const Scalar& input_scale = 1) { return write_to(out, "aten::elu.out", {self, alpha, scale, input_scale, out}, {"out"}); }
inline Tensor& elu_outf(const Tensor& self, const Scalar& alpha, const Scalar& scale, const Scalar& input_scale, const Tensor& out) { return elu_out(out, self, alpha, scale, input_scale); }
inline Tensor& elu_(const Tensor& self, const Scalar& alpha = 1, const Scalar& scale = 1, const Scalar& input_scale = 1) { return write_to(self, "aten::elu_.", {self, alpha, scale, input_scale}); }
inline Tensor embedding(const Tensor& weight, const Tensor& indices, int64_t padding_idx = -1, bool scale_grad_by_freq = false, bool sparse = false) { return operate<Tensor>("aten::embedding.", {weight, indices, padding_idx, scale_grad_by_freq, sparse}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> embedding_bag(const Tensor& weight, const Tensor& indices, const Tensor& offsets, bool scale_grad_by_freq = false, int64_t mode = 0, bool sparse = false, const optional<Tensor>& per_sample_weights = {}, bool include_last_offset = false, optional<int64_t> padding_idx = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::embedding_bag.padding_idx", {weight, indices, offsets, scale_grad_by_freq, mode, sparse, per_sample_weights, include_last_offset, padding_idx}); }
inline Tensor embedding_renorm(const Tensor& self, const Tensor& indices, double max_norm, double norm_type) { return operate<Tensor>("aten::embedding_renorm", {self, indices, max_norm, norm_type}); }
inline Tensor& embedding_renorm_(const Tensor& self, const Tensor& indices, double max_norm, double norm_type) { return write_to(self, "aten::embedding_renorm_.", {self, indices, max_norm, norm_type}); }
inline Tensor empty(IntArrayRef size, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::empty.memory_format", {size, memory_format}, {"memory_format"}); }
inline Tensor empty_like(const Tensor& self, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::empty_like.", {self, memory_format}, {"memory_format"}); }
inline Tensor empty_permuted(IntArrayRef size, IntArrayRef physical_layout, TensorOptions options = {}) { return make_with(options, "aten::empty_permuted.", {size, physical_layout}); }
inline Tensor empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options = {}) { return make_with(options, "aten::empty_strided.", {size, stride}); }
inline Tensor eq(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::eq.Tensor", {self, other}); }
inline Tensor eq(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::eq.Scalar", {self, other}); }
inline Tensor& eq_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::eq.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& eq_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return eq_out(out, self, other); }
inline Tensor& eq_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::eq.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& eq_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return eq_out(out, self, other); }
inline Tensor& eq_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::eq_.Tensor", {self, other}); }
inline Tensor& eq_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::eq_.Scalar", {self, other}); }
inline bool equal(const Tensor& self, const Tensor& other) { return operate<bool>("aten::equal.", {self, other}); }
inline Tensor erf(const Tensor& self) { return operate<Tensor>("aten::erf.", {self}); }
inline Tensor& erf_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::erf.out", {self, out}, {"out"}); }
inline Tensor& erf_outf(const Tensor& self, const Tensor& out) { return erf_out(out, self); }
inline Tensor& erf_(const Tensor& self) { return write_to(self, "aten::erf_.", {self}); }
inline Tensor erfc(const Tensor& self) { return operate<Tensor>("aten::erfc.", {self}); }
inline Tensor& erfc_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::erfc.out", {self, out}, {"out"}); }
inline Tensor& erfc_outf(const Tensor& self, const Tensor& out) { return erfc_out(out, self); }
inline Tensor& erfc_(const Tensor& self) { return write_to(self, "aten::erfc_.", {self}); }
inline Tensor erfinv(const Tensor& self) { return operate<Tensor>("aten::erfinv.", {self}); }
inline Tensor& erfinv_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::erfinv.out", {self, out}, {"out"}); }
inline Tensor& erfinv_outf(const Tensor& self, const Tensor& out) { return erfinv_out(out, self); }
inline Tensor& erfinv_(const Tensor& self) { return write_to(self, "aten::erfinv_.", {self}); }
inline Tensor exp(const Tensor& self) { return operate<Tensor>("aten::exp.", {self}); }
inline Tensor& exp_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::exp.out", {self, out}, {"out"}); }
inline Tensor& exp_outf(const Tensor& self, const Tensor& out) { return exp_out(out, self); }
inline Tensor exp2(const Tensor& self) { return operate<Tensor>("aten::exp2.", {self}); }
inline Tensor& exp2_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::exp2.out", {self, out}, {"out"}); }
inline Tensor& exp2_outf(const Tensor& self, const Tensor& out) { return exp2_out(out, self); }
inline Tensor& exp2_(const Tensor& self) { return write_to(self, "aten::exp2_.", {self}); }
inline Tensor& exp_(const Tensor& self) { return write_to(self, "aten::exp_.", {self}); }
inline Tensor expand(const Tensor& self, IntArrayRef size, bool implicit = false) { return operate<Tensor>("aten::expand.", {self, size, implicit}, {"implicit"}); }
inline Tensor expand_as(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::expand_as.", {self, other}); }
inline Tensor expand_copy(const Tensor& self, IntArrayRef size, bool implicit = false) { return operate<Tensor>("aten::expand_copy.", {self, size, implicit}, {"implicit"}); }
inline Tensor expm1(const Tensor& self) { return operate<Tensor>("aten::expm1.", {self}); }
inline Tensor& expm1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::expm1.out", {self, out}, {"out"}); }
inline Tensor& expm1_outf(const Tensor& self, const Tensor& out) { return expm1_out(out, self); }
inline Tensor& expm1_(const Tensor& self) { return write_to(self, "aten::expm1_.", {self}); }
inline Tensor exponential(const Tensor& self, double lambd = 1.0, optional<Generator> generator = {}) { return operate<Tensor>("aten::exponential.", {self, lambd, generator}, {"generator"}); }
inline Tensor& exponential_(const Tensor& self, double lambd = 1.0, optional<Generator> generator = {}) { return write_to(self, "aten::exponential_.", {self, lambd, generator}, {"generator"}); }
inline Tensor eye(int64_t n, TensorOptions options = {}) { return make_with(options, "aten::eye.", {n}); }
inline Tensor& eye_out(const Tensor& out, int64_t n) { return write_to(out, "aten::eye.out", {n, out}, {"out"}); }
inline Tensor& eye_outf(int64_t n, const Tensor& out) { return eye_out(out, n); }
inline Tensor eye(int64_t n, int64_t m, TensorOptions options = {}) { return make_with(options, "aten::eye.m", {n, m}); }
inline Tensor& eye_out(const Tensor& out, int64_t n, int64_t m) { return write_to(out, "aten::eye.m_out", {n, m, out}, {"out"}); }
inline Tensor& eye_outf(int64_t n, int64_t m, const Tensor& out) { return eye_out(out, n, m); }
inline Tensor fake_quantize_per_channel_affine(const Tensor& self, const Tensor& scale, const Tensor& zero_point, int64_t axis, int64_t quant_min, int64_t quant_max) { return operate<Tensor>("aten::fake_quantize_per_channel_affine", {self, scale, zero_point, axis, quant_min, quant_max}); }
inline std::tuple<Tensor, Tensor> fake_quantize_per_channel_affine_cachemask(const Tensor& self, const Tensor& scale, const Tensor& zero_point, int64_t axis, int64_t quant_min, int64_t quant_max) { return operate<std::tuple<Tensor, Tensor>>("aten::fake_quantize_per_channel_affine_cachemask", {self, scale, zero_point, axis, quant_min, quant_max}); }
inline Tensor fake_quantize_per_tensor_affine(const Tensor& self, double scale, int64_t zero_point, int64_t quant_min, int64_t quant_max) { return operate<Tensor>("aten::fake_quantize_per_tensor_affine", {self, scale, zero_point, quant_min, quant_max}); }
inline Tensor fake_quantize_per_tensor_affine(const Tensor& self, const Tensor& scale, const Tensor& zero_point, int64_t quant_min, int64_t quant_max) { return operate<Tensor>("aten::fake_quantize_per_tensor_affine", {self, scale, zero_point, quant_min, quant_max}); }
inline std::tuple<Tensor, Tensor> fake_quantize_per_tensor_affine_cachemask(const Tensor& self, double scale, int64_t zero_point, int64_t quant_min, int64_t quant_max) { return operate<std::tuple<Tensor, Tensor>>("aten::fake_quantize_per_tensor_affine_cachemask", {self, scale, zero_point, quant_min, quant_max}); }
inline Tensor fbgemm_linear_fp16_weight(const Tensor& input, const Tensor& packed_weight, const optional<Tensor>& bias) { return operate<Tensor>("aten::fbgemm_linear_fp16_weight", {input, packed_weight, bias}); }
inline Tensor fbgemm_linear_fp16_weight_fp32_activation(const Tensor& input, const Tensor& packed_weight, const optional<Tensor>& bias) { return operate<Tensor>("aten::fbgemm_linear_fp16_weight_fp32_activation", {input, packed_weight, bias}); }
inline Tensor fbgemm_linear_int8_weight(const Tensor& input, const Tensor& weight, const Tensor& packed, const Tensor& col_offsets, const Scalar& weight_scale, const Scalar& weight_zero_point, const Tensor& bias) { return operate<Tensor>("aten::fbgemm_linear_int8_weight", {input, weight, packed, col_offsets, weight_scale, weight_zero_point, bias}); }
inline Tensor fbgemm_linear_int8_weight_fp32_activation(const Tensor& input, const Tensor& weight, const Tensor& packed, const Tensor& col_offsets, const Scalar& weight_scale, const Scalar& weight_zero_point, const Tensor& bias) { return operate<Tensor>("aten::fbgemm_linear_int8_weight_fp32_activation", {input, weight, packed, col_offsets, weight_scale, weight_zero_point, bias}); }
inline std::tuple<Tensor, Tensor, double, int64_t> fbgemm_linear_quantize_weight(const Tensor& input) { return operate<std::tuple<Tensor, Tensor, double, int64_t>>("aten::fbgemm_linear_quantize_weight", {input}); }
inline Tensor fbgemm_pack_gemm_matrix_fp16(const Tensor& input) { return operate<Tensor>("aten::fbgemm_pack_gemm_matrix_fp16", {input}); }
inline Tensor fbgemm_pack_quantized_matrix(const Tensor& input, int64_t K = 0, int64_t N = 0) { return operate<Tensor>("aten::fbgemm_pack_quantized_matrix", {input, K, N}); }
inline Tensor feature_alpha_dropout(const Tensor& input, double p, bool train) { return operate<Tensor>("aten::feature_alpha_dropout.", {input, p, train}); }
inline Tensor& feature_alpha_dropout_(const Tensor& self, double p, bool train) { return write_to(self, "aten::feature_alpha_dropout_.", {self, p, train}); }
inline Tensor feature_dropout(const Tensor& input, double p, bool train) { return operate<Tensor>("aten::feature_dropout.", {input, p, train}); }
inline Tensor& feature_dropout_(const Tensor& self, double p, bool train) { return write_to(self, "aten::feature_dropout_.", {self, p, train}); }
inline Tensor fft_fft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_fft.", {self, n, dim, norm}); }
inline Tensor& fft_fft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_fft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor& fft_fft_outf(const Tensor& self, optional<int64_t> n, int64_t dim, optional<std::string_view> norm, const Tensor& out) { return fft_fft_out(out, self, n, dim, norm); }
inline Tensor fft_fft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_fft2.", {self, s, dim, norm}); }
inline Tensor& fft_fft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_fft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_fft2_outf(const Tensor& self, OptionalIntArrayRef s, IntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_fft2_out(out, self, s, dim, norm); }
inline Tensor fft_fftfreq(int64_t n, double d = 1.0, TensorOptions options = {}) { return make_with(options, "aten::fft_fftfreq", {n, d}); }
inline Tensor fft_fftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_fftn.", {self, s, dim, norm}); }
inline Tensor& fft_fftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_fftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_fftn_outf(const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_fftn_out(out, self, s, dim, norm); }
inline Tensor fft_fftshift(const Tensor& self, OptionalIntArrayRef dim = {}) { return operate<Tensor>("aten::fft_fftshift", {self, dim}); }
inline Tensor fft_hfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_hfft.", {self, n, dim, norm}); }
inline Tensor& fft_hfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_hfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor& fft_hfft_outf(const Tensor& self, optional<int64_t> n, int64_t dim, optional<std::string_view> norm, const Tensor& out) { return fft_hfft_out(out, self, n, dim, norm); }
inline Tensor fft_hfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_hfft2.", {self, s, dim, norm}); }
inline Tensor& fft_hfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_hfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_hfft2_outf(const Tensor& self, OptionalIntArrayRef s, IntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_hfft2_out(out, self, s, dim, norm); }
inline Tensor fft_hfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_hfftn.", {self, s, dim, norm}); }
inline Tensor& fft_hfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_hfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_hfftn_outf(const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_hfftn_out(out, self, s, dim, norm); }
inline Tensor fft_ifft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ifft.", {self, n, dim, norm}); }
inline Tensor& fft_ifft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ifft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor& fft_ifft_outf(const Tensor& self, optional<int64_t> n, int64_t dim, optional<std::string_view> norm, const Tensor& out) { return fft_ifft_out(out, self, n, dim, norm); }
inline Tensor fft_ifft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ifft2.", {self, s, dim, norm}); }
inline Tensor& fft_ifft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ifft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_ifft2_outf(const Tensor& self, OptionalIntArrayRef s, IntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_ifft2_out(out, self, s, dim, norm); }
inline Tensor fft_ifftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ifftn.", {self, s, dim, norm}); }
inline Tensor& fft_ifftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ifftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_ifftn_outf(const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_ifftn_out(out, self, s, dim, norm); }
inline Tensor fft_ifftshift(const Tensor& self, OptionalIntArrayRef dim = {}) { return operate<Tensor>("aten::fft_ifftshift", {self, dim}); }
inline Tensor fft_ihfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ihfft.", {self, n, dim, norm}); }
inline Tensor& fft_ihfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ihfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor& fft_ihfft_outf(const Tensor& self, optional<int64_t> n, int64_t dim, optional<std::string_view> norm, const Tensor& out) { return fft_ihfft_out(out, self, n, dim, norm); }
inline Tensor fft_ihfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ihfft2.", {self, s, dim, norm}); }
inline Tensor& fft_ihfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ihfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_ihfft2_outf(const Tensor& self, OptionalIntArrayRef s, IntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_ihfft2_out(out, self, s, dim, norm); }
inline Tensor fft_ihfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ihfftn.", {self, s, dim, norm}); }
inline Tensor& fft_ihfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ihfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_ihfftn_outf(const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_ihfftn_out(out, self, s, dim, norm); }
inline Tensor fft_irfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_irfft.", {self, n, dim, norm}); }
inline Tensor& fft_irfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_irfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor& fft_irfft_outf(const Tensor& self, optional<int64_t> n, int64_t dim, optional<std::string_view> norm, const Tensor& out) { return fft_irfft_out(out, self, n, dim, norm); }
inline Tensor fft_irfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_irfft2.", {self, s, dim, norm}); }
inline Tensor& fft_irfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_irfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_irfft2_outf(const Tensor& self, OptionalIntArrayRef s, IntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_irfft2_out(out, self, s, dim, norm); }
inline Tensor fft_irfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_irfftn.", {self, s, dim, norm}); }
inline Tensor& fft_irfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_irfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_irfftn_outf(const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_irfftn_out(out, self, s, dim, norm); }
inline Tensor fft_rfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_rfft.", {self, n, dim, norm}); }
inline Tensor& fft_rfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_rfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor& fft_rfft_outf(const Tensor& self, optional<int64_t> n, int64_t dim, optional<std::string_view> norm, const Tensor& out) { return fft_rfft_out(out, self, n, dim, norm); }
inline Tensor fft_rfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_rfft2.", {self, s, dim, norm}); }
inline Tensor& fft_rfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_rfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_rfft2_outf(const Tensor& self, OptionalIntArrayRef s, IntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_rfft2_out(out, self, s, dim, norm); }
inline Tensor fft_rfftfreq(int64_t n, double d = 1.0, TensorOptions options = {}) { return make_with(options, "aten::fft_rfftfreq", {n, d}); }
inline Tensor fft_rfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_rfftn.", {self, s, dim, norm}); }
inline Tensor& fft_rfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_rfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor& fft_rfftn_outf(const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim, optional<std::string_view> norm, const Tensor& out) { return fft_rfftn_out(out, self, s, dim, norm); }
inline Tensor fill(const Tensor& self, const Tensor& value) { return operate<Tensor>("aten::fill.Tensor", {self, value}); }
inline Tensor fill(const Tensor& self, const Scalar& value) { return operate<Tensor>("aten::fill.Scalar", {self, value}); }
inline Tensor& fill_(const Tensor& self, const Tensor& value) { return write_to(self, "aten::fill_.Tensor", {self, value}); }
inline Tensor& fill_(const Tensor& self, const Scalar& value) { return write_to(self, "aten::fill_.Scalar", {self, value}); }
inline Tensor& fill_diagonal_(const Tensor& self, const Scalar& fill_value, bool wrap = false) { return write_to(self, "aten::fill_diagonal_.", {self, fill_value, wrap}); }
inline Tensor fix(const Tensor& self) { return operate<Tensor>("aten::fix.", {self}); }
inline Tensor& fix_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::fix.out", {self, out}, {"out"}); }
inline Tensor& fix_outf(const Tensor& self, const Tensor& out) { return fix_out(out, self); }
inline Tensor& fix_(const Tensor& self) { return write_to(self, "aten::fix_.", {self}); }
inline Tensor flatten(const Tensor& self, int64_t start_dim = 0, int64_t end_dim = -1) { return operate<Tensor>("aten::flatten.using_ints", {self, start_dim, end_dim}); }
inline Tensor flatten_dense_tensors(TensorList tensors) { return operate<Tensor>("aten::flatten_dense_tensors", {tensors}); }
inline Tensor flip(const Tensor& self, IntArrayRef dims) { return operate<Tensor>("aten::flip.", {self, dims}); }
inline Tensor& flip_out(const Tensor& out, const Tensor& self, IntArrayRef dims) { return write_to(out, "aten::flip.out", {self, dims, out}, {"out"}); }
inline Tensor& flip_outf(const Tensor& self, IntArrayRef dims, const Tensor& out) { return flip_out(out, self, dims); }
inline Tensor fliplr(const Tensor& self) { return operate<Tensor>("aten::fliplr.", {self}); }
inline Tensor flipud(const Tensor& self) { return operate<Tensor>("aten::flipud.", {self}); }
inline Tensor float_power(const Tensor& self, const Tensor& exponent) { return operate<Tensor>("aten::float_power.Tensor_Tensor", {self, exponent}); }
inline Tensor float_power(const Tensor& self, const Scalar& exponent) { return operate<Tensor>("aten::float_power.Tensor_Scalar", {self, exponent}); }
inline Tensor float_power(const Scalar& self, const Tensor& exponent) { return operate<Tensor>("aten::float_power.Scalar", {self, exponent}); }
inline Tensor& float_power_out(const Tensor& out, const Tensor& self, const Tensor& exponent) { return write_to(out, "aten::float_power.Tensor_Tensor_out", {self, exponent, out}, {"out"}); }
inline Tensor& float_power_outf(const Tensor& self, const Tensor& exponent, const Tensor& out) { return float_power_out(out, self, exponent); }
inline Tensor& float_power_out(const Tensor& out, const Tensor& self, const Scalar& exponent) { return write_to(out, "aten::float_power.Tensor_Scalar_out", {self, exponent, out}, {"out"}); }
inline Tensor& float_power_outf(const Tensor& self, const Scalar& exponent, const Tensor& out) { return float_power_out(out, self, exponent); }
inline Tensor& float_power_out(const Tensor& out, const Scalar& self, const Tensor& exponent) { return write_to(out, "aten::float_power.Scalar_out", {self, exponent, out}, {"out"}); }
inline Tensor& float_power_outf(const Scalar& self, const Tensor& exponent, const Tensor& out) { return float_power_out(out, self, exponent); }
inline Tensor& float_power_(const Tensor& self, const Tensor& exponent) { return write_to(self, "aten::float_power_.Tensor_Tensor", {self, exponent}); }
inline Tensor& float_power_(const Tensor& self, const Scalar& exponent) { return write_to(self, "aten::float_power_.Tensor_Scalar", {self, exponent}); }
inline Tensor floor(const Tensor& self) { return operate<Tensor>("aten::floor.", {self}); }
inline Tensor& floor_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::floor.out", {self, out}, {"out"}); }
inline Tensor& floor_outf(const Tensor& self, const Tensor& out) { return floor_out(out, self); }
inline Tensor& floor_(const Tensor& self) { return write_to(self, "aten::floor_.", {self}); }
inline Tensor floor_divide(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::floor_divide.", {self, other}); }
inline Tensor floor_divide(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::floor_divide.Scalar", {self, other}); }
inline Tensor& floor_divide_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::floor_divide.out", {self, other, out}, {"out"}); }
inline Tensor& floor_divide_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return floor_divide_out(out, self, other); }
inline Tensor& floor_divide_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::floor_divide.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& floor_divide_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return floor_divide_out(out, self, other); }
inline Tensor& floor_divide_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::floor_divide_.", {self, other}); }
inline Tensor& floor_divide_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::floor_divide_.Scalar", {self, other}); }
inline Tensor fmax(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::fmax.", {self, other}); }
inline Tensor& fmax_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::fmax.out", {self, other, out}, {"out"}); }
inline Tensor& fmax_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return fmax_out(out, self, other); }
inline Tensor fmin(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::fmin.", {self, other}); }
inline Tensor& fmin_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::fmin.out", {self, other, out}, {"out"}); }
inline Tensor& fmin_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return fmin_out(out, self, other); }
inline Tensor fmod(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::fmod.Tensor", {self, other}); }
inline Tensor fmod(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::fmod.Scalar", {self, other}); }
inline Tensor& fmod_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::fmod.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& fmod_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return fmod_out(out, self, other); }
inline Tensor& fmod_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::fmod.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& fmod_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return fmod_out(out, self, other); }
inline Tensor& fmod_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::fmod_.Tensor", {self, other}); }
inline Tensor& fmod_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::fmod_.Scalar", {self, other}); }
inline Tensor frac(const Tensor& self) { return operate<Tensor>("aten::frac.", {self}); }
inline Tensor& frac_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::frac.out", {self, out}, {"out"}); }
inline Tensor& frac_outf(const Tensor& self, const Tensor& out) { return frac_out(out, self); }
inline Tensor& frac_(const Tensor& self) { return write_to(self, "aten::frac_.", {self}); }
inline std::tuple<Tensor, Tensor> fractional_max_pool2d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples) { return operate<std::tuple<Tensor, Tensor>>("aten::fractional_max_pool2d.", {self, kernel_size, output_size, random_samples}); }
inline std::tuple<Tensor, Tensor> fractional_max_pool2d_out(const Tensor& output, const Tensor& indices, const Tensor& self, IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples) { return operate<std::tuple<Tensor, Tensor>>("aten::fractional_max_pool2d.out", {self, kernel_size, output_size, random_samples, output, indices}, {"output", "indices"}); }
inline std::tuple<Tensor, Tensor> fractional_max_pool2d_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples, const Tensor& output, const Tensor& indices) { return fractional_max_pool2d_out(output, indices, self, kernel_size, output_size, random_samples); }
inline std::tuple<Tensor, Tensor> fractional_max_pool3d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples) { return operate<std::tuple<Tensor, Tensor>>("aten::fractional_max_pool3d.", {self, kernel_size, output_size, random_samples}); }
inline std::tuple<Tensor, Tensor> fractional_max_pool3d_out(const Tensor& output, const Tensor& indices, const Tensor& self, IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples) { return operate<std::tuple<Tensor, Tensor>>("aten::fractional_max_pool3d.out", {self, kernel_size, output_size, random_samples, output, indices}, {"output", "indices"}); }
inline std::tuple<Tensor, Tensor> fractional_max_pool3d_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples, const Tensor& output, const Tensor& indices) { return fractional_max_pool3d_out(output, indices, self, kernel_size, output_size, random_samples); }
inline std::tuple<Tensor, Tensor> frexp(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::frexp.Tensor", {self}); }
inline std::tuple<Tensor, Tensor> frexp_out(const Tensor& mantissa, const Tensor& exponent, const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::frexp.Tensor_out", {self, mantissa, exponent}, {"mantissa", "exponent"}); }
inline std::tuple<Tensor, Tensor> frexp_outf(const Tensor& self, const Tensor& mantissa, const Tensor& exponent) { return frexp_out(mantissa, exponent, self); }
inline Tensor frobenius_norm(const Tensor& self, IntArrayRef dim, bool keepdim = false) { return operate<Tensor>("aten::frobenius_norm.dim", {self, dim, keepdim}); }
inline Tensor& frobenius_norm_out(const Tensor& out, const Tensor& self, IntArrayRef dim, bool keepdim = false) { return write_to(out, "aten::frobenius_norm.dim_out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& frobenius_norm_outf(const Tensor& self, IntArrayRef dim, bool keepdim, const Tensor& out) { return frobenius_norm_out(out, self, dim, keepdim); }
inline Tensor full(IntArrayRef size, const Scalar& fill_value, TensorOptions options = {}) { return make_with(options, "aten::full.", {size, fill_value}); }
inline Tensor& full_out(const Tensor& out, IntArrayRef size, const Scalar& fill_value) { return write_to(out, "aten::full.out", {size, fill_value, out}, {"out"}); }
inline Tensor& full_outf(IntArrayRef size, const Scalar& fill_value, const Tensor& out) { return full_out(out, size, fill_value); }
inline Tensor full_like(const Tensor& self, const Scalar& fill_value, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::full_like.", {self, fill_value, memory_format}, {"memory_format"}); }
inline Tensor fused_moving_avg_obs_fake_quant(const Tensor& self, const Tensor& observer_on, const Tensor& fake_quant_on, const Tensor& running_min, const Tensor& running_max, const Tensor& scale, const Tensor& zero_point, double averaging_const, int64_t quant_min, int64_t quant_max, int64_t ch_axis, bool per_row_fake_quant = false, bool symmetric_quant = false) { return operate<Tensor>("aten::fused_moving_avg_obs_fake_quant", {self, observer_on, fake_quant_on, running_min, running_max, scale, zero_point, averaging_const, quant_min, quant_max, ch_axis, per_row_fake_quant, symmetric_quant}); }
inline Tensor gather(const Tensor& self, int64_t dim, const Tensor& index, bool sparse_grad = false) { return operate<Tensor>("aten::gather.", {self, dim, index, sparse_grad}, {"sparse_grad"}); }
inline Tensor& gather_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, bool sparse_grad = false) { return write_to(out, "aten::gather.out", {self, dim, index, sparse_grad, out}, {"sparse_grad", "out"}); }
inline Tensor& gather_outf(const Tensor& self, int64_t dim, const Tensor& index, bool sparse_grad, const Tensor& out) { return gather_out(out, self, dim, index, sparse_grad); }
inline Tensor gcd(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::gcd.", {self, other}); }
inline Tensor& gcd_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::gcd.out", {self, other, out}, {"out"}); }
inline Tensor& gcd_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return gcd_out(out, self, other); }
inline Tensor& gcd_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::gcd_.", {self, other}); }
inline Tensor ge(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::ge.Tensor", {self, other}); }
inline Tensor ge(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::ge.Scalar", {self, other}); }
inline Tensor& ge_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::ge.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& ge_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return ge_out(out, self, other); }
inline Tensor& ge_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::ge.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& ge_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return ge_out(out, self, other); }
inline Tensor& ge_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::ge_.Tensor", {self, other}); }
inline Tensor& ge_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::ge_.Scalar", {self, other}); }
inline Tensor gelu(const Tensor& self, std::string_view approximate = "none") { return operate<Tensor>("aten::gelu.", {self, approximate}, {"approximate"}); }
inline Tensor& gelu_out(const Tensor& out, const Tensor& self, std::string_view approximate = "none") { return write_to(out, "aten::gelu.out", {self, approximate, out}, {"approximate", "out"}); }
inline Tensor& gelu_outf(const Tensor& self, std::string_view approximate, const Tensor& out) { return gelu_out(out, self, approximate); }
inline Tensor& gelu_(const Tensor& self, std::string_view approximate = "none") { return write_to(self, "aten::gelu_.", {self, approximate}, {"approximate"}); }
inline Tensor geometric(const Tensor& self, double p, optional<Generator> generator = {}) { return operate<Tensor>("aten::geometric.", {self, p, generator}, {"generator"}); }
inline Tensor& geometric_(const Tensor& self, double p, optional<Generator> generator = {}) { return write_to(self, "aten::geometric_.", {self, p, generator}, {"generator"}); }
inline std::tuple<Tensor, Tensor> geqrf(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::geqrf.", {self}); }
inline std::tuple<Tensor, Tensor> geqrf_out(const Tensor& a, const Tensor& tau, const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::geqrf.out", {self, a, tau}, {"a", "tau"}); }
inline std::tuple<Tensor, Tensor> geqrf_outf(const Tensor& self, const Tensor& a, const Tensor& tau) { return geqrf_out(a, tau, self); }
inline Tensor ger(const Tensor& self, const Tensor& vec2) { return operate<Tensor>("aten::ger.", {self, vec2}); }
inline Tensor& ger_out(const Tensor& out, const Tensor& self, const Tensor& vec2) { return write_to(out, "aten::ger.out", {self, vec2, out}, {"out"}); }
inline Tensor& ger_outf(const Tensor& self, const Tensor& vec2, const Tensor& out) { return ger_out(out, self, vec2); }
inline int64_t get_device(const Tensor& self) { return operate<int64_t>("aten::get_device.", {self}); }
inline Tensor glu(const Tensor& self, int64_t dim = -1) { return operate<Tensor>("aten::glu.", {self, dim}); }
inline Tensor& glu_out(const Tensor& out, const Tensor& self, int64_t dim = -1) { return write_to(out, "aten::glu.out", {self, dim, out}, {"out"}); }
inline Tensor& glu_outf(const Tensor& self, int64_t dim, const Tensor& out) { return glu_out(out, self, dim); }
inline std::vector<Tensor> gradient(const Tensor& self, const optional<Scalar>& spacing = {}, optional<int64_t> dim = {}, int64_t edge_order = 1) { return operate<std::vector<Tensor>>("aten::gradient", {self, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
inline std::vector<Tensor> gradient(const Tensor& self, const Scalar& spacing, IntArrayRef dim, int64_t edge_order = 1) { return operate<std::vector<Tensor>>("aten::gradient", {self, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
inline std::vector<Tensor> gradient(const Tensor& self, TensorList spacing, optional<int64_t> dim = {}, int64_t edge_order = 1) { return operate<std::vector<Tensor>>("aten::gradient", {self, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
inline std::vector<Tensor> gradient(const Tensor& self, TensorList spacing, IntArrayRef dim, int64_t edge_order = 1) { return operate<std::vector<Tensor>>("aten::gradient", {self, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
inline Tensor greater(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::greater.Tensor", {self, other}); }
inline Tensor greater(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::greater.Scalar", {self, other}); }
inline Tensor& greater_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::greater.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& greater_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return greater_out(out, self, other); }
inline Tensor& greater_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::greater.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& greater_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return greater_out(out, self, other); }
inline Tensor& greater_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::greater_.Tensor", {self, other}); }
inline Tensor& greater_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::greater_.Scalar", {self, other}); }
inline Tensor greater_equal(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::greater_equal.Tensor", {self, other}); }
inline Tensor greater_equal(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::greater_equal.Scalar", {self, other}); }
inline Tensor& greater_equal_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::greater_equal.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& greater_equal_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return greater_equal_out(out, self, other); }
inline Tensor& greater_equal_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::greater_equal.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& greater_equal_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return greater_equal_out(out, self, other); }
inline Tensor& greater_equal_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::greater_equal_.Tensor", {self, other}); }
inline Tensor& greater_equal_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::greater_equal_.Scalar", {self, other}); }
inline Tensor grid_sampler(const Tensor& input, const Tensor& grid, int64_t interpolation_mode, int64_t padding_mode, bool align_corners) { return operate<Tensor>("aten::grid_sampler.", {input, grid, interpolation_mode, padding_mode, align_corners}); }
inline Tensor grid_sampler_2d(const Tensor& input, const Tensor& grid, int64_t interpolation_mode, int64_t padding_mode, bool align_corners) { return operate<Tensor>("aten::grid_sampler_2d.", {input, grid, interpolation_mode, padding_mode, align_corners}); }
inline Tensor grid_sampler_3d(const Tensor& input, const Tensor& grid, int64_t interpolation_mode, int64_t padding_mode, bool align_corners) { return operate<Tensor>("aten::grid_sampler_3d.", {input, grid, interpolation_mode, padding_mode, align_corners}); }
inline Tensor group_norm(const Tensor& input, int64_t num_groups, const optional<Tensor>& weight = {}, const optional<Tensor>& bias = {}, double eps = 1e-05, bool cudnn_enabled = true) { return operate<Tensor>("aten::group_norm.", {input, num_groups, weight, bias, eps, cudnn_enabled}); }
inline std::tuple<Tensor, Tensor> gru(const Tensor& input, const Tensor& hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional, bool batch_first) { return operate<std::tuple<Tensor, Tensor>>("aten::gru.input", {input, hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first}); }
inline std::tuple<Tensor, Tensor> gru(const Tensor& data, const Tensor& batch_sizes, const Tensor& hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional) { return operate<std::tuple<Tensor, Tensor>>("aten::gru.data", {data, batch_sizes, hx, params, has_biases, num_layers, dropout, train, bidirectional}); }
inline Tensor gru_cell(const Tensor& input, const Tensor& hx, const Tensor& w_ih, const Tensor& w_hh, const optional<Tensor>& b_ih = {}, const optional<Tensor>& b_hh = {}) { return operate<Tensor>("aten::gru_cell.", {input, hx, w_ih, w_hh, b_ih, b_hh}); }
inline Tensor gt(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::gt.Tensor", {self, other}); }
inline Tensor gt(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::gt.Scalar", {self, other}); }
inline Tensor& gt_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::gt.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& gt_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return gt_out(out, self, other); }
inline Tensor& gt_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::gt.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& gt_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return gt_out(out, self, other); }
inline Tensor& gt_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::gt_.Tensor", {self, other}); }
inline Tensor& gt_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::gt_.Scalar", {self, other}); }
inline Tensor hamming_window(int64_t window_length, bool periodic = true, double alpha = 0.54, double beta = 0.46, TensorOptions options = {}) { return make_with(options, "aten::hamming_window.", {window_length, periodic, alpha, beta}); }
inline Tensor& hamming_window_out(const Tensor& out, int64_t window_length, bool periodic = true, double alpha = 0.54, double beta = 0.46) { return write_to(out, "aten::hamming_window.out", {window_length, periodic, alpha, beta, out}, {"out"}); }
inline Tensor& hamming_window_outf(int64_t window_length, bool periodic, double alpha, double beta, const Tensor& out) { return hamming_window_out(out, window_length, periodic, alpha, beta); }
inline Tensor hann_window(int64_t window_length, bool periodic = true, TensorOptions options = {}) { return make_with(options, "aten::hann_window.", {window_length, periodic}); }
inline Tensor& hann_window_out(const Tensor& out, int64_t window_length, bool periodic = true) { return write_to(out, "aten::hann_window.out", {window_length, periodic, out}, {"out"}); }
inline Tensor& hann_window_outf(int64_t window_length, bool periodic, const Tensor& out) { return hann_window_out(out, window_length, periodic); }
inline Tensor hardshrink(const Tensor& self, const Scalar& lambd = 0.5) { return operate<Tensor>("aten::hardshrink.", {self, lambd}); }
inline Tensor& hardshrink_out(const Tensor& out, const Tensor& self, const Scalar& lambd = 0.5) { return write_to(out, "aten::hardshrink.out", {self, lambd, out}, {"out"}); }
inline Tensor& hardshrink_outf(const Tensor& self, const Scalar& lambd, const Tensor& out) { return hardshrink_out(out, self, lambd); }
inline Tensor hardsigmoid(const Tensor& self) { return operate<Tensor>("aten::hardsigmoid.", {self}); }
inline Tensor& hardsigmoid_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::hardsigmoid.out", {self, out}, {"out"}); }
inline Tensor& hardsigmoid_outf(const Tensor& self, const Tensor& out) { return hardsigmoid_out(out, self); }
inline Tensor& hardsigmoid_(const Tensor& self) { return write_to(self, "aten::hardsigmoid_.", {self}); }
inline Tensor hardswish(const Tensor& self) { return operate<Tensor>("aten::hardswish.", {self}); }
inline Tensor& hardswish_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::hardswish.out", {self, out}, {"out"}); }
inline Tensor& hardswish_outf(const Tensor& self, const Tensor& out) { return hardswish_out(out, self); }
inline Tensor& hardswish_(const Tensor& self) { return write_to(self, "aten::hardswish_.", {self}); }
inline Tensor hardtanh(const Tensor& self, const Scalar& min_val = -1, const Scalar& max_val = 1) { return operate<Tensor>("aten::hardtanh.", {self, min_val, max_val}); }
inline Tensor& hardtanh_out(const Tensor& out, const Tensor& self, const Scalar& min_val = -1, const Scalar& max_val = 1) { return write_to(out, "aten::hardtanh.out", {self, min_val, max_val, out}, {"out"}); }
inline Tensor& hardtanh_outf(const Tensor& self, const Scalar& min_val, const Scalar& max_val, const Tensor& out) { return hardtanh_out(out, self, min_val, max_val); }
inline Tensor& hardtanh_(const Tensor& self, const Scalar& min_val = -1, const Scalar& max_val = 1) { return write_to(self, "aten::hardtanh_.", {self, min_val, max_val}); }
inline Tensor hash_tensor(const Tensor& self, OptionalIntArrayRef dim = {}, bool keepdim = false, int64_t mode = 0) { return operate<Tensor>("aten::hash_tensor", {self, dim, keepdim, mode}, {"keepdim", "mode"}); }
inline Tensor heaviside(const Tensor& self, const Tensor& values) { return operate<Tensor>("aten::heaviside.", {self, values}); }
inline Tensor& heaviside_out(const Tensor& out, const Tensor& self, const Tensor& values) { return write_to(out, "aten::heaviside.out", {self, values, out}, {"out"}); }
inline Tensor& heaviside_outf(const Tensor& self, const Tensor& values, const Tensor& out) { return heaviside_out(out, self, values); }
inline Tensor& heaviside_(const Tensor& self, const Tensor& values) { return write_to(self, "aten::heaviside_.", {self, values}); }
inline Tensor hinge_embedding_loss(const Tensor& self, const Tensor& target, double margin = 1.0, int64_t reduction = 1) { return operate<Tensor>("aten::hinge_embedding_loss.", {self, target, margin, reduction}); }
inline Tensor histc(const Tensor& self, int64_t bins = 100, const Scalar& min = 0, const Scalar& max = 0) { return operate<Tensor>("aten::histc.", {self, bins, min, max}); }
inline Tensor& histc_out(const Tensor& out, const Tensor& self, int64_t bins = 100, const Scalar& min = 0, const Scalar& max = 0) { return write_to(out, "aten::histc.out", {self, bins, min, max, out}, {"out"}); }
inline Tensor& histc_outf(const Tensor& self, int64_t bins, const Scalar& min, const Scalar& max, const Tensor& out) { return histc_out(out, self, bins, min, max); }
inline std::tuple<Tensor, Tensor> histogram(const Tensor& self, const Tensor& bins, const optional<Tensor>& weight = {}, bool density = false) { return operate<std::tuple<Tensor, Tensor>>("aten::histogram", {self, bins, weight, density}, {"weight", "density"}); }
inline std::tuple<Tensor, Tensor> histogram(const Tensor& self, int64_t bins = 100, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) { return operate<std::tuple<Tensor, Tensor>>("aten::histogram", {self, bins, range, weight, density}, {"range", "weight", "density"}); }
inline std::tuple<Tensor, std::vector<Tensor>> histogramdd(const Tensor& self, TensorList bins, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) { return operate<std::tuple<Tensor, std::vector<Tensor>>>("aten::histogramdd", {self, bins, range, weight, density}); }
inline std::tuple<Tensor, std::vector<Tensor>> histogramdd(const Tensor& self, IntArrayRef bins, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) { return operate<std::tuple<Tensor, std::vector<Tensor>>>("aten::histogramdd", {self, bins, range, weight, density}); }
inline std::tuple<Tensor, std::vector<Tensor>> histogramdd(const Tensor& self, int64_t bins, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) { return operate<std::tuple<Tensor, std::vector<Tensor>>>("aten::histogramdd", {self, bins, range, weight, density}); }
inline std::vector<Tensor> hsplit(const Tensor& self, int64_t sections) { return operate<std::vector<Tensor>>("aten::hsplit.int", {self, sections}); }
inline std::vector<Tensor> hsplit(const Tensor& self, IntArrayRef indices) { return operate<std::vector<Tensor>>("aten::hsplit.array", {self, indices}); }
inline Tensor hspmm(const Tensor& mat1, const Tensor& mat2) { return operate<Tensor>("aten::hspmm.", {mat1, mat2}); }
inline Tensor hstack(TensorList tensors) { return operate<Tensor>("aten::hstack.", {tensors}); }
inline Tensor& hstack_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::hstack.out", {tensors, out}, {"out"}); }
inline Tensor& hstack_outf(TensorList tensors, const Tensor& out) { return hstack_out(out, tensors); }
inline Tensor huber_loss(const Tensor& self, const Tensor& target, int64_t reduction = 1, double delta = 1.0) { return operate<Tensor>("aten::huber_loss.", {self, target, reduction, delta}); }
inline Tensor& huber_loss_out(const Tensor& out, const Tensor& self, const Tensor& target, int64_t reduction = 1, double delta = 1.0) { return write_to(out, "aten::huber_loss.out", {self, target, reduction, delta, out}, {"out"}); }
inline Tensor& huber_loss_outf(const Tensor& self, const Tensor& target, int64_t reduction, double delta, const Tensor& out) { return huber_loss_out(out, self, target, reduction, delta); }
inline Tensor hypot(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::hypot.", {self, other}); }
inline Tensor& hypot_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::hypot.out", {self, other, out}, {"out"}); }
inline Tensor& hypot_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return hypot_out(out, self, other); }
inline Tensor& hypot_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::hypot_.", {self, other}); }
inline Tensor i0(const Tensor& self) { return operate<Tensor>("aten::i0.", {self}); }
inline Tensor& i0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::i0.out", {self, out}, {"out"}); }
inline Tensor& i0_outf(const Tensor& self, const Tensor& out) { return i0_out(out, self); }
inline Tensor& i0_(const Tensor& self) { return write_to(self, "aten::i0_.", {self}); }
inline Tensor igamma(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::igamma.", {self, other}); }
inline Tensor& igamma_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::igamma.out", {self, other, out}, {"out"}); }
inline Tensor& igamma_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return igamma_out(out, self, other); }
inline Tensor& igamma_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::igamma_.", {self, other}); }
inline Tensor igammac(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::igammac.", {self, other}); }
inline Tensor& igammac_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::igammac.out", {self, other, out}, {"out"}); }
inline Tensor& igammac_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return igammac_out(out, self, other); }
inline Tensor& igammac_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::igammac_.", {self, other}); }
inline Tensor im2col(const Tensor& self, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) { return operate<Tensor>("aten::im2col.", {self, kernel_size, dilation, padding, stride}); }
inline Tensor& im2col_out(const Tensor& out, const Tensor& self, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) { return write_to(out, "aten::im2col.out", {self, kernel_size, dilation, padding, stride, out}, {"out"}); }
inline Tensor& im2col_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride, const Tensor& out) { return im2col_out(out, self, kernel_size, dilation, padding, stride); }
inline Tensor imag(const Tensor& self) { return operate<Tensor>("aten::imag.", {self}); }
inline Tensor index(const Tensor& self, const List<optional<Tensor>>& indices) { return operate<Tensor>("aten::index.Tensor", {self, indices}); }
inline Tensor& index_out(const Tensor& out, const Tensor& self, const List<optional<Tensor>>& indices) { return write_to(out, "aten::index.Tensor_out", {self, indices, out}, {"out"}); }
inline Tensor& index_outf(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& out) { return index_out(out, self, indices); }
inline Tensor index_add(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, const Scalar& alpha = 1) { return operate<Tensor>("aten::index_add.", {self, dim, index, source, alpha}, {"alpha"}); }
inline Tensor& index_add_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, const Scalar& alpha = 1) { return write_to(out, "aten::index_add.out", {self, dim, index, source, alpha, out}, {"alpha", "out"}); }
inline Tensor& index_add_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, const Scalar& alpha, const Tensor& out) { return index_add_out(out, self, dim, index, source, alpha); }
inline Tensor& index_add_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, const Scalar& alpha = 1) { return write_to(self, "aten::index_add_.", {self, dim, index, source, alpha}, {"alpha"}); }
inline Tensor index_copy(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) { return operate<Tensor>("aten::index_copy.", {self, dim, index, source}); }
inline Tensor& index_copy_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) { return write_to(out, "aten::index_copy.out", {self, dim, index, source, out}, {"out"}); }
inline Tensor& index_copy_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, const Tensor& out) { return index_copy_out(out, self, dim, index, source); }
inline Tensor& index_copy_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source) { return write_to(self, "aten::index_copy_.", {self, dim, index, source}); }
inline Tensor index_fill(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& value) { return operate<Tensor>("aten::index_fill.int_Tensor", {self, dim, index, value}); }
inline Tensor index_fill(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value) { return operate<Tensor>("aten::index_fill.int_Scalar", {self, dim, index, value}); }
inline Tensor& index_fill_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& value) { return write_to(out, "aten::index_fill.int_Tensor_out", {self, dim, index, value, out}, {"out"}); }
inline Tensor& index_fill_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& value, const Tensor& out) { return index_fill_out(out, self, dim, index, value); }
inline Tensor& index_fill_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value) { return write_to(out, "aten::index_fill.int_Scalar_out", {self, dim, index, value, out}, {"out"}); }
inline Tensor& index_fill_outf(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value, const Tensor& out) { return index_fill_out(out, self, dim, index, value); }
inline Tensor& index_fill_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& value) { return write_to(self, "aten::index_fill_.int_Tensor", {self, dim, index, value}); }
inline Tensor& index_fill_(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value) { return write_to(self, "aten::index_fill_.int_Scalar", {self, dim, index, value}); }
inline Tensor index_put(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false) { return operate<Tensor>("aten::index_put.", {self, indices, values, accumulate}); }
inline Tensor& index_put_(const Tensor& self, const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false) { return write_to(self, "aten::index_put_.", {self, indices, values, accumulate}); }
inline Tensor index_reduce(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, std::string_view reduce, bool include_self = true) { return operate<Tensor>("aten::index_reduce.", {self, dim, index, source, reduce, include_self}, {"include_self"}); }
inline Tensor& index_reduce_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, std::string_view reduce, bool include_self = true) { return write_to(out, "aten::index_reduce.out", {self, dim, index, source, reduce, include_self, out}, {"include_self", "out"}); }
inline Tensor& index_reduce_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, std::string_view reduce, bool include_self, const Tensor& out) { return index_reduce_out(out, self, dim, index, source, reduce, include_self); }
inline Tensor& index_reduce_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& source, std::string_view reduce, bool include_self = true) { return write_to(self, "aten::index_reduce_.", {self, dim, index, source, reduce, include_self}, {"include_self"}); }
inline Tensor index_select(const Tensor& self, int64_t dim, const Tensor& index) { return operate<Tensor>("aten::index_select.", {self, dim, index}); }
inline Tensor& index_select_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index) { return write_to(out, "aten::index_select.out", {self, dim, index, out}, {"out"}); }
inline Tensor& index_select_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& out) { return index_select_out(out, self, dim, index); }
inline Tensor indices(const Tensor& self) { return operate<Tensor>("aten::indices.", {self}); }
inline Tensor inner(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::inner.", {self, other}); }
inline Tensor& inner_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::inner.out", {self, other, out}, {"out"}); }
inline Tensor& inner_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return inner_out(out, self, other); }
inline Tensor instance_norm(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const optional<Tensor>& running_mean, const optional<Tensor>& running_var, bool use_input_stats, double momentum, double eps, bool cudnn_enabled) { return operate<Tensor>("aten::instance_norm.", {input, weight, bias, running_mean, running_var, use_input_stats, momentum, eps, cudnn_enabled}); }
inline Tensor int_repr(const Tensor& self) { return operate<Tensor>("aten::int_repr.", {self}); }
inline Tensor inverse(const Tensor& self) { return operate<Tensor>("aten::inverse.", {self}); }
inline Tensor& inverse_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::inverse.out", {self, out}, {"out"}); }
inline Tensor& inverse_outf(const Tensor& self, const Tensor& out) { return inverse_out(out, self); }
inline bool is_coalesced(const Tensor& self) { return operate<bool>("aten::is_coalesced.", {self}); }
inline bool is_complex(const Tensor& self) { return operate<bool>("aten::is_complex.", {self}); }
inline bool is_conj(const Tensor& self) { return operate<bool>("aten::is_conj.", {self}); }
inline bool is_distributed(const Tensor& self) { return operate<bool>("aten::is_distributed", {self}); }
inline bool is_floating_point(const Tensor& self) { return operate<bool>("aten::is_floating_point.", {self}); }
inline bool is_inference(const Tensor& self) { return operate<bool>("aten::is_inference", {self}); }
inline bool is_leaf(const Tensor& self) { return operate<bool>("aten::is_leaf.", {self}); }
inline bool is_neg(const Tensor& self) { return operate<bool>("aten::is_neg.", {self}); }
inline bool is_non_overlapping_and_dense(const Tensor& self) { return operate<bool>("aten::is_non_overlapping_and_dense.", {self}); }
inline bool is_nonzero(const Tensor& self) { return operate<bool>("aten::is_nonzero.", {self}); }
inline bool is_pinned(const Tensor& self, optional<Device> device = {}) { return operate<bool>("aten::is_pinned", {self, device}); }
inline bool is_same_size(const Tensor& self, const Tensor& other) { return operate<bool>("aten::is_same_size.", {self, other}); }
inline bool is_set_to(const Tensor& self, const Tensor& tensor) { return operate<bool>("aten::is_set_to.", {self, tensor}); }
inline bool is_signed(const Tensor& self) { return operate<bool>("aten::is_signed.", {self}); }
inline Tensor isclose(const Tensor& self, const Tensor& other, double rtol = 1e-05, double atol = 1e-08, bool equal_nan = false) { return operate<Tensor>("aten::isclose.", {self, other, rtol, atol, equal_nan}); }
inline Tensor isfinite(const Tensor& self) { return operate<Tensor>("aten::isfinite.", {self}); }
inline Tensor& isfinite_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::isfinite.out", {self, out}, {"out"}); }
inline Tensor& isfinite_outf(const Tensor& self, const Tensor& out) { return isfinite_out(out, self); }
inline Tensor isin(const Tensor& elements, const Tensor& test_elements, bool assume_unique = false, bool invert = false) { return operate<Tensor>("aten::isin.Tensor_Tensor", {elements, test_elements, assume_unique, invert}, {"assume_unique", "invert"}); }
inline Tensor isin(const Tensor& elements, const Scalar& test_element, bool assume_unique = false, bool invert = false) { return operate<Tensor>("aten::isin.Tensor_Scalar", {elements, test_element, assume_unique, invert}, {"assume_unique", "invert"}); }
inline Tensor isin(const Scalar& element, const Tensor& test_elements, bool assume_unique = false, bool invert = false) { return operate<Tensor>("aten::isin.Scalar_Tensor", {element, test_elements, assume_unique, invert}, {"assume_unique", "invert"}); }
inline Tensor& isin_out(const Tensor& out, const Tensor& elements, const Tensor& test_elements, bool assume_unique = false, bool invert = false) { return write_to(out, "aten::isin.Tensor_Tensor_out", {elements, test_elements, assume_unique, invert, out}, {"assume_unique", "invert", "out"}); }
inline Tensor& isin_outf(const Tensor& elements, const Tensor& test_elements, bool assume_unique, bool invert, const Tensor& out) { return isin_out(out, elements, test_elements, assume_unique, invert); }
inline Tensor& isin_out(const Tensor& out, const Tensor& elements, const Scalar& test_element, bool assume_unique = false, bool invert = false) { return write_to(out, "aten::isin.Tensor_Scalar_out", {elements, test_element, assume_unique, invert, out}, {"assume_unique", "invert", "out"}); }
inline Tensor& isin_outf(const Tensor& elements, const Scalar& test_element, bool assume_unique, bool invert, const Tensor& out) { return isin_out(out, elements, test_element, assume_unique, invert); }
inline Tensor& isin_out(const Tensor& out, const Scalar& element, const Tensor& test_elements, bool assume_unique = false, bool invert = false) { return write_to(out, "aten::isin.Scalar_Tensor_out", {element, test_elements, assume_unique, invert, out}, {"assume_unique", "invert", "out"}); }
inline Tensor& isin_outf(const Scalar& element, const Tensor& test_elements, bool assume_unique, bool invert, const Tensor& out) { return isin_out(out, element, test_elements, assume_unique, invert); }
inline Tensor isinf(const Tensor& self) { return operate<Tensor>("aten::isinf.", {self}); }
inline Tensor& isinf_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::isinf.out", {self, out}, {"out"}); }
inline Tensor& isinf_outf(const Tensor& self, const Tensor& out) { return isinf_out(out, self); }
inline Tensor isnan(const Tensor& self) { return operate<Tensor>("aten::isnan.", {self}); }
inline Tensor& isnan_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::isnan.out", {self, out}, {"out"}); }
inline Tensor& isnan_outf(const Tensor& self, const Tensor& out) { return isnan_out(out, self); }
inline Tensor isneginf(const Tensor& self) { return operate<Tensor>("aten::isneginf.", {self}); }
inline Tensor& isneginf_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::isneginf.out", {self, out}, {"out"}); }
inline Tensor& isneginf_outf(const Tensor& self, const Tensor& out) { return isneginf_out(out, self); }
inline Tensor isposinf(const Tensor& self) { return operate<Tensor>("aten::isposinf.", {self}); }
inline Tensor& isposinf_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::isposinf.out", {self, out}, {"out"}); }
inline Tensor& isposinf_outf(const Tensor& self, const Tensor& out) { return isposinf_out(out, self); }
inline Tensor isreal(const Tensor& self) { return operate<Tensor>("aten::isreal.", {self}); }
inline Tensor istft(const Tensor& self, int64_t n_fft, optional<int64_t> hop_length = {}, optional<int64_t> win_length = {}, const optional<Tensor>& window = {}, bool center = true, bool normalized = false, optional<bool> onesided = {}, optional<int64_t> length = {}, bool return_complex = false) { return operate<Tensor>("aten::istft.", {self, n_fft, hop_length, win_length, window, center, normalized, onesided, length, return_complex}); }
inline Tensor kaiser_window(int64_t window_length, bool periodic = true, double beta = 12.0, TensorOptions options = {}) { return make_with(options, "aten::kaiser_window.", {window_length, periodic, beta}); }
inline Tensor kl_div(const Tensor& self, const Tensor& target, int64_t reduction = 1, bool log_target = false) { return operate<Tensor>("aten::kl_div.", {self, target, reduction, log_target}, {"log_target"}); }
inline Tensor kron(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::kron.", {self, other}); }
inline Tensor& kron_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::kron.out", {self, other, out}, {"out"}); }
inline Tensor& kron_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return kron_out(out, self, other); }
inline std::tuple<Tensor, Tensor> kthvalue(const Tensor& self, int64_t k, int64_t dim = -1, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::kthvalue.", {self, k, dim, keepdim}); }
inline std::tuple<Tensor, Tensor> kthvalue_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t k, int64_t dim = -1, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::kthvalue.values", {self, k, dim, keepdim, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> kthvalue_outf(const Tensor& self, int64_t k, int64_t dim, bool keepdim, const Tensor& values, const Tensor& indices) { return kthvalue_out(values, indices, self, k, dim, keepdim); }
inline Tensor l1_loss(const Tensor& self, const Tensor& target, int64_t reduction = 1) { return operate<Tensor>("aten::l1_loss.", {self, target, reduction}); }
inline Tensor layer_norm(const Tensor& input, IntArrayRef normalized_shape, const optional<Tensor>& weight = {}, const optional<Tensor>& bias = {}, double eps = 1e-05, bool cudnn_enable = true) { return operate<Tensor>("aten::layer_norm.", {input, normalized_shape, weight, bias, eps, cudnn_enable}); }
inline Tensor lcm(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::lcm.", {self, other}); }
inline Tensor& lcm_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::lcm.out", {self, other, out}, {"out"}); }
inline Tensor& lcm_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return lcm_out(out, self, other); }
inline Tensor& lcm_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::lcm_.", {self, other}); }
inline Tensor ldexp(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::ldexp.Tensor", {self, other}); }
inline Tensor& ldexp_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::ldexp.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& ldexp_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return ldexp_out(out, self, other); }
inline Tensor& ldexp_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::ldexp_.Tensor", {self, other}); }
inline Tensor le(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::le.Tensor", {self, other}); }
inline Tensor le(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::le.Scalar", {self, other}); }
inline Tensor& le_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::le.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& le_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return le_out(out, self, other); }
inline Tensor& le_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::le.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& le_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return le_out(out, self, other); }
inline Tensor& le_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::le_.Tensor", {self, other}); }
inline Tensor& le_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::le_.Scalar", {self, other}); }
inline Tensor leaky_relu(const Tensor& self, const Scalar& negative_slope = 0.01) { return operate<Tensor>("aten::leaky_relu.", {self, negative_slope}); }
inline Tensor& leaky_relu_out(const Tensor& out, const Tensor& self, const Scalar& negative_slope = 0.01) { return write_to(out, "aten::leaky_relu.out", {self, negative_slope, out}, {"out"}); }
inline Tensor& leaky_relu_outf(const Tensor& self, const Scalar& negative_slope, const Tensor& out) { return leaky_relu_out(out, self, negative_slope); }
inline Tensor& leaky_relu_(const Tensor& self, const Scalar& negative_slope = 0.01) { return write_to(self, "aten::leaky_relu_.", {self, negative_slope}); }
inline Tensor lerp(const Tensor& self, const Tensor& end, const Scalar& weight) { return operate<Tensor>("aten::lerp.Scalar", {self, end, weight}); }
inline Tensor lerp(const Tensor& self, const Tensor& end, const Tensor& weight) { return operate<Tensor>("aten::lerp.Tensor", {self, end, weight}); }
inline Tensor& lerp_out(const Tensor& out, const Tensor& self, const Tensor& end, const Scalar& weight) { return write_to(out, "aten::lerp.Scalar_out", {self, end, weight, out}, {"out"}); }
inline Tensor& lerp_outf(const Tensor& self, const Tensor& end, const Scalar& weight, const Tensor& out) { return lerp_out(out, self, end, weight); }
inline Tensor& lerp_out(const Tensor& out, const Tensor& self, const Tensor& end, const Tensor& weight) { return write_to(out, "aten::lerp.Tensor_out", {self, end, weight, out}, {"out"}); }
inline Tensor& lerp_outf(const Tensor& self, const Tensor& end, const Tensor& weight, const Tensor& out) { return lerp_out(out, self, end, weight); }
inline Tensor& lerp_(const Tensor& self, const Tensor& end, const Scalar& weight) { return write_to(self, "aten::lerp_.Scalar", {self, end, weight}); }
inline Tensor& lerp_(const Tensor& self, const Tensor& end, const Tensor& weight) { return write_to(self, "aten::lerp_.Tensor", {self, end, weight}); }
inline Tensor less(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::less.Tensor", {self, other}); }
inline Tensor less(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::less.Scalar", {self, other}); }
inline Tensor& less_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::less.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& less_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return less_out(out, self, other); }
inline Tensor& less_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::less.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& less_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return less_out(out, self, other); }
inline Tensor& less_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::less_.Tensor", {self, other}); }
inline Tensor& less_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::less_.Scalar", {self, other}); }
inline Tensor less_equal(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::less_equal.Tensor", {self, other}); }
inline Tensor less_equal(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::less_equal.Scalar", {self, other}); }
inline Tensor& less_equal_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::less_equal.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& less_equal_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return less_equal_out(out, self, other); }
inline Tensor& less_equal_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::less_equal.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& less_equal_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return less_equal_out(out, self, other); }
inline Tensor& less_equal_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::less_equal_.Tensor", {self, other}); }
inline Tensor& less_equal_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::less_equal_.Scalar", {self, other}); }
inline Tensor lgamma(const Tensor& self) { return operate<Tensor>("aten::lgamma.", {self}); }
inline Tensor& lgamma_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::lgamma.out", {self, out}, {"out"}); }
inline Tensor& lgamma_outf(const Tensor& self, const Tensor& out) { return lgamma_out(out, self); }
inline Tensor& lgamma_(const Tensor& self) { return write_to(self, "aten::lgamma_.", {self}); }
inline Tensor lift(const Tensor& self) { return operate<Tensor>("aten::lift", {self}); }
inline Tensor lift_fresh(const Tensor& self) { return operate<Tensor>("aten::lift_fresh", {self}); }
inline Tensor lift_fresh_copy(const Tensor& self) { return operate<Tensor>("aten::lift_fresh_copy", {self}); }
inline Tensor linalg__powsum(const Tensor& self, const Scalar& ord = 2, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg__powsum", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor linalg_cholesky(const Tensor& self, bool upper = false) { return operate<Tensor>("aten::linalg_cholesky.", {self, upper}, {"upper"}); }
inline Tensor& linalg_cholesky_out(const Tensor& out, const Tensor& self, bool upper = false) { return write_to(out, "aten::linalg_cholesky.out", {self, upper, out}, {"upper", "out"}); }
inline Tensor& linalg_cholesky_outf(const Tensor& self, bool upper, const Tensor& out) { return linalg_cholesky_out(out, self, upper); }
inline std::tuple<Tensor, Tensor> linalg_cholesky_ex(const Tensor& self, bool upper = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_cholesky_ex.", {self, upper, check_errors}, {"upper", "check_errors"}); }
inline std::tuple<Tensor, Tensor> linalg_cholesky_ex_out(const Tensor& L, const Tensor& info, const Tensor& self, bool upper = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_cholesky_ex.out", {self, upper, check_errors, L, info}, {"upper", "check_errors", "L", "info"}); }
inline std::tuple<Tensor, Tensor> linalg_cholesky_ex_outf(const Tensor& self, bool upper, bool check_errors, const Tensor& L, const Tensor& info) { return linalg_cholesky_ex_out(L, info, self, upper, check_errors); }
inline Tensor linalg_cond(const Tensor& self, const optional<Scalar>& p = {}) { return operate<Tensor>("aten::linalg_cond.", {self, p}); }
inline Tensor linalg_cond(const Tensor& self, std::string_view p) { return operate<Tensor>("aten::linalg_cond.p_str", {self, p}); }
inline Tensor& linalg_cond_out(const Tensor& out, const Tensor& self, const optional<Scalar>& p = {}) { return write_to(out, "aten::linalg_cond.out", {self, p, out}, {"out"}); }
inline Tensor& linalg_cond_outf(const Tensor& self, const optional<Scalar>& p, const Tensor& out) { return linalg_cond_out(out, self, p); }
inline Tensor& linalg_cond_out(const Tensor& out, const Tensor& self, std::string_view p) { return write_to(out, "aten::linalg_cond.p_str_out", {self, p, out}, {"out"}); }
inline Tensor& linalg_cond_outf(const Tensor& self, std::string_view p, const Tensor& out) { return linalg_cond_out(out, self, p); }
inline Tensor linalg_cross(const Tensor& self, const Tensor& other, int64_t dim = -1) { return operate<Tensor>("aten::linalg_cross.", {self, other, dim}, {"dim"}); }
inline Tensor& linalg_cross_out(const Tensor& out, const Tensor& self, const Tensor& other, int64_t dim = -1) { return write_to(out, "aten::linalg_cross.out", {self, other, dim, out}, {"dim", "out"}); }
inline Tensor& linalg_cross_outf(const Tensor& self, const Tensor& other, int64_t dim, const Tensor& out) { return linalg_cross_out(out, self, other, dim); }
inline Tensor linalg_det(const Tensor& A) { return operate<Tensor>("aten::linalg_det.", {A}); }
inline Tensor& linalg_det_out(const Tensor& out, const Tensor& A) { return write_to(out, "aten::linalg_det.out", {A, out}, {"out"}); }
inline Tensor& linalg_det_outf(const Tensor& A, const Tensor& out) { return linalg_det_out(out, A); }
inline Tensor linalg_diagonal(const Tensor& A, int64_t offset = 0, int64_t dim1 = -2, int64_t dim2 = -1) { return operate<Tensor>("aten::linalg_diagonal.", {A, offset, dim1, dim2}, {"offset", "dim1", "dim2"}); }
inline std::tuple<Tensor, Tensor> linalg_eig(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eig.", {self}); }
inline std::tuple<Tensor, Tensor> linalg_eig_out(const Tensor& eigenvalues, const Tensor& eigenvectors, const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eig.out", {self, eigenvalues, eigenvectors}, {"eigenvalues", "eigenvectors"}); }
inline std::tuple<Tensor, Tensor> linalg_eig_outf(const Tensor& self, const Tensor& eigenvalues, const Tensor& eigenvectors) { return linalg_eig_out(eigenvalues, eigenvectors, self); }
inline std::tuple<Tensor, Tensor> linalg_eigh(const Tensor& self, std::string_view UPLO = "L") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eigh.", {self, UPLO}); }
inline std::tuple<Tensor, Tensor> linalg_eigh_out(const Tensor& eigvals, const Tensor& eigvecs, const Tensor& self, std::string_view UPLO = "L") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eigh.out", {self, UPLO, eigvals, eigvecs}, {"eigvals", "eigvecs"}); }
inline std::tuple<Tensor, Tensor> linalg_eigh_outf(const Tensor& self, std::string_view UPLO, const Tensor& eigvals, const Tensor& eigvecs) { return linalg_eigh_out(eigvals, eigvecs, self, UPLO); }
inline Tensor linalg_eigvals(const Tensor& self) { return operate<Tensor>("aten::linalg_eigvals.", {self}); }
inline Tensor& linalg_eigvals_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::linalg_eigvals.out", {self, out}, {"out"}); }
inline Tensor& linalg_eigvals_outf(const Tensor& self, const Tensor& out) { return linalg_eigvals_out(out, self); }
inline Tensor linalg_eigvalsh(const Tensor& self, std::string_view UPLO = "L") { return operate<Tensor>("aten::linalg_eigvalsh.", {self, UPLO}); }
inline Tensor& linalg_eigvalsh_out(const Tensor& out, const Tensor& self, std::string_view UPLO = "L") { return write_to(out, "aten::linalg_eigvalsh.out", {self, UPLO, out}, {"out"}); }
inline Tensor& linalg_eigvalsh_outf(const Tensor& self, std::string_view UPLO, const Tensor& out) { return linalg_eigvalsh_out(out, self, UPLO); }
inline Tensor linalg_householder_product(const Tensor& input, const Tensor& tau) { return operate<Tensor>("aten::linalg_householder_product.", {input, tau}); }
inline Tensor& linalg_householder_product_out(const Tensor& out, const Tensor& input, const Tensor& tau) { return write_to(out, "aten::linalg_householder_product.out", {input, tau, out}, {"out"}); }
inline Tensor& linalg_householder_product_outf(const Tensor& input, const Tensor& tau, const Tensor& out) { return linalg_householder_product_out(out, input, tau); }
inline Tensor linalg_inv(const Tensor& A) { return operate<Tensor>("aten::linalg_inv.", {A}); }
inline Tensor& linalg_inv_out(const Tensor& out, const Tensor& A) { return write_to(out, "aten::linalg_inv.out", {A, out}, {"out"}); }
inline Tensor& linalg_inv_outf(const Tensor& A, const Tensor& out) { return linalg_inv_out(out, A); }
inline std::tuple<Tensor, Tensor> linalg_inv_ex(const Tensor& A, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_inv_ex.", {A, check_errors}, {"check_errors"}); }
inline std::tuple<Tensor, Tensor> linalg_inv_ex_out(const Tensor& inverse, const Tensor& info, const Tensor& A, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_inv_ex.out", {A, check_errors, inverse, info}, {"check_errors", "inverse", "info"}); }
inline std::tuple<Tensor, Tensor> linalg_inv_ex_outf(const Tensor& A, bool check_errors, const Tensor& inverse, const Tensor& info) { return linalg_inv_ex_out(inverse, info, A, check_errors); }
inline std::tuple<Tensor, Tensor> linalg_ldl_factor(const Tensor& self, bool hermitian = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_ldl_factor.", {self, hermitian}, {"hermitian"}); }
inline std::tuple<Tensor, Tensor> linalg_ldl_factor_out(const Tensor& LD, const Tensor& pivots, const Tensor& self, bool hermitian = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_ldl_factor.out", {self, hermitian, LD, pivots}, {"hermitian", "LD", "pivots"}); }
inline std::tuple<Tensor, Tensor> linalg_ldl_factor_outf(const Tensor& self, bool hermitian, const Tensor& LD, const Tensor& pivots) { return linalg_ldl_factor_out(LD, pivots, self, hermitian); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_ldl_factor_ex(const Tensor& self, bool hermitian = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_ldl_factor_ex.", {self, hermitian, check_errors}, {"hermitian", "check_errors"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_ldl_factor_ex_out(const Tensor& LD, const Tensor& pivots, const Tensor& info, const Tensor& self, bool hermitian = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_ldl_factor_ex.out", {self, hermitian, check_errors, LD, pivots, info}, {"hermitian", "check_errors", "LD", "pivots", "info"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_ldl_factor_ex_outf(const Tensor& self, bool hermitian, bool check_errors, const Tensor& LD, const Tensor& pivots, const Tensor& info) { return linalg_ldl_factor_ex_out(LD, pivots, info, self, hermitian, check_errors); }
inline Tensor linalg_ldl_solve(const Tensor& LD, const Tensor& pivots, const Tensor& B, bool hermitian = false) { return operate<Tensor>("aten::linalg_ldl_solve.", {LD, pivots, B, hermitian}, {"hermitian"}); }
inline Tensor& linalg_ldl_solve_out(const Tensor& out, const Tensor& LD, const Tensor& pivots, const Tensor& B, bool hermitian = false) { return write_to(out, "aten::linalg_ldl_solve.out", {LD, pivots, B, hermitian, out}, {"hermitian", "out"}); }
inline Tensor& linalg_ldl_solve_outf(const Tensor& LD, const Tensor& pivots, const Tensor& B, bool hermitian, const Tensor& out) { return linalg_ldl_solve_out(out, LD, pivots, B, hermitian); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> linalg_lstsq(const Tensor& self, const Tensor& b, optional<double> rcond = {}, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::linalg_lstsq.", {self, b, rcond, driver}, {"driver"}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> linalg_lstsq_out(const Tensor& solution, const Tensor& residuals, const Tensor& rank, const Tensor& singular_values, const Tensor& self, const Tensor& b, optional<double> rcond = {}, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::linalg_lstsq.out", {self, b, rcond, driver, solution, residuals, rank, singular_values}, {"driver", "solution", "residuals", "rank", "singular_values"}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> linalg_lstsq_outf(const Tensor& self, const Tensor& b, optional<double> rcond, optional<std::string_view> driver, const Tensor& solution, const Tensor& residuals, const Tensor& rank, const Tensor& singular_values) { return linalg_lstsq_out(solution, residuals, rank, singular_values, self, b, rcond, driver); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_lu(const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu.", {A, pivot}, {"pivot"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_lu_out(const Tensor& P, const Tensor& L, const Tensor& U, const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu.out", {A, pivot, P, L, U}, {"pivot", "P", "L", "U"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_lu_outf(const Tensor& A, bool pivot, const Tensor& P, const Tensor& L, const Tensor& U) { return linalg_lu_out(P, L, U, A, pivot); }
inline std::tuple<Tensor, Tensor> linalg_lu_factor(const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_lu_factor.", {A, pivot}, {"pivot"}); }
inline std::tuple<Tensor, Tensor> linalg_lu_factor_out(const Tensor& LU, const Tensor& pivots, const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_lu_factor.out", {A, pivot, LU, pivots}, {"pivot", "LU", "pivots"}); }
inline std::tuple<Tensor, Tensor> linalg_lu_factor_outf(const Tensor& A, bool pivot, const Tensor& LU, const Tensor& pivots) { return linalg_lu_factor_out(LU, pivots, A, pivot); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_lu_factor_ex(const Tensor& A, bool pivot = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu_factor_ex.", {A, pivot, check_errors}, {"pivot", "check_errors"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_lu_factor_ex_out(const Tensor& LU, const Tensor& pivots, const Tensor& info, const Tensor& A, bool pivot = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu_factor_ex.out", {A, pivot, check_errors, LU, pivots, info}, {"pivot", "check_errors", "LU", "pivots", "info"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_lu_factor_ex_outf(const Tensor& A, bool pivot, bool check_errors, const Tensor& LU, const Tensor& pivots, const Tensor& info) { return linalg_lu_factor_ex_out(LU, pivots, info, A, pivot, check_errors); }
inline Tensor linalg_lu_solve(const Tensor& LU, const Tensor& pivots, const Tensor& B, bool left = true, bool adjoint = false) { return operate<Tensor>("aten::linalg_lu_solve.", {LU, pivots, B, left, adjoint}, {"left", "adjoint"}); }
inline Tensor& linalg_lu_solve_out(const Tensor& out, const Tensor& LU, const Tensor& pivots, const Tensor& B, bool left = true, bool adjoint = false) { return write_to(out, "aten::linalg_lu_solve.out", {LU, pivots, B, left, adjoint, out}, {"left", "adjoint", "out"}); }
inline Tensor& linalg_lu_solve_outf(const Tensor& LU, const Tensor& pivots, const Tensor& B, bool left, bool adjoint, const Tensor& out) { return linalg_lu_solve_out(out, LU, pivots, B, left, adjoint); }
inline Tensor linalg_matmul(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::linalg_matmul.", {self, other}); }
inline Tensor& linalg_matmul_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::linalg_matmul.out", {self, other, out}, {"out"}); }
inline Tensor& linalg_matmul_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return linalg_matmul_out(out, self, other); }
inline Tensor linalg_matrix_exp(const Tensor& self) { return operate<Tensor>("aten::linalg_matrix_exp.", {self}); }
inline Tensor& linalg_matrix_exp_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::linalg_matrix_exp.out", {self, out}, {"out"}); }
inline Tensor& linalg_matrix_exp_outf(const Tensor& self, const Tensor& out) { return linalg_matrix_exp_out(out, self); }
inline Tensor linalg_matrix_norm(const Tensor& self, const Scalar& ord, IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_matrix_norm.", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor linalg_matrix_norm(const Tensor& self, std::string_view ord = "fro", IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_matrix_norm.str_ord", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& linalg_matrix_norm_out(const Tensor& out, const Tensor& self, const Scalar& ord, IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_matrix_norm.out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& linalg_matrix_norm_outf(const Tensor& self, const Scalar& ord, IntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return linalg_matrix_norm_out(out, self, ord, dim, keepdim, dtype); }
inline Tensor& linalg_matrix_norm_out(const Tensor& out, const Tensor& self, std::string_view ord = "fro", IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_matrix_norm.str_ord_out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& linalg_matrix_norm_outf(const Tensor& self, std::string_view ord, IntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return linalg_matrix_norm_out(out, self, ord, dim, keepdim, dtype); }
inline Tensor linalg_matrix_power(const Tensor& self, int64_t n) { return operate<Tensor>("aten::linalg_matrix_power.", {self, n}); }
inline Tensor& linalg_matrix_power_out(const Tensor& out, const Tensor& self, int64_t n) { return write_to(out, "aten::linalg_matrix_power.out", {self, n, out}, {"out"}); }
inline Tensor& linalg_matrix_power_outf(const Tensor& self, int64_t n, const Tensor& out) { return linalg_matrix_power_out(out, self, n); }
inline Tensor linalg_matrix_rank(const Tensor& input, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.atol_rtol_tensor", {input, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor linalg_matrix_rank(const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.atol_rtol_float", {self, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor linalg_matrix_rank(const Tensor& input, const Tensor& tol, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.tol_tensor", {input, tol, hermitian}); }
inline Tensor linalg_matrix_rank(const Tensor& self, double tol, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.", {self, tol, hermitian}); }
inline Tensor& linalg_matrix_rank_out(const Tensor& out, const Tensor& input, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.atol_rtol_tensor_out", {input, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& linalg_matrix_rank_outf(const Tensor& input, const optional<Tensor>& atol, const optional<Tensor>& rtol, bool hermitian, const Tensor& out) { return linalg_matrix_rank_out(out, input, atol, rtol, hermitian); }
inline Tensor& linalg_matrix_rank_out(const Tensor& out, const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.atol_rtol_float_out", {self, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& linalg_matrix_rank_outf(const Tensor& self, optional<double> atol, optional<double> rtol, bool hermitian, const Tensor& out) { return linalg_matrix_rank_out(out, self, atol, rtol, hermitian); }
inline Tensor& linalg_matrix_rank_out(const Tensor& out, const Tensor& input, const Tensor& tol, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.tol_tensor_out", {input, tol, hermitian, out}, {"out"}); }
inline Tensor& linalg_matrix_rank_outf(const Tensor& input, const Tensor& tol, bool hermitian, const Tensor& out) { return linalg_matrix_rank_out(out, input, tol, hermitian); }
inline Tensor& linalg_matrix_rank_out(const Tensor& out, const Tensor& self, double tol, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.out", {self, tol, hermitian, out}, {"out"}); }
inline Tensor& linalg_matrix_rank_outf(const Tensor& self, double tol, bool hermitian, const Tensor& out) { return linalg_matrix_rank_out(out, self, tol, hermitian); }
inline Tensor linalg_multi_dot(TensorList tensors) { return operate<Tensor>("aten::linalg_multi_dot.", {tensors}); }
inline Tensor& linalg_multi_dot_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::linalg_multi_dot.out", {tensors, out}, {"out"}); }
inline Tensor& linalg_multi_dot_outf(TensorList tensors, const Tensor& out) { return linalg_multi_dot_out(out, tensors); }
inline Tensor linalg_norm(const Tensor& self, const optional<Scalar>& ord = {}, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_norm.", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor linalg_norm(const Tensor& self, std::string_view ord, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_norm.ord_str", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& linalg_norm_out(const Tensor& out, const Tensor& self, const optional<Scalar>& ord = {}, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_norm.out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& linalg_norm_outf(const Tensor& self, const optional<Scalar>& ord, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return linalg_norm_out(out, self, ord, dim, keepdim, dtype); }
inline Tensor& linalg_norm_out(const Tensor& out, const Tensor& self, std::string_view ord, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_norm.ord_str_out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& linalg_norm_outf(const Tensor& self, std::string_view ord, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return linalg_norm_out(out, self, ord, dim, keepdim, dtype); }
inline Tensor linalg_pinv(const Tensor& self, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.atol_rtol_tensor", {self, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor linalg_pinv(const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.atol_rtol_float", {self, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor linalg_pinv(const Tensor& self, const Tensor& rcond, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.rcond_tensor", {self, rcond, hermitian}); }
inline Tensor linalg_pinv(const Tensor& self, double rcond, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.", {self, rcond, hermitian}); }
inline Tensor& linalg_pinv_out(const Tensor& out, const Tensor& self, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.atol_rtol_tensor_out", {self, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& linalg_pinv_outf(const Tensor& self, const optional<Tensor>& atol, const optional<Tensor>& rtol, bool hermitian, const Tensor& out) { return linalg_pinv_out(out, self, atol, rtol, hermitian); }
inline Tensor& linalg_pinv_out(const Tensor& out, const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.atol_rtol_float_out", {self, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& linalg_pinv_outf(const Tensor& self, optional<double> atol, optional<double> rtol, bool hermitian, const Tensor& out) { return linalg_pinv_out(out, self, atol, rtol, hermitian); }
inline Tensor& linalg_pinv_out(const Tensor& out, const Tensor& self, const Tensor& rcond, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.rcond_tensor_out", {self, rcond, hermitian, out}, {"out"}); }
inline Tensor& linalg_pinv_outf(const Tensor& self, const Tensor& rcond, bool hermitian, const Tensor& out) { return linalg_pinv_out(out, self, rcond, hermitian); }
inline Tensor& linalg_pinv_out(const Tensor& out, const Tensor& self, double rcond, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.out", {self, rcond, hermitian, out}, {"out"}); }
inline Tensor& linalg_pinv_outf(const Tensor& self, double rcond, bool hermitian, const Tensor& out) { return linalg_pinv_out(out, self, rcond, hermitian); }
inline std::tuple<Tensor, Tensor> linalg_qr(const Tensor& A, std::string_view mode = "reduced") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_qr.", {A, mode}); }
inline std::tuple<Tensor, Tensor> linalg_qr_out(const Tensor& Q, const Tensor& R, const Tensor& A, std::string_view mode = "reduced") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_qr.out", {A, mode, Q, R}, {"Q", "R"}); }
inline std::tuple<Tensor, Tensor> linalg_qr_outf(const Tensor& A, std::string_view mode, const Tensor& Q, const Tensor& R) { return linalg_qr_out(Q, R, A, mode); }
inline std::tuple<Tensor, Tensor> linalg_slogdet(const Tensor& A) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_slogdet.", {A}); }
inline std::tuple<Tensor, Tensor> linalg_slogdet_out(const Tensor& sign, const Tensor& logabsdet, const Tensor& A) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_slogdet.out", {A, sign, logabsdet}, {"sign", "logabsdet"}); }
inline std::tuple<Tensor, Tensor> linalg_slogdet_outf(const Tensor& A, const Tensor& sign, const Tensor& logabsdet) { return linalg_slogdet_out(sign, logabsdet, A); }
inline Tensor linalg_solve(const Tensor& A, const Tensor& B, bool left = true) { return operate<Tensor>("aten::linalg_solve.", {A, B, left}, {"left"}); }
inline Tensor& linalg_solve_out(const Tensor& out, const Tensor& A, const Tensor& B, bool left = true) { return write_to(out, "aten::linalg_solve.out", {A, B, left, out}, {"left", "out"}); }
inline Tensor& linalg_solve_outf(const Tensor& A, const Tensor& B, bool left, const Tensor& out) { return linalg_solve_out(out, A, B, left); }
inline std::tuple<Tensor, Tensor> linalg_solve_ex(const Tensor& A, const Tensor& B, bool left = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_solve_ex.", {A, B, left, check_errors}, {"left", "check_errors"}); }
inline std::tuple<Tensor, Tensor> linalg_solve_ex_out(const Tensor& result, const Tensor& info, const Tensor& A, const Tensor& B, bool left = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_solve_ex.out", {A, B, left, check_errors, result, info}, {"left", "check_errors", "result", "info"}); }
inline std::tuple<Tensor, Tensor> linalg_solve_ex_outf(const Tensor& A, const Tensor& B, bool left, bool check_errors, const Tensor& result, const Tensor& info) { return linalg_solve_ex_out(result, info, A, B, left, check_errors); }
inline Tensor linalg_solve_triangular(const Tensor& self, const Tensor& B, bool upper, bool left = true, bool unitriangular = false) { return operate<Tensor>("aten::linalg_solve_triangular.", {self, B, upper, left, unitriangular}, {"upper", "left", "unitriangular"}); }
inline Tensor& linalg_solve_triangular_out(const Tensor& out, const Tensor& self, const Tensor& B, bool upper, bool left = true, bool unitriangular = false) { return write_to(out, "aten::linalg_solve_triangular.out", {self, B, upper, left, unitriangular, out}, {"upper", "left", "unitriangular", "out"}); }
inline Tensor& linalg_solve_triangular_outf(const Tensor& self, const Tensor& B, bool upper, bool left, bool unitriangular, const Tensor& out) { return linalg_solve_triangular_out(out, self, B, upper, left, unitriangular); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_svd(const Tensor& A, bool full_matrices = true, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_svd.", {A, full_matrices, driver}, {"driver"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_svd_out(const Tensor& U, const Tensor& S, const Tensor& Vh, const Tensor& A, bool full_matrices = true, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_svd.out", {A, full_matrices, driver, U, S, Vh}, {"driver", "U", "S", "Vh"}); }
inline std::tuple<Tensor, Tensor, Tensor> linalg_svd_outf(const Tensor& A, bool full_matrices, optional<std::string_view> driver, const Tensor& U, const Tensor& S, const Tensor& Vh) { return linalg_svd_out(U, S, Vh, A, full_matrices, driver); }
inline Tensor linalg_svdvals(const Tensor& A, optional<std::string_view> driver = {}) { return operate<Tensor>("aten::linalg_svdvals.", {A, driver}, {"driver"}); }
inline Tensor& linalg_svdvals_out(const Tensor& out, const Tensor& A, optional<std::string_view> driver = {}) { return write_to(out, "aten::linalg_svdvals.out", {A, driver, out}, {"driver", "out"}); }
inline Tensor& linalg_svdvals_outf(const Tensor& A, optional<std::string_view> driver, const Tensor& out) { return linalg_svdvals_out(out, A, driver); }
inline Tensor linalg_tensorinv(const Tensor& self, int64_t ind = 2) { return operate<Tensor>("aten::linalg_tensorinv.", {self, ind}); }
inline Tensor& linalg_tensorinv_out(const Tensor& out, const Tensor& self, int64_t ind = 2) { return write_to(out, "aten::linalg_tensorinv.out", {self, ind, out}, {"out"}); }
inline Tensor& linalg_tensorinv_outf(const Tensor& self, int64_t ind, const Tensor& out) { return linalg_tensorinv_out(out, self, ind); }
inline Tensor linalg_tensorsolve(const Tensor& self, const Tensor& other, OptionalIntArrayRef dims = {}) { return operate<Tensor>("aten::linalg_tensorsolve.", {self, other, dims}); }
inline Tensor& linalg_tensorsolve_out(const Tensor& out, const Tensor& self, const Tensor& other, OptionalIntArrayRef dims = {}) { return write_to(out, "aten::linalg_tensorsolve.out", {self, other, dims, out}, {"out"}); }
inline Tensor& linalg_tensorsolve_outf(const Tensor& self, const Tensor& other, OptionalIntArrayRef dims, const Tensor& out) { return linalg_tensorsolve_out(out, self, other, dims); }
inline Tensor linalg_vander(const Tensor& x, optional<int64_t> N = {}) { return operate<Tensor>("aten::linalg_vander", {x, N}, {"N"}); }
inline Tensor linalg_vecdot(const Tensor& x, const Tensor& y, int64_t dim = -1) { return operate<Tensor>("aten::linalg_vecdot.", {x, y, dim}, {"dim"}); }
inline Tensor& linalg_vecdot_out(const Tensor& out, const Tensor& x, const Tensor& y, int64_t dim = -1) { return write_to(out, "aten::linalg_vecdot.out", {x, y, dim, out}, {"dim", "out"}); }
inline Tensor& linalg_vecdot_outf(const Tensor& x, const Tensor& y, int64_t dim, const Tensor& out) { return linalg_vecdot_out(out, x, y, dim); }
inline Tensor linalg_vector_norm(const Tensor& self, const Scalar& ord = 2, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_vector_norm.", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& linalg_vector_norm_out(const Tensor& out, const Tensor& self, const Scalar& ord = 2, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_vector_norm.out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& linalg_vector_norm_outf(const Tensor& self, const Scalar& ord, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return linalg_vector_norm_out(out, self, ord, dim, keepdim, dtype); }
inline Tensor linear(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}) { return operate<Tensor>("aten::linear.", {input, weight, bias}); }
inline Tensor& linear_out(const Tensor& out, const Tensor& input, const Tensor& weight, const optional<Tensor>& bias = {}) { return write_to(out, "aten::linear.out", {input, weight, bias, out}, {"out"}); }
inline Tensor& linear_outf(const Tensor& input, const Tensor& weight, const optional<Tensor>& bias, const Tensor& out) { return linear_out(out, input, weight, bias); }
inline Tensor linspace(const Scalar& start, const Scalar& end, int64_t steps, TensorOptions options = {}) { return make_with(options, "aten::linspace.", {start, end, steps}); }
inline Tensor& linspace_out(const Tensor& out, const Scalar& start, const Scalar& end, int64_t steps) { return write_to(out, "aten::linspace.out", {start, end, steps, out}, {"out"}); }
inline Tensor& linspace_outf(const Scalar& start, const Scalar& end, int64_t steps, const Tensor& out) { return linspace_out(out, start, end, steps); }
inline Tensor linspace(const Tensor& start, const Tensor& end, int64_t steps, TensorOptions options = {}) { return make_with(options, "aten::linspace.Tensor_Tensor", {start, end, steps}); }
inline Tensor& linspace_out(const Tensor& out, const Tensor& start, const Tensor& end, int64_t steps) { return write_to(out, "aten::linspace.Tensor_Tensor_out", {start, end, steps, out}, {"out"}); }
inline Tensor& linspace_outf(const Tensor& start, const Tensor& end, int64_t steps, const Tensor& out) { return linspace_out(out, start, end, steps); }
inline Tensor linspace(const Tensor& start, const Scalar& end, int64_t steps, TensorOptions options = {}) { return make_with(options, "aten::linspace.Tensor_Scalar", {start, end, steps}); }
inline Tensor& linspace_out(const Tensor& out, const Tensor& start, const Scalar& end, int64_t steps) { return write_to(out, "aten::linspace.Tensor_Scalar_out", {start, end, steps, out}, {"out"}); }
inline Tensor& linspace_outf(const Tensor& start, const Scalar& end, int64_t steps, const Tensor& out) { return linspace_out(out, start, end, steps); }
inline Tensor linspace(const Scalar& start, const Tensor& end, int64_t steps, TensorOptions options = {}) { return make_with(options, "aten::linspace.Scalar_Tensor", {start, end, steps}); }
inline Tensor& linspace_out(const Tensor& out, const Scalar& start, const Tensor& end, int64_t steps) { return write_to(out, "aten::linspace.Scalar_Tensor_out", {start, end, steps, out}, {"out"}); }
inline Tensor& linspace_outf(const Scalar& start, const Tensor& end, int64_t steps, const Tensor& out) { return linspace_out(out, start, end, steps); }
inline Tensor log(const Tensor& self) { return operate<Tensor>("aten::log.", {self}); }
inline Tensor& log_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::log.out", {self, out}, {"out"}); }
inline Tensor& log_outf(const Tensor& self, const Tensor& out) { return log_out(out, self); }
inline Tensor log10(const Tensor& self) { return operate<Tensor>("aten::log10.", {self}); }
inline Tensor& log10_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::log10.out", {self, out}, {"out"}); }
inline Tensor& log10_outf(const Tensor& self, const Tensor& out) { return log10_out(out, self); }
inline Tensor& log10_(const Tensor& self) { return write_to(self, "aten::log10_.", {self}); }
inline Tensor log1p(const Tensor& self) { return operate<Tensor>("aten::log1p.", {self}); }
inline Tensor& log1p_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::log1p.out", {self, out}, {"out"}); }
inline Tensor& log1p_outf(const Tensor& self, const Tensor& out) { return log1p_out(out, self); }
inline Tensor& log1p_(const Tensor& self) { return write_to(self, "aten::log1p_.", {self}); }
inline Tensor log2(const Tensor& self) { return operate<Tensor>("aten::log2.", {self}); }
inline Tensor& log2_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::log2.out", {self, out}, {"out"}); }
inline Tensor& log2_outf(const Tensor& self, const Tensor& out) { return log2_out(out, self); }
inline Tensor& log2_(const Tensor& self) { return write_to(self, "aten::log2_.", {self}); }
inline Tensor& log_(const Tensor& self) { return write_to(self, "aten::log_.", {self}); }
inline Tensor log_normal(const Tensor& self, double mean = 1.0, double std = 2.0, optional<Generator> generator = {}) { return operate<Tensor>("aten::log_normal.", {self, mean, std, generator}, {"generator"}); }
inline Tensor& log_normal_(const Tensor& self, double mean = 1.0, double std = 2.0, optional<Generator> generator = {}) { return write_to(self, "aten::log_normal_.", {self, mean, std, generator}, {"generator"}); }
inline Tensor log_sigmoid(const Tensor& self) { return operate<Tensor>("aten::log_sigmoid.", {self}); }
inline Tensor& log_sigmoid_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::log_sigmoid.out", {self, out}, {"out"}); }
inline Tensor& log_sigmoid_outf(const Tensor& self, const Tensor& out) { return log_sigmoid_out(out, self); }
inline std::tuple<Tensor, Tensor> log_sigmoid_forward(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::log_sigmoid_forward", {self}); }
inline Tensor log_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::log_softmax.int", {self, dim, dtype}); }
inline Tensor& log_softmax_out(const Tensor& out, const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return write_to(out, "aten::log_softmax.int_out", {self, dim, dtype, out}, {"out"}); }
inline Tensor& log_softmax_outf(const Tensor& self, int64_t dim, optional<ScalarType> dtype, const Tensor& out) { return log_softmax_out(out, self, dim, dtype); }
inline Tensor logaddexp(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::logaddexp.", {self, other}); }
inline Tensor& logaddexp_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::logaddexp.out", {self, other, out}, {"out"}); }
inline Tensor& logaddexp_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return logaddexp_out(out, self, other); }
inline Tensor logaddexp2(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::logaddexp2.", {self, other}); }
inline Tensor& logaddexp2_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::logaddexp2.out", {self, other, out}, {"out"}); }
inline Tensor& logaddexp2_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return logaddexp2_out(out, self, other); }
inline Tensor logcumsumexp(const Tensor& self, int64_t dim) { return operate<Tensor>("aten::logcumsumexp.", {self, dim}); }
inline Tensor& logcumsumexp_out(const Tensor& out, const Tensor& self, int64_t dim) { return write_to(out, "aten::logcumsumexp.out", {self, dim, out}, {"out"}); }
inline Tensor& logcumsumexp_outf(const Tensor& self, int64_t dim, const Tensor& out) { return logcumsumexp_out(out, self, dim); }
inline Tensor logdet(const Tensor& self) { return operate<Tensor>("aten::logdet.", {self}); }
inline Tensor logical_and(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::logical_and.", {self, other}); }
inline Tensor& logical_and_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::logical_and.out", {self, other, out}, {"out"}); }
inline Tensor& logical_and_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return logical_and_out(out, self, other); }
inline Tensor& logical_and_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::logical_and_.", {self, other}); }
inline Tensor logical_not(const Tensor& self) { return operate<Tensor>("aten::logical_not.", {self}); }
inline Tensor& logical_not_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::logical_not.out", {self, out}, {"out"}); }
inline Tensor& logical_not_outf(const Tensor& self, const Tensor& out) { return logical_not_out(out, self); }
inline Tensor& logical_not_(const Tensor& self) { return write_to(self, "aten::logical_not_.", {self}); }
inline Tensor logical_or(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::logical_or.", {self, other}); }
inline Tensor& logical_or_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::logical_or.out", {self, other, out}, {"out"}); }
inline Tensor& logical_or_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return logical_or_out(out, self, other); }
inline Tensor& logical_or_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::logical_or_.", {self, other}); }
inline Tensor logical_xor(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::logical_xor.", {self, other}); }
inline Tensor& logical_xor_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::logical_xor.out", {self, other, out}, {"out"}); }
inline Tensor& logical_xor_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return logical_xor_out(out, self, other); }
inline Tensor& logical_xor_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::logical_xor_.", {self, other}); }
inline Tensor logit(const Tensor& self, optional<double> eps = {}) { return operate<Tensor>("aten::logit.", {self, eps}); }
inline Tensor& logit_out(const Tensor& out, const Tensor& self, optional<double> eps = {}) { return write_to(out, "aten::logit.out", {self, eps, out}, {"out"}); }
inline Tensor& logit_outf(const Tensor& self, optional<double> eps, const Tensor& out) { return logit_out(out, self, eps); }
inline Tensor& logit_(const Tensor& self, optional<double> eps = {}) { return write_to(self, "aten::logit_.", {self, eps}); }
inline Tensor logspace(const Scalar& start, const Scalar& end, int64_t steps, double base = 10.0, TensorOptions options = {}) { return make_with(options, "aten::logspace.", {start, end, steps, base}); }
inline Tensor& logspace_out(const Tensor& out, const Scalar& start, const Scalar& end, int64_t steps, double base = 10.0) { return write_to(out, "aten::logspace.out", {start, end, steps, base, out}, {"out"}); }
inline Tensor& logspace_outf(const Scalar& start, const Scalar& end, int64_t steps, double base, const Tensor& out) { return logspace_out(out, start, end, steps, base); }
inline Tensor logspace(const Tensor& start, const Tensor& end, int64_t steps, double base = 10.0, TensorOptions options = {}) { return make_with(options, "aten::logspace.Tensor_Tensor", {start, end, steps, base}); }
inline Tensor& logspace_out(const Tensor& out, const Tensor& start, const Tensor& end, int64_t steps, double base = 10.0) { return write_to(out, "aten::logspace.Tensor_Tensor_out", {start, end, steps, base, out}, {"out"}); }
inline Tensor& logspace_outf(const Tensor& start, const Tensor& end, int64_t steps, double base, const Tensor& out) { return logspace_out(out, start, end, steps, base); }
inline Tensor logspace(const Tensor& start, const Scalar& end, int64_t steps, double base = 10.0, TensorOptions options = {}) { return make_with(options, "aten::logspace.Tensor_Scalar", {start, end, steps, base}); }
inline Tensor& logspace_out(const Tensor& out, const Tensor& start, const Scalar& end, int64_t steps, double base = 10.0) { return write_to(out, "aten::logspace.Tensor_Scalar_out", {start, end, steps, base, out}, {"out"}); }
inline Tensor& logspace_outf(const Tensor& start, const Scalar& end, int64_t steps, double base, const Tensor& out) { return logspace_out(out, start, end, steps, base); }
inline Tensor logspace(const Scalar& start, const Tensor& end, int64_t steps, double base = 10.0, TensorOptions options = {}) { return make_with(options, "aten::logspace.Scalar_Tensor", {start, end, steps, base}); }
inline Tensor& logspace_out(const Tensor& out, const Scalar& start, const Tensor& end, int64_t steps, double base = 10.0) { return write_to(out, "aten::logspace.Scalar_Tensor_out", {start, end, steps, base, out}, {"out"}); }
inline Tensor& logspace_outf(const Scalar& start, const Tensor& end, int64_t steps, double base, const Tensor& out) { return logspace_out(out, start, end, steps, base); }
inline Tensor logsumexp(const Tensor& self, IntArrayRef dim, bool keepdim = false) { return operate<Tensor>("aten::logsumexp.", {self, dim, keepdim}); }
inline Tensor& logsumexp_out(const Tensor& out, const Tensor& self, IntArrayRef dim, bool keepdim = false) { return write_to(out, "aten::logsumexp.out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& logsumexp_outf(const Tensor& self, IntArrayRef dim, bool keepdim, const Tensor& out) { return logsumexp_out(out, self, dim, keepdim); }
inline std::tuple<Tensor, Tensor, Tensor> lstm(const Tensor& input, TensorList hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional, bool batch_first) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::lstm.input", {input, hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first}); }
inline std::tuple<Tensor, Tensor, Tensor> lstm(const Tensor& data, const Tensor& batch_sizes, TensorList hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::lstm.data", {data, batch_sizes, hx, params, has_biases, num_layers, dropout, train, bidirectional}); }
inline std::tuple<Tensor, Tensor> lstm_cell(const Tensor& input, TensorList hx, const Tensor& w_ih, const Tensor& w_hh, const optional<Tensor>& b_ih = {}, const optional<Tensor>& b_hh = {}) { return operate<std::tuple<Tensor, Tensor>>("aten::lstm_cell.", {input, hx, w_ih, w_hh, b_ih, b_hh}); }
inline Tensor lt(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::lt.Tensor", {self, other}); }
inline Tensor lt(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::lt.Scalar", {self, other}); }
inline Tensor& lt_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::lt.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& lt_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return lt_out(out, self, other); }
inline Tensor& lt_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::lt.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& lt_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return lt_out(out, self, other); }
inline Tensor& lt_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::lt_.Tensor", {self, other}); }
inline Tensor& lt_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::lt_.Scalar", {self, other}); }
inline Tensor lu_solve(const Tensor& self, const Tensor& LU_data, const Tensor& LU_pivots) { return operate<Tensor>("aten::lu_solve.", {self, LU_data, LU_pivots}); }
inline Tensor& lu_solve_out(const Tensor& out, const Tensor& self, const Tensor& LU_data, const Tensor& LU_pivots) { return write_to(out, "aten::lu_solve.out", {self, LU_data, LU_pivots, out}, {"out"}); }
inline Tensor& lu_solve_outf(const Tensor& self, const Tensor& LU_data, const Tensor& LU_pivots, const Tensor& out) { return lu_solve_out(out, self, LU_data, LU_pivots); }
inline std::tuple<Tensor, Tensor, Tensor> lu_unpack(const Tensor& LU_data, const Tensor& LU_pivots, bool unpack_data = true, bool unpack_pivots = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::lu_unpack.", {LU_data, LU_pivots, unpack_data, unpack_pivots}); }
inline std::tuple<Tensor, Tensor, Tensor> lu_unpack_out(const Tensor& P, const Tensor& L, const Tensor& U, const Tensor& LU_data, const Tensor& LU_pivots, bool unpack_data = true, bool unpack_pivots = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::lu_unpack.out", {LU_data, LU_pivots, unpack_data, unpack_pivots, P, L, U}, {"P", "L", "U"}); }
inline std::tuple<Tensor, Tensor, Tensor> lu_unpack_outf(const Tensor& LU_data, const Tensor& LU_pivots, bool unpack_data, bool unpack_pivots, const Tensor& P, const Tensor& L, const Tensor& U) { return lu_unpack_out(P, L, U, LU_data, LU_pivots, unpack_data, unpack_pivots); }
inline Tensor mH(const Tensor& self) { return operate<Tensor>("aten::mH.", {self}); }
inline Tensor mT(const Tensor& self) { return operate<Tensor>("aten::mT.", {self}); }
inline Tensor margin_ranking_loss(const Tensor& input1, const Tensor& input2, const Tensor& target, double margin = 0.0, int64_t reduction = 1) { return operate<Tensor>("aten::margin_ranking_loss.", {input1, input2, target, margin, reduction}); }
inline Tensor masked_fill(const Tensor& self, const Tensor& mask, const Scalar& value) { return operate<Tensor>("aten::masked_fill.Scalar", {self, mask, value}); }
inline Tensor masked_fill(const Tensor& self, const Tensor& mask, const Tensor& value) { return operate<Tensor>("aten::masked_fill.Tensor", {self, mask, value}); }
inline Tensor& masked_fill_out(const Tensor& out, const Tensor& self, const Tensor& mask, const Scalar& value) { return write_to(out, "aten::masked_fill.Scalar_out", {self, mask, value, out}, {"out"}); }
inline Tensor& masked_fill_outf(const Tensor& self, const Tensor& mask, const Scalar& value, const Tensor& out) { return masked_fill_out(out, self, mask, value); }
inline Tensor& masked_fill_out(const Tensor& out, const Tensor& self, const Tensor& mask, const Tensor& value) { return write_to(out, "aten::masked_fill.Tensor_out", {self, mask, value, out}, {"out"}); }
inline Tensor& masked_fill_outf(const Tensor& self, const Tensor& mask, const Tensor& value, const Tensor& out) { return masked_fill_out(out, self, mask, value); }
inline Tensor& masked_fill_(const Tensor& self, const Tensor& mask, const Scalar& value) { return write_to(self, "aten::masked_fill_.Scalar", {self, mask, value}); }
inline Tensor& masked_fill_(const Tensor& self, const Tensor& mask, const Tensor& value) { return write_to(self, "aten::masked_fill_.Tensor", {self, mask, value}); }
inline Tensor masked_scatter(const Tensor& self, const Tensor& mask, const Tensor& source) { return operate<Tensor>("aten::masked_scatter.", {self, mask, source}); }
inline Tensor& masked_scatter_out(const Tensor& out, const Tensor& self, const Tensor& mask, const Tensor& source) { return write_to(out, "aten::masked_scatter.out", {self, mask, source, out}, {"out"}); }
inline Tensor& masked_scatter_outf(const Tensor& self, const Tensor& mask, const Tensor& source, const Tensor& out) { return masked_scatter_out(out, self, mask, source); }
inline Tensor& masked_scatter_(const Tensor& self, const Tensor& mask, const Tensor& source) { return write_to(self, "aten::masked_scatter_.", {self, mask, source}); }
inline Tensor masked_select(const Tensor& self, const Tensor& mask) { return operate<Tensor>("aten::masked_select.", {self, mask}); }
inline Tensor& masked_select_out(const Tensor& out, const Tensor& self, const Tensor& mask) { return write_to(out, "aten::masked_select.out", {self, mask, out}, {"out"}); }
inline Tensor& masked_select_outf(const Tensor& self, const Tensor& mask, const Tensor& out) { return masked_select_out(out, self, mask); }
inline Tensor matmul(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::matmul.", {self, other}); }
inline Tensor& matmul_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::matmul.out", {self, other, out}, {"out"}); }
inline Tensor& matmul_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return matmul_out(out, self, other); }
inline Tensor matrix_H(const Tensor& self) { return operate<Tensor>("aten::matrix_H.", {self}); }
inline Tensor matrix_exp(const Tensor& self) { return operate<Tensor>("aten::matrix_exp.", {self}); }
inline Tensor matrix_power(const Tensor& self, int64_t n) { return operate<Tensor>("aten::matrix_power.", {self, n}); }
inline Tensor& matrix_power_out(const Tensor& out, const Tensor& self, int64_t n) { return write_to(out, "aten::matrix_power.out", {self, n, out}, {"out"}); }
inline Tensor& matrix_power_outf(const Tensor& self, int64_t n, const Tensor& out) { return matrix_power_out(out, self, n); }
inline Tensor max(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::max.other", {self, other}); }
inline Tensor max(const Tensor& self) { return operate<Tensor>("aten::max.", {self}); }
inline std::tuple<Tensor, Tensor> max(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max.dim", {self, dim, keepdim}); }
inline std::tuple<Tensor, Tensor> max_out(const Tensor& max, const Tensor& max_values, const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max.dim_max", {self, dim, keepdim, max, max_values}, {"max", "max_values"}); }
inline std::tuple<Tensor, Tensor> max_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& max, const Tensor& max_values) { return max_out(max, max_values, self, dim, keepdim); }
inline Tensor& max_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::max.other_out", {self, other, out}, {"out"}); }
inline Tensor& max_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return max_out(out, self, other); }
inline Tensor& max_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::max.out", {self, out}, {"out"}); }
inline Tensor& max_outf(const Tensor& self, const Tensor& out) { return max_out(out, self); }
inline Tensor max_pool1d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) { return operate<Tensor>("aten::max_pool1d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline std::tuple<Tensor, Tensor> max_pool1d_with_indices(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool1d_with_indices.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline std::tuple<Tensor, Tensor> max_pool1d_with_indices_out(const Tensor& out, const Tensor& indices, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool1d_with_indices.out", {self, kernel_size, stride, padding, dilation, ceil_mode, out, indices}, {"out", "indices"}); }
inline std::tuple<Tensor, Tensor> max_pool1d_with_indices_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, bool ceil_mode, const Tensor& out, const Tensor& indices) { return max_pool1d_with_indices_out(out, indices, self, kernel_size, stride, padding, dilation, ceil_mode); }
inline Tensor max_pool2d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) { return operate<Tensor>("aten::max_pool2d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline std::tuple<Tensor, Tensor> max_pool2d_with_indices(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool2d_with_indices.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline std::tuple<Tensor, Tensor> max_pool2d_with_indices_out(const Tensor& out, const Tensor& indices, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool2d_with_indices.out", {self, kernel_size, stride, padding, dilation, ceil_mode, out, indices}, {"out", "indices"}); }
inline std::tuple<Tensor, Tensor> max_pool2d_with_indices_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, bool ceil_mode, const Tensor& out, const Tensor& indices) { return max_pool2d_with_indices_out(out, indices, self, kernel_size, stride, padding, dilation, ceil_mode); }
inline Tensor max_pool3d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) { return operate<Tensor>("aten::max_pool3d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline std::tuple<Tensor, Tensor> max_pool3d_with_indices(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool3d_with_indices.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline std::tuple<Tensor, Tensor> max_pool3d_with_indices_out(const Tensor& out, const Tensor& indices, const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool3d_with_indices.out", {self, kernel_size, stride, padding, dilation, ceil_mode, out, indices}, {"out", "indices"}); }
inline std::tuple<Tensor, Tensor> max_pool3d_with_indices_outf(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, bool ceil_mode, const Tensor& out, const Tensor& indices) { return max_pool3d_with_indices_out(out, indices, self, kernel_size, stride, padding, dilation, ceil_mode); }
inline Tensor max_unpool2d(const Tensor& self, const Tensor& indices, IntArrayRef output_size) { return operate<Tensor>("aten::max_unpool2d.", {self, indices, output_size}); }
inline Tensor& max_unpool2d_out(const Tensor& out, const Tensor& self, const Tensor& indices, IntArrayRef output_size) { return write_to(out, "aten::max_unpool2d.out", {self, indices, output_size, out}, {"out"}); }
inline Tensor& max_unpool2d_outf(const Tensor& self, const Tensor& indices, IntArrayRef output_size, const Tensor& out) { return max_unpool2d_out(out, self, indices, output_size); }
inline Tensor max_unpool3d(const Tensor& self, const Tensor& indices, IntArrayRef output_size, IntArrayRef stride, IntArrayRef padding) { return operate<Tensor>("aten::max_unpool3d.", {self, indices, output_size, stride, padding}); }
inline Tensor& max_unpool3d_out(const Tensor& out, const Tensor& self, const Tensor& indices, IntArrayRef output_size, IntArrayRef stride, IntArrayRef padding) { return write_to(out, "aten::max_unpool3d.out", {self, indices, output_size, stride, padding, out}, {"out"}); }
inline Tensor& max_unpool3d_outf(const Tensor& self, const Tensor& indices, IntArrayRef output_size, IntArrayRef stride, IntArrayRef padding, const Tensor& out) { return max_unpool3d_out(out, self, indices, output_size, stride, padding); }
inline Tensor maximum(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::maximum.", {self, other}); }
inline Tensor& maximum_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::maximum.out", {self, other, out}, {"out"}); }
inline Tensor& maximum_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return maximum_out(out, self, other); }
inline Tensor mean(const Tensor& self, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::mean.", {self, dtype}, {"dtype"}); }
inline Tensor mean(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::mean.dim", {self, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& mean_out(const Tensor& out, const Tensor& self, optional<ScalarType> dtype = {}) { return write_to(out, "aten::mean.out", {self, dtype, out}, {"dtype", "out"}); }
inline Tensor& mean_outf(const Tensor& self, optional<ScalarType> dtype, const Tensor& out) { return mean_out(out, self, dtype); }
inline Tensor& mean_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::mean.dim_out", {self, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& mean_outf(const Tensor& self, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return mean_out(out, self, dim, keepdim, dtype); }
inline Tensor median(const Tensor& self) { return operate<Tensor>("aten::median.", {self}); }
inline std::tuple<Tensor, Tensor> median(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::median.dim", {self, dim, keepdim}); }
inline std::tuple<Tensor, Tensor> median_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::median.dim_values", {self, dim, keepdim, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> median_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& values, const Tensor& indices) { return median_out(values, indices, self, dim, keepdim); }
inline Tensor& median_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::median.out", {self, out}, {"out"}); }
inline Tensor& median_outf(const Tensor& self, const Tensor& out) { return median_out(out, self); }
inline std::vector<Tensor> meshgrid(TensorList tensors) { return operate<std::vector<Tensor>>("aten::meshgrid.", {tensors}); }
inline std::vector<Tensor> meshgrid(TensorList tensors, std::string_view indexing) { return operate<std::vector<Tensor>>("aten::meshgrid.indexing", {tensors, indexing}, {"indexing"}); }
inline Tensor min(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::min.other", {self, other}); }
inline Tensor min(const Tensor& self) { return operate<Tensor>("aten::min.", {self}); }
inline std::tuple<Tensor, Tensor> min(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::min.dim", {self, dim, keepdim}); }
inline std::tuple<Tensor, Tensor> min_out(const Tensor& min, const Tensor& min_indices, const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::min.dim_min", {self, dim, keepdim, min, min_indices}, {"min", "min_indices"}); }
inline std::tuple<Tensor, Tensor> min_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& min, const Tensor& min_indices) { return min_out(min, min_indices, self, dim, keepdim); }
inline Tensor& min_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::min.other_out", {self, other, out}, {"out"}); }
inline Tensor& min_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return min_out(out, self, other); }
inline Tensor& min_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::min.out", {self, out}, {"out"}); }
inline Tensor& min_outf(const Tensor& self, const Tensor& out) { return min_out(out, self); }
inline Tensor minimum(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::minimum.", {self, other}); }
inline Tensor& minimum_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::minimum.out", {self, other, out}, {"out"}); }
inline Tensor& minimum_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return minimum_out(out, self, other); }
inline Tensor mish(const Tensor& self) { return operate<Tensor>("aten::mish.", {self}); }
inline Tensor& mish_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::mish.out", {self, out}, {"out"}); }
inline Tensor& mish_outf(const Tensor& self, const Tensor& out) { return mish_out(out, self); }
inline Tensor& mish_(const Tensor& self) { return write_to(self, "aten::mish_.", {self}); }
inline Tensor mkldnn_adaptive_avg_pool2d(const Tensor& self, IntArrayRef output_size) { return operate<Tensor>("aten::mkldnn_adaptive_avg_pool2d.", {self, output_size}); }
inline Tensor& mkldnn_adaptive_avg_pool2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size) { return write_to(out, "aten::mkldnn_adaptive_avg_pool2d.out", {self, output_size, out}, {"out"}); }
inline Tensor& mkldnn_adaptive_avg_pool2d_outf(const Tensor& self, IntArrayRef output_size, const Tensor& out) { return mkldnn_adaptive_avg_pool2d_out(out, self, output_size); }
inline Tensor mkldnn_convolution(const Tensor& self, const Tensor& weight, const optional<Tensor>& bias, IntArrayRef padding, IntArrayRef stride, IntArrayRef dilation, int64_t groups) { return operate<Tensor>("aten::mkldnn_convolution", {self, weight, bias, padding, stride, dilation, groups}); }
inline Tensor mkldnn_linear(const Tensor& self, const Tensor& weight, const optional<Tensor>& bias = {}) { return operate<Tensor>("aten::mkldnn_linear", {self, weight, bias}); }
inline Tensor mkldnn_max_pool2d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) { return operate<Tensor>("aten::mkldnn_max_pool2d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline Tensor mkldnn_max_pool3d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) { return operate<Tensor>("aten::mkldnn_max_pool3d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline Tensor mkldnn_reorder_conv2d_weight(const Tensor& self, IntArrayRef padding = {0, 0}, IntArrayRef stride = {1, 1}, IntArrayRef dilation = {1, 1}, int64_t groups = 1, OptionalIntArrayRef input_size = {}) { return operate<Tensor>("aten::mkldnn_reorder_conv2d_weight", {self, padding, stride, dilation, groups, input_size}); }
inline Tensor mkldnn_reorder_conv3d_weight(const Tensor& self, IntArrayRef padding = {0, 0, 0}, IntArrayRef stride = {1, 1, 1}, IntArrayRef dilation = {1, 1, 1}, int64_t groups = 1, OptionalIntArrayRef input_size = {}) { return operate<Tensor>("aten::mkldnn_reorder_conv3d_weight", {self, padding, stride, dilation, groups, input_size}); }
inline Tensor mm(const Tensor& self, const Tensor& mat2) { return operate<Tensor>("aten::mm.", {self, mat2}); }
inline Tensor& mm_out(const Tensor& out, const Tensor& self, const Tensor& mat2) { return write_to(out, "aten::mm.out", {self, mat2, out}, {"out"}); }
inline Tensor& mm_outf(const Tensor& self, const Tensor& mat2, const Tensor& out) { return mm_out(out, self, mat2); }
inline std::tuple<Tensor, Tensor> mode(const Tensor& self, int64_t dim = -1, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::mode.", {self, dim, keepdim}); }
inline std::tuple<Tensor, Tensor> mode_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t dim = -1, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::mode.values", {self, dim, keepdim, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> mode_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& values, const Tensor& indices) { return mode_out(values, indices, self, dim, keepdim); }
inline Tensor moveaxis(const Tensor& self, int64_t source, int64_t destination) { return operate<Tensor>("aten::moveaxis.int", {self, source, destination}); }
inline Tensor moveaxis(const Tensor& self, IntArrayRef source, IntArrayRef destination) { return operate<Tensor>("aten::moveaxis.intlist", {self, source, destination}); }
inline Tensor movedim(const Tensor& self, int64_t source, int64_t destination) { return operate<Tensor>("aten::movedim.int", {self, source, destination}); }
inline Tensor movedim(const Tensor& self, IntArrayRef source, IntArrayRef destination) { return operate<Tensor>("aten::movedim.intlist", {self, source, destination}); }
inline Tensor mse_loss(const Tensor& self, const Tensor& target, int64_t reduction = 1) { return operate<Tensor>("aten::mse_loss.", {self, target, reduction}); }
inline Tensor& mse_loss_out(const Tensor& out, const Tensor& self, const Tensor& target, int64_t reduction = 1) { return write_to(out, "aten::mse_loss.out", {self, target, reduction, out}, {"out"}); }
inline Tensor& mse_loss_outf(const Tensor& self, const Tensor& target, int64_t reduction, const Tensor& out) { return mse_loss_out(out, self, target, reduction); }
inline Tensor msort(const Tensor& self) { return operate<Tensor>("aten::msort.", {self}); }
inline Tensor& msort_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::msort.out", {self, out}, {"out"}); }
inline Tensor& msort_outf(const Tensor& self, const Tensor& out) { return msort_out(out, self); }
inline Tensor mul(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::mul.Tensor", {self, other}); }
inline Tensor mul(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::mul.Scalar", {self, other}); }
inline Tensor& mul_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::mul.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& mul_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return mul_out(out, self, other); }
inline Tensor& mul_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::mul.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& mul_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return mul_out(out, self, other); }
inline Tensor& mul_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::mul_.Tensor", {self, other}); }
inline Tensor& mul_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::mul_.Scalar", {self, other}); }
inline Tensor multi_margin_loss(const Tensor& self, const Tensor& target, const Scalar& p = 1, const Scalar& margin = 1, const optional<Tensor>& weight = {}, int64_t reduction = 1) { return operate<Tensor>("aten::multi_margin_loss", {self, target, p, margin, weight, reduction}); }
inline Tensor multilabel_margin_loss(const Tensor& self, const Tensor& target, int64_t reduction = 1) { return operate<Tensor>("aten::multilabel_margin_loss", {self, target, reduction}); }
inline Tensor multinomial(const Tensor& self, int64_t num_samples, bool replacement = false, optional<Generator> generator = {}) { return operate<Tensor>("aten::multinomial.", {self, num_samples, replacement, generator}, {"generator"}); }
inline Tensor& multinomial_out(const Tensor& out, const Tensor& self, int64_t num_samples, bool replacement = false, optional<Generator> generator = {}) { return write_to(out, "aten::multinomial.out", {self, num_samples, replacement, generator, out}, {"generator", "out"}); }
inline Tensor& multinomial_outf(const Tensor& self, int64_t num_samples, bool replacement, optional<Generator> generator, const Tensor& out) { return multinomial_out(out, self, num_samples, replacement, generator); }
inline Tensor multiply(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::multiply.Tensor", {self, other}); }
inline Tensor multiply(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::multiply.Scalar", {self, other}); }
inline Tensor& multiply_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::multiply.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& multiply_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return multiply_out(out, self, other); }
inline Tensor& multiply_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::multiply.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& multiply_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return multiply_out(out, self, other); }
inline Tensor& multiply_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::multiply_.Tensor", {self, other}); }
inline Tensor& multiply_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::multiply_.Scalar", {self, other}); }
inline Tensor mv(const Tensor& self, const Tensor& vec) { return operate<Tensor>("aten::mv.", {self, vec}); }
inline Tensor& mv_out(const Tensor& out, const Tensor& self, const Tensor& vec) { return write_to(out, "aten::mv.out", {self, vec, out}, {"out"}); }
inline Tensor& mv_outf(const Tensor& self, const Tensor& vec, const Tensor& out) { return mv_out(out, self, vec); }
inline Tensor mvlgamma(const Tensor& self, int64_t p) { return operate<Tensor>("aten::mvlgamma.", {self, p}); }
inline Tensor& mvlgamma_out(const Tensor& out, const Tensor& self, int64_t p) { return write_to(out, "aten::mvlgamma.out", {self, p, out}, {"out"}); }
inline Tensor& mvlgamma_outf(const Tensor& self, int64_t p, const Tensor& out) { return mvlgamma_out(out, self, p); }
inline Tensor& mvlgamma_(const Tensor& self, int64_t p) { return write_to(self, "aten::mvlgamma_.", {self, p}); }
inline Tensor nan_to_num(const Tensor& self, optional<double> nan = {}, optional<double> posinf = {}, optional<double> neginf = {}) { return operate<Tensor>("aten::nan_to_num.", {self, nan, posinf, neginf}); }
inline Tensor& nan_to_num_out(const Tensor& out, const Tensor& self, optional<double> nan = {}, optional<double> posinf = {}, optional<double> neginf = {}) { return write_to(out, "aten::nan_to_num.out", {self, nan, posinf, neginf, out}, {"out"}); }
inline Tensor& nan_to_num_outf(const Tensor& self, optional<double> nan, optional<double> posinf, optional<double> neginf, const Tensor& out) { return nan_to_num_out(out, self, nan, posinf, neginf); }
inline Tensor& nan_to_num_(const Tensor& self, optional<double> nan = {}, optional<double> posinf = {}, optional<double> neginf = {}) { return write_to(self, "aten::nan_to_num_.", {self, nan, posinf, neginf}); }
inline Tensor nanmean(const Tensor& self, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::nanmean.", {self, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& nanmean_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::nanmean.out", {self, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& nanmean_outf(const Tensor& self, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return nanmean_out(out, self, dim, keepdim, dtype); }
inline Tensor nanmedian(const Tensor& self) { return operate<Tensor>("aten::nanmedian.", {self}); }
inline std::tuple<Tensor, Tensor> nanmedian(const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::nanmedian.dim", {self, dim, keepdim}); }
inline std::tuple<Tensor, Tensor> nanmedian_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t dim, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::nanmedian.dim_values", {self, dim, keepdim, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> nanmedian_outf(const Tensor& self, int64_t dim, bool keepdim, const Tensor& values, const Tensor& indices) { return nanmedian_out(values, indices, self, dim, keepdim); }
inline Tensor& nanmedian_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::nanmedian.out", {self, out}, {"out"}); }
inline Tensor& nanmedian_outf(const Tensor& self, const Tensor& out) { return nanmedian_out(out, self); }
inline Tensor nanquantile(const Tensor& self, const Tensor& q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return operate<Tensor>("aten::nanquantile.", {self, q, dim, keepdim, interpolation}, {"interpolation"}); }
inline Tensor nanquantile(const Tensor& self, double q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return operate<Tensor>("aten::nanquantile.scalar", {self, q, dim, keepdim, interpolation}, {"interpolation"}); }
inline Tensor& nanquantile_out(const Tensor& out, const Tensor& self, const Tensor& q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return write_to(out, "aten::nanquantile.out", {self, q, dim, keepdim, interpolation, out}, {"interpolation", "out"}); }
inline Tensor& nanquantile_outf(const Tensor& self, const Tensor& q, optional<int64_t> dim, bool keepdim, std::string_view interpolation, const Tensor& out) { return nanquantile_out(out, self, q, dim, keepdim, interpolation); }
inline Tensor& nanquantile_out(const Tensor& out, const Tensor& self, double q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return write_to(out, "aten::nanquantile.scalar_out", {self, q, dim, keepdim, interpolation, out}, {"interpolation", "out"}); }
inline Tensor& nanquantile_outf(const Tensor& self, double q, optional<int64_t> dim, bool keepdim, std::string_view interpolation, const Tensor& out) { return nanquantile_out(out, self, q, dim, keepdim, interpolation); }
inline Tensor nansum(const Tensor& self, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::nansum.", {self, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& nansum_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::nansum.out", {self, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& nansum_outf(const Tensor& self, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return nansum_out(out, self, dim, keepdim, dtype); }
inline Tensor narrow(const Tensor& self, int64_t dim, int64_t start, int64_t length) { return operate<Tensor>("aten::narrow.", {self, dim, start, length}); }
inline Tensor narrow(const Tensor& self, int64_t dim, const Tensor& start, int64_t length) { return operate<Tensor>("aten::narrow.Tensor", {self, dim, start, length}); }
inline Tensor narrow_copy(const Tensor& self, int64_t dim, int64_t start, int64_t length) { return operate<Tensor>("aten::narrow_copy.", {self, dim, start, length}); }
inline Tensor& narrow_copy_out(const Tensor& out, const Tensor& self, int64_t dim, int64_t start, int64_t length) { return write_to(out, "aten::narrow_copy.out", {self, dim, start, length, out}, {"out"}); }
inline Tensor& narrow_copy_outf(const Tensor& self, int64_t dim, int64_t start, int64_t length, const Tensor& out) { return narrow_copy_out(out, self, dim, start, length); }
inline std::tuple<Tensor, Tensor, Tensor> native_batch_norm(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const optional<Tensor>& running_mean, const optional<Tensor>& running_var, bool training, double momentum, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::native_batch_norm.", {input, weight, bias, running_mean, running_var, training, momentum, eps}); }
inline Tensor native_channel_shuffle(const Tensor& self, int64_t groups) { return operate<Tensor>("aten::native_channel_shuffle.", {self, groups}); }
inline std::tuple<Tensor, Tensor> native_dropout(const Tensor& input, double p, optional<bool> train) { return operate<std::tuple<Tensor, Tensor>>("aten::native_dropout.", {input, p, train}); }
inline std::tuple<Tensor, Tensor, Tensor> native_group_norm(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, int64_t N, int64_t C, int64_t HxW, int64_t group, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::native_group_norm.", {input, weight, bias, N, C, HxW, group, eps}); }
inline std::tuple<Tensor, Tensor, Tensor> native_layer_norm(const Tensor& input, IntArrayRef normalized_shape, const optional<Tensor>& weight, const optional<Tensor>& bias, double eps) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::native_layer_norm.", {input, normalized_shape, weight, bias, eps}); }
inline Tensor ne(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::ne.Tensor", {self, other}); }
inline Tensor ne(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::ne.Scalar", {self, other}); }
inline Tensor& ne_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::ne.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& ne_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return ne_out(out, self, other); }
inline Tensor& ne_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::ne.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& ne_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return ne_out(out, self, other); }
inline Tensor& ne_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::ne_.Tensor", {self, other}); }
inline Tensor& ne_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::ne_.Scalar", {self, other}); }
inline Tensor neg(const Tensor& self) { return operate<Tensor>("aten::neg.", {self}); }
inline Tensor& neg_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::neg.out", {self, out}, {"out"}); }
inline Tensor& neg_outf(const Tensor& self, const Tensor& out) { return neg_out(out, self); }
inline Tensor& neg_(const Tensor& self) { return write_to(self, "aten::neg_.", {self}); }
inline Tensor negative(const Tensor& self) { return operate<Tensor>("aten::negative.", {self}); }
inline Tensor& negative_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::negative.out", {self, out}, {"out"}); }
inline Tensor& negative_outf(const Tensor& self, const Tensor& out) { return negative_out(out, self); }
inline Tensor& negative_(const Tensor& self) { return write_to(self, "aten::negative_.", {self}); }
inline Tensor new_empty(const Tensor& self, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::new_empty.", {self, size}); }
inline Tensor new_empty_strided(const Tensor& self, IntArrayRef size, IntArrayRef stride, TensorOptions options = {}) { return make_with(options, "aten::new_empty_strided.", {self, size, stride}); }
inline Tensor new_full(const Tensor& self, IntArrayRef size, const Scalar& fill_value, TensorOptions options = {}) { return make_with(options, "aten::new_full.", {self, size, fill_value}); }
inline Tensor new_ones(const Tensor& self, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::new_ones.", {self, size}); }
inline Tensor new_zeros(const Tensor& self, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::new_zeros.", {self, size}); }
inline Tensor nextafter(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::nextafter.", {self, other}); }
inline Tensor& nextafter_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::nextafter.out", {self, other, out}, {"out"}); }
inline Tensor& nextafter_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return nextafter_out(out, self, other); }
inline Tensor& nextafter_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::nextafter_.", {self, other}); }
inline Tensor nll_loss(const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) { return operate<Tensor>("aten::nll_loss.", {self, target, weight, reduction, ignore_index}); }
inline Tensor& nll_loss_out(const Tensor& out, const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) { return write_to(out, "aten::nll_loss.out", {self, target, weight, reduction, ignore_index, out}, {"out"}); }
inline Tensor& nll_loss_outf(const Tensor& self, const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index, const Tensor& out) { return nll_loss_out(out, self, target, weight, reduction, ignore_index); }
inline Tensor nll_loss2d(const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) { return operate<Tensor>("aten::nll_loss2d.", {self, target, weight, reduction, ignore_index}); }
inline Tensor& nll_loss2d_out(const Tensor& out, const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) { return write_to(out, "aten::nll_loss2d.out", {self, target, weight, reduction, ignore_index, out}, {"out"}); }
inline Tensor& nll_loss2d_outf(const Tensor& self, const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index, const Tensor& out) { return nll_loss2d_out(out, self, target, weight, reduction, ignore_index); }
inline std::tuple<Tensor, Tensor> nll_loss2d_forward(const Tensor& self, const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index) { return operate<std::tuple<Tensor, Tensor>>("aten::nll_loss2d_forward", {self, target, weight, reduction, ignore_index}); }
inline std::tuple<Tensor, Tensor> nll_loss_forward(const Tensor& self, const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index) { return operate<std::tuple<Tensor, Tensor>>("aten::nll_loss_forward", {self, target, weight, reduction, ignore_index}); }
inline Tensor nll_loss_nd(const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) { return operate<Tensor>("aten::nll_loss_nd.", {self, target, weight, reduction, ignore_index}); }
inline Tensor& nll_loss_nd_out(const Tensor& out, const Tensor& self, const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) { return write_to(out, "aten::nll_loss_nd.out", {self, target, weight, reduction, ignore_index, out}, {"out"}); }
inline Tensor& nll_loss_nd_outf(const Tensor& self, const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index, const Tensor& out) { return nll_loss_nd_out(out, self, target, weight, reduction, ignore_index); }
inline Tensor nonzero(const Tensor& self) { return operate<Tensor>("aten::nonzero.", {self}); }
inline Tensor& nonzero_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::nonzero.out", {self, out}, {"out"}); }
inline Tensor& nonzero_outf(const Tensor& self, const Tensor& out) { return nonzero_out(out, self); }
inline std::vector<Tensor> nonzero_numpy(const Tensor& self) { return operate<std::vector<Tensor>>("aten::nonzero_numpy.", {self}); }
inline Tensor nonzero_static(const Tensor& self, int64_t size, int64_t fill_value = -1) { return operate<Tensor>("aten::nonzero_static", {self, size, fill_value}, {"size", "fill_value"}); }
inline Tensor norm(const Tensor& self, const Scalar& p = 2) { return operate<Tensor>("aten::norm.Scalar", {self, p}); }
inline Tensor norm(const Tensor& self, const optional<Scalar>& p, IntArrayRef dim, bool keepdim = false) { return operate<Tensor>("aten::norm.ScalarOpt_dim", {self, p, dim, keepdim}); }
inline Tensor norm(const Tensor& self, const optional<Scalar>& p, IntArrayRef dim, bool keepdim, ScalarType dtype) { return operate<Tensor>("aten::norm.ScalarOpt_dim_dtype", {self, p, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor norm(const Tensor& self, const optional<Scalar>& p, ScalarType dtype) { return operate<Tensor>("aten::norm.ScalarOpt_dtype", {self, p, dtype}, {"dtype"}); }
inline Tensor& norm_out(const Tensor& out, const Tensor& self, const Scalar& p = 2) { return write_to(out, "aten::norm.Scalar_out", {self, p, out}, {"out"}); }
inline Tensor& norm_outf(const Tensor& self, const Scalar& p, const Tensor& out) { return norm_out(out, self, p); }
inline Tensor& norm_out(const Tensor& out, const Tensor& self, const optional<Scalar>& p, IntArrayRef dim, bool keepdim = false) { return write_to(out, "aten::norm.ScalarOpt_dim_out", {self, p, dim, keepdim, out}, {"out"}); }
inline Tensor& norm_outf(const Tensor& self, const optional<Scalar>& p, IntArrayRef dim, bool keepdim, const Tensor& out) { return norm_out(out, self, p, dim, keepdim); }
inline Tensor& norm_out(const Tensor& out, const Tensor& self, const optional<Scalar>& p, IntArrayRef dim, bool keepdim, ScalarType dtype) { return write_to(out, "aten::norm.ScalarOpt_dim_dtype_out", {self, p, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& norm_outf(const Tensor& self, const optional<Scalar>& p, IntArrayRef dim, bool keepdim, ScalarType dtype, const Tensor& out) { return norm_out(out, self, p, dim, keepdim, dtype); }
inline Tensor& norm_out(const Tensor& out, const Tensor& self, const optional<Scalar>& p, ScalarType dtype) { return write_to(out, "aten::norm.ScalarOpt_dtype_out", {self, p, dtype, out}, {"dtype", "out"}); }
inline Tensor& norm_outf(const Tensor& self, const optional<Scalar>& p, ScalarType dtype, const Tensor& out) { return norm_out(out, self, p, dtype); }
inline Tensor norm_except_dim(const Tensor& v, int64_t pow = 2, int64_t dim = 0) { return operate<Tensor>("aten::norm_except_dim", {v, pow, dim}); }
inline Tensor normal(double mean, double std, IntArrayRef size, optional<Generator> generator = {}, TensorOptions options = {}) { return make_with(options, "aten::normal.float_float", {mean, std, size, generator}, {"generator"}); }
inline Tensor normal(const Tensor& mean, double std = 1.0, optional<Generator> generator = {}) { return operate<Tensor>("aten::normal.Tensor_float", {mean, std, generator}, {"generator"}); }
inline Tensor normal(double mean, const Tensor& std, optional<Generator> generator = {}) { return operate<Tensor>("aten::normal.float_Tensor", {mean, std, generator}, {"generator"}); }
inline Tensor normal(const Tensor& mean, const Tensor& std, optional<Generator> generator = {}) { return operate<Tensor>("aten::normal.Tensor_Tensor", {mean, std, generator}, {"generator"}); }
inline Tensor& normal_out(const Tensor& out, const Tensor& mean, double std = 1.0, optional<Generator> generator = {}) { return write_to(out, "aten::normal.Tensor_float_out", {mean, std, generator, out}, {"generator", "out"}); }
inline Tensor& normal_outf(const Tensor& mean, double std, optional<Generator> generator, const Tensor& out) { return normal_out(out, mean, std, generator); }
inline Tensor& normal_out(const Tensor& out, double mean, const Tensor& std, optional<Generator> generator = {}) { return write_to(out, "aten::normal.float_Tensor_out", {mean, std, generator, out}, {"generator", "out"}); }
inline Tensor& normal_outf(double mean, const Tensor& std, optional<Generator> generator, const Tensor& out) { return normal_out(out, mean, std, generator); }
inline Tensor& normal_out(const Tensor& out, const Tensor& mean, const Tensor& std, optional<Generator> generator = {}) { return write_to(out, "aten::normal.Tensor_Tensor_out", {mean, std, generator, out}, {"generator", "out"}); }
inline Tensor& normal_outf(const Tensor& mean, const Tensor& std, optional<Generator> generator, const Tensor& out) { return normal_out(out, mean, std, generator); }
inline Tensor& normal_(const Tensor& self, double mean = 0.0, double std = 1.0, optional<Generator> generator = {}) { return write_to(self, "aten::normal_.", {self, mean, std, generator}, {"generator"}); }
inline Tensor normal_functional(const Tensor& self, double mean = 0.0, double std = 1.0, optional<Generator> generator = {}) { return operate<Tensor>("aten::normal_functional.", {self, mean, std, generator}, {"generator"}); }
inline Tensor not_equal(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::not_equal.Tensor", {self, other}); }
inline Tensor not_equal(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::not_equal.Scalar", {self, other}); }
inline Tensor& not_equal_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::not_equal.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& not_equal_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return not_equal_out(out, self, other); }
inline Tensor& not_equal_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::not_equal.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& not_equal_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return not_equal_out(out, self, other); }
inline Tensor& not_equal_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::not_equal_.Tensor", {self, other}); }
inline Tensor& not_equal_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::not_equal_.Scalar", {self, other}); }
inline Tensor nuclear_norm(const Tensor& self, bool keepdim = false) { return operate<Tensor>("aten::nuclear_norm.", {self, keepdim}); }
inline Tensor nuclear_norm(const Tensor& self, IntArrayRef dim, bool keepdim = false) { return operate<Tensor>("aten::nuclear_norm.dim", {self, dim, keepdim}); }
inline Tensor& nuclear_norm_out(const Tensor& out, const Tensor& self, bool keepdim = false) { return write_to(out, "aten::nuclear_norm.out", {self, keepdim, out}, {"out"}); }
inline Tensor& nuclear_norm_outf(const Tensor& self, bool keepdim, const Tensor& out) { return nuclear_norm_out(out, self, keepdim); }
inline Tensor& nuclear_norm_out(const Tensor& out, const Tensor& self, IntArrayRef dim, bool keepdim = false) { return write_to(out, "aten::nuclear_norm.dim_out", {self, dim, keepdim, out}, {"out"}); }
inline Tensor& nuclear_norm_outf(const Tensor& self, IntArrayRef dim, bool keepdim, const Tensor& out) { return nuclear_norm_out(out, self, dim, keepdim); }
inline Tensor numpy_T(const Tensor& self) { return operate<Tensor>("aten::numpy_T.", {self}); }
inline Tensor one_hot(const Tensor& self, int64_t num_classes = -1) { return operate<Tensor>("aten::one_hot.", {self, num_classes}); }
inline Tensor ones(IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::ones.", {size}); }
inline Tensor& ones_out(const Tensor& out, IntArrayRef size) { return write_to(out, "aten::ones.out", {size, out}, {"out"}); }
inline Tensor& ones_outf(IntArrayRef size, const Tensor& out) { return ones_out(out, size); }
inline Tensor ones_like(const Tensor& self, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::ones_like.", {self, memory_format}, {"memory_format"}); }
inline Tensor orgqr(const Tensor& self, const Tensor& input2) { return operate<Tensor>("aten::orgqr.", {self, input2}); }
inline Tensor& orgqr_out(const Tensor& out, const Tensor& self, const Tensor& input2) { return write_to(out, "aten::orgqr.out", {self, input2, out}, {"out"}); }
inline Tensor& orgqr_outf(const Tensor& self, const Tensor& input2, const Tensor& out) { return orgqr_out(out, self, input2); }
inline Tensor ormqr(const Tensor& self, const Tensor& input2, const Tensor& input3, bool left = true, bool transpose = false) { return operate<Tensor>("aten::ormqr.", {self, input2, input3, left, transpose}); }
inline Tensor& ormqr_out(const Tensor& out, const Tensor& self, const Tensor& input2, const Tensor& input3, bool left = true, bool transpose = false) { return write_to(out, "aten::ormqr.out", {self, input2, input3, left, transpose, out}, {"out"}); }
inline Tensor& ormqr_outf(const Tensor& self, const Tensor& input2, const Tensor& input3, bool left, bool transpose, const Tensor& out) { return ormqr_out(out, self, input2, input3, left, transpose); }
inline Tensor outer(const Tensor& self, const Tensor& vec2) { return operate<Tensor>("aten::outer.", {self, vec2}); }
inline Tensor& outer_out(const Tensor& out, const Tensor& self, const Tensor& vec2) { return write_to(out, "aten::outer.out", {self, vec2, out}, {"out"}); }
inline Tensor& outer_outf(const Tensor& self, const Tensor& vec2, const Tensor& out) { return outer_out(out, self, vec2); }
inline Tensor pad(const Tensor& self, IntArrayRef pad, std::string_view mode = "constant", optional<double> value = {}) { return operate<Tensor>("aten::pad.", {self, pad, mode, value}); }
inline Tensor pad_sequence(TensorList sequences, bool batch_first = false, double padding_value = 0.0, std::string_view padding_side = "right") { return operate<Tensor>("aten::pad_sequence.", {sequences, batch_first, padding_value, padding_side}); }
inline Tensor pairwise_distance(const Tensor& x1, const Tensor& x2, double p = 2.0, double eps = 1e-06, bool keepdim = false) { return operate<Tensor>("aten::pairwise_distance.", {x1, x2, p, eps, keepdim}); }
inline Tensor pdist(const Tensor& self, double p = 2.0) { return operate<Tensor>("aten::pdist.", {self, p}); }
inline Tensor permute(const Tensor& self, IntArrayRef dims) { return operate<Tensor>("aten::permute.", {self, dims}); }
inline Tensor permute_copy(const Tensor& self, IntArrayRef dims) { return operate<Tensor>("aten::permute_copy.", {self, dims}); }
inline Tensor pin_memory(const Tensor& self, optional<Device> device = {}) { return operate<Tensor>("aten::pin_memory", {self, device}); }
inline Tensor pinverse(const Tensor& self, double rcond = 1e-15) { return operate<Tensor>("aten::pinverse.", {self, rcond}); }
inline Tensor pixel_shuffle(const Tensor& self, int64_t upscale_factor) { return operate<Tensor>("aten::pixel_shuffle.", {self, upscale_factor}); }
inline Tensor pixel_unshuffle(const Tensor& self, int64_t downscale_factor) { return operate<Tensor>("aten::pixel_unshuffle.", {self, downscale_factor}); }
inline Tensor poisson(const Tensor& self, optional<Generator> generator = {}) { return operate<Tensor>("aten::poisson.", {self, generator}, {"generator"}); }
inline Tensor& poisson_out(const Tensor& out, const Tensor& self, optional<Generator> generator = {}) { return write_to(out, "aten::poisson.out", {self, generator, out}, {"generator", "out"}); }
inline Tensor& poisson_outf(const Tensor& self, optional<Generator> generator, const Tensor& out) { return poisson_out(out, self, generator); }
inline Tensor poisson_nll_loss(const Tensor& input, const Tensor& target, bool log_input, bool full, double eps, int64_t reduction) { return operate<Tensor>("aten::poisson_nll_loss.", {input, target, log_input, full, eps, reduction}); }
inline Tensor polar(const Tensor& abs, const Tensor& angle) { return operate<Tensor>("aten::polar.", {abs, angle}); }
inline Tensor& polar_out(const Tensor& out, const Tensor& abs, const Tensor& angle) { return write_to(out, "aten::polar.out", {abs, angle, out}, {"out"}); }
inline Tensor& polar_outf(const Tensor& abs, const Tensor& angle, const Tensor& out) { return polar_out(out, abs, angle); }
inline Tensor polygamma(int64_t n, const Tensor& self) { return operate<Tensor>("aten::polygamma.", {n, self}); }
inline Tensor polygamma(const Tensor& self, int64_t n) { return operate<Tensor>("aten::polygamma.method", {self, n}); }
inline Tensor& polygamma_out(const Tensor& out, int64_t n, const Tensor& self) { return write_to(out, "aten::polygamma.out", {n, self, out}, {"out"}); }
inline Tensor& polygamma_outf(int64_t n, const Tensor& self, const Tensor& out) { return polygamma_out(out, n, self); }
inline Tensor& polygamma_(const Tensor& self, int64_t n) { return write_to(self, "aten::polygamma_.method", {self, n}); }
inline Tensor positive(const Tensor& self) { return operate<Tensor>("aten::positive.", {self}); }
inline Tensor pow(const Tensor& self, const Tensor& exponent) { return operate<Tensor>("aten::pow.Tensor_Tensor", {self, exponent}); }
inline Tensor pow(const Tensor& self, const Scalar& exponent) { return operate<Tensor>("aten::pow.Tensor_Scalar", {self, exponent}); }
inline Tensor pow(const Scalar& self, const Tensor& exponent) { return operate<Tensor>("aten::pow.Scalar", {self, exponent}); }
inline Tensor& pow_out(const Tensor& out, const Tensor& self, const Tensor& exponent) { return write_to(out, "aten::pow.Tensor_Tensor_out", {self, exponent, out}, {"out"}); }
inline Tensor& pow_outf(const Tensor& self, const Tensor& exponent, const Tensor& out) { return pow_out(out, self, exponent); }
inline Tensor& pow_out(const Tensor& out, const Tensor& self, const Scalar& exponent) { return write_to(out, "aten::pow.Tensor_Scalar_out", {self, exponent, out}, {"out"}); }
inline Tensor& pow_outf(const Tensor& self, const Scalar& exponent, const Tensor& out) { return pow_out(out, self, exponent); }
inline Tensor& pow_out(const Tensor& out, const Scalar& self, const Tensor& exponent) { return write_to(out, "aten::pow.Scalar_out", {self, exponent, out}, {"out"}); }
inline Tensor& pow_outf(const Scalar& self, const Tensor& exponent, const Tensor& out) { return pow_out(out, self, exponent); }
inline Tensor& pow_(const Tensor& self, const Tensor& exponent) { return write_to(self, "aten::pow_.Tensor_Tensor", {self, exponent}); }
inline Tensor& pow_(const Tensor& self, const Scalar& exponent) { return write_to(self, "aten::pow_.Tensor_Scalar", {self, exponent}); }
inline Tensor prelu(const Tensor& self, const Tensor& weight) { return operate<Tensor>("aten::prelu.", {self, weight}); }
inline Tensor prod(const Tensor& self, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::prod.", {self, dtype}, {"dtype"}); }
inline Tensor prod(const Tensor& self, int64_t dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::prod.dim_int", {self, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& prod_out(const Tensor& out, const Tensor& self, optional<ScalarType> dtype = {}) { return write_to(out, "aten::prod.out", {self, dtype, out}, {"dtype", "out"}); }
inline Tensor& prod_outf(const Tensor& self, optional<ScalarType> dtype, const Tensor& out) { return prod_out(out, self, dtype); }
inline Tensor& prod_out(const Tensor& out, const Tensor& self, int64_t dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::prod.dim_int_out", {self, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& prod_outf(const Tensor& self, int64_t dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return prod_out(out, self, dim, keepdim, dtype); }
inline Tensor put(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate = false) { return operate<Tensor>("aten::put.", {self, index, source, accumulate}); }
inline Tensor& put_out(const Tensor& out, const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate = false) { return write_to(out, "aten::put.out", {self, index, source, accumulate, out}, {"out"}); }
inline Tensor& put_outf(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate, const Tensor& out) { return put_out(out, self, index, source, accumulate); }
inline Tensor& put_(const Tensor& self, const Tensor& index, const Tensor& source, bool accumulate = false) { return write_to(self, "aten::put_.", {self, index, source, accumulate}); }
inline int64_t q_per_channel_axis(const Tensor& self) { return operate<int64_t>("aten::q_per_channel_axis.", {self}); }
inline Tensor q_per_channel_scales(const Tensor& self) { return operate<Tensor>("aten::q_per_channel_scales.", {self}); }
inline Tensor q_per_channel_zero_points(const Tensor& self) { return operate<Tensor>("aten::q_per_channel_zero_points.", {self}); }
inline double q_scale(const Tensor& self) { return operate<double>("aten::q_scale.", {self}); }
inline int64_t q_zero_point(const Tensor& self) { return operate<int64_t>("aten::q_zero_point.", {self}); }
inline std::tuple<Tensor, Tensor> qr(const Tensor& self, bool some = true) { return operate<std::tuple<Tensor, Tensor>>("aten::qr.", {self, some}); }
inline std::tuple<Tensor, Tensor> qr_out(const Tensor& Q, const Tensor& R, const Tensor& self, bool some = true) { return operate<std::tuple<Tensor, Tensor>>("aten::qr.out", {self, some, Q, R}, {"Q", "R"}); }
inline std::tuple<Tensor, Tensor> qr_outf(const Tensor& self, bool some, const Tensor& Q, const Tensor& R) { return qr_out(Q, R, self, some); }
inline int64_t qscheme(const Tensor& self) { return operate<int64_t>("aten::qscheme.", {self}); }
inline Tensor quantile(const Tensor& self, const Tensor& q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return operate<Tensor>("aten::quantile.", {self, q, dim, keepdim, interpolation}, {"interpolation"}); }
inline Tensor quantile(const Tensor& self, double q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return operate<Tensor>("aten::quantile.scalar", {self, q, dim, keepdim, interpolation}, {"interpolation"}); }
inline Tensor& quantile_out(const Tensor& out, const Tensor& self, const Tensor& q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return write_to(out, "aten::quantile.out", {self, q, dim, keepdim, interpolation, out}, {"interpolation", "out"}); }
inline Tensor& quantile_outf(const Tensor& self, const Tensor& q, optional<int64_t> dim, bool keepdim, std::string_view interpolation, const Tensor& out) { return quantile_out(out, self, q, dim, keepdim, interpolation); }
inline Tensor& quantile_out(const Tensor& out, const Tensor& self, double q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") { return write_to(out, "aten::quantile.scalar_out", {self, q, dim, keepdim, interpolation, out}, {"interpolation", "out"}); }
inline Tensor& quantile_outf(const Tensor& self, double q, optional<int64_t> dim, bool keepdim, std::string_view interpolation, const Tensor& out) { return quantile_out(out, self, q, dim, keepdim, interpolation); }
inline Tensor quantize_per_channel(const Tensor& self, const Tensor& scales, const Tensor& zero_points, int64_t axis, ScalarType dtype) { return operate<Tensor>("aten::quantize_per_channel.", {self, scales, zero_points, axis, dtype}); }
inline Tensor quantize_per_tensor(const Tensor& self, double scale, int64_t zero_point, ScalarType dtype) { return operate<Tensor>("aten::quantize_per_tensor.", {self, scale, zero_point, dtype}); }
inline Tensor quantize_per_tensor(const Tensor& self, const Tensor& scale, const Tensor& zero_point, ScalarType dtype) { return operate<Tensor>("aten::quantize_per_tensor.tensor_qparams", {self, scale, zero_point, dtype}); }
inline std::vector<Tensor> quantize_per_tensor(TensorList tensors, const Tensor& scales, const Tensor& zero_points, ScalarType dtype) { return operate<std::vector<Tensor>>("aten::quantize_per_tensor.tensors", {tensors, scales, zero_points, dtype}); }
inline Tensor quantize_per_tensor_dynamic(const Tensor& self, ScalarType dtype, bool reduce_range) { return operate<Tensor>("aten::quantize_per_tensor_dynamic.", {self, dtype, reduce_range}); }
inline Tensor quantized_batch_norm(const Tensor& input, const optional<Tensor>& weight, const optional<Tensor>& bias, const Tensor& mean, const Tensor& var, double eps, double output_scale, int64_t output_zero_point) { return operate<Tensor>("aten::quantized_batch_norm", {input, weight, bias, mean, var, eps, output_scale, output_zero_point}); }
inline Tensor quantized_gru_cell(const Tensor& input, const Tensor& hx, const Tensor& w_ih, const Tensor& w_hh, const Tensor& b_ih, const Tensor& b_hh, const Tensor& packed_ih, const Tensor& packed_hh, const Tensor& col_offsets_ih, const Tensor& col_offsets_hh, const Scalar& scale_ih, const Scalar& scale_hh, const Scalar& zero_point_ih, const Scalar& zero_point_hh) { return operate<Tensor>("aten::quantized_gru_cell", {input, hx, w_ih, w_hh, b_ih, b_hh, packed_ih, packed_hh, col_offsets_ih, col_offsets_hh, scale_ih, scale_hh, zero_point_ih, zero_point_hh}); }
inline std::tuple<Tensor, Tensor> quantized_lstm_cell(const Tensor& input, TensorList hx, const Tensor& w_ih, const Tensor& w_hh, const Tensor& b_ih, const Tensor& b_hh, const Tensor& packed_ih, const Tensor& packed_hh, const Tensor& col_offsets_ih, const Tensor& col_offsets_hh, const Scalar& scale_ih, const Scalar& scale_hh, const Scalar& zero_point_ih, const Scalar& zero_point_hh) { return operate<std::tuple<Tensor, Tensor>>("aten::quantized_lstm_cell", {input, hx, w_ih, w_hh, b_ih, b_hh, packed_ih, packed_hh, col_offsets_ih, col_offsets_hh, scale_ih, scale_hh, zero_point_ih, zero_point_hh}); }
inline Tensor quantized_max_pool1d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) { return operate<Tensor>("aten::quantized_max_pool1d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline Tensor quantized_max_pool2d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) { return operate<Tensor>("aten::quantized_max_pool2d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline Tensor quantized_max_pool3d(const Tensor& self, IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) { return operate<Tensor>("aten::quantized_max_pool3d.", {self, kernel_size, stride, padding, dilation, ceil_mode}); }
inline Tensor quantized_rnn_relu_cell(const Tensor& input, const Tensor& hx, const Tensor& w_ih, const Tensor& w_hh, const Tensor& b_ih, const Tensor& b_hh, const Tensor& packed_ih, const Tensor& packed_hh, const Tensor& col_offsets_ih, const Tensor& col_offsets_hh, const Scalar& scale_ih, const Scalar& scale_hh, const Scalar& zero_point_ih, const Scalar& zero_point_hh) { return operate<Tensor>("aten::quantized_rnn_relu_cell", {input, hx, w_ih, w_hh, b_ih, b_hh, packed_ih, packed_hh, col_offsets_ih, col_offsets_hh, scale_ih, scale_hh, zero_point_ih, zero_point_hh}); }
inline Tensor quantized_rnn_tanh_cell(const Tensor& input, const Tensor& hx, const Tensor& w_ih, const Tensor& w_hh, const Tensor& b_ih, const Tensor& b_hh, const Tensor& packed_ih, const Tensor& packed_hh, const Tensor& col_offsets_ih, const Tensor& col_offsets_hh, const Scalar& scale_ih, const Scalar& scale_hh, const Scalar& zero_point_ih, const Scalar& zero_point_hh) { return operate<Tensor>("aten::quantized_rnn_tanh_cell", {input, hx, w_ih, w_hh, b_ih, b_hh, packed_ih, packed_hh, col_offsets_ih, col_offsets_hh, scale_ih, scale_hh, zero_point_ih, zero_point_hh}); }
inline Tensor rad2deg(const Tensor& self) { return operate<Tensor>("aten::rad2deg.", {self}); }
inline Tensor& rad2deg_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::rad2deg.out", {self, out}, {"out"}); }
inline Tensor& rad2deg_outf(const Tensor& self, const Tensor& out) { return rad2deg_out(out, self); }
inline Tensor& rad2deg_(const Tensor& self) { return write_to(self, "aten::rad2deg_.", {self}); }
inline Tensor rand(IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::rand.", {size}); }
inline Tensor rand(IntArrayRef size, optional<Generator> generator, TensorOptions options = {}) { return make_with(options, "aten::rand.generator", {size, generator}, {"generator"}); }
inline Tensor& rand_out(const Tensor& out, IntArrayRef size) { return write_to(out, "aten::rand.out", {size, out}, {"out"}); }
inline Tensor& rand_outf(IntArrayRef size, const Tensor& out) { return rand_out(out, size); }
inline Tensor& rand_out(const Tensor& out, IntArrayRef size, optional<Generator> generator) { return write_to(out, "aten::rand.generator_out", {size, generator, out}, {"generator", "out"}); }
inline Tensor& rand_outf(IntArrayRef size, optional<Generator> generator, const Tensor& out) { return rand_out(out, size, generator); }
inline Tensor rand_like(const Tensor& self, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::rand_like.", {self, memory_format}, {"memory_format"}); }
inline Tensor rand_like(const Tensor& self, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::rand_like.generator", {self, generator, memory_format}, {"generator", "memory_format"}); }
inline Tensor randint(int64_t high, IntArrayRef size, TensorOptions options = kLong) { return make_with(options.dtype(options.dtype()), "aten::randint.", {high, size}); }
inline Tensor randint(int64_t high, IntArrayRef size, optional<Generator> generator, TensorOptions options = kLong) { return make_with(options.dtype(options.dtype()), "aten::randint.generator", {high, size, generator}, {"generator"}); }
inline Tensor randint(int64_t low, int64_t high, IntArrayRef size, TensorOptions options = kLong) { return make_with(options.dtype(options.dtype()), "aten::randint.low", {low, high, size}); }
inline Tensor randint(int64_t low, int64_t high, IntArrayRef size, optional<Generator> generator, TensorOptions options = kLong) { return make_with(options.dtype(options.dtype()), "aten::randint.low_generator", {low, high, size, generator}, {"generator"}); }
inline Tensor& randint_out(const Tensor& out, int64_t high, IntArrayRef size) { return write_to(out, "aten::randint.out", {high, size, out}, {"out"}); }
inline Tensor& randint_outf(int64_t high, IntArrayRef size, const Tensor& out) { return randint_out(out, high, size); }
inline Tensor& randint_out(const Tensor& out, int64_t high, IntArrayRef size, optional<Generator> generator) { return write_to(out, "aten::randint.generator_out", {high, size, generator, out}, {"generator", "out"}); }
inline Tensor& randint_outf(int64_t high, IntArrayRef size, optional<Generator> generator, const Tensor& out) { return randint_out(out, high, size, generator); }
inline Tensor& randint_out(const Tensor& out, int64_t low, int64_t high, IntArrayRef size) { return write_to(out, "aten::randint.low_out", {low, high, size, out}, {"out"}); }
inline Tensor& randint_outf(int64_t low, int64_t high, IntArrayRef size, const Tensor& out) { return randint_out(out, low, high, size); }
inline Tensor& randint_out(const Tensor& out, int64_t low, int64_t high, IntArrayRef size, optional<Generator> generator) { return write_to(out, "aten::randint.low_generator_out", {low, high, size, generator, out}, {"generator", "out"}); }
inline Tensor& randint_outf(int64_t low, int64_t high, IntArrayRef size, optional<Generator> generator, const Tensor& out) { return randint_out(out, low, high, size, generator); }
inline Tensor randint_like(const Tensor& self, int64_t high, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randint_like.", {self, high, memory_format}, {"memory_format"}); }
inline Tensor randint_like(const Tensor& self, int64_t high, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randint_like.generator", {self, high, generator, memory_format}, {"generator", "memory_format"}); }
inline Tensor randint_like(const Tensor& self, const Tensor& high, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randint_like.Tensor", {self, high, memory_format}, {"memory_format"}); }
inline Tensor randint_like(const Tensor& self, const Tensor& high, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randint_like.Tensor_generator", {self, high, generator, memory_format}, {"generator", "memory_format"}); }
inline Tensor randint_like(const Tensor& self, int64_t low, int64_t high, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randint_like.low_dtype", {self, low, high, memory_format}, {"memory_format"}); }
inline Tensor randint_like(const Tensor& self, int64_t low, int64_t high, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randint_like.low_generator_dtype", {self, low, high, generator, memory_format}, {"generator", "memory_format"}); }
inline Tensor randn(IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::randn.", {size}); }
inline Tensor randn(IntArrayRef size, optional<Generator> generator, TensorOptions options = {}) { return make_with(options, "aten::randn.generator", {size, generator}, {"generator"}); }
inline Tensor& randn_out(const Tensor& out, IntArrayRef size) { return write_to(out, "aten::randn.out", {size, out}, {"out"}); }
inline Tensor& randn_outf(IntArrayRef size, const Tensor& out) { return randn_out(out, size); }
inline Tensor& randn_out(const Tensor& out, IntArrayRef size, optional<Generator> generator) { return write_to(out, "aten::randn.generator_out", {size, generator, out}, {"generator", "out"}); }
inline Tensor& randn_outf(IntArrayRef size, optional<Generator> generator, const Tensor& out) { return randn_out(out, size, generator); }
inline Tensor randn_like(const Tensor& self, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randn_like.", {self, memory_format}, {"memory_format"}); }
inline Tensor randn_like(const Tensor& self, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::randn_like.generator", {self, generator, memory_format}, {"generator", "memory_format"}); }
inline Tensor& random_(const Tensor& self, int64_t from, optional<int64_t> to, optional<Generator> generator = {}) { return write_to(self, "aten::random_.from", {self, from, to, generator}, {"generator"}); }
inline Tensor& random_(const Tensor& self, int64_t to, optional<Generator> generator = {}) { return write_to(self, "aten::random_.to", {self, to, generator}, {"generator"}); }
inline Tensor& random_(const Tensor& self, optional<Generator> generator = {}) { return write_to(self, "aten::random_.", {self, generator}, {"generator"}); }
inline Tensor randperm(int64_t n, TensorOptions options = kLong) { return make_with(options, "aten::randperm.", {n}); }
inline Tensor randperm(int64_t n, optional<Generator> generator, TensorOptions options = kLong) { return make_with(options, "aten::randperm.generator", {n, generator}, {"generator"}); }
inline Tensor& randperm_out(const Tensor& out, int64_t n) { return write_to(out, "aten::randperm.out", {n, out}, {"out"}); }
inline Tensor& randperm_outf(int64_t n, const Tensor& out) { return randperm_out(out, n); }
inline Tensor& randperm_out(const Tensor& out, int64_t n, optional<Generator> generator) { return write_to(out, "aten::randperm.generator_out", {n, generator, out}, {"generator", "out"}); }
inline Tensor& randperm_outf(int64_t n, optional<Generator> generator, const Tensor& out) { return randperm_out(out, n, generator); }
inline Tensor range(const Scalar& start, const Scalar& end, const Scalar& step = 1, TensorOptions options = {}) { return make_with(options, "aten::range", {start, end, step}); }
inline Tensor ravel(const Tensor& self) { return operate<Tensor>("aten::ravel.", {self}); }
inline Tensor real(const Tensor& self) { return operate<Tensor>("aten::real.", {self}); }
inline Tensor reciprocal(const Tensor& self) { return operate<Tensor>("aten::reciprocal.", {self}); }
inline Tensor& reciprocal_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::reciprocal.out", {self, out}, {"out"}); }
inline Tensor& reciprocal_outf(const Tensor& self, const Tensor& out) { return reciprocal_out(out, self); }
inline Tensor& reciprocal_(const Tensor& self) { return write_to(self, "aten::reciprocal_.", {self}); }
inline Tensor reflection_pad1d(const Tensor& self, IntArrayRef padding) { return operate<Tensor>("aten::reflection_pad1d.", {self, padding}); }
inline Tensor& reflection_pad1d_out(const Tensor& out, const Tensor& self, IntArrayRef padding) { return write_to(out, "aten::reflection_pad1d.out", {self, padding, out}, {"out"}); }
inline Tensor& reflection_pad1d_outf(const Tensor& self, IntArrayRef padding, const Tensor& out) { return reflection_pad1d_out(out, self, padding); }
inline Tensor reflection_pad2d(const Tensor& self, IntArrayRef padding) { return operate<Tensor>("aten::reflection_pad2d.", {self, padding}); }
inline Tensor& reflection_pad2d_out(const Tensor& out, const Tensor& self, IntArrayRef padding) { return write_to(out, "aten::reflection_pad2d.out", {self, padding, out}, {"out"}); }
inline Tensor& reflection_pad2d_outf(const Tensor& self, IntArrayRef padding, const Tensor& out) { return reflection_pad2d_out(out, self, padding); }
inline Tensor reflection_pad3d(const Tensor& self, IntArrayRef padding) { return operate<Tensor>("aten::reflection_pad3d.", {self, padding}); }
inline Tensor& reflection_pad3d_out(const Tensor& out, const Tensor& self, IntArrayRef padding) { return write_to(out, "aten::reflection_pad3d.out", {self, padding, out}, {"out"}); }
inline Tensor& reflection_pad3d_outf(const Tensor& self, IntArrayRef padding, const Tensor& out) { return reflection_pad3d_out(out, self, padding); }
inline Tensor relu(const Tensor& self) { return operate<Tensor>("aten::relu.", {self}); }
inline Tensor& relu_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::relu.out", {self, out}, {"out"}); }
inline Tensor& relu_outf(const Tensor& self, const Tensor& out) { return relu_out(out, self); }
inline Tensor relu6(const Tensor& self) { return operate<Tensor>("aten::relu6.", {self}); }
inline Tensor& relu6_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::relu6.out", {self, out}, {"out"}); }
inline Tensor& relu6_outf(const Tensor& self, const Tensor& out) { return relu6_out(out, self); }
inline Tensor& relu6_(const Tensor& self) { return write_to(self, "aten::relu6_.", {self}); }
inline Tensor& relu_(const Tensor& self) { return write_to(self, "aten::relu_.", {self}); }
inline Tensor remainder(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::remainder.Tensor", {self, other}); }
inline Tensor remainder(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::remainder.Scalar", {self, other}); }
inline Tensor remainder(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::remainder.Scalar_Tensor", {self, other}); }
inline Tensor& remainder_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::remainder.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& remainder_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return remainder_out(out, self, other); }
inline Tensor& remainder_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::remainder.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& remainder_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return remainder_out(out, self, other); }
inline Tensor& remainder_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::remainder.Scalar_Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& remainder_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return remainder_out(out, self, other); }
inline Tensor& remainder_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::remainder_.Tensor", {self, other}); }
inline Tensor& remainder_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::remainder_.Scalar", {self, other}); }
inline Tensor renorm(const Tensor& self, const Scalar& p, int64_t dim, const Scalar& maxnorm) { return operate<Tensor>("aten::renorm.", {self, p, dim, maxnorm}); }
inline Tensor& renorm_out(const Tensor& out, const Tensor& self, const Scalar& p, int64_t dim, const Scalar& maxnorm) { return write_to(out, "aten::renorm.out", {self, p, dim, maxnorm, out}, {"out"}); }
inline Tensor& renorm_outf(const Tensor& self, const Scalar& p, int64_t dim, const Scalar& maxnorm, const Tensor& out) { return renorm_out(out, self, p, dim, maxnorm); }
inline Tensor& renorm_(const Tensor& self, const Scalar& p, int64_t dim, const Scalar& maxnorm) { return write_to(self, "aten::renorm_.", {self, p, dim, maxnorm}); }
inline Tensor repeat(const Tensor& self, IntArrayRef repeats) { return operate<Tensor>("aten::repeat.", {self, repeats}); }
inline Tensor& repeat_out(const Tensor& out, const Tensor& self, IntArrayRef repeats) { return write_to(out, "aten::repeat.out", {self, repeats, out}, {"out"}); }
inline Tensor& repeat_outf(const Tensor& self, IntArrayRef repeats, const Tensor& out) { return repeat_out(out, self, repeats); }
inline Tensor repeat_interleave(const Tensor& repeats, optional<int64_t> output_size = {}) { return operate<Tensor>("aten::repeat_interleave.Tensor", {repeats, output_size}, {"output_size"}); }
inline Tensor repeat_interleave(const Tensor& self, const Tensor& repeats, optional<int64_t> dim = {}, optional<int64_t> output_size = {}) { return operate<Tensor>("aten::repeat_interleave.self_Tensor", {self, repeats, dim, output_size}, {"output_size"}); }
inline Tensor repeat_interleave(const Tensor& self, int64_t repeats, optional<int64_t> dim = {}, optional<int64_t> output_size = {}) { return operate<Tensor>("aten::repeat_interleave.self_int", {self, repeats, dim, output_size}, {"output_size"}); }
inline Tensor replication_pad1d(const Tensor& self, IntArrayRef padding) { return operate<Tensor>("aten::replication_pad1d.", {self, padding}); }
inline Tensor& replication_pad1d_out(const Tensor& out, const Tensor& self, IntArrayRef padding) { return write_to(out, "aten::replication_pad1d.out", {self, padding, out}, {"out"}); }
inline Tensor& replication_pad1d_outf(const Tensor& self, IntArrayRef padding, const Tensor& out) { return replication_pad1d_out(out, self, padding); }
inline Tensor replication_pad2d(const Tensor& self, IntArrayRef padding) { return operate<Tensor>("aten::replication_pad2d.", {self, padding}); }
inline Tensor& replication_pad2d_out(const Tensor& out, const Tensor& self, IntArrayRef padding) { return write_to(out, "aten::replication_pad2d.out", {self, padding, out}, {"out"}); }
inline Tensor& replication_pad2d_outf(const Tensor& self, IntArrayRef padding, const Tensor& out) { return replication_pad2d_out(out, self, padding); }
inline Tensor replication_pad3d(const Tensor& self, IntArrayRef padding) { return operate<Tensor>("aten::replication_pad3d.", {self, padding}); }
inline Tensor& replication_pad3d_out(const Tensor& out, const Tensor& self, IntArrayRef padding) { return write_to(out, "aten::replication_pad3d.out", {self, padding, out}, {"out"}); }
inline Tensor& replication_pad3d_outf(const Tensor& self, IntArrayRef padding, const Tensor& out) { return replication_pad3d_out(out, self, padding); }
inline Tensor reshape(const Tensor& self, IntArrayRef shape) { return operate<Tensor>("aten::reshape.", {self, shape}); }
inline Tensor reshape_as(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::reshape_as.", {self, other}); }
inline Tensor resize(const Tensor& self, IntArrayRef size, optional<MemoryFormat> memory_format = {}) { return operate<Tensor>("aten::resize", {self, size, memory_format}, {"memory_format"}); }
inline Tensor& resize_(const Tensor& self, IntArrayRef size, optional<MemoryFormat> memory_format = {}) { return write_to(self, "aten::resize_.", {self, size, memory_format}, {"memory_format"}); }
inline Tensor resize_as(const Tensor& self, const Tensor& the_template, optional<MemoryFormat> memory_format = {}) { return operate<Tensor>("aten::resize_as", {self, the_template, memory_format}, {"memory_format"}); }
inline Tensor& resize_as_(const Tensor& self, const Tensor& the_template, optional<MemoryFormat> memory_format = {}) { return write_to(self, "aten::resize_as_.", {self, the_template, memory_format}, {"memory_format"}); }
inline Tensor resolve_conj(const Tensor& self) { return operate<Tensor>("aten::resolve_conj.", {self}); }
inline Tensor resolve_neg(const Tensor& self) { return operate<Tensor>("aten::resolve_neg.", {self}); }
inline ScalarType result_type(const Tensor& tensor, const Tensor& other) { return operate<ScalarType>("aten::result_type.Tensor", {tensor, other}); }
inline ScalarType result_type(const Tensor& tensor, const Scalar& other) { return operate<ScalarType>("aten::result_type.Scalar", {tensor, other}); }
inline void retain_grad(const Tensor& self) { return operate<void>("aten::retain_grad.", {self}); }
inline Tensor rms_norm(const Tensor& input, IntArrayRef normalized_shape, const optional<Tensor>& weight = {}, optional<double> eps = {}) { return operate<Tensor>("aten::rms_norm.", {input, normalized_shape, weight, eps}); }
inline std::tuple<Tensor, Tensor> rnn_relu(const Tensor& input, const Tensor& hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional, bool batch_first) { return operate<std::tuple<Tensor, Tensor>>("aten::rnn_relu.input", {input, hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first}); }
inline std::tuple<Tensor, Tensor> rnn_relu(const Tensor& data, const Tensor& batch_sizes, const Tensor& hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional) { return operate<std::tuple<Tensor, Tensor>>("aten::rnn_relu.data", {data, batch_sizes, hx, params, has_biases, num_layers, dropout, train, bidirectional}); }
inline Tensor rnn_relu_cell(const Tensor& input, const Tensor& hx, const Tensor& w_ih, const Tensor& w_hh, const optional<Tensor>& b_ih = {}, const optional<Tensor>& b_hh = {}) { return operate<Tensor>("aten::rnn_relu_cell.", {input, hx, w_ih, w_hh, b_ih, b_hh}); }
inline std::tuple<Tensor, Tensor> rnn_tanh(const Tensor& input, const Tensor& hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional, bool batch_first) { return operate<std::tuple<Tensor, Tensor>>("aten::rnn_tanh.input", {input, hx, params, has_biases, num_layers, dropout, train, bidirectional, batch_first}); }
inline std::tuple<Tensor, Tensor> rnn_tanh(const Tensor& data, const Tensor& batch_sizes, const Tensor& hx, TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train, bool bidirectional) { return operate<std::tuple<Tensor, Tensor>>("aten::rnn_tanh.data", {data, batch_sizes, hx, params, has_biases, num_layers, dropout, train, bidirectional}); }
inline Tensor rnn_tanh_cell(const Tensor& input, const Tensor& hx, const Tensor& w_ih, const Tensor& w_hh, const optional<Tensor>& b_ih = {}, const optional<Tensor>& b_hh = {}) { return operate<Tensor>("aten::rnn_tanh_cell.", {input, hx, w_ih, w_hh, b_ih, b_hh}); }
inline Tensor roll(const Tensor& self, IntArrayRef shifts, IntArrayRef dims = {}) { return operate<Tensor>("aten::roll.", {self, shifts, dims}); }
inline Tensor& roll_out(const Tensor& out, const Tensor& self, IntArrayRef shifts, IntArrayRef dims = {}) { return write_to(out, "aten::roll.out", {self, shifts, dims, out}, {"out"}); }
inline Tensor& roll_outf(const Tensor& self, IntArrayRef shifts, IntArrayRef dims, const Tensor& out) { return roll_out(out, self, shifts, dims); }
inline Tensor rot90(const Tensor& self, int64_t k = 1, IntArrayRef dims = {0, 1}) { return operate<Tensor>("aten::rot90.", {self, k, dims}); }
inline Tensor& rot90_out(const Tensor& out, const Tensor& self, int64_t k = 1, IntArrayRef dims = {0, 1}) { return write_to(out, "aten::rot90.out", {self, k, dims, out}, {"out"}); }
inline Tensor& rot90_outf(const Tensor& self, int64_t k, IntArrayRef dims, const Tensor& out) { return rot90_out(out, self, k, dims); }
inline Tensor round(const Tensor& self) { return operate<Tensor>("aten::round.", {self}); }
inline Tensor round(const Tensor& self, int64_t decimals) { return operate<Tensor>("aten::round.decimals", {self, decimals}, {"decimals"}); }
inline Tensor& round_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::round.out", {self, out}, {"out"}); }
inline Tensor& round_outf(const Tensor& self, const Tensor& out) { return round_out(out, self); }
inline Tensor& round_out(const Tensor& out, const Tensor& self, int64_t decimals) { return write_to(out, "aten::round.decimals_out", {self, decimals, out}, {"decimals", "out"}); }
inline Tensor& round_outf(const Tensor& self, int64_t decimals, const Tensor& out) { return round_out(out, self, decimals); }
inline Tensor& round_(const Tensor& self) { return write_to(self, "aten::round_.", {self}); }
inline Tensor& round_(const Tensor& self, int64_t decimals) { return write_to(self, "aten::round_.decimals", {self, decimals}, {"decimals"}); }
inline Tensor row_indices(const Tensor& self) { return operate<Tensor>("aten::row_indices.", {self}); }
inline Tensor row_stack(TensorList tensors) { return operate<Tensor>("aten::row_stack.", {tensors}); }
inline Tensor& row_stack_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::row_stack.out", {tensors, out}, {"out"}); }
inline Tensor& row_stack_outf(TensorList tensors, const Tensor& out) { return row_stack_out(out, tensors); }
inline Tensor rrelu(const Tensor& self, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) { return operate<Tensor>("aten::rrelu", {self, lower, upper, training, generator}, {"generator"}); }
inline Tensor& rrelu_(const Tensor& self, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) { return write_to(self, "aten::rrelu_", {self, lower, upper, training, generator}, {"generator"}); }
inline Tensor rrelu_with_noise(const Tensor& self, const Tensor& noise, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) { return operate<Tensor>("aten::rrelu_with_noise", {self, noise, lower, upper, training, generator}, {"generator"}); }
inline Tensor& rrelu_with_noise_(const Tensor& self, const Tensor& noise, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) { return write_to(self, "aten::rrelu_with_noise_", {self, noise, lower, upper, training, generator}, {"generator"}); }
inline std::tuple<Tensor, Tensor> rrelu_with_noise_functional(const Tensor& self, const Tensor& noise, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) { return operate<std::tuple<Tensor, Tensor>>("aten::rrelu_with_noise_functional", {self, noise, lower, upper, training, generator}, {"generator"}); }
inline Tensor rsqrt(const Tensor& self) { return operate<Tensor>("aten::rsqrt.", {self}); }
inline Tensor& rsqrt_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::rsqrt.out", {self, out}, {"out"}); }
inline Tensor& rsqrt_outf(const Tensor& self, const Tensor& out) { return rsqrt_out(out, self); }
inline Tensor& rsqrt_(const Tensor& self) { return write_to(self, "aten::rsqrt_.", {self}); }
inline Tensor rsub(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::rsub.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor rsub(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::rsub.Scalar", {self, other, alpha}); }
inline Tensor& rsub_out(const Tensor& out, const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(out, "aten::rsub.Tensor_out", {self, other, alpha, out}, {"alpha", "out"}); }
inline Tensor& rsub_outf(const Tensor& self, const Tensor& other, const Scalar& alpha, const Tensor& out) { return rsub_out(out, self, other, alpha); }
inline Tensor& rsub_out(const Tensor& out, const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(out, "aten::rsub.Scalar_out", {self, other, alpha, out}, {"out"}); }
inline Tensor& rsub_outf(const Tensor& self, const Scalar& other, const Scalar& alpha, const Tensor& out) { return rsub_out(out, self, other, alpha); }
inline Tensor scalar_tensor(const Scalar& s, TensorOptions options = {}) { return make_with(options, "aten::scalar_tensor.", {s}); }
inline Tensor& scalar_tensor_out(const Tensor& out, const Scalar& s) { return write_to(out, "aten::scalar_tensor.out", {s, out}, {"out"}); }
inline Tensor& scalar_tensor_outf(const Scalar& s, const Tensor& out) { return scalar_tensor_out(out, s); }
inline Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value, const optional<Tensor>& attn_mask = {}, double dropout_p = 0.0, bool is_causal = false, optional<double> scale = {}, bool enable_gqa = false) { return operate<Tensor>("aten::scaled_dot_product_attention.", {query, key, value, attn_mask, dropout_p, is_causal, scale, enable_gqa}, {"scale", "enable_gqa"}); }
inline Tensor scatter(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src) { return operate<Tensor>("aten::scatter.src", {self, dim, index, src}); }
inline Tensor scatter(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value) { return operate<Tensor>("aten::scatter.value", {self, dim, index, value}); }
inline Tensor scatter(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce) { return operate<Tensor>("aten::scatter.reduce", {self, dim, index, src, reduce}, {"reduce"}); }
inline Tensor scatter(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value, std::string_view reduce) { return operate<Tensor>("aten::scatter.value_reduce", {self, dim, index, value, reduce}, {"reduce"}); }
inline Tensor& scatter_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src) { return write_to(out, "aten::scatter.src_out", {self, dim, index, src, out}, {"out"}); }
inline Tensor& scatter_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, const Tensor& out) { return scatter_out(out, self, dim, index, src); }
inline Tensor& scatter_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value) { return write_to(out, "aten::scatter.value_out", {self, dim, index, value, out}, {"out"}); }
inline Tensor& scatter_outf(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value, const Tensor& out) { return scatter_out(out, self, dim, index, value); }
inline Tensor& scatter_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce) { return write_to(out, "aten::scatter.reduce_out", {self, dim, index, src, reduce, out}, {"reduce", "out"}); }
inline Tensor& scatter_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, const Tensor& out) { return scatter_out(out, self, dim, index, src, reduce); }
inline Tensor& scatter_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value, std::string_view reduce) { return write_to(out, "aten::scatter.value_reduce_out", {self, dim, index, value, reduce, out}, {"reduce", "out"}); }
inline Tensor& scatter_outf(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value, std::string_view reduce, const Tensor& out) { return scatter_out(out, self, dim, index, value, reduce); }
inline Tensor& scatter_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src) { return write_to(self, "aten::scatter_.src", {self, dim, index, src}); }
inline Tensor& scatter_(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value) { return write_to(self, "aten::scatter_.value", {self, dim, index, value}); }
inline Tensor& scatter_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce) { return write_to(self, "aten::scatter_.reduce", {self, dim, index, src, reduce}, {"reduce"}); }
inline Tensor& scatter_(const Tensor& self, int64_t dim, const Tensor& index, const Scalar& value, std::string_view reduce) { return write_to(self, "aten::scatter_.value_reduce", {self, dim, index, value, reduce}, {"reduce"}); }
inline Tensor scatter_add(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src) { return operate<Tensor>("aten::scatter_add.", {self, dim, index, src}); }
inline Tensor& scatter_add_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src) { return write_to(out, "aten::scatter_add.out", {self, dim, index, src, out}, {"out"}); }
inline Tensor& scatter_add_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, const Tensor& out) { return scatter_add_out(out, self, dim, index, src); }
inline Tensor& scatter_add_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src) { return write_to(self, "aten::scatter_add_.", {self, dim, index, src}); }
inline Tensor scatter_reduce(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, bool include_self = true) { return operate<Tensor>("aten::scatter_reduce.two", {self, dim, index, src, reduce, include_self}, {"include_self"}); }
inline Tensor& scatter_reduce_out(const Tensor& out, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, bool include_self = true) { return write_to(out, "aten::scatter_reduce.two_out", {self, dim, index, src, reduce, include_self, out}, {"include_self", "out"}); }
inline Tensor& scatter_reduce_outf(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, bool include_self, const Tensor& out) { return scatter_reduce_out(out, self, dim, index, src, reduce, include_self); }
inline Tensor& scatter_reduce_(const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, bool include_self = true) { return write_to(self, "aten::scatter_reduce_.two", {self, dim, index, src, reduce, include_self}, {"include_self"}); }
inline Tensor searchsorted(const Tensor& sorted_sequence, const Tensor& self, bool out_int32 = false, bool right = false, optional<std::string_view> side = {}, const optional<Tensor>& sorter = {}) { return operate<Tensor>("aten::searchsorted.Tensor", {sorted_sequence, self, out_int32, right, side, sorter}, {"out_int32", "right", "side", "sorter"}); }
inline Tensor searchsorted(const Tensor& sorted_sequence, const Scalar& self, bool out_int32 = false, bool right = false, optional<std::string_view> side = {}, const optional<Tensor>& sorter = {}) { return operate<Tensor>("aten::searchsorted.Scalar", {sorted_sequence, self, out_int32, right, side, sorter}, {"out_int32", "right", "side", "sorter"}); }
inline Tensor& searchsorted_out(const Tensor& out, const Tensor& sorted_sequence, const Tensor& self, bool out_int32 = false, bool right = false, optional<std::string_view> side = {}, const optional<Tensor>& sorter = {}) { return write_to(out, "aten::searchsorted.Tensor_out", {sorted_sequence, self, out_int32, right, side, sorter, out}, {"out_int32", "right", "side", "sorter", "out"}); }
inline Tensor& searchsorted_outf(const Tensor& sorted_sequence, const Tensor& self, bool out_int32, bool right, optional<std::string_view> side, const optional<Tensor>& sorter, const Tensor& out) { return searchsorted_out(out, sorted_sequence, self, out_int32, right, side, sorter); }
inline Tensor& searchsorted_out(const Tensor& out, const Tensor& sorted_sequence, const Scalar& self, bool out_int32 = false, bool right = false, optional<std::string_view> side = {}, const optional<Tensor>& sorter = {}) { return write_to(out, "aten::searchsorted.Scalar_out", {sorted_sequence, self, out_int32, right, side, sorter, out}, {"out_int32", "right", "side", "sorter", "out"}); }
inline Tensor& searchsorted_outf(const Tensor& sorted_sequence, const Scalar& self, bool out_int32, bool right, optional<std::string_view> side, const optional<Tensor>& sorter, const Tensor& out) { return searchsorted_out(out, sorted_sequence, self, out_int32, right, side, sorter); }
inline Tensor segment_reduce(const Tensor& data, std::string_view reduce, const optional<Tensor>& lengths = {}, const optional<Tensor>& indices = {}, const optional<Tensor>& offsets = {}, int64_t axis = 0, bool unsafe = false, const optional<Scalar>& initial = {}) { return operate<Tensor>("aten::segment_reduce", {data, reduce, lengths, indices, offsets, axis, unsafe, initial}, {"lengths", "indices", "offsets", "axis", "unsafe", "initial"}); }
inline Tensor select(const Tensor& self, int64_t dim, int64_t index) { return operate<Tensor>("aten::select.int", {self, dim, index}); }
inline Tensor select_copy(const Tensor& self, int64_t dim, int64_t index) { return operate<Tensor>("aten::select_copy.int", {self, dim, index}); }
inline Tensor select_scatter(const Tensor& self, const Tensor& src, int64_t dim, int64_t index) { return operate<Tensor>("aten::select_scatter.", {self, src, dim, index}); }
inline Tensor& select_scatter_out(const Tensor& out, const Tensor& self, const Tensor& src, int64_t dim, int64_t index) { return write_to(out, "aten::select_scatter.out", {self, src, dim, index, out}, {"out"}); }
inline Tensor& select_scatter_outf(const Tensor& self, const Tensor& src, int64_t dim, int64_t index, const Tensor& out) { return select_scatter_out(out, self, src, dim, index); }
inline Tensor selu(const Tensor& self) { return operate<Tensor>("aten::selu.", {self}); }
inline Tensor& selu_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::selu.out", {self, out}, {"out"}); }
inline Tensor& selu_outf(const Tensor& self, const Tensor& out) { return selu_out(out, self); }
inline Tensor& selu_(const Tensor& self) { return write_to(self, "aten::selu_.", {self}); }
inline Tensor& set_(const Tensor& self, const Tensor& source) { return write_to(self, "aten::set_.source_Tensor", {self, source}); }
inline Tensor& set_(const Tensor& self, const Tensor& source, int64_t storage_offset, IntArrayRef size, IntArrayRef stride = {}) { return write_to(self, "aten::set_.source_Tensor_storage_offset", {self, source, storage_offset, size, stride}); }
inline Tensor& set_(const Tensor& self) { return write_to(self, "aten::set_.", {self}); }
inline Tensor sgn(const Tensor& self) { return operate<Tensor>("aten::sgn.", {self}); }
inline Tensor& sgn_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sgn.out", {self, out}, {"out"}); }
inline Tensor& sgn_outf(const Tensor& self, const Tensor& out) { return sgn_out(out, self); }
inline Tensor& sgn_(const Tensor& self) { return write_to(self, "aten::sgn_.", {self}); }
inline Tensor sigmoid(const Tensor& self) { return operate<Tensor>("aten::sigmoid.", {self}); }
inline Tensor& sigmoid_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sigmoid.out", {self, out}, {"out"}); }
inline Tensor& sigmoid_outf(const Tensor& self, const Tensor& out) { return sigmoid_out(out, self); }
inline Tensor& sigmoid_(const Tensor& self) { return write_to(self, "aten::sigmoid_.", {self}); }
inline Tensor sign(const Tensor& self) { return operate<Tensor>("aten::sign.", {self}); }
inline Tensor& sign_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sign.out", {self, out}, {"out"}); }
inline Tensor& sign_outf(const Tensor& self, const Tensor& out) { return sign_out(out, self); }
inline Tensor& sign_(const Tensor& self) { return write_to(self, "aten::sign_.", {self}); }
inline Tensor signbit(const Tensor& self) { return operate<Tensor>("aten::signbit.", {self}); }
inline Tensor& signbit_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::signbit.out", {self, out}, {"out"}); }
inline Tensor& signbit_outf(const Tensor& self, const Tensor& out) { return signbit_out(out, self); }
inline Tensor silu(const Tensor& self) { return operate<Tensor>("aten::silu.", {self}); }
inline Tensor& silu_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::silu.out", {self, out}, {"out"}); }
inline Tensor& silu_outf(const Tensor& self, const Tensor& out) { return silu_out(out, self); }
inline Tensor& silu_(const Tensor& self) { return write_to(self, "aten::silu_.", {self}); }
inline Tensor sin(const Tensor& self) { return operate<Tensor>("aten::sin.", {self}); }
inline Tensor& sin_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sin.out", {self, out}, {"out"}); }
inline Tensor& sin_outf(const Tensor& self, const Tensor& out) { return sin_out(out, self); }
inline Tensor& sin_(const Tensor& self) { return write_to(self, "aten::sin_.", {self}); }
inline Tensor sinc(const Tensor& self) { return operate<Tensor>("aten::sinc.", {self}); }
inline Tensor& sinc_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sinc.out", {self, out}, {"out"}); }
inline Tensor& sinc_outf(const Tensor& self, const Tensor& out) { return sinc_out(out, self); }
inline Tensor& sinc_(const Tensor& self) { return write_to(self, "aten::sinc_.", {self}); }
inline Tensor sinh(const Tensor& self) { return operate<Tensor>("aten::sinh.", {self}); }
inline Tensor& sinh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sinh.out", {self, out}, {"out"}); }
inline Tensor& sinh_outf(const Tensor& self, const Tensor& out) { return sinh_out(out, self); }
inline Tensor& sinh_(const Tensor& self) { return write_to(self, "aten::sinh_.", {self}); }
inline Tensor slice(const Tensor& self, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) { return operate<Tensor>("aten::slice.Tensor", {self, dim, start, end, step}); }
inline Tensor slice_copy(const Tensor& self, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) { return operate<Tensor>("aten::slice_copy.Tensor", {self, dim, start, end, step}); }
inline Tensor slice_inverse(const Tensor& self, const Tensor& src, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) { return operate<Tensor>("aten::slice_inverse", {self, src, dim, start, end, step}); }
inline Tensor slice_scatter(const Tensor& self, const Tensor& src, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) { return operate<Tensor>("aten::slice_scatter.", {self, src, dim, start, end, step}); }
inline Tensor& slice_scatter_out(const Tensor& out, const Tensor& self, const Tensor& src, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) { return write_to(out, "aten::slice_scatter.out", {self, src, dim, start, end, step, out}, {"out"}); }
inline Tensor& slice_scatter_outf(const Tensor& self, const Tensor& src, int64_t dim, optional<int64_t> start, optional<int64_t> end, int64_t step, const Tensor& out) { return slice_scatter_out(out, self, src, dim, start, end, step); }
inline std::tuple<Tensor, Tensor> slogdet(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::slogdet.", {self}); }
inline std::tuple<Tensor, Tensor> slogdet_out(const Tensor& sign, const Tensor& logabsdet, const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::slogdet.out", {self, sign, logabsdet}, {"sign", "logabsdet"}); }
inline std::tuple<Tensor, Tensor> slogdet_outf(const Tensor& self, const Tensor& sign, const Tensor& logabsdet) { return slogdet_out(sign, logabsdet, self); }
inline Tensor slow_conv3d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) { return operate<Tensor>("aten::slow_conv3d", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor slow_conv3d_forward(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) { return operate<Tensor>("aten::slow_conv3d_forward", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor slow_conv_dilated2d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}) { return operate<Tensor>("aten::slow_conv_dilated2d", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor slow_conv_dilated3d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) { return operate<Tensor>("aten::slow_conv_dilated3d", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor slow_conv_transpose2d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef output_padding = {0, 0}, IntArrayRef dilation = {1, 1}) { return operate<Tensor>("aten::slow_conv_transpose2d", {self, weight, kernel_size, bias, stride, padding, output_padding, dilation}); }
inline Tensor slow_conv_transpose3d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef output_padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) { return operate<Tensor>("aten::slow_conv_transpose3d", {self, weight, kernel_size, bias, stride, padding, output_padding, dilation}); }
inline Tensor smm(const Tensor& self, const Tensor& mat2) { return operate<Tensor>("aten::smm.", {self, mat2}); }
inline Tensor smooth_l1_loss(const Tensor& self, const Tensor& target, int64_t reduction = 1, double beta = 1.0) { return operate<Tensor>("aten::smooth_l1_loss.", {self, target, reduction, beta}); }
inline Tensor& smooth_l1_loss_out(const Tensor& out, const Tensor& self, const Tensor& target, int64_t reduction = 1, double beta = 1.0) { return write_to(out, "aten::smooth_l1_loss.out", {self, target, reduction, beta, out}, {"out"}); }
inline Tensor& smooth_l1_loss_outf(const Tensor& self, const Tensor& target, int64_t reduction, double beta, const Tensor& out) { return smooth_l1_loss_out(out, self, target, reduction, beta); }
inline Tensor soft_margin_loss(const Tensor& self, const Tensor& target, int64_t reduction = 1) { return operate<Tensor>("aten::soft_margin_loss.", {self, target, reduction}); }
inline Tensor& soft_margin_loss_out(const Tensor& out, const Tensor& self, const Tensor& target, int64_t reduction = 1) { return write_to(out, "aten::soft_margin_loss.out", {self, target, reduction, out}, {"out"}); }
inline Tensor& soft_margin_loss_outf(const Tensor& self, const Tensor& target, int64_t reduction, const Tensor& out) { return soft_margin_loss_out(out, self, target, reduction); }
inline Tensor softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::softmax.int", {self, dim, dtype}); }
inline Tensor& softmax_out(const Tensor& out, const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return write_to(out, "aten::softmax.int_out", {self, dim, dtype, out}, {"out"}); }
inline Tensor& softmax_outf(const Tensor& self, int64_t dim, optional<ScalarType> dtype, const Tensor& out) { return softmax_out(out, self, dim, dtype); }
inline Tensor softplus(const Tensor& self, const Scalar& beta = 1, const Scalar& threshold = 20) { return operate<Tensor>("aten::softplus.", {self, beta, threshold}); }
inline Tensor& softplus_out(const Tensor& out, const Tensor& self, const Scalar& beta = 1, const Scalar& threshold = 20) { return write_to(out, "aten::softplus.out", {self, beta, threshold, out}, {"out"}); }
inline Tensor& softplus_outf(const Tensor& self, const Scalar& beta, const Scalar& threshold, const Tensor& out) { return softplus_out(out, self, beta, threshold); }
inline Tensor softshrink(const Tensor& self, const Scalar& lambd = 0.5) { return operate<Tensor>("aten::softshrink.", {self, lambd}); }
inline Tensor& softshrink_out(const Tensor& out, const Tensor& self, const Scalar& lambd = 0.5) { return write_to(out, "aten::softshrink.out", {self, lambd, out}, {"out"}); }
inline Tensor& softshrink_outf(const Tensor& self, const Scalar& lambd, const Tensor& out) { return softshrink_out(out, self, lambd); }
inline std::tuple<Tensor, Tensor> sort(const Tensor& self, int64_t dim = -1, bool descending = false) { return operate<std::tuple<Tensor, Tensor>>("aten::sort.", {self, dim, descending}); }
inline std::tuple<Tensor, Tensor> sort_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t dim = -1, bool descending = false) { return operate<std::tuple<Tensor, Tensor>>("aten::sort.values", {self, dim, descending, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> sort_outf(const Tensor& self, int64_t dim, bool descending, const Tensor& values, const Tensor& indices) { return sort_out(values, indices, self, dim, descending); }
inline std::tuple<Tensor, Tensor> sort(const Tensor& self, optional<bool> stable, int64_t dim = -1, bool descending = false) { return operate<std::tuple<Tensor, Tensor>>("aten::sort.stable", {self, stable, dim, descending}, {"stable", "dim", "descending"}); }
inline std::tuple<Tensor, Tensor> sort_out(const Tensor& values, const Tensor& indices, const Tensor& self, optional<bool> stable, int64_t dim = -1, bool descending = false) { return operate<std::tuple<Tensor, Tensor>>("aten::sort.values_stable", {self, stable, dim, descending, values, indices}, {"stable", "dim", "descending", "values", "indices"}); }
inline std::tuple<Tensor, Tensor> sort_outf(const Tensor& self, optional<bool> stable, int64_t dim, bool descending, const Tensor& values, const Tensor& indices) { return sort_out(values, indices, self, stable, dim, descending); }
inline Tensor sparse_compressed_tensor(const Tensor& compressed_indices, const Tensor& plain_indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::sparse_compressed_tensor.comp_plain_value_size", {compressed_indices, plain_indices, values, size}); }
inline Tensor sparse_compressed_tensor(const Tensor& compressed_indices, const Tensor& plain_indices, const Tensor& values, TensorOptions options = {}) { return make_with(options, "aten::sparse_compressed_tensor.comp_plain_value", {compressed_indices, plain_indices, values}); }
inline Tensor sparse_coo_tensor(const Tensor& indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}, optional<bool> is_coalesced = {}) { return make_with(options, "aten::sparse_coo_tensor.indices_size", {indices, values, size, is_coalesced}, {"is_coalesced"}); }
inline Tensor sparse_coo_tensor(const Tensor& indices, const Tensor& values, TensorOptions options = {}, optional<bool> is_coalesced = {}) { return make_with(options, "aten::sparse_coo_tensor.indices", {indices, values, is_coalesced}, {"is_coalesced"}); }
inline Tensor sparse_coo_tensor(IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::sparse_coo_tensor.size", {size}); }
inline Tensor sparse_csc_tensor(const Tensor& ccol_indices, const Tensor& row_indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::sparse_csc_tensor.ccol_row_value_size", {ccol_indices, row_indices, values, size}); }
inline Tensor sparse_csc_tensor(const Tensor& ccol_indices, const Tensor& row_indices, const Tensor& values, TensorOptions options = {}) { return make_with(options, "aten::sparse_csc_tensor.ccol_row_value", {ccol_indices, row_indices, values}); }
inline Tensor sparse_csr_tensor(const Tensor& crow_indices, const Tensor& col_indices, const Tensor& values, IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::sparse_csr_tensor.crow_col_value_size", {crow_indices, col_indices, values, size}); }
inline Tensor sparse_csr_tensor(const Tensor& crow_indices, const Tensor& col_indices, const Tensor& values, TensorOptions options = {}) { return make_with(options, "aten::sparse_csr_tensor.crow_col_value", {crow_indices, col_indices, values}); }
inline int64_t sparse_dim(const Tensor& self) { return operate<int64_t>("aten::sparse_dim.", {self}); }
inline Tensor sparse_mask(const Tensor& self, const Tensor& mask) { return operate<Tensor>("aten::sparse_mask.", {self, mask}); }
inline Tensor sparse_sampled_addmm(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::sparse_sampled_addmm.", {self, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor special_airy_ai(const Tensor& x) { return operate<Tensor>("aten::special_airy_ai.", {x}); }
inline Tensor& special_airy_ai_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_airy_ai.out", {x, out}, {"out"}); }
inline Tensor& special_airy_ai_outf(const Tensor& x, const Tensor& out) { return special_airy_ai_out(out, x); }
inline Tensor special_bessel_j0(const Tensor& self) { return operate<Tensor>("aten::special_bessel_j0.", {self}); }
inline Tensor& special_bessel_j0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_j0.out", {self, out}, {"out"}); }
inline Tensor& special_bessel_j0_outf(const Tensor& self, const Tensor& out) { return special_bessel_j0_out(out, self); }
inline Tensor special_bessel_j1(const Tensor& self) { return operate<Tensor>("aten::special_bessel_j1.", {self}); }
inline Tensor& special_bessel_j1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_j1.out", {self, out}, {"out"}); }
inline Tensor& special_bessel_j1_outf(const Tensor& self, const Tensor& out) { return special_bessel_j1_out(out, self); }
inline Tensor special_bessel_y0(const Tensor& self) { return operate<Tensor>("aten::special_bessel_y0.", {self}); }
inline Tensor& special_bessel_y0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_y0.out", {self, out}, {"out"}); }
inline Tensor& special_bessel_y0_outf(const Tensor& self, const Tensor& out) { return special_bessel_y0_out(out, self); }
inline Tensor special_bessel_y1(const Tensor& self) { return operate<Tensor>("aten::special_bessel_y1.", {self}); }
inline Tensor& special_bessel_y1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_y1.out", {self, out}, {"out"}); }
inline Tensor& special_bessel_y1_outf(const Tensor& self, const Tensor& out) { return special_bessel_y1_out(out, self); }
inline Tensor special_chebyshev_polynomial_t(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_t.", {x, n}); }
inline Tensor special_chebyshev_polynomial_t(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_t.n_scalar", {x, n}); }
inline Tensor special_chebyshev_polynomial_t(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_t.x_scalar", {x, n}); }
inline Tensor& special_chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_t.out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_t_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_t_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_t.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_t_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_chebyshev_polynomial_t_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_t_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_t.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_t_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_t_out(out, x, n); }
inline Tensor special_chebyshev_polynomial_u(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_u.", {x, n}); }
inline Tensor special_chebyshev_polynomial_u(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_u.n_scalar", {x, n}); }
inline Tensor special_chebyshev_polynomial_u(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_u.x_scalar", {x, n}); }
inline Tensor& special_chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_u.out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_u_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_u_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_u.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_u_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_chebyshev_polynomial_u_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_u_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_u.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_u_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_u_out(out, x, n); }
inline Tensor special_chebyshev_polynomial_v(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_v.", {x, n}); }
inline Tensor special_chebyshev_polynomial_v(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_v.n_scalar", {x, n}); }
inline Tensor special_chebyshev_polynomial_v(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_v.x_scalar", {x, n}); }
inline Tensor& special_chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_v.out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_v_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_v_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_v.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_v_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_chebyshev_polynomial_v_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_v_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_v.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_v_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_v_out(out, x, n); }
inline Tensor special_chebyshev_polynomial_w(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_w.", {x, n}); }
inline Tensor special_chebyshev_polynomial_w(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_w.n_scalar", {x, n}); }
inline Tensor special_chebyshev_polynomial_w(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_w.x_scalar", {x, n}); }
inline Tensor& special_chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_w.out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_w_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_w_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_w.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_w_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_chebyshev_polynomial_w_out(out, x, n); }
inline Tensor& special_chebyshev_polynomial_w_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_w.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_chebyshev_polynomial_w_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_chebyshev_polynomial_w_out(out, x, n); }
inline Tensor special_digamma(const Tensor& self) { return operate<Tensor>("aten::special_digamma.", {self}); }
inline Tensor& special_digamma_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_digamma.out", {self, out}, {"out"}); }
inline Tensor& special_digamma_outf(const Tensor& self, const Tensor& out) { return special_digamma_out(out, self); }
inline Tensor special_entr(const Tensor& self) { return operate<Tensor>("aten::special_entr.", {self}); }
inline Tensor& special_entr_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_entr.out", {self, out}, {"out"}); }
inline Tensor& special_entr_outf(const Tensor& self, const Tensor& out) { return special_entr_out(out, self); }
inline Tensor special_erfcx(const Tensor& self) { return operate<Tensor>("aten::special_erfcx.", {self}); }
inline Tensor& special_erfcx_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_erfcx.out", {self, out}, {"out"}); }
inline Tensor& special_erfcx_outf(const Tensor& self, const Tensor& out) { return special_erfcx_out(out, self); }
inline Tensor special_erfinv(const Tensor& self) { return operate<Tensor>("aten::special_erfinv.", {self}); }
inline Tensor& special_erfinv_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_erfinv.out", {self, out}, {"out"}); }
inline Tensor& special_erfinv_outf(const Tensor& self, const Tensor& out) { return special_erfinv_out(out, self); }
inline Tensor special_gammainc(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_gammainc.", {self, other}); }
inline Tensor& special_gammainc_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_gammainc.out", {self, other, out}, {"out"}); }
inline Tensor& special_gammainc_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return special_gammainc_out(out, self, other); }
inline Tensor special_gammaincc(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_gammaincc.", {self, other}); }
inline Tensor& special_gammaincc_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_gammaincc.out", {self, other, out}, {"out"}); }
inline Tensor& special_gammaincc_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return special_gammaincc_out(out, self, other); }
inline Tensor special_gammaln(const Tensor& self) { return operate<Tensor>("aten::special_gammaln.", {self}); }
inline Tensor& special_gammaln_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_gammaln.out", {self, out}, {"out"}); }
inline Tensor& special_gammaln_outf(const Tensor& self, const Tensor& out) { return special_gammaln_out(out, self); }
inline Tensor special_hermite_polynomial_h(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_h.", {x, n}); }
inline Tensor special_hermite_polynomial_h(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_hermite_polynomial_h.n_scalar", {x, n}); }
inline Tensor special_hermite_polynomial_h(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_h.x_scalar", {x, n}); }
inline Tensor& special_hermite_polynomial_h_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_h.out", {x, n, out}, {"out"}); }
inline Tensor& special_hermite_polynomial_h_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_hermite_polynomial_h_out(out, x, n); }
inline Tensor& special_hermite_polynomial_h_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_hermite_polynomial_h.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_hermite_polynomial_h_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_hermite_polynomial_h_out(out, x, n); }
inline Tensor& special_hermite_polynomial_h_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_h.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_hermite_polynomial_h_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_hermite_polynomial_h_out(out, x, n); }
inline Tensor special_hermite_polynomial_he(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_he.", {x, n}); }
inline Tensor special_hermite_polynomial_he(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_hermite_polynomial_he.n_scalar", {x, n}); }
inline Tensor special_hermite_polynomial_he(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_he.x_scalar", {x, n}); }
inline Tensor& special_hermite_polynomial_he_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_he.out", {x, n, out}, {"out"}); }
inline Tensor& special_hermite_polynomial_he_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_hermite_polynomial_he_out(out, x, n); }
inline Tensor& special_hermite_polynomial_he_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_hermite_polynomial_he.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_hermite_polynomial_he_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_hermite_polynomial_he_out(out, x, n); }
inline Tensor& special_hermite_polynomial_he_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_he.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_hermite_polynomial_he_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_hermite_polynomial_he_out(out, x, n); }
inline Tensor special_i0(const Tensor& self) { return operate<Tensor>("aten::special_i0.", {self}); }
inline Tensor& special_i0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i0.out", {self, out}, {"out"}); }
inline Tensor& special_i0_outf(const Tensor& self, const Tensor& out) { return special_i0_out(out, self); }
inline Tensor special_i0e(const Tensor& self) { return operate<Tensor>("aten::special_i0e.", {self}); }
inline Tensor& special_i0e_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i0e.out", {self, out}, {"out"}); }
inline Tensor& special_i0e_outf(const Tensor& self, const Tensor& out) { return special_i0e_out(out, self); }
inline Tensor special_i1(const Tensor& self) { return operate<Tensor>("aten::special_i1.", {self}); }
inline Tensor& special_i1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i1.out", {self, out}, {"out"}); }
inline Tensor& special_i1_outf(const Tensor& self, const Tensor& out) { return special_i1_out(out, self); }
inline Tensor special_i1e(const Tensor& self) { return operate<Tensor>("aten::special_i1e.", {self}); }
inline Tensor& special_i1e_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i1e.out", {self, out}, {"out"}); }
inline Tensor& special_i1e_outf(const Tensor& self, const Tensor& out) { return special_i1e_out(out, self); }
inline Tensor special_laguerre_polynomial_l(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_laguerre_polynomial_l.", {x, n}); }
inline Tensor special_laguerre_polynomial_l(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_laguerre_polynomial_l.n_scalar", {x, n}); }
inline Tensor special_laguerre_polynomial_l(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_laguerre_polynomial_l.x_scalar", {x, n}); }
inline Tensor& special_laguerre_polynomial_l_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_laguerre_polynomial_l.out", {x, n, out}, {"out"}); }
inline Tensor& special_laguerre_polynomial_l_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_laguerre_polynomial_l_out(out, x, n); }
inline Tensor& special_laguerre_polynomial_l_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_laguerre_polynomial_l.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_laguerre_polynomial_l_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_laguerre_polynomial_l_out(out, x, n); }
inline Tensor& special_laguerre_polynomial_l_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_laguerre_polynomial_l.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_laguerre_polynomial_l_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_laguerre_polynomial_l_out(out, x, n); }
inline Tensor special_legendre_polynomial_p(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_legendre_polynomial_p.", {x, n}); }
inline Tensor special_legendre_polynomial_p(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_legendre_polynomial_p.n_scalar", {x, n}); }
inline Tensor special_legendre_polynomial_p(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_legendre_polynomial_p.x_scalar", {x, n}); }
inline Tensor& special_legendre_polynomial_p_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_legendre_polynomial_p.out", {x, n, out}, {"out"}); }
inline Tensor& special_legendre_polynomial_p_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_legendre_polynomial_p_out(out, x, n); }
inline Tensor& special_legendre_polynomial_p_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_legendre_polynomial_p.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_legendre_polynomial_p_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_legendre_polynomial_p_out(out, x, n); }
inline Tensor& special_legendre_polynomial_p_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_legendre_polynomial_p.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_legendre_polynomial_p_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_legendre_polynomial_p_out(out, x, n); }
inline Tensor special_log_ndtr(const Tensor& self) { return operate<Tensor>("aten::special_log_ndtr.", {self}); }
inline Tensor& special_log_ndtr_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_log_ndtr.out", {self, out}, {"out"}); }
inline Tensor& special_log_ndtr_outf(const Tensor& self, const Tensor& out) { return special_log_ndtr_out(out, self); }
inline Tensor special_log_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::special_log_softmax.", {self, dim, dtype}, {"dtype"}); }
inline Tensor special_modified_bessel_i0(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_i0.", {self}); }
inline Tensor& special_modified_bessel_i0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_i0.out", {self, out}, {"out"}); }
inline Tensor& special_modified_bessel_i0_outf(const Tensor& self, const Tensor& out) { return special_modified_bessel_i0_out(out, self); }
inline Tensor special_modified_bessel_i1(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_i1.", {self}); }
inline Tensor& special_modified_bessel_i1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_i1.out", {self, out}, {"out"}); }
inline Tensor& special_modified_bessel_i1_outf(const Tensor& self, const Tensor& out) { return special_modified_bessel_i1_out(out, self); }
inline Tensor special_modified_bessel_k0(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_k0.", {self}); }
inline Tensor& special_modified_bessel_k0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_k0.out", {self, out}, {"out"}); }
inline Tensor& special_modified_bessel_k0_outf(const Tensor& self, const Tensor& out) { return special_modified_bessel_k0_out(out, self); }
inline Tensor special_modified_bessel_k1(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_k1.", {self}); }
inline Tensor& special_modified_bessel_k1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_k1.out", {self, out}, {"out"}); }
inline Tensor& special_modified_bessel_k1_outf(const Tensor& self, const Tensor& out) { return special_modified_bessel_k1_out(out, self); }
inline Tensor special_multigammaln(const Tensor& self, int64_t p) { return operate<Tensor>("aten::special_multigammaln.", {self, p}); }
inline Tensor& special_multigammaln_out(const Tensor& out, const Tensor& self, int64_t p) { return write_to(out, "aten::special_multigammaln.out", {self, p, out}, {"out"}); }
inline Tensor& special_multigammaln_outf(const Tensor& self, int64_t p, const Tensor& out) { return special_multigammaln_out(out, self, p); }
inline Tensor special_ndtr(const Tensor& self) { return operate<Tensor>("aten::special_ndtr.", {self}); }
inline Tensor& special_ndtr_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_ndtr.out", {self, out}, {"out"}); }
inline Tensor& special_ndtr_outf(const Tensor& self, const Tensor& out) { return special_ndtr_out(out, self); }
inline Tensor special_ndtri(const Tensor& self) { return operate<Tensor>("aten::special_ndtri.", {self}); }
inline Tensor& special_ndtri_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_ndtri.out", {self, out}, {"out"}); }
inline Tensor& special_ndtri_outf(const Tensor& self, const Tensor& out) { return special_ndtri_out(out, self); }
inline Tensor special_polygamma(int64_t n, const Tensor& self) { return operate<Tensor>("aten::special_polygamma.", {n, self}); }
inline Tensor& special_polygamma_out(const Tensor& out, int64_t n, const Tensor& self) { return write_to(out, "aten::special_polygamma.out", {n, self, out}, {"out"}); }
inline Tensor& special_polygamma_outf(int64_t n, const Tensor& self, const Tensor& out) { return special_polygamma_out(out, n, self); }
inline Tensor special_psi(const Tensor& self) { return operate<Tensor>("aten::special_psi.", {self}); }
inline Tensor& special_psi_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_psi.out", {self, out}, {"out"}); }
inline Tensor& special_psi_outf(const Tensor& self, const Tensor& out) { return special_psi_out(out, self); }
inline Tensor special_round(const Tensor& self) { return operate<Tensor>("aten::special_round.", {self}); }
inline Tensor special_round(const Tensor& self, int64_t decimals) { return operate<Tensor>("aten::special_round.decimals", {self, decimals}, {"decimals"}); }
inline Tensor& special_round_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_round.out", {self, out}, {"out"}); }
inline Tensor& special_round_outf(const Tensor& self, const Tensor& out) { return special_round_out(out, self); }
inline Tensor& special_round_out(const Tensor& out, const Tensor& self, int64_t decimals) { return write_to(out, "aten::special_round.decimals_out", {self, decimals, out}, {"decimals", "out"}); }
inline Tensor& special_round_outf(const Tensor& self, int64_t decimals, const Tensor& out) { return special_round_out(out, self, decimals); }
inline Tensor special_scaled_modified_bessel_k0(const Tensor& x) { return operate<Tensor>("aten::special_scaled_modified_bessel_k0.", {x}); }
inline Tensor& special_scaled_modified_bessel_k0_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_scaled_modified_bessel_k0.out", {x, out}, {"out"}); }
inline Tensor& special_scaled_modified_bessel_k0_outf(const Tensor& x, const Tensor& out) { return special_scaled_modified_bessel_k0_out(out, x); }
inline Tensor special_scaled_modified_bessel_k1(const Tensor& x) { return operate<Tensor>("aten::special_scaled_modified_bessel_k1.", {x}); }
inline Tensor& special_scaled_modified_bessel_k1_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_scaled_modified_bessel_k1.out", {x, out}, {"out"}); }
inline Tensor& special_scaled_modified_bessel_k1_outf(const Tensor& x, const Tensor& out) { return special_scaled_modified_bessel_k1_out(out, x); }
inline Tensor special_shifted_chebyshev_polynomial_t(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_t.", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_t(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_t.n_scalar", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_t(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_t.x_scalar", {x, n}); }
inline Tensor& special_shifted_chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_t.out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_t_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_t_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_t.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_t_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_t_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_t_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_t.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_t_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_t_out(out, x, n); }
inline Tensor special_shifted_chebyshev_polynomial_u(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_u.", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_u(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_u.n_scalar", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_u(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_u.x_scalar", {x, n}); }
inline Tensor& special_shifted_chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_u.out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_u_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_u_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_u.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_u_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_u_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_u_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_u.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_u_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_u_out(out, x, n); }
inline Tensor special_shifted_chebyshev_polynomial_v(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_v.", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_v(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_v.n_scalar", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_v(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_v.x_scalar", {x, n}); }
inline Tensor& special_shifted_chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_v.out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_v_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_v_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_v.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_v_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_v_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_v_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_v.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_v_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_v_out(out, x, n); }
inline Tensor special_shifted_chebyshev_polynomial_w(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_w.", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_w(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_w.n_scalar", {x, n}); }
inline Tensor special_shifted_chebyshev_polynomial_w(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_w.x_scalar", {x, n}); }
inline Tensor& special_shifted_chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_w.out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_w_outf(const Tensor& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_w_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_w.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_w_outf(const Tensor& x, const Scalar& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_w_out(out, x, n); }
inline Tensor& special_shifted_chebyshev_polynomial_w_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_w.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& special_shifted_chebyshev_polynomial_w_outf(const Scalar& x, const Tensor& n, const Tensor& out) { return special_shifted_chebyshev_polynomial_w_out(out, x, n); }
inline Tensor special_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::special_softmax.", {self, dim, dtype}); }
inline Tensor special_spherical_bessel_j0(const Tensor& x) { return operate<Tensor>("aten::special_spherical_bessel_j0.", {x}); }
inline Tensor& special_spherical_bessel_j0_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_spherical_bessel_j0.out", {x, out}, {"out"}); }
inline Tensor& special_spherical_bessel_j0_outf(const Tensor& x, const Tensor& out) { return special_spherical_bessel_j0_out(out, x); }
inline Tensor special_xlog1py(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_xlog1py.", {self, other}); }
inline Tensor special_xlog1py(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::special_xlog1py.other_scalar", {self, other}); }
inline Tensor special_xlog1py(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::special_xlog1py.self_scalar", {self, other}); }
inline Tensor& special_xlog1py_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_xlog1py.out", {self, other, out}, {"out"}); }
inline Tensor& special_xlog1py_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return special_xlog1py_out(out, self, other); }
inline Tensor& special_xlog1py_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::special_xlog1py.other_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& special_xlog1py_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return special_xlog1py_out(out, self, other); }
inline Tensor& special_xlog1py_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::special_xlog1py.self_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& special_xlog1py_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return special_xlog1py_out(out, self, other); }
inline Tensor special_xlogy(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_xlogy.", {self, other}); }
inline Tensor special_xlogy(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::special_xlogy.other_scalar", {self, other}); }
inline Tensor special_xlogy(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::special_xlogy.self_scalar", {self, other}); }
inline Tensor& special_xlogy_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_xlogy.out", {self, other, out}, {"out"}); }
inline Tensor& special_xlogy_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return special_xlogy_out(out, self, other); }
inline Tensor& special_xlogy_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::special_xlogy.other_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& special_xlogy_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return special_xlogy_out(out, self, other); }
inline Tensor& special_xlogy_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::special_xlogy.self_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& special_xlogy_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return special_xlogy_out(out, self, other); }
inline Tensor special_zeta(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_zeta.", {self, other}); }
inline Tensor special_zeta(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::special_zeta.other_scalar", {self, other}); }
inline Tensor special_zeta(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::special_zeta.self_scalar", {self, other}); }
inline Tensor& special_zeta_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_zeta.out", {self, other, out}, {"out"}); }
inline Tensor& special_zeta_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return special_zeta_out(out, self, other); }
inline Tensor& special_zeta_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::special_zeta.other_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& special_zeta_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return special_zeta_out(out, self, other); }
inline Tensor& special_zeta_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::special_zeta.self_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& special_zeta_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return special_zeta_out(out, self, other); }
inline std::vector<Tensor> split(const Tensor& self, int64_t split_size, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::split.Tensor", {self, split_size, dim}); }
inline std::vector<Tensor> split(const Tensor& self, IntArrayRef split_size, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::split.sizes", {self, split_size, dim}); }
inline std::vector<Tensor> split_copy(const Tensor& self, int64_t split_size, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::split_copy", {self, split_size, dim}); }
inline std::vector<Tensor> split_with_sizes(const Tensor& self, IntArrayRef split_sizes, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::split_with_sizes.", {self, split_sizes, dim}); }
inline std::vector<Tensor> split_with_sizes_copy(const Tensor& self, IntArrayRef split_sizes, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::split_with_sizes_copy.", {self, split_sizes, dim}); }
inline Tensor sqrt(const Tensor& self) { return operate<Tensor>("aten::sqrt.", {self}); }
inline Tensor& sqrt_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::sqrt.out", {self, out}, {"out"}); }
inline Tensor& sqrt_outf(const Tensor& self, const Tensor& out) { return sqrt_out(out, self); }
inline Tensor& sqrt_(const Tensor& self) { return write_to(self, "aten::sqrt_.", {self}); }
inline Tensor square(const Tensor& self) { return operate<Tensor>("aten::square.", {self}); }
inline Tensor& square_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::square.out", {self, out}, {"out"}); }
inline Tensor& square_outf(const Tensor& self, const Tensor& out) { return square_out(out, self); }
inline Tensor& square_(const Tensor& self) { return write_to(self, "aten::square_.", {self}); }
inline Tensor squeeze(const Tensor& self) { return operate<Tensor>("aten::squeeze.", {self}); }
inline Tensor squeeze(const Tensor& self, int64_t dim) { return operate<Tensor>("aten::squeeze.dim", {self, dim}); }
inline Tensor squeeze(const Tensor& self, IntArrayRef dim) { return operate<Tensor>("aten::squeeze.dims", {self, dim}); }
inline Tensor& squeeze_(const Tensor& self) { return write_to(self, "aten::squeeze_.", {self}); }
inline Tensor& squeeze_(const Tensor& self, int64_t dim) { return write_to(self, "aten::squeeze_.dim", {self, dim}); }
inline Tensor& squeeze_(const Tensor& self, IntArrayRef dim) { return write_to(self, "aten::squeeze_.dims", {self, dim}); }
inline Tensor squeeze_copy(const Tensor& self) { return operate<Tensor>("aten::squeeze_copy.", {self}); }
inline Tensor squeeze_copy(const Tensor& self, int64_t dim) { return operate<Tensor>("aten::squeeze_copy.dim", {self, dim}); }
inline Tensor squeeze_copy(const Tensor& self, IntArrayRef dim) { return operate<Tensor>("aten::squeeze_copy.dims", {self, dim}); }
inline Tensor sspaddmm(const Tensor& self, const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) { return operate<Tensor>("aten::sspaddmm.", {self, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
inline Tensor stack(TensorList tensors, int64_t dim = 0) { return operate<Tensor>("aten::stack.", {tensors, dim}); }
inline Tensor& stack_out(const Tensor& out, TensorList tensors, int64_t dim = 0) { return write_to(out, "aten::stack.out", {tensors, dim, out}, {"out"}); }
inline Tensor& stack_outf(TensorList tensors, int64_t dim, const Tensor& out) { return stack_out(out, tensors, dim); }
inline Tensor std(const Tensor& self, bool unbiased = true) { return operate<Tensor>("aten::std.", {self, unbiased}); }
inline Tensor std(const Tensor& self, OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) { return operate<Tensor>("aten::std.dim", {self, dim, unbiased, keepdim}); }
inline Tensor std(const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) { return operate<Tensor>("aten::std.correction", {self, dim, correction, keepdim}, {"correction", "keepdim"}); }
inline Tensor& std_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) { return write_to(out, "aten::std.dim_out", {self, dim, unbiased, keepdim, out}, {"out"}); }
inline Tensor& std_outf(const Tensor& self, OptionalIntArrayRef dim, bool unbiased, bool keepdim, const Tensor& out) { return std_out(out, self, dim, unbiased, keepdim); }
inline Tensor& std_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) { return write_to(out, "aten::std.correction_out", {self, dim, correction, keepdim, out}, {"correction", "keepdim", "out"}); }
inline Tensor& std_outf(const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim, const Tensor& out) { return std_out(out, self, dim, correction, keepdim); }
inline std::tuple<Tensor, Tensor> std_mean(const Tensor& self, bool unbiased = true) { return operate<std::tuple<Tensor, Tensor>>("aten::std_mean.", {self, unbiased}); }
inline std::tuple<Tensor, Tensor> std_mean(const Tensor& self, OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::std_mean.dim", {self, dim, unbiased, keepdim}); }
inline std::tuple<Tensor, Tensor> std_mean(const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::std_mean.correction", {self, dim, correction, keepdim}, {"correction", "keepdim"}); }
inline Tensor stft(const Tensor& self, int64_t n_fft, optional<int64_t> hop_length = {}, optional<int64_t> win_length = {}, const optional<Tensor>& window = {}, bool normalized = false, optional<bool> onesided = {}, optional<bool> return_complex = {}, optional<bool> align_to_window = {}) { return operate<Tensor>("aten::stft.", {self, n_fft, hop_length, win_length, window, normalized, onesided, return_complex, align_to_window}); }
inline Tensor stft(const Tensor& self, int64_t n_fft, optional<int64_t> hop_length, optional<int64_t> win_length, const optional<Tensor>& window, bool center, std::string_view pad_mode, bool normalized = false, optional<bool> onesided = {}, optional<bool> return_complex = {}, optional<bool> align_to_window = {}) { return operate<Tensor>("aten::stft.center", {self, n_fft, hop_length, win_length, window, center, pad_mode, normalized, onesided, return_complex, align_to_window}); }
inline int64_t storage_offset(const Tensor& self) { return operate<int64_t>("aten::storage_offset.", {self}); }
inline Tensor sub(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::sub.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor sub(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::sub.Scalar", {self, other, alpha}); }
inline Tensor& sub_out(const Tensor& out, const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(out, "aten::sub.Tensor_out", {self, other, alpha, out}, {"alpha", "out"}); }
inline Tensor& sub_outf(const Tensor& self, const Tensor& other, const Scalar& alpha, const Tensor& out) { return sub_out(out, self, other, alpha); }
inline Tensor& sub_out(const Tensor& out, const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(out, "aten::sub.Scalar_out", {self, other, alpha, out}, {"out"}); }
inline Tensor& sub_outf(const Tensor& self, const Scalar& other, const Scalar& alpha, const Tensor& out) { return sub_out(out, self, other, alpha); }
inline Tensor& sub_(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(self, "aten::sub_.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor& sub_(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(self, "aten::sub_.Scalar", {self, other, alpha}); }
inline Tensor subtract(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::subtract.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor subtract(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return operate<Tensor>("aten::subtract.Scalar", {self, other, alpha}); }
inline Tensor& subtract_out(const Tensor& out, const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(out, "aten::subtract.Tensor_out", {self, other, alpha, out}, {"alpha", "out"}); }
inline Tensor& subtract_outf(const Tensor& self, const Tensor& other, const Scalar& alpha, const Tensor& out) { return subtract_out(out, self, other, alpha); }
inline Tensor& subtract_out(const Tensor& out, const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(out, "aten::subtract.Scalar_out", {self, other, alpha, out}, {"out"}); }
inline Tensor& subtract_outf(const Tensor& self, const Scalar& other, const Scalar& alpha, const Tensor& out) { return subtract_out(out, self, other, alpha); }
inline Tensor& subtract_(const Tensor& self, const Tensor& other, const Scalar& alpha = 1) { return write_to(self, "aten::subtract_.Tensor", {self, other, alpha}, {"alpha"}); }
inline Tensor& subtract_(const Tensor& self, const Scalar& other, const Scalar& alpha = 1) { return write_to(self, "aten::subtract_.Scalar", {self, other, alpha}); }
inline Tensor sum(const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::sum.dim_IntList", {self, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor sum(const Tensor& self, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::sum.", {self, dtype}, {"dtype"}); }
inline Tensor& sum_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::sum.dim_IntList_out", {self, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& sum_outf(const Tensor& self, OptionalIntArrayRef dim, bool keepdim, optional<ScalarType> dtype, const Tensor& out) { return sum_out(out, self, dim, keepdim, dtype); }
inline Tensor& sum_out(const Tensor& out, const Tensor& self, optional<ScalarType> dtype = {}) { return write_to(out, "aten::sum.out", {self, dtype, out}, {"dtype", "out"}); }
inline Tensor& sum_outf(const Tensor& self, optional<ScalarType> dtype, const Tensor& out) { return sum_out(out, self, dtype); }
inline Tensor sum_to_size(const Tensor& self, IntArrayRef size) { return operate<Tensor>("aten::sum_to_size.", {self, size}); }
inline std::tuple<Tensor, Tensor, Tensor> svd(const Tensor& self, bool some = true, bool compute_uv = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::svd.", {self, some, compute_uv}); }
inline std::tuple<Tensor, Tensor, Tensor> svd_out(const Tensor& U, const Tensor& S, const Tensor& V, const Tensor& self, bool some = true, bool compute_uv = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::svd.out", {self, some, compute_uv, U, S, V}, {"U", "S", "V"}); }
inline std::tuple<Tensor, Tensor, Tensor> svd_outf(const Tensor& self, bool some, bool compute_uv, const Tensor& U, const Tensor& S, const Tensor& V) { return svd_out(U, S, V, self, some, compute_uv); }
inline Tensor swapaxes(const Tensor& self, int64_t axis0, int64_t axis1) { return operate<Tensor>("aten::swapaxes.", {self, axis0, axis1}); }
inline Tensor& swapaxes_(const Tensor& self, int64_t axis0, int64_t axis1) { return write_to(self, "aten::swapaxes_.", {self, axis0, axis1}); }
inline Tensor swapdims(const Tensor& self, int64_t dim0, int64_t dim1) { return operate<Tensor>("aten::swapdims.", {self, dim0, dim1}); }
inline Tensor& swapdims_(const Tensor& self, int64_t dim0, int64_t dim1) { return write_to(self, "aten::swapdims_.", {self, dim0, dim1}); }
inline Tensor t(const Tensor& self) { return operate<Tensor>("aten::t.", {self}); }
inline Tensor& t_(const Tensor& self) { return write_to(self, "aten::t_.", {self}); }
inline Tensor t_copy(const Tensor& self) { return operate<Tensor>("aten::t_copy.", {self}); }
inline Tensor take(const Tensor& self, const Tensor& index) { return operate<Tensor>("aten::take.", {self, index}); }
inline Tensor& take_out(const Tensor& out, const Tensor& self, const Tensor& index) { return write_to(out, "aten::take.out", {self, index, out}, {"out"}); }
inline Tensor& take_outf(const Tensor& self, const Tensor& index, const Tensor& out) { return take_out(out, self, index); }
inline Tensor take_along_dim(const Tensor& self, const Tensor& indices, optional<int64_t> dim = {}) { return operate<Tensor>("aten::take_along_dim.", {self, indices, dim}); }
inline Tensor& take_along_dim_out(const Tensor& out, const Tensor& self, const Tensor& indices, optional<int64_t> dim = {}) { return write_to(out, "aten::take_along_dim.out", {self, indices, dim, out}, {"out"}); }
inline Tensor& take_along_dim_outf(const Tensor& self, const Tensor& indices, optional<int64_t> dim, const Tensor& out) { return take_along_dim_out(out, self, indices, dim); }
inline Tensor tan(const Tensor& self) { return operate<Tensor>("aten::tan.", {self}); }
inline Tensor& tan_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::tan.out", {self, out}, {"out"}); }
inline Tensor& tan_outf(const Tensor& self, const Tensor& out) { return tan_out(out, self); }
inline Tensor& tan_(const Tensor& self) { return write_to(self, "aten::tan_.", {self}); }
inline Tensor tanh(const Tensor& self) { return operate<Tensor>("aten::tanh.", {self}); }
inline Tensor& tanh_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::tanh.out", {self, out}, {"out"}); }
inline Tensor& tanh_outf(const Tensor& self, const Tensor& out) { return tanh_out(out, self); }
inline Tensor& tanh_(const Tensor& self) { return write_to(self, "aten::tanh_.", {self}); }
inline std::vector<Tensor> tensor_split(const Tensor& self, int64_t sections, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::tensor_split.sections", {self, sections, dim}); }
inline std::vector<Tensor> tensor_split(const Tensor& self, IntArrayRef indices, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::tensor_split.indices", {self, indices, dim}); }
inline std::vector<Tensor> tensor_split(const Tensor& self, const Tensor& tensor_indices_or_sections, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::tensor_split.tensor_indices_or_sections", {self, tensor_indices_or_sections, dim}); }
inline Tensor tensordot(const Tensor& self, const Tensor& other, IntArrayRef dims_self, IntArrayRef dims_other) { return operate<Tensor>("aten::tensordot.", {self, other, dims_self, dims_other}); }
inline Tensor& tensordot_out(const Tensor& out, const Tensor& self, const Tensor& other, IntArrayRef dims_self, IntArrayRef dims_other) { return write_to(out, "aten::tensordot.out", {self, other, dims_self, dims_other, out}, {"out"}); }
inline Tensor& tensordot_outf(const Tensor& self, const Tensor& other, IntArrayRef dims_self, IntArrayRef dims_other, const Tensor& out) { return tensordot_out(out, self, other, dims_self, dims_other); }
inline Tensor thnn_conv2d(const Tensor& self, const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}) { return operate<Tensor>("aten::thnn_conv2d", {self, weight, kernel_size, bias, stride, padding, dilation}); }
inline Tensor threshold(const Tensor& self, const Scalar& threshold, const Scalar& value) { return operate<Tensor>("aten::threshold.", {self, threshold, value}); }
inline Tensor& threshold_out(const Tensor& out, const Tensor& self, const Scalar& threshold, const Scalar& value) { return write_to(out, "aten::threshold.out", {self, threshold, value, out}, {"out"}); }
inline Tensor& threshold_outf(const Tensor& self, const Scalar& threshold, const Scalar& value, const Tensor& out) { return threshold_out(out, self, threshold, value); }
inline Tensor& threshold_(const Tensor& self, const Scalar& threshold, const Scalar& value) { return write_to(self, "aten::threshold_.", {self, threshold, value}); }
inline Tensor tile(const Tensor& self, IntArrayRef dims) { return operate<Tensor>("aten::tile.", {self, dims}); }
inline Tensor to_dense(const Tensor& self, optional<ScalarType> dtype = {}, optional<bool> masked_grad = {}) { return operate<Tensor>("aten::to_dense.", {self, dtype, masked_grad}, {"masked_grad"}); }
inline Tensor to_mkldnn(const Tensor& self, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::to_mkldnn", {self, dtype}); }
inline Tensor to_padded_tensor(const Tensor& self, double padding, OptionalIntArrayRef output_size = {}) { return operate<Tensor>("aten::to_padded_tensor.", {self, padding, output_size}); }
inline Tensor to_sparse(const Tensor& self, int64_t sparse_dim) { return operate<Tensor>("aten::to_sparse.sparse_dim", {self, sparse_dim}); }
inline Tensor to_sparse(const Tensor& self, optional<Layout> layout = {}, OptionalIntArrayRef blocksize = {}, optional<int64_t> dense_dim = {}) { return operate<Tensor>("aten::to_sparse.", {self, layout, blocksize, dense_dim}, {"layout", "blocksize", "dense_dim"}); }
inline Tensor to_sparse_csc(const Tensor& self, optional<int64_t> dense_dim = {}) { return operate<Tensor>("aten::to_sparse_csc.", {self, dense_dim}); }
inline Tensor to_sparse_csr(const Tensor& self, optional<int64_t> dense_dim = {}) { return operate<Tensor>("aten::to_sparse_csr.", {self, dense_dim}); }
inline std::tuple<Tensor, Tensor> topk(const Tensor& self, int64_t k, int64_t dim = -1, bool largest = true, bool sorted = true) { return operate<std::tuple<Tensor, Tensor>>("aten::topk.", {self, k, dim, largest, sorted}); }
inline std::tuple<Tensor, Tensor> topk_out(const Tensor& values, const Tensor& indices, const Tensor& self, int64_t k, int64_t dim = -1, bool largest = true, bool sorted = true) { return operate<std::tuple<Tensor, Tensor>>("aten::topk.values", {self, k, dim, largest, sorted, values, indices}, {"values", "indices"}); }
inline std::tuple<Tensor, Tensor> topk_outf(const Tensor& self, int64_t k, int64_t dim, bool largest, bool sorted, const Tensor& values, const Tensor& indices) { return topk_out(values, indices, self, k, dim, largest, sorted); }
inline Tensor trace(const Tensor& self) { return operate<Tensor>("aten::trace.", {self}); }
inline Tensor& trace_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::trace.out", {self, out}, {"out"}); }
inline Tensor& trace_outf(const Tensor& self, const Tensor& out) { return trace_out(out, self); }
inline Tensor transpose(const Tensor& self, int64_t dim0, int64_t dim1) { return operate<Tensor>("aten::transpose.int", {self, dim0, dim1}); }
inline Tensor& transpose_(const Tensor& self, int64_t dim0, int64_t dim1) { return write_to(self, "aten::transpose_.", {self, dim0, dim1}); }
inline Tensor transpose_copy(const Tensor& self, int64_t dim0, int64_t dim1) { return operate<Tensor>("aten::transpose_copy.int", {self, dim0, dim1}); }
inline Tensor trapezoid(const Tensor& y, const Tensor& x, int64_t dim = -1) { return operate<Tensor>("aten::trapezoid", {y, x, dim}, {"dim"}); }
inline Tensor trapezoid(const Tensor& y, const Scalar& dx = 1, int64_t dim = -1) { return operate<Tensor>("aten::trapezoid", {y, dx, dim}, {"dx", "dim"}); }
inline Tensor trapz(const Tensor& y, const Tensor& x, int64_t dim = -1) { return operate<Tensor>("aten::trapz", {y, x, dim}, {"dim"}); }
inline Tensor trapz(const Tensor& y, const Scalar& dx = 1, int64_t dim = -1) { return operate<Tensor>("aten::trapz", {y, dx, dim}, {"dx", "dim"}); }
inline std::tuple<Tensor, Tensor> triangular_solve(const Tensor& self, const Tensor& A, bool upper = true, bool transpose = false, bool unitriangular = false) { return operate<std::tuple<Tensor, Tensor>>("aten::triangular_solve.", {self, A, upper, transpose, unitriangular}); }
inline std::tuple<Tensor, Tensor> triangular_solve_out(const Tensor& X, const Tensor& M, const Tensor& self, const Tensor& A, bool upper = true, bool transpose = false, bool unitriangular = false) { return operate<std::tuple<Tensor, Tensor>>("aten::triangular_solve.out", {self, A, upper, transpose, unitriangular, X, M}, {"X", "M"}); }
inline std::tuple<Tensor, Tensor> triangular_solve_outf(const Tensor& self, const Tensor& A, bool upper, bool transpose, bool unitriangular, const Tensor& X, const Tensor& M) { return triangular_solve_out(X, M, self, A, upper, transpose, unitriangular); }
inline Tensor tril(const Tensor& self, int64_t diagonal = 0) { return operate<Tensor>("aten::tril.", {self, diagonal}); }
inline Tensor& tril_out(const Tensor& out, const Tensor& self, int64_t diagonal = 0) { return write_to(out, "aten::tril.out", {self, diagonal, out}, {"out"}); }
inline Tensor& tril_outf(const Tensor& self, int64_t diagonal, const Tensor& out) { return tril_out(out, self, diagonal); }
inline Tensor& tril_(const Tensor& self, int64_t diagonal = 0) { return write_to(self, "aten::tril_.", {self, diagonal}); }
inline Tensor tril_indices(int64_t row, int64_t col, int64_t offset = 0, TensorOptions options = {}) { return make_with(options, "aten::tril_indices.", {row, col, offset}); }
inline Tensor& tril_indices_out(const Tensor& out, int64_t row, int64_t col, int64_t offset = 0) { return write_to(out, "aten::tril_indices.out", {row, col, offset, out}, {"out"}); }
inline Tensor& tril_indices_outf(int64_t row, int64_t col, int64_t offset, const Tensor& out) { return tril_indices_out(out, row, col, offset); }
inline Tensor triplet_margin_loss(const Tensor& anchor, const Tensor& positive, const Tensor& negative, double margin = 1.0, double p = 2.0, double eps = 1e-06, bool swap = false, int64_t reduction = 1) { return operate<Tensor>("aten::triplet_margin_loss.", {anchor, positive, negative, margin, p, eps, swap, reduction}); }
inline Tensor triu(const Tensor& self, int64_t diagonal = 0) { return operate<Tensor>("aten::triu.", {self, diagonal}); }
inline Tensor& triu_out(const Tensor& out, const Tensor& self, int64_t diagonal = 0) { return write_to(out, "aten::triu.out", {self, diagonal, out}, {"out"}); }
inline Tensor& triu_outf(const Tensor& self, int64_t diagonal, const Tensor& out) { return triu_out(out, self, diagonal); }
inline Tensor& triu_(const Tensor& self, int64_t diagonal = 0) { return write_to(self, "aten::triu_.", {self, diagonal}); }
inline Tensor triu_indices(int64_t row, int64_t col, int64_t offset = 0, TensorOptions options = {}) { return make_with(options, "aten::triu_indices.", {row, col, offset}); }
inline Tensor& triu_indices_out(const Tensor& out, int64_t row, int64_t col, int64_t offset = 0) { return write_to(out, "aten::triu_indices.out", {row, col, offset, out}, {"out"}); }
inline Tensor& triu_indices_outf(int64_t row, int64_t col, int64_t offset, const Tensor& out) { return triu_indices_out(out, row, col, offset); }
inline Tensor true_divide(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::true_divide.Tensor", {self, other}); }
inline Tensor true_divide(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::true_divide.Scalar", {self, other}); }
inline Tensor& true_divide_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::true_divide.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& true_divide_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return true_divide_out(out, self, other); }
inline Tensor& true_divide_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::true_divide.Scalar_out", {self, other, out}, {"out"}); }
inline Tensor& true_divide_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return true_divide_out(out, self, other); }
inline Tensor& true_divide_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::true_divide_.Tensor", {self, other}); }
inline Tensor& true_divide_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::true_divide_.Scalar", {self, other}); }
inline Tensor trunc(const Tensor& self) { return operate<Tensor>("aten::trunc.", {self}); }
inline Tensor& trunc_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::trunc.out", {self, out}, {"out"}); }
inline Tensor& trunc_outf(const Tensor& self, const Tensor& out) { return trunc_out(out, self); }
inline Tensor& trunc_(const Tensor& self) { return write_to(self, "aten::trunc_.", {self}); }
inline Tensor type_as(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::type_as.", {self, other}); }
inline std::vector<Tensor> unbind(const Tensor& self, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::unbind.int", {self, dim}); }
inline std::vector<Tensor> unbind_copy(const Tensor& self, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::unbind_copy.int", {self, dim}); }
inline Tensor unflatten(const Tensor& self, int64_t dim, IntArrayRef sizes) { return operate<Tensor>("aten::unflatten.int", {self, dim, sizes}); }
inline std::vector<Tensor> unflatten_dense_tensors(const Tensor& flat, TensorList tensors) { return operate<std::vector<Tensor>>("aten::unflatten_dense_tensors", {flat, tensors}); }
inline Tensor unfold(const Tensor& self, int64_t dimension, int64_t size, int64_t step) { return operate<Tensor>("aten::unfold.", {self, dimension, size, step}); }
inline Tensor unfold_copy(const Tensor& self, int64_t dimension, int64_t size, int64_t step) { return operate<Tensor>("aten::unfold_copy.", {self, dimension, size, step}); }
inline Tensor uniform(const Tensor& self, double from = 0.0, double to = 1.0, optional<Generator> generator = {}) { return operate<Tensor>("aten::uniform.", {self, from, to, generator}, {"generator"}); }
inline Tensor& uniform_(const Tensor& self, double from = 0.0, double to = 1.0, optional<Generator> generator = {}) { return write_to(self, "aten::uniform_.", {self, from, to, generator}, {"generator"}); }
inline std::tuple<Tensor, Tensor, Tensor> unique_consecutive(const Tensor& self, bool return_inverse = false, bool return_counts = false, optional<int64_t> dim = {}) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::unique_consecutive.", {self, return_inverse, return_counts, dim}); }
inline std::tuple<Tensor, Tensor, Tensor> unique_dim(const Tensor& self, int64_t dim, bool sorted = true, bool return_inverse = false, bool return_counts = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::unique_dim.", {self, dim, sorted, return_inverse, return_counts}); }
inline std::tuple<Tensor, Tensor, Tensor> unique_dim_consecutive(const Tensor& self, int64_t dim, bool return_inverse = false, bool return_counts = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::unique_dim_consecutive", {self, dim, return_inverse, return_counts}); }
inline std::vector<Tensor> unsafe_chunk(const Tensor& self, int64_t chunks, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::unsafe_chunk.", {self, chunks, dim}); }
inline std::vector<Tensor> unsafe_split(const Tensor& self, int64_t split_size, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::unsafe_split.Tensor", {self, split_size, dim}); }
inline std::vector<Tensor> unsafe_split_with_sizes(const Tensor& self, IntArrayRef split_sizes, int64_t dim = 0) { return operate<std::vector<Tensor>>("aten::unsafe_split_with_sizes.", {self, split_sizes, dim}); }
inline Tensor unsqueeze(const Tensor& self, int64_t dim) { return operate<Tensor>("aten::unsqueeze.", {self, dim}); }
inline Tensor& unsqueeze_(const Tensor& self, int64_t dim) { return write_to(self, "aten::unsqueeze_.", {self, dim}); }
inline Tensor unsqueeze_copy(const Tensor& self, int64_t dim) { return operate<Tensor>("aten::unsqueeze_copy.", {self, dim}); }
inline Tensor upsample_bicubic2d(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::upsample_bicubic2d.", {self, output_size, align_corners, scales_h, scales_w}); }
inline Tensor upsample_bicubic2d(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_bicubic2d.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& upsample_bicubic2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::upsample_bicubic2d.out", {self, output_size, align_corners, scales_h, scales_w, out}, {"out"}); }
inline Tensor& upsample_bicubic2d_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return upsample_bicubic2d_out(out, self, output_size, align_corners, scales_h, scales_w); }
inline Tensor upsample_bilinear2d(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::upsample_bilinear2d.", {self, output_size, align_corners, scales_h, scales_w}); }
inline Tensor upsample_bilinear2d(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_bilinear2d.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& upsample_bilinear2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::upsample_bilinear2d.out", {self, output_size, align_corners, scales_h, scales_w, out}, {"out"}); }
inline Tensor& upsample_bilinear2d_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return upsample_bilinear2d_out(out, self, output_size, align_corners, scales_h, scales_w); }
inline Tensor upsample_linear1d(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales = {}) { return operate<Tensor>("aten::upsample_linear1d.", {self, output_size, align_corners, scales}); }
inline Tensor upsample_linear1d(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_linear1d.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& upsample_linear1d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales = {}) { return write_to(out, "aten::upsample_linear1d.out", {self, output_size, align_corners, scales, out}, {"out"}); }
inline Tensor& upsample_linear1d_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales, const Tensor& out) { return upsample_linear1d_out(out, self, output_size, align_corners, scales); }
inline Tensor upsample_nearest1d(const Tensor& self, IntArrayRef output_size, optional<double> scales = {}) { return operate<Tensor>("aten::upsample_nearest1d.", {self, output_size, scales}); }
inline Tensor upsample_nearest1d(const Tensor& input, OptionalIntArrayRef output_size, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_nearest1d.vec", {input, output_size, scale_factors}); }
inline Tensor& upsample_nearest1d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, optional<double> scales = {}) { return write_to(out, "aten::upsample_nearest1d.out", {self, output_size, scales, out}, {"out"}); }
inline Tensor& upsample_nearest1d_outf(const Tensor& self, IntArrayRef output_size, optional<double> scales, const Tensor& out) { return upsample_nearest1d_out(out, self, output_size, scales); }
inline Tensor upsample_nearest2d(const Tensor& self, IntArrayRef output_size, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::upsample_nearest2d.", {self, output_size, scales_h, scales_w}); }
inline Tensor upsample_nearest2d(const Tensor& input, OptionalIntArrayRef output_size, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_nearest2d.vec", {input, output_size, scale_factors}); }
inline Tensor& upsample_nearest2d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::upsample_nearest2d.out", {self, output_size, scales_h, scales_w, out}, {"out"}); }
inline Tensor& upsample_nearest2d_outf(const Tensor& self, IntArrayRef output_size, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return upsample_nearest2d_out(out, self, output_size, scales_h, scales_w); }
inline Tensor upsample_nearest3d(const Tensor& self, IntArrayRef output_size, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::upsample_nearest3d.", {self, output_size, scales_d, scales_h, scales_w}); }
inline Tensor upsample_nearest3d(const Tensor& input, OptionalIntArrayRef output_size, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_nearest3d.vec", {input, output_size, scale_factors}); }
inline Tensor& upsample_nearest3d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::upsample_nearest3d.out", {self, output_size, scales_d, scales_h, scales_w, out}, {"out"}); }
inline Tensor& upsample_nearest3d_outf(const Tensor& self, IntArrayRef output_size, optional<double> scales_d, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return upsample_nearest3d_out(out, self, output_size, scales_d, scales_h, scales_w); }
inline Tensor upsample_trilinear3d(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) { return operate<Tensor>("aten::upsample_trilinear3d.", {self, output_size, align_corners, scales_d, scales_h, scales_w}); }
inline Tensor upsample_trilinear3d(const Tensor& input, OptionalIntArrayRef output_size, bool align_corners, OptionalArrayRef<double> scale_factors) { return operate<Tensor>("aten::upsample_trilinear3d.vec", {input, output_size, align_corners, scale_factors}); }
inline Tensor& upsample_trilinear3d_out(const Tensor& out, const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) { return write_to(out, "aten::upsample_trilinear3d.out", {self, output_size, align_corners, scales_d, scales_h, scales_w, out}, {"out"}); }
inline Tensor& upsample_trilinear3d_outf(const Tensor& self, IntArrayRef output_size, bool align_corners, optional<double> scales_d, optional<double> scales_h, optional<double> scales_w, const Tensor& out) { return upsample_trilinear3d_out(out, self, output_size, align_corners, scales_d, scales_h, scales_w); }
inline Tensor values(const Tensor& self) { return operate<Tensor>("aten::values.", {self}); }
inline Tensor vander(const Tensor& x, optional<int64_t> N = {}, bool increasing = false) { return operate<Tensor>("aten::vander", {x, N, increasing}); }
inline Tensor var(const Tensor& self, bool unbiased = true) { return operate<Tensor>("aten::var.", {self, unbiased}); }
inline Tensor var(const Tensor& self, OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) { return operate<Tensor>("aten::var.dim", {self, dim, unbiased, keepdim}); }
inline Tensor var(const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) { return operate<Tensor>("aten::var.correction", {self, dim, correction, keepdim}, {"correction", "keepdim"}); }
inline Tensor& var_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) { return write_to(out, "aten::var.dim_out", {self, dim, unbiased, keepdim, out}, {"out"}); }
inline Tensor& var_outf(const Tensor& self, OptionalIntArrayRef dim, bool unbiased, bool keepdim, const Tensor& out) { return var_out(out, self, dim, unbiased, keepdim); }
inline Tensor& var_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) { return write_to(out, "aten::var.correction_out", {self, dim, correction, keepdim, out}, {"correction", "keepdim", "out"}); }
inline Tensor& var_outf(const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim, const Tensor& out) { return var_out(out, self, dim, correction, keepdim); }
inline std::tuple<Tensor, Tensor> var_mean(const Tensor& self, bool unbiased = true) { return operate<std::tuple<Tensor, Tensor>>("aten::var_mean.", {self, unbiased}); }
inline std::tuple<Tensor, Tensor> var_mean(const Tensor& self, OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::var_mean.dim", {self, dim, unbiased, keepdim}); }
inline std::tuple<Tensor, Tensor> var_mean(const Tensor& self, OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) { return operate<std::tuple<Tensor, Tensor>>("aten::var_mean.correction", {self, dim, correction, keepdim}, {"correction", "keepdim"}); }
inline Tensor vdot(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::vdot.", {self, other}); }
inline Tensor& vdot_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::vdot.out", {self, other, out}, {"out"}); }
inline Tensor& vdot_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return vdot_out(out, self, other); }
inline Tensor view(const Tensor& self, IntArrayRef size) { return operate<Tensor>("aten::view.", {self, size}); }
inline Tensor view_as(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::view_as.", {self, other}); }
inline Tensor view_as_complex(const Tensor& self) { return operate<Tensor>("aten::view_as_complex.", {self}); }
inline Tensor view_as_complex_copy(const Tensor& self) { return operate<Tensor>("aten::view_as_complex_copy", {self}); }
inline Tensor view_as_real(const Tensor& self) { return operate<Tensor>("aten::view_as_real.", {self}); }
inline Tensor view_as_real_copy(const Tensor& self) { return operate<Tensor>("aten::view_as_real_copy", {self}); }
inline Tensor view_copy(const Tensor& self, IntArrayRef size) { return operate<Tensor>("aten::view_copy.", {self, size}); }
inline std::vector<Tensor> vsplit(const Tensor& self, int64_t sections) { return operate<std::vector<Tensor>>("aten::vsplit.int", {self, sections}); }
inline std::vector<Tensor> vsplit(const Tensor& self, IntArrayRef indices) { return operate<std::vector<Tensor>>("aten::vsplit.array", {self, indices}); }
inline Tensor vstack(TensorList tensors) { return operate<Tensor>("aten::vstack.", {tensors}); }
inline Tensor& vstack_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::vstack.out", {tensors, out}, {"out"}); }
inline Tensor& vstack_outf(TensorList tensors, const Tensor& out) { return vstack_out(out, tensors); }
inline std::vector<Tensor> where(const Tensor& condition) { return operate<std::vector<Tensor>>("aten::where.", {condition}); }
inline Tensor where(const Tensor& condition, const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::where.self", {condition, self, other}); }
inline Tensor where(const Tensor& condition, const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::where.ScalarOther", {condition, self, other}); }
inline Tensor where(const Tensor& condition, const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::where.ScalarSelf", {condition, self, other}); }
inline Tensor where(const Tensor& condition, const Scalar& self, const Scalar& other) { return operate<Tensor>("aten::where.Scalar", {condition, self, other}); }
inline Tensor& where_out(const Tensor& out, const Tensor& condition, const Tensor& self, const Tensor& other) { return write_to(out, "aten::where.self_out", {condition, self, other, out}, {"out"}); }
inline Tensor& where_outf(const Tensor& condition, const Tensor& self, const Tensor& other, const Tensor& out) { return where_out(out, condition, self, other); }
inline Tensor& where_out(const Tensor& out, const Tensor& condition, const Tensor& self, const Scalar& other) { return write_to(out, "aten::where.ScalarOther_out", {condition, self, other, out}, {"out"}); }
inline Tensor& where_outf(const Tensor& condition, const Tensor& self, const Scalar& other, const Tensor& out) { return where_out(out, condition, self, other); }
inline Tensor& where_out(const Tensor& out, const Tensor& condition, const Scalar& self, const Tensor& other) { return write_to(out, "aten::where.ScalarSelf_out", {condition, self, other, out}, {"out"}); }
inline Tensor& where_outf(const Tensor& condition, const Scalar& self, const Tensor& other, const Tensor& out) { return where_out(out, condition, self, other); }
inline Tensor& where_out(const Tensor& out, const Tensor& condition, const Scalar& self, const Scalar& other) { return write_to(out, "aten::where.Scalar_out", {condition, self, other, out}, {"out"}); }
inline Tensor& where_outf(const Tensor& condition, const Scalar& self, const Scalar& other, const Tensor& out) { return where_out(out, condition, self, other); }
inline Tensor xlogy(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::xlogy.Tensor", {self, other}); }
inline Tensor xlogy(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::xlogy.Scalar_Other", {self, other}); }
inline Tensor xlogy(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::xlogy.Scalar_Self", {self, other}); }
inline Tensor& xlogy_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::xlogy.Tensor_out", {self, other, out}, {"out"}); }
inline Tensor& xlogy_outf(const Tensor& self, const Tensor& other, const Tensor& out) { return xlogy_out(out, self, other); }
inline Tensor& xlogy_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::xlogy.Scalar_Other_out", {self, other, out}, {"out"}); }
inline Tensor& xlogy_outf(const Tensor& self, const Scalar& other, const Tensor& out) { return xlogy_out(out, self, other); }
inline Tensor& xlogy_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::xlogy.Scalar_Self_out", {self, other, out}, {"out"}); }
inline Tensor& xlogy_outf(const Scalar& self, const Tensor& other, const Tensor& out) { return xlogy_out(out, self, other); }
inline Tensor& xlogy_(const Tensor& self, const Tensor& other) { return write_to(self, "aten::xlogy_.Tensor", {self, other}); }
inline Tensor& xlogy_(const Tensor& self, const Scalar& other) { return write_to(self, "aten::xlogy_.Scalar_Other", {self, other}); }
inline Tensor zero(const Tensor& self) { return operate<Tensor>("aten::zero", {self}); }
inline Tensor& zero_(const Tensor& self) { return write_to(self, "aten::zero_.", {self}); }
inline Tensor zeros(IntArrayRef size, TensorOptions options = {}) { return make_with(options, "aten::zeros.", {size}); }
inline Tensor& zeros_out(const Tensor& out, IntArrayRef size) { return write_to(out, "aten::zeros.out", {size, out}, {"out"}); }
inline Tensor& zeros_outf(IntArrayRef size, const Tensor& out) { return zeros_out(out, size); }
inline Tensor zeros_like(const Tensor& self, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) { return make_with(options, "aten::zeros_like.", {self, memory_format}, {"memory_format"}); }
namespace fft {
inline Tensor fft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_fft.", {self, n, dim, norm}); }
inline Tensor& fft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_fft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor fft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_fft2.", {self, s, dim, norm}); }
inline Tensor& fft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_fft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor fftfreq(int64_t n, double d = 1.0, TensorOptions options = {}) { return make_with(options, "aten::fft_fftfreq", {n, d}); }
inline Tensor fftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_fftn.", {self, s, dim, norm}); }
inline Tensor& fftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_fftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor fftshift(const Tensor& self, OptionalIntArrayRef dim = {}) { return operate<Tensor>("aten::fft_fftshift", {self, dim}); }
inline Tensor hfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_hfft.", {self, n, dim, norm}); }
inline Tensor& hfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_hfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor hfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_hfft2.", {self, s, dim, norm}); }
inline Tensor& hfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_hfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor hfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_hfftn.", {self, s, dim, norm}); }
inline Tensor& hfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_hfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor ifft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ifft.", {self, n, dim, norm}); }
inline Tensor& ifft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ifft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor ifft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ifft2.", {self, s, dim, norm}); }
inline Tensor& ifft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ifft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor ifftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ifftn.", {self, s, dim, norm}); }
inline Tensor& ifftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ifftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor ifftshift(const Tensor& self, OptionalIntArrayRef dim = {}) { return operate<Tensor>("aten::fft_ifftshift", {self, dim}); }
inline Tensor ihfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ihfft.", {self, n, dim, norm}); }
inline Tensor& ihfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ihfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor ihfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ihfft2.", {self, s, dim, norm}); }
inline Tensor& ihfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ihfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor ihfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_ihfftn.", {self, s, dim, norm}); }
inline Tensor& ihfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_ihfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor irfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_irfft.", {self, n, dim, norm}); }
inline Tensor& irfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_irfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor irfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_irfft2.", {self, s, dim, norm}); }
inline Tensor& irfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_irfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor irfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_irfftn.", {self, s, dim, norm}); }
inline Tensor& irfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_irfftn.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor rfft(const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_rfft.", {self, n, dim, norm}); }
inline Tensor& rfft_out(const Tensor& out, const Tensor& self, optional<int64_t> n = {}, int64_t dim = -1, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_rfft.out", {self, n, dim, norm, out}, {"out"}); }
inline Tensor rfft2(const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_rfft2.", {self, s, dim, norm}); }
inline Tensor& rfft2_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, IntArrayRef dim = {-2, -1}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_rfft2.out", {self, s, dim, norm, out}, {"out"}); }
inline Tensor rfftfreq(int64_t n, double d = 1.0, TensorOptions options = {}) { return make_with(options, "aten::fft_rfftfreq", {n, d}); }
inline Tensor rfftn(const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return operate<Tensor>("aten::fft_rfftn.", {self, s, dim, norm}); }
inline Tensor& rfftn_out(const Tensor& out, const Tensor& self, OptionalIntArrayRef s = {}, OptionalIntArrayRef dim = {}, optional<std::string_view> norm = {}) { return write_to(out, "aten::fft_rfftn.out", {self, s, dim, norm, out}, {"out"}); }
}
namespace linalg {
inline Tensor _powsum(const Tensor& self, const Scalar& ord = 2, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg__powsum", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor cholesky(const Tensor& self, bool upper = false) { return operate<Tensor>("aten::linalg_cholesky.", {self, upper}, {"upper"}); }
inline Tensor& cholesky_out(const Tensor& out, const Tensor& self, bool upper = false) { return write_to(out, "aten::linalg_cholesky.out", {self, upper, out}, {"upper", "out"}); }
inline std::tuple<Tensor, Tensor> cholesky_ex(const Tensor& self, bool upper = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_cholesky_ex.", {self, upper, check_errors}, {"upper", "check_errors"}); }
inline std::tuple<Tensor, Tensor> cholesky_ex_out(const Tensor& L, const Tensor& info, const Tensor& self, bool upper = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_cholesky_ex.out", {self, upper, check_errors, L, info}, {"upper", "check_errors", "L", "info"}); }
inline Tensor cond(const Tensor& self, const optional<Scalar>& p = {}) { return operate<Tensor>("aten::linalg_cond.", {self, p}); }
inline Tensor cond(const Tensor& self, std::string_view p) { return operate<Tensor>("aten::linalg_cond.p_str", {self, p}); }
inline Tensor& cond_out(const Tensor& out, const Tensor& self, const optional<Scalar>& p = {}) { return write_to(out, "aten::linalg_cond.out", {self, p, out}, {"out"}); }
inline Tensor& cond_out(const Tensor& out, const Tensor& self, std::string_view p) { return write_to(out, "aten::linalg_cond.p_str_out", {self, p, out}, {"out"}); }
inline Tensor cross(const Tensor& self, const Tensor& other, int64_t dim = -1) { return operate<Tensor>("aten::linalg_cross.", {self, other, dim}, {"dim"}); }
inline Tensor& cross_out(const Tensor& out, const Tensor& self, const Tensor& other, int64_t dim = -1) { return write_to(out, "aten::linalg_cross.out", {self, other, dim, out}, {"dim", "out"}); }
inline Tensor det(const Tensor& A) { return operate<Tensor>("aten::linalg_det.", {A}); }
inline Tensor& det_out(const Tensor& out, const Tensor& A) { return write_to(out, "aten::linalg_det.out", {A, out}, {"out"}); }
inline Tensor diagonal(const Tensor& A, int64_t offset = 0, int64_t dim1 = -2, int64_t dim2 = -1) { return operate<Tensor>("aten::linalg_diagonal.", {A, offset, dim1, dim2}, {"offset", "dim1", "dim2"}); }
inline std::tuple<Tensor, Tensor> eig(const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eig.", {self}); }
inline std::tuple<Tensor, Tensor> eig_out(const Tensor& eigenvalues, const Tensor& eigenvectors, const Tensor& self) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eig.out", {self, eigenvalues, eigenvectors}, {"eigenvalues", "eigenvectors"}); }
inline std::tuple<Tensor, Tensor> eigh(const Tensor& self, std::string_view UPLO = "L") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eigh.", {self, UPLO}); }
inline std::tuple<Tensor, Tensor> eigh_out(const Tensor& eigvals, const Tensor& eigvecs, const Tensor& self, std::string_view UPLO = "L") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_eigh.out", {self, UPLO, eigvals, eigvecs}, {"eigvals", "eigvecs"}); }
inline Tensor eigvals(const Tensor& self) { return operate<Tensor>("aten::linalg_eigvals.", {self}); }
inline Tensor& eigvals_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::linalg_eigvals.out", {self, out}, {"out"}); }
inline Tensor eigvalsh(const Tensor& self, std::string_view UPLO = "L") { return operate<Tensor>("aten::linalg_eigvalsh.", {self, UPLO}); }
inline Tensor& eigvalsh_out(const Tensor& out, const Tensor& self, std::string_view UPLO = "L") { return write_to(out, "aten::linalg_eigvalsh.out", {self, UPLO, out}, {"out"}); }
inline Tensor householder_product(const Tensor& input, const Tensor& tau) { return operate<Tensor>("aten::linalg_householder_product.", {input, tau}); }
inline Tensor& householder_product_out(const Tensor& out, const Tensor& input, const Tensor& tau) { return write_to(out, "aten::linalg_householder_product.out", {input, tau, out}, {"out"}); }
inline Tensor inv(const Tensor& A) { return operate<Tensor>("aten::linalg_inv.", {A}); }
inline Tensor& inv_out(const Tensor& out, const Tensor& A) { return write_to(out, "aten::linalg_inv.out", {A, out}, {"out"}); }
inline std::tuple<Tensor, Tensor> inv_ex(const Tensor& A, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_inv_ex.", {A, check_errors}, {"check_errors"}); }
inline std::tuple<Tensor, Tensor> inv_ex_out(const Tensor& inverse, const Tensor& info, const Tensor& A, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_inv_ex.out", {A, check_errors, inverse, info}, {"check_errors", "inverse", "info"}); }
inline std::tuple<Tensor, Tensor> ldl_factor(const Tensor& self, bool hermitian = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_ldl_factor.", {self, hermitian}, {"hermitian"}); }
inline std::tuple<Tensor, Tensor> ldl_factor_out(const Tensor& LD, const Tensor& pivots, const Tensor& self, bool hermitian = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_ldl_factor.out", {self, hermitian, LD, pivots}, {"hermitian", "LD", "pivots"}); }
inline std::tuple<Tensor, Tensor, Tensor> ldl_factor_ex(const Tensor& self, bool hermitian = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_ldl_factor_ex.", {self, hermitian, check_errors}, {"hermitian", "check_errors"}); }
inline std::tuple<Tensor, Tensor, Tensor> ldl_factor_ex_out(const Tensor& LD, const Tensor& pivots, const Tensor& info, const Tensor& self, bool hermitian = false, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_ldl_factor_ex.out", {self, hermitian, check_errors, LD, pivots, info}, {"hermitian", "check_errors", "LD", "pivots", "info"}); }
inline Tensor ldl_solve(const Tensor& LD, const Tensor& pivots, const Tensor& B, bool hermitian = false) { return operate<Tensor>("aten::linalg_ldl_solve.", {LD, pivots, B, hermitian}, {"hermitian"}); }
inline Tensor& ldl_solve_out(const Tensor& out, const Tensor& LD, const Tensor& pivots, const Tensor& B, bool hermitian = false) { return write_to(out, "aten::linalg_ldl_solve.out", {LD, pivots, B, hermitian, out}, {"hermitian", "out"}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> lstsq(const Tensor& self, const Tensor& b, optional<double> rcond = {}, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::linalg_lstsq.", {self, b, rcond, driver}, {"driver"}); }
inline std::tuple<Tensor, Tensor, Tensor, Tensor> lstsq_out(const Tensor& solution, const Tensor& residuals, const Tensor& rank, const Tensor& singular_values, const Tensor& self, const Tensor& b, optional<double> rcond = {}, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor, Tensor>>("aten::linalg_lstsq.out", {self, b, rcond, driver, solution, residuals, rank, singular_values}, {"driver", "solution", "residuals", "rank", "singular_values"}); }
inline std::tuple<Tensor, Tensor, Tensor> lu(const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu.", {A, pivot}, {"pivot"}); }
inline std::tuple<Tensor, Tensor, Tensor> lu_out(const Tensor& P, const Tensor& L, const Tensor& U, const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu.out", {A, pivot, P, L, U}, {"pivot", "P", "L", "U"}); }
inline std::tuple<Tensor, Tensor> lu_factor(const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_lu_factor.", {A, pivot}, {"pivot"}); }
inline std::tuple<Tensor, Tensor> lu_factor_out(const Tensor& LU, const Tensor& pivots, const Tensor& A, bool pivot = true) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_lu_factor.out", {A, pivot, LU, pivots}, {"pivot", "LU", "pivots"}); }
inline std::tuple<Tensor, Tensor, Tensor> lu_factor_ex(const Tensor& A, bool pivot = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu_factor_ex.", {A, pivot, check_errors}, {"pivot", "check_errors"}); }
inline std::tuple<Tensor, Tensor, Tensor> lu_factor_ex_out(const Tensor& LU, const Tensor& pivots, const Tensor& info, const Tensor& A, bool pivot = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_lu_factor_ex.out", {A, pivot, check_errors, LU, pivots, info}, {"pivot", "check_errors", "LU", "pivots", "info"}); }
inline Tensor lu_solve(const Tensor& LU, const Tensor& pivots, const Tensor& B, bool left = true, bool adjoint = false) { return operate<Tensor>("aten::linalg_lu_solve.", {LU, pivots, B, left, adjoint}, {"left", "adjoint"}); }
inline Tensor& lu_solve_out(const Tensor& out, const Tensor& LU, const Tensor& pivots, const Tensor& B, bool left = true, bool adjoint = false) { return write_to(out, "aten::linalg_lu_solve.out", {LU, pivots, B, left, adjoint, out}, {"left", "adjoint", "out"}); }
inline Tensor matmul(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::linalg_matmul.", {self, other}); }
inline Tensor& matmul_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::linalg_matmul.out", {self, other, out}, {"out"}); }
inline Tensor matrix_exp(const Tensor& self) { return operate<Tensor>("aten::linalg_matrix_exp.", {self}); }
inline Tensor& matrix_exp_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::linalg_matrix_exp.out", {self, out}, {"out"}); }
inline Tensor matrix_norm(const Tensor& self, const Scalar& ord, IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_matrix_norm.", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor matrix_norm(const Tensor& self, std::string_view ord = "fro", IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_matrix_norm.str_ord", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& matrix_norm_out(const Tensor& out, const Tensor& self, const Scalar& ord, IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_matrix_norm.out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& matrix_norm_out(const Tensor& out, const Tensor& self, std::string_view ord = "fro", IntArrayRef dim = {-2, -1}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_matrix_norm.str_ord_out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor matrix_power(const Tensor& self, int64_t n) { return operate<Tensor>("aten::linalg_matrix_power.", {self, n}); }
inline Tensor& matrix_power_out(const Tensor& out, const Tensor& self, int64_t n) { return write_to(out, "aten::linalg_matrix_power.out", {self, n, out}, {"out"}); }
inline Tensor matrix_rank(const Tensor& input, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.atol_rtol_tensor", {input, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor matrix_rank(const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.atol_rtol_float", {self, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor matrix_rank(const Tensor& input, const Tensor& tol, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.tol_tensor", {input, tol, hermitian}); }
inline Tensor matrix_rank(const Tensor& self, double tol, bool hermitian = false) { return operate<Tensor>("aten::linalg_matrix_rank.", {self, tol, hermitian}); }
inline Tensor& matrix_rank_out(const Tensor& out, const Tensor& input, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.atol_rtol_tensor_out", {input, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& matrix_rank_out(const Tensor& out, const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.atol_rtol_float_out", {self, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& matrix_rank_out(const Tensor& out, const Tensor& input, const Tensor& tol, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.tol_tensor_out", {input, tol, hermitian, out}, {"out"}); }
inline Tensor& matrix_rank_out(const Tensor& out, const Tensor& self, double tol, bool hermitian = false) { return write_to(out, "aten::linalg_matrix_rank.out", {self, tol, hermitian, out}, {"out"}); }
inline Tensor multi_dot(TensorList tensors) { return operate<Tensor>("aten::linalg_multi_dot.", {tensors}); }
inline Tensor& multi_dot_out(const Tensor& out, TensorList tensors) { return write_to(out, "aten::linalg_multi_dot.out", {tensors, out}, {"out"}); }
inline Tensor norm(const Tensor& self, const optional<Scalar>& ord = {}, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_norm.", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor norm(const Tensor& self, std::string_view ord, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_norm.ord_str", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& norm_out(const Tensor& out, const Tensor& self, const optional<Scalar>& ord = {}, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_norm.out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor& norm_out(const Tensor& out, const Tensor& self, std::string_view ord, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_norm.ord_str_out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
inline Tensor pinv(const Tensor& self, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.atol_rtol_tensor", {self, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor pinv(const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.atol_rtol_float", {self, atol, rtol, hermitian}, {"atol", "rtol", "hermitian"}); }
inline Tensor pinv(const Tensor& self, const Tensor& rcond, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.rcond_tensor", {self, rcond, hermitian}); }
inline Tensor pinv(const Tensor& self, double rcond, bool hermitian = false) { return operate<Tensor>("aten::linalg_pinv.", {self, rcond, hermitian}); }
inline Tensor& pinv_out(const Tensor& out, const Tensor& self, const optional<Tensor>& atol = {}, const optional<Tensor>& rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.atol_rtol_tensor_out", {self, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& pinv_out(const Tensor& out, const Tensor& self, optional<double> atol, optional<double> rtol = {}, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.atol_rtol_float_out", {self, atol, rtol, hermitian, out}, {"atol", "rtol", "hermitian", "out"}); }
inline Tensor& pinv_out(const Tensor& out, const Tensor& self, const Tensor& rcond, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.rcond_tensor_out", {self, rcond, hermitian, out}, {"out"}); }
inline Tensor& pinv_out(const Tensor& out, const Tensor& self, double rcond, bool hermitian = false) { return write_to(out, "aten::linalg_pinv.out", {self, rcond, hermitian, out}, {"out"}); }
inline std::tuple<Tensor, Tensor> qr(const Tensor& A, std::string_view mode = "reduced") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_qr.", {A, mode}); }
inline std::tuple<Tensor, Tensor> qr_out(const Tensor& Q, const Tensor& R, const Tensor& A, std::string_view mode = "reduced") { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_qr.out", {A, mode, Q, R}, {"Q", "R"}); }
inline std::tuple<Tensor, Tensor> slogdet(const Tensor& A) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_slogdet.", {A}); }
inline std::tuple<Tensor, Tensor> slogdet_out(const Tensor& sign, const Tensor& logabsdet, const Tensor& A) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_slogdet.out", {A, sign, logabsdet}, {"sign", "logabsdet"}); }
inline Tensor solve(const Tensor& A, const Tensor& B, bool left = true) { return operate<Tensor>("aten::linalg_solve.", {A, B, left}, {"left"}); }
inline Tensor& solve_out(const Tensor& out, const Tensor& A, const Tensor& B, bool left = true) { return write_to(out, "aten::linalg_solve.out", {A, B, left, out}, {"left", "out"}); }
inline std::tuple<Tensor, Tensor> solve_ex(const Tensor& A, const Tensor& B, bool left = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_solve_ex.", {A, B, left, check_errors}, {"left", "check_errors"}); }
inline std::tuple<Tensor, Tensor> solve_ex_out(const Tensor& result, const Tensor& info, const Tensor& A, const Tensor& B, bool left = true, bool check_errors = false) { return operate<std::tuple<Tensor, Tensor>>("aten::linalg_solve_ex.out", {A, B, left, check_errors, result, info}, {"left", "check_errors", "result", "info"}); }
inline Tensor solve_triangular(const Tensor& self, const Tensor& B, bool upper, bool left = true, bool unitriangular = false) { return operate<Tensor>("aten::linalg_solve_triangular.", {self, B, upper, left, unitriangular}, {"upper", "left", "unitriangular"}); }
inline Tensor& solve_triangular_out(const Tensor& out, const Tensor& self, const Tensor& B, bool upper, bool left = true, bool unitriangular = false) { return write_to(out, "aten::linalg_solve_triangular.out", {self, B, upper, left, unitriangular, out}, {"upper", "left", "unitriangular", "out"}); }
inline std::tuple<Tensor, Tensor, Tensor> svd(const Tensor& A, bool full_matrices = true, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_svd.", {A, full_matrices, driver}, {"driver"}); }
inline std::tuple<Tensor, Tensor, Tensor> svd_out(const Tensor& U, const Tensor& S, const Tensor& Vh, const Tensor& A, bool full_matrices = true, optional<std::string_view> driver = {}) { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::linalg_svd.out", {A, full_matrices, driver, U, S, Vh}, {"driver", "U", "S", "Vh"}); }
inline Tensor svdvals(const Tensor& A, optional<std::string_view> driver = {}) { return operate<Tensor>("aten::linalg_svdvals.", {A, driver}, {"driver"}); }
inline Tensor& svdvals_out(const Tensor& out, const Tensor& A, optional<std::string_view> driver = {}) { return write_to(out, "aten::linalg_svdvals.out", {A, driver, out}, {"driver", "out"}); }
inline Tensor tensorinv(const Tensor& self, int64_t ind = 2) { return operate<Tensor>("aten::linalg_tensorinv.", {self, ind}); }
inline Tensor& tensorinv_out(const Tensor& out, const Tensor& self, int64_t ind = 2) { return write_to(out, "aten::linalg_tensorinv.out", {self, ind, out}, {"out"}); }
inline Tensor tensorsolve(const Tensor& self, const Tensor& other, OptionalIntArrayRef dims = {}) { return operate<Tensor>("aten::linalg_tensorsolve.", {self, other, dims}); }
inline Tensor& tensorsolve_out(const Tensor& out, const Tensor& self, const Tensor& other, OptionalIntArrayRef dims = {}) { return write_to(out, "aten::linalg_tensorsolve.out", {self, other, dims, out}, {"out"}); }
inline Tensor vander(const Tensor& x, optional<int64_t> N = {}) { return operate<Tensor>("aten::linalg_vander", {x, N}, {"N"}); }
inline Tensor vecdot(const Tensor& x, const Tensor& y, int64_t dim = -1) { return operate<Tensor>("aten::linalg_vecdot.", {x, y, dim}, {"dim"}); }
inline Tensor& vecdot_out(const Tensor& out, const Tensor& x, const Tensor& y, int64_t dim = -1) { return write_to(out, "aten::linalg_vecdot.out", {x, y, dim, out}, {"dim", "out"}); }
inline Tensor vector_norm(const Tensor& self, const Scalar& ord = 2, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::linalg_vector_norm.", {self, ord, dim, keepdim, dtype}, {"dtype"}); }
inline Tensor& vector_norm_out(const Tensor& out, const Tensor& self, const Scalar& ord = 2, OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) { return write_to(out, "aten::linalg_vector_norm.out", {self, ord, dim, keepdim, dtype, out}, {"dtype", "out"}); }
}
namespace special {
inline Tensor airy_ai(const Tensor& x) { return operate<Tensor>("aten::special_airy_ai.", {x}); }
inline Tensor& airy_ai_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_airy_ai.out", {x, out}, {"out"}); }
inline Tensor bessel_j0(const Tensor& self) { return operate<Tensor>("aten::special_bessel_j0.", {self}); }
inline Tensor& bessel_j0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_j0.out", {self, out}, {"out"}); }
inline Tensor bessel_j1(const Tensor& self) { return operate<Tensor>("aten::special_bessel_j1.", {self}); }
inline Tensor& bessel_j1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_j1.out", {self, out}, {"out"}); }
inline Tensor bessel_y0(const Tensor& self) { return operate<Tensor>("aten::special_bessel_y0.", {self}); }
inline Tensor& bessel_y0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_y0.out", {self, out}, {"out"}); }
inline Tensor bessel_y1(const Tensor& self) { return operate<Tensor>("aten::special_bessel_y1.", {self}); }
inline Tensor& bessel_y1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_bessel_y1.out", {self, out}, {"out"}); }
inline Tensor chebyshev_polynomial_t(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_t.", {x, n}); }
inline Tensor chebyshev_polynomial_t(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_t.n_scalar", {x, n}); }
inline Tensor chebyshev_polynomial_t(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_t.x_scalar", {x, n}); }
inline Tensor& chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_t.out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_t.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_t_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_t.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor chebyshev_polynomial_u(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_u.", {x, n}); }
inline Tensor chebyshev_polynomial_u(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_u.n_scalar", {x, n}); }
inline Tensor chebyshev_polynomial_u(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_u.x_scalar", {x, n}); }
inline Tensor& chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_u.out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_u.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_u_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_u.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor chebyshev_polynomial_v(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_v.", {x, n}); }
inline Tensor chebyshev_polynomial_v(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_v.n_scalar", {x, n}); }
inline Tensor chebyshev_polynomial_v(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_v.x_scalar", {x, n}); }
inline Tensor& chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_v.out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_v.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_v_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_v.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor chebyshev_polynomial_w(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_w.", {x, n}); }
inline Tensor chebyshev_polynomial_w(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_w.n_scalar", {x, n}); }
inline Tensor chebyshev_polynomial_w(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_chebyshev_polynomial_w.x_scalar", {x, n}); }
inline Tensor& chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_w.out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_chebyshev_polynomial_w.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& chebyshev_polynomial_w_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_chebyshev_polynomial_w.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor digamma(const Tensor& self) { return operate<Tensor>("aten::special_digamma.", {self}); }
inline Tensor& digamma_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_digamma.out", {self, out}, {"out"}); }
inline Tensor entr(const Tensor& self) { return operate<Tensor>("aten::special_entr.", {self}); }
inline Tensor& entr_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_entr.out", {self, out}, {"out"}); }
inline Tensor erfcx(const Tensor& self) { return operate<Tensor>("aten::special_erfcx.", {self}); }
inline Tensor& erfcx_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_erfcx.out", {self, out}, {"out"}); }
inline Tensor erfinv(const Tensor& self) { return operate<Tensor>("aten::special_erfinv.", {self}); }
inline Tensor& erfinv_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_erfinv.out", {self, out}, {"out"}); }
inline Tensor gammainc(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_gammainc.", {self, other}); }
inline Tensor& gammainc_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_gammainc.out", {self, other, out}, {"out"}); }
inline Tensor gammaincc(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_gammaincc.", {self, other}); }
inline Tensor& gammaincc_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_gammaincc.out", {self, other, out}, {"out"}); }
inline Tensor gammaln(const Tensor& self) { return operate<Tensor>("aten::special_gammaln.", {self}); }
inline Tensor& gammaln_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_gammaln.out", {self, out}, {"out"}); }
inline Tensor hermite_polynomial_h(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_h.", {x, n}); }
inline Tensor hermite_polynomial_h(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_hermite_polynomial_h.n_scalar", {x, n}); }
inline Tensor hermite_polynomial_h(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_h.x_scalar", {x, n}); }
inline Tensor& hermite_polynomial_h_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_h.out", {x, n, out}, {"out"}); }
inline Tensor& hermite_polynomial_h_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_hermite_polynomial_h.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& hermite_polynomial_h_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_h.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor hermite_polynomial_he(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_he.", {x, n}); }
inline Tensor hermite_polynomial_he(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_hermite_polynomial_he.n_scalar", {x, n}); }
inline Tensor hermite_polynomial_he(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_hermite_polynomial_he.x_scalar", {x, n}); }
inline Tensor& hermite_polynomial_he_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_he.out", {x, n, out}, {"out"}); }
inline Tensor& hermite_polynomial_he_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_hermite_polynomial_he.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& hermite_polynomial_he_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_hermite_polynomial_he.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor i0(const Tensor& self) { return operate<Tensor>("aten::special_i0.", {self}); }
inline Tensor& i0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i0.out", {self, out}, {"out"}); }
inline Tensor i0e(const Tensor& self) { return operate<Tensor>("aten::special_i0e.", {self}); }
inline Tensor& i0e_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i0e.out", {self, out}, {"out"}); }
inline Tensor i1(const Tensor& self) { return operate<Tensor>("aten::special_i1.", {self}); }
inline Tensor& i1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i1.out", {self, out}, {"out"}); }
inline Tensor i1e(const Tensor& self) { return operate<Tensor>("aten::special_i1e.", {self}); }
inline Tensor& i1e_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_i1e.out", {self, out}, {"out"}); }
inline Tensor laguerre_polynomial_l(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_laguerre_polynomial_l.", {x, n}); }
inline Tensor laguerre_polynomial_l(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_laguerre_polynomial_l.n_scalar", {x, n}); }
inline Tensor laguerre_polynomial_l(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_laguerre_polynomial_l.x_scalar", {x, n}); }
inline Tensor& laguerre_polynomial_l_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_laguerre_polynomial_l.out", {x, n, out}, {"out"}); }
inline Tensor& laguerre_polynomial_l_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_laguerre_polynomial_l.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& laguerre_polynomial_l_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_laguerre_polynomial_l.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor legendre_polynomial_p(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_legendre_polynomial_p.", {x, n}); }
inline Tensor legendre_polynomial_p(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_legendre_polynomial_p.n_scalar", {x, n}); }
inline Tensor legendre_polynomial_p(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_legendre_polynomial_p.x_scalar", {x, n}); }
inline Tensor& legendre_polynomial_p_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_legendre_polynomial_p.out", {x, n, out}, {"out"}); }
inline Tensor& legendre_polynomial_p_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_legendre_polynomial_p.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& legendre_polynomial_p_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_legendre_polynomial_p.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor log_ndtr(const Tensor& self) { return operate<Tensor>("aten::special_log_ndtr.", {self}); }
inline Tensor& log_ndtr_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_log_ndtr.out", {self, out}, {"out"}); }
inline Tensor log_softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::special_log_softmax.", {self, dim, dtype}, {"dtype"}); }
inline Tensor modified_bessel_i0(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_i0.", {self}); }
inline Tensor& modified_bessel_i0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_i0.out", {self, out}, {"out"}); }
inline Tensor modified_bessel_i1(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_i1.", {self}); }
inline Tensor& modified_bessel_i1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_i1.out", {self, out}, {"out"}); }
inline Tensor modified_bessel_k0(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_k0.", {self}); }
inline Tensor& modified_bessel_k0_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_k0.out", {self, out}, {"out"}); }
inline Tensor modified_bessel_k1(const Tensor& self) { return operate<Tensor>("aten::special_modified_bessel_k1.", {self}); }
inline Tensor& modified_bessel_k1_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_modified_bessel_k1.out", {self, out}, {"out"}); }
inline Tensor multigammaln(const Tensor& self, int64_t p) { return operate<Tensor>("aten::special_multigammaln.", {self, p}); }
inline Tensor& multigammaln_out(const Tensor& out, const Tensor& self, int64_t p) { return write_to(out, "aten::special_multigammaln.out", {self, p, out}, {"out"}); }
inline Tensor ndtr(const Tensor& self) { return operate<Tensor>("aten::special_ndtr.", {self}); }
inline Tensor& ndtr_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_ndtr.out", {self, out}, {"out"}); }
inline Tensor ndtri(const Tensor& self) { return operate<Tensor>("aten::special_ndtri.", {self}); }
inline Tensor& ndtri_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_ndtri.out", {self, out}, {"out"}); }
inline Tensor polygamma(int64_t n, const Tensor& self) { return operate<Tensor>("aten::special_polygamma.", {n, self}); }
inline Tensor& polygamma_out(const Tensor& out, int64_t n, const Tensor& self) { return write_to(out, "aten::special_polygamma.out", {n, self, out}, {"out"}); }
inline Tensor psi(const Tensor& self) { return operate<Tensor>("aten::special_psi.", {self}); }
inline Tensor& psi_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_psi.out", {self, out}, {"out"}); }
inline Tensor round(const Tensor& self) { return operate<Tensor>("aten::special_round.", {self}); }
inline Tensor round(const Tensor& self, int64_t decimals) { return operate<Tensor>("aten::special_round.decimals", {self, decimals}, {"decimals"}); }
inline Tensor& round_out(const Tensor& out, const Tensor& self) { return write_to(out, "aten::special_round.out", {self, out}, {"out"}); }
inline Tensor& round_out(const Tensor& out, const Tensor& self, int64_t decimals) { return write_to(out, "aten::special_round.decimals_out", {self, decimals, out}, {"decimals", "out"}); }
inline Tensor scaled_modified_bessel_k0(const Tensor& x) { return operate<Tensor>("aten::special_scaled_modified_bessel_k0.", {x}); }
inline Tensor& scaled_modified_bessel_k0_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_scaled_modified_bessel_k0.out", {x, out}, {"out"}); }
inline Tensor scaled_modified_bessel_k1(const Tensor& x) { return operate<Tensor>("aten::special_scaled_modified_bessel_k1.", {x}); }
inline Tensor& scaled_modified_bessel_k1_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_scaled_modified_bessel_k1.out", {x, out}, {"out"}); }
inline Tensor shifted_chebyshev_polynomial_t(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_t.", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_t(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_t.n_scalar", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_t(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_t.x_scalar", {x, n}); }
inline Tensor& shifted_chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_t.out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_t_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_t.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_t_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_t.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor shifted_chebyshev_polynomial_u(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_u.", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_u(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_u.n_scalar", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_u(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_u.x_scalar", {x, n}); }
inline Tensor& shifted_chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_u.out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_u_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_u.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_u_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_u.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor shifted_chebyshev_polynomial_v(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_v.", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_v(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_v.n_scalar", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_v(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_v.x_scalar", {x, n}); }
inline Tensor& shifted_chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_v.out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_v_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_v.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_v_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_v.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor shifted_chebyshev_polynomial_w(const Tensor& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_w.", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_w(const Tensor& x, const Scalar& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_w.n_scalar", {x, n}); }
inline Tensor shifted_chebyshev_polynomial_w(const Scalar& x, const Tensor& n) { return operate<Tensor>("aten::special_shifted_chebyshev_polynomial_w.x_scalar", {x, n}); }
inline Tensor& shifted_chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_w.out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_w_out(const Tensor& out, const Tensor& x, const Scalar& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_w.n_scalar_out", {x, n, out}, {"out"}); }
inline Tensor& shifted_chebyshev_polynomial_w_out(const Tensor& out, const Scalar& x, const Tensor& n) { return write_to(out, "aten::special_shifted_chebyshev_polynomial_w.x_scalar_out", {x, n, out}, {"out"}); }
inline Tensor softmax(const Tensor& self, int64_t dim, optional<ScalarType> dtype = {}) { return operate<Tensor>("aten::special_softmax.", {self, dim, dtype}); }
inline Tensor spherical_bessel_j0(const Tensor& x) { return operate<Tensor>("aten::special_spherical_bessel_j0.", {x}); }
inline Tensor& spherical_bessel_j0_out(const Tensor& out, const Tensor& x) { return write_to(out, "aten::special_spherical_bessel_j0.out", {x, out}, {"out"}); }
inline Tensor xlog1py(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_xlog1py.", {self, other}); }
inline Tensor xlog1py(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::special_xlog1py.other_scalar", {self, other}); }
inline Tensor xlog1py(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::special_xlog1py.self_scalar", {self, other}); }
inline Tensor& xlog1py_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_xlog1py.out", {self, other, out}, {"out"}); }
inline Tensor& xlog1py_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::special_xlog1py.other_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& xlog1py_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::special_xlog1py.self_scalar_out", {self, other, out}, {"out"}); }
inline Tensor xlogy(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_xlogy.", {self, other}); }
inline Tensor xlogy(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::special_xlogy.other_scalar", {self, other}); }
inline Tensor xlogy(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::special_xlogy.self_scalar", {self, other}); }
inline Tensor& xlogy_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_xlogy.out", {self, other, out}, {"out"}); }
inline Tensor& xlogy_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::special_xlogy.other_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& xlogy_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::special_xlogy.self_scalar_out", {self, other, out}, {"out"}); }
inline Tensor zeta(const Tensor& self, const Tensor& other) { return operate<Tensor>("aten::special_zeta.", {self, other}); }
inline Tensor zeta(const Tensor& self, const Scalar& other) { return operate<Tensor>("aten::special_zeta.other_scalar", {self, other}); }
inline Tensor zeta(const Scalar& self, const Tensor& other) { return operate<Tensor>("aten::special_zeta.self_scalar", {self, other}); }
inline Tensor& zeta_out(const Tensor& out, const Tensor& self, const Tensor& other) { return write_to(out, "aten::special_zeta.out", {self, other, out}, {"out"}); }
inline Tensor& zeta_out(const Tensor& out, const Tensor& self, const Scalar& other) { return write_to(out, "aten::special_zeta.other_scalar_out", {self, other, out}, {"out"}); }
inline Tensor& zeta_out(const Tensor& out, const Scalar& self, const Tensor& other) { return write_to(out, "aten::special_zeta.self_scalar_out", {self, other, out}, {"out"}); }
}
}
// NOLINTEND
