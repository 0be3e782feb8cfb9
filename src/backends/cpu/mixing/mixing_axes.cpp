#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing/mixing.h"
#include "backends/cpu/mixing/mixing_blocks.h"
#include "backends/cpu/mixing/mixing_tables.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

template <typename T>
const AxisLoops<T>& axis_loops() {
  if constexpr (std::is_integral_v<T>) {
    return kernels().mixing->bytes;
  } else {
    return kernels().mixing->of<T>().axes;
  }
}

/// Runs the blocks of a MixShape. `T` is int32 for bytes.
template <typename T>
class BlockMixer final : public Kernel {
  using Blend = prims::mixing::Blend;

 public:
  BlockMixer(const MixShape& shape, int64_t divisor, Region& region)
      : blocks_(plan_blocks(shape, region)),
        blend_(shape.blend),
        delivers_(shape.delivers()),
        planes_(shape.planes),
        in_row_(shape.input_row()),
        out_row_(shape.output_row()),
        in_plane_(in_row_ * shape.axes[0].from),
        out_plane_(out_row_ * shape.axes[0].to),
        loops_(blend_ == Blend::kWeighted ? axis_loops<T>().weighted
               : blend_ == Blend::kMean   ? axis_loops<T>().sum
               : blend_ == Blend::kArgMax ? axis_loops<T>().arg_max
                                          : axis_loops<T>().maximum) {
    if constexpr (!kOfBytes) {
      if (blend_ == Blend::kMean && divisor == 0) divisors_ = {shape.axes, shape.channels, region};
      if (divisor != 0) divisors_.common = static_cast<T>(divisor);
    }
  }

  void run(Addresses operands) const override {
    const auto slabs = std::ssize(blocks_.slabs);
    parallel_for(ceil_div(planes_, blocks_.planes) * slabs, blocks_.work,
                 [&](int64_t begin, int64_t end) {
                   const Scratch<T> room(streams() * (2 * blocks_.buffer + blocks_.room));
                   Pacer pacer;
                   for (int64_t i = begin; i < end; ++i) {
                     pacer.count(blocks_.work / 64);
                     const int64_t plane = i / slabs * blocks_.planes;
                     const MixSlab& slab = blocks_.slabs[i % slabs];
                     compute({slab, std::min(blocks_.planes, planes_ - plane),
                              as<Stored>(operands[0]) + plane * in_plane_ + slab.origin * in_row_,
                              operands[1], plane * out_plane_ + slab.begin * out_row_},
                             room.data());
                   }
                 });
  }

 private:
  static constexpr bool kOfBytes = std::is_integral_v<T>;
  using Stored = std::conditional_t<kOfBytes, uint8_t, T>;

  struct Block {
    int64_t outputs() const { return slab.end - slab.begin; }

    const MixSlab& slab;
    int64_t planes;
    const Stored* input;
    std::byte* result;
    int64_t first_output;
  };

  /// Values, and perhaps their places.
  int64_t streams() const { return blend_ == Blend::kArgMax ? 2 : 1; }

  void compute(const Block& block, T* room) const {
    T* buffers[] = {room, room + streams() * blocks_.buffer};
    AxisPass<T> job;
    job.in_places = job.out_places = nullptr;
    job.room = room + 2 * streams() * blocks_.buffer;
    int64_t plane_stride = read(block, buffers[1], job);
    for (const MixPass& pass : blocks_.passes) {
      if (pass.method == MixPass::kJoined) continue;
      const bool delivers = delivers_ && &pass == &blocks_.passes.back();
      const int64_t rows = pass.is_late ? block.outputs() : block.slab.length;
      T* const out = delivers ? as<T>(block.result) + block.first_output : buffers[0];
      job.out = out;
      if (blend_ == Blend::kArgMax) job.out_places = out + blocks_.buffer;
      job.in_stride = plane_stride;
      job.out_stride = plane_stride = delivers ? out_plane_ : rows * pass.row;
      run_pass(pass, block, rows, job);
      job.in = out;
      job.in_places = job.out_places;
      job.bytes = nullptr;
      std::swap(buffers[0], buffers[1]);
    }
    conclude(block, job);
  }

  /// Points the job at the block's inputs, and returns the stride of their planes.
  int64_t read(const Block& block, T* buffer, AxisPass<T>& job) const {
    if constexpr (kOfBytes) {
      const bool is_direct = blocks_.passes[0].method == MixPass::kTransposing;
      job.in = buffer;
      job.bytes = is_direct ? block.input : nullptr;
      if (is_direct) return in_plane_;
      const int64_t count = block.slab.length * in_row_;
      for_each_run(block, count, [&](int64_t plane, int64_t length) {
        kernels().mixing->widen_bytes(block.input + plane * in_plane_, buffer + plane * count,
                                      length);
      });
      return count;
    } else {
      job.in = block.input;
      return in_plane_;
    }
  }

