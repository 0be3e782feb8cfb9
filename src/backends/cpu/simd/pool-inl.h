// Pooling of channels-last pixels.

template <bool kMean>
void pool_patch(const Patch& given, float* out) {
  const Patch patch = given;
  const Vec count = splat(static_cast<float>(patch.height * patch.width));
  for_each_stretch(patch.channels, [&](auto at) {
    Vec total = splat(kMean ? 0 : -INFINITY);
    for (int64_t y = 0; y < patch.height; ++y) {
      // Each row apart: a mean rounds less, and the rows overlap in the pipeline.
      Vec partial = splat(kMean ? 0 : -INFINITY);
      for (int64_t x = 0; x < patch.width; ++x) {
        const Vec value = at.read(patch.first + y * patch.row_stride + x * patch.pixel_stride);
        partial = kMean ? partial + value : maximum(partial, value);
      }
      total = kMean ? total + partial : maximum(total, partial);
    }
    at.write(kMean ? total / count : total, out);
  });
}
