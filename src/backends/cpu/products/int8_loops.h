#pragma once

#include <cstdint>

#include "backends/cpu/products/product_loops.h"
#include "prims/int8.h"

// The inner loops of 8-bit layers, built once for each instruction set.
namespace rl::cpu {

/// What turns the sums of each column into its results. They may be read in whole vectors.
struct ColumnTerms {
  ColumnTerms from(int64_t column) const {
    return {corrections != nullptr ? corrections + column : nullptr, offsets + column,
            factors + column};
  }

  /// Null if the sums are floats. Otherwise they are 32-bit integers, to which these are added.
  const uint32_t* corrections;
  const float* offsets;
  const float* factors;
};

/// A block of exact sums.
struct Rescaling {
  const float* sums;
  int64_t stride;
  int64_t rows;
  int64_t columns;
  ColumnTerms terms;
};

/// Codes are kept between `lowest` and 255. Ties round to even.
struct Rounding {
  float zero_point;
  float lowest;
  /// As in `prims::int8::Affine`.
  bool rounds_first = false;
};

/// Rows of a layer's codes, for a loop that requantizes its sums in registers.
struct CodeRows {
  uint8_t* data;
  int64_t stride;
  int64_t count;
  int64_t columns;
  ColumnTerms terms;
  Rounding rounding;
};

/// Codes are *small* if no two that share half a word add up to more than this. The sum of their
/// products with two weights then fits 16 bits.
inline constexpr int16_t kMostSmallPair = 256;

/// A product that is taken to its full depth at once. It has at least kLeastRows rows.
struct ShallowProduct {
  static constexpr int64_t kLeastRows = 4;

  /// A row is some segments of whole words, which may begin at any byte.
  const uint8_t* left;
  int64_t step;
  Ints segments;
  int64_t segment_words;
  /// As in BlockProduct.
  const float* panels;
  /// Whether each panel fetches the one after it.
  bool fetches;
};

/// Part of a row of a depthwise convolution. A word holds one channel of four lines, and the
/// channels fill at least a vector.
struct InterleavedTaps {
  /// Whole tiles of so many pixels are read.
  static constexpr int64_t kTilePixels = 8;

  const float* pixels;
  int64_t step;
  /// Where each lies from a pixel's first. The weights are [tap, channel].
  Ints taps;
  const float* weights;
  bool are_small;
};

/// Winograd's F(4x4, 3x3) in integers. A patch of 6x6 codes, less kCentre, and a filter each become
/// 36 numbers of 16 bits. Their products give 576 times the sums of a tile, modulo 2^32, from which
/// sums of 26 bits come back exactly.
namespace patches {

inline constexpr int64_t kPoints = 36;
inline constexpr int kCentre = 128;
inline constexpr int64_t kMostChannels = ((1 << 25) - 1) / (9 * 128 * kCentre);

/// For each point, of [patch, point, depth] with [point, depth, columns], to
/// [patch, point, columns]. The depth counts pairs, and the columns fill whole vectors of at most
/// one panel. Patches are taken in twos.
struct Product {
  const float* left;
  const float* weights;
  float* out;
  int64_t count;
  int64_t depth;
  int64_t columns;
};

}  // namespace patches

/// The loops that take the dot product of four bytes.
struct ByteDotLoops {
  Multiplier multiplier;
  void (*shallow)(const ShallowProduct& product, const CodeRows& out);
  /// Writes whole multiples of four vectors, and says whether they are small. It and the next are
  /// null where no instruction multiplies bytes.
  bool (*interleave)(const uint8_t* const* four_lines, int64_t count, float* words);
  void (*depthwise)(const InterleavedTaps& input, const CodeRows& out);
  /// Null where 16-bit products are too slow beside those of bytes.
  void (*multiply_patches)(const patches::Product& product);
};

/// Rows of codes, with their strides. The result may be one of the operands.
struct RecodedBlock {
  const uint8_t* left;
  int64_t left_stride;
  const uint8_t* right;
  int64_t right_stride;
  uint8_t* out;
  int64_t out_stride;
  int64_t rows;
  int64_t columns;
};

/// out[r, c] = the greatest of in[r * step + t * tap_step + c], for each t below `taps`, or 0.
struct CodeMaxima {
  const uint8_t* in;
  int64_t step;
  int64_t taps;
  int64_t tap_step;
  uint8_t* out;
  int64_t out_stride;
  int64_t rows;
  int64_t columns;
};

/// One pixel's channels: (the sum over a window - surplus) / divisor, as codes.
struct WindowMean {
  const uint8_t* in;
  int64_t lines;
  int64_t line_stride;
  int64_t pixels;
  int64_t channels;
  float surplus;
  float divisor;
  Rounding rounding;
  uint8_t* out;
};

/// Packed float rows times some outputs of a weight that is stored as codes.
struct CodedBlock {
  const float* left;
  int64_t rows;
  int64_t depth;
  const uint8_t* codes;
  int64_t columns;
  const void* scales;
  float* out;
  /// Also the outputs between two groups' scales.
  int64_t out_stride;
  /// The rest is for codes of four bits, whose scales come in pairs with their offsets.
  int64_t group = 0;
  /// Of each row's elements in each group.
  const float* group_sums = nullptr;
  bool has_bfloat_scales = false;
};

struct Int8Loops {
  /// With the processor's instruction for them, or else `split_dots`.
  const ByteDotLoops& (*dots)();
  const ByteDotLoops* split_dots;
  prims::int8::Range (*range)(const float* in, int64_t count);
  /// round(in * factor + zero_point)
  void (*quantize)(const float* in, float factor, Rounding rounding, uint8_t* out, int64_t count);
  void (*dequantize)(const uint8_t* in, float zero_point, float scale, float* out, int64_t count);
  /// round((sums + offsets) * factors) + zero_point
  void (*requantize)(const Rescaling& block, Rounding rounding, uint8_t* out, int64_t stride);
  /// max(sums * factors + offsets, lowest)
  void (*rescale)(const Rescaling& block, float lowest, float* out, int64_t stride);
  void (*recode)(const prims::int8::Recoding& recoding, const RecodedBlock& block);
  void (*maxima)(const CodeMaxima& block);
  void (*mean)(const WindowMean& window);
  /// From 36 pixels to [point, channel]. The channels fill at least a vector of 16-bit lanes.
  void (*transform_patch)(const uint8_t* const* pixels, int64_t channels, int16_t* out);
  /// From one patch's products to so many lines of a tile, of which `out` is the first.
  void (*finish_patch)(const float* products, const CodeRows& out, int64_t lines,
                       int64_t line_stride);
  void (*multiply_by_bytes)(const CodedBlock& block);
  void (*multiply_by_nibbles)(const CodedBlock& block);
};

inline Rounding rounding_for(prims::int8::Affine affine, bool relu) {
  const auto zero_point = static_cast<float>(affine.zero_point);
  return {zero_point, relu ? zero_point : 0, affine.rounds_first};
}

}  // namespace rl::cpu
