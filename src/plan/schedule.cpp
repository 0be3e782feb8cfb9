#include "plan/schedule.h"

#include <algorithm>
#include <bit>

#include "base/checked.h"
#include "plan/planes.h"
#include "tensor/geometry.h"

namespace rl::plan {
namespace {

/// A step that moves less leaves its results in the cache anyway.
constexpr int64_t kLeastStepBytes = 192 << 10;
/// What the widest step of a band should touch in one block.
constexpr int64_t kBlockBytes = 96 << 10;
constexpr int64_t kImageBlockBytes = 512 << 10;
/// Each block reads all the weights again.
constexpr int64_t kMostWeightBytes = 256 << 10;
constexpr int64_t kFewestRows = 64;
/// Whole tiles of any product, and whole vectors for a kernel that gives each row a lane.
constexpr int64_t kProductGrain = 12;
constexpr int64_t kLaneGrain = 16;
/// A block's part of each plane has so many bytes, however wide that makes the block.
constexpr int64_t kLeastPlaneBytes = 256;

int64_t bytes_of(const View& view) {
  return view.defined()
             ? storage_extent(view.sizes(), view.strides()) * int64_t(item_size(view.dtype))
             : 0;
}

/// The view whose positions a step walks.
const View& positions_of(const Step& step) {
  return step.as<op::Scatter>() != nullptr ? step.views[0] : step.result();
}

bool convolves(const Step& step) {
  return step.as<op::Convolution>() != nullptr || step.as<op::ConvolutionChain>() != nullptr;
}

using prims::Independence;

Independence independence_of(const op::Addressing& addressing, const View& positions,
                             size_t indexed) {
  uint32_t dims = positions.rank;
  for (size_t dim = 0; dim < addressing.rank; ++dim) {
    const int8_t axis = addressing.axes[dim];
    if (axis != op::Addressing::kByIndex && positions.size_list[axis] != 1)
      dims = std::min<uint32_t>(dims, axis);
  }
  return {dims, uint64_t{1} << indexed};
}

Independence independence_of(const Step& step, const Graph& graph) {
  const View& result = step.result();
  if (!graph.buffers[result.buffer].device.is_cpu() || step.views.size() > 64) return {};
  const auto is_near = [&](const View& weight) {
    return graph.buffers[weight.buffer].role == Buffer::Role::kConstant &&
           bytes_of(weight) <= kMostWeightBytes;
  };
  constexpr uint64_t kWeights = 1U << op::kWeight | 1U << op::kBias | 1U << op::kScale;
  const uint32_t outer = std::max<uint32_t>(result.rank, 1) - 1;
  const prims::Visitor cases{
      [&](const op::Map&) { return Independence{result.rank}; },
      [&](const op::Gather& gather) { return independence_of(gather, result, 0); },
      [&](const op::Scatter& scatter) {
        return independence_of(scatter, step.views[0], step.input_count);
      },
      [&](const op::Linear&) {
        return is_near(step.views[op::kWeight]) ? Independence{outer, kWeights} : Independence{};
      },
      [&](const op::Convolution&) {
        // Small images share the reading of large weights.
        const View& weight = step.views[op::kWeight];
        const bool is_light =
            graph.buffers[weight.buffer].role == Buffer::Role::kConstant &&
            weight.numel <= (step.views[0].numel + result.numel) / result.size_list[0];
        return is_light ? Independence{1, kWeights} : Independence{};
      },
      [&](const op::ConvolutionChain& chain) {
        Independence images{1};
        for (size_t i = 0; i < chain.layers.size(); ++i)
          images.whole_tensors |= kWeights << i * op::kLayerInputs;
        return images;
      },
      [&](const op::Pool&) { return Independence{1}; },
      [&](const op::Matmul&) {
        if (result.rank > 2) return Independence{outer - 1};
        return is_near(step.views[1]) || step.views[1].numel <= 256 ? Independence{1, 2}
                                                                    : Independence{};
      },
      [&](const op::Reduce&) {
        uint32_t dims = 0;
        while (dims < result.rank && result.size_list[dims] == step.views[0].size_list[dims])
          ++dims;
        return Independence{dims};
      },
      [&](const auto& other) {
        if constexpr (requires { other.independence(Ints()); })
          return other.independence(result.sizes());
        return Independence{};
      }};
  return std::visit(cases, step.operation);
}

/// The elements between rows, if the first `dims` dimensions count them evenly.
std::optional<int64_t> row_stride(const View& view, uint32_t dims) {
  const int64_t stride = view.stride_list[dims - 1];
  int64_t inner = 1;
  for (uint32_t dim = dims; dim-- > 0; inner *= view.size_list[dim]) {
    if (view.size_list[dim] != 1 && view.stride_list[dim] != stride * inner) return std::nullopt;
  }
  return stride;
}

class Scheduler {
 public:
  explicit Scheduler(Graph& graph) : graph_(graph) { result_.entries.reserve(graph.steps.size()); }

