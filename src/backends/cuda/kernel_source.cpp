#include "backends/cuda/kernel_source.h"

#include <array>
#include <bit>

#include "base/error.h"

namespace rl::cuda {
namespace {

using prims::ScalarOp;
using Node = prims::Expression::Node;

std::string_view element_type(DType dtype) {
  switch (dtype) {
    case DType::kUInt8: return "unsigned char";
    case DType::kInt8: return "signed char";
    case DType::kInt16: return "short";
    case DType::kInt32: return "int";
    case DType::kInt64: return "Word";
    case DType::kFloat16: return "Float16";
    case DType::kBFloat16: return "BFloat16";
    case DType::kFloat32: return "float";
    case DType::kFloat64: return "double";
    case DType::kComplex64: return "Complex<float>";
    case DType::kComplex128: return "Complex<double>";
    case DType::kBool: return "Bool8";
    case DType::kUInt16: return "unsigned short";
    case DType::kUInt32: return "unsigned";
    case DType::kUInt64: return "Bits";
    case DType::kFloat8E5M2: return "Float8<2, 15, 0x7B, 0x7C, 0x7F>";
    case DType::kFloat8E4M3FN: return "Float8<3, 7, 0x7E, 0x7E, 0x7F>";
    case DType::kFloat8E5M2FNUZ: return "Float8<2, 16, 0x7F, 0x80, 0x80>";
    case DType::kFloat8E4M3FNUZ: return "Float8<3, 8, 0x7F, 0x80, 0x80>";
    case DType::kFloat8E8M0FNU: return "Exponent8";
    default: fail("computing with {} tensors is not supported", to_string(dtype));
  }
}

/// The function of CUDA's math library for `op` on floats, if scalars.cuh has none.
std::string_view library_function(ScalarOp op) {
  using enum ScalarOp;
  if (op == kRound) return "rint";
  if (op == kRem) return "fmod";
  const bool has_its_name = (op >= kFloor && op <= kErfc) || op == kAtan2 || op == kCopySign;
  return has_its_name || op == kPow ? to_string(op) : "";
}

/// With {0}, {1} and {2} for the operands.
std::string pattern_of(const Node& node) {
  using enum ScalarOp;
  switch (node.op) {
    case kNot: return "op::invert({0})";
    case kAnd: return "{0} & {1}";
    case kOr: return "{0} | {1}";
    case kXor: return "{0} ^ {1}";
    case kNe: return "!op::eq({0}, {1})";
    case kLt: return "{0} < {1}";
    case kLe: return "{0} <= {1}";
    case kSelect: return "{0} ? {1} : {2}";
    default: break;
  }
  const std::string_view operands = operand_count(node.op) == 1 ? "{0}" : "{0}, {1}";
  const std::string_view function = is_floating(node.dtype) ? library_function(node.op) : "";
  if (!function.empty()) {
    return fmt::format("{}{}({})", function, node.dtype == DType::kFloat32 ? "f" : "", operands);
  }
  return fmt::format("op::{}({}{})", to_string(node.op), operands,
                     may_fault(node) ? ", fault" : "");
}

/// The node as its dtype stores it.
std::string stored_value(Span<Node> nodes, size_t index) {
  const Node& node = nodes[index];
  const std::string_view type = element_type(node.dtype);
  if (node.op == ScalarOp::kInput) {
    return fmt::format("inputs.template get<{}, {}>()", type, node.operands[0]);
  }
  const size_t operand = node.op == ScalarOp::kConvert ? node.operands[0] : index;
  return fmt::format("narrow<{}>(v{})", type, operand);
}

std::string formula_source(Span<Node> nodes) {
  std::string body;
  size_t words = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    const std::string_view type = element_type(node.dtype);
    const bool is_literal = node.op == ScalarOp::kConstant && words == 2 * kMostPassedConstants;
    if (is_literal) {
      const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(node.constant);
      body += fmt::format("    const Word c{}[] = {{Word({:#x}), Word({:#x})}};\n", i, low, high);
    }
    body += fmt::format("    const Compute<{}> v{} = ", type, i);
    if (is_literal) {
      body += fmt::format("unpack<Compute<{}>>(c{})", type, i);
    } else if (node.op == ScalarOp::kConstant) {
      body += fmt::format("unpack<Compute<{}>>(constants + {})", type, words);
      words += 2;
    } else if (node.op == ScalarOp::kInput || node.op == ScalarOp::kConvert) {
      body += fmt::format("widen({})", stored_value(nodes, i));
    } else {
      const auto name = [&](int k) { return fmt::format("v{}", node.operands[k]); };
      body += fmt::format(fmt::runtime(pattern_of(node)), name(0), name(1), name(2));
    }
    body += ";\n";
  }
  return fmt::format(
      "struct Formula {{\n"
      "  using Result = {};\n"
      "  template <typename Inputs>\n"
      "  __forceinline__ Result operator()(const Inputs& inputs) const {{\n"
      "{}    return {};\n"
      "  }}\n"
      "  Fault* fault;\n"
      "{}}};\n",
      element_type(nodes.back().dtype), body, stored_value(nodes, nodes.size() - 1),
      words == 0 ? "" : fmt::format("  Word constants[{}];\n", words));
}

/// A kernel's first line may include another file of its folder.
std::string with_inclusion(std::string_view text) {
  constexpr std::string_view kOpening = "#include \"";
  if (!text.starts_with(kOpening)) return std::string(text);
  text.remove_prefix(kOpening.size());
  return fmt::format("{}{}", kernel_text(text.substr(0, text.find('.'))),
                     text.substr(text.find('\n')));
}

template <typename T>
void append_bytes(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

}  // namespace

bool may_fault(const Node& node) {
  return (node.op == ScalarOp::kDiv || node.op == ScalarOp::kRem) && is_integer(node.dtype);
}

void KernelSpec::write_key(std::string& key) const {
  // The names are literals, so their addresses stand for them.
  key.clear();
  append_bytes(key, std::array{settings.size(), argument_words, size_t{has_wide_indices}});
  append_bytes(key, file);
  for (const Setting& setting : settings) {
    append_bytes(key, setting.name);
    append_bytes(key, setting.value);
  }
  size_t constants = 0;
  for (const Node& node : formula) {
    const bool is_literal = node.op == ScalarOp::kConstant && ++constants > kMostPassedConstants;
    key.append(reinterpret_cast<const char*>(&node),
               is_literal ? sizeof(Node) : offsetof(Node, constant));
  }
}

std::string KernelSpec::entry_name() const { return fmt::format("rushlight_{}", file); }

std::string KernelSpec::source() const {
  std::string text = fmt::format("{}\n{}\nusing Index = {};\nconstexpr unsigned kBlock = {};\n",
                                 kernel_text("elements"), kernel_text("scalars"),
                                 has_wide_indices ? "Bits" : "unsigned", kBlock);
  for (const auto& [name, value, is_type] : settings) {
    text += is_type ? fmt::format("using {} = {};\n", name, element_type(static_cast<DType>(value)))
                    : fmt::format("constexpr int {} = {};\n", name, value);
  }
  if (!formula.empty()) text += formula_source(formula);
  return text + fmt::format("\n{}\n{}\nstatic_assert(sizeof(Arguments) == {} * sizeof(Word));\n",
                            kernel_text("threads"), with_inclusion(kernel_text(file)),
                            argument_words);
}

}  // namespace rl::cuda
