#include <algorithm>
#include <limits>

#include "base/pooled.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/indexing.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/indexing.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "prims/reduction.h"

namespace rl::ops::nn {
namespace {

using prims::Combine;
using prims::Selector;

Tensor as_positions(const Tensor& indices, std::string_view what) {
  RL_CHECK(indices.dtype() == DType::kInt64 || indices.dtype() == DType::kInt32,
           "the {} of an embedding must be int64 (Long) or int32 (Int), not {}", what,
           to_string(indices.dtype()));
  return prims::convert_element_type(indices, DType::kInt64);
}

void check_table(const Tensor& weight) {
  RL_CHECK(weight.dim() == 2, "an embedding's weight must be 2-D, but is {}", describe(weight));
}

Tensor look_up(const Tensor& weight, const Tensor& indices) {
  check_table(weight);
  return take_along(weight, 0, as_positions(indices, "indices"));
}

/// Combines row i of `rows` into row places[i] of `table`.
void scatter_rows(const Tensor& table, const Tensor& places, const Tensor& rows, Combine combine) {
  prims::scatter_into(table, {Selector::by(unsqueeze(places, 1)), Selector::along(1)},
                      prims::NegativeIndices::kRefuse, rows, combine);
}

/// Rows that were looked up, whose gradient is zero for the `padding` entry and, `by_frequency`,
/// divided by how often their entry comes.
Tensor with_gradient_options(const Tensor& rows, const Tensor& ids, int64_t entries,
                             int64_t padding, bool by_frequency) {
  if (!prims::needs_history({rows}) || (padding < 0 && !by_frequency)) return rows;
  Tensor counts = prims::full({ids.numel(), 1}, 1, DType::kInt64, ids.device());
  if (by_frequency) {
    const Tensor totals = prims::full({entries, 1}, 0, DType::kInt64, ids.device());
    scatter_rows(totals, flatten(ids), counts, Combine::kAdd);
    counts = take_along(totals, 0, flatten(ids));
  }
  const auto rule = [padding](const Tensor& gradient, size_t, Span<Tensor> saved) {
    const auto share = [&](Term g, Term id, Term count) {
      return select(equal(id, padding), g.constant(0), g / count.to(compute_dtype(g.dtype())))
          .to(g.dtype());
    };
    return prims::map(share, gradient, saved[0], view(saved[1], saved[0].sizes()));
  };
  return prims::with_derivative(rows, {rows}, {rule, {unsqueeze(ids, -1), counts}});
}

Tensor embedding(const Tensor& weight, const Tensor& indices, int64_t padding, bool by_frequency,
                 bool /*sparse*/) {
  const Tensor ids = as_positions(indices, "indices");
  const Tensor rows = look_up(weight, ids);
  return with_gradient_options(rows, ids, weight.size(0), padding, by_frequency);
}

Tensor embedding_renorm(const Tensor& weight, const Tensor& indices, double max_norm,
                        double order) {
  const Tensor used = prims::map([&](Term i) { return select(i < 0, i + weight.size(0), i); },
                                 as_positions(flatten(indices), "indices"));
  const Tensor rows = look_up(weight, used);
  const auto shrink = [&](Term x, Term norm) {
    return select(norm > max_norm, x * (max_norm / (norm + 1e-7)), x).to(x.dtype());
  };
  scatter_rows(weight, used, prims::map(shrink, rows, vector_norm(rows, order, {1}, true)),
               Combine::kReplace);
  return weight;
}

using prims::mixing::Bags;
/// The bags, the bag of each index, the size of each bag, and where the maxima came from.
using BagResults = std::tuple<Tensor, Tensor, Tensor, Tensor>;

/// For each of `count` indices, the bag that it falls in. Those past the last offset of
/// `include_last_offset` fall in a further bag.
Tensor bag_of_each(const Tensor& offsets, int64_t count) {
  if (offsets.has_data()) {
    const PooledVector<int64_t> starts = prims::to_ints(offsets);
    RL_CHECK(starts.empty() || (starts.front() == 0 && starts.back() <= count &&
                                std::is_sorted(starts.begin(), starts.end())),
             "offsets must start at 0, must not decrease, and must not pass the {} indices", count);
  }
  const Tensor marks = prims::full({count + 1, 1}, 0, DType::kInt64, offsets.device());
  scatter_rows(marks, offsets,
               prims::full({offsets.numel(), 1}, 1, DType::kInt64, offsets.device()),
               Combine::kAdd);
  const Tensor begun = prims::scan(prims::Reduction::kSum, narrow(flatten(marks), 0, 0, count), 0);
  return prims::map([](Term n) { return maximum(n - 1, 0); }, begun);
}

/// `rows` has one for each index.
BagResults collect_bags(const Tensor& rows, const Tensor& ids, const Tensor& offsets,
                        const Bags& rule, DType dtype) {
  const int64_t bags = rule.count;
  const Tensor bag = bag_of_each(offsets, ids.numel());
  // Padding goes to a spare bag, which is then cut off.
  const Tensor places = prims::map(
      [&](Term id, Term own) { return select(equal(id, rule.skipped), own.constant(bags), own); },
      ids, bag);
  const auto collect = [&](const Tensor& values, const Scalar& start, Combine combine) {
    Tensor table = prims::full({bags + 1, values.size(1)}, start, values.dtype(), ids.device());
    scatter_rows(table, places, values, combine);
    return table;
  };
  const Tensor sizes =
      collect(prims::full({ids.numel(), 1}, 1, DType::kInt64, ids.device()), 0, Combine::kAdd);
  const Tensor totals = rule.mode == Bags::kMax
                            ? collect(rows, -std::numeric_limits<double>::infinity(), Combine::kMax)
                            : collect(rows, 0, Combine::kAdd);
  Tensor sources = flatten(sizes);
  if (rule.mode == Bags::kMax) {
    const auto if_largest = [](Term x, Term top, Term id) {
      return select(equal(x, top), id, id.constant(0));
    };
    sources =
        collect(prims::map(if_largest, rows, take_along(totals, 0, places), unsqueeze(ids, 1)), 0,
                Combine::kMax);
  }
  const auto conclude = [&](Term total, Term size) {
    return select(size > 0, rule.mode == Bags::kMean ? total / size.to(total.dtype()) : total,
                  total.constant(0));
  };
  const auto kept = [&](const Tensor& table, DType type) {
    return prims::copy(narrow(table, 0, 0, bags), type, table.strides());
  };
  return {kept(finished(prims::map(conclude, totals, sizes), totals.dtype()), dtype), bag,
          kept(flatten(sizes), DType::kInt64), kept(sources, DType::kInt64)};
}

BagResults bags_by_kernel(const Tensor& weight, const Tensor& ids, const Tensor& offsets,
                          const Tensor& sample_weights, Bags rule) {
  const auto part = [&](Bags::Part which) {
    rule.part = which;
    return prims::mixing::bag(weight, ids, offsets, sample_weights, rule);
  };
  return {finished(part(Bags::kValues), weight.dtype()), part(Bags::kOwners), part(Bags::kSizes),
          part(rule.mode == Bags::kMax ? Bags::kSources : Bags::kSizes)};
}

bool has_cpu_habits(const Tensor& weight) {
  return weight.device().is_cpu() || weight.device().is_meta();
}

/// Whether PyTorch adds the rows up with its fast CPU kernel.
bool is_on_fast_path(const Tensor& weight, const Tensor& sample_weights, const Bags& rule) {
  return has_cpu_habits(weight) && rule.mode != Bags::kMax && weight.dtype() != DType::kFloat64 &&
         weight.stride(1) == 1 && rule.skipped < 0 &&
         (!sample_weights.defined() || sample_weights.is_contiguous());
}

/// What PyTorch's CPU kernel reports beside plain sums: no sizes, and on its fast path no owners.
void blank_reports_of_sums(BagResults& results, const Tensor& weight, const Tensor& sample_weights,
                           const Tensor& offsets, const Bags& rule) {
  auto& [values, owners, sizes, sources] = results;
  const auto zeros = [&](int64_t count) {
    return prims::full({count}, 0, DType::kInt64, weight.device());
  };
  if (is_on_fast_path(weight, sample_weights, rule)) owners = zeros(0);
  const int64_t count = prims::requires_grad(weight) ? rule.count : offsets.numel();
  sizes = zeros(count);
  sources = zeros(count);
}

BagResults fill_bags(const Tensor& weight, const Tensor& ids, const Tensor& starts,
                     const Tensor& sample_weights, const Bags& rule, bool by_frequency) {
  if (prims::mixing::takes_table(weight, sample_weights) && rule.count > 0 && ids.numel() > 0 &&
      ids.device() == weight.device() && starts.device() == weight.device()) {
    return bags_by_kernel(weight, ids, starts, sample_weights, rule);
  }
  Tensor rows = widened(embedding(weight, ids, -1, by_frequency, false));
  if (sample_weights.defined()) {
    rows = prims::map([](Term x, Term w) { return x * w; }, rows,
                      unsqueeze(flatten(sample_weights), 1));
  }
  return collect_bags(rows, ids, starts, rule, weight.dtype());
}

/// In PyTorch, indices past the last of `bounds` belong to the last bag. Its fast path counts them
/// there too, but leaves their rows out of the sum.
BagResults fill_bounded_bags(const Tensor& weight, const Tensor& ids, const Tensor& bounds,
                             const Tensor& sample_weights, const Bags& rule, bool by_frequency) {
  const auto stretch = [&](Term bound, Term i) {
    return select(equal(i, rule.count), maximum(bound, ids.numel()), bound);
  };
  const auto fill = [&](const Tensor& starts) {
    return fill_bags(weight, ids, starts, sample_weights, rule, by_frequency);
  };
  const bool is_fast = is_on_fast_path(weight, sample_weights, rule);
  if (is_fast && rule.mode == Bags::kSum) return fill(bounds);
  const Tensor stretched =
      prims::map(stretch, bounds, prims::iota(bounds.numel(), bounds.device()));
  if (!is_fast) return fill(stretched);
  BagResults results = fill(bounds);
  auto& [means, owners, sizes, sources] = results;
  const Tensor summed = sizes;
  sizes = sub(narrow(stretched, 0, 1, rule.count), narrow(stretched, 0, 0, rule.count));
  sources = prims::clone(sizes);
  owners = prims::map([&](Term bag) { return minimum(bag, rule.count - 1); }, owners);
  const auto share = [](Term part, Term all) {
    return part.to(DType::kFloat32) / maximum(all, 1).to(DType::kFloat32);
  };
  means = prims::map([](Term mean, Term factor) { return (mean * factor).to(mean.dtype()); }, means,
                     unsqueeze(prims::map(share, summed, sizes), 1));
  return results;
}

BagResults embedding_bag(const Tensor& weight, const Tensor& indices, const Tensor& offsets,
                         bool by_frequency, int64_t mode, bool /*sparse*/,
                         const OptionalTensor& sample_weights, bool include_last_offset,
                         std::optional<int64_t> padding_index) {
  check_floating(weight, "embedding_bag");
  check_table(weight);
  check_same_dtype(weight, sample_weights, "per_sample_weights");
  RL_CHECK(mode >= Bags::kSum && mode <= Bags::kMax,
           "the mode must be 0 (sum), 1 (mean) or 2 (max)");
  RL_CHECK(!sample_weights.defined() ||
               (mode == Bags::kSum && sample_weights.numel() == indices.numel()),
           "per_sample_weights need the mode 'sum', and one weight for each index");
  const int64_t bags = offsets.numel() - (include_last_offset ? 1 : 0);
  RL_CHECK(offsets.dim() == 1 && bags >= 0, "expected a vector of offsets, but got {}",
           describe(offsets));
  const int64_t entries = weight.size(0);
  RL_CHECK(!padding_index || (*padding_index >= -entries && *padding_index < entries),
           "padding_idx must lie within the {} embeddings", entries);
  const Bags rule{static_cast<Bags::Mode>(mode), Bags::kValues, bags,
                  padding_index ? (*padding_index + entries) % entries : -1};
  const Tensor ids = as_positions(flatten(indices), "indices");
  const Tensor starts = as_positions(offsets, "offsets");
  BagResults results = (include_last_offset && bags > 0 ? fill_bounded_bags : fill_bags)(
      weight, ids, starts, sample_weights, rule, by_frequency);
  if (mode == Bags::kSum && has_cpu_habits(weight))
    blank_reports_of_sums(results, weight, sample_weights, offsets, rule);
  const DType index_type = indices.dtype() == offsets.dtype() ? indices.dtype() : DType::kInt64;
  for (Tensor* report : {&std::get<1>(results), &std::get<2>(results), &std::get<3>(results)})
    *report = prims::convert_element_type(*report, index_type);
  return results;
}

Tensor one_hot(const Tensor& labels, int64_t classes) {
  RL_CHECK(labels.dtype() == DType::kInt64, "one_hot needs an int64 (Long) tensor, not {}",
           to_string(labels.dtype()));
  if (classes == -1) {
    RL_CHECK(labels.numel() > 0, "cannot infer the number of classes from an empty tensor");
    classes = std::min(prims::item(amax(labels)).to_int(), INT64_MAX - 1) + 1;
  }
  RL_CHECK(classes > 0, "class values must not be negative, and num_classes must be positive");
  Dims sizes(labels.sizes());
  sizes.push_back(classes);
  const Tensor places = unsqueeze(labels, -1);
  return scatter_(prims::full(sizes, 0, DType::kInt64, labels.device()), -1, places,
                  prims::full(places.sizes(), 1, DType::kInt64, labels.device()));
}

}  // namespace

void declare_embedding(Registry& registry) {
  registry.add(
      "aten::embedding(Tensor weight, Tensor indices, int padding_idx=-1, "
      "bool scale_grad_by_freq=False, bool sparse=False) -> Tensor",
      embedding);
  registry.add(
      "aten::embedding_renorm_(Tensor(a!) self, Tensor indices, float max_norm, float norm_type) "
      "-> Tensor(a!)",
      embedding_renorm, kKeepsRank);
  registry.add(
      "aten::embedding_bag.padding_idx(Tensor weight, Tensor indices, Tensor offsets, "
      "bool scale_grad_by_freq=False, int mode=0, bool sparse=False, "
      "Tensor? per_sample_weights=None, bool include_last_offset=False, int? padding_idx=None) "
      "-> (Tensor, Tensor, Tensor, Tensor)",
      embedding_bag);
  registry.add("aten::one_hot(Tensor self, int num_classes=-1) -> Tensor", one_hot);
}

}  // namespace rl::ops::nn
