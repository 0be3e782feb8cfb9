#include "tensor/dtype.h"

#include <algorithm>

#include "base/error.h"

namespace rl {
namespace {

constexpr DTypeNames kPythonNames = {
    "uint8",      "int8",        "int16",         "int32",           "int64",
    "float16",    "float32",     "float64",       "complex32",       "complex64",
    "complex128", "bool",        "qint8",         "quint8",          "qint32",
    "bfloat16",   "float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz",
    "uint16",     "uint32",      "uint64",        "float8_e8m0fnu"};

constexpr DTypeNames kScalarTypeNames = {
    "Byte",        "Char",          "Short",           "Int",
    "Long",        "Half",          "Float",           "Double",
    "ComplexHalf", "ComplexFloat",  "ComplexDouble",   "Bool",
    "QInt8",       "QUInt8",        "QInt32",          "BFloat16",
    "Float8_e5m2", "Float8_e4m3fn", "Float8_e5m2fnuz", "Float8_e4m3fnuz",
    "UInt16",      "UInt32",        "UInt64",          "Float8_e8m0fnu"};

}  // namespace

DType dtype_from_code(int64_t code) {
  RL_CHECK(code >= 0 && code < std::ssize(kItemSizes) && kItemSizes[code] != 0,
           "{} is not the number of a supported dtype", code);
  return static_cast<DType>(code);
}

std::string_view to_string(DType dtype) { return name_in(kPythonNames, dtype); }

std::optional<DType> dtype_named(std::string_view name) { return dtype_in(kPythonNames, name); }

std::string_view scalar_type_name(DType dtype) { return name_in(kScalarTypeNames, dtype); }

std::string_view name_in(const DTypeNames& names, DType dtype) {
  return names[std::ranges::find(kAllDTypes, dtype) - kAllDTypes];
}

std::optional<DType> dtype_in(const DTypeNames& names, std::string_view name) {
  const std::string_view* found = std::ranges::find(names, name);
  if (name.empty() || found == std::end(names)) return std::nullopt;
  return kAllDTypes[found - names];
}

}  // namespace rl
