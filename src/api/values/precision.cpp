#include "rushlight/precision.h"

#include <algorithm>

#include "api/boundary.h"

namespace rushlight {
namespace {

/// In the order of rl::prims::Precision.
constexpr std::string_view kPrecisionNames[] = {"float32", "bfloat16", "int8-weights"};

uint8_t precision_code(std::string_view name) {
  const auto* const found = std::find(std::begin(kPrecisionNames), std::end(kPrecisionNames), name);
  RL_CHECK(found != std::end(kPrecisionNames), "'{}' is not a precision: they are {}, {} and {}",
           name, kPrecisionNames[0], kPrecisionNames[1], kPrecisionNames[2]);
  return static_cast<uint8_t>(found - std::begin(kPrecisionNames));
}

}  // namespace

Precision::Precision(std::string_view name)
    : code_(detail::guarded([&] { return precision_code(name); })) {}

std::string_view Precision::name() const { return kPrecisionNames[code_]; }

}  // namespace rushlight
