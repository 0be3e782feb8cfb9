#include "ops/fft/fft.h"

#include <algorithm>
#include <cmath>

#include "base/checked.h"
#include "ops/aten/pointwise.h"
#include "ops/aten/views.h"
#include "ops/fft/families.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// The transforms of torch.fft. One over several dimensions takes them in turn.
namespace rl::ops::fourier {
namespace {

using NormName = std::optional<std::string_view>;

/// Which side of a transform is real, so that the other holds half of its last dimension.
enum class RealSide : uint8_t { kNeither, kInput, kResult };

/// The dimensions to transform, and the number of points in each.
struct Axes {
  Axes(const Tensor& self, std::optional<Ints> sizes, std::optional<Ints> given, RealSide real) {
    const int64_t count = given ? given->size() : sizes ? sizes->size() : self.dim();
    RL_CHECK(count <= self.dim() && (!sizes || static_cast<int64_t>(sizes->size()) == count),
             "the sizes and dimensions of a Fourier transform must match, and lie within {}",
             describe(self));
    RL_CHECK(count > 0 || real == RealSide::kNeither,
             "a real Fourier transform needs at least one dimension");
    for (int64_t i = 0; i < count; ++i) {
      dims.push_back(wrap_dim(given ? (*given)[i] : i - count, self.dim()));
      const bool is_given = sizes && (*sizes)[i] != -1;
      const bool is_half = real == RealSide::kResult && i == count - 1;
      const int64_t own = self.size(dims.back());
      lengths.push_back(is_given ? (*sizes)[i] : is_half ? checked_mul(own - 1, 2) : own);
    }
  }

  /// Those that `source` has once PyTorch has converted and padded it.
  Dims fitted_strides(const Tensor& source, RealSide real) const {
    Dims sizes(source.sizes());
    bool is_padded = false;
    for (size_t i = 0; i < dims.size(); ++i) {
      const bool is_half = real == RealSide::kResult && i + 1 == dims.size();
      sizes[dims[i]] = std::max<int64_t>(is_half ? lengths[i] / 2 + 1 : lengths[i], 0);
      is_padded |= sizes[dims[i]] > source.size(dims[i]);
    }
    if (is_padded) return strides_for(sizes, suggested_format(source));
    const bool takes_floats = real == RealSide::kInput || (real == RealSide::kNeither && is_single);
    const bool stays = is_complex(source.dtype()) || (takes_floats && is_floating(source.dtype()));
    return stays ? Dims(source.strides()) : strides_like(source);
  }

  /// As in PyTorch, the transformed dimensions lie innermost in memory, and a halved one last.
  /// Otherwise they keep the order that they have in `source`.
  Dims order_in_memory(const Tensor& source, RealSide real) const {
    const Dims strides = fitted_strides(source, real);
    const uint64_t mask = dim_mask(dims, source.dim());
    Dims order;
    for (int64_t dim = 0; dim < source.dim(); ++dim) {
      if ((mask >> dim & 1) == 0) order.push_back(dim);
    }
    order.append(dims);
    const auto lies_outside = [&](int64_t a, int64_t b) {
      return strides[a] == strides[b] ? a < b : strides[a] > strides[b];
    };
    int64_t* const first_transformed = order.end() - dims.size();
    std::sort(order.begin(), first_transformed, lies_outside);
    std::sort(first_transformed, order.end() - (real == RealSide::kNeither ? 0 : 1), lies_outside);
    return order;
  }

  Dims dims;
  Dims lengths;
  /// The operator is one of those for a single dimension.
  bool is_single = false;
};

Tensor transform_axes(const Tensor& self, const Axes& axes, RealSide real, Direction direction) {
  if (axes.dims.empty()) {
    const DType dtype = prims::complex_dtype(promoted_dtype(Promotion::kFloat, {self}));
    return prims::copy(self, dtype, strides_like(self));
  }
  Dims order = axes.order_in_memory(self, real);
  // The inverse transform of real numbers has its halved dimension outside the others.
  if (real == RealSide::kInput && direction.is_inverse)
    std::rotate(order.end() - axes.dims.size(), order.end() - 1, order.end());
  Tensor result = self;
  const auto along = [&](size_t i, Spectrum spectrum) {
    result =
        fourier_transform(result, direction.along(axes.dims[i], axes.lengths[i], spectrum), order);
  };
  const size_t last = axes.dims.size() - 1;
  if (real != RealSide::kResult)
    along(last, real == RealSide::kInput ? Spectrum::kHalf : Spectrum::kWhole);
  for (size_t i = last; i-- > 0;) along(i, Spectrum::kWhole);
  if (real == RealSide::kResult) along(last, Spectrum::kReal);
  return result;
}

template <RealSide kReal, bool kInverse>
Tensor transform_several(const Tensor& self, std::optional<Ints> sizes, std::optional<Ints> dims,
                         NormName norm) {
  return transform_axes(self, Axes(self, sizes, dims, kReal), kReal,
                        {kInverse, norm.value_or("backward")});
}

template <RealSide kReal, bool kInverse>
Tensor transform_one(const Tensor& self, std::optional<int64_t> length, int64_t dim,
                     NormName norm) {
  RL_CHECK(length != -1, "invalid number of data points (-1) for a Fourier transform");
  Axes axes(self, Ints({length.value_or(-1)}), Ints({dim}), kReal);
  axes.is_single = true;
  return transform_axes(self, axes, kReal, {kInverse, norm.value_or("backward")});
}

template <RealSide kReal, bool kInverse>
void add_transforms(Registry& registry, std::string_view name) {
  constexpr Traits kTransforms = kKeepsRank | kOut;
  registry.add("aten::fft_{0}(Tensor self, int? n=None, int dim=-1, str? norm=None) -> Tensor",
               {name}, transform_one<kReal, kInverse>, kTransforms);
  registry.add(
      "aten::fft_{0}2(Tensor self, int[1]? s=None, int[1] dim=[-2, -1], str? norm=None) -> Tensor",
      {name}, transform_several<kReal, kInverse>, kTransforms);
  registry.add(
      "aten::fft_{0}n(Tensor self, int[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor",
      {name}, transform_several<kReal, kInverse>, kTransforms);
}

}  // namespace

Transform Direction::along(int64_t dim, int64_t length, Spectrum spectrum) const {
  RL_CHECK(norm == "backward" || norm == "forward" || norm == "ortho",
           "invalid normalization mode '{}': use 'backward', 'forward' or 'ortho'", norm);
  const auto points = static_cast<double>(std::max<int64_t>(length, 1));
  const double usual = (norm == "backward") == is_inverse ? points : 1;
  return {dim, length, spectrum, is_inverse, 1 / (norm == "ortho" ? std::sqrt(points) : usual)};
}

void declare_fft(Registry& registry) {
  add_transforms<RealSide::kNeither, false>(registry, "fft");
  add_transforms<RealSide::kNeither, true>(registry, "ifft");
  add_transforms<RealSide::kInput, false>(registry, "rfft");
  add_transforms<RealSide::kInput, true>(registry, "ihfft");
  add_transforms<RealSide::kResult, false>(registry, "hfft");
  add_transforms<RealSide::kResult, true>(registry, "irfft");
}

}  // namespace rl::ops::fourier
