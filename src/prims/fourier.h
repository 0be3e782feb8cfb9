#pragma once

#include "prims/offered.h"

// The discrete Fourier transform.
namespace rl::prims {

/// What a transform of n points gives.
enum class Spectrum : uint8_t {
  kWhole,
  /// Of a real input: the first n / 2 + 1 frequencies, which the others mirror.
  kHalf,
  /// The n real numbers of a whole input for which such a half stands.
  kReal,
};

namespace op {

/// Of `length` points along `dim`, times `scale`. A shorter input is taken to go on with zeros.
struct Fourier {
  static constexpr std::string_view kName = "fourier";
  Independence independence(Ints) const { return {static_cast<uint32_t>(dim)}; }
  int64_t inputs() const { return spectrum == Spectrum::kReal ? length / 2 + 1 : length; }
  int64_t results() const { return spectrum == Spectrum::kHalf ? length / 2 + 1 : length; }

  int64_t dim;
  int64_t length;
  Spectrum spectrum;
  bool is_inverse;
  double scale;
};

}  // namespace op

/// In the input's precision, with dense `strides`. It has no derivative. For Offer::kFourier.
Tensor fourier(const Tensor& input, const op::Fourier& transform, Ints strides);

}  // namespace rl::prims
