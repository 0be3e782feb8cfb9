#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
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
inline constexpr DType kDefaultFloat = DType::kFloat32;

/// Throws if `code` is no dtype.
DType dtype_from_code(int64_t code);
/// PyTorch's name, without "torch.": "float32".
std::string_view to_string(DType dtype);
std::optional<DType> dtype_named(std::string_view name);
/// The name that libtorch's ScalarType has: "Float".
std::string_view scalar_type_name(DType dtype);

/// What a format calls each of kAllDTypes. A name is empty where it has no such dtype.
using DTypeNames = std::string_view[std::size(kAllDTypes)];
std::string_view name_in(const DTypeNames& names, DType dtype);
std::optional<DType> dtype_in(const DTypeNames& names, std::string_view name);

/// By code.
inline constexpr uint8_t kItemSizes[] = {1, 1, 2, 4, 8, 2, 4, 8, 4, 8, 16, 1, 1, 1, 4,
                                         2, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1,  1, 2, 4, 8,
                                         0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0, 0, 0, 1};
constexpr uint64_t item_size(DType dtype) { return kItemSizes[static_cast<int>(dtype)]; }

constexpr bool is_float8(DType dtype) {
  return (dtype >= DType::kFloat8E5M2 && dtype <= DType::kFloat8E4M3FNUZ) ||
         dtype == DType::kFloat8E8M0FNU;
}
constexpr bool is_wide_unsigned(DType dtype) {
  return dtype >= DType::kUInt16 && dtype <= DType::kUInt64;
}
/// Either of those. Kernels only move such elements, and convert them to and from their compute
/// type.
constexpr bool is_shell(DType dtype) { return dtype > DType::kBFloat16; }

/// Bool is not an integer here.
constexpr bool is_integer(DType dtype) { return dtype <= DType::kInt64 || is_wide_unsigned(dtype); }
constexpr bool is_floating(DType dtype) {
  return (dtype >= DType::kFloat16 && dtype <= DType::kFloat64) || dtype == DType::kBFloat16 ||
         is_float8(dtype);
}
constexpr bool is_complex(DType dtype) {
  return dtype >= DType::kComplex32 && dtype <= DType::kComplex128;
}
constexpr bool is_quantized(DType dtype) {
  return dtype >= DType::kQInt8 && dtype <= DType::kQInt32;
}

/// The type that arithmetic on `dtype` is done in: bool, int64, float32, float64 or a complex one.
/// An int64 holds the bits of a uint64.
constexpr DType compute_dtype(DType dtype) {
  if (is_integer(dtype)) return DType::kInt64;
  if (dtype == DType::kFloat16 || dtype == DType::kBFloat16 || is_float8(dtype))
    return DType::kFloat32;
  return dtype == DType::kComplex32 ? DType::kComplex64 : dtype;
}

}  // namespace rl
