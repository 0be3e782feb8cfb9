#pragma once

#include <nlohmann/json.hpp>

#include "cli/output.h"

namespace rushlight::cli {

using Json = nlohmann::ordered_json;

/// Bytes in a model's text that are not UTF-8 are replaced.
inline void print_json(const Json& value) {
  print("{}\n", value.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace rushlight::cli
