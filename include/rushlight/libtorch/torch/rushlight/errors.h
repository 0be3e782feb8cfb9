#pragma once

#include <iostream>
#include <optional>
#include <sstream>

#include "rushlight/rushlight.h"

namespace rushlight::libtorch {

using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using std::string_view;

template <bool kCondition>
using If = std::enable_if_t<kCondition, int>;

namespace jit {
/// libtorch throws this for a `raise` in a model. Here every error is one.
class JITException : public rushlight::Error {
 public:
  using rushlight::Error::Error;
};
}  // namespace jit

class Error : public jit::JITException {
 public:
  using JITException::JITException;

  std::string msg() const { return what(); }
  const char* what_without_backtrace() const noexcept { return what(); }
};

struct IndexError : Error {
  using Error::Error;
};
struct ValueError : Error {
  using Error::Error;
};
struct TypeError : Error {
  using Error::Error;
};
struct NotImplementedError : Error {
  using Error::Error;
};

/// Runs `work`, and throws its errors as the Error above.
template <typename Work>
decltype(auto) translated(const Work& work) {
  try {
    return work();
  } catch (const rushlight::Error& error) {
    throw Error(error.what());
  }
}

template <typename... Parts>
std::string str(const Parts&... parts) {
  std::ostringstream text;
  static_cast<void>((text << ... << parts));
  return text.str();
}

template <typename Kind = Error, typename... Parts>
[[noreturn]] void fail_check(const char* condition, const Parts&... parts) {
  const std::string message = libtorch::str(parts...);
  throw Kind(message.empty() ? "the check " + std::string(condition) + " failed" : message);
}

}  // namespace rushlight::libtorch

// The condition is a part of `...`, since C++17 wants at least one argument there.
#define RUSHLIGHT_TORCH_FIRST(first, ...) first
#define RUSHLIGHT_TORCH_FAIL(Kind, condition, ...) \
  ::rushlight::libtorch::fail_check<::rushlight::libtorch::Kind>(#condition, __VA_ARGS__)
#define TORCH_CHECK_WITH(Kind, ...)               \
  if (!(RUSHLIGHT_TORCH_FIRST(__VA_ARGS__, 0))) { \
    RUSHLIGHT_TORCH_FAIL(Kind, __VA_ARGS__, "");  \
  }
#define TORCH_CHECK(...) TORCH_CHECK_WITH(Error, __VA_ARGS__)
#define TORCH_CHECK_INDEX(...) TORCH_CHECK_WITH(IndexError, __VA_ARGS__)
#define TORCH_CHECK_TYPE(...) TORCH_CHECK_WITH(TypeError, __VA_ARGS__)
#define TORCH_CHECK_VALUE(...) TORCH_CHECK_WITH(ValueError, __VA_ARGS__)
#define TORCH_CHECK_NOT_IMPLEMENTED(...) TORCH_CHECK_WITH(NotImplementedError, __VA_ARGS__)
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) ::rushlight::libtorch::fail_check("", __VA_ARGS__)
#define TORCH_WARN(...) \
  (std::cerr << "Warning: " << ::rushlight::libtorch::str(__VA_ARGS__) << '\n')
