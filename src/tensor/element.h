#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "base/error.h"
#include "tensor/dtype.h"

namespace rl {

/// IEEE binary16, for storage. Conversions round to the nearest, ties to even.
struct Float16 {
  Float16() = default;
  explicit Float16(float value) {
    const auto word = std::bit_cast<uint32_t>(value);
    const uint32_t magnitude = word & 0x7FFFFFFF;
    uint32_t result = 0;
    if (magnitude > 0x7F800000) {
      result = 0x7E00;
    } else if (magnitude >= 0x477FF000) {  // 65520 and up round to infinity
      result = 0x7C00;
    } else if (magnitude < 0x38800000) {  // subnormal: the last bit of 0.5f is worth 2^-24
      result = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3F000000;
    } else {
      result = (magnitude - 0x38000000 + 0xFFF + ((magnitude >> 13) & 1)) >> 13;
    }
    bits = static_cast<uint16_t>(((word >> 16) & 0x8000) | result);
  }
  operator float() const {
    const uint32_t magnitude = bits & 0x7FFF;
    uint32_t word = (magnitude << 13) + (magnitude >= 0x7C00 ? 0x70000000 : 0x38000000);
    if (magnitude < 0x400) word = std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    return std::bit_cast<float>(word | (static_cast<uint32_t>(bits & 0x8000) << 16));
  }

  uint16_t bits;
};

/// The upper half of a float32, for storage.
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(float value) {
    const auto word = std::bit_cast<uint32_t>(value);
    const bool is_nan = (word & 0x7FFFFFFF) > 0x7F800000;
    bits = is_nan ? 0x7FC0 : static_cast<uint16_t>((word + 0x7FFF + ((word >> 16) & 1)) >> 16);
  }
  operator float() const { return std::bit_cast<float>(static_cast<uint32_t>(bits) << 16); }

  uint16_t bits;
};

/// A stored bool. A file may hold any byte there, which C++'s bool must not.
struct Bool8 {
  Bool8() = default;
  explicit Bool8(bool value) : byte(value ? 1 : 0) {}
  operator bool() const { return byte != 0; }

  uint8_t byte;
};

template <typename T>
inline constexpr bool kIsReducedFloat = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

/// The C++ type of compute_dtype.
template <typename T>
using Compute = std::conditional_t<kIsReducedFloat<T>, float,
                                   std::conditional_t<std::is_integral_v<T>, int64_t, T>>;

/// PyTorch's conversion of one element. Integers wrap, and a float that no integer can hold gives
/// what it does on x86.
template <typename To, typename From>
inline To convert_element(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsReducedFloat<From>) {
    return convert_element<To>(static_cast<float>(value));
  } else if constexpr (std::is_same_v<From, Bool8>) {
    return convert_element<To>(static_cast<uint8_t>(value.byte != 0));
  } else if constexpr (std::is_same_v<To, Bool8>) {
    return Bool8(value != 0);
  } else if constexpr (kIsReducedFloat<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
    if constexpr (sizeof(To) == 8 || std::is_unsigned_v<To>) {
      const bool fits = value >= From(-0x1p63) && value < From(0x1p63);
      return static_cast<To>(fits ? static_cast<int64_t>(value) : INT64_MIN);
    } else {
      const bool fits = value >= From(-0x1p31) && value < From(0x1p31);
      return static_cast<To>(fits ? static_cast<int32_t>(value) : INT32_MIN);
    }
  } else {
    return static_cast<To>(value);
  }
}

/// Calls `visit(T{})` with the C++ type that stores `dtype`.
template <typename Visit>
decltype(auto) visit_dtype(DType dtype, Visit&& visit) {
  switch (dtype) {
    case DType::kUInt8: return visit(uint8_t{});
    case DType::kInt8: return visit(int8_t{});
    case DType::kInt16: return visit(int16_t{});
    case DType::kInt32: return visit(int32_t{});
    case DType::kInt64: return visit(int64_t{});
    case DType::kFloat16: return visit(Float16{});
    case DType::kFloat32: return visit(float{});
    case DType::kFloat64: return visit(double{});
    case DType::kBool: return visit(Bool8{});
    case DType::kBFloat16: return visit(BFloat16{});
    default: fail("computing with {} tensors is not supported", to_string(dtype));
  }
}

}  // namespace rl
