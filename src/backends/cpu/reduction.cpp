#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Reduction;

/// A tensor of a compute type, dense as [outer, length, inner], to be worked on along `length`.
struct Lines {
  template <typename T>
  const T* line(int64_t index) const {
    return values.data<T>() + start(index);
  }
  int64_t start(int64_t index) const { return index / inner * length * inner + index % inner; }
  int64_t count() const { return outer * inner; }

  Tensor values;
  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;
};

Tensor in_compute_type(Backend& backend, const Tensor& input, Ints strides) {
  const DType type = compute_dtype(input.dtype());
  if (type == input.dtype()) return with_strides(input, strides);
  Tensor widened = scratch_tensor(input.sizes(), strides, type);
  prims::Expression expression;
  expression.input(0, input.dtype()).to(type);
  if (input.numel() > 0) backend.evaluate(expression, {input}, widened);
  return widened;
}

Lines lines_along(Backend& backend, const Tensor& input, int64_t dim) {
  Lines lines{in_compute_type(backend, input, contiguous_strides(input.sizes()))};
  for (int64_t i = 0; i < input.dim(); ++i) {
    (i < dim ? lines.outer : i == dim ? lines.length : lines.inner) *= input.sizes()[i];
  }
  return lines;
}

/// The kept dimensions stay in order. Those that are denser in the input than every reduced one
/// stay inside, so that the usual layouts need no copy.
Lines lines_between(Backend& backend, const Tensor& input, Ints kept_sizes) {
  const Ints sizes = input.sizes();
  Dims reduced;
  for (int64_t dim = 0; dim < input.dim(); ++dim) {
    if (sizes[dim] != kept_sizes[dim]) reduced.push_back(dim);
  }
  std::sort(reduced.begin(), reduced.end(), [&](int64_t a, int64_t b) {
    return std::pair(input.strides()[a], b) < std::pair(input.strides()[b], a);
  });
  Lines lines;
  Dims strides(sizes.size(), 0);
  int64_t step = 1;
  const auto place = [&](int64_t dim, int64_t& extent) {
    strides[dim] = step;
    step *= std::max<int64_t>(sizes[dim], 1);
    extent *= sizes[dim];
  };
  int64_t dim = input.dim() - 1;
  for (; dim >= 0 && !reduced.empty(); --dim) {
    if (sizes[dim] != kept_sizes[dim] || sizes[dim] == 1) continue;
    if (input.strides()[dim] > input.strides()[reduced[0]]) break;
    place(dim, lines.inner);
  }
  for (const int64_t each : reduced) place(each, lines.length);
  for (; dim >= 0; --dim) {
    if (sizes[dim] == kept_sizes[dim]) place(dim, lines.outer);
  }
  lines.values = in_compute_type(backend, input, strides);
  return lines;
}

template <typename Visit>
void visit_compute_type(DType type, const Visit& visit) {
  switch (type) {
    case DType::kBool: return visit(Bool8{});
    case DType::kInt64: return visit(int64_t{});
    case DType::kFloat32: return visit(float{});
    case DType::kFloat64: return visit(double{});
    default: fail("computing with {} tensors is not supported", to_string(type));
  }
}

/// NaN is the largest value.
template <typename T>
bool sorts_before(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) return a < b || (std::isnan(b) && !std::isnan(a));
  return a < b;
}

/// Whether `candidate` takes the place of `best`. A NaN takes any place, and keeps it.
template <bool kMax, typename T>
bool improves(T candidate, T best) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(candidate)) return !std::isnan(best);
  }
  return kMax ? candidate > best : candidate < best;
}

/// Floats are added and multiplied in float64, and integers wrap.
template <Reduction kReduction, typename T>
struct Accumulator {
  static constexpr bool kIsArithmetic = kReduction < Reduction::kMin;
  using Wide = std::conditional_t<std::is_floating_point_v<T>, double, uint64_t>;
  using Total = std::conditional_t<std::is_same_v<T, Bool8>, bool,
                                   std::conditional_t<kIsArithmetic, Wide, T>>;

  static Total identity() {
    using Limits = std::numeric_limits<Total>;
    if constexpr (kIsArithmetic) return kReduction == Reduction::kProduct ? 1 : 0;
    if constexpr (Limits::has_infinity) {
      return kReduction == Reduction::kMin ? Limits::infinity() : -Limits::infinity();
    }
    return kReduction == Reduction::kMin ? Limits::max() : Limits::lowest();
  }
  static Total add(Total total, Total value) {
    if constexpr (std::is_same_v<Total, bool>) {
      return kReduction == Reduction::kSum || kReduction == Reduction::kMax ? total || value
                                                                            : total && value;
    } else if constexpr (kIsArithmetic) {
      return kReduction == Reduction::kSum ? total + value : total * value;
    } else {
      return improves<kReduction == Reduction::kMax>(value, total) ? value : total;
    }
  }
};

/// Calls `visit(Accumulator{}, T{})`.
template <typename Visit>
void visit_accumulator(Reduction reduction, DType type, const Visit& visit) {
  visit_compute_type(type, [&]<typename T>(T zero) {
    switch (reduction) {
      case Reduction::kSum: return visit(Accumulator<Reduction::kSum, T>(), zero);
      case Reduction::kProduct: return visit(Accumulator<Reduction::kProduct, T>(), zero);
      case Reduction::kMin: return visit(Accumulator<Reduction::kMin, T>(), zero);
      case Reduction::kMax: return visit(Accumulator<Reduction::kMax, T>(), zero);
    }
  });
}

