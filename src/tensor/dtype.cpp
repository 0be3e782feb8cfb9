#include "tensor/dtype.h"

#include "base/error.h"

namespace rl {

DType dtype_from_code(int64_t code) {
  RL_CHECK(code >= 0 && code < kDTypeCount, "{} is not the number of a supported dtype", code);
  return static_cast<DType>(code);
}

std::string_view to_string(DType dtype) {
  constexpr std::string_view kNames[kDTypeCount] = {
      "uint8",     "int8",      "int16",      "int32", "int64", "float16", "float32", "float64",
      "complex32", "complex64", "complex128", "bool",  "qint8", "quint8",  "qint32",  "bfloat16"};
  return kNames[static_cast<int>(dtype)];
}

}  // namespace rl
