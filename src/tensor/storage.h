#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/ref.h"
#include "tensor/device.h"

namespace rl {

/// The memory behind a tensor and all its views.
class Storage final : public RefCounted {
 public:
  /// Something that a backend derived from the contents, such as packed weights.
  struct Derived {
    virtual ~Derived() = default;
    Derived* next = nullptr;
  };

  /// Uninitialized host memory.
  static Ref<Storage> on_host(size_t bytes);
  /// Memory that `owner` keeps alive. Without an owner, the caller does.
  static Ref<Storage> borrowed(void* data, size_t bytes, Device device, Ref<RefCounted> owner);
  /// No memory at all, on any device.
  static Ref<Storage> without_data(size_t bytes, Device device);
  ~Storage() override;

  std::byte* data() const { return data_; }
  size_t bytes() const { return bytes_; }
  Device device() const { return device_; }
  bool has_data() const { return has_data_; }
  /// For a storage that was written from a tensor without data.
  void forget_data() { has_data_ = false; }

  /// Counts the writes since the storage was first filled.
  uint64_t version() const { return version_; }
  void note_write() {
    ++version_;
    if (is_constant()) [[unlikely]] {
      thaw();
    }
  }

  /// A constant storage is expected to be read many times, so backends keep what they derive from
  /// it. A write ends that.
  bool is_constant() const { return use_.load(std::memory_order_relaxed) == Use::kConstant; }
  void mark_constant() {
    Use plain = Use::kPlain;
    use_.compare_exchange_strong(plain, Use::kConstant, std::memory_order_relaxed);
  }
  /// The host can write an exposed storage without a count being kept, so it is never constant.
  bool is_exposed() const { return use_.load(std::memory_order_relaxed) == Use::kExposed; }
  void expose() { use_.store(Use::kExposed, std::memory_order_relaxed); }
  const Derived* first_derived() const {
    return is_exposed() ? nullptr : derived_.load(std::memory_order_acquire);
  }
  /// Takes ownership. Safe beside readers on other threads.
  void add_derived(Derived* entry);

  /// A storage with the same contents. The two then read the memory of a common origin, which is
  /// never written, and whichever is to be written must first leave it. Not if this is exposed.
  Ref<Storage> lazy_copy();
  /// Null unless this reads the memory of one.
  Storage* origin() const {
    const bool is_lazy = use_.load(std::memory_order_acquire) == Use::kLazy;
    return is_lazy ? static_cast<Storage*>(owner_.get()) : nullptr;
  }
  /// Takes the memory of `copy`, which nothing else may hold.
  void leave_origin(Ref<Storage> copy);

  /// Ties the life of `companion` to this storage's, in place of any owner.
  void set_owner(Ref<RefCounted> companion) { owner_ = std::move(companion); }

 private:
  enum class Use : uint8_t { kPlain, kConstant, kExposed, kLazy };

  Storage(size_t bytes, Device device) : device_(device), bytes_(bytes) {}
  void thaw();

  Device device_;
  bool has_data_ = true;
  bool owns_data_ = false;
  std::atomic<Use> use_{Use::kPlain};
  std::byte* data_ = nullptr;
  size_t bytes_;
  uint64_t version_ = 0;
  std::atomic<Derived*> derived_{nullptr};
  Ref<RefCounted> owner_;
};

}  // namespace rl
