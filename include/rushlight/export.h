#pragma once

/// Marks what the shared library exports. All else in it is hidden.
#if !defined(_WIN32)
#define RUSHLIGHT_API __attribute__((visibility("default")))
#elif defined(RUSHLIGHT_BUILDING)
#define RUSHLIGHT_API __declspec(dllexport)
#else
// Without dllimport, the same headers serve the static library too.
#define RUSHLIGHT_API
#endif
