#include "formats/exported/program.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/limits.h"
#include "base/numerals.h"
#include "ops/operator.h"
#include "values/compare.h"

namespace rl::exported {
namespace {

using Kind = Argument::Kind;

/// Those of PyTorch 2.4, and of the newest release that is known.
constexpr int64_t kOldestSchema = 5;
constexpr int64_t kNewestSchema = 8;

/// By their codes, from 1.
constexpr DType kDTypes[] = {
    DType::kUInt8,      DType::kInt8,    DType::kInt16,   DType::kInt32,     DType::kInt64,
    DType::kFloat16,    DType::kFloat32, DType::kFloat64, DType::kComplex32, DType::kComplex64,
    DType::kComplex128, DType::kBool,    DType::kBFloat16};
constexpr int64_t kFirstRareDType = 28;
constexpr DType kRareDTypes[] = {
    DType::kUInt16,         DType::kFloat8E4M3FN,  DType::kFloat8E5M2, DType::kFloat8E4M3FNUZ,
    DType::kFloat8E5M2FNUZ, DType::kFloat8E8M0FNU, DType::kUInt32,     DType::kUInt64};

Argument unsupported(std::string_view what) { return {.kind = Kind::kUnsupported, .name = what}; }

Argument memory_format(int64_t code) {
  constexpr MemoryFormat kFormats[] = {MemoryFormat::kContiguous, MemoryFormat::kChannelsLast,
                                       MemoryFormat::kChannelsLast3d, MemoryFormat::kPreserve};
  RL_CHECK(code >= 1 && code <= std::ssize(kFormats), "{} is no memory format", code);
  return Argument::of(static_cast<int64_t>(kFormats[code - 1]));
}

/// `kind` is a key of the union, without its "as_".
Argument read_argument(std::string_view kind, const Json& json);

Argument read_argument(const Json& json) {
  const Json& chosen = json.choice();
  return read_argument(chosen.key().substr(std::min<size_t>(chosen.key().size(), 3)), chosen);
}

Argument read_list(std::string_view item_kind, const Json& json, TypePtr element) {
  std::vector<Argument> items;
  for (const Json& item : json) items.push_back(read_argument(item_kind, item));
  return Argument::list_of(std::move(items), std::move(element));
}

Argument read_symbolic(const Json& json, const TypePtr& type) {
  const Json& chosen = json.choice();
  return chosen.key() == "as_name" ? Argument::named(chosen.as_string(), type)
                                   : read_argument(json);
}

Argument read_argument(std::string_view kind, const Json& json) {
  if (kind == "tensor") return Argument::named(json["name"].as_string());
  if (kind == "int") return Argument::of(json.as_int());
  if (kind == "ints") return read_list("int", json, int_type());
  if (kind == "bool") return Argument::of(json.as_bool());
  if (kind == "float") return Argument::of(json.as_float());
  if (kind == "none") return Argument::of({});
  if (kind == "string") return Argument::of(std::string(json.as_string()));
  if (kind == "device") return Argument::of(device_of(json));
  if (kind == "sym_int") return read_symbolic(json, int_type());
  if (kind == "sym_bool") return read_symbolic(json, bool_type());
  if (kind == "sym_float") return read_symbolic(json, float_type());
  if (kind == "optional_tensor") return read_argument(json);
  if (kind == "memory_format") return memory_format(json.as_int());
  if (kind == "scalar_type") return {.is_dtype = true, .constant = dtype_of_code(json.as_int())};
  if (kind == "graph")
    return {.kind = Kind::kGraph, .graph = std::make_shared<Graph>(json["graph"])};
  if (kind == "layout") {
    // TorchScript's numbers for none, COO, CSR, CSC, BSR, BSC, MKL-DNN and strided.
    constexpr int kLayouts[] = {-1, 1, 2, 4, 5, 6, 3, 0};
    const int64_t code = json.as_int();
    return code > 0 && code <= kStridedLayout ? Argument::of(kLayouts[code])
                                              : unsupported("an unknown layout");
  }
  if (kind == "complex") {
    return Argument::of(Scalar::complex(json["real"].as_float(), json["imag"].as_float()));
  }
  if (kind == "nested_tensors") return read_list("tensors", json, tensor_list_type());
  if (kind == "int_lists") return read_list("ints", json, int_list_type());
  if (kind == "float_lists") return read_list("floats", json, Type::list(float_type()));
  const std::pair<std::string_view, TypePtr> elements[] = {
      {"tensors", tensor_type()},   {"optional_tensors", Type::optional(tensor_type())},
      {"sym_ints", int_type()},     {"floats", float_type()},
      {"sym_floats", float_type()}, {"bools", bool_type()},
      {"sym_bools", bool_type()},   {"strings", string_type()}};
  for (const auto& [plural, element] : elements) {
    if (kind == plural) return read_list(plural.substr(0, plural.size() - 1), json, element);
  }
  return unsupported(json.key());
}

std::vector<Argument> read_arguments(const Json& json) {
  std::vector<Argument> arguments;
  for (const Json& item : json) arguments.push_back(read_argument(item));
  return arguments;
}

std::string_view target_of(const Json& json) {
  constexpr std::string_view kPrefix = "torch.ops.";
  const std::string_view name = json.as_string();
  return name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0);
}

Node read_node(const Json& json) {
  constexpr int64_t kKeyword = 2;
  Node node{.target = target_of(json["target"]), .outputs = read_arguments(json["outputs"])};
  for (const Json& input : json["inputs"]) {
    const Json* kind = input.find("kind");
    node.inputs.push_back({input["name"].as_string(), read_argument(input["arg"]),
                           kind != nullptr && kind->as_int() == kKeyword});
  }
  if (const Json* trace = json["metadata"].find("stack_trace"))
    node.stack_trace = trace->as_string();
  // Nodes run in their order here, so the token that keeps effects in theirs is not needed.
  if (node.target == "higher_order.with_effects" && !node.outputs.empty()) {
    node.target = target_of(json["inputs"].at(1)["arg"]["as_operator"]);
    node.inputs.erase(node.inputs.begin(), node.inputs.begin() + 2);
    node.outputs.erase(node.outputs.begin());
  }
  return node;
}

Role read_role(const Json& json) {
  const Json& spec = json.choice();
  const std::string_view kind = spec.key();
  const auto role = [&](Role::Kind which, std::string_view member) {
    return Role{which, spec[member].as_string()};
  };
  if (kind == "user_input" || kind == "constant_input" || kind == "user_output") {
    return {Role::Kind::kUser};
  }
  if (kind == "parameter" || kind == "parameter_mutation") {
    return role(Role::Kind::kParameter, "parameter_name");
  }
  if (kind == "buffer" || kind == "buffer_mutation")
    return role(Role::Kind::kBuffer, "buffer_name");
  if (kind == "token") return {Role::Kind::kToken};
  if (kind == "tensor_constant") return role(Role::Kind::kConstant, "tensor_constant_name");
  if (kind == "user_input_mutation") return role(Role::Kind::kWrittenInput, "user_input_name");
  fail("its signature has a '{:.60}', which is not supported", kind);
}

/// Also takes the tokens out of `values`.
std::vector<Role> read_roles(const Json& json, std::vector<Argument>& values) {
  RL_CHECK(json.size() == values.size(),
           "the file is damaged: its signature does not fit its graph");
  std::vector<Role> roles;
  size_t next = 0;
  for (const Json& spec : json) {
    const Role role = read_role(spec);
    std::swap(values[roles.size()], values[next++]);
    if (role.kind != Role::Kind::kToken) roles.push_back(role);
  }
  values.resize(roles.size());
  return roles;
}

int64_t checked_version(const Json& root) {
  const Json& version = root["schema_version"];
  const int64_t major = (version.is(Json::Kind::kObject) ? version["major"] : version).as_int();
  RL_CHECK(major <= kNewestSchema,
           "its schema has version {}, and this rushlight reads {} to {}. Get a newer rushlight",
           major, kOldestSchema, kNewestSchema);
  RL_CHECK(major >= kOldestSchema,
           "its schema has version {}, from before PyTorch 2.4. Export it with a newer PyTorch",
           major);
  return major;
}

/// Some releases before 2.13 save the factors of the transpose for the gradient of `linalg.solve`.
void check_saved_factors(const Program& program) {
  const Json* release = program.root.find("torch_version");
  const std::string_view text = release != nullptr ? release->as_string() : "";
  int minor = 0;
  if (text.starts_with("2.")) scan_number(text.substr(2), minor);
  if (minor >= 13 || text.starts_with("3.")) return;
  bool factors = false;
  for_each_node(program.graph, [&](const Node& node) {
    factors |= node.family() == "aten._linalg_solve_ex";
    RL_CHECK(!factors || node.family() != "aten.linalg_lu_solve",
             "a traced gradient of linalg.solve must be exported with PyTorch 2.13 or later");
  });
}

std::vector<Extent> read_extents(const Json& json) {
  RL_CHECK(json.size() <= kMaxRank, "a tensor is past the limit of {} dimensions", kMaxRank);
  std::vector<Extent> extents;
  for (const Json& item : json) extents.emplace_back(item);
  return extents;
}

}  // namespace

