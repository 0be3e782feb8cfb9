// Philox4x32-10 (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"). Each draw has a
// counter of its own.

struct Arguments {
  Word* result;
  /// The seed and the first counter. They lie in memory so that a graph can replay the kernel.
  const Bits* stream;
  Word count;
  Word draw;
};

/// In the order of prims::Draw.
enum Draw { k32Bits, k64Bits, kSharedPair };

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_random(const Arguments a) {
  const Index number = thread_number();
  if (number >= a.count) return;
  const Bits counter = a.stream[1] + number;
  unsigned key[2] = {unsigned(a.stream[0]), unsigned(a.stream[0] >> 32)};
  unsigned x[4] = {unsigned(counter), unsigned(counter >> 32), 0, 0};
  for (int round = 0; round < 10; ++round) {
    const Bits first = Bits(x[0]) * 0xD2511F53;
    const Bits second = Bits(x[2]) * 0xCD9E8D57;
    x[0] = unsigned(second >> 32) ^ x[1] ^ key[0];
    x[1] = unsigned(second);
    x[2] = unsigned(first >> 32) ^ x[3] ^ key[1];
    x[3] = unsigned(first);
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  const Word low = Word(Bits(x[1]) << 32 | x[0]);
  if (a.draw != kSharedPair) {
    a.result[number] = a.draw == k32Bits ? Word(x[0]) : low;
    return;
  }
  a.result[3 * number] = low;
  a.result[3 * number + 1] = Word(Bits(x[3]) << 32 | x[2]);
  a.result[3 * number + 2] = 0;
}
