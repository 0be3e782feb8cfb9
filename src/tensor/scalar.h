#pragma once

#include <concepts>
#include <cstdint>

#include "tensor/dtype.h"

namespace rl {

/// A Python number: a bool, an int, a float or a complex.
class Scalar {
 public:
  constexpr Scalar() = default;
  constexpr Scalar(bool value) : dtype_(DType::kBool), integer_(value ? 1 : 0) {}
  constexpr Scalar(std::integral auto value) : integer_(static_cast<int64_t>(value)) {}
  constexpr Scalar(double value) : dtype_(DType::kFloat64), real_(value) {}
  static constexpr Scalar complex(double real, double imag) {
    Scalar number(real);
    number.dtype_ = DType::kComplex128;
    number.imag_ = imag;
    return number;
  }

  /// Reads one element of `dtype` from host memory.
  static Scalar load(DType dtype, const void* element);
  /// Writes the number as one element of `dtype`, rounding or wrapping as a conversion does.
  void store(DType dtype, void* element) const;

  /// bool, int64, float64 or complex128
  constexpr DType dtype() const { return dtype_; }
  constexpr bool is_bool() const { return dtype_ == DType::kBool; }
  constexpr bool is_int() const { return dtype_ == DType::kInt64; }
  constexpr bool is_float() const { return dtype_ == DType::kFloat64; }
  constexpr bool is_complex() const { return dtype_ == DType::kComplex128; }

  constexpr bool to_bool() const { return to_double() != 0 || imag_ != 0; }
  /// Truncates. Throws if no int64 holds the number.
  int64_t to_int() const { return is_whole() ? integer_ : truncated(); }
  /// The real part.
  constexpr double to_double() const { return is_whole() ? static_cast<double>(integer_) : real_; }
  constexpr double imag() const { return imag_; }

 private:
  constexpr bool is_whole() const { return is_int() || is_bool(); }
  int64_t truncated() const;

  DType dtype_ = DType::kInt64;
  union {
    int64_t integer_ = 0;
    double real_;
  };
  double imag_ = 0;
};

}  // namespace rl
