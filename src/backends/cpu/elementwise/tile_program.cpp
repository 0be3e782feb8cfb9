#include "backends/cpu/elementwise/tile_program.h"

#include <algorithm>

namespace rl::cpu {

TileProgram::Run::Run(const TileProgram& program)
    : program_(program),
      large_(program.workspace_bytes_ > kLocalBytes ? program.workspace_bytes_ : 0),
      bases_(kFirstOperand + program.operands_.size()) {
  bases_[kWorkspace] = large_.data() != nullptr ? large_.data() : local_;
  bases_[kConstants] = program.constants_;
}

void TileProgram::Run::execute(Span<Step> steps, int64_t rows, int64_t columns,
                               int64_t layers) const {
  const int64_t elements = layers * rows * columns;
  for (const Step& step : steps) {
    const int64_t count = step.is_single ? 1 : elements;
    if (step.kind == Step::kMap) [[likely]] {
      step.map(at(step.out), at(step.in[0]), at(step.in[1]), at(step.in[2]), count);
    } else if (step.kind == Step::kChain) {
      step.chain(at(step.out), {program_.links_.data() + step.first_link, step.link_count},
                 bases_.data(), count);
    } else if (step.kind <= Step::kSpread) {
      step.copy({at(step.out), 0, 1}, {at(step.in[0]), 0, step.kind == Step::kConvert ? 1 : 0}, 1,
                count);
    } else if (step.kind == Step::kMapRows) {
      execute_by_rows(step, rows, columns, layers);
    } else {
      execute_by_planes(step, rows, columns, layers);
    }
  }
}

void TileProgram::Run::execute_by_rows(const Step& step, int64_t rows, int64_t columns,
                                       int64_t layers) const {
  const auto rows_at = [&](Place place, bool is_single) -> RowMap::Rows {
    if (is_single) return {at(place), 0, 0};
    if (place.base < kFirstOperand) return {at(place), columns, rows * columns};
    const TileOperand& operand = program_.operands_[place.base - kFirstOperand];
    return {at(place), operand.row_stride, operand.layer_stride};
  };
  step.map_rows({rows_at(step.out, false), rows_at(step.in[0], (step.singles & 1) != 0),
                 rows_at(step.in[1], (step.singles & 2) != 0), layers, rows, columns});
}

void TileProgram::Run::execute_by_planes(const Step& step, int64_t rows, int64_t columns,
                                         int64_t layers) const {
  const Place place = step.kind == Step::kLoad ? step.in[0] : step.out;
  const TileOperand& operand = program_.operands_[place.base - kFirstOperand];
  if (operand.layer_stride == rows * operand.row_stride) rows *= std::exchange(layers, 1);
  for (int64_t layer = 0; layer < layers; ++layer) {
    const Plane plane{at(place) + layer * operand.layer_stride * item_size(operand.dtype),
                      operand.row_stride, operand.column_stride};
    const int64_t done = layer * rows * columns * step.item_bytes;
    if (step.kind == Step::kLoad) {
      step.copy({at(step.out) + done, columns, 1}, plane, rows, columns);
    } else if (step.kind == Step::kStore) {
      step.copy(plane, {at(step.in[0]) + done, columns, 1}, rows, columns);
    } else {
      step.copy(plane, {at(step.in[0]), 0, 0}, rows, columns);
    }
  }
}

void TileProgram::run_flat(Addresses operands, int64_t begin, int64_t end) const {
  // One step from the operands to the result needs no tiles.
  const int64_t tile = prologue_.empty() && body_.size() == 1 ? end - begin : flat_tile_;
  Run run(*this);
  for (int64_t start = begin; start < end; start += tile) {
    for (size_t i = 0; i < operands_.size(); ++i) {
      run.operand(i) =
          operands[i] + start * operands_[i].column_stride * item_size(operands_[i].dtype);
    }
    const int64_t count = std::min(tile, end - start);
    if (start == begin && !prologue_.empty()) run.start(1, count);
    run.tile(1, count);
  }
}

void TileProgram::apply_in_place(float* data, int64_t count) const {
  // One loop over the input alone, as most activations are, needs no tiles.
  if (workspace_bytes_ == 0 && body_.size() == 1 && body_[0].kind == Step::kMap &&
      body_[0].in[0].base != kConstants && body_[0].in[1].base != kConstants) {
    return body_[0].map(data, data, data, data, count);
  }
  std::byte* const operands[] = {reinterpret_cast<std::byte*>(data),
                                 reinterpret_cast<std::byte*>(data)};
  run_flat(operands, 0, count);
}

}  // namespace rl::cpu
