#include "cli/inputs.h"

#include <fmt/core.h>

#include "base/platform/platform.h"
#include "cli/progress.h"
#include "media/notation/evaluator.h"
#include "rushlight/error.h"

namespace rushlight::cli {
namespace {

using media::Data;

bool exists(const std::string& path) {
  return rl::platform::kind_of_file(path) != rl::platform::PathKind::kAbsent;
}

Data read_named_file(const std::string& name) {
  if (exists(name) || !media::is_identifier(name)) return media::read_data(name);
  throw Error(fmt::format(
      "the input {0} is neither a file nor a Python literal\nText needs quotes that the shell "
      "keeps: \"'{0}'\"",
      name));
}

/// A file's whole name needs no care for the notation, unless it is also a value.
media::Expression parse_word(const std::string& word) {
  try {
    return {.value = Value::parse(word)};
  } catch (const Error&) {
    const bool is_random =
        word.ends_with(']') && media::dtype_named(word.substr(0, word.find('[')));
    if (is_random || !exists(word)) return media::parse_input(word);
    return {media::Expression::Kind::kFile, word};
  }
}

/// numpy.savez calls the arrays that it is given by position arr_0, arr_1 and so on.
void add_named(const std::string& name, const Value& value, Inputs& inputs) {
  if (name == fmt::format("arr_{}", inputs.arguments.size())) {
    inputs.arguments.push_back(value);
  } else {
    inputs.keywords.push_back({name, value});
  }
}

Inputs read_arguments_file(const std::string& path) {
  const Data file = media::read_data(path);
  const auto finished = [&](const Value& part) {
    return file.form == Data::Form::kJson ? Data{part, file.form, path}.finished() : part;
  };
  Inputs inputs;
  if (file.value.is_sequence()) {
    for (const Value& item : file.value.items()) inputs.arguments.push_back(finished(item));
  } else if (file.value.kind() == Value::Kind::kDict) {
    for (const auto& [key, item] : file.value.entries()) {
      add_named(key.as_string(), finished(item), inputs);
    }
  } else {
    throw Error(fmt::format(
        "--args takes a tuple of arguments or a dict of them, and '{}' holds none\nGive the file "
        "as an INPUT to pass it as one argument.",
        path));
  }
  return inputs;
}

}  // namespace

Inputs read_inputs(const Invocation& invocation) {
  const LongWork work("reading the inputs");
  Inputs inputs =
      invocation.arguments_file ? read_arguments_file(*invocation.arguments_file) : Inputs();
  const LoadOptions& options = invocation.load;
  media::Evaluator evaluator(read_named_file,
                             !options.without_data && options.device != Device("meta"));
  const auto read = [&](const std::string& word) {
    return evaluator.evaluate(parse_word(word)).finished();
  };
  for (const std::string& word : invocation.inputs) {
    const size_t equals = word.find('=');
    if (equals != word.npos && media::is_identifier(word.substr(0, equals)) && !exists(word)) {
      inputs.keywords.push_back({word.substr(0, equals), read(word.substr(equals + 1))});
    } else {
      inputs.arguments.push_back(read(word));
    }
  }
  return inputs;
}

Value after_steps(const Value& result, const Invocation& invocation) {
  return media::Evaluator(read_named_file, true).apply({result}, invocation.steps).finished();
}

Inputs inputs_or_samples(const Invocation& invocation, const Model& model) {
  if (invocation.arguments_file || !invocation.inputs.empty()) return read_inputs(invocation);
  const Method method = model.method(invocation.entry);
  try {
    return method.sample_arguments().value_or(Inputs());
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the model's sample inputs: {}\nGive each INPUT of {}",
                            error.what(), method.signature()));
  }
}

}  // namespace rushlight::cli
