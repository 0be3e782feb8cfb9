#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/lines.h"
#include "backends/cpu/reduction_loops.h"
#include "base/checked.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

using prims::Reduction;

/// The kept dimensions stay in order. Those that are denser in the input than every reduced one
/// stay inside, so that the usual layouts need no copy.
Lines lines_between(const Tensor& input, Ints kept_sizes, Region& region) {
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
  lines.values = Staging::in(input, strides, compute_dtype(input.dtype()), region);
  return lines;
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
const Kernel& visit_accumulator(Reduction reduction, DType type, const Visit& visit) {
  return visit_compute_type(type, [&]<typename T>(T zero) -> const Kernel& {
    switch (reduction) {
      case Reduction::kSum: return visit(Accumulator<Reduction::kSum, T>(), zero);
      case Reduction::kProduct: return visit(Accumulator<Reduction::kProduct, T>(), zero);
      case Reduction::kMin: return visit(Accumulator<Reduction::kMin, T>(), zero);
      default: return visit(Accumulator<Reduction::kMax, T>(), zero);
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
    return kernels().reductions->extreme(values, length, A::identity() < 0);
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
void reduce_lines(const Lines& lines, const T* all, T* out) {
  if (lines.inner == 1) {
    return parallel_for(lines.outer, lines.length * kElementWork / 2,
                        [&](int64_t begin, int64_t end) {
                          const int64_t length = lines.length;
                          if constexpr (std::is_same_v<A, Accumulator<Reduction::kSum, float>>) {
                            return kernels().reductions->row_sums(all + begin * length, end - begin,
                                                                  length, out + begin);
                          }
                          for (int64_t i = begin; i < end; ++i)
                            out[i] = reduce_run<A>(all + i * length, length);
                        });
  }
  constexpr int64_t kWidth = 256;
  const int64_t across = ceil_div(lines.inner, kWidth);
  const int64_t work = lines.length * std::min(lines.inner, kWidth) * kElementWork / 2;
  parallel_for(lines.outer * across, work, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t column = task % across * kWidth;
      const int64_t first = task / across * lines.inner + column;
      const T* values = all + lines.start(first);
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

int64_t sum_of_bytes(const uint8_t* bytes, int64_t count) {
  // Narrow totals take more lanes, and so many bytes cannot overflow one.
  constexpr int64_t kRun = 256;
  int64_t total = 0;
  for (int64_t start = 0; start < count; start += kRun) {
    uint16_t part = 0;
    for (int64_t i = start; i < std::min(count, start + kRun); ++i) part += bytes[i];
    total += part;
  }
  return total;
}

template <typename T>
int64_t position_of_extreme(const T* values, const Lines& lines, bool greatest) {
  if constexpr (std::is_same_v<T, float>) {
    const bool is_long = lines.inner == 1 && lines.length >= 32;
    const float found =
        is_long ? kernels().reductions->extreme(values, lines.length, greatest) : NAN;
    if (!std::isnan(found)) return std::find(values, values + lines.length, found) - values;
  }
  int64_t best = 0;
  for (int64_t i = 1; i < lines.length; ++i) {
    const T candidate = values[i * lines.inner];
    const T leader = values[best * lines.inner];
    if (greatest ? improves<true>(candidate, leader) : improves<false>(candidate, leader)) best = i;
  }
  return best;
}

}  // namespace

const Kernel& prepare(const op::Reduce& reduce, Operands inputs, const Tensor& result,
                      Region& region) {
  const Tensor& input = inputs[0];
  // A mask is counted so, and its bytes are not worth widening first.
  if (reduce.reduction == Reduction::kSum && input.dtype() == DType::kUInt8 &&
      result.numel() == 1 && is_dense(input)) {
    return make_kernel(region, [count = input.numel()](Addresses operands) {
      *as<int64_t>(operands[1]) = sum_of_bytes(as<uint8_t>(operands[0]), count);
    });
  }
  const Lines lines = lines_between(input, result.sizes(), region);
  return visit_accumulator(
      reduce.reduction, result.dtype(), [&]<typename A, typename T>(A, T) -> const Kernel& {
        return make_kernel(region, [lines](Addresses operands) {
          reduce_lines<A>(lines, Staged(lines.values, operands[0]).data<T>(), as<T>(operands[1]));
        });
      });
}

const Kernel& prepare(const op::ArgReduce& reduce, Operands inputs, const Tensor&, Region& region) {
  const Lines lines = lines_along(inputs[0], reduce.dim, region);
  const bool greatest = reduce.reduction == Reduction::kMax;
  return visit_compute_type(compute_dtype(inputs[0]->dtype()), [&]<typename T>(T) -> const Kernel& {
    return for_each_line<T, int64_t>(lines, kElementWork, region,
                                     [=](const T* values, int64_t index, int64_t* out) {
                                       out[index] = position_of_extreme(values, lines, greatest);
                                     });
  });
}

const Kernel& prepare(const op::Scan& scan, Operands inputs, const Tensor& result, Region& region) {
  const Lines lines = lines_along(inputs[0], scan.dim, region);
  return visit_accumulator(
      scan.reduction, result.dtype(), [&]<typename A, typename T>(A, T) -> const Kernel& {
        return for_each_line<T, T>(lines, kElementWork, region,
                                   [=](const T* values, int64_t index, T* out) {
                                     out += lines.start(index);
                                     auto total = A::identity();
                                     for (int64_t i = 0; i < lines.length; ++i) {
                                       total = A::add(total, values[i * lines.inner]);
                                       out[i * lines.inner] = T(total);
                                     }
                                   });
      });
}

}  // namespace rl::cpu
