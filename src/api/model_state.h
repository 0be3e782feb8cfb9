#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "api/mover.h"
#include "formats/archive.h"
#include "frontend/compilation_unit.h"
#include "prims/call_state.h"
#include "rushlight/model.h"
#include "vm/executable.h"

namespace rushlight::detail {

struct MethodState {
  MethodState(ModelState& model, std::string name, const rl::ir::Function& function);

  /// Without `self`.
  rl::Span<rl::ops::Argument> parameters() const;
  std::string signature() const;

  /// Every argument of the function, `self` included, with its declared type and on its device.
  /// `moved_bytes`, if given, gets the size of the tensors that went to the model's destination.
  rl::Values bind(std::span<const Value> arguments, std::span<const Keyword> keywords,
                  uint64_t* moved_bytes = nullptr) const;
  /// Waits for its turn, and runs with the model's settings.
  rl::Value run(rl::Span<rl::Value> bound, rl::vm::Tracer* tracer = nullptr,
                rl::prims::Observer* observer = nullptr) const;
  /// Whether a call leaves the module as it is now. The caller holds a turn.
  bool only_reads() const;

  ModelState& model;
  const std::string name;
  const rl::ir::Function& function;
  const rl::vm::Executable executable;
  const bool moves_cpu_operands;
  /// Set for good once a call has been seen to need the module to itself.
  mutable std::atomic<bool> writes_state{false};
  /// The last generation of the module that a call was found only to read.
  mutable std::atomic<uint64_t> only_reads_at{0};
};

/// Members are in the order in which they depend on each other.
struct ModelState {
  /// Throws if the device is not there.
  explicit ModelState(const LoadOptions& options);

  void load_archive(const rl::formats::ZipReader& zip);
  void compile_source();

  bool is_archive() const { return !module.is_none(); }
  const rl::Type& module_type() const { return *module.as<rl::Object>().type; }
  std::vector<std::string> method_names() const;
  const MethodState& method(std::string_view name);

  const LoadOptions options;
  rl::prims::CallState call_state;
  /// Empty if tensors stay where they are.
  std::optional<rl::api::Destination> destination;
  /// Of the module's tensors and the constants, if they were moved there.
  uint64_t moved_bytes = 0;
  /// Whether an attribute of the module that was moved is the Device `cpu`.
  bool holds_the_cpu = false;

  int64_t version = 0;
  bool saved_on_cuda = false;
  std::map<std::string, rl::Ref<rl::Storage>> extra_files;
  rl::formats::SavedCode code;
  /// For a source file.
  rl::ir::Source source;
  std::unique_ptr<rl::frontend::CompilationUnit> unit;
  rl::Values constants;
  /// None for a source file.
  rl::Value module;

  /// Held alone by a call that may write the module, and shared by the others.
  std::shared_mutex turns;
  /// Goes up with each call of the first kind.
  uint64_t generation = 1;
  std::mutex methods_mutex;
  std::map<std::string, MethodState, std::less<>> methods;
};

}  // namespace rushlight::detail
