// The ATen operators that compute on quantized tensors. Each runs its float form between two
// conversions. Those that only view or copy elements need nothing here.

#include <algorithm>
#include <cmath>

#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/quantized/conversions.h"
#include "ops/quantized/families.h"
#include "ops/quantized/pytorch_lanes.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::quantized {
namespace {

enum class Route : uint8_t {
  /// On real values. Float results get the quantizer of the first argument.
  kValues,
  /// On float32 values, with results that are not quantized.
  kReading,
  /// As kValues, but on centered codes, for an operator that commutes with scaling. A mean of
  /// integers then meets its ties exactly.
  kCodes,
  /// The same, but ties in channels-last images are mostly rounded before the zero point is added.
  kWindowMeans,
  /// On codes if the tensor is contiguous, and else on values, as in PyTorch.
  kMean,
  /// On real values, with results in [0, 1] or in [-1, 1].
  kUnitRange,
  kSignedUnitRange,
};

bool works_on_codes(Route route) { return route == Route::kCodes || route == Route::kWindowMeans; }

/// Names without "aten::". One that ends in '*' stands for all that begin so.
constexpr std::string_view kOnValues[] = {"threshold",
                                          "leaky_relu",
                                          "gelu",
                                          "cat",
                                          "concat",
                                          "stack",
                                          "pad",
                                          "constant_pad_nd",
                                          "masked_fill",
                                          "repeat",
                                          "max",
                                          "min",
                                          "topk",
                                          "sort",
                                          "max_pool*",
                                          "reflection_pad*",
                                          "replication_pad*"};
constexpr std::string_view kReaders[] = {"eq", "ne", "lt", "le", "gt", "ge", "item"};
constexpr std::string_view kOnCodes[] = {"adaptive_avg_pool*", "upsample_*", "_upsample_nearest*"};

bool is_listed(std::string_view name, Span<std::string_view> patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : name == pattern;
  });
}

/// The tensor that is the first argument or begins it. Null unless that is quantized.
const Tensor* quantized_lead(const Value& first) {
  const Value* lead = first.is_tensor() ? &first : first.as<List>().items.data();
  if (lead != &first && first.as<List>().items.empty()) return nullptr;
  return is_quantized(lead->as_tensor().dtype()) ? &lead->as_tensor() : nullptr;
}

// Float32 would change the 32-bit codes that an operator only moves.
Tensor wide_values(const Tensor& tensor) {
  const Quantizer& quantizer = per_tensor_quantizer(tensor);
  const auto real = [&](prims::Term code) {
    return (code.to(DType::kFloat64) - quantizer.zero_points[0]) * quantizer.scales[0];
  };
  return prims::map(real, codes_of(tensor));
}

Tensor from_wide_values(const Tensor& values, const Quantizer& quantizer) {
  const auto code = [&](prims::Term x) {
    const prims::Term steps = apply(prims::ScalarOp::kRound, x / quantizer.scales[0]);
    return minimum(maximum(steps + quantizer.zero_points[0], INT32_MIN), INT32_MAX)
        .to(DType::kInt32);
  };
  return with_quantizer(prims::map(code, values), quantizer);
}

Value as_floats(const Value& argument, Route route) {
  if (argument.is(Value::Tag::kList)) {
    Values items;
    for (const Value& item : argument.as<List>().items) items.push_back(as_floats(item, route));
    return make_ref<List>(argument.as<List>().type, std::move(items));
  }
  if (!argument.is_tensor() || !is_quantized(argument.as_tensor().dtype())) return argument;
  if (route == Route::kValues && argument.as_tensor().dtype() == DType::kQInt32) {
    return wide_values(argument.as_tensor());
  }
  return (works_on_codes(route) ? centered_codes : dequantize)(argument.as_tensor());
}

/// Whether PyTorch pools it in vectors of channels.
bool is_pooled_in_vectors(const Tensor& lead) {
  return !lead.is_contiguous() && is_channels_last(lead.dim() == 3 ? unsqueeze(lead, 2) : lead);
}

Tensor as_codes(const Tensor& result, const Tensor& lead, Route route) {
  const Quantizer& quantizer = per_tensor_quantizer(lead);
  const DType dtype = lead.dtype();
  if (result.dtype() == DType::kFloat64) return from_wide_values(result, quantizer);
  if (route == Route::kValues) return quantize(result, quantizer, dtype);
  if (route == Route::kWindowMeans && is_pooled_in_vectors(lead)) {
    const auto nearest = [](prims::Term x) { return apply(prims::ScalarOp::kRound, x); };
    return from_centered_codes(prims::map(nearest, result), quantizer, dtype);
  }
  if (works_on_codes(route)) return from_centered_codes(result, quantizer, dtype);
  const auto [lowest, highest] = code_range(dtype);
  const int64_t count = highest - lowest + 1;
  const double step = 1 / static_cast<double>(count);
  return route == Route::kUnitRange
             ? quantize_per_tensor(result, step, dtype == DType::kQInt32 ? 0 : lowest, dtype)
             : quantize_per_tensor(result, 2 * step, lowest + count / 2, dtype);
}

void call_on_floats(const Operator& plain, const Call& call, const Tensor& lead, Route route) {
  Values arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) {
    arguments.push_back(as_floats(call.input(i), route));
  }
  const Values results = plain.call(arguments, call.result_type);
  for (size_t i = 0; i < results.size(); ++i) {
    const bool is_real = results[i].is_tensor() && is_floating(results[i].as_tensor().dtype());
    call.output(i) = is_real ? as_codes(results[i].as_tensor(), lead, route) : results[i];
  }
}

