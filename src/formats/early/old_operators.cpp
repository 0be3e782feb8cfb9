#include "formats/early/old_operators.h"

#include <algorithm>

#include "formats/early/saved_calls.h"
#include "ir/callees.h"

namespace rl::formats {
namespace {

constexpr std::string_view kOperatorPrefix = "torch.";
constexpr std::string_view kStandInFile = "code/__torch__/early.py";
constexpr std::string_view kStandInPrefix = "__torch__.early.";

struct Respelling {
  std::string_view name;
  /// Zero for any number.
  size_t arguments;
  std::string_view pattern;
};

// Masks were uint8, and 11 is the code of bool. Grids were aligned at their corners.
constexpr Respelling kRespellings[] = {
    {"_argmax", 0, "torch.argmax({})"},
    {"_argmin", 0, "torch.argmin({})"},
    {"adaptive_max_pool2d", 2, "torch.adaptive_max_pool2d({}, __torch__.early.repeated({}, 2))"},
    {"adaptive_max_pool3d", 2, "torch.adaptive_max_pool3d({}, __torch__.early.repeated({}, 3))"},
    {"affine_grid_generator", 2, "torch.affine_grid_generator({}, True)"},
    {"frobenius_norm", 1, "torch.norm({}, 2)"},
    {"grid_sampler", 4, "torch.grid_sampler({}, True)"},
    {"grid_sampler_2d", 4, "torch.grid_sampler_2d({}, True)"},
    {"grid_sampler_3d", 4, "torch.grid_sampler_3d({}, True)"},
    {"masked_fill", 3, "torch.masked_fill({}, torch.to({}, 11), {})"},
    {"masked_fill_", 3, "torch.masked_fill_({}, torch.to({}, 11), {})"},
    {"masked_scatter", 3, "torch.masked_scatter({}, torch.to({}, 11), {})"},
    {"masked_scatter_", 3, "torch.masked_scatter_({}, torch.to({}, 11), {})"},
    {"masked_select", 2, "torch.masked_select({}, torch.to({}, 11))"},
    {"matrix_rank", 2, "torch.linalg_matrix_rank({}, hermitian={})"},
    {"potri", 2, "torch.cholesky_inverse({})"},
    {"potrs", 3, "torch.cholesky_solve({})"},
    {"stft", 7, "torch.view_as_real(torch.stft({}, True))"},
    {"thnn_col2im", 0, "torch.col2im({})"},
    {"thnn_im2col", 0, "torch.im2col({})"},
    {"trtrs", 5, "torch.triangular_solve({})"},
    {"where", 3, "torch.where(torch.to({}, 11), {})"},
    {"_s_where", 3, "torch.where(torch.to({}, 11), {})"},
    {"fft", 3, "__torch__.early.fft({}, False)"},
    {"ifft", 3, "__torch__.early.fft({}, True)"},
    {"rfft", 4, "__torch__.early.rfft({})"},
    {"irfft", 5, "__torch__.early.irfft({})"},
    {"gesv", 2, "__torch__.early.solve({})"},
    {"solve", 2, "__torch__.early.solve({})"},
    {"symeig", 3, "__torch__.early.symeig({})"}};

// Complex numbers were pairs along the last dimension.
constexpr std::string_view kFixedStandIns =
    R"(def fft(self: Tensor, rank: int, normalized: bool, is_inverse: bool) -> Tensor:
  signal = torch.view_as_complex(torch.clone(self, memory_format=0))
  dims = torch.slice([-3, -2, -1], torch.sub(3, rank), 3, 1)
  norm = "ortho" if normalized else "backward"
  if is_inverse:
    result = torch.fft_ifftn(signal, None, dims, norm)
  else:
    result = torch.fft_fftn(signal, None, dims, norm)
  return torch.contiguous(torch.view_as_real(result))
def rfft(self: Tensor, rank: int, normalized: bool, onesided: bool) -> Tensor:
  dims = torch.slice([-3, -2, -1], torch.sub(3, rank), 3, 1)
  norm = "ortho" if normalized else "backward"
  if onesided:
    result = torch.fft_rfftn(self, None, dims, norm)
  else:
    result = torch.fft_fftn(self, None, dims, norm)
  return torch.contiguous(torch.view_as_real(result))
def irfft(self: Tensor, rank: int, normalized: bool, onesided: bool, signal_sizes: List[int]) -> Tensor:
  spectrum = torch.view_as_complex(torch.clone(self, memory_format=0))
  dims = torch.slice([-3, -2, -1], torch.sub(3, rank), 3, 1)
  if torch.gt(torch.len(signal_sizes), 0):
    sizes = signal_sizes
  else:
    sizes = torch.slice(torch.size(spectrum), torch.neg(rank), 9223372036854775807, 1)
    if onesided:
      _0 = torch._set_item(sizes, -1, torch.sub(torch.mul(sizes[-1], 2), 2))
  norm = "ortho" if normalized else "backward"
  return torch.contiguous(torch.fft_irfftn(spectrum, sizes, dims, norm))
def solve(self: Tensor, matrix: Tensor) -> Tuple[Tensor, Tensor]:
  factors, pivots = torch.linalg_lu_factor(matrix)
  return (torch.linalg_lu_solve(factors, pivots, self), factors)
def symeig(self: Tensor, eigenvectors: bool, upper: bool) -> Tuple[Tensor, Tensor]:
  values, vectors = torch.linalg_eigh(self, "U" if upper else "L")
  return (values, vectors if eigenvectors else torch.zeros_like(vectors))
def repeated(sizes: List[int], count: int) -> List[int]:
  return torch.mul(sizes, count) if torch.eq(torch.len(sizes), 1) else sizes
def cross_dim(dim: int) -> Optional[int]:
  return None if torch.lt(dim, 0) else dim
def with_bool_masks(indices: List[Optional[Tensor]]) -> List[Optional[Tensor]]:
  for i in range(torch.len(indices)):
    given = indices[i]
    if torch.__isnot__(given, None):
      index = unchecked_cast(Tensor, given)
      if torch.eq(ops.prim.dtype(index), 0):
        _0 = torch._set_item(indices, i, torch.to(index, 11))
  return indices
def clamp(self: Tensor, low: Optional[number], high: Optional[number]) -> Tensor:
  return torch.type_as(torch.clamp(self, low, high), self)
)";

// A float took the dtype of the tensor that it met, even an integer one. So did a tensor without
// dimensions, on either side.
constexpr std::string_view kByNumber =
    R"(def {0}_by_number(self: Tensor, other: float{1}) -> Tensor:
  if torch.is_floating_point(self):
    result = torch.{0}(self, other{2})
  else:
    result = torch.{0}(self, int(other){2}{3})
  return result
)";
constexpr std::string_view kByTensor =
    R"(def {0}_by_tensor(self: Tensor, other: Tensor{1}) -> Tensor:
  if __torch__.early.gives_way(other, self):
    result = torch.{0}(self, torch.type_as(other, self){2}{3})
  elif __torch__.early.gives_way(self, other):
    result = torch.{0}(torch.type_as(self, other), other{2}{3})
  elif torch.is_floating_point(self) or torch.is_floating_point(other):
    result = torch.{0}(self, other{2})
  else:
    result = torch.{0}(self, other{2}{3})
  return result
)";
constexpr std::string_view kGivesWay =
    R"(def gives_way(self: Tensor, other: Tensor) -> bool:
  is_number = torch.is_floating_point(self) and torch.eq(torch.dim(self), 0)
  return is_number and torch.gt(torch.dim(other), 0) and not torch.is_floating_point(other)
)";

