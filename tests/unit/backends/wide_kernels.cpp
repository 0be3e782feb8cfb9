#include "backends/wide_kernels.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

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
inline Vec mul_add(Vec a, Vec b, Vec c) { return a * b + c; }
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
inline Vec if_nan(Vec x, Vec yes, Vec no) { return (Words(x) & ~kSign) > 0x7F800000 ? yes : no; }
inline Vec at_least(Vec x, Vec bound) { return if_less(x, bound, bound, x); }
inline Vec at_most(Vec x, Vec bound) { return if_less(bound, x, bound, x); }
inline Vec low_byte_as_exponent(Vec x) { return Vec(Words(x) << 23); }

#include "backends/cpu/simd/kernels-inl.h"

}  // namespace wide

const Kernels& wide_kernels() { return wide::kKernels; }

}  // namespace rl::cpu
