#include "formats/torchscript/source_map.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/numerals.h"
#include "formats/pickle/pickle_parser.h"

namespace rl::formats {
namespace {

using pickle::Item;
using pickle::Kind;

struct Frame {
  std::string_view file;
  size_t line = 0;
};

/// "model.py(12): forward"
std::optional<Frame> parse_frame(std::string_view text) {
  const size_t close = text.rfind("): ");
  const size_t open = close == text.npos ? close : text.rfind('(', close);
  if (open == text.npos) return std::nullopt;
  Frame frame{text.substr(0, open)};
  return is_number(text.substr(open + 1, close - open - 1), frame.line) ? std::optional(frame)
                                                                        : std::nullopt;
}

/// Tracing records a Python stack in place of source. Its innermost frame outside PyTorch is the
/// user's own.
std::optional<Frame> traced_frame(std::string_view stack, std::string_view file) {
  std::optional<Frame> innermost;
  for (size_t at = 0, end = 0; at < stack.size(); at = end + 1) {
    end = std::min(stack.find('\n', at), stack.size());
    const std::optional<Frame> frame = parse_frame(stack.substr(at, end - at));
    if (at == 0 && (!frame || frame->file != file)) return std::nullopt;
    if (at == 0) innermost = frame;
    if (frame && frame->file.find("/torch/") == stack.npos) return frame;
  }
  return innermost;
}

}  // namespace

struct SourceMap::Table {
  explicit Table(std::string contents)
      : bytes(std::move(contents)), document(pickle::parse(bytes)) {
    ranges = document.root.as_tuple();
    if (ranges.size() == 3 && ranges[0].is(Kind::kText)) {
      strings = ranges[1].as_tuple();
      ranges = ranges[2].as_tuple();
    }
  }

  /// A text is given in place, as an index into `strings`, or as a list of such indices.
  std::string text_of(const Item& item) const {
    if (item.is(Kind::kNone)) return {};
    if (item.is(Kind::kText)) return std::string(item.as_text());
    const Span<Item> indices =
        item.is(Kind::kInt)
            ? Span<Item>(&item, 1)
            : Span<Item>(item.as(Kind::kCall).arguments.as_tuple(1)[0].as(Kind::kList).items);
    std::string text;
    for (const Item& index : indices) {
      const auto at = static_cast<uint64_t>(index.as_int());
      RL_CHECK(at < strings.size() && text.size() < kMaxRecordBytes, "malformed debug record");
      text += strings[at].as_text();
    }
    return text;
  }

  std::optional<ir::Excerpt> find(std::string_view saved_code, size_t offset) const {
    const Item* after = std::partition_point(ranges.begin(), ranges.end(), [&](const Item& range) {
      return range.as_tuple(2)[0].as_int() <= static_cast<int64_t>(offset);
    });
    if (after == ranges.begin()) return std::nullopt;
    const Span<Item> range = after[-1].as_tuple(2)[1].as_tuple(3);
    const Span<Item> source = range[0].as_tuple(3);
    const std::string text = text_of(source[0]);
    const std::string file = text_of(source[1]);
    if (text.empty() || file.empty()) return std::nullopt;
    if (const std::optional<Frame> frame = traced_frame(text, file)) {
      ir::Excerpt excerpt = ir::excerpt_of(std::string(frame->file), saved_code, offset, SIZE_MAX);
      excerpt.line = frame->line;
      return excerpt;
    }
    return ir::excerpt_of(file, text, range[1].as_int(), range[2].as_int(), source[2].as_int());
  }

  std::string bytes;
  pickle::Document document;
  Span<Item> strings;
  /// (offset in the saved code, ((text, file, first line), begin, end), ...), by offset.
  Span<Item> ranges;
};

SourceMap::SourceMap(PackedRecord record) : record_(std::move(record)) {}

SourceMap::~SourceMap() = default;

std::optional<ir::Excerpt> SourceMap::origin(std::string_view saved_code, size_t offset) const {
  const std::lock_guard lock(mutex_);
  try {
    if (!table_) table_ = std::make_unique<Table>(record_.unpack());
    return table_->find(saved_code, offset);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace rl::formats
