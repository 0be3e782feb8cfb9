#pragma once

#include <cstdint>

#include "backends/cpu/products/product_loops.h"
#include "base/small_vector.h"

// The inner loops, built once for each instruction set. Blocking, packing and threads are
// the callers' work. Sizes and strides count floats.
namespace rl::cpu {

/// The scores of some keys, a row for each, with a query in each lane. All rows are `width` wide.
struct ScoreBlock {
  float* scores;
  int64_t keys;
  int64_t width;
  /// As in `attention_weights`. It lies as the scores do.
  const float* mask;
  bool mask_replaces;
  float scale;
  /// Lane i sees only the rows up to i plus this.
  int64_t diagonal;
  /// Of this block and all others.
  int64_t all_keys;
  /// For each lane, over the blocks so far: the greatest score, and the sum of the weights.
  float* largest;
  float* total;
  /// The weighted values of the earlier blocks, a row for each of their elements.
  float* sums;
  int64_t sum_rows;
  /// Not null for the last block. It gets one over the total, or `of_nothing` if that is zero, and
  /// the earlier sums are multiplied by it.
  float* factors;
  float of_nothing;
};

/// Each is in the header of its name, and is compiled apart.
struct ConvolutionLoops;
struct Int8Loops;
struct MapLoops;
struct ReductionLoops;
struct OrderingLoops;
struct MixingLoops;
struct PlainProductLoops;
struct FourierLoops;
struct DecompositionLoops;

struct Kernels {
  int64_t lanes;
  int64_t panel_width;

  Multiplier floats;
  /// Sets the bits of the places where one of up to kMarkedRows rows is not zero, and counts them.
  int64_t (*mark_nonzeros)(Span<const float*> rows, Ints segments, int64_t length, uint64_t* marks);
  /// Leaves softmax(scale * scores + mask) in place, but for a factor, which it returns. Where
  /// everything is masked it leaves zeros, and returns zero.
  float (*attention_weights)(float* scores, const float* mask, bool mask_replaces, float scale,
                             int64_t count);
  /// Turns a block of scores into weights, and brings what came before to the same scale.
  void (*weigh_scores)(const ScoreBlock& block);
  /// From the four gates' sums, each `width` long, updates `cell` and writes `hidden`.
  void (*lstm_cell)(const float* gates, float* cell, float* hidden, int64_t width);

  const ProductLoops* products;
  const ConvolutionLoops* convolutions;
  const Int8Loops* int8;
  const MapLoops* maps;
  const ReductionLoops* reductions;
  const OrderingLoops* ordering;
  const MixingLoops* mixing;
  const PlainProductLoops* plain_products;
  const FourierLoops* fourier;
  const DecompositionLoops* decompositions;
};

/// Those that this machine can run, from the baseline up.
SmallVector<const Kernels*, 3> supported_kernels();

const Kernels& kernels();
/// Weights packed for one table mean nothing to another.
void use_kernels(const Kernels& table);

}  // namespace rl::cpu
