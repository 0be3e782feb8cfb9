#include <algorithm>
#include <functional>

#include "base/pacer.h"
#include "media/codecs/csv.h"
#include "media/codecs/text.h"

namespace rushlight::media {
namespace {

/// Quoted, and behind an apostrophe if a spreadsheet would take it for a formula.
std::string text_cell(std::string_view text) {
  const auto starts_with_any = [](std::string_view part, std::string_view marks) {
    return !part.empty() && marks.find(part[0]) != marks.npos;
  };
  const bool is_formula = starts_with_any(text, "\t\r") || starts_with_any(trimmed(text), "=+-@");
  std::string cell = is_formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

[[noreturn]] void fail_as_table(const Value& value) {
  rl::fail(
      "a table has rows and columns of real numbers or text, which {:.200} does not fit\nReshape "
      "it, "
      "as in --then 'flatten(1)', or write a .json or .pt file.",
      value.is_tensor() ? value.outline() : value.type_name());
}

std::string value_cell(const Value& value) {
  using enum Value::Kind;
  switch (value.kind()) {
    case kNone: return "";
    case kBool: return value.as_bool() ? "true" : "false";
    case kInt: return std::to_string(value.as_int());
    case kFloat: return float_text(value.as_float());
    case kString: return text_cell(value.as_string());
    case kDevice: return text_cell(value.as_device().to_string());
    case kEnum: return value_cell(value.contents());
    case kTensor: {
      const Tensor tensor = value.as_tensor();
      if (tensor.numel() == 1 && !is_complex(tensor.dtype())) return ElementTexts(tensor)[0];
      fail_as_table(value);
    }
    default: fail_as_table(value);
  }
}

/// Some columns of a table.
struct CsvBlock {
  int64_t rows = 0;
  int64_t columns = 0;
  /// For each row in turn.
  std::function<std::string(int64_t)> cell;
  std::vector<std::string> names = {};
};

CsvBlock tensor_block(const Tensor& tensor) {
  const Tensor matrix = without_batch(tensor, 2);
  const Span<int64_t> sizes = matrix.sizes();
  if (sizes.size() > 2 || is_complex(tensor.dtype())) fail_as_table(tensor);
  return {sizes.empty() ? 1 : sizes[0], sizes.size() == 2 ? sizes[1] : 1,
          [texts = ElementTexts(matrix)](int64_t index) { return texts[index]; }};
}

/// Each item is a row: one value, a list or a tensor of them, or a record with names.
CsvBlock list_block(const Value& list) {
  CsvBlock block;
  Counted<std::string> cells;
  rl::Pacer pacer;
  for (const Value& item : list.items()) {
    const size_t start = cells.size();
    std::vector<std::string> names;
    for (const auto& [name, part] : named_parts(item)) {
      names.push_back(name);
      cells.push_back(value_cell(part));
    }
    if (item.is_tensor()) {
      const CsvBlock row = tensor_block(item.as_tensor());
      if (row.rows != 1 && row.columns != 1) fail_as_table(list);
      for (int64_t i = 0; i < row.rows * row.columns; ++i) cells.push_back(row.cell(i));
    } else if (names.empty()) {
      for (const Value& part : item.is_sequence() ? item.items() : std::vector{item}) {
        cells.push_back(value_cell(part));
      }
    }
    const auto width = static_cast<int64_t>(cells.size() - start);
    pacer.count(width + 1);
    if (block.rows++ == 0) std::tie(block.columns, block.names) = std::tie(width, names);
    RL_CHECK(width == block.columns && names == block.names,
             "item {} of the result has other columns than the first. Write a .json file",
             block.rows - 1);
  }
  block.cell = [cells = std::move(cells)](int64_t index) { return cells[index]; };
  return block;
}

CsvBlock block_of(const Value& value) {
  if (value.is_tensor()) return tensor_block(value.as_tensor());
  return list_block(value.kind() == Value::Kind::kList ? value : Value::list({value}));
}

/// The parts of a dict or a tuple stand side by side, under their names or positions.
std::vector<CsvBlock> blocks_of(const Value& value) {
  std::vector<std::pair<std::string, Value>> parts = named_parts(value);
  if (parts.empty() && value.kind() == Value::Kind::kTuple) {
    for (const Value& item : value.items()) {
      parts.emplace_back(fmt::format("output{}", parts.size()), item);
    }
  }
  if (parts.empty()) return {block_of(value)};
  std::vector<CsvBlock> blocks;
  for (const auto& [name, part] : parts) {
    CsvBlock& block = blocks.emplace_back(block_of(part));
    RL_CHECK(block.rows == blocks[0].rows,
             "'{}' has {} rows, but '{}' has {}\nPick one, as in --then '[0]', or write a .json "
             "file.",
             name, block.rows, parts[0].first, blocks[0].rows);
    for (std::string& inner : block.names) inner = fmt::format("{}_{}", name, inner);
    while (std::cmp_less(block.names.size(), block.columns)) {
      block.names.push_back(block.columns == 1 ? name
                                               : fmt::format("{}_{}", name, block.names.size()));
    }
  }
  return blocks;
}

}  // namespace

void write_csv(const Value& value, char separator, rl::formats::OutputFile& file) {
  const std::vector<CsvBlock> blocks = blocks_of(value);
  const bool has_header = std::any_of(blocks.begin(), blocks.end(),
                                      [](const CsvBlock& block) { return !block.names.empty(); });
  rl::Pacer pacer;
  for (int64_t row = has_header ? -1 : 0; row < blocks[0].rows; ++row) {
    std::string line;
    for (const CsvBlock& block : blocks) {
      for (int64_t column = 0; column < block.columns; ++column) {
        pacer.count();
        line += row < 0 ? text_cell(block.names[column]) : block.cell(row * block.columns + column);
        line += separator;
      }
    }
    RL_CHECK(!line.empty(), "the result has rows, but no columns. Write a .json file");
    line.back() = '\n';
    // Readers pass over an empty line.
    file.write(line.size() == 1 ? "\"\"\n" : line);
  }
}

}  // namespace rushlight::media
