#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "backends/cpu/copy.h"
#include "backends/cpu/indexing/ordering.h"
#include "backends/cpu/indexing/ordering_loops.h"
#include "backends/cpu/kernels.h"
#include "base/pacer.h"

// Non-maximum suppression. The boxes are sorted into a grid by their top left corners, and each one
// that survives hides others in the cells that are near enough.
namespace rl::cpu {
namespace {

/// Along one axis, a box's edges are `box[0]` and `box[2]`.
constexpr int64_t kFarEdge = 2;

/// Equal cells along one axis, over the near edges of the boxes.
class GridAxis {
 public:
  template <typename T>
  GridAxis(const T* edges, int64_t count, int64_t cells) {
    // Within these, no area overflows or underflows, so each overlap is good to a few roundings.
    constexpr T kLargest = T(1e15);
    constexpr T kLeastSide = T(1e-15);
    T least = edges[0];
    T most = edges[0];
    for (const T* box = edges; box != edges + 4 * count; box += 4) {
      const T side = box[kFarEdge] - box[0];
      is_tame_ &= std::abs(box[0]) < kLargest && std::abs(box[kFarEdge]) < kLargest &&
                  (side > kLeastSide || side <= 0);
      least = std::min(least, box[0]);
      most = std::max(most, box[0]);
    }
    if (!is_tame_ || most - least <= kLeastSide) return;
    cells_ = cells;
    origin_ = least;
    scale_ = static_cast<double>(cells) / (double{most} - least);
  }

  bool is_tame() const { return is_tame_; }
  void collapse() { cells_ = 1; }
  int64_t cells() const { return cells_; }

  int64_t cell_of(double edge) const {
    if (cells_ == 1) return 0;
    const auto last = static_cast<double>(cells_ - 1);
    return static_cast<int64_t>(std::min(std::max((edge - origin_) * scale_, 0.0), last));
  }

 private:
  bool is_tame_ = true;
  int64_t cells_ = 1;
  double origin_ = 0;
  double scale_ = 0;
};

/// Two boxes that overlap by more than t share more than t of the longer one's side. So the near
/// edge of the other lies within (1 / t - 1) sides before a box's own, and (1 - t) sides after it.
class BoxGrid {
 public:
  template <typename T>
  BoxGrid(const T* boxes, int64_t count, double threshold)
      : down_(boxes + 1, count, 1 + static_cast<int64_t>(std::sqrt(count) / 8)),
        across_(boxes, count, 1 + count / down_.cells() / 8) {
    constexpr double kLeastThreshold = 1e-6;
    constexpr double kRoundingMargin = 0.99;
    if (threshold >= kLeastThreshold && down_.is_tame() && across_.is_tame()) {
      share_ = kRoundingMargin * std::min(threshold, 1.0);
    } else {
      down_.collapse();
      across_.collapse();
    }
  }

  int64_t cells() const { return down_.cells() * across_.cells(); }
  template <typename T>
  int64_t cell_of(const T* box) const {
    return down_.cell_of(box[1]) * across_.cells() + across_.cell_of(box[0]);
  }

  /// Calls `visit(first cell, last cell)` for the stretches that hold all that `box` could hide.
  template <typename T, typename Visit>
  void for_each_near(const T* box, const Visit& visit) const {
    const auto [top, bottom] = reach(down_, box[1], box[1 + kFarEdge]);
    const auto [left, right] = reach(across_, box[0], box[kFarEdge]);
    for (int64_t row = top; row <= bottom; ++row)
      visit(row * across_.cells() + left, row * across_.cells() + right);
  }

 private:
  std::pair<int64_t, int64_t> reach(const GridAxis& axis, double near, double far) const {
    return {axis.cell_of(near - (far - near) * (1 / share_ - 1)),
            axis.cell_of(near + (far - near) * (1 - share_))};
  }

  GridAxis down_;
  GridAxis across_;
  double share_ = 1;
};

/// The T that the same numbers exceed.
template <typename T>
T rounded_down(double threshold) {
  constexpr double kLargest = std::numeric_limits<T>::max();
  constexpr T kInfinite = std::numeric_limits<T>::infinity();
  if (threshold < -kLargest) return -kInfinite;
  const auto near =
      static_cast<T>(std::isinf(threshold) ? threshold : std::min(threshold, kLargest));
  return near > threshold ? std::nextafter(near, -kInfinite) : near;
}

/// Gives each box a slot, cell after cell. `starts` has one more entry than there are cells.
template <typename T>
void assign_slots(const BoxGrid& grid, const T* boxes, int64_t count, int64_t* starts,
                  int64_t* slots) {
  std::fill_n(starts, grid.cells() + 1, 0);
  for (int64_t i = 0; i < count; ++i) slots[i] = grid.cell_of(boxes + 4 * i);
  for (int64_t i = 0; i < count; ++i) ++starts[slots[i]];
  std::partial_sum(starts, starts + grid.cells() + 1, starts);
  for (int64_t i = 0; i < count; ++i) slots[i] = --starts[slots[i]];
}

template <typename T>
void find_survivors(BoxHider<T> hide, const T* boxes, int64_t count, double threshold,
                    uint8_t* survives) {
  const BoxGrid grid(boxes, count, threshold);
  const Scratch<int64_t> starts(grid.cells() + 1);
  const Scratch<int64_t> slots(count);
  assign_slots(grid, boxes, count, starts.data(), slots.data());

  const int64_t padded = (count + kOverrun - 1) / kOverrun * kOverrun;
  const Scratch<T> table(6 * padded);
  std::fill_n(table.data(), 6 * padded, 0);
  const auto column = [&](int64_t i) { return table.data() + i * padded; };
  const BoxColumns<T> columns{column(0), column(1), column(2), column(3), column(4), column(5)};
  for (int64_t i = 0; i < count; ++i) {
    const T* box = boxes + 4 * i;
    for (int64_t edge = 0; edge < 4; ++edge) column(edge)[slots[i]] = box[edge];
    columns.area[slots[i]] = (box[2] - box[0]) * (box[3] - box[1]);
  }

  const T bound = rounded_down<T>(threshold);
  Pacer pacer;
  for (int64_t i = 0; i < count; ++i) {
    survives[i] = columns.hidden[slots[i]] == 0 ? 1 : 0;
    if (survives[i] == 0) continue;
    grid.for_each_near(boxes + 4 * i, [&](int64_t first, int64_t last) {
      hide(columns, slots[i], starts[first], starts[last + 1], bound);
      pacer.count(std::max<int64_t>(starts[last + 1] - starts[first], 1));
    });
  }
}

}  // namespace

const Kernel& prepare(const op::Suppress& suppress, Operands inputs, const Tensor& result,
                      Region& region) {
  const auto with = [&]<typename T>(BoxHider<T> hide) -> const Kernel& {
    return make_kernel(region, [hide, suppress, count = result.numel(),
                                staging =
                                    Staging::row_major(inputs[0], region)](Addresses operands) {
      const Staged boxes(staging, operands[0]);
      find_survivors(hide, boxes.data<T>(), count, suppress.threshold, as<uint8_t>(operands[1]));
    });
  };
  const OrderingLoops& loops = *kernels().ordering;
  return inputs[0]->dtype() == DType::kFloat32 ? with(loops.hide_float_boxes)
                                               : with(loops.hide_double_boxes);
}

}  // namespace rl::cpu
