#pragma once

namespace rl::platform {

/// Whether the C library's complex functions hold far from the origin. Those of MinGW-w64 and of
/// Emscripten overflow or cancel there.
#if defined(_WIN32) || defined(__EMSCRIPTEN__)
inline constexpr bool kHasSoundComplexMath = false;
#else
inline constexpr bool kHasSoundComplexMath = true;
#endif

}  // namespace rl::platform
