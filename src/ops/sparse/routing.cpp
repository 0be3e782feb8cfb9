// Keeps sparse tensors from the operators that were written for dense ones.
#include <algorithm>
#include <unordered_map>

#include "ops/sparse/conversions.h"
#include "ops/sparse/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

namespace rl::ops {
namespace sparse {
namespace {

/// Those that read no element, or reach them only through other operators.
constexpr std::string_view kIndifferent[] = {
    "aten::detach",         "aten::detach_",     "prim::data",         "prim::requires_grad",
    "aten::requires_grad_", "aten::is_leaf",     "prim::grad",         "aten::grad",
    "aten::backward",       "aten::retain_grad", "aten::is_contiguous"};

class FormTable {
 public:
  FormTable() {
    add_arithmetic_forms(forms_);
    add_product_forms(forms_);
    add_rearranging_forms(forms_);
    add_reduction_forms(forms_);
    for (const Registry::Declaration& form : forms_.declarations()) named_[form.schema] = &form;
  }

  const Registry::Declaration* find(const Schema& schema) const {
    auto found = named_.find(schema.full_name());
    if (found == named_.end()) found = named_.find(schema.name + ".*");
    return found != named_.end() ? found->second : nullptr;
  }

 private:
  Registry forms_;
  std::unordered_map<std::string_view, const Registry::Declaration*> named_;
};

const Tensor* sparse_within(const Value& value) {
  if (value.is_tensor()) return is_sparse(value.as_tensor()) ? &value.as_tensor() : nullptr;
  if (!value.is(Value::Tag::kList)) return nullptr;
  for (const Value& item : value.as<List>().items) {
    if (!item.is_tensor() && !item.is_none()) break;
    if (const Tensor* found = sparse_within(item)) return found;
  }
  return nullptr;
}

/// An argument of any type is only held, compared or printed.
const Tensor* sparse_argument(const Operator& op, const Call& call) {
  const size_t count = std::min<size_t>(op.schema.arguments.size(), call.input_count);
  for (size_t i = 0; i < count; ++i) {
    const Value& value = call.input(i);
    if (value.is_tensor() ? !is_sparse(value.as_tensor()) : !value.is(Value::Tag::kList)) continue;
    const Type& declared = *op.schema.arguments[i].type;
    if (declared.has_variables() || declared.is(TypeKind::kAny)) continue;
    if (const Tensor* found = sparse_within(value)) return found;
  }
  return nullptr;
}

bool is_indifferent(const Operator& op) {
  const auto is_tensor = [](const Argument& result) { return result.type->is(TypeKind::kTensor); };
  return (op.has(kReadsShapeOnly) && std::ranges::none_of(op.schema.results, is_tensor)) ||
         std::ranges::find(kIndifferent, op.schema.name) != std::end(kIndifferent);
}

void rebind(const Tensor& self, const Tensor& result) {
  const Ref<prims::Step> history = prims::history_of(result);
  if (history) prims::check_rewritable(self);
  if (self.storage().may_be_frozen()) note_frozen_change();
  TensorState& state = self.state();
  state.storage = result.state().storage;
  state.offset = result.offset();
  state.strides = result.strides();
  state.encoding = result.state().encoding;
  if (history) prims::set_history(self, history);
}

void write_in_place(const Tensor& self, const Tensor& result) {
  RL_CHECK(self.sizes() == result.sizes() && self.dtype() == result.dtype() &&
               (is_sparse(result) || !is_sparse(self)),
           "the result {} cannot be written to {}", describe(result), describe(self));
  if (!is_sparse(self)) return prims::copy_into(self, to_dense(result));
  const bool keeps_pattern = &pattern_of(self) == &pattern_of(result);
  if (!keeps_pattern || prims::needs_history({result})) return rebind(self, result);
  prims::copy_into(stored_values(self), stored_values(result));
}

void call_sparse_in_place(const Operator& op, const Call& call) {
  const Tensor& self = call.input(0).as_tensor();
  Values arguments = arguments_of(call);
  // The tape may keep the old values.
  if (!is_sparse(self)) arguments[0] = prims::clone(self);
  write_in_place(self, op.functional->call(arguments)[0].as_tensor());
  call.output(0) = self;
}

}  // namespace
}  // namespace sparse

void route_by_layout(const Operator& op, const Call& call) {
  const Tensor* const argument = op.has(kTakesSparse) ? nullptr : sparse::sparse_argument(op, call);
  if (argument == nullptr || sparse::is_indifferent(op)) return op.boxed(op, call);
  if (op.has(kDerived)) {
    if (op.schema.arguments[0].aliasing.is_written) return sparse::call_sparse_in_place(op, call);
    check_not_sparse(*argument, op.schema.full_name());
  }
  // Never destroyed, as the catalogue is not.
  static const auto* const table = new sparse::FormTable;
  const Registry::Declaration* const form = table->find(op.schema);
  if (form == nullptr) return check_not_sparse(*argument, op.schema.name);
  form->boxed({form->boxed, form->function, op.traits, {}, &op}, call);
}

}  // namespace rl::ops