template <Route kRoute>
void call_either_form(const Operator& op, const Call& call) {
  if (const Tensor* lead = quantized_lead(call.input(0))) [[unlikely]] {
    const Route of_mean = lead->is_contiguous() ? Route::kCodes : Route::kValues;
    return call_on_floats(*op.functional, call, *lead, kRoute == Route::kMean ? of_mean : kRoute);
  }
  (*op.functional)(call);
}

/// PyTorch rounds the channels past its last full vector with their zero point, which decides a tie
/// otherwise if that is odd. They are pooled again, so that a plan keeps both parts on codes.
void call_average_pool(const Operator& op, const Call& call) {
  const Tensor* const lead = quantized_lead(call.input(0));
  const bool is_batch =
      lead != nullptr && op.schema.name.ends_with(fmt::format("{}d", lead->dim() - 2));
  if (!is_batch || !is_pooled_in_vectors(*lead) ||
      std::fmod(per_tensor_quantizer(*lead).zero_points[0], 2) == 0) {
    return call_either_form<Route::kWindowMeans>(op, call);
  }
  const Tensor input = *lead;
  const int64_t channels = input.size(1);
  // A model for fbgemm was checked on x86, so other processors follow AVX2.
  const int64_t rest = channels % std::max<int64_t>(pytorch_lanes(), 8);
  if (rest == channels) return call_on_floats(*op.functional, call, input, Route::kCodes);
  Values arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) arguments.push_back(call.input(i));
  call_on_floats(*op.functional, call, input, Route::kWindowMeans);
  if (rest == 0) return;
  const auto last_of = [&](const Tensor& all) { return narrow(all, 1, channels - rest, rest); };
  arguments[0] = prims::clone(last_of(input));
  // A plan sees through a conversion only if nothing else writes its result.
  const Tensor result = prims::clone(call.output(0).as_tensor());
  prims::copy_into(last_of(codes_of(result)), codes_of(op.call(arguments)[0].as_tensor()));
  call.output(0) = result;
}

/// `tensor` between two real bounds, which 8-bit codes can be compared with as they are.
Tensor clamp_codes(const Tensor& tensor, double low, double high) {
  const Quantizer& quantizer = per_tensor_quantizer(tensor);
  const CodeRange range = code_range(tensor.dtype());
  const auto code_for = [&](double real) {
    const float code = std::nearbyint(std::fma(static_cast<float>(real),
                                               1 / static_cast<float>(quantizer.scales[0]),
                                               static_cast<float>(quantizer.zero_points[0])));
    return static_cast<int64_t>(std::fmin(std::fmax(code, range.lowest), range.highest));
  };
  const auto bounded = [&](prims::Term code) {
    const prims::Term raised = maximum(code, code_for(low));
    return (high == HUGE_VAL ? raised : minimum(raised, code_for(high))).to(code.dtype());
  };
  const Tensor codes = prims::map(bounded, codes_of(tensor));
  return with_quantizer(nn::finished(codes, codes.dtype(), suggested_format(tensor)), quantizer);
}

/// For an operator whose bounds are its other arguments, or else zero and `kHighest`.
template <int kHighest>
void call_clamp(const Operator& op, const Call& call) {
  const Tensor* const lead = quantized_lead(call.input(0));
  bool has_numbers = lead != nullptr && item_size(lead->dtype()) == 1;
  double bounds[] = {0, kHighest == 0 ? HUGE_VAL : kHighest};
  for (uint32_t i = 1; has_numbers && i < call.input_count; ++i) {
    const Value& bound = call.input(i);
    const double unbounded = i == 1 ? -HUGE_VAL : HUGE_VAL;
    bounds[i - 1] = bound.is_none()     ? unbounded
                    : bound.is_tensor() ? NAN
                                        : bound.as_scalar().to_double();
    has_numbers = !std::isnan(bounds[i - 1]);
  }
  if (!has_numbers || (std::isinf(bounds[0]) && std::isinf(bounds[1])))
    return call_either_form<Route::kValues>(op, call);
  call.output(0) = clamp_codes(*lead, bounds[0], bounds[1]);
}

/// Null if the operator takes no quantized tensors.
Operator::Boxed router_for(std::string_view name) {
  if (name == "sigmoid" || name == "hardsigmoid") return call_either_form<Route::kUnitRange>;
  if (name == "relu" || name == "hardtanh" || name == "clamp" || name == "clip")
    return call_clamp<0>;
  if (name == "relu6") return call_clamp<6>;
  if (name == "tanh") return call_either_form<Route::kSignedUnitRange>;
  if (name == "mean") return call_either_form<Route::kMean>;
  if (name.starts_with("avg_pool")) return call_average_pool;
  if (is_listed(name, {kReaders, std::size(kReaders)})) return call_either_form<Route::kReading>;
  if (is_listed(name, {kOnValues, std::size(kOnValues)})) return call_either_form<Route::kValues>;
  return is_listed(name, {kOnCodes, std::size(kOnCodes)}) ? call_either_form<Route::kCodes>
                                                          : nullptr;
}

}  // namespace

std::optional<Operator> accepting_quantized(const Operator& plain) {
  constexpr std::string_view kSpace = "aten::";
  const Schema& schema = plain.schema;
  if (!schema.name.starts_with(kSpace) || schema.arguments.empty()) return std::nullopt;
  const Type& first = *schema.arguments[0].type;
  const auto is_written = [](const Argument& argument) { return argument.aliasing.is_written; };
  if ((!first.is(TypeKind::kTensor) && !first.equals(*tensor_list_type())) ||
      std::any_of(schema.arguments.begin(), schema.arguments.end(), is_written)) {
    return std::nullopt;
  }
  const Operator::Boxed router = router_for(std::string_view(schema.name).substr(kSpace.size()));
  if (router == nullptr) return std::nullopt;
  return Operator{router, nullptr, plain.traits, schema, &plain};
}

}  // namespace rl::ops::quantized
