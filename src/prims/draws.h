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
  double uniform() {
    if (next_ == end_) [[unlikely]] {
      refill();
    }
    return *next_++;
  }
  /// Some of the uniform numbers to come, perhaps none. `skip` takes them.
  Span<double> ahead() const { return {next_, static_cast<size_t>(end_ - next_)}; }
  void skip(int64_t count) { next_ += count; }

  /// Shares its pairs of draws with Draw::kSharedPair.
  double normal();

 private:
  explicit Draws(CpuStream& stream);
  ~Draws();

  void refill();

  CpuStream& stream_;
  Tensor numbers_;
  double uniforms_[Twister::kWords / 2];
  const double* next_ = nullptr;
  const double* end_ = nullptr;
  /// It doubles at each refill, so that a few samples do not pay for many draws.
  int64_t batch_ = 32;
  /// The second sample of the stream's spare pair, if the first was made here.
  std::optional<double> spare_normal_;
};

}  // namespace rl::prims
