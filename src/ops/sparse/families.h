#pragma once

#include "ops/registry.h"

// `operators` takes those that exist for sparse tensors. `forms` takes what a dense operator does
// when it is given one: under its full name, or "aten::name.*" for every overload, and with the
// dense operator as the `functional` of a boxed form.
namespace rl::ops::sparse {

void declare_construction(Registry& operators);
void declare_conversions(Registry& operators);
void declare_accessors(Registry& operators);
void declare_products(Registry& operators);
void declare_reductions(Registry& operators);

void add_arithmetic_forms(Registry& forms);
void add_product_forms(Registry& forms);
void add_rearranging_forms(Registry& forms);
void add_reduction_forms(Registry& forms);

inline void declare_sparse(Registry& operators) {
  declare_construction(operators);
  declare_conversions(operators);
  declare_accessors(operators);
  declare_products(operators);
  declare_reductions(operators);
}

}  // namespace rl::ops::sparse
