#include <algorithm>
#include <cstring>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/elementwise/scalar_loops.h"
#include "backends/cpu/indexing/indexed_runs.h"
#include "backends/cpu/indexing/ordering_loops.h"
#include "backends/cpu/indexing/spaced_gather.h"
#include "backends/cpu/indexing/strands.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Combine;

template <typename Row>
void for_each_run(const RowMove& given, const Row& row) {
  const RowMove move = given;
  for (int64_t i = 0; i < move.rows; ++i) {
    row(move.to + (move.to_offsets != nullptr ? move.to_offsets[i] : i * move.to_step),
        move.from + (move.from_offsets != nullptr ? move.from_offsets[i] : i * move.from_step));
  }
}

template <size_t kBytes>
void copy_runs(const RowMove& move) {
  if (move.width == 1)
    return for_each_run(
        move, [](std::byte* to, const std::byte* from) { std::memmove(to, from, kBytes); });
  for_each_run(move, [bytes = move.width * kBytes](std::byte* to, const std::byte* from) {
    std::memmove(to, from, bytes);
  });
}

RowMover run_copier(DType dtype) {
  switch (item_size(dtype)) {
    case 1: return copy_runs<1>;
    case 2: return copy_runs<2>;
    case 4: return kernels().maps->float_rows.copy;
    case 8: return kernels().maps->double_rows.copy;
    default: return copy_runs<16>;
  }
}

/// Has runs meet those that are there: by a loop over all of them if there is one, and else by the
/// loop of the scalar primitive for each.
class RunCombiner {
 public:
  /// With `fills`, each run is one element.
  RunCombiner(DType dtype, Combine combine, bool fills) {
    using enum prims::ScalarOp;
    const RowMovers& movers =
        item_size(dtype) == 4 ? kernels().maps->float_rows : kernels().maps->double_rows;
    if (combine == Combine::kReplace) {
      all_ = fills ? movers.spread : run_copier(dtype);
    } else if (is_floating(dtype) && item_size(dtype) >= 4 && combine != Combine::kMultiply) {
      all_ = combine == Combine::kAdd   ? movers.add
             : combine == Combine::kMin ? movers.minimum
                                        : movers.maximum;
    } else {
      each_ = scalar_loop(combine == Combine::kAdd        ? kAdd
                          : combine == Combine::kMultiply ? kMul
                          : combine == Combine::kMin      ? kMin
                                                          : kMax,
                          dtype);
    }
  }

  void operator()(const RowMove& move) const {
    if (all_ != nullptr) return all_(move);
    for_each_run(move, [each = each_, width = move.width](std::byte* to, const std::byte* from) {
      each(to, to, from, nullptr, width);
    });
  }

 private:
  RowMover all_ = nullptr;
  MapKernel each_ = nullptr;
};

class GatherKernel final : public Kernel {
 public:
  GatherKernel(const op::Gather& gather, Operands inputs, const Tensor& result)
      : runs_(result, inputs[0], gather, inputs, false, false),
        spaced_(runs_.width() * item_size(result.dtype()) < kLongRunBytes
                    ? SpacedGather::of(gather, inputs, result)
                    : std::nullopt),
        copy_(run_copier(result.dtype())),
        copy_strand_(runs_.has_strands() ? strand_gatherer(result.dtype()) : nullptr),
        last_(inputs.size()) {}

  void run(Addresses operands) const override {
    if (spaced_ && spaced_->try_copy(operands)) return;
    parallel_for(runs_.count(), runs_.work(),
                 [&](int64_t begin, int64_t end) { read(operands, begin, end); });
  }

 private:
  /// Moving a run this long costs more than finding it.
  static constexpr size_t kLongRunBytes = 32;

  void read(Addresses operands, int64_t begin, int64_t end) const {
    if (copy_strand_ != nullptr) {
      return runs_.for_each_strand(operands, begin, end, [&](const IndexedRuns::Strand& strand) {
        copy_strand_(operands[last_], operands[0], strand);
      });
    }
    runs_.for_each(operands, begin, end, [&](const IndexedRuns::Batch& batch) {
      copy_({operands[last_] + batch.first, batch.step, nullptr, operands[0], 0, batch.offsets,
             batch.count, runs_.width()});
    });
  }

  IndexedRuns runs_;
  std::optional<SpacedGather> spaced_;
  RowMover copy_;
  StrandMover copy_strand_;
  size_t last_;
};

/// How many equal parts of the positions, in their order, go to places that no other part meets.
int64_t separate_parts(const op::Scatter& scatter, Ints positions) {
  const auto axes_end = scatter.axes.begin() + scatter.rank;
  int64_t parts = 1;
  for (size_t axis = 0; axis < positions.size(); ++axis) {
    if (positions[axis] != 1 && std::find(scatter.axes.begin(), axes_end, axis) == axes_end) break;
    parts *= positions[axis];
  }
  return parts;
}

