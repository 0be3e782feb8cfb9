#pragma once

#include "torch/rushlight/ivalue.h"

// Values in the format of Python's torch.save.
namespace rushlight::libtorch {

inline std::vector<char> pickle_save(const IValue& value) {
  const std::string bytes = translated([&] { return value.native().save_bytes(); });
  return {bytes.begin(), bytes.end()};
}

inline IValue pickle_load(const std::vector<char>& bytes) {
  return IValue(translated([&] { return Value::load_bytes(bytes.data(), bytes.size()); }));
}

namespace jit {
using libtorch::pickle_load;
using libtorch::pickle_save;
}  // namespace jit

}  // namespace rushlight::libtorch
