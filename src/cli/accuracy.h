#pragma once

#include <string>
#include <vector>

#include "cli/invocation.h"
#include "cli/json.h"

namespace rushlight::cli {

/// How far the result of a model's first call in a lower precision is from that in float32.
class Accuracy {
 public:
  /// Before that call, since it seeds the random numbers. Does nothing in float32.
  explicit Accuracy(const Invocation& invocation);

  /// Copies the numbers, which later calls could write.
  void keep(const Value& result);
  /// Calls a float32 model that is loaded anew, on inputs that are read anew.
  void compare();

  /// Empty in float32.
  std::string as_text() const;
  void add_to(Json& report) const;

 private:
  struct Distance {
    double absolute = 0;
    /// The largest over the tensors of their largest error, as a share of their largest magnitude.
    double relative = 0;
    /// The lowest over the tensors.
    double cosine = 1;
    /// Integers and bools, such as the tokens that a decoder chose, are only counted.
    uint64_t exact = 0;
    uint64_t changed = 0;
  };
  struct Numbers {
    std::vector<int64_t> sizes;
    std::vector<double> elements;
    bool is_exact;
  };

  static void collect(const Value& value, std::vector<Numbers>& all);
  void add(const Numbers& lowered, const Numbers& reference);
  Value call_in_float32() const;

  const Invocation& invocation_;
  const bool is_wanted_;
  int64_t seed_ = 0;
  std::vector<Numbers> kept_;
  Distance distance_;
  /// Why there is no distance, if there is none.
  std::string failure_;
};

}  // namespace rushlight::cli
