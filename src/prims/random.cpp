#include "prims/random.h"

#include <array>
#include <mutex>
#include <optional>
#include <random>

#include "prims/backend.h"
#include "prims/primitive.h"

namespace rl::prims {
namespace {

class Generator {
 public:
  void seed(uint64_t seed) {
    const std::lock_guard lock(mutex_);
    engine_.emplace(static_cast<uint32_t>(seed));
    spare_pair_.reset();
    counters_ = {seed, 0};
  }

  /// The seed, and the first of `count` counters that no other draw on a GPU gets.
  std::pair<uint64_t, uint64_t> take_counters(int64_t count) {
    const std::lock_guard lock(mutex_);
    if (!counters_) counters_ = {std::random_device()(), 0};
    return {counters_->first, std::exchange(counters_->second, counters_->second + count)};
  }

  void fill(int64_t* values, int64_t count, Draw draw) {
    const std::lock_guard lock(mutex_);
    if (!engine_) engine_.emplace(std::random_device()());
    for (int64_t i = 0; i < count; ++i) {
      if (draw == Draw::kSharedPair) {
        next_pair(values + 3 * i);
      } else {
        values[i] = draw == Draw::k32Bits ? static_cast<int64_t>((*engine_)()) : next_64_bits();
      }
    }
  }

 private:
  int64_t next_64_bits() {
    const uint64_t high = (*engine_)();
    return static_cast<int64_t>(high << 32 | (*engine_)());
  }

  void next_pair(int64_t* values) {
    const bool is_second_use = spare_pair_.has_value();
    if (!is_second_use) spare_pair_ = {next_64_bits(), next_64_bits()};
    values[0] = (*spare_pair_)[0];
    values[1] = (*spare_pair_)[1];
    values[2] = is_second_use ? 1 : 0;
    if (is_second_use) spare_pair_.reset();
  }

  std::mutex mutex_;
  std::optional<std::mt19937> engine_;
  std::optional<std::array<int64_t, 2>> spare_pair_;
  std::optional<std::pair<uint64_t, uint64_t>> counters_;
};

constinit Generator generator;

class RandomBits final : public Primitive {
 public:
  RandomBits(int64_t count, Draw draw, Device device)
      : count_(count), draw_(draw), device_(device) {}

  std::string_view name() const override { return "random_bits"; }
  Placement place(Operands) const override { return Placement::on(device_); }
  void infer(Operands, const Placement& placement, Tensor* results) const override {
    Dims sizes{count_};
    if (draw_ == Draw::kSharedPair) sizes.push_back(3);
    results[0] = placement.allocate(sizes, DType::kInt64);
  }
  void run(Backend& backend, Operands, const Tensor* results) const override {
    const Tensor& result = results[0];
    if (result.device().is_cpu()) return generator.fill(result.data<int64_t>(), count_, draw_);
    const auto [seed, first] = generator.take_counters(count_);
    backend.random_bits(draw_, seed, first, result);
  }

 private:
  int64_t count_;
  Draw draw_;
  Device device_;
};

}  // namespace

void seed_generator(uint64_t seed) { generator.seed(seed); }

Tensor random_bits(int64_t count, Draw draw, Device device) {
  return dispatch(RandomBits(count, draw, device), {});
}

}  // namespace rl::prims
