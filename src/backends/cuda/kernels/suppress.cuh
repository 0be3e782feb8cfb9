// One block goes through a strip of boxes, 64 at a time: it settles which of them survive, and then
// marks all that those hide.

struct Arguments {
  Bool8* survives;
  /// A bit for each box, kept from one strip to the next.
  Bits* hidden;
  /// [rows, words], from overlaps.cuh.
  const Bits* hides;
  Word first;
  Word rows;
  Word words;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_suppress(const Arguments a) {
  __shared__ Bits within[64];
  const Index words = a.words;
  for (Index word = threadIdx.x; a.first == 0 && word < words; word += kBlock) a.hidden[word] = 0;
  for (Index row = 0; row < a.rows; row += 64) {
    const Index own = (Index(a.first) + row) / 64;
    const unsigned count = op::min<Index>(64, Index(a.rows) - row);
    if (threadIdx.x < count) within[threadIdx.x] = a.hides[(row + threadIdx.x) * words + own];
    __syncthreads();
    Bits gone = a.hidden[own];
    for (unsigned i = 0; i < count; ++i) gone |= (gone >> i & 1) == 0 ? within[i] : 0;
    if (threadIdx.x < count) a.survives[64 * own + threadIdx.x] = {(gone >> threadIdx.x & 1) == 0};
    for (Index word = own + 1 + threadIdx.x; word < words; word += kBlock) {
      Bits bits = a.hidden[word];
      for (unsigned i = 0; i < count; ++i) {
        if ((gone >> i & 1) == 0) bits |= a.hides[(row + i) * words + word];
      }
      a.hidden[word] = bits;
    }
    __syncthreads();
  }
}