template <typename A, typename T>
T reduce_run(const T* values, int64_t length) {
  if (length < 16) {
    auto total = A::identity();
    for (int64_t i = 0; i < length; ++i) total = A::add(total, values[i]);
    return T(total);
  }
  if constexpr (std::is_same_v<T, float> && !A::kIsArithmetic) {
    return kernels().extreme(values, length, A::identity() < 0);
  }
  // Independent totals, which the compiler keeps in vector registers.
  constexpr int64_t kWays = 8;
  typename A::Total totals[kWays];
  std::fill_n(totals, kWays, A::identity());
  int64_t i = 0;
  for (; i + kWays <= length; i += kWays) {
    for (int64_t way = 0; way < kWays; ++way) totals[way] = A::add(totals[way], values[i + way]);
  }
  for (int64_t way = 1; way < kWays; ++way) totals[0] = A::add(totals[0], totals[way]);
  for (; i < length; ++i) totals[0] = A::add(totals[0], values[i]);
  return T(totals[0]);
}

template <typename A, typename T>
void reduce_lines(const Lines& lines, T* out) {
  if (lines.inner == 1) {
    return parallel_for(
        lines.outer, lines.length * kElementWork / 2, [&](int64_t begin, int64_t end) {
          const T* values = lines.values.data<T>();
          const int64_t length = lines.length;
          if constexpr (std::is_same_v<A, Accumulator<Reduction::kSum, float>>) {
            return kernels().row_sums(values + begin * length, end - begin, length, out + begin);
          }
          for (int64_t i = begin; i < end; ++i) out[i] = reduce_run<A>(values + i * length, length);
        });
  }
  constexpr int64_t kWidth = 256;
  const int64_t across = ceil_div(lines.inner, kWidth);
  const int64_t work = lines.length * std::min(lines.inner, kWidth) * kElementWork / 2;
  parallel_for(lines.outer * across, work, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t column = task % across * kWidth;
      const int64_t first = task / across * lines.inner + column;
      const T* values = lines.line<T>(first);
      const int64_t width = std::min(kWidth, lines.inner - column);
      typename A::Total totals[kWidth];
      std::fill_n(totals, width, A::identity());
      for (int64_t i = 0; i < lines.length; ++i, values += lines.inner) {
        for (int64_t j = 0; j < width; ++j) totals[j] = A::add(totals[j], values[j]);
      }
      for (int64_t j = 0; j < width; ++j) out[first + j] = T(totals[j]);
    }
  });
}

void for_each_line(const Lines& lines, int64_t element_work, FunctionRef<void(int64_t)> body) {
  parallel_for(lines.count(), lines.length * element_work, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) body(index);
  });
}

}  // namespace

void Backend::reduce(Reduction reduction, const Tensor& input, const Tensor& result) {
  const Lines lines = lines_between(*this, input, result.sizes());
  visit_accumulator(reduction, result.dtype(), [&]<typename A, typename T>(A, T) {
    reduce_lines<A>(lines, result.data<T>());
  });
}

void Backend::arg_reduce(Reduction reduction, const Tensor& input, int64_t dim,
                         const Tensor& result) {
  const Lines lines = lines_along(*this, input, dim);
  visit_compute_type(lines.values.dtype(), [&]<typename T>(T) {
    for_each_line(lines, kElementWork, [&](int64_t index) {
      const T* values = lines.line<T>(index);
      int64_t best = 0;
      if constexpr (std::is_same_v<T, float>) {
        const bool is_long = lines.inner == 1 && lines.length >= 32;
        const float found =
            is_long ? kernels().extreme(values, lines.length, reduction == Reduction::kMax) : NAN;
        if (!std::isnan(found)) {
          result.data<int64_t>()[index] = std::find(values, values + lines.length, found) - values;
          return;
        }
      }
      for (int64_t i = 1; i < lines.length; ++i) {
        const T candidate = values[i * lines.inner];
        const T leader = values[best * lines.inner];
        if (reduction == Reduction::kMax ? improves<true>(candidate, leader)
                                         : improves<false>(candidate, leader)) {
          best = i;
        }
      }
      result.data<int64_t>()[index] = best;
    });
  });
}

void Backend::scan(Reduction reduction, const Tensor& input, int64_t dim, const Tensor& result) {
  const Lines lines = lines_along(*this, input, dim);
  visit_accumulator(reduction, result.dtype(), [&]<typename A, typename T>(A, T) {
    for_each_line(lines, kElementWork, [&](int64_t index) {
      const T* values = lines.line<T>(index);
      T* out = result.data<T>() + lines.start(index);
      auto total = A::identity();
      for (int64_t i = 0; i < lines.length; ++i) {
        total = A::add(total, values[i * lines.inner]);
        out[i * lines.inner] = T(total);
      }
    });
  });
}

void Backend::argsort(const Tensor& input, int64_t dim, bool descending, const Tensor& result) {
  const Lines lines = lines_along(*this, input, dim);
  const int64_t work = kElementWork * std::bit_width(static_cast<uint64_t>(lines.length));
  visit_compute_type(lines.values.dtype(), [&]<typename T>(T) {
    for_each_line(lines, work, [&](int64_t index) {
      struct Entry {
        T key;
        int64_t position;
      };
      const T* values = lines.line<T>(index);
      const Scratch<Entry> entries(lines.length);
      for (int64_t i = 0; i < lines.length; ++i) entries[i] = {values[i * lines.inner], i};
      Pacer pacer;
      std::sort(entries.data(), entries.data() + lines.length, [&](const Entry& a, const Entry& b) {
        pacer.count();
        if (sorts_before(a.key, b.key)) return !descending;
        return sorts_before(b.key, a.key) ? descending : a.position < b.position;
      });
      int64_t* out = result.data<int64_t>() + lines.start(index);
      for (int64_t i = 0; i < lines.length; ++i) out[i * lines.inner] = entries[i].position;
    });
  });
}

}  // namespace rl::cpu
