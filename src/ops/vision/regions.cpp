// Pooling over regions of interest. Each region is cut into a grid of bins, and a bin into rows and
// columns that carry weights.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "ops/aten/views.h"
#include "ops/host.h"
#include "ops/nn/support.h"
#include "ops/vision/families.h"
#include "prims/autograd/tape.h"
#include "prims/operation.h"
#include "tensor/geometry.h"

namespace rl::ops::vision {
namespace {

/// A coordinate or a count of samples past this comes from no real picture.
constexpr double kFarthest = 1 << 24;

struct RegionPooling {
  std::string_view name;
  /// Bilinear samples, or else whole pixels.
  bool interpolates;
  /// Each bin has input channels of its own.
  bool is_position_sensitive;
  double scale;
  int64_t height;
  int64_t width;
  /// Along each side of a bin. If not positive, about one for each pixel.
  int64_t samples = 0;
  /// Coordinates are of pixels' corners, not of their centres.
  bool is_aligned = false;

  bool takes_maximum() const { return !interpolates && !is_position_sensitive; }
};

/// What a bin covers along one axis.
template <typename T>
struct Cover {
  struct Tap {
    int64_t position;
    T weight;
  };

  /// Neighbouring samples share pixels.
  void add(int64_t position, T weight) {
    for (size_t i = taps.size(); i > 0 && i + 2 > taps.size(); --i) {
      if (taps[i - 1].position != position) continue;
      taps[i - 1].weight += weight;
      return;
    }
    taps.push_back({position, weight});
  }

  SmallVector<Tap, 8> taps;
  /// The samples or pixels that a mean is over.
  T count = 0;
};

template <typename T>
using Covers = SmallVector<Cover<T>, 1>;

template <typename T>
int64_t whole_number(T value) {
  RL_CHECK(std::abs(value) <= kFarthest, "a region reaches too far, or is not a number: {}", value);
  return static_cast<int64_t>(value);
}

template <typename T>
Covers<T> sampled_covers(const RegionPooling& pooling, T from, T to, int64_t bins, int64_t length) {
  const T shift = pooling.is_aligned ? 0.5 : 0;
  const T start = from - shift;
  const T extent = pooling.is_aligned ? (to - shift) - start : std::max<T>(to - start, 1);
  const T bin = extent / static_cast<T>(bins);
  const int64_t samples = whole_number(pooling.samples > 0 ? pooling.samples : std::ceil(bin));
  Covers<T> covers(addressable(bins));
  for (int64_t i = 0; i < bins; ++i) {
    Deadline::check();
    covers[i].count = static_cast<T>(samples);
    for (int64_t sample = 0; sample < samples; ++sample) {
      const T at = start + i * bin + (sample + T{0.5}) * bin / static_cast<T>(samples);
      if (length == 0 || !(at >= -1 && at <= static_cast<T>(length))) continue;
      const T inside = std::clamp<T>(at, 0, length - 1);
      const int64_t low = std::min(static_cast<int64_t>(inside), length - 1);
      covers[i].add(low, 1 - (inside - low));
      covers[i].add(std::min(low + 1, length - 1), inside - low);
    }
  }
  return covers;
}

template <typename T>
Covers<T> pixel_covers(const RegionPooling& pooling, T from, T to, int64_t bins, int64_t length) {
  // The position-sensitive form takes in neither a region's last pixel nor the picture's.
  const int64_t omitted = pooling.is_position_sensitive ? 1 : 0;
  const int64_t start = whole_number(std::round(from));
  const int64_t extent = std::max<int64_t>(whole_number(std::round(to)) - start + 1 - omitted, 1);
  const T bin = static_cast<T>(extent) / static_cast<T>(bins);
  Covers<T> covers(addressable(bins));
  for (int64_t i = 0; i < bins; ++i) {
    const int64_t first = std::max<int64_t>(start + std::floor(i * bin), 0);
    const int64_t end = std::min<int64_t>(start + std::ceil((i + 1) * bin), length - omitted);
    for (int64_t position = first; position < end; ++position) covers[i].add(position, 1);
    covers[i].count = static_cast<T>(covers[i].taps.size());
  }
  return covers;
}

/// In blocks of a fixed length, which the compiler turns into vectors.
template <typename T>
void add_scaled(T* __restrict sums, const T* __restrict values, T weight, int64_t count) {
  constexpr int64_t kBlock = 8;
  int64_t i = 0;
  for (; i + kBlock <= count; i += kBlock) {
    for (int64_t lane = 0; lane < kBlock; ++lane) sums[i + lane] += weight * values[i + lane];
  }
  for (; i < count; ++i) sums[i] += weight * values[i];
}

/// Host tensors whose channels are innermost: images, and bins[region, row, column, channel].
struct RegionOperands {
  Tensor images;
  /// Each is (image, left, top, right, bottom).
  Tensor regions;
  Tensor bins;
  /// For each bin, the input channel or the pixel that it came from. Undefined for `roi_align`.
  Tensor sources;
};

/// Adds pixels to bins, or with `kAdjoint` the gradients of bins to pixels.
template <typename T, bool kAdjoint>
class RegionPooler {
 public:
  RegionPooler(const RegionPooling& pooling, const RegionOperands& operands)
      : pooling_(pooling), operands_(operands) {}

