#pragma once

#include <cstdint>

#include "backends/cpu/products/product_loops.h"
#include "prims/int8.h"

// The inner loops of 8-bit layers, built once for each instruction set.
namespace rl::cpu {

/// A block of exact sums, with terms for each of its columns.
struct Rescaling {
  /// If there are corrections, these are 32-bit integers to which those are first added.
  const float* sums;
  int64_t stride;
  int64_t rows;
  int64_t columns;
  const uint32_t* corrections;
  const float* offsets;
  const float* factors;
};

/// Codes are kept between `lowest` and 255. Ties round to even.
struct Rounding {
  float zero_point;
  float lowest;
  /// As in `prims::int8::Affine`.
  bool rounds_first = false;
};

struct Int8Loops {
  Multiplier pairs;
  /// Null unless the processor has the instruction.
  const Multiplier* (*quads)();
  prims::int8::Range (*range)(const float* in, int64_t count);
  /// round(in * factor + zero_point)
  void (*quantize)(const float* in, float factor, Rounding rounding, uint8_t* out, int64_t count);
  void (*dequantize)(const uint8_t* in, float zero_point, float scale, float* out, int64_t count);
  /// round((sums + offsets) * factors) + zero_point
  void (*requantize)(const Rescaling& block, Rounding rounding, uint8_t* out, int64_t stride);
  /// max(sums * factors + offsets, lowest)
  void (*rescale)(const Rescaling& block, float lowest, float* out, int64_t stride);
};

}  // namespace rl::cpu
