#include "cli/gradients.h"

#include <fmt/core.h>

#include "rushlight/error.h"

namespace rushlight::cli {
namespace {

Value& argument_named(const Method& method, Inputs& inputs, const std::string& word) {
  const std::vector<std::string> names = method.argument_names();
  for (size_t i = 0; i < names.size(); ++i) {
    if (word != names[i] && word != std::to_string(i)) continue;
    if (i < inputs.arguments.size()) return inputs.arguments[i];
    for (Keyword& keyword : inputs.keywords) {
      if (keyword.name == names[i]) return keyword.value;
    }
    throw Error(fmt::format("--grad {}: no INPUT was given for that argument", word));
  }
  throw Error(fmt::format("--grad {}: there is no argument with that name or position\n  {}", word,
                          method.signature()));
}

Tensor first_output(Value result) {
  while (result.is_sequence() || result.kind() == Value::Kind::kDict) {
    if (result.size() == 0) break;
    result = result.is_sequence() ? result.at(0) : result.entries()[0].second;
  }
  if (result.is_tensor()) return result.as_tensor();
  throw Error(fmt::format("--grad needs the first output to be a tensor, but it is {}",
                          result.type_name()));
}

}  // namespace

Value call_with_gradients(const Model& model, const Method& method, Inputs inputs,
                          const std::vector<std::string>& wanted) {
  if (wanted.empty()) return method.call(inputs.arguments, inputs.keywords);
  std::vector<Tensor> leaves;
  for (const std::string& word : wanted) {
    Value& argument = argument_named(method, inputs, word);
    if (!argument.is_tensor()) {
      throw Error(
          fmt::format("--grad {}: the argument is {}, not a tensor", word, argument.type_name()));
    }
    const Tensor moved = argument.as_tensor().to(model.device());
    const bool is_new = !moved.is(argument.as_tensor());
    argument = leaves.emplace_back((is_new ? moved.detach() : moved).set_requires_grad());
  }
  std::vector<Value> results = {method.call(inputs.arguments, inputs.keywords)};
  const Tensor output = first_output(results[0]);
  if (!output.requires_grad()) {
    throw Error("--grad: the first output does not depend on that argument through any gradient");
  }
  for (const Tensor& gradient : gradients({output}, leaves)) results.emplace_back(gradient);
  return Value::tuple(results);
}

}  // namespace rushlight::cli
