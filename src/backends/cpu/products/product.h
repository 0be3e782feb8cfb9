#pragma once

#include "backends/cpu/elementwise/tile_program.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/products/panels.h"
#include "base/function_ref.h"
#include "prims/fused.h"

// The matrix product that linear layers, convolutions, attention and LSTMs all come to, in every
// dtype. It counts in words, as product_loops.h explains.
namespace rl::cpu {

struct PackedMatrix {
  const float* data;
  int64_t depth;
  int64_t columns;
  /// What holds `data`, if it is a constant.
  const KeptWeights* owner = nullptr;
  const Multiplier* multiplier = &kernels().floats;
};

/// The left matrix. Its rows lie on a grid, as a convolution's windows do on its input, and each is
/// some segments of one length. Its depth may be less than the right matrix's.
struct Rows {
  static Rows matrix(const float* data, int64_t count, int64_t stride, int64_t depth) {
    static constexpr int64_t kWholeRow[] = {0};
    return {data, count, count, stride, 0, count, 0, Ints(kWholeRow, 1), depth};
  }

  const float* data;
  int64_t count;
  /// Rows to a line of the grid, and to an image.
  int64_t width;
  int64_t step;
  int64_t line_stride;
  int64_t image_rows;
  int64_t image_stride;
  Ints segments;
  int64_t segment_length;
};

/// An epilogue as kernels take it: what they do in registers, and any more to be evaluated after.
struct Ending {
  /// Evaluates the rest over dense sums.
  void activate(float* sums, int64_t words) const {
    rest->apply_in_place(sums, is_double ? words / 2 : words);
  }

  Finish finish;
  const TileProgram* rest = nullptr;
  bool is_double = false;
};

/// A block of a product, in whole vectors.
struct Sums {
  const float* data;
  int64_t stride;
  int64_t row;
  int64_t rows;
  int64_t column;
  int64_t columns;
};
using Delivery = FunctionRef<void(const Sums&)>;

struct Product {
  Rows left;
  PackedMatrix right;
  float* out;
  int64_t out_stride;
  Ending ending = {};
  /// The weights of the product that follows, to be fetched during the end of this one.
  Span<float> upcoming = {};
  /// For integer sums, which have no `out`: takes each block while it is in L1.
  const Delivery* delivery = nullptr;
};

/// On the calling thread alone.
void multiply_alone(const Product& product);
/// On as many threads as it is worth. The bits are the same.
void multiply(const Product& product);

}  // namespace rl::cpu