  Schedule run() {
    for (uint32_t i = 0; i < graph_.steps.size(); ++i) {
      if (!graph_.steps[i].is_removed()) add(i);
    }
    close_band();
    return std::move(result_);
  }

 private:
  static constexpr int64_t kNoPlanes = INT64_MAX;

  /// What the open band does to a buffer.
  struct Use {
    uint32_t band = kNone;
    bool is_written = false;
    /// Zero unless each row has bytes of its own, which are the same for every step.
    int64_t row_bytes = 0;
  };

  void add(uint32_t index) {
    const Step& step = graph_.steps[index];
    const Span<View> results = step.results();
    // A failure must find the writes before it done, and those after it not.
    const bool writes_outside =
        std::any_of(results.begin(), results.end(),
                    [&](const View& result) { return !graph_.buffers[result.buffer].is_own(); });
    if (writes_outside) {
      close_band();
      return result_.entries.push_back({index});
    }
    if (!members_.empty() && join(index, rows_)) return;
    const View& positions = positions_of(step);
    const int64_t moved = std::max(
        positions.numel,
        step.input_count > 0 && step.as<op::Gather>() == nullptr ? step.views[0].numel : 0);
    // A fill is most often for a scatter, which then can join the open band.
    const bool is_large = moved >= kLeastStepBytes / 2 / int64_t(item_size(positions.dtype)) &&
                          (step.input_count > 0 || members_.empty());
    if (is_large || !is_independent(step)) close_band();
    if (is_large && convolves(step)) {
      if (positions.size_list[0] > 2 && join(index, positions.size_list[0])) return;
    } else if (is_large) {
      int64_t rows = 1;
      for (size_t dim = 0; dim < positions.rank && rows < kFewestRows; ++dim)
        rows *= positions.size_list[dim];
      if (rows >= kFewestRows && join(index, rows)) return;
    }
    // A step that the open band has nothing to do with goes before it.
    result_.entries.push_back({index});
  }

  bool is_independent(const Step& step) const {
    for (size_t i = 0; !members_.empty() && i < step.views.size(); ++i) {
      if (!step.views[i].defined()) continue;
      const Use& use = uses_[step.views[i].buffer];
      if (use.band == band_ && (use.is_written || i >= step.input_count)) return false;
    }
    return true;
  }

  /// Zero unless the view keeps within each row's own bytes.
  int64_t own_row_bytes(const View& view, const Rows& rows, size_t position) const {
    return plan::own_row_bytes(view, rows, position, graph_.buffers[view.buffer].pitch);
  }

  std::optional<Rows> rows_of(const Step& step, int64_t count) const {
    const Independence independence = independence_of(step, graph_);
    uint32_t dims = 0;
    int64_t product = 1;
    while (dims < independence.dims && product < count)
      product *= positions_of(step).size_list[dims++];
    if (product != count) return std::nullopt;
    const std::span steps = graph_.notes.array<int64_t>(step.views.size());
    for (size_t i = 0; i < steps.size(); ++i) {
      const View& view = step.views[i];
      steps[i] = Rows::kWhole;
      if (!view.defined() || (independence.whole_tensors >> i & 1) != 0) continue;
      const std::optional<int64_t> stride = row_stride(view, dims);
      // A block of what lies across the rows would be spread over the whole.
      const bool is_across = graph_.buffers[view.buffer].pitch == 0 && stride && *stride != 0 &&
                             *stride * count < view.numel / 2 &&
                             bytes_of(view) >= kLeastStepBytes / 2 &&
                             storage_extent(view.sizes().drop_front(dims),
                                            view.strides().drop_front(dims)) > *stride * 2;
      if (!stride || is_across) return std::nullopt;
      steps[i] = *stride * int64_t(item_size(view.dtype));
    }
    return Rows{dims, steps};
  }

