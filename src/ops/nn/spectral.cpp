#include <cmath>

#include "base/checked.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/fourier.h"
#include "ops/nn/padding.h"
#include "prims/memory.h"

// One-dimensional Fourier transforms. `pairs` are complex numbers as `[..., n, 2]` floats.
namespace rl::ops::nn {
namespace {

using Count = std::optional<int64_t>;
using Flag = std::optional<bool>;
using Norm = std::optional<std::string_view>;

Tensor to_pairs(const Tensor& self) {
  Tensor pairs = is_complex(self.dtype()) ? view_as_real(self) : unsqueeze(self, -1);
  if (!is_floating(pairs.dtype())) pairs = prims::convert_element_type(pairs, kDefaultFloat);
  RL_CHECK(item_size(pairs.dtype()) >= 4, "Fourier transforms of {} tensors are not supported",
           to_string(self.dtype()));
  return pairs.size(-1) == 2 ? pairs : constant_pad(pairs, {0, 1}, 0);
}

Tensor from_pairs(const Tensor& pairs) {
  const DType dtype = pairs.dtype() == DType::kFloat64 ? DType::kComplex128 : DType::kComplex64;
  Tensor result = prims::empty(pairs.sizes().drop_back(1), dtype, pairs.device());
  prims::copy_into(view_as_real(result), pairs);
  return result;
}

/// Cut, or filled with zeros.
Tensor resized(const Tensor& pairs, int64_t length) {
  RL_CHECK(length > 0, "invalid number of data points ({}) for a Fourier transform", length);
  return constant_pad(pairs, {0, 0, 0, length - pairs.size(-2)}, 0);
}

Tensor transform(const Tensor& pairs, bool inverse, Norm norm) {
  const std::string_view mode = norm.value_or("backward");
  RL_CHECK(mode == "backward" || mode == "forward" || mode == "ortho",
           "invalid normalization mode '{}': use 'backward', 'forward' or 'ortho'", mode);
  const auto length = static_cast<double>(pairs.size(-2));
  const double usual = (mode == "backward") == inverse ? length : 1;
  return fourier_transform(pairs, inverse, 1 / (mode == "ortho" ? std::sqrt(length) : usual));
}

Tensor first_half(const Tensor& pairs) { return narrow(pairs, -2, 0, pairs.size(-2) / 2 + 1); }

/// The real signal of `length` whose spectrum begins with `pairs`.
Tensor real_inverse(const Tensor& pairs, int64_t length, Norm norm) {
  const Tensor half = first_half(resized(pairs, length));
  // The other half mirrors this one, and adds as much again to the real part.
  const Tensor mirrored = constant_pad(slice(half, -2, 1, (length + 1) / 2), {0, 0, 1, 0}, 0);
  const Tensor both = add(resized(half, length), resized(mirrored, length));
  return prims::contiguous(select(transform(both, true, norm), -1, 0));
}

Tensor pairs_along(const Tensor& self, int64_t dim) {
  RL_CHECK(self.dim() > 0, "a Fourier transform needs a tensor with at least one dimension");
  return to_pairs(movedim(self, dim, -1));
}

template <bool kInverse, bool kOneSided>
Tensor fft(const Tensor& self, Count length, int64_t dim, Norm norm) {
  RL_CHECK(!kOneSided || !is_complex(self.dtype()), "expected a real input, but got {}",
           describe(self));
  const Tensor pairs = pairs_along(self, dim);
  const Tensor spectrum =
      transform(resized(pairs, length.value_or(pairs.size(-2))), kInverse, norm);
  return movedim(from_pairs(kOneSided ? first_half(spectrum) : spectrum), -1, dim);
}

Tensor irfft(const Tensor& self, Count length, int64_t dim, Norm norm) {
  const Tensor pairs = pairs_along(self, dim);
  return movedim(real_inverse(pairs, length.value_or(2 * (pairs.size(-2) - 1)), norm), -1, dim);
}

/// How a signal is cut into overlapping frames.
struct Framing {
  Framing(const Tensor& pairs, int64_t size, Count hop_length, Count win_length,
          const Tensor& given)
      : hop(hop_length.value_or(size / 4)), width(win_length.value_or(size)) {
    RL_CHECK(hop > 0 && width > 0 && width <= size,
             "expected hop_length > 0 and 0 < win_length <= n_fft, but got {}, {} and {}", hop,
             width, size);
    RL_CHECK(!given.defined() || (given.sizes() == Ints{width} && !is_complex(given.dtype())),
             "expected a real 1D window of size win_length = {}, but got {}", width,
             describe(given));
    const int64_t before = (size - width) / 2;
    window = constant_pad(given.defined() ? given : full({width}, 1, pairs.dtype(), pairs.device()),
                          {before, size - width - before}, 0);
  }

