#include "prims/memory.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/checked.h"
#include "base/text.h"
#include "prims/autograd/rules.h"
#include "prims/autograd/tape.h"
#include "prims/backend.h"
#include "prims/call_state.h"
#include "prims/expression/elementwise.h"
#include "prims/pending_work.h"
#include "prims/recorder.h"
#include "prims/signs.h"
#include "prims/transfer.h"
#include "tensor/geometry.h"
#include "tensor/quantizer.h"
#include "tensor/sparsity.h"

namespace rl::prims {
namespace {

Ref<TensorState> base_for_views_of(TensorState& source) {
  return source.base ? source.base : Ref<TensorState>(&source);
}

/// Whether the tensor is a few plain bytes of the host's, of which no plan, observer or tape has
/// to hear. To fill or copy those takes far less time than to compile the expression for it.
bool is_small_plain_block(const Tensor& tensor) {
  constexpr int64_t kMostElements = 4096;
  const CallState& state = call_state();
  return state.recorder == nullptr && state.observer == nullptr && tensor.is_contiguous() &&
         tensor.numel() > 0 && tensor.numel() <= kMostElements && tensor.device().is_cpu() &&
         tensor.has_data() && tensor.signs() == 0 && !tensor.state().encoding &&
         !requires_grad(tensor) && !pending_work().has_downloads;
}

size_t block_bytes(const Tensor& block) { return block.numel() * item_size(block.dtype()); }

std::byte* block_to_write(const Tensor& block) {
  prepare_to_write(block.storage());
  block.storage().note_write();
  return block.data();
}

class View final : public Primitive {
 public:
  View(DType dtype, Ints sizes, Ints strides, int64_t offset, Signs signs)
      : dtype_(dtype), signs_(signs), sizes_(sizes), strides_(strides), offset_(offset) {}

  Operation operation() const override { return op::Nothing{}; }
  Derivative derivative(Operands inputs, const Tensor& result) const override {
    return view_derivative(inputs[0], result);
  }
  Placement place(Operands inputs) const override { return {inputs[0]->device()}; }
  bool reads_elements() const override { return false; }
  void infer(Operands inputs, const Placement&, Tensor* results) const override {
    TensorState& source = inputs[0]->state();
    results[0] = Tensor(source.storage, dtype_, sizes_, strides_, offset_);
    results[0].state().signs = signs_;
    if (is_quantized(source.dtype)) [[unlikely]] {
      pass_quantizer(inputs[0], results[0],
                     sizes_ == Ints(source.sizes) && strides_ == Ints(source.strides) &&
                         offset_ == source.offset);
    }
    // With grad mode off, a view takes no part in the history of its source.
    if (requires_grad(inputs[0]) && !call_state().grad_enabled) return;
    results[0].state().base = base_for_views_of(source);
  }

 private:
  DType dtype_;
  Signs signs_;
  Ints sizes_;
  Ints strides_;
  int64_t offset_;
};

/// A new tensor that has no inputs.
class Create final : public Primitive {
 public:
  enum class Contents { kUninitialized, kIota };

  Create(Contents contents, Ints sizes, Ints strides, DType dtype, Device device)
      : contents_(contents), sizes_(sizes), strides_(strides), dtype_(dtype), device_(device) {}

  Operation operation() const override {
    return contents_ == Contents::kIota ? Operation(op::Iota{}) : op::Nothing{};
  }
  Placement place(Operands) const override { return Placement::on(device_); }
  void infer(Operands, const Placement& placement, Tensor* results) const override {
    results[0] = placement.allocate(sizes_, strides_, dtype_);
  }

 private:
  Contents contents_;
  Ints sizes_;
  Ints strides_;
  DType dtype_;
  Device device_;
};

class Concatenate final : public Primitive {
 public:
  Concatenate(int64_t dim, MemoryFormat format) : dim_(dim), format_(format) {}

