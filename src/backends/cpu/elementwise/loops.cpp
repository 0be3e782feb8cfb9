// Elementwise formulas over operands of any strides.
#include <algorithm>

#include "backends/cpu/elementwise/scalar_loops.h"
#include "backends/cpu/elementwise/tile_program.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using TileOperands = SmallVector<TileOperand, 8>;

/// Of one element, in the units of parallel_for.
int64_t work_of(prims::Formula formula) {
  using enum prims::ScalarOp;
  int64_t steps = 1;
  for (const prims::Expression::Node& node : formula) {
    const bool is_series = (node.op >= kExp && node.op <= kSigmoid) || node.op == kAtan2;
    steps += (node.op == kPow ? 16 : is_series ? 4 : 1) * (item_size(node.dtype) >= 8 ? 2 : 1);
  }
  return kElementWork / 8 * steps;
}

TileOperand flat_operand(DType dtype, int64_t stride) {
  return {dtype, stride == 0 ? TileOperand::kNumber : TileOperand::kPacked, 0, stride};
}

class FlatLoop final : public Kernel {
 public:
  FlatLoop(prims::Formula formula, Span<TileOperand> operands, int64_t count, Region& region)
      : program_(formula, operands, count, region), count_(count), work_(work_of(formula)) {}

  void run(Addresses operands) const override {
    constexpr int64_t kTile = TileProgram::kTile;
    if (count_ <= kTile) return program_.run_flat(operands, 0, count_);
    parallel_for(ceil_div(count_, kTile), kTile * work_, [&](int64_t begin, int64_t end) {
      program_.run_flat(operands, begin * kTile, std::min(count_, end * kTile));
    });
  }

 private:
  TileProgram program_;
  int64_t count_;
  int64_t work_;
};

/// The planes of a walk, cut into tiles. Its first operand is the result.
struct Tiling {
  explicit Tiling(Walk given, int64_t most = TileProgram::kTile) : walk(std::move(given)) {
    // An input that lies the other way is read in squares, which use the whole of each cache line.
    constexpr int64_t kTransposedColumns = 32;
    int64_t widest = most;
    for (size_t i = 1; i < walk.operand_count() && widest == most; ++i) {
      if (walk.column_stride(i) < kTransposedColumns / 2) continue;
      walk.tile_for(i);
      if (walk.row_stride(i) == 1) widest = kTransposedColumns;
    }
    // A tile is several rows where they are short, so that the cost of a tile is spread over many.
    columns = std::min(walk.columns(), widest);
    rows = std::min(walk.rows(), most / columns);
    across = ceil_div(walk.columns(), columns);
    down = ceil_div(walk.rows(), rows);
    // And several planes where they are small.
    if (across * down == 1) layers = std::min(walk.layers(), most / (rows * columns));
  }

  int64_t elements() const { return layers * rows * columns; }
  int64_t layer_groups() const { return ceil_div(walk.layers(), layers); }

  TileOperand operand(size_t i, DType dtype) const {
    const int64_t down_stride = rows == 1 ? 0 : walk.row_stride(i);
    const int64_t stride = walk.column_stride(i);
    const int64_t layer_stride = layers == 1 ? 0 : walk.layer_stride(i);
    const bool is_steady =
        down == 1 ? walk.is_same_in_every_plane(i) : walk.is_same_in_every_row(i);
    TileOperand::Access access = TileOperand::kStrided;
    if (stride == 1 && (rows == 1 || (across == 1 && down_stride == columns)) &&
        (layers == 1 || layer_stride == rows * columns)) {
      access = TileOperand::kPacked;
    } else if (stride == 0 && down_stride == 0 && layer_stride == 0 && i > 0) {
      access = TileOperand::kNumber;
    } else if (across == 1 && i > 0 && is_steady && elements() <= TileProgram::kTile) {
      access = TileOperand::kSteady;
    }
    return {dtype, access, down_stride, stride, layer_stride, columns <= 4};
  }

  Walk walk;
  int64_t columns;
  int64_t rows;
  int64_t across;
  int64_t down;
  int64_t layers = 1;
};

