#pragma once

#include "tensor/pattern.h"

// In PyTorch a sparse tensor shares memory with the index tensors that it was built from or has
// handed out. Here its pattern is a checked copy of them, so a write to one must be noticed.
namespace rl {

/// Notes that the program can reach the indices of `sparse` as these, unless it already can as
/// others. Gives those that count.
IndexTensors share_indices(const Tensor& sparse, IndexTensors indices);
/// Empty if the program can reach none.
IndexTensors shared_indices(const Tensor& sparse);

/// False if they no longer say what the pattern does. True for a dense tensor.
/// `finish_writes` is called before any that were written are read.
bool indices_are_intact(const Tensor& tensor, void (*finish_writes)() = nullptr);
void check_indices_intact(const Tensor& tensor, void (*finish_writes)() = nullptr);

}  // namespace rl
