#include "base/platform/processor.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "base/platform/platform.h"

namespace rl::platform {
namespace {

#if defined(__x86_64__)
struct Leaf {
  Leaf(unsigned number, unsigned part) { __get_cpuid_count(number, part, &a, &b, &c, &d); }

  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
};

bool has_all(unsigned word, unsigned bits) { return (word & bits) == bits; }

/// By hand, since clang-cl does not link what __builtin_cpu_supports needs.
Processor examine() {
  const Leaf basic(1, 0);
  if (!has_all(basic.c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C)) return {};
  // The registers that the system saves when it switches threads.
  constexpr unsigned kYmm = 0x6;
  constexpr unsigned kZmm = 0xE6;
  unsigned saved = 0;
  asm("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  const Leaf more(7, 0);
  if (!has_all(saved, kYmm) || !has_all(more.b, bit_AVX2 | bit_BMI2)) return {};
  const unsigned later = more.a >= 1 ? Leaf(7, 1).a : 0;
  return {.avx2 = true,
          .avx512 = has_all(saved, kZmm) &&
                    has_all(more.b, bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW),
          .byte_dots = has_all(later, bit_AVXVNNI),
          .wide_byte_dots = has_all(more.c, bit_AVX512VNNI),
          .wide_bfloat_dots = has_all(later, bit_AVX512BF16)};
}
#else
Processor examine() { return {.byte_dots = has_arm_byte_dots()}; }
#endif

}  // namespace

const Processor& processor() {
  static const Processor found = examine();
  return found;
}

}  // namespace rl::platform
