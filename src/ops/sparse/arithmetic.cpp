// Elementwise operators, and those that copy or move a sparse tensor.
#include <algorithm>

#include "ops/aten/devices.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "ops/sparse/conversions.h"
#include "ops/sparse/families.h"
#include "prims/memory.h"

namespace rl::ops::sparse {
namespace {

/// They take zero to zero.
constexpr std::string_view kOnSums[] = {
    "abs",          "absolute",   "arcsin", "arcsinh", "arctan",   "arctanh", "asin",     "asinh",
    "atan",         "atanh",      "ceil",   "deg2rad", "erf",      "erfinv",  "expm1",    "fix",
    "floor",        "frac",       "isinf",  "isnan",   "isneginf", "log1p",   "isposinf", "rad2deg",
    "floor_divide", "nan_to_num", "relu",   "round",   "sgn",      "sign",    "signbit",  "sin",
    "sinh",         "sqrt",       "square", "tan",     "tanh",     "trunc"};
/// They need no coalescing.
constexpr std::string_view kOnTerms[] = {"neg",         "negative",      "positive",
                                         "conj",        "conj_physical", "resolve_conj",
                                         "resolve_neg", "dropout",       "true_divide"};
/// Any other tensor only lends them its dtype and device.
constexpr std::string_view kConverting[] = {"to",   "_to_copy", "type_as", "clone", "cpu", "cuda",
                                            "bool", "byte",     "char",    "short", "int", "long",
                                            "half", "bfloat16", "float",   "double"};

void call_with_values(const Operator& form, const Call& call, const Entries& entries,
                      Values arguments) {
  arguments[0] = entries.values;
  const Tensor values = form.functional->call(arguments)[0].as_tensor();
  const Tensor& self = call.input(0).as_tensor();
  const bool is_same = values.is(entries.values) && entries.pattern.get() == &pattern_of(self);
  call.output(0) = is_same ? self : entries.with_values(values);
}

/// A rounding mode is a string.
template <bool kCoalesces>
void call_on_values(const Operator& form, const Call& call) {
  bool coalesces = kCoalesces;
  for (uint32_t i = 1; i < call.input_count; ++i) {
    const Value& other = call.input(i);
    coalesces |= other.is(Value::Tag::kString);
    RL_CHECK(!other.is_tensor() || other.as_tensor().dim() == 0,
             "{} takes only a sparse tensor and then a number, but got {}",
             form.functional->schema.name, describe(other.as_tensor()));
  }
  const Entries entries(call.input(0).as_tensor());
  call_with_values(form, call, coalesces ? coalesced(entries) : entries, arguments_of(call));
}

void call_power(const Operator& form, const Call& call) {
  RL_CHECK(call.input(1).as_scalar().to_bool(), "a sparse tensor to the power of 0 would be dense");
  call_on_values<true>(form, call);
}

/// The arguments, with the values of each sparse one, and no layout if that is `self`'s own.
Values arguments_for_values(const Operator& dense, const Call& call) {
  Values arguments = arguments_of(call);
  const Tensor& self = call.input(0).as_tensor();
  if (const std::optional<size_t> at = dense.schema.find_argument("layout")) {
    const Value layout = std::exchange(arguments[*at], Value());
    RL_CHECK(layout.is_none() ||
                 sparse_layout_from_code(layout.as_int()) == pattern_of(self).form.layout,
             "{} cannot change the layout of {}", dense.schema.name, describe(self));
  }
  for (Value& each : arguments) {
    if (each.is_tensor() && is_sparse(each.as_tensor())) each = stored_values(each.as_tensor());
  }
  return arguments;
}

void call_converting(const Operator& form, const Call& call) {
  const Values arguments = arguments_for_values(*form.functional, call);
  const Tensor& self = call.input(0).as_tensor();
  if (is_sparse(self)) return call_with_values(form, call, Entries(self), arguments);
  call.output(0) = form.functional->call(arguments)[0];
}

Entries no_entries(const Tensor& self) {
  const Pattern& pattern = pattern_of(self);
  return {subset(pattern, {}, pattern.form), narrow(stored_values(self), 0, 0, 0)};
}

void call_zeros_like(const Operator& form, const Call& call) {
  const Tensor& self = call.input(0).as_tensor();
  Values arguments = arguments_of(call);
  const Value& layout = arguments[*form.functional->schema.find_argument("layout")];
  if (layout.is_none() || layout.as_int() != 0)
    return call_with_values(form, call, no_entries(self),
                            arguments_for_values(*form.functional, call));
  arguments[0] = to_dense(no_entries(self).tensor());
  call.output(0) = form.functional->call(arguments)[0];
}

Tensor copy_sparse_(const Tensor& self, const Tensor& source) {
  RL_CHECK(is_sparse(self) && is_sparse(source) &&
               pattern_of(self).form.layout == pattern_of(source).form.layout,
           "aten::copy_ cannot copy {} to {}, which has another layout", describe(source),
           describe(self));
  write_in_place(self, to(source, self.device(), self.dtype(), true));
  return self;
}

Tensor zero_sparse_(const Tensor& self) {
  const Entries none = no_entries(self);
  write_in_place(self, none.with_values(prims::clone(none.values)));
  return self;
}

void check_alike(const Tensor& a, const Tensor& b, std::string_view name) {
  const bool are_sparse = is_sparse(a) && is_sparse(b);
  RL_CHECK(a.sizes() == b.sizes() && (!are_sparse || pattern_of(a).rank() == pattern_of(b).rank()),
           "{} does not broadcast sparse tensors, but got {} and {}", name, describe(a),
           describe(b));
}

/// Merges the two as if they were sorted, which is also what PyTorch does when they are not.
Entries united(const Entries& a, const Entries& b) {
  if (a.pattern.get() == b.pattern.get()) return {a.pattern, add(a.values, b.values)};
  const Positions keys[] = {keys_of(*a.pattern), keys_of(*b.pattern)};
  const Tensor slots = new_positions({a.pattern->count() + b.pattern->count()});
  int64_t* const slot[] = {slots.data<int64_t>(), slots.data<int64_t>() + a.pattern->count()};
  Positions places;
  for (size_t next[] = {0, 0}; next[0] < keys[0].size() || next[1] < keys[1].size();) {
    const auto head = [&](int side) {
      return next[side] < keys[side].size() ? keys[side][next[side]] : INT64_MAX;
    };
    const int64_t key = std::min(head(0), head(1));
    for (const int side : {0, 1}) {
      if (head(side) == key) slot[side][next[side]++] = std::ssize(places);
    }
    places.push_back(key);
  }
  return {pattern_from_keys(
              {.is_coalesced = a.pattern->form.is_coalesced && b.pattern->form.is_coalesced},
              a.pattern->extents, places),
          summed_into(cat({a.values, b.values}), slots, std::ssize(places))};
}

Entries as_coo(const Tensor& sparse) {
  const Entries entries(sparse);
  return entries.pattern->is_compressed() ? merged(entries) : entries;
}

Tensor sum_of(const Tensor& self, const Tensor& other, const Scalar& alpha, bool subtracts) {
  check_alike(self, other, "a sum");
  const DType dtype = promoted_dtype(Promotion::kCommon, {self, other});
  const auto term = [&](const Tensor& values) {
    Tensor plain = prims::convert_element_type(values, dtype);
    if (is_one(alpha) && !subtracts) return plain;
    return (subtracts ? sub : add)(new_zeros(plain, {}), plain, alpha);
  };
  if (is_sparse(self) && is_sparse(other)) {
    const Entries right = as_coo(other);
    const Entries sum = united(as_coo(self), {right.pattern, term(right.values)});
    const Pattern::Form& form = pattern_of(self).form;
    if (form.layout == SparseLayout::kCoo) return sum.tensor();
    const Entries compressed = in_layout(sum, form.layout);
    return prims::sparse_from(*with_form(*compressed.pattern, form), compressed.values);
  }
  RL_CHECK(!is_sparse(self) || pattern_of(self).is_compressed(),
           "a sparse_coo tensor plus a dense one is not supported: put the dense one first");
  Entries entries(is_sparse(self) ? self : other);
  entries.values =
      is_sparse(self) ? prims::convert_element_type(entries.values, dtype) : term(entries.values);
  Tensor total =
      prims::copy(is_sparse(self) ? term(other) : self, dtype, contiguous_strides(self.sizes()));
  add_entries(total, entries);
  return total;
}

/// Unless both are coalesced, the result has all the entries of one that is not, or of the smaller.
Tensor product_of_sparse(const Entries& a, const Entries& b) {
  const bool is_a_coalesced = a.pattern->form.is_coalesced;
  const bool is_b_coalesced = b.pattern->form.is_coalesced;
  if (is_a_coalesced && is_b_coalesced) {
    const SharedEntries shared = shared_entries(*a.pattern, b);
    return shared.entries.with_values(
        mul(rows_at(a.values, shared.numbers), shared.entries.values));
  }
  const bool keeps_a =
      is_a_coalesced != is_b_coalesced ? is_b_coalesced : a.pattern->count() < b.pattern->count();
  const Entries& kept = keeps_a ? a : b;
  return kept.with_values(mul(kept.values, values_at(keeps_a ? b : a, *kept.pattern)));
}

Tensor product_of(const Tensor& self, const TensorOrNumber& other) {
  if (!is_sparse(self)) return product_of(other.tensor(), self);
  Entries entries(self);
  if (!other.is_tensor() || other.tensor().dim() == 0)
    return entries.with_values(mul(entries.values, other));
  const Tensor& factor = other.tensor();
  entries.pattern = with_long_indices(*entries.pattern);
  if (is_sparse(factor)) {
    check_alike(self, factor, "mul");
    return product_of_sparse(entries, Entries(factor));
  }
  RL_CHECK(is_broadcastable_to(factor.sizes(), self.sizes()),
           "mul does not broadcast the sparse {} to {}", describe(self), describe(factor));
  return entries.with_values(
      mul(entries.values, elements_at(factor, *entries.pattern, self.sizes())));
}

}  // namespace

void add_arithmetic_forms(Registry& forms) {
  for (const std::string_view name : kOnSums)
    forms.add("aten::{0}.*", {name}, call_on_values<true>);
  for (const std::string_view name : kOnTerms)
    forms.add("aten::{0}.*", {name}, call_on_values<false>);
  for (const std::string_view name : kConverting) forms.add("aten::{0}.*", {name}, call_converting);
  forms.add("aten::div.*", call_on_values<false>);
  forms.add("aten::divide.*", call_on_values<false>);
  forms.add("aten::pow.Tensor_Scalar", call_power);
  forms.add("aten::zeros_like", call_zeros_like);
  forms.add("aten::copy_", copy_sparse_);
  forms.add("aten::zero_", zero_sparse_);
  forms.add("aten::add.Tensor", [](const Tensor& self, const Tensor& other, const Scalar& alpha) {
    return sum_of(self, other, alpha, false);
  });
  for (const std::string_view name : {"aten::sub.Tensor", "aten::subtract.Tensor"}) {
    forms.add(name, [](const Tensor& self, const Tensor& other, const Scalar& alpha) {
      return sum_of(self, other, alpha, true);
    });
  }
  forms.add("aten::mul.*", product_of);
  forms.add("aten::multiply.*", product_of);
}

}  // namespace rl::ops::sparse
