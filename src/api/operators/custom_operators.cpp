#include <algorithm>

#include "api/boundary.h"
#include "api/operators/resolution.h"
#include "formats/conform.h"
#include "ops/custom.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "rushlight/operators.h"
#include "values/rebuilder.h"

namespace rushlight {
namespace {

using detail::Access;

struct HostOperator : rl::ops::Operator {
  OperatorFunction host_function;
};

/// The tensors among a call's arguments.
class TensorCollector final : public rl::Rebuilder {
 public:
  std::vector<rl::Tensor> tensors;

 private:
  rl::Tensor rebuild_tensor(const rl::Tensor& tensor) override {
    return tensors.emplace_back(tensor);
  }
};

/// Makes a result what its schema says that it is, since the optimizer and the tape trust that.
class ResultKeeper final : public rl::Rebuilder {
 public:
  ResultKeeper(const rl::ops::Schema& schema, const rl::ops::Argument& result,
               const std::vector<rl::Tensor>& inputs)
      : name_(schema.name), may_alias_(result.aliasing.sets != 0), inputs_(inputs) {}

 private:
  rl::Tensor rebuild_tensor(const rl::Tensor& tensor) override {
    const bool is_borrowed = std::any_of(inputs_.begin(), inputs_.end(), [&](const auto& input) {
      return input.shares_storage(tensor) ||
             (input.storage().is_exposed() && overlap(input, tensor));
    });
    rl::Tensor result = is_borrowed && !may_alias_ ? rl::prims::clone(tensor) : tensor;
    rl::SmallVector<rl::Operand, 8> operands;
    for (const rl::Tensor& input : inputs_) operands.push_back(input);
    if (!rl::is_floating(result.dtype()) || rl::prims::requires_grad(result) ||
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
  const std::vector<rl::Tensor>& inputs_;
};

rl::Value call_host(const HostOperator& op, const rl::ops::Call& call) {
  std::vector<Value> arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) arguments.push_back(Access::wrap(call.input(i)));
  rl::prims::finish_pending_work();
  try {
    const rl::ActivityScope in_host(rl::Activity::kBetweenSteps);
    return Access::unwrap(op.host_function(arguments));
  } catch (const LimitError& error) {
    throw rl::LimitError(error.what());
  } catch (const std::exception& error) {
    rl::fail("{}", error.what());
  }
}

void run_host_operator(const rl::ops::Operator& boxed, const rl::ops::Call& call) {
  const rl::ops::Schema& schema = boxed.schema;
  const rl::Value returned = call_host(static_cast<const HostOperator&>(boxed), call);
  std::vector<rl::Tensor> inputs;
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    TensorCollector collector;
    collector.rebuild(call.input(i));
    const rl::ops::Aliasing& aliasing = schema.arguments[i].aliasing;
    for (const rl::Tensor& tensor : collector.tensors) {
      if (aliasing.is_written || aliasing.elements_written) tensor.storage().note_write();
      inputs.push_back(tensor);
    }
  }
  if (schema.results.empty()) return;
  std::vector<rl::TypePtr> types;
  for (const rl::ops::Argument& result : schema.results) types.push_back(result.type);
  const bool is_single = types.size() == 1;
  const rl::Value results =
      rl::formats::Conformer().conform(returned, is_single ? types[0] : rl::Type::tuple(types),
                                       fmt::format("the result of {}", schema.name));
  for (size_t i = 0; i < types.size(); ++i) {
    call.output(i) = ResultKeeper(schema, schema.results[i], inputs)
                         .rebuild(is_single ? results : results.as<rl::Tuple>().items[i]);
  }
}

}  // namespace

void register_operator(std::string_view schema, OperatorFunction function) {
  detail::guarded([&] {
    RL_CHECK(function, "the operator has no function");
    // Nothing is known of what the host does, so its calls are never folded, merged or dropped.
    auto op = std::make_unique<HostOperator>(
        HostOperator{{run_host_operator, nullptr,
                      rl::ops::kSideEffect | rl::ops::kReadsState | rl::ops::kTakesSparse,
                      rl::ops::parse_schema(schema)},
                     std::move(function)});
    const std::string& name = op->schema.name;
    RL_CHECK(name.find("::") != std::string::npos && !name.starts_with("::"),
             "the operator '{}' needs a namespace, as in 'mine::{}'", name, name);
    const auto is_generic = [](const auto& each) { return each.type->has_variables(); };
    RL_CHECK(!op->schema.is_variadic &&
                 std::none_of(op->schema.results.begin(), op->schema.results.end(), is_generic),
             "the operator {} must name the type of each argument and result", name);
    rl::ops::add_operator(*op);
    [[maybe_unused]] const HostOperator* kept_by_registry = op.release();
    detail::forget_resolutions();
  });
}

}  // namespace rushlight
