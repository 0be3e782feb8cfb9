#pragma once

#include "backends/cpu/reductions/line_blocks.h"
#include "base/function_ref.h"

namespace rl::cpu {

/// Reduces any dimensions of a tensor to one or two numbers. A first pass reads it where it lies,
/// along one run of those dimensions, in blocks. Merges then reduce what that pass has left.
class Folding {
 public:
  /// Along dense lines of partial results. `cut` says which elements each stands for.
  struct Merge {
    LineShape shape;
    EvenCut cut;
  };
  using Merger = FunctionRef<void(const Merge& merge, Folded from, Folded to)>;

  struct Method {
    LineFold fold;
    FoldLoop loop;
    /// If there is one, it takes the input's own dtype, where enough elements are adjacent.
    FoldLoop narrow_loop;
    /// The bytes of the first number, and of the second or zero.
    int64_t first_item;
    int64_t second_item;
  };

  /// Along the dimensions in which `kept_sizes` differ.
  Folding(const Tensor& input, Ints kept_sizes, const Method& method, Region& region);

  /// How the results are laid out, which is in the order of the input.
  Ints result_strides() const { return result_strides_; }

  void run(std::byte* input, Folded to, Merger merger) const;

 private:
  void cut(const LineShape& shape);
  void read(std::byte* input, Folded to) const;

  Method method_;
  Staging values_;
  BlockCopy widen_;
  /// Whether a block is copied before it is read, and whether its few columns then become rows.
  bool copies_ = false;
  bool turns_ = false;
  LineBlocks blocks_{{}, 1, 1, 1};
  SmallVector<Merge, 2> merges_;
  Dims result_strides_;
};

/// The kernel of op::Reduce, for any fold.
const Kernel& prepare_reduction(LineFold fold, const Tensor& input, const Tensor& result,
                                Region& region);

/// Bools are worked on as integers.
inline DType line_dtype(const Tensor& input) {
  return input.dtype() == DType::kBool ? DType::kInt64 : compute_dtype(input.dtype());
}

/// Reading an element with vectors, in the units of parallel_for.
inline constexpr int64_t kFoldWork = 6;

}  // namespace rl::cpu
