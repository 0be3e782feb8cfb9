#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "tensor/dtype.h"

// The float8 dtypes. Conversions round to the nearest, ties to even, and have no branches, so that
// a loop over them is vectorized.
namespace rl {

struct Float8Format {
  /// With none, there is no sign and no zero either: a code is a float32's exponent.
  uint32_t mantissa_bits;
  uint32_t bias;
  /// The code of the largest finite number.
  uint32_t largest;
  /// What a larger one becomes: an infinity, NaN or `largest`.
  uint32_t overflow;
  /// 0x80 where that is not a negative zero.
  uint32_t nan;
};

constexpr Float8Format float8_format(DType dtype) {
  switch (dtype) {
    case DType::kFloat8E5M2: return {2, 15, 0x7B, 0x7C, 0x7F};
    case DType::kFloat8E4M3FN: return {3, 7, 0x7E, 0x7E, 0x7F};
    case DType::kFloat8E5M2FNUZ: return {2, 16, 0x7F, 0x80, 0x80};
    case DType::kFloat8E4M3FNUZ: return {3, 8, 0x7F, 0x80, 0x80};
    default: return {0, 127, 0xFE, 0xFF, 0xFF};
  }
}

namespace detail {

constexpr uint32_t kQuietNan = 0x7FC00000;
constexpr uint32_t kInfinityBits = 0x7F800000;

/// All ones if `condition` holds.
constexpr uint32_t mask_if(bool condition) { return 0U - static_cast<uint32_t>(condition); }
constexpr uint32_t blend(bool condition, uint32_t if_true, uint32_t if_false) {
  return (if_true & mask_if(condition)) | (if_false & ~mask_if(condition));
}
/// The float32 whose last bit is worth the least subnormal number of the format.
constexpr uint32_t subnormal_base(Float8Format format) {
  return (151 - format.bias - format.mantissa_bits) << 23;
}

}  // namespace detail

[[gnu::always_inline]] constexpr float from_float8(uint32_t code, Float8Format format) {
  using namespace detail;
  if (format.mantissa_bits == 0) {
    return std::bit_cast<float>(
        blend(code == 0xFF, kQuietNan, blend(code == 0, 1 << 22, code << 23)));
  }
  const uint32_t magnitude = code & 0x7F;
  const uint32_t base = subnormal_base(format);
  const float small = std::bit_cast<float>(base + magnitude) - std::bit_cast<float>(base);
  uint32_t word = blend(magnitude >> format.mantissa_bits == 0, std::bit_cast<uint32_t>(small),
                        (magnitude << (23 - format.mantissa_bits)) + ((127 - format.bias) << 23));
  word = blend(magnitude > format.largest,
               blend(magnitude == format.overflow, kInfinityBits, kQuietNan), word);
  return std::bit_cast<float>(blend(code == format.nan, kQuietNan, word | (code & 0x80) << 24));
}

[[gnu::always_inline]] constexpr uint8_t to_float8(float value, Float8Format format) {
  using namespace detail;
  const auto word = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = word & 0x7FFFFFFF;
  if (format.mantissa_bits == 0) {
    // Halves round up, but for the one that the code 0 stands for.
    const uint32_t rounded = std::min((magnitude + (1 << 22)) >> 23, format.nan);
    return static_cast<uint8_t>(blend(magnitude == 1 << 22, 0, rounded));
  }
  const uint32_t dropped = 23 - format.mantissa_bits;
  const uint32_t base = subnormal_base(format);
  const uint32_t rebiased = magnitude - ((127 - format.bias) << 23);
  const float small = std::bit_cast<float>(magnitude) + std::bit_cast<float>(base);
  uint32_t code =
      blend(magnitude < (128 - format.bias) << 23, std::bit_cast<uint32_t>(small) - base,
            (rebiased + (1U << (dropped - 1)) - 1 + (rebiased >> dropped & 1)) >> dropped);
  code = blend(code > format.largest, blend(magnitude > kInfinityBits, format.nan, format.overflow),
               code);
  return static_cast<uint8_t>(code |
                              (word >> 24 & 0x80 & mask_if((code | (format.nan ^ 0x80)) != 0)));
}

}  // namespace rl
