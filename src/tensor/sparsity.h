#pragma once

#include <atomic>

#include "tensor/tensor.h"

// Telling sparse tensors from dense ones. tensor/pattern.h says what they hold.
namespace rl {

namespace detail {
inline constinit std::atomic<int64_t> live_patterns{0};
bool has_pattern(const Tensor& tensor);
}  // namespace detail

/// While the process has none, no call need look for them.
inline bool sparse_tensors_exist() {
  return detail::live_patterns.load(std::memory_order_relaxed) != 0;
}

inline bool is_sparse(const Tensor& tensor) {
  return tensor.defined() && tensor.state().encoding && detail::has_pattern(tensor);
}

/// Throws for a sparse tensor. `user` is what cannot take one.
void check_not_sparse(const Tensor& tensor, std::string_view user);

}  // namespace rl
