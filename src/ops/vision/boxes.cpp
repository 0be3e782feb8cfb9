#include <cmath>
#include <numbers>

#include "base/deadline.h"
#include "ops/aten/indexing.h"
#include "ops/aten/pointwise.h"
#include "ops/host.h"
#include "ops/vision/families.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/ordering.h"
#include "prims/reduction.h"

namespace rl::ops::vision {
namespace {

Tensor suppress_non_maxima(const Tensor& boxes, const Tensor& scores, double threshold) {
  RL_CHECK(boxes.dim() == 2 && boxes.size(1) == 4 && scores.sizes() == boxes.sizes().first(1),
           "nms expected boxes of shape [N, 4] and N scores, but got {} and {}", describe(boxes),
           describe(scores));
  check_floating(boxes, "nms");
  const Tensor order = prims::argsort(prims::detached(scores), 0, true);
  const Tensor ranked = index_select(prims::detached(boxes), 0, order);
  if (!ranked.has_data()) throw prims::MissingData("suppress boxes", ranked.device());
  const Tensor survives = prims::surviving_boxes(
      prims::convert_element_type(ranked, compute_dtype(boxes.dtype())), threshold);
  return index_select(order, 0, nonzero_coordinates(survives)[0]);
}

struct Point {
  double x;
  double y;
};

using Polygon = SmallVector<Point, 8>;

/// Positive if `p` lies to the left of the line from `a` to `b`, with y upwards.
double side_of(Point a, Point b, Point p) {
  return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/// (centre x, centre y, width, height, degrees counterclockwise in an image)
struct RotatedBox {
  /// Each turns left from the one before.
  Polygon corners(Point origin) const {
    const double angle = degrees * std::numbers::pi / 180;
    const Point across{std::cos(angle) * width / 2, -std::sin(angle) * width / 2};
    const Point down{std::sin(angle) * height / 2, std::cos(angle) * height / 2};
    Polygon points;
    for (const Point sign : {Point{1, 1}, Point{-1, 1}, Point{-1, -1}, Point{1, -1}}) {
      points.push_back({centre.x - origin.x + sign.x * across.x + sign.y * down.x,
                        centre.y - origin.y + sign.x * across.y + sign.y * down.y});
    }
    return points;
  }

  Point centre;
  double width;
  double height;
  double degrees;
};

/// The part of a convex polygon to the left of the line from `a` to `b`.
Polygon clipped(const Polygon& polygon, Point a, Point b) {
  Polygon rest;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Point from = polygon[i];
    const Point to = polygon[(i + 1) % polygon.size()];
    const double before = side_of(a, b, from);
    const double after = side_of(a, b, to);
    if (before >= 0) rest.push_back(from);
    if (before * after < 0) {
      const double share = before / (before - after);
      rest.push_back({from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)});
    }
  }
  return rest;
}

double rotated_overlap(const RotatedBox& a, const RotatedBox& b) {
  constexpr double kLeastArea = 1e-14;
  const double first = a.width * a.height;
  const double second = b.width * b.height;
  if (first < kLeastArea || second < kLeastArea) return 0;
  Polygon shared = a.corners(a.centre);
  const Polygon edges = b.corners(a.centre);
  for (size_t i = 0; i < 4; ++i) shared = clipped(shared, edges[i], edges[(i + 1) % 4]);
  double area = 0;
  for (size_t i = 2; i < shared.size(); ++i)
    area += side_of(shared[0], shared[i - 1], shared[i]) / 2;
  return area / (first + second - area);
}

Tensor rotated_overlaps(const Tensor& first, const Tensor& second) {
  for (const Tensor* boxes : {&first, &second}) {
    check_floating(*boxes, "box_iou_rotated");
    RL_CHECK(boxes->dim() == 2 && boxes->size(1) == 5,
             "expected rotated boxes of shape [N, 5], but got {}", describe(*boxes));
  }
  const HostWork host({first, second});
  const Tensor rows = host.copy_in(first, DType::kFloat64);
  const Tensor columns = host.copy_in(second, DType::kFloat64);
  const int64_t width = second.size(0);
  const Tensor overlaps = host.zeros({first.size(0), width}, DType::kFloat64);
  for (int64_t i = 0; host.has_data() && i < first.size(0); ++i) {
    Deadline::check();
    for (int64_t j = 0; j < width; ++j) {
      overlaps.data<double>()[i * width + j] =
          rotated_overlap(rows.data<RotatedBox>()[i], columns.data<RotatedBox>()[j]);
    }
  }
  return host.result(overlaps, DType::kFloat32);
}

}  // namespace

void declare_boxes(Registry& registry) {
  registry.add("torchvision::nms(Tensor dets, Tensor scores, float iou_threshold) -> Tensor",
               suppress_non_maxima);
  registry.add("torchvision::box_iou_rotated(Tensor boxes1, Tensor boxes2) -> Tensor",
               rotated_overlaps, kOnHost);
}

}  // namespace rl::ops::vision
