#pragma once

#include <cstdint>

#include "prims/mixing.h"

namespace rl::cpu {

/// The taps of each output along a dimension.
struct TapTable {
  template <typename T>
  const T* weights_of(int64_t output) const {
    return static_cast<const T*>(weights) + output * most;
  }

  const prims::Taps* taps;
  int64_t step;
  /// Of their counts. Each output has room for `most` weights.
  int64_t least;
  int64_t most;
  const void* weights;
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
  TapTable table;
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
  /// For a transposing pass over bytes, where they lie in place of `in`.
  const uint8_t* bytes;
  /// For a pass over two dimensions: the taps of one output of the outer, from `in` on.
  int64_t rows;
  int64_t row_stride;
  const T* row_weights;
};

/// Ways to do a pass, which differ in what the lanes of a vector are.
template <typename T>
struct PassLoops {
  using Loop = void (*)(const AxisPass<T>& pass);

  /// Neighbours in `inner`.
  Loop across;
  /// The same over two dimensions, for a vector of floats or more.
  Loop across_rows;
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
  /// Between `lines` of `length`, and `length` vectors that have a lane for each line.
  void (*to_lanes)(const T* in, int64_t in_stride, int64_t lines, int64_t length, T* out,
                   int64_t out_stride);
  void (*to_lines)(const T* in, int64_t lines, int64_t length, T* out, int64_t out_stride);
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
  /// A vector of them, for the pixels outside.
  const T* zeros;
  int64_t pixel_stride;
  int64_t channel_stride;
  int64_t channels;
  const T* coordinates;
  int64_t count;
  T* out;
  int64_t out_stride;
};

/// By how many channels they read at once. Each pixel has room for so many, and they are dense.
template <typename T>
struct SamplingLoops {
  void (*by_ones)(const Sampling<T>& sampling);
  void (*by_fours)(const Sampling<T>& sampling);
  void (*by_vectors)(const Sampling<T>& sampling);
  /// From in[up to four channels, count] to out[count, 4].
  void (*interleave_fours)(const T* in, int64_t in_stride, int64_t channels, int64_t count, T* out);
};

/// Consecutive bags of rows of a table.
template <typename T>
struct Bagging {
  prims::mixing::Bags bags;
  /// Of T, or for float of the narrow type that the loop is for.
  const void* table;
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

/// Stops at an index that is out of range, and returns where that is. Else null.
template <typename T>
using BagLoop = const int64_t* (*)(const Bagging<T>& bagging);

template <typename T>
struct FloatMixers {
  AxisLoops<T> axes;
  SamplingLoops<T> sampling;
  BagLoop<T> fill_bags;
  /// Adds in[rows, count] to rows of `out` whose elements are `step` apart.
  void (*add_spread)(const T* in, int64_t in_stride, int64_t rows, int64_t count, T* out,
                     int64_t out_stride, int64_t step);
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
  BagLoop<float> fill_float16_bags;
  BagLoop<float> fill_bfloat16_bags;
  /// Bytes are mixed as int32.
  AxisLoops<int32_t> bytes;
  void (*widen_bytes)(const uint8_t* in, int32_t* out, int64_t count);
  void (*narrow_to_bytes)(const int32_t* in, uint8_t* out, int64_t count);
};

}  // namespace rl::cpu
