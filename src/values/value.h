#pragma once

#include <bit>
#include <concepts>
#include <string>
#include <string_view>

#include "tensor/scalar.h"
#include "tensor/tensor.h"

namespace rl {

class List;
class Tuple;
class Dict;
class Object;
class EnumMember;
class Future;

/// Any TorchScript value, in 16 bytes. Containers and tensors are shared, as in Python.
class Value {
 public:
  enum class Tag : uint8_t {
    kNone,
    kBool,
    kInt,
    kFloat,
    kDevice,
    // Reference-counted from here on.
    kTensor,
    kComplex,
    kString,
    kList,
    kTuple,
    kDict,
    kObject,
    kEnum,
    kFuture,
  };

  Value() : bits_(0) {}
  Value(std::same_as<bool> auto value) : bits_(value ? 1 : 0), tag_(Tag::kBool) {}
  Value(int64_t value) : bits_(value), tag_(Tag::kInt) {}
  Value(int value) : Value(int64_t{value}) {}
  Value(double value) : bits_(std::bit_cast<int64_t>(value)), tag_(Tag::kFloat) {}
  Value(Device device) : bits_(std::bit_cast<uint16_t>(device)), tag_(Tag::kDevice) {}
  Value(DType dtype) : Value(static_cast<int64_t>(dtype)) {}
  /// An undefined tensor becomes None.
  Value(Tensor tensor) : bits_(0), tag_(tensor.defined() ? Tag::kTensor : Tag::kNone) {
    new (&tensor_) Tensor(std::move(tensor));
  }
  Value(const Scalar& number);
  Value(std::string text);
  template <typename T>
  Value(Ref<T> object) : bits_(0), tag_(T::kTag) {
    heap_ = object.leak();
  }

  Value(const Value& other) : bits_(other.bits_), tag_(other.tag_) {
    if (is_counted()) heap_->retain();
  }
  Value(Value&& other) noexcept : bits_(other.bits_), tag_(std::exchange(other.tag_, Tag::kNone)) {}
  ~Value() {
    if (is_counted()) heap_->release();
  }
  Value& operator=(Value other) noexcept {
    const int64_t bits = bits_;
    bits_ = other.bits_;
    other.bits_ = bits;
    std::swap(tag_, other.tag_);
    return *this;
  }

  Tag tag() const { return tag_; }
  bool is(Tag tag) const { return tag_ == tag; }
  bool is_none() const { return is(Tag::kNone); }
  bool is_tensor() const { return is(Tag::kTensor); }
  /// Whether both are one object, or the same bits of a type that is not shared.
  bool is_identical(const Value& other) const {
    return tag_ == other.tag_ && (is_none() || bits_ == other.bits_);
  }

  // Each of these throws if the value is something else, so no program can forge a pointer.
  bool as_bool() const { return checked(Tag::kBool).bits_ != 0; }
  int64_t as_int() const { return checked(Tag::kInt).bits_; }
  double as_float() const { return std::bit_cast<double>(checked(Tag::kFloat).bits_); }
  Device as_device() const {
    return std::bit_cast<Device>(static_cast<uint16_t>(checked(Tag::kDevice).bits_));
  }
  const Tensor& as_tensor() const { return checked(Tag::kTensor).tensor_; }
  /// A bool, an int, a float or a complex.
  Scalar as_scalar() const;
  const std::string& as_string() const;
  /// A List, Tuple, Dict, Object, EnumMember or Future.
  template <typename T>
  T& as() const {
    return *static_cast<T*>(checked(T::kTag).heap_);
  }
  /// Null for a value that is not reference-counted.
  const RefCounted* counted() const { return is_counted() ? heap_ : nullptr; }

 private:
  bool is_counted() const { return tag_ >= Tag::kTensor; }
  const Value& checked(Tag wanted) const {
    if (tag_ != wanted) [[unlikely]] {
      fail_tag(wanted);
    }
    return *this;
  }
  [[noreturn]] void fail_tag(Tag wanted) const;

  // A Tensor is one pointer to a RefCounted, so `heap_` reaches it too. A pointer may be half of
  // `bits_`, which is compared whole, so the constructors clear that first.
  union {
    int64_t bits_;
    RefCounted* heap_;
    Tensor tensor_;
  };
  Tag tag_ = Tag::kNone;
};

static_assert(sizeof(Value) == 16);

std::string_view to_string(Value::Tag tag);

}  // namespace rl
