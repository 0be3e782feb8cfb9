#pragma once

#include "formats/file.h"
#include "tensor/tensor.h"

// Tensors as .npy and .safetensors hold them: their elements in row-major order.
namespace rl::formats {

/// Throws if the rank is past the limit, a size is negative or the product overflows.
uint64_t raw_size(DType dtype, Ints sizes);

/// Checks that the file holds the elements before any memory is taken for them.
Tensor read_raw(const InputFile& file, uint64_t offset, DType dtype, Ints sizes);

void write_raw(const Tensor& tensor, OutputFile& file);

}  // namespace rl::formats