  void pool(int64_t index) const {
    const Tensor& images = operands_.images;
    const T* region = operands_.regions.data<T>() + 5 * index;
    const int64_t image = whole_number(region[0]);
    RL_CHECK(image >= 0 && image < images.size(0), "a region is of image {}, in a batch of {}",
             image, images.size(0));
    const auto scale = static_cast<T>(pooling_.scale);
    const auto covers = pooling_.interpolates ? sampled_covers<T> : pixel_covers<T>;
    const Covers<T> rows =
        covers(pooling_, region[2] * scale, region[4] * scale, pooling_.height, images.size(2));
    const Covers<T> columns =
        covers(pooling_, region[1] * scale, region[3] * scale, pooling_.width, width_);
    T* pixels = images.data<T>() + image * images.stride(0);
    for (int64_t bin = 0; bin < bins_; ++bin) {
      const Cover<T>& row = rows[bin / pooling_.width];
      const Cover<T>& column = columns[bin % pooling_.width];
      const int64_t at = (index * bins_ + bin) * outputs_;
      if (!pooling_.takes_maximum()) {
        take_means(pixels, row, column, bin, at);
      } else if (kAdjoint) {
        return_to_maxima(pixels, at);
      } else {
        take_maxima(pixels, row, column, at);
      }
    }
  }

 private:
  void take_means(T* pixels, const Cover<T>& row, const Cover<T>& column, int64_t bin,
                  int64_t at) const {
    T* means = operands_.bins.data<T>() + at;
    const bool is_sensitive = pooling_.is_position_sensitive;
    // Only `ps_roi_align` divides by zero for a region without extent.
    const T count = row.count * column.count;
    const T divisor = is_sensitive && pooling_.interpolates ? count : std::max<T>(count, 1);
    const auto add = [&](T* mean, T* pixel, T weight, int64_t channels) {
      kAdjoint ? add_scaled(pixel, mean, weight / divisor, channels)
               : add_scaled(mean, pixel, weight, channels);
    };
    for (const auto& y : row.taps) {
      for (const auto& x : column.taps) {
        T* pixel = pixels + (y.position * width_ + x.position) * channels_;
        if (!is_sensitive) add(means, pixel, y.weight * x.weight, outputs_);
        for (int64_t c = 0; is_sensitive && c < outputs_; ++c) {
          add(means + c, pixel + c * bins_ + bin, y.weight * x.weight, 1);
        }
      }
    }
    for (int64_t c = 0; !kAdjoint && c < outputs_; ++c) {
      means[c] /= divisor;
      if (is_sensitive) sources_at(at)[c] = static_cast<int32_t>(c * bins_ + bin);
    }
  }

  void take_maxima(const T* pixels, const Cover<T>& row, const Cover<T>& column, int64_t at) const {
    T* maxima = operands_.bins.data<T>() + at;
    int32_t* places = sources_at(at);
    std::fill_n(maxima, outputs_, row.taps.empty() || column.taps.empty() ? 0 : -FLT_MAX);
    std::fill_n(places, outputs_, -1);
    for (const auto& y : row.taps) {
      for (const auto& x : column.taps) {
        const int64_t place = y.position * width_ + x.position;
        for (int64_t c = 0; c < outputs_; ++c) {
          if (!(pixels[place * channels_ + c] > maxima[c])) continue;
          maxima[c] = pixels[place * channels_ + c];
          places[c] = static_cast<int32_t>(place);
        }
      }
    }
  }

  void return_to_maxima(T* pixels, int64_t at) const {
    const int32_t* places = sources_at(at);
    for (int64_t c = 0; c < outputs_; ++c) {
      if (places[c] >= 0) pixels[places[c] * channels_ + c] += operands_.bins.data<T>()[at + c];
    }
  }

  int32_t* sources_at(int64_t at) const { return operands_.sources.data<int32_t>() + at; }

  const RegionPooling& pooling_;
  const RegionOperands& operands_;
  const int64_t bins_ = pooling_.height * pooling_.width;
  const int64_t width_ = operands_.images.size(3);
  const int64_t channels_ = operands_.images.size(1);
  const int64_t outputs_ = operands_.bins.size(-1);
};

template <bool kAdjoint>
void pool_each_region(const RegionPooling& pooling, const RegionOperands& operands) {
  if (!operands.bins.has_data() || operands.bins.numel() == 0) return;
  // Regions overlap, so their gradients are added on one thread.
  const int64_t work = kAdjoint ? 0 : 64 * operands.bins.stride(0);
  parallel_for(operands.regions.size(0), work, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      operands.bins.dtype() == DType::kFloat64
          ? RegionPooler<double, kAdjoint>(pooling, operands).pool(i)
          : RegionPooler<float, kAdjoint>(pooling, operands).pool(i);
    }
  });
}

