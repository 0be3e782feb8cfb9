#include "media/tensors.h"

#include <fmt/format.h>

#include "api/boundary.h"
#include "rushlight/operators.h"

namespace rushlight::media {
namespace {

struct ShortName {
  std::string_view name;
  DType dtype;
};

constexpr ShortName kShortNames[] = {
    {"f16", DType::kFloat16},       {"bf16", DType::kBFloat16},  {"f32", DType::kFloat32},
    {"f64", DType::kFloat64},       {"c64", DType::kComplex64},  {"c128", DType::kComplex128},
    {"u8", DType::kUInt8},          {"i8", DType::kInt8},        {"i16", DType::kInt16},
    {"i32", DType::kInt32},         {"i64", DType::kInt64},      {"bool", DType::kBool},
    {"u16", DType::kUInt16},        {"u32", DType::kUInt32},     {"u64", DType::kUInt64},
    {"e4m3", DType::kFloat8E4M3FN}, {"e5m2", DType::kFloat8E5M2}};

/// Where `converted` is more than a rounding of `tensor`.
Tensor changed_elements(const Tensor& tensor, const Tensor& converted) {
  const DType dtype = converted.dtype();
  // It saturates at 448, to which 464 is the last to be rounded.
  if (dtype == DType::kFloat8E4M3FN)
    return aten("gt", {aten("abs", {tensor.to(DType::kFloat64)}), 464});
  if (is_float(dtype) || is_complex(dtype)) {
    return aten("ne", {aten("isfinite", {tensor}), aten("isfinite", {converted})});
  }
  // A wrapped sign survives the way back, and a lost bit of an int64 survives a double.
  return aten("logical_or",
              {aten("ne", {tensor, converted.to(tensor.dtype())}),
               aten("ne", {tensor.to(DType::kFloat64), converted.to(DType::kFloat64)})});
}

}  // namespace

Tensor aten(std::string_view name, Span<Value> arguments) {
  return call_operator(fmt::format("aten::{}", name), arguments).as_tensor();
}

Tensor uninitialized(DType dtype, Span<int64_t> sizes) {
  return call_operator("aten::empty", {Value::ints(sizes)}, {{"dtype", dtype}}).as_tensor();
}

std::optional<DType> dtype_named(std::string_view name) {
  for (const ShortName& entry : kShortNames) {
    if (name == entry.name || name == to_string(entry.dtype)) return entry.dtype;
  }
  return std::nullopt;
}

std::string short_dtype_names() {
  std::vector<std::string_view> names;
  for (const ShortName& entry : kShortNames) names.push_back(entry.name);
  return fmt::to_string(fmt::join(names, " "));
}

bool is_float(DType dtype) { return rl::is_floating(detail::Access::unwrap(dtype)); }
bool is_complex(DType dtype) { return rl::is_complex(detail::Access::unwrap(dtype)); }

Tensor convert(const Tensor& tensor, DType dtype) {
  RL_CHECK(is_complex(dtype) || !is_complex(tensor.dtype()),
           "{} cannot hold complex numbers. Take `real` or `abs` first", to_string(dtype));
  Tensor converted = tensor.to(dtype);
  if (dtype == tensor.dtype() || tensor.device() == Device("meta")) return converted;
  const Tensor changed = changed_elements(tensor, converted);
  if (!aten("any", {changed}).item().as_bool()) return converted;
  rl::fail(
      "{} cannot hold {}\nUse `round` or `clamp` first, or `raw` for the integers that a picture "
      "or a sound is stored in.",
      to_string(dtype),
      aten("select", {aten("masked_select", {tensor, changed}), 0, 0}).item().to_string());
}

Tensor plain_elements(const Tensor& tensor) {
  RL_CHECK(tensor.device() != Device("meta"), "a tensor on meta has no values. Write a .pt file");
  const Tensor on_host = tensor.detach().cpu();
  const DType dtype = tensor.dtype();
  const bool is_quantized =
      dtype == DType::kQInt8 || dtype == DType::kQUInt8 || dtype == DType::kQInt32;
  return is_quantized ? aten("dequantize", {on_host}) : on_host;
}

Tensor without_batch(Tensor tensor, size_t rank) {
  while (tensor.sizes().size() > rank && tensor.sizes()[0] == 1) {
    tensor = aten("select", {tensor, 0, 0});
  }
  return tensor;
}

bool lies_within(const Tensor& tensor, double least, double most) {
  const Tensor inside =
      aten("logical_and", {aten("ge", {tensor, least}), aten("le", {tensor, most})});
  return aten("all", {inside}).item().as_bool();
}

void in_context(std::string_view context, rl::FunctionRef<void()> work) {
  try {
    detail::guarded(work);
  } catch (const LimitError& error) {
    throw LimitError(fmt::format("{}: {}", context, error.what()));
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("internal error")) throw;
    throw Error(fmt::format("{}: {}", context, error.what()));
  }
}

}  // namespace rushlight::media
