// The nested tensors of nn.TransformerEncoder, which leave out the padding of a batch. One is kept
// as [1, the tokens of all sequences, features], with the lengths of the sequences. Any operator
// but the encoder layer drops those, so that `to_padded_tensor` refuses what it was not written
// for.

#include <algorithm>

#include "base/text.h"
#include "ops/aten/joining.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "prims/memory.h"

namespace rl::ops::nn {
namespace {

struct Nesting final : RefCounted {
  explicit Nesting(Ints lengths) : lengths(lengths) {}

  const Dims lengths;
};

bool is_nested(const Tensor& tensor) {
  return dynamic_cast<const Nesting*>(tensor.state().encoding.get()) != nullptr;
}

Dims nested_lengths(const Tensor& tensor) {
  RL_CHECK(is_nested(tensor),
           "expected a nested tensor: only nn.TransformerEncoderLayer can compute with one");
  return static_cast<const Nesting&>(*tensor.state().encoding).lengths;
}

Tensor nest(const Tensor& tokens, Ints lengths) {
  RL_CHECK(is_floating(tokens.dtype()) && tokens.dim() == 3,
           "a nested tensor holds sequences of float vectors, not {}", describe(tokens));
  Tensor nested = alias(tokens);
  nested.state().encoding = make_ref<Nesting>(lengths);
  return nested;
}

/// How many places each row of a mask keeps, and whether they all come first.
struct KeptPlaces {
  KeptPlaces(const Tensor& padded, const Tensor& mask) {
    RL_CHECK(padded.dim() == 3 && mask.dtype() == DType::kBool &&
                 mask.sizes() == padded.sizes().first(2),
             "expected a batch of sequences and a bool for each of their places, but got {} and {}",
             describe(padded), describe(mask));
    const int64_t length = mask.size(1);
    counts.resize(mask.size(0), length);
    if (!mask.has_data()) return;
    const Tensor on_host = prims::read_on_host(mask, "read a mask");
    for (size_t i = 0; i < counts.size(); ++i) {
      const uint8_t* row = on_host.data<uint8_t>() + i * length;
      counts[i] = length - std::count(row, row + length, 0);
      come_first &= std::count(row, row + counts[i], 0) == 0;
    }
  }

  Dims counts;
  bool come_first = true;
};

Tensor nest_by_mask(const Tensor& padded, const Tensor& mask, bool checks_mask) {
  const KeptPlaces kept(padded, mask);
  RL_CHECK(kept.come_first || !checks_mask, "the mask must keep the start of each sequence");
  Tensors sequences{prims::empty({0, padded.size(2)}, padded.dtype(), padded.device())};
  for (int64_t i = 0; i < padded.size(0); ++i) {
    sequences.push_back(narrow(select(padded, 0, i), 0, 0, kept.counts[i]));
  }
  return nest(unsqueeze(cat(sequences), 0), kept.counts);
}

Tensor pad_nested(const Tensor& nested, double padding, std::optional<Ints> output_size) {
  const Dims lengths = nested_lengths(nested);
  const Tensors sequences = split_with_sizes(select(nested, 0, 0), lengths);
  const int64_t longest = lengths.empty() ? 0 : *std::max_element(lengths.begin(), lengths.end());
  const Dims least{static_cast<int64_t>(lengths.size()), longest, nested.size(-1)};
  const Ints sizes = output_size.value_or(least);
  RL_CHECK(std::equal(least.begin(), least.end(), sizes.begin(), sizes.end(), std::less_equal()),
           "the output size {} is less than the nested tensor's {}", to_string(sizes),
           to_string(least));
  Tensor padded = prims::full(sizes, padding, nested.dtype(), nested.device());
  for (int64_t i = 0; i < least[0]; ++i) {
    prims::copy_into(narrow(narrow(select(padded, 0, i), 0, 0, lengths[i]), 1, 0, least[2]),
                     sequences[i]);
  }
  return padded;
}

}  // namespace

void declare_nested(Registry& registry) {
  registry.add("prim::is_nested(Tensor a) -> bool", is_nested, kProperty);
  registry.add(
      "aten::_nested_tensor_from_mask_left_aligned(Tensor t, Tensor mask) -> bool",
      [](const Tensor& padded, const Tensor& mask) { return KeptPlaces(padded, mask).come_first; });
  registry.add(
      "aten::_nested_tensor_from_mask(Tensor t, Tensor mask, bool mask_check=True) -> Tensor",
      nest_by_mask);
  registry.add(
      "aten::to_padded_tensor(Tensor self, float padding, int[]? output_size=None) -> Tensor",
      pad_nested);
  registry.add("rushlight::nested_lengths(Tensor self) -> int[]", nested_lengths);
  registry.add("rushlight::nest(Tensor(a) tokens, int[] lengths) -> Tensor(a)", nest);
}

}  // namespace rl::ops::nn
