// The mean of the bilinear samples in a bin of a region, a thread for each channel of each bin.

using T = Compute<Element>;

/// A coordinate or a count of samples past this comes from no real picture.
constexpr T kFarthest = 1 << 24;

struct Arguments {
  Element* result;
  const Element* images;
  /// Contiguous.
  const Element* regions;
  Fault* fault;
  Word sizes[4];
  Word strides[4];
  Word count;
  Word down;
  Word across;
  Word samples;
  Word is_aligned;
  double scale;
};

/// The two pixels around a sample, and the weight of the second.
struct Neighbours {
  Index low;
  Index high;
  T share;
};

/// The samples of a bin along one axis.
struct Samples {
  Samples(const Arguments& a, T from, T to, Word bins, Index bin, Word pixels) : length(pixels) {
    const T shift = a.is_aligned ? 0.5 : 0;
    const T start = from - shift;
    side = (a.is_aligned ? (to - shift) - start : op::max<T>(to - start, 1)) / T(bins);
    begin = start + T(bin) * side;
    count = a.samples > 0 ? T(a.samples) : T(ceil(side));
    if (!(count > 0 && count <= kFarthest)) return;
    end = int(count);
    if (a.samples > 0 || count < 64) return;
    // Of very many, only those near the picture are visited. They are about a pixel apart.
    const auto near = [&](T place) {
      return int(op::min(op::max<T>((place - begin) / side * count, 0), count));
    };
    first = near(-16);
    end = near(T(length) + 16);
  }

  /// False if it lies outside.
  bool locate(int sample, Neighbours& found) const {
    const T at = begin + (T(sample) + T(0.5)) * side / count;
    if (!(at >= -1 && at <= T(length))) return false;
    const T inside = op::min(op::max<T>(at, 0), T(length - 1));
    const Index low = op::min(Index(inside), length - 1);
    found = {low, op::min(low + 1, length - 1), inside - T(low)};
    return true;
  }

  Index length;
  T side;
  T begin;
  T count;
  int first = 0;
  int end = 0;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_regions(const Arguments a) {
  const Index number = thread_number();
  if (number >= a.count) return;
  const Index plane = number / Index(a.across) / Index(a.down);
  const Element* region = a.regions + 5 * (plane / Index(a.sizes[1]));
  const auto edge = [&](int i) { return widen(region[i]) * T(a.scale); };
  const Samples rows(a, edge(2), edge(4), a.down, number / Index(a.across) % Index(a.down),
                     a.sizes[2]);
  const Samples columns(a, edge(1), edge(3), a.across, number % Index(a.across), a.sizes[3]);
  const Word image = narrow<Word>(widen(region[0]));
  if (image < 0 || image >= a.sizes[0]) return a.fault->raise(Fault::kIndex, image, 0, a.sizes[0]);
  if (!(op::abs(rows.count) <= kFarthest)) {
    return a.fault->raise(Fault::kIndex, narrow<Word>(edge(4)), 2, a.sizes[2]);
  }
  if (!(op::abs(columns.count) <= kFarthest)) {
    return a.fault->raise(Fault::kIndex, narrow<Word>(edge(3)), 3, a.sizes[3]);
  }
  const Element* pixels =
      a.images + Index(image * a.strides[0]) + plane % Index(a.sizes[1]) * Index(a.strides[1]);
  const auto pixel = [&](Index i, Index j) {
    return widen(pixels[i * Index(a.strides[2]) + j * Index(a.strides[3])]);
  };
  T sum = 0;
  Neighbours y;
  Neighbours x;
  for (int i = rows.first; i < rows.end; ++i) {
    if (!rows.locate(i, y)) continue;
    for (int j = columns.first; j < columns.end; ++j) {
      if (!columns.locate(j, x)) continue;
      sum +=
          (1 - y.share) * ((1 - x.share) * pixel(y.low, x.low) + x.share * pixel(y.low, x.high)) +
          y.share * ((1 - x.share) * pixel(y.high, x.low) + x.share * pixel(y.high, x.high));
    }
  }
  a.result[number] = narrow<Element>(sum / op::max<T>(rows.count * columns.count, 1));
}
