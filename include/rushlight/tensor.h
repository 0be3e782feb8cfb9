#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "rushlight/value.h"

namespace rushlight {

struct WrapOptions {
  /// In elements, and not negative. Empty for row-major order.
  std::vector<int64_t> strides = {};
  /// Where the memory is.
  Device device = {};
  /// Kept for as long as any tensor uses the memory, and then dropped, on any thread. Without it,
  /// the memory must outlive those tensors, and a model may keep an argument as its state.
  std::shared_ptr<const void> owner = nullptr;
};

/// A handle: its copies are the same tensor.
class RUSHLIGHT_API Tensor {
 public:
  /// A tensor on the host's own memory, which a model may read and write. Nothing is copied. For
  /// memory on a GPU, this waits for the work that the process has begun there, unless the
  /// thread has named its stream.
  static Tensor wrap(void* data, DType dtype, Span<int64_t> sizes, WrapOptions options = {});
  template <typename T>
  static Tensor wrap(T* data, Span<int64_t> sizes, WrapOptions options = {}) {
    return wrap(data, dtype_of<T>(), sizes, std::move(options));
  }
  /// A CPU tensor with its own copy of elements that lie in row-major order.
  static Tensor copy_of(const void* data, DType dtype, Span<int64_t> sizes);
  template <typename T>
  static Tensor copy_of(const T* data, Span<int64_t> sizes) {
    return copy_of(data, dtype_of<T>(), sizes);
  }
  static Tensor zeros(DType dtype, Span<int64_t> sizes, Device device = {});
  /// On the CPU. Floats are standard normal, uint8 takes any value, and other integers are 0 or 1,
  /// which suits masks and indices alike. A seed always gives the same values.
  static Tensor random(DType dtype, Span<int64_t> sizes, uint64_t seed = 0);
  /// A tensor on `meta`, which takes no memory.
  static Tensor without_data(DType dtype, Span<int64_t> sizes);

  DType dtype() const;
  Device device() const;
  Span<int64_t> sizes() const;
  /// In elements.
  Span<int64_t> strides() const;
  int64_t numel() const;
  bool is_contiguous() const;
  /// Equal for the handles of one tensor, as Python's `id` is.
  const void* identity() const;
  bool is(const Tensor& other) const { return identity() == other.identity(); }
  /// Whether they are on one block of memory, as a tensor and its views are.
  bool shares_storage(const Tensor& other) const;

  /// The first element, on the tensor's device. The others lie as `strides` says.
  const void* data() const;
  /// The same, to write to. A weight that has given this out is no longer packed or folded.
  void* mutable_data() const;
  /// These throw unless the elements are `T`.
  template <typename T>
  const T* data() const {
    return static_cast<const T*>(expect(dtype_of<T>()).data());
  }
  template <typename T>
  T* mutable_data() const {
    return static_cast<T*>(expect(dtype_of<T>()).mutable_data());
  }
  /// Copies the elements to the host in row-major order, from any device. `bytes` must be their
  /// size.
  void read(void* destination, size_t bytes) const;
  /// The same, converted to `T`.
  template <typename T>
  std::vector<T> to_vector() const {
    const Tensor converted = detach().to(dtype_of<T>());
    std::vector<T> elements(static_cast<size_t>(numel()));
    converted.read(elements.data(), elements.size() * sizeof(T));
    return elements;
  }
  /// The only element, as a bool, an int, a float or a complex.
  Value item() const;

  // As in script, these give this very tensor when nothing changes and `copy` is false.
  Tensor to(std::optional<Device> device, std::optional<DType> dtype = {}, bool copy = false) const;
  Tensor to(DType dtype) const { return to({}, dtype); }
  Tensor cpu() const { return to(Device()); }
  Tensor cuda() const { return to(Device("cuda")); }
  Tensor contiguous() const;
  Tensor clone() const { return to({}, {}, true); }

  bool requires_grad() const;
  /// Returns this tensor. What is computed from it then remembers how.
  Tensor set_requires_grad(bool wanted = true) const;
  /// The same memory, with no history.
  Tensor detach() const;
  /// Adds to the `grad` of each tensor that asked for one. `gradient` may be left out if this
  /// tensor has one element.
  void backward(const std::optional<Tensor>& gradient = {}, bool retain_graph = false,
                bool create_graph = false) const;
  std::optional<Tensor> grad() const;
  /// Replaces it, or with nothing clears it.
  void set_grad(const std::optional<Tensor>& gradient) const;

 private:
  friend Value;
  friend detail::Access;
  explicit Tensor(Value value) : value_(std::move(value)) {}
  const Tensor& expect(DType wanted) const;

  Value value_;
};

/// Copies tensors with all of the memory that they lie in, and without their history. The copies
/// have the same strides, and share memory with each other as the originals do.
class RUSHLIGHT_API DeepCopier {
 public:
  Tensor copy(const Tensor& tensor);

 private:
  /// The bytes of each block, and their copy.
  std::map<const void*, std::pair<Tensor, Tensor>> blocks_;
};

struct GradientOptions {
  /// A weight for each element of each output. Without them, the outputs are summed.
  std::vector<Tensor> output_gradients = {};
  /// Keeps the history for another pass.
  bool retain_graph = false;
  /// Gives the gradients a history of their own, for higher derivatives.
  bool create_graph = false;
};

/// The gradient of the outputs with respect to each input, which must have required one when they
/// were computed. It is zero for an input that they do not depend on.
RUSHLIGHT_API std::vector<Tensor> gradients(Span<Tensor> outputs, Span<Tensor> inputs,
                                            const GradientOptions& options = {});

}  // namespace rushlight
