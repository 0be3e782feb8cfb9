#include <algorithm>
#include <bit>
#include <cmath>

#include "base/checked.h"
#include "base/deadline.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/families.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/ordering.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

// Looking values up, and finding and counting the distinct ones.
namespace rl::ops {
namespace {

/// The distinct values, where each element went, and how often each came.
using Distinct = std::tuple<Tensor, Tensor, Tensor>;

Tensor operand_as_tensor(Either operand, Device device) {
  if (operand.is_tensor()) return operand.tensor();
  Tensor number = prims::full({}, operand.number(), operand.dtype(), device);
  number.state().is_wrapped_number = true;
  return number;
}

Tensor search(const Tensor& sequence, Either values, bool out_int32, bool right,
              std::optional<std::string_view> side, const OptionalTensor& sorter) {
  RL_CHECK(!side || *side == "right" || (*side == "left" && !right),
           "side must be 'left' or 'right', and agree with the argument right");
  RL_CHECK(!sorter.defined() || sorter.sizes() == sequence.sizes(),
           "the sorter {} does not match the sequence {}", describe(sorter), describe(sequence));
  const Tensor places =
      searchsorted(sorter.defined() ? gather(sequence, -1, sorter) : sequence,
                   operand_as_tensor(values, sequence.device()), right || side == "right");
  return prims::convert_element_type(places, out_int32 ? DType::kInt32 : DType::kInt64);
}

Tensor bucketize(Either values, const Tensor& boundaries, bool out_int32, bool right) {
  RL_CHECK(boundaries.dim() == 1, "boundaries must be a vector, but are {}", describe(boundaries));
  return search(boundaries, values, out_int32, right, {}, {});
}

/// Integers that span so few values that a table can have a slot for each.
struct Slots {
  /// Empty unless `values` are such integers, for a table that `uses` elements will meet.
  static std::optional<Slots> of(const Tensor& values, int64_t uses) {
    constexpr uint64_t kFreeSlots = 1024;
    if (!is_integer(values.dtype()) || is_shell(values.dtype()) || values.numel() == 0 ||
        !values.has_data() || !values.device().is_cpu()) {
      return std::nullopt;
    }
    const int64_t least = prims::item(amin(values)).to_int();
    const uint64_t span = uint64_t(prims::item(amax(values)).to_int()) - uint64_t(least);
    if (span >= 2 * uint64_t(uses) + kFreeSlots) return std::nullopt;
    return Slots{least, static_cast<int64_t>(span) + 1};
  }

  /// For values in the range.
  Tensor slots_of(const Tensor& values) const {
    const Tensor wide = prims::convert_element_type(values, DType::kInt64);
    return least == 0 ? wide : sub(wide, least);
  }
  /// A table of `size` flags, of which those at `slots` are set.
  static Tensor marked(const Tensor& slots, int64_t size) {
    return scatter_(full({size}, false, DType::kBool, kCpu), 0, slots,
                    expand(full({}, true, DType::kBool, kCpu), slots.sizes()));
  }

