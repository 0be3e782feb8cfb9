#pragma once

#include "prims/backend.h"

namespace rl::cuda {

struct Sorted {
  Tensor keys;
  /// Where in its row each key was.
  Tensor positions;
};

/// Each family of kernels has a file of its own.
class Backend final : public prims::Backend {
 public:
  int device_count() override;
  void start(Device device) override;
  void finish() override;
  Ref<Storage> allocate(size_t bytes, Device device) override;
  void run(const prims::Operation& operation, Operands inputs, Span<Tensor> results) override;
  prims::Sequence* make_sequence(Device device, Region& region) override;
  void start_download(const Tensor& source, const Tensor& result) override;
  void complete_downloads() override;
  void random_bits(prims::Draw draw, uint64_t seed, uint64_t first, const Tensor& result) override;
  bool offers(prims::Offer kernel, DType dtype) const override;
  bool prefers_channels_last(DType dtype, Ints sizes) const override;

 private:
  void transfer(const Tensor& source, const Tensor& result);

  void iota(const Tensor& result);
  void concatenate(Operands parts, int64_t dim, const Tensor& result);
  void reduce(prims::Reduction reduction, const Tensor& input, const Tensor& result);
  void arg_reduce(prims::Reduction reduction, const Tensor& input, int64_t dim,
                  const Tensor& result);
  void scan(prims::Reduction reduction, const Tensor& input, int64_t dim, const Tensor& result);
  void argsort(const Tensor& input, int64_t dim, bool descending, const Tensor& result);
  /// Sorts each run of `length` elements of a dense tensor, stably. The results are vectors. Long
  /// runs of integers are ordered by no more bytes than hold their lowest `most_bits`.
  Sorted sort_rows(const Tensor& keys, int64_t length, bool descending, int64_t most_bits = 64);
  void search(const Tensor& sorted, const Tensor& values, bool right, const Tensor& result);
  void suppress(const Tensor& boxes, double threshold, const Tensor& result);
  void align_regions(const prims::op::AlignRegions& pooling, const Tensor& images,
                     const Tensor& regions, const Tensor& result);
  void fourier(const prims::op::Fourier& transform, const Tensor& input, const Tensor& result);
  void decompose(const prims::op::Decompose& operation, Operands inputs, Span<Tensor> results);
  void gather(const Tensor& source, Span<prims::Selector> selectors,
              prims::NegativeIndices negatives, const Tensor& result);
  void scatter(const Tensor& destination, Span<prims::Selector> selectors,
               prims::NegativeIndices negatives, const Tensor& values, prims::Combine combine);
  void nonzero(const Tensor& mask, const Tensor& result);
  void matmul(const Tensor& left, const Tensor& right, const Tensor& result);

  void linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
              const prims::fused::Epilogue& epilogue, const Tensor& result);
  void convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                   const prims::fused::Window& window, int64_t groups,
                   const prims::fused::Epilogue& epilogue, const Tensor& result);
  void pool(prims::fused::Pooling pooling, const Tensor& input, const prims::fused::Window& window,
            const Tensor& result);
  void softmax(const Tensor& input, bool logarithm, const Tensor& result);
  void layer_norm(const Tensor& input, int64_t width, const Tensor& weight, const Tensor& bias,
                  double epsilon, const Tensor& result);
  void attention(const Tensor& query, const Tensor& key, const Tensor& value, const Tensor& mask,
                 double scale, prims::fused::Masking masking, const Tensor& result);
  void lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
            const prims::fused::LstmWeights& weights, bool reverse, const Tensor* results);
};

}  // namespace rl::cuda
