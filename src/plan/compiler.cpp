// From a primitive graph to a plan: rewrite, schedule, place, and prepare each kernel.
#include "plan/description.h"
#include "plan/plan.h"
#include "plan/rewrites.h"
#include "tensor/geometry.h"

namespace rl::plan {
namespace {

using Tensors = SmallVector<Tensor, 8>;

/// An operation that its backend runs in one phase, on tensors that are pointed at each run's
/// memory.
class OnePhaseKernel final : public prims::Kernel {
 public:
  OnePhaseKernel(const Step& step, Tensors tensors, Region& region)
      : operation_(step.operation),
        backend_(*step.backend),
        tensors_(std::move(tensors)),
        inputs_(operands_of(Span<Tensor>(tensors_).first(step.input_count))) {
    prims::move_arrays(operation_, region);
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const bool is_held = tensors_[i].defined() && tensors_[i].storage().is_constant();
      if (is_held && i < 64) held_inputs |= uint64_t{1} << i;
      if (!is_held && tensors_[i].defined()) moving_.push_back(i);
    }
    for (size_t i = inputs_.size(); i < tensors_.size(); ++i) moving_.push_back(i);
  }

  void run(prims::Addresses operands) const override {
    for (const uint32_t i : moving_) tensors_[i].storage().point_at(operands[i]);
    prims::run(operation_, backend_, inputs_, Span<Tensor>(tensors_).drop_front(inputs_.size()));
  }

 private:
  prims::Operation operation_;
  prims::Backend& backend_;
  Tensors tensors_;
  SmallVector<Operand, 8> inputs_;
  SmallVector<uint32_t, 8> moving_;
};

}  // namespace

class PlanCompiler {
 public:
  PlanCompiler(Plan& plan, Graph& graph)
      : plan_(plan),
        region_(plan.region_),
        graph_(graph),
        schedule_(schedule(graph)),
        placement_(place(graph, schedule_)) {}

  void run() {
    plan_.arenas_ = placement_.arenas;
    for (const Buffer& buffer : graph_.buffers) {
      if (buffer.role == Buffer::Role::kConstant)
        plan_.constants_.push_back({buffer.storage, buffer.storage->version()});
      if (buffer.role == Buffer::Role::kLiteral)
        plan_.constants_.push_back({buffer.storage, std::nullopt});
    }
    const std::span tasks = region_.array<Plan::Task>(schedule_.entries.size());
    size_t count = 0;
    size_t band = 0;
    for (uint32_t i = 0; i < schedule_.entries.size(); ++i) {
      const Schedule::Entry& entry = schedule_.entries[i];
      if (entry.rows.dims != 0) {
        tasks[count++] = task_in_band(i, band);
        if (i + 1 == schedule_.bands[band].end) ++band;
      } else if (const Step& step = graph_.steps[entry.step]; !is_idle(step)) {
        tasks[count++] = task_for(entry.step, kernel_for(step, step.views));
      }
    }
    plan_.tasks_ = tasks.first(count);
    find_legs(tasks.first(count));
  }

 private:
  /// The CPU if the host has a part in it at each run.
  Device leg_device(const Plan::Task& task) const {
    const Step& step = graph_.steps[task.position];
    const Device device = graph_.buffers[step.result().buffer].device;
    if (device.is_cpu() || step.as<op::Transfer>() != nullptr ||
        step.as<op::RandomBits>() != nullptr)
      return kCpu;
    for (size_t i = 0; i < step.views.size(); ++i) {
      if (task.operands[i].base != Plan::kFixed &&
          graph_.buffers[step.views[i].buffer].device != device)
        return kCpu;
    }
    return device;
  }