class StridedLoop final : public Kernel {
 public:
  /// Tiles of more than the usual size are for a program that turns out to need no workspace.
  StridedLoop(prims::Formula formula, Span<Strided> operands, Walk walk, int64_t tile,
              Region& region)
      : tiling_(std::move(walk), tile),
        program_(formula, tile_operands(operands), tiling_.elements(), region),
        work_(work_of(formula) * tiling_.elements()) {
    for (const Strided& operand : operands) item_bytes_.push_back(item_size(operand.dtype));
  }

  bool needs_workspace() const { return program_.needs_workspace(); }

  void run(Addresses operands) const override {
    if (tiling_.layers > 1) {
      return parallel_for(tiling_.walk.planes() / tiling_.walk.layers() * tiling_.layer_groups(),
                          work_,
                          [&](int64_t begin, int64_t end) { run_layers(operands, begin, end); });
    }
    parallel_for(tiling_.walk.planes() * tiling_.down * tiling_.across, work_,
                 [&](int64_t begin, int64_t end) { run_tiles(operands, begin, end); });
  }

 private:
  /// The walk has the result first, and all else has it last.
  size_t in_walk(size_t operand) const {
    return operand + 1 == tiling_.walk.operand_count() ? 0 : operand + 1;
  }

  TileOperands tile_operands(Span<Strided> operands) const {
    TileOperands all;
    for (const Strided& each : operands)
      all.push_back(tiling_.operand(in_walk(all.size()), each.dtype));
    return all;
  }

  void run_layers(Addresses operands, int64_t begin, int64_t end) const {
    const auto& [walk, columns, rows, across, down, layers] = tiling_;
    const int64_t groups = tiling_.layer_groups();
    TileProgram::Run run(program_);
    SmallVector<int64_t, 16> offsets(item_bytes_.size());
    for (int64_t index = begin; index < end; ++index) {
      const int64_t first = index % groups * layers;
      walk.locate(index / groups * walk.layers() + first, offsets.data());
      for (size_t i = 0; i < item_bytes_.size(); ++i)
        run.operand(i) = operands[i] + offsets[in_walk(i)] * item_bytes_[i];
      if (index == begin) run.start(rows, columns, layers);
      run.tile(rows, columns, std::min(layers, walk.layers() - first));
    }
  }

  void run_tiles(Addresses operands, int64_t begin, int64_t end) const {
    const auto& [walk, columns, rows, across, down, layers] = tiling_;
    TileProgram::Run run(program_);
    SmallVector<int64_t, 16> offsets(item_bytes_.size());
    int64_t plane = begin == 0 ? 0 : begin / (across * down);
    int64_t row = begin == 0 ? 0 : begin / across % down * rows;
    int64_t column = begin == 0 ? 0 : begin % across * columns;
    for (int64_t index = begin; index < end; ++index) {
      if (index == begin || (row == 0 && column == 0)) walk.locate(plane, offsets.data());
      for (size_t i = 0; i < item_bytes_.size(); ++i) {
        const size_t k = in_walk(i);
        const int64_t at = offsets[k] + row * walk.row_stride(k) + column * walk.column_stride(k);
        run.operand(i) = operands[i] + at * item_bytes_[i];
      }
      if (index == begin) run.start(rows, columns);
      run.tile(std::min(rows, walk.rows() - row), std::min(columns, walk.columns() - column));
      if ((column += columns) < walk.columns()) continue;
      column = 0;
      if ((row += rows) < walk.rows()) continue;
      row = 0;
      ++plane;
    }
  }

  Tiling tiling_;
  TileProgram program_;
  int64_t work_;
  SmallVector<uint8_t, 16> item_bytes_;
};

const Kernel& prepare_strided_loop(prims::Formula formula, Span<Strided> operands, Walk walk,
                                   Region& region) {
  constexpr int64_t kLargeTile = 16 * TileProgram::kTile;
  constexpr int64_t kLongRow = 16;
  if (formula.size() == 3 && walk.columns() >= kLongRow &&
      walk.columns() * walk.rows() * walk.planes() > TileProgram::kTile) {
    const auto& direct = region.make<StridedLoop>(formula, operands, walk, kLargeTile, region);
    if (!direct.needs_workspace()) return direct;
  }
  return region.make<StridedLoop>(formula, operands, std::move(walk), TileProgram::kTile, region);
}