  /// The job has the strides of planes.
  void run_pass(const MixPass& pass, const Block& block, int64_t rows, AxisPass<T>& job) const {
    const MixSlab range = pass.is_of_first_axis() ? block.slab : MixSlab{0, pass.to, 0, pass.from};
    job.table = pass.table;
    job.lines = block.planes;
    job.inner = pass.inner;
    job.origin = range.origin;
    job.length = range.length;
    job.begin = range.begin;
    job.end = range.end;
    if (blocks_.passes[0].method == MixPass::kJoined && &pass == &blocks_.passes[1])
      return run_joined(pass, block.slab, job);
    if (!pass.is_of_first_axis()) {
      job.lines *= rows * pass.lines_in_row;
      job.in_stride = pass.from * pass.inner;
      job.out_stride = pass.to * pass.inner;
    }
    loop_of(pass)(job);
  }

  typename PassLoops<T>::Loop loop_of(const MixPass& pass) const {
    switch (pass.method) {
      case MixPass::kAcross: return loops_.across;
      case MixPass::kAcrossRows: return loops_.across_rows;
      case MixPass::kTransposing: return loops_.transposing;
      default: return loops_.along;
    }
  }

  void run_joined(const MixPass& pass, const MixSlab& slab, AxisPass<T>& job) const {
    const TapTable& table = blocks_.passes[0].table;
    const T* const in = job.in;
    job.row_stride = table.step * in_row_;
    for (int64_t i = slab.begin; i < slab.end; ++i, job.out += pass.row) {
      job.in = in + (table.taps[i].first - slab.origin) * in_row_;
      job.rows = table.taps[i].count;
      job.row_weights = blend_ == Blend::kWeighted ? table.weights_of<T>(i) : nullptr;
      loop_of(pass)(job);
    }
  }

  /// Calls `body(plane, length)` for `count` elements of each plane, or once if these are whole.
  template <typename Body>
  void for_each_run(const Block& block, int64_t count, const Body& body) const {
    if (blocks_.slabs.size() == 1) return body(0, block.planes * count);
    for (int64_t plane = 0; plane < block.planes; ++plane) body(plane, count);
  }

  void conclude(const Block& block, const AxisPass<T>& job) const {
    if (!divisors_.columns.empty()) return divide_unevenly(block);
    const int64_t count = block.outputs() * out_row_;
    for_each_run(block, count, [&](int64_t plane, int64_t length) {
      const int64_t at = block.first_output + plane * out_plane_;
      if constexpr (kOfBytes) {
        kernels().mixing->narrow_to_bytes(job.out + plane * count, as<uint8_t>(block.result) + at,
                                          length);
      } else if (blend_ == Blend::kArgMax) {
        axis_loops<T>().widen_places(job.out_places + plane * count, as<int64_t>(block.result) + at,
                                     length);
      } else if (blend_ == Blend::kMean) {
        axis_loops<T>().divide(as<T>(block.result) + at, nullptr, divisors_.common, length);
      }
    });
  }

  void divide_unevenly(const Block& block) const {
    const auto divide = axis_loops<T>().divide;
    const int64_t begin = block.slab.begin;
    for (int64_t plane = 0; plane < block.planes; ++plane) {
      T* const sums = as<T>(block.result) + block.first_output + plane * out_plane_;
      if (divisors_.rows.empty()) {
        divide(sums, &divisors_.columns[begin * out_row_], 1, block.outputs() * out_row_);
        continue;
      }
      for (int64_t i = 0; i < block.outputs(); ++i)
        divide(sums + i * out_row_, divisors_.columns.data(), divisors_.rows[begin + i], out_row_);
    }
  }

  MixBlocks blocks_;
  Blend blend_;
  bool delivers_;
  int64_t planes_;
  int64_t in_row_;
  int64_t out_row_;
  int64_t in_plane_;
  int64_t out_plane_;
  const PassLoops<T>& loops_;
  Divisors<T> divisors_;
};

