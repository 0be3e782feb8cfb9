#pragma once

#include "prims/random.h"

namespace rl::prims {

/// The CPU's stream, a number at a time, for samplers that cannot know how many they will need.
class Draws {
 public:
  /// Lends this thread's generator, while no other thread draws.
  static void lend(FunctionRef<void(Draws&)> sample);

  Draws(const Draws&) = delete;
  Draws& operator=(const Draws&) = delete;

  /// In [0, 1), from 64 bits.
  double uniform() { return unit(bits()); }
  /// Shares its pairs of draws with Draw::kSharedPair.
  double normal();

 private:
  explicit Draws(CpuStream& stream);
  ~Draws();

  static double unit(int64_t bits) {
    return static_cast<double>(bits & ((int64_t{1} << 53) - 1)) * 0x1p-53;
  }
  int64_t word() {
    if (next_ == end_) [[unlikely]] {
      refill();
    }
    return *next_++;
  }
  int64_t bits() {
    const int64_t upper = word();
    return upper << 32 | word();
  }
  void refill();

  CpuStream& stream_;
  Tensor words_;
  const int64_t* next_ = nullptr;
  const int64_t* end_ = nullptr;
  /// The second sample of the stream's spare pair, if the first was made here.
  std::optional<double> spare_normal_;
};

}  // namespace rl::prims
