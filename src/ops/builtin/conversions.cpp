
#include "base/numerals.h"
#include "ops/builtin/families.h"
#include "ops/builtin/numbers.h"
#include "tensor/element.h"
#include "values/format.h"

namespace rl::ops::builtin {
namespace {

/// Reads all of `text` as a number, apart from blanks around it and a plus sign.
template <typename Number>
Number parse(std::string_view text, std::string_view complaint) {
  constexpr std::string_view kBlanks = " \t\n\v\f\r";
  std::string_view digits = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of(kBlanks)));
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  Number number = 0;
  const Numeral numeral = scan_number(digits, number);
  RL_CHECK(numeral.fits, "OverflowError: {} does not fit in 64 bits", quoted(text));
  RL_CHECK(!digits.empty() && numeral.length == digits.size(), "ValueError: {}: {}", complaint,
           quoted(text));
  return number;
}

int64_t scalar_to_int(const Scalar& a) {
  return is_whole(a) ? a.to_int() : convert_element<int64_t>(to_real(a));
}

Scalar complex_number(const Scalar& real, const Scalar& imag) {
  return Scalar::complex(to_real(real), to_real(imag));
}

void declare_numbers(Registry& registry) {
  registry.add("aten::Bool.int(int a) -> bool", [](int64_t a) { return a != 0; });
  registry.add("aten::Bool.float(float a) -> bool", [](double a) { return a != 0; });
  registry.add("aten::Bool.Scalar(Scalar a) -> bool", [](const Scalar& a) { return a.to_bool(); });
  registry.add("aten::Int.bool(bool a) -> int", [](bool a) { return int64_t{a}; });
  registry.add("aten::Int.float(float a) -> int", convert_element<int64_t, double>);
  registry.add("aten::Int.Scalar(Scalar a) -> int", scalar_to_int);
  registry.add("aten::Int.str(str a) -> int", [](std::string_view a) {
    return parse<int64_t>(a, "invalid literal for int() with base 10");
  });
  registry.add("aten::Float.int(int a) -> float", convert_element<double, int64_t>);
  registry.add("aten::Float.bool(bool a) -> float", [](bool a) { return a ? 1.0 : 0.0; });
  registry.add("aten::Float.Scalar(Scalar a) -> float", to_real);
  registry.add("aten::Float.str(str a) -> float", [](std::string_view a) {
    return parse<double>(a, "could not convert string to float");
  });
  registry.add("aten::Complex.Scalar(Scalar a) -> complex",
               [](const Scalar& a) { return to_scalar(to_complex(a)); });
  registry.add("aten::Complex.Scalar_Scalar(Scalar x, Scalar y) -> complex", complex_number);
  registry.add("aten::Complex.bool_Scalar(bool x, Scalar y) -> complex", complex_number);
  registry.add("aten::Complex.Scalar_bool(Scalar x, bool y) -> complex", complex_number);
  registry.add("aten::Complex.bool_bool(bool x, bool y) -> complex", complex_number);
}

/// As in PyTorch, a character is a byte.
std::string character_of(int64_t code) {
  RL_CHECK(code >= 0 && code <= 0x10FFFF,
           "ValueError: chr() got {}, which is not in the range of Unicode's characters", code);
  return {static_cast<char>(code)};
}

int64_t code_of(std::string_view character) {
  RL_CHECK(character.size() == 1,
           "TypeError: ord() expected one character, but got a string of length {}",
           character.size());
  return static_cast<unsigned char>(character[0]);
}

void declare_digits(Registry& registry) {
  registry.add("aten::bin(int i) -> str", [](int64_t i) { return fmt::format("{:#b}", i); });
  registry.add("aten::hex(int i) -> str", [](int64_t i) { return fmt::format("{:#x}", i); });
  registry.add("aten::oct(int i) -> str",
               [](int64_t i) { return fmt::format("{}0o{:o}", i < 0 ? "-" : "", magnitude(i)); });
  registry.add("aten::chr(int i) -> str", character_of);
  registry.add("aten::ord(str string) -> int", code_of);
}

}  // namespace

void declare_conversions(Registry& registry) {
  declare_numbers(registry);
  declare_digits(registry);
}

}  // namespace rl::ops::builtin
