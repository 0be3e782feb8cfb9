#pragma once

#include "prims/backend.h"

namespace rl::cpu {

/// Each method is defined in the file of its family.
class Backend final : public prims::Backend {
 public:
  Ref<Storage> allocate(size_t bytes, Device device) override;
  void transfer(const Tensor& source, const Tensor& result) override;
  void evaluate(const prims::Expression& expression, Operands inputs,
                const Tensor& result) override;
  void iota(const Tensor& result) override;
  void concatenate(Operands parts, int64_t dim, const Tensor& result) override;
  void reduce(prims::Reduction reduction, const Tensor& input, const Tensor& result) override;
  void arg_reduce(prims::Reduction reduction, const Tensor& input, int64_t dim,
                  const Tensor& result) override;
  void scan(prims::Reduction reduction, const Tensor& input, int64_t dim,
            const Tensor& result) override;
  void argsort(const Tensor& input, int64_t dim, bool descending, const Tensor& result) override;
  void gather(const Tensor& source, Span<prims::Selector> selectors,
              prims::NegativeIndices negatives, const Tensor& result) override;
  void scatter(const Tensor& destination, Span<prims::Selector> selectors,
               prims::NegativeIndices negatives, const Tensor& values,
               prims::Combine combine) override;
  void nonzero(const Tensor& mask, const Tensor& result) override;
  void matmul(const Tensor& left, const Tensor& right, const Tensor& result) override;

  bool offers(prims::fused::Kernel kernel, DType dtype) const override;
  void linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const prims::fused::Epilogue& epilogue, const Tensor& result) override;
  void convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                   const prims::fused::Window& window, int64_t groups,
                   const prims::fused::Epilogue& epilogue, const Tensor& result) override;
  void pool(prims::fused::Pooling pooling, const Tensor& input, const prims::fused::Window& window,
            const Tensor& result) override;
  void softmax(const Tensor& input, bool logarithm, const Tensor& result) override;
  void layer_norm(const Tensor& input, int64_t width, const Tensor& weight, const Tensor& bias,
                  double epsilon, const Tensor& result) override;
  void attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 double scale, prims::fused::Masking masking, const Tensor& result) override;
  void lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
            const prims::fused::LstmWeights& weights, bool reverse, const Tensor* results) override;
  prims::int8::Kernels* int8_kernels() override;
};

}  // namespace rl::cpu
