#pragma once

#include "rushlight/tensor.h"

namespace rushlight {

/// A batch of sequences of different lengths, as `torch.nn.utils.rnn.PackedSequence`.
struct RUSHLIGHT_API PackedSequence {
  /// From a result.
  static PackedSequence from(const Value& value);
  /// As an argument.
  operator Value() const;

  /// Converts `data`, and the indices follow it to its device. If `data` stays the same tensor,
  /// they all do.
  PackedSequence to(std::optional<Device> device, std::optional<DType> dtype = {},
                    bool copy = false) const;
  PackedSequence to(DType dtype) const { return to({}, dtype); }
  PackedSequence cpu() const { return to(Device()); }
  PackedSequence cuda() const { return to(Device("cuda")); }

  Tensor data;
  /// Always on the CPU.
  Tensor batch_sizes;
  std::optional<Tensor> sorted_indices = {};
  std::optional<Tensor> unsorted_indices = {};
};

}  // namespace rushlight
