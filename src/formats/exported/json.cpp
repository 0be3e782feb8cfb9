#include "formats/exported/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "base/numerals.h"
#include "base/pacer.h"

namespace rl::exported {
namespace {}  // namespace

const Json& Json::expect(bool holds, std::string_view what) const {
  RL_CHECK(holds, "the file is damaged: in its JSON, {} is not {}",
           key_size_ > 0 ? fmt::format("'{:.60}'", key()) : "an item", what);
  return *this;
}

bool Json::as_bool() const {
  return expect(is(Kind::kTrue) || is(Kind::kFalse), "true or false").is(Kind::kTrue);
}

int64_t Json::as_int() const {
  // Python's bools are ints, and some are written where an int is declared.
  if (is(Kind::kTrue) || is(Kind::kFalse)) return as_bool() ? 1 : 0;
  int64_t number = 0;
  expect(is(Kind::kNumber) && is_number(text(), number), "an integer of 64 bits");
  return number;
}

double Json::as_float() const {
  double number = 0;
  expect(is_number(text(), number), "a number");
  return number;
}

std::string_view Json::as_string() const { return expect(is(Kind::kString), "a string").text(); }

Json::Iterator Json::begin() const {
  return {&expect(is(Kind::kArray) || is(Kind::kObject), "a list or an object") + 1};
}

size_t Json::size() const {
  size_t count = 0;
  for (Iterator item = begin(); item != end(); ++item) ++count;
  return count;
}

const Json& Json::at(size_t index) const {
  expect(index < size(), "long enough");
  Iterator item = begin();
  while (index-- > 0) ++item;
  return *item;
}

const Json* Json::find(std::string_view name) const {
  for (const Json& member : expect(is(Kind::kObject), "an object")) {
    if (member.key() == name) return member.is(Kind::kNull) ? nullptr : &member;
  }
  return nullptr;
}

const Json& Json::operator[](std::string_view name) const {
  const Json* member = find(name);
  RL_CHECK(member != nullptr, "the file is damaged: its JSON lacks a member '{}'", name);
  return *member;
}

const Json& Json::choice() const {
  return *expect(is(Kind::kObject) && size() == 1, "an object with one member").begin();
}

/// Receives RapidJSON's events, under the names that it gives them.
class JsonDocument::Filler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Filler> {
 public:
  using Kind = Json::Kind;
  using Size = rapidjson::SizeType;

  explicit Filler(SmallVector<Json, 1>& values) : values_(values) {}

  // NOLINTBEGIN(readability-identifier-naming)
  bool Null() { return add(Kind::kNull); }
  bool Bool(bool truth) { return add(truth ? Kind::kTrue : Kind::kFalse); }
  bool RawNumber(const char* text, Size size, bool) { return add(Kind::kNumber, text, size); }
  bool String(const char* text, Size size, bool) { return add(Kind::kString, text, size); }
  bool StartObject() { return open(Kind::kObject); }
  bool EndObject(Size) { return close(); }
  bool StartArray() { return open(Kind::kArray); }
  bool EndArray(Size) { return close(); }
  bool Key(const char* text, Size size, bool) {
    next_.key_ = text;
    next_.key_size_ = size;
    return true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  bool add(Kind kind, const char* text = nullptr, Size size = 0) {
    pacer_.count();
    next_.kind_ = kind;
    next_.text_ = text;
    next_.text_size_ = size;
    values_.push_back(std::exchange(next_, {}));
    return true;
  }
  bool open(Kind kind) {
    RL_CHECK(open_.size() < kMaxNesting, "its JSON is nested past the limit of {} levels",
             kMaxNesting);
    open_.push_back(values_.size());
    return add(kind);
  }
  bool close() {
    values_[open_.back()].extent_ = static_cast<uint32_t>(values_.size() - open_.back());
    open_.pop_back();
    return true;
  }

  SmallVector<Json, 1>& values_;
  std::vector<size_t> open_;
  Json next_;
  Pacer pacer_;
};

JsonDocument::JsonDocument(std::string text) : text_(std::move(text)) {
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  constexpr size_t kUsualBytesOfValue = 16;
  values_.reserve(text_.size() / kUsualBytesOfValue);
  rapidjson::InsituStringStream stream(text_.data());
  Filler filler(values_);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, filler);
  RL_CHECK(!result.IsError(), "the file is damaged: its JSON is invalid at byte {}. {}",
           result.Offset(), rapidjson::GetParseError_En(result.Code()));
}

void JsonDocument::write(const Json& value, FunctionRef<std::string(const Json&)> replacement,
                         std::string& text) {
  if (const std::string other = replacement(value); !other.empty()) {
    text += other;
    return;
  }
  switch (value.kind_) {
    case Json::Kind::kNull: text += "null"; return;
    case Json::Kind::kFalse: text += "false"; return;
    case Json::Kind::kTrue: text += "true"; return;
    case Json::Kind::kNumber: text += value.text(); return;
    case Json::Kind::kString: text += quoted(value.text()); return;
    default: break;
  }
  const bool is_object = value.is(Json::Kind::kObject);
  text += is_object ? '{' : '[';
  for (const Json& item : value) {
    if (&item != &value + 1) text += ", ";
    if (is_object) text += quoted(item.key()) + ": ";
    write(item, replacement, text);
  }
  text += is_object ? '}' : ']';
}

std::string JsonDocument::written(FunctionRef<std::string(const Json&)> replacement) const {
  std::string text;
  write(root(), replacement, text);
  return text;
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    result += is_plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  return result + '"';
}

}  // namespace rl::exported
