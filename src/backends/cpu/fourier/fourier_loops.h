#pragma once

#include <cstdint>

#include "base/span.h"

// The loops of Fourier transforms. A tile holds one line in each lane, and each of its points is a
// vector of real parts and one of imaginary parts. Elsewhere a complex number is two T, and
// offsets and steps count T.
namespace rl::cpu {

/// A larger prime factor calls for a chirp.
inline constexpr int64_t kLargestRadix = 97;
inline constexpr int64_t kMostTileLanes = 16;

/// Joins each `radix` transforms of `span` points into one, in place.
template <typename T>
struct FourierPass {
  int64_t radix;
  int64_t span;
  /// [span - 1, radix - 1]
  const T* twiddles;
  /// For an odd radix, the roots of unity at j * k, for both from 1 to radix / 2.
  const T* roots;
};

/// The step between the half spectrum of 2 * `points` real numbers and the spectrum of the same
/// numbers taken in pairs. It has one form in both directions.
template <typename T>
struct Fold {
  int64_t points = 0;
  /// Up to points / 2. Null if there is no such step.
  const T* twiddles = nullptr;
  T weight = 1;
  /// -1 conjugates.
  T sign_before = 1;
  T sign_after = 1;
};

enum class RealEnd : uint8_t { kNeither, kInput, kResult };

template <typename T>
struct TileTransform {
  int64_t length;
  RealEnd real;
  Fold<T> fold;
  /// Of the complex transform within, and of its passes, which with a chirp are more.
  int64_t points;
  int64_t padded;
  Span<FourierPass<T>> passes;
  /// Where the passes want each point.
  const int32_t* order;
  /// Null, or Bluestein's chirp and the spectrum of the filter that goes with it.
  const T* chirp;
  const T* filter;

  /// The vector of the tile that each T of a line goes to, and the one that each comes from.
  Span<int32_t> places;
  Span<int32_t> picks;
  /// The vectors that the input does not fill.
  Span<int32_t> zeros;
  T scale;
  /// The points of a tile. A second one follows it for a chirp or a real result.
  int64_t room;
};

/// Where the lines of a tile lie.
template <typename T>
struct TileLines {
  T* data;
  /// Between the numbers of a line.
  int64_t step;
  /// 2 for complex numbers, else 1.
  int64_t parts;
  int64_t count;
  /// Whether there is one for each lane, and each begins one number after the last.
  bool fill_vectors;
  /// For an input, those past `count` repeat the last.
  int64_t offsets[kMostTileLanes];
};

/// Factors for the results of a tile: a number for each point, times a vector for each point.
template <typename T>
struct Twist {
  const T* numbers = nullptr;
  const T* vectors = nullptr;
};

template <typename T>
struct FourierLoopsOf {
  /// `from` and `to` may be the same.
  void (*transform_tile)(const TileTransform<T>& transform, const TileLines<const T>& from,
                         const TileLines<T>& to, Twist<T> twist, T* room);
  /// All but the ends of a row of at least 2 * kMostTileLanes points, in place or not.
  void (*fold_row)(const Fold<T>& fold, const T* from, T* to);
  void (*multiply_rows)(const T* left, const T* right, T* to, int64_t count);
};

struct FourierLoops {
  FourierLoopsOf<float> floats;
  FourierLoopsOf<double> doubles;
};

}  // namespace rl::cpu
