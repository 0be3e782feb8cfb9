#pragma once

#include "ops/sparse/entries.h"

namespace rl::ops::sparse {

/// A dense tensor is returned as it is.
Tensor to_dense(const Tensor& self);
/// As Python prints it, on any device.
std::string printed(const Tensor& sparse);
Entries in_layout(const Entries& entries, SparseLayout layout);

/// Gives `self`, sparse or dense, the contents of a fresh `result` with its sizes and dtype.
void write_in_place(const Tensor& self, const Tensor& result);

/// Adds the entries to a dense tensor of the same sizes and dtype.
void add_entries(const Tensor& dense, const Entries& entries);
/// The elements of `dense`, broadcast to `sizes`, at each entry of the pattern.
Tensor elements_at(const Tensor& dense, const Pattern& pattern, Ints sizes);
/// The values of a sparse tensor at each entry of the pattern, and zeros where it has none.
Tensor values_at(const Entries& source, const Pattern& pattern);

struct SharedEntries {
  Entries entries;
  /// Their numbers in the pattern.
  Tensor numbers;
};

/// The same, but only where it has one.
SharedEntries shared_entries(const Pattern& pattern, const Entries& source);

}  // namespace rl::ops::sparse
