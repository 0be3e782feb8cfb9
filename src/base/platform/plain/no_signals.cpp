#include "base/platform/platform.h"

// For systems with neither signals nor fork.
namespace rl::platform {

void on_fork(void (*)(), void (*)(), void (*)()) {}

Signals hold_fatal_signals() { return 0; }

bool is_any_pending(Signals) { return false; }

void release_signals(Signals) {}

}  // namespace rl::platform