/// Host tensors with their channels innermost, as contiguous results.
Tensor channels_first(const HostWork& host, const Tensor& tensor, DType dtype) {
  return host.result(nn::finished(movedim(tensor, 3, 1), dtype), dtype);
}

prims::Derivative region_derivative(const RegionPooling& pooling, const RegionOperands& forward) {
  const Ints image = forward.images.sizes();
  return {[pooling, regions = forward.regions, sources = forward.sources,
           sizes = Dims{image[0], image[2], image[3], image[1]}](const Tensor& gradient, size_t,
                                                                 Span<Tensor>) {
    const HostWork host({gradient});
    const Tensor pixels = host.zeros(sizes, regions.dtype());
    pool_each_region<true>(pooling,
                           {movedim(pixels, 3, 1), regions,
                            host.copy_in(movedim(gradient, 1, 3), regions.dtype()), sources});
    return prims::with_derivative(
        channels_first(host, pixels, gradient.dtype()), {gradient},
        prims::Derivative::missing("the gradient of a pool over regions"));
  }};
}

/// The bins, and their sources.
std::tuple<Tensor, Tensor> pool_regions(const Tensor& input, const Tensor& regions,
                                        const RegionPooling& pooling) {
  check_floating(input, pooling.name);
  nn::check_same_dtype(input, regions, "the regions");
  RL_CHECK(input.dim() == 4 && regions.dim() == 2 && regions.size(1) == 5,
           "{} expected a batch of images and regions of shape [K, 5], but got {} and {}",
           pooling.name, describe(input), describe(regions));
  RL_CHECK(pooling.height > 0 && pooling.width > 0, "the pooled size must be positive");
  RL_CHECK(element_count(input.sizes().last(2)) <= INT32_MAX, "the images are too large");
  const int64_t sharing =
      pooling.is_position_sensitive ? checked_mul(pooling.height, pooling.width) : 1;
  RL_CHECK(input.size(1) % sharing == 0, "the {} input channels must be a multiple of the {} bins",
           input.size(1), sharing);

  const prims::op::AlignRegions aligning{pooling.scale, pooling.samples, pooling.is_aligned};
  if (pooling.interpolates && !pooling.is_position_sensitive && input.has_data() &&
      aligning.samples <= aligning.kMostSamples &&
      prims::offered(prims::Offer::kRegions, {input, regions})) {
    const Dims bins{regions.size(0), input.size(1), pooling.height, pooling.width};
    return {prims::dispatch_offered(aligning, {input, regions},
                                    {bins, contiguous_strides(bins), input.dtype()}),
            Tensor()};
  }

  const HostWork host({input, regions});
  const DType dtype = compute_dtype(input.dtype());
  const Dims sizes{regions.size(0), pooling.height, pooling.width, input.size(1) / sharing};
  const bool has_sources = pooling.is_position_sensitive || pooling.takes_maximum();
  const RegionOperands operands{host.copy_in(input, dtype, channels_last_strides(input.sizes())),
                                host.copy_in(regions, dtype), host.zeros(sizes, dtype),
                                has_sources ? host.zeros(sizes, DType::kInt32) : Tensor()};
  pool_each_region<false>(pooling, operands);
  // The derivative keeps the sources, so the caller gets a copy.
  return {
      prims::with_derivative(channels_first(host, operands.bins, input.dtype()), {input},
                             region_derivative(pooling, operands)),
      has_sources ? channels_first(host, prims::clone(operands.sources), DType::kInt32) : Tensor()};
}

}  // namespace

#define RL_REGIONS \
  "(Tensor input, Tensor rois, float spatial_scale, int pooled_height, int pooled_width"

void declare_regions(Registry& registry) {
  registry.add(
      "torchvision::roi_align" RL_REGIONS ", int sampling_ratio, bool aligned) -> Tensor",
      [](const Tensor& input, const Tensor& regions, double scale, int64_t height, int64_t width,
         int64_t samples, bool is_aligned) {
        return std::get<0>(pool_regions(
            input, regions, {"roi_align", true, false, scale, height, width, samples, is_aligned}));
      });
  registry.add(
      "torchvision::ps_roi_align" RL_REGIONS ", int sampling_ratio) -> (Tensor, Tensor)",
      [](const Tensor& input, const Tensor& regions, double scale, int64_t height, int64_t width,
         int64_t samples) {
        return pool_regions(input, regions,
                            {"ps_roi_align", true, true, scale, height, width, samples, true});
      },
      kOnHost);
  registry.add(
      "torchvision::roi_pool" RL_REGIONS ") -> (Tensor, Tensor)",
      [](const Tensor& input, const Tensor& regions, double scale, int64_t height, int64_t width) {
        return pool_regions(input, regions, {"roi_pool", false, false, scale, height, width});
      },
      kOnHost);
  registry.add(
      "torchvision::ps_roi_pool" RL_REGIONS ") -> (Tensor, Tensor)",
      [](const Tensor& input, const Tensor& regions, double scale, int64_t height, int64_t width) {
        return pool_regions(input, regions, {"ps_roi_pool", false, true, scale, height, width});
      },
      kOnHost);
}

}  // namespace rl::ops::vision
