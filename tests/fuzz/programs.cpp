#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "api/boundary.h"
#include "operands.h"
#include "ops/operator.h"
#include "targets.h"
#include "values/compare.h"

namespace rushlight::fuzz {
namespace {

constexpr int kMostStatements = 8;

const std::vector<const rl::ops::Operator*>& all_operators() {
  static const auto* const operators = [] {
    auto* found = new std::vector<const rl::ops::Operator*>;
    for (const std::string& name : rl::ops::operator_names()) {
      for (const rl::ops::Operator* op : rl::ops::find_operators(name)) found->push_back(op);
    }
    return found;
  }();
  return *operators;
}

bool are_close(const Tensor& a, const Tensor& b) {
  const rl::Tensor& inner = detail::Access::unwrap(a);
  if (!inner.has_data() || rl::is_quantized(inner.dtype())) return true;
  const double rounding = rl::item_size(inner.dtype()) > 2 ? 1e-3 : 5e-2;
  return call_operator("aten::allclose", {a.detach(), b.detach(), rounding, rounding, true})
      .as_bool();
}

bool agree(const Value& a, const Value& b) {
  if (a.is_tensor() && b.is_tensor()) {
    return a.outline() == b.outline() && are_close(a.as_tensor(), b.as_tensor());
  }
  if (a.is_sequence() && b.is_sequence()) return std::ranges::equal(a.items(), b.items(), agree);
  return a.kind() == b.kind() && (a.kind() == Value::Kind::kFloat || a.outline() == b.outline());
}

/// Most calls fail, so each is tried on values at hand, and only those that succeed are written.
class ProgramWriter {
 public:
  explicit ProgramWriter(std::string_view bytes) : choices_(bytes), operands_(choices_) {}

  void run() {
    for (int i = 0; i == 0 || (i < kMostStatements && choices_.one_in(4)); ++i) {
      attempt([&] { add_call(*choices_.among(all_operators())); });
    }
    // Compiling takes as long as a hundred calls.
    if (statements_.size() > 1) compare();
  }

 private:
  void add_call(const rl::ops::Operator& op) {
    operands_.start_call();
    std::vector<Keyword> keywords;
    std::vector<Value> arguments;
    std::vector<std::string> texts;
    bool is_named = false;
    for (const rl::ops::Argument& formal : op.schema.arguments) {
      const bool is_omitted = formal.default_value && !choices_.one_in(2);
      is_named |= is_omitted || formal.keyword_only;
      if (is_omitted) continue;
      const Operand operand = operands_.make(*formal.type, formal.name, formal.fixed_length);
      texts.push_back(is_named ? fmt::format("{}={}", formal.name, operand.text) : operand.text);
      is_named ? keywords.push_back({formal.name, operand.value})
               : arguments.push_back(operand.value);
    }
    std::string path = op.schema.name;
    path.replace(path.find("::"), 2, ".");
    const std::string call = fmt::format("torch.ops.{}({})", path, fmt::join(texts, ", "));
    if (is_shown_) show(call);
    const Value result = call_operator(op.schema.full_name(), arguments, keywords);
    const std::string name = fmt::format("v{}", statements_.size());
    statements_.push_back(fmt::format("    {} = {}\n", name, call));
    is_repeatable_ &= !op.has(rl::ops::kRandom) && !is_unrepeatable(op.schema.name);
    take_result({name, result});
  }

  /// These give addresses, or elements that nothing has written.
  static bool is_unrepeatable(std::string_view name) {
    constexpr std::string_view kNames[] = {"aten::resize_", "aten::resize_as_", "aten::data_ptr",
                                           "aten::hash",    "prim::id",         "aten::set_"};
    return std::ranges::count(kNames, name) > 0;
  }

  void take_result(const Operand& result) {
    for (size_t i = 0; result.value.is_sequence() && i < result.value.size() && i < 3; ++i) {
      take_result({fmt::format("{}[{}]", result.text, i), result.value.at(i)});
    }
    operands_.offer(result);
    // What is not returned can be fused, or written over.
    if (choices_.one_in(3)) returned_.push_back(result.text);
    if (!result.value.is_tensor()) return;
    const Tensor tensor = result.value.as_tensor();
    attempt([&] { result.value.to_string(); });
    if (tensor.requires_grad()) {
      attempt([&] { call_operator("aten::sum", {tensor}).as_tensor().backward({}, true); });
    }
  }

  void show(const std::string& call) const {
    int number = 0;
    for (const Value& tensor : operands_.fresh_tensors()) {
      fmt::print(stderr, "  t{}: {}, strides {}{}\n", number++, tensor.outline(),
                 tensor.as_tensor().strides(), tensor.as_tensor().requires_grad() ? ", grad" : "");
    }
    fmt::print(stderr, "{}\n", call);
  }

  std::string source() const {
    std::string parameters;
    for (size_t i = 0; i < operands_.tensor_count(); ++i) parameters += fmt::format("t{}, ", i);
    return fmt::format("import torch\ndef forward({}):\n{}    return v{}, {}{}\n", parameters,
                       fmt::join(statements_, ""), statements_.size() - 1, parameters,
                       fmt::join(returned_, ", "));
  }

  void compare() {
    const auto call = [&](bool optimize) {
      return Model::compile(source(), "<fuzz>", {.optimize = optimize})
          .forward(operands_.fresh_tensors());
    };
    Value plain;
    if (!attempt([&] { plain = call(false); })) return;
    attempt([&] {
      Value optimized;
      try {
        optimized = call(true);
      } catch (const LimitError&) {
        return;
      } catch (const Error& error) {
        if (is_repeatable_) report(fmt::format("only the optimized fails: {}", error.what()));
      }
      if (is_repeatable_ && !agree(plain, optimized)) {
        report(fmt::format("the optimizer changes the result of\n{}from {}\nto {}", source(),
                           plain.to_string(), optimized.to_string()));
      }
    });
  }

  const bool is_shown_ = std::getenv("RUSHLIGHT_FUZZ_SHOW") != nullptr;
  Choices choices_;
  Operands operands_;
  std::vector<std::string> statements_;
  std::vector<std::string> returned_;
  bool is_repeatable_ = true;
};

}  // namespace

void program(std::string_view bytes) {
  // A program may turn gradients off.
  const GradMode mode(true);
  ProgramWriter(bytes).run();
}

}  // namespace rushlight::fuzz
