#include "base/text.h"
#include "ops/aten/devices.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/families.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/scalar_primitives.h"
#include "ops/aten/views.h"
#include "prims/memory.h"

// The primitives that a program calls as `torch.ops.prims.*`.
namespace rl::ops {
namespace {

using enum ScalarOp;
using enum Promotion;

Tensor broadcast_in_dim(const Tensor& self, Ints sizes, Ints places) {
  RL_CHECK(places.size() == self.sizes().size(), "{} does not place each dimension of {}",
           to_string(places), describe(self));
  Dims padded(sizes.size(), 1);
  for (size_t dim = 0; dim < places.size(); ++dim) {
    RL_CHECK(places[dim] > (dim > 0 ? places[dim - 1] : -1) &&
                 places[dim] < static_cast<int64_t>(sizes.size()),
             "broadcast dimensions {} must ascend within the shape {}", to_string(places),
             to_string(sizes));
    padded[places[dim]] = self.sizes()[dim];
  }
  return expand(view(self, padded), sizes);
}

Tensor contiguous_copy(const Tensor& self) { return prims::clone(self, MemoryFormat::kContiguous); }

template <Tensor (*kReduce)(const Tensor&, Ints, bool)>
Tensor reduction(const Tensor& self, std::optional<Ints> dims, std::optional<DType> dtype) {
  const Tensor terms = to(self, {}, dtype);
  return dims && dims->empty() ? prims::clone(terms) : kReduce(terms, dims.value_or(Ints()), false);
}

Tensor sum_in_own_dtype(const Tensor& self, Ints dims, bool keepdim) {
  return sum(self, dims, keepdim, self.dtype());
}

#define RL_UNARY_PRIMITIVE(name) "prims::" name "(Tensor self) -> Tensor"
#define RL_BINARY_PRIMITIVE(name) "prims::" name "(Tensor self, Tensor other) -> Tensor"
#define RL_REDUCTION(name) \
  "prims::" name "(Tensor inp, int[]? dims, *, ScalarType? output_dtype=None) -> Tensor"

constexpr std::pair<std::string_view, UnaryFunction> kUnaryPrimitives[] = {
    {RL_UNARY_PRIMITIVE("neg"), neg},
    {RL_UNARY_PRIMITIVE("abs"), abs},
    {RL_UNARY_PRIMITIVE("sqrt"), sqrt},
    {RL_UNARY_PRIMITIVE("rsqrt"), rsqrt},
    {RL_UNARY_PRIMITIVE("reciprocal"), [](const Tensor& self) { return div(1, self); }},
    {RL_UNARY_PRIMITIVE("exp"), exp},
    {RL_UNARY_PRIMITIVE("expm1"), unary<kFloat, kExpm1>},
    {RL_UNARY_PRIMITIVE("log"), log},
    {RL_UNARY_PRIMITIVE("log1p"), unary<kFloat, kLog1p>},
    {RL_UNARY_PRIMITIVE("log2"), unary<kFloat, kLog2>},
    {RL_UNARY_PRIMITIVE("log10"), unary<kFloat, kLog10>},
    {RL_UNARY_PRIMITIVE("sin"), unary<kFloat, kSin>},
    {RL_UNARY_PRIMITIVE("cos"), unary<kFloat, kCos>},
    {RL_UNARY_PRIMITIVE("tan"), unary<kFloat, kTan>},
    {RL_UNARY_PRIMITIVE("asin"), unary<kFloat, kAsin>},
    {RL_UNARY_PRIMITIVE("acos"), unary<kFloat, kAcos>},
    {RL_UNARY_PRIMITIVE("atan"), unary<kFloat, kAtan>},
    {RL_UNARY_PRIMITIVE("sinh"), unary<kFloat, kSinh>},
    {RL_UNARY_PRIMITIVE("cosh"), unary<kFloat, kCosh>},
    {RL_UNARY_PRIMITIVE("tanh"), tanh},
    {RL_UNARY_PRIMITIVE("asinh"), unary<kFloat, kAsinh>},
    {RL_UNARY_PRIMITIVE("acosh"), unary<kFloat, kAcosh>},
    {RL_UNARY_PRIMITIVE("atanh"), unary<kFloat, kAtanh>},
    {RL_UNARY_PRIMITIVE("erf"), unary<kFloat, kErf>},
    {RL_UNARY_PRIMITIVE("erfc"), unary<kFloat, kErfc>},
    {RL_UNARY_PRIMITIVE("floor"), rounding<kFloor>},
    {RL_UNARY_PRIMITIVE("ceil"), rounding<kCeil>},
    {RL_UNARY_PRIMITIVE("trunc"), rounding<kTrunc>},
    {RL_UNARY_PRIMITIVE("round"), rounding<kRound>},
    {RL_UNARY_PRIMITIVE("bitwise_not"), unary<kCommon, kNot>},
};

constexpr std::pair<std::string_view, Tensor (*)(Either, Either)> kBinaryPrimitives[] = {
    {RL_BINARY_PRIMITIVE("add"), binary<kCommon, kAdd>},
    {RL_BINARY_PRIMITIVE("sub"), binary<kCommon, kSub>},
    {RL_BINARY_PRIMITIVE("mul"), mul},
    {RL_BINARY_PRIMITIVE("div"), binary<kCommon, kDiv>},
    {RL_BINARY_PRIMITIVE("fmod"), binary<kCommon, kRem>},
    {RL_BINARY_PRIMITIVE("remainder"), remainder},
    {RL_BINARY_PRIMITIVE("pow"), binary<kCommon, kPow>},
    {RL_BINARY_PRIMITIVE("atan2"), binary<kFloat, kAtan2>},
    {RL_BINARY_PRIMITIVE("maximum"), maximum},
    {RL_BINARY_PRIMITIVE("minimum"), minimum},
    {RL_BINARY_PRIMITIVE("bitwise_and"), binary<kCommon, kAnd>},
    {RL_BINARY_PRIMITIVE("bitwise_or"), binary<kCommon, kOr>},
    {RL_BINARY_PRIMITIVE("bitwise_xor"), binary<kCommon, kXor>},
    {RL_BINARY_PRIMITIVE("shift_left"), binary<kCommon, kShiftLeft>},
    {RL_BINARY_PRIMITIVE("shift_right_arithmetic"), binary<kCommon, kShiftRight>},
    {RL_BINARY_PRIMITIVE("eq"), eq},
    {RL_BINARY_PRIMITIVE("ne"), ne},
    {RL_BINARY_PRIMITIVE("lt"), lt},
    {RL_BINARY_PRIMITIVE("le"), le},
    {RL_BINARY_PRIMITIVE("gt"), gt},
    {RL_BINARY_PRIMITIVE("ge"), ge},
};

void declare_moves(Registry& registry) {
  registry.add(
      "prims::device_put(Tensor(a) a, Device device, bool non_blocking=False) -> Tensor(a|b)",
      [](const Tensor& a, Device device, bool) { return to(a, device, {}); }, kKeepsRank);
  registry.add(
      "prims::convert_element_type(Tensor a, ScalarType dtype) -> Tensor",
      [](const Tensor& a, DType dtype) { return to(a, {}, dtype, true); }, kKeepsRank);
  registry.add(
      "prims::copy_to(Tensor(a!) a, Tensor b) -> Tensor(a!)",
      [](const Tensor& a, const Tensor& b) {
        prims::copy_into(a, b);
        return a;
      },
      kKeepsRank);
  registry.add("prims::item(Tensor a) -> Scalar", prims::item);
  registry.add(
      "prims::scalar_tensor(Scalar s, *, ScalarType? dtype=None, Device? device=None) -> Tensor",
      [](const Scalar& value, std::optional<DType> dtype, std::optional<Device> device) {
        return full({}, value, dtype.value_or(kDefaultFloat), device.value_or(kCpu));
      });
}

void declare_shape_primitives(Registry& registry) {
  registry.add(
      "prims::broadcast_in_dim(Tensor(a) a, int[] shape, int[] broadcast_dimensions) -> Tensor(a)",
      broadcast_in_dim);
  registry.add("prims::view_of(Tensor(a) a) -> Tensor(a)", alias, kKeepsRank);
  registry.add("prims::squeeze(Tensor(a) a, int[] dimensions) -> Tensor(a)", squeeze_dims);
  registry.add("prims::transpose(Tensor(a) a, int[] permutation) -> Tensor(a)", permute,
               kKeepsRank);
  registry.add("prims::split_dim(Tensor(a) a, int dim, int outer_length) -> Tensor(a)",
               [](const Tensor& a, int64_t dim, int64_t outer) {
                 return unflatten(a, dim, {outer, -1});
               });
  registry.add("prims::collapse_view(Tensor(a) a, int start, int end) -> Tensor(a)",
               [](const Tensor& a, int64_t start, int64_t end) {
                 return view(a, flatten(a, start, end).sizes());
               });
  registry.add("prims::collapse(Tensor a, int start, int end) -> Tensor",
               [](const Tensor& a, int64_t start, int64_t end) {
                 return flatten(contiguous_copy(a), start, end);
               });
  registry.add("prims::reshape(Tensor a, int[] shape) -> Tensor",
               [](const Tensor& a, Ints sizes) { return view(contiguous_copy(a), sizes); });
  registry.add("prims::rev(Tensor a, int[] dims) -> Tensor", flip, kKeepsRank);
  registry.add("prims::cat(Tensor[] tensors, int dim) -> Tensor", cat);
}

}  // namespace

void declare_primitives(Registry& registry) {
  for (const auto& [schema, function] : kUnaryPrimitives) {
    registry.add(schema, function, kPointwise | kKeepsRank);
  }
  for (const auto& [schema, function] : kBinaryPrimitives)
    registry.add(schema, function, kPointwise);
  registry.add("prims::where(Tensor pred, Tensor a, Tensor b) -> Tensor", where, kPointwise);
  registry.add(RL_REDUCTION("sum"), reduction<sum_in_own_dtype>);
  registry.add(RL_REDUCTION("amax"), reduction<amax>);
  registry.add(RL_REDUCTION("amin"), reduction<amin>);
  declare_moves(registry);
  declare_shape_primitives(registry);
}

}  // namespace rl::ops
