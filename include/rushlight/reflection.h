#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/model.h"

// What the binding for another language asks about operators and modules.
namespace rushlight {

struct OperatorArgument {
  /// Empty for a result that has none.
  std::string name;
  /// "Optional[List[int]]"
  std::string type;
  bool has_default = false;
  bool is_keyword_only = false;
  /// Whether one number can stand for the whole list.
  bool takes_one_for_all = false;
};

struct OperatorOverload {
  /// "aten::softmax(self: Tensor, dim: int, dtype: Optional[int] = None) -> Tensor"
  std::string signature;
  std::vector<OperatorArgument> arguments;
  std::vector<OperatorArgument> results;
  /// Whether script reads it as an attribute: `x.mT`.
  bool is_property = false;
};

/// All that `call_operator` can run, sorted: "aten::softmax".
RUSHLIGHT_API std::vector<std::string> operator_names();
/// Empty if there is no such operator.
RUSHLIGHT_API std::vector<OperatorOverload> operator_overloads(std::string_view name);

struct ModuleMembers {
  /// Qualified. Empty for source.
  std::string class_name;
  /// The names of attributes, in the order of PyTorch's `state_dict`. None of them holds None.
  std::vector<std::string> parameters;
  std::vector<std::string> buffers;
  std::vector<std::string> submodules;
  /// Equal for the paths that lead to one module.
  const void* identity = nullptr;
};

RUSHLIGHT_API ModuleMembers members_of(const Model& model, std::string_view submodule = {});

/// Copies each source into the model's tensor at the same position, between two calls of the model.
/// A source is converted to its destination's dtype and device. If one does not fit, nothing
/// changes.
RUSHLIGHT_API void overwrite_tensors(const Model& model, Span<Tensor> destinations,
                                     Span<Tensor> sources);

/// Throws if `model.to(dtype)` would give a model whose `forward` must fail, because its code names
/// another dtype for a tensor that then meets the weights. Tracing writes such code.
RUSHLIGHT_API void check_conversion(const Model& model, DType dtype);

}  // namespace rushlight
