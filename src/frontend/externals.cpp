#include "frontend/externals.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "ops/operator.h"

namespace rl::frontend {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

/// Types, and functions that the compiler itself implements.
constexpr std::string_view kBuiltins[] = {
    "Tensor",  "int",     "float",    "bool", "str",    "complex", "Optional",  "List",
    "Tuple",   "Dict",    "Union",    "Any",  "Future", "Final",   "NoneType",  "Device",
    "number",  "list",    "tuple",    "dict", "range",  "len",     "enumerate", "isinstance",
    "hasattr", "getattr", "reversed", "zip",  "object", "slice",   "torch",     "Await"};

constexpr Renaming kSavedBuiltins[] = {{"torch", "torch.ops.aten"},
                                       {"ops", "torch.ops"},
                                       {"__torch__", "__torch__"},
                                       {"CONSTANTS", "CONSTANTS"},
                                       {"annotate", "torch.jit.annotate"},
                                       {"unchecked_cast", "unchecked_cast"},
                                       {"uninitialized", "uninitialized"},
                                       {"fork", "torch.jit.fork"},
                                       {"awaitable", "torch.jit._awaitable"},
                                       {"inf", "math.inf"},
                                       {"nan", "math.nan"},
                                       {"infj", "cmath.infj"},
                                       {"nanj", "cmath.nanj"},
                                       {"Generator", "torch.Generator"},
                                       {"Module", "torch.nn.Module"},
                                       {"NamedTuple", "NamedTuple"},
                                       {"Enum", "enum.Enum"},
                                       {"Interface", "Interface"},
                                       {"ModuleInterface", "Interface"}};

constexpr Renaming kRenamedOperators[] = {{"print", "prim::Print"},
                                          {"min", "prim::min"},
                                          {"max", "prim::max"},
                                          {"abs", "prim::abs"},
                                          {"id", "prim::id"},
                                          {"all", "aten::all"},
                                          {"any", "aten::any"},
                                          {"bin", "aten::bin"},
                                          {"chr", "aten::chr"},
                                          {"divmod", "aten::divmod"},
                                          {"hash", "aten::hash"},
                                          {"hex", "aten::hex"},
                                          {"oct", "aten::oct"},
                                          {"ord", "aten::ord"},
                                          {"pow", "aten::pow"},
                                          {"round", "aten::round"},
                                          {"sorted", "aten::sorted"},
                                          {"sum", "aten::sum"},
                                          {"math.remainder", "aten::mathremainder"},
                                          {"cmath.phase", "aten::angle"},
                                          {"cmath.rect", "aten::polar"},
                                          {"torch.spmm", "aten::mm"},
                                          {"torch.dsmm", "aten::mm"},
                                          {"torch._C._infer_size", "aten::_infer_size"},
                                          {"torch.jit.wait", "aten::wait"},
                                          {"torch.jit._wait", "aten::wait"},
                                          {"torch.jit._unwrap_optional", "aten::_unwrap_optional"}};

/// A module, and what comes before its functions' names in their operators' names.
constexpr Renaming kOperatorModules[] = {{"torch", "aten::"},
                                         {"math", "aten::"},
                                         {"cmath", "aten::"},
                                         {"torch.Tensor", "aten::"},
                                         {"torch._VF", "aten::"},
                                         {"torch._C._nn", "aten::"},
                                         {"torch.autograd", "aten::"},
                                         {"torch.nn.functional", "aten::"},
                                         {"torch.linalg", "aten::linalg_"},
                                         {"torch.fft", "aten::fft_"},
                                         {"torch.special", "aten::special_"},
                                         {"torch.cuda", "cuda::"}};

/// What a misspelt path may have meant, besides the names in the other tables.
constexpr std::string_view kFamiliarPaths[] = {
    "torch.Size",           "torch.dtype",          "torch.jit.annotate",
    "torch.jit.fork",       "torch.jit.isinstance", "torch.jit.is_scripting",
    "torch.jit.is_tracing", "torch.jit.Future",     "torch.nn.init",
    "torch.nn.Parameter",   "torch.nn.utils.rnn",   "torch.ops.aten",
    "torch.ops.prims"};

constexpr std::pair<std::string_view, int> kTorchNumbers[] = {{"short", 2},
                                                              {"int", 3},
                                                              {"long", 4},
                                                              {"half", 5},
                                                              {"float", 6},
                                                              {"double", 7},
                                                              {"chalf", 8},
                                                              {"cfloat", 9},
                                                              {"cdouble", 10},
                                                              {"strided", 0},
                                                              {"sparse_coo", 1},
                                                              {"sparse_csr", 2},
                                                              {"_mkldnn", 3},
                                                              {"sparse_csc", 4},
                                                              {"sparse_bsr", 5},
                                                              {"sparse_bsc", 6},
                                                              {"contiguous_format", 0},
                                                              {"preserve_format", 1},
                                                              {"channels_last", 2},
                                                              {"channels_last_3d", 3},
                                                              {"per_tensor_affine", 0},
                                                              {"per_channel_affine", 1},
                                                              {"per_tensor_symmetric", 2},
                                                              {"per_channel_symmetric", 3}};

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr std::pair<std::string_view, double> kRealNumbers[] = {{"pi", std::numbers::pi},
                                                                {"tau", 2 * std::numbers::pi},
                                                                {"e", std::numbers::e},
                                                                {"inf", kInfinity},
                                                                {"nan", kNan}};

constexpr std::string_view kExceptions[] = {"ArithmeticError",
                                            "AssertionError",
                                            "AttributeError",
                                            "BaseException",
                                            "BufferError",
                                            "ConnectionError",
                                            "DeprecationWarning",
                                            "EOFError",
                                            "Exception",
                                            "FileExistsError",
                                            "FileNotFoundError",
                                            "FloatingPointError",
                                            "FutureWarning",
                                            "IOError",
                                            "ImportError",
                                            "IndexError",
                                            "KeyError",
                                            "KeyboardInterrupt",
                                            "LookupError",
                                            "MemoryError",
                                            "ModuleNotFoundError",
                                            "NameError",
                                            "NotImplementedError",
                                            "OSError",
                                            "OverflowError",
                                            "PermissionError",
                                            "RecursionError",
                                            "ReferenceError",
                                            "RuntimeError",
                                            "RuntimeWarning",
                                            "StopIteration",
                                            "SyntaxError",
                                            "SystemError",
                                            "SystemExit",
                                            "TimeoutError",
                                            "TypeError",
                                            "UnboundLocalError",
                                            "UnicodeError",
                                            "UserWarning",
                                            "ValueError",
                                            "Warning",
                                            "ZeroDivisionError"};

template <typename T, size_t kCount>
const T* look_up(const std::pair<std::string_view, T> (&table)[kCount], std::string_view key) {
  for (const auto& entry : table) {
    if (entry.first == key) return &entry.second;
  }
  return nullptr;
}

std::string operator_prefix(std::string_view module) {
  constexpr std::string_view kOps = "torch.ops.";
  if (module.starts_with(kOps) && module.find('.', kOps.size()) == std::string_view::npos) {
    return std::string(module.substr(kOps.size())) + "::";
  }
  const std::string_view* prefix = look_up(kOperatorModules, module);
  return prefix != nullptr ? std::string(*prefix) : "";
}

Renaming split_last(std::string_view path) {
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return {"", path};
  return {path.substr(0, dot), path.substr(dot + 1)};
}

}  // namespace

