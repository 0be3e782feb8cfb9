#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/text.h"
#include "ops/aten/families.h"
#include "ops/aten/forms.h"
#include "ops/aten/joining.h"
#include "ops/aten/pointwise.h"
#include "ops/aten/views.h"
#include "prims/indexing.h"
#include "prims/memory.h"

// Tensors whose values follow from their positions.
namespace rl::ops {
namespace {

/// The vector of `formula` at each position. A long one is computed in rows, so that the positions
/// need not be stored.
Tensor at_positions(int64_t count, Options options, FunctionRef<Term(Term)> formula) {
  constexpr int64_t kRow = 512;
  const Device device = options.device.value_or(kCpu);
  if (count < 64 * kRow || device != kCpu) return prims::map(formula, prims::iota(count, device));
  prims::Expression expression;
  const Term start = expression.input(0, DType::kInt64) * kRow;
  expression.finish(formula(start + expression.input(1, DType::kInt64)));
  Tensor result = prims::empty({count}, expression.result_dtype(), device);
  const int64_t rows = count / kRow;
  prims::evaluate_into(prims::view(result, {rows, kRow}, {kRow, 1}, 0), expression,
                       {unsqueeze(prims::iota(rows, device), 1), prims::iota(kRow, device)});
  prims::evaluate_into(
      narrow(result, 0, rows * kRow, count % kRow), expression,
      {prims::full({}, rows, DType::kInt64, device), prims::iota(count % kRow, device)});
  return result;
}

int64_t arange_length(Number start, Number end, Number step, bool is_whole) {
  const double from = start.to_double();
  const double to = end.to_double();
  const double by = step.to_double();
  RL_CHECK(by != 0, "the step of a range must not be zero");
  const auto is_in_order = [&](auto first, auto last) {
    return by > 0 ? first <= last : first >= last;
  };
  RL_CHECK(std::isfinite(from) && std::isfinite(to) &&
               (is_whole ? is_in_order(start.to_int(), end.to_int()) : is_in_order(from, to)),
           "a range cannot go from {} to {} with a step of {}", from, to, by);
  double length = std::ceil((to - from) / by);
  if (is_whole) {
    // Unsigned, since the distance may need all 64 bits.
    const auto [low, high] = std::minmax({start.to_int(), end.to_int()});
    const uint64_t distance = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
    const auto signed_stride = static_cast<uint64_t>(step.to_int());
    const uint64_t stride = by > 0 ? signed_stride : -signed_stride;
    const uint64_t count = distance / stride + (distance % stride != 0 ? 1 : 0);
    length = static_cast<double>(count);
  }
  RL_CHECK(length >= 0 && length < 0x1p63, "a range of {} elements overflows", length);
  return static_cast<int64_t>(length);
}

Tensor arange(Options options, Number start, Number end, Number step) {
  const bool is_whole = !start.is_float() && !end.is_float() && !step.is_float();
  const DType dtype = options.dtype.value_or(is_whole ? DType::kInt64 : kDefaultFloat);
  RL_CHECK(dtype != DType::kBool, "arange cannot make a bool tensor");
  if (dtype == DType::kInt64 && !is_whole)
    return arange(options, start.to_int(), end.to_int(), step.to_int());
  const int64_t length = arange_length(start, end, step, is_whole);
  const bool from_zero = start.to_double() == 0;
  if (dtype == DType::kInt64 && from_zero && step.to_double() == 1)
    return prims::iota(length, options.device.value_or(kCpu));
  const auto formula = [&](Term position) {
    const Term offset = times(is_integer(dtype) ? position : position.to(DType::kFloat64), step);
    return (from_zero ? offset : offset + start).to(dtype);
  };
  return at_positions(length, options, formula);
}

Tensor arange_from(Options options, Number start, Number end) {
  return arange(options, start, end, 1);
}

Tensor arange_to(Options options, Number end) { return arange(options, 0, end, 1); }

Scalar bound_of(const TensorOrNumber& bound) {
  if (!bound.is_tensor()) return bound.number();
  RL_CHECK(bound.tensor().dim() == 0, "a bound must have no dimensions, but is {}",
           describe(bound.tensor()));
  return prims::item(bound.tensor());
}

/// Points from `start` to `end`, or `base` raised to them.
Tensor spaced(Options options, Number start, Number end, int64_t steps,
              std::optional<double> base) {
  RL_CHECK(steps >= 0, "the number of steps must not be negative, but is {}", steps);
  const bool is_real = !start.is_complex() && !end.is_complex();
  const DType dtype = options.dtype.value_or(is_real ? kDefaultFloat : DType::kComplex64);
  RL_CHECK(is_real || is_complex(dtype), "complex bounds need a complex dtype, not {}",
           to_string(dtype));
  const auto per_step = [&](double span) {
    return steps > 1 ? span / static_cast<double>(steps - 1) : 0;
  };
  const Scalar step = Scalar::complex(per_step(end.to_double() - start.to_double()),
                                      per_step(end.imag() - start.imag()));
  const DType wide = is_complex(dtype) ? DType::kComplex128 : DType::kFloat64;
  const auto formula = [&](Term position) {
    // Each half is measured from its own end, so that both ends are exact.
    const Term rising = position.to(wide) * step + start;
    const Term falling = (position - (steps - 1)).to(wide) * step + end;
    const Term point = select(position < std::max<int64_t>(steps / 2, 1), rising, falling);
    return (base ? apply(ScalarOp::kPow, *base, point) : point).to(dtype);
  };
  return at_positions(steps, options, formula);
}

Tensor linspace(Options options, const TensorOrNumber& start, const TensorOrNumber& end,
                int64_t steps) {
  const bool is_whole = options.dtype && is_integer(*options.dtype);
  const auto read = [&](const TensorOrNumber& bound) {
    const Scalar value = bound_of(bound);
    return is_whole && value.is_float() ? Scalar(std::trunc(value.to_double())) : value;
  };
  return spaced(options, read(start), read(end), steps, {});
}

Tensor logspace(Options options, const TensorOrNumber& start, const TensorOrNumber& end,
                int64_t steps, double base) {
  return spaced(options, bound_of(start), bound_of(end), steps, base);
}

/// `height` takes the share of the period that has passed, in float64.
Tensor shaped_window(Options options, int64_t length, bool periodic,
                     FunctionRef<Term(Term)> height) {
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  RL_CHECK(
      length >= 0 && is_floating(dtype),
      "a window needs a floating point dtype and a length that is not negative, but got {} and {}",
      to_string(dtype), length);
  if (length <= 1) return full({length}, 1, dtype, options.device.value_or(kCpu));
  const int64_t period = periodic ? length : length - 1;
  return prims::map(
      [&](Term position) { return height(position.to(DType::kFloat64) / period).to(dtype); },
      prims::iota(length, options.device.value_or(kCpu)));
}

/// The coefficients of 1, -cos(t) and cos(2t).
Tensor cosine_window(Options options, int64_t length, bool periodic, std::array<double, 3> terms) {
  return shaped_window(options, length, periodic, [&](Term share) {
    const Term turn = share * (2 * std::numbers::pi);
    return terms[0] - apply(ScalarOp::kCos, turn) * terms[1] +
           apply(ScalarOp::kCos, turn * 2) * terms[2];
  });
}

Tensor bartlett(Options options, int64_t length, bool periodic) {
  return shaped_window(options, length, periodic,
                       [](Term share) { return 1 - abs(share * 2 - 1); });
}

Tensor hann(Options options, int64_t length, bool periodic) {
  return cosine_window(options, length, periodic, {0.5, 0.5, 0});
}

Tensor hamming(Options options, int64_t length, bool periodic, double alpha, double beta) {
  return cosine_window(options, length, periodic, {alpha, beta, 0});
}

Tensor blackman(Options options, int64_t length, bool periodic) {
  return cosine_window(options, length, periodic, {0.42, 0.5, 0.08});
}

template <Tensor (*kTriangle)(const Tensor&, int64_t)>
Tensor triangle_indices(Options options, int64_t rows, int64_t columns, int64_t offset) {
  const Tensor inside = kTriangle(full({rows, columns}, true, DType::kBool, kCpu), offset);
  const Tensor indices = transpose(prims::nonzero(inside), 0, 1);
  Tensor result = options.empty(indices.sizes(), DType::kInt64);
  prims::copy_into(result, indices);
  return result;
}

void add_spaces(Registry& registry, const std::string& overload, const std::string& out_overload,
                const std::string& bounds) {
  add_factory(registry, "linspace" + overload, "linspace" + out_overload, bounds + ", int steps",
              linspace);
  add_factory(registry, "logspace" + overload, "logspace" + out_overload,
              bounds + ", int steps, float base=10.0", logspace);
}

#define RL_WINDOW_LENGTH "int window_length, bool periodic=True"

}  // namespace

void declare_ranges(Registry& registry) {
  add_factory(registry, "hann_window", "hann_window.out", RL_WINDOW_LENGTH, hann);
  add_factory(registry, "bartlett_window", "bartlett_window.out", RL_WINDOW_LENGTH, bartlett);
  add_factory(registry, "blackman_window", "blackman_window.out", RL_WINDOW_LENGTH, blackman);
  add_factory(registry, "hamming_window", "hamming_window.out",
              RL_WINDOW_LENGTH ", float alpha=0.54, float beta=0.46", hamming);
  add_factory(registry, "arange", "arange.out", "Scalar end", arange_to);
  registry.add("aten::arange.start(Scalar start, Scalar end, *, " RL_OPTIONS ") -> Tensor",
               with_options(arange_from));
  add_factory(registry, "arange.start_step", "arange.start_out",
              "Scalar start, Scalar end, Scalar step=1", arange);
  add_spaces(registry, "", ".out", "Scalar start, Scalar end");
  add_spaces(registry, ".Tensor_Tensor", ".Tensor_Tensor_out", "Tensor start, Tensor end");
  add_spaces(registry, ".Tensor_Scalar", ".Tensor_Scalar_out", "Tensor start, Scalar end");
  add_spaces(registry, ".Scalar_Tensor", ".Scalar_Tensor_out", "Scalar start, Tensor end");
  add_factory(registry, "tril_indices", "tril_indices.out", "int row, int col, int offset=0",
              triangle_indices<tril>);
  add_factory(registry, "triu_indices", "triu_indices.out", "int row, int col, int offset=0",
              triangle_indices<triu>);
}

}  // namespace rl::ops
