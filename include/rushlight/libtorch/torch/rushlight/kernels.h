#pragma once

#include "torch/rushlight/tensor.h"

// What the body of a kernel uses: loops on several threads, and a choice of code by dtype.
namespace rushlight::libtorch {

namespace detail {

/// The number of the task that this thread is in, or -1. One for the whole process.
RUSHLIGHT_API inline int& current_task() {
  thread_local int number = -1;
  return number;
}

/// Calls `body(task, begin, end)` for one range a thread, each of `grain` items or more.
template <typename Body>
void for_each_share(int64_t begin, int64_t end, int64_t grain, const Body& body) {
  TORCH_CHECK(grain >= 0, "the grain size cannot be ", grain);
  if (begin >= end) return;
  const int64_t count = end - begin;
  const int64_t threads = count <= grain || current_task() >= 0 ? 1 : thread_count();
  const int64_t share = std::max(grain, (count - 1) / threads + 1);
  const auto run = [&](int task) {
    struct Restorer {
      ~Restorer() { current_task() = outer; }
      int outer;
    } const restorer{std::exchange(current_task(), task)};
    const int64_t first = begin + task * share;
    body(task, first, first + std::min(share, end - first));
  };
  if (current_task() >= 0) return run(0);
  if (share >= count) return body(0, begin, end);
  run_tasks(static_cast<int>((count - 1) / share + 1), std::cref(run));
}

}  // namespace detail

namespace internal {
inline constexpr int64_t GRAIN_SIZE = 32768;
}

inline int get_thread_num() { return std::max(detail::current_task(), 0); }
inline bool in_parallel_region() { return detail::current_task() >= 0; }
inline int64_t divup(int64_t x, int64_t y) { return (x + y - 1) / y; }

template <typename Body>
void parallel_for(int64_t begin, int64_t end, int64_t grain_size, const Body& body) {
  detail::for_each_share(begin, end, grain_size,
                         [&](int, int64_t first, int64_t last) { body(first, last); });
}

template <typename T, typename Body, typename Combine>
T parallel_reduce(int64_t begin, int64_t end, int64_t grain_size, const T identity,
                  const Body& body, const Combine& combine) {
  std::vector<optional<T>> parts(static_cast<size_t>(thread_count()));
  detail::for_each_share(begin, end, grain_size, [&](int task, int64_t first, int64_t last) {
    parts.at(static_cast<size_t>(task)) = body(first, last, identity);
  });
  optional<T> total;
  for (const optional<T>& part : parts) {
    if (part) total = total ? combine(*total, *part) : *part;
  }
  return total.value_or(identity);
}

template <typename T>
using opmath_type = std::conditional_t<kIsShortFloat<T>, float, T>;
template <typename T, bool kIsCuda>
using acc_type = std::conditional_t<
    std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t,
    std::conditional_t<!kIsCuda && std::is_same_v<T, float>, double,
                       std::conditional_t<!kIsCuda && std::is_same_v<T, std::complex<float>>,
                                          std::complex<double>, opmath_type<T>>>>;

namespace impl {

template <ScalarType kType, typename... Types>
struct TypeAmong;
template <ScalarType kType, typename First, typename... Rest>
struct TypeAmong<kType, First, Rest...>
    : std::conditional_t<scalar_type_of<First>() == kType, std::enable_if<true, First>,
                         TypeAmong<kType, Rest...>> {};

template <ScalarType kType>
struct ScalarTypeToCPPType
    : TypeAmong<kType, float, double, int64_t, int32_t, int16_t, int8_t, uint8_t, bool, Half,
                BFloat16, std::complex<float>, std::complex<double>> {};
template <ScalarType kType>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<kType>::type;

}  // namespace impl

/// An argument with its name, for the checks below.
struct TensorArg {
  TensorArg(const Tensor& given, const char* called, int position)
      : tensor(given), name(called), pos(position) {}
  const Tensor* operator->() const { return &tensor; }
  const Tensor& operator*() const { return tensor; }

