#include "backends/cpu/products/lane_matmul.h"

#include <algorithm>

#include "backends/cpu/kernels.h"
#include "backends/cpu/products/plain_product_loops.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

/// Its walk is over the elements of the result, which is the first of the walk's operands.
template <typename T>
class LaneMatmul final : public Kernel {
 public:
  using Loop = void (*)(const LaneProduct<T>&);

  LaneMatmul(Walk walk, const Tensor& left, const Tensor& right, Loop loop)
      : walk_(std::move(walk)),
        first_(walk_.column_stride(1) == 1 ? 0 : 1),
        depth_(left.size(-1)),
        depth_steps_{left.stride(-1), right.stride(-2)},
        pieces_(ceil_div(walk_.columns(), kMostLanes)),
        loop_(loop) {}

  void run(Addresses operands) const override {
    const int64_t work = std::min(walk_.columns(), kMostLanes) * walk_.rows() * 4 * (depth_ + 1);
    parallel_for(pieces_ * walk_.planes(), work,
                 [&](int64_t begin, int64_t end) { multiply(operands, begin, end); });
  }

 private:
  /// So that the planes of a piece find their operands in the cache.
  static constexpr int64_t kMostLanes = 256;

  void multiply(Addresses operands, int64_t begin, int64_t end) const {
    const int64_t planes = walk_.planes();
    while (begin < end) {
      const int64_t lane = begin / planes * kMostLanes;
      const int64_t plane = begin % planes;
      int64_t offsets[3];
      walk_.locate(plane, offsets);
      const auto factor = [&](size_t i) {
        return typename LaneProduct<T>::Factor{
            as<T>(operands[i]) + offsets[i + 1] + lane * walk_.column_stride(i + 1),
            walk_.row_stride(i + 1), depth_steps_[i]};
      };
      LaneProduct<T> product{factor(first_),
                             factor(1 - first_),
                             walk_.column_stride(2 - first_) == 0,
                             as<T>(operands[2]) + offsets[0] + lane,
                             walk_.row_stride(0),
                             walk_.rows(),
                             depth_,
                             std::min(kMostLanes, walk_.columns() - lane)};
      const int64_t count = std::min(end - begin, walk_.layers() - plane % walk_.layers());
      for (int64_t i = 0; i < count; ++i) {
        loop_(product);
        product.first.data += walk_.layer_stride(1 + first_);
        product.second.data += walk_.layer_stride(2 - first_);
        product.out += walk_.layer_stride(0);
      }
      begin += count;
    }
  }

  Walk walk_;
  /// An operand that is dense along the lanes.
  size_t first_;
  int64_t depth_;
  int64_t depth_steps_[2];
  int64_t pieces_;
  Loop loop_;
};

}  // namespace

const Kernel* prepare_lane_matmul(const Tensor& left, const Tensor& right, const Tensor& result,
                                  Region& region) {
  constexpr int64_t kLongestSum = 512;
  const bool has_dots = result.size(-1) * result.size(-2) == 1 && left.size(-1) <= kLongestSum &&
                        is_floating(result.dtype()) && item_size(result.dtype()) >= 4;
  if (result.is_contiguous() && !has_dots) return nullptr;
  std::array strides{Dims(result.strides()), Dims(left.strides()), Dims(right.strides())};
  strides[1].back() = 0;
  strides[2][result.dim() - 2] = 0;
  Walk walk(result.sizes(), strides);
  const bool has_lanes =
      walk.column_stride(0) == 1 && std::max(walk.column_stride(1), walk.column_stride(2)) == 1;
  if (!has_lanes && result.is_contiguous()) return nullptr;
  if (!has_lanes) walk.add_single_column();
  const PlainProductLoops& loops = *kernels().plain_products;
  if (result.dtype() == DType::kFloat32)
    return &region.make<LaneMatmul<float>>(std::move(walk), left, right, loops.float_lanes);
  return &region.make<LaneMatmul<double>>(std::move(walk), left, right, loops.double_lanes);
}

}  // namespace rl::cpu
