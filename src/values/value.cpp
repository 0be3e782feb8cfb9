#include "values/value.h"

#include "values/string.h"

namespace rl {
namespace {

struct BoxedComplex final : RefCounted {
  explicit BoxedComplex(const Scalar& number) : number(number) {}
  const Scalar number;
};

}  // namespace

Value::Value(const Scalar& number) : Value() {
  if (number.is_complex()) {
    heap_ = new BoxedComplex(number);
    tag_ = Tag::kComplex;
  } else if (number.is_float()) {
    *this = number.to_double();
  } else {
    *this = number.is_bool() ? Value(number.to_bool()) : Value(number.to_int());
  }
}

Value::Value(std::string text) : bits_(0), tag_(Tag::kString) {
  heap_ = new String(std::move(text));
}

Scalar Value::as_scalar() const {
  switch (tag_) {
    case Tag::kBool: return as_bool();
    case Tag::kInt: return as_int();
    case Tag::kComplex: return static_cast<const BoxedComplex*>(heap_)->number;
    default: return as_float();
  }
}

const std::string& Value::as_string() const { return as<String>().text(); }

void Value::fail_tag(Tag wanted) const {
  fail("expected a value of type {}, but got {}", to_string(wanted), to_string(tag_));
}

std::string_view to_string(Value::Tag tag) {
  constexpr std::string_view kNames[] = {"None",   "bool",    "int",  "float", "Device",
                                         "Tensor", "complex", "str",  "list",  "tuple",
                                         "dict",   "object",  "enum", "Future"};
  return kNames[static_cast<size_t>(tag)];
}

}  // namespace rl
