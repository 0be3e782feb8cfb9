// Resizing, pooling and padding are separable. A block, which is a few planes or a slab of one,
// goes through a pass for each axis while it is in cache.
#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing.h"
#include "backends/cpu/mixing_tables.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::mixing::Blend;

/// Both tensors are taken as dense [planes, axes..., channels].
struct MixedLayout {
  MixedLayout(const prims::mixing::Axes& mix, const Tensor& input, const Tensor& result)
      : first_axis(input.dim() - mix.rank) {
    // If they lie differently, the smaller is copied.
    const Tensor& larger = result.numel() > input.numel() ? result : input;
    if (first_axis > 0 && larger.stride(first_axis - 1) == 1) channels = input.size(first_axis - 1);
    planes = element_count(input.sizes().first(first_axis)) / channels;
    for (int64_t i = 0; i < mix.rank; ++i) {
      const prims::MixedAxis axis{mix.rules[i], input.size(first_axis + i),
                                  result.size(first_axis + i)};
      if (axes.empty() && i + 1 < mix.rank && axis.from == 1 && axis.to == 1 && is_kept(axis))
        continue;
      axes.push_back(axis);
    }
  }

  static bool is_kept(const prims::MixedAxis& axis) {
    if (axis.from != axis.to) return false;
    for (int64_t i = 0; i < axis.to; ++i) {
      prims::TapWeights weights;
      const prims::Taps taps = axis.taps(i, weights);
      if (taps.first != i || taps.count != 1 || axis.divisor(i) != 1) return false;
      if (!weights.empty() && weights[0] != 1) return false;
    }
    return true;
  }

  Dims strides(Ints sizes) const {
    Dims strides = contiguous_strides(sizes);
    if (channels == 1) return strides;
    for (size_t dim = first_axis; dim < sizes.size(); ++dim) strides[dim] *= channels;
    strides[first_axis - 1] = 1;
    return strides;
  }

  int64_t first_axis;
  int64_t planes;
  int64_t channels = 1;
  SmallVector<prims::MixedAxis, 3> axes;
};

template <typename T>
const AxisLoops<T>& axis_loops() {
  if constexpr (std::is_integral_v<T>) {
    return kernels().mixing->bytes;
  } else {
    return kernels().mixing->of<T>().axes;
  }
}

/// `T` is int32 for bytes.
template <typename T>
class AxesKernel final : public Kernel {
 public:
  AxesKernel(const prims::mixing::Axes& mix, const Tensor& input, const Tensor& result,
             Region& region)
      : blend_(mix.blend) {
    const MixedLayout layout(mix, input, result);
    input_ = Staging::in(input, layout.strides(input.sizes()), region);
    result_ = Staging::out(result, layout.strides(result.sizes()), result.dtype(), region);
    planes_ = layout.planes;
    from_ = layout.axes[0].from;
    to_ = layout.axes[0].to;
    in_row_ = input.numel() / planes_ / from_;
    out_row_ = result.numel() / planes_ / to_;
    add_passes(layout, region);
    choose_blocks();
    cut_slabs(region);
    for (Pass& pass : passes_) choose_loop(pass);
    if constexpr (!kOfBytes) {
      if (blend_ == Blend::kMean && mix.divisor == 0)
        divisors_ = {layout.axes, layout.channels, region};
      if (mix.divisor != 0) divisors_.common = static_cast<T>(mix.divisor);
    }
  }

  void run(Addresses operands) const override {
    const Staged input(input_, operands[0]);
    const Staged result(result_, operands[1]);
    const auto slabs = std::ssize(slabs_);
    const int64_t groups = ceil_div(planes_, block_planes_);
    parallel_for(groups * slabs, block_work_, [&](int64_t begin, int64_t end) {
      const Scratch<T> room(streams() * (2 * buffer_ + transposing_room_));
      Pacer pacer;
      for (int64_t i = begin; i < end; ++i) {
        pacer.count(block_work_ / 64);
        const int64_t plane = i / slabs * block_planes_;
        const Block block{plane, std::min(block_planes_, planes_ - plane), slabs_[i % slabs]};
        compute(block, input.data<Stored>(), result.data<std::byte>(), room.data());
      }
    });
    result.deliver();
  }

 private:
  static constexpr bool kOfBytes = std::is_integral_v<T>;
  using Stored = std::conditional_t<kOfBytes, uint8_t, T>;

  /// Outputs of the first axis, and the inputs that they read. The rest of a plane is in its rows.
  struct Slab {
    int64_t begin;
    int64_t end;
    int64_t origin;
    int64_t length;
  };
  struct Block {
    int64_t first_plane;
    int64_t planes;
    Slab slab;
  };
  struct Pass {
    TapTable<T> table;
    int64_t from;
    int64_t to;
    int64_t inner;
    /// Zero for the pass along the first axis.
    int64_t lines_in_row;
    /// The elements of a row after it.
    int64_t row;
    /// Whether the first axis has been passed, so that rows are outputs.
    bool is_late;
    typename PassLoops<T>::Loop loop;
  };

