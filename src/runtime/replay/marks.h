#pragma once

#include <vector>

#include "runtime/vm/program.h"

namespace rl::runtime {

/// What an instruction means for the work that has been recorded before it.
enum class Mark : uint8_t {
  kPlain,
  /// It may change something that outlives the call. Unless that is being followed, the work must
  /// be done first, since it could fail.
  kEffect,
  /// It ends a stretch, and its operators run at once.
  kBarrier,
};

/// One for each instruction.
std::vector<Mark> marks_of(const vm::Program& program);

}  // namespace rl::runtime
