#pragma once

#include <array>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"

namespace rl::cpu {

/// Runs an expression one tile at a time: each node is a loop over the tile, which stays in L1. An
/// operand that is dense and of its compute type is used where it lies. One thread uses an object.
class Evaluator {
 public:
  static constexpr int64_t kTile = 512;

  /// No tile will have more than `most` elements, nor more than kTile.
  Evaluator(const prims::Expression& expression, int64_t most);

  /// One tile. `inputs` are in the order of the expression's positions. One that begins where
  /// it did in the last tile must hold the same values.
  void run(const Plane* inputs, const Plane& out, int64_t rows, int64_t columns);
  /// Replaces any number of float32 elements by the expression of each.
  void apply_in_place(float* data, int64_t count);

 private:
  struct Step {
    /// The node's, or the arguments of an activation that this step computes whole.
    std::array<uint16_t, 3> operands = {};
    bool is_needed = false;
    /// Whether its values are those of the last tile, as for a row that is broadcast.
    bool is_repeated = false;
    MapKernel map = nullptr;
    /// For an input, a conversion, or the way back from a dtype that is not a compute type.
    PlaneCopy copy = nullptr;
    PlaneCopy widen = nullptr;
    std::byte* buffer = nullptr;
    /// Where the node's values are in this tile.
    const std::byte* values = nullptr;
    /// For an input: where the last tile began.
    const std::byte* source = nullptr;
  };

  /// Finds the activations, and the nodes that are needed besides them.
  void choose_steps(int64_t count);
  void prepare_step(size_t index, int64_t count);
  void convert(Step& step, int64_t count);
  /// Fills a constant's buffer, for a step that cannot take it as one number.
  void spread_constant(size_t index, int64_t count);

  Span<prims::Expression::Node> nodes_;
  int64_t buffer_bytes_;
  /// One buffer for each node, and a spare.
  Scratch<std::byte> buffers_;
  SmallVector<Step, 16> steps_;
  /// From the last step's values to the output.
  PlaneCopy store_;
  bool last_writes_output_;
  /// Of the last tile.
  int64_t rows_ = 0;
  int64_t columns_ = 0;
};

}  // namespace rl::cpu
