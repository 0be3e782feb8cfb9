// 8-bit layers by the blocked product that float layers use.
#include <numeric>

#include "backends/cpu/convolution/direct_convolution.h"
#include "backends/cpu/products/int8_method.h"
#include "base/checked.h"

namespace rl::cpu {
namespace {

class DirectMethod final : public Int8Method {
 public:
  DirectMethod(const Int8Problem& problem, const Multiplier& multiplier, const WeightForm& form,
               Region& region)
      : Int8Method({problem.weight, form, panel_words(form) + problem.geometry.out_channels,
                    repack_summed},
                   multiplier.left_offset),
        geometry_(problem.geometry),
        direct_(geometry_, multiplier, Strided{DType::kUInt8, problem.strides}, region) {}

  void run(const float* weights, uint8_t* codes, int32_t zero_point,
           const Int8Output& output) const override {
    Convolution c = geometry_;
    c.weights = weights;
    const auto write = [&](const Sums& sums) { output.write(sums); };
    const Delivery delivery(write);
    direct_.run(c, reinterpret_cast<std::byte*>(codes), nullptr, zero_point, &delivery);
  }

 private:
  Convolution geometry_;
  DirectConvolution direct_;
};

}  // namespace

void repack_summed(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  repack_panels(form, weight, packed, packs);
  if (!packs) return;
  const int64_t grain = form.variant[0];
  const int64_t columns = form.sizes[1];
  const int64_t steps =
      4 * panel_words(form) / form.sizes[0] / round_up(columns, kernels().lanes) / grain;
  const auto* bytes = reinterpret_cast<const int8_t*>(packed);
  auto* sums = reinterpret_cast<int32_t*>(packed + panel_words(form));
  const Scratch<int32_t> parts(kernels().panel_width * grain);
  for (int64_t group = 0; group < form.sizes[0]; ++group) {
    for (int64_t column = 0; column < columns; column += kernels().panel_width) {
      const int64_t line = panel_width_at(column, columns) * grain;
      std::fill_n(parts.data(), line, 0);
      for (int64_t step = 0; step < steps; ++step, bytes += line) {
        for (int64_t i = 0; i < line; ++i) parts[i] += bytes[i];
      }
      for (int64_t i = 0; i < std::min(kernels().panel_width, columns - column); ++i)
        *sums++ = std::accumulate(&parts[i * grain], &parts[i * grain] + grain, 0);
    }
  }
}

const Int8Method* direct_method(const Int8Problem& problem, Region& region) {
  const Multiplier& multiplier = kernels().int8->dots().multiplier;
  return &region.make<DirectMethod>(problem, multiplier, problem.panels(multiplier), region);
}

}  // namespace rl::cpu
