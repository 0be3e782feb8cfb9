#include "media/notation/steps.h"

#include <fmt/format.h>

#include <algorithm>

#include "rushlight/operators.h"

namespace rushlight::media {
namespace {

template <int64_t kChannels>
Data channels_step(const Data& data, const StepArguments& arguments) {
  arguments.bind({});
  RL_CHECK(data.form == Data::Form::kPicture, "it must follow the file of a picture");
  Data picture = data;
  picture.channels = kChannels;
  picture.value = picture_levels(picture);
  return picture;
}

Data raw_step(const Data& data, const StepArguments& arguments) {
  arguments.bind({});
  return {.value = data.raw(), .rate = data.rate};
}

Data batch_step(const Data& data, const StepArguments& arguments) {
  arguments.bind({});
  const Value value = data.finished();
  if (value.is_sequence()) return {.value = aten("stack", {value}), .rate = data.rate};
  if (value.kind() != Value::Kind::kDict) {
    return {.value = aten("unsqueeze", {value.as_tensor(), 0}), .rate = data.rate};
  }
  std::vector<std::pair<Value, Value>> entries = value.entries();
  for (auto& [key, item] : entries) {
    if (item.is_tensor()) item = aten("unsqueeze", {item, 0});
  }
  return {Value::dict(entries)};
}

Data as_table(const Data& data) {
  RL_CHECK(data.form == Data::Form::kText, "it must follow the file of a table");
  return data;
}

Data columns_step(const Data& data, const StepArguments& arguments) {
  RL_CHECK(!arguments.all.empty() && arguments.keywords.empty(),
           "it takes the names or the positions of columns");
  Data chosen = as_table(data);
  chosen.table.columns = arguments.positional();
  return chosen;
}

Data csv_step(const Data& data, const StepArguments& arguments) {
  const std::vector<Data> given = arguments.bind({"separator", "decimal", "header", "missing"});
  const auto mark = [](const Value& text, std::string_view allowed) {
    const std::string& chosen = text.as_string();
    RL_CHECK(chosen.size() == 1 && allowed.find(chosen) != allowed.npos,
             "'{}' is not one of the marks '{}'", chosen, allowed);
    return chosen[0];
  };
  Data settled = as_table(data);
  CsvOptions& options = settled.table;
  if (!given[0].value.is_none()) options.separator = mark(given[0].value, ",;|:\t ");
  if (!given[1].value.is_none()) options.decimal = mark(given[1].value, ".,");
  if (!given[2].value.is_none()) options.header = given[2].value.as_bool();
  if (!given[3].value.is_none()) {
    options.missing = given[3].finished(DType::kFloat64).as_tensor().item().as_float();
  }
  return settled;
}

struct NamedStep {
  std::string_view name;
  Data (*run)(const Data& data, const StepArguments& arguments);
  /// Whether a list of files takes it one by one.
  bool is_for_each = true;
};

constexpr NamedStep kNamedSteps[] = {
    {"resize", resize_step},     {"crop", crop_step},        {"normalize", normalize_step},
    {"gray", channels_step<1>},  {"rgba", channels_step<4>}, {"mono", mono_step},
    {"resample", resample_step}, {"rate", rate_step},        {"columns", columns_step},
    {"csv", csv_step},           {"raw", raw_step},          {"batch", batch_step, false},
    {"top", top_step, false}};

Value call_with(const std::string& name, const Value& first, const StepArguments& arguments) {
  std::vector<Value> values = arguments.positional();
  std::vector<Keyword> keywords;
  for (const std::string& keyword : arguments.keywords) {
    keywords.push_back({keyword, arguments.all[values.size() + keywords.size()].finished()});
  }
  values.insert(values.begin(), first);
  return call_operator("aten::" + name, values, keywords);
}

Tensor subscript_tensor(Tensor tensor, Span<Index> indices) {
  const auto takes_dimension = [](const Index& index) {
    return index.kind == Index::Kind::kSlice || !index.key.is_none();
  };
  const int64_t spare = static_cast<int64_t>(tensor.sizes().size()) -
                        std::count_if(indices.begin(), indices.end(), takes_dimension);
  RL_CHECK(spare >= 0, "there are too many indices for {}", Value(tensor).outline());
  int64_t dimension = 0;
  bool has_ellipsis = false;
  for (const Index& index : indices) {
    if (index.kind == Index::Kind::kEllipsis) {
      RL_CHECK(!std::exchange(has_ellipsis, true), "only one index may be '...'");
      dimension += spare;
    } else if (index.kind == Index::Kind::kSlice) {
      const Value stride = index.stride.is_none() ? 1 : index.stride;
      tensor = aten("slice", {tensor, dimension++, index.key, index.stop, stride});
    } else if (index.key.is_none()) {
      tensor = aten("unsqueeze", {tensor, dimension++});
    } else {
      tensor = aten("select", {tensor, dimension, index.key.as_int()});
    }
  }
  return tensor;
}

}  // namespace

std::vector<Data> StepArguments::bind(std::initializer_list<std::string_view> names) const {
  const size_t unnamed = all.size() - keywords.size();
  const std::string wanted =
      names.size() == 0 ? "no arguments" : fmt::format("only {}", fmt::join(names, ", "));
  RL_CHECK(unnamed <= names.size(), "it takes {}", wanted);
  std::vector<Data> bound(all.begin(), all.begin() + static_cast<ptrdiff_t>(unnamed));
  bound.resize(names.size());
  for (size_t i = 0; i < keywords.size(); ++i) {
    const size_t at = std::find(names.begin(), names.end(), keywords[i]) - names.begin();
    RL_CHECK(at < names.size(), "it takes {}, not '{}'", wanted, keywords[i]);
    RL_CHECK(bound[at].value.is_none(), "'{}' is given twice", keywords[i]);
    bound[at] = all[unnamed + i];
  }
  return bound;
}

std::vector<Value> StepArguments::positional() const {
  std::vector<Value> values;
  for (size_t i = 0; i + keywords.size() < all.size(); ++i) values.push_back(all[i].finished());
  return values;
}

Data run_step(const std::string& name, const Data& data, const StepArguments& arguments) {
  for (const NamedStep& step : kNamedSteps) {
    if (step.name != name) continue;
    if (!step.is_for_each || data.form != Data::Form::kSeveral) {
      return step.run(data, arguments);
    }
    Data each = data;
    for (Data& item : each.items) item = run_step(name, item, arguments);
    return each;
  }
  if (const std::optional<DType> dtype = dtype_named(name)) {
    arguments.bind({});
    return {.value = data.finished(dtype), .rate = data.rate};
  }
  return {.value = call_with(name, data.finished(), arguments), .rate = data.rate};
}

Data subscript(const Data& data, Span<Index> indices) {
  const Value& key = indices[0].key;
  const bool is_one_key = indices.size() == 1 && indices[0].kind == Index::Kind::kKey;
  // The part of a file keeps all its digits too.
  const bool is_stored_dict =
      data.value.kind() == Value::Kind::kDict && is_one_key && key.kind() == Value::Kind::kString;
  if (is_stored_dict && data.form == Data::Form::kJson) {
    return {data.value.at(key), data.form, data.path};
  }
  if (is_stored_dict) return {data.value.at(key)};
  const Value value = data.finished();
  if (value.is_tensor()) {
    return {.value = subscript_tensor(value.as_tensor(), indices), .rate = data.rate};
  }
  RL_CHECK(is_one_key, "{} takes one position or name as its index", value.type_name());
  return {value.at(key)};
}

}  // namespace rushlight::media
