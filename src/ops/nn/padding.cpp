#include "ops/nn/padding.h"

#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

using prims::Border;

/// The padding of one dimension.
struct Margins {
  Margins(const Tensor& input, Ints amounts, size_t pair)
      : dim(input.dim() - 1 - static_cast<int64_t>(pair)),
        before(amounts[2 * pair]),
        after(amounts[2 * pair + 1]),
        length(input.sizes()[dim]),
        padded_length(checked_add(checked_add(length, before), after)) {}

  /// What negative amounts leave of this dimension.
  Tensor crop(const Tensor& input) const {
    if (before >= 0 && after >= 0) return input;
    const int64_t kept =
        checked_add(length + std::min<int64_t>(before, 0), std::min<int64_t>(after, 0));
    RL_CHECK(kept >= 0, "negative padding ({}, {}) removes more than the size {} of dimension {}",
             before, after, length, dim);
    return narrow(input, dim, -std::min<int64_t>(before, 0), kept);
  }

  int64_t dim;
  int64_t before;
  int64_t after;
  int64_t length;
  int64_t padded_length;
};

void check_pairs(const Tensor& input, Ints amounts) {
  RL_CHECK(amounts.size() % 2 == 0 && amounts.size() <= 2 * input.sizes().size(),
           "the padding length must be even and at most twice the input's rank, but got {} for {}",
           to_string(amounts), describe(input));
}

/// Positions `begin` to `end - 1` of a dimension. Only the margins are gathered.
Tensor extend(const Tensor& input, Border border, int64_t dim, int64_t begin, int64_t end,
              MemoryFormat format) {
  const int64_t length = input.sizes()[dim];
  const auto margin = [&](int64_t first, int64_t last) {
    const prims::MixedAxis axis{prims::rule::Padding{border, -first}, length, last - first};
    const auto position = [&](int64_t i) { return axis.taps(i).first; };
    return take_along(input, dim, tabulate(last - first, input.device(), position));
  };
  Tensor before;
  Tensor after;
  SmallVector<Operand, 3> parts;
  if (begin < 0) parts.push_back(before = margin(begin, std::min<int64_t>(end, 0)));
  const Tensor middle = begin <= 0 && end >= length ? input
                                                    : slice(input, dim, std::max<int64_t>(begin, 0),
                                                            std::max<int64_t>(end, 0));
  parts.push_back(middle);
  if (end > length) parts.push_back(after = margin(std::max(begin, length), end));
  return prims::concatenate(parts, dim, format);
}

void check_margins(Border border, const Margins& margins) {
  const int64_t widest = std::max(margins.before, margins.after);
  RL_CHECK(border != Border::kReflect || widest < margins.length,
           "reflection padding ({}, {}) must be less than the size {} of dimension {}",
           margins.before, margins.after, margins.length, margins.dim);
  RL_CHECK(border != Border::kCircular || widest <= margins.length,
           "circular padding ({}, {}) would wrap around more than once in dimension {} of size {}",
           margins.before, margins.after, margins.dim, margins.length);
  RL_CHECK(margins.padded_length >= 0 && std::min(margins.before, margins.after) > INT64_MIN,
           "padding ({}, {}) removes more than dimension {} has, which is {}", margins.before,
           margins.after, margins.dim, margins.length);
}

/// Undefined if the backend has no kernel for this padding.
Tensor pad_by_kernel(const Tensor& input, Ints amounts, Border border, MemoryFormat format) {
  prims::mixing::Axes axes{prims::mixing::Blend::kCopy, static_cast<uint8_t>(amounts.size() / 2)};
  // Narrower elements are copied faster than they are widened.
  if (item_size(input.dtype()) < 4 || !prims::mixing::takes(input, axes.blend) ||
      *std::min_element(amounts.begin(), amounts.end()) < 0) {
    return {};
  }
  Dims sizes(input.sizes());
  for (size_t pair = 0; pair < axes.rank; ++pair) {
    const Margins margins(input, amounts, pair);
    check_margins(border, margins);
    sizes[margins.dim] = margins.padded_length;
    axes.rules[axes.rank - 1 - pair] = prims::rule::Padding{border, margins.before};
  }
  return prims::mixing::mix(input, axes, sizes, strides_for(sizes, format));
}

/// Adds the margins of a padded gradient to the positions that they repeat. Those of `amounts` come
/// in pairs from the last dimension on, and the outermost is done last.
Tensor fold_margins(const Tensor& padded, Ints amounts, Border border, MemoryFormat format) {
  if (amounts.empty()) return prims::clone(padded, format);
  const int64_t dim = padded.dim() - std::ssize(amounts) / 2;
  const int64_t before = amounts[amounts.size() - 2];
  const int64_t length = padded.size(dim) - before - amounts.back();
  const auto folded = [&](int64_t first, int64_t count) {
    return fold_margins(narrow(padded, dim, first, count), amounts.drop_back(2), border, format);
  };
  Tensor result = folded(before, length);
  const auto add_margin = [&](int64_t first, int64_t count, int64_t edge) {
    if (count == 0) return;
    Tensor part = folded(first, count);
    if (count > 1) part = border == Border::kReplicate ? sum(part, {dim}, true) : flip(part, {dim});
    // A reflection begins beside the edge, and runs inwards.
    const int64_t start = border == Border::kReplicate ? edge : edge == 0 ? 1 : edge - count;
    const Tensor place = narrow(result, dim, start, part.size(dim));
    prims::copy_into(place, add(place, part));
  };
  add_margin(0, before, 0);
  add_margin(before + length, amounts.back(), length - 1);
  return result;
}

