#include "media/notation/syntax.h"

#include <algorithm>
#include <cctype>

#include "base/limits.h"
#include "media/codecs/text.h"
#include "media/tensors.h"
#include "rushlight/error.h"

namespace rushlight::media {
namespace {

constexpr int64_t kMostRepeats = 10'000;

bool continues_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c > 127; }

/// A literal or a dtype, or else the name of a file.
Expression bare_word(std::string_view word) {
  if (constexpr std::string_view kPrefix = "torch."; word.starts_with(kPrefix)) {
    if (const auto dtype = dtype_named(word.substr(kPrefix.size()))) return {.value = *dtype};
  }
  try {
    return {.value = Value::parse(word)};
  } catch (const Error&) {
    if (word.find_first_not_of("+-0123456789") == word.npos) throw;
    return {Expression::Kind::kFile, std::string(word)};
  }
}

class NotationParser {
 public:
  explicit NotationParser(std::string_view text) : rest_(text) {}

  Expression input(int depth) {
    RL_CHECK(depth <= rl::kMaxNesting, "it is nested past the limit of {} levels", rl::kMaxNesting);
    Expression expression = source(depth);
    while (accept("|")) expression.steps.push_back(step(depth));
    return expression;
  }

  std::vector<Step> steps() {
    std::vector<Step> result{step(0)};
    while (accept("|")) result.push_back(step(0));
    return result;
  }

  void expect_end() {
    RL_CHECK(trimmed(rest_).empty(), "unexpected '{:.20}' after the value", trimmed(rest_));
  }

 private:
  using Kind = Expression::Kind;

  Expression source(int depth) {
    if (accept("[")) return repeated(container(Kind::kList, "]", depth));
    if (accept("{")) return container(Kind::kDict, "}", depth);
    if (accept("(")) {
      Expression tuple = container(Kind::kTuple, ")", depth);
      if (tuple.items.size() == 1 && !ended_in_comma_) return std::move(tuple.items[0]);
      return repeated(std::move(tuple));
    }
    if (at_quote()) return {.value = quoted()};
    if (const std::string_view name = next_name(); rest_.substr(name.size()).starts_with('[')) {
      if (dtype_named(name) || is_shaped(name)) return random(name);
    }
    // Outside brackets, a file's name may have any character but the bar.
    return bare_word(word(depth == 0 ? "|" : "|,:)]}"));
  }

  Expression container(Kind kind, std::string_view close, int depth) {
    Expression result{kind};
    each_item(close, [&] {
      result.items.push_back(input(depth + 1));
      if (kind != Kind::kDict) return;
      RL_CHECK(accept(":"), "expected ':' after a key");
      result.items.push_back(input(depth + 1));
    });
    return result;
  }

  Expression repeated(Expression sequence) {
    if (!accept("*")) return sequence;
    sequence.repeats = Value::parse(word("|,:)]}")).as_int();
    RL_CHECK(sequence.repeats >= 0 && sequence.repeats <= kMostRepeats,
             "a list is repeated 0 to {} times, not {}", kMostRepeats, sequence.repeats);
    return sequence;
  }

  /// "f23[2]", as opposed to "photo[2].png".
  bool is_shaped(std::string_view name) const {
    const size_t close = rest_.find(']');
    return is_identifier(name) && close != rest_.npos &&
           rest_.substr(close + 1, 1).find_first_not_of(" |,)]}") == rest_.npos;
  }

  Expression random(std::string_view name) {
    const std::optional<DType> dtype = dtype_named(name);
    RL_CHECK(dtype, "'{}' is not a dtype. These are: {}", name, short_dtype_names());
    rest_.remove_prefix(name.size() + 1);
    std::vector<int64_t> sizes;
    each_item("]", [&] { sizes.push_back(Value::parse(word(",]")).as_int()); });
    return {Kind::kRandom, Value::ints(sizes), *dtype};
  }

  Step step(int depth) {
    skip_spaces();
    const char* start = rest_.data();
    Step result;
    if (accept("[")) {
      each_item("]", [&] { result.indices.push_back(index()); });
      RL_CHECK(!result.indices.empty(), "an index is missing");
    } else {
      result.name = next_name();
      RL_CHECK(is_identifier(result.name), "expected a step, such as `batch` or `[0]`, at '{:.20}'",
               rest_);
      rest_.remove_prefix(result.name.size());
      if (accept("(")) each_item(")", [&] { add_argument(result, depth); });
    }
    result.text = trimmed({start, rest_.data()});
    return result;
  }

  void add_argument(Step& step, int depth) {
    skip_spaces();
    const std::string_view name = next_name();
    if (is_identifier(name) && trimmed(rest_.substr(name.size())).starts_with('=')) {
      step.keywords.emplace_back(name);
      rest_.remove_prefix(rest_.find('=') + 1);
    } else {
      RL_CHECK(step.keywords.empty(), "an argument without a name follows one with a name");
    }
    step.arguments.push_back(input(depth + 1));
  }

  Index index() {
    if (accept("...")) return {Index::Kind::kEllipsis};
    if (at_quote()) return {.key = quoted()};
    const auto bound = [&] {
      skip_spaces();
      return rest_.find_first_of(":,]") == 0 ? Value() : Value::parse(word(":,]"));
    };
    RL_CHECK(!rest_.starts_with(','), "an index is missing");
    Index result{.key = bound()};
    if (!accept(":")) return result;
    result.kind = Index::Kind::kSlice;
    result.stop = bound();
    if (accept(":")) result.stride = bound();
    return result;
  }

  void each_item(std::string_view close, rl::FunctionRef<void()> parse_item) {
    bool comma = true;
    while (!accept(close)) {
      RL_CHECK(comma, "expected ',' or '{}'", close);
      parse_item();
      comma = accept(",");
    }
    ended_in_comma_ = comma;
  }

  bool at_quote() {
    skip_spaces();
    return rest_.starts_with('\'') || rest_.starts_with('"');
  }

  Value quoted() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    return Value::parse(take(end + 1));
  }

  std::string_view word(std::string_view ends) {
    const std::string_view text = trimmed(take(rest_.find_first_of(ends)));
    RL_CHECK(!text.empty(), "a value is missing");
    return text;
  }

  std::string_view next_name() const {
    return {rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), continues_name)};
  }

  /// Up to `count` characters.
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_spaces() { take(rest_.find_first_not_of(" \t\r\n")); }

  bool accept(std::string_view mark) {
    skip_spaces();
    return rest_.starts_with(mark) && !take(mark.size()).empty();
  }

  std::string_view rest_;
  /// Of the items that were closed last.
  bool ended_in_comma_ = false;
};

}  // namespace

Expression parse_input(std::string_view text) {
  NotationParser parser(text);
  Expression expression;
  in_context(fmt::format("bad input {:.80}", text), [&] {
    expression = parser.input(0);
    parser.expect_end();
  });
  return expression;
}

std::vector<Step> parse_steps(std::string_view text) {
  NotationParser parser(text);
  std::vector<Step> steps;
  in_context(fmt::format("bad steps {:.80}", text), [&] {
    steps = parser.steps();
    parser.expect_end();
  });
  return steps;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(), continues_name);
}

}  // namespace rushlight::media
