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
  explicit Generator(uint64_t seed) : seed_(seed), engine_(static_cast<uint32_t>(seed)) {}

  uint64_t seed() const { return seed_; }

  /// The first of `count` counters that no other draw on a GPU gets.
  uint64_t take_counters(int64_t count) { return std::exchange(counter_, counter_ + count); }

  void fill(int64_t* values, int64_t count, Draw draw) {
    for (int64_t i = 0; i < count; ++i) {
      if (draw == Draw::kSharedPair) {
        next_pair(values + 3 * i);
      } else {
        values[i] = draw == Draw::k32Bits ? static_cast<int64_t>(engine_()) : next_64_bits();
      }
    }
  }

 private:
  int64_t next_64_bits() {
    const uint64_t high = engine_();
    return static_cast<int64_t>(high << 32 | engine_());
  }

  void next_pair(int64_t* values) {
    const bool is_second_use = spare_pair_.has_value();
    if (!is_second_use) spare_pair_ = {next_64_bits(), next_64_bits()};
    values[0] = (*spare_pair_)[0];
    values[1] = (*spare_pair_)[1];
    values[2] = is_second_use ? 1 : 0;
    if (is_second_use) spare_pair_.reset();
  }

  uint64_t seed_;
  std::mt19937 engine_;
  std::optional<std::array<int64_t, 2>> spare_pair_;
  uint64_t counter_ = 0;
};

static_assert(std::is_trivially_copyable_v<Generator>);

constinit std::mutex generator_mutex;
constinit thread_local const Tensor* scoped_generator = nullptr;

/// The caller holds the mutex.
Generator& state_of(const Tensor* generator) {
  if (generator == nullptr || !generator->defined()) {
    static Generator own(std::random_device{}());
    return own;
  }
  RL_CHECK(generator->device().is_cpu() && generator->has_data() &&
               generator->storage().bytes() == sizeof(Generator),
           "expected a torch.Generator, but got {}", describe(*generator));
  return *reinterpret_cast<Generator*>(generator->storage().data());
}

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
    std::unique_lock lock(generator_mutex);
    Generator& generator = state_of(scoped_generator);
    if (result.device().is_cpu()) return generator.fill(result.data<int64_t>(), count_, draw_);
    const uint64_t seed = generator.seed();
    const uint64_t first = generator.take_counters(count_);
    lock.unlock();
    backend.random_bits(draw_, seed, first, result);
  }

 private:
  int64_t count_;
  Draw draw_;
  Device device_;
};

}  // namespace

Tensor new_generator(uint64_t seed) {
  Tensor generator = Placement::on(kCpu).allocate({sizeof(Generator)}, DType::kUInt8);
  new (generator.data()) Generator(seed);
  return generator;
}

void seed_generator(uint64_t seed, const Tensor& generator) {
  const std::lock_guard lock(generator_mutex);
  state_of(&generator) = Generator(seed);
}

uint64_t initial_seed(const Tensor& generator) {
  const std::lock_guard lock(generator_mutex);
  return state_of(&generator).seed();
}

GeneratorScope::GeneratorScope(Tensor generator)
    : generator_(std::move(generator)), outer_(std::exchange(scoped_generator, &generator_)) {}

GeneratorScope::~GeneratorScope() { scoped_generator = outer_; }

Tensor random_bits(int64_t count, Draw draw, Device device) {
  return dispatch(RandomBits(count, draw, device), {});
}

}  // namespace rl::prims
