// Generated from the operator catalogue by `build/torch_operators methods`.
// clang-format off
// NOLINTBEGIN
// A part of the class Tensor.
Tensor abs() const { return operate<Tensor>("aten::abs.", {*this}); }
Tensor& abs_() const { return write_to(*this, "aten::abs_.", {*this}); }
Tensor absolute() const { return operate<Tensor>("aten::absolute.", {*this}); }
Tensor& absolute_() const { return write_to(*this, "aten::absolute_.", {*this}); }
Tensor acos() const { return operate<Tensor>("aten::acos.", {*this}); }
Tensor& acos_() const { return write_to(*this, "aten::acos_.", {*this}); }
Tensor acosh() const { return operate<Tensor>("aten::acosh.", {*this}); }
Tensor& acosh_() const { return write_to(*this, "aten::acosh_.", {*this}); }
Tensor adaptive_avg_pool1d(IntArrayRef output_size) const { return operate<Tensor>("aten::adaptive_avg_pool1d.", {*this, output_size}); }
Tensor adaptive_avg_pool2d(IntArrayRef output_size) const { return operate<Tensor>("aten::adaptive_avg_pool2d.", {*this, output_size}); }
Tensor adaptive_avg_pool3d(IntArrayRef output_size) const { return operate<Tensor>("aten::adaptive_avg_pool3d.", {*this, output_size}); }
std::tuple<Tensor, Tensor> adaptive_max_pool1d(IntArrayRef output_size) const { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool1d.", {*this, output_size}); }
std::tuple<Tensor, Tensor> adaptive_max_pool2d(IntArrayRef output_size) const { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool2d.", {*this, output_size}); }
std::tuple<Tensor, Tensor> adaptive_max_pool3d(IntArrayRef output_size) const { return operate<std::tuple<Tensor, Tensor>>("aten::adaptive_max_pool3d.", {*this, output_size}); }
Tensor add(const Tensor& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::add.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor add(const Scalar& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::add.Scalar", {*this, other, alpha}); }
Tensor& add_(const Tensor& other, const Scalar& alpha = 1) const { return write_to(*this, "aten::add_.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor& add_(const Scalar& other, const Scalar& alpha = 1) const { return write_to(*this, "aten::add_.Scalar", {*this, other, alpha}); }
Tensor addbmm(const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::addbmm.", {*this, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
Tensor& addbmm_(const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return write_to(*this, "aten::addbmm_.", {*this, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
Tensor addcdiv(const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) const { return operate<Tensor>("aten::addcdiv.", {*this, tensor1, tensor2, value}, {"value"}); }
Tensor& addcdiv_(const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) const { return write_to(*this, "aten::addcdiv_.", {*this, tensor1, tensor2, value}, {"value"}); }
Tensor addcmul(const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) const { return operate<Tensor>("aten::addcmul.", {*this, tensor1, tensor2, value}, {"value"}); }
Tensor& addcmul_(const Tensor& tensor1, const Tensor& tensor2, const Scalar& value = 1) const { return write_to(*this, "aten::addcmul_.", {*this, tensor1, tensor2, value}, {"value"}); }
Tensor addmm(const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::addmm.", {*this, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
Tensor& addmm_(const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return write_to(*this, "aten::addmm_.", {*this, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
Tensor addmv(const Tensor& mat, const Tensor& vec, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::addmv.", {*this, mat, vec, beta, alpha}, {"beta", "alpha"}); }
Tensor& addmv_(const Tensor& mat, const Tensor& vec, const Scalar& beta = 1, const Scalar& alpha = 1) const { return write_to(*this, "aten::addmv_.", {*this, mat, vec, beta, alpha}, {"beta", "alpha"}); }
Tensor addr(const Tensor& vec1, const Tensor& vec2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::addr.", {*this, vec1, vec2, beta, alpha}, {"beta", "alpha"}); }
Tensor& addr_(const Tensor& vec1, const Tensor& vec2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return write_to(*this, "aten::addr_.", {*this, vec1, vec2, beta, alpha}, {"beta", "alpha"}); }
Tensor adjoint() const { return operate<Tensor>("aten::adjoint.", {*this}); }
Tensor alias() const { return operate<Tensor>("aten::alias.", {*this}); }
Tensor alias_copy() const { return operate<Tensor>("aten::alias_copy.", {*this}); }
Tensor all() const { return operate<Tensor>("aten::all.", {*this}); }
Tensor all(int64_t dim, bool keepdim = false) const { return operate<Tensor>("aten::all.dim", {*this, dim, keepdim}); }
Tensor all(OptionalIntArrayRef dim, bool keepdim = false) const { return operate<Tensor>("aten::all.dims", {*this, dim, keepdim}); }
bool allclose(const Tensor& other, double rtol = 1e-05, double atol = 1e-08, bool equal_nan = false) const { return operate<bool>("aten::allclose.", {*this, other, rtol, atol, equal_nan}); }
Tensor& alpha_dropout_(double p, bool train) const { return write_to(*this, "aten::alpha_dropout_.", {*this, p, train}); }
Tensor amax(IntArrayRef dim = {}, bool keepdim = false) const { return operate<Tensor>("aten::amax.", {*this, dim, keepdim}); }
Tensor amin(IntArrayRef dim = {}, bool keepdim = false) const { return operate<Tensor>("aten::amin.", {*this, dim, keepdim}); }
std::tuple<Tensor, Tensor> aminmax(optional<int64_t> dim = {}, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::aminmax.", {*this, dim, keepdim}, {"dim", "keepdim"}); }
Tensor angle() const { return operate<Tensor>("aten::angle.", {*this}); }
Tensor any() const { return operate<Tensor>("aten::any.", {*this}); }
Tensor any(int64_t dim, bool keepdim = false) const { return operate<Tensor>("aten::any.dim", {*this, dim, keepdim}); }
Tensor any(OptionalIntArrayRef dim, bool keepdim = false) const { return operate<Tensor>("aten::any.dims", {*this, dim, keepdim}); }
Tensor arccos() const { return operate<Tensor>("aten::arccos.", {*this}); }
Tensor& arccos_() const { return write_to(*this, "aten::arccos_.", {*this}); }
Tensor arccosh() const { return operate<Tensor>("aten::arccosh.", {*this}); }
Tensor& arccosh_() const { return write_to(*this, "aten::arccosh_.", {*this}); }
Tensor arcsin() const { return operate<Tensor>("aten::arcsin.", {*this}); }
Tensor& arcsin_() const { return write_to(*this, "aten::arcsin_.", {*this}); }
Tensor arcsinh() const { return operate<Tensor>("aten::arcsinh.", {*this}); }
Tensor& arcsinh_() const { return write_to(*this, "aten::arcsinh_.", {*this}); }
Tensor arctan() const { return operate<Tensor>("aten::arctan.", {*this}); }
Tensor arctan2(const Tensor& other) const { return operate<Tensor>("aten::arctan2.", {*this, other}); }
Tensor& arctan2_(const Tensor& other) const { return write_to(*this, "aten::arctan2_.", {*this, other}); }
Tensor& arctan_() const { return write_to(*this, "aten::arctan_.", {*this}); }
Tensor arctanh() const { return operate<Tensor>("aten::arctanh.", {*this}); }
Tensor& arctanh_() const { return write_to(*this, "aten::arctanh_.", {*this}); }
Tensor argmax(optional<int64_t> dim = {}, bool keepdim = false) const { return operate<Tensor>("aten::argmax.", {*this, dim, keepdim}); }
Tensor argmin(optional<int64_t> dim = {}, bool keepdim = false) const { return operate<Tensor>("aten::argmin.", {*this, dim, keepdim}); }
Tensor argsort(int64_t dim = -1, bool descending = false) const { return operate<Tensor>("aten::argsort.", {*this, dim, descending}); }
Tensor argsort(bool stable, int64_t dim = -1, bool descending = false) const { return operate<Tensor>("aten::argsort.stable", {*this, stable, dim, descending}, {"stable", "dim", "descending"}); }
Tensor argwhere() const { return operate<Tensor>("aten::argwhere.", {*this}); }
Tensor as_strided(IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) const { return operate<Tensor>("aten::as_strided.", {*this, size, stride, storage_offset}); }
Tensor& as_strided_(IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) const { return write_to(*this, "aten::as_strided_.", {*this, size, stride, storage_offset}); }
Tensor as_strided_copy(IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) const { return operate<Tensor>("aten::as_strided_copy.", {*this, size, stride, storage_offset}); }
Tensor as_strided_scatter(const Tensor& src, IntArrayRef size, IntArrayRef stride, optional<int64_t> storage_offset = {}) const { return operate<Tensor>("aten::as_strided_scatter.", {*this, src, size, stride, storage_offset}); }
Tensor asin() const { return operate<Tensor>("aten::asin.", {*this}); }
Tensor& asin_() const { return write_to(*this, "aten::asin_.", {*this}); }
Tensor asinh() const { return operate<Tensor>("aten::asinh.", {*this}); }
Tensor& asinh_() const { return write_to(*this, "aten::asinh_.", {*this}); }
Tensor atan() const { return operate<Tensor>("aten::atan.", {*this}); }
Tensor atan2(const Tensor& other) const { return operate<Tensor>("aten::atan2.", {*this, other}); }
Tensor& atan2_(const Tensor& other) const { return write_to(*this, "aten::atan2_.", {*this, other}); }
Tensor& atan_() const { return write_to(*this, "aten::atan_.", {*this}); }
Tensor atanh() const { return operate<Tensor>("aten::atanh.", {*this}); }
Tensor& atanh_() const { return write_to(*this, "aten::atanh_.", {*this}); }
Tensor atleast_1d() const { return operate<Tensor>("aten::atleast_1d.", {*this}); }
Tensor atleast_2d() const { return operate<Tensor>("aten::atleast_2d.", {*this}); }
Tensor atleast_3d() const { return operate<Tensor>("aten::atleast_3d.", {*this}); }
Tensor avg_pool1d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, bool ceil_mode = false, bool count_include_pad = true) const { return operate<Tensor>("aten::avg_pool1d.", {*this, kernel_size, stride, padding, ceil_mode, count_include_pad}); }
Tensor avg_pool2d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, bool ceil_mode = false, bool count_include_pad = true, optional<int64_t> divisor_override = {}) const { return operate<Tensor>("aten::avg_pool2d.", {*this, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override}); }
Tensor avg_pool3d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, bool ceil_mode = false, bool count_include_pad = true, optional<int64_t> divisor_override = {}) const { return operate<Tensor>("aten::avg_pool3d.", {*this, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override}); }
Tensor baddbmm(const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::baddbmm.", {*this, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
Tensor& baddbmm_(const Tensor& batch1, const Tensor& batch2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return write_to(*this, "aten::baddbmm_.", {*this, batch1, batch2, beta, alpha}, {"beta", "alpha"}); }
Tensor bernoulli(const Tensor& p, optional<Generator> generator = {}) const { return operate<Tensor>("aten::bernoulli.Tensor", {*this, p, generator}, {"generator"}); }
Tensor bernoulli(optional<Generator> generator = {}) const { return operate<Tensor>("aten::bernoulli.", {*this, generator}, {"generator"}); }
Tensor bernoulli(double p, optional<Generator> generator = {}) const { return operate<Tensor>("aten::bernoulli.p", {*this, p, generator}, {"generator"}); }
Tensor& bernoulli_(const Tensor& p, optional<Generator> generator = {}) const { return write_to(*this, "aten::bernoulli_.Tensor", {*this, p, generator}, {"generator"}); }
Tensor& bernoulli_(double p = 0.5, optional<Generator> generator = {}) const { return write_to(*this, "aten::bernoulli_.float", {*this, p, generator}, {"generator"}); }
Tensor binary_cross_entropy(const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1) const { return operate<Tensor>("aten::binary_cross_entropy.", {*this, target, weight, reduction}); }
Tensor binary_cross_entropy_with_logits(const Tensor& target, const optional<Tensor>& weight = {}, const optional<Tensor>& pos_weight = {}, int64_t reduction = 1) const { return operate<Tensor>("aten::binary_cross_entropy_with_logits.", {*this, target, weight, pos_weight, reduction}); }
Tensor bincount(const optional<Tensor>& weights = {}, int64_t minlength = 0) const { return operate<Tensor>("aten::bincount.", {*this, weights, minlength}); }
Tensor bitwise_and(const Tensor& other) const { return operate<Tensor>("aten::bitwise_and.Tensor", {*this, other}); }
Tensor bitwise_and(const Scalar& other) const { return operate<Tensor>("aten::bitwise_and.Scalar", {*this, other}); }
Tensor& bitwise_and_(const Tensor& other) const { return write_to(*this, "aten::bitwise_and_.Tensor", {*this, other}); }
Tensor& bitwise_and_(const Scalar& other) const { return write_to(*this, "aten::bitwise_and_.Scalar", {*this, other}); }
Tensor bitwise_left_shift(const Tensor& other) const { return operate<Tensor>("aten::bitwise_left_shift.Tensor", {*this, other}); }
Tensor bitwise_left_shift(const Scalar& other) const { return operate<Tensor>("aten::bitwise_left_shift.Scalar", {*this, other}); }
Tensor& bitwise_left_shift_(const Tensor& other) const { return write_to(*this, "aten::bitwise_left_shift_.Tensor", {*this, other}); }
Tensor& bitwise_left_shift_(const Scalar& other) const { return write_to(*this, "aten::bitwise_left_shift_.Scalar", {*this, other}); }
Tensor bitwise_not() const { return operate<Tensor>("aten::bitwise_not.", {*this}); }
Tensor& bitwise_not_() const { return write_to(*this, "aten::bitwise_not_.", {*this}); }
Tensor bitwise_or(const Tensor& other) const { return operate<Tensor>("aten::bitwise_or.Tensor", {*this, other}); }
Tensor bitwise_or(const Scalar& other) const { return operate<Tensor>("aten::bitwise_or.Scalar", {*this, other}); }
Tensor& bitwise_or_(const Tensor& other) const { return write_to(*this, "aten::bitwise_or_.Tensor", {*this, other}); }
Tensor& bitwise_or_(const Scalar& other) const { return write_to(*this, "aten::bitwise_or_.Scalar", {*this, other}); }
Tensor bitwise_right_shift(const Tensor& other) const { return operate<Tensor>("aten::bitwise_right_shift.Tensor", {*this, other}); }
Tensor bitwise_right_shift(const Scalar& other) const { return operate<Tensor>("aten::bitwise_right_shift.Scalar", {*this, other}); }
Tensor& bitwise_right_shift_(const Tensor& other) const { return write_to(*this, "aten::bitwise_right_shift_.Tensor", {*this, other}); }
Tensor& bitwise_right_shift_(const Scalar& other) const { return write_to(*this, "aten::bitwise_right_shift_.Scalar", {*this, other}); }
Tensor bitwise_xor(const Tensor& other) const { return operate<Tensor>("aten::bitwise_xor.Tensor", {*this, other}); }
Tensor bitwise_xor(const Scalar& other) const { return operate<Tensor>("aten::bitwise_xor.Scalar", {*this, other}); }
Tensor& bitwise_xor_(const Tensor& other) const { return write_to(*this, "aten::bitwise_xor_.Tensor", {*this, other}); }
Tensor& bitwise_xor_(const Scalar& other) const { return write_to(*this, "aten::bitwise_xor_.Scalar", {*this, other}); }
Tensor bmm(const Tensor& mat2) const { return operate<Tensor>("aten::bmm.", {*this, mat2}); }
Tensor broadcast_to(IntArrayRef size) const { return operate<Tensor>("aten::broadcast_to.", {*this, size}); }
Tensor bucketize(const Tensor& boundaries, bool out_int32 = false, bool right = false) const { return operate<Tensor>("aten::bucketize.Tensor", {*this, boundaries, out_int32, right}, {"out_int32", "right"}); }
Tensor cauchy(double median = 0.0, double sigma = 1.0, optional<Generator> generator = {}) const { return operate<Tensor>("aten::cauchy.", {*this, median, sigma, generator}, {"generator"}); }
Tensor& cauchy_(double median = 0.0, double sigma = 1.0, optional<Generator> generator = {}) const { return write_to(*this, "aten::cauchy_.", {*this, median, sigma, generator}, {"generator"}); }
Tensor ccol_indices() const { return operate<Tensor>("aten::ccol_indices.", {*this}); }
Tensor ceil() const { return operate<Tensor>("aten::ceil.", {*this}); }
Tensor& ceil_() const { return write_to(*this, "aten::ceil_.", {*this}); }
Tensor celu(const Scalar& alpha = 1.0) const { return operate<Tensor>("aten::celu.", {*this, alpha}); }
Tensor& celu_(const Scalar& alpha = 1.0) const { return write_to(*this, "aten::celu_.", {*this, alpha}); }
Tensor chalf(optional<MemoryFormat> memory_format = {}) const { return operate<Tensor>("aten::chalf", {*this, memory_format}, {"memory_format"}); }
Tensor channel_shuffle(int64_t groups) const { return operate<Tensor>("aten::channel_shuffle.", {*this, groups}); }
Tensor cholesky(bool upper = false) const { return operate<Tensor>("aten::cholesky.", {*this, upper}); }
Tensor cholesky_inverse(bool upper = false) const { return operate<Tensor>("aten::cholesky_inverse.", {*this, upper}); }
Tensor cholesky_solve(const Tensor& input2, bool upper = false) const { return operate<Tensor>("aten::cholesky_solve.", {*this, input2, upper}); }
std::vector<Tensor> chunk(int64_t chunks, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::chunk.", {*this, chunks, dim}); }
Tensor clamp(const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) const { return operate<Tensor>("aten::clamp.", {*this, min, max}); }
Tensor clamp(const optional<Tensor>& min, const optional<Tensor>& max = {}) const { return operate<Tensor>("aten::clamp.Tensor", {*this, min, max}); }
Tensor& clamp_(const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) const { return write_to(*this, "aten::clamp_.", {*this, min, max}); }
Tensor& clamp_(const optional<Tensor>& min, const optional<Tensor>& max = {}) const { return write_to(*this, "aten::clamp_.Tensor", {*this, min, max}); }
Tensor clamp_max(const Tensor& max) const { return operate<Tensor>("aten::clamp_max.Tensor", {*this, max}); }
Tensor clamp_max(const Scalar& max) const { return operate<Tensor>("aten::clamp_max.", {*this, max}); }
Tensor& clamp_max_(const Tensor& max) const { return write_to(*this, "aten::clamp_max_.Tensor", {*this, max}); }
Tensor& clamp_max_(const Scalar& max) const { return write_to(*this, "aten::clamp_max_.", {*this, max}); }
Tensor clamp_min(const Tensor& min) const { return operate<Tensor>("aten::clamp_min.Tensor", {*this, min}); }
Tensor clamp_min(const Scalar& min) const { return operate<Tensor>("aten::clamp_min.", {*this, min}); }
Tensor& clamp_min_(const Tensor& min) const { return write_to(*this, "aten::clamp_min_.Tensor", {*this, min}); }
Tensor& clamp_min_(const Scalar& min) const { return write_to(*this, "aten::clamp_min_.", {*this, min}); }
Tensor clip(const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) const { return operate<Tensor>("aten::clip.", {*this, min, max}); }
Tensor clip(const optional<Tensor>& min, const optional<Tensor>& max = {}) const { return operate<Tensor>("aten::clip.Tensor", {*this, min, max}); }
Tensor& clip_(const optional<Scalar>& min = {}, const optional<Scalar>& max = {}) const { return write_to(*this, "aten::clip_.", {*this, min, max}); }
Tensor& clip_(const optional<Tensor>& min, const optional<Tensor>& max = {}) const { return write_to(*this, "aten::clip_.Tensor", {*this, min, max}); }
Tensor clone(optional<MemoryFormat> memory_format = {}) const { return operate<Tensor>("aten::clone.", {*this, memory_format}, {"memory_format"}); }
Tensor coalesce() const { return operate<Tensor>("aten::coalesce.", {*this}); }
Tensor col2im(IntArrayRef output_size, IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) const { return operate<Tensor>("aten::col2im.", {*this, output_size, kernel_size, dilation, padding, stride}); }
Tensor col_indices() const { return operate<Tensor>("aten::col_indices.", {*this}); }
Tensor combinations(int64_t r = 2, bool with_replacement = false) const { return operate<Tensor>("aten::combinations", {*this, r, with_replacement}); }
Tensor conj() const { return operate<Tensor>("aten::conj.", {*this}); }
Tensor conj_physical() const { return operate<Tensor>("aten::conj_physical.", {*this}); }
Tensor& conj_physical_() const { return write_to(*this, "aten::conj_physical_.", {*this}); }
Tensor constant_pad_nd(IntArrayRef pad, const Scalar& value = 0) const { return operate<Tensor>("aten::constant_pad_nd.", {*this, pad, value}); }
Tensor conv_depthwise3d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation) const { return operate<Tensor>("aten::conv_depthwise3d", {*this, weight, kernel_size, bias, stride, padding, dilation}); }
Tensor conv_tbc(const Tensor& weight, const Tensor& bias, int64_t pad = 0) const { return operate<Tensor>("aten::conv_tbc", {*this, weight, bias, pad}); }
Tensor copy(const Tensor& src, bool non_blocking = false) const { return operate<Tensor>("aten::copy.", {*this, src, non_blocking}); }
Tensor& copy_(const Tensor& src, bool non_blocking = false) const { return write_to(*this, "aten::copy_.", {*this, src, non_blocking}); }
Tensor& copy_(int64_t other) const { return write_to(*this, "aten::copy_.int", {*this, other}); }
Tensor& copy_(double other) const { return write_to(*this, "aten::copy_.float", {*this, other}); }
Tensor copysign(const Tensor& other) const { return operate<Tensor>("aten::copysign.Tensor", {*this, other}); }
Tensor copysign(const Scalar& other) const { return operate<Tensor>("aten::copysign.Scalar", {*this, other}); }
Tensor& copysign_(const Tensor& other) const { return write_to(*this, "aten::copysign_.Tensor", {*this, other}); }
Tensor& copysign_(const Scalar& other) const { return write_to(*this, "aten::copysign_.Scalar", {*this, other}); }
Tensor corrcoef() const { return operate<Tensor>("aten::corrcoef", {*this}); }
Tensor cos() const { return operate<Tensor>("aten::cos.", {*this}); }
Tensor& cos_() const { return write_to(*this, "aten::cos_.", {*this}); }
Tensor cosh() const { return operate<Tensor>("aten::cosh.", {*this}); }
Tensor& cosh_() const { return write_to(*this, "aten::cosh_.", {*this}); }
Tensor count_nonzero(optional<int64_t> dim = {}) const { return operate<Tensor>("aten::count_nonzero.", {*this, dim}); }
Tensor count_nonzero(IntArrayRef dim) const { return operate<Tensor>("aten::count_nonzero.dim_IntList", {*this, dim}); }
Tensor cov(int64_t correction = 1, const optional<Tensor>& fweights = {}, const optional<Tensor>& aweights = {}) const { return operate<Tensor>("aten::cov", {*this, correction, fweights, aweights}, {"correction", "fweights", "aweights"}); }
Tensor cross(const Tensor& other, optional<int64_t> dim = {}) const { return operate<Tensor>("aten::cross.", {*this, other, dim}); }
Tensor cross_entropy_loss(const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100, double label_smoothing = 0.0) const { return operate<Tensor>("aten::cross_entropy_loss.", {*this, target, weight, reduction, ignore_index, label_smoothing}); }
Tensor crow_indices() const { return operate<Tensor>("aten::crow_indices.", {*this}); }
Tensor cudnn_convolution(const Tensor& weight, IntArrayRef padding, IntArrayRef stride, IntArrayRef dilation, int64_t groups, bool benchmark, bool deterministic, bool allow_tf32) const { return operate<Tensor>("aten::cudnn_convolution", {*this, weight, padding, stride, dilation, groups, benchmark, deterministic, allow_tf32}); }
Tensor cudnn_convolution_add_relu(const Tensor& weight, const Tensor& z, const optional<Scalar>& alpha, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) const { return operate<Tensor>("aten::cudnn_convolution_add_relu", {*this, weight, z, alpha, bias, stride, padding, dilation, groups}); }
Tensor cudnn_convolution_relu(const Tensor& weight, const optional<Tensor>& bias, IntArrayRef stride, IntArrayRef padding, IntArrayRef dilation, int64_t groups) const { return operate<Tensor>("aten::cudnn_convolution_relu", {*this, weight, bias, stride, padding, dilation, groups}); }
Tensor cudnn_convolution_transpose(const Tensor& weight, IntArrayRef padding, IntArrayRef output_padding, IntArrayRef stride, IntArrayRef dilation, int64_t groups, bool benchmark, bool deterministic, bool allow_tf32) const { return operate<Tensor>("aten::cudnn_convolution_transpose", {*this, weight, padding, output_padding, stride, dilation, groups, benchmark, deterministic, allow_tf32}); }
Tensor cudnn_grid_sampler(const Tensor& grid) const { return operate<Tensor>("aten::cudnn_grid_sampler", {*this, grid}); }
bool cudnn_is_acceptable() const { return operate<bool>("aten::cudnn_is_acceptable", {*this}); }
std::tuple<Tensor, Tensor> cummax(int64_t dim) const { return operate<std::tuple<Tensor, Tensor>>("aten::cummax.", {*this, dim}); }
std::tuple<Tensor, Tensor> cummin(int64_t dim) const { return operate<std::tuple<Tensor, Tensor>>("aten::cummin.", {*this, dim}); }
Tensor cumprod(int64_t dim, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::cumprod.", {*this, dim, dtype}, {"dtype"}); }
Tensor& cumprod_(int64_t dim, optional<ScalarType> dtype = {}) const { return write_to(*this, "aten::cumprod_.", {*this, dim, dtype}, {"dtype"}); }
Tensor cumsum(int64_t dim, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::cumsum.", {*this, dim, dtype}, {"dtype"}); }
Tensor& cumsum_(int64_t dim, optional<ScalarType> dtype = {}) const { return write_to(*this, "aten::cumsum_.", {*this, dim, dtype}, {"dtype"}); }
Tensor deg2rad() const { return operate<Tensor>("aten::deg2rad.", {*this}); }
Tensor& deg2rad_() const { return write_to(*this, "aten::deg2rad_.", {*this}); }
int64_t dense_dim() const { return operate<int64_t>("aten::dense_dim.", {*this}); }
Tensor dequantize() const { return operate<Tensor>("aten::dequantize.self", {*this}); }
Tensor det() const { return operate<Tensor>("aten::det.", {*this}); }
Tensor& detach_() const { return write_to(*this, "aten::detach_.", {*this}); }
Tensor detach_copy() const { return operate<Tensor>("aten::detach_copy", {*this}); }
Tensor diag(int64_t diagonal = 0) const { return operate<Tensor>("aten::diag.", {*this, diagonal}); }
Tensor diag_embed(int64_t offset = 0, int64_t dim1 = -2, int64_t dim2 = -1) const { return operate<Tensor>("aten::diag_embed.", {*this, offset, dim1, dim2}); }
Tensor diagflat(int64_t offset = 0) const { return operate<Tensor>("aten::diagflat.", {*this, offset}); }
Tensor diagonal(int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) const { return operate<Tensor>("aten::diagonal.", {*this, offset, dim1, dim2}); }
Tensor diagonal_copy(int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) const { return operate<Tensor>("aten::diagonal_copy.", {*this, offset, dim1, dim2}); }
Tensor diagonal_scatter(const Tensor& src, int64_t offset = 0, int64_t dim1 = 0, int64_t dim2 = 1) const { return operate<Tensor>("aten::diagonal_scatter.", {*this, src, offset, dim1, dim2}); }
Tensor diff(int64_t n = 1, int64_t dim = -1, const optional<Tensor>& prepend = {}, const optional<Tensor>& append = {}) const { return operate<Tensor>("aten::diff.", {*this, n, dim, prepend, append}); }
Tensor digamma() const { return operate<Tensor>("aten::digamma.", {*this}); }
Tensor& digamma_() const { return write_to(*this, "aten::digamma_.", {*this}); }
Tensor dist(const Tensor& other, const Scalar& p = 2) const { return operate<Tensor>("aten::dist.", {*this, other, p}); }
Tensor div(const Tensor& other) const { return operate<Tensor>("aten::div.Tensor", {*this, other}); }
Tensor div(const Scalar& other) const { return operate<Tensor>("aten::div.Scalar", {*this, other}); }
Tensor div(const Tensor& other, optional<std::string_view> rounding_mode) const { return operate<Tensor>("aten::div.Tensor_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor div(const Scalar& other, optional<std::string_view> rounding_mode) const { return operate<Tensor>("aten::div.Scalar_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor& div_(const Tensor& other) const { return write_to(*this, "aten::div_.Tensor", {*this, other}); }
Tensor& div_(const Scalar& other) const { return write_to(*this, "aten::div_.Scalar", {*this, other}); }
Tensor& div_(const Tensor& other, optional<std::string_view> rounding_mode) const { return write_to(*this, "aten::div_.Tensor_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor& div_(const Scalar& other, optional<std::string_view> rounding_mode) const { return write_to(*this, "aten::div_.Scalar_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor divide(const Tensor& other) const { return operate<Tensor>("aten::divide.Tensor", {*this, other}); }
Tensor divide(const Scalar& other) const { return operate<Tensor>("aten::divide.Scalar", {*this, other}); }
Tensor divide(const Tensor& other, optional<std::string_view> rounding_mode) const { return operate<Tensor>("aten::divide.Tensor_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor divide(const Scalar& other, optional<std::string_view> rounding_mode) const { return operate<Tensor>("aten::divide.Scalar_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor& divide_(const Tensor& other) const { return write_to(*this, "aten::divide_.Tensor", {*this, other}); }
Tensor& divide_(const Scalar& other) const { return write_to(*this, "aten::divide_.Scalar", {*this, other}); }
Tensor& divide_(const Tensor& other, optional<std::string_view> rounding_mode) const { return write_to(*this, "aten::divide_.Tensor_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor& divide_(const Scalar& other, optional<std::string_view> rounding_mode) const { return write_to(*this, "aten::divide_.Scalar_mode", {*this, other, rounding_mode}, {"rounding_mode"}); }
Tensor dot(const Tensor& tensor) const { return operate<Tensor>("aten::dot.", {*this, tensor}); }
Tensor& dropout_(double p, bool train) const { return write_to(*this, "aten::dropout_.", {*this, p, train}); }
std::vector<Tensor> dsplit(int64_t sections) const { return operate<std::vector<Tensor>>("aten::dsplit.int", {*this, sections}); }
std::vector<Tensor> dsplit(IntArrayRef indices) const { return operate<std::vector<Tensor>>("aten::dsplit.array", {*this, indices}); }
Tensor elu(const Scalar& alpha = 1, const Scalar& scale = 1, const Scalar& input_scale = 1) const { return operate<Tensor>("aten::elu.", {*this, alpha, scale, input_scale}); }
Tensor& elu_(const Scalar& alpha = 1, const Scalar& scale = 1, const Scalar& input_scale = 1) const { return write_to(*this, "aten::elu_.", {*this, alpha, scale, input_scale}); }
Tensor embedding_renorm(const Tensor& indices, double max_norm, double norm_type) const { return operate<Tensor>("aten::embedding_renorm", {*this, indices, max_norm, norm_type}); }
Tensor& embedding_renorm_(const Tensor& indices, double max_norm, double norm_type) const { return write_to(*this, "aten::embedding_renorm_.", {*this, indices, max_norm, norm_type}); }
Tensor empty_like(TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::empty_like.", {*this, memory_format}, {"memory_format"}); }
Tensor eq(const Tensor& other) const { return operate<Tensor>("aten::eq.Tensor", {*this, other}); }
Tensor eq(const Scalar& other) const { return operate<Tensor>("aten::eq.Scalar", {*this, other}); }
Tensor& eq_(const Tensor& other) const { return write_to(*this, "aten::eq_.Tensor", {*this, other}); }
Tensor& eq_(const Scalar& other) const { return write_to(*this, "aten::eq_.Scalar", {*this, other}); }
bool equal(const Tensor& other) const { return operate<bool>("aten::equal.", {*this, other}); }
Tensor erf() const { return operate<Tensor>("aten::erf.", {*this}); }
Tensor& erf_() const { return write_to(*this, "aten::erf_.", {*this}); }
Tensor erfc() const { return operate<Tensor>("aten::erfc.", {*this}); }
Tensor& erfc_() const { return write_to(*this, "aten::erfc_.", {*this}); }
Tensor erfinv() const { return operate<Tensor>("aten::erfinv.", {*this}); }
Tensor& erfinv_() const { return write_to(*this, "aten::erfinv_.", {*this}); }
Tensor exp() const { return operate<Tensor>("aten::exp.", {*this}); }
Tensor exp2() const { return operate<Tensor>("aten::exp2.", {*this}); }
Tensor& exp2_() const { return write_to(*this, "aten::exp2_.", {*this}); }
Tensor& exp_() const { return write_to(*this, "aten::exp_.", {*this}); }
Tensor expand(IntArrayRef size, bool implicit = false) const { return operate<Tensor>("aten::expand.", {*this, size, implicit}, {"implicit"}); }
Tensor expand_as(const Tensor& other) const { return operate<Tensor>("aten::expand_as.", {*this, other}); }
Tensor expand_copy(IntArrayRef size, bool implicit = false) const { return operate<Tensor>("aten::expand_copy.", {*this, size, implicit}, {"implicit"}); }
Tensor expm1() const { return operate<Tensor>("aten::expm1.", {*this}); }
Tensor& expm1_() const { return write_to(*this, "aten::expm1_.", {*this}); }
Tensor exponential(double lambd = 1.0, optional<Generator> generator = {}) const { return operate<Tensor>("aten::exponential.", {*this, lambd, generator}, {"generator"}); }
Tensor& exponential_(double lambd = 1.0, optional<Generator> generator = {}) const { return write_to(*this, "aten::exponential_.", {*this, lambd, generator}, {"generator"}); }
Tensor fake_quantize_per_channel_affine(const Tensor& scale, const Tensor& zero_point, int64_t axis, int64_t quant_min, int64_t quant_max) const { return operate<Tensor>("aten::fake_quantize_per_channel_affine", {*this, scale, zero_point, axis, quant_min, quant_max}); }
std::tuple<Tensor, Tensor> fake_quantize_per_channel_affine_cachemask(const Tensor& scale, const Tensor& zero_point, int64_t axis, int64_t quant_min, int64_t quant_max) const { return operate<std::tuple<Tensor, Tensor>>("aten::fake_quantize_per_channel_affine_cachemask", {*this, scale, zero_point, axis, quant_min, quant_max}); }
Tensor fake_quantize_per_tensor_affine(double scale, int64_t zero_point, int64_t quant_min, int64_t quant_max) const { return operate<Tensor>("aten::fake_quantize_per_tensor_affine", {*this, scale, zero_point, quant_min, quant_max}); }
Tensor fake_quantize_per_tensor_affine(const Tensor& scale, const Tensor& zero_point, int64_t quant_min, int64_t quant_max) const { return operate<Tensor>("aten::fake_quantize_per_tensor_affine", {*this, scale, zero_point, quant_min, quant_max}); }
std::tuple<Tensor, Tensor> fake_quantize_per_tensor_affine_cachemask(double scale, int64_t zero_point, int64_t quant_min, int64_t quant_max) const { return operate<std::tuple<Tensor, Tensor>>("aten::fake_quantize_per_tensor_affine_cachemask", {*this, scale, zero_point, quant_min, quant_max}); }
Tensor& feature_alpha_dropout_(double p, bool train) const { return write_to(*this, "aten::feature_alpha_dropout_.", {*this, p, train}); }
Tensor& feature_dropout_(double p, bool train) const { return write_to(*this, "aten::feature_dropout_.", {*this, p, train}); }
Tensor fill(const Tensor& value) const { return operate<Tensor>("aten::fill.Tensor", {*this, value}); }
Tensor fill(const Scalar& value) const { return operate<Tensor>("aten::fill.Scalar", {*this, value}); }
Tensor& fill_(const Tensor& value) const { return write_to(*this, "aten::fill_.Tensor", {*this, value}); }
Tensor& fill_(const Scalar& value) const { return write_to(*this, "aten::fill_.Scalar", {*this, value}); }
Tensor& fill_diagonal_(const Scalar& fill_value, bool wrap = false) const { return write_to(*this, "aten::fill_diagonal_.", {*this, fill_value, wrap}); }
Tensor fix() const { return operate<Tensor>("aten::fix.", {*this}); }
Tensor& fix_() const { return write_to(*this, "aten::fix_.", {*this}); }
Tensor flatten(int64_t start_dim = 0, int64_t end_dim = -1) const { return operate<Tensor>("aten::flatten.using_ints", {*this, start_dim, end_dim}); }
Tensor flip(IntArrayRef dims) const { return operate<Tensor>("aten::flip.", {*this, dims}); }
Tensor fliplr() const { return operate<Tensor>("aten::fliplr.", {*this}); }
Tensor flipud() const { return operate<Tensor>("aten::flipud.", {*this}); }
Tensor float_power(const Tensor& exponent) const { return operate<Tensor>("aten::float_power.Tensor_Tensor", {*this, exponent}); }
Tensor float_power(const Scalar& exponent) const { return operate<Tensor>("aten::float_power.Tensor_Scalar", {*this, exponent}); }
Tensor& float_power_(const Tensor& exponent) const { return write_to(*this, "aten::float_power_.Tensor_Tensor", {*this, exponent}); }
Tensor& float_power_(const Scalar& exponent) const { return write_to(*this, "aten::float_power_.Tensor_Scalar", {*this, exponent}); }
Tensor floor() const { return operate<Tensor>("aten::floor.", {*this}); }
Tensor& floor_() const { return write_to(*this, "aten::floor_.", {*this}); }
Tensor floor_divide(const Tensor& other) const { return operate<Tensor>("aten::floor_divide.", {*this, other}); }
Tensor floor_divide(const Scalar& other) const { return operate<Tensor>("aten::floor_divide.Scalar", {*this, other}); }
Tensor& floor_divide_(const Tensor& other) const { return write_to(*this, "aten::floor_divide_.", {*this, other}); }
Tensor& floor_divide_(const Scalar& other) const { return write_to(*this, "aten::floor_divide_.Scalar", {*this, other}); }
Tensor fmax(const Tensor& other) const { return operate<Tensor>("aten::fmax.", {*this, other}); }
Tensor fmin(const Tensor& other) const { return operate<Tensor>("aten::fmin.", {*this, other}); }
Tensor fmod(const Tensor& other) const { return operate<Tensor>("aten::fmod.Tensor", {*this, other}); }
Tensor fmod(const Scalar& other) const { return operate<Tensor>("aten::fmod.Scalar", {*this, other}); }
Tensor& fmod_(const Tensor& other) const { return write_to(*this, "aten::fmod_.Tensor", {*this, other}); }
Tensor& fmod_(const Scalar& other) const { return write_to(*this, "aten::fmod_.Scalar", {*this, other}); }
Tensor frac() const { return operate<Tensor>("aten::frac.", {*this}); }
Tensor& frac_() const { return write_to(*this, "aten::frac_.", {*this}); }
std::tuple<Tensor, Tensor> fractional_max_pool2d(IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples) const { return operate<std::tuple<Tensor, Tensor>>("aten::fractional_max_pool2d.", {*this, kernel_size, output_size, random_samples}); }
std::tuple<Tensor, Tensor> fractional_max_pool3d(IntArrayRef kernel_size, IntArrayRef output_size, const Tensor& random_samples) const { return operate<std::tuple<Tensor, Tensor>>("aten::fractional_max_pool3d.", {*this, kernel_size, output_size, random_samples}); }
std::tuple<Tensor, Tensor> frexp() const { return operate<std::tuple<Tensor, Tensor>>("aten::frexp.Tensor", {*this}); }
Tensor frobenius_norm(IntArrayRef dim, bool keepdim = false) const { return operate<Tensor>("aten::frobenius_norm.dim", {*this, dim, keepdim}); }
Tensor full_like(const Scalar& fill_value, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::full_like.", {*this, fill_value, memory_format}, {"memory_format"}); }
Tensor fused_moving_avg_obs_fake_quant(const Tensor& observer_on, const Tensor& fake_quant_on, const Tensor& running_min, const Tensor& running_max, const Tensor& scale, const Tensor& zero_point, double averaging_const, int64_t quant_min, int64_t quant_max, int64_t ch_axis, bool per_row_fake_quant = false, bool symmetric_quant = false) const { return operate<Tensor>("aten::fused_moving_avg_obs_fake_quant", {*this, observer_on, fake_quant_on, running_min, running_max, scale, zero_point, averaging_const, quant_min, quant_max, ch_axis, per_row_fake_quant, symmetric_quant}); }
Tensor gather(int64_t dim, const Tensor& index, bool sparse_grad = false) const { return operate<Tensor>("aten::gather.", {*this, dim, index, sparse_grad}, {"sparse_grad"}); }
Tensor gcd(const Tensor& other) const { return operate<Tensor>("aten::gcd.", {*this, other}); }
Tensor& gcd_(const Tensor& other) const { return write_to(*this, "aten::gcd_.", {*this, other}); }
Tensor ge(const Tensor& other) const { return operate<Tensor>("aten::ge.Tensor", {*this, other}); }
Tensor ge(const Scalar& other) const { return operate<Tensor>("aten::ge.Scalar", {*this, other}); }
Tensor& ge_(const Tensor& other) const { return write_to(*this, "aten::ge_.Tensor", {*this, other}); }
Tensor& ge_(const Scalar& other) const { return write_to(*this, "aten::ge_.Scalar", {*this, other}); }
Tensor gelu(std::string_view approximate = "none") const { return operate<Tensor>("aten::gelu.", {*this, approximate}, {"approximate"}); }
Tensor& gelu_(std::string_view approximate = "none") const { return write_to(*this, "aten::gelu_.", {*this, approximate}, {"approximate"}); }
Tensor geometric(double p, optional<Generator> generator = {}) const { return operate<Tensor>("aten::geometric.", {*this, p, generator}, {"generator"}); }
Tensor& geometric_(double p, optional<Generator> generator = {}) const { return write_to(*this, "aten::geometric_.", {*this, p, generator}, {"generator"}); }
std::tuple<Tensor, Tensor> geqrf() const { return operate<std::tuple<Tensor, Tensor>>("aten::geqrf.", {*this}); }
Tensor ger(const Tensor& vec2) const { return operate<Tensor>("aten::ger.", {*this, vec2}); }
int64_t get_device() const { return operate<int64_t>("aten::get_device.", {*this}); }
Tensor glu(int64_t dim = -1) const { return operate<Tensor>("aten::glu.", {*this, dim}); }
std::vector<Tensor> gradient(const optional<Scalar>& spacing = {}, optional<int64_t> dim = {}, int64_t edge_order = 1) const { return operate<std::vector<Tensor>>("aten::gradient", {*this, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
std::vector<Tensor> gradient(const Scalar& spacing, IntArrayRef dim, int64_t edge_order = 1) const { return operate<std::vector<Tensor>>("aten::gradient", {*this, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
std::vector<Tensor> gradient(TensorList spacing, optional<int64_t> dim = {}, int64_t edge_order = 1) const { return operate<std::vector<Tensor>>("aten::gradient", {*this, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
std::vector<Tensor> gradient(TensorList spacing, IntArrayRef dim, int64_t edge_order = 1) const { return operate<std::vector<Tensor>>("aten::gradient", {*this, spacing, dim, edge_order}, {"spacing", "dim", "edge_order"}); }
Tensor greater(const Tensor& other) const { return operate<Tensor>("aten::greater.Tensor", {*this, other}); }
Tensor greater(const Scalar& other) const { return operate<Tensor>("aten::greater.Scalar", {*this, other}); }
Tensor& greater_(const Tensor& other) const { return write_to(*this, "aten::greater_.Tensor", {*this, other}); }
Tensor& greater_(const Scalar& other) const { return write_to(*this, "aten::greater_.Scalar", {*this, other}); }
Tensor greater_equal(const Tensor& other) const { return operate<Tensor>("aten::greater_equal.Tensor", {*this, other}); }
Tensor greater_equal(const Scalar& other) const { return operate<Tensor>("aten::greater_equal.Scalar", {*this, other}); }
Tensor& greater_equal_(const Tensor& other) const { return write_to(*this, "aten::greater_equal_.Tensor", {*this, other}); }
Tensor& greater_equal_(const Scalar& other) const { return write_to(*this, "aten::greater_equal_.Scalar", {*this, other}); }
Tensor gt(const Tensor& other) const { return operate<Tensor>("aten::gt.Tensor", {*this, other}); }
Tensor gt(const Scalar& other) const { return operate<Tensor>("aten::gt.Scalar", {*this, other}); }
Tensor& gt_(const Tensor& other) const { return write_to(*this, "aten::gt_.Tensor", {*this, other}); }
Tensor& gt_(const Scalar& other) const { return write_to(*this, "aten::gt_.Scalar", {*this, other}); }
Tensor hardshrink(const Scalar& lambd = 0.5) const { return operate<Tensor>("aten::hardshrink.", {*this, lambd}); }
Tensor hardsigmoid() const { return operate<Tensor>("aten::hardsigmoid.", {*this}); }
Tensor& hardsigmoid_() const { return write_to(*this, "aten::hardsigmoid_.", {*this}); }
Tensor hardswish() const { return operate<Tensor>("aten::hardswish.", {*this}); }
Tensor& hardswish_() const { return write_to(*this, "aten::hardswish_.", {*this}); }
Tensor hardtanh(const Scalar& min_val = -1, const Scalar& max_val = 1) const { return operate<Tensor>("aten::hardtanh.", {*this, min_val, max_val}); }
Tensor& hardtanh_(const Scalar& min_val = -1, const Scalar& max_val = 1) const { return write_to(*this, "aten::hardtanh_.", {*this, min_val, max_val}); }
Tensor hash_tensor(OptionalIntArrayRef dim = {}, bool keepdim = false, int64_t mode = 0) const { return operate<Tensor>("aten::hash_tensor", {*this, dim, keepdim, mode}, {"keepdim", "mode"}); }
Tensor heaviside(const Tensor& values) const { return operate<Tensor>("aten::heaviside.", {*this, values}); }
Tensor& heaviside_(const Tensor& values) const { return write_to(*this, "aten::heaviside_.", {*this, values}); }
Tensor hinge_embedding_loss(const Tensor& target, double margin = 1.0, int64_t reduction = 1) const { return operate<Tensor>("aten::hinge_embedding_loss.", {*this, target, margin, reduction}); }
Tensor histc(int64_t bins = 100, const Scalar& min = 0, const Scalar& max = 0) const { return operate<Tensor>("aten::histc.", {*this, bins, min, max}); }
std::tuple<Tensor, Tensor> histogram(const Tensor& bins, const optional<Tensor>& weight = {}, bool density = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::histogram", {*this, bins, weight, density}, {"weight", "density"}); }
std::tuple<Tensor, Tensor> histogram(int64_t bins = 100, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::histogram", {*this, bins, range, weight, density}, {"range", "weight", "density"}); }
std::tuple<Tensor, std::vector<Tensor>> histogramdd(TensorList bins, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) const { return operate<std::tuple<Tensor, std::vector<Tensor>>>("aten::histogramdd", {*this, bins, range, weight, density}); }
std::tuple<Tensor, std::vector<Tensor>> histogramdd(IntArrayRef bins, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) const { return operate<std::tuple<Tensor, std::vector<Tensor>>>("aten::histogramdd", {*this, bins, range, weight, density}); }
std::tuple<Tensor, std::vector<Tensor>> histogramdd(int64_t bins, OptionalArrayRef<double> range = {}, const optional<Tensor>& weight = {}, bool density = false) const { return operate<std::tuple<Tensor, std::vector<Tensor>>>("aten::histogramdd", {*this, bins, range, weight, density}); }
std::vector<Tensor> hsplit(int64_t sections) const { return operate<std::vector<Tensor>>("aten::hsplit.int", {*this, sections}); }
std::vector<Tensor> hsplit(IntArrayRef indices) const { return operate<std::vector<Tensor>>("aten::hsplit.array", {*this, indices}); }
Tensor huber_loss(const Tensor& target, int64_t reduction = 1, double delta = 1.0) const { return operate<Tensor>("aten::huber_loss.", {*this, target, reduction, delta}); }
Tensor hypot(const Tensor& other) const { return operate<Tensor>("aten::hypot.", {*this, other}); }
Tensor& hypot_(const Tensor& other) const { return write_to(*this, "aten::hypot_.", {*this, other}); }
Tensor i0() const { return operate<Tensor>("aten::i0.", {*this}); }
Tensor& i0_() const { return write_to(*this, "aten::i0_.", {*this}); }
Tensor igamma(const Tensor& other) const { return operate<Tensor>("aten::igamma.", {*this, other}); }
Tensor& igamma_(const Tensor& other) const { return write_to(*this, "aten::igamma_.", {*this, other}); }
Tensor igammac(const Tensor& other) const { return operate<Tensor>("aten::igammac.", {*this, other}); }
Tensor& igammac_(const Tensor& other) const { return write_to(*this, "aten::igammac_.", {*this, other}); }
Tensor im2col(IntArrayRef kernel_size, IntArrayRef dilation, IntArrayRef padding, IntArrayRef stride) const { return operate<Tensor>("aten::im2col.", {*this, kernel_size, dilation, padding, stride}); }
Tensor imag() const { return operate<Tensor>("aten::imag.", {*this}); }
Tensor index(const List<optional<Tensor>>& indices) const { return operate<Tensor>("aten::index.Tensor", {*this, indices}); }
Tensor index_add(int64_t dim, const Tensor& index, const Tensor& source, const Scalar& alpha = 1) const { return operate<Tensor>("aten::index_add.", {*this, dim, index, source, alpha}, {"alpha"}); }
Tensor& index_add_(int64_t dim, const Tensor& index, const Tensor& source, const Scalar& alpha = 1) const { return write_to(*this, "aten::index_add_.", {*this, dim, index, source, alpha}, {"alpha"}); }
Tensor index_copy(int64_t dim, const Tensor& index, const Tensor& source) const { return operate<Tensor>("aten::index_copy.", {*this, dim, index, source}); }
Tensor& index_copy_(int64_t dim, const Tensor& index, const Tensor& source) const { return write_to(*this, "aten::index_copy_.", {*this, dim, index, source}); }
Tensor index_fill(int64_t dim, const Tensor& index, const Tensor& value) const { return operate<Tensor>("aten::index_fill.int_Tensor", {*this, dim, index, value}); }
Tensor index_fill(int64_t dim, const Tensor& index, const Scalar& value) const { return operate<Tensor>("aten::index_fill.int_Scalar", {*this, dim, index, value}); }
Tensor& index_fill_(int64_t dim, const Tensor& index, const Tensor& value) const { return write_to(*this, "aten::index_fill_.int_Tensor", {*this, dim, index, value}); }
Tensor& index_fill_(int64_t dim, const Tensor& index, const Scalar& value) const { return write_to(*this, "aten::index_fill_.int_Scalar", {*this, dim, index, value}); }
Tensor index_put(const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false) const { return operate<Tensor>("aten::index_put.", {*this, indices, values, accumulate}); }
Tensor& index_put_(const List<optional<Tensor>>& indices, const Tensor& values, bool accumulate = false) const { return write_to(*this, "aten::index_put_.", {*this, indices, values, accumulate}); }
Tensor index_reduce(int64_t dim, const Tensor& index, const Tensor& source, std::string_view reduce, bool include_self = true) const { return operate<Tensor>("aten::index_reduce.", {*this, dim, index, source, reduce, include_self}, {"include_self"}); }
Tensor& index_reduce_(int64_t dim, const Tensor& index, const Tensor& source, std::string_view reduce, bool include_self = true) const { return write_to(*this, "aten::index_reduce_.", {*this, dim, index, source, reduce, include_self}, {"include_self"}); }
Tensor index_select(int64_t dim, const Tensor& index) const { return operate<Tensor>("aten::index_select.", {*this, dim, index}); }
Tensor indices() const { return operate<Tensor>("aten::indices.", {*this}); }
Tensor inner(const Tensor& other) const { return operate<Tensor>("aten::inner.", {*this, other}); }
Tensor int_repr() const { return operate<Tensor>("aten::int_repr.", {*this}); }
Tensor inverse() const { return operate<Tensor>("aten::inverse.", {*this}); }
bool is_coalesced() const { return operate<bool>("aten::is_coalesced.", {*this}); }
bool is_complex() const { return operate<bool>("aten::is_complex.", {*this}); }
bool is_conj() const { return operate<bool>("aten::is_conj.", {*this}); }
bool is_distributed() const { return operate<bool>("aten::is_distributed", {*this}); }
bool is_floating_point() const { return operate<bool>("aten::is_floating_point.", {*this}); }
bool is_inference() const { return operate<bool>("aten::is_inference", {*this}); }
bool is_leaf() const { return operate<bool>("aten::is_leaf.", {*this}); }
bool is_neg() const { return operate<bool>("aten::is_neg.", {*this}); }
bool is_non_overlapping_and_dense() const { return operate<bool>("aten::is_non_overlapping_and_dense.", {*this}); }
bool is_nonzero() const { return operate<bool>("aten::is_nonzero.", {*this}); }
bool is_pinned(optional<Device> device = {}) const { return operate<bool>("aten::is_pinned", {*this, device}); }
bool is_same_size(const Tensor& other) const { return operate<bool>("aten::is_same_size.", {*this, other}); }
bool is_set_to(const Tensor& tensor) const { return operate<bool>("aten::is_set_to.", {*this, tensor}); }
bool is_signed() const { return operate<bool>("aten::is_signed.", {*this}); }
Tensor isclose(const Tensor& other, double rtol = 1e-05, double atol = 1e-08, bool equal_nan = false) const { return operate<Tensor>("aten::isclose.", {*this, other, rtol, atol, equal_nan}); }
Tensor isfinite() const { return operate<Tensor>("aten::isfinite.", {*this}); }
Tensor isinf() const { return operate<Tensor>("aten::isinf.", {*this}); }
Tensor isnan() const { return operate<Tensor>("aten::isnan.", {*this}); }
Tensor isneginf() const { return operate<Tensor>("aten::isneginf.", {*this}); }
Tensor isposinf() const { return operate<Tensor>("aten::isposinf.", {*this}); }
Tensor isreal() const { return operate<Tensor>("aten::isreal.", {*this}); }
Tensor istft(int64_t n_fft, optional<int64_t> hop_length = {}, optional<int64_t> win_length = {}, const optional<Tensor>& window = {}, bool center = true, bool normalized = false, optional<bool> onesided = {}, optional<int64_t> length = {}, bool return_complex = false) const { return operate<Tensor>("aten::istft.", {*this, n_fft, hop_length, win_length, window, center, normalized, onesided, length, return_complex}); }
Tensor kl_div(const Tensor& target, int64_t reduction = 1, bool log_target = false) const { return operate<Tensor>("aten::kl_div.", {*this, target, reduction, log_target}, {"log_target"}); }
Tensor kron(const Tensor& other) const { return operate<Tensor>("aten::kron.", {*this, other}); }
std::tuple<Tensor, Tensor> kthvalue(int64_t k, int64_t dim = -1, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::kthvalue.", {*this, k, dim, keepdim}); }
Tensor l1_loss(const Tensor& target, int64_t reduction = 1) const { return operate<Tensor>("aten::l1_loss.", {*this, target, reduction}); }
Tensor lcm(const Tensor& other) const { return operate<Tensor>("aten::lcm.", {*this, other}); }
Tensor& lcm_(const Tensor& other) const { return write_to(*this, "aten::lcm_.", {*this, other}); }
Tensor ldexp(const Tensor& other) const { return operate<Tensor>("aten::ldexp.Tensor", {*this, other}); }
Tensor& ldexp_(const Tensor& other) const { return write_to(*this, "aten::ldexp_.Tensor", {*this, other}); }
Tensor le(const Tensor& other) const { return operate<Tensor>("aten::le.Tensor", {*this, other}); }
Tensor le(const Scalar& other) const { return operate<Tensor>("aten::le.Scalar", {*this, other}); }
Tensor& le_(const Tensor& other) const { return write_to(*this, "aten::le_.Tensor", {*this, other}); }
Tensor& le_(const Scalar& other) const { return write_to(*this, "aten::le_.Scalar", {*this, other}); }
Tensor leaky_relu(const Scalar& negative_slope = 0.01) const { return operate<Tensor>("aten::leaky_relu.", {*this, negative_slope}); }
Tensor& leaky_relu_(const Scalar& negative_slope = 0.01) const { return write_to(*this, "aten::leaky_relu_.", {*this, negative_slope}); }
Tensor lerp(const Tensor& end, const Scalar& weight) const { return operate<Tensor>("aten::lerp.Scalar", {*this, end, weight}); }
Tensor lerp(const Tensor& end, const Tensor& weight) const { return operate<Tensor>("aten::lerp.Tensor", {*this, end, weight}); }
Tensor& lerp_(const Tensor& end, const Scalar& weight) const { return write_to(*this, "aten::lerp_.Scalar", {*this, end, weight}); }
Tensor& lerp_(const Tensor& end, const Tensor& weight) const { return write_to(*this, "aten::lerp_.Tensor", {*this, end, weight}); }
Tensor less(const Tensor& other) const { return operate<Tensor>("aten::less.Tensor", {*this, other}); }
Tensor less(const Scalar& other) const { return operate<Tensor>("aten::less.Scalar", {*this, other}); }
Tensor& less_(const Tensor& other) const { return write_to(*this, "aten::less_.Tensor", {*this, other}); }
Tensor& less_(const Scalar& other) const { return write_to(*this, "aten::less_.Scalar", {*this, other}); }
Tensor less_equal(const Tensor& other) const { return operate<Tensor>("aten::less_equal.Tensor", {*this, other}); }
Tensor less_equal(const Scalar& other) const { return operate<Tensor>("aten::less_equal.Scalar", {*this, other}); }
Tensor& less_equal_(const Tensor& other) const { return write_to(*this, "aten::less_equal_.Tensor", {*this, other}); }
Tensor& less_equal_(const Scalar& other) const { return write_to(*this, "aten::less_equal_.Scalar", {*this, other}); }
Tensor lgamma() const { return operate<Tensor>("aten::lgamma.", {*this}); }
Tensor& lgamma_() const { return write_to(*this, "aten::lgamma_.", {*this}); }
Tensor lift() const { return operate<Tensor>("aten::lift", {*this}); }
Tensor lift_fresh() const { return operate<Tensor>("aten::lift_fresh", {*this}); }
Tensor lift_fresh_copy() const { return operate<Tensor>("aten::lift_fresh_copy", {*this}); }
Tensor log() const { return operate<Tensor>("aten::log.", {*this}); }
Tensor log10() const { return operate<Tensor>("aten::log10.", {*this}); }
Tensor& log10_() const { return write_to(*this, "aten::log10_.", {*this}); }
Tensor log1p() const { return operate<Tensor>("aten::log1p.", {*this}); }
Tensor& log1p_() const { return write_to(*this, "aten::log1p_.", {*this}); }
Tensor log2() const { return operate<Tensor>("aten::log2.", {*this}); }
Tensor& log2_() const { return write_to(*this, "aten::log2_.", {*this}); }
Tensor& log_() const { return write_to(*this, "aten::log_.", {*this}); }
Tensor log_normal(double mean = 1.0, double std = 2.0, optional<Generator> generator = {}) const { return operate<Tensor>("aten::log_normal.", {*this, mean, std, generator}, {"generator"}); }
Tensor& log_normal_(double mean = 1.0, double std = 2.0, optional<Generator> generator = {}) const { return write_to(*this, "aten::log_normal_.", {*this, mean, std, generator}, {"generator"}); }
Tensor log_sigmoid() const { return operate<Tensor>("aten::log_sigmoid.", {*this}); }
std::tuple<Tensor, Tensor> log_sigmoid_forward() const { return operate<std::tuple<Tensor, Tensor>>("aten::log_sigmoid_forward", {*this}); }
Tensor log_softmax(int64_t dim, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::log_softmax.int", {*this, dim, dtype}); }
Tensor logaddexp(const Tensor& other) const { return operate<Tensor>("aten::logaddexp.", {*this, other}); }
Tensor logaddexp2(const Tensor& other) const { return operate<Tensor>("aten::logaddexp2.", {*this, other}); }
Tensor logcumsumexp(int64_t dim) const { return operate<Tensor>("aten::logcumsumexp.", {*this, dim}); }
Tensor logdet() const { return operate<Tensor>("aten::logdet.", {*this}); }
Tensor logical_and(const Tensor& other) const { return operate<Tensor>("aten::logical_and.", {*this, other}); }
Tensor& logical_and_(const Tensor& other) const { return write_to(*this, "aten::logical_and_.", {*this, other}); }
Tensor logical_not() const { return operate<Tensor>("aten::logical_not.", {*this}); }
Tensor& logical_not_() const { return write_to(*this, "aten::logical_not_.", {*this}); }
Tensor logical_or(const Tensor& other) const { return operate<Tensor>("aten::logical_or.", {*this, other}); }
Tensor& logical_or_(const Tensor& other) const { return write_to(*this, "aten::logical_or_.", {*this, other}); }
Tensor logical_xor(const Tensor& other) const { return operate<Tensor>("aten::logical_xor.", {*this, other}); }
Tensor& logical_xor_(const Tensor& other) const { return write_to(*this, "aten::logical_xor_.", {*this, other}); }
Tensor logit(optional<double> eps = {}) const { return operate<Tensor>("aten::logit.", {*this, eps}); }
Tensor& logit_(optional<double> eps = {}) const { return write_to(*this, "aten::logit_.", {*this, eps}); }
Tensor logsumexp(IntArrayRef dim, bool keepdim = false) const { return operate<Tensor>("aten::logsumexp.", {*this, dim, keepdim}); }
Tensor lt(const Tensor& other) const { return operate<Tensor>("aten::lt.Tensor", {*this, other}); }
Tensor lt(const Scalar& other) const { return operate<Tensor>("aten::lt.Scalar", {*this, other}); }
Tensor& lt_(const Tensor& other) const { return write_to(*this, "aten::lt_.Tensor", {*this, other}); }
Tensor& lt_(const Scalar& other) const { return write_to(*this, "aten::lt_.Scalar", {*this, other}); }
Tensor lu_solve(const Tensor& LU_data, const Tensor& LU_pivots) const { return operate<Tensor>("aten::lu_solve.", {*this, LU_data, LU_pivots}); }
Tensor mH() const { return operate<Tensor>("aten::mH.", {*this}); }
Tensor mT() const { return operate<Tensor>("aten::mT.", {*this}); }
Tensor masked_fill(const Tensor& mask, const Scalar& value) const { return operate<Tensor>("aten::masked_fill.Scalar", {*this, mask, value}); }
Tensor masked_fill(const Tensor& mask, const Tensor& value) const { return operate<Tensor>("aten::masked_fill.Tensor", {*this, mask, value}); }
Tensor& masked_fill_(const Tensor& mask, const Scalar& value) const { return write_to(*this, "aten::masked_fill_.Scalar", {*this, mask, value}); }
Tensor& masked_fill_(const Tensor& mask, const Tensor& value) const { return write_to(*this, "aten::masked_fill_.Tensor", {*this, mask, value}); }
Tensor masked_scatter(const Tensor& mask, const Tensor& source) const { return operate<Tensor>("aten::masked_scatter.", {*this, mask, source}); }
Tensor& masked_scatter_(const Tensor& mask, const Tensor& source) const { return write_to(*this, "aten::masked_scatter_.", {*this, mask, source}); }
Tensor masked_select(const Tensor& mask) const { return operate<Tensor>("aten::masked_select.", {*this, mask}); }
Tensor matmul(const Tensor& other) const { return operate<Tensor>("aten::matmul.", {*this, other}); }
Tensor matrix_H() const { return operate<Tensor>("aten::matrix_H.", {*this}); }
Tensor matrix_exp() const { return operate<Tensor>("aten::matrix_exp.", {*this}); }
Tensor matrix_power(int64_t n) const { return operate<Tensor>("aten::matrix_power.", {*this, n}); }
Tensor max(const Tensor& other) const { return operate<Tensor>("aten::max.other", {*this, other}); }
Tensor max() const { return operate<Tensor>("aten::max.", {*this}); }
std::tuple<Tensor, Tensor> max(int64_t dim, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::max.dim", {*this, dim, keepdim}); }
Tensor max_pool1d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) const { return operate<Tensor>("aten::max_pool1d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
std::tuple<Tensor, Tensor> max_pool1d_with_indices(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool1d_with_indices.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor max_pool2d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) const { return operate<Tensor>("aten::max_pool2d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
std::tuple<Tensor, Tensor> max_pool2d_with_indices(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool2d_with_indices.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor max_pool3d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) const { return operate<Tensor>("aten::max_pool3d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
std::tuple<Tensor, Tensor> max_pool3d_with_indices(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::max_pool3d_with_indices.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor max_unpool2d(const Tensor& indices, IntArrayRef output_size) const { return operate<Tensor>("aten::max_unpool2d.", {*this, indices, output_size}); }
Tensor max_unpool3d(const Tensor& indices, IntArrayRef output_size, IntArrayRef stride, IntArrayRef padding) const { return operate<Tensor>("aten::max_unpool3d.", {*this, indices, output_size, stride, padding}); }
Tensor maximum(const Tensor& other) const { return operate<Tensor>("aten::maximum.", {*this, other}); }
Tensor mean(optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::mean.", {*this, dtype}, {"dtype"}); }
Tensor mean(OptionalIntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::mean.dim", {*this, dim, keepdim, dtype}, {"dtype"}); }
Tensor median() const { return operate<Tensor>("aten::median.", {*this}); }
std::tuple<Tensor, Tensor> median(int64_t dim, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::median.dim", {*this, dim, keepdim}); }
Tensor min(const Tensor& other) const { return operate<Tensor>("aten::min.other", {*this, other}); }
Tensor min() const { return operate<Tensor>("aten::min.", {*this}); }
std::tuple<Tensor, Tensor> min(int64_t dim, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::min.dim", {*this, dim, keepdim}); }
Tensor minimum(const Tensor& other) const { return operate<Tensor>("aten::minimum.", {*this, other}); }
Tensor mish() const { return operate<Tensor>("aten::mish.", {*this}); }
Tensor& mish_() const { return write_to(*this, "aten::mish_.", {*this}); }
Tensor mkldnn_adaptive_avg_pool2d(IntArrayRef output_size) const { return operate<Tensor>("aten::mkldnn_adaptive_avg_pool2d.", {*this, output_size}); }
Tensor mkldnn_convolution(const Tensor& weight, const optional<Tensor>& bias, IntArrayRef padding, IntArrayRef stride, IntArrayRef dilation, int64_t groups) const { return operate<Tensor>("aten::mkldnn_convolution", {*this, weight, bias, padding, stride, dilation, groups}); }
Tensor mkldnn_linear(const Tensor& weight, const optional<Tensor>& bias = {}) const { return operate<Tensor>("aten::mkldnn_linear", {*this, weight, bias}); }
Tensor mkldnn_max_pool2d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) const { return operate<Tensor>("aten::mkldnn_max_pool2d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor mkldnn_max_pool3d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) const { return operate<Tensor>("aten::mkldnn_max_pool3d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor mkldnn_reorder_conv2d_weight(IntArrayRef padding = {0, 0}, IntArrayRef stride = {1, 1}, IntArrayRef dilation = {1, 1}, int64_t groups = 1, OptionalIntArrayRef input_size = {}) const { return operate<Tensor>("aten::mkldnn_reorder_conv2d_weight", {*this, padding, stride, dilation, groups, input_size}); }
Tensor mkldnn_reorder_conv3d_weight(IntArrayRef padding = {0, 0, 0}, IntArrayRef stride = {1, 1, 1}, IntArrayRef dilation = {1, 1, 1}, int64_t groups = 1, OptionalIntArrayRef input_size = {}) const { return operate<Tensor>("aten::mkldnn_reorder_conv3d_weight", {*this, padding, stride, dilation, groups, input_size}); }
Tensor mm(const Tensor& mat2) const { return operate<Tensor>("aten::mm.", {*this, mat2}); }
std::tuple<Tensor, Tensor> mode(int64_t dim = -1, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::mode.", {*this, dim, keepdim}); }
Tensor moveaxis(int64_t source, int64_t destination) const { return operate<Tensor>("aten::moveaxis.int", {*this, source, destination}); }
Tensor moveaxis(IntArrayRef source, IntArrayRef destination) const { return operate<Tensor>("aten::moveaxis.intlist", {*this, source, destination}); }
Tensor movedim(int64_t source, int64_t destination) const { return operate<Tensor>("aten::movedim.int", {*this, source, destination}); }
Tensor movedim(IntArrayRef source, IntArrayRef destination) const { return operate<Tensor>("aten::movedim.intlist", {*this, source, destination}); }
Tensor mse_loss(const Tensor& target, int64_t reduction = 1) const { return operate<Tensor>("aten::mse_loss.", {*this, target, reduction}); }
Tensor msort() const { return operate<Tensor>("aten::msort.", {*this}); }
Tensor mul(const Tensor& other) const { return operate<Tensor>("aten::mul.Tensor", {*this, other}); }
Tensor mul(const Scalar& other) const { return operate<Tensor>("aten::mul.Scalar", {*this, other}); }
Tensor& mul_(const Tensor& other) const { return write_to(*this, "aten::mul_.Tensor", {*this, other}); }
Tensor& mul_(const Scalar& other) const { return write_to(*this, "aten::mul_.Scalar", {*this, other}); }
Tensor multi_margin_loss(const Tensor& target, const Scalar& p = 1, const Scalar& margin = 1, const optional<Tensor>& weight = {}, int64_t reduction = 1) const { return operate<Tensor>("aten::multi_margin_loss", {*this, target, p, margin, weight, reduction}); }
Tensor multilabel_margin_loss(const Tensor& target, int64_t reduction = 1) const { return operate<Tensor>("aten::multilabel_margin_loss", {*this, target, reduction}); }
Tensor multinomial(int64_t num_samples, bool replacement = false, optional<Generator> generator = {}) const { return operate<Tensor>("aten::multinomial.", {*this, num_samples, replacement, generator}, {"generator"}); }
Tensor multiply(const Tensor& other) const { return operate<Tensor>("aten::multiply.Tensor", {*this, other}); }
Tensor multiply(const Scalar& other) const { return operate<Tensor>("aten::multiply.Scalar", {*this, other}); }
Tensor& multiply_(const Tensor& other) const { return write_to(*this, "aten::multiply_.Tensor", {*this, other}); }
Tensor& multiply_(const Scalar& other) const { return write_to(*this, "aten::multiply_.Scalar", {*this, other}); }
Tensor mv(const Tensor& vec) const { return operate<Tensor>("aten::mv.", {*this, vec}); }
Tensor mvlgamma(int64_t p) const { return operate<Tensor>("aten::mvlgamma.", {*this, p}); }
Tensor& mvlgamma_(int64_t p) const { return write_to(*this, "aten::mvlgamma_.", {*this, p}); }
Tensor nan_to_num(optional<double> nan = {}, optional<double> posinf = {}, optional<double> neginf = {}) const { return operate<Tensor>("aten::nan_to_num.", {*this, nan, posinf, neginf}); }
Tensor& nan_to_num_(optional<double> nan = {}, optional<double> posinf = {}, optional<double> neginf = {}) const { return write_to(*this, "aten::nan_to_num_.", {*this, nan, posinf, neginf}); }
Tensor nanmean(OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::nanmean.", {*this, dim, keepdim, dtype}, {"dtype"}); }
Tensor nanmedian() const { return operate<Tensor>("aten::nanmedian.", {*this}); }
std::tuple<Tensor, Tensor> nanmedian(int64_t dim, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::nanmedian.dim", {*this, dim, keepdim}); }
Tensor nanquantile(const Tensor& q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") const { return operate<Tensor>("aten::nanquantile.", {*this, q, dim, keepdim, interpolation}, {"interpolation"}); }
Tensor nanquantile(double q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") const { return operate<Tensor>("aten::nanquantile.scalar", {*this, q, dim, keepdim, interpolation}, {"interpolation"}); }
Tensor nansum(OptionalIntArrayRef dim = {}, bool keepdim = false, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::nansum.", {*this, dim, keepdim, dtype}, {"dtype"}); }
Tensor narrow(int64_t dim, int64_t start, int64_t length) const { return operate<Tensor>("aten::narrow.", {*this, dim, start, length}); }
Tensor narrow(int64_t dim, const Tensor& start, int64_t length) const { return operate<Tensor>("aten::narrow.Tensor", {*this, dim, start, length}); }
Tensor narrow_copy(int64_t dim, int64_t start, int64_t length) const { return operate<Tensor>("aten::narrow_copy.", {*this, dim, start, length}); }
Tensor native_channel_shuffle(int64_t groups) const { return operate<Tensor>("aten::native_channel_shuffle.", {*this, groups}); }
Tensor ne(const Tensor& other) const { return operate<Tensor>("aten::ne.Tensor", {*this, other}); }
Tensor ne(const Scalar& other) const { return operate<Tensor>("aten::ne.Scalar", {*this, other}); }
Tensor& ne_(const Tensor& other) const { return write_to(*this, "aten::ne_.Tensor", {*this, other}); }
Tensor& ne_(const Scalar& other) const { return write_to(*this, "aten::ne_.Scalar", {*this, other}); }
Tensor neg() const { return operate<Tensor>("aten::neg.", {*this}); }
Tensor& neg_() const { return write_to(*this, "aten::neg_.", {*this}); }
Tensor negative() const { return operate<Tensor>("aten::negative.", {*this}); }
Tensor& negative_() const { return write_to(*this, "aten::negative_.", {*this}); }
Tensor new_empty(IntArrayRef size, TensorOptions options = {}) const { return make_with(options, "aten::new_empty.", {*this, size}); }
Tensor new_empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options = {}) const { return make_with(options, "aten::new_empty_strided.", {*this, size, stride}); }
Tensor new_full(IntArrayRef size, const Scalar& fill_value, TensorOptions options = {}) const { return make_with(options, "aten::new_full.", {*this, size, fill_value}); }
Tensor new_ones(IntArrayRef size, TensorOptions options = {}) const { return make_with(options, "aten::new_ones.", {*this, size}); }
Tensor new_zeros(IntArrayRef size, TensorOptions options = {}) const { return make_with(options, "aten::new_zeros.", {*this, size}); }
Tensor nextafter(const Tensor& other) const { return operate<Tensor>("aten::nextafter.", {*this, other}); }
Tensor& nextafter_(const Tensor& other) const { return write_to(*this, "aten::nextafter_.", {*this, other}); }
Tensor nll_loss(const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) const { return operate<Tensor>("aten::nll_loss.", {*this, target, weight, reduction, ignore_index}); }
Tensor nll_loss2d(const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) const { return operate<Tensor>("aten::nll_loss2d.", {*this, target, weight, reduction, ignore_index}); }
std::tuple<Tensor, Tensor> nll_loss2d_forward(const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index) const { return operate<std::tuple<Tensor, Tensor>>("aten::nll_loss2d_forward", {*this, target, weight, reduction, ignore_index}); }
std::tuple<Tensor, Tensor> nll_loss_forward(const Tensor& target, const optional<Tensor>& weight, int64_t reduction, int64_t ignore_index) const { return operate<std::tuple<Tensor, Tensor>>("aten::nll_loss_forward", {*this, target, weight, reduction, ignore_index}); }
Tensor nll_loss_nd(const Tensor& target, const optional<Tensor>& weight = {}, int64_t reduction = 1, int64_t ignore_index = -100) const { return operate<Tensor>("aten::nll_loss_nd.", {*this, target, weight, reduction, ignore_index}); }
Tensor nonzero() const { return operate<Tensor>("aten::nonzero.", {*this}); }
std::vector<Tensor> nonzero_numpy() const { return operate<std::vector<Tensor>>("aten::nonzero_numpy.", {*this}); }
Tensor nonzero_static(int64_t size, int64_t fill_value = -1) const { return operate<Tensor>("aten::nonzero_static", {*this, size, fill_value}, {"size", "fill_value"}); }
Tensor norm(const Scalar& p = 2) const { return operate<Tensor>("aten::norm.Scalar", {*this, p}); }
Tensor norm(const optional<Scalar>& p, IntArrayRef dim, bool keepdim = false) const { return operate<Tensor>("aten::norm.ScalarOpt_dim", {*this, p, dim, keepdim}); }
Tensor norm(const optional<Scalar>& p, IntArrayRef dim, bool keepdim, ScalarType dtype) const { return operate<Tensor>("aten::norm.ScalarOpt_dim_dtype", {*this, p, dim, keepdim, dtype}, {"dtype"}); }
Tensor norm(const optional<Scalar>& p, ScalarType dtype) const { return operate<Tensor>("aten::norm.ScalarOpt_dtype", {*this, p, dtype}, {"dtype"}); }
Tensor& normal_(double mean = 0.0, double std = 1.0, optional<Generator> generator = {}) const { return write_to(*this, "aten::normal_.", {*this, mean, std, generator}, {"generator"}); }
Tensor normal_functional(double mean = 0.0, double std = 1.0, optional<Generator> generator = {}) const { return operate<Tensor>("aten::normal_functional.", {*this, mean, std, generator}, {"generator"}); }
Tensor not_equal(const Tensor& other) const { return operate<Tensor>("aten::not_equal.Tensor", {*this, other}); }
Tensor not_equal(const Scalar& other) const { return operate<Tensor>("aten::not_equal.Scalar", {*this, other}); }
Tensor& not_equal_(const Tensor& other) const { return write_to(*this, "aten::not_equal_.Tensor", {*this, other}); }
Tensor& not_equal_(const Scalar& other) const { return write_to(*this, "aten::not_equal_.Scalar", {*this, other}); }
Tensor nuclear_norm(bool keepdim = false) const { return operate<Tensor>("aten::nuclear_norm.", {*this, keepdim}); }
Tensor nuclear_norm(IntArrayRef dim, bool keepdim = false) const { return operate<Tensor>("aten::nuclear_norm.dim", {*this, dim, keepdim}); }
Tensor numpy_T() const { return operate<Tensor>("aten::numpy_T.", {*this}); }
Tensor one_hot(int64_t num_classes = -1) const { return operate<Tensor>("aten::one_hot.", {*this, num_classes}); }
Tensor ones_like(TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::ones_like.", {*this, memory_format}, {"memory_format"}); }
Tensor orgqr(const Tensor& input2) const { return operate<Tensor>("aten::orgqr.", {*this, input2}); }
Tensor ormqr(const Tensor& input2, const Tensor& input3, bool left = true, bool transpose = false) const { return operate<Tensor>("aten::ormqr.", {*this, input2, input3, left, transpose}); }
Tensor outer(const Tensor& vec2) const { return operate<Tensor>("aten::outer.", {*this, vec2}); }
Tensor pad(IntArrayRef pad, std::string_view mode = "constant", optional<double> value = {}) const { return operate<Tensor>("aten::pad.", {*this, pad, mode, value}); }
Tensor pdist(double p = 2.0) const { return operate<Tensor>("aten::pdist.", {*this, p}); }
Tensor permute(IntArrayRef dims) const { return operate<Tensor>("aten::permute.", {*this, dims}); }
Tensor permute_copy(IntArrayRef dims) const { return operate<Tensor>("aten::permute_copy.", {*this, dims}); }
Tensor pin_memory(optional<Device> device = {}) const { return operate<Tensor>("aten::pin_memory", {*this, device}); }
Tensor pinverse(double rcond = 1e-15) const { return operate<Tensor>("aten::pinverse.", {*this, rcond}); }
Tensor pixel_shuffle(int64_t upscale_factor) const { return operate<Tensor>("aten::pixel_shuffle.", {*this, upscale_factor}); }
Tensor pixel_unshuffle(int64_t downscale_factor) const { return operate<Tensor>("aten::pixel_unshuffle.", {*this, downscale_factor}); }
Tensor poisson(optional<Generator> generator = {}) const { return operate<Tensor>("aten::poisson.", {*this, generator}, {"generator"}); }
Tensor polygamma(int64_t n) const { return operate<Tensor>("aten::polygamma.method", {*this, n}); }
Tensor& polygamma_(int64_t n) const { return write_to(*this, "aten::polygamma_.method", {*this, n}); }
Tensor positive() const { return operate<Tensor>("aten::positive.", {*this}); }
Tensor pow(const Tensor& exponent) const { return operate<Tensor>("aten::pow.Tensor_Tensor", {*this, exponent}); }
Tensor pow(const Scalar& exponent) const { return operate<Tensor>("aten::pow.Tensor_Scalar", {*this, exponent}); }
Tensor& pow_(const Tensor& exponent) const { return write_to(*this, "aten::pow_.Tensor_Tensor", {*this, exponent}); }
Tensor& pow_(const Scalar& exponent) const { return write_to(*this, "aten::pow_.Tensor_Scalar", {*this, exponent}); }
Tensor prelu(const Tensor& weight) const { return operate<Tensor>("aten::prelu.", {*this, weight}); }
Tensor prod(optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::prod.", {*this, dtype}, {"dtype"}); }
Tensor prod(int64_t dim, bool keepdim = false, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::prod.dim_int", {*this, dim, keepdim, dtype}, {"dtype"}); }
Tensor put(const Tensor& index, const Tensor& source, bool accumulate = false) const { return operate<Tensor>("aten::put.", {*this, index, source, accumulate}); }
Tensor& put_(const Tensor& index, const Tensor& source, bool accumulate = false) const { return write_to(*this, "aten::put_.", {*this, index, source, accumulate}); }
int64_t q_per_channel_axis() const { return operate<int64_t>("aten::q_per_channel_axis.", {*this}); }
Tensor q_per_channel_scales() const { return operate<Tensor>("aten::q_per_channel_scales.", {*this}); }
Tensor q_per_channel_zero_points() const { return operate<Tensor>("aten::q_per_channel_zero_points.", {*this}); }
double q_scale() const { return operate<double>("aten::q_scale.", {*this}); }
int64_t q_zero_point() const { return operate<int64_t>("aten::q_zero_point.", {*this}); }
std::tuple<Tensor, Tensor> qr(bool some = true) const { return operate<std::tuple<Tensor, Tensor>>("aten::qr.", {*this, some}); }
int64_t qscheme() const { return operate<int64_t>("aten::qscheme.", {*this}); }
Tensor quantile(const Tensor& q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") const { return operate<Tensor>("aten::quantile.", {*this, q, dim, keepdim, interpolation}, {"interpolation"}); }
Tensor quantile(double q, optional<int64_t> dim = {}, bool keepdim = false, std::string_view interpolation = "linear") const { return operate<Tensor>("aten::quantile.scalar", {*this, q, dim, keepdim, interpolation}, {"interpolation"}); }
Tensor quantize_per_channel(const Tensor& scales, const Tensor& zero_points, int64_t axis, ScalarType dtype) const { return operate<Tensor>("aten::quantize_per_channel.", {*this, scales, zero_points, axis, dtype}); }
Tensor quantize_per_tensor(double scale, int64_t zero_point, ScalarType dtype) const { return operate<Tensor>("aten::quantize_per_tensor.", {*this, scale, zero_point, dtype}); }
Tensor quantize_per_tensor(const Tensor& scale, const Tensor& zero_point, ScalarType dtype) const { return operate<Tensor>("aten::quantize_per_tensor.tensor_qparams", {*this, scale, zero_point, dtype}); }
Tensor quantize_per_tensor_dynamic(ScalarType dtype, bool reduce_range) const { return operate<Tensor>("aten::quantize_per_tensor_dynamic.", {*this, dtype, reduce_range}); }
Tensor quantized_max_pool1d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0}, IntArrayRef dilation = {1}, bool ceil_mode = false) const { return operate<Tensor>("aten::quantized_max_pool1d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor quantized_max_pool2d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}, bool ceil_mode = false) const { return operate<Tensor>("aten::quantized_max_pool2d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor quantized_max_pool3d(IntArrayRef kernel_size, IntArrayRef stride = {}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}, bool ceil_mode = false) const { return operate<Tensor>("aten::quantized_max_pool3d.", {*this, kernel_size, stride, padding, dilation, ceil_mode}); }
Tensor rad2deg() const { return operate<Tensor>("aten::rad2deg.", {*this}); }
Tensor& rad2deg_() const { return write_to(*this, "aten::rad2deg_.", {*this}); }
Tensor rand_like(TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::rand_like.", {*this, memory_format}, {"memory_format"}); }
Tensor rand_like(optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::rand_like.generator", {*this, generator, memory_format}, {"generator", "memory_format"}); }
Tensor randint_like(int64_t high, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randint_like.", {*this, high, memory_format}, {"memory_format"}); }
Tensor randint_like(int64_t high, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randint_like.generator", {*this, high, generator, memory_format}, {"generator", "memory_format"}); }
Tensor randint_like(const Tensor& high, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randint_like.Tensor", {*this, high, memory_format}, {"memory_format"}); }
Tensor randint_like(const Tensor& high, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randint_like.Tensor_generator", {*this, high, generator, memory_format}, {"generator", "memory_format"}); }
Tensor randint_like(int64_t low, int64_t high, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randint_like.low_dtype", {*this, low, high, memory_format}, {"memory_format"}); }
Tensor randint_like(int64_t low, int64_t high, optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randint_like.low_generator_dtype", {*this, low, high, generator, memory_format}, {"generator", "memory_format"}); }
Tensor randn_like(TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randn_like.", {*this, memory_format}, {"memory_format"}); }
Tensor randn_like(optional<Generator> generator, TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::randn_like.generator", {*this, generator, memory_format}, {"generator", "memory_format"}); }
Tensor& random_(int64_t from, optional<int64_t> to, optional<Generator> generator = {}) const { return write_to(*this, "aten::random_.from", {*this, from, to, generator}, {"generator"}); }
Tensor& random_(int64_t to, optional<Generator> generator = {}) const { return write_to(*this, "aten::random_.to", {*this, to, generator}, {"generator"}); }
Tensor& random_(optional<Generator> generator = {}) const { return write_to(*this, "aten::random_.", {*this, generator}, {"generator"}); }
Tensor ravel() const { return operate<Tensor>("aten::ravel.", {*this}); }
Tensor real() const { return operate<Tensor>("aten::real.", {*this}); }
Tensor reciprocal() const { return operate<Tensor>("aten::reciprocal.", {*this}); }
Tensor& reciprocal_() const { return write_to(*this, "aten::reciprocal_.", {*this}); }
Tensor reflection_pad1d(IntArrayRef padding) const { return operate<Tensor>("aten::reflection_pad1d.", {*this, padding}); }
Tensor reflection_pad2d(IntArrayRef padding) const { return operate<Tensor>("aten::reflection_pad2d.", {*this, padding}); }
Tensor reflection_pad3d(IntArrayRef padding) const { return operate<Tensor>("aten::reflection_pad3d.", {*this, padding}); }
Tensor relu() const { return operate<Tensor>("aten::relu.", {*this}); }
Tensor relu6() const { return operate<Tensor>("aten::relu6.", {*this}); }
Tensor& relu6_() const { return write_to(*this, "aten::relu6_.", {*this}); }
Tensor& relu_() const { return write_to(*this, "aten::relu_.", {*this}); }
Tensor remainder(const Tensor& other) const { return operate<Tensor>("aten::remainder.Tensor", {*this, other}); }
Tensor remainder(const Scalar& other) const { return operate<Tensor>("aten::remainder.Scalar", {*this, other}); }
Tensor& remainder_(const Tensor& other) const { return write_to(*this, "aten::remainder_.Tensor", {*this, other}); }
Tensor& remainder_(const Scalar& other) const { return write_to(*this, "aten::remainder_.Scalar", {*this, other}); }
Tensor renorm(const Scalar& p, int64_t dim, const Scalar& maxnorm) const { return operate<Tensor>("aten::renorm.", {*this, p, dim, maxnorm}); }
Tensor& renorm_(const Scalar& p, int64_t dim, const Scalar& maxnorm) const { return write_to(*this, "aten::renorm_.", {*this, p, dim, maxnorm}); }
Tensor repeat(IntArrayRef repeats) const { return operate<Tensor>("aten::repeat.", {*this, repeats}); }
Tensor repeat_interleave(const Tensor& repeats, optional<int64_t> dim = {}, optional<int64_t> output_size = {}) const { return operate<Tensor>("aten::repeat_interleave.self_Tensor", {*this, repeats, dim, output_size}, {"output_size"}); }
Tensor repeat_interleave(int64_t repeats, optional<int64_t> dim = {}, optional<int64_t> output_size = {}) const { return operate<Tensor>("aten::repeat_interleave.self_int", {*this, repeats, dim, output_size}, {"output_size"}); }
Tensor replication_pad1d(IntArrayRef padding) const { return operate<Tensor>("aten::replication_pad1d.", {*this, padding}); }
Tensor replication_pad2d(IntArrayRef padding) const { return operate<Tensor>("aten::replication_pad2d.", {*this, padding}); }
Tensor replication_pad3d(IntArrayRef padding) const { return operate<Tensor>("aten::replication_pad3d.", {*this, padding}); }
Tensor reshape(IntArrayRef shape) const { return operate<Tensor>("aten::reshape.", {*this, shape}); }
Tensor reshape_as(const Tensor& other) const { return operate<Tensor>("aten::reshape_as.", {*this, other}); }
Tensor resize(IntArrayRef size, optional<MemoryFormat> memory_format = {}) const { return operate<Tensor>("aten::resize", {*this, size, memory_format}, {"memory_format"}); }
Tensor& resize_(IntArrayRef size, optional<MemoryFormat> memory_format = {}) const { return write_to(*this, "aten::resize_.", {*this, size, memory_format}, {"memory_format"}); }
Tensor resize_as(const Tensor& the_template, optional<MemoryFormat> memory_format = {}) const { return operate<Tensor>("aten::resize_as", {*this, the_template, memory_format}, {"memory_format"}); }
Tensor& resize_as_(const Tensor& the_template, optional<MemoryFormat> memory_format = {}) const { return write_to(*this, "aten::resize_as_.", {*this, the_template, memory_format}, {"memory_format"}); }
Tensor resolve_conj() const { return operate<Tensor>("aten::resolve_conj.", {*this}); }
Tensor resolve_neg() const { return operate<Tensor>("aten::resolve_neg.", {*this}); }
void retain_grad() const { return operate<void>("aten::retain_grad.", {*this}); }
Tensor roll(IntArrayRef shifts, IntArrayRef dims = {}) const { return operate<Tensor>("aten::roll.", {*this, shifts, dims}); }
Tensor rot90(int64_t k = 1, IntArrayRef dims = {0, 1}) const { return operate<Tensor>("aten::rot90.", {*this, k, dims}); }
Tensor round() const { return operate<Tensor>("aten::round.", {*this}); }
Tensor round(int64_t decimals) const { return operate<Tensor>("aten::round.decimals", {*this, decimals}, {"decimals"}); }
Tensor& round_() const { return write_to(*this, "aten::round_.", {*this}); }
Tensor& round_(int64_t decimals) const { return write_to(*this, "aten::round_.decimals", {*this, decimals}, {"decimals"}); }
Tensor row_indices() const { return operate<Tensor>("aten::row_indices.", {*this}); }
Tensor rrelu(const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) const { return operate<Tensor>("aten::rrelu", {*this, lower, upper, training, generator}, {"generator"}); }
Tensor& rrelu_(const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) const { return write_to(*this, "aten::rrelu_", {*this, lower, upper, training, generator}, {"generator"}); }
Tensor rrelu_with_noise(const Tensor& noise, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) const { return operate<Tensor>("aten::rrelu_with_noise", {*this, noise, lower, upper, training, generator}, {"generator"}); }
Tensor& rrelu_with_noise_(const Tensor& noise, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) const { return write_to(*this, "aten::rrelu_with_noise_", {*this, noise, lower, upper, training, generator}, {"generator"}); }
std::tuple<Tensor, Tensor> rrelu_with_noise_functional(const Tensor& noise, const Scalar& lower = 0.125, const Scalar& upper = 0.3333333333333333, bool training = false, optional<Generator> generator = {}) const { return operate<std::tuple<Tensor, Tensor>>("aten::rrelu_with_noise_functional", {*this, noise, lower, upper, training, generator}, {"generator"}); }
Tensor rsqrt() const { return operate<Tensor>("aten::rsqrt.", {*this}); }
Tensor& rsqrt_() const { return write_to(*this, "aten::rsqrt_.", {*this}); }
Tensor rsub(const Tensor& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::rsub.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor rsub(const Scalar& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::rsub.Scalar", {*this, other, alpha}); }
Tensor scatter(int64_t dim, const Tensor& index, const Tensor& src) const { return operate<Tensor>("aten::scatter.src", {*this, dim, index, src}); }
Tensor scatter(int64_t dim, const Tensor& index, const Scalar& value) const { return operate<Tensor>("aten::scatter.value", {*this, dim, index, value}); }
Tensor scatter(int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce) const { return operate<Tensor>("aten::scatter.reduce", {*this, dim, index, src, reduce}, {"reduce"}); }
Tensor scatter(int64_t dim, const Tensor& index, const Scalar& value, std::string_view reduce) const { return operate<Tensor>("aten::scatter.value_reduce", {*this, dim, index, value, reduce}, {"reduce"}); }
Tensor& scatter_(int64_t dim, const Tensor& index, const Tensor& src) const { return write_to(*this, "aten::scatter_.src", {*this, dim, index, src}); }
Tensor& scatter_(int64_t dim, const Tensor& index, const Scalar& value) const { return write_to(*this, "aten::scatter_.value", {*this, dim, index, value}); }
Tensor& scatter_(int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce) const { return write_to(*this, "aten::scatter_.reduce", {*this, dim, index, src, reduce}, {"reduce"}); }
Tensor& scatter_(int64_t dim, const Tensor& index, const Scalar& value, std::string_view reduce) const { return write_to(*this, "aten::scatter_.value_reduce", {*this, dim, index, value, reduce}, {"reduce"}); }
Tensor scatter_add(int64_t dim, const Tensor& index, const Tensor& src) const { return operate<Tensor>("aten::scatter_add.", {*this, dim, index, src}); }
Tensor& scatter_add_(int64_t dim, const Tensor& index, const Tensor& src) const { return write_to(*this, "aten::scatter_add_.", {*this, dim, index, src}); }
Tensor scatter_reduce(int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, bool include_self = true) const { return operate<Tensor>("aten::scatter_reduce.two", {*this, dim, index, src, reduce, include_self}, {"include_self"}); }
Tensor& scatter_reduce_(int64_t dim, const Tensor& index, const Tensor& src, std::string_view reduce, bool include_self = true) const { return write_to(*this, "aten::scatter_reduce_.two", {*this, dim, index, src, reduce, include_self}, {"include_self"}); }
Tensor select(int64_t dim, int64_t index) const { return operate<Tensor>("aten::select.int", {*this, dim, index}); }
Tensor select_copy(int64_t dim, int64_t index) const { return operate<Tensor>("aten::select_copy.int", {*this, dim, index}); }
Tensor select_scatter(const Tensor& src, int64_t dim, int64_t index) const { return operate<Tensor>("aten::select_scatter.", {*this, src, dim, index}); }
Tensor selu() const { return operate<Tensor>("aten::selu.", {*this}); }
Tensor& selu_() const { return write_to(*this, "aten::selu_.", {*this}); }
Tensor& set_(const Tensor& source) const { return write_to(*this, "aten::set_.source_Tensor", {*this, source}); }
Tensor& set_(const Tensor& source, int64_t storage_offset, IntArrayRef size, IntArrayRef stride = {}) const { return write_to(*this, "aten::set_.source_Tensor_storage_offset", {*this, source, storage_offset, size, stride}); }
Tensor& set_() const { return write_to(*this, "aten::set_.", {*this}); }
Tensor sgn() const { return operate<Tensor>("aten::sgn.", {*this}); }
Tensor& sgn_() const { return write_to(*this, "aten::sgn_.", {*this}); }
Tensor sigmoid() const { return operate<Tensor>("aten::sigmoid.", {*this}); }
Tensor& sigmoid_() const { return write_to(*this, "aten::sigmoid_.", {*this}); }
Tensor sign() const { return operate<Tensor>("aten::sign.", {*this}); }
Tensor& sign_() const { return write_to(*this, "aten::sign_.", {*this}); }
Tensor signbit() const { return operate<Tensor>("aten::signbit.", {*this}); }
Tensor silu() const { return operate<Tensor>("aten::silu.", {*this}); }
Tensor& silu_() const { return write_to(*this, "aten::silu_.", {*this}); }
Tensor sin() const { return operate<Tensor>("aten::sin.", {*this}); }
Tensor& sin_() const { return write_to(*this, "aten::sin_.", {*this}); }
Tensor sinc() const { return operate<Tensor>("aten::sinc.", {*this}); }
Tensor& sinc_() const { return write_to(*this, "aten::sinc_.", {*this}); }
Tensor sinh() const { return operate<Tensor>("aten::sinh.", {*this}); }
Tensor& sinh_() const { return write_to(*this, "aten::sinh_.", {*this}); }
Tensor slice(int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) const { return operate<Tensor>("aten::slice.Tensor", {*this, dim, start, end, step}); }
Tensor slice_copy(int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) const { return operate<Tensor>("aten::slice_copy.Tensor", {*this, dim, start, end, step}); }
Tensor slice_inverse(const Tensor& src, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) const { return operate<Tensor>("aten::slice_inverse", {*this, src, dim, start, end, step}); }
Tensor slice_scatter(const Tensor& src, int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1) const { return operate<Tensor>("aten::slice_scatter.", {*this, src, dim, start, end, step}); }
std::tuple<Tensor, Tensor> slogdet() const { return operate<std::tuple<Tensor, Tensor>>("aten::slogdet.", {*this}); }
Tensor slow_conv3d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) const { return operate<Tensor>("aten::slow_conv3d", {*this, weight, kernel_size, bias, stride, padding, dilation}); }
Tensor slow_conv3d_forward(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) const { return operate<Tensor>("aten::slow_conv3d_forward", {*this, weight, kernel_size, bias, stride, padding, dilation}); }
Tensor slow_conv_dilated2d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}) const { return operate<Tensor>("aten::slow_conv_dilated2d", {*this, weight, kernel_size, bias, stride, padding, dilation}); }
Tensor slow_conv_dilated3d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) const { return operate<Tensor>("aten::slow_conv_dilated3d", {*this, weight, kernel_size, bias, stride, padding, dilation}); }
Tensor slow_conv_transpose2d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef output_padding = {0, 0}, IntArrayRef dilation = {1, 1}) const { return operate<Tensor>("aten::slow_conv_transpose2d", {*this, weight, kernel_size, bias, stride, padding, output_padding, dilation}); }
Tensor slow_conv_transpose3d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1, 1}, IntArrayRef padding = {0, 0, 0}, IntArrayRef output_padding = {0, 0, 0}, IntArrayRef dilation = {1, 1, 1}) const { return operate<Tensor>("aten::slow_conv_transpose3d", {*this, weight, kernel_size, bias, stride, padding, output_padding, dilation}); }
Tensor smm(const Tensor& mat2) const { return operate<Tensor>("aten::smm.", {*this, mat2}); }
Tensor smooth_l1_loss(const Tensor& target, int64_t reduction = 1, double beta = 1.0) const { return operate<Tensor>("aten::smooth_l1_loss.", {*this, target, reduction, beta}); }
Tensor soft_margin_loss(const Tensor& target, int64_t reduction = 1) const { return operate<Tensor>("aten::soft_margin_loss.", {*this, target, reduction}); }
Tensor softmax(int64_t dim, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::softmax.int", {*this, dim, dtype}); }
Tensor softplus(const Scalar& beta = 1, const Scalar& threshold = 20) const { return operate<Tensor>("aten::softplus.", {*this, beta, threshold}); }
Tensor softshrink(const Scalar& lambd = 0.5) const { return operate<Tensor>("aten::softshrink.", {*this, lambd}); }
std::tuple<Tensor, Tensor> sort(int64_t dim = -1, bool descending = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::sort.", {*this, dim, descending}); }
std::tuple<Tensor, Tensor> sort(optional<bool> stable, int64_t dim = -1, bool descending = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::sort.stable", {*this, stable, dim, descending}, {"stable", "dim", "descending"}); }
int64_t sparse_dim() const { return operate<int64_t>("aten::sparse_dim.", {*this}); }
Tensor sparse_mask(const Tensor& mask) const { return operate<Tensor>("aten::sparse_mask.", {*this, mask}); }
Tensor sparse_sampled_addmm(const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::sparse_sampled_addmm.", {*this, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
std::vector<Tensor> split(int64_t split_size, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::split.Tensor", {*this, split_size, dim}); }
std::vector<Tensor> split(IntArrayRef split_size, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::split.sizes", {*this, split_size, dim}); }
std::vector<Tensor> split_copy(int64_t split_size, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::split_copy", {*this, split_size, dim}); }
std::vector<Tensor> split_with_sizes(IntArrayRef split_sizes, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::split_with_sizes.", {*this, split_sizes, dim}); }
std::vector<Tensor> split_with_sizes_copy(IntArrayRef split_sizes, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::split_with_sizes_copy.", {*this, split_sizes, dim}); }
Tensor sqrt() const { return operate<Tensor>("aten::sqrt.", {*this}); }
Tensor& sqrt_() const { return write_to(*this, "aten::sqrt_.", {*this}); }
Tensor square() const { return operate<Tensor>("aten::square.", {*this}); }
Tensor& square_() const { return write_to(*this, "aten::square_.", {*this}); }
Tensor squeeze() const { return operate<Tensor>("aten::squeeze.", {*this}); }
Tensor squeeze(int64_t dim) const { return operate<Tensor>("aten::squeeze.dim", {*this, dim}); }
Tensor squeeze(IntArrayRef dim) const { return operate<Tensor>("aten::squeeze.dims", {*this, dim}); }
Tensor& squeeze_() const { return write_to(*this, "aten::squeeze_.", {*this}); }
Tensor& squeeze_(int64_t dim) const { return write_to(*this, "aten::squeeze_.dim", {*this, dim}); }
Tensor& squeeze_(IntArrayRef dim) const { return write_to(*this, "aten::squeeze_.dims", {*this, dim}); }
Tensor squeeze_copy() const { return operate<Tensor>("aten::squeeze_copy.", {*this}); }
Tensor squeeze_copy(int64_t dim) const { return operate<Tensor>("aten::squeeze_copy.dim", {*this, dim}); }
Tensor squeeze_copy(IntArrayRef dim) const { return operate<Tensor>("aten::squeeze_copy.dims", {*this, dim}); }
Tensor sspaddmm(const Tensor& mat1, const Tensor& mat2, const Scalar& beta = 1, const Scalar& alpha = 1) const { return operate<Tensor>("aten::sspaddmm.", {*this, mat1, mat2, beta, alpha}, {"beta", "alpha"}); }
Tensor std(bool unbiased = true) const { return operate<Tensor>("aten::std.", {*this, unbiased}); }
Tensor std(OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) const { return operate<Tensor>("aten::std.dim", {*this, dim, unbiased, keepdim}); }
Tensor std(OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) const { return operate<Tensor>("aten::std.correction", {*this, dim, correction, keepdim}, {"correction", "keepdim"}); }
std::tuple<Tensor, Tensor> std_mean(bool unbiased = true) const { return operate<std::tuple<Tensor, Tensor>>("aten::std_mean.", {*this, unbiased}); }
std::tuple<Tensor, Tensor> std_mean(OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::std_mean.dim", {*this, dim, unbiased, keepdim}); }
std::tuple<Tensor, Tensor> std_mean(OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::std_mean.correction", {*this, dim, correction, keepdim}, {"correction", "keepdim"}); }
Tensor stft(int64_t n_fft, optional<int64_t> hop_length = {}, optional<int64_t> win_length = {}, const optional<Tensor>& window = {}, bool normalized = false, optional<bool> onesided = {}, optional<bool> return_complex = {}, optional<bool> align_to_window = {}) const { return operate<Tensor>("aten::stft.", {*this, n_fft, hop_length, win_length, window, normalized, onesided, return_complex, align_to_window}); }
Tensor stft(int64_t n_fft, optional<int64_t> hop_length, optional<int64_t> win_length, const optional<Tensor>& window, bool center, std::string_view pad_mode, bool normalized = false, optional<bool> onesided = {}, optional<bool> return_complex = {}, optional<bool> align_to_window = {}) const { return operate<Tensor>("aten::stft.center", {*this, n_fft, hop_length, win_length, window, center, pad_mode, normalized, onesided, return_complex, align_to_window}); }
int64_t storage_offset() const { return operate<int64_t>("aten::storage_offset.", {*this}); }
Tensor sub(const Tensor& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::sub.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor sub(const Scalar& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::sub.Scalar", {*this, other, alpha}); }
Tensor& sub_(const Tensor& other, const Scalar& alpha = 1) const { return write_to(*this, "aten::sub_.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor& sub_(const Scalar& other, const Scalar& alpha = 1) const { return write_to(*this, "aten::sub_.Scalar", {*this, other, alpha}); }
Tensor subtract(const Tensor& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::subtract.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor subtract(const Scalar& other, const Scalar& alpha = 1) const { return operate<Tensor>("aten::subtract.Scalar", {*this, other, alpha}); }
Tensor& subtract_(const Tensor& other, const Scalar& alpha = 1) const { return write_to(*this, "aten::subtract_.Tensor", {*this, other, alpha}, {"alpha"}); }
Tensor& subtract_(const Scalar& other, const Scalar& alpha = 1) const { return write_to(*this, "aten::subtract_.Scalar", {*this, other, alpha}); }
Tensor sum(OptionalIntArrayRef dim, bool keepdim = false, optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::sum.dim_IntList", {*this, dim, keepdim, dtype}, {"dtype"}); }
Tensor sum(optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::sum.", {*this, dtype}, {"dtype"}); }
Tensor sum_to_size(IntArrayRef size) const { return operate<Tensor>("aten::sum_to_size.", {*this, size}); }
std::tuple<Tensor, Tensor, Tensor> svd(bool some = true, bool compute_uv = true) const { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::svd.", {*this, some, compute_uv}); }
Tensor swapaxes(int64_t axis0, int64_t axis1) const { return operate<Tensor>("aten::swapaxes.", {*this, axis0, axis1}); }
Tensor& swapaxes_(int64_t axis0, int64_t axis1) const { return write_to(*this, "aten::swapaxes_.", {*this, axis0, axis1}); }
Tensor swapdims(int64_t dim0, int64_t dim1) const { return operate<Tensor>("aten::swapdims.", {*this, dim0, dim1}); }
Tensor& swapdims_(int64_t dim0, int64_t dim1) const { return write_to(*this, "aten::swapdims_.", {*this, dim0, dim1}); }
Tensor t() const { return operate<Tensor>("aten::t.", {*this}); }
Tensor& t_() const { return write_to(*this, "aten::t_.", {*this}); }
Tensor t_copy() const { return operate<Tensor>("aten::t_copy.", {*this}); }
Tensor take(const Tensor& index) const { return operate<Tensor>("aten::take.", {*this, index}); }
Tensor take_along_dim(const Tensor& indices, optional<int64_t> dim = {}) const { return operate<Tensor>("aten::take_along_dim.", {*this, indices, dim}); }
Tensor tan() const { return operate<Tensor>("aten::tan.", {*this}); }
Tensor& tan_() const { return write_to(*this, "aten::tan_.", {*this}); }
Tensor tanh() const { return operate<Tensor>("aten::tanh.", {*this}); }
Tensor& tanh_() const { return write_to(*this, "aten::tanh_.", {*this}); }
std::vector<Tensor> tensor_split(int64_t sections, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::tensor_split.sections", {*this, sections, dim}); }
std::vector<Tensor> tensor_split(IntArrayRef indices, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::tensor_split.indices", {*this, indices, dim}); }
std::vector<Tensor> tensor_split(const Tensor& tensor_indices_or_sections, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::tensor_split.tensor_indices_or_sections", {*this, tensor_indices_or_sections, dim}); }
Tensor tensordot(const Tensor& other, IntArrayRef dims_self, IntArrayRef dims_other) const { return operate<Tensor>("aten::tensordot.", {*this, other, dims_self, dims_other}); }
Tensor thnn_conv2d(const Tensor& weight, IntArrayRef kernel_size, const optional<Tensor>& bias = {}, IntArrayRef stride = {1, 1}, IntArrayRef padding = {0, 0}, IntArrayRef dilation = {1, 1}) const { return operate<Tensor>("aten::thnn_conv2d", {*this, weight, kernel_size, bias, stride, padding, dilation}); }
Tensor threshold(const Scalar& threshold, const Scalar& value) const { return operate<Tensor>("aten::threshold.", {*this, threshold, value}); }
Tensor& threshold_(const Scalar& threshold, const Scalar& value) const { return write_to(*this, "aten::threshold_.", {*this, threshold, value}); }
Tensor tile(IntArrayRef dims) const { return operate<Tensor>("aten::tile.", {*this, dims}); }
Tensor to_dense(optional<ScalarType> dtype = {}, optional<bool> masked_grad = {}) const { return operate<Tensor>("aten::to_dense.", {*this, dtype, masked_grad}, {"masked_grad"}); }
Tensor to_mkldnn(optional<ScalarType> dtype = {}) const { return operate<Tensor>("aten::to_mkldnn", {*this, dtype}); }
Tensor to_padded_tensor(double padding, OptionalIntArrayRef output_size = {}) const { return operate<Tensor>("aten::to_padded_tensor.", {*this, padding, output_size}); }
Tensor to_sparse(int64_t sparse_dim) const { return operate<Tensor>("aten::to_sparse.sparse_dim", {*this, sparse_dim}); }
Tensor to_sparse(optional<Layout> layout = {}, OptionalIntArrayRef blocksize = {}, optional<int64_t> dense_dim = {}) const { return operate<Tensor>("aten::to_sparse.", {*this, layout, blocksize, dense_dim}, {"layout", "blocksize", "dense_dim"}); }
Tensor to_sparse_csc(optional<int64_t> dense_dim = {}) const { return operate<Tensor>("aten::to_sparse_csc.", {*this, dense_dim}); }
Tensor to_sparse_csr(optional<int64_t> dense_dim = {}) const { return operate<Tensor>("aten::to_sparse_csr.", {*this, dense_dim}); }
std::tuple<Tensor, Tensor> topk(int64_t k, int64_t dim = -1, bool largest = true, bool sorted = true) const { return operate<std::tuple<Tensor, Tensor>>("aten::topk.", {*this, k, dim, largest, sorted}); }
Tensor trace() const { return operate<Tensor>("aten::trace.", {*this}); }
Tensor transpose(int64_t dim0, int64_t dim1) const { return operate<Tensor>("aten::transpose.int", {*this, dim0, dim1}); }
Tensor& transpose_(int64_t dim0, int64_t dim1) const { return write_to(*this, "aten::transpose_.", {*this, dim0, dim1}); }
Tensor transpose_copy(int64_t dim0, int64_t dim1) const { return operate<Tensor>("aten::transpose_copy.int", {*this, dim0, dim1}); }
std::tuple<Tensor, Tensor> triangular_solve(const Tensor& A, bool upper = true, bool transpose = false, bool unitriangular = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::triangular_solve.", {*this, A, upper, transpose, unitriangular}); }
Tensor tril(int64_t diagonal = 0) const { return operate<Tensor>("aten::tril.", {*this, diagonal}); }
Tensor& tril_(int64_t diagonal = 0) const { return write_to(*this, "aten::tril_.", {*this, diagonal}); }
Tensor triu(int64_t diagonal = 0) const { return operate<Tensor>("aten::triu.", {*this, diagonal}); }
Tensor& triu_(int64_t diagonal = 0) const { return write_to(*this, "aten::triu_.", {*this, diagonal}); }
Tensor true_divide(const Tensor& other) const { return operate<Tensor>("aten::true_divide.Tensor", {*this, other}); }
Tensor true_divide(const Scalar& other) const { return operate<Tensor>("aten::true_divide.Scalar", {*this, other}); }
Tensor& true_divide_(const Tensor& other) const { return write_to(*this, "aten::true_divide_.Tensor", {*this, other}); }
Tensor& true_divide_(const Scalar& other) const { return write_to(*this, "aten::true_divide_.Scalar", {*this, other}); }
Tensor trunc() const { return operate<Tensor>("aten::trunc.", {*this}); }
Tensor& trunc_() const { return write_to(*this, "aten::trunc_.", {*this}); }
Tensor type_as(const Tensor& other) const { return operate<Tensor>("aten::type_as.", {*this, other}); }
std::vector<Tensor> unbind(int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::unbind.int", {*this, dim}); }
std::vector<Tensor> unbind_copy(int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::unbind_copy.int", {*this, dim}); }
Tensor unflatten(int64_t dim, IntArrayRef sizes) const { return operate<Tensor>("aten::unflatten.int", {*this, dim, sizes}); }
Tensor unfold(int64_t dimension, int64_t size, int64_t step) const { return operate<Tensor>("aten::unfold.", {*this, dimension, size, step}); }
Tensor unfold_copy(int64_t dimension, int64_t size, int64_t step) const { return operate<Tensor>("aten::unfold_copy.", {*this, dimension, size, step}); }
Tensor uniform(double from = 0.0, double to = 1.0, optional<Generator> generator = {}) const { return operate<Tensor>("aten::uniform.", {*this, from, to, generator}, {"generator"}); }
Tensor& uniform_(double from = 0.0, double to = 1.0, optional<Generator> generator = {}) const { return write_to(*this, "aten::uniform_.", {*this, from, to, generator}, {"generator"}); }
std::tuple<Tensor, Tensor, Tensor> unique_consecutive(bool return_inverse = false, bool return_counts = false, optional<int64_t> dim = {}) const { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::unique_consecutive.", {*this, return_inverse, return_counts, dim}); }
std::tuple<Tensor, Tensor, Tensor> unique_dim(int64_t dim, bool sorted = true, bool return_inverse = false, bool return_counts = false) const { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::unique_dim.", {*this, dim, sorted, return_inverse, return_counts}); }
std::tuple<Tensor, Tensor, Tensor> unique_dim_consecutive(int64_t dim, bool return_inverse = false, bool return_counts = false) const { return operate<std::tuple<Tensor, Tensor, Tensor>>("aten::unique_dim_consecutive", {*this, dim, return_inverse, return_counts}); }
std::vector<Tensor> unsafe_chunk(int64_t chunks, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::unsafe_chunk.", {*this, chunks, dim}); }
std::vector<Tensor> unsafe_split(int64_t split_size, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::unsafe_split.Tensor", {*this, split_size, dim}); }
std::vector<Tensor> unsafe_split_with_sizes(IntArrayRef split_sizes, int64_t dim = 0) const { return operate<std::vector<Tensor>>("aten::unsafe_split_with_sizes.", {*this, split_sizes, dim}); }
Tensor unsqueeze(int64_t dim) const { return operate<Tensor>("aten::unsqueeze.", {*this, dim}); }
Tensor& unsqueeze_(int64_t dim) const { return write_to(*this, "aten::unsqueeze_.", {*this, dim}); }
Tensor unsqueeze_copy(int64_t dim) const { return operate<Tensor>("aten::unsqueeze_copy.", {*this, dim}); }
Tensor upsample_bicubic2d(IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) const { return operate<Tensor>("aten::upsample_bicubic2d.", {*this, output_size, align_corners, scales_h, scales_w}); }
Tensor upsample_bilinear2d(IntArrayRef output_size, bool align_corners, optional<double> scales_h = {}, optional<double> scales_w = {}) const { return operate<Tensor>("aten::upsample_bilinear2d.", {*this, output_size, align_corners, scales_h, scales_w}); }
Tensor upsample_linear1d(IntArrayRef output_size, bool align_corners, optional<double> scales = {}) const { return operate<Tensor>("aten::upsample_linear1d.", {*this, output_size, align_corners, scales}); }
Tensor upsample_nearest1d(IntArrayRef output_size, optional<double> scales = {}) const { return operate<Tensor>("aten::upsample_nearest1d.", {*this, output_size, scales}); }
Tensor upsample_nearest2d(IntArrayRef output_size, optional<double> scales_h = {}, optional<double> scales_w = {}) const { return operate<Tensor>("aten::upsample_nearest2d.", {*this, output_size, scales_h, scales_w}); }
Tensor upsample_nearest3d(IntArrayRef output_size, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) const { return operate<Tensor>("aten::upsample_nearest3d.", {*this, output_size, scales_d, scales_h, scales_w}); }
Tensor upsample_trilinear3d(IntArrayRef output_size, bool align_corners, optional<double> scales_d = {}, optional<double> scales_h = {}, optional<double> scales_w = {}) const { return operate<Tensor>("aten::upsample_trilinear3d.", {*this, output_size, align_corners, scales_d, scales_h, scales_w}); }
Tensor values() const { return operate<Tensor>("aten::values.", {*this}); }
Tensor var(bool unbiased = true) const { return operate<Tensor>("aten::var.", {*this, unbiased}); }
Tensor var(OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) const { return operate<Tensor>("aten::var.dim", {*this, dim, unbiased, keepdim}); }
Tensor var(OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) const { return operate<Tensor>("aten::var.correction", {*this, dim, correction, keepdim}, {"correction", "keepdim"}); }
std::tuple<Tensor, Tensor> var_mean(bool unbiased = true) const { return operate<std::tuple<Tensor, Tensor>>("aten::var_mean.", {*this, unbiased}); }
std::tuple<Tensor, Tensor> var_mean(OptionalIntArrayRef dim, bool unbiased = true, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::var_mean.dim", {*this, dim, unbiased, keepdim}); }
std::tuple<Tensor, Tensor> var_mean(OptionalIntArrayRef dim, const optional<Scalar>& correction, bool keepdim = false) const { return operate<std::tuple<Tensor, Tensor>>("aten::var_mean.correction", {*this, dim, correction, keepdim}, {"correction", "keepdim"}); }
Tensor vdot(const Tensor& other) const { return operate<Tensor>("aten::vdot.", {*this, other}); }
Tensor view(IntArrayRef size) const { return operate<Tensor>("aten::view.", {*this, size}); }
Tensor view_as(const Tensor& other) const { return operate<Tensor>("aten::view_as.", {*this, other}); }
Tensor view_as_complex() const { return operate<Tensor>("aten::view_as_complex.", {*this}); }
Tensor view_as_complex_copy() const { return operate<Tensor>("aten::view_as_complex_copy", {*this}); }
Tensor view_as_real() const { return operate<Tensor>("aten::view_as_real.", {*this}); }
Tensor view_as_real_copy() const { return operate<Tensor>("aten::view_as_real_copy", {*this}); }
Tensor view_copy(IntArrayRef size) const { return operate<Tensor>("aten::view_copy.", {*this, size}); }
std::vector<Tensor> vsplit(int64_t sections) const { return operate<std::vector<Tensor>>("aten::vsplit.int", {*this, sections}); }
std::vector<Tensor> vsplit(IntArrayRef indices) const { return operate<std::vector<Tensor>>("aten::vsplit.array", {*this, indices}); }
Tensor xlogy(const Tensor& other) const { return operate<Tensor>("aten::xlogy.Tensor", {*this, other}); }
Tensor xlogy(const Scalar& other) const { return operate<Tensor>("aten::xlogy.Scalar_Other", {*this, other}); }
Tensor& xlogy_(const Tensor& other) const { return write_to(*this, "aten::xlogy_.Tensor", {*this, other}); }
Tensor& xlogy_(const Scalar& other) const { return write_to(*this, "aten::xlogy_.Scalar_Other", {*this, other}); }
Tensor zero() const { return operate<Tensor>("aten::zero", {*this}); }
Tensor& zero_() const { return write_to(*this, "aten::zero_.", {*this}); }
Tensor zeros_like(TensorOptions options = {}, optional<MemoryFormat> memory_format = {}) const { return make_with(options, "aten::zeros_like.", {*this, memory_format}, {"memory_format"}); }
// NOLINTEND
