#include "backends/cpu/evaluator.h"

#include <algorithm>
#include <cstring>

#include "backends/cpu/activations.h"
#include "backends/cpu/backend.h"
#include "backends/cpu/scalar_loops.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Expression;
using prims::ScalarOp;

bool is_packed(const Plane& plane, int64_t rows, int64_t columns) {
  return (plane.column_stride == 1 || columns == 1) && (plane.row_stride == columns || rows == 1);
}

Plane packed(const std::byte* data, int64_t columns) {
  return {const_cast<std::byte*>(data), columns, 1};
}

bool is_float_number(const Expression::Node& node) {
  if (node.op != ScalarOp::kConstant || compute_dtype(node.dtype) != DType::kFloat32) return false;
  float value = 0;
  std::memcpy(&value, node.constant, sizeof value);
  return !std::isnan(value);
}

int64_t buffer_bytes_for(Span<Expression::Node> nodes, int64_t most) {
  size_t widest = 1;
  for (const Expression::Node& node : nodes)
    widest = std::max(widest, item_size(compute_dtype(node.dtype)));
  return round_up(std::min(most, Evaluator::kTile) * static_cast<int64_t>(widest), kAlignment);
}

/// Whether every input is one element, or lies as the dense result does.
bool is_flat(Operands inputs, const Tensor& result) {
  return result.is_contiguous() && std::all_of(inputs.begin(), inputs.end(), [&](Operand input) {
           return input->numel() == 1 ||
                  (input->is_contiguous() && input->numel() == result.numel());
         });
}

/// The commonest expression is one step on two dense operands, which needs no tiles.
bool evaluate_one_step(Span<Expression::Node> nodes, Operands inputs, const Tensor& result) {
  if (nodes.size() != 3 || operand_count(nodes[2].op) != 2 || !result.is_contiguous() ||
      result.numel() * kElementWork >= kParallelWork) {
    return false;
  }
  const std::byte* operands[2];
  for (int i = 0; i < 2; ++i) {
    const Expression::Node& node = nodes[nodes[2].operands[i]];
    if (node.op != ScalarOp::kInput || node.dtype != compute_dtype(node.dtype)) return false;
    const Tensor& input = inputs[node.operands[0]];
    if (!input.is_contiguous() || input.numel() != result.numel()) return false;
    operands[i] = input.data();
  }
  scalar_loop(nodes[2].op, nodes[nodes[2].operands[0]].dtype)(result.data(), operands[0],
                                                              operands[1], nullptr, result.numel());
  return true;
}

void evaluate_flat(const Expression& expression, Operands inputs, const Tensor& result,
                   int64_t work) {
  const int64_t count = result.numel();
  parallel_for(
      ceil_div(count, Evaluator::kTile), Evaluator::kTile * work, [&](int64_t begin, int64_t end) {
        Evaluator evaluator(expression, count);
        SmallVector<Plane, 4> planes(inputs.size());
        for (int64_t tile = begin; tile < end; ++tile) {
          const int64_t start = tile * Evaluator::kTile;
          const auto plane = [start](const Tensor& tensor) {
            const int64_t stride = tensor.numel() == 1 ? 0 : 1;
            return Plane{tensor.data() + start * stride * item_size(tensor.dtype()), 0, stride};
          };
          for (size_t i = 0; i < inputs.size(); ++i) planes[i] = plane(inputs[i]);
          evaluator.run(planes.data(), plane(result), 1, std::min(Evaluator::kTile, count - start));
        }
      });
}

