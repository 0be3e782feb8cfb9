#pragma once

#include "formats/file.h"
#include "media/tensors.h"

namespace rushlight::media {

/// As lists, dicts, numbers, strings and None.
Value read_json(std::string text);
void write_json(const Value& value, rl::formats::OutputFile& file);

}  // namespace rushlight::media
