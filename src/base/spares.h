#pragma once

#include <array>
#include <atomic>
#include <memory>

namespace rl {

/// Objects that calls borrow and give back, from any thread and without a lock.
template <typename T>
class Spares {
 public:
  Spares() = default;
  Spares(const Spares&) = delete;
  Spares& operator=(const Spares&) = delete;
  ~Spares() {
    clear();
    delete more_.load();
  }

  /// Null if there is none.
  std::unique_ptr<T> take() {
    for (std::atomic<T*>& place : places_) {
      if (place.load(std::memory_order_relaxed) == nullptr) continue;
      if (T* const spare = place.exchange(nullptr, std::memory_order_acquire))
        return std::unique_ptr<T>(spare);
    }
    Spares* const more = more_.load(std::memory_order_acquire);
    return more != nullptr ? more->take() : nullptr;
  }

  void give_back(std::unique_ptr<T> spare) {
    for (std::atomic<T*>& place : places_) {
      T* none = nullptr;
      if (place.compare_exchange_strong(none, spare.get(), std::memory_order_release)) {
        [[maybe_unused]] const T* kept = spare.release();
        return;
      }
    }
    if (more_.load(std::memory_order_acquire) == nullptr) {
      auto* const more = new Spares;
      if (Spares* none = nullptr; !more_.compare_exchange_strong(none, more)) delete more;
    }
    more_.load()->give_back(std::move(spare));
  }

  void clear() {
    while (take()) {
    }
  }

 private:
  std::array<std::atomic<T*>, 7> places_{};
  std::atomic<Spares*> more_{nullptr};
};

}  // namespace rl
