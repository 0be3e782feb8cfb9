#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing/mixing.h"
#include "backends/cpu/mixing/mixing_loops.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// The places of a window at which one of its taps falls inside the image.
struct Landings {
  int64_t first_place;
  int64_t count;
  int64_t first_position;
};

std::span<Landings> landings_of(const prims::rule::Windows& windows, int64_t places, int64_t length,
                                Region& region) {
  const std::span all = region.array<Landings>(windows.size);
  // The taps of a window and its places trade roles.
  const prims::MixedAxis turned{
      prims::rule::Windows{places, windows.dilation, windows.padding, windows.stride}, length,
      windows.size};
  for (int64_t tap = 0; tap < windows.size; ++tap) {
    const auto [first, count] = turned.taps(tap);
    all[tap] = {(first + windows.padding - tap * windows.dilation) / windows.stride, count, first};
  }
  return all;
}

template <typename T>
class OverlapKernel final : public Kernel {
 public:
  OverlapKernel(const prims::mixing::Overlaps& overlaps, const Tensor& windows,
                const Tensor& result, Region& region)
      : windows_(Staging::row_major(windows, region)),
        result_(Staging::out(result, contiguous_strides(result.sizes()), result.dtype(), region)),
        down_(landings_of(overlaps.down, windows.size(4), result.size(2), region)),
        across_(landings_of(overlaps.across, windows.size(5), result.size(3), region)),
        planes_(result.size(0) * result.size(1)),
        places_(windows.size(4) * windows.size(5)),
        places_across_(windows.size(5)),
        pixels_(result.size(2) * result.size(3)),
        width_(result.size(3)),
        row_step_(std::min(overlaps.down.stride, result.size(2)) * width_),
        step_(overlaps.across.stride) {}

  void run(Addresses operands) const override {
    const Staged windows(windows_, operands[0]);
    const Staged result(result_, operands[1]);
    const int64_t inputs = std::ssize(down_) * std::ssize(across_) * places_;
    parallel_for(planes_, 16 * (inputs + pixels_), [&](int64_t begin, int64_t end) {
      Pacer pacer;
      for (int64_t plane = begin; plane < end; ++plane) {
        pacer.count(inputs / 16 + 1);
        add_up(windows.data<T>() + plane * inputs, result.data<T>() + plane * pixels_);
      }
    });
    result.deliver();
  }

 private:
  void add_up(const T* in, T* image) const {
    const auto add = kernels().mixing->of<T>().add_spread;
    std::fill_n(image, pixels_, 0);
    for (const Landings& y : down_) {
      for (const Landings& x : across_) {
        if (y.count > 0 && x.count > 0) {
          add(in + y.first_place * places_across_ + x.first_place, places_across_, y.count, x.count,
              image + y.first_position * width_ + x.first_position, row_step_, step_);
        }
        in += places_;
      }
    }
  }

  Staging windows_;
  Staging result_;
  std::span<Landings> down_;
  std::span<Landings> across_;
  int64_t planes_;
  int64_t places_;
  int64_t places_across_;
  int64_t pixels_;
  int64_t width_;
  int64_t row_step_;
  int64_t step_;
};

}  // namespace

const Kernel& prepare_mix(const prims::mixing::Overlaps& overlaps, Operands inputs,
                          const Tensor& result, Region& region) {
  if (result.dtype() == DType::kFloat64)
    return region.make<OverlapKernel<double>>(overlaps, inputs[0], result, region);
  return region.make<OverlapKernel<float>>(overlaps, inputs[0], result, region);
}

}  // namespace rl::cpu
