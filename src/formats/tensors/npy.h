#pragma once

#include "formats/file.h"
#include "tensor/tensor.h"

// NumPy's .npy files.
namespace rl::formats {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// A contiguous tensor, whatever the order of the file's dimensions and bytes.
Tensor read_npy(const InputFile& file);
void write_npy(const Tensor& tensor, OutputFile& file);

}  // namespace rl::formats