std::string_view builtin_path(std::string_view name, Dialect dialect) {
  if (dialect == Dialect::kSaved) {
    if (const std::string_view* path = look_up(kSavedBuiltins, name)) return *path;
  }
  const bool is_builtin =
      std::find(std::begin(kBuiltins), std::end(kBuiltins), name) != std::end(kBuiltins) ||
      look_up(kRenamedOperators, name) != nullptr || is_builtin_exception(name);
  return is_builtin ? name : "";
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names(std::begin(kBuiltins), std::end(kBuiltins));
  names.insert(names.end(), std::begin(kExceptions), std::end(kExceptions));
  for (const Renaming& entry : kRenamedOperators) names.emplace_back(entry.first);
  return names;
}

bool is_builtin_exception(std::string_view path) {
  return std::find(std::begin(kExceptions), std::end(kExceptions), path) != std::end(kExceptions);
}

std::string operator_name_of(std::string_view path) {
  if (const std::string_view* name = look_up(kRenamedOperators, path)) return std::string(*name);
  const auto [module, name] = split_last(path);
  std::string prefix = operator_prefix(module);
  return prefix.empty() ? prefix : prefix.append(name);
}

std::vector<std::string> operators_in(std::string_view module) {
  const std::string prefix = operator_prefix(module);
  std::vector<std::string> names;
  if (prefix.empty()) return names;
  for (const std::string& name : ops::operator_names()) {
    if (name.starts_with(prefix)) names.push_back(name.substr(prefix.size()));
  }
  return names;
}

std::vector<std::string> builtins_in(std::string_view module) {
  std::vector<std::string> names;
  const auto add_path = [&](std::string_view path) {
    if (!path.starts_with(module) || !path.substr(module.size()).starts_with('.')) return;
    path.remove_prefix(module.size() + 1);
    names.emplace_back(path.substr(0, path.find('.')));
  };
  const auto add_constant = [&](std::string_view name) {
    if (constant_named(fmt::format("{}.{}", module, name))) names.emplace_back(name);
  };
  for (const std::string_view path : kFamiliarPaths) add_path(path);
  for (const Renaming& entry : kRenamedOperators) add_path(entry.first);
  for (const Renaming& entry : kOperatorModules) add_path(entry.first);
  for (const auto& entry : kTorchNumbers) add_constant(entry.first);
  for (const auto& entry : kRealNumbers) add_constant(entry.first);
  for (const DType dtype : kAllDTypes) add_constant(to_string(dtype));
  return names;
}

std::optional<Value> constant_named(std::string_view path) {
  const auto [module, name] = split_last(path);
  if (module == "torch") {
    if (const int* number = look_up(kTorchNumbers, name)) return *number;
    if (const std::optional<DType> dtype = dtype_named(name)) return *dtype;
  }
  if (module == "torch" || module == "math" || module == "cmath") {
    if (const double* number = look_up(kRealNumbers, name)) return *number;
  }
  if (path == "torch.newaxis") return Value();
  if (path == "cmath.infj") return Scalar::complex(0, kInfinity);
  if (path == "cmath.nanj") return Scalar::complex(0, kNan);
  if (path == "sys.maxsize") return std::numeric_limits<int64_t>::max();
  return std::nullopt;
}

}  // namespace rl::frontend
