#pragma once

#include <cmath>
#include <cstring>
#include <limits>

#include "torch/rushlight/errors.h"

// Dtypes, and single numbers.
namespace rushlight::libtorch {

/// A float of 16 bits, of which `kFractionBits` follow the point. It computes as a float.
template <int kFractionBits>
struct ShortFloat {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  ShortFloat() = default;
  constexpr ShortFloat(uint16_t bits, from_bits_t) : x(bits) {}
  ShortFloat(float value)
      : x(static_cast<uint16_t>((std::signbit(value) ? kSign : 0) | encoded(std::fabs(value)))) {}

  operator float() const {
    const int bits = x & (kSign - 1);
    if (bits >= kUnit && bits < kInfinity) {
      const uint32_t wide = static_cast<uint32_t>(x & kSign) << 16 | ((bits + kRebias) << kShift);
      float normal;
      std::memcpy(&normal, &wide, sizeof(normal));
      return normal;
    }
    const int exponent = bits < kUnit ? 1 : bits / kUnit;
    const auto steps = static_cast<float>(bits - (exponent - 1) * kUnit);
    const float size = bits > kInfinity    ? NAN
                       : bits == kInfinity ? INFINITY
                                           : std::ldexp(steps, exponent - kBias - kFractionBits);
    return x >= kSign ? -size : size;
  }

  uint16_t x;

 private:
  static constexpr int kSign = 1 << 15, kUnit = 1 << kFractionBits, kInfinity = kSign - kUnit;
  static constexpr int kBias = kInfinity / kUnit / 2;
  /// A normal number has a float's bits, but for these.
  static constexpr uint32_t kRebias = (127 - kBias) * kUnit, kShift = 23 - kFractionBits;

  static int encoded(float size) {
    uint32_t wide;
    std::memcpy(&wide, &size, sizeof(wide));
    if (wide >> kShift >= kRebias + kUnit && wide >> kShift < kRebias + kInfinity) {
      const uint32_t to_even = (1U << (kShift - 1)) - 1 + (wide >> kShift & 1);
      return static_cast<int>(((wide + to_even) >> kShift) - kRebias);
    }
    if (!std::isfinite(size)) return std::isnan(size) ? kInfinity + kUnit / 2 : kInfinity;
    const int exponent = std::ilogb(size) > -kBias ? std::ilogb(size) : 1 - kBias;
    const auto steps = static_cast<int>(std::nearbyint(std::ldexp(size, kFractionBits - exponent)));
    const int bits = (exponent + kBias - 1) * kUnit + steps;
    return bits < kInfinity ? bits : kInfinity;
  }
};
using Half = ShortFloat<10>;
using BFloat16 = ShortFloat<7>;

template <typename T>
inline constexpr bool kIsShortFloat = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;
template <typename T>
inline constexpr bool kIsComplex =
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;
template <typename T>
inline constexpr bool kIsNumber = std::is_arithmetic_v<T> || kIsShortFloat<T> || kIsComplex<T>;

enum class ScalarType : int8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexHalf,
  ComplexFloat,
  ComplexDouble,
  Bool,
  QInt8,
  QUInt8,
  QInt32,
  BFloat16,
  Float8_e5m2 = 23,
  Float8_e4m3fn,
  Float8_e5m2fnuz,
  Float8_e4m3fnuz,
  UInt16,
  UInt32,
  UInt64,
  Float8_e8m0fnu = 44,
  Undefined = 46,
};
using Dtype = ScalarType;

inline constexpr ScalarType kByte = ScalarType::Byte, kUInt8 = kByte, kU8 = kByte;
inline constexpr ScalarType kChar = ScalarType::Char, kInt8 = kChar, kI8 = kChar;
inline constexpr ScalarType kShort = ScalarType::Short, kInt16 = kShort, kI16 = kShort;
inline constexpr ScalarType kInt = ScalarType::Int, kInt32 = kInt, kI32 = kInt;
inline constexpr ScalarType kLong = ScalarType::Long, kInt64 = kLong, kI64 = kLong;
inline constexpr ScalarType kHalf = ScalarType::Half, kFloat16 = kHalf, kF16 = kHalf;
inline constexpr ScalarType kFloat = ScalarType::Float, kFloat32 = kFloat, kF32 = kFloat;
inline constexpr ScalarType kDouble = ScalarType::Double, kFloat64 = kDouble, kF64 = kDouble;
inline constexpr ScalarType kComplexFloat = ScalarType::ComplexFloat;
inline constexpr ScalarType kComplexDouble = ScalarType::ComplexDouble;
inline constexpr ScalarType kBool = ScalarType::Bool, kBFloat16 = ScalarType::BFloat16;
inline constexpr ScalarType kComplexHalf = ScalarType::ComplexHalf, kQInt8 = ScalarType::QInt8;
inline constexpr ScalarType kQUInt8 = ScalarType::QUInt8, kQInt32 = ScalarType::QInt32;
inline constexpr ScalarType kUInt16 = ScalarType::UInt16, kU16 = kUInt16;
inline constexpr ScalarType kUInt32 = ScalarType::UInt32, kU32 = kUInt32;
inline constexpr ScalarType kUInt64 = ScalarType::UInt64, kU64 = kUInt64;
inline constexpr ScalarType kFloat8_e5m2 = ScalarType::Float8_e5m2;
inline constexpr ScalarType kFloat8_e4m3fn = ScalarType::Float8_e4m3fn;
inline constexpr ScalarType kFloat8_e5m2fnuz = ScalarType::Float8_e5m2fnuz;
inline constexpr ScalarType kFloat8_e4m3fnuz = ScalarType::Float8_e4m3fnuz;
inline constexpr ScalarType kFloat8_e8m0fnu = ScalarType::Float8_e8m0fnu;

