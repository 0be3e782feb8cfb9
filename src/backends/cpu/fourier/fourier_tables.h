#pragma once

#include <complex>
#include <span>

#include "backends/cpu/fourier/fourier_loops.h"
#include "base/region.h"
#include "base/small_vector.h"

// What a Fourier transform needs before it runs, whichever way it then goes.
namespace rl::cpu {

/// The transform of one line.
struct FourierLine {
  static FourierLine of_complex(int64_t length, bool is_inverse, double scale = 1) {
    return {length, length, length, RealEnd::kNeither, is_inverse, scale};
  }

  /// Whether real numbers go through it in pairs.
  bool folds() const { return real != RealEnd::kNeither && length % 2 == 0; }
  /// Of the complex transform within.
  int64_t points() const { return folds() ? length / 2 : length; }
  int64_t input_parts() const { return real == RealEnd::kInput ? 1 : 2; }
  int64_t result_parts() const { return real == RealEnd::kResult ? 1 : 2; }
  /// Of an input that needs no zeros.
  int64_t full_inputs() const { return real == RealEnd::kResult ? length / 2 + 1 : length; }

  int64_t length;
  int64_t inputs;
  int64_t results;
  RealEnd real;
  bool is_inverse;
  double scale;
};

/// The powers of exp(-2 pi i / order), exact at quarter turns, from few sines and cosines.
class RootsOfUnity {
 public:
  explicit RootsOfUnity(int64_t order);

  /// For 0 <= power < order.
  std::complex<double> operator()(int64_t power) const;

 private:
  int64_t order_;
  int shift_;
  SmallVector<std::complex<double>, 16> coarse_;
  SmallVector<std::complex<double>, 16> fine_;
};

template <typename T>
void put_number(std::complex<double> number, T* table, int64_t index) {
  table[2 * index] = static_cast<T>(number.real());
  table[2 * index + 1] = static_cast<T>(number.imag());
}

template <typename T>
Fold<T> fold_for(const FourierLine& line, Region& region);

/// Bluestein's tables, for a convolution of `padded` points. The filter is not yet transformed.
template <typename T>
void fill_chirp(int64_t points, int64_t padded, bool is_inverse, T* chirp, T* filter);

}  // namespace rl::cpu
