#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing/mixing.h"
#include "backends/cpu/mixing/mixing_loops.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

template <typename T>
class GridKernel final : public Kernel {
 public:
  GridKernel(const prims::mixing::Grid& grid, const Tensor& images, const Tensor& coordinates,
             const Tensor& result, Region& region)
      : coordinates_(Staging::row_major(coordinates, region)),
        result_(Staging::out(result, contiguous_strides(result.sizes()), result.dtype(), region)),
        batch_(images.size(0)),
        pixels_(element_count(images.sizes().drop_front(2))),
        job_{.grid = grid,
             .rank = static_cast<int>(images.dim()) - 2,
             .zeros = kZeros,
             .channels = images.size(1),
             .out_stride = element_count(result.sizes().drop_front(2))} {
    int64_t neighbours = 1;
    for (int axis = 0; axis < job_.rank; ++axis) {
      job_.lengths[axis] = static_cast<int32_t>(images.size(-1 - axis));
      neighbours *= grid.neighbours();
    }
    point_work_ = 4 * (neighbours + 2) * (job_.channels + 4);
    // Copying an image pays only if much of it is read.
    choose_loop(images, 2 * neighbours * job_.out_stride >= pixels_, region);
  }

  void run(Addresses operands) const override {
    const Staged images(images_, operands[0]);
    const Staged coordinates(coordinates_, operands[1]);
    const Staged result(result_, operands[2]);
    const int64_t points = job_.out_stride;
    // Threads share a few images one at a time. Each copies a small one for itself, which is
    // quicker than reading what another core has just written.
    constexpr int64_t kMostPrivateBytes = 1 << 20;
    const int64_t copied = checked_mul(pixels_, interleaved_channels_);
    const bool is_private =
        batch_ < 4 && copied != 0 && copied <= kMostPrivateBytes / int64_t{sizeof(T)};
    const int64_t pieces = ceil_div(points, kPiece);
    const int64_t parts =
        is_private ? std::min<int64_t>(threads_for(points * point_work_), pieces) : 1;
    parallel_for(batch_ * parts, batch_ < 4 && parts == 1 ? 0 : points * point_work_ / parts,
                 [&](int64_t begin, int64_t end) {
                   const Scratch<T> interleaved(copied);
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t i = task / parts;
                     Sampling<T> job = job_;
                     job.image = images.data<T>() + i * pixels_ * job.channels;
                     job.coordinates = coordinates.data<T>() + i * points * job.rank;
                     job.out = result.data<T>() + i * points * job.channels;
                     if (interleaved_channels_ != 0) interleave(job, interleaved.data());
                     sample(job, task % parts * pieces / parts,
                            (task % parts + 1) * pieces / parts);
                   }
                 });
    result.deliver();
  }

 private:
  static constexpr int64_t kPiece = 256;
  alignas(64) static constexpr T kZeros[16] = {};

  void choose_loop(const Tensor& images, bool may_copy, Region& region) {
    const int64_t channels = job_.channels;
    const bool is_planar = images.stride(1) != 1 || channels == 1 || (channels < 4 && may_copy);
    images_ = Staging::in(
        images, (is_planar ? contiguous_strides : channels_last_strides)(images.sizes()), region);
    job_.pixel_stride = is_planar ? 1 : channels;
    job_.channel_stride = is_planar ? pixels_ : 1;
    if (is_planar && may_copy && channels > 1)
      interleaved_channels_ = round_up(channels, channels <= 4 ? 4 : lanes_);
    const int64_t dense = std::max(job_.pixel_stride, interleaved_channels_);
    const SamplingLoops<T>& loops = mixers_.sampling;
    loop_ = dense >= std::max<int64_t>(lanes_, 5) ? loops.by_vectors
            : dense >= 4                          ? loops.by_fours
                                                  : loops.by_ones;
  }

  void interleave_piece(const T* in, int64_t count, T* out) const {
    if (job_.channels <= 4)
      return mixers_.sampling.interleave_fours(in, pixels_, job_.channels, count, out);
    for (int64_t channel = 0; channel < job_.channels; channel += lanes_) {
      mixers_.axes.to_lanes(in + channel * pixels_, pixels_,
                            std::min(lanes_, job_.channels - channel), count, out + channel,
                            interleaved_channels_);
    }
  }

  void interleave(Sampling<T>& job, T* room) const {
    parallel_for(ceil_div(pixels_, kPiece), 8 * kPiece * interleaved_channels_,
                 [&](int64_t begin, int64_t end) {
                   for (int64_t first = begin * kPiece; first < end * kPiece; first += kPiece) {
                     interleave_piece(job.image + first, std::min(kPiece, pixels_ - first),
                                      room + first * interleaved_channels_);
                   }
                 });
    job.image = room;
    job.pixel_stride = interleaved_channels_;
    job.channel_stride = 1;
  }

  void sample(const Sampling<T>& whole, int64_t first_piece, int64_t end_piece) const {
    const int64_t points = whole.out_stride;
    parallel_for(end_piece - first_piece, kPiece * point_work_, [&](int64_t begin, int64_t end) {
      begin += first_piece;
      end += first_piece;
      Pacer pacer;
      Sampling<T> job = whole;
      for (int64_t first = begin * kPiece; first < end * kPiece; first += kPiece) {
        pacer.count(kPiece * job.channels / 8);
        job.coordinates = whole.coordinates + first * job.rank;
        job.count = std::min(kPiece, points - first);
        job.out = whole.out + first;
        loop_(job);
      }
    });
  }

  const FloatMixers<T>& mixers_ = kernels().mixing->of<T>();
  int64_t lanes_ = kernels().mixing->vector_bytes / int64_t{sizeof(T)};
  Staging images_;
  Staging coordinates_;
  Staging result_;
  int64_t batch_;
  int64_t pixels_;
  Sampling<T> job_;
  int64_t point_work_;
  /// Zero unless each image is first copied so that its channels are innermost.
  int64_t interleaved_channels_ = 0;
  void (*loop_)(const Sampling<T>&) = nullptr;
};

}  // namespace

const Kernel& prepare_mix(const prims::mixing::Grid& grid, Operands inputs, const Tensor& result,
                          Region& region) {
  if (result.dtype() == DType::kFloat64)
    return region.make<GridKernel<double>>(grid, inputs[0], inputs[1], result, region);
  return region.make<GridKernel<float>>(grid, inputs[0], inputs[1], result, region);
}

}  // namespace rl::cpu
