#include <fmt/format.h>

#include <set>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "rushlight/error.h"
#include "rushlight/inspection.h"

namespace rushlight::cli {
namespace {

using View = Invocation::View;
using Weights = std::vector<WeightSummary>;

/// --json lists them all.
constexpr size_t kMostWeightsListed = 12;
constexpr size_t kMostConditionsListed = 24;

struct Totals {
  explicit Totals(const Weights& weights) {
    for (const WeightSummary& weight : weights) {
      elements += weight.elements;
      bytes += weight.bytes;
    }
  }

  uint64_t elements = 0;
  uint64_t bytes = 0;
};

std::set<std::string> unsupported_operators(const ModelSummary& summary) {
  std::set<std::string> names;
  for (const MethodSummary& method : summary.methods) {
    names.insert(method.unsupported_operators.begin(), method.unsupported_operators.end());
  }
  return names;
}

void print_weights(std::string_view title, const Weights& weights) {
  if (weights.empty()) return;
  const Totals totals(weights);
  print("\n{}: {} element{} in {} tensor{}, {}\n", title, format_count(totals.elements),
        totals.elements == 1 ? "" : "s", format_count(weights.size()),
        weights.size() == 1 ? "" : "s", format_bytes(totals.bytes));
  const auto listed = std::span(weights).first(std::min(weights.size(), kMostWeightsListed));
  size_t width = 0;
  for (const WeightSummary& weight : listed) width = std::max(width, weight.name.size());
  for (const WeightSummary& weight : listed) {
    print("  {:<{}}  {}\n", weight.name, width, Value(weight.tensor).outline());
  }
  if (listed.size() < weights.size()) {
    print("  and {} more, which --json lists\n", format_count(weights.size() - listed.size()));
  }
}

void print_methods(const ModelSummary& summary) {
  print("\n{}:\n", summary.class_name.empty() ? "Functions" : "Methods");
  for (const MethodSummary& method : summary.methods) {
    if (method.error.empty()) {
      print("  {}\n", method.signature);
    } else {
      print("  {} does not compile:\n{}", method.name, indented(method.error, 6));
    }
    const std::span<const std::string> allowed = method.allowed_inputs;
    for (const std::string& line : allowed.first(std::min(allowed.size(), kMostConditionsListed)))
      print("      {}\n", line);
    if (allowed.size() > kMostConditionsListed)
      print("      and {} more, which --json lists\n", allowed.size() - kMostConditionsListed);
    for (const std::string& name : method.unsupported_operators) print("      lacks {}\n", name);
  }
}

void print_summary(const std::string& path, const ModelSummary& summary) {
  if (summary.class_name.empty()) {
    print("{}: Python source\n", path);
  } else if (summary.is_exported) {
    print("{}: program from torch.export, schema version {}{}\n", path, summary.version,
          summary.saved_on_cuda ? ", saved on CUDA" : "");
  } else {
    print("{}: TorchScript archive of {}, format version {}{}\n", path, summary.class_name,
          summary.version, summary.saved_on_cuda ? ", saved on CUDA" : "");
  }
  if (summary.is_training) print("Note: {}.\n", kTrainingNote);
  print_methods(summary);
  print_weights("Parameters", summary.parameters);
  print_weights("Buffers", summary.buffers);
  print_weights("Constants", summary.constants);
  if (!summary.extra_files.empty()) print("\nExtra files:\n");
  for (const FileSummary& file : summary.extra_files) {
    print("  {}  {}\n", file.name, format_bytes(file.bytes));
  }
  const std::set<std::string> unsupported = unsupported_operators(summary);
  const bool all_compile = std::all_of(summary.methods.begin(), summary.methods.end(),
                                       [](const MethodSummary& m) { return m.error.empty(); });
  if (unsupported.empty() && all_compile) print("\nUnsupported operators: none\n");
  if (unsupported.empty()) return;
  print("\nUnsupported operators, which fail only if a call reaches them:\n");
  for (const std::string& name : unsupported) print("  {}\n", name);
}

Json weights_as_json(const Weights& weights) {
  const Totals totals(weights);
  Json group;
  group["elements"] = totals.elements;
  group["bytes"] = totals.bytes;
  Json& tensors = group["tensors"] = Json::array();
  for (const WeightSummary& weight : weights) {
    Json& entry = tensors.emplace_back();
    entry["name"] = weight.name;
    entry["dtype"] = to_string(weight.tensor.dtype());
    entry["shape"] = Json::array_t(weight.tensor.sizes().begin(), weight.tensor.sizes().end());
    entry["bytes"] = weight.bytes;
  }
  return group;
}

Json summary_as_json(const ModelSummary& summary) {
  Json report;
  report["kind"] = summary.class_name.empty() ? "source"
                   : summary.is_exported      ? "exported"
                                              : "archive";
  if (!summary.class_name.empty()) {
    report["class"] = summary.class_name;
    report["version"] = summary.version;
    report["saved_on_cuda"] = summary.saved_on_cuda;
    report["training"] = summary.is_training;
  }
  report["methods"] = Json::array();
  for (const MethodSummary& method : summary.methods) {
    Json& entry = report["methods"].emplace_back();
    entry["name"] = method.name;
    if (method.error.empty()) entry["signature"] = method.signature;
    if (!method.error.empty()) entry["error"] = method.error;
    if (summary.is_exported) entry["allowed_inputs"] = method.allowed_inputs;
    entry["unsupported_operators"] = method.unsupported_operators;
  }
  report["parameters"] = weights_as_json(summary.parameters);
  report["buffers"] = weights_as_json(summary.buffers);
  report["constants"] = weights_as_json(summary.constants);
  report["extra_files"] = Json::array();
  for (const FileSummary& file : summary.extra_files) {
    Json& entry = report["extra_files"].emplace_back();
    entry["name"] = file.name;
    entry["bytes"] = file.bytes;
  }
  report["unsupported_operators"] = unsupported_operators(summary);
  return report;
}

void print_code(const Model& model, bool as_json) {
  Json report;
  report["code"] = Json::array();
  for (const CodeFile& file : code_files(model)) {
    if (as_json) {
      Json& entry = report["code"].emplace_back();
      entry["name"] = file.name;
      entry["text"] = file.text;
    } else {
      print("# {}\n{}\n", file.name, file.text);
    }
  }
  if (as_json) print_json(report);
}

void print_graph(const Method& method, const Invocation& invocation) {
  const bool is_dot = invocation.view == View::kDot;
  const std::string text = is_dot ? graph_dot(method) : graph_text(method);
  if (!invocation.json) return print("{}", indented(text, 0));
  Json report;
  report[is_dot ? "dot" : "graph"] = text;
  print_json(report);
}

void print_plan(const Model& model, const Invocation& invocation) {
  const Inputs inputs = inputs_or_samples(invocation, model);
  const std::string text =
      plan_text(model.method(invocation.entry), inputs.arguments, inputs.keywords);
  if (!invocation.json)
    return print("{}", text.empty() ? "the call made no plan\n" : indented(text, 0));
  Json report;
  report["plan"] = text;
  print_json(report);
}

void print_view(const Model& model, const Invocation& invocation) {
  if (invocation.view == View::kCode) return print_code(model, invocation.json);
  if (invocation.view == View::kPlan) return print_plan(model, invocation);
  print_graph(model.method(invocation.entry), invocation);
}

ModelSummary compile_all(const Model& model) {
  const LongWork work("compiling");
  return summarize(model);
}

void check_complete(const ModelSummary& summary) {
  const std::set<std::string> missing = unsupported_operators(summary);
  if (!missing.empty()) throw Error(fmt::format("rushlight lacks {}", fmt::join(missing, ", ")));
  for (const MethodSummary& method : summary.methods) {
    if (!method.error.empty()) throw Error(fmt::format("{} does not compile", method.name));
  }
}

}  // namespace

void inspect_command(const Invocation& invocation) {
  const Model& model = load_model(invocation);
  if (invocation.view != View::kSummary) {
    print_view(model, invocation);
    if (invocation.strict) check_complete(compile_all(model));
    return;
  }
  const ModelSummary summary = compile_all(model);
  invocation.json ? print_json(summary_as_json(summary)) : print_summary(invocation.model, summary);
  if (invocation.strict) check_complete(summary);
}

}  // namespace rushlight::cli
