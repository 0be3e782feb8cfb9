#pragma once

#include <mutex>

#include "torch/rushlight/calls.h"

namespace rushlight::libtorch {

/// A source of random numbers, which draws as libtorch's does on the CPU. Copies share it.
class Generator {
 public:
  /// Undefined.
  Generator() = default;
  /// A `state` of None is the process's own.
  explicit Generator(Value state, optional<uint64_t> seed = {})
      : shared_(std::make_shared<Shared>()) {
    shared_->state = std::move(state);
    shared_->seed = seed;
  }
  static Generator seeded(uint64_t seed) {
    return Generator(call_with("aten::Generator", {seed}, {"seed"}), seed);
  }

  bool defined() const { return shared_ != nullptr; }
  Value native() const { return defined() ? shared_->state : Value(); }
  Device device() const { return kCPU; }
  std::mutex& mutex() const { return shared().mutex; }
  void set_current_seed(uint64_t seed) const {
    if (shared().state.is_none()) return run_operator<void>("aten::manual_seed", seed);
    run_operator<void>("aten::copy_", *this, seeded(seed));
    shared_->seed = seed;
  }
  uint64_t current_seed() const {
    TORCH_CHECK(shared().seed, "only a generator that the host has made tells its seed");
    return *shared_->seed;
  }
  Generator clone() const {
    TORCH_CHECK(!shared().state.is_none(), "the default generator cannot be cloned");
    return Generator(call_with("aten::clone", {*this}, {}), shared_->seed);
  }

 private:
  struct Shared {
    Value state;
    optional<uint64_t> seed;
    std::mutex mutex;
  };
  Shared& shared() const {
    TORCH_CHECK(defined(), "the generator is undefined");
    return *shared_;
  }

  std::shared_ptr<Shared> shared_;
};

inline Operand::Operand(const Generator& generator) : value(generator.native()) {}

inline constexpr uint64_t default_rng_seed_val = 67280421310721;

struct CPUGeneratorImpl;
template <typename Kind, If<std::is_same_v<Kind, CPUGeneratorImpl>> = 0>
Generator make_generator(uint64_t seed = default_rng_seed_val) {
  return Generator::seeded(seed);
}

namespace detail {
inline Generator createCPUGenerator(uint64_t seed = default_rng_seed_val) {
  return Generator::seeded(seed);
}
inline const Generator& getDefaultCPUGenerator() {
  static const Generator own{Value()};
  return own;
}
}  // namespace detail

}  // namespace rushlight::libtorch
