#pragma once

#include "plan/graph.h"

// Rough times of the CPU's kernels, in nanoseconds, for choosing between layouts.
namespace rl::plan {

/// Of a loop, a reduction or a matrix product whose views have these strides. It leaves out what
/// no layout changes.
double estimate(const Step& step, Span<Dims> strides);

/// Of a copy between rows of this width and planes.
double estimate_transposition(int64_t rows, int64_t width, DType dtype);

}  // namespace rl::plan
