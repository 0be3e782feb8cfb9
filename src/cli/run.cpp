#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "rushlight/settings.h"

namespace rushlight::cli {

const Model& load_model(const Invocation& invocation) {
  static const Model model = Model::load(invocation.model, invocation.load);
  return model;
}

void run_command(const Invocation& invocation) {
  const TimeLimit limit(invocation.timeout);
  const Method method = load_model(invocation).method(invocation.method);
  const Inputs inputs = read_inputs(invocation);
  const Value result = method.call(inputs.arguments, inputs.keywords);
  if (invocation.output) {
    result.save(*invocation.output);
  } else {
    print("{}\n", result.to_string());
  }
}

}  // namespace rushlight::cli