/// Planes whose rows would leave vectors half empty go through as the channels of one image.
template <typename T>
const Kernel& mix_floats(MixShape shape, int64_t divisor, Region& region) {
  const int64_t lanes = shape.lanes();
  const int64_t planes = shape.planes;
  const int64_t inputs = shape.input_row() * shape.axes[0].from;
  const int64_t outputs = shape.output_row() * shape.axes[0].to;
  const int64_t width = shape.axes.back().from;
  const bool has_short_rows = shape.channels == 1 && shape.axes.size() > 1 &&
                              width < (inputs > 8 * outputs ? lanes : 2 * lanes);
  if (!shape.delivers() || !has_short_rows || 2 * planes <= lanes ||
      std::max(inputs, outputs) > 1024) {
    return region.make<BlockMixer<T>>(shape, divisor, region);
  }
  shape.planes = 1;
  shape.channels = lanes;
  const Kernel& mixer = region.make<BlockMixer<T>>(shape, divisor, region);
  return make_kernel(region, [=, &mixer](Addresses operands) {
    parallel_for(
        ceil_div(planes, lanes), 16 * lanes * (inputs + outputs), [&](int64_t begin, int64_t end) {
          const Scratch<std::byte> room((inputs + outputs) * lanes * sizeof(T));
          std::byte* const pair[] = {room.data(), room.data() + inputs * lanes * sizeof(T)};
          for (int64_t plane = begin * lanes; plane < end * lanes; plane += lanes) {
            const int64_t count = std::min(lanes, planes - plane);
            axis_loops<T>().to_lanes(as<T>(operands[0]) + plane * inputs, inputs, count, inputs,
                                     as<T>(pair[0]), lanes);
            mixer.run(pair);
            axis_loops<T>().to_lines(as<T>(pair[1]), count, outputs,
                                     as<T>(operands[1]) + plane * outputs, outputs);
          }
        });
  });
}

MixShape mix_shape(const prims::mixing::Axes& mix, const Tensor& input, const Tensor& result) {
  const int64_t first = input.dim() - mix.rank;
  // If they lie differently, the smaller is copied.
  const Tensor& larger = result.numel() > input.numel() ? result : input;
  const int64_t channels = first > 0 && larger.stride(first - 1) == 1 ? input.size(first - 1) : 1;
  MixShape shape{mix.blend, input.dtype(), element_count(input.sizes().first(first)) / channels,
                 channels};
  for (int64_t i = 0; i < mix.rank; ++i) {
    const prims::MixedAxis axis{mix.rules[i], input.size(first + i), result.size(first + i)};
    const bool is_trivial =
        axis.from == 1 && axis.to == 1 && axis.taps(0).count == 1 && axis.divisor(0) == 1;
    if (!is_trivial || !shape.axes.empty() || i + 1 == mix.rank) shape.axes.push_back(axis);
  }
  // A global pool of small planes is of one line each. Large ones round less by rows.
  const auto is_whole = [](const prims::MixedAxis& axis) {
    return axis.to == 1 && std::holds_alternative<prims::rule::Shares>(axis.rule);
  };
  const int64_t pixels = element_count(input.sizes().last(mix.rank));
  if (std::all_of(shape.axes.begin(), shape.axes.end(), is_whole) &&
      pixels <= (channels == 1 ? 256 : 64)) {
    shape.axes.resize(1);
    shape.axes[0].from = pixels;
  }
  return shape;
}

Dims mixed_strides(Ints sizes, size_t rank, int64_t channels) {
  Dims strides = contiguous_strides(sizes);
  if (channels == 1) return strides;
  for (size_t dim = sizes.size() - rank; dim < sizes.size(); ++dim) strides[dim] *= channels;
  strides[sizes.size() - rank - 1] = 1;
  return strides;
}

}  // namespace

const Kernel& prepare_mix(const prims::mixing::Axes& axes, Operands inputs, const Tensor& result,
                          Region& region) {
  const Tensor& input = inputs[0];
  const MixShape shape = mix_shape(axes, input, result);
  const Kernel& mixer =
      shape.dtype == DType::kUInt8     ? region.make<BlockMixer<int32_t>>(shape, 0, region)
      : shape.dtype == DType::kFloat64 ? mix_floats<double>(shape, axes.divisor, region)
                                       : mix_floats<float>(shape, axes.divisor, region);
  const Staging in =
      Staging::in(input, mixed_strides(input.sizes(), axes.rank, shape.channels), region);
  const Staging out = Staging::out(result, mixed_strides(result.sizes(), axes.rank, shape.channels),
                                   result.dtype(), region);
  return make_kernel(region, [=, &mixer](Addresses operands) {
    const Staged from(in, operands[0]);
    const Staged to(out, operands[1]);
    std::byte* const pair[] = {from.data<std::byte>(), to.data<std::byte>()};
    mixer.run(pair);
    to.deliver();
  });
}

}  // namespace rl::cpu
