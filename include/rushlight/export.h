#pragma once

/// Marks what the shared library exports. All else in it is hidden.
#define RUSHLIGHT_API __attribute__((visibility("default")))
