#pragma once

#include "backends/cpu/linalg/matrix.h"

namespace rl::cpu::linalg {

/// The reflections of prims::linalg::Reflections.
template <typename T>
struct Householder {
  /// Returns the tau of the reflection whose adjoint takes `x` to a real multiple of the first
  /// axis. That number replaces x[0], and the tail of v the rest.
  static T make(T* x, int64_t count);
  static void factor(const Matrix<T>& a, T* taus);
  /// Multiplies `c` by Q, or by its adjoint. There is a reflection for each column of `packed`.
  /// With `is_triangular`, `c` is zero below its diagonal, which saves work for Q itself.
  static void apply(const Matrix<T>& packed, const T* taus, bool is_adjoint, const Matrix<T>& c,
                    bool is_triangular = false);
};

}  // namespace rl::cpu::linalg
