#pragma once

#include "backends/kernel_properties.h"
#include "prims/fused.h"

// For the kernels that are built on products.
namespace rl::properties {

namespace fused = prims::fused;
using prims::Term;

/// Bounds the multiply-adds of a case, and leaves room for several threads.
inline constexpr int64_t kMostWork = 4 * kParallelWork;

/// A residual and an activation, either of which may be absent. No activation has a slope above 2.
class AnyEpilogue {
 public:
  explicit AnyEpilogue(Ints sizes) : activation_(between(0, 3)) {
    if (one_in(2)) residual_ = any_tensor(sizes);
    expression_.finish(activate(expression_.input(0, DType::kFloat32)));
  }

  fused::Epilogue for_kernel() const {
    return {residual_, activation_ == 0 ? nullptr : &expression_};
  }
  Tensor apply(const Tensor& product) const {
    if (!residual_.defined()) return prims::map([&](Term x) { return activate(x); }, product);
    return prims::map([&](Term x, Term r) { return activate(x + r); }, product, precise(residual_));
  }

 private:
  Term activate(Term x) const {
    if (activation_ == 1) return maximum(x, 0);
    if (activation_ == 2) return minimum(maximum(x, -1), 2);
    return activation_ == 3 ? x * prims::apply(prims::ScalarOp::kSigmoid, x) : x;
  }

  int64_t activation_;
  Tensor residual_;
  prims::Expression expression_;
};

/// Of a sum of `terms` products of numbers up to 1, with a bias and a residual.
inline double sum_magnitude(int64_t terms) { return 2 * static_cast<double>(terms + 2); }

/// As after a ReLU, with about `share` of the elements zero.
inline Tensor with_zeros(const Tensor& tensor, double share) {
  return prims::map([&](Term x) { return maximum(x - (2 * share - 1), 0) * 0.5; }, tensor);
}

inline Tensor constant(Tensor tensor) {
  tensor.storage().mark_constant();
  return tensor;
}

}  // namespace rl::properties
