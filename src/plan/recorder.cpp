#include "plan/recorder.h"

#include <algorithm>

namespace rl::plan {
namespace {

/// These bound the memory of one graph. A longer stretch runs in pieces.
constexpr size_t kMostSteps = 1 << 15;
constexpr size_t kMostBuffers = 1 << 17;
constexpr size_t kMostKnownBytes = size_t{16} << 20;
/// Work on so few elements is over sooner than it is planned.
constexpr int64_t kSmallTensor = 2048;
constexpr size_t kSmallTensorBytes = 4 * kSmallTensor;
/// A plan holds the values that it folds, so only few are.
constexpr size_t kMostFoldedBytes = 2048;

bool is_small(const prims::Work& work) {
  const auto is_few = [](const Tensor& tensor) {
    return !tensor.defined() || (tensor.device().is_cpu() && (tensor.numel() <= kSmallTensor ||
                                                              tensor.storage().is_constant()));
  };
  return std::all_of(work.inputs.begin(), work.inputs.end(), is_few) &&
         std::all_of(work.results.begin(), work.results.end(), is_few);
}

}  // namespace

Recorder::Recorder(Listener* listener) : listener_(listener) {
  graph_.is_described = listener != nullptr;
}

void Recorder::open(Mode mode) {
  mode_ = mode;
  has_overflowed_ = has_kept_commitment_ = uses_whole_storages_ = false;
}

Ref<Storage> Recorder::promise(size_t bytes, Device device) {
  if (mode_ == Mode::kClosed) return nullptr;
  if (mode_ == Mode::kOnce && graph_.buffers.empty() && bytes <= kSmallTensorBytes &&
      device.is_cpu())
    return nullptr;
  if (device.is_cpu() && (unchecked_bytes_ += bytes) > kMostKnownBytes) check_promises(bytes);
  Ref<Storage> storage = Storage::promised(bytes, device, *this, graph_.buffers.size());
  graph_.buffers.push_back({storage, bytes, device});
  return storage;
}

void Recorder::check_promises(uint64_t next_bytes) {
  unchecked_bytes_ = 0;
  for (const Buffer& buffer : graph_.buffers) {
    if (buffer.is_own() && buffer.device.is_cpu() && buffer.storage &&
        !buffer.storage->is_unique() && !buffer.storage->has_memory()) {
      next_bytes += buffer.bytes;
    }
  }
  check_memory(next_bytes);
}

void Recorder::keep(Storage& storage) {
  Buffer& buffer = graph_.buffers[storage.number()];
  if (buffer.role == Role::kComputed || !buffer.device.is_cpu()) return interrupt();
  storage.swap_memory(*Storage::on_host(buffer.bytes));
  buffer.role = Role::kKnown;
  known_bytes_ += buffer.bytes;
}

uint32_t Recorder::buffer_of(Storage& storage) {
  if (is_own(storage)) return storage.number();
  if (const uint32_t known = outside_.find(&storage); known != AddressMap::kAbsent) return known;
  graph_.buffers.push_back({.storage = Ref<Storage>(&storage),
                            .bytes = storage.bytes(),
                            .device = storage.device(),
                            .role = storage.is_constant() ? Role::kConstant : Role::kOutside,
                            .is_exposed = storage.is_exposed()});
  return outside_.add(&storage, graph_.buffers.size() - 1);
}

uint32_t Recorder::port_of_input(Storage& storage) {
  Buffer& buffer = graph_.buffers[buffer_of(storage)];
  if (buffer.port == kNone) buffer.port = port_count_++;
  return buffer.port;
}

uint32_t Recorder::port_of_result(Storage& storage) {
  if (is_own(storage) && graph_.buffers[storage.number()].role == Role::kKnown)
    compute_at_each_run(storage.number(), DType::kUInt8);
  return is_own(storage) ? port_of_input(storage) : graph_.buffers[buffer_of(storage)].port;
}

bool Recorder::is_written(const Storage& input) const {
  return graph_.buffers[outside_.find(&input)].is_written;
}

std::optional<bool> Recorder::exposed_lie_apart() const {
  SmallVector<const Storage*, 8> exposed;
  bool is_written = false;
  for (const Buffer& buffer : graph_.buffers) {
    if (!buffer.is_exposed) continue;
    exposed.push_back(buffer.storage.get());
    is_written |= buffer.is_written;
  }
  if (!is_written || exposed.size() < 2) return std::nullopt;
  return lie_apart(std::move(exposed));
}

bool Recorder::is_ready(Storage& storage) {
  if (!storage.device().is_cpu()) return false;
  if (is_own(storage)) return graph_.buffers[storage.number()].role != Role::kComputed;
  if (mode_ == Mode::kOnce && graph_.steps.empty()) return true;
  const Buffer& buffer = graph_.buffers[buffer_of(storage)];
  // An exposed storage may have been written under another name.
  return !buffer.is_written &&
         (buffer.role == Role::kConstant || (mode_ == Mode::kOnce && !buffer.is_exposed));
}

bool Recorder::can_run_now(const prims::Work& work) {
  if (mode_ == Mode::kOnce && !is_small(work)) return false;
  const bool is_next = mode_ == Mode::kOnce && graph_.steps.empty();
  if (!is_next && std::holds_alternative<op::RandomBits>(work.operation)) return false;
  for (const Tensor& result : work.results) {
    Storage& storage = result.storage();
    if (!is_next &&
        !(is_own(storage) && is_ready(storage) &&
          storage.bytes() <= (mode_ == Mode::kOnce ? kSmallTensorBytes : kMostFoldedBytes))) {
      return false;
    }
  }
  return std::all_of(work.inputs.begin(), work.inputs.end(), [&](Operand input) {
    return !input->defined() || is_ready(input->storage());
  });
}

bool Recorder::take(const prims::Work& work) {
  if (mode_ == Mode::kClosed) return false;
  if (graph_.steps.size() >= kMostSteps || graph_.buffers.size() >= kMostBuffers ||
      known_bytes_ > kMostKnownBytes) [[unlikely]] {
    has_overflowed_ = mode_ == Mode::kForReplay;
    flush();
  }
  if (is_committed_ && prims::may_fail(work.operation) && !can_run_now(work)) {
    has_kept_commitment_ = true;
    flush();
  }
  if (can_run_now(work)) {
    for (const Tensor& result : work.results) {
      if (!is_own(result.storage())) continue;
      graph_.buffers[result.storage().number()].literal = kNone;
      // It gets its memory now, and not on whichever of the kernel's threads asks first.
      result.storage().data();
    }
    return false;
  }
  if (const auto* map = std::get_if<op::Map>(&work.operation)) {
    record_loop(map->formula, work);
  } else if (const auto* join = std::get_if<op::Concatenate>(&work.operation)) {
    record_concatenation(join->dim, work);
  } else {
    record_other(work);
  }
  return true;
}

void Recorder::settle(const Tensor& tensor) {
  if (mode_ != Mode::kClosed && !is_ready(tensor.storage())) interrupt();
}

void Recorder::interrupt() {
  if (mode_ == Mode::kClosed) return;
  give_up_replay();
  finish();
}

void Recorder::flush() {
  give_up_replay();
  run_graph();
}

std::unique_ptr<KeptPlan> Recorder::finish() {
  std::unique_ptr<KeptPlan> plan = run_graph();
  mode_ = Mode::kClosed;
  return plan;
}

std::unique_ptr<KeptPlan> Recorder::run_graph() {
  is_committed_ = false;
  if (graph_.buffers.empty()) {
    ++graphs_done_;
    return nullptr;
  }
  const uint32_t given_ports = port_count_;
  bool can_replay = mode_ == Mode::kForReplay && !graph_.steps.empty();
  const Mode mode = std::exchange(mode_, Mode::kClosed);
  std::unique_ptr<KeptPlan> plan;
  failure_ = {0, origin};
  try {
    const bool are_apart = exposed_lie_apart().value_or(false);
    for (Buffer& buffer : graph_.buffers) {
      buffer.is_exposed &= !are_apart;
      buffer.escapes = buffer.is_own() && buffer.storage && !buffer.storage->is_unique();
      if (buffer.role == Role::kConstant && (buffer.is_written || !buffer.storage->is_constant()))
        buffer.role = Role::kOutside;
      if ((buffer.escapes || buffer.role == Role::kOutside) && buffer.port == kNone)
        buffer.port = port_count_++;
    }
    can_replay &= port_count_ == given_ports;
    if (!graph_.steps.empty()) plan = std::make_unique<KeptPlan>(graph_);
    SmallVector<std::byte*, 16> ports(port_count_);
    for (const Buffer& buffer : graph_.buffers) {
      if (buffer.port == kNone) continue;
      Storage& storage = *buffer.storage;
      if (buffer.is_own() && !storage.has_memory())
        storage.swap_memory(
            *prims::backend_for(buffer.device).allocate(buffer.bytes, buffer.device));
      if (buffer.is_own()) storage.set_promise(nullptr, 0);
      ports[buffer.port] = storage.data();
    }
    if (plan && listener_ != nullptr) listener_->planned(*plan);
    if (plan) plan->run(ports, arenas_, listener_, failure_);
  } catch (...) {
    has_failed_ = true;
    abandon(failure_.position);
    throw;
  }
  ++graphs_done_;
  abandon(kNone);
  mode_ = mode;
  return can_replay ? std::move(plan) : nullptr;
}

void Recorder::abandon(uint32_t position) noexcept {
  for (size_t i = position; i < graph_.steps.size(); ++i) {
    for (const View& result : graph_.steps[i].results()) {
      const Buffer& buffer = graph_.buffers[result.buffer];
      if (buffer.is_own() && buffer.storage) buffer.storage->forget_data();
    }
  }
  for (const Buffer& buffer : graph_.buffers) {
    if (!buffer.storage || !is_own(*buffer.storage)) continue;
    buffer.storage->set_promise(nullptr, 0);
    if (!buffer.storage->has_memory()) buffer.storage->forget_data();
  }
  graph_.steps.clear();
  graph_.buffers.clear();
  graph_.notes.clear();
  outside_.clear();
  port_count_ = 0;
  known_bytes_ = unchecked_bytes_ = 0;
}

}  // namespace rl::plan
