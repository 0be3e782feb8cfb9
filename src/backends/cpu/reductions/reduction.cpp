#include "backends/cpu/backend.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/reductions/folding.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Reduction;

const LineLoops& line_loops(DType dtype) {
  const ReductionLoops& loops = *kernels().reductions;
  switch (dtype) {
    case DType::kInt64: return loops.integers;
    case DType::kFloat32: return loops.floats.lines;
    case DType::kFloat64: return loops.doubles.lines;
    default: fail("computing with {} tensors is not supported", to_string(dtype));
  }
}

LineFold line_fold_for(Reduction reduction, const Tensor& input) {
  if (input.dtype() != DType::kBool || input.numel() == 0) return static_cast<LineFold>(reduction);
  return reduction == Reduction::kSum || reduction == Reduction::kMax ? LineFold::kMax
                                                                      : LineFold::kMin;
}

/// Finds the extreme among those of the parts of each line, and from that its position.
void merge_extremes(const Folding::Method& method, const Folding::Merge& merge, Folded from,
                    int64_t* out) {
  const LineShape& shape = merge.shape;
  LineBlocks::whole(shape, method.first_item)
      .for_each(kFoldWork, [&](const LineShape& block, int64_t start, int64_t place) {
        method.loop(method.fold, from.first + start * method.first_item, block,
                    {nullptr, reinterpret_cast<std::byte*>(out + place)});
      });
  const int64_t* within = as<int64_t>(from.second);
  for (int64_t outer = 0; outer < shape.outer; ++outer, within += shape.outer_stride) {
    for (int64_t i = 0; i < shape.inner; ++i, ++out)
      *out = merge.cut.start(*out) + within[*out * shape.inner + i];
  }
}

}  // namespace

const Kernel& prepare_reduction(LineFold fold, const Tensor& input, const Tensor& result,
                                Region& region) {
  const DType dtype = line_dtype(input);
  const auto item = static_cast<int64_t>(item_size(dtype));
  const FoldLoop loop = line_loops(dtype).reduce;
  const Folding& folding = region.make<Folding>(
      input, result.sizes(),
      Folding::Method{fold, loop, kernels().reductions->narrow_reduce(fold, input.dtype()), item,
                      0},
      region);
  const Staging delivery = Staging::out(result, folding.result_strides(), dtype, region);
  const LineFold later = fold > LineFold::kMax ? LineFold::kSum : fold;
  return make_kernel(region, [=, &folding](Addresses operands) {
    const Staged out(delivery, operands[1]);
    folding.run(
        operands[0], {out.data<std::byte>(), nullptr},
        [&](const Folding::Merge& merge, Folded from, Folded to) {
          LineBlocks::whole(merge.shape, item)
              .for_each(kFoldWork, [&](const LineShape& block, int64_t start, int64_t place) {
                loop(later, from.first + start * item, block, {to.first + place * item, nullptr});
              });
        });
    out.deliver();
  });
}

const Kernel& prepare(const op::Reduce& reduce, Operands inputs, const Tensor& result,
                      Region& region) {
  return prepare_reduction(line_fold_for(reduce.reduction, inputs[0]), inputs[0], result, region);
}

const Kernel& prepare(const op::ArgReduce& reduce, Operands inputs, const Tensor& result,
                      Region& region) {
  const DType dtype = line_dtype(inputs[0]);
  const Folding::Method method{static_cast<LineFold>(reduce.reduction), line_loops(dtype).locate,
                               nullptr, static_cast<int64_t>(item_size(dtype)), sizeof(int64_t)};
  const Folding& folding = region.make<Folding>(inputs[0], result.sizes(), method, region);
  const Staging delivery = Staging::out(result, folding.result_strides(), DType::kInt64, region);
  return make_kernel(region, [=, &folding](Addresses operands) {
    const Staged out(delivery, operands[1]);
    folding.run(operands[0], {nullptr, out.data<std::byte>()},
                [&](const Folding::Merge& merge, Folded from, Folded to) {
                  merge_extremes(method, merge, from, as<int64_t>(to.second));
                });
    out.deliver();
  });
}

const Kernel& prepare(const op::Scan& scan, Operands inputs, const Tensor& result, Region& region) {
  const DType dtype = line_dtype(inputs[0]);
  const auto item = static_cast<int64_t>(item_size(dtype));
  const Dims strides = contiguous_strides(result.sizes());
  const Staging values = Staging::in(inputs[0], strides, region);
  const BlockCopy widen(dtype, inputs[0]->dtype());
  const bool widens = inputs[0]->dtype() != dtype;
  const Staging delivery = Staging::out(result, strides, dtype, region);
  LineBlocks blocks = LineBlocks::whole(lines_through(result.sizes(), scan.dim), item);
  // Rows go side by side in the lanes of a vector.
  if (blocks.shape.inner == 1 && blocks.shape.outer >= 4) blocks.rows = round_up(blocks.rows, 16);
  const LineFold fold = line_fold_for(scan.reduction, inputs[0]);
  return make_kernel(region, [=, loop = line_loops(dtype).scan](Addresses operands) {
    const Staged in(values, operands[0]);
    const Staged out(delivery, operands[1]);
    blocks.for_each(kElementWork / 2, [&](const LineShape& block, int64_t start, int64_t) {
      std::byte* from = in.data<std::byte>() + start * widen.from_item;
      std::byte* to = out.data<std::byte>() + start * item;
      if (widens) widen(to, {block.outer_stride, block.length_stride, 1}, from, block);
      loop(fold, widens ? to : from, block, to);
    });
    out.deliver();
  });
}

}  // namespace rl::cpu
