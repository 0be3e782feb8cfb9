#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "base/error.h"
#include "tensor/dtype.h"

namespace rl::formats {

static_assert(std::endian::native == std::endian::little, "files are read as the host stores data");

/// Reads little-endian fields from the front of a buffer, and never past its end.
class ByteReader {
 public:
  /// `what` names the buffer in errors: "the pickle".
  ByteReader(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

  std::string_view rest() const { return rest_; }
  std::string_view take(uint64_t count) {
    RL_CHECK(count <= rest_.size(), "{} ends too soon: the file is truncated or damaged", what_);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <typename T>
  T read() {
    T value{};
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }

 private:
  std::string_view rest_;
  std::string_view what_;
};

/// Appends `value` as a little-endian T.
template <typename T>
void append(std::string& bytes, auto value) {
  const auto field = static_cast<T>(value);
  bytes.append(reinterpret_cast<const char*>(&field), sizeof(T));
}

/// The bytes of one real number in an element.
constexpr size_t component_size(DType dtype) {
  return item_size(dtype) / (is_complex(dtype) ? 2 : 1);
}

inline void swap_byte_order(std::byte* data, size_t bytes, DType dtype) {
  const size_t width = component_size(dtype);
  for (size_t at = 0; at + width <= bytes; at += width) std::reverse(data + at, data + at + width);
}

}  // namespace rl::formats
