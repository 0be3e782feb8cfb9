#include "base/deadline.h"
#include "ops/aten/devices.h"
#include "ops/aten/families.h"
#include "prims/memory.h"

// Between tensors and Python's numbers and lists.
namespace rl::ops {
namespace {

/// How deeply lists nest in `type`, and the type inside them.
std::pair<int64_t, const Type*> unwrap_lists(const Type& type) {
  int64_t depth = 0;
  const Type* inner = &type;
  for (; inner->is(TypeKind::kList); inner = inner->element().get()) ++depth;
  return {depth, inner};
}

DType default_dtype(const Value& data) {
  if (!data.is(Value::Tag::kList)) {
    const Scalar number = data.as_scalar();
    return number.is_complex() ? DType::kComplex64
           : number.is_float() ? kDefaultFloat
                               : number.dtype();
  }
  const List& list = data.as<List>();
  const Type& element = *unwrap_lists(*list.type).second;
  switch (element.kind()) {
    case TypeKind::kBool: return DType::kBool;
    case TypeKind::kInt: return DType::kInt64;
    case TypeKind::kFloat: return kDefaultFloat;
    case TypeKind::kComplex: return DType::kComplex64;
    default:
      // A bare `[]` is a list of tensors.
      RL_CHECK(list.items.empty(), "a tensor is made from ints, floats or bools, not from {}",
               to_string(element));
      return kDefaultFloat;
  }
}

Dims nested_sizes(const Value& data) {
  Dims sizes;
  for (const Value* level = &data; level->is(Value::Tag::kList);) {
    const Values& items = level->as<List>().items;
    sizes.push_back(static_cast<int64_t>(items.size()));
    if (items.empty()) break;
    level = &items[0];
  }
  return sizes;
}

void store_nested(const Value& data, Ints sizes, DType dtype, std::byte*& next) {
  if (sizes.empty()) {
    data.as_scalar().store(dtype, next);
    next += item_size(dtype);
    return;
  }
  const Values& items = data.as<List>().items;
  RL_CHECK(static_cast<int64_t>(items.size()) == sizes[0],
           "a tensor cannot be made from ragged lists: expected length {}, but got {}", sizes[0],
           items.size());
  if (sizes.size() > 1) Deadline::check();
  for (const Value& item : items) store_nested(item, sizes.drop_front(1), dtype, next);
}

Tensor as_tensor(const Value& data, std::optional<DType> dtype, std::optional<Device> device) {
  // As in TorchScript, floats pass through the default dtype on their way to the one asked for.
  const Tensor result = prims::empty(nested_sizes(data), default_dtype(data), kCpu);
  std::byte* next = result.data();
  store_nested(data, result.sizes(), result.dtype(), next);
  return to(result, device, dtype);
}

Tensor make_tensor(const Value& data, std::optional<DType> dtype, std::optional<Device> device,
                   bool requires_grad) {
  Tensor result = as_tensor(data, dtype, device);
  RL_CHECK(!requires_grad || is_floating(result.dtype()) || is_complex(result.dtype()),
           "only floating point and complex tensors can require gradients");
  result.state().requires_grad = requires_grad;
  return result;
}

Value load_nested(const Type& type, Ints sizes, DType dtype, const std::byte*& next) {
  if (sizes.empty()) {
    return Scalar::load(dtype, std::exchange(next, next + item_size(dtype)));
  }
  Values items;
  items.reserve(sizes[0]);
  for (int64_t i = 0; i < sizes[0]; ++i) {
    items.push_back(load_nested(*type.element(), sizes.drop_front(1), dtype, next));
  }
  return make_ref<List>(TypePtr(&type), std::move(items));
}

TypeKind number_kind(DType dtype) {
  if (is_complex(dtype)) return TypeKind::kComplex;
  if (is_floating(dtype)) return TypeKind::kFloat;
  return dtype == DType::kBool ? TypeKind::kBool : TypeKind::kInt;
}

void tolist(const Operator&, const Call& call) {
  const Tensor& self = call.input(0).as_tensor();
  const auto [depth, element] = unwrap_lists(*call.result_type);
  RL_CHECK(depth == self.dim() && element->is(number_kind(self.dtype())),
           "tolist() is annotated {}, which does not match the dimensions and dtype of {}",
           to_string(*call.result_type), describe(self));
  const Tensor values = prims::read_on_host(self, "convert to a list");
  const std::byte* next = values.data();
  call.output(0) = load_nested(*call.result_type, values.sizes(), values.dtype(), next);
}

bool truth_of(const Tensor& self) {
  RL_CHECK(self.numel() == 1, "the truth value of a tensor with {} elements is ambiguous",
           self.numel());
  return prims::item(self).to_bool();
}

Scalar implicit_number(const Tensor& self) {
  RL_CHECK(self.dim() == 0, "only a tensor with no dimensions can stand for a number, not {}",
           describe(self));
  return prims::item(self);
}

int64_t implicit_int(const Tensor& self) {
  RL_CHECK(is_integer(self.dtype()), "only an integer tensor can stand for an int, not {}",
           describe(self));
  return implicit_number(self).to_int();
}

Tensor number_to_tensor(const Scalar& number) {
  Tensor result = prims::empty({}, number.dtype(), kCpu);
  number.store(number.dtype(), result.data());
  return result;
}

#define RL_PLACE "*, ScalarType? dtype=None, Device? device=None"

}  // namespace

void declare_host_values(Registry& registry) {
  // As in PyTorch, the result of `item()` is taken for a float.
  for (const std::string_view type : {"bool", "float", "int", "complex"}) {
    registry.add("aten::tensor.{0}({0} t, " RL_PLACE ", bool requires_grad=False) -> Tensor",
                 {type}, make_tensor);
    registry.add("aten::as_tensor.{0}({0} t, " RL_PLACE ") -> Tensor", {type}, as_tensor);
  }
  registry.add("aten::tensor(t[] data, " RL_PLACE ", bool requires_grad=False) -> Tensor",
               make_tensor);
  registry.add("aten::as_tensor.list(t[] data, " RL_PLACE ") -> Tensor", as_tensor);
  registry.add("prim::NumToTensor.Scalar(Scalar a) -> Tensor", number_to_tensor);
  registry.add("prim::NumToTensor.bool(bool a) -> Tensor", number_to_tensor);
  // It promotes as the number would.
  registry.add("prim::wrapped_number(Scalar a) -> Tensor", prims::wrap_number);

  registry.add("prim::tolist(Tensor self, ...) -> t", tolist);
  registry.add("aten::item(Tensor self) -> Scalar", prims::item);
  registry.add("aten::Int.Tensor(Tensor a) -> int",
               [](const Tensor& a) { return prims::item(a).to_int(); });
  registry.add("aten::Float.Tensor(Tensor a) -> float",
               [](const Tensor& a) { return prims::item(a).to_double(); });
  registry.add("aten::Bool.Tensor(Tensor a) -> bool", truth_of);
  registry.add("aten::is_nonzero(Tensor self) -> bool", truth_of);
  registry.add("aten::IntImplicit(Tensor a) -> int", implicit_int);
  registry.add("aten::FloatImplicit(Tensor a) -> float",
               [](const Tensor& a) { return implicit_number(a).to_double(); });
  registry.add("aten::ScalarImplicit(Tensor a) -> Scalar", implicit_number);
}

}  // namespace rl::ops
