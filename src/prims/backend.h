#pragma once

#include "prims/expression/expression.h"
#include "prims/fused.h"
#include "prims/indexing.h"
#include "prims/random.h"
#include "prims/reduction.h"

namespace rl::prims {

namespace int8 {
class Kernels;
}

/// The kernels of one type of device. Each function is the primitive of the same name: its shape
/// rule has checked the inputs and allocated `result`, which has elements.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Zero if the machine lacks what the backend needs.
  virtual int device_count() { return 1; }
  /// Throws, saying why, if the device cannot be used.
  virtual void start(Device) {}
  /// Waits for the work that this thread has begun, and throws an error that it met. Only for a
  /// backend that has named itself in pending_work().
  virtual void finish() {}

  virtual Ref<Storage> allocate(size_t bytes, Device device) = 0;
  /// Between this backend's device and any other. The result is dense.
  virtual void transfer(const Tensor& source, const Tensor& result) = 0;
  /// The same, to the CPU. The result need not have its values before `complete_downloads`.
  virtual void start_download(const Tensor& source, const Tensor& result) {
    transfer(source, result);
  }
  virtual void complete_downloads() {}
  /// Draws from a counter-based generator, one counter each from `first` on. The CPU has the
  /// generator of prims/random.h instead.
  virtual void random_bits(Draw, uint64_t /*seed*/, uint64_t /*first*/, const Tensor& result) {
    fail("{} has no generator of its own", to_string(result.device()));
  }

  /// An expression that is just an input copies it, whatever its dtype.
  virtual void evaluate(const Expression& expression, Operands inputs, const Tensor& result) = 0;
  virtual void iota(const Tensor& result) = 0;
  virtual void concatenate(Operands parts, int64_t dim, const Tensor& result) = 0;
  /// Along the dimensions in which the sizes of `result` differ.
  virtual void reduce(Reduction reduction, const Tensor& input, const Tensor& result) = 0;
  virtual void arg_reduce(Reduction reduction, const Tensor& input, int64_t dim,
                          const Tensor& result) = 0;
  virtual void scan(Reduction reduction, const Tensor& input, int64_t dim,
                    const Tensor& result) = 0;
  virtual void argsort(const Tensor& input, int64_t dim, bool descending, const Tensor& result) = 0;
  virtual void gather(const Tensor& source, Span<Selector> selectors, NegativeIndices negatives,
                      const Tensor& result) = 0;
  virtual void scatter(const Tensor& destination, Span<Selector> selectors,
                       NegativeIndices negatives, const Tensor& values, Combine combine) = 0;
  virtual void nonzero(const Tensor& mask, const Tensor& result) = 0;
  virtual void matmul(const Tensor& left, const Tensor& right, const Tensor& result) = 0;

  /// Whether the backend has one of the fused kernels below.
  virtual bool offers(fused::Kernel kernel, DType dtype) const = 0;
  /// Whether convolutions are faster on images whose channels are innermost.
  virtual bool prefers_channels_last(DType) const { return true; }
  virtual void linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
                      const fused::Epilogue& epilogue, const Tensor& result) = 0;
  virtual void convolution(const Tensor& input, const Tensor& weight, const Tensor& bias,
                           const fused::Window& window, int64_t groups,
                           const fused::Epilogue& epilogue, const Tensor& result) = 0;
  virtual void pool(fused::Pooling pooling, const Tensor& input, const fused::Window& window,
                    const Tensor& result) = 0;
  virtual void softmax(const Tensor& input, bool logarithm, const Tensor& result) = 0;
  /// Over runs of `width` elements.
  virtual void layer_norm(const Tensor& input, int64_t width, const Tensor& weight,
                          const Tensor& bias, double epsilon, const Tensor& result) = 0;
  virtual void attention(const Tensor& query, const Tensor& key, const Tensor& value,
                         const Tensor& mask, double scale, fused::Masking masking,
                         const Tensor& result) = 0;
  /// `results` are the output, the last hidden state and the last cell state.
  virtual void lstm(const Tensor& input, Ints batch_sizes, const Tensor& hidden, const Tensor& cell,
                    const fused::LstmWeights& weights, bool reverse, const Tensor* results) = 0;

  /// Null if the backend has none.
  virtual int8::Kernels* int8_kernels() { return nullptr; }
};

void register_backend(DeviceType type, Backend& backend);
/// Asking for CUDA devices loads the driver, if there is one.
int device_count(DeviceType type);
/// Throws if there is none.
Backend& backend_for(Device device);

}  // namespace rl::prims
