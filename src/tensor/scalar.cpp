#include "tensor/scalar.h"

#include <cstring>

#include "base/text.h"
#include "tensor/element.h"

namespace rl {
namespace {

DType part_dtype(DType complex) {
  if (complex == DType::kComplex32) return DType::kFloat16;
  return complex == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64;
}

}  // namespace

Scalar Scalar::load(DType dtype, const void* element) {
  if (rl::is_complex(dtype)) {
    const DType part = part_dtype(dtype);
    return complex(load(part, element).to_double(),
                   load(part, static_cast<const char*>(element) + item_size(part)).to_double());
  }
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
