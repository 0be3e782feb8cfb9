#pragma once

#include <string>
#include <string_view>

#include "base/span.h"

namespace rl::formats {

struct TraceEvent {
  std::string_view name;
  std::string_view line;
  /// In seconds.
  double start;
  double duration;
};

/// Writes the JSON that Perfetto and chrome://tracing read.
void write_trace(const std::string& path, Span<TraceEvent> events);

}  // namespace rl::formats
