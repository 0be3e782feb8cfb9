#include "base/checked.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "ops/fft/families.h"
#include "ops/fft/fft.h"
#include "ops/nn/padding.h"
#include "ops/nn/support.h"
#include "prims/complex.h"
#include "prims/memory.h"
#include "prims/primitive.h"

// The short-time Fourier transform and its inverse.
namespace rl::ops::fourier {
namespace {

using Count = std::optional<int64_t>;
using Flag = std::optional<bool>;

/// How a signal is cut into overlapping frames.
struct Framing {
  Framing(const Tensor& signal, int64_t size, Count hop_length, Count win_length,
          const Tensor& given)
      : hop(hop_length.value_or(size / 4)), width(win_length.value_or(size)) {
    RL_CHECK(hop > 0 && width > 0 && width <= size,
             "expected hop_length > 0 and 0 < win_length <= n_fft, but got {}, {} and {}", hop,
             width, size);
    RL_CHECK(!given.defined() || given.sizes() == Ints{width},
             "expected a 1D window of size win_length = {}, but got {}", width, describe(given));
    const int64_t before = (size - width) / 2;
    window = nn::constant_pad(
        given.defined() ? given
                        : full({width}, 1, prims::real_dtype(signal.dtype()), signal.device()),
        {before, size - width - before}, 0);
  }

  int64_t hop;
  int64_t width;
  /// As long as a frame.
  Tensor window;
};

Tensor pad_signal(const Tensor& signal, int64_t amount, std::string_view mode) {
  const Values arguments{unsqueeze(signal, -2), make_int_list({amount, amount}), std::string(mode),
                         Value()};
  static const Operator& pad = find_operator("aten::pad");
  return squeeze(pad.call(arguments)[0].as_tensor(), -2);
}

Tensor transform_frames(const Tensor& frames, int64_t size, Spectrum spectrum,
                        Direction direction) {
  return fourier_transform(frames, direction.along(frames.dim() - 1, size, spectrum),
                           row_major_order(frames.dim()));
}

Tensor stft(const Tensor& self, int64_t size, Count hop_length, Count win_length,
            const OptionalTensor& window, bool center, std::string_view pad_mode, bool normalized,
            Flag onesided, Flag return_complex, Flag align_to_window) {
  RL_CHECK(is_inexact(self.dtype()) && (self.dim() == 1 || self.dim() == 2),
           "stft expected a 1D or 2D tensor of floating point or complex values, but got {}",
           describe(self));
  const bool is_real =
      !is_complex(self.dtype()) && !(window.defined() && is_complex(window.dtype()));
  RL_CHECK(is_real || !onesided.value_or(false), "a complex input has no onesided transform");
  RL_CHECK(!center || !align_to_window, "align_to_window can be set only when center is False");
  const Framing framing(self, size, hop_length, win_length, window);
  Tensor signal = center ? pad_signal(self, size / 2, pad_mode) : self;
  RL_CHECK(size <= signal.size(-1), "expected n_fft <= {}, but got {}", signal.size(-1), size);
  if (align_to_window.value_or(false)) {
    signal = pad_signal(signal, (size - framing.width) / 2, pad_mode);
  }
  const Tensor frames = mul(unfold(signal, -1, size, framing.hop), framing.window);
  const Direction forward{false, normalized ? "ortho" : "backward"};
  const Spectrum spectrum = onesided.value_or(is_real) ? Spectrum::kHalf : Spectrum::kWhole;
  const Tensor spectra = transpose(transform_frames(frames, size, spectrum, forward), -1, -2);
  // Archives from before `return_complex` leave it out, and mean real pairs.
  return return_complex.value_or(!is_real) ? spectra : prims::as_pairs(spectra);
}

/// Sums `[..., count, size]` frames into one signal, each `hop` after the last.
Tensor overlap_frames(const Tensor& frames, int64_t hop) {
  constexpr int64_t kMostPieces = 32;
  const int64_t size = frames.size(-1);
  const int64_t length = checked_add(size, checked_mul(hop, frames.size(-2) - 1));
  Dims sizes(frames.sizes().drop_back(2));
  sizes.push_back(length);
  Tensor sum = new_zeros(frames, sizes);
  if (size / hop > kMostPieces || prims::needs_history({frames})) {
    const Tensor places = unfold(prims::iota(length, frames.device()), 0, size, hop);
    return index_add_(sum, -1, flatten(places), flatten(frames, -2));
  }
  // The same piece of each frame at once, since those do not overlap. Earlier frames come first.
  const Tensor windows = unfold(sum, -1, size, hop);
  for (int64_t start = (size - 1) / hop * hop; start >= 0; start -= hop) {
    const Tensor piece = slice(windows, -1, start, start + hop);
    prims::copy_into(piece, add(piece, slice(frames, -1, start, start + hop)));
  }
  return sum;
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
  RL_CHECK(return_complex || !window.defined() || !is_complex(window.dtype()),
           "istft with a complex window needs return_complex=True");
  const Framing framing(self, size, hop_length, win_length, window);
  RL_CHECK(framing.hop <= framing.width, "istft expected hop_length <= win_length");
  const Tensor weights = overlap_frames(
      expand(mul(framing.window, framing.window), {self.size(-1), size}), framing.hop);
  const int64_t start = center ? size / 2 : 0;
  const int64_t end = length ? checked_add(start, *length) : weights.size(-1) - start;
  const Tensor envelope = slice(weights, -1, start, end);
  nn::check_all(logical_not(lt(abs(envelope), 1e-11)),
                "istft: the window overlap add is zero at some samples");

  const Direction backward{true, normalized ? "ortho" : "backward"};
  const Spectrum spectrum = return_complex ? Spectrum::kWhole : Spectrum::kReal;
  const Tensor frames = transform_frames(transpose(self, -1, -2), size, spectrum, backward);
  const Tensor sum = overlap_frames(mul(frames, framing.window), framing.hop);
  return nn::constant_pad(div(slice(sum, -1, start, end), envelope),
                          {0, end - start - envelope.numel()}, 0);
}

}  // namespace

void declare_spectral(Registry& registry) {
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

}  // namespace rl::ops::fourier
