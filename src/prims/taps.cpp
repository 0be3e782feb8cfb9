#include "prims/taps.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/checked.h"

namespace rl::prims {
namespace {

/// Rounds towards zero, into [0, last].
int64_t clamped_position(double position, int64_t last) {
  return position > 0 ? (position < double(last) ? static_cast<int64_t>(position) : last) : 0;
}

/// How many inputs an antialiasing filter reaches to either side, before it widens.
int filter_reach(Filter filter) {
  if (filter == Filter::kLanczos) return 3;
  return filter == Filter::kCubicAntialiased ? 2 : 1;
}

double filter_weight(Filter filter, double distance) {
  const int reach = filter_reach(filter);
  if (distance >= reach) return 0;
  if (filter == Filter::kLinearAntialiased) return 1 - distance;
  if (filter == Filter::kCubicAntialiased) {
    return distance < 1 ? cubic_near(distance, -0.5) : cubic_far(distance, -0.5);
  }
  const double angle = std::numbers::pi * distance;
  return angle == 0 ? 1 : reach * std::sin(angle) * std::sin(angle / reach) / (angle * angle);
}

template <typename Real>
class Resampler {
 public:
  Resampler(const rule::Resampling& rule, int64_t from, int64_t to) : rule_(rule), from_(from) {
    if (rule.align_corners) {
      spacing_ = to > 1 ? Real(from - 1) / Real(to - 1) : 0;
    } else {
      spacing_ = rule.scale > 0 ? Real(1 / rule.scale) : Real(from) / Real(to);
    }
  }

  Taps taps(int64_t output, TapWeights& weights) const {
    if (is_nearest(rule_.filter)) return {nearest(Real(output)), 1};
    const int64_t first = rule_.filter >= Filter::kLinearAntialiased
                              ? antialias(Real(output), weights)
                              : interpolate(Real(output), weights);
    return {first, static_cast<int64_t>(weights.size())};
  }

 private:
  int64_t nearest(Real output) const {
    const bool is_exact = rule_.filter == Filter::kNearestExact;
    const auto position =
        static_cast<float>(is_exact ? spacing_ * (output + 0.5) : spacing_ * output);
    return clamped_position(position, from_ - 1);
  }

  int64_t interpolate(Real output, TapWeights& weights) const {
    const bool is_cubic = rule_.filter == Filter::kCubic;
    const Real position = rule_.align_corners ? spacing_ * output
                                              : std::fma(spacing_, output + Real(0.5), Real(-0.5));
    const int64_t left = is_cubic && position < 0 ? -1 : clamped_position(position, from_ - 1);
    const Real t = std::clamp<Real>(position - Real(left), 0, 1);
    const Real linear[] = {1 - t, t};
    const Real cubic[] = {cubic_far(t + 1, kCubicSlope), cubic_near(t, kCubicSlope),
                          cubic_near(1 - t, kCubicSlope), cubic_far(2 - t, kCubicSlope)};
    int64_t input = is_cubic ? left - 1 : left;
    const int64_t first = std::max<int64_t>(input, 0);
    // Taps beyond an edge add to the edge's weight.
    for (const Real weight : is_cubic ? Span<Real>(cubic, 4) : Span<Real>(linear, 2)) {
      weights.resize(std::clamp<int64_t>(input++, 0, from_ - 1) - first + 1);
      weights.back() += weight;
    }
    return first;
  }

  int64_t antialias(Real output, TapWeights& weights) const {
    const Real widening = std::max<Real>(spacing_, 1);
    const Real support = Real(filter_reach(rule_.filter)) * widening;
    const Real centre = spacing_ * (output + Real(0.5));
    const int64_t first = clamped_position(centre - support + 0.5, from_ - 1);
    const int64_t end = clamped_position(centre + support + 0.5, from_);
    double total = 0;
    for (int64_t input = first; input < end; ++input) {
      const double distance = std::abs((Real(input) - centre + 0.5) / widening);
      weights.push_back(filter_weight(rule_.filter, distance));
      total += weights.back();
    }
    for (double& weight : weights) weight = total != 0 ? weight / total : weight;
    return first;
  }

  const rule::Resampling& rule_;
  int64_t from_;
  /// The distance between two outputs, in inputs.
  Real spacing_;
};

Taps window_taps(const rule::Windows& windows, int64_t length, int64_t output) {
  const int64_t step = windows.dilation;
  const int64_t start = output * windows.stride - windows.padding;
  const int64_t skipped = start < 0 ? ceil_div(-start, step) : 0;
  const int64_t end = start < length ? std::min(windows.size, ceil_div(length - start, step)) : 0;
  return end > skipped ? Taps{start + skipped * step, end - skipped} : Taps{0, 0};
}

int64_t padded_position(Border border, int64_t position, int64_t length) {
  if (position >= 0 && position < length) return position;
  if (border == Border::kReplicate) return position < 0 ? 0 : length - 1;
  if (border == Border::kCircular) return position < 0 ? position + length : position - length;
  return position < 0 ? -position : 2 * (length - 1) - position;
}

}  // namespace

int64_t MixedAxis::step() const {
  const auto* windows = std::get_if<rule::Windows>(&rule);
  return windows != nullptr ? std::min(windows->dilation, from) : 1;
}

Taps MixedAxis::taps(int64_t output) const {
  TapWeights unused;
  return taps(output, unused);
}

Taps MixedAxis::taps(int64_t output, TapWeights& weights) const {
  weights.clear();
  if (const auto* windows = std::get_if<rule::Windows>(&rule))
    return window_taps(*windows, from, output);
  if (const auto* padding = std::get_if<rule::Padding>(&rule))
    return {padded_position(padding->border, output - padding->before, from), 1};
  if (const auto* resampling = std::get_if<rule::Resampling>(&rule)) {
    return resampling->is_precise ? Resampler<double>(*resampling, from, to).taps(output, weights)
                                  : Resampler<float>(*resampling, from, to).taps(output, weights);
  }
  const int64_t end = ceil_div(checked_mul(output + 1, from), to);
  const int64_t first = output * from / to;
  return {first, end - first};
}

int64_t MixedAxis::divisor(int64_t output) const {
  const auto* windows = std::get_if<rule::Windows>(&rule);
  if (windows == nullptr || !windows->counts_padding) return taps(output).count;
  return std::min(windows->size, from + 2 * windows->padding - output * windows->stride);
}

int fraction_bits(double heaviest_weight) {
  int bits = 1;
  while (bits < 22 && std::ldexp(heaviest_weight, bits + 1) + 0.5 < (1 << 15)) ++bits;
  return bits;
}

int32_t to_fixed_point(double weight, int bits) {
  return static_cast<int32_t>(weight * (1 << bits) + std::copysign(0.5, weight));
}

}  // namespace rl::prims