/// Whether the formula is an input, or a conversion of it that takes one step.
bool is_copy(prims::Formula formula) {
  return formula[0].op == prims::ScalarOp::kInput &&
         (formula.size() == 1 ||
          (formula.size() == 2 && formula[1].op == prims::ScalarOp::kConvert &&
           plane_copy(formula[1].dtype, formula[0].dtype) != nullptr));
}

/// One step on runs of floats that fill at most a tile, which is over sooner than it is compiled.
/// Null for any other formula.
const Kernel* prepare_lone_step(prims::Formula formula, Span<TileOperand> inputs,
                                const Tensor& result, Region& region) {
  const prims::Expression::Node& step = formula.back();
  const auto is_run = [&](const prims::Expression::Node& node) {
    return node.op == prims::ScalarOp::kInput && node.dtype == result.dtype() &&
           inputs[node.operands[0]].access == TileOperand::kPacked;
  };
  if (result.numel() > TileProgram::kTile || operand_count(step.op) == 0 ||
      step.op == prims::ScalarOp::kConvert ||
      (result.dtype() != DType::kFloat32 && result.dtype() != DType::kFloat64) ||
      !std::all_of(formula.begin(), formula.end() - 1, is_run))
    return nullptr;
  const size_t first = formula[step.operands[0]].operands[0];
  const size_t second = formula[step.operands[operand_count(step.op) - 1]].operands[0];
  return &make_kernel(region, [=, loop = scalar_loop(step.op, step.dtype), out = inputs.size(),
                               count = result.numel()](Addresses operands) {
    loop(operands[out], operands[first], operands[second], nullptr, count);
  });
}

}  // namespace

const Kernel& prepare_loop(prims::Formula formula, Ints sizes, Span<Strided> operands,
                           Region& region) {
  if (operands.size() == 2 && is_copy(formula))
    return prepare_plane_copies(sizes, operands[1], operands[0], region);
  SmallVector<Dims, 4> strides{operands.back().strides};
  for (const Strided& input : operands.drop_back(1)) strides.push_back(input.strides);
  Walk walk(sizes, strides);
  bool is_flat =
      walk.rows() == 1 && walk.planes() == 1 && (walk.column_stride(0) == 1 || walk.columns() == 1);
  TileOperands flat;
  for (size_t i = 1; is_flat && i < strides.size(); ++i) {
    is_flat = walk.column_stride(i) <= 1;
    flat.push_back(flat_operand(operands[i - 1].dtype, walk.column_stride(i)));
  }
  if (!is_flat) return prepare_strided_loop(formula, operands, std::move(walk), region);
  flat.push_back(flat_operand(operands.back().dtype, 1));
  return region.make<FlatLoop>(formula, flat, walk.columns(), region);
}

const Kernel& prepare(const op::Map& map, Operands inputs, const Tensor& result, Region& region) {
  if (is_copy(map.formula)) {
    const size_t source = map.formula[0].operands[0];
    const Kernel* copy = &prepare_plane_copies(
        result.sizes(), {result.dtype(), result.strides()},
        {inputs[source]->dtype(), broadcast_strides(inputs[source], result.sizes())}, region);
    if (inputs.size() == 1) return *copy;
    return make_kernel(region, [copy, source, last = inputs.size()](Addresses operands) {
      std::byte* const pair[] = {operands[source], operands[last]};
      copy->run(pair);
    });
  }
  // The commonest case needs no walk.
  TileOperands flat;
  for (const Operand input : inputs) {
    if (input->numel() != 1 && (!input->is_contiguous() || input->numel() != result.numel())) break;
    flat.push_back(flat_operand(input->dtype(), input->numel() == result.numel() ? 1 : 0));
  }
  if (flat.size() == inputs.size() && result.is_contiguous()) {
    if (const Kernel* step = prepare_lone_step(map.formula, flat, result, region)) return *step;
    flat.push_back(flat_operand(result.dtype(), 1));
    return region.make<FlatLoop>(map.formula, flat, result.numel(), region);
  }
  SmallVector<Strided, 4> operands;
  for (const Operand input : inputs)
    operands.push_back({input->dtype(), broadcast_strides(input, result.sizes())});
  operands.push_back({result.dtype(), result.strides()});
  return prepare_loop(map.formula, result.sizes(), operands, region);
}

}  // namespace rl::cpu
