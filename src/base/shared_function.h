#pragma once

#include <type_traits>

#include "base/ref.h"

namespace rl {

template <typename Signature>
class SharedFunction;

/// A callable that is kept. Unlike std::function it does not reach malloc, and its copies share it.
template <typename Result, typename... Args>
class SharedFunction<Result(Args...)> {
 public:
  SharedFunction() = default;
  template <typename Callable>
  requires(!std::is_same_v<Callable, SharedFunction> &&
           std::is_invocable_r_v<Result, const Callable&, Args...>)
      SharedFunction(Callable callable)
      : held_(make_ref<Holder<Callable>>(std::move(callable))) {}

  explicit operator bool() const { return static_cast<bool>(held_); }
  Result operator()(Args... arguments) const { return held_->call(arguments...); }

 private:
  struct Held : RefCounted {
    virtual Result call(Args... arguments) const = 0;
  };
  template <typename Callable>
  struct Holder final : Held {
    explicit Holder(Callable callable) : callable(std::move(callable)) {}
    Result call(Args... arguments) const override { return callable(arguments...); }
    Callable callable;
  };

  Ref<Held> held_;
};

}  // namespace rl
