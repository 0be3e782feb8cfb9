#include "backends/cpu/elementwise/complex_loops.h"

#include <complex>
#include <functional>

#include "tensor/element.h"

namespace rl::cpu {
namespace {

template <typename T>
constexpr bool kIsComplex =
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

template <typename Visit>
PlaneCopy visit_any_dtype(DType dtype, const Visit& visit) {
  if (dtype == DType::kComplex64) return visit(std::complex<float>());
  return dtype == DType::kComplex128 ? visit(std::complex<double>()) : visit_dtype(dtype, visit);
}

template <typename To, typename From>
To converted(From value) {
  if constexpr (!kIsComplex<From>) {
    return convert_element<typename To::value_type>(value);
  } else if constexpr (kIsComplex<To>) {
    return To(value);
  } else if constexpr (std::is_same_v<To, Bool8>) {
    return Bool8(value != From());
  } else {
    return convert_element<To>(value.real());
  }
}

template <typename To, typename From>
void convert_plane(const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    To* out = reinterpret_cast<To*>(to.data) + row * to.row_stride;
    const From* in = reinterpret_cast<const From*>(from.data) + row * from.row_stride;
    for (int64_t i = 0; i < columns; ++i)
      out[i * to.column_stride] = converted<To>(in[i * from.column_stride]);
  }
}

template <typename T, typename Out, typename Function>
void combine_pairs(void* out, const void* a, const void* b, const void*, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<Out*>(out)[i] =
        Out(Function()(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]));
  }
}

template <typename T>
MapKernel complex_loop_of(prims::ScalarOp op) {
  using enum prims::ScalarOp;
  switch (op) {
    case kEq: return combine_pairs<T, Bool8, std::equal_to<>>;
    case kNe: return combine_pairs<T, Bool8, std::not_equal_to<>>;
    default:
      return [](void* out, const void* a, const void* b, const void* c, int64_t count) {
        for (int64_t i = 0; i < count; ++i) {
          static_cast<T*>(out)[i] =
              static_cast<const T*>(static_cast<const Bool8*>(a)[i] ? b : c)[i];
        }
      };
  }
}

}  // namespace

MapKernel complex_loop(prims::ScalarOp op, DType type) {
  if (const MapKernel vectorized = kernels().maps->complex_map(op, type)) return vectorized;
  return type == DType::kComplex64 ? complex_loop_of<std::complex<float>>(op)
                                   : complex_loop_of<std::complex<double>>(op);
}

PlaneCopy complex_conversion(DType to, DType from) {
  return visit_any_dtype(from, [to]<typename From>(From) {
    return visit_any_dtype(to, []<typename To>(To) -> PlaneCopy {
      if constexpr (kIsComplex<To> || kIsComplex<From>) return convert_plane<To, From>;
      return nullptr;
    });
  });
}

}  // namespace rl::cpu
