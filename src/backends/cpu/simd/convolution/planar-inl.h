// Convolution with a pixel in each lane, for outputs too few to fill a vector.

template <int kOutputs, int kVectors>
[[gnu::noinline]] void convolve_stretches(const PlanarRows& rows, int64_t output, int64_t begin,
                                          int64_t end) {
  const int64_t depth = std::ssize(rows.taps);
  const Finish finish = rows.finish;
  for (; begin < end; begin += kVectors * kLanes) {
    const int64_t x = std::min(begin, end - kVectors * kLanes);
    Vec sums[kOutputs][kVectors];
    const float* filters[kOutputs];
#pragma GCC unroll 8
    for (int o = 0; o < kOutputs; ++o) {
      filters[o] = rows.weights + (output + o) * depth;
#pragma GCC unroll 8
      for (Vec& sum : sums[o]) sum = splat(0);
    }
    const float* const input = rows.input + x;
    const int64_t* const taps = rows.taps.data();
    for (int64_t k = 0; k < depth; ++k) {
      Vec values[kVectors];
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v)
        values[v] = in_register(load(input + taps[k] + v * kLanes));
#pragma GCC unroll 8
      for (int o = 0; o < kOutputs; ++o) {
        const Vec weight = splat(filters[o][k]);
#pragma GCC unroll 8
        for (int v = 0; v < kVectors; ++v) sums[o][v] = mul_add(weight, values[v], sums[o][v]);
      }
    }
#pragma GCC unroll 8
    for (int o = 0; o < kOutputs; ++o) {
      const VectorFinish finished = VectorFinish::of_plane(finish, output + o);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        const int64_t offset = (output + o) * rows.plane_stride + x + v * kLanes;
        store(finished(sums[o][v], offset), rows.out + offset);
      }
    }
  }
}

/// Returns the first output that it leaves undone.
template <int kOutputs, int kVectors>
int64_t convolve_outputs(const PlanarRows& rows, int64_t output) {
  constexpr int64_t kWide = kVectors * kLanes;
  // A last tile overlaps the one before it, unless one vector would do.
  const int64_t rest = rows.length % kWide;
  const int64_t wide = rows.length < kWide || rest <= kLanes ? rows.length - rest : rows.length;
  for (; output + kOutputs <= rows.outputs; output += kOutputs) {
    convolve_stretches<kOutputs, kVectors>(rows, output, 0, wide);
    convolve_stretches<kOutputs, 1>(rows, output, wide, rows.length);
  }
  return output;
}

inline void convolve_planes(const PlanarRows& rows) {
  constexpr int kVectors = kPanelVectors == 4 ? 4 : 3;
  int64_t output = 0;
  if constexpr (kLanes == 16) output = convolve_outputs<8, 3>(rows, output);
  output = convolve_outputs<4, kVectors>(rows, output);
  output = convolve_outputs<3, kVectors>(rows, output);
  output = convolve_outputs<2, 4>(rows, output);
  convolve_outputs<1, 6>(rows, output);
}
