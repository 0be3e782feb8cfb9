#pragma once

#include <utility>

namespace rl {

/// Gives a variable another value for as long as it lives.
template <typename T>
class Override {
 public:
  Override(T& place, T value) : place_(place), saved_(std::exchange(place, std::move(value))) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { place_ = std::move(saved_); }

 private:
  T& place_;
  T saved_;
};

}  // namespace rl
