#include <cmath>
#include <numbers>
#include <numeric>

#include "base/memory.h"
#include "base/pacer.h"
#include "media/codecs/wav.h"
#include "media/notation/steps.h"

namespace rushlight::media {
namespace {

/// A sinc under a Hann window, with the width and the cutoff that torchaudio has by default. Of
/// every `from` samples it makes `to`, so there are that many sets of weights.
class Resampler {
 public:
  Resampler(int64_t from_rate, int64_t to_rate)
      : from_(from_rate / std::gcd(from_rate, to_rate)),
        to_(to_rate / std::gcd(from_rate, to_rate)),
        cutoff_(kRolloff * static_cast<double>(std::min(from_, to_)) / static_cast<double>(from_)),
        reach_(static_cast<int64_t>(std::ceil(kZeroCrossings / cutoff_))),
        weights_(rl::addressable(to_ * taps())) {
    for (int64_t i = 0; i < to_ * taps(); ++i) {
      pacer_.count();
      const double late = static_cast<double>(i / taps() * from_ % to_) / static_cast<double>(to_);
      weights_[i] = weight(static_cast<double>(i % taps() - reach_) - late);
    }
  }

  int64_t length_for(int64_t length) const { return (length * to_ + from_ - 1) / from_; }

  void run(const double* samples, int64_t length, double* result) {
    for (int64_t i = 0, count = length_for(length); i < count; ++i) {
      pacer_.count(taps());
      const int64_t first = i * from_ / to_ - reach_;
      const double* weights = &weights_[i % to_ * taps()];
      double sum = 0;
      for (int64_t at = std::max(first, int64_t{0}); at < std::min(first + taps(), length); ++at) {
        sum += samples[at] * weights[at - first];
      }
      result[i] = sum;
    }
  }

 private:
  static constexpr double kRolloff = 0.99;
  static constexpr double kZeroCrossings = 6;

  int64_t taps() const { return 2 * reach_ + 1; }

  double weight(double distance) const {
    if (std::abs(distance * cutoff_) >= kZeroCrossings) return 0;
    const double angle = std::numbers::pi * distance * cutoff_;
    const double window = (1 + std::cos(angle / kZeroCrossings)) / 2;
    return cutoff_ * window * (angle == 0 ? 1 : std::sin(angle) / angle);
  }

  int64_t from_;
  int64_t to_;
  /// As a share of the highest frequency that the source can hold.
  double cutoff_;
  int64_t reach_;
  Counted<double> weights_;
  rl::Pacer pacer_;
};

int64_t rate_of(const Data& data) {
  RL_CHECK(data.rate > 0, "it takes a sound from a WAV file, which states its rate");
  return data.rate;
}

Tensor float_samples(const Data& data, size_t least_rank) {
  Tensor samples = data.tensor();
  RL_CHECK(is_float(samples.dtype()) && samples.sizes().size() >= least_rank,
           "it takes floats of [channels, samples], not {}", Value(samples).outline());
  return samples;
}

}  // namespace

Data mono_step(const Data& data, const StepArguments& arguments) {
  arguments.bind({});
  return {.value = aten("mean", {float_samples(data, 2), Value::ints({-2}), true}),
          .rate = data.rate};
}

Data rate_step(const Data& data, const StepArguments& arguments) {
  arguments.bind({});
  return {rate_of(data)};
}

Data resample_step(const Data& data, const StepArguments& arguments) {
  const Value wanted = arguments.bind({"rate"})[0].value;
  RL_CHECK(!wanted.is_none(), "it needs a rate, as in resample(16000)");
  const int64_t rate = wanted.as_int();
  RL_CHECK(rate > 0 && rate <= kMostSampleRate, "a rate is 1 to {} Hz", kMostSampleRate);
  const Tensor given = float_samples(data, 1);
  if (rate == rate_of(data) || given.numel() == 0) return {.value = given, .rate = rate};
  const Tensor samples = given.cpu().to(DType::kFloat64).contiguous();
  const int64_t length = samples.sizes().back();
  Resampler resampler(data.rate, rate);
  std::vector<int64_t> sizes(samples.sizes().begin(), samples.sizes().end());
  sizes.back() = resampler.length_for(length);
  const Tensor result = uninitialized(DType::kFloat64, sizes);
  for (int64_t row = 0; row < samples.numel() / length; ++row) {
    resampler.run(samples.data<double>() + row * length, length,
                  result.mutable_data<double>() + row * sizes.back());
  }
  return {.value = result.to(given.dtype()), .rate = rate};
}

}  // namespace rushlight::media
