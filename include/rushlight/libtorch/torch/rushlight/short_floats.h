#pragma once

#include "torch/rushlight/numbers.h"

// Arithmetic on Half and BFloat16. With one of their own kind or an integer, the result is rounded
// to their type. With anything else they are floats.
namespace rushlight::libtorch {

template <typename A, typename B>
using ShortResult =
    std::enable_if_t<(kIsShortFloat<A> && (std::is_same_v<A, B> || std::is_integral_v<B>)) ||
                         (kIsShortFloat<B> && std::is_integral_v<A>),
                     std::conditional_t<kIsShortFloat<A>, A, B>>;

#define RUSHLIGHT_TORCH_ROUNDING(symbol)                                                   \
  template <typename A, typename B, typename Short = ShortResult<A, B>>                    \
  Short operator symbol(const A& a, const B& b) {                                          \
    return float{Short(static_cast<float>(a))} symbol float{Short(static_cast<float>(b))}; \
  }                                                                                        \
  template <int kBits, typename B>                                                         \
  ShortFloat<kBits>& operator symbol##=(ShortFloat<kBits>& a, const B& b) {                \
    return a = a symbol ShortFloat<kBits>(static_cast<float>(b));                          \
  }
RUSHLIGHT_TORCH_ROUNDING(+)
RUSHLIGHT_TORCH_ROUNDING(-)
RUSHLIGHT_TORCH_ROUNDING(*)
RUSHLIGHT_TORCH_ROUNDING(/)
#undef RUSHLIGHT_TORCH_ROUNDING

template <int kBits>
ShortFloat<kBits> operator-(ShortFloat<kBits> a) {
  return -float{a};
}

}  // namespace rushlight::libtorch

template <int kBits>
class std::numeric_limits<rushlight::libtorch::ShortFloat<kBits>> {
  using Short = rushlight::libtorch::ShortFloat<kBits>;
  static constexpr int kUnit = 1 << kBits, kSign = 1 << 15, kInfinity = kSign - kUnit;
  static constexpr Short with_bits(int bits) { return {static_cast<uint16_t>(bits), {}}; }

 public:
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false,
                        is_exact = false, has_infinity = true, has_quiet_NaN = true;
  static constexpr int digits = kBits + 1, radix = 2;

  static constexpr Short min() { return with_bits(kUnit); }
  static constexpr Short max() { return with_bits(kInfinity - 1); }
  static constexpr Short lowest() { return with_bits(kSign + kInfinity - 1); }
  static constexpr Short epsilon() { return with_bits((kInfinity / kUnit / 2 - kBits) * kUnit); }
  static constexpr Short infinity() { return with_bits(kInfinity); }
  static constexpr Short quiet_NaN() { return with_bits(kInfinity + kUnit / 2); }
  static constexpr Short denorm_min() { return with_bits(1); }
};
