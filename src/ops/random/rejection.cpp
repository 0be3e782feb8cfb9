#include "ops/random/rejection.h"

#include <array>
#include <cmath>
#include <numbers>

namespace rl::ops::sampling {
namespace {

using prims::Draws;

/// From here on, transformed rejection is used.
constexpr double kLeastMeanForRejection = 10;

/// Stirling's formula for log(k!), less its series.
double stirling_head(double k) {
  return (k + 0.5) * std::log(k + 1) - (k + 1) + 0.5 * std::log(2 * std::numbers::pi);
}

/// The rest of log(k!).
double stirling_rest(double k) {
  static const std::array<double, 10> exact = [] {
    std::array<double, 10> rests{};
    double factorial = 1;
    for (size_t i = 0; i < rests.size(); factorial *= static_cast<double>(++i))
      rests[i] = std::log(factorial) - stirling_head(static_cast<double>(i));
    return rests;
  }();
  if (k < exact.size()) return exact[static_cast<size_t>(k)];
  const double inverse = 1 / (k + 1);
  const double square = inverse * inverse;
  return inverse * (1.0 / 12 - square * (1.0 / 360 - square / 1260));
}

/// Transformed rejection maps a uniform number through a hat with these two parameters.
struct Hat {
  struct Candidate {
    double count;
    /// The distance of the first draw from the ends of its range.
    double margin;
    double height;
  };

  Candidate draw(Draws& draws) const {
    const double u = draws.uniform() - 0.5;
    const double height = draws.uniform();
    const double margin = 0.5 - std::abs(u);
    return {std::floor((2 * a / margin + b) * u + centre), margin, height};
  }
  bool is_in_box(const Candidate& c) const { return c.margin >= 0.07 && c.height <= box_height; }
  double log_height(const Candidate& c, double scale) const {
    return std::log(c.height * scale / (a / (c.margin * c.margin) + b));
  }

  double a;
  double b;
  double centre;
  double box_height;
};

double poisson_by_rejection(Draws& draws, double rate) {
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  const Hat hat{-0.059 + 0.02483 * b, b, rate + 0.43, 0.9277 - 3.6224 / (b - 2)};
  for (;;) {
    const Hat::Candidate c = hat.draw(draws);
    if (hat.is_in_box(c)) return c.count;
    if (c.count < 0 || (c.margin < 0.013 && c.height > c.margin)) continue;
    const double log_chance =
        c.count * std::log(rate) - rate - (stirling_head(c.count) + stirling_rest(c.count));
    if (hat.log_height(c, 1.1239 + 1.1328 / (b - 3.4)) <= log_chance) return c.count;
  }
}

/// It looks at eight at once, since the end of a loop over single ones is never predicted.
double poisson_by_products(Draws& draws, double limit) {
  int64_t count = 0;
  double product = 1;
  while (draws.ahead().size() >= 8) {
    const double* const u = draws.ahead().data();
    const double two = product * (u[0] * u[1]);
    const double four = two * (u[2] * u[3]);
    const double six = four * (u[4] * u[5]);
    const double eight = six * (u[6] * u[7]);
    const auto above = [&](double a, double b) { return int64_t{a > limit} + int64_t{b > limit}; };
    const int64_t more = (above(product * u[0], two) + above(two * u[2], four)) +
                         (above(four * u[4], six) + above(six * u[6], eight));
    count += more;
    if (more < 8) {
      draws.skip(more + 1);
      return static_cast<double>(count);
    }
    draws.skip(8);
    product = eight;
  }
  while ((product *= draws.uniform()) > limit) ++count;
  return static_cast<double>(count);
}

template <typename T>
double binomial_by_rejection(Draws& draws, T trials, T chance) {
  const double deviation = std::sqrt(trials * chance * (1 - chance));
  const double b = 1.15 + 2.53 * deviation;
  const Hat hat{-0.0873 + 0.0248 * b + 0.01 * chance, b, trials * chance + 0.5, 0.92 - 4.2 / b};
  for (;;) {
    const Hat::Candidate c = hat.draw(draws);
    const auto k = static_cast<T>(c.count);
    if (k < 0 || k > trials) continue;
    if (hat.is_in_box(c)) return k;
    const double odds = chance / (1 - chance);
    const double mode = std::floor((trials + 1) * chance);
    const double past_mode = trials - mode + 1;
    const double past_k = trials - k + 1;
    const double log_ratio = (mode + 0.5) * std::log((mode + 1) / (odds * past_mode)) +
                             (trials + 1) * std::log(past_mode / past_k) +
                             (k + 0.5) * std::log(odds * past_k / (k + 1)) + stirling_rest(mode) +
                             stirling_rest(trials - mode) - stirling_rest(k) -
                             stirling_rest(trials - k);
    if (hat.log_height(c, (2.83 + 5.1 / b) * deviation) <= log_ratio) return k;
  }
}

}  // namespace

double GammaSampler::operator()(Draws& draws, double shape) {
  if (shape == 0) return 0;
  // No candidate would ever be accepted.
  if (!(shape > 0)) return NAN;
  const double scale = shape < 1 ? std::pow(1 - draws.uniform(), 1 / shape) : 1;
  if (shape != shape_) {
    shape_ = shape;
    // PyTorch takes its third in float32.
    centre_ = (shape < 1 ? shape + 1 : shape) - 1.0F / 3;
    spread_ = 1 / std::sqrt(9 * centre_);
  }
  for (;;) {
    const double z = draws.normal();
    const double root = 1 + spread_ * z;
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double height = 1 - draws.uniform();
    const double square = z * z;
    if (height < 1 - 0.0331F * square * square ||
        std::log(height) < 0.5 * square + centre_ * (1 - cube + std::log(cube))) {
      return scale * centre_ * cube;
    }
  }
}

double sample_poisson(Draws& draws, double rate, double chance_of_none) {
  RL_CHECK(rate >= 0, "a Poisson rate must not be negative, but got {}", rate);
  if (rate >= kLeastMeanForRejection) return poisson_by_rejection(draws, rate);
  return rate == 0 ? 0 : poisson_by_products(draws, chance_of_none);
}

template <typename T>
double BinomialSampler<T>::by_waiting(Draws& draws, T trials, T chance) {
  if (std::exchange(chance_, chance) != chance) mean_wait_ = -1 / double{std::log1p(-chance)};
  // The waits are whole numbers, so the one that passes the end needs no rounding.
  double left = std::floor(trials);
  for (int64_t successes = 0;; ++successes) {
    const double wait = -std::log(draws.uniform()) * mean_wait_;
    if (wait > left) return static_cast<double>(successes);
    left -= std::ceil(wait);
  }
}

template <typename T>
double BinomialSampler<T>::operator()(Draws& draws, T trials, T chance) {
  if (trials <= 0 || chance <= 0) return 0;
  if (chance >= 1) return trials;
  if (std::isnan(chance) || !std::isfinite(trials)) return trials * chance;
  const T rarer = chance <= 0.5 ? chance : 1 - chance;
  const double count = trials * rarer >= kLeastMeanForRejection
                           ? binomial_by_rejection(draws, trials, rarer)
                           : by_waiting(draws, trials, rarer);
  return chance <= 0.5 ? count : trials - count;
}

template class BinomialSampler<float>;
template class BinomialSampler<double>;

}  // namespace rl::ops::sampling
