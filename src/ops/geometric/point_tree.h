#pragma once

#include "base/pacer.h"
#include "base/pooled.h"
#include "base/span.h"

namespace rl::ops::geometric {

/// A k-d tree. It is cut and walked as torch_cluster's is on the CPU, since that decides the order
/// of the neighbours, and so which are kept when there are too many. Points that are not finite are
/// near nothing.
template <typename T>
class PointTree {
 public:
  /// What one thread needs for its searches.
  struct Search {
    /// The numbers of the points.
    PooledVector<int64_t> found;
    PooledVector<T> distances;
    /// Along each axis, the square of the way to the present cell.
    PooledVector<T> gaps;
    Pacer pacer;
  };

  /// `points` has rows of `width` coordinates.
  PointTree(const T* points, int64_t count, int64_t width);

  /// The first `most` whose squared distance is below `bound`.
  void within(const T* query, T bound, size_t most, Search& search) const;
  /// The nearest first.
  void nearest(const T* query, size_t count, Search& search) const;

 private:
  struct Range {
    T low;
    T high;
  };
  /// The first child follows its parent.
  struct Node {
    int64_t begin;
    int64_t end;
    /// Zero for a leaf.
    size_t second_child = 0;
    int64_t axis = 0;
    /// The empty stretch between the children.
    Range cut = {};
  };

  T coordinate(int64_t point, int64_t axis) const { return source_[point * width_ + axis]; }
  Range range_of(int64_t begin, int64_t end, int64_t axis) const;
  int64_t longest_axis(int64_t begin, int64_t end) const;
  void build(int64_t begin, int64_t end, int depth);
  template <typename Visitor>
  void walk(const T* query, Search& search, Visitor& visitor) const;
  template <typename Visitor>
  bool walk_from(size_t node, T least, const T* query, Search& search, Visitor& visitor) const;

  const T* source_;
  int64_t width_;
  PooledVector<int64_t> order_;
  /// In that order.
  PooledVector<T> points_;
  PooledVector<Range> cell_;
  PooledVector<Node> nodes_;
  Pacer pacer_;
};

}  // namespace rl::ops::geometric