Tensor border_pad(const Tensor& input, Ints amounts, Border border) {
  check_pairs(input, amounts);
  const size_t rank = amounts.size() / 2;
  RL_CHECK(rank >= 1 && rank <= 3, "only constant padding can take {} amounts", amounts.size());
  const bool is_batched = has_batch(input, rank, "non-constant pad");
  RL_CHECK(border == Border::kCircular || element_count(input.sizes().drop_front(is_batched)) > 0,
           "only the batch of a padded input may be empty, but got {}", describe(input));
  const MemoryFormat format =
      border != Border::kCircular ? suggested_format(input) : MemoryFormat::kContiguous;
  if (border != Border::kCircular && prims::needs_history({input}) &&
      *std::min_element(amounts.begin(), amounts.end()) >= 0) {
    const auto rule = [own = Dims(amounts), border,
                       order = is_batched ? format : MemoryFormat::kContiguous](
                          const Tensor& gradient, size_t, Span<Tensor>) {
      return fold_margins(gradient, own, border, order);
    };
    return prims::with_derivative(border_pad(prims::detached(input), amounts, border), {input},
                                  {rule});
  }
  if (Tensor padded = pad_by_kernel(input, amounts, border, format); padded.defined())
    return padded;
  Tensor result = input;
  for (size_t pair = 0; pair < rank; ++pair) {
    Margins margins(result, amounts, pair);
    if (border == Border::kCircular) {
      // What wraps around is what is left after cropping.
      result = margins.crop(result);
      margins.length = result.sizes()[margins.dim];
      margins.before = std::max<int64_t>(margins.before, 0);
    }
    check_margins(border, margins);
    result = extend(result, border, margins.dim, -margins.before,
                    checked_add(margins.padded_length, -margins.before), format);
  }
  RL_CHECK(border == Border::kCircular || result.sizes().last(rank) != Ints(Dims(rank, 0)),
           "the padding {} leaves nothing of {}", to_string(amounts), describe(input));
  return result;
}

Tensor pad(const Tensor& input, Ints amounts, std::string_view mode, std::optional<double> value) {
  if (mode == "constant") return constant_pad(input, amounts, value.value_or(0));
  RL_CHECK(value.value_or(0) == 0, "the padding mode '{}' does not take a value", mode);
  if (mode == "reflect") return border_pad(input, amounts, Border::kReflect);
  if (mode == "replicate") return border_pad(input, amounts, Border::kReplicate);
  RL_CHECK(mode == "circular",
           "unknown padding mode '{}': expected constant, reflect, replicate or circular", mode);
  return border_pad(input, amounts, Border::kCircular);
}

template <Border kBorder, size_t kRank>
Tensor pad_rank(const Tensor& input, Ints amounts) {
  RL_CHECK(amounts.size() == 2 * kRank, "expected {} amounts of padding, but got {}", 2 * kRank,
           to_string(amounts));
  return border_pad(input, amounts, kBorder);
}

}  // namespace

Tensor constant_pad(const Tensor& input, Ints amounts, const Scalar& value) {
  check_pairs(input, amounts);
  Tensor kept = input;
  Dims sizes(input.sizes());
  for (size_t pair = 0; pair < amounts.size() / 2; ++pair) {
    const Margins margins(input, amounts, pair);
    kept = margins.crop(kept);
    sizes[margins.dim] = margins.padded_length;
  }
  if (kept.sizes() == Ints(sizes)) return prims::clone(kept);
  check_fits(value, input.dtype());
  Tensor result = prims::empty_strided(sizes, strides_for(sizes, suggested_format(input)),
                                       input.dtype(), input.device());
  prims::fill(result, value);
  int64_t offset = 0;
  for (size_t pair = 0; pair < amounts.size() / 2 && kept.numel() > 0; ++pair) {
    offset += std::max<int64_t>(amounts[2 * pair], 0) * result.strides()[sizes.size() - 1 - pair];
  }
  prims::copy_into(prims::view(result, kept.sizes(), result.strides(), offset), kept);
  return result;
}

void declare_padding(Registry& registry) {
  using enum Border;
  registry.add(
      "aten::pad(Tensor self, int[] pad, str mode='constant', float? value=None) -> Tensor", pad,
      kKeepsRank);
  registry.add("aten::constant_pad_nd(Tensor self, int[] pad, Scalar value=0) -> Tensor",
               constant_pad, kKeepsRank);
  registry.add("aten::reflection_pad1d(Tensor self, int[2] padding) -> Tensor",
               pad_rank<kReflect, 1>, kKeepsRank | kOut);
  registry.add("aten::reflection_pad2d(Tensor self, int[4] padding) -> Tensor",
               pad_rank<kReflect, 2>, kKeepsRank | kOut);
  registry.add("aten::reflection_pad3d(Tensor self, int[6] padding) -> Tensor",
               pad_rank<kReflect, 3>, kKeepsRank | kOut);
  registry.add("aten::replication_pad1d(Tensor self, int[2] padding) -> Tensor",
               pad_rank<kReplicate, 1>, kKeepsRank | kOut);
  registry.add("aten::replication_pad2d(Tensor self, int[4] padding) -> Tensor",
               pad_rank<kReplicate, 2>, kKeepsRank | kOut);
  registry.add("aten::replication_pad3d(Tensor self, int[6] padding) -> Tensor",
               pad_rank<kReplicate, 3>, kKeepsRank | kOut);
}

}  // namespace rl::ops::nn
