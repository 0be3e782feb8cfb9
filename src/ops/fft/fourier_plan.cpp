#include "ops/fft/fourier_plan.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "base/error.h"
#include "base/small_vector.h"
#include "ops/eigen_settings.h"

// Only now.
#include <unsupported/Eigen/FFT>

namespace rl::ops::fourier {
namespace {

/// Eigen's mixed-radix transform, which is quadratic in each prime factor above 5.
class MixedRadixPlan final : public FourierPlan {
 public:
  static bool suits(int64_t length) {
    constexpr int64_t kLargestFactor = 23;
    for (int64_t factor = 2; factor <= kLargestFactor; ++factor) {
      while (length % factor == 0) length /= factor;
    }
    return length == 1;
  }

  explicit MixedRadixPlan(int64_t length) : length_(length) {
    fft_.SetFlag(Eigen::FFT<double>::HalfSpectrum);
  }

  void transform(const Complex* signal, Complex* spectrum) override { run(signal, spectrum); }
  void transform(const double* signal, Complex* spectrum) override { run(signal, spectrum); }

 private:
  template <typename T>
  void run(const T* signal, Complex* spectrum) {
    if (length_ == 1) {
      *spectrum = *signal;
    } else {
      fft_.fwd(spectrum, signal, length_);
    }
  }

  int64_t length_;
  Eigen::FFT<double> fft_;
};

/// Bluestein's algorithm: a convolution with a chirp, at a length that is a power of two.
class ChirpPlan final : public FourierPlan {
 public:
  explicit ChirpPlan(size_t length)
      : padded_(std::bit_ceil(2 * length - 1)),
        product_(padded_.size()),
        filter_(padded_.size()),
        inner_(static_cast<int64_t>(padded_.size())) {
    const size_t size = padded_.size();
    for (size_t k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length)) {
      chirp_.push_back(std::polar(1.0, -std::numbers::pi * double(square) / double(length)));
      padded_[k] = padded_[(size - k) % size] = conj(chirp_[k]) / static_cast<double>(size);
    }
    inner_.transform(padded_.data(), filter_.data());
  }

  void transform(const Complex* signal, Complex* spectrum) override { run(signal, spectrum); }
  void transform(const double* signal, Complex* spectrum) override { run(signal, spectrum); }

 private:
  template <typename T>
  void run(const T* signal, Complex* spectrum) {
    const size_t length = chirp_.size();
    for (size_t k = 0; k < length; ++k) padded_[k] = signal[k] * chirp_[k];
    std::fill(padded_.begin() + length, padded_.end(), Complex());
    inner_.transform(padded_.data(), product_.data());
    // A forward transform between two conjugations is the inverse.
    for (size_t k = 0; k < product_.size(); ++k) product_[k] = conj(product_[k] * filter_[k]);
    inner_.transform(product_.data(), padded_.data());
    for (size_t k = 0; k < length; ++k) spectrum[k] = conj(padded_[k]) * chirp_[k];
  }

  SmallVector<Complex, 1> padded_;
  SmallVector<Complex, 1> product_;
  SmallVector<Complex, 1> filter_;
  SmallVector<Complex, 1> chirp_;
  MixedRadixPlan inner_;
};

}  // namespace

std::shared_ptr<FourierPlan> FourierPlan::of_length(int64_t length) {
  // Eigen counts in 32 bits, and a chirp is up to four times as long.
  constexpr int64_t kLongest = int64_t{1} << 28;
  constexpr int64_t kLongestKept = int64_t{1} << 14;
  RL_CHECK(length <= kLongest, "a Fourier transform of {} points is too long: the most is {}",
           length, kLongest);
  static thread_local std::pair<int64_t, std::shared_ptr<FourierPlan>> last;
  if (last.first == length) return last.second;
  std::shared_ptr<FourierPlan> plan;
  if (MixedRadixPlan::suits(length)) {
    plan = std::make_shared<MixedRadixPlan>(length);
  } else {
    plan = std::make_shared<ChirpPlan>(length);
  }
  if (length <= kLongestKept) last = {length, plan};
  return plan;
}

}  // namespace rl::ops::fourier
