#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace rushlight::fuzz {

/// Decisions that are read from the fuzzer's bytes. When those run out, each is the first choice.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : bytes_(bytes) {}

  bool are_left() const { return !bytes_.empty(); }
  size_t below(size_t count) {
    size_t number = 0;
    for (size_t range = 1; range < count && are_left(); range <<= 8) {
      number += range * static_cast<uint8_t>(bytes_.front());
      bytes_.remove_prefix(1);
    }
    return number % count;
  }
  bool one_in(size_t count) { return below(count) == count - 1; }
  const auto& among(const auto& options) { return options[below(std::size(options))]; }

 private:
  std::string_view bytes_;
};

}  // namespace rushlight::fuzz
