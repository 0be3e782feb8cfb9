#include "backends/cpu/mixing/mixing_blocks.h"

#include <algorithm>

#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing/mixing_tables.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

class BlockPlanner {
  using Blend = prims::mixing::Blend;

 public:
  BlockPlanner(const MixShape& shape, Region& region) : shape_(shape), region_(region) {}

  MixBlocks plan() {
    for (const prims::MixedAxis& axis : shape_.axes)
      tables_.push_back(tap_table(axis, shape_.blend == Blend::kWeighted, shape_.dtype, region_));
    add_passes();
    is_small_ = footprint(from_, to_) <= 3 * buffer_goal_;
    for (MixPass& pass : blocks_.passes) {
      if (is_narrow(pass) && pass.method == MixPass::kAcross)
        pass.method = is_better_transposed(pass) ? MixPass::kTransposing : MixPass::kAlong;
    }
    widens_ = is_of_bytes() && blocks_.passes[0].method != MixPass::kTransposing;
    choose_planes();
    choose_slab_rows();
    cut_slabs();
    add_up_needs();
    return blocks_;
  }

 private:
  bool is_of_bytes() const { return shape_.dtype == DType::kUInt8; }
  bool grows(size_t axis) const { return shape_.axes[axis].to > shape_.axes[axis].from; }

  bool is_idle(size_t axis) const {
    const TapTable& table = tables_[axis];
    const int64_t length = shape_.axes[axis].from;
    if (shape_.axes[axis].to != length || table.least != 1 || table.most != 1 ||
        shape_.blend == Blend::kArgMax)
      return false;
    for (int64_t i = 0; i < length; ++i) {
      if (table.taps[i].first != i) return false;
    }
    return true;
  }

  /// Whether it copies so few elements of long rows that it should read them where they lie.
  bool picks_sparsely() const {
    const prims::MixedAxis& last = shape_.axes.back();
    return shape_.blend == Blend::kCopy && shape_.axes.size() == 2 && shape_.channels == 1 &&
           !grows(0) && last.to >= 32 && last.from >= 2 * last.to;
  }

  /// Whether the first two axes have so few taps that one pass should do both.
  bool joins() const {
    const Span<prims::MixedAxis> axes = shape_.axes;
    if (axes.size() < 2 || !shape_.delivers() || is_idle(0) || is_idle(1)) return false;
    if (axes.size() > 2 && (grows(0) || grows(1))) return false;
    if (picks_sparsely()) return true;
    if (shape_.input_row() / axes[1].from < 2 * lanes_) return false;
    const int64_t taps = tables_[0].most * tables_[1].most;
    return taps <= (axes[0].to * tables_[0].most <= axes[0].from ? 16 : 9);
  }

  /// Outer axes are cheaper, so they go where the tensor is larger, unless the order shows.
  SmallVector<size_t, 3> order_of_axes(bool joins) const {
    const bool shows =
        shape_.blend == Blend::kArgMax || (is_of_bytes() && shape_.blend == Blend::kWeighted);
    const auto goes_early = [&](size_t i) { return (joins && i < 2) || (!shows && !grows(i)); };
    SmallVector<size_t, 3> order;
    for (size_t i = 0; i < tables_.size(); ++i) {
      if (goes_early(i) && !is_idle(i)) order.push_back(i);
    }
    for (size_t i = tables_.size(); i-- > 0;) {
      if (!goes_early(i) && !is_idle(i)) order.push_back(i);
    }
    if (order.empty()) order.push_back(0);
    return order;
  }

  void add_passes() {
    Dims lengths;
    for (const prims::MixedAxis& axis : shape_.axes) lengths.push_back(axis.from);
    for (size_t i = 0; i < tables_.size(); ++i)
      tables_[i].place_step = element_count(Ints(lengths).drop_front(i + 1));
    const bool is_joined = joins();
    bool is_late = false;
    for (const size_t i : order_of_axes(is_joined)) {
      is_late |= i == 0;
      lengths[i] = shape_.axes[i].to;
      const Ints row = Ints(lengths).drop_front(1);
      MixPass pass{tables_[i],
                   shape_.axes[i].from,
                   shape_.axes[i].to,
                   element_count(row.drop_front(i)) * shape_.channels,
                   i == 0 ? 0 : element_count(row.first(i - 1)),
                   checked_mul(element_count(row), shape_.channels),
                   is_late,
                   MixPass::kAcross};
      if (is_joined && i == 0) pass.method = MixPass::kJoined;
      if (is_joined && i == 1)
        pass.method = picks_sparsely() ? MixPass::kAlong : MixPass::kAcrossRows;
      if (pass.method != MixPass::kAcrossRows && !reads_regularly(pass)) pass.table.regular_end = 0;
      blocks_.passes.push_back(pass);
    }
  }

