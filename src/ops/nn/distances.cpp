#include "ops/nn/distances.h"

#include <algorithm>

#include "base/checked.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/families.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/normalization.h"
#include "tensor/geometry.h"
#include "tensor/promotion.h"

namespace rl::ops::nn {
namespace {

/// `cdist` holds no more differences than this at a time, or than one row has.
constexpr int64_t kMostDifferences = int64_t{1} << 20;

Tensor cosine_similarity(const Tensor& a, const Tensor& b, int64_t dim, double epsilon) {
  const DType dtype = result_type({a, b});
  RL_CHECK(is_floating(dtype), "cosine_similarity needs floating point tensors, not {}",
           to_string(dtype));
  const Dims sizes = broadcast_sizes(a.sizes(), b.sizes());
  const auto direction = [&](const Tensor& tensor) {
    const Tensor x = expand(prims::convert_element_type(tensor, compute_dtype(dtype)), sizes);
    return prims::map([&](Term value, Term norm) { return value / maximum(norm, epsilon); }, x,
                      vector_norm(x, 2, {dim}, true));
  };
  return finished(sum(mul(direction(a), direction(b)), {dim}), dtype);
}

bool has_distance_kernel(const Tensor& a, const Tensor& b, double order) {
  return prims::fused::is_plain_metric(order) && prims::offered(prims::Offer::kDistances, {a, b});
}

Tensor points_in_batch(const Tensor& points, Dims sizes) {
  sizes.append(points.sizes().last(2));
  return expand(points, sizes);
}

/// As `pulled_apart`. Float64 has the digits to spare for what cancels, and a coordinate that all
/// points share is taken out first, so that it gets exactly zero.
Tensor pulled_by_product(const Tensor& a, const Tensor& b, const Tensor& pulls) {
  const auto wide = [](const Tensor& t) { return prims::convert_element_type(t, DType::kFloat64); };
  const Tensor origin = wide(narrow(b, -2, 0, 1));
  const Tensor weights = wide(pulls);
  const Tensor own = mul(sub(wide(a), origin), sum(weights, {-1}, true));
  return finished(sub(own, matmul(weights, sub(wide(b), origin))), a.dtype());
}

/// For each point of `a`, the sum of its differences from those of `b`, each times its `pulls`.
Tensor pulled_apart(const Tensor& a, const Tensor& b, const Tensor& pulls) {
  if (a.dtype() == DType::kFloat32) return pulled_by_product(a, b, pulls);
  const int64_t height = std::max<int64_t>(kMostDifferences / b.numel(), 1);
  const Tensor columns = unsqueeze(prims::contiguous(transpose(b, -1, -2)), -3);
  Tensors blocks;
  for (int64_t row = 0; row < a.size(-2); row += height) {
    const auto rows = [&](const Tensor& t) {
      return narrow(t, -2, row, std::min(height, a.size(-2) - row));
    };
    blocks.push_back(sum(prims::map([](Term x, Term y, Term pull) { return (x - y) * pull; },
                                    unsqueeze(rows(a), -1), columns, unsqueeze(rows(pulls), -2)),
                         {-1}));
  }
  return cat(blocks, -2);
}

/// By the kernel, for points in equal batches that may need gradients.
Tensor euclidean_on_tape(const Tensor& a, const Tensor& b) {
  const auto rule = [is_within = a.is(b)](const Tensor& given, size_t input, Span<Tensor> points) {
    const Tensor gradient = is_within ? add(given, transpose(given, -1, -2)) : given;
    const auto per_length = [](Term g, Term length) {
      const Term coincide = equal(length, 0);
      return select(coincide, g.constant(0), g / select(coincide, g.constant(1), length));
    };
    const Tensor pulls = prims::map(per_length, gradient, euclidean_on_tape(points[0], points[1]));
    return pulled_apart(prims::contiguous(points[input]), points[1 - input],
                        prims::contiguous(input == 0 ? pulls : transpose(pulls, -1, -2)));
  };
  const Tensor lengths = prims::fused::distances(prims::detached(a), prims::detached(b), 2);
  if (a.is(b)) return prims::with_derivative(lengths, {a}, {rule, {a, a}});
  return prims::with_derivative(lengths, {a, b}, {rule, {a, b}});
}

/// Differences are taken directly: the faster |a|^2 - 2ab + |b|^2 loses the digits of close points.
Tensor cdist(const Tensor& a, const Tensor& b, double order,
             std::optional<int64_t> /*compute_mode*/) {
  RL_CHECK(a.dim() >= 2 && b.dim() >= 2 && a.size(-1) == b.size(-1),
           "cdist needs matrices with the same number of columns, but got {} and {}", describe(a),
           describe(b));
  check_floating(a, "cdist");
  check_same_dtype(a, b, "the second set of points");
  RL_CHECK(order >= 0, "cdist needs p >= 0, but got {}", order);
  const Dims sizes = broadcast_sizes(a.sizes().drop_back(2), b.sizes().drop_back(2));
  const int64_t per_row = checked_mul(element_count(sizes), element_count(b.sizes().last(2)));
  if (a.size(-1) == 0) return sum(sub(unsqueeze(a, -2), unsqueeze(b, -3)), {-1});
  const Tensor points = widened(a);
  const Tensor wide = widened(b);
  if (has_distance_kernel(points, wide, order)) {
    return finished(prims::fused::distances(points_in_batch(points, sizes),
                                            points_in_batch(wide, sizes), order),
                    a.dtype());
  }
  if (order == 2 && per_row > 0 &&
      has_distance_kernel(prims::detached(points), prims::detached(wide), order)) {
    const Tensor own = points_in_batch(points, sizes);
    return finished(euclidean_on_tape(own, a.is(b) ? own : points_in_batch(wide, sizes)),
                    a.dtype());
  }
  const Tensor others = unsqueeze(wide, -3);
  // With nothing to hold, one block will do.
  const int64_t height = per_row > 0 && a.has_data() ? kMostDifferences / per_row : a.size(-2);
  Tensors blocks;
  for (const Tensor& rows : split(points, std::max<int64_t>(height, 1), -2)) {
    blocks.push_back(vector_norm(sub(unsqueeze(rows, -2), others), order, {-1}));
  }
  return finished(cat(blocks, -2), a.dtype());
}

Tensor pdist(const Tensor& points, double order) {
  RL_CHECK(points.dim() == 2, "pdist needs a 2D tensor, but got {}", describe(points));
  if (points.size(0) > 1 && has_distance_kernel(points, points, order))
    return prims::fused::distances_within(points, order);
  const Tensor square = cdist(points, points, order, {});
  int64_t row = 0;
  int64_t column = 0;
  const int64_t count = points.size(0);
  const auto next_above_diagonal = [&](int64_t) {
    if (++column == count) column = ++row + 1;
    return row * count + column;
  };
  return take_along(flatten(square), 0,
                    tabulate((square.numel() - count) / 2, points.device(), next_above_diagonal));
}

}  // namespace

Tensor pairwise_distance(const Tensor& a, const Tensor& b, double order, double epsilon,
                         bool keepdim) {
  return vector_norm(add(sub(a, b), epsilon), order, {-1}, keepdim);
}

void declare_distances(Registry& registry) {
  registry.add(
      "aten::cosine_similarity(Tensor x1, Tensor x2, int dim=1, float eps=1e-08) -> Tensor",
      cosine_similarity);
  registry.add(
      "aten::pairwise_distance(Tensor x1, Tensor x2, float p=2, float eps=1e-06, "
      "bool keepdim=False) -> Tensor",
      pairwise_distance);
  registry.add("aten::cdist(Tensor x1, Tensor x2, float p=2, int? compute_mode=None) -> Tensor",
               cdist);
  registry.add("aten::pdist(Tensor self, float p=2) -> Tensor", pdist);
}

}  // namespace rl::ops::nn
