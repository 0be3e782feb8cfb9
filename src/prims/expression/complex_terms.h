#pragma once

#include "prims/expression/expression.h"

// The scalar primitives on complex numbers, as formulas over their parts.
namespace rl::prims {

struct ComplexTerm {
  Term real;
  Term imag;
};

/// The length of (a, b), with no overflow on the way, and a gradient of zero at the origin.
Term hypotenuse(Term a, Term b);

/// Branch cuts, and the side of one that a signed zero lies on, are those of C.
ComplexTerm complex_function(ScalarOp op, const ComplexTerm& z);
ComplexTerm complex_function(ScalarOp op, const ComplexTerm& a, const ComplexTerm& b);
ComplexTerm select_parts(Term condition, const ComplexTerm& if_true, const ComplexTerm& if_false);

}  // namespace rl::prims