/// One thread writes each place, and in order, so equal indices give the same bits on every call.
class ScatterKernel final : public Kernel {
 public:
  ScatterKernel(const op::Scatter& scatter, Operands inputs, const Tensor& result, bool fills)
      : runs_(inputs[0], result, scatter, inputs, true, fills),
        combine_(result.dtype(), scatter.combine, fills),
        combine_strand_(runs_.has_strands() ? strand_scatterer(result.dtype(), scatter.combine)
                                            : nullptr),
        last_(inputs.size()) {
    // Threads would pass the cache lines of shorter runs to and fro.
    constexpr int64_t kLeastOwnedBytes = 128;
    if (!is_dense(result)) return;
    parts_ = std::min(separate_parts(scatter, inputs[0]->sizes()), runs_.count());
    const auto item = static_cast<int64_t>(item_size(result.dtype()));
    if (parts_ == 1 && runs_.width() * item >= kLeastOwnedBytes)
      shared_bytes_ = result.numel() * item;
  }

  void run(Addresses operands) const override {
    const int64_t owners = shared_bytes_ != 0 ? threads_for(runs_.count() * runs_.work() / 4) : 1;
    if (owners > 1) {
      const int64_t share = shared_bytes_ / owners + 1;
      return run_in_parallel(owners, static_cast<int>(owners), [&](int64_t begin, int64_t end) {
        write_owned(operands, begin * share, end * share);
      });
    }
    const int64_t part = runs_.count() / parts_;
    parallel_for(parts_, part * runs_.work(),
                 [&](int64_t begin, int64_t end) { write(operands, begin * part, end * part); });
  }

 private:
  void write(Addresses operands, int64_t begin, int64_t end) const {
    if (combine_strand_ != nullptr) {
      return runs_.for_each_strand(operands, begin, end, [&](const IndexedRuns::Strand& strand) {
        combine_strand_(operands[0], operands[last_], strand);
      });
    }
    runs_.for_each(operands, begin, end, [&](const IndexedRuns::Batch& batch) {
      combine_({operands[last_], 0, batch.offsets, operands[0] + batch.first, batch.step, nullptr,
                batch.count, runs_.width()});
    });
  }

  /// Writes the runs that begin within these bytes of the destination.
  void write_owned(Addresses operands, int64_t begin, int64_t end) const {
    runs_.for_each(operands, 0, runs_.count(), [&](const IndexedRuns::Batch& batch) {
      int64_t to[IndexedRuns::kMostRuns];
      int64_t from[IndexedRuns::kMostRuns];
      int64_t count = 0;
      for (int64_t i = 0; i < batch.count; ++i) {
        to[count] = batch.offsets[i];
        from[count] = batch.first + i * batch.step;
        count += uint64_t(batch.offsets[i] - begin) < uint64_t(end - begin) ? 1 : 0;
      }
      combine_({operands[last_], 0, to, operands[0], 0, from, count, runs_.width()});
    });
  }

  IndexedRuns runs_;
  RunCombiner combine_;
  StrandMover combine_strand_;
  size_t last_;
  int64_t parts_ = 1;
  /// Not zero if each thread may take a stretch of the destination instead.
  int64_t shared_bytes_ = 0;
};

}  // namespace

const Kernel& prepare(const op::Gather& gather, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<GatherKernel>(gather, inputs, result);
}

const Kernel& prepare(const op::Scatter& scatter, Operands inputs, const Tensor& result,
                      Region& region) {
  if (inputs[0]->numel() == 0) return make_kernel(region, [](Addresses) {});
  const size_t item = item_size(result.dtype());
  const bool fills = scatter.combine == Combine::kReplace && (item == 4 || item == 8) &&
                     storage_extent(inputs[0]->sizes(), inputs[0]->strides()) == 1;
  return region.make<ScatterKernel>(scatter, inputs, result, fills);
}

void compute(const op::Nonzero&, Operands inputs, const Tensor& result) {
  constexpr int64_t kFlags = 1024;
  const OrderingLoops& loops = *kernels().ordering;
  const Tensor mask = row_major(inputs[0]);
  const auto* const flags = mask.data<uint8_t>();
  const int64_t rank = mask.dim();
  auto* out = result.data<int64_t>();
  int64_t room = result.size(0);
  int64_t positions[kFlags + kOverrun];
  Pacer pacer;
  for (int64_t start = 0, end = mask.numel(); start < end; start += kFlags) {
    const int64_t length = std::min(kFlags, end - start);
    int64_t* const found = rank == 1 && room >= length + kOverrun ? out : positions;
    const int64_t count = std::min(room, loops.find_flags(flags + start, length, start, found));
    for (int64_t dim = rank - 1; dim > 0; --dim)
      loops.divide(found, count, mask.sizes()[dim], out + dim, rank);
    for (int64_t i = 0; found != out && i < count; ++i) out[i * rank] = found[i];
    out += count * rank;
    room -= count;
    pacer.count(length);
  }
}

}  // namespace rl::cpu
