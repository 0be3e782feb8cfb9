#include "plan/placement.h"

#include <algorithm>

#include "base/checked.h"

namespace rl::plan {
namespace {

/// Hands out stretches of a range that has no end.
class Space {
 public:
  /// From the smallest gap that holds it.
  size_t take(size_t bytes) {
    Gap* best = nullptr;
    for (Gap& gap : gaps_) {
      if (gap.bytes >= bytes && (best == nullptr || gap.bytes < best->bytes)) best = &gap;
    }
    if (best == nullptr) {
      const size_t offset = end_;
      end_ = addressable(checked_add(static_cast<int64_t>(end_), static_cast<int64_t>(bytes)));
      most_ = std::max(most_, end_);
      return offset;
    }
    const size_t offset = std::exchange(best->offset, best->offset + bytes);
    if ((best->bytes -= bytes) == 0) gaps_.erase_at(best - gaps_.begin());
    return offset;
  }

  void give_back(size_t offset, size_t bytes) {
    size_t next = 0;
    while (next < gaps_.size() && gaps_[next].offset < offset) ++next;
    if (next < gaps_.size() && gaps_[next].offset == offset + bytes) {
      bytes += gaps_[next].bytes;
      gaps_.erase_at(next);
    }
    if (next > 0 && gaps_[next - 1].offset + gaps_[next - 1].bytes == offset) {
      offset = gaps_[--next].offset;
      bytes += gaps_[next].bytes;
      gaps_.erase_at(next);
    }
    if (offset + bytes == end_) {
      end_ = offset;
    } else {
      gaps_.insert_at(next, {offset, bytes});
    }
  }

  size_t most() const { return most_; }

 private:
  struct Gap {
    size_t offset;
    size_t bytes;
  };

  /// In order, and none touches the next.
  SmallVector<Gap, 16> gaps_;
  size_t end_ = 0;
  size_t most_ = 0;
};

class Placer {
 public:
  Placer(const Graph& graph, const Schedule& schedule)
      : graph_(graph), schedule_(schedule), lives_(graph.buffers.size()) {
    result_.places.resize(graph.buffers.size());
    for (uint32_t i = 0; i < schedule.entries.size(); ++i) {
      for_each_temporary(i, [&](size_t, const View& view) {
        Life& life = lives_[view.buffer];
        life.first = std::min(life.first, i);
        life.last = i;
      });
    }
  }

  Placement run() {
    auto band = schedule_.bands.begin();
    for (uint32_t i = 0; i < schedule_.entries.size();) {
      if (band != schedule_.bands.end() && band->begin == i) {
        place_band(*band);
        i = band++->end;
        continue;
      }
      begin_lives(i, nullptr);
      end_lives(i++, nullptr);
    }
    for (size_t i = 0; i < spaces_.size(); ++i) result_.arenas[i].bytes = spaces_[i].most();
    return std::move(result_);
  }

 private:
  struct Life {
    /// Positions in the schedule.
    uint32_t first = kNone;
    uint32_t last = 0;
    /// While it holds them.
    size_t bytes = 0;
    /// For one that lives in a block.
    size_t block_bytes = 0;
  };

  const Step& step_at(uint32_t position) const {
    return graph_.steps[schedule_.entries[position].step];
  }

  template <typename Visit>
  void for_each_temporary(uint32_t position, const Visit& visit) const {
    const Step& step = step_at(position);
    for (size_t i = 0; i < step.views.size(); ++i) {
      const View& view = step.views[i];
      if (view.defined() && graph_.buffers[view.buffer].is_temporary()) visit(i, view);
    }
  }

  Space& arena_of(uint32_t buffer) {
    const Device device = graph_.buffers[buffer].device;
    for (size_t i = 0; i < spaces_.size(); ++i) {
      if (result_.arenas[i].device == device) return spaces_[i];
    }
    result_.arenas.push_back({device, 0});
    spaces_.push_back({});
    return spaces_.back();
  }

