#include "ops/special/approximations.h"

#include <cmath>
#include <numbers>

#include "ops/aten/pointwise.h"

// Polynomials begin with their constant term. Those in tables are weighted least-squares fits.
namespace rl::ops::special {
namespace {

using std::numbers::pi;

bool is_precise(Term x) { return x.dtype() == DType::kFloat64; }

Term horner(Term x, Span<double> coefficients) {
  Term total = x.constant(coefficients.back());
  for (size_t i = coefficients.size() - 1; i-- > 0;) total = total * x + coefficients[i];
  return total;
}

Term ratio(Term x, Span<double> above, Span<double> below) {
  const Term top = horner(x, above);
  return top / horner(x, below);
}

/// Pi times what x has beyond the nearest whole number.
Term reduced_angle(Term x) { return (x - apply(ScalarOp::kRound, x)) * pi; }

/// erfinv(x) / x, for w = -ln(1 - x^2) up to 6.25.
Term central_erfinv(Term w) {
  if (!is_precise(w)) {
    return ratio(w, {0.886226938, 0.333286461, 0.0632197291, 7.55402301e-3, 5.0299176e-4},
                 {1, 0.11427461, 0.0283839399, 2.24454256e-3, 4.942983e-5});
  }
  return ratio(w,
               {0.88622692545275801, 0.3041679772370475, 0.076921662310978217, 0.013741550223717015,
                1.7930880729378021e-3, 1.7437807390871941e-4, 1.1914831840107828e-5,
                4.7140079508366731e-7, 2.3559734249658596e-9, -5.2450453426225595e-10},
               {1, 0.081417421012717006, 0.052449733323104122, 3.3482161282818513e-3,
                8.2220195470829328e-4, 3.5245220339451614e-5, 3.3409693240809955e-6,
                4.6452364043006155e-8, -1.9264578133583237e-9, -4.0190579331613485e-11});
}

/// erfinv(x) beyond that, for t = sqrt(-ln(1 - x)) - 2.5.
Term outer_erfinv(Term t) {
  if (!is_precise(t)) {
    return ratio(t, {2.19254598, 2.68107731, 1.14909575, 0.196507635, 0.0105446394},
                 {1, 0.745295404, 0.170317703, 0.010542801});
  }
  return ratio(
      t,
      {2.1925459218119159, 4.7866241157344102, 4.4690601425465069, 2.3194061547213818,
       0.72789450103704368, 0.14086325794527699, 0.016477659872507847, 1.1033026517307658e-3,
       3.8448173440593129e-5, 5.9167680183220392e-7, 2.8135589207563841e-9},
      {1, 1.7056155819668293, 1.2259526548364181, 0.47672391015409474, 0.10744611708135816,
       0.014022738238896158, 1.0123196224584277e-3, 3.6996064709777334e-5, 5.8464660135566559e-7,
       2.8135549859310004e-9});
}

/// `gap` is 1 - |x|, which may be known better than x is.
Term erfinv_with(Term x, Term gap) {
  const Term is_central = gap > 0x1p-10;
  const Term w = -log(select(is_central, gap * (2 - gap), gap));
  const Term outer = select(equal(gap, 0), w, outer_erfinv(sqrt(w) - 2.5));
  return select(is_central, central_erfinv(w) * x, apply(ScalarOp::kCopySign, outer, x));
}

}  // namespace

Term lgamma_of(Term given) {
  // In float64, since the terms cancel for a negative x.
  const Term x = given.to(DType::kFloat64);
  const Term size = abs(x);
  const Term logarithm = log(size);
  const Term is_small = size < 1;
  const Term t = select(is_small, size, size - 1);
  // lgamma(1 + t) up to t = 7, with its two zeros as factors. Adding zero makes them positive.
  const Term shifted =
      ratio(t,
            {0.57721566490153286, 1.8983017342186907, 2.4964464703398844, 1.6871422991502035,
             0.62861238050524192, 0.12934334709362772, 0.014030428169916379, 7.2409997799017962e-4,
             1.4499110319409239e-5, 6.8819069078980294e-8},
            {1, 3.7136086788409298, 5.6335612715461739, 4.515999084949484, 2.0718236526884487,
             0.55262467574795721, 0.083669362537584378, 6.7538387079036229e-3,
             2.5833556863423713e-4, 3.7243725102398526e-6, 1.1432025098860586e-8}) *
          t * (t - 1) +
      0;
  const Term inverse = 1 / size;
  const Term rest =
      horner(inverse * inverse, {0.083333333333316916, -2.777777756574161e-3, 7.9364311034349062e-4,
                                 -5.9409563039769986e-4, 7.6634637206904595e-4}) *
          inverse +
      (std::log(2 * pi) - 1) / 2;
  const Term stirling = (size - 0.5) * (logarithm - 1) + rest;
  const Term direct = select(is_small, shifted - logarithm, select(size < 8, shifted, stirling));
  const Term reflected = -log(abs(apply(ScalarOp::kSin, reduced_angle(x))) * std::numbers::inv_pi) -
                         logarithm - direct;
  // From here on all numbers are whole, and so the negative ones are poles.
  return select(x < 0, select(x < -0x1p52, x.constant(HUGE_VAL), reflected), direct);
}

Term digamma_of(Term given) {
  const Term x = given.to(DType::kFloat64);
  const Term next = abs(x) + 1;
  const Term u = 1 / next;
  const Term at_next =
      ratio(u,
            {-0.50000000000002499, -2.5091856801847809, -6.8114597153810717, -10.642005413637682,
             -10.290518675443511, -5.8638342867306215, -1.8020883524346556, -0.21037957404964935},
            {1, 4.8517046937126523, 12.814301981148292, 19.16496051976785, 17.46773854448169,
             9.0220202638348594, 2.3813583430303718, 0.22202632879536512, -3.0030927833062115e-4}) *
          u +
      log(next);
  const Term angle = reduced_angle(x);
  const Term period =
      select(equal(angle, 0), x.constant(NAN), apply(ScalarOp::kTan, angle) * std::numbers::inv_pi);
  return at_next - 1 / select(x < 0, period, x);
}

Term erfinv_of(Term x) { return erfinv_with(x, 1 - abs(x)); }

Term ndtri_of(Term p) {
  const Term x = p * 2 - 1;
  return erfinv_with(x, minimum(p, 1 - p) * 2) * std::numbers::sqrt2;
}

/// The power series near zero, and the asymptotic one beyond (DLMF 10.25.2 and 10.40.1).
Term bessel_i_of(Term x, int order, bool is_scaled) {
  const bool precise = is_precise(x);
  SmallVector<double, 40> rising{order == 0 ? 1 : 0.5};
  for (int k = 1; k < (precise ? 36 : 17); ++k) rising.push_back(rising.back() / (k * (k + order)));
  SmallVector<double, 40> fading{1 / std::sqrt(2 * pi)};
  for (int k = 1; k < (precise ? 27 : 11); ++k)
    fading.push_back(fading.back() * ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k));
  const Term size = abs(x);
  const Term is_near = size < (precise ? 19 : 9);
  const Term series = horner(x * x * 0.25, rising);
  const Term near = order == 0 ? series : series * size;
  const Term root = sqrt(size);
  const Term far = horner(1 / size, fading) / root;
  const Term value =
      is_scaled ? select(is_near, exp(-size) * near, far) : select(is_near, near, exp(size) * far);
  return order == 0 ? value : select(x < 0, -value, value);
}

}  // namespace rl::ops::special