  int64_t streams() const { return blend_ == Blend::kArgMax ? 2 : 1; }

  /// Outer axes are cheaper, so they go where the tensor is larger, unless the order shows.
  SmallVector<size_t, 3> order_of(Span<prims::MixedAxis> axes) const {
    const bool shows = blend_ == Blend::kArgMax || (kOfBytes && blend_ == Blend::kWeighted);
    const auto goes_early = [&](size_t i) { return !shows && axes[i].to <= axes[i].from; };
    SmallVector<size_t, 3> order;
    for (size_t i = 0; i < axes.size(); ++i) {
      if (goes_early(i)) order.push_back(i);
    }
    for (size_t i = axes.size(); i-- > 0;) {
      if (!goes_early(i)) order.push_back(i);
    }
    return order;
  }

  void add_passes(const MixedLayout& layout, Region& region) {
    Dims lengths;
    for (const prims::MixedAxis& axis : layout.axes) lengths.push_back(axis.from);
    const Dims given = lengths;
    const SmallVector<size_t, 3> order = order_of(layout.axes);
    bool is_late = false;
    for (const size_t i : order) {
      const prims::MixedAxis& axis = layout.axes[i];
      is_late |= i == 0;
      const bool is_only_one = passes_.empty() && i == order.back();
      if (blend_ != Blend::kArgMax && !is_only_one && MixedLayout::is_kept(axis)) continue;
      lengths[i] = axis.to;
      const Ints row = Ints(lengths).drop_front(1);
      const int64_t inner = element_count(row.drop_front(i)) * layout.channels;
      passes_.push_back({tap_table<T>(axis, blend_ == Blend::kWeighted, inner, region), axis.from,
                         axis.to, inner, i == 0 ? 0 : element_count(row.first(i - 1)),
                         checked_mul(element_count(row), layout.channels), is_late});
      passes_.back().table.place_step = element_count(Ints(given).drop_front(i + 1));
    }
  }

  /// Whether a vector of neighbours in `inner` would be too empty. Only AVX-512 masks cheaply.
  bool is_narrow(const Pass& pass) const {
    return pass.inner < (lanes_ * sizeof(T) == 64 ? lanes_ / 2 - 1 : lanes_);
  }

  /// Whether the outputs or the taps of a line fill vectors.
  bool runs_along(const Pass& pass) const {
    const TapTable<T>& table = pass.table;
    if (blend_ == Blend::kArgMax) return false;
    if (pass.inner == 1 && table.step == 1 && table.most >= 4 * lanes_ &&
        pass.from >= 2 * lanes_ * pass.to)
      return true;
    const int64_t regular = table.regular_end - table.regular_begin;
    return regular * pass.inner >= lanes_ && (pass.to - regular) * (table.most + 2) * 2 <= pass.to;
  }

  bool wants_lines(const Pass& pass) const { return is_narrow(pass) && !runs_along(pass); }

  /// The elements of the largest buffer, for a plane of which there are so many rows in and out.
  int64_t footprint(int64_t inputs, int64_t outputs) const {
    int64_t most = kOfBytes ? inputs * in_row_ : 1;
    const bool is_delivered = !kOfBytes && blend_ != Blend::kArgMax;
    for (const Pass& pass : passes_) {
      if (is_delivered && &pass == &passes_.back() && passes_.size() > 1) break;
      most = std::max(most, checked_mul(pass.is_late ? outputs : inputs, pass.row));
    }
    return most;
  }

  static int64_t lines_of(const Pass& pass, int64_t inputs, int64_t outputs) {
    return pass.lines_in_row == 0 ? 1 : (pass.is_late ? outputs : inputs) * pass.lines_in_row;
  }

  void choose_blocks() {
    constexpr int64_t kBuffer = (12 << 10) / sizeof(T);
    const int64_t plane = footprint(from_, to_);
    const bool is_small = plane <= 3 * kBuffer;
    block_planes_ = std::max<int64_t>(kBuffer / plane, 1);
    slab_rows_ = is_small ? to_ : std::max<int64_t>(to_ / ceil_div(plane, kBuffer), 1);
    for (const Pass& pass : passes_) {
      if (pass.lines_in_row == 0 && &pass != passes_.data()) widen_for_overlap(pass);
      if (!wants_lines(pass)) continue;
      if (is_small || pass.lines_in_row == 0) {
        const int64_t planes = ceil_div(4 * lanes_, lines_of(pass, from_, to_));
        block_planes_ = std::max(block_planes_, std::min(planes, lanes_));
      }
      if (pass.lines_in_row == 0) {
        slab_rows_ =
            std::min(slab_rows_, std::max<int64_t>(kBuffer / lanes_ * to_ / from_, 4 * lanes_));
      } else if (pass.is_late) {
        slab_rows_ = round_up(slab_rows_, ceil_div(lanes_, pass.lines_in_row));
      }
    }
    if (block_planes_ > lanes_) block_planes_ -= block_planes_ % lanes_;
    block_planes_ = std::min(block_planes_, planes_);
    // A pass along an inner axis takes the rows of its planes as one run of lines.
    if (block_planes_ > 1 && std::any_of(passes_.begin(), passes_.end(),
                                         [](const Pass& pass) { return pass.lines_in_row != 0; }))
      slab_rows_ = to_;
    slab_rows_ = std::min(slab_rows_, to_);
  }

