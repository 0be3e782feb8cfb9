#include "api/boundary.h"
#include "base/large_stack.h"
#include "frontend/catalogue.h"
#include "rushlight/reflection.h"

namespace rushlight {
namespace {

std::vector<OperatorArgument> listed_arguments(const std::vector<rl::ops::Argument>& arguments) {
  std::vector<OperatorArgument> listed;
  listed.reserve(arguments.size());
  for (const rl::ops::Argument& each : arguments) {
    listed.push_back({each.name, to_string(*each.type), each.default_value.has_value(),
                      each.keyword_only, each.fixed_length > 0});
  }
  return listed;
}

}  // namespace

std::vector<std::string> operator_names() {
  return detail::guarded([] {
    std::vector<std::string> all;
    rl::run_on_large_stack([&] {
      rl::frontend::Names names({});
      all = rl::frontend::catalogued_names(names);
    });
    return all;
  });
}

std::vector<OperatorOverload> operator_overloads(std::string_view name) {
  return detail::guarded([&] {
    // Never destroyed: a host's static objects may ask while the process ends.
    static auto* const unit = rl::frontend::CompilationUnit::from_archive({}).release();
    const rl::Span<const rl::ops::Operator*> natives = rl::ops::find_operators(name);
    std::vector<OperatorOverload> overloads;
    for (const rl::ops::Schema* schema : unit->operator_schemas(name)) {
      const size_t i = overloads.size();
      overloads.push_back({to_string(*schema), listed_arguments(schema->arguments),
                           listed_arguments(schema->results),
                           i < natives.size() && natives[i]->has(rl::ops::kProperty)});
    }
    return overloads;
  });
}

}  // namespace rushlight
