#include "base/numerals.h"

#include <fast_float/fast_float.h>

#include <cmath>

namespace rl {

// Its releases differ in which numbers they call out of range, so the value is asked.
Numeral scan_number(std::string_view text, double& number) {
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument) return {0, true};
  const std::string_view numeral = text.substr(0, end - text.data());
  return {numeral.size(), !std::isinf(number) || numeral.find_first_of("iI") != numeral.npos};
}

}  // namespace rl
