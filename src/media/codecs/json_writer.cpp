#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/pacer.h"
#include "media/codecs/json.h"
#include "media/codecs/text.h"

namespace rushlight::media {
namespace {

/// It streams, so a large tensor takes no more memory than its elements.
class JsonWriter {
 public:
  explicit JsonWriter(rl::formats::OutputFile& file) : file_(file) {}

  void write(const Value& value, int depth) {
    RL_CHECK(depth <= rl::kMaxNesting, "the result is nested past the limit of {} levels",
             rl::kMaxNesting);
    using enum Value::Kind;
    switch (value.kind()) {
      case kNone: return file_.write("null");
      case kBool: return file_.write(value.as_bool() ? "true" : "false");
      case kInt: return file_.write(std::to_string(value.as_int()));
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
  void write_items(std::string_view brackets, size_t count,
                   rl::FunctionRef<void(size_t)> write_item) {
    file_.write(brackets.substr(0, 1));
    for (size_t i = 0; i < count; ++i) {
      pacer_.count();
      if (i > 0) file_.write(",");
      write_item(i);
    }
    file_.write(brackets.substr(1));
  }

  void write_container(const Value& value, int depth) {
    const std::vector<std::pair<std::string, Value>> parts = named_parts(value);
    if (parts.empty() && value.is_sequence()) {
      const std::vector<Value> items = value.items();
      return write_items("[]", items.size(), [&](size_t i) { write(items[i], depth); });
    }
    write_items("{}", parts.size(), [&](size_t i) {
      write_string(parts[i].first);
      file_.write(":");
      write(parts[i].second, depth);
    });
  }

  void write_elements(const ElementTexts& elements, Span<int64_t> sizes, int64_t& next) {
    if (sizes.empty()) return write_number(elements[next++]);
    write_items("[]", sizes[0], [&](size_t) { write_elements(elements, sizes.subspan(1), next); });
  }

  /// JSON has no numbers for these three.
  void write_number(std::string_view text) {
    if (text == "nan") return write_string("NaN");
    if (text.ends_with("inf")) return write_string(text[0] == '-' ? "-Infinity" : "Infinity");
    file_.write(text);
  }

  void write_string(const std::string& text) {
    check_utf8(text);
    file_.write(nlohmann::ordered_json(text).dump());
  }

  rl::formats::OutputFile& file_;
  rl::Pacer pacer_;
};

}  // namespace

void write_json(const Value& value, rl::formats::OutputFile& file) {
  JsonWriter(file).write(value, 0);
  file.write("\n");
}

}  // namespace rushlight::media
