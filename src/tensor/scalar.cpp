#include "tensor/scalar.h"

#include <cstring>

#include "base/text.h"
#include "tensor/element.h"
#include "tensor/float8.h"

namespace rl {
namespace {

DType part_dtype(DType complex) {
  if (complex == DType::kComplex32) return DType::kFloat16;
  return complex == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64;
}

constexpr double kSignBit = 0x1p63;

Scalar load_shell(DType dtype, const void* element) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, item_size(dtype));
  if (is_float8(dtype))
    return double{from_float8(static_cast<uint32_t>(bits), float8_format(dtype))};
  RL_CHECK(bits <= INT64_MAX, "the uint64 value {} cannot be converted to an int without overflow",
           bits);
  return bits;
}

uint64_t shell_bits(DType dtype, const Scalar& number) {
  if (is_float8(dtype)) {
    float value = 0;
    number.store(DType::kFloat32, &value);
    return to_float8(value, float8_format(dtype));
  }
  if (!number.is_float() && !number.is_complex()) return number.to_int();
  const double real = number.to_double();
  return real >= kSignBit ? convert_element<int64_t>(real - kSignBit) ^ INT64_MIN
                          : convert_element<int64_t>(real);
}

}  // namespace

Scalar Scalar::load(DType dtype, const void* element) {
  if (rl::is_complex(dtype)) {
    const DType part = part_dtype(dtype);
    return complex(load(part, element).to_double(),
                   load(part, static_cast<const char*>(element) + item_size(part)).to_double());
  }
  if (is_shell(dtype)) return load_shell(dtype, element);
  return visit_dtype(dtype, [&]<typename T>(T value) -> Scalar {
    std::memcpy(&value, element, sizeof value);
    if constexpr (std::is_same_v<T, Bool8>) {
      return static_cast<bool>(value);
    } else if constexpr (std::is_integral_v<T>) {
      return value;
    } else {
      return convert_element<double>(value);
    }
  });
}

void Scalar::store(DType dtype, void* element) const {
  if (rl::is_complex(dtype)) {
    const DType part = part_dtype(dtype);
    Scalar(to_double()).store(part, element);
    Scalar(imag_).store(part, static_cast<char*>(element) + item_size(part));
    return;
  }
  if (dtype == DType::kBool && imag_ != 0) return Scalar(true).store(dtype, element);
  if (is_shell(dtype)) {
    const uint64_t bits = shell_bits(dtype, *this);
    std::memcpy(element, &bits, item_size(dtype));
    return;
  }
  visit_dtype(dtype, [&]<typename T>(T value) {
    value = is_whole() ? convert_element<T>(integer_) : convert_element<T>(real_);
    std::memcpy(element, &value, sizeof value);
  });
}

int64_t Scalar::truncated() const {
  RL_CHECK(real_ >= -0x1p63 && real_ < 0x1p63, "cannot convert {} to an integer without overflow",
           float_repr(real_));
  return static_cast<int64_t>(real_);
}

}  // namespace rl