  /// Neighbouring slabs share inputs, which go through the passes before this one for both.
  void widen_for_overlap(const Pass& first_axis) {
    const int64_t reach = (first_axis.table.most - 1) * first_axis.table.step + 1;
    int64_t inputs = std::max(slab_rows_ * from_ / to_, 6 * reach);
    if (wants_lines(passes_[0])) inputs = round_up(inputs, 2 * lanes_);
    slab_rows_ = std::max<int64_t>((inputs - reach) * to_ / from_, 1);
  }

  void cut_slabs(Region& region) {
    const auto* const first_axis = std::find_if(
        passes_.begin(), passes_.end(), [](const Pass& pass) { return pass.lines_in_row == 0; });
    slabs_ = region.array<Slab>(ceil_div(to_, slab_rows_));
    int64_t begin = 0;
    for (Slab& slab : slabs_) {
      const int64_t end = std::min(begin + slab_rows_, to_);
      slab = {begin, end, begin, end - begin};
      if (slabs_.size() == 1) {
        slab.length = from_;
      } else if (first_axis != passes_.end()) {
        find_inputs(slab, first_axis->table);
      }
      slab_inputs_ = std::max(slab_inputs_, slab.length);
      begin = end;
    }
    buffer_ = round_up(checked_mul(block_planes_, footprint(slab_inputs_, slab_rows_)), lanes_);
  }

  void find_inputs(Slab& slab, const TapTable<T>& table) const {
    int64_t last = 0;
    slab.origin = from_ - 1;
    for (int64_t i = slab.begin; i < slab.end; ++i) {
      const auto [first, count] = table.taps[i];
      slab.origin = std::min(slab.origin, first);
      last = std::max(last, first + std::max<int64_t>(count - 1, 0) * table.step);
    }
    slab.length = last + 1 - slab.origin;
  }

  void choose_loop(Pass& pass) {
    const AxisLoops<T>& all = axis_loops<T>();
    const PassLoops<T>& loops = blend_ == Blend::kWeighted ? all.weighted
                                : blend_ == Blend::kMean   ? all.sum
                                : blend_ == Blend::kArgMax ? all.arg_max
                                                           : all.maximum;
    const int64_t lines = block_planes_ * lines_of(pass, slab_inputs_, slab_rows_);
    const int64_t inputs = pass.lines_in_row == 0 ? slab_inputs_ : pass.from;
    const int64_t outputs = pass.lines_in_row == 0 ? slab_rows_ : pass.to;
    if (!is_narrow(pass)) {
      pass.loop = loops.across;
    } else if (runs_along(pass) || lines == 1 ||
               4 * lines * outputs * pass.table.most < lanes_ / 2 * inputs) {
      pass.loop = loops.along;
    } else {
      pass.loop = loops.transposing;
      transposing_room_ = std::max(transposing_room_, (inputs + outputs) * pass.inner * lanes_);
    }
    const int64_t taps = std::min<int64_t>(pass.table.most, 1 << 16);
    block_work_ += lines * outputs * pass.inner * (taps + 1) * (is_narrow(pass) ? 8 : 4);
  }

  void compute(const Block& block, const Stored* input, std::byte* result, T* room) const {
    const Slab& slab = block.slab;
    const int64_t first_output = (block.first_plane * to_ + slab.begin) * out_row_;
    T* buffers[] = {room, room + streams() * buffer_};
    AxisPass<T> job{.room = room + 2 * streams() * buffer_};
    int64_t plane_stride = read(block, input, buffers[1], job);
    for (const Pass& pass : passes_) {
      const bool delivers = &pass == &passes_.back() && !kOfBytes && blend_ != Blend::kArgMax;
      const int64_t rows = pass.is_late ? slab.end - slab.begin : slab.length;
      job.out = delivers ? as<T>(result) + first_output : buffers[0];
      if (blend_ == Blend::kArgMax) job.out_places = job.out + buffer_;
      job.in_stride = plane_stride;
      job.out_stride = plane_stride = delivers ? to_ * out_row_ : rows * pass.row;
      run_pass(pass, block, rows, job);
      job.in = job.out;
      job.in_places = job.out_places;
      std::swap(buffers[0], buffers[1]);
    }
    conclude(block, job, result, first_output);
  }

