#include "prims/random.h"

#include <mutex>
#include <random>
#include <thread>

#include "prims/backend.h"
#include "prims/primitive.h"
#include "prims/recorder.h"

namespace rl::prims {
namespace {

class Generator {
 public:
  explicit Generator(uint64_t seed)
      : seed_(seed), stream_{Twister(static_cast<uint32_t>(seed)), {}} {}

  uint64_t seed() const { return seed_; }

  /// The first of `count` counters that no other draw on a GPU gets.
  uint64_t take_counters(int64_t count) { return std::exchange(counter_, counter_ + count); }

  CpuStream& stream() { return stream_; }

 private:
  uint64_t seed_;
  CpuStream stream_;
  uint64_t counter_ = 0;
};

static_assert(std::is_trivially_copyable_v<Generator>);

/// A draw that meets no other pays two atomic steps for it.
class GeneratorTurn {
 public:
  void lock() {
    if (depth_++ > 0) return;
    while (is_taken_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
  }
  void unlock() {
    if (--depth_ == 0) is_taken_.store(false, std::memory_order_release);
  }

 private:
  /// A thread that has the turn may take it again.
  static inline constinit thread_local int depth_ = 0;
  std::atomic<bool> is_taken_{false};
};

constinit GeneratorTurn generator_turn;
constinit thread_local const Tensor* scoped_generator = nullptr;

/// The caller has the turn.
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

  Operation operation() const override { return op::RandomBits{draw_}; }
  Placement place(Operands) const override { return Placement::on(device_); }
  void infer(Operands, const Placement& placement, Tensor* results) const override {
    Dims sizes{count_};
    if (draw_ == Draw::kSharedPair) sizes.push_back(3);
    const DType dtype = draw_ == Draw::kFloatNormals    ? DType::kFloat32
                        : draw_ == Draw::kDoubleNormals ? DType::kFloat64
                                                        : DType::kInt64;
    results[0] = placement.allocate(sizes, dtype);
  }

 private:
  int64_t count_;
  Draw draw_;
  Device device_;
};

}  // namespace

void draw_into(const Tensor& result, Draw draw, Backend& backend) {
  if (result.device().is_cpu()) return backend.run(op::RandomBits{draw}, {}, {result});
  std::unique_lock lock(generator_turn);
  Generator& generator = state_of(scoped_generator);
  const uint64_t seed = generator.seed();
  const uint64_t first = generator.take_counters(result.size(0));
  lock.unlock();
  backend.random_bits(draw, seed, first, result);
}

void with_cpu_stream(FunctionRef<void(CpuStream&)> draw) {
  const std::lock_guard lock(generator_turn);
  draw(state_of(scoped_generator).stream());
}

Tensor new_generator(uint64_t seed) {
  Tensor generator = Placement::on(kCpu).allocate({sizeof(Generator)}, DType::kUInt8);
  new (generator.data()) Generator(seed);
  return generator;
}

void seed_generator(uint64_t seed, const Tensor& generator) {
  const std::lock_guard lock(generator_turn);
  state_of(&generator) = Generator(seed);
}

uint64_t initial_seed(const Tensor& generator) {
  const std::lock_guard lock(generator_turn);
  return state_of(&generator).seed();
}

GeneratorScope::GeneratorScope(Tensor generator) : generator_(std::move(generator)) {
  // What is recorded draws from the process's own.
  if (generator_.defined()) interrupt_recording();
  outer_ = std::exchange(scoped_generator, &generator_);
}

GeneratorScope::~GeneratorScope() { scoped_generator = outer_; }

Tensor random_bits(int64_t count, Draw draw, Device device) {
  return dispatch(RandomBits(count, draw, device), {});
}

}  // namespace rl::prims
