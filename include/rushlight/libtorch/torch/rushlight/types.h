#pragma once

#include <mutex>

#include "torch/rushlight/utilities.h"

// The types of script, and the signatures of methods.
namespace rushlight::libtorch {

// clang-format off
enum class TypeKind : uint8_t {
  AnyType, NoneType, BoolType, IntType, FloatType, ComplexType, NumberType, StringType,
  DeviceObjType, TensorType, ListType, DictType, TupleType, OptionalType, UnionType, FutureType,
  ClassType
};
// clang-format on

class QualifiedName {
 public:
  explicit QualifiedName(std::string whole) : whole_(std::move(whole)) {}

  std::string qualifiedName() const { return whole_; }
  std::string name() const { return whole_.substr(whole_.rfind('.') + 1); }

 private:
  std::string whole_;
};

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
  /// As a schema spells it: "int[]".
  std::string str() const {
    std::vector<std::string> parts;
    for (const TypePtr& part : containedTypes()) parts.push_back(part->str());
    const std::string head = spelling_.substr(0, spelling_.find('['));
    if (head == "List" || head == "Optional") return parts.at(0) + (head == "List" ? "[]" : "?");
    if (parts.empty()) return head == "number" ? "Scalar" : spelling_;
    return (head == "Tuple" ? "" : head) + "(" + Join(", ", parts) + ")";
  }
  /// Of a class.
  optional<QualifiedName> name() const {
    return kind() == TypeKind::ClassType ? optional(QualifiedName(spelling_)) : nullopt;
  }
  bool isSubtypeOf(const Type& other) const {
    const TypeKind own = kind();
    const TypeKind wanted = other.kind();
    const std::vector<TypePtr> parts = containedTypes();
    const std::vector<TypePtr> theirs = other.containedTypes();
    if (*this == other || wanted == TypeKind::AnyType) return true;
    if (own == TypeKind::OptionalType || own == TypeKind::UnionType) {
      return (own == TypeKind::UnionType || Type("NoneType").isSubtypeOf(other)) &&
             std::all_of(parts.begin(), parts.end(),
                         [&](const TypePtr& each) { return each->isSubtypeOf(other); });
    }
    if (wanted == TypeKind::OptionalType || wanted == TypeKind::UnionType) {
      return (wanted == TypeKind::OptionalType && own == TypeKind::NoneType) ||
             std::any_of(theirs.begin(), theirs.end(),
                         [&](const TypePtr& each) { return isSubtypeOf(each); });
    }
    if (wanted == TypeKind::NumberType) return own >= TypeKind::IntType && own < wanted;
    return own == TypeKind::TupleType && wanted == own &&
           std::equal(parts.begin(), parts.end(), theirs.begin(), theirs.end(),
                      [](const TypePtr& a, const TypePtr& b) { return a->isSubtypeOf(b); });
  }
  bool isSubtypeOf(const TypePtr& other) const { return isSubtypeOf(*other); }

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
  template <typename Wanted>
  const Type& expectRef() {
    return *expect<Wanted>();
  }

  friend std::ostream& operator<<(std::ostream& stream, const Type& type) {
    return stream << type.str();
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
RUSHLIGHT_TORCH_PLAIN_TYPE(NumberType, "number")
RUSHLIGHT_TORCH_PLAIN_TYPE(DeviceObjType, "Device")
RUSHLIGHT_TORCH_PLAIN_TYPE(StringType, "str")
RUSHLIGHT_TORCH_PLAIN_TYPE(TensorType, "Tensor")
#undef RUSHLIGHT_TORCH_PLAIN_TYPE

inline TypePtr type_with_parts(const std::string& head, const std::vector<TypePtr>& parts) {
  std::vector<std::string> spellings;
  for (const TypePtr& part : parts) spellings.push_back(part->annotation_str());
  return Type::spelled(head + "[" + Join(", ", spellings) + "]");
}

struct ListType : TypeOfKind<TypeKind::ListType> {
  static TypePtr create(const TypePtr& element) { return type_with_parts("List", {element}); }
  static TypePtr ofTensors() { return create(TensorType::get()); }
  static TypePtr ofInts() { return create(IntType::get()); }
  static TypePtr ofFloats() { return create(FloatType::get()); }
  static TypePtr ofBools() { return create(BoolType::get()); }
  static TypePtr ofStrings() { return create(StringType::get()); }
};
struct DictType : TypeOfKind<TypeKind::DictType> {
  static TypePtr create(const TypePtr& key, const TypePtr& item) {
    return type_with_parts("Dict", {key, item});
  }
};
struct TupleType : TypeOfKind<TypeKind::TupleType> {
  static TypePtr create(const std::vector<TypePtr>& items) {
    return type_with_parts("Tuple", items);
  }
};
struct OptionalType : TypeOfKind<TypeKind::OptionalType> {
  static TypePtr create(const TypePtr& element) { return type_with_parts("Optional", {element}); }
};
using ClassType = TypeOfKind<TypeKind::ClassType>;

inline const char* typeKindToString(TypeKind kind) {
  static constexpr const char* kNames[] = {
      "AnyType",    "NoneType",     "BoolType",      "IntType",    "FloatType", "ComplexType",
      "NumberType", "StringType",   "DeviceObjType", "TensorType", "ListType",  "DictType",
      "TupleType",  "OptionalType", "UnionType",     "FutureType", "ClassType"};
  return kNames[static_cast<size_t>(kind)];
}

class Argument {
 public:
  Argument(std::string name, const std::string& type)
      : name_(std::move(name)), type_(Type::spelled(type)) {}

  const std::string& name() const { return name_; }
  const TypePtr& type() const { return type_; }

  friend std::ostream& operator<<(std::ostream& stream, const Argument& argument) {
    return stream << *argument.type_ << (argument.name_.empty() ? "" : " ") << argument.name_;
  }

 private:
  std::string name_;
  TypePtr type_;
};

class FunctionSchema {
 public:
  FunctionSchema(std::string name, std::vector<Argument> arguments, std::vector<Argument> returns)
      : name_(std::move(name)), arguments_(std::move(arguments)), returns_(std::move(returns)) {}

  const std::string& name() const { return name_; }
  /// Those of a method begin with `self`.
  const std::vector<Argument>& arguments() const { return arguments_; }
  const std::vector<Argument>& returns() const { return returns_; }
  optional<int> argumentIndexWithName(std::string_view name) const {
    for (const Argument& each : arguments_) {
      if (each.name() == name) return static_cast<int>(&each - arguments_.data());
    }
    return nullopt;
  }

  friend std::ostream& operator<<(std::ostream& stream, const FunctionSchema& schema) {
    const std::string results = Join(", ", schema.returns_);
    const bool is_bare = schema.returns_.size() == 1 && results[0] != '(';
    return stream << schema.name_ << '(' << Join(", ", schema.arguments_) << ") -> "
                  << (is_bare ? results : '(' + results + ')');
  }

 private:
  std::string name_;
  std::vector<Argument> arguments_;
  std::vector<Argument> returns_;
};

}  // namespace rushlight::libtorch
