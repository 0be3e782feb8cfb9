// The part of GraphWriter that calls operators.

#include <algorithm>

#include "formats/exported/graph_writer.h"

namespace rl::exported {
namespace {

using ir::Var;
using Renaming = std::pair<std::string_view, std::string_view>;

/// Python's arithmetic on sizes. Any other name under `_operator` or `math` is that of an operator.
constexpr Renaming kArithmetic[] = {
    {"truediv", "aten::div"},       {"mod", "aten::remainder"},      {"and_", "aten::__and__"},
    {"or_", "aten::__or__"},        {"xor", "aten::__xor__"},        {"lshift", "aten::__lshift__"},
    {"rshift", "aten::__rshift__"}, {"not_", "aten::__not__"},       {"sym_not", "aten::__not__"},
    {"sym_max", "prim::max"},       {"sym_min", "prim::min"},        {"sym_int", "aten::Int"},
    {"trunc", "aten::Int"},         {"sym_float", "aten::Float"},    {"sym_sqrt", "aten::sqrt"},
    {"_sym_sqrt", "aten::sqrt"},    {"getitem", "aten::__getitem__"}};

/// Operators that have another name here.
constexpr Renaming kSynonyms[] = {{"aten.sym_size", "aten::size"},
                                  {"aten.sym_numel", "aten::numel"},
                                  {"aten.sym_stride", "aten::stride"},
                                  {"aten.sym_storage_offset", "aten::storage_offset"},
                                  {"aten.sym_is_contiguous", "aten::is_contiguous"},
                                  {"aten._local_scalar_dense", "aten::item"},
                                  {"aten._adaptive_avg_pool2d", "aten::adaptive_avg_pool2d"},
                                  {"aten._adaptive_avg_pool3d", "aten::adaptive_avg_pool3d"},
                                  {"aten._cdist_forward", "aten::cdist"},
                                  {"aten._pdist_forward", "aten::pdist"},
                                  {"transformers.grouped_mm_fallback", "aten::_grouped_mm"},
                                  {"quantized_decomposed._choose_qparams_per_token_asymmetric_impl",
                                   "quantized_decomposed::choose_qparams_per_token_asymmetric"}};

std::optional<std::string_view> renamed(Span<Renaming> renamings, std::string_view name) {
  const Renaming* found = std::ranges::find(renamings, name, &Renaming::first);
  return found != renamings.end() ? std::optional(found->second) : std::nullopt;
}

bool is_python(std::string_view target) {
  return target.starts_with("_operator.") || target.starts_with("torch.") ||
         target.starts_with("math.") || target.starts_with("builtins.");
}

bool is_narrow(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }

}  // namespace

GraphWriter::Results GraphWriter::write_arithmetic(const Node& node) {
  const std::string_view name = node.target.substr(node.target.rfind('.') + 1);
  SmallVector<ir::Writer::Argument, 3> operands;
  for (const Input& input : node.inputs) operands.push_back({value_of(input.value)});
  if (name == "pos" && operands.size() == 1) return {{operands[0].value}};
  if (name == "sym_ite" && operands.size() == 3) {
    return branch(truth_of(operands[0].value),
                  [&](bool holds) { return ir::Vars{operands[holds ? 1 : 2].value}; });
  }
  const bool gives_int = !node.outputs.empty() && node.outputs[0].type.get() == int_type().get();
  const std::string own =
      name == "pow" && gives_int ? "aten::pow.int_to_int" : fmt::format("aten::{}", name);
  const std::string_view operator_name =
      renamed({kArithmetic, std::size(kArithmetic)}, name).value_or(own);
  Var* result = writer_.try_operator(operator_name, operands);
  if (result == nullptr) {
    // In Python a bool is an int.
    for (ir::Writer::Argument& each : operands) each.value = converted(each.value, *int_type());
    result = writer_.try_operator(operator_name, operands);
  }
  return result != nullptr ? Results({result}) : std::nullopt;
}

const GraphWriter::Overloads& GraphWriter::overloads_for(const Node& node) {
  const auto [entry, is_new] = overloads_.try_emplace(node.target);
  auto& [name, schemas] = entry->second;
  const std::string_view family = node.family();
  if (!is_new) return entry->second;
  name = renamed({kSynonyms, std::size(kSynonyms)}, family).value_or(qualified(family));
  schemas = writer_.overloads(name);
  const std::string_view saved =
      node.target.substr(std::min(family.size() + 1, node.target.size()));
  const std::string_view overload = saved == "default" ? "" : saved;
  std::stable_partition(schemas.begin(), schemas.end(),
                        [&](const ops::Schema* each) { return each->overload == overload; });
  return entry->second;
}

/// The graph holds the operators as they were called, and the dtypes that autocast made of their
/// results. So the casts are those that lead to these dtypes.
Var* GraphWriter::autocast(const Node& node, const Argument& argument, Var* value) {
  const auto names_dtype = [](const Input& input) { return input.value.is_dtype; };
  if (!autocast_ || node.outputs.empty() || writes_in_place(node) ||
      std::ranges::any_of(node.inputs, names_dtype)) {
    return value;
  }
  if (argument.is(Argument::Kind::kList) && value->type->equals(*tensor_list_type())) {
    ir::Vars items = value->producer->inputs;
    for (size_t i = 0; i < items.size(); ++i)
      items[i] = autocast(node, argument.items[i], items[i]);
    return builder_.list(items, tensor_type());
  }
  const std::optional<TensorMeta> given = scope_.graph->meta_of(argument);
  const std::optional<TensorMeta> result = scope_.graph->meta_of(node.outputs[0]);
  if (!given || !result) return value;
  // A norm's weights, or a number in a sum, may be wider than the result without autocast's doing.
  const std::string_view family = node.family();
  const bool is_product =
      family.ends_with("mm") || family == "aten.prelu" || family == "aten.linear";
  const bool stays = family.ends_with("_norm") || (given->sizes.empty() && !is_product);
  const bool narrows = result->dtype == *autocast_ && !stays &&
                       (given->dtype == DType::kFloat32 || is_narrow(given->dtype));
  const bool widens = result->dtype == DType::kFloat32 && is_narrow(given->dtype);
  return narrows || widens ? call("aten::to.dtype", {value, builder_.constant(result->dtype)})
                           : value;
}

Var* GraphWriter::try_schema(const Node& node, std::string_view name, const ops::Schema& schema,
                             bool wraps_numbers) {
  SmallVector<ir::Writer::Argument, 8> arguments;
  for (const Input& input : node.inputs) {
    // The prelude is free to name its parameters otherwise.
    const size_t position =
        schema.find_argument(input.name)
            .value_or(input.is_keyword ? schema.arguments.size() : arguments.size());
    if (position >= schema.arguments.size() || input.value.graph) return nullptr;
    const ops::Argument& parameter = schema.arguments[position];
    Var* value = autocast(node, input.value, value_of(input.value, parameter.type.get()));
    if (wraps_numbers && tensor_type()->is_subtype_of(*parameter.type) &&
        value->type->is_subtype_of(*Type::of(TypeKind::kNumber))) {
      value = call("prim::wrapped_number", {value});
    }
    arguments.push_back({value, parameter.name});
  }
  return writer_.try_operator(fmt::format("{}.{}", name, schema.overload), arguments);
}

GraphWriter::Results GraphWriter::write_operator(const Node& node) {
  if (is_python(node.target)) return write_arithmetic(node);
  // The guards have settled every dtype, and devices may move.
  if (node.target == "aten._assert_tensor_metadata.default") return ir::Vars();
  const auto& [name, schemas] = overloads_for(node);
  // A number may stand for a tensor, which is tried second: most operators have a form for it.
  for (const ops::Schema* schema : schemas) {
    for (const bool wraps_numbers : {false, true}) {
      Var* result = try_schema(node, name, *schema, wraps_numbers);
      if (result == nullptr) continue;
      return result->type->is(TypeKind::kTuple) ? builder_.tuple_items(result) : ir::Vars{result};
    }
  }
  return std::nullopt;
}

}  // namespace rl::exported
