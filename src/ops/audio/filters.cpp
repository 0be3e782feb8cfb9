// Recursive filters over signals[batch, channels, time], with a row of coefficients for each
// channel.
#include <algorithm>

#include "base/pacer.h"
#include "base/thread_pool.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/audio/families.h"
#include "ops/host.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"

namespace rl::ops::audio {
namespace {

/// Each output is its input less the weighted window that ends at it. The newest output stays in a
/// register and comes last, so that one product and one difference are all that a step waits for.
template <typename T>
void feed_back(const T* input, const T* weights, int64_t order, int64_t length, T* padded) {
  Pacer pacer;
  T newest = order > 1 ? padded[order - 2] : 0;
  const T newest_weight = order > 1 ? weights[order - 2] : 0;
  for (int64_t time = 0; time < length; ++time, ++padded) {
    pacer.count(order);
    T rest = input[time];
    for (int64_t tap = 0; tap < order - 2; ++tap) rest -= padded[tap] * weights[tap];
    rest -= padded[order - 1] * weights[order - 1];
    newest = order > 1 ? rest - newest * newest_weight : rest;
    padded[order - 1] = newest;
  }
}

void check_filter(const Tensor& signals, const Tensor& coefficients) {
  check_floating(signals, "lfilter");
  nn::check_same_dtype(signals, coefficients, "the coefficients");
  RL_CHECK(signals.dim() == 3 && coefficients.dim() == 2 &&
               coefficients.size(0) == signals.size(1) && coefficients.size(1) > 0,
           "lfilter needs signals[batch, channels, time] and coefficients[channels, order], but "
           "got {} and {}",
           describe(signals), describe(coefficients));
}

/// A copy of `padded` with the outputs after its first samples. The oldest weight comes first.
Tensor fed_back(const Tensor& signals, const Tensor& weights, const Tensor& padded) {
  const HostWork host({signals, weights, padded});
  const DType dtype = compute_dtype(signals.dtype());
  const Tensor inputs = host.copy_in(signals, dtype);
  const Tensor taps = host.copy_in(weights, dtype);
  const Tensor outputs = host.copy_in(padded, dtype);
  const int64_t length = signals.size(2);
  const int64_t order = weights.size(1);
  const int64_t rows = host.has_data() && length > 0 ? signals.size(0) * signals.size(1) : 0;
  parallel_for(rows, 64 * padded.size(2), [&](int64_t begin, int64_t end) {
    const auto filter = [&]<typename T>(T* all) {
      for (int64_t row = begin; row < end; ++row) {
        feed_back(inputs.data<T>() + row * length, taps.data<T>() + row % taps.size(0) * order,
                  order, length, all + row * outputs.size(2));
      }
    };
    dtype == DType::kFloat32 ? filter(outputs.data<float>()) : filter(outputs.data<double>());
  });
  return host.result(outputs, signals.dtype());
}

Tensor after_silence(const Tensor& signals, int64_t count) {
  return cat({new_zeros(signals, {signals.size(0), signals.size(1), count}), signals}, 2);
}

/// The first coefficient is that of the output itself, and counts as one.
Tensor recursive_part(const Tensor& signals, const Tensor& coefficients) {
  const int64_t order = coefficients.size(1);
  const int64_t length = signals.size(2);
  const Tensor padded =
      fed_back(signals, flip(prims::detached(coefficients), {1}),
               new_zeros(signals, {signals.size(0), signals.size(1), length + order - 1}));
  const Tensor outputs = narrow(padded, 2, order - 1, length);
  const auto rule = [order, length](const Tensor& gradient, size_t input, Span<Tensor> saved) {
    Tensor for_signals = flip(recursive_part(flip(gradient, {2}), saved[0]), {2});
    if (input == 0) return for_signals;
    const Tensor delayed = unfold(after_silence(saved[1], order - 1), 2, length, 1);
    return neg(flip(sum(mul(delayed, unsqueeze(for_signals, 2)), {0, 3}), {1}));
  };
  return prims::with_derivative(outputs, {signals, coefficients},
                                {rule, {coefficients, outputs}, true});
}

Tensor lfilter(const Tensor& signals, const Tensor& a, const Tensor& b) {
  check_filter(signals, a);
  RL_CHECK(a.sizes() == b.sizes() && a.dtype() == b.dtype(),
           "the coefficients {} and {} must match", describe(a), describe(b));
  const Tensor lead = narrow(a, 1, 0, 1);
  const Value ones = make_int_list({1});
  const Values direct =
      find_operator("aten::conv1d")
          .call({after_silence(signals, a.size(1) - 1), unsqueeze(flip(div(b, lead), {1}), 1),
                 Value(), ones, make_int_list({0}), ones, a.size(0)});
  return recursive_part(direct[0].as_tensor(), div(a, lead));
}

Tensor lfilter_core_loop(const Tensor& signals, const Tensor& weights, const Tensor& padded) {
  check_filter(signals, weights);
  nn::check_same_dtype(signals, padded, "the output");
  RL_CHECK(padded.sizes() ==
               Ints({signals.size(0), signals.size(1), signals.size(2) + weights.size(1) - 1}),
           "{} cannot hold {} after {} earlier samples", describe(padded), describe(signals),
           weights.size(1) - 1);
  prims::copy_into(padded,
                   prims::with_derivative(fed_back(signals, weights, padded), {signals, weights},
                                          prims::Derivative::missing("_lfilter_core_loop")));
  return padded;
}

}  // namespace

void declare_filters(Registry& registry) {
  registry.add("torchaudio::_lfilter(Tensor waveform, Tensor a_coeffs, Tensor b_coeffs) -> Tensor",
               lfilter, kOnHost | kReplaceable);
  registry.add(
      "torchaudio::_lfilter_core_loop(Tensor input_signal_windows, Tensor a_coeff_flipped, "
      "Tensor(a!) padded_output_waveform) -> Tensor(a!)",
      lfilter_core_loop, kOnHost | kReplaceable);
}

}  // namespace rl::ops::audio
