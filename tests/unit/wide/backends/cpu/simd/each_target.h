// Takes the place of the kernels' own file of this name, and builds their loops for vectors as wide
// as AVX-512's on any machine.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <utility>

#include "tensor/element.h"

namespace rl::cpu {
namespace wide {

inline constexpr int64_t kLanes = 16;
inline constexpr int kPanelVectors = 4;

#define RL_VECTOR_INLINE inline

using Vec [[gnu::vector_size(64)]] = float;
using Words [[gnu::vector_size(64)]] = uint32_t;

constexpr uint32_t kSign = 0x80000000;

inline Vec splat(float value) { return value - Vec{}; }
inline Vec load(const float* from) {
  Vec value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
inline void store(Vec value, float* to) { std::memcpy(to, &value, sizeof value); }
inline Vec in_register(Vec x) { return x; }
inline Vec load_part(const float* from, int64_t count, float rest) {
  Vec value = splat(rest);
  std::memcpy(&value, from, count * sizeof(float));
  return value;
}
inline void store_part(Vec value, float* to, int64_t count) {
  std::memcpy(to, &value, count * sizeof(float));
}
inline Vec mul_add(Vec a, Vec b, Vec c) { return a * b + c; }
using Doubles [[gnu::vector_size(64)]] = double;
inline Vec minus_product(Vec c, Vec a, Vec b) { return c - a * b; }
inline Doubles mul_add_doubles(Doubles a, Doubles b, Doubles c) { return a * b + c; }
inline double sum_of_doubles(Doubles x) {
  for (int i = 1; i < kLanes / 2; ++i) x[0] += x[i];
  return x[0];
}
inline Vec magnitude(Vec x) { return Vec(Words(x) & ~kSign); }
inline Vec negated(Vec x) { return -x; }
inline Vec with_sign_of(Vec x, Vec sign) {
  return Vec(Words(magnitude(x)) | (Words(sign) & kSign));
}
inline Vec square_root(Vec x) {
  for (int i = 0; i < kLanes; ++i) x[i] = std::sqrt(x[i]);
  return x;
}
inline float sum_of_lanes(Vec x) {
  for (int i = 1; i < kLanes; ++i) x[0] += x[i];
  return x[0];
}
inline float max_of_lanes(Vec x) {
  for (int i = 1; i < kLanes; ++i) x[0] = x[i] > x[0] ? x[i] : x[0];
  return x[0];
}
inline Vec if_less(Vec a, Vec b, Vec yes, Vec no) { return a < b ? yes : no; }
inline bool any_less(Vec a, Vec b) { return max_of_lanes(if_less(a, b, splat(1), splat(0))) > 0; }
inline uint64_t nonzero_lanes(Vec x) {
  uint64_t bits = 0;
  for (int i = 0; i < kLanes; ++i) bits |= uint64_t{x[i] != 0} << i;
  return bits;
}
inline Vec if_nan(Vec x, Vec yes, Vec no) { return (Words(x) & ~kSign) > 0x7F800000 ? yes : no; }
inline Vec at_least(Vec x, Vec bound) { return if_less(x, bound, bound, x); }
inline Vec at_most(Vec x, Vec bound) { return if_less(bound, x, bound, x); }
inline Vec low_byte_as_exponent(Vec x) { return Vec(Words(x) << 23); }
inline Vec spread_in_groups(Vec x, int32_t group, int32_t member) {
  Vec spread;
  for (int i = 0; i < kLanes; ++i) spread[i] = x[(i & -group) + member];
  return spread;
}

template <typename Element>
Vec load_each(const void* from) {
  Element elements[kLanes];
  std::memcpy(elements, from, sizeof elements);
  Vec value;
  for (int i = 0; i < kLanes; ++i) value[i] = elements[i];
  return value;
}
inline Vec load_bytes(const uint8_t* from) { return load_each<uint8_t>(from); }
inline Vec load_bfloat16(const uint16_t* from) { return load_each<BFloat16>(from); }
inline Vec load_float16(const uint16_t* from) { return load_each<Float16>(from); }

template <typename V>
V higher(V a, V b) {
  return b > a ? b : a;
}

inline constexpr bool kFuses = false;
inline constexpr bool kConvertsFloat16 = false;
void store_float16(Vec value, uint16_t* to);
bool any_nan(Vec x);

#include RL_LOOPS

}  // namespace wide

}  // namespace rl::cpu
