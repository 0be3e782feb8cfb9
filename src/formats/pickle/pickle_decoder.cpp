#include "formats/pickle/pickle_decoder.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/large_stack.h"
#include "base/limits.h"
#include "formats/conform.h"
#include "ops/native_classes.h"
#include "values/compare.h"

namespace rl::formats {
namespace {

using pickle::Item;
using pickle::Kind;
using pickle::Node;

constexpr std::string_view kScriptPrefix = "__torch__.";

[[noreturn]] void fail_global(std::string_view name) {
  fail(
      "its pickle refers to {}, which is Python code that rushlight does not run. Only tensors, "
      "numbers, strings, lists, tuples and dicts can be read",
      name);
}

/// The type that one of TorchScript's list builders stands for. Null if `function` is none.
TypePtr built_list_type(std::string_view function) {
  if (function == "torch.jit._pickle.build_intlist") return int_list_type();
  if (function == "torch.jit._pickle.build_tensorlist") return tensor_list_type();
  if (function == "torch.jit._pickle.build_doublelist") return Type::list(float_type());
  if (function == "torch.jit._pickle.build_boollist") return Type::list(bool_type());
  return nullptr;
}

Device decode_device(Span<Item> arguments) {
  if (arguments.size() == 1) return Device::parse(arguments[0].as_text());
  return Device::parse(arguments[0].as_text(), arguments[1].as_int());
}

class Decoder {
 public:
  Decoder(const pickle::Document& document, StorageSource storages, ClassResolver* classes,
          const Values* table)
      : storages_(storages),
        classes_(classes),
        table_(table),
        decoded_(document.nodes.size()),
        budget_(16 * document.bytes + (size_t{16} << 20)) {}

  Value decode(const Item& item) {
    switch (item.kind) {
      case Kind::kNone: return {};
      case Kind::kBool: return item.as_bool();
      case Kind::kInt: return item.as_int();
      case Kind::kFloat: return item.as_float();
      case Kind::kText: spend(item.length); return std::string(item.as_text());
      default: return decode_once(item);
    }
  }

  /// The attribute that was being read when an error was thrown: "encoder.scale".
  std::string attribute_path() const {
    std::string path;
    for (const std::string_view name : path_) path.append(path.empty() ? "" : ".").append(name);
    return path;
  }

 private:
  struct Decoded {
    Value value;
    /// The levels of nesting in it, its own included. Zero until it is whole.
    int height = 0;
    bool is_started = false;
    /// For a tuple, the work of writing it out with nothing shared. Types and hashes do that.
    size_t weight = 0;
  };

  /// Bounds the work that a small pickle can ask for by repeating its parts.
  void spend(size_t work) {
    RL_CHECK(work <= budget_ - spent_, "its pickle repeats values past the limit for its size");
    spent_ += work;
  }

  void reach(int depth) {
    RL_CHECK(depth <= kMaxNesting, "its pickle is nested past the limit of {} levels", kMaxNesting);
    deepest_ = std::max(deepest_, depth);
  }

  Value decode_once(const Item& item) {
    Decoded& decoded = decoded_[item.node->id];
    if (decoded.is_started) {
      RL_CHECK(decoded.height > 0, "its pickle holds a value that contains itself");
      reach(depth_ + decoded.height);
      spend(decoded.weight);
      return decoded.value;
    }
    Deadline::check();
    decoded.is_started = true;
    const size_t spent_before = spent_;
    const int deepest_before = std::exchange(deepest_, 0);
    reach(++depth_);
    decoded.value = decode_node(item);
    decoded.height = deepest_ - --depth_;
    deepest_ = std::max(deepest_, deepest_before);
    if (decoded.value.is(Value::Tag::kTuple)) decoded.weight = spent_ - spent_before;
    return decoded.value;
  }

  Value decode_node(const Item& item) {
    const Node& node = *item.node;
    switch (item.kind) {
      case Kind::kTuple: return make_ref<Tuple>(decode_all(node.items));
      case Kind::kList: return infer_list(decode_all(node.items));
      case Kind::kDict: return infer_dict(decode_all(node.items));
      case Kind::kCall: return decode_call(node.callee.as_global(), node);
      case Kind::kInstance: return decode_instance(node.callee.as_global(), node);
      case Kind::kGlobal:
        if (const std::optional<DType> dtype = dtype_of_global(item.as_global())) return *dtype;
        fail_global(item.as_global());
      default: fail("its pickle holds a storage that belongs to no tensor");
    }
  }

  Values decode_all(Span<Item> items) {
    spend(items.size());
    Values values;
    values.reserve(items.size());
    for (const Item& item : items) values.push_back(decode(item));
    return values;
  }

  bool is_script_name(std::string_view name) const {
    return classes_ != nullptr && name.starts_with(kScriptPrefix);
  }

