#include "ops/fft/fourier.h"

#include <numeric>

#include "base/checked.h"
#include "ops/aten/views.h"
#include "ops/nn/padding.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/backend.h"
#include "prims/complex.h"
#include "prims/memory.h"

namespace rl::ops::fourier {
namespace {

/// With a dtype and a length that the primitive takes.
Tensor fitted(const Tensor& input, const Transform& transform) {
  const int64_t dim = transform.dim;
  DType dtype = is_inexact(input.dtype()) ? input.dtype() : kDefaultFloat;
  RL_CHECK(dtype != DType::kBFloat16, "Fourier transforms of bfloat16 tensors are not supported");
  if (transform.spectrum == Spectrum::kReal) dtype = prims::complex_dtype(dtype);
  Tensor numbers = prims::convert_element_type(input, dtype);
  if (input.size(dim) > transform.inputs()) return narrow(numbers, dim, 0, transform.inputs());
  if (input.size(dim) > 0) return numbers;
  return movedim(nn::constant_pad(movedim(numbers, dim, -1), {0, 1}, 0), -1, dim);
}

/// Multiplies the frequencies of a half that stand for their mirror images too.
Tensor weigh_mirrored(const Tensor& half, const Transform& transform, double weight) {
  const int64_t end = transform.length - transform.length / 2;
  const Tensor frequencies = prims::iota(half.size(transform.dim), half.device());
  const Tensor pairs = prims::as_pairs(half);
  const auto weighed = [&](Term x, Term k) { return select((k > 0) & (k < end), x * weight, x); };
  const Tensor result =
      prims::map(weighed, pairs, nn::placed_at(frequencies, transform.dim, pairs.dim()));
  return prims::as_complex(prims::contiguous(result));
}

/// The adjoint of a transform is the one in the other direction.
Tensor adjoint(const Tensor& gradient, const Transform& transform) {
  const auto back = [&](const Tensor& input, Spectrum spectrum) {
    return fourier_transform(
        input, {transform.dim, transform.length, spectrum, !transform.is_inverse, transform.scale},
        row_major_order(input.dim()));
  };
  switch (transform.spectrum) {
    case Spectrum::kHalf: return back(weigh_mirrored(gradient, transform, 0.5), Spectrum::kReal);
    case Spectrum::kReal: return weigh_mirrored(back(gradient, Spectrum::kHalf), transform, 2);
    default: return back(gradient, Spectrum::kWhole);
  }
}

Dims strides_in_order(Ints sizes, Ints order) {
  Dims strides(sizes.size());
  int64_t step = 1;
  for (size_t i = order.size(); i-- > 0;) {
    strides[order[i]] = step;
    step = checked_mul(step, std::max<int64_t>(sizes[order[i]], 1));
  }
  return strides;
}

Tensor transform_where_offered(const Tensor& input, const Transform& transform, Ints strides) {
  if (!input.has_data() ||
      prims::backend_for(input.device()).offers(prims::Offer::kFourier, input.dtype()))
    return prims::fourier(input, transform, strides);
  return prims::device_put(
      prims::fourier(prims::read_on_host(input, "transform"), transform, strides), input.device());
}

}  // namespace

Tensor fourier_transform(const Tensor& input, const Transform& transform, Ints order) {
  RL_CHECK(transform.length > 0, "invalid number of data points ({}) for a Fourier transform",
           transform.length);
  const Tensor points = fitted(input, transform);
  Dims sizes(points.sizes());
  const int64_t given = std::exchange(sizes[transform.dim], transform.results());
  const Tensor result =
      transform_where_offered(prims::detached(points), transform, strides_in_order(sizes, order));
  const auto rule = [=, dtype = points.dtype()](const Tensor& gradient, size_t, Span<Tensor>) {
    return prims::convert_element_type(
        narrow(adjoint(gradient, transform), transform.dim, 0, given), dtype);
  };
  return prims::with_derivative(result, {points}, {rule});
}

Dims row_major_order(int64_t rank) {
  Dims order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace rl::ops::fourier
