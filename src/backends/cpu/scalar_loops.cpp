#include "backends/cpu/scalar_loops.h"

#include <cmath>

#include "backends/cpu/complex_loops.h"
#include "backends/cpu/map_loops.h"
#include "tensor/element.h"

namespace rl::cpu {
namespace {

using enum prims::ScalarOp;

template <typename T, typename Function>
MapKernel unary(Function) {
  return [](void* out, const void* a, const void*, const void*, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      static_cast<T*>(out)[i] = T(Function()(static_cast<const T*>(a)[i]));
  };
}

template <typename T, typename Out = T, typename Function>
MapKernel binary(Function) {
  return [](void* out, const void* a, const void* b, const void*, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      static_cast<Out*>(out)[i] =
          Out(Function()(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]));
    }
  };
}

template <typename T>
MapKernel any_type_loop(prims::ScalarOp op) {
  switch (op) {
    case kEq: return binary<T, Bool8>([](T a, T b) { return a == b; });
    case kNe: return binary<T, Bool8>([](T a, T b) { return a != b; });
    case kLt: return binary<T, Bool8>([](T a, T b) { return a < b; });
    case kLe: return binary<T, Bool8>([](T a, T b) { return a <= b; });
    case kSelect:
      return [](void* out, const void* a, const void* b, const void* c, int64_t count) {
        for (int64_t i = 0; i < count; ++i) {
          const T if_true = static_cast<const T*>(b)[i];
          const T if_false = static_cast<const T*>(c)[i];
          static_cast<T*>(out)[i] = static_cast<const Bool8*>(a)[i] ? if_true : if_false;
        }
      };
    default: fail("the CPU backend has no loop for {}", to_string(op));
  }
}

#define RL_LIBRARY_FUNCTION(op, function) \
  case op: return unary<T>([](T x) { return std::function(x); })

template <typename T>
MapKernel float_loop(prims::ScalarOp op) {
  switch (op) {
    RL_LIBRARY_FUNCTION(kFloor, floor);
    RL_LIBRARY_FUNCTION(kCeil, ceil);
    RL_LIBRARY_FUNCTION(kTrunc, trunc);
    RL_LIBRARY_FUNCTION(kRound, rint);
    RL_LIBRARY_FUNCTION(kExpm1, expm1);
    RL_LIBRARY_FUNCTION(kLog2, log2);
    RL_LIBRARY_FUNCTION(kLog10, log10);
    RL_LIBRARY_FUNCTION(kTan, tan);
    RL_LIBRARY_FUNCTION(kAsin, asin);
    RL_LIBRARY_FUNCTION(kAcos, acos);
    RL_LIBRARY_FUNCTION(kAtan, atan);
    RL_LIBRARY_FUNCTION(kSinh, sinh);
    RL_LIBRARY_FUNCTION(kCosh, cosh);
    RL_LIBRARY_FUNCTION(kAsinh, asinh);
    RL_LIBRARY_FUNCTION(kAcosh, acosh);
    RL_LIBRARY_FUNCTION(kAtanh, atanh);
    RL_LIBRARY_FUNCTION(kErf, erf);
    RL_LIBRARY_FUNCTION(kErfc, erfc);
    case kAtan2: return binary<T>([](T a, T b) { return std::atan2(a, b); });
    case kCopySign: return binary<T>([](T a, T b) { return std::copysign(a, b); });
    case kRem: return binary<T>([](T a, T b) { return std::fmod(a, b); });
    case kPow: return binary<T>([](T a, T b) { return std::pow(a, b); });
    default: return any_type_loop<T>(op);
  }
}

#undef RL_LIBRARY_FUNCTION

/// Unsigned, so that overflow wraps.
using Wrapping = uint64_t;

int64_t nonzero_divisor(int64_t divisor) {
  RL_CHECK(divisor != 0, "ZeroDivisionError: integer division or remainder by zero");
  return divisor;
}

Wrapping integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  Wrapping result = 1;
  Wrapping factor = base;
  for (Wrapping bits = exponent; bits != 0; bits >>= 1, factor *= factor) {
    if ((bits & 1) != 0) result *= factor;
  }
  return result;
}

MapKernel integer_loop(prims::ScalarOp op) {
  using T = int64_t;
  switch (op) {
    case kNeg: return unary<T>([](Wrapping x) { return -x; });
    case kAbs: return unary<T>([](T x) { return x < 0 ? -Wrapping(x) : x; });
    case kNot: return unary<T>([](T x) { return ~x; });
    case kAdd: return binary<T>([](Wrapping a, Wrapping b) { return a + b; });
    case kSub: return binary<T>([](Wrapping a, Wrapping b) { return a - b; });
    case kMul: return binary<T>([](Wrapping a, Wrapping b) { return a * b; });
    case kDiv:
      return binary<T>([](T a, T b) { return b == -1 ? -Wrapping(a) : a / nonzero_divisor(b); });
    case kRem: return binary<T>([](T a, T b) { return b == -1 ? 0 : a % nonzero_divisor(b); });
    case kPow: return binary<T>([](T a, T b) { return integer_power(a, b); });
    case kMin: return binary<T>([](T a, T b) { return b < a ? b : a; });
    case kMax: return binary<T>([](T a, T b) { return b > a ? b : a; });
    case kAnd: return binary<T>([](T a, T b) { return a & b; });
    case kOr: return binary<T>([](T a, T b) { return a | b; });
    case kXor: return binary<T>([](T a, T b) { return a ^ b; });
    case kShiftLeft: return binary<T>([](Wrapping a, Wrapping b) { return b < 64 ? a << b : 0; });
    case kShiftRight: return binary<T>([](T a, Wrapping b) { return a >> (b < 64 ? b : 63); });
    default: return any_type_loop<T>(op);
  }
}

MapKernel bool_loop(prims::ScalarOp op) {
  switch (op) {
    case kNot: return unary<Bool8>([](bool x) { return !x; });
    case kMul:
    case kMin:
    case kAnd: return binary<Bool8>([](bool a, bool b) { return a && b; });
    case kAdd:
    case kMax:
    case kOr: return binary<Bool8>([](bool a, bool b) { return a || b; });
    case kXor: return any_type_loop<Bool8>(kNe);
    default: return any_type_loop<Bool8>(op);
  }
}

}  // namespace

MapKernel vector_loop(prims::ScalarOp op, DType type, NumberAt number) {
  if (type == DType::kFloat32) return kernels().maps->float_map(op, number);
  return type == DType::kFloat64 ? kernels().maps->double_map(op, number) : nullptr;
}

MapKernel scalar_loop(prims::ScalarOp op, DType type) {
  if (const MapKernel vectorized = vector_loop(op, type, NumberAt::kNeither)) return vectorized;
  switch (type) {
    case DType::kFloat32: return float_loop<float>(op);
    case DType::kFloat64: return float_loop<double>(op);
    case DType::kInt64: return integer_loop(op);
    case DType::kBool: return bool_loop(op);
    default: return complex_loop(op, type);
  }
}

}  // namespace rl::cpu
