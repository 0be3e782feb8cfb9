#include "ops/audit.h"

#include <algorithm>

#include "base/function_ref.h"
#include "values/containers.h"

namespace rl::ops {
namespace {

/// A tensor among the arguments, as it was before the call.
struct Seen {
  const Argument* argument;
  Ref<Storage> storage;
  uint64_t version;
};

Span<Value> tensors_in(const Value& value, const Argument& declared) {
  // What generic operators do with their items is never trusted, so it needs no audit.
  if (declared.type->has_variables()) return {};
  if (value.is_tensor()) return {&value, 1};
  if (!value.is(Value::Tag::kList) || !value.as<List>().type->equals(*tensor_list_type()))
    return {};
  return value.as<List>().items;
}

bool any_on(const std::vector<Seen>& inputs, const Storage& storage,
            FunctionRef<bool(const Aliasing&)> holds) {
  return std::any_of(inputs.begin(), inputs.end(), [&](const Seen& input) {
    return input.storage.get() == &storage && holds(input.argument->aliasing);
  });
}

}  // namespace

void call_and_audit(const Operator& op, const Call& call) {
  const Schema& schema = op.schema;
  std::vector<Seen> inputs;
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    for (const Value& value : tensors_in(call.input(i), schema.arguments[i])) {
      const Ref<Storage>& storage = value.as_tensor().state().storage;
      inputs.push_back({&schema.arguments[i], storage, storage->version()});
    }
  }
  op(call);

  const auto require = [&](bool holds, std::string_view deed) {
    RL_CHECK(holds, "internal error: {} {}, against its declaration", schema.full_name(), deed);
  };
  const auto is_written = [](const Aliasing& aliasing) {
    return aliasing.is_written || aliasing.elements_written;
  };
  for (const Seen& input : inputs) {
    require(input.storage->version() == input.version || any_on(inputs, *input.storage, is_written),
            "wrote to an argument");
  }
  for (size_t i = 0; i < schema.results.size(); ++i) {
    const Aliasing& result = schema.results[i].aliasing;
    const auto may_alias = [&](const Aliasing& aliasing) {
      return (aliasing.sets & result.sets) != 0 ||
             (aliasing.is_contained && (result.is_contained || result.sets != 0));
    };
    for (const Value& value : tensors_in(call.output(i), schema.results[i])) {
      const Storage& storage = value.as_tensor().storage();
      require(any_on(inputs, storage, may_alias) ||
                  !any_on(inputs, storage, [](const Aliasing&) { return true; }),
              "returned an alias of an argument");
    }
  }
  if (op.has(kKeepsRank) && call.input(0).is_tensor()) {
    require(call.output(0).as_tensor().dim() == call.input(0).as_tensor().dim(),
            "changed the rank");
  }
}

}  // namespace rl::ops
