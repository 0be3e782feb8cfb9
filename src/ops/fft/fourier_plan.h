#pragma once

#include <complex>
#include <cstdint>
#include <memory>

namespace rl::ops::fourier {

/// The forward, unscaled transform of one length, in O(n log n). For one thread at a time.
class FourierPlan {
 public:
  using Complex = std::complex<double>;

  /// Each thread keeps its last plan unless that is long, since a stream repeats one length.
  static std::shared_ptr<FourierPlan> of_length(int64_t length);
  virtual ~FourierPlan() = default;

  /// `spectrum` has room for the whole length, and lies apart from `signal`.
  virtual void transform(const Complex* signal, Complex* spectrum) = 0;
  /// Only the first length / 2 + 1 frequencies are sure to be written.
  virtual void transform(const double* signal, Complex* spectrum) = 0;
};

}  // namespace rl::ops::fourier
