#include "cli/accuracy.h"
#include "cli/commands.h"
#include "cli/gradients.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "rushlight/settings.h"

namespace rushlight::cli {

const Model& load_model(const Invocation& invocation) {
  static const Model model = Model::load(invocation.model, invocation.load);
  return model;
}

void run_command(const Invocation& invocation) {
  Accuracy accuracy(invocation);
  const Model& model = load_model(invocation);
  const Method method = model.method(invocation.entry);
  const Inputs inputs = read_inputs(invocation);
  const Value result = call_with_gradients(model, method, inputs, invocation.gradients);
  // Before the output, which may take the place of an input's file.
  accuracy.keep(result);
  accuracy.compare();
  if (invocation.output) {
    result.save(*invocation.output);
  } else {
    print("{}\n", result.to_string());
  }
  // Last, so that the first line of an error is still its cause.
  if (const std::string text = accuracy.as_text(); !text.empty())
    write(stderr, fmt::format("{} {}\n", invocation.load.precision.name(), text));
  if (model.is_training()) write(stderr, fmt::format("note: {}\n", kTrainingNote));
}

}  // namespace rushlight::cli
