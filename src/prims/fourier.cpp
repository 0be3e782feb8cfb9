#include "prims/fourier.h"

#include "prims/complex.h"
#include "prims/operation.h"

namespace rl::prims {

Tensor fourier(const Tensor& input, const op::Fourier& transform, Ints strides) {
  constexpr int64_t kLongest = int64_t{1} << 28;
  const DType part = real_dtype(input.dtype());
  RL_CHECK(part == DType::kFloat32 || part == DType::kFloat64,
           "Fourier transforms of {} tensors are not supported", to_string(input.dtype()));
  RL_CHECK(transform.spectrum != (part == input.dtype() ? Spectrum::kReal : Spectrum::kHalf),
           "expected a {} input, but got {}", part == input.dtype() ? "complex" : "real",
           describe(input));
  const int64_t given = input.size(transform.dim);
  RL_CHECK(given > 0 && given <= transform.inputs(), "cannot transform {} points of {}",
           transform.length, describe(input));
  RL_CHECK(transform.length <= kLongest || !input.has_data() || input.numel() == 0,
           "a Fourier transform of {} points is too long: the most is {}", transform.length,
           kLongest);
  Dims sizes(input.sizes());
  sizes[transform.dim] = transform.results();
  const DType dtype = transform.spectrum == Spectrum::kReal ? part : complex_dtype(part);
  return dispatch_offered(transform, {input}, {sizes, strides, dtype});
}

}  // namespace rl::prims
