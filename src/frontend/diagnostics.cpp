#include "frontend/diagnostics.h"

#include <vector>

#include "base/text.h"

namespace rl::frontend {
namespace {

constexpr int kMostNotes = 8;

std::string report(Location location, std::string_view severity, std::string_view message) {
  const ir::Excerpt excerpt = location.excerpt();
  std::string text = fmt::format("{}:{}:{}: {}: {}\n{}", excerpt.file, excerpt.line,
                                 excerpt.begin + 1, severity, message, excerpt.underlined(4));
  text.pop_back();
  return text;
}

}  // namespace

CompileError::CompileError(Location location, std::string_view message, std::string_view details)
    : Error(report(location, "error", message)) {
  if (!details.empty()) add_details(details);
}

void CompileError::add_note(Location location, std::string_view message) {
  if (notes_++ < kMostNotes) add_details(report(location, "note", message));
}

void fail_at_with(Location location, fmt::string_view pattern, fmt::format_args arguments) {
  throw CompileError(location, fmt::vformat(pattern, arguments));
}

void blame(Location location, FunctionRef<void()> work) {
  try {
    work();
  } catch (const CompileError&) {
    throw;
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    throw CompileError(location, error.what());
  }
}

std::string suggestion(std::string_view name, Span<std::string> candidates) {
  const std::vector<std::string_view> views(candidates.begin(), candidates.end());
  const std::string_view closest = closest_name(name, views);
  return closest.empty() || closest == name ? "" : fmt::format("; did you mean '{}'?", closest);
}

}  // namespace rl::frontend