  /// Whether regular outputs can be lanes, and their taps would not be better ones.
  bool reads_regularly(const MixPass& pass) const {
    const TapTable& table = pass.table;
    if (table.stride == 1) return true;
    return pass.inner == 1 && (table.stride == 2 || table.most < lanes_ || table.step > 1);
  }

  /// Whether a vector of neighbours in `inner` would be too empty. Only AVX-512 masks cheaply.
  bool is_narrow(const MixPass& pass) const {
    return pass.inner < (kernels().mixing->vector_bytes == 64 ? lanes_ / 2 - 1 : lanes_);
  }

  /// Roughly, for one line.
  double cycles_along(const MixPass& pass) const {
    const TapTable& table = pass.table;
    const auto taps = static_cast<double>(table.most);
    const auto lanes = static_cast<double>(lanes_);
    const auto outputs = static_cast<double>(pass.to * pass.inner);
    if (shape_.blend == Blend::kArgMax) return 3 * taps * outputs;
    const bool has_long_rows = pass.inner == 1 && table.step == 1 && table.most >= lanes_;
    const double single =
        has_long_rows ? 8 + taps / lanes + double(table.most % lanes_) : taps + 0.5;
    const auto regular =
        static_cast<double>((table.regular_end - table.regular_begin) * pass.inner);
    if (regular < lanes) return outputs * single;
    const double in_vector =
        table.stride > 2 ? taps * 0.6 : (taps * double(table.stride) + 1) / lanes;
    return regular * in_vector + (outputs - regular) * single;
  }

  bool is_better_transposed(const MixPass& pass) const {
    const auto lanes = static_cast<double>(lanes_);
    const bool spans_planes = is_small_ || pass.is_of_first_axis();
    const int64_t lines = (spans_planes ? shape_.planes : 1) * lines_of(pass, from_, to_);
    const bool reads_bytes = is_of_bytes() && &pass == blocks_.passes.data();
    const double cycles = double(pass.from) * (reads_bytes ? 1 : lanes / 4) +
                          double(pass.to) * (lanes / 4 + 1 + double(pass.table.most));
    return cycles * double(pass.inner) / double(std::min(lines, lanes_)) < cycles_along(pass);
  }

  static int64_t lines_of(const MixPass& pass, int64_t inputs, int64_t outputs) {
    return pass.is_of_first_axis() ? 1 : (pass.is_late ? outputs : inputs) * pass.lines_in_row;
  }

  bool needs_buffers() const {
    return !shape_.delivers() ||
           blocks_.passes.size() > (blocks_.passes[0].method == MixPass::kJoined ? 2 : 1);
  }

  /// The elements of the largest buffer, or else of the result, for so many rows in and out.
  int64_t footprint(int64_t inputs, int64_t outputs) const {
    int64_t most = widens_ ? inputs * shape_.input_row() : 1;
    const bool skips_last = shape_.delivers() && needs_buffers();
    for (const MixPass& pass : Span<MixPass>(blocks_.passes).drop_back(skips_last ? 1 : 0)) {
      if (pass.method != MixPass::kJoined)
        most = std::max(most, checked_mul(pass.is_late ? outputs : inputs, pass.row));
    }
    return most;
  }

  void choose_planes() {
    int64_t planes = std::max<int64_t>(buffer_goal_ / footprint(from_, to_), 1);
    for (const MixPass& pass : blocks_.passes) {
      if (pass.method == MixPass::kTransposing && (is_small_ || pass.is_of_first_axis()))
        planes =
            std::max(planes, std::min(ceil_div(4 * lanes_, lines_of(pass, from_, to_)), lanes_));
    }
    blocks_.planes = std::min(planes > lanes_ ? planes - planes % lanes_ : planes, shape_.planes);
  }

