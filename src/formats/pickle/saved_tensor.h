#pragma once

#include <optional>
#include <string_view>

#include "base/function_ref.h"
#include "formats/pickle/pickle_parser.h"
#include "tensor/tensor.h"

// How tensors and their storages are pickled.
namespace rl::formats {

/// What a pickle says of a storage, whose bytes lie outside it.
struct SavedStorage {
  static SavedStorage from(const pickle::Item& persistent_id);

  std::string_view key;
  DType dtype;
  Device device;
  uint64_t bytes;
};

/// Gives the storage in host memory, and the same one whenever the key is the same.
using StorageSource = FunctionRef<Ref<Storage>(const SavedStorage&)>;

/// The result of one of PyTorch's functions that rebuild tensors. Undefined if `function` is none.
Tensor rebuild_tensor(std::string_view function, const pickle::Item& arguments,
                      StorageSource storages);

/// For a global such as "torch.float32".
std::optional<DType> dtype_of_global(std::string_view global);

/// "FloatStorage". Empty if the dtype has no such class.
std::string storage_class(DType dtype);

}  // namespace rl::formats
