#pragma once

#include <string_view>

namespace stand_in {

/// What a running kernel sees of its thread, and how it meets the others.
struct Thread {
  unsigned index;
  unsigned block;
  void (*synchronize)();
  unsigned long long (*shuffle)(unsigned mask, unsigned long long value, unsigned lane);
};

using Entry = void (*)(const Thread* thread, const void* parameter);

/// Runs each thread as a fiber, up to its next barrier or shuffle. Blocks, warps and lanes go from
/// last to first, so that a kernel cannot lean on the usual order.
void run_grid(Entry entry, const void* parameter, unsigned blocks, unsigned threads);

/// The text of a .cuh file in this folder.
std::string_view embedded_text(std::string_view name);

}  // namespace stand_in
