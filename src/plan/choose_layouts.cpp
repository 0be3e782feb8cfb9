// Nothing can see the strides of a temporary, so it may lie in any order that its views can follow.
#include <algorithm>

#include "plan/rewrites.h"
#include "tensor/geometry.h"

namespace rl::plan {
namespace {

bool is_group_norm(const Step& step) {
  const auto* norm = step.as<op::LayerNorm>();
  return norm != nullptr && norm->groups > 0;
}

bool works_by_rows(const Step& step) {
  return step.as<op::Linear>() != nullptr ||
         (step.as<op::LayerNorm>() != nullptr && !is_group_norm(step)) ||
         step.as<op::Softmax>() != nullptr;
}

/// Whether it is as fast for any order of the dimensions before the last.
bool takes_rows_in_any_order(const Step& step, const Graph& graph) {
  return step.as<op::Attention>() != nullptr && graph.buffers[step.result().buffer].device.is_cpu();
}

bool takes_any_strides(const Step& step) {
  return step.as<op::Map>() != nullptr || step.as<op::Gather>() != nullptr ||
         step.as<op::Scatter>() != nullptr;
}

/// Whether a step is fastest if its result lies as its input does.
bool follows_its_image(const Step& step) {
  const auto* mix = step.as<op::Mix>();
  if (mix == nullptr) return step.as<op::Pool>() != nullptr || is_group_norm(step);
  const auto* axes = std::get_if<prims::mixing::Axes>(&mix->form);
  return axes != nullptr && step.result().rank == axes->rank + 2;
}

/// Dense strides for `sizes`, with the dimensions in the order that they have in `model`.
Dims strides_in_order_of(const View& model, Ints sizes) {
  Dims order;
  for (size_t dim = model.rank; dim-- > 0;) {
    size_t place = order.size();
    while (place > 0 && model.stride_list[order[place - 1]] > model.stride_list[dim]) --place;
    order.insert_at(place, static_cast<int64_t>(dim));
  }
  Dims strides(sizes.size());
  int64_t step = 1;
  for (const int64_t dim : order) {
    strides[dim] = step;
    step *= sizes[dim];
  }
  return strides;
}

/// Channels-last, for images whose channels are split in two dimensions, as a shuffle has them.
Dims shuffled_strides(Ints sizes) {
  Dims strides = channels_last_strides({sizes[0], sizes[1] * sizes[2], sizes[3], sizes[4]});
  strides.insert_at(1, sizes[2]);
  return strides;
}

bool reorders_rows(const Step& step) {
  if (step.as<op::Map>() == nullptr || step.input_count != 1) return false;
  const Ints strides = step.views[0].strides();
  return !strides.empty() && strides.back() == 1 &&
         std::count(strides.begin(), strides.end(), 0) == 0;
}

class LayoutChooser {
 public:
  explicit LayoutChooser(Graph& graph) : graph_(graph), buffers_(graph.buffers.size()) {
    for (Step& step : graph.steps) {
      for (View& view : step.views) {
        if (!view.defined()) continue;
        Facts& facts = buffers_[view.buffer];
        facts.uses = &graph.notes.make<Use>(Use{&view, facts.uses});
      }
      for (const View& input : step.inputs()) {
        if (input.defined())
          buffers_[input.buffer].has_particular_reader |= !takes_rows_in_any_order(step, graph);
      }
      for (const View& result : step.results())
        buffers_[result.buffer].is_rigid |= !takes_any_strides(step);
      if (!works_by_rows(step) || is_contiguous(step.views[0])) continue;
      const View* form = graph.buffers[step.views[0].buffer].form;
      buffers_[step.views[0].buffer].wants_rows |= form != nullptr && is_same(*form, step.views[0]);
    }
  }

