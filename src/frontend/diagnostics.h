#pragma once

#include "base/error.h"
#include "base/function_ref.h"
#include "base/span.h"
#include "base/text.h"
#include "ir/source.h"

namespace rl::frontend {

using ir::Location;

/// An error that already says where in the code it is.
class CompileError : public Error {
 public:
  /// `details` go below the marked line.
  CompileError(Location location, std::string_view message, std::string_view details = {});

  /// Points at one more place. A long chain of notes is cut short.
  void add_note(Location location, std::string_view message);

 private:
  int notes_ = 0;
};

[[noreturn]] void fail_at_with(Location location, fmt::string_view pattern,
                               fmt::format_args arguments);

template <typename... Args>
[[noreturn, gnu::cold]] void fail_at(Location location, fmt::format_string<Args...> pattern,
                                     Args&&... arguments) {
  fail_at_with(location, pattern, fmt::make_format_args(arguments...));
}

/// Runs `work`, and places at `location` any error from the layers below, which know no code.
void blame(Location location, FunctionRef<void()> work);

/// "; did you mean 'x'?", or nothing if no candidate is close.
std::string suggestion(std::string_view name, Span<std::string> candidates);

/// Counts one level of recursion for as long as it lives.
class Nesting {
 public:
  Nesting(int& depth, int limit, Location location, std::string_view what) : depth_(depth) {
    if (depth >= limit) fail_at(location, "{} nested past the limit of {} levels", what, limit);
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

}  // namespace rl::frontend