  void find_legs(std::span<Plan::Task> tasks) {
    // An argument at a new address then costs only the legs that read it their graphs.
    constexpr size_t kLongestLeg = 48;
    for (size_t begin = 0, end = 1; begin < tasks.size(); begin = end++) {
      const Device device = leg_device(tasks[begin]);
      if (device.is_cpu()) continue;
      while (end < std::min(tasks.size(), begin + kLongestLeg) && leg_device(tasks[end]) == device)
        ++end;
      SmallVector<uint32_t, 16> bases;
      for (const Plan::Task& task : tasks.subspan(begin, end - begin)) {
        for (const Plan::Address& operand :
             Span<Plan::Address>(task.operands, task.operand_count)) {
          if (std::count(bases.begin(), bases.end(), operand.base) == 0)
            bases.push_back(operand.base);
        }
      }
      if (prims::Sequence* sequence = prims::backend_for(device).make_sequence(device, region_))
        tasks[begin].leg = &region_.make<Plan::Leg>(
            Plan::Leg{sequence, static_cast<uint32_t>(end - begin), region_.copy<uint32_t>(bases)});
    }
  }

  /// A copy whose result has taken the place of its source.
  bool is_idle(const Step& step) const {
    const auto* map = step.as<op::Map>();
    if (map == nullptr || map->formula.size() != 1 || step.input_count != 1) return false;
    const View& source = step.views[0];
    if (!graph_.buffers[source.buffer].is_temporary() ||
        !graph_.buffers[step.result().buffer].is_temporary())
      return false;
    const Plan::Address from = address_of(source);
    const Plan::Address to = address_of(step.result());
    return from.base == to.base && from.offset == to.offset && lie_alike(source, step.result());
  }

  /// A constant itself, and else a tensor of the same geometry with no memory.
  Tensor stand_in(const View& view) const {
    if (!view.defined()) return {};
    const Buffer& buffer = graph_.buffers[view.buffer];
    const bool is_constant =
        buffer.role == Buffer::Role::kConstant && buffer.storage->is_constant();
    Tensor tensor(is_constant ? buffer.storage
                              : Storage::borrowed(nullptr, buffer.bytes, buffer.device, nullptr),
                  view.dtype, view.sizes(), view.strides(), is_constant ? view.offset : 0);
    if (view.encoding != nullptr) tensor.state().encoding = Ref<const RefCounted>(view.encoding);
    return tensor;
  }

  Tensors stand_ins(Span<View> views) const {
    Tensors tensors;
    for (const View& view : views) tensors.push_back(stand_in(view));
    return tensors;
  }

  const prims::Kernel* kernel_for(const Step& step, Span<View> views) {
    Tensors tensors = stand_ins(views);
    const Span<Tensor> all(tensors);
    const prims::Kernel* kernel =
        step.backend->prepare(step.operation, operands_of(all.first(step.input_count)),
                              all.drop_front(step.input_count), region_);
    return kernel != nullptr ? kernel
                             : &region_.make<OnePhaseKernel>(step, std::move(tensors), region_);
  }

  Plan::Address address_of(const View& view) const {
    const Buffer& buffer = graph_.buffers[view.buffer];
    const uintptr_t offset = view.numel == 0 ? 0 : view.offset * item_size(view.dtype);
    const auto arena_count = static_cast<uint32_t>(placement_.arenas.size());
    if (buffer.port != kNone) return {Plan::kFirstArena + arena_count + buffer.port, offset};
    if (!buffer.is_own())
      return {Plan::kFixed, reinterpret_cast<uintptr_t>(buffer.storage->data()) + offset};
    const Placement::Place& place = placement_.places[view.buffer];
    if (place.is_in_block) return {Plan::kBlock, place.offset + offset};
    uint32_t arena = 0;
    while (placement_.arenas[arena].device != buffer.device) ++arena;
    return {Plan::kFirstArena + arena, place.offset + offset};
  }

  Plan::Task task_for(uint32_t position, const prims::Kernel* kernel) {
    const Step& step = graph_.steps[position];
    const std::span operands = region_.array<Plan::Address>(step.views.size());
    for (size_t i = 0; i < operands.size(); ++i) {
      const bool is_held = i < 64 && (kernel->held_inputs >> i & 1) != 0;
      operands[i] = step.views[i].defined() && !is_held ? address_of(step.views[i])
                                                        : Plan::Address{Plan::kFixed, 0};
    }
    const auto count = static_cast<uint32_t>(operands.size());
    plan_.most_operands_ = std::max(plan_.most_operands_, count);
    return {kernel, operands.data(), count, position, nullptr, step.origin, description_of(step)};
  }

