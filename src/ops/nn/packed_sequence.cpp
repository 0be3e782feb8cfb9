#include "ops/nn/packed_sequence.h"

#include <algorithm>

#include "base/checked.h"
#include "base/pooled.h"
#include "base/text.h"
#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "ops/host_operand.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/memory.h"

namespace rl::ops::nn {
namespace {

/// Lengths or batch sizes.
PooledVector<int64_t> read_counts(const Tensor& counts, std::string_view what) {
  RL_CHECK(counts.dim() == 1 && counts_as_on_cpu(counts) && counts.dtype() == DType::kInt64,
           "{} must be a 1D int64 tensor on the cpu, but got {}", what, describe(counts));
  PooledVector<int64_t> values = prims::to_ints(counts);
  RL_CHECK(!values.empty() && *std::min_element(values.begin(), values.end()) > 0,
           "there must be some {}, and each must be greater than 0", what);
  return values;
}

/// Turns decreasing lengths into batch sizes, and the reverse: element i counts those above i.
Tensor conjugate_partition(Ints counts) {
  size_t above = counts.size();
  return tabulate(counts[0], kCpu, [&](int64_t level) {
    while (counts[above - 1] <= level) --above;
    return static_cast<int64_t>(above);
  });
}

/// Calls `visit(first step, steps, batch size)` for each run of equal batch sizes.
void for_each_run(Ints batch_sizes, FunctionRef<void(int64_t, int64_t, int64_t)> visit) {
  for (size_t first = 0, end = 0; first < batch_sizes.size(); first = end) {
    while (end < batch_sizes.size() && batch_sizes[end] == batch_sizes[first]) ++end;
    visit(first, end - first, batch_sizes[first]);
  }
}

std::tuple<Tensor, Tensor> pack_padded_sequence(const Tensor& input, const Tensor& given_lengths,
                                                bool batch_first) {
  const PooledVector<int64_t> lengths = read_counts(given_lengths, "lengths");
  RL_CHECK(input.dim() >= 2 && input.numel() > 0,
           "packing needs a tensor with elements and at least 2 dimensions, but got {}",
           describe(input));
  const Tensor padded = batch_first ? transpose(input, 0, 1) : input;
  RL_CHECK(given_lengths.numel() == padded.size(1),
           "expected {} lengths, one for each sequence, but got {}", padded.size(1),
           lengths.size());
  RL_CHECK(std::is_sorted(lengths.begin(), lengths.end(), std::greater()),
           "lengths must be sorted in decreasing order, unless enforce_sorted is False");
  RL_CHECK(lengths[0] <= padded.size(0), "the length {} is greater than the {} steps of the input",
           lengths[0], padded.size(0));
  Tensor batch_sizes = conjugate_partition(lengths);
  Tensors runs;
  for_each_run(prims::to_ints(batch_sizes), [&](int64_t first, int64_t steps, int64_t batch) {
    runs.push_back(flatten(narrow(narrow(padded, 0, first, steps), 1, 0, batch), 0, 1));
  });
  return {finished(cat(runs), input.dtype()), batch_sizes};
}

std::tuple<Tensor, Tensor> pad_packed_sequence(const Tensor& data, const Tensor& given_batch_sizes,
                                               bool batch_first, const Scalar& padding,
                                               int64_t total_length) {
  const PooledVector<int64_t> batch_sizes = read_batch_sizes(given_batch_sizes, data);
  const int64_t longest = given_batch_sizes.numel();
  RL_CHECK(total_length <= 0 || total_length >= longest,
           "total_length is {}, but the longest sequence has {} steps", total_length, longest);
  Dims sizes{std::max(total_length, longest), batch_sizes[0]};
  sizes.append(data.sizes().drop_front(1));
  check_fits(padding, data.dtype());
  const Tensor padded = prims::full(sizes, padding, data.dtype(), data.device());
  int64_t row = 0;
  for_each_run(batch_sizes, [&](int64_t first, int64_t steps, int64_t batch) {
    prims::copy_into(narrow(narrow(padded, 0, first, steps), 1, 0, batch),
                     unflatten(narrow(data, 0, row, steps * batch), 0, {steps, batch}));
    row += steps * batch;
  });
  return {batch_first ? transpose(padded, 0, 1) : padded, conjugate_partition(batch_sizes)};
}

Tensor pad_sequence(Span<Tensor> sequences, bool batch_first, double padding,
                    std::string_view side) {
  RL_CHECK(!sequences.empty(), "cannot pad an empty list of sequences");
  RL_CHECK(side == "left" || side == "right", "padding_side must be left or right, not '{}'", side);
  int64_t longest = 0;
  for (const Tensor& sequence : sequences) longest = std::max(longest, sequence.size(0));
  const int64_t batch_dim = batch_first ? 0 : 1;
  Dims sizes(sequences[0].sizes());
  sizes[0] = longest;
  sizes.insert_at(batch_dim, sequences.size());
  check_fits(padding, sequences[0].dtype());
  Tensor padded = prims::full(sizes, padding, sequences[0].dtype(), sequences[0].device());
  for (size_t i = 0; i < sequences.size(); ++i) {
    const int64_t length = sequences[i].size(0);
    const int64_t first = side == "left" ? longest - length : 0;
    prims::copy_into(narrow(select(padded, batch_dim, i), 0, first, length), sequences[i]);
  }
  return padded;
}

}  // namespace

PooledVector<int64_t> read_batch_sizes(const Tensor& batch_sizes, const Tensor& data) {
  PooledVector<int64_t> sizes = read_counts(batch_sizes, "batch_sizes");
  int64_t rows = 0;
  for (const int64_t size : sizes) rows = checked_add(rows, size);
  RL_CHECK(data.dim() > 0 && rows == data.size(0) &&
               std::is_sorted(sizes.begin(), sizes.end(), std::greater()),
           "batch_sizes must not grow, and must add up to the rows of {}", describe(data));
  return sizes;
}

void declare_packed_sequence(Registry& registry) {
  registry.add(
      "aten::_pack_padded_sequence(Tensor input, Tensor lengths, bool batch_first) "
      "-> (Tensor, Tensor)",
      pack_padded_sequence);
  registry.add(
      "aten::_pad_packed_sequence(Tensor data, Tensor batch_sizes, bool batch_first, "
      "Scalar padding_value, int total_length) -> (Tensor, Tensor)",
      pad_packed_sequence);
  registry.add(
      "aten::pad_sequence(Tensor[] sequences, bool batch_first=False, float padding_value=0.0, "
      "str padding_side='right') -> Tensor",
      pad_sequence);
}

}  // namespace rl::ops::nn
