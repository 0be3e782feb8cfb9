#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <unordered_map>

#include "formats/exported/json.h"
#include "values/containers.h"

// A program of torch.export as its JSON describes it, in TorchScript's codes for dtypes, layouts
// and memory formats. All text here lies in the document.
namespace rl::exported {

struct Graph;

inline constexpr int64_t kStridedLayout = 7;

/// A size: a number, or a formula over symbols, with the value that it had in the example.
struct Extent {
  explicit Extent(const Json& json);
  bool is_fixed() const { return formula.empty(); }
  bool operator==(const Extent& other) const {
    return formula == other.formula && (!is_fixed() || value == other.value);
  }

  std::string_view formula;
  int64_t value = 0;
};

struct TensorMeta {
  explicit TensorMeta(const Json& json);

  DType dtype;
  Device device;
  std::vector<Extent> sizes;
  std::vector<Extent> strides;
  Extent offset;
};

struct Argument {
  enum class Kind : uint8_t { kConstant, kName, kList, kGraph, kUnsupported };

  static Argument of(Value constant);
  static Argument named(std::string_view name, TypePtr type = tensor_type());
  static Argument list_of(std::vector<Argument> items, TypePtr element);

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_tensor() const { return is(Kind::kName) && type->is(TypeKind::kTensor); }
  bool equals(const Value& value) const {
    return is(Kind::kConstant) && constant.is_identical(value);
  }

  Kind kind = Kind::kConstant;
  /// Whether the constant is the code of a dtype.
  bool is_dtype = false;
  Value constant = {};
  /// Of a value, or of what is not supported.
  std::string_view name = {};
  /// Of a named value, or of a list's elements.
  TypePtr type = nullptr;
  std::vector<Argument> items = {};
  std::shared_ptr<Graph> graph = nullptr;
};

/// Calls `visit` on each named value in an argument.
void for_each_name(const Argument& argument, FunctionRef<void(const Argument&)> visit);

struct Input {
  std::string_view name;
  Argument value;
  bool is_keyword = false;
};

struct Node {
  /// Null if it was left to its default.
  const Argument* find(std::string_view name) const;
  /// "aten.add" of "aten.add.Tensor".
  std::string_view family() const;

  /// Without "torch.ops.": "aten.add.Tensor", "higher_order.cond" or "_operator.add".
  std::string_view target;
  std::vector<Input> inputs;
  std::vector<Argument> outputs;
  std::string_view stack_trace = {};
};

struct Graph {
  explicit Graph(const Json& json);

  /// Empty if the file does not describe it.
  std::optional<TensorMeta> meta_of(const Argument& tensor) const;

  std::vector<Argument> inputs;
  std::vector<Argument> outputs;
  std::list<Node> nodes;
  std::unordered_map<std::string_view, const Json*> tensors;
  /// For the values that rewriting adds.
  std::deque<std::string> new_names;
};

/// Calls `visit` on a graph's nodes, and on those of the graphs that they hold.
void for_each_node(const Graph& graph, FunctionRef<void(const Node&)> visit);
/// Whether a node may write to a tensor.
bool writes_in_place(const Node& node);

/// What an input or an output of the graph is to the module.
struct Role {
  enum class Kind : uint8_t { kUser, kParameter, kBuffer, kConstant, kWrittenInput, kToken };

  Kind kind;
  /// The path of the attribute, or the name of the input that is written.
  std::string_view name = {};
  /// For a result that is also the new value of a tensor: the output that says so. The caller then
  /// gets that tensor itself.
  std::optional<size_t> written_by = std::nullopt;
};

struct Program {
  explicit Program(const JsonDocument& document);

  /// The document, for what only one reader wants: ranges and guards.
  const Json& root;
  int64_t schema_version;
  Graph graph;
  std::vector<Role> input_roles;
  std::vector<Role> output_roles;
  /// How arguments and results nest.
  const Json& calling;
  /// The fields of named tuples. Null in older files.
  const Json* named_tuples;
};

/// "aten::add.Tensor" for "aten.add.Tensor".
std::string qualified(std::string_view target);

DType dtype_of_code(int64_t code);
int64_t code_of_dtype(DType dtype);
Device device_of(const Json& json);

}  // namespace rl::exported