  /// Points the job at the block's inputs, and returns the stride of their planes.
  int64_t read(const Block& block, const Stored* input, T* buffer, AxisPass<T>& job) const {
    input += (block.first_plane * from_ + block.slab.origin) * in_row_;
    if constexpr (kOfBytes) {
      const int64_t count = block.slab.length * in_row_;
      for_each_run(block, count, [&](int64_t plane, int64_t length) {
        kernels().mixing->widen_bytes(input + plane * from_ * in_row_, buffer + plane * count,
                                      length);
      });
      job.in = buffer;
      return count;
    } else {
      job.in = input;
      return from_ * in_row_;
    }
  }

  /// The job has the strides of planes.
  static void run_pass(const Pass& pass, const Block& block, int64_t rows, AxisPass<T>& job) {
    Slab range = block.slab;
    job.lines = block.planes;
    if (pass.lines_in_row != 0) {
      range = {0, pass.to, 0, pass.from};
      job.lines *= rows * pass.lines_in_row;
      job.in_stride = pass.from * pass.inner;
      job.out_stride = pass.to * pass.inner;
    }
    job.table = pass.table;
    job.inner = pass.inner;
    job.origin = range.origin;
    job.length = range.length;
    job.begin = range.begin;
    job.end = range.end;
    pass.loop(job);
  }

  /// Calls `body(plane, length)` for `count` elements of each plane, or once if these are whole.
  template <typename Body>
  void for_each_run(const Block& block, int64_t count, const Body& body) const {
    if (slabs_.size() == 1) return body(0, block.planes * count);
    for (int64_t plane = 0; plane < block.planes; ++plane) body(plane, count);
  }

  void conclude(const Block& block, const AxisPass<T>& job, std::byte* result,
                int64_t first) const {
    const int64_t count = (block.slab.end - block.slab.begin) * out_row_;
    if (!divisors_.columns.empty()) return divide_unevenly(block, job.out);
    for_each_run(block, count, [&](int64_t plane, int64_t length) {
      const int64_t at = first + plane * to_ * out_row_;
      if constexpr (kOfBytes) {
        kernels().mixing->narrow_to_bytes(job.out + plane * count, as<uint8_t>(result) + at,
                                          length);
      } else if (blend_ == Blend::kArgMax) {
        axis_loops<T>().widen_places(job.out_places + plane * count, as<int64_t>(result) + at,
                                     length);
      } else if (blend_ == Blend::kMean) {
        axis_loops<T>().divide(as<T>(result) + at, nullptr, divisors_.common, length);
      }
    });
  }

  void divide_unevenly(const Block& block, T* sums) const {
    const auto divide = axis_loops<T>().divide;
    const int64_t begin = block.slab.begin;
    const int64_t rows = block.slab.end - begin;
    for (int64_t plane = 0; plane < block.planes; ++plane) {
      T* const first = sums + plane * to_ * out_row_;
      if (divisors_.rows.empty())
        divide(first, &divisors_.columns[begin * out_row_], 1, rows * out_row_);
      for (int64_t i = 0; i < rows && !divisors_.rows.empty(); ++i)
        divide(first + i * out_row_, divisors_.columns.data(), divisors_.rows[begin + i], out_row_);
    }
  }

  Blend blend_;
  int64_t lanes_ = kernels().mixing->vector_bytes / int64_t{sizeof(T)};
  Staging input_;
  Staging result_;
  int64_t planes_;
  // The rows of a plane, and the elements of a row, before and after.
  int64_t from_;
  int64_t to_;
  int64_t in_row_;
  int64_t out_row_;
  SmallVector<Pass, 3> passes_;
  Divisors<T> divisors_;
  int64_t block_planes_ = 1;
  int64_t slab_rows_ = 1;
  int64_t slab_inputs_ = 1;
  std::span<Slab> slabs_;
  int64_t buffer_ = 0;
  int64_t transposing_room_ = 0;
  int64_t block_work_ = 0;
};

}  // namespace

const Kernel& prepare_mix(const prims::mixing::Axes& axes, Operands inputs, const Tensor& result,
                          Region& region) {
  switch (inputs[0]->dtype()) {
    case DType::kUInt8: return region.make<AxesKernel<int32_t>>(axes, inputs[0], result, region);
    case DType::kFloat64: return region.make<AxesKernel<double>>(axes, inputs[0], result, region);
    default: return region.make<AxesKernel<float>>(axes, inputs[0], result, region);
  }
}

}  // namespace rl::cpu
