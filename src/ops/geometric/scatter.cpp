// torch_scatter.
#include "base/checked.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/geometric/families.h"
#include "ops/geometric/groups.h"
#include "ops/nn/support.h"
#include "ops/sparse/segments.h"

namespace rl::ops::geometric {
namespace {

Tensor delivered(const Tensor& result, const Tensor& out) {
  if (!out.defined()) return result;
  RL_CHECK(out.sizes() == result.sizes() && out.dtype() == result.dtype(),
           "expected an out like {}, but got {}", describe(result), describe(out));
  prims::copy_into(out, result);
  return out;
}

/// A vector runs along `dim`, and any other index along the first dimensions.
Tensor aligned_index(const Tensor& index, int64_t dim, const Tensor& source) {
  check_long(index, "an index");
  RL_CHECK(index.dim() <= source.dim(), "the index {} has more dimensions than {}", describe(index),
           describe(source));
  return nn::placed_at(index, index.dim() == 1 ? dim : 0, source.dim());
}

/// The last two arguments are `out` and `dim_size`.
void call_with_index(const Operator& op, const Call& call, int64_t dim, bool floors) {
  const Tensor& source = call.input(0).as_tensor();
  const Tensor index = aligned_index(call.input(1).as_tensor(), dim, source);
  RL_CHECK(is_broadcastable_to(index.sizes(), source.sizes()), "the index {} does not match {}",
           describe(index), describe(source));
  const Tensor out = Unbox<OptionalTensor>::from(call.input(call.input_count - 2));
  const Value& size = call.input(call.input_count - 1);
  const int64_t count = out.defined()         ? out.size(dim)
                        : !size.is_none()     ? size.as_int()
                        : source.numel() == 0 ? 0
                                              : checked_add(prims::item(amax(index)).to_int(), 1);
  const auto [values, positions] =
      fold_groups(fold_named(op.schema.name), source, {index, dim, count}, out, floors);
  store_folded(op, call, {delivered(values, out), positions});
}

void call_scatter(const Operator& op, const Call& call) {
  call_with_index(op, call, wrap_dim(call.input(2).as_int(), call.input(0).as_tensor().dim()),
                  true);
}

void call_segment_coo(const Operator& op, const Call& call) {
  call_with_index(op, call, call.input(1).as_tensor().dim() - 1, false);
}

/// Undefined where the row kernel cannot do it.
Tensor segments_by_kernel(Fold fold, const Tensor& source, const Tensor& offsets) {
  if (fold > Fold::kMean || offsets.dim() != 1 || offsets.numel() < 2 || source.numel() == 0 ||
      !source.is_contiguous() || prims::needs_history({source})) {
    return {};
  }
  const Tensor table = view(source, {source.size(0), -1});
  if (!sparse::has_row_kernel(table, {}, offsets)) return {};
  // The kernel's first segment starts at 0.
  const Tensor rows = fold_rows(fold, table, cat({new_zeros(offsets, {1}), offsets}),
                                prims::iota(source.size(0), source.device()), {});
  Dims sizes(source.sizes());
  sizes[0] = offsets.numel() - 1;
  return prims::clone(view(narrow(rows, 0, 1, sizes[0]), sizes));
}

void call_segment_csr(const Operator& op, const Call& call) {
  const Tensor& source = call.input(0).as_tensor();
  const Tensor& offsets = call.input(1).as_tensor();
  aligned_index(offsets, 0, source);
  const Fold fold = fold_named(op.schema.name);
  Folded folded{segments_by_kernel(fold, source, offsets), Tensor()};
  auto& [values, positions] = folded;
  if (!values.defined()) {
    folded =
        fold_segments(fold, source, offsets.dim() - 1,
                      offsets.numel() > 0 ? offsets : new_zeros(offsets, Dims(offsets.dim(), 1)));
  }
  values = delivered(values, Unbox<OptionalTensor>::from(call.input(2)));
  store_folded(op, call, folded);
}

Tensor gathered(const Tensor& source, const Tensor& index) {
  const int64_t dim = index.dim() - 1;
  const Tensor aligned = aligned_index(index, 0, source);
  Dims sizes(source.sizes());
  sizes[dim] = index.size(dim);
  if (source.numel() == 0) return new_zeros(source, sizes);
  return prims::gather(source, selectors_along(source.dim(), dim, aligned),
                       prims::NegativeIndices::kRefuse, sizes, contiguous_strides(sizes));
}

Tensor gather_coo(const Tensor& source, const Tensor& index, const OptionalTensor& out) {
  return delivered(gathered(source, index), out);
}

Tensor gather_csr(const Tensor& source, const Tensor& offsets, const OptionalTensor& out) {
  aligned_index(offsets, 0, source);
  const int64_t dim = offsets.dim() - 1;
  if (source.numel() == 0)
    return out.defined() ? Tensor(out) : gathered(source, narrow(offsets, dim, 0, 0));
  const int64_t count = source.size(dim);
  RL_CHECK(offsets.size(dim) == count + 1, "{} do not bound the {} segments of {}",
           describe(offsets), count, describe(source));
  const Tensor owners = sparse::owners_of(
      offsets,
      out.defined() ? out.size(dim) : prims::item(select(flatten(offsets), 0, -1)).to_int());
  const Tensor spread = gathered(source, minimum(owners, count - 1));
  const Tensor is_covered = nn::placed_at(lt(owners, count), 0, source.dim());
  return delivered(
      nn::finished(where(is_covered, spread, out.defined() ? Tensor(out) : new_zeros(source, {})),
                   source.dtype()),
      out);
}

}  // namespace

void declare_scatter(Registry& registry) {
  for (const std::string_view fold : {"sum", "mean", "mul", "min", "max"}) {
    const std::string_view results =
        fold == "min" || fold == "max" ? "(Tensor(a), Tensor)" : "Tensor(a)";
    registry.add(
        "torch_scatter::scatter_{0}(Tensor src, Tensor index, int dim, Tensor(a!)? out, int? "
        "dim_size) -> {1}",
        {fold, results}, call_scatter, kReplaceable);
    if (fold == "mul") continue;
    registry.add(
        "torch_scatter::segment_{0}_coo(Tensor src, Tensor index, Tensor(a!)? out, int? dim_size) "
        "-> {1}",
        {fold, results}, call_segment_coo, kReplaceable);
    registry.add(
        "torch_scatter::segment_{0}_csr(Tensor src, Tensor indptr, Tensor(a!)? out) -> {1}",
        {fold, results}, call_segment_csr, kReplaceable);
  }
  registry.add("torch_scatter::gather_coo(Tensor src, Tensor index, Tensor(a!)? out) -> Tensor(a)",
               gather_coo, kReplaceable);
  registry.add("torch_scatter::gather_csr(Tensor src, Tensor indptr, Tensor(a!)? out) -> Tensor(a)",
               gather_csr, kReplaceable);
}

}  // namespace rl::ops::geometric