  int64_t hop;
  int64_t width;
  /// As long as a frame.
  Tensor window;
};

Tensor pad_signal(const Tensor& pairs, int64_t amount, std::string_view mode) {
  const Values arguments{transpose(pairs, -1, -2), make_int_list({amount, amount}),
                         std::string(mode), Value()};
  return transpose(find_operator("aten::pad").call(arguments)[0].as_tensor(), -1, -2);
}

Tensor stft(const Tensor& self, int64_t size, Count hop_length, Count win_length,
            const OptionalTensor& window, bool center, std::string_view pad_mode, bool normalized,
            Flag onesided, Flag return_complex, Flag align_to_window) {
  const bool is_real = is_floating(self.dtype());
  RL_CHECK((is_real || is_complex(self.dtype())) && (self.dim() == 1 || self.dim() == 2),
           "stft expected a 1D or 2D tensor of floating point or complex values, but got {}",
           describe(self));
  RL_CHECK(is_real || !onesided.value_or(false), "a complex input has no onesided transform");
  RL_CHECK(!center || !align_to_window, "align_to_window can be set only when center is False");
  Tensor pairs = to_pairs(self);
  const Framing framing(pairs, size, hop_length, win_length, window);
  if (center) pairs = pad_signal(pairs, size / 2, pad_mode);
  RL_CHECK(size <= pairs.size(-2), "expected n_fft <= {}, but got {}", pairs.size(-2), size);
  if (align_to_window.value_or(false)) {
    pairs = pad_signal(pairs, (size - framing.width) / 2, pad_mode);
  }
  const Tensor frames =
      transpose(mul(unfold(pairs, -2, size, framing.hop), framing.window), -1, -2);
  Tensor spectra = transform(frames, false, normalized ? "ortho" : "backward");
  if (onesided.value_or(is_real)) spectra = first_half(spectra);
  const Tensor result = transpose(from_pairs(spectra), -1, -2);
  // Archives from before `return_complex` leave it out, and mean real pairs.
  return return_complex.value_or(!is_real) ? result : view_as_real(result);
}

/// Sums `[..., count, size]` frames into one signal, each `hop` after the last.
Tensor overlap_frames(const Tensor& frames, int64_t hop) {
  const int64_t length = checked_add(frames.size(-1), checked_mul(hop, frames.size(-2) - 1));
  const Tensor places = unfold(prims::iota(length, frames.device()), 0, frames.size(-1), hop);
  Dims sizes(frames.sizes().drop_back(2));
  sizes.push_back(length);
  return index_add_(new_zeros(frames, sizes), -1, flatten(places), flatten(frames, -2));
}

void check_overlap(const Tensor& envelope) {
  if (!envelope.has_data()) return;
  const Tensor host = prims::read_on_host(prims::convert_element_type(envelope, DType::kFloat64),
                                          "check the window");
  for (const double weight : Span<double>(host.data<double>(), host.numel())) {
    RL_CHECK(!(weight < 1e-11), "istft: the window overlap add is zero at some samples");
  }
}

Tensor istft(const Tensor& self, int64_t size, Count hop_length, Count win_length,
             const OptionalTensor& window, bool center, bool normalized, Flag onesided,
             Count length, bool return_complex) {
  RL_CHECK(is_complex(self.dtype()) && (self.dim() == 2 || self.dim() == 3) && self.numel() > 0,
           "istft expected a complex 2D or 3D tensor, as stft returns, but got {}", describe(self));
  const bool is_half = onesided.value_or(self.size(-2) != size);
  RL_CHECK(self.size(-2) == (is_half ? size / 2 + 1 : size),
           "istft got {} frequencies, which does not match n_fft = {}", self.size(-2), size);
  RL_CHECK(!is_half || !return_complex, "a onesided spectrum has no complex inverse");
  RL_CHECK(length.value_or(0) >= 0, "istft expected a length that is not negative");
  const Tensor pairs = pairs_along(self, -2);
  const Framing framing(pairs, size, hop_length, win_length, window);
  RL_CHECK(framing.hop <= framing.width, "istft expected hop_length <= win_length");
  const Norm norm = normalized ? "ortho" : "backward";
  const Tensor frames = return_complex ? movedim(transform(pairs, true, norm), -1, 0)
                                       : real_inverse(pairs, size, norm);
  const Tensor sum = overlap_frames(mul(frames, framing.window), framing.hop);
  const Tensor weights = expand(mul(framing.window, framing.window), {self.size(-1), size});

  const int64_t start = center ? size / 2 : 0;
  const int64_t end = length ? checked_add(start, *length) : sum.size(-1) - start;
  const Tensor envelope = slice(overlap_frames(weights, framing.hop), -1, start, end);
  check_overlap(envelope);
  const Tensor signal = constant_pad(div(slice(sum, -1, start, end), envelope),
                                     {0, end - start - envelope.numel()}, 0);
  return return_complex ? from_pairs(movedim(signal, 0, -1)) : signal;
}

}  // namespace

void declare_spectral(Registry& registry) {
#define RL_ALONG_DIM "(Tensor self, int? n=None, int dim=-1, str? norm=None) -> Tensor"
  registry.add("aten::fft_fft" RL_ALONG_DIM, fft<false, false>, kOut | kOnHost);
  registry.add("aten::fft_ifft" RL_ALONG_DIM, fft<true, false>, kOut | kOnHost);
  registry.add("aten::fft_rfft" RL_ALONG_DIM, fft<false, true>, kOut | kOnHost);
  registry.add("aten::fft_irfft" RL_ALONG_DIM, irfft, kOut | kOnHost);
#define RL_FRAMES \
  "(Tensor self, int n_fft, int? hop_length=None, int? win_length=None, Tensor? window=None, "
#define RL_SPECTRA                                                          \
  "bool normalized=False, bool? onesided=None, bool? return_complex=None, " \
  "bool? align_to_window=None) -> Tensor"
  registry.add(
      "aten::stft" RL_FRAMES RL_SPECTRA,
      [](const Tensor& self, int64_t size, Count hop, Count width, const OptionalTensor& window,
         bool normalized, Flag onesided, Flag as_complex, Flag aligned) {
        return stft(self, size, hop, width, window, false, "constant", normalized, onesided,
                    as_complex, aligned);
      });
  registry.add(
      "aten::stft.center" RL_FRAMES "bool center=True, str pad_mode='reflect', " RL_SPECTRA, stft);
  registry.add("aten::istft" RL_FRAMES
               "bool center=True, bool normalized=False, bool? onesided=None, int? length=None, "
               "bool return_complex=False) -> Tensor",
               istft);
}

}  // namespace rl::ops::nn
