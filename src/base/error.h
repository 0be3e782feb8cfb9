#pragma once

#include <fmt/core.h>

#include <exception>
#include <string>
#include <utility>

namespace rl {

/// The one exception type. Its text is the cause on one line, then any details.
class Error : public std::exception {
 public:
  explicit Error(std::string text) : text_(std::move(text)) {}

  const char* what() const noexcept override { return text_.c_str(); }

  /// Adds lines below the cause: a source excerpt, a traceback, a hint.
  void add_details(std::string_view lines);

 private:
  std::string text_;
};

/// The caller's time or memory ran out. It says nothing about the program, so nothing absorbs it.
class LimitError : public Error {
  using Error::Error;
};

[[noreturn]] void fail_with(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Args>
[[noreturn, gnu::cold]] void fail(fmt::format_string<Args...> pattern, Args&&... arguments) {
  fail_with(pattern, fmt::make_format_args(arguments...));
}

}  // namespace rl

/// Throws an Error unless `condition` holds. The message's arguments are evaluated only then.
#define RL_CHECK(condition, ...)     \
  do {                               \
    if (!(condition)) [[unlikely]] { \
      ::rl::fail(__VA_ARGS__);       \
    }                                \
  } while (false)