std::string qualified(std::string_view target) {
  std::string name(target);
  const size_t dot = name.find('.');
  return dot == name.npos ? name : name.replace(dot, 1, "::");
}

DType dtype_of_code(int64_t code) {
  if (code >= 1 && code <= std::ssize(kDTypes)) return kDTypes[code - 1];
  RL_CHECK(code >= kFirstRareDType && code - kFirstRareDType < std::ssize(kRareDTypes),
           "the dtype with the code {} is not supported", code);
  return kRareDTypes[code - kFirstRareDType];
}

int64_t code_of_dtype(DType dtype) {
  if (is_shell(dtype)) return std::ranges::find(kRareDTypes, dtype) - kRareDTypes + kFirstRareDType;
  const DType* found = std::ranges::find(kDTypes, dtype);
  RL_CHECK(found != std::end(kDTypes), "an exported program cannot hold {}", to_string(dtype));
  return found - kDTypes + 1;
}

Device device_of(const Json& json) {
  const Json* index = json.find("index");
  const std::string_view type = json["type"].as_string();
  return index != nullptr ? Device::parse(type, index->as_int()) : Device::parse(type);
}

Extent::Extent(const Json& json) {
  const Json& chosen = json.choice();
  if (chosen.key() != "as_expr") {
    value = chosen.as_int();
    return;
  }
  formula = chosen["expr_str"].as_string();
  if (const Json* hint = chosen.find("hint")) value = hint->choice().as_int();
}

