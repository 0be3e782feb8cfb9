#include "backends/cpu/fourier/fourier_tables.h"

#include <bit>
#include <numbers>

#include "base/pacer.h"

namespace rl::cpu {

// The two tables cover the first eighth of a turn, in steps of 1 / order of a quarter.
RootsOfUnity::RootsOfUnity(int64_t order)
    : order_(order), shift_(static_cast<int>(std::bit_width(static_cast<uint64_t>(order)) / 2)) {
  const auto at = [&](int64_t steps) {
    return std::polar(1.0, std::numbers::pi / 2 * (double(steps) / double(order)));
  };
  const int64_t stride = int64_t{1} << shift_;
  for (int64_t steps = 0; steps < stride; ++steps) fine_.push_back(at(steps));
  for (int64_t steps = 0; steps <= order / 2; steps += stride) coarse_.push_back(at(steps));
}

std::complex<double> RootsOfUnity::operator()(int64_t power) const {
  int64_t steps = 4 * power;
  int quarters = 0;
  for (; steps >= order_; steps -= order_) ++quarters;
  const bool is_steep = 2 * steps > order_;
  if (is_steep) steps = order_ - steps;
  const std::complex<double> root = coarse_[steps >> shift_] * fine_[steps & (fine_.size() - 1)];
  const double cosine = is_steep ? root.imag() : root.real();
  const double sine = is_steep ? root.real() : root.imag();
  switch (quarters) {
    case 0: return {cosine, -sine};
    case 1: return {-sine, -cosine};
    case 2: return {-cosine, sine};
    default: return {sine, cosine};
  }
}

template <typename T>
Fold<T> fold_for(const FourierLine& line, Region& region) {
  const bool comes_last = line.real == RealEnd::kInput;
  Fold<T> fold{line.points()};
  // With a real end, the inverse is the forward transform but for a conjugation at the other.
  (comes_last ? fold.sign_after : fold.sign_before) = line.is_inverse ? -1 : 1;
  if (!line.folds()) return fold;
  fold.weight = comes_last ? 0.5 : 1;
  const std::complex<double> turn(0, comes_last ? -0.5 : 1);
  const RootsOfUnity roots(line.length);
  T* const twiddles = region.array<T>(2 * (fold.points / 2 + 1)).data();
  Pacer pacer;
  for (int64_t k = 0; k <= fold.points / 2; ++k, pacer.count())
    put_number(roots(k) * turn, twiddles, k);
  fold.twiddles = twiddles;
  return fold;
}

template <typename T>
void fill_chirp(int64_t points, int64_t padded, bool is_inverse, T* chirp, T* filter) {
  const RootsOfUnity roots(2 * points);
  std::fill_n(filter, 2 * padded, T{0});
  Pacer pacer;
  for (int64_t k = 0, square = 0; k < points; ++k, pacer.count()) {
    const std::complex<double> root = is_inverse ? conj(roots(square)) : roots(square);
    put_number(root, chirp, k);
    put_number(conj(root), filter, k);
    put_number(conj(root), filter, k == 0 ? 0 : padded - k);
    square += 2 * k + 1;
    if (square >= 2 * points) square -= 2 * points;
  }
}

template Fold<float> fold_for(const FourierLine&, Region&);
template Fold<double> fold_for(const FourierLine&, Region&);
template void fill_chirp(int64_t, int64_t, bool, float*, float*);
template void fill_chirp(int64_t, int64_t, bool, double*, double*);

}  // namespace rl::cpu
