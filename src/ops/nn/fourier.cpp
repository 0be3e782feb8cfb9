#include "ops/nn/fourier.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>

#include "base/deadline.h"
#include "base/thread_pool.h"
#include "ops/host.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/tape.h"

namespace rl::ops::nn {
namespace {

using Complex = std::complex<double>;
using Row = SmallVector<Complex, 1>;

/// Without the library's repair of infinite products, which costs a call.
Complex complex_product(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// exp(-pi i numerator / denominator)
Complex half_turns(size_t numerator, size_t denominator) {
  if (2 * numerator == denominator) return {0, -1};
  const double fraction = static_cast<double>(numerator) / static_cast<double>(denominator);
  return std::polar(1.0, -std::numbers::pi * fraction);
}

/// The forward transform of one length. A length that is no power of two becomes a convolution
/// with a chirp, at a length that is (Bluestein's algorithm).
class Plan {
 public:
  explicit Plan(size_t length)
      : length_(length),
        work_(std::has_single_bit(length) ? length : std::bit_ceil(2 * length - 1)) {
    const size_t size = work_.size();
    for (size_t k = 0; k < size / 2; ++k) roots_.push_back(half_turns(2 * k, size));
    if (size == length) return;
    filter_.resize(size);
    for (size_t k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length)) {
      chirp_.push_back(half_turns(square, length));
      filter_[k] = filter_[(size - k) % size] = conj(chirp_[k]) / static_cast<double>(size);
    }
    butterflies(filter_.data());
  }

  void transform(Complex* row) {
    if (chirp_.empty()) return butterflies(row);
    for (size_t k = 0; k < length_; ++k) work_[k] = complex_product(row[k], chirp_[k]);
    std::fill(work_.begin() + length_, work_.end(), Complex());
    butterflies(work_.data());
    for (size_t k = 0; k < work_.size(); ++k)
      work_[k] = conj(complex_product(work_[k], filter_[k]));
    butterflies(work_.data());
    for (size_t k = 0; k < length_; ++k) row[k] = complex_product(conj(work_[k]), chirp_[k]);
  }

 private:
  void butterflies(Complex* row) const {
    const size_t size = work_.size();
    for (size_t i = 1, mirror = 0; i < size; ++i) {
      // Counts with the bits in reverse.
      mirror ^= size - (size >> (std::countr_zero(i) + 1));
      if (i < mirror) std::swap(row[i], row[mirror]);
    }
    for (size_t span = 1, step = size / 2; span < size; span *= 2, step /= 2) {
      for (Complex* block = row; block != row + size; block += 2 * span) {
        for (size_t k = 0; k < span; ++k) {
          const Complex odd = complex_product(block[span + k], roots_[k * step]);
          block[span + k] = block[k] - odd;
          block[k] += odd;
        }
      }
    }
  }

  size_t length_;
  Row work_;
  Row roots_;
  Row chirp_;
  Row filter_;
};

}  // namespace

Tensor fourier_transform(const Tensor& rows, bool inverse, double scale) {
  const HostWork host({rows});
  const Tensor values = host.copy_in(rows, DType::kComplex128);
  const int64_t length = rows.size(-1);
  // A butterfly in scalar float64 costs about as much as this many multiply-adds in a vector
  // kernel.
  constexpr int64_t kButterflyWork = 64;
  const int64_t work = kButterflyWork * std::bit_width(static_cast<uint64_t>(length));
  const int64_t count = host.has_data() ? values.numel() / length : 0;
  parallel_for(count, count > 0 ? length * work : 0, [&](int64_t begin, int64_t end) {
    Plan plan(length);
    for (int64_t index = begin; index < end; ++index) {
      Deadline::check();
      Complex* row = values.data<Complex>() + index * length;
      plan.transform(row);
      if (inverse) std::reverse(row + 1, row + length);
      for (int64_t k = 0; k < length; ++k) row[k] *= scale;
      if (is_complex(rows.dtype())) continue;
      // These are real, and a rounding error of either sign would turn the angle of one by 2 pi.
      row[0].imag(0);
      if (length % 2 == 0) row[length / 2].imag(0);
    }
  });
  // The adjoint of a transform is the one in the other direction.
  const auto rule = [inverse, scale, dtype = rows.dtype()](const Tensor& gradient, size_t,
                                                           Span<Tensor>) {
    return prims::convert_element_type(fourier_transform(gradient, !inverse, scale), dtype);
  };
  return prims::with_derivative(host.result(values, prims::complex_dtype(rows.dtype())), {rows},
                                {rule});
}

}  // namespace rl::ops::nn
