#pragma once

#include <string>

#include "formats/identify.h"
#include "formats/tensors/safetensors.h"
#include "values/value.h"

// A model's inputs and results as files.
namespace rl::formats {

/// Reads a .npy file, a torch.save file or a .safetensors file of one tensor, whatever its name.
Value read_value(const IdentifiedFile& input);
Value read_value_file(const std::string& path);
Value read_value_bytes(const void* data, size_t size);

/// A tensor, or the tensors of a flat container under their keys, fields or positions. An error
/// names the kind of file by its `extension`.
std::vector<NamedTensor> named_tensors(const Value& value, std::string_view extension);

/// Writes the format that `value_format_of` gives. A failure leaves the file that was there.
void write_value_file(const Value& value, const std::string& path);

}  // namespace rl::formats
