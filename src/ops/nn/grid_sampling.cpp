#include "base/text.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/selectors.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/indexing.h"
#include "prims/memory.h"
#include "prims/mixing.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

using prims::mixing::Grid;

/// One neighbour of every sample along one dimension.
struct Tap {
  /// Always inside the input.
  Tensor position;
  Tensor weight;
  /// False where the neighbour is padding.
  Tensor is_inside;
};

/// How a grid's coordinates address one dimension of the input.
struct GridAxis : Grid {
  /// From [-1, 1] to pixels.
  Term unnormalize(Term x) const {
    return align_corners ? (x + 1) * (double(length - 1) / 2)
                         : (x + 1) * (double(length) / 2) - 0.5;
  }

  Term confine(Term x) const {
    if (outside == kZeros) return x;
    const int64_t span = align_corners ? length - 1 : length;
    if (outside == kReflection && span > 0) {
      const double edge = align_corners ? 0 : -0.5;
      const Term folded = apply(ScalarOp::kRem, abs(x - edge), 2 * span);
      x = minimum(folded, 2 * span - folded) + edge;
    }
    return select(x > 0, minimum(x, length - 1), x.constant(0));
  }

  /// Neighbour `offset` counts from the pixel at or before the sample.
  Tap tap(const Tensor& coordinates, int offset) const {
    const auto sample = [&](Term x) {
      return interpolation == kCubic ? unnormalize(x) : confine(unnormalize(x));
    };
    const auto neighbour = [&](Term x) {
      if (interpolation == kNearest) return apply(ScalarOp::kRound, sample(x));
      const Term pixel = floor(sample(x)) + offset;
      return interpolation == kCubic ? confine(pixel) : pixel;
    };
    const auto weight = [&](Term x) {
      if (interpolation == kNearest) return x.constant(1);
      const Term fraction = sample(x) - floor(sample(x));
      const Term distance = offset > 0 ? offset - fraction : fraction - offset;
      if (interpolation == kLinear) return 1 - distance;
      return offset == 0 || offset == 1 ? prims::cubic_near(distance, prims::kCubicSlope)
                                        : prims::cubic_far(distance, prims::kCubicSlope);
    };
    const Tensor pixels = prims::map(neighbour, coordinates);
    Tensor is_inside = prims::map([&](Term at) { return (at >= 0) & (at < length); }, pixels);
    const auto position = [&](Term at, Term inside) {
      return minimum(select(inside, at, at.constant(0)).to(DType::kInt64), length - 1);
    };
    return {prims::map(position, pixels, is_inside), prims::map(weight, coordinates), is_inside};
  }

  SmallVector<Tap, 4> taps(const Tensor& coordinates) const {
    const int first = interpolation == kCubic ? -1 : 0;
    SmallVector<Tap, 4> result;
    for (int i = 0; i < neighbours(); ++i) result.push_back(tap(coordinates, first + i));
    return result;
  }

  int64_t length;
};

/// Interpolates along the dimensions that `chosen` has not yet fixed.
Tensor interpolate(const Tensor& input, Span<SmallVector<Tap, 4>> axes, const Selectors& chosen,
                   Ints sizes) {
  if (axes.empty()) {
    return prims::gather(input, chosen, prims::NegativeIndices::kRefuse, sizes,
                         contiguous_strides(sizes));
  }
  Tensor total = prims::full({}, 0, compute_dtype(input.dtype()), input.device());
  for (const Tap& tap : axes[0]) {
    Selectors selectors = chosen;
    selectors.push_back(prims::Selector::by(tap.position));
    const auto add = [](Term x, Term weight, Term inside, Term sum) {
      return sum + select(inside, x, x.constant(0)) * weight;
    };
    total = prims::map(add, interpolate(input, axes.drop_front(1), selectors, sizes), tap.weight,
                       tap.is_inside, total);
  }
  return total;
}

Tensor grid_sampler(const Tensor& input, const Tensor& grid, int64_t interpolation, int64_t outside,
                    bool align_corners) {
  const int64_t rank = input.dim() - 2;
  RL_CHECK((rank == 2 || rank == 3) && grid.dim() == input.dim() && grid.size(0) == input.size(0) &&
               grid.size(-1) == rank && element_count(input.sizes().drop_front(2)) > 0,
           "grid_sampler needs a 4D or 5D input with pixels, and a grid of the same rank and batch "
           "size that ends in a coordinate for each dimension, but got {} and {}",
           describe(input), describe(grid));
  check_floating(input, "grid_sampler");
  check_same_dtype(input, grid, "the grid");
  RL_CHECK(interpolation >= Grid::kLinear &&
               interpolation <= (rank == 2 ? Grid::kCubic : Grid::kNearest) &&
               outside >= Grid::kZeros && outside <= Grid::kReflection,
           "grid_sampler has no interpolation mode {} with padding mode {} for a {}D input",
           interpolation, outside, input.dim());
  const Grid rule{static_cast<Grid::Interpolation>(interpolation),
                  static_cast<Grid::Outside>(outside), align_corners};
  const Tensor images = widened(input);
  const Tensor coordinates = widened(grid);
  if (prims::mixing::takes(images, coordinates))
    return finished(prims::mixing::sample(images, coordinates, rule), input.dtype());
  SmallVector<SmallVector<Tap, 4>, 3> axes;
  for (int64_t i = 0; i < rank; ++i) {
    const GridAxis axis{rule, input.size(2 + i)};
    axes.push_back(axis.taps(unsqueeze(select(grid, -1, rank - 1 - i), 1)));
  }
  Dims sizes(grid.sizes().drop_back(1));
  sizes.insert_at(1, input.size(1));
  return finished(
      interpolate(input, axes, {prims::Selector::along(0), prims::Selector::along(1)}, sizes),
      input.dtype());
}

Tensor affine_grid(const Tensor& theta, Ints size, bool align_corners) {
  const auto rank = static_cast<int64_t>(size.size()) - 2;
  RL_CHECK((rank == 2 || rank == 3) && theta.sizes() == Ints({size[0], rank, rank + 1}),
           "affine_grid needs a 4D size with theta[N, 2, 3] or a 5D size with theta[N, 3, 4], but "
           "got {} and {}",
           to_string(size), describe(theta));
  check_floating(theta, "affine_grid");
  const Ints lengths = size.drop_front(2);
  Tensors columns;
  for (int64_t i = rank; i-- > 0;) {
    const int64_t length = lengths[i];
    const auto centre = [&](Term pixel) {
      const Term doubled = (pixel * 2 - (length - 1)).to(DType::kFloat64);
      return (doubled / (align_corners && length > 1 ? length - 1 : length)).to(theta.dtype());
    };
    columns.push_back(expand(
        placed_at(prims::map(centre, prims::iota(length, theta.device())), i, rank), lengths));
  }
  columns.push_back(prims::full(lengths, 1, theta.dtype(), theta.device()));
  const Tensor points = flatten(stack(columns, -1), 0, -2);
  return finished(unflatten(matmul(points, transpose(theta, 1, 2)), 1, lengths), theta.dtype());
}

}  // namespace

void declare_grid_sampling(Registry& registry) {
  for (const std::string_view suffix : {"", "_2d", "_3d"}) {
    registry.add(
        "aten::grid_sampler{0}(Tensor input, Tensor grid, int interpolation_mode, "
        "int padding_mode, bool align_corners) -> Tensor",
        {suffix}, grid_sampler, kKeepsRank);
  }
  registry.add(
      "aten::affine_grid_generator(Tensor theta, int[] size, bool align_corners) -> Tensor",
      affine_grid);
}

}  // namespace rl::ops::nn
