#pragma once

#include <string>

#include "rushlight/value.h"

// A result as a file, in the format that its name says.
namespace rushlight::media {

/// Throws, as `write_result` would, if the name is that of a format that is not written.
void check_result_name(const std::string& path);
bool names_sound(const std::string& path);

/// A failure leaves the file that was there. Only a sound needs the `rate`.
void write_result(const Value& result, const std::string& path, int64_t rate);
std::string json_text(const Value& result);

}  // namespace rushlight::media
