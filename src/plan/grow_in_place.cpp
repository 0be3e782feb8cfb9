// A concatenation is a copy for each part. If the first part is a temporary that was concatenated
// itself, it can lie where it would be copied to. From the last step back, a whole chain comes to
// lie in its last buffer, whose strides stay as they are.
#include <algorithm>

#include "plan/rewrites.h"
#include "plan/uses.h"

namespace rl::plan {
namespace {

bool is_plain_copy(const Step& step) {
  const auto* map = step.as<op::Map>();
  return map != nullptr && map->formula.size() == 1 && step.input_count == 1 &&
         step.views[0].dtype == step.result().dtype;
}

/// Whether the kernel loses little if the rows of this view lie apart.
bool takes_spaced_rows(const Step& step, uint32_t slot) {
  if (step.as<op::Map>() != nullptr) return true;
  if (step.as<op::Linear>() != nullptr) return slot == op::kInput;
  if (step.as<op::Convolution>() != nullptr)
    return slot == op::kInput || (slot == step.input_count && !is_channels_last(step.result()));
  return slot < step.input_count &&
         (step.as<op::Attention>() != nullptr || step.as<op::Matmul>() != nullptr ||
          step.as<op::Reduce>() != nullptr);
}

/// How many adjacent elements of the dense `from` are adjacent in `to` as well.
int64_t shared_run(const View& from, const View& to) {
  int64_t run = from.numel;
  for (size_t dim = 0; dim < from.rank; ++dim) {
    if (from.size_list[dim] > 1 && from.stride_list[dim] != to.stride_list[dim])
      run = std::min(run, from.stride_list[dim]);
  }
  return run;
}

/// Where a view begins along each dimension of the dense `form`. Nothing unless it is a box of it.
std::optional<Dims> corner_of(const View& view, const View& form) {
  if (view.rank != form.rank || view.dtype != form.dtype) return std::nullopt;
  Dims corner;
  for (size_t dim = 0; dim < form.rank; ++dim) {
    const int64_t size = form.size_list[dim];
    corner.push_back(size > 1 ? view.offset / form.stride_list[dim] % size : 0);
    if (corner[dim] + view.size_list[dim] > size ||
        (view.size_list[dim] > 1 && view.stride_list[dim] != form.stride_list[dim]))
      return std::nullopt;
  }
  return corner;
}

bool lie_apart(const View& a, const View& b, const View& form) {
  const std::optional<Dims> first = corner_of(a, form);
  const std::optional<Dims> second = corner_of(b, form);
  for (size_t dim = 0; first && second && dim < form.rank; ++dim) {
    if ((*first)[dim] + a.size_list[dim] <= (*second)[dim] ||
        (*second)[dim] + b.size_list[dim] <= (*first)[dim])
      return true;
  }
  return false;
}

/// Where a concatenation begins with all the parts of an earlier one, has it copy that instead. A
/// list that grows, and is joined again and again, then makes a chain too.
class Rejoiner {
 public:
  explicit Rejoiner(Graph& graph) : graph_(graph), uses_(find_uses(graph)) {}

  /// The later of two must come first, while the earlier still has its own parts.
  void try_at(uint32_t position) {
    Step& first = graph_.steps[position];
    if (!is_plain_copy(first)) return;
    const Span<BufferUse> writes = uses_[first.result().buffer].writes;
    if (writes.size() < 3 || writes[0].position != position) return;
    const uint32_t earlier = earlier_join(first.views[0], position);
    if (earlier == kNone || !begins_with(first.result().buffer, earlier)) return;
    const View whole = *graph_.buffers[earlier].form;
    first.views[0] = whole;
    first.result().size_list = whole.size_list;
    first.result().numel = whole.numel;
    first.result().stride_list = graph_.buffers[first.result().buffer].form->stride_list;
    for (const BufferUse write : writes.first(uses_[earlier].writes.size()).drop_front(1))
      graph_.steps[write.position].remove();
  }

 private:
  /// The buffer that the part was last copied to. Or kNone.
  uint32_t earlier_join(const View& part, uint32_t position) const {
    constexpr int kMostLooks = 4;
    const Span<BufferUse> reads = uses_[part.buffer].reads;
    const BufferUse* read = std::partition_point(
        reads.begin(), reads.end(), [&](BufferUse use) { return use.position < position; });
    for (int look = 0; look < kMostLooks && read != reads.begin(); ++look) {
      const Step& step = graph_.steps[(--read)->position];
      if (is_plain_copy(step)) return step.result().buffer;
    }
    return kNone;
  }

