#include <gtest/gtest.h>

#include <cstdlib>

#include "backends/cpu/cpu_backend.h"

int main(int argc, char** argv) {
  // Property tests are seeded, unless the caller has chosen otherwise.
  setenv("RC_PARAMS", "seed=1", 0);
  testing::InitGoogleTest(&argc, argv);
  rl::cpu::install();
  return RUN_ALL_TESTS();
}
