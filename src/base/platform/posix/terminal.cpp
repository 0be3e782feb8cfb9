#include <unistd.h>

#include "base/platform/platform.h"

namespace rl::platform {

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace rl::platform
