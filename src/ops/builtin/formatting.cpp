#include <cmath>
#include <cstdio>
#include <mutex>
#include <unordered_set>

#include "ops/builtin/families.h"
#include "ops/builtin/sequences.h"
#include "ops/builtin/tensor_table.h"
#include "values/compare.h"
#include "values/dict.h"
#include "values/format.h"
#include "values/string.h"

// Values as text. This is TorchScript's spelling, not Python's: 2.0 is "2.", and the strings in a
// list have no quotes.
namespace rl::ops::builtin {
namespace {

using Tag = Value::Tag;

std::string float_text(double value) {
  if (std::isnan(value)) return "nan";
  if (value >= -0x1p63 && value < 0x1p63 && value == std::trunc(value)) {
    return fmt::format("{}.", static_cast<int64_t>(value));
  }
  return fmt::format("{:.17g}", value);
}

[[gnu::noinline]] void write_leaf(std::string& text, const Value& value) {
  switch (value.tag()) {
    case Tag::kString: return append(text, value.as_string());
    case Tag::kFloat: return append(text, float_text(value.as_float()));
    case Tag::kDevice: return append(text, to_string(value.as_device()));
    case Tag::kTensor: return append(text, tensor_as_table(value.as_tensor()));
    case Tag::kComplex: {
      const Scalar number = value.as_scalar();
      return append(text, float_text(number.to_double()) + (number.imag() < 0 ? "-" : "+") +
                              float_text(std::abs(number.imag())) + "j");
    }
    case Tag::kEnum: {
      const EnumMember& member = value.as<EnumMember>();
      const std::string& type = member.type->name();
      return append(text,
                    fmt::format("Enum<{}.{}>", type.substr(type.rfind('.') + 1), member.name()));
    }
    default: return append(text, repr(value));
  }
}

void write(std::string& text, const Value& value, int depth = 0);

void write_items(std::string& text, Span<Value> items, int depth) {
  const int inside = step_inside(depth);
  for (const Value& item : items) {
    if (&item != items.begin()) append(text, ", ");
    write(text, item, inside);
  }
}

void write(std::string& text, const Value& value, int depth) {
  if (value.is(Tag::kList)) {
    append(text, "[");
    write_items(text, value.as<List>().items, depth);
    append(text, "]");
  } else if (value.is(Tag::kTuple)) {
    append(text, "(");
    write_items(text, value.as<Tuple>().items, depth);
    append(text, value.as<Tuple>().items.size() == 1 ? ",)" : ")");
  } else if (value.is(Tag::kDict)) {
    const int inside = step_inside(depth);
    append(text, "{");
    std::string_view separator;
    for (const Dict::Entry& entry : value.as<Dict>().entries()) {
      append(text, std::exchange(separator, ", "));
      write(text, entry.key, inside);
      append(text, ": ");
      write(text, entry.value, inside);
    }
    append(text, "}");
  } else {
    write_leaf(text, value);
  }
}

/// Only "{}" is a field. Any other braces are text.
void format_braces(const Operator&, const Call& call) {
  const std::string& pattern = call.input(0).as_string();
  std::string text;
  std::string_view rest = pattern;
  for (size_t next = 1, field = 0; (field = rest.find("{}")) != std::string_view::npos; ++next) {
    RL_CHECK(next < call.input_count, "too few arguments for the format string {}",
             quoted(pattern));
    append(text, rest.substr(0, field));
    write(text, call.input(next));
    rest.remove_prefix(field + 2);
  }
  append(text, rest);
  call.output(0) = std::move(text);
}

void write_conversion(std::string& text, char conversion, const Value& value) {
  switch (conversion) {
    case 's': return write(text, value);
    case 'd':
    case 'i': return write(text, value.as_scalar().to_int());
    case 'f': return append(text, fmt::format("{:f}", value.as_scalar().to_double()));
    case 'F': return append(text, fmt::format("{:F}", value.as_scalar().to_double()));
    case 'e': return append(text, fmt::format("{:e}", value.as_scalar().to_double()));
    case 'E': return append(text, fmt::format("{:E}", value.as_scalar().to_double()));
    case 'c':
      if (value.is(Tag::kInt)) return write(text, find_operator("aten::chr").call({value})[0]);
      RL_CHECK(value.as<String>().length() == 1, "TypeError: %c needs an int or one character");
      return write(text, value);
    default:
      fail(
          "the specifier {} is not supported in a format string: TorchScript has %s, %d, %i, %f, "
          "%e and %c, with no width or precision",
          quoted(std::string{'%', conversion}));
  }
}

/// A lone tuple stands for its items.
Values percent_arguments(const Call& call) {
  if (call.input_count == 2 && call.input(1).is(Tag::kTuple))
    return call.input(1).as<Tuple>().items;
  Values arguments;
  for (size_t i = 1; i < call.input_count; ++i) arguments.push_back(call.input(i));
  return arguments;
}

void format_percent(const Operator&, const Call& call) {
  const std::string& pattern = call.input(0).as_string();
  std::string text;
  std::string_view rest = pattern;
  const Values arguments = percent_arguments(call);
  size_t next = 0;
  for (size_t field = 0; (field = rest.find('%')) != std::string_view::npos;) {
    RL_CHECK(field + 1 < rest.size(), "the format string {} ends in an incomplete specifier",
             quoted(pattern));
    append(text, rest.substr(0, field));
    if (rest[field + 1] == '%') {
      append(text, "%");
    } else {
      RL_CHECK(next < arguments.size(), "too few arguments for the format string {}",
               quoted(pattern));
      write_conversion(text, rest[field + 1], arguments[next++]);
    }
    rest.remove_prefix(field + 2);
  }
  RL_CHECK(next == arguments.size(), "too many arguments for the format string {}",
           quoted(pattern));
  append(text, rest);
  call.output(0) = std::move(text);
}

void print(const Operator&, const Call& call) {
  std::string line;
  for (size_t i = 0; i < call.input_count; ++i) {
    if (i > 0) append(line, " ");
    write(line, call.input(i));
  }
  append(line, "\n");
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fflush(stdout);
}

/// A model warns on every call, and its user needs to hear it once.
void warn(std::string_view message, int64_t /*stack_level*/) {
  constexpr size_t kMostRemembered = 1024;
  static std::mutex mutex;
  static auto& heard = *new std::unordered_set<size_t>;
  const std::lock_guard lock(mutex);
  if (heard.size() == kMostRemembered) heard.clear();
  if (!heard.insert(std::hash<std::string_view>()(message)).second) return;
  std::fputs(fmt::format("warning: {}\n", message).c_str(), stderr);
}

}  // namespace

void declare_formatting(Registry& registry) {
  registry.add("aten::str(t elem) -> str", [](const Value& value) {
    std::string text;
    write(text, value);
    return text;
  });
  registry.add("aten::format(str self, ...) -> str", format_braces);
  registry.add("aten::percentFormat(str self, ...) -> str", format_percent);
  registry.add("prim::Print(...) -> ()", print, kSideEffect);
  registry.add("aten::_print(str s) -> ()", print, kSideEffect);
  registry.add("aten::warn(str message, int stacklevel=2) -> ()", warn, kSideEffect);
}

}  // namespace rl::ops::builtin
