#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "api/models/model_code.h"
#include "api/models/sharing.h"
#include "api/models/turns.h"

namespace rushlight::detail {

/// A method that is bound to one object of one model.
struct MethodState {
  MethodState(ModelState& model, rl::Value self, std::string name, const rl::ir::Function& function,
              const rl::exported::Method* program);

  /// Without `self`.
  rl::Span<rl::ops::Argument> parameters() const;
  std::string signature() const;

  /// Every argument of the function, `self` included, with its declared type and on its device.
  /// `moved_bytes`, if given, gets the size of the tensors that went to the model's destination.
  rl::Values bind(std::span<const Value> arguments, std::span<const Keyword> keywords,
                  uint64_t* moved_bytes = nullptr) const;
  /// Waits for its turn, and runs with the model's settings.
  rl::Value run(rl::Span<rl::Value> bound, rl::vm::Tracer* tracer = nullptr,
                rl::prims::Observer* observer = nullptr, rl::Value* originals = nullptr) const;
  /// Whether a call leaves the module as it is now. The caller holds a turn.
  bool only_reads() const;
  /// Before a call that writes. The caller holds the turn alone.
  void stop_sharing_what_it_writes() const;

  ModelState& model;
  const ModelCode& code;
  /// None for a function of a source file.
  const rl::Value self;
  const std::string name;
  const rl::ir::Function& function;
  /// Null unless it was exported.
  const rl::exported::Method* program;
  const ModelCode::Entry& entry;
  /// Set for good once a call has been seen to need the module to itself.
  mutable std::atomic<bool> writes_state{false};
  /// The last generation of the module that a call was found only to read.
  mutable std::atomic<uint64_t> only_reads_at{0};
  mutable rl::api::WrittenAttributes writes;
  /// The generation in which nothing that it writes is shared.
  mutable uint64_t unshared_at = 0;
};

/// Empties the GPUs' caches when it goes, if memory has gone into them since it was armed.
class GpuMemoryReturn {
 public:
  GpuMemoryReturn() = default;
  GpuMemoryReturn(const GpuMemoryReturn&) = delete;
  GpuMemoryReturn& operator=(const GpuMemoryReturn&) = delete;
  ~GpuMemoryReturn();

  void arm();

 private:
  std::optional<uint64_t> blocks_before_;
};

/// What one model has that its clones do not.
struct ModelState {
  explicit ModelState(std::shared_ptr<ModelCode> code) : code(std::move(code)) {}
  /// Clones come and go with requests, so only the last of them returns memory.
  ~ModelState() {
    if (code.use_count() == 1) memory_return.arm();
  }

  /// Takes the module and the constants of `source`, which may be this, with `changes`.
  void take_moved(const ModelState& source, const rl::api::Mover::Changes& changes);
  /// The module, or an object in it by a path with dots. The caller holds a turn.
  rl::Value object_at(std::string_view path) const;
  const MethodState& method(std::string_view name);

  /// First, so that it goes last.
  GpuMemoryReturn memory_return;
  const std::shared_ptr<ModelCode> code;
  /// None for a source file. Once the model is loaded, it is always the same object.
  rl::Value module;

  /// Held alone by whatever may write the module, and shared by the other calls.
  rl::api::Turns turns;
  /// Goes up with each turn of the first kind.
  uint64_t generation = 1;
  rl::api::Sharing sharing;

  struct BoundMethod {
    const void* object;
    std::string name;
    MethodState state;
    const BoundMethod* earlier;
  };
  /// Calls read the chain from the newest without a lock, which only adding one takes.
  std::atomic<const BoundMethod*> newest_method{nullptr};
  std::mutex methods_mutex;
  std::vector<std::unique_ptr<BoundMethod>> methods;
};

/// "a.b" and "c" of "a.b.c".
std::pair<std::string_view, std::string_view> split_last_name(std::string_view path);

/// "`owner` has no `kind` 'name'", with a guess and the names that there are.
[[noreturn]] void fail_missing(std::string_view owner, std::string_view kind, std::string_view name,
                               const std::vector<std::string>& names);

}  // namespace rushlight::detail
