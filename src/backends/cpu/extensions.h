#pragma once

namespace rl::cpu {

/// The dot-product instructions that this processor has, beyond its instruction set.
struct Extensions {
  /// AVX-VNNI, or Arm's.
  bool byte_dots = false;
  bool wide_byte_dots = false;
  bool wide_bfloat_dots = false;
};

const Extensions& extensions();

}  // namespace rl::cpu