  int64_t least;
  int64_t count;
};

Tensor isin_by_table(const Tensor& values, const Tensor& pool, const Slots& range) {
  // What lies outside the range goes to one more slot.
  const auto slot_of = [&](Term narrow) {
    const Term x = narrow.to(DType::kInt64);
    const Term is_inside = (x >= range.least) & (x <= range.least + (range.count - 1));
    return select(is_inside, x - range.least, x.constant(range.count));
  };
  return index(Slots::marked(range.slots_of(pool), range.count + 1), {prims::map(slot_of, values)});
}

Tensor isin(Either elements, Either candidates, bool /*assume_unique*/, bool invert) {
  const Device device =
      operand_as_tensor(elements.is_tensor() ? elements : candidates, kCpu).device();
  const DType dtype = promoted_dtype(Promotion::kCommon, {elements, candidates});
  const Tensor values = prims::convert_element_type(operand_as_tensor(elements, device), dtype);
  const Tensor pool =
      prims::convert_element_type(flatten(operand_as_tensor(candidates, device)), dtype);
  if (pool.numel() == 0) return full(values.sizes(), invert, DType::kBool, device);
  // Fewer do not repay ending the plan to read the range.
  constexpr int64_t kLeastUses = 1024;
  const int64_t uses = values.numel() + pool.numel();
  if (const auto range = uses >= kLeastUses ? Slots::of(pool, uses) : std::nullopt) {
    const Tensor found = isin_by_table(prims::contiguous(values), pool, *range);
    return invert ? eq(found, false) : found;
  }
  const Tensor sorted = std::get<0>(sort(pool));
  // The NaNs at the end would mislead the search.
  const Tensor ordered = is_floating(dtype) ? masked_fill(sorted, isnan(sorted), HUGE_VAL) : sorted;
  const Tensor places = minimum(searchsorted(ordered, values, false), pool.numel() - 1);
  const Tensor found = index(sorted, {places});
  return invert ? ne(found, values) : eq(found, values);
}

/// The order that sorts the rows of a matrix as a dictionary does.
Tensor row_order(const Tensor& rows) {
  if (rows.size(1) == 0) return prims::iota(rows.size(0), rows.device());
  Tensor order = prims::argsort(select(rows, 1, -1), 0, false);
  for (int64_t column = rows.size(1) - 2; column >= 0; --column) {
    Deadline::check();
    const Tensor keys = index_select(select(rows, 1, column), 0, order);
    order = index_select(order, 0, prims::argsort(keys, 0, false));
  }
  return order;
}

Distinct distinct_by_table(const Tensor& self, const Slots& range, bool return_inverse,
                           bool return_counts) {
  const Tensor slots = range.slots_of(flatten(self));
  const Tensor table =
      return_counts ? occurrences(slots, range.count) : Slots::marked(slots, range.count);
  const Tensor taken = nonzero_coordinates(table)[0];
  Tensor inverse = new_zeros(taken, {0});
  if (return_inverse) {
    const Tensor numbers =
        scatter_(new_zeros(taken, {range.count}), 0, taken, prims::iota(taken.size(0), kCpu));
    inverse = view(index_select(numbers, 0, slots), self.sizes());
  }
  return {prims::convert_element_type(add(taken, range.least), self.dtype()), inverse,
          return_counts ? index_select(table, 0, taken) : new_zeros(taken, {0})};
}

/// Merges equal neighbours along `given_dim`, or among all elements, after sorting if `sorts`.
Distinct distinct(const Tensor& self, std::optional<int64_t> given_dim, bool sorts,
                  bool return_inverse, bool return_counts) {
  if (sorts && !given_dim) {
    if (const std::optional<Slots> range = Slots::of(self, self.numel()))
      return distinct_by_table(self, *range, return_inverse, return_counts);
  }
  const Tensor slices = given_dim ? movedim(atleast_1d(self), *given_dim, 0) : flatten(self);
  const int64_t count = slices.size(0);
  const Tensor rows = reshape(slices, {count, element_count(slices.sizes().drop_front(1))});
  const Tensor order = sorts ? row_order(rows) : Tensor();
  const Tensor arranged = sorts ? index_select(rows, 0, order) : rows;
  const Tensor is_first = full({count}, true, DType::kBool, self.device());
  const Tensor changes = ne(slice(arranged, 0, 1, {}), slice(arranged, 0, 0, -1));
  prims::copy_into(slice(is_first, 0, 1, {}),
                   rows.size(1) == 1 ? select(changes, 1, 0) : any(changes, {1}));
  const Tensor starts = nonzero_coordinates(is_first)[0];
  const Tensor values = index_select(slices, 0, sorts ? index_select(order, 0, starts) : starts);

  // Along a dimension, PyTorch gives both whether or not they were asked for.
  Tensor inverse = new_zeros(starts, {0});
  Tensor counts = new_zeros(starts, {0});
  if (return_inverse || given_dim) {
    inverse = sub(cumsum(is_first, 0), 1);
    if (sorts) inverse = scatter_(zeros_like(order), 0, order, inverse);
    if (!given_dim) inverse = view(inverse, self.sizes());
  }
  if ((return_counts || given_dim) && count > 0) {
    counts =
        sub(cat({slice(starts, 0, 1, {}), full({1}, count, DType::kInt64, self.device())}), starts);
  }
  return {given_dim ? movedim(values, 0, *given_dim) : values, inverse, counts};
}

Tensor bincount(const Tensor& self, const OptionalTensor& weights, int64_t least_length) {
  RL_CHECK(self.dim() == 1 && is_integer(self.dtype()) && least_length >= 0,
           "bincount needs a vector of integers and a minlength that is not negative, but got {}",
           describe(self));
  if (self.numel() == 0) return zeros({least_length}, DType::kInt64, self.device());
  RL_CHECK(prims::item(amin(self)).to_int() >= 0, "bincount cannot count negative values");
  const int64_t length = std::max(checked_add(prims::item(amax(self)).to_int(), 1), least_length);
  const Tensor slots = prims::convert_element_type(self, DType::kInt64);
  if (!weights.defined()) return occurrences(slots, length);
  const Tensor amounts = prims::convert_element_type(
      weights, weights.dtype() == DType::kFloat32 ? DType::kFloat32 : DType::kFloat64);
  return index_add_(new_zeros(amounts, {length}), 0, slots, amounts);
}

Tensor histc(const Tensor& self, int64_t bins, const Scalar& min, const Scalar& max) {
  check_floating(self, "histc");
  RL_CHECK(bins > 0, "bins must be positive, but is {}", bins);
  if (!self.has_data()) return new_zeros(self, {bins});
  double low = min.to_double();
  double high = max.to_double();
  if (low == high && self.numel() > 0) {
    low = prims::item(amin(self)).to_double();
    high = prims::item(amax(self)).to_double();
  }
  if (low == high) {
    low -= 1;
    high += 1;
  }
  RL_CHECK(std::isfinite(high - low) && low < high, "histc needs a finite range, not [{}, {}]", low,
           high);
  // What lies outside the range goes to one more bin.
  const auto bin_of = [&](Term x) {
    const Term bin = minimum(((x - low) * bins / (high - low)).to(DType::kInt64), bins - 1);
    return select((x >= low) & (x <= high), bin, bin.constant(bins));
  };
  const Tensor counts = occurrences(prims::map(bin_of, flatten(self)), checked_add(bins, 1));
  return prims::convert_element_type(narrow(counts, 0, 0, bins), self.dtype());
}

#define RL_EXTRAS "bool return_inverse=False, bool return_counts=False"
#define RL_DISTINCT ") -> (Tensor, Tensor, Tensor)"

void declare_distinct(Registry& registry) {
  registry.add(
      "aten::_unique(Tensor self, bool sorted=True, bool return_inverse=False) -> (Tensor, Tensor)",
      [](const Tensor& self, bool, bool return_inverse) {
        const Distinct found = distinct(self, {}, true, return_inverse, false);
        return std::tuple(std::get<0>(found), std::get<1>(found));
      });
  registry.add("aten::_unique2(Tensor self, bool sorted=True, " RL_EXTRAS RL_DISTINCT,
               [](const Tensor& self, bool, bool return_inverse, bool return_counts) {
                 return distinct(self, {}, true, return_inverse, return_counts);
               });
  registry.add("aten::unique_dim(Tensor self, int dim, bool sorted=True, " RL_EXTRAS RL_DISTINCT,
               [](const Tensor& self, int64_t dim, bool, bool return_inverse, bool return_counts) {
                 return distinct(self, dim, true, return_inverse, return_counts);
               });
  registry.add(
      "aten::unique_consecutive(Tensor self, " RL_EXTRAS ", int? dim=None" RL_DISTINCT,
      [](const Tensor& self, bool return_inverse, bool return_counts, std::optional<int64_t> dim) {
        const bool is_flat = !dim || (*dim == 0 && self.dim() == 1);
        return distinct(self, is_flat ? std::nullopt : dim, false, return_inverse, return_counts);
      });
}

}  // namespace

Tensor searchsorted(const Tensor& sorted, const Tensor& values, bool right) {
  RL_CHECK(sorted.dim() == 1 || (sorted.dim() > 1 && sorted.dim() == values.dim() &&
                                 sorted.sizes().drop_back(1) == values.sizes().drop_back(1)),
           "the sorted sequence must be a vector or match all but the last size of the values, but "
           "they are {} and {}",
           describe(sorted), describe(values));
  const DType dtype = promoted_dtype(Promotion::kCommon, {sorted, values});
  const auto comparable = [&](const Tensor& tensor) {
    return prims::convert_element_type(prims::detached(tensor),
                                       dtype == DType::kBool ? DType::kUInt8 : dtype);
  };
  const Tensor sequence = comparable(sorted);
  const Tensor sought = comparable(values);
  if (prims::offered(prims::Offer::kSearch, {sequence, sought}))
    return prims::search(sequence, sought, right);
  const int64_t size = sorted.size(-1);
  const Tensor wanted = sorted.dim() == 1 ? flatten(sought) : sought;
  const auto lies_further = [&](Term probe, Term value) {
    return ~(right ? probe > value : probe >= value);
  };
  // Every search halves its interval in step with the others.
  Tensor low = zeros(wanted.sizes(), DType::kInt64, sorted.device());
  Tensor high = full(wanted.sizes(), size, DType::kInt64, sorted.device());
  for (auto rounds = std::bit_width(static_cast<uint64_t>(size)); rounds > 0; --rounds) {
    const Tensor middle =
        prims::map([&](Term a, Term b) { return minimum(a + (b - a) / 2, size - 1); }, low, high);
    const Tensor further = prims::map(lies_further, gather(sequence, -1, middle), wanted);
    low = prims::map([](Term go, Term a, Term m, Term b) { return select(go & (a < b), m + 1, a); },
                     further, low, middle, high);
    high = where(further, high, middle);
  }
  return view(prims::contiguous(low), values.sizes());
}

void declare_searching(Registry& registry) {
  for (const std::string_view type : {"Tensor", "Scalar"}) {
    registry.add(
        "aten::searchsorted.{0}(Tensor sorted_sequence, {0} self, *, bool out_int32=False, "
        "bool right=False, str? side=None, Tensor? sorter=None) -> Tensor",
        {type}, search, kOut);
    registry.add(
        "aten::bucketize.{0}({0} self, Tensor boundaries, *, bool out_int32=False, "
        "bool right=False) -> Tensor",
        {type}, bucketize, kOut);
  }
  constexpr std::string_view kIsIn =
      "aten::isin.{0}({1}, *, bool assume_unique=False, bool invert=False) -> Tensor";
  registry.add(kIsIn, {"Tensor_Tensor", "Tensor elements, Tensor test_elements"}, isin, kOut);
  registry.add(kIsIn, {"Tensor_Scalar", "Tensor elements, Scalar test_element"}, isin, kOut);
  registry.add(kIsIn, {"Scalar_Tensor", "Scalar element, Tensor test_elements"}, isin, kOut);
  registry.add("aten::bincount(Tensor self, Tensor? weights=None, int minlength=0) -> Tensor",
               bincount, kOut);
  registry.add("aten::histc(Tensor self, int bins=100, Scalar min=0, Scalar max=0) -> Tensor",
               histc, kOut);
  declare_distinct(registry);
}

}  // namespace rl::ops
