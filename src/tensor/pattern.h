#pragma once

#include <vector>

#include "tensor/sparsity.h"

// A sparse tensor has the storage, offset and strides of its values, and a pattern for an encoding.
// So it is frozen, cloned, moved and converted as any other is. Its sizes are the whole tensor's,
// and nothing may address its storage by them.
namespace rl {

/// The values are the integers that stand for these layouts in TorchScript.
enum class SparseLayout : uint8_t { kCoo = 1, kCsr = 2, kCsc = 4 };

/// Throws if `code` is none of them.
SparseLayout sparse_layout_from_code(int64_t code);
/// PyTorch's name, without "torch.": "sparse_coo".
std::string_view to_string(SparseLayout layout);

/// The indices, or the compressed and the plain ones.
using IndexTensors = SmallVector<Tensor, 2>;

/// Where the entries of a sparse tensor lie. It never changes, is in range, and stays on the host
/// whatever the device, so a plan that depends on it need only know that it is the same one.
class Pattern final : public RefCounted {
 public:
  struct Form {
    SparseLayout layout = SparseLayout::kCoo;
    /// What the program is told. Only sums may depend on it, since the program can claim it.
    bool is_coalesced = false;
    DType index_dtype = DType::kInt64;
  };

  /// The program's own index tensors for the one sparse tensor that has these values.
  struct Sharing {
    Ref<Storage> values;
    IndexTensors indices;
    uint64_t writes = 0;
  };

  /// Takes `coordinates` from `new_positions`, with a row for each of `extents`. A compressed
  /// layout has them too, in its order.
  Pattern(Form form, Ints extents, Tensor coordinates);
  ~Pattern() override;

  int64_t rank() const { return coordinates.size(0); }
  int64_t count() const { return coordinates.size(1); }
  bool is_compressed() const { return form.layout != SparseLayout::kCoo; }
  int64_t compressed_dim() const { return form.layout == SparseLayout::kCsc ? 1 : 0; }

  Ints along(int64_t dim) const;
  /// The same as a tensor.
  Tensor row(int64_t dim) const;
  /// For each position along `dim` and for its end, how many entries lie before it.
  Tensor offsets(int64_t dim) const;
  /// They must not be written.
  IndexTensors index_tensors() const;

  const Form form;
  const Dims extents;
  const Tensor coordinates;
  /// It was built in a call from indices that are not constants, so the next call will have
  /// another. Only its maker may set this.
  mutable bool is_fleeting = false;
  /// For tensor/shared_indices.h alone.
  mutable std::vector<Sharing> sharings;
};

/// An int64 host tensor for the caller to fill at once. To a plan it is then a constant.
Tensor new_positions(Ints sizes);

/// Throws unless the tensor is sparse.
const Pattern& pattern_of(const Tensor& sparse);
/// The same memory as a dense tensor with a row for each entry, and with no history.
Tensor stored_values(const Tensor& sparse);
/// The reverse. Throws if there is not a row for each entry.
Tensor with_pattern(const Tensor& values, const Pattern& pattern);
/// A sparse tensor from what its state holds.
Tensor sparse_on(Ref<Storage> storage, DType dtype, Ints sizes, Ints strides, int64_t offset,
                 const Pattern& pattern);

}  // namespace rl
