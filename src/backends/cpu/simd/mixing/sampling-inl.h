// Sampling an image at the points of a grid, a vector of points at a time.

/// The pixels that each of a vector of samples reads, and their weights.
template <typename T>
class Neighbourhoods {
 public:
  static constexpr int64_t kWidth = Lanes<T>::kWidth;
  using V = Vector<T>;
  using Pixels = typename VectorOf<int32_t, kWidth>::Type;

  /// For `points` samples from `first` on.
  [[gnu::noinline]] void locate(const Sampling<T>& job, int64_t first, int64_t points) {
    const T* const from = job.coordinates + first * job.rank;
    if (sizeof(T) == 4 && job.rank == 2 && points == kWidth) {
      const V xs = read_every_other(from);
      const V ys = read_every_other(from + 1);
      // With constants, the common cases stay in registers.
      const auto locate_in_plane = [&](Grid::Interpolation interpolation)
          __attribute__((always_inline)) {
        const Grid grid{interpolation, job.grid.outside, job.grid.align_corners};
        const T width = T(job.lengths[0]);
        const T height = T(job.lengths[1]);
        const int32_t row = job.lengths[0];
        start(false);
        add_axis(grid, xs, width, 1);
        add_axis(grid, ys, height, row);
      };
      if (job.grid.interpolation == Grid::kLinear) return locate_in_plane(Grid::kLinear);
      if (job.grid.interpolation == Grid::kNearest) return locate_in_plane(Grid::kNearest);
    }
    start(job.rank == 3);
    int32_t pixel_step = 1;
    for (int axis = 0; axis < job.rank; ++axis) {
      V coordinates{};
      if (points == kWidth) {
        coordinates = read_spaced(from + axis, job.rank, std::make_index_sequence<kWidth>());
      } else {
#pragma GCC unroll 1
        for (int64_t i = 0; i < points; ++i) coordinates[i] = from[i * job.rank + axis];
      }
      add_axis(job.grid, coordinates, T(job.lengths[axis]), pixel_step);
      pixel_step *= job.lengths[axis];
    }
  }

  int count;
  /// Negative outside the image.
  Pixels pixels[16];
  V weights[16];

 private:
  using L = Lanes<T>;
  using Grid = prims::mixing::Grid;

  RL_VECTOR_INLINE void start(bool is_of_volume) {
    is_of_volume_ = is_of_volume;
    count = 1;
    pixels[0] = Pixels{};
    weights[0] = L::all(1);
  }

  /// Only roughly for numbers that are far outside any image.
  RL_VECTOR_INLINE static V rounded(V x) {
    constexpr T kShift = T(1.5) / std::numeric_limits<T>::epsilon();
    return (x + kShift) - kShift;
  }

  RL_VECTOR_INLINE static V floored(V x) {
    const V nearest = rounded(x);
    return nearest > x ? nearest - 1 : nearest;
  }

  RL_VECTOR_INLINE V confined(const Grid& grid, V x, T length) const {
    if (grid.outside == Grid::kZeros) return x;
    const T period = 2 * (grid.align_corners ? length - 1 : length);
    if (grid.outside == Grid::kReflection && period > 0) {
      const T edge = grid.align_corners ? 0 : -0.5;
      const V distance = L::size_of(x - edge);
      const V rest = L::fused(floored(distance / period), L::all(-period), distance);
      x = (rest < period - rest ? rest : period - rest) + edge;
    }
    x = is_of_volume_ ? (x < 0 ? V{} : x) : (x > 0 ? x : V{});
    return x < length - 1 ? x : L::all(length - 1);
  }

  /// Keys's kernel, for the four neighbours of a sample that is `fraction` past the second.
  RL_VECTOR_INLINE static V cubic_weight(V fraction, int neighbour) {
    constexpr T kSlope = prims::kCubicSlope;
    const V x = neighbour < 2 ? fraction + T(1 - neighbour) : T(neighbour - 1) - fraction;
    if (neighbour == 1 || neighbour == 2) return (x * (kSlope + 2) - (kSlope + 3)) * x * x + 1;
    return ((x * kSlope - 5 * kSlope) * x + 8 * kSlope) * x - 4 * kSlope;
  }

  RL_VECTOR_INLINE void add_axis(const Grid& grid, V coordinates, T length, int32_t pixel_step) {
    const V x = grid.align_corners ? (coordinates + 1) * ((length - 1) / 2)
                                   : (coordinates + 1) * (length / 2) - T(0.5);
    const int known = count;
    const auto add = [&](int neighbour, V position, V weight) __attribute__((always_inline)) {
      const V checked = position >= 0 ? (position < length ? position : L::all(-1)) : L::all(-1);
      if (is_of_volume_) weight = checked < 0 ? V{} : weight;
      const Pixels offset = __builtin_convertvector(checked, Pixels);
#pragma GCC unroll 2
      for (int i = 0; i < known; ++i) {
        pixels[neighbour * known + i] =
            (pixels[i] + offset * pixel_step) | (pixels[i] | offset) >> 31;
        weights[neighbour * known + i] = weights[i] * weight;
      }
    };
    // The first neighbour comes last, as it overwrites what the others are made from.
    if (grid.interpolation == Grid::kCubic) {
      const V left = floored(x);
#pragma GCC unroll 1
      for (int i = 3; i >= 0; --i)
        add(i, confined(grid, left + T(i - 1), length), cubic_weight(x - left, i));
    } else if (const V inside = confined(grid, x, length); grid.interpolation == Grid::kLinear) {
      const V left = floored(inside);
      add(1, left + 1, inside - left);
      add(0, left, 1 - (inside - left));
    } else {
      add(0, rounded(inside), L::all(1));
    }
    count = known * grid.neighbours();
  }

