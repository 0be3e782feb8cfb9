#pragma once

#include <complex>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "rushlight/export.h"

namespace rushlight {

/// The values are the integers that stand for dtypes in TorchScript.
enum class DType : uint8_t {
  kUInt8 = 0,
  kInt8 = 1,
  kInt16 = 2,
  kInt32 = 3,
  kInt64 = 4,
  kFloat16 = 5,
  kFloat32 = 6,
  kFloat64 = 7,
  kComplex32 = 8,
  kComplex64 = 9,
  kComplex128 = 10,
  kBool = 11,
  kQInt8 = 12,
  kQUInt8 = 13,
  kQInt32 = 14,
  kBFloat16 = 15,
  kFloat8E5M2 = 23,
  kFloat8E4M3FN = 24,
  kFloat8E5M2FNUZ = 25,
  kFloat8E4M3FNUZ = 26,
  kUInt16 = 27,
  kUInt32 = 28,
  kUInt64 = 29,
  kFloat8E8M0FNU = 44,
};

/// In the order of their codes.
inline constexpr DType kAllDTypes[] = {
    DType::kUInt8,      DType::kInt8,         DType::kInt16,          DType::kInt32,
    DType::kInt64,      DType::kFloat16,      DType::kFloat32,        DType::kFloat64,
    DType::kComplex32,  DType::kComplex64,    DType::kComplex128,     DType::kBool,
    DType::kQInt8,      DType::kQUInt8,       DType::kQInt32,         DType::kBFloat16,
    DType::kFloat8E5M2, DType::kFloat8E4M3FN, DType::kFloat8E5M2FNUZ, DType::kFloat8E4M3FNUZ,
    DType::kUInt16,     DType::kUInt32,       DType::kUInt64,         DType::kFloat8E8M0FNU};

/// PyTorch's name, without "torch.": "float32".
RUSHLIGHT_API std::string_view to_string(DType dtype);
/// The bytes of one element.
RUSHLIGHT_API size_t item_size(DType dtype);

/// The dtype whose elements are `T`.
template <typename T>
constexpr DType dtype_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return DType::kBool;
  } else if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, char>) {
    return sizeof(T) == 1   ? DType::kUInt8
           : sizeof(T) == 2 ? DType::kUInt16
           : sizeof(T) == 4 ? DType::kUInt32
                            : DType::kUInt64;
  } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
    return sizeof(T) == 1   ? DType::kInt8
           : sizeof(T) == 2 ? DType::kInt16
           : sizeof(T) == 4 ? DType::kInt32
                            : DType::kInt64;
  } else if constexpr (std::is_same_v<T, float>) {
    return DType::kFloat32;
  } else if constexpr (std::is_same_v<T, double>) {
    return DType::kFloat64;
  } else if constexpr (std::is_same_v<T, std::complex<float>>) {
    return DType::kComplex64;
  } else {
    static_assert(std::is_same_v<T, std::complex<double>>, "no dtype has such elements");
    return DType::kComplex128;
  }
}

}  // namespace rushlight
