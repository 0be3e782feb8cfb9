#include "prims/reduction.h"

#include "prims/backend.h"
#include "prims/derivatives/rules.h"
#include "prims/primitive.h"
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

  std::string_view name() const override { return "reduce"; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return reduce_derivative(reduction_, inputs[0], dims_);
  }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(reduced_sizes(reduction_, inputs[0], dims_),
                                    compute_dtype(inputs[0]->dtype()));
  }
  void run(Backend& backend, Operands inputs, const Tensor* results) const override {
    backend.reduce(reduction_, inputs[0], results[0]);
  }

 private:
  Reduction reduction_;
  uint64_t dims_;
};

class ArgReduce final : public Primitive {
 public:
  ArgReduce(Reduction reduction, int64_t dim) : reduction_(reduction), dim_(dim) {}

  std::string_view name() const override { return "arg_reduce"; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(reduced_sizes(reduction_, inputs[0], uint64_t{1} << dim_),
                                    DType::kInt64);
  }
  void run(Backend& backend, Operands inputs, const Tensor* results) const override {
    backend.arg_reduce(reduction_, inputs[0], dim_, results[0]);
  }

 private:
  Reduction reduction_;
  int64_t dim_;
};

class Scan final : public Primitive {
 public:
  Scan(Reduction reduction, int64_t dim) : reduction_(reduction), dim_(dim) {}

  std::string_view name() const override { return "scan"; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return scan_derivative(reduction_, inputs[0], dim_);
  }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(inputs[0]->sizes(), compute_dtype(inputs[0]->dtype()));
  }
  void run(Backend& backend, Operands inputs, const Tensor* results) const override {
    backend.scan(reduction_, inputs[0], dim_, results[0]);
  }

 private:
  Reduction reduction_;
  int64_t dim_;
};

class Argsort final : public Primitive {
 public:
  Argsort(int64_t dim, bool descending) : dim_(dim), descending_(descending) {}

  std::string_view name() const override { return "argsort"; }
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(inputs[0]->sizes(), DType::kInt64);
  }
  void run(Backend& backend, Operands inputs, const Tensor* results) const override {
    backend.argsort(inputs[0], dim_, descending_, results[0]);
  }

 private:
  int64_t dim_;
  bool descending_;
};

}  // namespace

Tensor reduce(Reduction reduction, const Tensor& input, uint64_t dims) {
  return dispatch(Reduce(reduction, dims), {input});
}

Tensor arg_reduce(Reduction reduction, const Tensor& input, int64_t dim) {
  return dispatch(ArgReduce(reduction, wrap_dim(dim, input.dim())), {input});
}

Tensor scan(Reduction reduction, const Tensor& input, int64_t dim) {
  return dispatch(Scan(reduction, wrap_dim(dim, input.dim())), {input});
}

Tensor argsort(const Tensor& input, int64_t dim, bool descending) {
  return dispatch(Argsort(wrap_dim(dim, input.dim()), descending), {input});
}

}  // namespace rl::prims