constexpr std::string_view kScaledArithmetic[] = {"add", "sub", "rsub"};
constexpr std::string_view kPlainArithmetic[] = {"mul",  "div",       "pow",      "remainder",
                                                 "fmod", "clamp_min", "clamp_max"};
constexpr std::string_view kOldComparisons[] = {"eq", "ne", "lt", "le", "gt", "ge"};
constexpr std::string_view kOldTests[] = {"isnan", "isclose"};

bool has_name(const auto& names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

/// Empty if the callee is no operator.
std::string_view operator_of(const SavedCall& call) {
  return call.callee.starts_with(kOperatorPrefix) ? call.callee.substr(kOperatorPrefix.size()) : "";
}

std::string respelled(const SavedCall& call, bool is_of_first_release) {
  const std::vector<std::string_view>& arguments = call.arguments;
  // A tensor could be undefined.
  if (call.callee == "annotate" && arguments.size() == 2 && arguments[0] == "Tensor" &&
      arguments[1] == "None") {
    return "annotate(Optional[{}], {})";
  }
  const std::string_view name = operator_of(call);
  // 6 is the code of float32.
  if (name == "arange" && has_name(arguments, "dtype=None")) return "torch.to(torch.arange({}), 6)";
  if (name == "cross" && arguments.size() == 3 && is_of_first_release)
    return "torch.cross({}, {}, __torch__.early.cross_dim({}))";
  if ((name == "index_put" || name == "index_put_") && arguments.size() > 2 &&
      arguments[1].starts_with('[')) {
    return std::string(call.callee) +
           "({}, __torch__.early.with_bool_masks(annotate(List[Optional[Tensor]], {})), {})";
  }
  for (const Respelling& each : kRespellings) {
    if (each.name == name && (each.arguments == 0 || each.arguments == arguments.size()))
      return std::string(each.pattern);
  }
  return {};
}

/// "add" for "add" and "add_".
std::string_view out_of_place(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0));
}

bool has_alpha(std::string_view name) { return has_name(kScaledArithmetic, out_of_place(name)); }

