#include "media/codecs/text.h"
#include "media/notation/steps.h"
#include "rushlight/operators.h"

namespace rushlight::media {
namespace {

constexpr int64_t kUsualCount = 5;

/// A name, or a row of cells that ends in one.
Value label_of(const Value& entry) {
  return entry.is_sequence() && entry.size() > 0 ? entry.at(entry.size() - 1) : entry;
}

std::vector<Value> labels_in_lines(std::string_view text) {
  std::vector<Value> labels;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    check_utf8(line);
    if (!line.empty()) labels.emplace_back(std::string(line));
  }
  return labels;
}

/// From {"0": "tench", ...}, which a model's config.json has under "id2label".
std::vector<Value> labels_by_number(const Value& dict) {
  const std::vector<std::pair<Value, Value>> entries = dict.entries();
  for (const auto& [key, item] : entries) {
    if (key.as_string() == "id2label") return labels_by_number(item);
  }
  std::vector<Value> labels;
  for (size_t i = 0; i < entries.size(); ++i)
    labels.push_back(label_of(dict.at(std::to_string(i))));
  return labels;
}

std::vector<Value> labels_in(const Data& source) {
  if (source.form == Data::Form::kText && source.table.columns.empty()) {
    return labels_in_lines(source.value.as_string());
  }
  const Value listed = source.raw();
  if (listed.kind() == Value::Kind::kDict) return labels_by_number(listed);
  RL_CHECK(listed.is_sequence(), "the labels are a list, or a file's name without quotes, not {}",
           listed.type_name());
  std::vector<Value> labels = listed.items();
  for (Value& label : labels) label = label_of(label);
  return labels;
}

}  // namespace

Data top_step(const Data& data, const StepArguments& arguments) {
  const std::vector<Data> given = arguments.bind({"count", "labels"});
  const Tensor scores = plain_elements(data.tensor());
  const size_t rank = scores.sizes().size();
  RL_CHECK(rank == 1 || rank == 2, "it takes [classes] or [rows, classes], not {}",
           Value(scores).outline());
  const int64_t classes = scores.sizes().back();
  const bool has_labels = !given[1].value.is_none();
  const std::vector<Value> labels = has_labels ? labels_in(given[1]) : std::vector<Value>();
  RL_CHECK(!has_labels || std::cmp_equal(labels.size(), classes),
           "there are {} labels for {} classes", labels.size(), classes);
  const int64_t count =
      std::min(given[0].value.is_none() ? kUsualCount : given[0].value.as_int(), classes);

  const Value best = call_operator("aten::topk", {scores, count});
  const ElementTexts texts(best.at(0).as_tensor());
  const std::vector<int64_t> indices = best.at(1).as_tensor().to_vector<int64_t>();
  Counted<Value> records;
  for (int64_t i = 0; i < std::ssize(indices); ++i) {
    std::vector<std::pair<Value, Value>> fields;
    if (rank == 2) fields.emplace_back("row", i / count);
    fields.emplace_back("class", indices[i]);
    if (has_labels) fields.emplace_back("label", labels[indices[i]]);
    // By way of its text, so that a float32 does not grow digits that it never had.
    fields.emplace_back("score", Value::parse(texts[i]));
    records.push_back(Value::dict(fields));
  }
  return {Value::list(records)};
}

}  // namespace rushlight::media
