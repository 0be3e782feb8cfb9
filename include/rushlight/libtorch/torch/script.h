#pragma once

// The part of libtorch that inference programs use, over rushlight. docs/libtorch.md lists it.
// Everything is defined in rushlight::libtorch, so libtorch itself can be in the same process.

#if __cplusplus < 201703L
#error "This needs C++17 or later, as libtorch 2 does: compile with -std=c++17."
#endif
#if defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#error "This needs the C++11 string ABI, as libtorch 2.13 does: drop -D_GLIBCXX_USE_CXX11_ABI=0."
#endif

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

#include "torch/rushlight/cuda.h"
#include "torch/rushlight/custom_function.h"
#include "torch/rushlight/dispatcher.h"
#include "torch/rushlight/kernels.h"
#include "torch/rushlight/layers.h"
#include "torch/rushlight/library.h"
#include "torch/rushlight/module.h"
#include "torch/rushlight/profiler.h"
#include "torch/rushlight/rnn.h"
#include "torch/rushlight/serialize.h"
#include "torch/rushlight/settings.h"
#include "torch/rushlight/short_floats.h"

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
// In the other two, that is the name of an operator.
using std::complex;
}  // namespace c10
namespace caffe2 {
using rushlight::libtorch::TypeMeta;
namespace serialize {
using rushlight::libtorch::serialize::PyTorchStreamReader;
}
}  // namespace caffe2