  void choose_slab_rows() {
    const Span<MixPass> passes = blocks_.passes;
    const bool has_one_axis = passes.size() == 1 && passes[0].is_of_first_axis();
    // A pass along an inner axis takes the rows of several planes as one run of lines.
    if (!has_one_axis && (is_small_ || blocks_.planes > 1)) return;
    slab_rows_ = std::max<int64_t>(to_ / ceil_div(footprint(from_, to_), buffer_goal_), 1);
    for (const MixPass& pass : passes) {
      if (pass.is_of_first_axis() && &pass != passes.data()) widen_for_overlap(pass.table);
      if (pass.method != MixPass::kTransposing) continue;
      if (pass.is_of_first_axis()) {
        const int64_t vectors = 2 * buffer_goal_ / lanes_ / pass.inner;
        slab_rows_ = round_up(std::max<int64_t>(vectors * to_ / (from_ + to_), 2 * lanes_), lanes_);
      } else if (pass.is_late || is_idle(0)) {
        slab_rows_ = round_up(slab_rows_, ceil_div(lanes_, pass.lines_in_row));
      }
    }
    slab_rows_ = std::min(slab_rows_, to_);
  }

  /// Neighbouring slabs share inputs, which go through the earlier passes for both.
  void widen_for_overlap(const TapTable& table) {
    const int64_t reach = (table.most - 1) * table.step + 1;
    int64_t inputs = std::max(slab_rows_ * from_ / to_, 8 * reach);
    if (blocks_.passes[0].method == MixPass::kTransposing) inputs = round_up(inputs, 2 * lanes_);
    slab_rows_ = std::max<int64_t>((inputs - reach) * to_ / from_, 1);
  }

  void cut_slabs() {
    blocks_.slabs = region_.array<MixSlab>(ceil_div(to_, slab_rows_));
    int64_t begin = 0;
    for (MixSlab& slab : blocks_.slabs) {
      slab = {begin, std::min(begin + slab_rows_, to_), 0, from_};
      if (blocks_.slabs.size() > 1) find_inputs(slab);
      slab_inputs_ = std::max(slab_inputs_, slab.length);
      begin = slab.end;
    }
  }

  void find_inputs(MixSlab& slab) const {
    int64_t last = 0;
    slab.origin = from_ - 1;
    for (int64_t i = slab.begin; i < slab.end; ++i) {
      const auto [first, count] = tables_[0].taps[i];
      slab.origin = std::min(slab.origin, first);
      last = std::max(last, first + std::max<int64_t>(count - 1, 0) * tables_[0].step);
    }
    slab.length = last + 1 - slab.origin;
  }

  void add_up_needs() {
    if (needs_buffers())
      blocks_.buffer =
          round_up(checked_mul(blocks_.planes, footprint(slab_inputs_, slab_rows_)), lanes_);
    for (const MixPass& pass : blocks_.passes) {
      const int64_t inputs = pass.is_of_first_axis() ? slab_inputs_ : pass.from;
      const int64_t outputs = pass.is_of_first_axis() ? slab_rows_ : pass.to;
      if (pass.method == MixPass::kTransposing)
        blocks_.room = std::max(blocks_.room, checked_mul(inputs + outputs, pass.inner * lanes_));
      const int64_t lines = blocks_.planes * lines_of(pass, slab_inputs_, slab_rows_);
      const int64_t taps = std::min<int64_t>(pass.table.most, 1 << 16);
      blocks_.work += lines * outputs * pass.inner * (taps + 1) * (is_narrow(pass) ? 8 : 4);
    }
  }

  const MixShape& shape_;
  Region& region_;
  const int64_t lanes_ = shape_.lanes();
  /// In elements. Two buffers leave L1 half for what streams through it.
  const int64_t buffer_goal_ = (12 << 10) * lanes_ / kernels().mixing->vector_bytes;
  const int64_t from_ = shape_.axes[0].from;
  const int64_t to_ = shape_.axes[0].to;
  SmallVector<TapTable, 3> tables_;
  MixBlocks blocks_;
  bool is_small_ = false;
  /// Whether a block's bytes first become int32 in a buffer.
  bool widens_ = false;
  int64_t slab_rows_ = to_;
  int64_t slab_inputs_ = 1;
};

}  // namespace

int64_t MixShape::input_row() const {
  int64_t count = channels;
  for (size_t i = 1; i < axes.size(); ++i) count *= axes[i].from;
  return count;
}

int64_t MixShape::output_row() const {
  int64_t count = channels;
  for (size_t i = 1; i < axes.size(); ++i) count *= axes[i].to;
  return count;
}

int64_t MixShape::lanes() const {
  return kernels().mixing->vector_bytes / (dtype == DType::kFloat64 ? 8 : 4);
}

MixBlocks plan_blocks(const MixShape& shape, Region& region) {
  return BlockPlanner(shape, region).plan();
}

}  // namespace rl::cpu
