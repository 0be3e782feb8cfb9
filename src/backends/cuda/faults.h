#pragma once

#include "backends/cuda/gpu.h"

// A kernel that meets a bad index or divisor does not trap, which would end the context. It skips
// that element, and leaves a record in host memory for the thread that launched it.
namespace rl::cuda {

/// This thread's record, at an address that every GPU can write.
void* fault_record(Gpu& gpu);
/// Throws the record's error, if it has one. The work that could write it must be done.
void check_faults();
/// The same, and clears the record.
void take_faults();

}  // namespace rl::cuda
