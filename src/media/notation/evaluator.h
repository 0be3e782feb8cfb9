#pragma once

#include <functional>

#include "media/data.h"
#include "media/notation/syntax.h"

namespace rushlight::media {

/// Gives inputs their values. Each random tensor differs from those before it, alike on every run.
class Evaluator {
 public:
  using FileReader = std::function<Data(const std::string& path)>;

  /// Without data, random tensors are on `meta`.
  Evaluator(FileReader read_file, bool needs_data)
      : read_file_(std::move(read_file)), needs_data_(needs_data) {}

  Data evaluate(const Expression& expression);
  Data apply(Data data, Span<Step> steps);

 private:
  Data source(const Expression& expression);
  Data container(const Expression& expression);

  FileReader read_file_;
  bool needs_data_;
  uint64_t seed_ = 0;
};

}  // namespace rushlight::media
