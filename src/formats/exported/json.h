#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "base/small_vector.h"

namespace rl::exported {

/// A value in a JsonDocument. Its items or members lie right behind it. Asking for what it is not
/// throws.
class Json {
 public:
  enum class Kind : uint8_t { kNull, kFalse, kTrue, kNumber, kString, kArray, kObject };

  struct Iterator {
    const Json& operator*() const { return *at; }
    void operator++() { at += at->extent_; }
    bool operator==(const Iterator&) const = default;

    const Json* at;
  };

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  /// Its name in the object that holds it.
  std::string_view key() const { return {key_, key_size_}; }

  bool as_bool() const;
  int64_t as_int() const;
  /// Also from the strings that stand for infinities and NaN.
  double as_float() const;
  std::string_view as_string() const;

  Iterator begin() const;
  Iterator end() const { return {this + extent_}; }
  size_t size() const;
  const Json& at(size_t index) const;
  /// Null if the member is absent or null.
  const Json* find(std::string_view name) const;
  const Json& operator[](std::string_view name) const;
  /// The one member of an object that is a union.
  const Json& choice() const;

 private:
  friend class JsonDocument;

  const Json& expect(bool holds, std::string_view what) const;
  std::string_view text() const { return {text_, text_size_}; }

  const char* key_ = nullptr;
  const char* text_ = nullptr;
  uint32_t key_size_ = 0;
  uint32_t text_size_ = 0;
  /// How many values it takes up, itself included.
  uint32_t extent_ = 1;
  Kind kind_ = Kind::kNull;
};

/// JSON as Python writes it, which may hold `NaN` and `Infinity`. Strings stay in the text.
class JsonDocument {
 public:
  explicit JsonDocument(std::string text);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  const Json& root() const { return values_.front(); }
  /// The text again. Where `replacement` gives any JSON for a value, that takes its place.
  std::string written(FunctionRef<std::string(const Json&)> replacement) const;

 private:
  class Filler;
  static void write(const Json& value, FunctionRef<std::string(const Json&)> replacement,
                    std::string& text);

  std::string text_;
  SmallVector<Json, 1> values_;
};

/// As a JSON string.
std::string quoted(std::string_view text);

}  // namespace rl::exported
