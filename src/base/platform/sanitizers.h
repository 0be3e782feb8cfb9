#pragma once

namespace rl::platform {

#ifdef RL_SANITIZE
inline constexpr bool kChecksAddresses = true;
#else
inline constexpr bool kChecksAddresses = false;
#endif

}  // namespace rl::platform
