#include "ops/aten/matmul.h"

#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/views.h"
#include "prims/autograd/tape.h"
#include "prims/complex.h"
#include "prims/fused.h"
#include "prims/matmul.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Products of vectors, matrices and batches of them.
namespace rl::ops {
namespace {

void check_ranks(std::string_view name, const Tensor& left, int64_t left_rank, const Tensor& right,
                 int64_t right_rank) {
  RL_CHECK(left.dim() == left_rank && right.dim() == right_rank,
           "{} needs tensors of {} and {} dimensions, but got {} and {}", name, left_rank,
           right_rank, describe(left), describe(right));
}

void check_dtypes(const Tensor& a, const Tensor& b) {
  RL_CHECK(a.dtype() == b.dtype(), "the operands must have the same dtype, but are {} and {}",
           to_string(a.dtype()), to_string(b.dtype()));
}

Tensor with_batch(const Tensor& matrices, Ints batch) {
  if (matrices.sizes().drop_back(2) == batch) return matrices;
  Dims sizes(batch);
  sizes.append(matrices.sizes().last(2));
  return expand(matrices, sizes);
}

Tensor as_rows(const Tensor& self) {
  return reshape(self, {element_count(self.sizes().drop_back(1)), self.size(-1)});
}

/// A product that more will be added to, so half precision is not rounded yet.
Tensor unrounded_product(const Tensor& left, const Tensor& right) {
  check_dtypes(left, right);
  const DType dtype = is_floating(left.dtype()) ? compute_dtype(left.dtype()) : left.dtype();
  return matmul(prims::convert_element_type(left, dtype),
                prims::convert_element_type(right, dtype));
}

/// beta * self + alpha * product, in the dtype of `self`. A beta of zero ignores even a NaN.
Tensor blend(const Tensor& self, const Tensor& product, Number beta, Number alpha) {
  RL_CHECK(is_broadcastable_to(self.sizes(), product.sizes()),
           "shape {} cannot be added to a product of shape {}", to_string(self.sizes()),
           to_string(product.sizes()));
  check_fits(alpha, compute_dtype(self.dtype()));
  check_fits(beta, compute_dtype(self.dtype()));
  const auto formula = [&](Term term, Term base) {
    const Term scaled = times(term, alpha);
    return (beta.to_bool() ? scaled + times(base, beta) : scaled).to(base.dtype());
  };
  return prims::map(formula, product, self);
}

Tensor add_product(const Tensor& self, const Tensor& left, const Tensor& right, Number beta,
                   Number alpha) {
  check_dtypes(self, left);
  return blend(self, unrounded_product(left, right), beta, alpha);
}

Tensor mm(const Tensor& self, const Tensor& other) {
  check_ranks("mm", self, 2, other, 2);
  return prims::matmul(self, other);
}

Tensor bmm(const Tensor& self, const Tensor& other) {
  check_ranks("bmm", self, 3, other, 3);
  return prims::matmul(self, other);
}

Tensor mv(const Tensor& self, const Tensor& vector) {
  check_ranks("mv", self, 2, vector, 1);
  return matmul(self, vector);
}

Tensor dot(const Tensor& self, const Tensor& other) {
  check_ranks("dot", self, 1, other, 1);
  return matmul(self, other);
}

Tensor outer(const Tensor& self, const Tensor& other) {
  check_ranks("outer", self, 1, other, 1);
  return mul(unsqueeze(self, 1), other);
}

Tensor addmm(const Tensor& self, const Tensor& left, const Tensor& right, Number beta,
             Number alpha) {
  check_ranks("addmm", left, 2, right, 2);
  if (is_one(beta) && is_one(alpha) && self.sizes() == right.sizes().last(1)) {
    return linear(left, transpose(right, 0, 1), self);
  }
  return add_product(self, left, right, beta, alpha);
}

Tensor addmv(const Tensor& self, const Tensor& matrix, const Tensor& vector, Number beta,
             Number alpha) {
  check_ranks("addmv", matrix, 2, vector, 1);
  return add_product(self, matrix, vector, beta, alpha);
}

void check_batches(std::string_view name, const Tensor& left, const Tensor& right) {
  check_ranks(name, left, 3, right, 3);
  RL_CHECK(left.size(0) == right.size(0), "{} needs batches of one size, but got {} and {}", name,
           left.size(0), right.size(0));
}

Tensor baddbmm(const Tensor& self, const Tensor& left, const Tensor& right, Number beta,
               Number alpha) {
  check_batches("baddbmm", left, right);
  return add_product(self, left, right, beta, alpha);
}

Tensor addbmm(const Tensor& self, const Tensor& left, const Tensor& right, Number beta,
              Number alpha) {
  check_batches("addbmm", left, right);
  return add_product(self, flatten(transpose(left, 0, 1), 1), flatten(right, 0, 1), beta, alpha);
}

Tensor addr(const Tensor& self, const Tensor& left, const Tensor& right, Number beta,
            Number alpha) {
  const DType dtype = promoted_dtype(Promotion::kCommon, {self, left, right});
  const auto widened = [dtype](const Tensor& t) {
    return prims::convert_element_type(t, compute_dtype(dtype));
  };
  const Tensor result = blend(prims::convert_element_type(self, dtype),
                              outer(widened(left), widened(right)), beta, alpha);
  // The matrix decides the order in memory.
  const Dims strides = elementwise_strides(result.sizes(), {self, result});
  return result.strides() == Ints(strides) ? result : prims::copy(result, dtype, strides);
}

}  // namespace

Tensor matmul(const Tensor& self, const Tensor& other) {
  RL_CHECK(self.dim() > 0 && other.dim() > 0,
           "matmul needs at least one dimension, but got {} and {}", describe(self),
           describe(other));
  RL_CHECK(self.size(-1) == other.size(other.dim() == 1 ? 0 : -2),
           "shapes {} and {} cannot be multiplied", to_string(self.sizes()),
           to_string(other.sizes()));
  if (other.dim() == 1) return squeeze(matmul(self, unsqueeze(other, 1)), -1);
  if (other.dim() == 2) {
    if (self.dim() == 2) return prims::matmul(self, other);
    Dims sizes(self.sizes());
    sizes.back() = other.size(1);
    return view(prims::matmul(as_rows(self), other), sizes);
  }
  if (self.dim() == 1) return squeeze(matmul(unsqueeze(self, 0), other), -2);
  const Dims batch = broadcast_sizes(self.sizes().drop_back(2), other.sizes().drop_back(2));
  return prims::matmul(with_batch(self, batch), with_batch(other, batch));
}

Tensor linear(const Tensor& input, const Tensor& weight, const OptionalTensor& bias) {
  const bool is_plain =
      weight.dim() == 2 && (!bias.defined() || bias.sizes() == weight.sizes().first(1));
  if (is_plain && prims::offered(prims::Offer::kLinear, {input, weight, bias})) {
    return prims::fused::linear(input, weight, bias);
  }
  if (is_plain && prims::needs_history({input})) {
    // Weights seldom take a gradient, and the kernel needs no derivative if only the input does.
    const Tensor plain = prims::detached(input);
    if (prims::offered(prims::Offer::kLinear, {plain, weight, bias})) {
      const auto rule = [](const Tensor& gradient, size_t, Span<Tensor> saved) {
        return matmul(gradient, saved[0]);
      };
      return prims::with_derivative(prims::fused::linear(plain, weight, bias), {input},
                                    {rule, {weight}});
    }
  }
  return composed_linear(input, weight, bias);
}

Tensor composed_linear(const Tensor& input, const Tensor& weight, const OptionalTensor& bias) {
  RL_CHECK(weight.dim() == 1 || weight.dim() == 2,
           "linear needs a weight of 1 or 2 dimensions, but got {}", describe(weight));
  const Tensor right = transpose(weight, 0, -1);
  return bias.defined() ? add_product(bias, input, right, 1, 1) : matmul(input, right);
}

void declare_matmul(Registry& registry) {
  registry.add("aten::linear(Tensor input, Tensor weight, Tensor? bias=None) -> Tensor", linear,
               kOut);
  registry.add("aten::matmul(Tensor self, Tensor other) -> Tensor", matmul, kOut);
  registry.add("aten::linalg_matmul(Tensor self, Tensor other) -> Tensor", matmul, kOut);
  registry.add("aten::mm(Tensor self, Tensor mat2) -> Tensor", mm, kKeepsRank | kOut);
  registry.add("aten::bmm(Tensor self, Tensor mat2) -> Tensor", bmm, kKeepsRank | kOut);
  registry.add("aten::mv(Tensor self, Tensor vec) -> Tensor", mv, kOut);
  registry.add("aten::dot(Tensor self, Tensor tensor) -> Tensor", dot, kOut);
  registry.add(
      "aten::vdot(Tensor self, Tensor other) -> Tensor",
      [](const Tensor& self, const Tensor& other) { return dot(prims::conjugated(self), other); },
      kOut);
  registry.add("aten::outer(Tensor self, Tensor vec2) -> Tensor", outer, kOut);
  registry.add("aten::ger(Tensor self, Tensor vec2) -> Tensor", outer, kOut);
  constexpr std::string_view kBlend =
      "aten::{0}(Tensor self, {1}, *, Scalar beta=1, Scalar alpha=1) -> Tensor";
  registry.add(kBlend, {"addmm", "Tensor mat1, Tensor mat2"}, addmm, kInPlace | kOut);
  registry.add(kBlend, {"addmv", "Tensor mat, Tensor vec"}, addmv, kInPlace | kOut);
  registry.add(kBlend, {"addr", "Tensor vec1, Tensor vec2"}, addr, kInPlace | kOut);
  registry.add(kBlend, {"baddbmm", "Tensor batch1, Tensor batch2"}, baddbmm, kInPlace | kOut);
  registry.add(kBlend, {"addbmm", "Tensor batch1, Tensor batch2"}, addbmm, kInPlace | kOut);
}

}  // namespace rl::ops
