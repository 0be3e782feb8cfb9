#pragma once

#include "backends/cpu/products/product.h"

namespace rl::cpu {

/// That of a linear layer or a convolution, but for its addresses.
class Epilogue {
 public:
  /// `inputs` are the operation's. The sums have its compute type, and the dense `strides`.
  Epilogue(prims::Formula activation, Operands inputs, Ints strides, Region& region);

  /// For the length of a run.
  struct Bound {
    Bound(const Epilogue& epilogue, Addresses operands);

    Staged bias;
    Staged residual;
    Ending ending;
  };

 private:
  Staging bias_;
  Staging residual_;
  Ending ending_;
};

}  // namespace rl::cpu
