#pragma once

#include "base/error.h"
#include "base/ref.h"
#include "base/small_vector.h"
#include "tensor/dtype.h"
#include "tensor/storage.h"

namespace rl {

/// The values are the integers that stand for memory formats in TorchScript.
enum class MemoryFormat : uint8_t {
  kContiguous = 0,
  kPreserve = 1,
  kChannelsLast = 2,
  kChannelsLast3d = 3,
};

/// Changes of sign that a view applies to the elements in memory, as bits.
using Signs = uint8_t;
inline constexpr Signs kConjugated = 1;
inline constexpr Signs kNegated = 2;

/// What every handle of one tensor shares. Read it through Tensor.
struct TensorState final : RefCounted {
  DType dtype = kDefaultFloat;
  bool is_contiguous : 1 = true;
  bool requires_grad : 1 = false;
  /// A Python number in a tensor's place. It has the least say in type promotion.
  bool is_wrapped_number : 1 = false;
  /// Whether `history` also holds the gradient that a backward pass leaves.
  bool keeps_gradient : 1 = false;
  Signs signs : 2 = 0;
  Ref<Storage> storage;
  int64_t offset = 0;
  int64_t numel = 0;
  Dims sizes;
  Dims strides;
  /// For a view, the tensor that owns the storage. Never itself a view.
  Ref<TensorState> base;
  /// How the tensor was computed, where a gradient may be asked for.
  Ref<RefCounted> history;
  /// What the dtype and sizes leave unsaid: a quantized tensor's scales, a nested one's lengths.
  Ref<const RefCounted> encoding;
};

/// A handle on a strided view of a storage. Copies of a handle are the same tensor.
class Tensor {
 public:
  /// An undefined tensor, which also stands for an absent `Tensor?`.
  Tensor() = default;
  /// Throws unless every element lies inside `storage`.
  Tensor(Ref<Storage> storage, DType dtype, Ints sizes, Ints strides, int64_t offset = 0);
  explicit Tensor(Ref<TensorState> state) : state_(std::move(state)) {}

  bool defined() const { return static_cast<bool>(state_); }
  /// Python's `is`.
  bool is(const Tensor& other) const { return state_.get() == other.state_.get(); }
  TensorState& state() const { return *state_; }

  DType dtype() const { return state_->dtype; }
  Device device() const { return state_->storage->device(); }
  int64_t dim() const { return static_cast<int64_t>(state_->sizes.size()); }
  int64_t numel() const { return state_->numel; }
  Ints sizes() const { return state_->sizes; }
  /// In elements, and never negative.
  Ints strides() const { return state_->strides; }
  /// A negative `dim` counts from the end. Throws if it is out of range.
  int64_t size(int64_t dim) const { return state_->sizes[checked_dim(dim)]; }
  int64_t stride(int64_t dim) const { return state_->strides[checked_dim(dim)]; }
  int64_t offset() const { return state_->offset; }
  Storage& storage() const { return *state_->storage; }
  bool shares_storage(const Tensor& other) const { return &storage() == &other.storage(); }
  bool is_contiguous() const { return state_->is_contiguous; }
  bool is_contiguous(MemoryFormat format) const;
  bool requires_grad() const { return state_->requires_grad; }
  bool is_wrapped_number() const { return state_->is_wrapped_number; }
  Signs signs() const { return state_->signs; }

  /// False on `meta`, and for a tensor that only claims its device.
  bool has_data() const { return state_->storage->has_data(); }
  /// The first element. For backends, and for host tensors that the caller has just made.
  template <typename T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(storage().data() + offset() * item_size(dtype()));
  }

  /// Another tensor like this one, with no history, on a storage whose elements lie the same way.
  Tensor on_storage(Ref<Storage> storage, DType dtype) const;

  /// Changes what this tensor views, for every handle on it. Checked as the constructor is.
  void set_geometry(Ints sizes, Ints strides, int64_t offset) const;

 private:
  size_t checked_dim(int64_t dim) const {
    const auto index = static_cast<uint64_t>(dim < 0 ? dim + this->dim() : dim);
    if (index >= state_->sizes.size()) [[unlikely]] {
      fail_dim(dim);
    }
    return index;
  }
  [[noreturn]] void fail_dim(int64_t dim) const;

  Ref<TensorState> state_;
};

/// Tensors that a call borrows. `{a, b}` makes one without touching reference counts.
class Operand {
 public:
  Operand(const Tensor& tensor) : tensor_(&tensor) {}
  operator const Tensor&() const { return *tensor_; }
  const Tensor& operator*() const { return *tensor_; }
  const Tensor* operator->() const { return tensor_; }

 private:
  const Tensor* tensor_;
};
using Operands = Span<Operand>;

inline SmallVector<Operand, 8> operands_of(Span<Tensor> tensors) {
  SmallVector<Operand, 8> operands;
  for (const Tensor& tensor : tensors) operands.push_back(tensor);
  return operands;
}

/// "float32[2, 3]", and the device where it is not the CPU.
std::string describe(const Tensor& tensor);

}  // namespace rl
