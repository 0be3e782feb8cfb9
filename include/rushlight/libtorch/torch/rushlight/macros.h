#pragma once

#include "torch/rushlight/errors.h"

#define C10_CONCATENATE_IMPL(a, b) a##b
#define C10_CONCATENATE(a, b) C10_CONCATENATE_IMPL(a, b)
#define C10_STRINGIZE_IMPL(text) #text
#define C10_STRINGIZE(text) C10_STRINGIZE_IMPL(text)
#define C10_ANONYMOUS_VARIABLE(stem) C10_CONCATENATE(stem, __COUNTER__)
#define C10_LIKELY(condition) (__builtin_expect(static_cast<bool>(condition), 1))
#define C10_UNLIKELY(condition) (__builtin_expect(static_cast<bool>(condition), 0))
#define C10_ALWAYS_INLINE __attribute__((always_inline)) inline
#define C10_NOINLINE __attribute__((noinline))
#define C10_RESTRICT __restrict
#define C10_HOST_DEVICE
#define C10_EXPORT RUSHLIGHT_API
#define C10_API RUSHLIGHT_API
#define TORCH_API RUSHLIGHT_API

#define C10_THROW_ERROR(Kind, message) throw ::rushlight::libtorch::Kind(message)
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define TORCH_WARN_ONCE(...)                                               \
  [[maybe_unused]] static const bool C10_ANONYMOUS_VARIABLE(has_warned_) = \
      (TORCH_WARN(__VA_ARGS__), true)

namespace rushlight::libtorch::detail {

/// Takes more of a message by `<<`, and then throws it.
struct FailedComparison {
  [[noreturn]] void operator&(const std::ostream& message) const {
    throw Error(static_cast<const std::ostringstream&>(message).str());
  }
};

}  // namespace rushlight::libtorch::detail

#define RUSHLIGHT_TORCH_COMPARE(a, symbol, b)         \
  while (!((a)symbol(b)))                             \
  ::rushlight::libtorch::detail::FailedComparison() & \
      std::ostringstream().flush() << "the check " #a " " #symbol " " #b " failed. "
#define TORCH_CHECK_EQ(a, b) RUSHLIGHT_TORCH_COMPARE(a, ==, b)
#define TORCH_CHECK_NE(a, b) RUSHLIGHT_TORCH_COMPARE(a, !=, b)
#define TORCH_CHECK_LT(a, b) RUSHLIGHT_TORCH_COMPARE(a, <, b)
#define TORCH_CHECK_LE(a, b) RUSHLIGHT_TORCH_COMPARE(a, <=, b)
#define TORCH_CHECK_GT(a, b) RUSHLIGHT_TORCH_COMPARE(a, >, b)
#define TORCH_CHECK_GE(a, b) RUSHLIGHT_TORCH_COMPARE(a, >=, b)
