#include "ops/aten/factories.h"

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/pointwise.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"

// Tensors that hold one value, or none yet.
namespace rl::ops {
namespace {

Tensor fill_(const Tensor& self, const TensorOrNumber& value) {
  if (value.is_tensor()) {
    const Tensor& source = value.tensor();
    RL_CHECK(source.dim() == 0, "fill_ needs a value with no dimensions, but got {}",
             describe(source));
    prims::copy_into(self, source.shares_storage(self) ? prims::clone(source) : source);
  } else {
    check_fits(value.number(), self.dtype());
    prims::fill(self, value.number());
  }
  return self;
}

Tensor filled(Options options, Ints sizes, const Scalar& value) {
  return fill_(options.empty(sizes, ResultType().add(value).dtype()), value);
}

template <int kValue>
Tensor constant(Options options, Ints sizes) {
  return fill_(options.empty(sizes), kValue);
}

Tensor scalar_tensor(Options options, const Scalar& value) {
  return fill_(options.empty({}), value);
}

Tensor uninitialized(Options options, Ints sizes) { return options.empty(sizes); }

Tensor empty_strided(Options options, Ints sizes, Ints strides) {
  return prims::empty_strided(sizes, strides, options.dtype.value_or(kDefaultFloat),
                              options.device.value_or(kCpu));
}

Tensor empty_permuted(Options options, Ints sizes, Ints order) {
  RL_CHECK(order.size() == sizes.size(), "{} is not an order of the dimensions of {}",
           to_string(order), to_string(sizes));
  const auto rank = static_cast<int64_t>(sizes.size());
  Dims physical;
  Dims inverse(rank, -1);
  for (const int64_t dim : order) {
    RL_CHECK(dim >= 0 && dim < rank && inverse[dim] < 0, "{} is not an order of dimensions",
             to_string(order));
    inverse[dim] = static_cast<int64_t>(physical.size());
    physical.push_back(sizes[dim]);
  }
  return permute(options.empty(physical), inverse);
}

Tensor eye(Options options, int64_t rows, int64_t columns) {
  Tensor result = constant<0>(options, {rows, columns});
  fill_(diagonal(result), 1);
  return result;
}

Tensor square_eye(Options options, int64_t side) { return eye(options, side, side); }

Tensor fresh_like(const Tensor& self, std::optional<DType> dtype, std::optional<int64_t> layout,
                  std::optional<Device> device, std::optional<bool> pin_memory, Format format) {
  return TensorOptions(dtype, layout, device, pin_memory).empty_like(self, format);
}

template <int kValue>
Tensor constant_like(const Tensor& self, std::optional<DType> dtype, std::optional<int64_t> layout,
                     std::optional<Device> device, std::optional<bool> pin_memory, Format format) {
  return fill_(fresh_like(self, dtype, layout, device, pin_memory, format), kValue);
}

Tensor fill_diagonal_(const Tensor& self, const Scalar& value, bool wrap) {
  RL_CHECK(self.dim() >= 2, "fill_diagonal_ needs at least 2 dimensions, but got {}",
           describe(self));
  Tensor line = diagonal(self);
  for (int64_t dim = 2; dim < self.dim(); ++dim) {
    RL_CHECK(self.size(dim) == self.size(0) && self.size(1) == self.size(0),
             "fill_diagonal_ needs equal sizes, but got {}", describe(self));
    line = diagonal(line);
  }
  fill_(line, value);
  // In a tall matrix the diagonal starts again after a gap of one row.
  const int64_t period = checked_add(self.size(1), 1);
  for (int64_t column = 0; wrap && self.dim() == 2 && column < line.numel(); ++column) {
    fill_(slice(select(self, 1, column), 0, column, {}, period), value);
  }
  return self;
}

#define RL_FORMAT ", MemoryFormat? memory_format=None"

void declare_uninitialized(Registry& registry) {
  registry.add(
      "aten::empty.memory_format(int[] size, *, " RL_OPTIONS RL_FORMAT ") -> Tensor",
      [](Ints sizes, std::optional<DType> dtype, std::optional<int64_t> layout,
         std::optional<Device> device, std::optional<bool> pin_memory, Format format) {
        return empty_strided({dtype, layout, device, pin_memory}, sizes,
                             strides_for(sizes, format.value_or(MemoryFormat::kContiguous)));
      },
      kRandom);
  registry.add("aten::empty_like(Tensor self, *, " RL_OPTIONS RL_FORMAT ") -> Tensor", fresh_like,
               kRandom | kKeepsRank);
  registry.add("aten::new_empty(Tensor self, int[] size, *, " RL_OPTIONS ") -> Tensor",
               with_options_of_self(uninitialized), kRandom | kReadsShapeOnly);
  registry.add("aten::empty_strided(int[] size, int[] stride, *, " RL_OPTIONS ") -> Tensor",
               with_options(empty_strided), kRandom);
  registry.add("aten::new_empty_strided(Tensor self, int[] size, int[] stride, *, " RL_OPTIONS
               ") -> Tensor",
               with_options_of_self(empty_strided), kRandom | kReadsShapeOnly);
  registry.add("aten::empty_permuted(int[] size, int[] physical_layout, *, " RL_OPTIONS
               ") -> Tensor",
               with_options(empty_permuted), kRandom);
}

void declare_constants(Registry& registry) {
  add_factory(registry, "zeros", "zeros.out", "int[] size", constant<0>);
  add_factory(registry, "ones", "ones.out", "int[] size", constant<1>);
  add_factory(registry, "full", "full.out", "int[] size, Scalar fill_value", filled);
  add_factory(registry, "scalar_tensor", "scalar_tensor.out", "Scalar s", scalar_tensor);
  add_factory(registry, "eye", "eye.out", "int n", square_eye);
  add_factory(registry, "eye.m", "eye.m_out", "int n, int m", eye);
  registry.add("aten::new_zeros(Tensor self, int[] size, *, " RL_OPTIONS ") -> Tensor",
               with_options_of_self(constant<0>), kReadsShapeOnly);
  registry.add("aten::new_ones(Tensor self, int[] size, *, " RL_OPTIONS ") -> Tensor",
               with_options_of_self(constant<1>), kReadsShapeOnly);
  registry.add("aten::new_full(Tensor self, int[] size, Scalar fill_value, *, " RL_OPTIONS
               ") -> Tensor",
               with_options_of_self(filled), kReadsShapeOnly);
  registry.add("aten::zeros_like(Tensor self, *, " RL_OPTIONS RL_FORMAT ") -> Tensor",
               constant_like<0>, kKeepsRank);
  registry.add("aten::ones_like(Tensor self, *, " RL_OPTIONS RL_FORMAT ") -> Tensor",
               constant_like<1>, kKeepsRank);
  registry.add(
      "aten::full_like(Tensor self, Scalar fill_value, *, " RL_OPTIONS RL_FORMAT ") -> Tensor",
      [](const Tensor& self, const Scalar& value, std::optional<DType> dtype,
         std::optional<int64_t> layout, std::optional<Device> device,
         std::optional<bool> pin_memory, Format format) {
        return fill_(fresh_like(self, dtype, layout, device, pin_memory, format), value);
      },
      kKeepsRank);
}

void declare_fills(Registry& registry) {
  for (const std::string_view type : {"Tensor", "Scalar"}) {
    registry.add("aten::fill_.{0}(Tensor(a!) self, {0} value) -> Tensor(a!)", {type}, fill_,
                 kKeepsRank);
    registry.add("aten::fill.{0}(Tensor self, {0} value) -> Tensor", {type},
                 on_copy<MemoryFormat::kPreserve>(fill_), kKeepsRank);
  }
  registry.add(
      "aten::zero_(Tensor(a!) self) -> Tensor(a!)",
      [](const Tensor& self) { return fill_(self, 0); }, kKeepsRank);
  registry.add(
      "aten::fill_diagonal_(Tensor(a!) self, Scalar fill_value, bool wrap=False) -> Tensor(a!)",
      fill_diagonal_, kKeepsRank);
}

}  // namespace

TensorOptions::TensorOptions(std::optional<DType> dtype, std::optional<int64_t> layout,
                             std::optional<Device> device, std::optional<bool> /*pin_memory*/)
    : dtype(dtype), device(device) {
  RL_CHECK(layout.value_or(0) == 0, "only the strided layout is supported, not layout {}", *layout);
  RL_CHECK(!dtype || !is_quantized(*dtype), "{} tensors are not supported", to_string(*dtype));
}

Tensor TensorOptions::empty(Ints sizes, DType fallback) const {
  return prims::empty(sizes, dtype.value_or(fallback), device.value_or(kCpu));
}

Tensor TensorOptions::empty_like(const Tensor& model, Format format) const {
  return prims::empty_strided(model.sizes(),
                              strides_like(model, format.value_or(MemoryFormat::kPreserve)),
                              dtype.value_or(model.dtype()), device.value_or(model.device()));
}

Tensor full(Ints sizes, const Scalar& value, DType dtype, Device device) {
  return fill_(prims::empty(sizes, dtype, device), value);
}

Tensor zeros(Ints sizes, DType dtype, Device device) { return full(sizes, 0, dtype, device); }

Tensor new_zeros(const Tensor& self, Ints sizes) {
  return zeros(sizes, self.dtype(), self.device());
}

Tensor zeros_like(const Tensor& self) { return fill_(TensorOptions().empty_like(self), 0); }

void declare_factories(Registry& registry) {
  declare_uninitialized(registry);
  declare_constants(registry);
  declare_fills(registry);
}

}  // namespace rl::ops
