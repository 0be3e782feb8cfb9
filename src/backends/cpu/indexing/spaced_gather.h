#pragma once

#include <optional>

#include "backends/cpu/backend.h"

namespace rl::cpu {

/// A gather each of whose indices varies along one axis. Where their values prove evenly spaced, as
/// those of a flip are, it is a copy with strides of either sign.
class SpacedGather {
 public:
  /// Nothing if the gather has another form, or is too small to gain.
  static std::optional<SpacedGather> of(const op::Gather& gather, Operands inputs,
                                        const Tensor& result);

  /// False, with nothing written, unless the indices are evenly spaced and within bounds.
  bool try_copy(Addresses operands) const;

 private:
  struct Index {
    size_t axis;
    int64_t count;
    int64_t stride;
    /// Of the dimension that it addresses.
    int64_t source_size;
    int64_t source_stride;
  };

  DType dtype_{};
  Dims sizes_;
  Dims result_strides_;
  /// Without the indices' share.
  Dims source_strides_;
  SmallVector<Index, 2> indices_;
};

}  // namespace rl::cpu
