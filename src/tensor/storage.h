#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/function_ref.h"
#include "base/ref.h"
#include "base/small_vector.h"
#include "tensor/device.h"
#include "tensor/frozen.h"

namespace rl {

/// The memory behind a tensor and all its views.
class Storage final : public RefCounted {
 public:
  /// Something that a backend derived from the contents, such as packed weights.
  struct Derived {
    virtual ~Derived() = default;
    /// Writes all the contents that it was made from. Only for one that was given to `drop_for`.
    virtual void restore(std::byte*) const {}
    Derived* next = nullptr;
  };

  /// Whoever will compute the contents of a storage that has no memory yet.
  class Promise {
   public:
    /// They are needed now.
    virtual void keep(Storage& storage) = 0;

   protected:
    ~Promise() = default;
  };

  /// `number` is for the one who promises.
  static Ref<Storage> promised(uint64_t bytes, Device device, Promise& promise, uint32_t number);
  /// Uninitialized host memory.
  static Ref<Storage> on_host(uint64_t bytes);
  /// Memory that `owner` keeps alive. Without an owner, the caller does.
  static Ref<Storage> borrowed(void* data, size_t bytes, Device device, Ref<RefCounted> owner);
  /// No memory at all, on any device.
  static Ref<Storage> without_data(uint64_t bytes, Device device);
  ~Storage() override;

  /// Contents that are promised are computed first, and those that were dropped are restored.
  std::byte* data() const {
    std::byte* const data = data_.load(std::memory_order_acquire);
    return data != nullptr ? data : const_cast<Storage*>(this)->fetch();
  }
  uint64_t bytes() const { return bytes_; }
  /// Of one in host memory.
  std::string_view contents() const {
    return {reinterpret_cast<const char*>(data()), static_cast<size_t>(bytes_)};
  }
  Device device() const { return device_; }
  bool has_data() const { return has_data_; }
  /// For a storage that was written from a tensor without data.
  void forget_data() { has_data_ = false; }

  /// Counts the writes since the storage was first filled.
  uint64_t version() const { return version_; }
  void note_write() {
    ++version_;
    if (may_be_frozen()) [[unlikely]] {
      thaw();
    }
  }
  /// Whether an optimized method may count on its tensors staying as they are.
  bool may_be_frozen() const { return is_constant() || origin() != nullptr; }

  /// A constant storage is expected to be read many times, so backends keep what they derive from
  /// it. A write ends that.
  bool is_constant() const { return use_.load(std::memory_order_relaxed) == Use::kConstant; }
  void mark_constant() {
    Use plain = Use::kPlain;
    use_.compare_exchange_strong(plain, Use::kConstant, std::memory_order_relaxed);
  }
  /// The host can write an exposed storage without a count being kept, so it is never constant.
  bool is_exposed() const { return use_.load(std::memory_order_relaxed) == Use::kExposed; }
  void expose();
  const Derived* first_derived() const {
    return is_exposed() ? nullptr : derived_.load(std::memory_order_acquire);
  }
  /// Takes ownership. Safe beside readers on other threads.
  void add_derived(Derived* entry);

  /// Says that nobody holds the address of the contents. Until someone asks for it again, they may
  /// be dropped. Does nothing unless they are large, and in host memory that this owns.
  void rest();
  /// Shows the contents without ending their rest.
  void peek(FunctionRef<void(const std::byte*)> read);
  /// If they are at rest, frees the contents, which a derived entry of this storage can restore.
  void drop_for(const Derived& entry);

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

  const Promise* promise() const { return promise_; }
  uint32_t number() const { return number_; }
  void set_promise(Promise* promise, uint32_t number) {
    promise_ = promise;
    number_ = number;
  }
  bool has_memory() const { return data_.load(std::memory_order_relaxed) != nullptr; }
  /// For a borrowed storage, which stands for one block after another.
  void point_at(std::byte* data) { data_.store(data, std::memory_order_relaxed); }
  /// For a promised storage. `other` has the same size, and nothing else holds it.
  void swap_memory(Storage& other);

  /// Ties the life of `companion` to this storage's, in place of any owner.
  void set_owner(Ref<RefCounted> companion) { owner_ = std::move(companion); }

 private:
  enum class Use : uint8_t { kPlain, kConstant, kExposed, kLazy };

  Storage(uint64_t bytes, Device device) : device_(device), bytes_(bytes) {}
  std::byte* fetch();
  void thaw();
  void forget_derived();

  Device device_;
  bool has_data_ = true;
  /// Whether `data_` may be null because the contents, or those of the origin, are at rest.
  bool has_rested_ = false;
  std::atomic<Use> use_{Use::kPlain};
  uint32_t number_ = 0;
  uint32_t peekers_ = 0;
  std::atomic<std::byte*> data_{nullptr};
  /// Host memory that this must free.
  std::byte* block_ = nullptr;
  Promise* promise_ = nullptr;
  /// Not null while the contents are dropped.
  const Derived* restorer_ = nullptr;
  uint64_t bytes_;
  uint64_t version_ = 0;
  std::atomic<Derived*> derived_{nullptr};
  Ref<RefCounted> owner_;
};

/// Whether no two share memory, as exposed ones can.
bool lie_apart(SmallVector<const Storage*, 8> storages);

}  // namespace rl