bool takes_float_as_own_dtype(std::string_view name) {
  return has_alpha(name) || has_name(kPlainArithmetic, out_of_place(name)) ||
         has_name(kOldComparisons, out_of_place(name));
}

bool is_float_operand(const ir::Var* operand) {
  while (operand->producer != nullptr && operand->producer->is(ir::Kind::kCast))
    operand = operand->producer->inputs[0];
  const Value* constant = ir::constant_of(operand);
  if (constant == nullptr || !constant->is_tensor()) return operand->type->is(TypeKind::kFloat);
  return constant->as_tensor().dim() == 0 && is_floating(constant->as_tensor().dtype());
}

OldOperand operand_of(const ir::Node& node) {
  if (node.inputs.size() < 2) return OldOperand::kOther;
  const bool is_clamp = node.calls("aten::clamp");
  if (!is_clamp && node.inputs[1]->type->is(TypeKind::kTensor)) return OldOperand::kTensor;
  return is_float_operand(node.inputs[1]) || (is_clamp && is_float_operand(node.inputs.back()))
             ? OldOperand::kFloat
             : OldOperand::kOther;
}

std::string tensor_pattern(const SavedCall& call, OldOperand operand, bool compares_to_bytes) {
  const bool may_be_float = operand != OldOperand::kOther;
  const std::string_view name = operator_of(call);
  std::string pattern;
  if (may_be_float && name == "clamp" && call.arguments.size() == 3) {
    pattern = fmt::format("{}clamp({{}})", kStandInPrefix);
  } else if (may_be_float && takes_float_as_own_dtype(name) &&
             call.arguments.size() == (has_alpha(name) ? 3 : 2)) {
    pattern = fmt::format("{}{}_by_{}({{}})", kStandInPrefix, name,
                          operand == OldOperand::kTensor ? "tensor" : "number");
  }
  if (!compares_to_bytes || !(has_name(kOldComparisons, name) || has_name(kOldTests, name)))
    return pattern;
  return fmt::format("torch.to({}, 0)",
                     pattern.empty() ? fmt::format("{}({{}})", call.callee) : pattern);
}

/// Empty if there is none of that name.
std::string stand_in_named(std::string_view name) {
  for (const std::string_view definition : outer_statements(kFixedStandIns)) {
    if (definition.starts_with(fmt::format("def {}(", name))) return std::string(definition);
  }
  const std::string_view base = name.substr(0, name.rfind("_by_"));
  if (!takes_float_as_own_dtype(base)) return {};
  const bool is_scaled = has_alpha(base);
  return fmt::format(fmt::runtime(name.ends_with("number") ? kByNumber : kByTensor), base,
                     is_scaled ? ", alpha: number" : "", is_scaled ? ", alpha=alpha" : "",
                     base.starts_with("div") ? ", rounding_mode=\"trunc\"" : "");
}

}  // namespace

std::string with_old_calls_respelled(std::string_view code, bool is_of_first_release) {
  return with_calls_rewritten(
      code, [&](const SavedCall& call) { return respelled(call, is_of_first_release); });
}

bool OldTensorRules::concern(std::string_view code) {
  bool found = false;
  with_calls_rewritten(code, [&](const SavedCall& call) {
    found |= !tensor_pattern(call, OldOperand::kFloat, true).empty();
    return std::string();
  });
  return found;
}

void OldTensorRules::note(const ir::Function& function) {
  ir::for_each_reachable_node(function, [&](const ir::Node& node) {
    const bool is_call = node.is(ir::Kind::kOperator) || node.is(ir::Kind::kCall);
    if (!is_call || node.location.source == nullptr || node.inputs.empty() ||
        node.outputs.size() != 1 || !node.inputs[0]->type->is(TypeKind::kTensor) ||
        !node.output()->type->is(TypeKind::kTensor)) {
      return;
    }
    calls_[{node.location.source->name, node.location.begin}] = operand_of(node);
  });
}

void OldTensorRules::apply(CodeTexts& files) const {
  for (auto& file : files) {
    if (file.first == kStandInFile) continue;
    file.second = with_calls_rewritten(file.second, [&](const SavedCall& call) {
      const auto found = calls_.find({file.first, call.offset});
      return found == calls_.end() ? "" : tensor_pattern(call, found->second, compares_to_bytes_);
    });
  }
}

void add_stand_ins(CodeTexts& files) {
  std::map<std::string_view, std::string> definitions;
  for (const auto& file : files) {
    with_calls_rewritten(file.second, [&](const SavedCall& call) {
      if (call.callee.starts_with(kStandInPrefix) && !definitions.contains(call.callee)) {
        definitions[call.callee] = stand_in_named(call.callee.substr(kStandInPrefix.size()));
      }
      return std::string();
    });
  }
  std::string text;
  for (const auto& definition : definitions) text += definition.second;
  if (!text.empty()) files[std::string(kStandInFile)] = text.append(kGivesWay);
}

}  // namespace rl::formats
