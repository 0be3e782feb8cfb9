#include "media/notation/evaluator.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/memory.h"
#include "media/notation/steps.h"

namespace rushlight::media {

Data Evaluator::evaluate(const Expression& expression) {
  rl::Deadline::check();
  return apply(source(expression), expression.steps);
}

Data Evaluator::apply(Data data, Span<Step> steps) {
  for (const Step& step : steps) {
    StepArguments arguments{.keywords = step.keywords};
    for (const Expression& argument : step.arguments) arguments.all.push_back(evaluate(argument));
    in_context(fmt::format("the step {:.80}", step.text), [&] {
      if (step.name == "load") {
        arguments.bind({});
        data = read_file_(data.finished().as_string());
      } else {
        data = step.name.empty() ? subscript(data, step.indices)
                                 : run_step(step.name, data, arguments);
      }
    });
  }
  return data;
}

Data Evaluator::source(const Expression& expression) {
  switch (expression.kind) {
    case Expression::Kind::kLiteral: return {expression.value};
    case Expression::Kind::kFile: return read_file_(expression.value.as_string());
    case Expression::Kind::kRandom: {
      std::vector<int64_t> sizes;
      for (const Value& size : expression.value.items()) sizes.push_back(size.as_int());
      return {needs_data_ ? Tensor::random(expression.dtype, sizes, seed_++)
                          : Tensor::without_data(expression.dtype, sizes)};
    }
    default: return container(expression);
  }
}

Data Evaluator::container(const Expression& expression) {
  rl::check_memory(expression.repeats * expression.items.size() * sizeof(Data));
  std::vector<Data> items;
  for (int64_t i = 0; i < expression.repeats; ++i) {
    for (const Expression& item : expression.items) items.push_back(evaluate(item));
  }
  const auto is_stored = [](const Data& item) { return item.form != Data::Form::kValue; };
  const bool is_list = expression.kind == Expression::Kind::kList;
  if (is_list && std::any_of(items.begin(), items.end(), is_stored)) {
    return {.form = Data::Form::kSeveral, .items = std::move(items)};
  }
  std::vector<Value> values;
  for (const Data& item : items) values.push_back(item.finished());
  if (expression.kind != Expression::Kind::kDict) {
    return {is_list ? Value::list(values) : Value::tuple(values)};
  }
  std::vector<std::pair<Value, Value>> entries;
  for (size_t i = 0; i < values.size(); i += 2) entries.emplace_back(values[i], values[i + 1]);
  return {Value::dict(entries)};
}

}  // namespace rushlight::media
