#pragma once

#include "backends/cpu/kernels.h"
#include "backends/cpu/packed_weights.h"
#include "backends/cpu/tile_program.h"
#include "base/function_ref.h"
#include "prims/fused.h"

// The float32 matrix product that linear layers, convolutions, attention and LSTMs all come to.
namespace rl::cpu {

/// The floats that a [depth, columns] matrix takes as panels.
int64_t packed_size(int64_t depth, int64_t columns);
/// Of the panel that begins at `column`.
int64_t panel_width_at(int64_t column, int64_t columns);

/// Packs the matrix whose element (k, c) is from[k * depth_stride + c * column_stride].
void pack_panels(const float* from, int64_t depth_stride, int64_t column_stride, int64_t depth,
                 int64_t columns, float* to);

/// For a weight seen as [groups, columns, depth...]: one such matrix for each group.
Packer panel_packer(const Tensor& weight, Dims sizes, Dims strides);

struct PackedMatrix {
  const float* data;
  int64_t depth;
  int64_t columns;
  /// What holds `data`, if it is a constant.
  const KeptWeights* owner = nullptr;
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
  Finish finish;
  const TileProgram* rest = nullptr;
};

/// That of a linear layer or a convolution, but for its addresses.
class Epilogue {
 public:
  /// `inputs` are the operation's. The sums have the dense `strides`.
  Epilogue(prims::Formula activation, Operands inputs, Ints strides, Region& region);

  /// For the length of a run.
  struct Bound {
    Bound(const Epilogue& epilogue, Addresses operands);

    Staged bias;
    Staged residual;
    Ending ending;
  };

 private:
  Staging bias_;
  Staging residual_;
  Ending ending_;
};

struct Product {
  Rows left;
  PackedMatrix right;
  float* out;
  int64_t out_stride;
  Ending ending = {};
  /// Only the first so many columns, if not negative. It must end a panel or the matrix.
  int64_t columns = -1;
  /// The weights of the product that follows, to be fetched during the end of this one.
  const float* upcoming = nullptr;
};

/// On the calling thread alone.
void multiply_alone(const Product& product);
/// On as many threads as it is worth. The bits are the same.
void multiply(const Product& product);

}  // namespace rl::cpu
