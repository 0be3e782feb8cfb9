#include "runtime/fused_nodes.h"

#include <cmath>

#include "ops/aten/views.h"
#include "ops/nn/convolution.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/normalization.h"
#include "prims/recorder.h"
#include "tensor/geometry.h"

// Each `compute` gives an undefined tensor to decline.
namespace rl::runtime {
namespace {

namespace fused = prims::fused;
using prims::Term;

Tensor scale_channels(const ir::Layer& layer, const Tensor& input) {
  if (input.dim() < 2 || input.size(1) != layer.weight.size(0) ||
      input.dtype() != layer.weight.dtype() || input.device() != layer.weight.device() ||
      input.numel() == 0 || prims::needs_history({input}) || !input.is_contiguous()) {
    return {};
  }
  Dims sizes(input.sizes().size() - 1, 1);
  sizes[0] = input.size(1);
  const auto along_channels = [&](const Tensor& vector) {
    return prims::view(vector, sizes, contiguous_strides(sizes), 0);
  };
  prims::Expression formula;
  const Term scaled = formula.input(0, input.dtype()) * formula.input(1, input.dtype());
  formula.finish(scaled + formula.input(2, input.dtype()));
  Tensor result = prims::Placement::of({input}).allocate(input.sizes(), input.dtype());
  prims::evaluate_into(result, formula,
                       {input, along_channels(layer.weight), along_channels(layer.bias)});
  return result;
}

Tensor compute(const ir::Layer& layer, const ops::Call& call) {
  const Tensor& input = call.input(0).as_tensor();
  if (layer.is_per_channel()) return scale_channels(layer, input);
  const auto kernel = layer.is_convolution() ? prims::Offer::kConvolution : prims::Offer::kLinear;
  if (input.dim() != layer.rank || !prims::offered(kernel, {input, layer.weight})) return {};
  const fused::Epilogue epilogue{.scale = layer.scale};
  if (!layer.is_convolution()) return fused::linear(input, layer.weight, layer.bias, epilogue);
  const bool is_channels_last =
      layer.has_channels_last_weight || ops::nn::input_asks_channels_last(input);
  Tensor result = fused::convolution(input, layer.weight, layer.bias, layer.window, layer.groups,
                                     is_channels_last, epilogue);
  // Where both layouts fit, the batch norm decides between their strides.
  return is_channels_last && result.is_contiguous() ? Tensor() : result;
}

bool suits(const ir::Attention& form, const Tensor& query, const Tensor& keys,
           const Tensor& values) {
  const int64_t rank = query.dim();
  // Halves would be rounded at each step, and the kernel does not.
  const bool has_dtype =
      query.dtype() == DType::kFloat32 || (query.dtype() == DType::kFloat64 && !form.only_float32);
  return has_dtype && (rank == 3 || (rank == 4 && !form.only_rank_3)) && keys.dim() == rank &&
         values.dim() == rank && (form.softmax_dim == -1 || form.softmax_dim == rank - 1) &&
         keys.sizes().drop_back(2) == query.sizes().drop_back(2) &&
         values.sizes().drop_back(2) == query.sizes().drop_back(2) &&
         keys.size(-2) == query.size(-1) && values.size(-2) == keys.size(-1) &&
         prims::offered(prims::Offer::kAttention, {query, keys, values});
}

/// Undefined if the kernel cannot take it.
Tensor mask_for(const ir::Attention& form, const Tensor& given, const Tensor& query, Ints scores) {
  if (!is_broadcastable_to(given.sizes(), scores) || given.device() != query.device() ||
      given.dtype() != (form.filler ? DType::kBool : query.dtype()) ||
      prims::needs_history({given})) {
    return {};
  }
  if (!form.filler) return given;
  return prims::map(
      [&](Term hidden) {
        prims::Expression& expression = hidden.expression();
        return select(hidden, expression.constant(*form.filler, query.dtype()),
                      expression.constant(0, query.dtype()));
      },
      given);
}

/// A number, or the one that tracing saved as a CPU tensor with no dimensions.
std::optional<double> scale_of(const Value& value) {
  if (!value.is_tensor()) {
    return value.is(Value::Tag::kComplex) ? std::nullopt
                                          : std::optional(value.as_scalar().to_double());
  }
  const Tensor& tensor = value.as_tensor();
  if (tensor.dim() != 0 || !tensor.device().is_cpu() || !tensor.has_data() ||
      prims::needs_history({tensor}) ||
      !(is_floating(tensor.dtype()) || is_integer(tensor.dtype()))) {
    return std::nullopt;
  }
  return prims::item(tensor).to_double();
}

Tensor compute(const ir::Attention& form, const ops::Call& call) {
  const Tensor& query = call.input(0).as_tensor();
  const Tensor& keys = call.input(1).as_tensor();
  const Tensor& values = call.input(2).as_tensor();
  if (!suits(form, query, keys, values)) return {};
  const std::optional<double> factor = form.has_scale ? scale_of(call.input(3)) : 1;
  if (!factor || !std::isnormal(static_cast<float>(*factor))) return {};
  Tensor mask;
  if (form.has_mask) {
    Dims scores(query.sizes());
    scores.back() = keys.size(-1);
    mask = mask_for(form, call.input(call.input_count - 1).as_tensor(), query, scores);
    if (!mask.defined()) return {};
  }
  const auto batched = [](const Tensor& t) { return t.dim() == 4 ? t : ops::unsqueeze(t, 0); };
  Dims sizes(batched(query).sizes());
  sizes.back() = values.size(-1);
  Tensor result =
      fused::attention(batched(query), batched(ops::transpose(keys, -2, -1)), batched(values), mask,
                       form.divides ? 1 / *factor : *factor,
                       {.spoils_empty_rows = true, .mask_replaces = form.filler.has_value()},
                       contiguous_strides(sizes));
  if (query.dim() == 3) result.set_geometry(result.sizes().last(3), result.strides().last(3), 0);
  return result;
}

Tensor compute(const ir::LayerNorm&, const ops::Call& call) {
  const Tensor& input = call.input(0).as_tensor();
  // Otherwise the steps would round, or lay out their result, in another way.
  if (input.dim() == 0 || input.strides() != Ints(contiguous_strides(input.sizes())) ||
      input.dtype() != compute_dtype(input.dtype()) ||
      !prims::offered(prims::Offer::kLayerNorm, {input})) {
    return {};
  }
  return fused::layer_norm(input, 1, {}, {}, call.input(1).as_float());
}

/// It declines unless that is safe and worth while.
Tensor compute(const ir::AllFrames& form, const ops::Call& call) {
  constexpr int64_t kRowsThatReuseWeights = 24;
  constexpr int64_t kMostElements = int64_t{1} << 24;
  const ir::Layer& layer = form.layer;
  const Tensor& frames = call.input(0).as_tensor();
  const int64_t trips = call.input(1).as_int();
  const int64_t depth = layer.weight.size(1);
  if (form.dim + 1 >= frames.dim() || frames.size(-1) != depth || !frames.has_data() ||
      (layer.rank != 0 && frames.dim() != layer.rank + 1) ||
      !prims::offered(prims::Offer::kLinear, {frames, layer.weight})) {
    return {};
  }
  const int64_t count = frames.size(form.dim);
  const int64_t rows = frames.numel() / depth;
  if (trips < 2 || trips > count || trips < count / 2 || rows / count >= kRowsThatReuseWeights ||
      rows > kMostElements / layer.weight.size(0)) {
    return {};
  }
  return fused::linear(frames, layer.weight, layer.bias);
}

Tensor compute(const ir::OneFrame& form, const ops::Call& call) {
  if (call.input(1).is_none() || prims::needs_history({call.input(0).as_tensor()})) return {};
  return prims::clone(ops::select(call.input(1).as_tensor(), form.dim, call.input(2).as_int()),
                      MemoryFormat::kContiguous);
}

}  // namespace

bool try_fusion(const ir::Fusion& fusion, const ops::Call& call) {
  for (uint32_t i = 0; sparse_tensors_exist() && i < call.input_count; ++i) {
    if (call.input(i).is_tensor() && is_sparse(call.input(i).as_tensor())) return false;
  }
  try {
    call.output(0) = std::visit([&](const auto& form) { return compute(form, call); }, fusion.form);
    return !call.output(0).is_none();
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    const prims::Recorder* recorder = prims::call_state().recorder;
    if (recorder != nullptr && recorder->has_failed()) throw;
    // The unfused nodes fail too, each at its own line and in its own words.
    return false;
  }
}

}  // namespace rl::runtime
