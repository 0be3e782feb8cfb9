#pragma once

#include "formats/exported/method.h"

namespace rl::exported {

struct SaveRequest {
  const Package& package;
  /// One for each member.
  Span<std::unique_ptr<Method>> methods;
  Value module;
  std::map<std::string, std::string_view> extra_files;
  /// Where the tensors are said to be. Empty for where they are.
  std::optional<Device> device;
  /// Whether the devices that the graphs name go there too.
  bool moves_code;
};

/// Writes the layout that was read, which is the one that suits the schema of the graphs.
void write_package(const SaveRequest& request, formats::OutputFile& file);

}  // namespace rl::exported
