#include <bit>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/limits.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

using prims::Combine;
using prims::NegativeIndices;
using prims::Selector;

/// So many values for one element are combined by a thread of their own.
constexpr int64_t kScatteredSegment = 1024;

/// How selectors lead from the positions of a shape into an indexed tensor.
class Addressing {
 public:
  Addressing(const Tensor& indexed, Span<Selector> selectors, NegativeIndices negatives, Ints sizes)
      : indexed_(indexed), wraps_(negatives == NegativeIndices::kWrap), steps_(sizes.size(), 0) {
    for (size_t dim = 0; dim < selectors.size(); ++dim) {
      if (selectors[dim].index.defined()) {
        const Tensor index = on_gpu(selectors[dim].index, indexed.device());
        indices_.push_back({index, broadcast_strides(index, sizes), static_cast<int64_t>(dim)});
      } else {
        steps_[selectors[dim].axis] += indexed.strides()[dim];
      }
    }
  }

  /// The strides through the indexed tensor that no index has a part in.
  const Dims& steps() const { return steps_; }

  /// Whether two positions that differ along `axis` could lead to the same element.
  bool may_collide(size_t axis) const {
    bool varies = false;
    for (const Index& index : indices_) varies |= index.strides[axis] != 0;
    return varies || steps_[axis] == 0;
  }

  /// Fills `result` with the elements at its positions, or with their offsets.
  void fetch(const Tensor& result, bool only_locates) const {
    SmallVector<Dims, 4> strides{Dims(result.strides()), steps_};
    for (const Index& index : indices_) strides.push_back(index.strides);
    Launch launch(result.device(), "gather");
    launch.type("Element", carrier_of(result.dtype()))
        .setting("kIndices", std::ssize(indices_))
        .setting("kOnlyLocates", only_locates)
        .tensors({indexed_, result});
    indices_.empty() ? launch.address(nullptr) : launch.fault();
    launch.words({wraps_}).layout("kDims", MergedDims(result.sizes(), strides));
    for (const Index& index : indices_) {
      launch.tensors({index.values})
          .words({index.dim, indexed_.size(index.dim), indexed_.stride(index.dim)});
    }
    launch.words({0, 0, 0, 0}).run(result.numel());
  }

 private:
  struct Index {
    Tensor values;
    Dims strides;
    int64_t dim;
  };

  Tensor indexed_;
  bool wraps_;
  Dims steps_;
  SmallVector<Index, 2> indices_;
};

prims::Reduction reduction_for(Combine combine) {
  switch (combine) {
    case Combine::kMultiply: return prims::Reduction::kProduct;
    case Combine::kMin: return prims::Reduction::kMin;
    case Combine::kMax: return prims::Reduction::kMax;
    default: return prims::Reduction::kSum;
  }
}

}  // namespace

void Backend::gather(const Tensor& source, Span<Selector> selectors, NegativeIndices negatives,
                     const Tensor& result) {
  Addressing(on_gpu(source, result.device()), selectors, negatives, result.sizes())
      .fetch(result, false);
}

void Backend::scatter(const Tensor& destination, Span<Selector> selectors,
                      NegativeIndices negatives, const Tensor& values, Combine combine) {
  if (values.numel() == 0) return;
  RL_CHECK(combine < Combine::kMin || !is_complex(values.dtype()), "{} tensors have no order",
           to_string(values.dtype()));
  const Device device = destination.device();
  const Tensor source = on_gpu(values, device);
  const Addressing addressing(destination, selectors, negatives, source.sizes());
  // Only the positions that could collide are sorted. Each stands for a whole slice of the others.
  Dims indexed_sizes(source.sizes());
  Dims slice_sizes(source.sizes());
  for (size_t axis = 0; axis < slice_sizes.size(); ++axis) {
    (addressing.may_collide(axis) ? slice_sizes : indexed_sizes)[axis] = 1;
  }
  const Tensor targets = scratch(device, DType::kInt64, indexed_sizes);
  addressing.fetch(targets, true);
  // So many bits tell the offsets apart, and from the -1 of a bad index.
  const auto extent =
      static_cast<uint64_t>(storage_extent(destination.sizes(), destination.strides()));
  const Sorted sorted = sort_rows(targets, targets.numel(), false, std::bit_width(extent | 1));
  const bool replaces = combine == Combine::kReplace;
  const int64_t segments = targets.numel() / kScatteredSegment;
  const int64_t slice = element_count(slice_sizes);
  // Halves round so coarsely that another order would show.
  const bool has_partials =
      segments > 1 &&
      (replaces || compute_dtype(source.dtype()) == source.dtype() || !is_floating(source.dtype()));
  const Tensor partials =
      has_partials ? scratch(device, source.dtype(), {segments, slice}) : Tensor();
  const auto launch = [&](bool makes_partials, int64_t threads) {
    Launch(device, "scatter")
        .type("Element", replaces ? carrier_of(source.dtype()) : source.dtype())
        .setting("kReplaces", replaces)
        .setting("kReduction", static_cast<int64_t>(reduction_for(combine)))
        .tensors({destination, source, sorted.keys, sorted.positions, partials})
        .words({kScatteredSegment, makes_partials})
        .layout("kIndexedDims", MergedDims(indexed_sizes, {Dims(source.strides())}, true))
        .layout("kSliceDims", MergedDims(slice_sizes, {addressing.steps(), Dims(source.strides())}))
        .run(threads);
  };
  if (has_partials) launch(true, partials.numel());
  launch(false, source.numel());
}

void Backend::nonzero(const Tensor& mask, const Tensor& result) {
  const Tensor counts = scratch(mask.device(), DType::kInt64, mask.sizes());
  prims::Expression as_count;
  as_count.input(0, DType::kBool).to(DType::kInt64);
  evaluate_on_gpu(as_count, {mask}, counts);
  const Tensor line = alias(counts, {mask.numel()}, {1});
  scan(prims::Reduction::kSum, line, 0, line);
  Dims sizes(mask.sizes());
  sizes.resize(kMaxRank, 1);
  Launch(mask.device(), "nonzero")
      .tensors({counts, result})
      .words({mask.numel(), mask.dim()})
      .words(sizes)
      .run(mask.numel());
}

}  // namespace rl::cuda
