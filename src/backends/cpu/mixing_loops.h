#pragma once

#include <cstdint>

#include "prims/mixing.h"

namespace rl::cpu {

/// The taps of each output along a dimension.
template <typename T>
struct TapTable {
  const prims::Taps* taps;
  int64_t step;
  /// The greatest count. Each output has room for so many weights.
  int64_t most;
  const T* weights;
  /// Of weights that are integers.
  int fraction_bits;
  /// These outputs have equally many taps, and each begins `stride` after the one before it.
  int64_t regular_begin;
  int64_t regular_end;
  int64_t stride;
  /// How far the place of a maximum moves with one position.
  int64_t place_step;
};

/// From in[lines, length, inner] to out[lines, end - begin, inner]. Each line is dense.
template <typename T>
struct AxisPass {
  TapTable<T> table;
  int64_t lines;
  int64_t inner;
  /// The position of a line's first input.
  int64_t origin;
  int64_t length;
  int64_t begin;
  int64_t end;
  const T* in;
  int64_t in_stride;
  T* out;
  int64_t out_stride;
  /// The places of maxima lie as their values do, as integers of the same size. Null for zeros.
  const T* in_places;
  T* out_places;
  /// For a transposing pass: a vector for each input and output of a line, and for each place.
  T* room;
};

/// Three ways to do a pass, which differ in what the lanes of a vector are.
template <typename T>
struct PassLoops {
  using Loop = void (*)(const AxisPass<T>& pass);

  /// Neighbours in `inner`.
  Loop across;
  /// Lines.
  Loop transposing;
  /// Regular outputs, or else the taps of one output. It takes any pass, if need be without lanes.
  Loop along;
};

template <typename T>
struct AxisLoops {
  PassLoops<T> weighted;
  PassLoops<T> maximum;
  /// The rest are for floats.
  PassLoops<T> sum;
  PassLoops<T> arg_max;
  /// By `factor`, times each of `divisors` unless that is null.
  void (*divide)(T* sums, const T* divisors, T factor, int64_t count);
  void (*widen_places)(const T* places, int64_t* out, int64_t count);
};

/// Some samples of one image.
template <typename T>
struct Sampling {
  prims::mixing::Grid grid;
  int rank;
  /// The innermost first, as the coordinates are.
  int32_t lengths[3];
  const T* image;
  int64_t pixel_stride;
  int64_t channel_stride;
  int64_t channels;
  const T* coordinates;
  int64_t count;
  T* out;
  int64_t out_stride;
};

template <typename T>
struct SamplingLoops {
  void (*by_points)(const Sampling<T>& sampling);
  /// The channels are dense, and each pixel has room for a vector at least.
  void (*by_channels)(const Sampling<T>& sampling);
  /// For that, in[channels, count] becomes out[count, channels in whole vectors].
  void (*interleave)(const T* in, int64_t in_stride, int64_t channels, int64_t count, T* out);
};

/// Consecutive bags of rows of a table.
template <typename T>
struct Bagging {
  prims::mixing::Bags bags;
  const T* table;
  int64_t entries;
  int64_t width;
  int64_t row_stride;
  const int64_t* indices;
  int64_t index_count;
  /// Null for ones.
  const T* weights;
  /// Of all the bags. They are in order and among the indices.
  const int64_t* offsets;
  int64_t offset_count;
  int64_t begin;
  int64_t end;
  T* out;
};

template <typename T>
struct FloatMixers {
  AxisLoops<T> axes;
  SamplingLoops<T> sampling;
  /// Stops at an index that is out of range, and returns where that is. Else null.
  const int64_t* (*fill_bags)(const Bagging<T>& bagging);
};

struct MixingLoops {
  template <typename T>
  const FloatMixers<T>& of() const {
    if constexpr (std::is_same_v<T, float>) {
      return floats;
    } else {
      return doubles;
    }
  }

  int64_t vector_bytes;
  FloatMixers<float> floats;
  FloatMixers<double> doubles;
  /// Bytes are mixed as int32.
  AxisLoops<int32_t> bytes;
  void (*widen_bytes)(const uint8_t* in, int32_t* out, int64_t count);
  void (*narrow_to_bytes)(const int32_t* in, uint8_t* out, int64_t count);
};

}  // namespace rl::cpu
