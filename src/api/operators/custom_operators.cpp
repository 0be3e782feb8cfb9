#include <algorithm>

#include "api/operators/host_code.h"
#include "api/operators/kernel_table.h"
#include "api/operators/resolution.h"
#include "formats/conform.h"
#include "ops/aten/devices.h"
#include "ops/custom.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "rushlight/operators.h"
#include "values/rebuilder.h"

namespace rushlight {
namespace {

using detail::Access;

struct HostOperator : rl::ops::Operator {
  detail::KernelTable& kernels;
  Effects effects;
  /// A tuple for several results, and null for none.
  rl::TypePtr result_type;
};

/// Makes a result what its schema says that it is, since the optimizer and the tape trust that.
class ResultKeeper final : public rl::Rebuilder {
 public:
  ResultKeeper(const rl::ops::Schema& schema, const rl::ops::Argument& result,
               const std::vector<rl::Tensor>& inputs, bool has_own_history)
      : name_(schema.name),
        may_alias_(result.aliasing.sets != 0),
        has_own_history_(has_own_history),
        inputs_(inputs) {}

 private:
  rl::Tensor rebuild_tensor(const rl::Tensor& tensor) override {
    const bool is_borrowed = std::any_of(inputs_.begin(), inputs_.end(), [&](const auto& input) {
      return input.shares_storage(tensor) ||
             (input.storage().is_exposed() && overlap(input, tensor));
    });
    rl::Tensor result = is_borrowed && !may_alias_ ? rl::ops::to(tensor, {}, {}, true) : tensor;
    rl::SmallVector<rl::Operand, 8> operands;
    for (const rl::Tensor& input : inputs_) operands.push_back(input);
    if (has_own_history_ || !rl::is_floating(result.dtype()) || rl::prims::requires_grad(result) ||
        !rl::prims::needs_history(operands)) {
      return result;
    }
    // The host computed it behind the tape's back, and its gradient must not pass for zero.
    rl::Tensor marked = rl::prims::detached(result);
    rl::prims::set_history(marked,
                           rl::prims::make_step(rl::prims::Derivative::missing(name_), operands));
    return marked;
  }

  static bool overlap(const rl::Tensor& a, const rl::Tensor& b) {
    const std::less<const std::byte*> before;
    return a.has_data() && b.has_data() &&
           before(a.storage().data(), b.storage().data() + b.storage().bytes()) &&
           before(b.storage().data(), a.storage().data() + a.storage().bytes());
  }

  std::string_view name_;
  bool may_alias_;
  bool has_own_history_;
  const std::vector<rl::Tensor>& inputs_;
};

/// Where the tensors are that decide which kernel runs.
rl::DeviceType device_of(const std::vector<rl::Tensor>& inputs, const rl::ops::Call& call) {
  rl::DeviceType device = rl::DeviceType::kCpu;
  for (const rl::Tensor& input : inputs) {
    device = std::max(device, input.has_data() ? input.device().type : rl::DeviceType::kMeta);
  }
  for (uint32_t i = 0; inputs.empty() && i < call.input_count; ++i) {
    if (call.input(i).is(rl::Value::Tag::kDevice)) device = call.input(i).as_device().type;
  }
  RL_CHECK(device <= rl::DeviceType::kMeta, "no tensor can be on {}", to_string(device));
  return device;
}

/// The tensors among a call's arguments.
class Inputs {
 public:
  Inputs(const HostOperator& op, const rl::ops::Call& call) {
    for (size_t i = 0; i < call.input_count; ++i) {
      const rl::ops::Aliasing& aliasing = op.schema.arguments[i].aliasing;
      const bool is_written =
          op.effects == Effects::kAsInSchema && (aliasing.is_written || aliasing.elements_written);
      rl::for_each_within(call.input(i), rl::Objects::kEntered, [&](const rl::Value& each) {
        if (!each.is_tensor()) return;
        tensors.push_back(each.as_tensor());
        if (is_written) written_.emplace_back(each.as_tensor(), tensors.back().storage().version());
      });
    }
  }

  /// Counts the writes to raw memory. A second count of the others would spoil a saved result.
  void note_writes() const {
    for (const auto& [tensor, version] : written_) {
      if (tensor.storage().version() == version) tensor.storage().note_write();
    }
  }

  std::vector<rl::Tensor> tensors;

