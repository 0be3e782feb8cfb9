#include "prims/reduction.h"

#include "prims/autograd/rules.h"
#include "prims/backend.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/primitive.h"
#include "prims/shifting.h"
#include "tensor/geometry.h"

namespace rl::prims {
namespace {

Dims reduced_sizes(Reduction reduction, const Tensor& input, uint64_t dims) {
  Dims sizes(input.sizes());
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if ((dims >> dim & 1) == 0) continue;
    RL_CHECK(sizes[dim] > 0 || reduction < Reduction::kMin,
             "there is no minimum or maximum along dimension {}, whose size is zero", dim);
    sizes[dim] = 1;
  }
  return sizes;
}

class Reduce final : public Primitive {
 public:
  Reduce(Reduction reduction, uint64_t dims) : reduction_(reduction), dims_(dims) {}

  Operation operation() const override { return op::Reduce{reduction_}; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return reduce_derivative(reduction_, inputs[0], dims_);
  }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(reduced_sizes(reduction_, inputs[0], dims_),
                                    compute_dtype(inputs[0]->dtype()));
  }

 private:
  Reduction reduction_;
  uint64_t dims_;
};

class ArgReduce final : public Primitive {
 public:
  ArgReduce(Reduction reduction, int64_t dim) : reduction_(reduction), dim_(dim) {}

  Operation operation() const override { return op::ArgReduce{reduction_, dim_}; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(reduced_sizes(reduction_, inputs[0], uint64_t{1} << dim_),
                                    DType::kInt64);
  }

 private:
  Reduction reduction_;
  int64_t dim_;
};

class Scan final : public Primitive {
 public:
  Scan(Reduction reduction, int64_t dim) : reduction_(reduction), dim_(dim) {}

  Operation operation() const override { return op::Scan{reduction_, dim_}; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return scan_derivative(reduction_, inputs[0], dim_);
  }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(inputs[0]->sizes(), compute_dtype(inputs[0]->dtype()));
  }

 private:
  Reduction reduction_;
  int64_t dim_;
};

void check_has_order(Reduction reduction, const Tensor& input) {
  RL_CHECK(reduction < Reduction::kMin || !is_complex(input.dtype()),
           "complex numbers have no order, but got {}", describe(input));
}

/// Sums and products of wide unsigned integers wrap as those of int64 do.
Tensor summable(Reduction reduction, const Tensor& input) {
  const bool widens = is_wide_unsigned(input.dtype()) && reduction < Reduction::kMin;
  return widens ? convert_element_type(input, DType::kInt64) : input;
}

Tensor complex_scan(Reduction reduction, const Tensor& input, int64_t dim) {
  check_has_order(reduction, input);
  if (reduction == Reduction::kSum && input.dim() > 0) {
    return as_complex(scan(reduction, as_pairs(input), dim));
  }
  Tensor totals = copy(input, compute_dtype(input.dtype()), contiguous_strides(input.sizes()));
  // Each round doubles how far back a product reaches.
  for (uint64_t reach = 1; input.dim() > 0 && reach < uint64_t(input.size(dim)); reach *= 2) {
    totals = map([](Term a, Term b) { return a * b; }, totals,
                 shifted_along(totals, dim, static_cast<int64_t>(reach), 1));
  }
  return totals;
}

Tensor complex_reduce(Reduction reduction, const Tensor& input, uint64_t dims) {
  check_has_order(reduction, input);
  if (reduction == Reduction::kSum) {
    const Tensor pairs = as_pairs(input);
    return as_complex(reduce(reduction, pairs, dims & ~(uint64_t{1} << input.dim())));
  }
  const DType dtype = compute_dtype(input.dtype());
  if (input.numel() == 0) {
    return map([](Term zero) { return zero + 1; },
               nothing_from({input}, reduced_sizes(reduction, input, dims), dtype));
  }
  Tensor result = input;
  for (int64_t dim = 0; dim < input.dim(); ++dim) {
    if ((dims >> dim & 1) == 0) continue;
    result = part_along(complex_scan(reduction, result, dim), dim, input.size(dim) - 1, 1);
  }
  return copy(result, dtype, contiguous_strides(result.sizes()));
}

}  // namespace

Tensor reduce(Reduction reduction, const Tensor& input, uint64_t dims) {
  if (is_complex(input.dtype())) return complex_reduce(reduction, input, dims);
  return dispatch(Reduce(reduction, dims), {summable(reduction, input)});
}

Tensor arg_reduce(Reduction reduction, const Tensor& input, int64_t dim) {
  check_has_order(reduction, input);
  return dispatch(ArgReduce(reduction, wrap_dim(dim, input.dim())), {input});
}

Tensor scan(Reduction reduction, const Tensor& input, int64_t dim) {
  dim = wrap_dim(dim, input.dim());
  if (is_complex(input.dtype())) return complex_scan(reduction, input, dim);
  return dispatch(Scan(reduction, dim), {summable(reduction, input)});
}

}  // namespace rl::prims
