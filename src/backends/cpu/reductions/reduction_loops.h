#pragma once

#include <cstddef>
#include <cstdint>

#include "tensor/element.h"

namespace rl::cpu {

/// Elements as [outer, length, inner], in lines along `length`. Those of `inner` are adjacent, and
/// where that is 1, those of a line are.
struct LineShape {
  static LineShape dense(int64_t outer, int64_t length, int64_t inner) {
    return {outer, length, inner, length * inner, inner};
  }

  int64_t outer;
  int64_t length;
  int64_t inner;
  int64_t outer_stride;
  int64_t length_stride;
};

/// A loop takes no more of `inner` than fills so many bytes in the compute type.
inline constexpr int64_t kWidestLineBlock = 4096;

inline constexpr int64_t kNarrowRun = 64;

/// The first four are those of prims::Reduction.
enum class LineFold : uint8_t { kSum, kProduct, kMin, kMax, kSumOfSizes, kSumOfSquares };

/// One or two numbers for each line, dense as [outer, inner].
struct Folded {
  std::byte* first;
  std::byte* second;
};
using FoldLoop = void (*)(LineFold fold, const std::byte* from, const LineShape& shape, Folded to);

/// For a compute type.
struct LineLoops {
  FoldLoop reduce;
  /// The extreme, unless its place is null, and its first position.
  FoldLoop locate;
  /// The result has the strides of the input.
  void (*scan)(LineFold fold, const std::byte* from, const LineShape& shape, std::byte* to);
};

/// Dense rows, which take turns at being each of the groups. A row has so many channels of equal
/// length. The weight and the bias, which may be null, have a number for each channel of each
/// group.
template <typename T>
struct RowNorm {
  const T* weight;
  const T* bias;
  int64_t width;
  int64_t groups;
  int64_t channels;
  double epsilon;
  bool centres;
};

/// (x - mean) * factor + bias, with a number of each kind for each column of dense rows.
template <typename T>
struct ColumnScaling {
  const T* means;
  const T* factors;
  const T* biases;
  int64_t width;
};

enum class Metric : uint8_t { kSumOfSizes, kEuclidean, kLargestSize };

/// From each of some dense points to each of some others.
template <typename T>
struct PointPairs {
  const T* points;
  int64_t count;
  const T* others;
  int64_t other_count;
  int64_t dimensions;
  T* out;
  int64_t out_stride;
};

/// `distances` packs the others in its room, as if their count were a multiple of this. Without
/// room it goes pair by pair, for which points must have kLongPoint dimensions.
inline constexpr int64_t kPointsInPanel = 64;
inline constexpr int64_t kLongPoint = 32;

template <typename T>
struct FloatLineLoops {
  LineLoops lines;
  /// The mean, and the sum of squared deviations from it, in float64.
  FoldLoop moments;
  /// The result has the strides of the input, and rows are dense.
  void (*softmax)(const T* from, const LineShape& shape, T* to, bool logarithm);
  void (*normalize)(const RowNorm<T>& norm, const T* from, int64_t begin, int64_t end, T* to);
  void (*scale_columns)(const ColumnScaling<T>& by, const T* from, int64_t rows, T* to);
  void (*distances)(Metric metric, const PointPairs<T>& pairs, T* room);
};

struct ReductionLoops {
  template <typename T>
  const FloatLineLoops<T>& of() const {
    if constexpr (std::is_same_v<T, float>) {
      return floats;
    } else {
      return doubles;
    }
  }

  FloatLineLoops<float> floats;
  FloatLineLoops<double> doubles;
  LineLoops integers;
  /// Reduces a narrow dtype as it is, where kNarrowRun elements are adjacent. Null if it must be
  /// widened first.
  FoldLoop (*narrow_reduce)(LineFold fold, DType dtype);
};

}  // namespace rl::cpu
