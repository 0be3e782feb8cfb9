#include <nlohmann/json.hpp>

#include "targets.h"

namespace rushlight::fuzz {
namespace {

using Json = nlohmann::ordered_json;

struct Part {
  Json* value;
  /// Of the member that it is or that it is an item of.
  std::string_view key;
};

void collect(Json& value, std::string_view key, std::vector<Part>& parts) {
  parts.push_back({&value, key});
  if (!value.is_structured()) return;
  for (auto item = value.begin(); item != value.end(); ++item) {
    collect(*item, value.is_object() ? std::string_view(item.key()) : key, parts);
  }
}

}  // namespace

std::string grafted(std::string_view records, std::mt19937& random) {
  constexpr std::string_view kGraph = "model.json\n";
  const size_t name = records.rfind(kGraph);
  if (name == records.npos) return {};
  const size_t start = name + kGraph.size();
  Json graph = Json::parse(records.substr(start), nullptr, false);
  if (graph.is_discarded()) return {};
  std::vector<Part> parts;
  collect(graph, "", parts);
  const Part chosen = parts[random() % parts.size()];
  Json& value = *chosen.value;
  if (value.is_array() && !value.empty() && random() % 2 == 0) {
    value.erase(random() % value.size());
  } else if (value.is_number() && random() % 2 == 0) {
    constexpr int64_t kExtremes[] = {0, 1, -1, 2, 64, 65, INT32_MAX, INT64_MAX, INT64_MIN};
    value = kExtremes[random() % std::size(kExtremes)];
  } else {
    std::erase_if(parts, [&](const Part& each) {
      return each.key != chosen.key || each.value->type() != value.type();
    });
    value = Json(*parts[random() % parts.size()].value);
  }
  return std::string(records.substr(0, start)) +
         graph.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace rushlight::fuzz
