#include "tensor/tensor.h"

#include "base/checked.h"
#include "base/limits.h"
#include "base/text.h"
#include "tensor/geometry.h"
#include "tensor/pattern.h"

namespace rl {
namespace {

void assign_geometry(TensorState& state, Ints sizes, Ints strides, int64_t offset) {
  const size_t rank = sizes.size();
  RL_CHECK(rank <= kMaxRank, "a tensor of rank {} is past the limit of {} dimensions", rank,
           kMaxRank);
  RL_CHECK(rank == strides.size(), "sizes {} and strides {} differ in length", to_string(sizes),
           to_string(strides));
  int64_t numel = 1;
  int64_t last = offset;
  int64_t signs = offset;
  bool contiguous = true;
  bool empty = false;
  bool overflow = false;
  for (size_t i = rank; i-- > 0;) {
    signs |= sizes[i] | strides[i];
    if (sizes[i] <= 1) {
      empty |= sizes[i] == 0;
      continue;
    }
    contiguous &= strides[i] == numel;
    int64_t reach = 0;
    overflow |= __builtin_mul_overflow(numel, sizes[i], &numel);
    overflow |= __builtin_mul_overflow(sizes[i] - 1, strides[i], &reach);
    overflow |= __builtin_add_overflow(last, reach, &last);
  }
  RL_CHECK(signs >= 0, "a tensor cannot have negative sizes {}, strides {} or storage offset {}",
           to_string(sizes), to_string(strides), offset);
  int64_t last_byte = 0;
  overflow |= __builtin_mul_overflow(last, item_size(state.dtype), &last_byte);
  RL_CHECK(!overflow, "sizes {} with strides {} and storage offset {} overflow 64 bits",
           to_string(sizes), to_string(strides), offset);
  RL_CHECK(empty || last_byte + item_size(state.dtype) <= state.storage->bytes(),
           "sizes {}, strides {} and storage offset {} are out of bounds for a storage of {} bytes",
           to_string(sizes), to_string(strides), offset, state.storage->bytes());

  state.sizes.clear();
  state.sizes.append(sizes);
  state.strides.clear();
  state.strides.append(strides);
  state.offset = offset;
  state.numel = empty ? 0 : numel;
  state.is_contiguous = contiguous || empty;
}

}  // namespace

Tensor::Tensor(Ref<Storage> storage, DType dtype, Ints sizes, Ints strides, int64_t offset)
    : state_(Ref<TensorState>::adopt(new TensorState)) {
  state_->storage = std::move(storage);
  state_->dtype = dtype;
  assign_geometry(*state_, sizes, strides, offset);
}

Tensor Tensor::on_storage(Ref<Storage> storage, DType dtype) const {
  if (is_sparse(*this)) [[unlikely]] {
    return sparse_on(std::move(storage), dtype, sizes(), strides(), offset(), pattern_of(*this));
  }
  Tensor copy(std::move(storage), dtype, sizes(), strides(), offset());
  copy.state_->is_wrapped_number = is_wrapped_number();
  copy.state_->signs = signs();
  copy.state_->encoding = state_->encoding;
  return copy;
}

void Tensor::set_geometry(Ints sizes, Ints strides, int64_t offset) const {
  check_not_sparse(*this, "a change of strides");
  // The arguments may point into the vectors that they replace.
  assign_geometry(*state_, Dims(sizes), Dims(strides), offset);
  storage().note_write();
}

bool Tensor::is_contiguous(MemoryFormat format) const {
  if (format == MemoryFormat::kContiguous || format == MemoryFormat::kPreserve) {
    return is_contiguous();
  }
  return !is_sparse(*this) && dim() == (format == MemoryFormat::kChannelsLast ? 4 : 5) &&
         is_channels_last(*this);
}

void Tensor::fail_dim(int64_t dim) const {
  RL_CHECK(this->dim() > 0, "dimension {} is out of range for a tensor with no dimensions", dim);
  fail_dim_range(dim, this->dim());
}

std::string describe(const Tensor& tensor) {
  std::string text = fmt::format("{}{}", to_string(tensor.dtype()), to_string(tensor.sizes()));
  if (is_sparse(tensor))
    text = fmt::format("{} {}", to_string(pattern_of(tensor).form.layout), text);
  return tensor.device().is_cpu() ? text : text + " on " + to_string(tensor.device());
}

}  // namespace rl
