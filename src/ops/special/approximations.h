#pragma once

#include "prims/expression/expression.h"

// Special functions as expressions, good to a few units in the last place.
namespace rl::ops::special {

prims::Term lgamma_of(prims::Term x);
prims::Term digamma_of(prims::Term x);
prims::Term erfinv_of(prims::Term x);
/// The inverse of the normal distribution function.
prims::Term ndtri_of(prims::Term p);
/// The modified Bessel function of order 0 or 1. Scaled, it is divided by exp(|x|).
prims::Term bessel_i_of(prims::Term x, int order, bool is_scaled);

}  // namespace rl::ops::special
