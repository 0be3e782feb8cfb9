// Keeps sparse tensors from the operators that were written for dense ones.
#include <algorithm>
#include <unordered_map>

#include "ops/sparse/conversions.h"
#include "ops/sparse/families.h"
#include "prims/memory.h"
#include "prims/recorder.h"
#include "tensor/shared_indices.h"

namespace rl::ops {
namespace sparse {
namespace {

/// They deal only with a tensor's flags and history.
constexpr std::string_view kIndifferent[] = {
    "aten::detach",         "aten::detach_",     "prim::data",         "prim::requires_grad",
    "aten::requires_grad_", "aten::is_leaf",     "prim::grad",         "aten::grad",
    "aten::backward",       "aten::retain_grad", "aten::is_contiguous"};

/// With these a program can rebuild or replace a tensor whose indices it has changed.
bool reads_pattern(const Operator& op, const Call& call, const Tensor& argument) {
  const std::string_view name = op.schema.name;
  if (name == "aten::copy_" || name == "aten::zero_")
    return &argument != &call.input(0).as_tensor();
  return !name.ends_with("indices") && !name.ends_with("values") && name != "aten::_nnz";
}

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

using SparseArguments = SmallVector<const Tensor*, 4>;

void add_sparse_within(const Value& value, SparseArguments& found) {
  for (const Value& item :
       value.is_tensor() ? Span<Value>(&value, 1) : Span<Value>(value.as<List>().items)) {
    if (!item.is_tensor() && !item.is_none()) break;
    if (item.is_tensor() && is_sparse(item.as_tensor())) found.push_back(&item.as_tensor());
  }
}

/// An argument of any type is only held, compared or printed.
SparseArguments sparse_arguments(const Operator& op, const Call& call) {
  SparseArguments found;
  const size_t count = std::min<size_t>(op.schema.arguments.size(), call.input_count);
  for (size_t i = 0; i < count; ++i) {
    const Value& value = call.input(i);
    if (value.is_tensor() ? !is_sparse(value.as_tensor()) : !value.is(Value::Tag::kList)) continue;
    const Type& declared = *op.schema.arguments[i].type;
    if (!declared.has_variables() && !declared.is(TypeKind::kAny)) add_sparse_within(value, found);
  }
  return found;
}

bool is_indifferent(const Operator& op) {
  const auto is_tensor = [](const Argument& result) { return result.type->is(TypeKind::kTensor); };
  return (op.has(kReadsShapeOnly) && std::ranges::none_of(op.schema.results, is_tensor)) ||
         std::ranges::find(kIndifferent, op.schema.name) != std::end(kIndifferent);
}

void call_sparse_in_place(const Operator& op, const Call& call) {
  const Tensor& self = call.input(0).as_tensor();
  Values arguments = arguments_of(call);
  // The tape may keep the old values.
  if (!is_sparse(self)) arguments[0] = prims::clone(self);
  write_in_place(self, op.functional->call(arguments)[0].as_tensor());
  call.output(0) = self;
}

void call_sparse(const Operator& op, const Call& call, const Tensor& argument) {
  if (op.has(kTakesSparse) || is_indifferent(op)) return op.boxed(op, call);
  if (op.has(kDerived)) {
    if (op.schema.arguments[0].aliasing.is_written) return call_sparse_in_place(op, call);
    check_not_sparse(argument, op.schema.full_name());
  }
  // Never destroyed, as the catalogue is not.
  static const auto* const table = new FormTable;
  const Registry::Declaration* const form = table->find(op.schema);
  if (form == nullptr) return check_not_sparse(argument, op.schema.name);
  form->boxed({form->boxed, form->function, op.traits, {}, &op}, call);
}

}  // namespace
}  // namespace sparse

void route_by_layout(const Operator& op, const Call& call) {
  const sparse::SparseArguments arguments = sparse::sparse_arguments(op, call);
  if (arguments.empty()) return op.boxed(op, call);
  for (const Tensor* each : arguments) {
    if (!sparse::is_indifferent(op) && sparse::reads_pattern(op, call, *each))
      check_indices_intact(*each, prims::interrupt_recording);
  }
  const bool is_fleeting = std::ranges::any_of(
      arguments, [](const Tensor* each) { return pattern_of(*each).is_fleeting; });
  // No plan for it would be replayed. Standing between two, it lets the dense work keep its own.
  if (is_fleeting) prims::interrupt_recording();
  sparse::call_sparse(op, call, *arguments[0]);
  if (!is_fleeting || op.schema.results.empty() || !call.output(0).is_tensor()) return;
  const Tensor& result = call.output(0).as_tensor();
  if (is_sparse(result) && result.state().is_unique() && pattern_of(result).is_unique())
    pattern_of(result).is_fleeting = true;
}

}  // namespace rl::ops