TensorMeta::TensorMeta(const Json& json)
    : dtype(dtype_of_code(json["dtype"].as_int())),
      device(device_of(json["device"])),
      sizes(read_extents(json["sizes"])),
      strides(read_extents(json["strides"])),
      offset(json["storage_offset"]) {}

Argument Argument::of(Value constant) { return {.constant = std::move(constant)}; }

Argument Argument::named(std::string_view name, TypePtr type) {
  return {.kind = Kind::kName, .name = name, .type = std::move(type)};
}

Argument Argument::list_of(std::vector<Argument> items, TypePtr element) {
  return {.kind = Kind::kList, .type = std::move(element), .items = std::move(items)};
}

void for_each_name(const Argument& argument, FunctionRef<void(const Argument&)> visit) {
  if (argument.is(Kind::kName)) visit(argument);
  for (const Argument& item : argument.items) for_each_name(item, visit);
}

const Argument* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(inputs, name, &Input::name);
  return found != inputs.end() ? &found->value : nullptr;
}

std::string_view Node::family() const {
  return target.substr(0, target.find('.', target.find('.') + 1));
}

Graph::Graph(const Json& json)
    : inputs(read_arguments(json["inputs"])), outputs(read_arguments(json["outputs"])) {
  for (const Json& node : json["nodes"]) {
    Deadline::check();
    nodes.push_back(read_node(node));
  }
  for (const Json& tensor : json["tensor_values"]) tensors.emplace(tensor.key(), &tensor);
}

std::optional<TensorMeta> Graph::meta_of(const Argument& tensor) const {
  const auto found = tensor.is_tensor() ? tensors.find(tensor.name) : tensors.end();
  // The rewrites that ask are for dense tensors.
  const bool is_dense =
      found != tensors.end() && (*found->second)["layout"].as_int() == kStridedLayout;
  return is_dense ? std::optional(TensorMeta(*found->second)) : std::nullopt;
}

void for_each_node(const Graph& graph, FunctionRef<void(const Node&)> visit) {
  for (const Node& node : graph.nodes) {
    visit(node);
    for (const Input& input : node.inputs) {
      if (input.value.graph) for_each_node(*input.value.graph, visit);
    }
  }
}

bool writes_in_place(const Node& node) {
  const std::string_view family = node.family();
  if (family.starts_with("_operator.")) return false;
  if (family.ends_with("__") ? family.starts_with("aten.__i") : family.ends_with('_')) return true;
  if (const Argument* statistics = node.find("running_mean")) {
    const Argument* trains =
        node.find(family == "aten.instance_norm" ? "use_input_stats" : "training");
    return statistics->is_tensor() && trains != nullptr && !trains->equals(false) &&
           !family.ends_with("_functional");
  }
  for (const ops::Operator* op : ops::find_operators(qualified(family))) {
    if (op->has(ops::kInertUnlessTraining)) continue;
    for (const ops::Argument& each : op->schema.arguments) {
      const Argument* given = each.aliasing.is_written || each.aliasing.elements_written
                                  ? node.find(each.name)
                                  : nullptr;
      if (given != nullptr && !given->is(Kind::kConstant)) return true;
    }
  }
  return false;
}

Program::Program(const JsonDocument& document)
    : root(document.root()),
      schema_version(checked_version(root)),
      graph(root["graph_module"]["graph"]),
      calling(root["graph_module"]["module_call_graph"].at(0)["signature"]),
      named_tuples(root["graph_module"].find("treespec_namedtuple_fields")) {
  const Json& signature = root["graph_module"]["signature"];
  input_roles = read_roles(signature["input_specs"], graph.inputs);
  output_roles = read_roles(signature["output_specs"], graph.outputs);
  std::unordered_map<std::string_view, size_t> writes;
  for (size_t i = 0; i < output_roles.size(); ++i) {
    if (!graph.outputs[i].is_tensor()) continue;
    const std::string_view name = graph.outputs[i].name;
    if (output_roles[i].kind != Role::Kind::kUser) {
      writes[name] = i;
    } else if (writes.contains(name)) {
      output_roles[i].written_by = writes[name];
    }
  }
  check_saved_factors(*this);
}

}  // namespace rl::exported
