#include <cmath>

#include "backends/cpu/kernels.h"
#include "backends/cpu/reductions/line_blocks.h"
#include "backends/cpu/reductions/normalization.h"
#include "base/deadline.h"

namespace rl::cpu {
namespace {

/// Works in blocks of some points by as many others as stay in the cache.
template <typename T>
class DistanceKernel final : public Kernel {
 public:
  DistanceKernel(const op::Distances& distances, const Tensor& points, const Tensor& others,
                 Region& region)
      : metric_(distances.order == 1   ? Metric::kSumOfSizes
                : distances.order == 2 ? Metric::kEuclidean
                                       : Metric::kLargestSize),
        is_triangle_(distances.above_diagonal),
        points_(Staging::row_major(points, region)),
        others_(Staging::row_major(others, region)),
        count_(points.size(-2)),
        other_count_(others.size(-2)),
        dimensions_(points.size(-1)),
        batches_(points.numel() / (count_ * dimensions_)) {
    // Packing pays if the others fill lanes, and are met by several points.
    packs_ = dimensions_ < kLongPoint || (count_ >= 4 && other_count_ >= 8 && dimensions_ <= 8192);
    const int64_t fitting = kBlockBytes / int64_t{sizeof(T)} / dimensions_;
    columns_ = std::min(
        round_up(std::clamp<int64_t>(fitting, 1, is_triangle_ ? 128 : 4096), kPointsInPanel),
        round_up(other_count_, kPointsInPanel));
    rows_ = EvenCut::at_most(count_, !packs_ ? 16 : is_triangle_ ? 128 : 256);
  }

  void run(Addresses operands) const override {
    const Staged points(points_, operands[0]);
    const Staged others(others_, operands[1]);
    const int64_t across = ceil_div(other_count_, columns_);
    const int64_t work = rows_.size(0) * std::min(columns_, other_count_) * (dimensions_ + 16);
    parallel_for(batches_ * rows_.parts * across, work, [&](int64_t begin, int64_t end) {
      const Scratch<T> room(packs_ ? columns_ * dimensions_ : 0);
      for (int64_t index = begin; index < end; ++index) {
        if (work >= kParallelWork) Deadline::check();
        const int64_t batch = index / across / rows_.parts;
        const int64_t part = index / across % rows_.parts;
        const int64_t row = batch * count_ + rows_.start(part);
        const int64_t column = index % across * columns_;
        PointPairs<T> pairs{points.data<T>() + row * dimensions_,
                            rows_.size(part),
                            others.data<T>() + (batch * other_count_ + column) * dimensions_,
                            std::min(columns_, other_count_ - column),
                            dimensions_,
                            as<T>(operands[2]),
                            other_count_};
        if (is_triangle_) {
          fill_triangle(pairs, row, column, room.data());
        } else {
          pairs.out += row * other_count_ + column;
          kernels().reductions->of<T>().distances(metric_, pairs, room.data());
        }
      }
    });
  }

 private:
  static constexpr int64_t kBlockBytes = 128 << 10;

  void fill_triangle(PointPairs<T> pairs, int64_t first_row, int64_t column, T* room) const {
    const int64_t end = column + pairs.other_count;
    pairs.count = std::min(pairs.count, end - 1 - first_row);
    if (pairs.count <= 0) return;
    const Scratch<T> block(pairs.count * columns_);
    T* const triangle = std::exchange(pairs.out, block.data());
    pairs.out_stride = columns_;
    kernels().reductions->of<T>().distances(metric_, pairs, room);
    for (int64_t i = 0; i < pairs.count; ++i) {
      const int64_t row = first_row + i;
      const int64_t first = std::max(column, row + 1);
      const int64_t earlier = row * count_ - row * (row + 1) / 2;
      std::copy_n(&block[i * columns_ + first - column], end - first,
                  triangle + earlier + (first - row - 1));
    }
  }

  Metric metric_;
  bool is_triangle_;
  Staging points_;
  Staging others_;
  int64_t count_;
  int64_t other_count_;
  int64_t dimensions_;
  int64_t batches_;
  bool packs_;
  int64_t columns_;
  EvenCut rows_{};
};

}  // namespace

const Kernel& prepare(const op::Distances& distances, Operands inputs, const Tensor& result,
                      Region& region) {
  if (result.dtype() == DType::kFloat32)
    return region.make<DistanceKernel<float>>(distances, inputs[0], inputs[1], region);
  return region.make<DistanceKernel<double>>(distances, inputs[0], inputs[1], region);
}

}  // namespace rl::cpu
