#include "backends/cpu/reductions/folding.h"

#include <optional>

#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Neighbouring dimensions that can be walked as one. In a list, the outermost comes first.
struct DimRun {
  int64_t size;
  int64_t stride;
  bool is_reduced;
};
using DimRuns = SmallVector<DimRun, 6>;

/// The dimensions that have several elements, the outermost first.
Dims order_in_memory(const Tensor& input) {
  Dims order;
  for (int64_t dim = 0; dim < input.dim(); ++dim) {
    if (input.sizes()[dim] == 1) continue;
    size_t place = order.size();
    while (place > 0 && input.strides()[order[place - 1]] < input.strides()[dim]) --place;
    order.insert_at(place, dim);
  }
  return order;
}

Dims dense_in_order(Ints sizes, Ints order) {
  Dims strides(sizes.size(), 1);
  int64_t step = 1;
  for (size_t i = order.size(); i-- > 0; step *= sizes[order[i]]) strides[order[i]] = step;
  return strides;
}

void append_run(DimRuns& runs, const DimRun& run) {
  if (!runs.empty() && runs.back().is_reduced == run.is_reduced &&
      runs.back().stride == run.size * run.stride) {
    runs.back() = {runs.back().size * run.size, run.stride, run.is_reduced};
  } else {
    runs.push_back(run);
  }
}

/// At least one is reduced.
DimRuns runs_of(Ints sizes, Ints strides, Ints kept_sizes, Ints order) {
  DimRuns runs;
  if (sizes == kept_sizes) runs.push_back({1, 0, true});
  for (const int64_t dim : order)
    append_run(runs, {sizes[dim], strides[dim], sizes[dim] != kept_sizes[dim]});
  return runs;
}

/// Unless the other runs lie unevenly.
std::optional<LineShape> lines_along_run(const DimRuns& runs, size_t chosen) {
  LineShape shape{1, runs[chosen].size, 1, 0, runs[chosen].stride};
  for (size_t i = runs.size(); --i > chosen; shape.inner *= runs[i].size) {
    if (runs[i].stride != shape.inner) return std::nullopt;
  }
  if (shape.inner == 1 && shape.length > 1 && shape.length_stride != 1) return std::nullopt;
  if (chosen > 0) shape.outer_stride = runs[chosen - 1].stride;
  for (size_t i = chosen; i-- > 0; shape.outer *= runs[i].size) {
    if (runs[i].stride != shape.outer_stride * shape.outer) return std::nullopt;
  }
  return shape;
}

/// Takes the best reduced run out of `runs`, and leaves them those of the dense partial results.
/// That is the longest, unless the innermost makes good rows.
std::optional<LineShape> take_lines(DimRuns& runs) {
  constexpr int64_t kGoodRow = 256;
  std::optional<LineShape> best;
  size_t taken = 0;
  for (size_t i = runs.size(); i-- > 0;) {
    const auto shape = runs[i].is_reduced ? lines_along_run(runs, i) : std::nullopt;
    if (!shape || (best && shape->length <= best->length)) continue;
    best = shape;
    taken = i;
    if (shape->inner == 1 && shape->length >= kGoodRow) break;
  }
  if (!best) return best;
  DimRuns rest;
  int64_t stride = best->outer * best->inner;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (i != taken) append_run(rest, {runs[i].size, stride /= runs[i].size, runs[i].is_reduced});
  }
  runs = rest;
  return best;
}

Folded folded_at(Folded start, int64_t place, const Folding::Method& method) {
  return {start.first != nullptr ? start.first + place * method.first_item : nullptr,
          start.second != nullptr ? start.second + place * method.second_item : nullptr};
}

}  // namespace

Folding::Folding(const Tensor& input, Ints kept_sizes, const Method& method, Region& region)
    : method_(method), widen_(line_dtype(input), input.dtype()) {
  const Dims order = order_in_memory(input);
  result_strides_ = dense_in_order(kept_sizes, order);
  if (input.numel() == 0) {
    blocks_ = LineBlocks::whole({1, 0, element_count(kept_sizes), 0, 0}, widen_.to_item);

    return;
  }
  DimRuns runs = runs_of(input.sizes(), input.strides(), kept_sizes, order);
  std::optional<LineShape> lines = take_lines(runs);
  if (!lines) {
    const Dims strides = dense_in_order(input.sizes(), order);
    values_ = Staging::in(input, strides, region);
    runs = runs_of(input.sizes(), strides, kept_sizes, order);
    lines = take_lines(runs);
  }
  const LineShape shape = lines.value();
  const bool is_read_narrow =
      method.narrow_loop != nullptr && (shape.inner > 1 ? shape.inner : shape.length) >= kNarrowRun;
  if (is_read_narrow) method_.loop = method.narrow_loop;
  turns_ = shape.inner > 1 && shape.inner <= 4 && shape.length >= 128;
  copies_ = turns_ || (input.dtype() != line_dtype(input) && !is_read_narrow);
  cut(shape);
  if (blocks_.along.parts > 1)
    merges_.push_back(
        {LineShape::dense(shape.outer, blocks_.along.parts, shape.inner), blocks_.along});
  for (int64_t covered = shape.length; (lines = take_lines(runs));) {
    covered *= lines->length;
    merges_.push_back({LineShape::dense(lines->outer, lines->length, lines->inner),
                       EvenCut::into(covered, lines->length)});
  }
}

void Folding::cut(const LineShape& shape) {
  // A copy stays in the nearest cache.
  const int64_t elements = copies_ ? 32768 / widen_.to_item : LineBlocks::kElements;
  const int64_t widest = kWidestLineBlock / widen_.to_item / (copies_ ? 4 : 1);
  const int64_t longest = elements / std::min(shape.inner, widest);
  blocks_ = {shape, widest, copies_ ? longest : std::max<int64_t>(longest, 256), elements};
}

void Folding::read(std::byte* input, Folded to) const {
  blocks_.for_each(kFoldWork, [&](const LineShape& block, int64_t start, int64_t place) {
    std::byte* from = input + start * widen_.from_item;
    const Folded out = folded_at(to, place, method_);
    if (!copies_) return method_.loop(method_.fold, from, block, out);
    const int64_t plane = block.length * block.inner;
    const Scratch<std::byte> copy(block.outer * plane * widen_.to_item);
    widen_(copy.data(), {plane, turns_ ? 1 : block.inner, turns_ ? block.length : 1}, from, block);
    method_.loop(method_.fold, copy.data(),
                 turns_ ? LineShape::dense(block.outer * block.inner, block.length, 1)
                        : LineShape::dense(block.outer, block.length, block.inner),
                 out);
  });
}

void Folding::run(std::byte* input, Folded to, Merger merger) const {
  // An empty input has no memory to step through.
  if (blocks_.shape.length == 0) return read(to.first, to);
  const Staged values(values_, input);
  if (merges_.empty()) return read(values.data<std::byte>(), to);
  // A merge reads one half and writes the other.
  const int64_t count = round_up(merges_[0].shape.outer * merges_[0].shape.outer_stride, 16);
  const int64_t bytes = count * (method_.first_item + method_.second_item);
  const Scratch<std::byte> room(bytes * (merges_.size() > 1 ? 2 : 1));
  const auto half = [&](size_t which) {
    std::byte* first = room.data() + which % 2 * bytes;
    return Folded{first, first + count * method_.first_item};
  };
  read(values.data<std::byte>(), half(0));
  for (size_t i = 0; i < merges_.size(); ++i)
    merger(merges_[i], half(i), i + 1 == merges_.size() ? to : half(i + 1));
}

}  // namespace rl::cpu
