#include <cmath>

#include "base/platform/processor.h"

// These take the place of MinGW-w64's own functions, also for the rest of its library. Its sine and
// cosine know too few digits of pi for large angles, its whole powers round at each squaring, its
// fma rounds more than once, and its gamma is NaN where it should overflow or vanish.

// The import library offers Windows' functions under these names only.
extern "C" double (*__imp_sin)(double);
extern "C" double (*__imp_cos)(double);
extern "C" double (*__imp_pow)(double, double);

namespace {

[[gnu::target("fma")]] float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
[[gnu::target("fma")]] double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }

template <typename Real>
Real multiply_add(Real a, Real b, Real c) {
  if (rl::platform::processor().avx2) return fused(a, b, c);
  return static_cast<Real>(static_cast<long double>(a) * b + c);
}

}  // namespace

extern "C" {

double sin(double angle) { return __imp_sin(angle); }
double cos(double angle) { return __imp_cos(angle); }

void sincos(double angle, double* sine, double* cosine) {
  *sine = __imp_sin(angle);
  *cosine = __imp_cos(angle);
}

void sincosf(float angle, float* sine, float* cosine) {
  *sine = static_cast<float>(__imp_sin(angle));
  *cosine = static_cast<float>(__imp_cos(angle));
}

double pow(double base, double exponent) { return __imp_pow(base, exponent); }

double fma(double a, double b, double c) { return multiply_add(a, b, c); }
float fmaf(float a, float b, float c) { return multiply_add(a, b, c); }

double tgamma(double x) {
  // An even number, beyond which no double holds the value. An even shift keeps signs and poles.
  constexpr double kFar = 400;
  return static_cast<double>(tgammal(x > kFar ? kFar : x < -kFar ? fmod(x, 2) - kFar : x));
}
}
