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

constexpr std::pair<std::string_view, Tensor (*)(Either, Either)> kBinaryPrimitives[] = {
    {"add", binary<kCommon, kAdd>},
    {"sub", binary<kCommon, kSub>},
    {"mul", mul},
    {"div", binary<kCommon, kDiv>},
    {"fmod", binary<kCommon, kRem>},
    {"remainder", remainder},
    {"pow", binary<kCommon, kPow>},
    {"atan2", binary<kFloat, kAtan2>},
    {"maximum", maximum},
    {"minimum", minimum},
    {"bitwise_and", binary<kCommon, kAnd>},
    {"bitwise_or", binary<kCommon, kOr>},
    {"bitwise_xor", binary<kCommon, kXor>},
    {"shift_left", binary<kCommon, kShiftLeft>},
    {"shift_right_arithmetic", binary<kCommon, kShiftRight>},
    {"eq", eq},
    {"ne", ne},
    {"lt", lt},
    {"le", le},
    {"gt", gt},
    {"ge", ge},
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
  constexpr std::string_view kReduces =
      "prims::{0}(Tensor inp, int[]? dims, *, ScalarType? output_dtype=None) -> Tensor";
  registry.add("prims::bitwise_not(Tensor self) -> Tensor", unary<kCommon, kNot>,
               kPointwise | kKeepsRank);
  for (const auto& [name, function] : kBinaryPrimitives)
    registry.add("prims::{0}(Tensor self, Tensor other) -> Tensor", {name}, function, kPointwise);
  registry.add("prims::where(Tensor pred, Tensor a, Tensor b) -> Tensor", where, kPointwise);
  registry.add(kReduces, {"sum"}, reduction<sum_in_own_dtype>);
  registry.add(kReduces, {"amax"}, reduction<amax>);
  registry.add(kReduces, {"amin"}, reduction<amin>);
  declare_moves(registry);
  declare_shape_primitives(registry);
}

}  // namespace rl::ops
