// Finds the element that some index tensors select at each position, and copies it. With
// kOnlyLocates it writes that element's offset instead, or -1 for an index out of range.

struct Arguments {
  const Element* source;
  Element* result;
  Fault* fault;
  Word wraps;
  /// Of the result, of the source without its indexed dimensions, and of each index.
  Layout<kDims, kIndices + 2> positions;
  /// The last is unused, since an array cannot be empty.
  struct {
    const Word* values;
    Word dim;
    Word size;
    Word stride;
  } indices[kIndices + 1];
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_gather(const Arguments a) {
  if (thread_number() >= a.positions.count) return;
  const auto offsets = a.positions.locate(thread_number());
  Index offset = offsets[1];
  bool is_inside = true;
#pragma unroll
  for (int i = 0; i < kIndices; ++i) {
    const Word given = a.indices[i].values[offsets[i + 2]];
    const Word index = given < 0 && a.wraps ? given + a.indices[i].size : given;
    if (index < 0 || index >= a.indices[i].size) {
      a.fault->raise(Fault::kIndex, given, a.indices[i].dim, a.indices[i].size);
      is_inside = false;
    }
    offset += Index(index) * Index(a.indices[i].stride);
  }
  if constexpr (kOnlyLocates) {
    a.result[offsets[0]] = narrow<Element>(is_inside ? Word(offset) : -1);
  } else {
    a.result[offsets[0]] = is_inside ? a.source[offset] : Element();
  }
}
