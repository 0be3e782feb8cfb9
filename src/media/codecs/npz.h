#pragma once

#include "formats/zip/zip_reader.h"
#include "media/tensors.h"

// NumPy's zip files of arrays.
namespace rushlight::media {

/// A dict of tensors, in the order that they were saved.
Value read_npz(const rl::formats::ZipReader& zip);
/// Names its arrays as a .safetensors file does.
void write_npz(const Value& value, rl::formats::OutputFile& file);

}  // namespace rushlight::media
