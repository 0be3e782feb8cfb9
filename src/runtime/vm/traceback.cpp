#include "runtime/vm/traceback.h"

#include <algorithm>

#include "prims/primitive.h"
#include "runtime/vm/executable.h"
#include "values/containers.h"
#include "values/format.h"

namespace rl::vm {
namespace {

/// Past this, only the two ends of a traceback are shown.
constexpr size_t kMostCallers = 24;
constexpr size_t kWidestArgument = 60;

struct Line {
  const ir::Function* function;
  ir::Location location;
};

std::vector<Line> lines_of(Span<StackEntry> stack) {
  std::vector<Line> lines;
  for (const auto& [function, node] : stack) {
    if (node == nullptr) continue;
    ir::Location location = node->location;
    for (const ir::CallSite* site = node->inlined_at; site != nullptr; site = site->caller) {
      lines.push_back({site->callee, location});
      location = site->location;
    }
    lines.push_back({function, location});
  }
  std::erase_if(lines, [](const Line& line) { return line.location.source == nullptr; });
  return lines;
}

/// "Net.forward" for "__torch__.models.___torch_mangle_3.Net.forward".
std::string short_name(const ir::Function& function) {
  const std::string& name = function.schema.name;
  const std::vector<ops::Argument>& arguments = function.schema.arguments;
  size_t dot = name.rfind('.');
  if (dot != std::string::npos && dot > 0 && !arguments.empty() && arguments[0].name == "self") {
    dot = name.rfind('.', dot - 1);
  }
  return name.substr(dot + 1);
}

std::string render(const Line& line, std::string_view lead) {
  const ir::Excerpt excerpt = line.location.original_excerpt();
  return fmt::format("{} {}:{}, in {}\n{}", lead, excerpt.file, excerpt.line,
                     short_name(*line.function), excerpt.underlined(6));
}

std::string brief(const Value& value) {
  if (value.is(Value::Tag::kList) && value.as<List>().items.size() > kWidestArgument) {
    return fmt::format("<list of {}>", value.as<List>().items.size());
  }
  const std::string text = repr(value);
  return text.size() <= 2 * kWidestArgument ? text : fmt::format("<{}>", to_string(value.tag()));
}

std::string render_call(const ops::Schema& schema, Span<Value> inputs) {
  std::string text;
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    const ops::Argument& argument = schema.arguments[i];
    if (argument.default_value && argument.default_value->is_identical(inputs[i])) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", argument.name, brief(inputs[i]));
  }
  return fmt::format("  in {}({})\n", schema.name, text);
}

bool holds_tensor_on(const Value& value, Device device) {
  if (value.is_tensor()) return value.as_tensor().device() == device;
  if (!value.is(Value::Tag::kList)) return false;
  const Values& items = value.as<List>().items;
  return std::any_of(items.begin(), items.end(),
                     [&](const Value& item) { return holds_tensor_on(item, device); });
}

void name_the_operand(prims::DeviceMismatch& error, const ops::Schema& schema, Span<Value> inputs) {
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    if (!holds_tensor_on(inputs[i], error.found)) continue;
    static_cast<Error&>(error) =
        Error(fmt::format("{}: argument '{}' of {} is on {}", error.what(),
                          schema.arguments[i].name, schema.name, to_string(error.found)));
    return;
  }
}

std::string other_unsupported(const ir::Function& function, const std::string& reached) {
  std::string names;
  for (const std::string& name : unsupported_operators(function)) {
    if (name != reached) names += (names.empty() ? "" : ", ") + name;
  }
  return names.empty() ? "" : fmt::format("{} also lacks: {}", short_name(function), names);
}

}  // namespace

void add_traceback(Error& error, Span<StackEntry> stack, Span<Value> inputs) {
  const ir::Node* node = stack.front().node;
  if (node != nullptr && node->is(ir::Kind::kOperator) && inputs.size() < node->inputs.size()) {
    error.add_details(fmt::format("  in {}\n", node->op->schema.name));
  } else if (node != nullptr && node->is(ir::Kind::kOperator)) {
    if (auto* mismatch = dynamic_cast<prims::DeviceMismatch*>(&error)) {
      name_the_operand(*mismatch, node->op->schema, inputs);
    }
    error.add_details(render_call(node->op->schema, inputs));
  }
  const std::vector<Line> lines = lines_of(stack);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i == 1) error.add_details("Traceback, innermost call first:");
    if (i == kMostCallers / 2 && lines.size() > kMostCallers + 1) {
      error.add_details(fmt::format("  ... {} more calls", lines.size() - kMostCallers));
      i = lines.size() - kMostCallers / 2;
    }
    error.add_details(render(lines[i], i == 0 ? "  at" : "  from"));
  }
  if (node != nullptr && node->is(ir::Kind::kUnsupported)) {
    error.add_details(other_unsupported(*stack.back().function, node->name));
  }
}

}  // namespace rl::vm