  Operation operation() const override { return op::Concatenate{dim_}; }
  Derivative derivative(Operands inputs, const Tensor&) const override {
    return concatenate_derivative(inputs, dim_);
  }
  void infer(Operands parts, const Placement& placement, Tensor* results) const override {
    const Tensor& first = parts[0];
    Dims sizes(first.sizes());
    for (size_t i = 1; i < parts.size(); ++i) {
      const Ints other = parts[i]->sizes();
      RL_CHECK(other.size() == sizes.size() && other.first(dim_) == first.sizes().first(dim_) &&
                   other.drop_front(dim_ + 1) == first.sizes().drop_front(dim_ + 1),
               "sizes of tensors must match except in dimension {}, but got {} and {}", dim_,
               to_string(first.sizes()), to_string(other));
      RL_CHECK(parts[i]->dtype() == first.dtype(), "cannot join {} and {}", describe(first),
               describe(parts[i]));
      sizes[dim_] = checked_add(sizes[dim_], other[dim_]);
    }
    results[0] = placement.allocate(sizes, strides_for(sizes, format_), first.dtype());
  }

 private:
  int64_t dim_;
  MemoryFormat format_;
};

/// Copies a tensor to another device.
class DevicePut final : public Primitive {
 public:
  explicit DevicePut(const Placement& target) : target_(target) {}

  Operation operation() const override { return op::Transfer{}; }
  Derivative derivative(Operands inputs, const Tensor& result) const override;
  Placement place(Operands inputs) const override;
  void infer(Operands inputs, const Placement& placement, Tensor* results) const override;