  /// There a coordinate that is NaN reads nothing, or else the last border, as in PyTorch.
  bool is_of_volume_;
};

/// Samples fall outside at random, so that is settled in vectors and not by branches.
template <typename T>
RL_VECTOR_INLINE void find_addresses(const Sampling<T>& job, const T* image,
                                     const typename Neighbourhoods<T>::Pixels& pixels,
                                     uint64_t* __restrict out) {
  int32_t numbers[Lanes<T>::kWidth];
  __builtin_memcpy(numbers, &pixels, sizeof numbers);
  const auto zeros = reinterpret_cast<uint64_t>(job.zeros);
  const uint64_t distance = reinterpret_cast<uint64_t>(image) - zeros;
  const auto stride = static_cast<uint32_t>(job.pixel_stride);
#pragma GCC unroll 1
  for (int64_t i = 0; i < Lanes<T>::kWidth; ++i) {
    const uint64_t offset = uint64_t{static_cast<uint32_t>(numbers[i])} * stride * sizeof(T);
    out[i] = zeros + ((distance + offset) & int64_t{~numbers[i] >> 31});
  }
}

/// Gives `out` kChannels of each sample. A kCount of zero stands for any.
template <typename T, int64_t kChannels, int kCount>
RL_VECTOR_INLINE void blend_pixels(const Neighbourhoods<T>& around, const Sampling<T>& job,
                                   const T* image, T* __restrict out) {
  using Pixel = std::conditional_t<kChannels == 1, T, typename VectorOf<T, kChannels>::Type>;
  const int count = kCount != 0 ? kCount : around.count;
  uint64_t addresses[kCount != 0 ? kCount : 16][Lanes<T>::kWidth];
  for (int k = 0; k < count; ++k) find_addresses(job, image, around.pixels[k], addresses[k]);
#pragma GCC unroll 2
  for (int64_t point = 0; point < Lanes<T>::kWidth; ++point) {
    Pixel total{};
#pragma GCC unroll 4
    for (int k = 0; k < count; ++k) {
      keep_loop_scalar();
      Pixel x;
      __builtin_memcpy(&x,
                       __builtin_bit_cast(const void*, static_cast<uintptr_t>(addresses[k][point])),
                       sizeof x);
      if (kCount != 1) x *= around.weights[k][point];
      total = k == 0 ? x : total + x;
    }
    __builtin_memcpy(out + point * kChannels, &total, sizeof total);
  }
}

/// From in[a vector's lanes, kChannels] to the first `points` of each of `channels`.
template <typename T, int64_t kChannels>
RL_VECTOR_INLINE void write_channels(const T* in, int64_t channels, int64_t points, T* out,
                                     int64_t out_stride) {
  using L = Lanes<T>;
  if constexpr (kChannels == L::kWidth) {
    lanes_to_lines(in, channels, points, out, out_stride);
  } else {
    T planes[kChannels][L::kWidth];
    for (int64_t i = 0; i < L::kWidth; ++i) {
      for (int64_t k = 0; k < kChannels; ++k) planes[k][i] = in[i * kChannels + k];
    }
#pragma GCC unroll 1
    for (int64_t k = 0; k < channels; ++k) {
      points == L::kWidth ? L::write(L::read(planes[k]), out + k * out_stride)
                          : L::write_part(L::read(planes[k]), out + k * out_stride, points);
    }
  }
}

template <typename T, int64_t kChannels>
void sample_grid(const Sampling<T>& given) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  // Each stage does a few vectors in a row, so that the next does not wait for its stores.
  constexpr int64_t kGroup = 4;
  const Sampling<T> job = given;
  const int64_t channels = std::min(kChannels, job.channels);
  Neighbourhoods<T> around[kGroup];
  alignas(64) T samples[kGroup][kWidth * kChannels];
  for (int64_t first = 0; first < job.count; first += kGroup * kWidth) {
    const int64_t vectors = std::min(kGroup, (job.count - first + kWidth - 1) / kWidth);
    const auto points = [&](int64_t i) { return std::min(kWidth, job.count - first - i * kWidth); };
    for (int64_t i = 0; i < vectors; ++i) around[i].locate(given, first + i * kWidth, points(i));
    for (int64_t next = 0; next < job.channels; next += kChannels) {
      const int64_t channel = std::min(next, job.channels - channels);
      const T* const image = job.image + channel * job.channel_stride;
#pragma GCC unroll 1
      for (int64_t i = 0; i < vectors; ++i) {
        switch (around[i].count) {
          case 1: blend_pixels<T, kChannels, 1>(around[i], job, image, samples[i]); break;
          case 4: blend_pixels<T, kChannels, 4>(around[i], job, image, samples[i]); break;
          default: blend_pixels<T, kChannels, 0>(around[i], job, image, samples[i]);
        }
      }
      T* const out = job.out + channel * job.out_stride + first;
#pragma GCC unroll 1
      for (int64_t i = 0; i < vectors; ++i)
        write_channels<T, kChannels>(samples[i], channels, points(i), out + i * kWidth,
                                     job.out_stride);
    }
  }
}
