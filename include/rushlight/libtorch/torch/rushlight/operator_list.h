#pragma once

// The operators that are both a method of Tensor and a function: X(result, name, parameters after
// `self`, and those as arguments).

// clang-format off
#define RUSHLIGHT_TORCH_UNARY(X, name) X(Tensor, name, (), ())
#define RUSHLIGHT_TORCH_BINARY(X, name)           \
  X(Tensor, name, (const Tensor& other), (other)) \
  X(Tensor, name, (const Scalar& other), (other))
#define RUSHLIGHT_TORCH_ALONG(X, name) X(Tensor, name, (int64_t dim), (dim))
#define RUSHLIGHT_TORCH_REDUCTION(X, name) \
  X(Tensor, name, (), ())                  \
  X(Tensor, name, (IntArrayRef dims, bool keepdim = false), (dims, keepdim))
#define RUSHLIGHT_TORCH_SEARCH(X, Result, name) \
  X(Tensor, name, (), ())                       \
  X(Result, name, (int64_t dim, bool keepdim = false), (dim, keepdim))

#define RUSHLIGHT_TORCH_OPERATORS(X)                                                              \
  RUSHLIGHT_TORCH_UNARY(X, abs) RUSHLIGHT_TORCH_UNARY(X, neg) RUSHLIGHT_TORCH_UNARY(X, exp)       \
  RUSHLIGHT_TORCH_UNARY(X, log) RUSHLIGHT_TORCH_UNARY(X, sqrt) RUSHLIGHT_TORCH_UNARY(X, square)   \
  RUSHLIGHT_TORCH_UNARY(X, sin) RUSHLIGHT_TORCH_UNARY(X, cos) RUSHLIGHT_TORCH_UNARY(X, tanh)      \
  RUSHLIGHT_TORCH_UNARY(X, sigmoid) RUSHLIGHT_TORCH_UNARY(X, relu)                                \
  RUSHLIGHT_TORCH_UNARY(X, floor) RUSHLIGHT_TORCH_UNARY(X, ceil) RUSHLIGHT_TORCH_UNARY(X, round)  \
  RUSHLIGHT_TORCH_UNARY(X, isnan) RUSHLIGHT_TORCH_UNARY(X, isfinite)                              \
  RUSHLIGHT_TORCH_UNARY(X, logical_not) RUSHLIGHT_TORCH_UNARY(X, nonzero)                         \
  RUSHLIGHT_TORCH_UNARY(X, norm) RUSHLIGHT_TORCH_UNARY(X, t) RUSHLIGHT_TORCH_UNARY(X, squeeze)    \
  RUSHLIGHT_TORCH_UNARY(X, clone) RUSHLIGHT_TORCH_UNARY(X, zero_)                                 \
  RUSHLIGHT_TORCH_BINARY(X, add) RUSHLIGHT_TORCH_BINARY(X, sub) RUSHLIGHT_TORCH_BINARY(X, mul)    \
  RUSHLIGHT_TORCH_BINARY(X, div) RUSHLIGHT_TORCH_BINARY(X, pow) RUSHLIGHT_TORCH_BINARY(X, add_)   \
  RUSHLIGHT_TORCH_BINARY(X, sub_) RUSHLIGHT_TORCH_BINARY(X, mul_) RUSHLIGHT_TORCH_BINARY(X, div_) \
  RUSHLIGHT_TORCH_BINARY(X, eq) RUSHLIGHT_TORCH_BINARY(X, ne) RUSHLIGHT_TORCH_BINARY(X, lt)       \
  RUSHLIGHT_TORCH_BINARY(X, le) RUSHLIGHT_TORCH_BINARY(X, gt) RUSHLIGHT_TORCH_BINARY(X, ge)       \
  RUSHLIGHT_TORCH_BINARY(X, fill_) RUSHLIGHT_TORCH_BINARY(X, clamp_min)                           \
  RUSHLIGHT_TORCH_BINARY(X, clamp_max)                                                            \
  RUSHLIGHT_TORCH_ALONG(X, softmax) RUSHLIGHT_TORCH_ALONG(X, log_softmax)                         \
  RUSHLIGHT_TORCH_ALONG(X, cumsum) RUSHLIGHT_TORCH_ALONG(X, squeeze)                              \
  RUSHLIGHT_TORCH_ALONG(X, unsqueeze) RUSHLIGHT_TORCH_ALONG(X, squeeze_)                          \
  RUSHLIGHT_TORCH_ALONG(X, unsqueeze_)                                                            \
  RUSHLIGHT_TORCH_REDUCTION(X, sum) RUSHLIGHT_TORCH_REDUCTION(X, mean)                            \
  RUSHLIGHT_TORCH_SEARCH(X, Tensor, argmax) RUSHLIGHT_TORCH_SEARCH(X, Tensor, argmin)             \
  RUSHLIGHT_TORCH_SEARCH(X, Tensor, all) RUSHLIGHT_TORCH_SEARCH(X, Tensor, any)                   \
  RUSHLIGHT_TORCH_SEARCH(X, TensorPair, max) RUSHLIGHT_TORCH_SEARCH(X, TensorPair, min)           \
  X(Tensor, view, (IntArrayRef sizes), (sizes))                                                   \
  X(Tensor, reshape, (IntArrayRef sizes), (sizes))                                                \
  X(Tensor, expand, (IntArrayRef sizes), (sizes))                                                 \
  X(Tensor, repeat, (IntArrayRef counts), (counts))                                               \
  X(Tensor, permute, (IntArrayRef dims), (dims))                                                  \
  X(Tensor, flip, (IntArrayRef dims), (dims))                                                     \
  X(Tensor, transpose, (int64_t first, int64_t second), (first, second))                          \
  X(Tensor, flatten, (int64_t first = 0, int64_t last = -1), (first, last))                       \
  X(Tensor, select, (int64_t dim, int64_t index), (dim, index))                                   \
  X(Tensor, narrow, (int64_t dim, int64_t start, int64_t length), (dim, start, length))           \
  X(Tensor, slice,                                                                                \
    (int64_t dim = 0, optional<int64_t> start = {}, optional<int64_t> end = {}, int64_t step = 1), \
    (dim, start, end, step))                                                                      \
  X(Tensor, index_select, (int64_t dim, const Tensor& index), (dim, index))                       \
  X(Tensor, gather, (int64_t dim, const Tensor& index), (dim, index))                             \
  X(Tensor, masked_select, (const Tensor& mask), (mask))                                          \
  X(Tensor, masked_fill, (const Tensor& mask, const Scalar& value), (mask, value))                \
  X(Tensor, clamp, (const optional<Scalar>& low, const optional<Scalar>& high = {}), (low, high)) \
  X(Tensor, clamp_, (const optional<Scalar>& low, const optional<Scalar>& high = {}), (low, high)) \
  X(Tensor, copy_, (const Tensor& source, bool non_blocking = false), (source, non_blocking))     \
  X(Tensor, matmul, (const Tensor& other), (other))                                               \
  X(Tensor, mm, (const Tensor& other), (other))                                                   \
  X(Tensor, maximum, (const Tensor& other), (other))                                              \
  X(Tensor, minimum, (const Tensor& other), (other))                                              \
  X(Tensor, argsort, (int64_t dim = -1, bool descending = false), (dim, descending))              \
  X(TensorPair, sort, (int64_t dim = -1, bool descending = false), (dim, descending))             \
  X(TensorPair, topk, (int64_t k, int64_t dim = -1, bool largest = true, bool sorted = true),     \
    (k, dim, largest, sorted))                                                                    \
  X(std::vector<Tensor>, split, (int64_t size, int64_t dim = 0), (size, dim))                     \
  X(std::vector<Tensor>, chunk, (int64_t count, int64_t dim = 0), (count, dim))                   \
  X(std::vector<Tensor>, unbind, (int64_t dim = 0), (dim))                                        \
  X(bool, equal, (const Tensor& other), (other))                                                  \
  X(bool, allclose, (const Tensor& other, double rtol = 1e-5, double atol = 1e-8),                \
    (other, rtol, atol))
// clang-format on

/// A list of parameters or arguments, after another.
#define RUSHLIGHT_TORCH_MORE(...) __VA_OPT__(, ) __VA_ARGS__
