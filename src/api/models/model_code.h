#pragma once

#include <map>
#include <mutex>

#include "api/models/mover.h"
#include "formats/exported/method.h"
#include "formats/torchscript/archive.h"
#include "frontend/compilation_unit.h"
#include "prims/call_state.h"
#include "runtime/vm/executable.h"
#include "rushlight/model.h"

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

  /// Whether there is a module, as there is in any file but source.
  bool is_archive() const { return saved != nullptr || package != nullptr; }
  /// From `saved` or from `source`. That of a package holds only the prelude.
  void make_unit();
  /// Makes methods of the package's programs, once the module's tensors are where they will stay.
  void import_programs(const rl::Value& module);
  /// Null if there is none. The only program of a package is `forward` too.
  const rl::exported::Method* find_program(std::string_view method) const;
  /// `name` has the path of the submodule, since each is optimized for its own weights.
  const Entry& entry(const std::string& name, const rl::ir::Function& function);
  /// Whether moving it to the CPU could change what its code does.
  bool may_name_cuda() const;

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
  /// The code is one of these three.
  std::shared_ptr<const rl::formats::SavedCode> saved;
  std::shared_ptr<const rl::exported::Package> package;
  rl::ir::Source source;
  /// The unit may outlive this, in a converted model, and reads the constants when it compiles.
  const std::shared_ptr<rl::Values> constants = std::make_shared<rl::Values>();
  std::shared_ptr<rl::frontend::CompilationUnit> unit;
  std::vector<std::unique_ptr<rl::exported::Method>> programs;

  mutable std::mutex search_mutex;
  mutable std::optional<bool> names_cuda;
  std::mutex entries_mutex;
  std::map<std::pair<std::string, const rl::ir::Function*>, Entry> entries;
};

}  // namespace rushlight::detail
