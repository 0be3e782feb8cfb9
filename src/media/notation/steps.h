#pragma once

#include <initializer_list>

#include "media/data.h"
#include "media/notation/syntax.h"

namespace rushlight::media {

struct StepArguments {
  /// One for each of `names`, by position or by name, and None where there is none.
  std::vector<Data> bind(std::initializer_list<std::string_view> names) const;
  /// Those that have no name.
  std::vector<Value> positional() const;

  std::vector<Data> all = {};
  /// The names of the last ones.
  Span<std::string> keywords;
};

/// A step of those below, a dtype, or else an operator with the data as its first argument.
Data run_step(const std::string& name, const Data& data, const StepArguments& arguments);
/// As in Python.
Data subscript(const Data& data, Span<Index> indices);

Data resize_step(const Data& data, const StepArguments& arguments);
Data crop_step(const Data& data, const StepArguments& arguments);
Data normalize_step(const Data& data, const StepArguments& arguments);

Data mono_step(const Data& data, const StepArguments& arguments);
Data rate_step(const Data& data, const StepArguments& arguments);
Data resample_step(const Data& data, const StepArguments& arguments);

Data top_step(const Data& data, const StepArguments& arguments);

}  // namespace rushlight::media
