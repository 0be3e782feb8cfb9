#pragma once

#include <array>
#include <variant>

#include "prims/offered.h"
#include "prims/taps.h"

// Sums and maxima of chosen elements: resizing, pooling, padding, sampling and bags.
namespace rl::prims {
namespace mixing {

/// What becomes of an output's taps.
enum class Blend : uint8_t {
  /// There is only one.
  kCopy,
  kWeighted,
  kMean,
  kMax,
  /// The place among the mixed dimensions of the last NaN, or else of the first maximum.
  kArgMax,
};

/// Along each of the last `rank` dimensions in turn. The only input is the image.
struct Axes {
  Blend blend;
  uint8_t rank = 0;
  std::array<AxisRule, 3> rules;
  /// Of every mean, unless it is zero.
  int64_t divisor = 0;
};

/// The inputs are images[N, C, lengths...], and coordinates[N, places..., axis] in [-1, 1].
struct Grid {
  enum Interpolation : uint8_t { kLinear, kNearest, kCubic };
  enum Outside : uint8_t { kZeros, kBorder, kReflection };

  /// The pixels that a sample reads along one axis.
  int neighbours() const {
    return interpolation == kNearest ? 1 : interpolation == kLinear ? 2 : 4;
  }

  Interpolation interpolation;
  Outside outside;
  bool align_corners;
};

/// The inputs are a table, int64 vectors of indices and of offsets, and optional weights.
struct Bags {
  enum Mode : uint8_t { kSum, kMean, kMax };
  /// Each is a step of its own, so that a plan drops those that nothing reads.
  enum Part : uint8_t {
    /// [bags, width]. It comes first, and so is the one to report bad indices and offsets.
    kValues,
    /// For each index, its bag.
    kOwners,
    /// For each bag, its count of indices.
    kSizes,
    /// For each maximum, its row of the table.
    kSources,
  };

  Mode mode;
  Part part;
  int64_t count;
  /// The index that is padding, or -1.
  int64_t skipped;
};

/// The input is windows[N, C, taps down, taps across, places down, places across], which are added
/// up where they lie in images[N, C, H, W].
struct Overlaps {
  rule::Windows down;
  rule::Windows across;
};

}  // namespace mixing

namespace op {

struct Mix {
  static constexpr std::string_view kName = "mix";
  bool may_fail() const;
  Independence independence(Ints sizes) const;

  std::variant<mixing::Axes, mixing::Grid, mixing::Bags, mixing::Overlaps> form;
};

}  // namespace op

namespace mixing {

/// Whether `mix` takes this image. It takes all floats, and bytes but for means and places.
bool takes(const Tensor& image, Blend blend);
/// The rules must keep within the image. The result has these sizes and dense strides.
Tensor mix(const Tensor& image, const Axes& axes, Ints sizes, Ints strides);

/// Whether `sample` takes these.
bool takes(const Tensor& images, const Tensor& coordinates);
/// [N, C, places...], contiguous.
Tensor sample(const Tensor& images, const Tensor& coordinates, const Grid& grid);

/// Contiguous.
Tensor add_overlaps(const Tensor& windows, const Overlaps& overlaps, Ints lengths);

/// Whether `bag` takes this table, and these optional weights.
bool takes_table(const Tensor& table, const Tensor& weights);
/// The values of a float16 or bfloat16 table are float32.
Tensor bag(const Tensor& table, const Tensor& indices, const Tensor& offsets, const Tensor& weights,
           const Bags& bags);

}  // namespace mixing

}  // namespace rl::prims
