#pragma once

namespace rl::platform {

/// What this processor has beyond its baseline, and the system lets a program use.
struct Processor {
  /// With FMA and BMI2.
  bool avx2 = false;
  /// F, VL, DQ and BW.
  bool avx512 = false;
  /// AVX-VNNI, or Arm's.
  bool byte_dots = false;
  bool wide_byte_dots = false;
  bool wide_bfloat_dots = false;
};

const Processor& processor();

/// For each turn of a loop that waits for another thread.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace rl::platform