template <typename T>
constexpr ScalarType scalar_type_of() {
  if constexpr (kIsShortFloat<T>) {
    return std::is_same_v<T, Half> ? kHalf : kBFloat16;
  } else {
    return static_cast<ScalarType>(dtype_of<T>());
  }
}
template <typename T>
struct CppTypeToScalarType : std::integral_constant<ScalarType, scalar_type_of<T>()> {};

/// `names` are in the order of kAllDTypes.
inline const char* name_among(const char* const* names, ScalarType type, const char* otherwise) {
  for (const DType dtype : kAllDTypes) {
    if (dtype == static_cast<DType>(type)) return *names;
    ++names;
  }
  return otherwise;
}

inline const char* toString(ScalarType type) {
  static constexpr const char* kNames[] = {
      "Byte",        "Char",          "Short",           "Int",
      "Long",        "Half",          "Float",           "Double",
      "ComplexHalf", "ComplexFloat",  "ComplexDouble",   "Bool",
      "QInt8",       "QUInt8",        "QInt32",          "BFloat16",
      "Float8_e5m2", "Float8_e4m3fn", "Float8_e5m2fnuz", "Float8_e4m3fnuz",
      "UInt16",      "UInt32",        "UInt64",          "Float8_e8m0fnu"};
  return name_among(kNames, type, "UNKNOWN_SCALAR");
}
inline std::ostream& operator<<(std::ostream& stream, ScalarType type) {
  return stream << toString(type);
}
inline size_t elementSize(ScalarType type) {
  return translated([&] { return item_size(static_cast<DType>(type)); });
}
inline bool isFloat8Type(ScalarType type) {
  return (type >= kFloat8_e5m2 && type <= kFloat8_e4m3fnuz) || type == kFloat8_e8m0fnu;
}
inline bool isFloatingType(ScalarType type) {
  return (type >= kHalf && type <= kDouble) || type == kBFloat16 || isFloat8Type(type);
}
inline bool isComplexType(ScalarType type) {
  return type >= kComplexHalf && type <= kComplexDouble;
}
inline bool isIntegralType(ScalarType type, bool includeBool) {
  return type <= kLong || (type >= kUInt16 && type <= kUInt64) || (includeBool && type == kBool);
}

/// A dtype that prints as the C++ type of its elements.
class TypeMeta {
 public:
  explicit TypeMeta(ScalarType type = ScalarType::Undefined) : type_(type) {}
  static TypeMeta fromScalarType(ScalarType type) { return TypeMeta(type); }
  template <typename T>
  static TypeMeta Make() {
    return TypeMeta(scalar_type_of<T>());
  }

  operator ScalarType() const { return type_; }
  ScalarType toScalarType() const { return type_; }
  size_t itemsize() const { return type_ == ScalarType::Undefined ? 0 : elementSize(type_); }
  template <typename T>
  bool Match() const {
    return type_ == scalar_type_of<T>();
  }
  std::string_view name() const {
    static constexpr const char* kNames[] = {"unsigned char",
                                             "signed char",
                                             "short int",
                                             "int",
                                             "long int",
                                             "c10::Half",
                                             "float",
                                             "double",
                                             "c10::complex<c10::Half>",
                                             "c10::complex<float>",
                                             "c10::complex<double>",
                                             "bool",
                                             "c10::qint8",
                                             "c10::quint8",
                                             "c10::qint32",
                                             "c10::BFloat16",
                                             "c10::Float8_e5m2",
                                             "c10::Float8_e4m3fn",
                                             "c10::Float8_e5m2fnuz",
                                             "c10::Float8_e4m3fnuz",
                                             "short unsigned int",
                                             "unsigned int",
                                             "long unsigned int",
                                             "c10::Float8_e8m0fnu"};
    return name_among(kNames, type_, "nullptr (uninitialized)");
  }
  friend std::ostream& operator<<(std::ostream& stream, TypeMeta type) {
    return stream << type.name();
  }

