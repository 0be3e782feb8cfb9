#pragma once

#include "frontend/overloads.h"
#include "runtime/vm/executable.h"
#include "rushlight/value.h"

namespace rushlight::detail {

/// What a host's call of an operator runs. It depends on the types of the arguments, and not on
/// their values.
class Resolution {
 public:
  /// Matches by the compiler's rules, and throws if no overload fits.
  Resolution(std::string_view name, Span<Value> arguments, Span<Keyword> keywords);

  /// For arguments of the same types, and the same keywords.
  rl::Value run(Span<Value> arguments, Span<Keyword> keywords) const;

 private:
  void adopt(const rl::ops::Operator& op, const rl::frontend::Arguments& given);

  /// It is either this or `op_`.
  const rl::vm::Executable* compiled_ = nullptr;
  const rl::ops::Operator* op_ = nullptr;
  rl::frontend::Match match_;
  /// For each of the match's supplies, whether its operand needs no conversion.
  rl::SmallVector<bool, 8> fits_;
  rl::TypePtr result_type_;
  /// 0, 1, 2 and so on, for the operator's inputs and results.
  rl::SmallVector<uint32_t, 16> registers_;
};

/// For `register_operator`, since a new overload may fit a call better.
void forget_resolutions();

}  // namespace rushlight::detail