  Value decode_call(const std::string& function, const Node& node) {
    const Item& arguments = node.arguments;
    if (Tensor tensor = rebuild_tensor(function, arguments, storages_); tensor.defined()) {
      return tensor;
    }
    if (const TypePtr type = built_list_type(function)) {
      return conformer_.conform(decode(arguments.as_tuple(1)[0]), type, "a saved list");
    }
    if (function == "torch.jit._pickle.restore_type_tag" && classes_ != nullptr) {
      const Span<Item> parts = arguments.as_tuple(2);
      return conformer_.conform(decode(parts[0]), tagged_type(parts[1]), "a saved container");
    }
    if (function == "torch._utils._rebuild_parameter" ||
        function == "torch._utils._rebuild_parameter_with_state") {
      Tensor tensor = decode(arguments.as_tuple(2)[0]).as_tensor();
      tensor.state().requires_grad = arguments.as_tuple()[1].as_bool();
      return tensor;
    }
    if (function == "collections.OrderedDict" && arguments.as_tuple().empty()) {
      return infer_dict(decode_all(node.items));
    }
    if (function == "torch.Size") {
      return conformer_.conform(decode(arguments.as_tuple(1)[0]), int_list_type(), "a torch.Size");
    }
    if (table_ != nullptr && function == "torch.jit._pickle.build_tensor_from_id")
      return from_table(arguments.as_tuple(1)[0]);
    if (function == "torch.device") return decode_device(arguments.as_tuple(1));
    if (function == "builtins.complex" || function == "__builtin__.complex") {
      const Span<Item> parts = arguments.as_tuple(2);
      return Scalar::complex(parts[0].as_float(), parts[1].as_float());
    }
    if (!is_script_name(function)) fail_global(function);
    return conformer_.conform(decode(arguments), script_type(function, TypeKind::kEnum),
                              "the value of an enum");
  }

  Value from_table(const Item& number) const {
    RL_CHECK(static_cast<uint64_t>(number.as_int()) < table_->size(),
             "the file is damaged: it lists no tensor {}", number.as_int());
    return (*table_)[number.as_int()];
  }

  const TypePtr& tagged_type(const Item& annotation) {
    spend(annotation.length);
    TypePtr& type = tagged_types_[annotation.as_text()];
    if (!type) type = classes_->parse_type(annotation.as_text());
    return type;
  }

  TypePtr script_type(const std::string& name, TypeKind kind) {
    RL_CHECK(!name.starts_with(ops::kNativePrefix), "the C++ class {} is not supported",
             name.substr(kScriptPrefix.size()));
    TypePtr type = classes_->find_type(name);
    RL_CHECK(type && type->is(kind), "the archive's code does not define the {} {}",
             kind == TypeKind::kEnum ? "enum" : "class", name);
    return type;
  }

  Value decode_instance(const std::string& name, const Node& node) {
    if (name == "torch.nn.utils.rnn.PackedSequence") return decode(node.arguments);
    if (table_ != nullptr && name == "__main__.TensorID" && node.state)
      return from_table(*node.state);
    if (table_ != nullptr && name == "__main__.IntList" && node.state) return decode(*node.state);
    if (!is_script_name(name)) fail_global(name);
    RL_CHECK(node.state, "an object of {} was saved without its state", name);
    if (const ops::NativeClass* native = ops::find_native_class(name)) {
      return native->restore(decode(*node.state));
    }
    const Ref<Object> object = make_ref<Object>(script_type(name, TypeKind::kClass));
    const Type& type = *object->type;
    spend(type.fields().size());
    if (const TypePtr state_type = classes_->state_type(type)) {
      classes_->set_state(object, conformer_.conform(decode(*node.state), state_type,
                                                     "the argument of __setstate__"));
    } else {
      read_attributes(*object, node.state->as(Kind::kDict).items);
    }
    check_attributes_are_set(*object);
    return object;
  }

  void read_attributes(Object& object, Span<Item> entries) {
    spend(entries.size());
    for (size_t i = 0; i < entries.size(); i += 2) {
      const std::optional<size_t> slot = object.type->find_field(entries[i].as_text());
      if (!slot) continue;
      path_.push_back(entries[i].as_text());
      object.slots[*slot] =
          conformer_.conform(decode(entries[i + 1]), object.type->parts()[*slot], "the value");
      path_.pop_back();
    }
  }

  StorageSource storages_;
  ClassResolver* classes_;
  const Values* table_;
  Conformer conformer_;
  SmallVector<Decoded, 1> decoded_;
  std::unordered_map<std::string_view, TypePtr> tagged_types_;
  std::vector<std::string_view> path_;
  int depth_ = 0;
  int deepest_ = 0;
  size_t budget_;
  size_t spent_ = 0;
};

}  // namespace

void check_attributes_are_set(const Object& object) {
  const Type& type = *object.type;
  for (size_t i = 0; i < object.slots.size(); ++i) {
    RL_CHECK(!object.slots[i].is_none() || is_instance({}, *type.parts()[i]),
             "the attribute '{}' of {} must be {}, but was given no value", type.fields()[i],
             type.name(), to_string(*type.parts()[i]));
  }
}

Value decode(const pickle::Document& document, StorageSource storages, ClassResolver* classes,
             const Values* table) {
  Value result;
  run_on_large_stack([&] {
    Decoder decoder(document, storages, classes, table);
    try {
      result = decoder.decode(document.root);
    } catch (Error& error) {
      if (const std::string path = decoder.attribute_path(); !path.empty()) {
        error.add_details(fmt::format("  while reading the attribute '{}'", path));
      }
      throw;
    }
  });
  return result;
}

}  // namespace rl::formats
