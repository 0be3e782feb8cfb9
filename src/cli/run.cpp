#include "cli/accuracy.h"
#include "cli/commands.h"
#include "cli/gradients.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "media/results.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

std::string printed_text(const Value& result, const Invocation& invocation) {
  if (invocation.json) return media::json_text(result);
  const bool is_ranking = !invocation.steps.empty() && invocation.steps.back().name == "top";
  std::string text;
  for (const Value& line : is_ranking ? result.items() : std::vector{result}) {
    text.append(line.to_string()) += '\n';
  }
  return text;
}

}  // namespace

const Model& load_model(const Invocation& invocation) {
  const LongWork work("loading");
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
  const Value shown = after_steps(result, invocation);
  if (invocation.output) {
    media::write_result(shown, *invocation.output, invocation.rate);
  } else {
    write(stdout, printed_text(shown, invocation));
  }
  // Last, so that the first line of an error is still its cause.
  if (const std::string text = accuracy.as_text(); !text.empty())
    write(stderr, fmt::format("{} {}\n", invocation.load.precision.name(), text));
  if (model.is_training()) write(stderr, fmt::format("note: {}\n", kTrainingNote));
}

}  // namespace rushlight::cli