  const Description* description_of(const Step& step) {
    if (!graph_.is_described) return nullptr;
    const Tensors tensors = stand_ins(step.views);
    const Span<Tensor> all(tensors);
    return &region_.make<Description>(
        describe(step,
                 {step.operation, step.backend, operands_of(all.first(step.input_count)),
                  all.drop_front(step.input_count)},
                 graph_, placement_));
  }

  Plan::Task task_in_band(uint32_t position, size_t number) {
    const Band& band = schedule_.bands[number];
    const Schedule::Entry& entry = schedule_.entries[position];
    const Step& step = graph_.steps[entry.step];
    const auto kernel_of = [&](int64_t rows) {
      SmallVector<View, 8> views;
      for (const View& view : step.views)
        views.push_back(block_of(view, entry.rows, views.size(), rows, graph_.notes));
      return kernel_for(step, views);
    };
    Plan::Task task = task_for(entry.step, kernel_of(band.block_rows));
    const std::span steps = region_.array<int64_t>(step.views.size());
    for (size_t i = 0; i < steps.size(); ++i) {
      const bool stays =
          entry.rows.steps[i] == Rows::kWhole || task.operands[i].base == Plan::kBlock;
      steps[i] = stays ? 0 : entry.rows.steps[i] * band.block_rows;
    }
    const bool is_even = band.last_block_rows() == band.block_rows;
    task.blocked = &region_.make<Plan::Blocked>(Plan::Blocked{
        is_even ? task.kernel : kernel_of(band.last_block_rows()), steps.data(),
        step.as<op::Scatter>() != nullptr ||
            dynamic_cast<const OnePhaseKernel*>(task.kernel) != nullptr,
        position == band.begin ? &region_.make<Band>(band) : nullptr,
        placement_.block_bytes[number],
        position == band.begin && !band.is_of_images ? streams_of(band) : Span<Plan::Stream>(),
        position == band.begin && mostly_scatters(band) ? &region_.make<SharingTrial>() : nullptr});
    return task;
  }

  /// One thread then takes only a few times as long as any number of them.
  bool mostly_scatters(const Band& band) const {
    constexpr uint32_t kMostStepsForEach = 8;
    uint32_t scatters = 0;
    for (uint32_t position = band.begin; position < band.end; ++position) {
      const Step& step = graph_.steps[schedule_.entries[position].step];
      if (step.as<op::Scatter>() != nullptr) {
        ++scatters;
      } else if (step.as<op::Map>() == nullptr && step.as<op::Gather>() == nullptr) {
        return false;
      }
    }
    return scatters * kMostStepsForEach >= band.end - band.begin;
  }

  Span<Plan::Stream> streams_of(const Band& band) {
    // Less than this is likely in L2.
    constexpr int64_t kLeastBytes = 128 << 10;
    SmallVector<Plan::Stream, 16> streams;
    for (uint32_t position = band.begin; position < band.end; ++position) {
      const Schedule::Entry& entry = schedule_.entries[position];
      const Span<View> views = graph_.steps[entry.step].views;
      for (size_t i = 0; i < views.size(); ++i) {
        if (entry.rows.steps[i] * band.rows < kLeastBytes) continue;
        View row = views[i];
        row.offset -= row.offset % (entry.rows.steps[i] / int64_t(item_size(row.dtype)));
        const Plan::Address address = address_of(row);
        const auto is_same = [&](const Plan::Stream& other) {
          return other.address.base == address.base && other.address.offset == address.offset;
        };
        if (address.base != Plan::kBlock && std::none_of(streams.begin(), streams.end(), is_same))
          streams.push_back({address, entry.rows.steps[i] * band.block_rows});
      }
    }
    return region_.copy<Plan::Stream>(streams);
  }

  Plan& plan_;
  Region& region_;
  Graph& graph_;
  const Schedule schedule_;
  const Placement placement_;
};

Plan::Plan(Graph& graph) {
  drop_dead_steps(graph);
  choose_layouts(graph);
  fuse_steps(graph);
  stay_on_codes(graph);
  grow_in_place(graph);
  chain_convolutions(graph);
  put_rows_in_lanes(graph);
  PlanCompiler(*this, graph).run();
}

}  // namespace rl::plan
