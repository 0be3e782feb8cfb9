#pragma once

// The part of libtorch that inference programs use, over rushlight. docs/libtorch.md lists it.
// Everything is defined in rushlight::libtorch, so libtorch itself can be in the same process.

// Programs count on libtorch to bring these.
#include <cassert>
#include <chrono>
#include <climits>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <list>
#include <numeric>
#include <queue>
#include <random>
#include <set>
#include <thread>
#include <unordered_set>

#include "torch/rushlight/functional.h"
#include "torch/rushlight/module.h"
#include "torch/rushlight/profiler.h"
#include "torch/rushlight/serialize.h"
#include "torch/rushlight/settings.h"

// That of the PyTorch whose results rushlight gives.
#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 13
#define TORCH_VERSION_PATCH 0
#define TORCH_VERSION "2.13.0"

namespace torch {
using namespace rushlight::libtorch;
}
namespace at {
using namespace rushlight::libtorch;
}
namespace c10 {
using namespace rushlight::libtorch;
}
namespace caffe2 {
using rushlight::libtorch::TypeMeta;
}