 private:
  Placement target_;
};

}  // namespace

Placement DevicePut::place(Operands inputs) const {
  const Device source = inputs[0]->device();
  if (source.is_meta() && target_.backend != nullptr) {
    throw MissingData("copy out of a meta tensor", source);
  }
  return inputs[0]->has_data() ? target_ : Placement{target_.device};
}

void DevicePut::infer(Operands inputs, const Placement& placement, Tensor* results) const {
  results[0] = placement.allocate(inputs[0]->sizes(), strides_like(inputs[0]), inputs[0]->dtype());
  if (is_quantized(inputs[0]->dtype())) pass_quantizer(inputs[0], results[0], true);
}

Derivative DevicePut::derivative(Operands inputs, const Tensor&) const {
  return device_put_derivative(inputs[0]->device());
}

Tensor view(const Tensor& source, Ints sizes, Ints strides, int64_t offset) {
  return view_as(source, source.dtype(), sizes, strides, offset, source.signs());
}

Tensor view_as(const Tensor& source, DType dtype, Ints sizes, Ints strides, int64_t offset,
               Signs signs) {
  if (dtype != source.dtype()) note_storage_use();
  return dispatch(View(dtype, sizes, strides, offset, signs), {source});
}

Tensor view_of_repeats(const Tensor& source, FunctionRef<Tensor(const Tensor&)> take) {
  Tensor result = take(detached(source));
  const uint64_t bytes = checked_mul(source.numel(), item_size(source.dtype()));
  const Tensor dense(Storage::without_data(bytes, source.device()), source.dtype(), source.sizes(),
                     contiguous_strides(source.sizes()));
  result.state().base = base_for_views_of(source.state());
  set_history(result, make_step(view_derivative(dense, take(dense)), {source}));
  return result;
}

Tensor without_repeats(const Tensor& tensor) {
  return has_repeats_with_history(tensor) ? contiguous(tensor) : tensor;
}

Tensor empty(Ints sizes, DType dtype, Device device) {
  return empty_strided(sizes, contiguous_strides(sizes), dtype, device);
}

Tensor empty_strided(Ints sizes, Ints strides, DType dtype, Device device) {
  return dispatch(Create(Create::Contents::kUninitialized, sizes, strides, dtype, device), {});
}

Tensor full(Ints sizes, const Scalar& value, DType dtype, Device device) {
  Tensor result = empty(sizes, dtype, device);
  fill(result, value);
  return result;
}

Tensor nothing_from(Operands sources, Ints sizes, DType dtype) {
  Tensor zeros = Placement::of(sources).allocate(sizes, dtype);
  fill(zeros, 0);
  if (!is_floating(dtype) && !is_complex(dtype)) return zeros;
  PooledVector<std::optional<TensorForm>> forms;
  for (const Operand source : sources) {
    forms.push_back(source->defined() ? std::optional(TensorForm(source)) : std::nullopt);
  }
  return with_derivative(
      zeros, sources, {[forms](const Tensor& gradient, size_t input, Span<Tensor>) {
        const TensorForm& form = *forms[input];
        return device_put(nothing_from({gradient}, form.sizes, form.dtype), form.device);
      }});
}

Tensor iota(int64_t count, Device device) {
  return dispatch(Create(Create::Contents::kIota, {count}, {1}, DType::kInt64, device), {});
}

Tensor wrap_number(const Scalar& number) {
  Tensor result = Placement::on(kCpu).allocate({}, {}, number.dtype());
  number.store(number.dtype(), result.data());
  result.state().is_wrapped_number = true;
  return result;
}

Tensor from_ints(Ints values) {
  Tensor result = empty({static_cast<int64_t>(values.size())}, DType::kInt64, kCpu);
  std::copy(values.begin(), values.end(), result.data<int64_t>());
  return result;
}

void fill(const Tensor& destination, const Scalar& value) {
  if (is_expanded(destination)) {
    // Every copy of an element gets the same value, so writing one of them is well defined.
    Dims sizes(destination.sizes());
    for (size_t dim = 0; dim < sizes.size(); ++dim) {
      if (destination.strides()[dim] == 0) sizes[dim] = 1;
    }
    return fill(view(destination, sizes, destination.strides(), destination.offset()), value);
  }
  const bool is_zero = !value.is_complex() && std::bit_cast<uint64_t>(value.to_double()) == 0;
  if (is_zero && is_small_plain_block(destination)) {
    std::memset(block_to_write(destination), 0, block_bytes(destination));
    return;
  }
  Expression expression;
  expression.constant(value, destination.dtype());
  evaluate_into(destination, expression, {});
}

void copy_into(const Tensor& destination, const Tensor& source) {
  if (source.device() != destination.device()) {
    return copy_into(destination, device_put(source, destination.device()));
  }
  if (is_small_plain_block(source) && is_small_plain_block(destination) &&
      source.dtype() == destination.dtype() && source.sizes() == destination.sizes() &&
      !source.shares_storage(destination)) {
    // Two storages may still wrap the same memory.
    std::byte* const target = block_to_write(destination);
    std::memmove(target, source.data(), block_bytes(source));
    return;
  }
  Expression expression;
  expression.input(0, source.dtype()).to(destination.dtype());
  evaluate_into(destination, expression, {source});
  if (is_quantized(source.dtype())) [[unlikely]] {
    pass_quantizer(source, destination, source.sizes() == destination.sizes());
  }
}

Tensor copy(const Tensor& source, DType dtype, Ints strides) {
  Tensor result = empty_strided(source.sizes(), strides, dtype, source.device());
  copy_into(result, source);
  return result;
}

Tensor clone(const Tensor& source, MemoryFormat format) {
  return copy(source, source.dtype(), strides_like(source, format));
}

Tensor contiguous(const Tensor& source) {
  return source.is_contiguous() ? source : clone(source, MemoryFormat::kContiguous);
}

Tensor convert_element_type(const Tensor& source, DType dtype) {
  return source.dtype() == dtype ? source : copy(source, dtype, strides_like(source));
}

Tensor device_put(const Tensor& source, Device device) {
  if (source.device() == device) return source;
  const Placement target = Placement::on(device);
  return source.device() == target.device ? source : dispatch(DevicePut(target), {source});
}

Tensor concatenate(Operands parts, int64_t dim, MemoryFormat format) {
  RL_CHECK(!parts.empty(), "cannot join an empty list of tensors");
  RL_CHECK(parts[0]->dim() > 0, "cannot join tensors that have no dimensions");
  return dispatch(Concatenate(wrap_dim(dim, parts[0]->dim()), format), parts);
}

Tensor read_on_host(const Tensor& tensor, std::string_view purpose) {
  RL_CHECK(!is_sparse(tensor), "cannot {}: {} is sparse, so call to_dense() first", purpose,
           describe(tensor));
  if (!tensor.has_data()) throw MissingData(purpose, tensor.device());
  await_downloads({tensor});
  Tensor values = contiguous(resolved(device_put(tensor, kCpu)));
  settle(values);
  return values;
}

Scalar item(const Tensor& tensor) {
  RL_CHECK(tensor.numel() == 1, "a tensor with {} elements cannot be converted to a scalar",
           tensor.numel());
  if (is_small_plain_block(tensor)) return Scalar::load(tensor.dtype(), tensor.data());
  return Scalar::load(tensor.dtype(), read_on_host(tensor, "read an item").data());
}

PooledVector<int64_t> to_ints(const Tensor& tensor) {
  const Tensor values = convert_element_type(read_on_host(tensor, "read integers"), DType::kInt64);
  return {values.data<int64_t>(), values.data<int64_t>() + values.numel()};
}

}  // namespace rl::prims
