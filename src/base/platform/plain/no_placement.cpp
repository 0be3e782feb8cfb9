#include "base/platform/platform.h"

// For systems where a new thread does not take its creator's mask, and the scheduler is left to
// place it.
namespace rl::platform {

void run_on_any_allowed_core() {}

int current_core() { return -1; }

void move_off_core(int) {}

}  // namespace rl::platform
