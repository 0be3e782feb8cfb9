#pragma once

#include "torch/rushlight/functions.h"

namespace rushlight::libtorch::nn::utils::rnn {

using libtorch::pad_sequence;

class PackedSequence {
 public:
  explicit PackedSequence(Tensor data, Tensor batch_sizes, Tensor sorted_indices = {},
                          Tensor unsorted_indices = {})
      : data_(std::move(data)),
        batch_sizes_(std::move(batch_sizes)),
        sorted_(std::move(sorted_indices)),
        unsorted_(unsorted_indices.defined() || !sorted_.defined() ? std::move(unsorted_indices)
                                                                   : sorted_.argsort()) {}

  const Tensor& data() const { return data_; }
  const Tensor& batch_sizes() const { return batch_sizes_; }
  const Tensor& sorted_indices() const { return sorted_; }
  const Tensor& unsorted_indices() const { return unsorted_; }

 private:
  Tensor data_;
  Tensor batch_sizes_;
  Tensor sorted_;
  Tensor unsorted_;
};

inline PackedSequence pack_padded_sequence(Tensor input, Tensor lengths, bool batch_first = false,
                                           bool enforce_sorted = true) {
  lengths = lengths.to(kLong);
  Tensor order;
  if (!enforce_sorted) {
    std::tie(lengths, order) = lengths.sort(-1, true);
    order = order.to(input.device());
    input = input.index_select(batch_first ? 0 : 1, order);
  }
  auto [data, batch_sizes] = _pack_padded_sequence(input, lengths, batch_first);
  return PackedSequence(std::move(data), std::move(batch_sizes), std::move(order));
}

inline std::tuple<Tensor, Tensor> pad_packed_sequence(const PackedSequence& sequence,
                                                      bool batch_first = false,
                                                      double padding_value = 0,
                                                      optional<int64_t> total_length = {}) {
  const int64_t longest = sequence.batch_sizes().size(0);
  TORCH_CHECK(total_length.value_or(longest) >= longest, "the longest sequence has ", longest,
              " steps, which is more than total_length");
  const auto [padded, lengths] =
      _pad_packed_sequence(sequence.data(), sequence.batch_sizes(), batch_first, padding_value,
                           total_length.value_or(longest));
  const Tensor& order = sequence.unsorted_indices();
  if (!order.defined()) return {padded, lengths};
  return {padded.index_select(batch_first ? 0 : 1, order), lengths.index_select(0, order.cpu())};
}

}  // namespace rushlight::libtorch::nn::utils::rnn
