#pragma once

#include "prims/offered.h"

// Primitives that order elements, or look them up among ordered ones.
namespace rl::prims {
namespace op {

/// The input, and perhaps for each line the first rank that is wanted. The result has as many ranks
/// as are wanted along `dim`. Only a backend that offers kSelection is asked for less than all.
struct Argsort {
  static constexpr std::string_view kName = "argsort";
  int64_t dim;
  bool descending;
};
/// The sorted rows, and the values.
struct Search {
  static constexpr std::string_view kName = "search";
  bool right;
};
/// The boxes.
struct Suppress {
  static constexpr std::string_view kName = "suppress";
  double threshold;
};

}  // namespace op

/// The contiguous int64 positions that sort along `dim`. Stable, and NaN is the largest.
Tensor argsort(const Tensor& input, int64_t dim, bool descending);

/// The first `count` of those positions, for Offer::kSelection.
Tensor leading_positions(const Tensor& input, int64_t dim, bool descending, int64_t count);
/// For each line, the position with its rank in ascending order, for Offer::kSelection. `ranks` are
/// in range, and have the input's sizes, but 1 along `dim`.
Tensor positions_of_ranks(const Tensor& input, int64_t dim, const Tensor& ranks);

/// For each of `values`, how many elements of its row of `sorted` are less, or with `right` no
/// greater. A vector serves all the values. For Offer::kSearch.
Tensor search(const Tensor& sorted, const Tensor& values, bool right);

/// For float32 or float64 boxes, as rows of (left, top, right, bottom): whether each has
/// an intersection over union of no more than `threshold` with every earlier one that survives.
Tensor surviving_boxes(const Tensor& boxes, double threshold);

}  // namespace rl::prims
