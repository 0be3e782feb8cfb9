#pragma once

#include <mutex>

#include "torch/rushlight/errors.h"

// The types of script, and the signatures of methods.
namespace rushlight::libtorch {

// clang-format off
enum class TypeKind : uint8_t {
  AnyType, NoneType, BoolType, IntType, FloatType, ComplexType, NumberType, StringType,
  DeviceObjType, TensorType, ListType, DictType, TupleType, OptionalType, UnionType, FutureType,
  ClassType
};
// clang-format on

class Type;
using TypePtr = std::shared_ptr<Type>;

/// Any kind of type, by its spelling in an annotation: "Dict[str, Tensor]".
class Type : public std::enable_shared_from_this<Type> {
 public:
  explicit Type(std::string spelling) : spelling_(std::move(spelling)) {}
  /// The same pointer for the same spelling, since hosts compare them.
  static TypePtr spelled(const std::string& spelling) {
    static std::mutex mutex;
    static std::map<std::string, TypePtr> known;
    const std::lock_guard<std::mutex> lock(mutex);
    TypePtr& type = known[spelling];
    if (!type) type = std::make_shared<Type>(spelling);
    return type;
  }

  TypeKind kind() const {
    // In the order of TypeKind.
    static constexpr std::string_view kHeads[] = {
        "Any",    "NoneType", "bool", "int",  "float", "complex",  "number", "str",
        "Device", "Tensor",   "List", "Dict", "Tuple", "Optional", "Union",  "Future"};
    const std::string head = spelling_.substr(0, spelling_.find('['));
    uint8_t code = 0;
    while (code < std::size(kHeads) && kHeads[code] != head) ++code;
    return static_cast<TypeKind>(code);
  }
  std::string annotation_str() const { return spelling_; }
  std::string repr_str() const { return spelling_; }

  std::vector<TypePtr> containedTypes() const {
    std::vector<TypePtr> parts;
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i < spelling_.size(); ++i) {
      const char mark = spelling_[i];
      if (mark == '[' && depth++ == 0) start = i + 1;
      if ((mark == ',' && depth == 1) || (mark == ']' && --depth == 0)) {
        parts.push_back(spelled(spelling_.substr(start, i - start)));
        start = i + 2;
      }
    }
    return parts;
  }
  std::vector<TypePtr> elements() const { return containedTypes(); }
  TypePtr getElementType() const { return containedTypes().at(0); }
  TypePtr getKeyType() const { return containedTypes().at(0); }
  TypePtr getValueType() const { return containedTypes().at(1); }

  /// Null if it is of another kind.
  template <typename Wanted>
  TypePtr cast() {
    return kind() == Wanted::Kind ? shared_from_this() : nullptr;
  }
  template <typename Wanted>
  TypePtr expect() {
    TORCH_CHECK(kind() == Wanted::Kind, "the type ", spelling_, " is of another kind");
    return shared_from_this();
  }

  friend bool operator==(const Type& a, const Type& b) { return a.spelling_ == b.spelling_; }
  friend bool operator!=(const Type& a, const Type& b) { return !(a == b); }

 private:
  std::string spelling_;
};

template <TypeKind kKind>
struct TypeOfKind {
  static constexpr TypeKind Kind = kKind;
};

#define RUSHLIGHT_TORCH_PLAIN_TYPE(Name, spelling)           \
  struct Name : TypeOfKind<TypeKind::Name> {                 \
    static TypePtr get() { return Type::spelled(spelling); } \
  };
RUSHLIGHT_TORCH_PLAIN_TYPE(AnyType, "Any")
RUSHLIGHT_TORCH_PLAIN_TYPE(NoneType, "NoneType")
RUSHLIGHT_TORCH_PLAIN_TYPE(BoolType, "bool")
RUSHLIGHT_TORCH_PLAIN_TYPE(IntType, "int")
RUSHLIGHT_TORCH_PLAIN_TYPE(FloatType, "float")
RUSHLIGHT_TORCH_PLAIN_TYPE(StringType, "str")
RUSHLIGHT_TORCH_PLAIN_TYPE(TensorType, "Tensor")
#undef RUSHLIGHT_TORCH_PLAIN_TYPE

using ListType = TypeOfKind<TypeKind::ListType>;
using DictType = TypeOfKind<TypeKind::DictType>;
using TupleType = TypeOfKind<TypeKind::TupleType>;
using OptionalType = TypeOfKind<TypeKind::OptionalType>;

class Argument {
 public:
  Argument(std::string name, const std::string& type)
      : name_(std::move(name)), type_(Type::spelled(type)) {}

  const std::string& name() const { return name_; }
  const TypePtr& type() const { return type_; }

 private:
  std::string name_;
  TypePtr type_;
};

class FunctionSchema {
 public:
  FunctionSchema(std::string name, std::vector<Argument> arguments, Argument result)
      : name_(std::move(name)), arguments_(std::move(arguments)), returns_{std::move(result)} {}

  const std::string& name() const { return name_; }
  /// Those of a method begin with `self`.
  const std::vector<Argument>& arguments() const { return arguments_; }
  const std::vector<Argument>& returns() const { return returns_; }

 private:
  std::string name_;
  std::vector<Argument> arguments_;
  std::vector<Argument> returns_;
};

}  // namespace rushlight::libtorch
