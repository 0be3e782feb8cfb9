#include <gtest/gtest.h>

#include <cstdlib>

#include "backends/cpu/cpu_backend.h"
#include "backends/cpu/kernels.h"

namespace rl::cpu::wide {
extern const Kernels kKernels;
}

int main(int argc, char** argv) {
  // Property tests are seeded, unless the caller has chosen otherwise.
  setenv("RC_PARAMS", "seed=1", 0);
  testing::InitGoogleTest(&argc, argv);
  rl::cpu::install();
  if (argc > 1 && std::string_view(argv[1]) == "--wide-vectors") {
    rl::cpu::use_kernels(rl::cpu::wide::kKernels);
  }
  return RUN_ALL_TESTS();
}
