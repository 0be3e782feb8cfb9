#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <utility>

#include "base/memory.h"

namespace rl {

/// The base of objects that are shared through Ref. A new object has one reference.
class RefCounted {
 public:
  RefCounted() = default;
  RefCounted(const RefCounted&) = delete;
  RefCounted& operator=(const RefCounted&) = delete;
  virtual ~RefCounted() = default;

  void retain() const { count_.fetch_add(1, std::memory_order_relaxed); }
  void release() const {
    // The only owner races with nobody, and so skips the locked instruction.
    if (is_unique() || count_.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy();
  }
  uint32_t reference_count() const { return count_.load(std::memory_order_acquire); }
  bool is_unique() const { return reference_count() == 1; }

  // NOLINTNEXTLINE(misc-new-delete-overloads): its match is the sized form below
  static void* operator new(size_t bytes) { return allocate(bytes); }
  static void operator delete(void* block, size_t bytes) { deallocate(block, bytes); }

 private:
  [[gnu::noinline]] virtual void destroy() const { delete this; }

  mutable std::atomic<uint32_t> count_{1};
};

/// For objects that may hold each other in chains of any length. One that is let go while another
/// is being destroyed waits for its turn, which takes neither stack nor memory.
class Chained : public RefCounted {
 private:
  void destroy() const final;

  mutable const Chained* next_waiting_ = nullptr;
};

template <typename T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  /// Takes a further reference.
  explicit Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.leak()) {}
  template <typename U>
  requires std::convertible_to<U*, T*> Ref(Ref<U> other) : object_(other.leak()) {}
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  /// Takes over the caller's reference.
  static Ref adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  /// Hands the reference to the caller.
  T* leak() { return std::exchange(object_, nullptr); }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

template <typename T, typename... Args>
Ref<T> make_ref(Args&&... arguments) {
  return Ref<T>::adopt(new T(std::forward<Args>(arguments)...));
}

}  // namespace rl
