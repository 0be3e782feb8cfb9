#include "media/codecs/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/writer.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/limits.h"
#include "base/pacer.h"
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
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    RL_CHECK(error == std::errc() && end == word.end(), "the number {:.40} does not fit 64 bits",
             word);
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

class JsonWriter {
 public:
  explicit JsonWriter(rl::formats::OutputFile& file) : sink_{file}, json_(sink_) {}

  void write(const Value& value, int depth) {
    RL_CHECK(depth <= rl::kMaxNesting, "the result is nested past the limit of {} levels",
             rl::kMaxNesting);
    pacer_.count();
    using enum Value::Kind;
    switch (value.kind()) {
      case kNone: json_.Null(); return;
      case kBool: json_.Bool(value.as_bool()); return;
      case kInt: json_.Int64(value.as_int()); return;
      case kFloat: return write_number(float_text(value.as_float()));
      case kComplex:
        return write(Value::list({value.as_complex().real(), value.as_complex().imag()}), depth);
      case kString: return write_string(value.as_string());
      case kDevice: return write_string(value.as_device().to_string());
      case kEnum:
      case kFuture: return write(value.contents(), depth + 1);
      case kTensor: {
        const ElementTexts elements(value.as_tensor());
        int64_t next = 0;
        return write_elements(elements, elements.sizes(), next);
      }
      default: return write_container(value, depth + 1);
    }
  }

 private:
  struct Sink {
    using Ch = char;
    void Put(char c) { file.write({&c, 1}); }
    void Flush() {}

    rl::formats::OutputFile& file;
  };

  void write_container(const Value& value, int depth) {
    const std::vector<std::string> fields = value.field_names();
    if (value.is_sequence() && fields.empty()) {
      json_.StartArray();
      for (const Value& item : value.items()) write(item, depth);
      json_.EndArray();
      return;
    }
    json_.StartObject();
    for (const std::string& field : fields) {
      write_string(field);
      write(value.at(field), depth);
    }
    if (value.kind() == Value::Kind::kDict) {
      for (const auto& [key, item] : value.entries()) {
        RL_CHECK(!key.is_tensor(), "a tensor cannot be a key in JSON. Write a .pt file");
        write_string(key.kind() == Value::Kind::kString ? key.as_string() : key.to_string());
        write(item, depth);
      }
    }
    json_.EndObject();
  }

  void write_elements(const ElementTexts& elements, Span<int64_t> sizes, int64_t& next) {
    pacer_.count();
    if (sizes.empty()) return write_number(elements[next++]);
    json_.StartArray();
    for (int64_t i = 0; i < sizes[0]; ++i) write_elements(elements, sizes.subspan(1), next);
    json_.EndArray();
  }

  /// JSON has no numbers for these three.
  void write_number(std::string_view text) {
    if (text == "nan") return write_string("NaN");
    if (text.ends_with("inf")) return write_string(text[0] == '-' ? "-Infinity" : "Infinity");
    json_.RawValue(text.data(), text.size(), rapidjson::kNumberType);
  }

  void write_string(std::string_view text) {
    check_utf8(text);
    RL_CHECK(text.size() <= UINT32_MAX, "a string is past 4 GiB. Write a .pt file");
    json_.String(text.data(), static_cast<rapidjson::SizeType>(text.size()));
  }

  Sink sink_;
  rapidjson::Writer<Sink> json_;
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

void write_json(const Value& value, rl::formats::OutputFile& file) {
  JsonWriter(file).write(value, 0);
  file.write("\n");
}

}  // namespace rushlight::media
