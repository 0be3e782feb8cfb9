#include "media/nested_lists.h"

#include <cmath>

#include "base/limits.h"
#include "base/pacer.h"

namespace rushlight::media {
namespace {

/// The elements of nested lists, if they make a tensor.
class Flattened {
 public:
  explicit Flattened(const Value& value) {
    for (Value level = value; level.kind() == Value::Kind::kList; level = level.at(0)) {
      sizes_.push_back(static_cast<int64_t>(level.size()));
      if (level.size() == 0 || sizes_.size() > rl::kMaxRank) break;
    }
    is_tensor_ = sizes_.size() <= rl::kMaxRank && add(value, sizes_);
  }

  bool is_tensor() const { return is_tensor_; }

  Tensor tensor(std::optional<DType> dtype) const {
    if (has_float_ || floats_.empty()) {
      return convert(Tensor::copy_of(floats_.data(), sizes_), dtype.value_or(DType::kFloat32));
    }
    return convert(Tensor::copy_of(integers_.data(), sizes_),
                   dtype.value_or(has_integer_ ? DType::kInt64 : DType::kBool));
  }

 private:
  bool add(const Value& value, Span<int64_t> sizes) {
    pacer_.count();
    if (sizes.empty()) return add_number(value);
    if (value.kind() != Value::Kind::kList || std::cmp_not_equal(value.size(), sizes[0])) {
      return false;
    }
    for (const Value& item : value.items()) {
      if (!add(item, sizes.subspan(1))) return false;
    }
    return true;
  }

  bool add_number(const Value& value) {
    switch (value.kind()) {
      case Value::Kind::kBool: return add_integer(value.as_bool() ? 1 : 0);
      case Value::Kind::kInt: has_integer_ = true; return add_integer(value.as_int());
      case Value::Kind::kFloat: return add_float(value.as_float());
      case Value::Kind::kString: return add_named(value.as_string());
      default: return false;
    }
  }

  /// As they are written to JSON.
  bool add_named(std::string_view name) {
    if (name == "NaN") return add_float(NAN);
    if (name == "Infinity") return add_float(INFINITY);
    return name == "-Infinity" && add_float(-INFINITY);
  }

  bool add_integer(int64_t number) {
    integers_.push_back(number);
    floats_.push_back(static_cast<double>(number));
    return true;
  }

  bool add_float(double number) {
    floats_.push_back(number);
    return has_float_ = true;
  }

  std::vector<int64_t> sizes_;
  Counted<double> floats_;
  /// All the elements, unless there is a float.
  Counted<int64_t> integers_;
  bool has_float_ = false;
  bool has_integer_ = false;
  bool is_tensor_ = false;
  rl::Pacer pacer_;
};

Value with_tensors_below(const Value& value, std::optional<DType> dtype, int depth) {
  RL_CHECK(depth <= rl::kMaxNesting, "it is nested past the limit of {} levels", rl::kMaxNesting);
  if (value.is_tensor()) return dtype ? convert(value.as_tensor(), *dtype) : value;
  if (value.kind() == Value::Kind::kDict) {
    std::vector<std::pair<Value, Value>> entries = value.entries();
    for (auto& [key, item] : entries) item = with_tensors_below(item, dtype, depth + 1);
    return Value::dict(entries);
  }
  if (!value.is_sequence()) return value;
  if (const Flattened flat(value); flat.is_tensor()) return flat.tensor(dtype);
  std::vector<Value> items = value.items();
  for (Value& item : items) item = with_tensors_below(item, dtype, depth + 1);
  return value.kind() == Value::Kind::kList ? Value::list(items) : Value::tuple(items);
}

}  // namespace

Value with_tensors(const Value& value, std::optional<DType> dtype) {
  if (dtype && !value.is_sequence()) {
    if (const Flattened number(value); number.is_tensor()) return number.tensor(dtype);
  }
  return with_tensors_below(value, dtype, 0);
}

}  // namespace rushlight::media
