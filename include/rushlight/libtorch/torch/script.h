#pragma once

// The part of libtorch that inference programs use, over rushlight. docs/libtorch.md lists it.
// Everything is defined in rushlight::libtorch, so libtorch itself can be in the same process.

#include <iostream>

#include "torch/rushlight/functions.h"
#include "torch/rushlight/module.h"

namespace torch {
using namespace rushlight::libtorch;
}
namespace at {
using namespace rushlight::libtorch;
}
namespace c10 {
using namespace rushlight::libtorch;
}