  bool join(uint32_t index, int64_t count) {
    const Step& step = graph_.steps[index];
    const std::optional<Rows> rows = rows_of(step, count);
    if (!rows) return false;
    uses_.resize(graph_.buffers.size());
    bool passes_on = false;
    int64_t width = 0;
    int64_t in_plane = row_bytes_in_plane_;
    for (size_t i = 0; i < step.views.size(); ++i) {
      const View& view = step.views[i];
      if (!view.defined()) continue;
      const int64_t own = own_row_bytes(view, *rows, i);
      const bool writes = i >= step.input_count;
      if (writes && own == 0 && step.as<op::Scatter>() == nullptr) return false;
      if (writes && own == 0 &&
          std::any_of(step.inputs().begin(), step.inputs().end(),
                      [&](const View& input) { return input.buffer == view.buffer; }))
        return false;
      const int64_t bytes = std::max<int64_t>(rows->steps[i], 0);
      const Buffer& buffer = graph_.buffers[view.buffer];
      width += bytes * plane_count(buffer, view.dtype);
      if (buffer.pitch != 0 && bytes != 0)
        in_plane = std::min(in_plane, std::max<int64_t>(bytes, 4));
      const Use& use = uses_[view.buffer];
      if (use.band != band_ || !(use.is_written || writes)) continue;
      if (own == 0 || own != use.row_bytes) return false;
      passes_on = true;
    }
    for (size_t i = 0; i < step.views.size(); ++i) {
      if (!step.views[i].defined()) continue;
      const int64_t own = own_row_bytes(step.views[i], *rows, i);
      Use& use = uses_[step.views[i].buffer];
      if (use.band != band_) use = {band_, false, own};
      if (use.row_bytes != own) use.row_bytes = 0;
      use.is_written |= i >= step.input_count;
    }
    members_.push_back({index, *rows});
    rows_ = count;
    widest_ = std::max(widest_, width);
    row_bytes_in_plane_ = in_plane;
    passes_on_ |= passes_on;
    has_product_ |= step.as<op::Linear>() != nullptr || step.as<op::Matmul>() != nullptr;
    is_of_images_ |= convolves(step);
    return true;
  }

  Band open_band() const {
    Band band{0, 0, rows_, 0, 0, is_of_images_, row_bytes_in_plane_ != kNoPlanes};
    int64_t grain = 1;
    if (is_of_images_) {
      band.block_rows = std::max(kImageBlockBytes / widest_, int64_t{1});
    } else if (band.has_planes) {
      band.block_rows =
          std::max(kBlockBytes / widest_, ceil_div(kLeastPlaneBytes, row_bytes_in_plane_));
      if (row_bytes_in_plane_ < kLeastPlaneBytes)
        band.block_rows = std::bit_floor(uint64_t(band.block_rows));
    } else {
      grain = has_product_ ? kProductGrain : kLaneGrain;
      band.block_rows = std::max(kBlockBytes / widest_ / grain, int64_t{2}) * grain;
    }
    // A short remainder goes with the last block.
    band.blocks = (rows_ + band.block_rows - grain) / band.block_rows;
    return band;
  }

  void close_band() {
    if (members_.empty()) return;
    Band band = open_band();
    band.begin = result_.entries.size();
    const bool pays = passes_on_ && band.blocks > 2;
    for (const Schedule::Entry& member : members_)
      result_.entries.push_back({member.step, pays ? member.rows : Rows()});
    band.end = result_.entries.size();
    if (pays) result_.bands.push_back(band);
    row_bytes_in_plane_ = kNoPlanes;
    members_.clear();
    ++band_;
    widest_ = 1;
    passes_on_ = has_product_ = is_of_images_ = false;
  }

  Graph& graph_;
  Schedule result_;
  PooledVector<Use> uses_;
  // Of the open band.
  uint32_t band_ = 0;
  PooledVector<Schedule::Entry> members_;
  int64_t rows_ = 0;
  int64_t widest_ = 1;
  /// The fewest bytes that a row has in a plane.
  int64_t row_bytes_in_plane_ = kNoPlanes;
  bool passes_on_ = false;
  bool has_product_ = false;
  bool is_of_images_ = false;
};

}  // namespace

Schedule schedule(Graph& graph) {
  Schedule made = Scheduler(graph).run();
  cut_planes_into_blocks(graph, made);
  return made;
}

int64_t own_row_bytes(const View& view, const Rows& rows, size_t position, int64_t pitch) {
  const auto item = static_cast<int64_t>(item_size(view.dtype));
  const int64_t step = rows.steps[position];
  if (pitch != 0 && step >= pitch * item) return 0;
  return reach_in_plane(view, rows.dims, pitch != 0 ? pitch : INT64_MAX) * item <= step ? step : 0;
}

View block_of(const View& view, const Rows& rows, size_t position, int64_t count, Region& notes) {
  if (rows.steps[position] == Rows::kWhole) return view;
  const std::span sizes = notes.copy(view.sizes());
  std::fill_n(sizes.begin(), rows.dims, 1);
  sizes[rows.dims - 1] = count;
  View block = view;
  block.size_list = sizes.data();
  block.numel = element_count(sizes);
  return block;
}

}  // namespace rl::plan
