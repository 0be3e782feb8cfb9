#include "bindings.h"

// Python's operators on tensors.
namespace rushlight::python {
namespace {

/// How `number OP tensor` is computed.
enum class Reflection : uint8_t {
  /// Python turns a comparison around by itself.
  kNone,
  kCommutes,
  /// The operator takes a number first.
  kDirect,
  /// `rsub` takes the number second.
  kReversed,
  /// The number becomes a tensor.
  kWrapped,
};

struct BinaryOperator {
  /// "add" for `__add__`, `__radd__` and `__iadd__`.
  const char* special;
  std::string_view name;
  Reflection reflection = Reflection::kNone;
  std::string_view in_place = {};
};

constexpr BinaryOperator kBinaryOperators[] = {
    {"add", "aten::add", Reflection::kCommutes, "aten::add_"},
    {"sub", "aten::sub", Reflection::kReversed, "aten::sub_"},
    {"mul", "aten::mul", Reflection::kCommutes, "aten::mul_"},
    {"truediv", "aten::div", Reflection::kDirect, "aten::div_"},
    {"floordiv", "aten::floor_divide", Reflection::kWrapped, "aten::floor_divide_"},
    {"mod", "aten::remainder", Reflection::kDirect, "aten::remainder_"},
    {"pow", "aten::pow", Reflection::kDirect, "aten::pow_"},
    {"matmul", "aten::matmul", Reflection::kWrapped},
    {"and", "aten::bitwise_and", Reflection::kCommutes, "aten::bitwise_and_"},
    {"or", "aten::bitwise_or", Reflection::kCommutes, "aten::bitwise_or_"},
    {"xor", "aten::bitwise_xor", Reflection::kCommutes, "aten::bitwise_xor_"},
    {"lshift", "aten::bitwise_left_shift", Reflection::kDirect, "aten::bitwise_left_shift_"},
    {"rshift", "aten::bitwise_right_shift", Reflection::kDirect, "aten::bitwise_right_shift_"},
    {"eq", "aten::eq"},
    {"ne", "aten::ne"},
    {"lt", "aten::lt"},
    {"le", "aten::le"},
    {"gt", "aten::gt"},
    {"ge", "aten::ge"}};

constexpr std::pair<const char*, std::string_view> kUnaryOperators[] = {
    {"__neg__", "aten::neg"},
    {"__pos__", "aten::positive"},
    {"__abs__", "aten::abs"},
    {"__invert__", "aten::bitwise_not"}};

/// A tensor or a number. None for anything else.
Value operand_in(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (const Tensor* tensor = tensor_in(object)) return *tensor;
  const bool is_number =
      PyLong_Check(raw) != 0 || PyFloat_Check(raw) != 0 || PyComplex_Check(raw) != 0;
  if (!is_number && !is_numpy_number(object) && !nb::hasattr(object.type(), "__dlpack__"))
    return {};
  return as_operand(to_value(object));
}

nb::object reflected(const BinaryOperator& op, const Tensor& self, Value other) {
  if (!other.is_tensor() && op.reflection == Reflection::kCommutes)
    return run_operator(op.name, {self, other});
  if (!other.is_tensor() && op.reflection == Reflection::kReversed)
    return run_operator("aten::rsub", {self, other});
  if (!other.is_tensor() && op.reflection == Reflection::kWrapped) {
    other = call_operator("aten::scalar_tensor", {other},
                          {{"dtype", call_operator("aten::result_type", {self, other})}});
  }
  return run_operator(op.name, {other, self});
}

template <typename Apply>
void bind_special(TensorClass& tensors, const char* prefix, const BinaryOperator& op, Apply apply) {
  const auto method = [apply](Self self, nb::handle object) {
    Value other = operand_in(object);
    return other.is_none() ? nb::borrow(Py_NotImplemented) : apply(self.tensor, std::move(other));
  };
  tensors.def((prefix + std::string(op.special) + "__").c_str(), method, nb::is_operator());
}

auto forward(std::string_view name) {
  return [name](const Tensor& self, Value other) {
    return run_operator(name, {self, std::move(other)});
  };
}

}  // namespace

Value as_operand(Value value) {
  if (value.kind() != Value::Kind::kBool) return value;
  const bool truth = value.as_bool();
  return Tensor::copy_of(&truth, {});
}

void bind_arithmetic(TensorClass& tensors) {
  for (const BinaryOperator& op : kBinaryOperators) {
    bind_special(tensors, "__", op, forward(op.name));
    if (!op.in_place.empty()) bind_special(tensors, "__i", op, forward(op.in_place));
    if (op.reflection == Reflection::kNone) continue;
    bind_special(tensors, "__r", op, [&op](const Tensor& self, Value other) {
      return reflected(op, self, std::move(other));
    });
  }
  for (const auto& [special, name] : kUnaryOperators) {
    tensors.def(special, [op = name](Self self) { return run_operator(op, {self.tensor}); });
  }
  tensors.attr("__hash__") = nb::handle(&PyBaseObject_Type).attr("__hash__");
}

}  // namespace rushlight::python
