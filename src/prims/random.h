#pragma once

#include <array>
#include <optional>

#include "base/function_ref.h"
#include "prims/twister.h"
#include "tensor/tensor.h"

// Random bits from a generator. On the CPU it is a Mersenne Twister that is consumed as PyTorch's
// is. The GPUs share another stream from the same seed, and leave the CPU's as it was.
// Any thread may draw, and each call takes an unbroken stretch of the stream.
namespace rl::prims {

/// A `torch.Generator`: a CPU tensor whose bytes are its state.
Tensor new_generator(uint64_t seed);
/// An undefined `generator` is the process's own, whose first seed comes from the operating system.
void seed_generator(uint64_t seed, const Tensor& generator = {});
uint64_t initial_seed(const Tensor& generator);

/// Makes this thread draw from `generator`, if that is defined, while the object lives.
class GeneratorScope {
 public:
  explicit GeneratorScope(Tensor generator);
  GeneratorScope(const GeneratorScope&) = delete;
  GeneratorScope& operator=(const GeneratorScope&) = delete;
  ~GeneratorScope();

 private:
  Tensor generator_;
  const Tensor* outer_;
};

enum class Draw : uint8_t {
  k32Bits,
  k64Bits,
  /// Three values: two of 64 bits, and whether this is the second use of them. Each pair is used
  /// twice, if need be by the next call, since the Box-Muller transform makes two samples of it.
  kSharedPair,
  /// Only on the CPU: standard normal samples, from a draw of 32 or 64 bits each. Those after the
  /// last whole block are zero, though they use up their draws.
  kFloatNormals,
  kDoubleNormals,
};

/// `count` draws, as a vector or int64[count, 3]. A result without data consumes none.
Tensor random_bits(int64_t count, Draw draw, Device device);

class Backend;

/// The kernel of that.
void draw_into(const Tensor& result, Draw draw, Backend& backend);

struct CpuStream {
  Twister twister;
  std::optional<std::array<int64_t, 2>> spare_pair;
};

/// Lends the CPU backend this thread's generator, while no other thread draws.
void with_cpu_stream(FunctionRef<void(CpuStream&)> draw);

}  // namespace rl::prims