void evaluate_strided(const Expression& expression, Operands inputs, const Tensor& result,
                      int64_t work) {
  SmallVector<Operand, 4> tensors{result};
  tensors.append(inputs);
  SmallVector<Dims, 4> strides;
  for (const Operand tensor : tensors) strides.push_back(broadcast_strides(tensor, result.sizes()));
  Walk walk(result.sizes(), strides);
  // An input that lies the other way is read in squares, which use the whole of each cache line.
  constexpr int64_t kTransposedColumns = 32;
  int64_t widest = Evaluator::kTile;
  for (size_t i = 1; i < tensors.size() && widest == Evaluator::kTile; ++i) {
    if (walk.column_stride(i) < kTransposedColumns / 2) continue;
    walk.tile_for(i);
    if (walk.row_stride(i) == 1) widest = kTransposedColumns;
  }
  // A tile is several rows where they are short, so that the cost of a tile is spread over many.
  const int64_t columns = std::min(walk.columns(), widest);
  const int64_t rows = std::min(walk.rows(), Evaluator::kTile / columns);
  const int64_t across = ceil_div(walk.columns(), columns);
  const int64_t tiles = across * ceil_div(walk.rows(), rows);
  parallel_for(walk.planes() * tiles, rows * columns * work, [&](int64_t begin, int64_t end) {
    Evaluator evaluator(expression, rows * columns);
    SmallVector<int64_t, 4> offsets(tensors.size());
    SmallVector<Plane, 4> planes(tensors.size());
    for (int64_t index = begin; index < end; ++index) {
      if (index == begin || index % tiles == 0) walk.locate(index / tiles, offsets.data());
      const int64_t row = index % tiles / across * rows;
      const int64_t column = index % across * columns;
      for (size_t i = 0; i < tensors.size(); ++i) {
        const int64_t at = offsets[i] + row * walk.row_stride(i) + column * walk.column_stride(i);
        planes[i] = {tensors[i]->data() + at * item_size(tensors[i]->dtype()), walk.row_stride(i),
                     walk.column_stride(i)};
      }
      evaluator.run(planes.data() + 1, planes[0], std::min(rows, walk.rows() - row),
                    std::min(columns, walk.columns() - column));
    }
  });
}

}  // namespace

Evaluator::Evaluator(const Expression& expression, int64_t most)
    : nodes_(expression.nodes()),
      buffer_bytes_(buffer_bytes_for(nodes_, most)),
      buffers_((nodes_.size() + 1) * buffer_bytes_) {
  // The store does a final conversion of the node before it.
  const DType result = expression.result_dtype();
  if (nodes_.back().op == ScalarOp::kConvert && nodes_.back().operands[0] + 2U == nodes_.size()) {
    nodes_ = nodes_.drop_back(1);
  }
  store_ = plane_copy(result, compute_dtype(nodes_.back().dtype));
  last_writes_output_ =
      result == compute_dtype(nodes_.back().dtype) && nodes_.back().op > ScalarOp::kConvert;

  choose_steps(most);
  for (size_t i = 0; i < nodes_.size(); ++i) {
    if (steps_[i].is_needed) prepare_step(i, std::min(most, kTile));
  }
  spread_constant(nodes_.size() - 1, std::min(most, kTile));
}

void Evaluator::choose_steps(int64_t count) {
  // For fewer elements, looking takes longer than the steps that it saves.
  constexpr int64_t kFewestForActivations = 128;
  steps_.resize(nodes_.size());
  steps_.back().is_needed = true;
  for (size_t i = nodes_.size(); i-- > 0;) {
    Step& step = steps_[i];
    if (!step.is_needed || operand_count(nodes_[i].op) == 0) continue;
    const auto known = count >= kFewestForActivations ? find_activation(nodes_, i) : std::nullopt;
    if (known) step.map = known->kernel;
    // Repeating an operand spares `run` their count.
    for (int k = 0; k < 3; ++k) {
      step.operands[k] = known ? known->arguments[k % 2]
                               : nodes_[i].operands[k < operand_count(nodes_[i].op) ? k : 0];
      steps_[step.operands[k]].is_needed = true;
    }
  }
}

void Evaluator::prepare_step(size_t index, int64_t count) {
  const Expression::Node& node = nodes_[index];
  Step& step = steps_[index];
  step.values = step.buffer = buffers_.data() + (index + 1) * buffer_bytes_;
  const DType type = compute_dtype(node.dtype);
  int operands = step.map != nullptr ? 2 : operand_count(node.op);
  if (node.op == ScalarOp::kInput) {
    step.copy = plane_copy(type, node.dtype);
  } else if (node.op == ScalarOp::kConstant) {
    step.values = node.constant;
    step.is_repeated = true;
  } else if (node.op == ScalarOp::kConvert) {
    const DType from = compute_dtype(nodes_[node.operands[0]].dtype);
    if (from != node.dtype) step.copy = plane_copy(node.dtype, from);
    if (type != node.dtype) step.widen = plane_copy(type, node.dtype);
  } else if (step.map == nullptr) {
    const Expression::Node& last = nodes_[node.operands[operands - 1]];
    if (is_float_number(last)) step.map = kernels().map_kernel_with_number(node.op);
    if (step.map != nullptr) {
      --operands;
    } else {
      step.map = scalar_loop(node.op, compute_dtype(last.dtype));
    }
  }
  for (int i = 0; i < operands; ++i) spread_constant(step.operands[i], count);
}

