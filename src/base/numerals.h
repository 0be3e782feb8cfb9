#pragma once

#include <charconv>
#include <concepts>
#include <string_view>

// std::from_chars for views, and for floats where the standard library lacks it.
namespace rl {

struct Numeral {
  /// Zero if the text does not start with one.
  size_t length;
  /// If not, an integer is left as it was, and a float is infinite.
  bool fits;

  bool is_valid() const { return length > 0 && fits; }
};

/// Reads the number that `text` starts with.
template <std::integral Number>
Numeral scan_number(std::string_view text, Number& number, int base = 10) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return {static_cast<size_t>(end - text.data()), error != std::errc::result_out_of_range};
}
/// One that is too small for a double is zero.
Numeral scan_number(std::string_view text, double& number);

/// Whether all of `text` is a number that fits.
template <typename Number>
bool is_number(std::string_view text, Number& number) {
  const Numeral numeral = scan_number(text, number);
  return numeral.is_valid() && numeral.length == text.size();
}

}  // namespace rl
