#pragma once

#include <cstdint>

#include "prims/int8.h"

// The inner loops of 8-bit layers, built once for each instruction set.
namespace rl::cpu {

/// out[r, c] = the exact sum over k of left[r, k] * right[k, c], then rounded to a float. The left
/// numbers are codes less their zero point, so they take 16 bits, and no pair of products can
/// saturate as it would in a multiplication of bytes.
struct Int8Product {
  const int16_t* const* rows;
  int64_t row_count;
  /// Where a row's segments start, from its pointer. Their length is even.
  const int64_t* segments;
  int64_t segment_count;
  int64_t segment_length;
  /// For each two values of k in turn, a panel holds a pair of weights for each of its columns.
  const int8_t* panels;
  int64_t panel_count;
  float* out;
  int64_t out_stride;
};

/// Codes are kept between `lowest` and 255. Ties round to even.
struct Rounding {
  float zero_point;
  float lowest;
  /// As in `prims::int8::Affine`.
  bool rounds_first = false;
};

struct Int8Loops {
  int64_t panel_width;
  void (*multiply)(const Int8Product& product);
  prims::int8::Range (*range)(const float* in, int64_t count);
  /// round(in * factor + zero_point)
  void (*quantize)(const float* in, float factor, Rounding rounding, uint8_t* out, int64_t count);
  /// The same, less the zero point.
  void (*quantize_centered)(const float* in, float factor, float zero_point, int16_t* out,
                            int64_t count);
  void (*dequantize)(const uint8_t* in, float zero_point, float scale, float* out, int64_t count);
  /// round((sums + offsets) * factors) + zero_point
  void (*requantize)(const float* sums, const float* offsets, const float* factors,
                     Rounding rounding, uint8_t* out, int64_t count);
  /// max(sums * factors + offsets, lowest)
  void (*rescale)(const float* sums, const float* offsets, const float* factors, float lowest,
                  float* out, int64_t count);
};

}  // namespace rl::cpu