 private:
  std::vector<std::pair<rl::Tensor, uint64_t>> written_;
};

void run_host_operator(const rl::ops::Operator& boxed, const rl::ops::Call& call) {
  const auto& op = static_cast<const HostOperator&>(boxed);
  const rl::ops::Schema& schema = op.schema;
  const Inputs inputs(op, call);
  const rl::DeviceType device = device_of(inputs.tensors, call);
  const detail::KernelTable::Choice kernel = op.kernels.choose(device);
  RL_CHECK(kernel.function != nullptr, "{} has no kernel for {}", schema.full_name(),
           to_string(device));
  rl::SmallVector<Value, 8> arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) arguments.push_back(Access::wrap(call.input(i)));
  const Value returned = detail::in_host(rl::Activity::kBetweenSteps, [&] {
    return (*kernel.function)({arguments.data(), arguments.size()});
  });
  inputs.note_writes();
  if (!op.result_type) return;
  const rl::Value results = rl::formats::Conformer().conform(
      Access::unwrap(returned), op.result_type, "the result of", schema.name);
  const bool is_single = schema.results.size() == 1;
  for (size_t i = 0; i < schema.results.size(); ++i) {
    call.output(i) = ResultKeeper(schema, schema.results[i], inputs.tensors, kernel.gives_gradients)
                         .rebuild(is_single ? results : results.as<rl::Tuple>().items[i]);
  }
}

rl::ops::Schema checked_schema(std::string_view text, Effects effects) {
  rl::ops::Schema schema = rl::ops::parse_schema(text);
  const auto is_generic = [](const auto& each) { return each.type->has_variables(); };
  RL_CHECK(!schema.is_variadic && std::ranges::none_of(schema.results, is_generic),
           "the operator {} must name the type of each argument and result", schema.name);
  if (effects == Effects::kAsInSchema) return schema;
  for (rl::ops::Argument& argument : schema.arguments) argument.aliasing = {1, true, true, true};
  for (rl::ops::Argument& result : schema.results) result.aliasing = {1, false, false, true};
  return schema;
}

/// Null if there are no results.
rl::TypePtr type_of_results(const rl::ops::Schema& schema) {
  std::vector<rl::TypePtr> types;
  for (const rl::ops::Argument& result : schema.results) types.push_back(result.type);
  if (types.size() > 1) return rl::Type::tuple(types);
  return types.empty() ? nullptr : types[0];
}

detail::KernelTable& declare(std::string_view text, Effects effects) {
  const rl::ops::Schema schema = checked_schema(text, effects);
  // Nothing is known of what the host does, so its calls are never folded, merged or dropped.
  auto op = std::make_unique<HostOperator>(
      HostOperator{{run_host_operator, nullptr,
                    rl::ops::kSideEffect | rl::ops::kReadsState | rl::ops::kTakesSparse, schema},
                   detail::KernelTable::of(schema.full_name()),
                   effects,
                   type_of_results(schema)});
  rl::ops::add_operator(*op);
  const HostOperator* kept_by_registry = op.release();
  detail::forget_resolutions();
  return kept_by_registry->kernels;
}

/// Null if there is none.
const rl::ops::Operator* overload_named(std::string_view name) {
  for (const rl::ops::Operator* op : rl::ops::find_operators(name.substr(0, name.find('.')))) {
    if (op->schema.full_name() == name) return op;
  }
  return nullptr;
}

std::vector<OperatorSchema::Parameter> described(const std::vector<rl::ops::Argument>& arguments) {
  std::vector<OperatorSchema::Parameter> parameters;
  for (const rl::ops::Argument& each : arguments) {
    parameters.push_back({each.name, to_string(*each.type), each.keyword_only});
  }
  return parameters;
}

}  // namespace

std::optional<OperatorSchema> operator_schema(std::string_view name) {
  return detail::guarded([&]() -> std::optional<OperatorSchema> {
    const rl::ops::Operator* op = overload_named(name);
    if (op == nullptr) return std::nullopt;
    return OperatorSchema{described(op->schema.arguments), described(op->schema.results)};
  });
}

void declare_operator(std::string_view schema, Effects effects) {
  detail::guarded([&] { declare(schema, effects); });
}

void register_kernel(std::string_view name, KernelKind kind, OperatorFunction kernel) {
  detail::guarded([&] {
    RL_CHECK(kernel, "the kernel has no function");
    const rl::ops::Operator* op = overload_named(name);
    RL_CHECK(op == nullptr ? !name.starts_with("aten::") : op->boxed == run_host_operator,
             "{} is one of rushlight's own operators, and takes no other kernel", name);
    detail::KernelTable::of(std::string(name)).set(kind, std::move(kernel));
  });
}

void register_operator(std::string_view schema, OperatorFunction function) {
  detail::guarded([&] {
    RL_CHECK(function, "the operator has no function");
    declare(schema, Effects::kAsInSchema).set(KernelKind::kAnyDevice, std::move(function));
  });
}

}  // namespace rushlight
