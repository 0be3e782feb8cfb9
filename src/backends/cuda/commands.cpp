#include "backends/cuda/commands.h"

#include "base/small_vector.h"

namespace rl::cuda {
namespace {

/// Consumes `graph`, which may be null.
Handle instantiate(Handle graph, bool is_whole) {
  if (graph == nullptr) return nullptr;
  Handle executable = nullptr;
  is_whole = is_whole && driver().cuGraphInstantiateWithFlags(&executable, graph, 0) == 0;
  driver().cuGraphDestroy(graph);
  return is_whole ? executable : nullptr;
}

}  // namespace

void KernelCommand::issue(Handle stream, Ints arguments) const {
  // The driver copies it.
  void* parameters[] = {const_cast<int64_t*>(arguments.data())};
  const Driver& api = driver();
  api.check(
      api.cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, stream, parameters, nullptr),
      "launch a kernel");
}

void Commands::append(const Header& header, const void* command, Ints extra) {
  // One reservation, so that a failed allocation leaves no half of a command.
  bytes_.reserve(bytes_.size() + sizeof(header) + header.command_bytes + 8 * extra.size());
  bytes_.append(reinterpret_cast<const char*>(&header), sizeof(header));
  bytes_.append(static_cast<const char*>(command), header.command_bytes);
  if (!extra.empty()) bytes_.append(reinterpret_cast<const char*>(extra.data()), 8 * extra.size());
  ++count_;
}

void Commands::clear() {
  bytes_.clear();
  count_ = 0;
}

void Commands::for_each(FunctionRef<void(const Header&, const char*, Ints)> visit) const {
  SmallVector<int64_t, 128> extra;
  for (const char* next = bytes_.data(); next != bytes_.data() + bytes_.size();) {
    Header header{};
    std::memcpy(&header, next, sizeof(header));
    const char* command = next + sizeof(header);
    extra.resize(header.extra_words);
    std::memcpy(extra.data(), command + header.command_bytes, 8 * extra.size());
    visit(header, command, extra);
    next = command + header.command_bytes + 8 * extra.size();
  }
}

void Commands::issue(Handle stream) const {
  for_each([&](const Header& header, const char* command, Ints extra) {
    header.issue(command, stream, extra);
  });
}

std::vector<Commands> Commands::runs() const {
  std::vector<Commands> runs;
  bool is_of_kernels = false;
  for_each([&](const Header& header, const char* command, Ints extra) {
    if (runs.empty() || header.is_kernel != is_of_kernels) runs.emplace_back();
    is_of_kernels = header.is_kernel;
    runs.back().append(header, command, extra);
  });
  return runs;
}

Handle Commands::build_graph() const {
  const Driver& api = driver();
  Handle graph = nullptr;
  Handle last = nullptr;
  bool is_whole = api.cuGraphCreate(&graph, 0) == 0;
  for_each([&](const Header& header, const char* command, Ints extra) {
    is_whole = is_whole && header.is_kernel;
    if (!is_whole) return;
    KernelCommand kernel{};
    std::memcpy(&kernel, command, sizeof(kernel));
    void* parameters[] = {const_cast<int64_t*>(extra.data())};
    const cu::KernelNode node{.function = kernel.function,
                              .grid = {kernel.blocks, 1, 1},
                              .block = {kernel.threads, 1, 1},
                              .parameters = parameters};
    Handle before = last;
    const size_t dependencies = before != nullptr ? 1 : 0;
    is_whole = api.cuGraphAddKernelNode_v2(&last, graph, dependencies > 0 ? &before : nullptr,
                                           dependencies, &node) == 0;
  });
  return instantiate(graph, is_whole);
}

Handle Commands::capture_graph(Handle stream) const {
  const Driver& api = driver();
  if (api.cuStreamBeginCapture_v2(stream, cu::kCaptureThreadLocal) != 0) return nullptr;
  bool is_whole = true;
  try {
    issue(stream);
  } catch (const std::exception&) {
    is_whole = false;
  }
  Handle graph = nullptr;
  is_whole &= api.cuStreamEndCapture(stream, &graph) == 0;
  return instantiate(graph, is_whole);
}

}  // namespace rl::cuda
