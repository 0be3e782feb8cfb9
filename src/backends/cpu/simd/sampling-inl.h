// Sampling an image at the points of a grid, a vector of points at a time.

/// The pixels that each of a vector of samples reads, and their weights.
template <typename T>
class Neighbourhoods {
 public:
  static constexpr int64_t kWidth = Lanes<T>::kWidth;
  using V = Vector<T>;
  using Pixels = typename VectorOf<int32_t, kWidth>::Type;

  /// For `points` samples from `first` on. Spare lanes repeat the last.
  [[gnu::noinline]] void locate(const Sampling<T>& job, int64_t first, int64_t points) {
    count = 1;
    pixels[0] = Pixels{};
    weights[0] = L::all(1);
    int32_t pixel_step = 1;
    for (int axis = 0; axis < job.rank; ++axis) {
      const T* const from = job.coordinates + first * job.rank + axis;
      V coordinates{};
      if (job.rank == 2 && points == kWidth) {
        coordinates = read_every_other(from);
      } else {
        for (int64_t i = 0; i < kWidth; ++i)
          coordinates[i] = from[std::min(i, points - 1) * job.rank];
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

  RL_VECTOR_INLINE static V rounded(V x) {
    constexpr T kLeastWhole = 1 / std::numeric_limits<T>::epsilon();
    const V size = L::size_of(x);
    return size < kLeastWhole ? L::signed_as((size + kLeastWhole) - kLeastWhole, x) : x;
  }

  RL_VECTOR_INLINE static V floored(V x) {
    const V nearest = rounded(x);
    return nearest > x ? nearest - 1 : nearest;
  }

  RL_VECTOR_INLINE static V confined(const Grid& grid, V x, T length) {
    if (grid.outside == Grid::kZeros) return x;
    const T period = 2 * (grid.align_corners ? length - 1 : length);
    if (grid.outside == Grid::kReflection && period > 0) {
      const T edge = grid.align_corners ? 0 : -0.5;
      const V distance = L::size_of(x - edge);
      const V rest = L::fused(floored(distance / period), L::all(-period), distance);
      x = (rest < period - rest ? rest : period - rest) + edge;
    }
    x = x > 0 ? x : V{};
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
    const auto add = [&](int neighbour, V position, V weight) __attribute__((always_inline)) {
      const V checked = position >= 0 ? (position < length ? position : L::all(-1)) : L::all(-1);
      const Pixels offset = __builtin_convertvector(checked, Pixels);
      for (int i = 0; i < count; ++i) {
        pixels[neighbour * count + i] =
            (pixels[i] + offset * pixel_step) | (pixels[i] | offset) >> 31;
        weights[neighbour * count + i] = weights[i] * weight;
      }
    };
    // The first neighbour comes last, as it overwrites what the others are made from.
    if (grid.interpolation == Grid::kCubic) {
      const V left = floored(x);
      for (int i = 4; i-- > 0;)
        add(i, confined(grid, left + T(i - 1), length), cubic_weight(x - left, i));
    } else if (const V inside = confined(grid, x, length); grid.interpolation == Grid::kLinear) {
      const V left = floored(inside);
      add(1, left + 1, inside - left);
      add(0, left, 1 - (inside - left));
    } else {
      add(0, rounded(inside), L::all(1));
    }
    count *= grid.neighbours();
  }
};

template <typename T>
void sample_by_points(const Sampling<T>& given) {
  using L = Lanes<T>;
  const Sampling<T> job = given;
  Neighbourhoods<T> around;
  int64_t offsets[16][L::kWidth];
  for (int64_t first = 0; first < job.count; first += L::kWidth) {
    const int64_t points = std::min(L::kWidth, job.count - first);
    around.locate(given, first, points);
    for (int k = 0; k < around.count; ++k) {
      for (int64_t i = 0; i < L::kWidth; ++i)
        offsets[k][i] = std::max<int32_t>(around.pixels[k][i], 0) * job.pixel_stride;
    }
    for (int64_t channel = 0; channel < job.channels; ++channel) {
      const T* const plane = job.image + channel * job.channel_stride;
      Vector<T> total{};
      for (int k = 0; k < around.count; ++k) {
        const Vector<T> x = [&]<size_t... kLane>(std::index_sequence<kLane...>)
            __attribute__((always_inline)) {
          return Vector<T>{plane[offsets[k][kLane]]...};
        }
        (std::make_index_sequence<L::kWidth>());
        const auto pixels = __builtin_convertvector(around.pixels[k], Vector<PlaceOf<T>>);
        total = L::fused(pixels < 0 ? Vector<T>{} : x, around.weights[k], total);
      }
      T* const out = job.out + channel * job.out_stride + first;
      points == L::kWidth ? L::write(total, out) : L::write_part(total, out, points);
    }
  }
}

/// A vector of channels for each sample. A kCount of zero stands for any.
template <typename T, int kCount>
RL_VECTOR_INLINE void blend_pixels(const Neighbourhoods<T>& around, const T* image,
                                   int64_t pixel_stride, T* out) {
  using L = Lanes<T>;
  static constexpr T kOutside[L::kWidth] = {};
  for (int64_t point = 0; point < L::kWidth; ++point) {
    Vector<T> total{};
    for (int k = 0; k < (kCount != 0 ? kCount : around.count); ++k) {
      const int32_t pixel = around.pixels[k][point];
      total = L::fused(L::read(pixel >= 0 ? image + pixel * pixel_stride : kOutside),
                       L::all(around.weights[k][point]), total);
    }
    L::write(total, out + point * L::kWidth);
  }
}

template <typename T>
void sample_by_channels(const Sampling<T>& given) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const Sampling<T> job = given;
  const int64_t channels = std::min(kWidth, job.channels);
  Neighbourhoods<T> around;
  alignas(64) T square[kWidth * kWidth];
  for (int64_t first = 0; first < job.count; first += kWidth) {
    const int64_t points = std::min(kWidth, job.count - first);
    around.locate(given, first, points);
    for (int64_t next = 0; next < job.channels; next += kWidth) {
      const int64_t channel = std::min(next, job.channels - channels);
      around.count == 4 ? blend_pixels<T, 4>(around, job.image + channel, job.pixel_stride, square)
                        : blend_pixels<T, 0>(around, job.image + channel, job.pixel_stride, square);
      lanes_to_lines(square, channels, points, job.out + channel * job.out_stride + first,
                     job.out_stride);
    }
  }
}

template <typename T>
void interleave_channels(const T* in, int64_t in_stride, int64_t channels, int64_t count, T* out) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const int64_t out_stride = (channels + kWidth - 1) / kWidth * kWidth;
  for (int64_t channel = 0; channel < channels; channel += kWidth) {
    lines_to_lanes(in + channel * in_stride, in_stride, std::min(kWidth, channels - channel), count,
                   out + channel, out_stride);
  }
}
