#include "backends/cpu/products/narrow_weights.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "backends/cpu/copy.h"
#include "tensor/geometry.h"

// The packing is the panels of the rounded weight, and after those of int8 a scale for each output.
namespace rl::cpu {
namespace {

DType narrow_dtype(const WeightForm& form) { return static_cast<DType>(form.variant[1]); }
int64_t outputs_of(const WeightForm& form) { return form.sizes[0] * form.sizes[1]; }

/// Of the rounded weight, laid out densely.
WeightForm rounded_form(const WeightForm& form) {
  return {Packing::kPanels,
          {form.variant[0]},
          narrow_dtype(form),
          form.sizes,
          contiguous_strides(form.sizes)};
}

/// Gives the scale, which is not finite if a weight is not.
float round_to_bytes(Span<float> filter, int8_t* codes) {
  constexpr float kMostCode = 127;
  // Magnitudes are in the order of their bits, with NaN above all.
  int32_t bits = 0;
  for (const float weight : filter) bits = std::max(bits, std::bit_cast<int32_t>(std::abs(weight)));
  const float scale = std::bit_cast<float>(bits) / kMostCode;
  if (!std::isnormal(scale)) {
    std::fill_n(codes, filter.size(), 0);
    return scale;
  }
  // A sum this large has no bits left for a fraction.
  constexpr float kRounder = 0x1.8p23F;
  for (const float weight : filter)
    *codes++ = static_cast<int8_t>(weight / scale + kRounder - kRounder);
  return scale;
}

void pack_narrow(const WeightForm& form, std::byte* weight, float* packed, bool) {
  const WeightForm rounded = rounded_form(form);
  const Scratch<std::byte> dense(element_count(form.sizes) * item_size(rounded.dtype));
  if (rounded.dtype == DType::kInt8) {
    const Ints sizes = Ints(form.sizes).drop_front(2);
    const int64_t length = element_count(sizes);
    const Scratch<float> filter(length);
    float* const scales = packed + panel_words(rounded);
    for (int64_t i = 0; i < outputs_of(form); ++i) {
      const int64_t first =
          i / form.sizes[1] * form.strides[0] + i % form.sizes[1] * form.strides[1];
      copy_strided(sizes, DType::kFloat32, reinterpret_cast<std::byte*>(filter.data()),
                   Ints(rounded.strides).drop_front(2), weight + first * sizeof(float),
                   Ints(form.strides).drop_front(2));
      scales[i] = round_to_bytes({filter.data(), static_cast<size_t>(length)},
                                 as<int8_t>(dense.data()) + i * length);
    }
  } else {
    move_weight(form.sizes, {weight, DType::kFloat32, form.strides},
                {dense.data(), rounded.dtype, rounded.strides}, true);
  }
  repack_panels(rounded, dense.data(), packed, true);
}

bool has_scales(const KeptWeights* weights) {
  return narrow_multiplier_of(weights) == &kernels().products->bytes;
}

Span<float> scales_of(const KeptWeights& weights) {
  return weights.words().last(outputs_of(weights.form()));
}

}  // namespace

const Multiplier* narrow_multiplier_for(prims::Precision precision, DType dtype, int64_t weights,
                                        int64_t rows) {
  constexpr int64_t kFewestWeights = 4 << 10;
  // With more rows, arithmetic takes longer than reading float32 weights, and widening adds to it.
  constexpr int64_t kMostRowsForBytes = 16;
  if (precision == prims::Precision::kFloat32 || dtype != DType::kFloat32 ||
      weights < kFewestWeights)
    return nullptr;
  if (precision == prims::Precision::kBFloat16) return &multiplier_for(DType::kBFloat16, 2);
  const bool is_bound_by_memory = rows <= kMostRowsForBytes && weights >= rows * kFewestWeights;
  return is_bound_by_memory ? &kernels().products->bytes : nullptr;
}

std::optional<Packer> narrow_packer(const Tensor& weight, const WeightForm& form,
                                    const Multiplier& multiplier) {
  WeightForm narrow = form;
  narrow.packing = Packing::kNarrowPanels;
  narrow.variant = {multiplier.grain, static_cast<int64_t>(multiplier.weights)};
  const bool is_scaled = multiplier.weights == DType::kInt8;
  const int64_t words = panel_words(rounded_form(narrow)) + (is_scaled ? outputs_of(form) : 0);
  Packer packer(weight, std::move(narrow), words, pack_narrow);
  if (packer.kept == nullptr) return std::nullopt;
  const KeptWeights& kept = *packer.kept;
  const bool is_finite = kept.answer(KeptWeights::Question::kIsFinite, [&] {
    return is_scaled ? are_finite(scales_of(kept), DType::kFloat32)
                     : are_finite(kept.words(), DType::kBFloat16);
  });
  return is_finite ? std::optional(std::move(packer)) : std::nullopt;
}

const Multiplier* narrow_multiplier_of(const KeptWeights* weights) {
  if (weights == nullptr || weights->form().packing != Packing::kNarrowPanels) return nullptr;
  return narrow_dtype(weights->form()) == DType::kInt8 ? &kernels().products->bytes
                                                       : &multiplier_for(DType::kBFloat16, 2);
}

RescaledEnding::RescaledEnding(const KeptWeights* weights, const Ending& given) : ending(given) {
  if (!has_scales(weights)) return;
  const Span<float> own = scales_of(*weights);
  ending.finish.scale = own.data();
  if (given.finish.scale == nullptr) return;
  float* const both = scales_.emplace(own.size()).data();
  std::transform(own.begin(), own.end(), given.finish.scale, both, std::multiplies());
  ending.finish.scale = both;
}

}  // namespace rl::cpu
