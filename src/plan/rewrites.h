#pragma once

#include "plan/graph.h"

// The rewrites of a primitive graph, each in the file of its name. None changes a bit of a result.
namespace rl::plan {

/// Removes the steps whose results nothing reads, unless they could fail or draw random numbers.
void drop_dead_steps(Graph& graph);

/// Gives temporaries the strides that suit their kernels: channels-last from a convolution on, and
/// contiguous before a kernel that works by rows.
void choose_layouts(Graph& graph);

/// Computes a loop inside the loop that reads it, and gives a product the bias, residual and
/// activation that follow it.
void fuse_steps(Graph& graph);

/// Does on 8-bit codes what is done to their floats between two conversions.
void stay_on_codes(Graph& graph);

/// Lets a temporary lie in the one that it would be copied to the start of, so that a chain of
/// concatenations only writes what each adds.
void grow_in_place(Graph& graph);

/// On the CPU, joins a depthwise convolution or a max pooling over large images with the layers
/// around it.
void chain_convolutions(Graph& graph);

/// On the CPU, has steps over many short rows work on planes, with a row in each lane of a vector.
/// It comes last, since planes have gaps between them.
void put_rows_in_lanes(Graph& graph);

}  // namespace rl::plan
