#include "formats/trace_file.h"

#include <nlohmann/json.hpp>

#include "formats/file.h"

namespace rl::formats {

void write_trace(const std::string& path, Span<TraceEvent> events) {
  using nlohmann::json;
  OutputFile file(path);
  file.write(R"({"displayTimeUnit": "ns", "traceEvents": [)");
  for (const TraceEvent& event : events) {
    const json entry = {{"name", event.name},
                        {"ph", "X"},
                        {"pid", 1},
                        {"tid", 1},
                        {"ts", event.start * 1e6},
                        {"dur", event.duration * 1e6},
                        {"args", {{"line", event.line}}}};
    file.write(&event == events.data() ? "\n" : ",\n");
    file.write(entry.dump(-1, ' ', false, json::error_handler_t::replace));
  }
  file.write("\n]}\n");
  file.commit();
}

}  // namespace rl::formats