  bool begins_with(uint32_t later, uint32_t earlier) const {
    const Buffer& outer = graph_.buffers[later];
    const Buffer& inner = graph_.buffers[earlier];
    const Span<BufferUse> old_writes = uses_[earlier].writes;
    const Span<BufferUse> writes = uses_[later].writes;
    if (!inner.is_temporary() || !outer.is_own() || inner.form == nullptr ||
        outer.form == nullptr || inner.device != outer.device || old_writes.size() < 2 ||
        old_writes.size() >= writes.size() || old_writes.back().position >= writes[0].position)
      return false;
    int64_t elements = 0;
    for (size_t i = 0; i < old_writes.size(); ++i) {
      const Step& before = graph_.steps[old_writes[i].position];
      const Step& again = graph_.steps[writes[i].position];
      if (writes[i].position != writes[0].position + i || !copies_again(before, again) ||
          (i == 0 && again.result().offset != 0))
        return false;
      elements += before.result().numel;
    }
    View box = *inner.form;
    box.stride_list = outer.form->stride_list;
    return elements == box.numel && corner_of(box, *outer.form);
  }

  /// Whether both put the same values at the same corner.
  bool copies_again(const Step& before, const Step& again) const {
    if (!is_plain_copy(before) || !is_plain_copy(again) ||
        !is_same(before.views[0], again.views[0]))
      return false;
    const Span<BufferUse> changes = uses_[before.views[0].buffer].writes;
    const auto corner = [&](const Step& copy) {
      return corner_of(copy.result(), *graph_.buffers[copy.result().buffer].form);
    };
    return !graph_.buffers[before.views[0].buffer].is_exposed &&
           (changes.empty() || &graph_.steps[changes.back().position] < &before) &&
           corner(before) && corner(before) == corner(again);
  }

  Graph& graph_;
  PooledVector<BufferUses> uses_;
};

class Grower {
 public:
  explicit Grower(Graph& graph) : graph_(graph), uses_(find_uses(graph)) {
    // The earliest last, since a chain is met from its end.
    for (BufferUses& uses : uses_) std::reverse(uses.writes.begin(), uses.writes.end());
  }

  void try_to_remove(uint32_t position) {
    Step& copy = graph_.steps[position];
    if (!is_plain_copy(copy)) return;
    const View part = copy.views[0];
    const View place = copy.result();
    if (!may_share(part, place, position) || !move(part, place)) return;
    copy.remove();
    uses_[place.buffer].writes.pop_back();
    uses_[place.buffer].writes.append(uses_[part.buffer].writes);
    uses_[part.buffer] = {};
  }

 private:
  View& view_at(BufferUse use) const { return graph_.steps[use.position].views[use.slot]; }

  /// Whether each would keep its values for as long as they are read.
  bool may_share(const View& part, const View& place, uint32_t position) const {
    constexpr int64_t kShortestRun = 16;
    const Buffer& inner = graph_.buffers[part.buffer];
    const Buffer& outer = graph_.buffers[place.buffer];
    const BufferUses& uses = uses_[part.buffer];
    const Span<BufferUse> writes = uses_[place.buffer].writes;
    if (!inner.is_temporary() || !outer.is_own() || !inner.device.is_cpu() ||
        !outer.device.is_cpu() || outer.form == nullptr || !covers(part, inner.bytes) ||
        inner.bytes >= outer.bytes || uses.writes.size() < 2 ||
        uses.writes[0].position >= position || writes.back().position != position ||
        !corner_of(place, *outer.form) ||
        shared_run(part, place) < std::min(kShortestRun, part.numel)) {
      return false;
    }
    const uint32_t last_read = uses.reads.back().position;
    for (size_t i = writes.size() - 1; i-- > 0 && writes[i].position <= last_read;) {
      if (!lie_apart(view_at(writes[i]), place, *outer.form)) return false;
    }
    return true;
  }

  /// Unless a view or its kernel could not follow.
  bool move(const View& part, const View& place) {
    SmallVector<BufferUse, 8> uses(Span<BufferUse>(uses_[part.buffer].reads));
    uses.append(uses_[part.buffer].writes);
    SmallVector<View, 8> moved;
    for (const BufferUse use : uses) {
      const View& view = view_at(use);
      const std::optional<View> to = translate(view, part, place, graph_.notes);
      if (!to || !(lie_alike(*to, view) || takes_spaced_rows(graph_.steps[use.position], use.slot)))
        return false;
      moved.push_back(*to);
    }
    for (size_t i = 0; i < uses.size(); ++i) view_at(uses[i]) = moved[i];
    return true;
  }

  Graph& graph_;
  PooledVector<BufferUses> uses_;
};

}  // namespace

void grow_in_place(Graph& graph) {
  const auto joins = [&](const Step& step) {
    return is_plain_copy(step) && graph.buffers[step.views[0].buffer].is_temporary() &&
           !covers(step.result(), graph.buffers[step.result().buffer].bytes);
  };
  if (std::none_of(graph.steps.begin(), graph.steps.end(), joins)) return;
  Rejoiner rejoiner(graph);
  for (uint32_t position = graph.steps.size(); position-- > 0;) rejoiner.try_at(position);
  Grower grower(graph);
  for (uint32_t position = graph.steps.size(); position-- > 0;) grower.try_to_remove(position);
}

}  // namespace rl::plan