  size_t size_of(uint32_t buffer) const {
    // Libraries for GPUs choose their kernels by the alignment that they find.
    const int64_t alignment = graph_.buffers[buffer].device.is_cpu() ? kAlignment : 256;
    const uint64_t bytes = result_.places[buffer].is_in_block ? lives_[buffer].block_bytes
                                                              : graph_.buffers[buffer].bytes;
    return addressable(round_up(std::max<int64_t>(static_cast<int64_t>(bytes), 1), alignment));
  }

  /// An input that dies in a loop, whose result can take its place element by element. Or kNone.
  uint32_t donor_for(uint32_t position) const {
    const Step& step = step_at(position);
    const View& result = step.result();
    if (step.as<op::Map>() == nullptr) return kNone;
    for (const View& input : step.inputs()) {
      const auto suits = [&](const View& each) {
        return each.buffer != input.buffer ||
               (each.offset == result.offset && each.dtype == result.dtype &&
                lie_alike(each, result));
      };
      if (lives_[input.buffer].last == position &&
          lives_[input.buffer].bytes == size_of(result.buffer) &&
          result_.places[input.buffer].is_in_block == result_.places[result.buffer].is_in_block &&
          graph_.buffers[input.buffer].device == graph_.buffers[result.buffer].device &&
          std::all_of(step.inputs().begin(), step.inputs().end(), suits)) {
        return input.buffer;
      }
    }
    return kNone;
  }

  /// Those that live in `block`, if it is given, and else those of the arenas.
  void begin_lives(uint32_t position, Space* block) {
    for_each_temporary(position, [&](size_t i, const View& view) {
      Life& life = lives_[view.buffer];
      Placement::Place& place = result_.places[view.buffer];
      if (life.first != position || life.bytes != 0 || place.is_in_block != (block != nullptr))
        return;
      const bool may_take_over = i >= step_at(position).input_count &&
                                 (block != nullptr || schedule_.entries[position].rows.dims == 0);
      if (const uint32_t donor = may_take_over ? donor_for(position) : kNone; donor != kNone) {
        place.offset = result_.places[donor].offset;
        life.bytes = std::exchange(lives_[donor].bytes, 0);
        return;
      }
      life.bytes = size_of(view.buffer);
      place.offset = (block != nullptr ? *block : arena_of(view.buffer)).take(life.bytes);
    });
  }

  void end_lives(uint32_t position, Space* block) {
    for_each_temporary(position, [&](size_t, const View& view) {
      Life& life = lives_[view.buffer];
      const Placement::Place& place = result_.places[view.buffer];
      if (life.last != position || life.bytes == 0 || place.is_in_block != (block != nullptr))
        return;
      (block != nullptr ? *block : arena_of(view.buffer))
          .give_back(place.offset, std::exchange(life.bytes, 0));
    });
  }

  void place_band(const Band& band) {
    const int64_t rows = std::max(band.block_rows, band.last_block_rows());
    for (uint32_t position = band.begin; position < band.end; ++position) {
      for_each_temporary(position, [&](size_t i, const View& view) {
        Life& life = lives_[view.buffer];
        const int64_t step = schedule_.entries[position].rows.steps[i];
        // The band's steps agree on the rows of what one of them writes.
        if (life.first != position || life.last >= band.end || i < step_at(position).input_count ||
            step <= 0)
          return;
        result_.places[view.buffer].is_in_block = true;
        life.block_bytes = rows * step;
      });
    }
    Space block;
    for (uint32_t position = band.begin; position < band.end; ++position) {
      begin_lives(position, nullptr);
      begin_lives(position, &block);
      end_lives(position, &block);
    }
    for (uint32_t position = band.begin; position < band.end; ++position)
      end_lives(position, nullptr);
    result_.block_bytes.push_back(block.most());
  }

  const Graph& graph_;
  const Schedule& schedule_;
  PooledVector<Life> lives_;
  SmallVector<Space, 1> spaces_;
  Placement result_;
};

}  // namespace

Placement place(const Graph& graph, const Schedule& schedule) {
  return Placer(graph, schedule).run();
}

}  // namespace rl::plan