 private:
  ScalarType type_;
};
inline ScalarType typeMetaToScalarType(TypeMeta type) { return type; }
inline TypeMeta scalarTypeToTypeMeta(ScalarType type) { return TypeMeta(type); }
inline TypeMeta get_default_dtype() { return TypeMeta(kFloat); }
inline ScalarType get_default_dtype_as_scalartype() { return kFloat; }

class Scalar {
 public:
  Scalar() : Scalar(0) {}
  template <typename T, If<kIsNumber<T>> = 0>
  Scalar(T number) : native_(static_cast<Widest<T>>(number)) {
    if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(int64_t)) {
      TORCH_CHECK(number <= static_cast<T>(INT64_MAX), "a Scalar cannot hold ", number,
                  ", which is past int64: pass it in a uint64 tensor");
    }
  }
  explicit Scalar(Value native) : native_(std::move(native)) {}

  const Value& native() const { return native_; }
  bool isBoolean() const { return native_.kind() == Value::Kind::kBool; }
  bool isFloatingPoint() const { return native_.kind() == Value::Kind::kFloat; }
  bool isComplex() const { return native_.kind() == Value::Kind::kComplex; }
  bool isIntegral(bool includeBool) const {
    return native_.kind() == Value::Kind::kInt || (includeBool && isBoolean());
  }

  /// Throws if the number is outside the range of `T`.
  template <typename T>
  T to() const {
    if constexpr (kIsComplex<T>) {
      using Part = typename T::value_type;
      if (!isComplex()) return to<Part>();
      return T(narrowed<Part>(native_.as_complex().real()),
               narrowed<Part>(native_.as_complex().imag()));
    } else {
      if (isBoolean()) return static_cast<T>(native_.as_bool());
      if (isIntegral(false)) return narrowed<T>(native_.as_int());
      if (!isComplex()) return narrowed<T>(translated([&] { return native_.as_float(); }));
      const std::complex<double> number = native_.as_complex();
      if (std::is_same_v<T, bool>) return static_cast<T>(number != 0.0);
      TORCH_CHECK(number.imag() == 0, "a complex number cannot be converted to a real one");
      return narrowed<T>(number.real());
    }
  }
  ScalarType type() const {
    return isComplex() ? kComplexDouble : isFloatingPoint() ? kDouble : isBoolean() ? kBool : kLong;
  }
  Scalar operator-() const {
    TORCH_CHECK(!isBoolean(), "a bool cannot be negated");
    if (isComplex()) return -native_.as_complex();
    return isFloatingPoint() ? Scalar(-toDouble()) : Scalar(-toLong());
  }
  bool equal(const Scalar& other) const {
    if (isBoolean() != other.isBoolean()) return false;
    if (isIntegral(true) && other.isIntegral(true)) return toLong() == other.toLong();
    return to<std::complex<double>>() == other.to<std::complex<double>>();
  }
  bool toBool() const { return to<bool>(); }
  uint8_t toByte() const { return to<uint8_t>(); }
  int8_t toChar() const { return to<int8_t>(); }
  int16_t toShort() const { return to<int16_t>(); }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
  Half toHalf() const { return to<Half>(); }
  float toFloat() const { return to<float>(); }
  double toDouble() const { return to<double>(); }

  friend std::ostream& operator<<(std::ostream& stream, const Scalar& number) {
    if (number.isBoolean()) return stream << (number.toBool() ? "true" : "false");
    if (number.isComplex()) return stream << number.native_.as_complex();
    return number.isFloatingPoint() ? stream << number.toDouble() : stream << number.toLong();
  }

 private:
  template <typename T>
  using Widest =
      std::conditional_t<std::is_integral_v<T>, T,
                         std::conditional_t<kIsComplex<T>, std::complex<double>, double>>;

  template <typename T, typename From>
  static bool fits(From number) {
    using Limits = std::numeric_limits<T>;
    const auto wide = static_cast<long double>(number);
    if constexpr (std::is_same_v<T, bool>) {
      return true;
    } else if constexpr (std::is_integral_v<T>) {
      const auto most = static_cast<long double>(Limits::max());
      // A negative integer wraps around in an unsigned type.
      const bool wraps = std::is_unsigned_v<T> && std::is_integral_v<From>;
      return wide <= most && wide >= (wraps ? -most : static_cast<long double>(Limits::lowest()));
    } else if constexpr (kIsShortFloat<T>) {
      return !std::isfinite(wide) ||
             std::fabs(wide) <= (std::is_same_v<T, Half> ? 65504 : 0x1.fep127L);
    } else {
      return !std::isfinite(wide) || std::fabs(wide) <= Limits::max();
    }
  }
  template <typename T, typename From>
  static T narrowed(From number) {
    TORCH_CHECK(fits<T>(number), "the number ", number,
                " would overflow the type that was asked for");
    return static_cast<T>(static_cast<std::conditional_t<kIsShortFloat<T>, float, T>>(number));
  }

  Value native_;
};

}  // namespace rushlight::libtorch
