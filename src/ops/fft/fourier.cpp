#include "ops/fft/fourier.h"

#include <algorithm>
#include <bit>
#include <span>

#include "base/deadline.h"
#include "base/thread_pool.h"
#include "ops/fft/fourier_plan.h"
#include "ops/host.h"
#include "ops/nn/padding.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/memory.h"

namespace rl::ops::fourier {
namespace {

/// Makes exact the zeros that only float64's rounding hides, as in the spectrum of a constant.
void drop_noise(std::span<FourierPlan::Complex> spectrum) {
  const std::span parts(reinterpret_cast<double*>(spectrum.data()), 2 * spectrum.size());
  double largest = 0;
  for (const double part : parts) largest = std::max(largest, std::abs(part));
  const double noise = std::isfinite(largest) ? largest * 0x1p-46 : 0;
  for (double& part : parts) part = std::abs(part) < noise ? 0 : part;
}

/// Takes contiguous rows of `Stored`, which is `Part` or a complex number of those, to `spectra`.
template <typename Stored, typename Part>
void transform_rows(const Tensor& rows, const Tensor& spectra, bool inverse, double scale) {
  using Complex = FourierPlan::Complex;
  constexpr bool kIsReal = std::is_same_v<Stored, Part>;
  const int64_t length = rows.size(-1);
  const int64_t count = spectra.size(-1);
  // A scalar butterfly in float64 costs about this many multiply-adds in a vector kernel.
  constexpr int64_t kButterflyWork = 32;
  const int64_t work = length * kButterflyWork * std::bit_width(static_cast<uint64_t>(length));
  parallel_for(rows.numel() / length, work, [&](int64_t begin, int64_t end) {
    const std::shared_ptr<FourierPlan> plan = FourierPlan::of_length(length);
    SmallVector<std::conditional_t<kIsReal, double, Complex>, 1> signal(length);
    SmallVector<Complex, 1> spectrum(length);
    for (int64_t row = begin; row < end; ++row) {
      Deadline::check();
      std::copy_n(rows.data<Stored>() + row * length, length, signal.data());
      plan->transform(signal.data(), spectrum.data());
      if constexpr (kIsReal) {
        // These are real, and a rounding error of either sign would turn the angle of one by 2 pi.
        spectrum[0].imag(0);
        if (length % 2 == 0) spectrum[length / 2].imag(0);
        for (int64_t k = length / 2 + 1; k < (inverse ? length : count); ++k)
          spectrum[k] = conj(spectrum[length - k]);
      }
      if (inverse) std::reverse(spectrum.begin() + 1, spectrum.end());
      if constexpr (std::is_same_v<Part, float>)
        drop_noise({spectrum.data(), static_cast<size_t>(inverse ? length : count)});
      auto* out = spectra.data<std::complex<Part>>() + row * count;
      for (int64_t k = 0; k < count; ++k) out[k] = std::complex<Part>(spectrum[k] * scale);
    }
  });
}

auto transform_for(DType dtype) {
  switch (dtype) {
    case DType::kFloat32: return transform_rows<float, float>;
    case DType::kFloat64: return transform_rows<double, double>;
    case DType::kComplex64: return transform_rows<std::complex<float>, float>;
    case DType::kComplex128: return transform_rows<std::complex<double>, double>;
    default: fail("Fourier transforms of {} tensors are not supported", to_string(dtype));
  }
}

}  // namespace

Tensor fourier_transform(const Tensor& rows, int64_t count, bool inverse, double scale) {
  const auto transform = transform_for(rows.dtype());
  const HostWork host({rows});
  Dims sizes(rows.sizes());
  const int64_t length = std::exchange(sizes.back(), count);
  const Tensor spectra = host.zeros(sizes, prims::complex_dtype(rows.dtype()));
  if (host.has_data() && rows.numel() > 0) {
    transform(prims::read_on_host(prims::detached(rows), "transform"), spectra, inverse, scale);
  }
  // The adjoint of a transform is the one in the other direction.
  const auto rule = [=, dtype = rows.dtype()](const Tensor& gradient, size_t, Span<Tensor>) {
    const Tensor whole = nn::constant_pad(gradient, {0, length - count}, 0);
    return prims::convert_element_type(fourier_transform(whole, length, !inverse, scale), dtype);
  };
  return prims::with_derivative(host.result(spectra, spectra.dtype()), {rows}, {rule});
}

}  // namespace rl::ops::fourier
