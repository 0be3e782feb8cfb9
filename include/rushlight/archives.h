#pragma once

#include "rushlight/tensor.h"

// The files of torch.jit.save, apart from any model.
namespace rushlight {

struct NamedTensor {
  std::string name;
  Tensor tensor;
  bool is_buffer = false;
};

/// Writes an archive whose module has only these parameters and buffers, as libtorch's
/// `torch::save` does. `Model::load` reads it. A failure leaves the file that was there.
RUSHLIGHT_API void save_tensors(Span<NamedTensor> tensors, const std::string& path);
RUSHLIGHT_API std::string save_tensors_bytes(Span<NamedTensor> tensors);

/// The names of an archive's records, such as "extra/config.json", without loading it.
RUSHLIGHT_API std::vector<std::string> record_names(const std::string& path);
RUSHLIGHT_API std::string read_record(const std::string& path, std::string_view name);

}  // namespace rushlight
