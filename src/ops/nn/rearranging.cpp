#include <algorithm>

#include "base/checked.h"
#include "base/text.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "ops/nn/window.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "tensor/geometry.h"

// Operators that move the elements of an image between its channels and its pixels.
namespace rl::ops::nn {
namespace {

/// A copy of the last three dimensions, cut into `parts`, put in `order`, and joined as `joined`.
/// The channels are made of the first `channel_parts` in that order.
Tensor shuffle(const Tensor& input, Ints parts, Dims order, int64_t channel_parts, Ints joined) {
  Dims split{element_count(input.sizes().drop_back(3))};
  split.append(parts);
  Dims sizes(input.sizes().drop_back(3));
  sizes.append(joined);
  const MemoryFormat format =
      input.dim() == 4 ? suggested_format(input) : MemoryFormat::kContiguous;
  const bool is_planar = format == MemoryFormat::kContiguous;
  if (!is_planar) {
    std::rotate(order.begin() + 1, order.begin() + 1 + channel_parts, order.end());
    std::rotate(sizes.begin() + 1, sizes.begin() + 2, sizes.end());
  }
  const Tensor moved =
      view(prims::clone(permute(reshape(input, split), order), MemoryFormat::kContiguous), sizes);
  return finished(is_planar ? moved : permute(moved, {0, 3, 1, 2}), input.dtype(), format);
}

Tensor pixel_shuffle(const Tensor& input, int64_t factor) {
  RL_CHECK(input.dim() >= 3 && factor > 0 && input.size(-3) % checked_mul(factor, factor) == 0,
           "pixel_shuffle needs channels that are divisible by the square of a positive "
           "upscale_factor, but got {} and {}",
           describe(input), factor);
  const int64_t channels = input.size(-3) / (factor * factor);
  return shuffle(
      input, {channels, factor, factor, input.size(-2), input.size(-1)}, {0, 1, 4, 2, 5, 3}, 1,
      {channels, checked_mul(input.size(-2), factor), checked_mul(input.size(-1), factor)});
}

Tensor pixel_unshuffle(const Tensor& input, int64_t factor) {
  RL_CHECK(input.dim() >= 3 && factor > 0 && input.size(-2) % factor == 0 &&
               input.size(-1) % factor == 0,
           "pixel_unshuffle needs a height and a width that are divisible by a positive "
           "downscale_factor, but got {} and {}",
           describe(input), factor);
  const int64_t height = input.size(-2) / factor;
  const int64_t width = input.size(-1) / factor;
  return shuffle(input, {input.size(-3), height, factor, width, factor}, {0, 1, 3, 5, 2, 4}, 3,
                 {checked_mul(input.size(-3), checked_mul(factor, factor)), height, width});
}

Tensor channel_shuffle(const Tensor& input, int64_t groups) {
  RL_CHECK(input.dim() > 2 && groups > 0 && input.size(1) % groups == 0,
           "channel_shuffle needs more than 2 dimensions, and channels that are divisible by "
           "groups, but got {} and {}",
           describe(input), groups);
  const MemoryFormat format = suggested_format(input);
  const int64_t dim = format == MemoryFormat::kContiguous ? 1 : input.dim() - 1;
  const Tensor moved = movedim(input, 1, dim);
  const Tensor dealt =
      transpose(unflatten(moved, dim, {groups, input.size(1) / groups}), dim, dim + 1);
  const Tensor shuffled = view(prims::clone(dealt, MemoryFormat::kContiguous), moved.sizes());
  return finished(movedim(shuffled, dim, 1), input.dtype(), format);
}

Tensor im2col(const Tensor& input, Ints size, Ints dilation, Ints padding, Ints stride) {
  const bool is_batched = has_batch(input, 2, "unfold");
  RL_CHECK(element_count(input.sizes().last(3)) > 0,
           "only the batch of an unfolded input may be empty, but got {}", describe(input));
  const Tensor windows = slide(is_batched ? input : unsqueeze(input, 0),
                               make_window(2, size, stride, padding, dilation));
  const Tensor columns =
      flatten(flatten(prims::clone(windows, MemoryFormat::kContiguous), 4), 1, 3);
  return is_batched ? columns : squeeze(columns, 0);
}

Tensor col2im(const Tensor& input, Ints output_size, Ints size, Ints dilation, Ints padding,
              Ints stride) {
  const bool is_batched = has_batch(input, 1, "fold");
  RL_CHECK(output_size.size() == 2, "expected an output size of 2 values, but got {}",
           to_string(output_size));
  const Window window = make_window(2, size, stride, padding, dilation);
  const int64_t taps = checked_mul(window[0].size, window[1].size);
  const Dims spread{is_batched ? input.size(0) : 1,
                    input.size(-2) / taps,
                    window[0].size,
                    window[1].size,
                    window[0].places(output_size[0]),
                    window[1].places(output_size[1])};
  RL_CHECK(input.size(-2) > 0 && input.size(-2) % taps == 0 &&
               input.size(-1) == checked_mul(spread[4], spread[5]),
           "fold expected a multiple of {} rows and {} x {} sliding blocks, but got {}", taps,
           spread[4], spread[5], describe(input));
  const Tensor image =
      finished(overlap_add(reshape(widened(input), spread), window, output_size), input.dtype());
  return is_batched ? image : squeeze(image, 0);
}

}  // namespace

void declare_rearranging(Registry& registry) {
  registry.add("aten::pixel_shuffle(Tensor self, int upscale_factor) -> Tensor", pixel_shuffle,
               kKeepsRank);
  registry.add("aten::pixel_unshuffle(Tensor self, int downscale_factor) -> Tensor",
               pixel_unshuffle, kKeepsRank);
  registry.add("aten::channel_shuffle(Tensor self, int groups) -> Tensor", channel_shuffle,
               kKeepsRank);
  registry.add(
      "aten::im2col(Tensor self, int[2] kernel_size, int[2] dilation, int[2] padding, "
      "int[2] stride) -> Tensor",
      im2col, kOut);
  registry.add(
      "aten::col2im(Tensor self, int[2] output_size, int[2] kernel_size, int[2] dilation, "
      "int[2] padding, int[2] stride) -> Tensor",
      col2im, kOut);
}

}  // namespace rl::ops::nn
