#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/scalar_primitives.h"
#include "ops/aten/views.h"
#include "prims/memory.h"
#include "prims/reduction.h"
#include "tensor/geometry.h"

// Truth values, bits, and choosing by a condition.
namespace rl::ops {
namespace {

using enum ScalarOp;

template <ScalarOp kOp>
Tensor logical(Either self, Either other) {
  const auto formula = [](Term a, Term b) {
    return apply(kOp, a.to(DType::kBool), b.to(DType::kBool));
  };
  return pointwise(Promotion::kPredicate, formula, self, other);
}

/// Writes `self` to `destination`, with `value` where the mask is true.
void fill_masked(const Tensor& destination, const Tensor& self, const Tensor& mask, Either value) {
  RL_CHECK(mask.dtype() == DType::kBool, "masked_fill needs a bool mask, but got {}",
           to_string(mask.dtype()));
  const DType dtype = self.dtype();
  prims::Expression expression;
  const Term kept = expression.input(0, dtype);
  const Term chosen = expression.input(1, DType::kBool);
  SmallVector<Operand, 3> inputs{self, mask};
  if (value.is_tensor()) {
    RL_CHECK(value.tensor().dim() == 0, "masked_fill needs a value with no dimensions, but got {}",
             describe(value.tensor()));
    inputs.push_back(value.tensor());
  } else {
    check_fits(value.number(), dtype);
  }
  const Term filler = value.is_tensor() ? expression.input(2, value.dtype()).to(dtype)
                                        : expression.constant(value.number(), dtype);
  expression.finish(select(chosen, filler, kept).to(dtype));
  prims::evaluate_into(destination, expression, inputs);
}

template <ScalarOp kOp>
void add_bitwise(Registry& registry, std::string_view name) {
  add_binary(registry, name, binary<Promotion::kCommon, kOp>);
  registry.add("aten::{0}.Scalar_Tensor(Scalar self, Tensor other) -> Tensor", {name},
               binary<Promotion::kCommon, kOp>, kPointwise | kOut);
}

void declare_bits(Registry& registry) {
  add_bitwise<kAnd>(registry, "bitwise_and");
  add_bitwise<kOr>(registry, "bitwise_or");
  add_bitwise<kXor>(registry, "bitwise_xor");
  add_bitwise<kShiftLeft>(registry, "bitwise_left_shift");
  add_bitwise<kShiftRight>(registry, "bitwise_right_shift");
  constexpr Traits kInfix = kPointwise | kInPlace;
  add_binary(registry, "__and__", binary<Promotion::kCommon, kAnd>, kInfix);
  add_binary(registry, "__or__", binary<Promotion::kCommon, kOr>, kInfix);
  add_binary(registry, "__xor__", binary<Promotion::kCommon, kXor>, kInfix);
  add_binary(registry, "__lshift__", binary<Promotion::kCommon, kShiftLeft>, kInfix);
  add_binary(registry, "__rshift__", binary<Promotion::kCommon, kShiftRight>, kInfix);
  registry.add("aten::bitwise_not(Tensor self) -> Tensor", unary<Promotion::kCommon, kNot>, kUnary);
}

}  // namespace

Tensor logical_not(const Tensor& self) {
  return pointwise(
      Promotion::kNone, [](Term x) { return ~x.to(DType::kBool); }, self);
}

Tensor where(const Tensor& condition, Either self, Either other) {
  RL_CHECK(condition.dtype() == DType::kBool || condition.dtype() == DType::kUInt8,
           "where needs a bool condition, but got {}", to_string(condition.dtype()));
  const DType dtype = promoted_dtype(Promotion::kCommon, {self, other});
  const auto formula = [dtype](Term chosen, Term a, Term b) {
    return select(chosen.to(DType::kBool), a.to(dtype), b.to(dtype)).to(dtype);
  };
  return pointwise(Promotion::kNone, formula, condition, self, other);
}

Tensor masked_fill(const Tensor& self, const Tensor& mask, Either value) {
  // Contiguous whatever the operands are, which is why it is not declared pointwise.
  Tensor result = prims::empty(broadcast_sizes(self.sizes(), mask.sizes()), self.dtype(),
                               prims::Placement::of({self, mask}).device);
  fill_masked(result, self, mask, value);
  return result;
}

Tensor masked_fill_(const Tensor& self, const Tensor& mask, Either value) {
  if (value.is_tensor() && value.tensor().shares_storage(self)) {
    return masked_fill_(self, mask, prims::clone(value.tensor()));
  }
  if (is_expanded(self) && mask.dtype() == DType::kBool) {
    // An element in memory is filled if any of its copies is chosen.
    const uint64_t repeated = expanded_dims(self.sizes(), self.strides());
    const Tensor any = prims::reduce(prims::Reduction::kMax, expand(mask, self.sizes()), repeated);
    masked_fill_(prims::view(self, any.sizes(), self.strides(), self.offset()), any, value);
    return self;
  }
  fill_masked(self, self, mask, value);
  return self;
}

void declare_logic(Registry& registry) {
  declare_bits(registry);
  registry.add("aten::logical_not(Tensor self) -> Tensor", logical_not, kUnary);
  registry.add("aten::logical_and(Tensor self, Tensor other) -> Tensor", logical<kAnd>,
               kBroadcasting);
  registry.add("aten::logical_or(Tensor self, Tensor other) -> Tensor", logical<kOr>,
               kBroadcasting);
  registry.add("aten::logical_xor(Tensor self, Tensor other) -> Tensor", logical<kXor>,
               kBroadcasting);
  for (const std::string_view schema :
       {"aten::where.self(Tensor condition, Tensor self, Tensor other) -> Tensor",
        "aten::where.ScalarOther(Tensor condition, Tensor self, Scalar other) -> Tensor",
        "aten::where.ScalarSelf(Tensor condition, Scalar self, Tensor other) -> Tensor",
        "aten::where.Scalar(Tensor condition, Scalar self, Scalar other) -> Tensor"}) {
    registry.add(schema, where, kPointwise | kOut);
  }
  for (const std::string_view type : {"Scalar", "Tensor"}) {
    registry.add("aten::masked_fill.{0}(Tensor self, Tensor mask, {0} value) -> Tensor", {type},
                 masked_fill, kOut);
    registry.add("aten::masked_fill_.{0}(Tensor(a!) self, Tensor mask, {0} value) -> Tensor(a!)",
                 {type}, masked_fill_, kKeepsRank);
  }
}

}  // namespace rl::ops
