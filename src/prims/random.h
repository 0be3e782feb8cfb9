#pragma once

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
};

/// `count` draws, as int64[count] or int64[count, 3]. A result without data consumes none.
Tensor random_bits(int64_t count, Draw draw, Device device);

class Backend;

/// The kernel of that.
void draw_into(const Tensor& result, Draw draw, Backend& backend);

}  // namespace rl::prims
