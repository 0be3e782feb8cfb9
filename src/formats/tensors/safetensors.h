#pragma once

#include <string>
#include <vector>

#include "formats/file.h"
#include "tensor/tensor.h"

namespace rl::formats {

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

/// The format has no magic number: it starts with a length, and then a JSON object.
bool is_safetensors(std::string_view head);
/// Sorted by name.
std::vector<NamedTensor> read_safetensors(const InputFile& file);
void write_safetensors(std::vector<NamedTensor> tensors, OutputFile& file);

}  // namespace rl::formats
