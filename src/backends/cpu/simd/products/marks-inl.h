// Finding the zeros that a product can pass over.

inline int64_t mark_nonzeros(Span<const float*> rows, Ints segments, int64_t length,
                             uint64_t* marks) {
  int64_t count = 0;
  for (const int64_t segment : segments) {
    for (int64_t start = 0; start < length; start += 64) {
      const float* from[kMarkedRows];
      for (size_t r = 0; r < kMarkedRows; ++r)
        from[r] = rows[std::min(r, rows.size() - 1)] + segment + start;
      uint64_t word = 0;
      for_each_stretch<4>(
          std::min<int64_t>(64, length - start), [&](auto at) __attribute__((always_inline)) {
            Vector<uint32_t> bits{};
            for (const float* row : from) bits |= read_as<uint32_t>(at, row);
            word |= nonzero_lanes(__builtin_bit_cast(Vec, bits)) << at.start;
          });
      count += __builtin_popcountll(word);
      *marks++ = word;
    }
  }
  return count;
}
