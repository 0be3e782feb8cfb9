#include "formats/exported/listing.h"

#include <algorithm>

#include "base/numerals.h"
#include "values/format.h"

namespace rl::exported {
namespace {

constexpr std::string_view kFrameStart = "File \"";
constexpr std::string_view kAfterFile = "\", line ";

/// From `File "model.py", line 12, in forward`, and the code on the line below.
std::optional<ir::Excerpt> read_frame(std::string_view frame) {
  const size_t end_of_file = frame.find(kAfterFile);
  if (end_of_file == frame.npos) return std::nullopt;
  ir::Excerpt excerpt{.file = std::string(frame.substr(0, end_of_file))};
  frame.remove_prefix(end_of_file + kAfterFile.size());
  scan_number(frame, excerpt.line);
  frame.remove_prefix(std::min(frame.find_first_not_of(" \n", frame.find('\n')), frame.size()));
  excerpt.text = frame.substr(0, frame.find('\n'));
  excerpt.end = excerpt.text.size();
  return excerpt;
}

/// The innermost frame outside PyTorch, or else the innermost of all. Generated code has no file.
std::optional<ir::Excerpt> own_line(std::string_view trace) {
  std::optional<ir::Excerpt> in_pytorch;
  for (size_t at = 0; (at = trace.rfind(kFrameStart)) != trace.npos; trace = trace.substr(0, at)) {
    std::optional<ir::Excerpt> frame = read_frame(trace.substr(at + kFrameStart.size()));
    if (!frame || frame->file.starts_with('<') || frame->text.empty()) continue;
    if (frame->file.find("-packages/torch/") == std::string::npos) return frame;
    if (!in_pytorch) in_pytorch = std::move(frame);
  }
  return in_pytorch;
}

}  // namespace

Listing::Listing(std::string name) {
  source_.name = std::move(name);
  source_.origin = [this](size_t offset) -> std::optional<ir::Excerpt> {
    const auto found =
        std::ranges::lower_bound(origins_, offset, {}, [](auto& each) { return each.first; });
    if (found == origins_.end() || found->first != offset) return std::nullopt;
    return found->second;
  };
}

void Listing::write(const Argument& argument) {
  std::string& text = source_.text;
  switch (argument.kind) {
    case Argument::Kind::kConstant:
      text += argument.is_dtype
                  ? fmt::format("torch.{}", to_string(dtype_from_code(argument.constant.as_int())))
                  : repr(argument.constant);
      break;
    case Argument::Kind::kList:
      text += '[';
      write_all(argument.items);
      text += ']';
      break;
    case Argument::Kind::kGraph: text += "graph"; break;
    default: text += argument.name;
  }
}

void Listing::write_all(Span<Argument> arguments) {
  for (const Argument& argument : arguments) {
    if (&argument != arguments.begin()) source_.text += ", ";
    write(argument);
  }
}

ir::Location Listing::end_line(size_t begin) {
  const size_t end = source_.text.size();
  source_.text += '\n';
  return {&source_, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
}

ir::Location Listing::add(std::string_view word, Span<Argument> values, size_t depth) {
  const size_t begin = source_.text.append(2 * depth, ' ').size();
  source_.text.append(word).append(" ");
  write_all(values);
  return end_line(begin);
}

ir::Location Listing::add(const Node& node, size_t depth) {
  std::string& text = source_.text;
  const size_t begin = text.append(2 * depth, ' ').size();
  write_all(node.outputs);
  text.append(node.outputs.empty() ? "" : " = ").append(node.target).append("(");
  for (const Input& input : node.inputs) {
    if (&input != node.inputs.data()) text += ", ";
    if (input.is_keyword) text.append(input.name).append("=");
    write(input.value);
  }
  text += ')';
  if (std::optional<ir::Excerpt> line = own_line(node.stack_trace)) {
    origins_.emplace_back(begin, std::move(*line));
  }
  return end_line(begin);
}

}  // namespace rl::exported