  const Tensor& tensor;
  const char* name;
  int pos;
};
using CheckedFrom = const char*;

inline void checkDim(CheckedFrom where, const TensorArg& arg, int64_t dim) {
  TORCH_CHECK(arg->dim() == dim, where, ": ", arg.name, " must have ", dim, " dimensions");
}
inline void checkContiguous(CheckedFrom where, const TensorArg& arg) {
  TORCH_CHECK(arg->is_contiguous(), where, ": ", arg.name, " must be contiguous");
}
inline void checkScalarType(CheckedFrom where, const TensorArg& arg, ScalarType dtype) {
  TORCH_CHECK(arg->scalar_type() == dtype, where, ": ", arg.name, " must hold ", dtype);
}
inline void checkSameSize(CheckedFrom where, const TensorArg& a, const TensorArg& b) {
  TORCH_CHECK(a->sizes() == b->sizes(), where, ": ", a.name, " and ", b.name, " differ in size");
}
inline void checkSameType(CheckedFrom where, const TensorArg& a, const TensorArg& b) {
  TORCH_CHECK(a->scalar_type() == b->scalar_type() && a->device().type() == b->device().type(),
              where, ": ", a.name, " and ", b.name, " differ in type");
}
inline void checkAllSameType(CheckedFrom where, ArrayRef<TensorArg> args) {
  for (const TensorArg& each : args) checkSameType(where, args.front(), each);
}

}  // namespace rushlight::libtorch

#define RUSHLIGHT_TORCH_CASE(dtype, alias, ...)                                              \
  case dtype: {                                                                              \
    using alias [[maybe_unused]] = ::rushlight::libtorch::impl::ScalarTypeToCPPTypeT<dtype>; \
    return __VA_ARGS__();                                                                    \
  }
#define AT_DISPATCH_CASE(dtype, ...) RUSHLIGHT_TORCH_CASE(dtype, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_SWITCH(dtype, name, ...)                                           \
  [&] {                                                                                \
    const ::rushlight::libtorch::ScalarType dispatched_dtype = (dtype);                \
    switch (dispatched_dtype) {                                                        \
      __VA_ARGS__                                                                      \
      default: AT_ERROR('"', name, "\" not implemented for '", dispatched_dtype, "'"); \
    }                                                                                  \
  }()

#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::at::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::at::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::at::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::at::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)           \
  AT_DISPATCH_CASE(::at::kComplexDouble, __VA_ARGS__) \
  AT_DISPATCH_CASE(::at::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) \
  AT_DISPATCH_CASE(::at::kByte, __VA_ARGS__) \
  AT_DISPATCH_CASE(::at::kChar, __VA_ARGS__) \
  AT_DISPATCH_CASE(::at::kInt, __VA_ARGS__)  \
  AT_DISPATCH_CASE(::at::kLong, __VA_ARGS__) AT_DISPATCH_CASE(::at::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...) \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...) \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// A family's cases, and those of up to three more dtypes.
#define RUSHLIGHT_TORCH_AND0(family, dtype, name, ...) \
  AT_DISPATCH_SWITCH(dtype, name, AT_DISPATCH_CASE_##family(__VA_ARGS__))
#define RUSHLIGHT_TORCH_AND1(family, a, dtype, name, ...) \
  AT_DISPATCH_SWITCH(dtype, name,                         \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define RUSHLIGHT_TORCH_AND2(family, a, b, dtype, name, ...)                                 \
  AT_DISPATCH_SWITCH(dtype, name,                                                            \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) \
                         AT_DISPATCH_CASE(b, __VA_ARGS__))
#define RUSHLIGHT_TORCH_AND3(family, a, b, c, dtype, name, ...)                              \
  AT_DISPATCH_SWITCH(dtype, name,                                                            \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) \
                         AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) RUSHLIGHT_TORCH_AND0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) RUSHLIGHT_TORCH_AND1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) RUSHLIGHT_TORCH_AND2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) RUSHLIGHT_TORCH_AND3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) \
  RUSHLIGHT_TORCH_AND0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) RUSHLIGHT_TORCH_AND0(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) RUSHLIGHT_TORCH_AND0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) RUSHLIGHT_TORCH_AND1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) RUSHLIGHT_TORCH_AND0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) RUSHLIGHT_TORCH_AND1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) RUSHLIGHT_TORCH_AND2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) RUSHLIGHT_TORCH_AND3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) \
  RUSHLIGHT_TORCH_AND0(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) \
  RUSHLIGHT_TORCH_AND1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) \
  RUSHLIGHT_TORCH_AND2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) \
  RUSHLIGHT_TORCH_AND0(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) \
  RUSHLIGHT_TORCH_AND1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) \
  RUSHLIGHT_TORCH_AND2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) \
  RUSHLIGHT_TORCH_AND3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) \
  AT_DISPATCH_FLOATING_TYPES_AND(::at::kHalf, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(dtype, name, ...)                           \
  AT_DISPATCH_SWITCH(dtype, name,                                           \
                     RUSHLIGHT_TORCH_CASE(::at::kInt, index_t, __VA_ARGS__) \
                         RUSHLIGHT_TORCH_CASE(::at::kLong, index_t, __VA_ARGS__))