  void choose_for(const Step& step) {
    if (step.is_removed()) return;
    const View& result = step.result();
    const Buffer& buffer = graph_.buffers[result.buffer];
    const Facts& facts = buffers_[result.buffer];
    if (!buffer.is_temporary() || buffer.form == nullptr || facts.is_moved) return;
    const Ints sizes = buffer.form->sizes();
    if (step.as<op::Convolution>() != nullptr || follows_its_image(step)) {
      const bool is_wanted = follows_its_image(step) ? is_channels_last(step.views[0])
                                                     : step.backend->prefers_channels_last(
                                                           result.dtype, result.sizes());
      if (is_wanted && is_same(result, *buffer.form))
        move(result.buffer, channels_last_strides(sizes));
    } else if (!facts.is_rigid && facts.wants_rows) {
      move(result.buffer, contiguous_strides(sizes));
    } else if (!facts.is_rigid && !facts.has_particular_reader && reorders_rows(step) &&
               is_same(result, *buffer.form)) {
      // The loop then moves nothing, and the kernel before it can do its work.
      move(result.buffer, strides_in_order_of(step.views[0], sizes));
    } else if (!facts.is_rigid && result.strides() == buffer.form->strides()) {
      const View* model = model_for(step);
      if (model != nullptr && !move(result.buffer, strides_in_order_of(*model, sizes)) &&
          sizes.size() == 5)
        move(result.buffer, shuffled_strides(sizes));
    }
  }

 private:
  struct Use {
    View* view;
    const Use* next;
  };
  struct Facts {
    const Use* uses = nullptr;
    /// A step writes it that could not follow.
    bool is_rigid = false;
    bool wants_rows = false;
    bool has_particular_reader = false;
    bool is_moved = false;
  };

  /// An input that was moved, and whose dimensions are those of the result.
  const View* model_for(const Step& step) const {
    const auto is_model = [&](const View& input) {
      if (!buffers_[input.buffer].is_moved || input.rank != step.result().rank) return false;
      for (size_t dim = 0; dim < input.rank; ++dim) {
        if (input.stride_list[dim] == 0 && input.size_list[dim] > 1) return false;
      }
      return true;
    };
    if (const auto* gather = step.as<op::Gather>()) {
      for (size_t dim = 0; dim < gather->rank; ++dim) {
        if (gather->axes[dim] != op::Addressing::kByIndex && gather->axes[dim] != int(dim))
          return nullptr;
      }
      return is_model(step.views[0]) ? step.views.data() : nullptr;
    }
    if (step.as<op::Map>() == nullptr) return nullptr;
    const View* found = std::find_if(step.inputs().begin(), step.inputs().end(), is_model);
    return found != step.inputs().end() ? found : nullptr;
  }

  /// False if a view could not follow.
  bool move(uint32_t number, Ints strides) {
    Buffer& buffer = graph_.buffers[number];
    const View& form = graph_.notes.make<View>(with_strides(*buffer.form, strides, graph_.notes));
    SmallVector<View, 8> moved;
    for (const Use* use = buffers_[number].uses; use != nullptr; use = use->next) {
      const std::optional<View> view = translate(*use->view, *buffer.form, form, graph_.notes);
      if (!view) return false;
      moved.push_back(*view);
    }
    const View* next = moved.begin();
    for (const Use* use = buffers_[number].uses; use != nullptr; use = use->next)
      *use->view = *next++;
    buffer.form = &form;
    buffers_[number].is_moved = true;
    return true;
  }

  Graph& graph_;
  PooledVector<Facts> buffers_;
};

}  // namespace

void choose_layouts(Graph& graph) {
  const auto has_a_wish = [](const Step& step) {
    return step.as<op::Convolution>() != nullptr || step.as<op::Attention>() != nullptr ||
           (works_by_rows(step) && !is_contiguous(step.views[0]));
  };
  if (std::none_of(graph.steps.begin(), graph.steps.end(), has_a_wish)) return;
  LayoutChooser chooser(graph);
  for (const Step& step : graph.steps) chooser.choose_for(step);
}

}  // namespace rl::plan
