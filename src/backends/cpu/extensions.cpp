#include "backends/cpu/extensions.h"

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

namespace rl::cpu {
namespace {

Extensions find_extensions() {
#if defined(__x86_64__)
  unsigned more = 0;
  unsigned features = 0;
  unsigned later = 0;
  unsigned unused = 0;
  __get_cpuid_count(7, 0, &more, &unused, &features, &unused);
  if (more >= 1) __get_cpuid_count(7, 1, &later, &unused, &unused, &unused);
  return {.byte_dots = (later & bit_AVXVNNI) != 0,
          .wide_byte_dots = (features & bit_AVX512VNNI) != 0,
          .wide_bfloat_dots = (later & bit_AVX512BF16) != 0};
#elif defined(__aarch64__)
  return {.byte_dots = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0};
#else
  return {};
#endif
}

}  // namespace

const Extensions& extensions() {
  static const Extensions found = find_extensions();
  return found;
}

}  // namespace rl::cpu
