#include <algorithm>

#include "backends/cpu/indexing/ordering.h"
#include "backends/cpu/indexing/ordering_loops.h"
#include "backends/cpu/kernels.h"

namespace rl::cpu {
namespace {

template <typename T>
using Drawer = void (*)(prims::Twister& twister, int64_t count, T* values);

template <typename T>
void draw_blocks(Drawer<T> draw, Drawer<int64_t> draw_bits, prims::Twister& twister, int64_t count,
                 T* samples) {
  const int64_t rest = count % prims::kNormalBlock;
  draw(twister, count - rest, samples);
  int64_t unused[prims::kNormalBlock];
  draw_bits(twister, rest, unused);
  std::fill_n(samples + count - rest, rest, 0);
}

void draw_shared_pairs(prims::CpuStream& stream, int64_t count, int64_t* values) {
  constexpr int64_t kPairs = 256;
  int64_t pairs[2 * kPairs];
  const auto use = [&](const int64_t* pair, int64_t is_second) {
    *values++ = pair[0];
    *values++ = pair[1];
    *values++ = is_second;
    --count;
  };
  if (stream.spare_pair) use(std::exchange(stream.spare_pair, {})->data(), 1);
  while (count > 0) {
    const int64_t drawn = std::min(kPairs, (count + 1) / 2);
    kernels().ordering->draw_64_bits(stream.twister, 2 * drawn, pairs);
    for (const int64_t* pair = pairs; pair != pairs + 2 * drawn; pair += 2) {
      use(pair, 0);
      if (count > 0) {
        use(pair, 1);
      } else {
        stream.spare_pair = {pair[0], pair[1]};
      }
    }
  }
}

}  // namespace

void compute(const op::RandomBits& bits, Operands, const Tensor& result) {
  const OrderingLoops& loops = *kernels().ordering;
  const int64_t count = result.size(0);
  std::byte* const out = result.data();
  prims::with_cpu_stream([&](prims::CpuStream& stream) {
    prims::Twister& twister = stream.twister;
    switch (bits.draw) {
      using enum prims::Draw;
      case k32Bits: return loops.draw_32_bits(twister, count, as<int64_t>(out));
      case k64Bits: return loops.draw_64_bits(twister, count, as<int64_t>(out));
      case kSharedPair: return draw_shared_pairs(stream, count, as<int64_t>(out));
      case kFloatNormals:
        return draw_blocks(loops.draw_float_normals, loops.draw_32_bits, twister, count,
                           as<float>(out));
      case kDoubleNormals:
        return draw_blocks(loops.draw_double_normals, loops.draw_64_bits, twister, count,
                           as<double>(out));
    }
  });
}

}  // namespace rl::cpu
