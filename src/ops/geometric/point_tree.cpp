#include "ops/geometric/point_tree.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rl::ops::geometric {
namespace {

constexpr int64_t kMostInALeaf = 10;
/// Cutting at the middle can peel off one point at a time. From here on, cuts halve the points.
constexpr int kDeepestMiddleCut = 96;

template <typename T>
T squared_distance(const T* a, const T* b, int64_t width) {
  constexpr int64_t kLanes = 8;
  T total = 0;
  int64_t axis = 0;
  if (width >= kLanes) {
    T sums[kLanes] = {};
    for (; axis + kLanes <= width; axis += kLanes) {
#pragma GCC unroll 8
      for (int64_t i = 0; i < kLanes; ++i)
        sums[i] += (a[axis + i] - b[axis + i]) * (a[axis + i] - b[axis + i]);
    }
    total =
        ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
  }
  for (; axis < width; ++axis) total += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return total;
}

}  // namespace

template <typename T>
PointTree<T>::PointTree(const T* points, int64_t count, int64_t width)
    : source_(points), width_(width) {
  for (int64_t point = 0; point < count; ++point) {
    const T* const row = points + point * width;
    if (std::all_of(row, row + width, [](T x) { return std::isfinite(x); }))
      order_.push_back(point);
  }
  if (order_.empty()) return;
  for (int64_t axis = 0; axis < width; ++axis)
    cell_.push_back(range_of(0, std::ssize(order_), axis));
  build(0, std::ssize(order_), 0);
  points_.resize(order_.size() * width);
  for (size_t i = 0; i < order_.size(); ++i)
    std::copy_n(points + order_[i] * width, width, points_.data() + i * width);
}

template <typename T>
auto PointTree<T>::range_of(int64_t begin, int64_t end, int64_t axis) const -> Range {
  Range range{coordinate(order_[begin], axis), coordinate(order_[begin], axis)};
  for (int64_t i = begin + 1; i < end; ++i) {
    const T x = coordinate(order_[i], axis);
    range = {std::min(range.low, x), std::max(range.high, x)};
  }
  return range;
}

/// Of the cell's longest sides, the one along which the points spread the most.
template <typename T>
int64_t PointTree<T>::longest_axis(int64_t begin, int64_t end) const {
  T longest = 0;
  for (const Range& side : cell_) longest = std::max(longest, side.high - side.low);
  int64_t best = 0;
  T widest = -1;
  for (int64_t axis = 0; axis < width_; ++axis) {
    if (cell_[axis].high - cell_[axis].low <= (1 - T(0.00001)) * longest) continue;
    const Range spread = range_of(begin, end, axis);
    if (spread.high - spread.low <= widest) continue;
    widest = spread.high - spread.low;
    best = axis;
  }
  return best;
}

template <typename T>
void PointTree<T>::build(int64_t begin, int64_t end, int depth) {
  const size_t node = nodes_.size();
  nodes_.push_back({begin, end});
  if (end - begin <= kMostInALeaf) return;
  pacer_.count(end - begin);
  const int64_t axis = longest_axis(begin, end);
  const Range side = cell_[axis];
  const Range spread = range_of(begin, end, axis);
  T cut = std::clamp((side.low + side.high) / 2, spread.low, spread.high);
  const auto first = order_.begin() + begin;
  const auto last = order_.begin() + end;
  const auto half = first + (end - begin) / 2;
  if (depth >= kDeepestMiddleCut) {
    std::nth_element(first, half, last, [&](int64_t a, int64_t b) {
      return coordinate(a, axis) < coordinate(b, axis);
    });
    cut = coordinate(*half, axis);
  }
  const auto below =
      std::partition(first, last, [&](int64_t i) { return coordinate(i, axis) < cut; });
  const auto level =
      std::partition(below, last, [&](int64_t i) { return coordinate(i, axis) <= cut; });
  const int64_t middle = std::clamp(half, below, level) - order_.begin();
  nodes_[node].axis = axis;
  nodes_[node].cut = {range_of(begin, middle, axis).high, range_of(middle, end, axis).low};
  cell_[axis] = {side.low, cut};
  build(begin, middle, depth + 1);
  nodes_[node].second_child = nodes_.size();
  cell_[axis] = {cut, side.high};
  build(middle, end, depth + 1);
  cell_[axis] = side;
}

/// `least` bounds the squared distances to the node's points. False once the visitor has enough.
template <typename T>
template <typename Visitor>
bool PointTree<T>::walk_from(size_t number, T least, const T* query, Search& search,
                             Visitor& visitor) const {
  const Node& node = nodes_[number];
  if (node.second_child == 0) {
    search.pacer.count(width_);
    for (int64_t i = node.begin; i < node.end; ++i) {
      const T distance = squared_distance(query, points_.data() + i * width_, width_);
      if (distance < visitor.bound && !visitor.take(order_[i], distance)) return false;
    }
    return true;
  }
  const T past_low = query[node.axis] - node.cut.low;
  const T past_high = query[node.axis] - node.cut.high;
  const bool is_low = past_low + past_high < 0;
  if (!walk_from(is_low ? number + 1 : node.second_child, least, query, search, visitor))
    return false;
  const T gap = is_low ? past_high * past_high : past_low * past_low;
  const T old_gap = search.gaps[node.axis];
  const T farther = least + gap - old_gap;
  if (!(farther < visitor.bound)) return true;
  search.gaps[node.axis] = gap;
  const bool goes_on =
      walk_from(is_low ? node.second_child : number + 1, farther, query, search, visitor);
  search.gaps[node.axis] = old_gap;
  return goes_on;
}

template <typename T>
template <typename Visitor>
void PointTree<T>::walk(const T* query, Search& search, Visitor& visitor) const {
  search.gaps.resize(width_);
  T least = 0;
  for (int64_t axis = 0; axis < width_; ++axis) {
    const T gap = query[axis] - std::clamp(query[axis], cell_[axis].low, cell_[axis].high);
    least += search.gaps[axis] = gap * gap;
  }
  walk_from(0, least, query, search, visitor);
}

template <typename T>
void PointTree<T>::within(const T* query, T bound, size_t most, Search& search) const {
  struct {
    bool take(int64_t point, T) {
      found.push_back(point);
      return found.size() < most;
    }
    T bound;
    size_t most;
    PooledVector<int64_t>& found;
  } visitor{bound, most, search.found};
  search.found.clear();
  if (!nodes_.empty() && most > 0) walk(query, search, visitor);
}

template <typename T>
void PointTree<T>::nearest(const T* query, size_t count, Search& search) const {
  count = std::min(count, order_.size());
  search.found.resize(count);
  search.distances.resize(count);
  struct {
    bool take(int64_t point, T distance) {
      size_t place = size < count ? size++ : count - 1;
      for (; place > 0 && distances[place - 1] > distance; --place) {
        distances[place] = distances[place - 1];
        found[place] = found[place - 1];
      }
      distances[place] = distance;
      found[place] = point;
      if (size == count) bound = distances[count - 1];
      return true;
    }
    T bound;
    size_t count;
    size_t size;
    int64_t* found;
    T* distances;
  } visitor{std::numeric_limits<T>::max(), count, 0, search.found.data(), search.distances.data()};
  if (count > 0) walk(query, search, visitor);
  search.found.resize(visitor.size);
}

template class PointTree<float>;
template class PointTree<double>;

}  // namespace rl::ops::geometric
