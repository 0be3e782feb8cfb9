#pragma once

#include <string>
#include <vector>

#include "values/value.h"

namespace rl::formats {

struct Pickled {
  std::string bytes;
  /// Host memory that the pickle refers to, by position.
  std::vector<Ref<Storage>> storages;
};

/// Pickles a value in plain Python types, which `torch.load(weights_only=True)` accepts: a named
/// tuple as a tuple, an enum as its value, an object as a dict of its attributes. What is shared
/// stays shared, and tensors keep their strides.
Pickled pickle_plainly(const Value& value);

}  // namespace rl::formats
