#include <complex>
#include <numbers>

#include "backends/kernel_properties.h"
#include "prims/complex.h"
#include "prims/fourier.h"

namespace rl::properties {
namespace {

using prims::Spectrum;
using Number = std::complex<double>;

/// The input's line at `position` of the other dimension, as the whole that it stands for.
std::vector<Number> whole_line(const Tensor& input, const prims::op::Fourier& transform,
                               int64_t position) {
  const Tensor line = prims::contiguous(prims::convert_element_type(
      ops::select(input, 1 - transform.dim, position), DType::kComplex128));
  std::vector<Number> numbers(line.data<Number>(), line.data<Number>() + line.numel());
  numbers.resize(transform.length);
  for (int64_t k = transform.inputs(); k < transform.length; ++k)
    numbers[k] = conj(numbers[transform.length - k]);
  return numbers;
}

Number by_definition(const std::vector<Number>& line, const prims::op::Fourier& transform,
                     int64_t k) {
  const double turn = (transform.is_inverse ? 2 : -2) * std::numbers::pi / double(line.size());
  Number sum = 0;
  for (size_t j = 0; j < line.size(); ++j)
    sum += line[j] * std::polar(transform.scale, turn * double(j * k % line.size()));
  return transform.spectrum == Spectrum::kReal ? sum.real() : sum;
}

Tensor any_input(Ints sizes, Spectrum spectrum, bool is_double) {
  const auto part = [&] { return is_double ? precise(any_tensor(sizes)) : any_tensor(sizes); };
  if (spectrum == Spectrum::kHalf || (spectrum == Spectrum::kWhole && one_in(3))) return part();
  const Tensor numbers = prims::make_complex(part(), part());
  return prims::copy(numbers, numbers.dtype(), one_in(2) ? Dims{sizes[1], 1} : Dims{1, sizes[0]});
}

TEST(FourierKernels, FollowTheDefinition) {
  check_property(150, [] {
    const int64_t length = one_in(2) ? awkward(2305) : between(1, 700);
    const auto spectrum = static_cast<Spectrum>(between(0, 2));
    const prims::op::Fourier transform{between(0, 1), length, spectrum, one_in(2), 0.5};
    const int64_t lines = one_in(3) ? 1 : awkward(33);
    Dims sizes{lines, lines};
    sizes[transform.dim] = one_in(4) ? between(1, transform.inputs()) : transform.inputs();
    const bool is_double = one_in(2);
    const Tensor input = any_input(sizes, spectrum, is_double);
    sizes[transform.dim] = transform.results();
    const Tensor result =
        prims::fourier(input, transform, one_in(2) ? Dims{sizes[1], 1} : Dims{1, sizes[0]});
    const double tolerance = 16 * (is_double ? 4 * DBL_EPSILON : FLT_EPSILON) * std::sqrt(length);
    for (const int64_t position : {between(0, lines - 1), lines - 1}) {
      const std::vector<Number> line = whole_line(input, transform, position);
      const Tensor ours = prims::contiguous(prims::convert_element_type(
          ops::select(result, 1 - transform.dim, position), DType::kComplex128));
      const int64_t last = transform.results() - 1;
      for (const int64_t k : {int64_t{0}, between(0, last), between(0, last), last / 2, last})
        RC_ASSERT(abs(ours.data<Number>()[k] - by_definition(line, transform, k)) <= tolerance);
    }
  });
}

}  // namespace
}  // namespace rl::properties
