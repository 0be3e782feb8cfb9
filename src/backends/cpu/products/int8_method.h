#pragma once

#include <optional>

#include "backends/cpu/convolution/convolution.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/products/int8_loops.h"

// The ways to compute an 8-bit layer. A linear layer's rows are the pixels of a line.
namespace rl::cpu {

/// The result of a layer during a run, with a row for each pixel.
struct Int8Output {
  /// Turns a block of sums into finished results.
  void write(const Sums& sums) const;
  /// For a loop that writes codes itself, to at most `most` columns. `finish` must follow.
  CodeRows code_rows(int64_t row, int64_t count, int64_t column, int64_t most) const;
  /// Does what a plan has added to the layer.
  void finish(int64_t row, int64_t rows, int64_t column, int64_t count) const;

  const prims::int8::Settings& settings;
  ColumnTerms terms;
  std::byte* data;
  int64_t stride;
  int64_t columns;
  const prims::int8::Recoding* then;
  const uint8_t* right;
};

class Int8Method {
 public:
  /// `weights` are as `packer` has them.
  virtual void run(const float* weights, uint8_t* codes, int32_t zero_point,
                   const Int8Output& output) const = 0;

  const Packer packer;
  /// Nothing if the sums are floats. Otherwise they are those of the codes less this, and the
  /// packing ends in the total of each filter, which tells what a zero point adds.
  const std::optional<int> centre;

 protected:
  Int8Method(Packer packer, std::optional<int> centre)
      : packer(std::move(packer)), centre(centre) {}
  ~Int8Method() = default;
};

/// What a method is made from. The strides of the codes are those of images.
struct Int8Problem {
  /// Of the weight as [groups, outputs, height, width, inputs].
  WeightForm panels(const Multiplier& multiplier) const;
  /// Brings the codes to channels-last images.
  Staging channels_last(Region& region) const;

  Convolution geometry;
  Dims strides;
  const Tensor& weight;
  bool gives_codes;
};

/// Panels, and after them the total of each filter.
void repack_summed(const WeightForm& form, std::byte* weight, float* packed, bool packs);

// Each is null unless it suits.
const Int8Method* winograd_method(const Int8Problem& problem, Region& region);
const Int8Method* shallow_method(const Int8Problem& problem, Region& region);
const Int8Method* interleaved_method(const Int8Problem& problem, Region& region);
const Int8Method* float_lanes_method(const Int8Problem& problem, Region& region);
/// This one always does.
const Int8Method* direct_method(const Int8Problem& problem, Region& region);

}  // namespace rl::cpu
