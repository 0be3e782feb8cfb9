#pragma once

#include <map>
#include <mutex>

#include "api/mover.h"
#include "formats/archive.h"
#include "frontend/compilation_unit.h"
#include "prims/call_state.h"
#include "rushlight/model.h"
#include "vm/executable.h"

namespace rushlight::detail {

/// What a model shares with its clones: code, constants and a device. Members are in the order in
/// which they depend on each other.
struct ModelCode {
  /// A function as the host calls it.
  struct Entry {
    Entry(const ModelCode& code, const rl::ir::Function& function);

    const rl::vm::Executable executable;
    const bool moves_cpu_operands;
  };

  /// Throws if the device is not there.
  explicit ModelCode(const LoadOptions& options);

  bool is_archive() const { return saved != nullptr; }
  /// From `saved`, or else from `source`.
  void make_unit();
  /// `name` has the path of the submodule, since each is optimized for its own weights.
  const Entry& entry(const std::string& name, const rl::ir::Function& function);
  /// The model's settings, and the grad mode of the calling thread.
  rl::prims::CallState state_for_call() const {
    rl::prims::CallState state = call_state;
    state.grad_enabled = rl::prims::call_state().grad_enabled;
    return state;
  }

  const LoadOptions options;
  rl::prims::CallState call_state;
  /// Empty if tensors stay where they are.
  std::optional<rl::api::Destination> destination;
  /// Of the module's tensors and the constants, if they were moved there.
  uint64_t moved_bytes = 0;
  /// Whether the attributes of the module that was moved show that its code may mean the CPU.
  bool holds_the_cpu = false;

  int64_t version = 0;
  bool saved_on_cuda = false;
  std::map<std::string, rl::Ref<rl::Storage>> extra_files;
  /// Null for a source file.
  std::shared_ptr<const rl::formats::SavedCode> saved;
  rl::ir::Source source;
  std::unique_ptr<rl::frontend::CompilationUnit> unit;
  rl::Values constants;

  std::mutex entries_mutex;
  std::map<std::pair<std::string, const rl::ir::Function*>, Entry> entries;
};

}  // namespace rushlight::detail
