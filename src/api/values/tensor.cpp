#include "rushlight/tensor.h"

#include <cstring>

#include "api/boundary.h"
#include "backends/cuda/host_streams.h"
#include "ops/aten/devices.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"
#include "prims/signs.h"
#include "prims/transfer.h"
#include "tensor/geometry.h"
#include "tensor/shared_indices.h"

namespace rushlight {

using detail::Access;
using detail::guarded;

namespace {

/// Gives a conjugated or negated view memory of its own, in which its values lie as they are read.
void apply_signs(const rl::Tensor& tensor) {
  const int64_t extent = rl::storage_extent(tensor.sizes(), tensor.strides());
  const rl::Tensor values = rl::prims::resolved(
      rl::prims::view(rl::prims::detached(tensor), {extent}, {1}, tensor.offset()));
  rl::prims::history_of(tensor);
  rl::TensorState& state = tensor.state();
  state.storage = values.state().storage;
  state.offset = 0;
  state.signs = 0;
  state.base = nullptr;
}

}  // namespace

std::string_view to_string(DType dtype) {
  return guarded([&] { return rl::to_string(Access::unwrap(dtype)); });
}

size_t item_size(DType dtype) {
  return guarded([&] { return rl::item_size(Access::unwrap(dtype)); });
}

DType Tensor::dtype() const { return static_cast<DType>(Access::unwrap(*this).dtype()); }

Device Tensor::device() const { return Access::wrap(Access::unwrap(*this).device()); }

Span<int64_t> Tensor::sizes() const {
  const rl::Ints sizes = Access::unwrap(*this).sizes();
  return {sizes.data(), sizes.size()};
}

Span<int64_t> Tensor::strides() const {
  const rl::Ints strides = Access::unwrap(*this).strides();
  return {strides.data(), strides.size()};
}

int64_t Tensor::numel() const { return Access::unwrap(*this).numel(); }

bool Tensor::is_contiguous() const { return Access::unwrap(*this).is_contiguous(); }

const void* Tensor::identity() const { return &Access::unwrap(*this).state(); }

const Tensor& Tensor::expect(DType wanted) const {
  if (dtype() == wanted) return *this;
  throw Error(fmt::format("the tensor holds {}, not {}", to_string(dtype()), to_string(wanted)));
}

bool Tensor::shares_storage(const Tensor& other) const {
  return Access::unwrap(*this).shares_storage(Access::unwrap(other));
}

const void* Tensor::data() const {
  const rl::Tensor& tensor = Access::unwrap(*this);
  if (!tensor.has_data()) throw Error(fmt::format("{} has no data", rl::describe(tensor)));
  if (rl::is_sparse(tensor))
    guarded([&] { rl::check_not_sparse(tensor, "a pointer to elements"); });
  if (tensor.signs() != 0) guarded([&] { apply_signs(tensor); });
  if (tensor.device().is_cuda()) guarded([&] { rl::cuda::note_host_use(tensor.storage()); });
  return tensor.data();
}

void* Tensor::mutable_data() const {
  const rl::Tensor& tensor = Access::unwrap(*this);
  if (tensor.storage().is_exposed() && tensor.has_data() && tensor.signs() == 0 &&
      !rl::is_sparse(tensor) && tensor.device().is_cpu())
    return tensor.data();
  data();
  if (tensor.storage().origin() != nullptr) {
    guarded([&] { rl::prims::prepare_to_write(tensor.storage()); });
    // It now has other memory.
    data();
  }
  tensor.storage().expose();
  return tensor.data();
}

void Tensor::read(void* destination, size_t bytes) const {
  guarded([&] {
    const rl::Tensor& tensor = Access::unwrap(*this);
    const size_t size = rl::item_size(tensor.dtype());
    RL_CHECK(bytes % size == 0 && bytes / size == static_cast<uint64_t>(tensor.numel()),
             "the elements of {} do not take {} bytes", rl::describe(tensor), bytes);
    if (bytes == 0) return;
    RL_CHECK(destination != nullptr, "the memory to read into is a null pointer");
    const rl::Tensor on_host = rl::prims::read_on_host(rl::prims::detached(tensor), "read it");
    std::memmove(destination, on_host.data(), bytes);
  });
}

Value Tensor::item() const {
  return guarded([&] {
    const rl::Tensor& tensor = Access::unwrap(*this);
    RL_CHECK(tensor.numel() == 1, "item needs one element, but {} has {}", rl::describe(tensor),
             tensor.numel());
    return Access::wrap(rl::prims::item(tensor));
  });
}

Tensor Tensor::to(std::optional<Device> device, std::optional<DType> dtype, bool copy) const {
  const bool stays = !device || (*device == Device() && this->device() == Device());
  if (stays && !copy && dtype.value_or(this->dtype()) == this->dtype()) return *this;
  return guarded([&] {
    return Access::wrap_tensor(rl::ops::to(
        Access::unwrap(*this), device ? std::optional(Access::unwrap(*device)) : std::nullopt,
        dtype ? std::optional(Access::unwrap(*dtype)) : std::nullopt, copy));
  });
}

Tensor Tensor::contiguous() const {
  if (is_contiguous()) return *this;
  return guarded([&] { return Access::wrap_tensor(rl::prims::contiguous(Access::unwrap(*this))); });
}

Tensor DeepCopier::copy(const Tensor& tensor) {
  return guarded([&] {
    const rl::Tensor& original = Access::unwrap(tensor);
    rl::check_indices_intact(original);
    const rl::Storage& storage = original.storage();
    if (!blocks_.contains(&storage)) {
      const Tensor bytes =
          Access::wrap_tensor(rl::Tensor(original.state().storage, rl::DType::kUInt8,
                                         {static_cast<int64_t>(storage.bytes())}, {1}));
      blocks_.try_emplace(&storage, bytes, bytes.clone());
    }
    const rl::Tensor& block = Access::unwrap(blocks_.at(&storage).second);
    return Access::wrap_tensor(original.on_storage(block.state().storage, original.dtype()));
  });
}

}  // namespace rushlight
