#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rl {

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
};

inline constexpr int kDTypeCount = 16;
inline constexpr DType kDefaultFloat = DType::kFloat32;

/// Throws if `code` is no dtype.
DType dtype_from_code(int64_t code);
/// PyTorch's name, without "torch.": "float32".
std::string_view to_string(DType dtype);

constexpr size_t item_size(DType dtype) {
  constexpr uint8_t kSizes[kDTypeCount] = {1, 1, 2, 4, 8, 2, 4, 8, 4, 8, 16, 1, 1, 1, 4, 2};
  return kSizes[static_cast<int>(dtype)];
}

/// Bool is not an integer here.
constexpr bool is_integer(DType dtype) { return dtype <= DType::kInt64; }
constexpr bool is_floating(DType dtype) {
  return (dtype >= DType::kFloat16 && dtype <= DType::kFloat64) || dtype == DType::kBFloat16;
}
constexpr bool is_complex(DType dtype) {
  return dtype >= DType::kComplex32 && dtype <= DType::kComplex128;
}
constexpr bool is_quantized(DType dtype) {
  return dtype >= DType::kQInt8 && dtype <= DType::kQInt32;
}

/// The type that arithmetic on `dtype` is done in: bool, int64, float32, float64 or a complex one.
constexpr DType compute_dtype(DType dtype) {
  if (is_integer(dtype)) return DType::kInt64;
  if (dtype == DType::kFloat16 || dtype == DType::kBFloat16) return DType::kFloat32;
  return dtype == DType::kComplex32 ? DType::kComplex64 : dtype;
}

}  // namespace rl