void Evaluator::spread_constant(size_t index, int64_t count) {
  Step& step = steps_[index];
  if (nodes_[index].op != ScalarOp::kConstant || step.values == step.buffer) return;
  const DType type = compute_dtype(nodes_[index].dtype);
  plane_copy(type, type)({step.buffer, 0, 1}, {const_cast<std::byte*>(step.values), 0, 0}, 1,
                         count);
  step.values = step.buffer;
}

void Evaluator::convert(Step& step, int64_t count) {
  const Plane source = packed(steps_[step.operands[0]].values, count);
  if (step.copy == nullptr) {
    step.values = source.data;
  } else if (step.widen == nullptr) {
    step.copy(packed(step.buffer, count), source, 1, count);
  } else {
    step.copy(packed(buffers_.data(), count), source, 1, count);
    step.widen(packed(step.buffer, count), packed(buffers_.data(), count), 1, count);
  }
}

void Evaluator::run(const Plane* inputs, const Plane& out, int64_t rows, int64_t columns) {
  const int64_t count = rows * columns;
  const bool has_same_shape = rows == rows_ && columns == columns_;
  rows_ = rows;
  columns_ = columns;
  const bool in_output = last_writes_output_ && is_packed(out, rows, columns);
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Expression::Node& node = nodes_[i];
    Step& step = steps_[i];
    if (!step.is_needed || node.op == ScalarOp::kConstant) continue;
    if (node.op == ScalarOp::kInput) {
      const Plane& input = inputs[node.operands[0]];
      step.is_repeated = std::exchange(step.source, input.data) == input.data && has_same_shape;
      if (step.is_repeated) continue;
      const bool in_place =
          node.dtype == compute_dtype(node.dtype) && is_packed(input, rows, columns);
      if (!in_place) step.copy(packed(step.buffer, columns), input, rows, columns);
      step.values = in_place ? input.data : step.buffer;
      continue;
    }
    const auto& [a, b, c] = step.operands;
    const bool writes_output = in_output && i + 1 == nodes_.size();
    step.is_repeated = has_same_shape && !writes_output && steps_[a].is_repeated &&
                       steps_[b].is_repeated && steps_[c].is_repeated;
    if (step.is_repeated) continue;
    if (step.map == nullptr) {
      convert(step, count);
    } else {
      step.map(writes_output ? out.data : step.buffer, steps_[a].values, steps_[b].values,
               steps_[c].values, count);
    }
  }
  if (!in_output) store_(out, packed(steps_.back().values, columns), rows, columns);
}

void Evaluator::apply_in_place(float* data, int64_t count) {
  // One loop over the input alone, as most activations are, needs no tiles.
  const Step& last = steps_.back();
  const auto is_input = [&](uint16_t index) { return nodes_[index].op == ScalarOp::kInput; };
  if (last_writes_output_ && std::all_of(last.operands.begin(), last.operands.end(), is_input)) {
    return last.map(data, data, data, data, count);
  }
  for (int64_t start = 0; start < count; start += kTile) {
    const Plane plane{reinterpret_cast<std::byte*>(data + start), 0, 1};
    rows_ = 0;
    run(&plane, plane, 1, std::min(kTile, count - start));
  }
}

void Backend::evaluate(const Expression& expression, Operands inputs, const Tensor& result) {
  const Span<Expression::Node> nodes = expression.nodes();
  if (nodes.size() == 1 && nodes[0].op == ScalarOp::kInput) {
    const Tensor& source = inputs[nodes[0].operands[0]];
    if (source.sizes() == result.sizes()) return copy_elements(result, source);
    return copy_strided(result.sizes(), result.dtype(), result.data(), result.strides(),
                        source.data(), broadcast_strides(source, result.sizes()));
  }
  if (evaluate_one_step(nodes, inputs, result)) return;
  const int64_t work = kElementWork / 8 * static_cast<int64_t>(nodes.size() + 1);
  (is_flat(inputs, result) ? evaluate_flat : evaluate_strided)(expression, inputs, result, work);
}

}  // namespace rl::cpu
