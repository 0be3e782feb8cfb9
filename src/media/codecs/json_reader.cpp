#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/numerals.h"
#include "base/pacer.h"
#include "media/codecs/json.h"
#include "media/codecs/text.h"

namespace rushlight::media {
namespace {

/// Receives RapidJSON's events, under the names that it gives them.
class ValueBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueBuilder> {
 public:
  using Size = rapidjson::SizeType;

  Value result() const { return values_[0]; }

  bool Null() { return add({}); }
  bool Bool(bool truth) { return add(truth); }
  bool RawNumber(const char* text, Size size, bool) {
    const std::string_view word(text, size);
    return word.find_first_not_of("-0123456789") == word.npos ? add(number<int64_t>(word))
                                                              : add(number<double>(word));
  }
  bool String(const char* text, Size size, bool) {
    check_utf8({text, size});
    return add(std::string(text, size));
  }
  bool StartArray() {
    RL_CHECK(starts_.size() < rl::kMaxNesting, "its JSON is nested past the limit of {} levels",
             rl::kMaxNesting);
    starts_.push_back(values_.size());
    return true;
  }
  bool EndArray(Size) { return close(Value::list(open_items())); }
  bool StartObject() { return StartArray(); }
  bool EndObject(Size) {
    const Span<Value> items = open_items();
    Counted<std::pair<Value, Value>> entries;
    std::set<std::string_view> keys;
    for (size_t i = 0; i < items.size(); i += 2) {
      RL_CHECK(keys.insert(items[i].as_string()).second, "an object has the key '{:.40}' twice",
               items[i].as_string());
      entries.emplace_back(items[i], items[i + 1]);
    }
    return close(Value::dict(entries));
  }

 private:
  template <typename Number>
  static Number number(std::string_view word) {
    Number value = 0;
    RL_CHECK(rl::is_number(word, value), "the number {:.40} does not fit 64 bits", word);
    return value;
  }

  bool add(Value value) {
    pacer_.count();
    values_.push_back(std::move(value));
    return true;
  }
  Span<Value> open_items() const { return Span<Value>(values_).subspan(starts_.back()); }
  bool close(Value container) {
    values_.resize(starts_.back());
    starts_.pop_back();
    return add(std::move(container));
  }

  Counted<Value> values_;
  /// Where the items of each open container start.
  std::vector<size_t> starts_;
  rl::Pacer pacer_;
};

}  // namespace

Value read_json(std::string text) {
  // Python writes NaN, and people write comments and a last comma.
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseNanAndInfFlag | rapidjson::kParseCommentsFlag |
                              rapidjson::kParseTrailingCommasFlag;
  // Parsing changes the text.
  const std::string original = text;
  rapidjson::InsituStringStream stream(text.data());
  ValueBuilder builder;
  const rapidjson::ParseResult parsed = rapidjson::Reader().Parse<kFlags>(stream, builder);
  if (parsed) return builder.result();
  std::string_view rest = std::string_view(original).substr(parsed.Offset());
  const auto line = 1 + std::count(original.data(), rest.data(), '\n');
  rl::fail("it is not valid JSON at line {}, before '{:.20}': {}", line, take_line(rest),
           rapidjson::GetParseError_En(parsed.Code()));
}

}  // namespace rushlight::media
