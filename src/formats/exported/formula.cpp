#include "formats/exported/formula.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "base/numerals.h"
#include "base/small_vector.h"

namespace rl::exported {

struct Formula::Function {
  /// How it is shown, and then its other names, with a space around each.
  std::string_view names;
  size_t arity;
  double (*compute)(double, double, double);
  /// How tightly it binds if it stands between its operands, and else zero.
  int precedence = 0;

  std::string_view shown() const { return names.substr(1, names.find(' ', 1) - 1); }

  static const Function kAll[];
  static const Function* named(std::string_view name);
};

namespace {

constexpr int kNotPrecedence = 3;
constexpr int kComparisonPrecedence = 4;
constexpr int kSignPrecedence = 10;
constexpr int kAtomPrecedence = 12;
constexpr int kDeepestFormula = 200;
constexpr size_t kLongestFormula = size_t{1} << 16;

double truth(bool holds) { return holds ? 1 : 0; }
double modulo(double a, double b) { return a - b * std::floor(a / b); }
int64_t bits(double a) { return std::abs(a) < 0x1p63 ? static_cast<int64_t>(a) : 0; }

bool continues_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

}  // namespace

#define RL_OF(result) \
  [](double a, [[maybe_unused]] double b, [[maybe_unused]] double c) -> double { return result; }

const Formula::Function Formula::Function::kAll[] = {
    {" <number> ", 0, nullptr},
    {" or Or ", 2, RL_OF(truth(a != 0 || b != 0)), 1},
    {" and And ", 2, RL_OF(truth(a != 0 && b != 0)), 2},
    {" == Eq Equality ", 2, RL_OF(truth(a == b)), 4},
    {" != Ne Unequality ", 2, RL_OF(truth(a != b)), 4},
    {" <= Le LessThan ", 2, RL_OF(truth(a <= b)), 4},
    {" >= Ge GreaterThan ", 2, RL_OF(truth(a >= b)), 4},
    {" < Lt StrictLessThan ", 2, RL_OF(truth(a < b)), 4},
    {" > Gt StrictGreaterThan ", 2, RL_OF(truth(a > b)), 4},
    {" | BitwiseFn_bitwise_or ", 2, RL_OF(static_cast<double>(bits(a) | bits(b))), 5},
    {" ^ BitwiseFn_bitwise_xor ", 2, RL_OF(static_cast<double>(bits(a) ^ bits(b))), 6},
    {" & BitwiseFn_bitwise_and ", 2, RL_OF(static_cast<double>(bits(a) & bits(b))), 7},
    {" + Add ", 2, RL_OF(a + b), 8},
    {" - ", 2, RL_OF(a - b), 8},
    {" ** Pow PowByNatural FloatPow ", 2, RL_OF(std::pow(a, b)), 11},
    {" * Mul ", 2, RL_OF(a* b), 9},
    {" // FloorDiv CleanDiv ", 2, RL_OF(std::floor(a / b)), 9},
    {" / Rational IntTrueDiv FloatTrueDiv ", 2, RL_OF(a / b), 9},
    {" % Mod PythonMod ", 2, RL_OF(modulo(a, b)), 9},
    {" not Not sym_not ", 1, RL_OF(truth(a == 0))},
    {" neg ", 1, RL_OF(-a)},
    {" max Max sym_max ", 2, RL_OF(std::max(a, b))},
    {" min Min sym_min ", 2, RL_OF(std::min(a, b))},
    {" abs Abs ", 1, RL_OF(std::abs(a))},
    {" float sym_float ToFloat ", 1, RL_OF(a)},
    {" floor FloorToInt ", 1, RL_OF(std::floor(a))},
    {" ceil ceiling CeilToInt ", 1, RL_OF(std::ceil(a))},
    {" trunc int sym_int TruncToInt TruncToFloat ", 1, RL_OF(std::trunc(a))},
    {" round RoundToInt ", 1, RL_OF(std::nearbyint(a))},
    {" sqrt _sym_sqrt OpaqueUnaryFn_sqrt ", 1, RL_OF(std::sqrt(a))},
    {" log2 OpaqueUnaryFn_log2 ", 1, RL_OF(std::log2(a))},
    {" where sym_ite Where ", 3, RL_OF(a != 0 ? b : c)},
};

#undef RL_OF

const Formula::Function* Formula::Function::named(std::string_view name) {
  const std::string word = fmt::format(" {} ", name);
  const Function* found = std::ranges::find_if(
      kAll, [&](const Function& each) { return each.names.find(word) != std::string_view::npos; });
  return found != std::end(kAll) ? found : nullptr;
}

/// Each method gives false if the text is not understood.
class Formula::Parser {
 public:
  Parser(std::string_view text, Resolver resolve, std::vector<Step>& steps)
      : rest_(text), resolve_(resolve), steps_(steps) {}

  bool whole() { return expression(0, 0) && rest_.find_first_not_of(" \n") == rest_.npos; }

 private:
  bool is_at(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
    const bool runs_on = continues_name(token.back()) && rest_.size() > token.size() &&
                         continues_name(rest_[token.size()]);
    return rest_.starts_with(token) && !runs_on;
  }
  bool accept(std::string_view token) {
    if (!is_at(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  /// A name or an index, bare or in quotes.
  std::string_view word() {
    if (!accept("'")) return take(std::ranges::find_if_not(rest_, continues_name) - rest_.begin());
    const std::string_view inside = take(rest_.find('\''));
    return accept("'") ? inside : std::string_view();
  }
  bool add(const Function* function, double number = 0) {
    steps_.push_back({function, number});
    return true;
  }

  const Function* next_operator() {
    const Function* found = std::ranges::find_if(Function::kAll, [&](const Function& each) {
      return each.precedence > 0 && is_at(each.shown());
    });
    return found != std::end(Function::kAll) ? found : nullptr;
  }

  /// Takes the operators that bind more tightly than `floor`.
  bool expression(int floor, int depth) {
    if (depth > kDeepestFormula || !operand(depth + 1)) return false;
    bool has_compared = false;
    for (const Function* op = next_operator(); op != nullptr && op->precedence > floor;
         op = next_operator()) {
      // `a < b < c` has a meaning of its own, and PyTorch does not write it.
      if (op->precedence == kComparisonPrecedence && std::exchange(has_compared, true))
        return false;
      accept(op->shown());
      if (!expression(op->precedence - (op->shown() == "**" ? 1 : 0), depth + 1)) return false;
      add(op);
    }
    return true;
  }

  bool operand(int depth) {
    if (accept("(")) return expression(0, depth) && accept(")");
    if (accept("-")) return expression(kSignPrecedence, depth) && add(Function::named("neg"));
    if (accept("not")) return expression(kNotPrecedence, depth) && add(Function::named("not"));
    if (accept("math.") || accept("torch.")) return name(word(), depth);
    if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_[0])) != 0) return number();
    return name(word(), depth);
  }

  bool number() {
    double value = 0;
    const Numeral numeral = scan_number(rest_, value);
    take(numeral.length);
    return numeral.is_valid() && add(Function::kAll, value);
  }

  bool name(std::string_view first, int depth) {
    if (first == "True" || first == "true") return add(Function::kAll, 1);
    if (first == "False" || first == "false") return add(Function::kAll, 0);
    if (first == "inf") return add(Function::kAll, INFINITY);
    if (accept("(")) return call(first, depth);
    SmallVector<std::string_view, 8> path{first};
    for (bool is_index = false; (is_index = accept("[")) || accept(".");) {
      path.push_back(word());
      if (is_index ? !accept("]") : accept("(") && !accept(")")) return false;
    }
    return variable(path);
  }

  bool variable(Span<std::string_view> path) {
    const std::optional<size_t> index = path[0].empty() ? std::nullopt : resolve_(path);
    return index && add(nullptr, static_cast<double>(*index));
  }

  bool call(std::string_view callee, int depth) {
    // SymPy's atoms. Their further arguments are assumptions and precisions.
    if (callee == "Symbol" || callee == "Integer" || callee == "Float") {
      accept("'");
      const bool is_read = callee == "Symbol" ? variable({word()}) : number();
      take(rest_.find(')'));
      return is_read && accept(")");
    }
    const Function* function = Function::named(callee);
    if (function == nullptr) return false;
    size_t count = 0;
    do {
      if (!expression(0, depth)) return false;
      if (++count > 1 && function->arity == 2) add(function);
    } while (accept(","));
    return accept(")") && (function->arity == 2 || (count == function->arity && add(function)));
  }

  std::string_view rest_;
  Resolver resolve_;
  std::vector<Step>& steps_;
};

std::optional<Formula> Formula::parse(std::string_view text, Resolver resolve) {
  Formula formula;
  const bool is_read =
      text.size() <= kLongestFormula && Parser(text, resolve, formula.steps_).whole();
  return is_read ? std::optional(std::move(formula)) : std::nullopt;
}

double Formula::operator()(Span<double> variables) const {
  SmallVector<double, 16> stack;
  for (const auto& [function, number] : steps_) {
    if (function == nullptr || function->arity == 0) {
      stack.push_back(function == nullptr ? variables[static_cast<size_t>(number)] : number);
      continue;
    }
    double operands[3] = {};
    for (size_t i = function->arity; i-- > 0; stack.pop_back()) operands[i] = stack.back();
    stack.push_back(function->compute(operands[0], operands[1], operands[2]));
  }
  return stack.back();
}

std::vector<size_t> Formula::variables() const {
  std::vector<size_t> found;
  for (const auto& [function, number] : steps_) {
    if (function == nullptr) found.push_back(static_cast<size_t>(number));
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::string Formula::to_string(FunctionRef<std::string(size_t)> name_of) const {
  struct Text {
    std::string text;
    int precedence = kAtomPrecedence;
  };
  std::vector<Text> stack;
  const auto pop = [&](int least) {
    Text top = std::move(stack.back());
    stack.pop_back();
    return top.precedence < least ? "(" + top.text + ")" : std::move(top.text);
  };
  for (const auto& [function, number] : steps_) {
    if (function == nullptr) {
      stack.push_back({name_of(static_cast<size_t>(number))});
    } else if (function->arity == 0) {
      stack.push_back({fmt::format("{}", number)});
    } else if (function->shown() == "neg") {
      stack.push_back({"-" + pop(kSignPrecedence), kSignPrecedence});
    } else if (const int precedence = function->precedence; precedence > 0) {
      const std::string right = pop(precedence + 1);
      stack.push_back(
          {pop(precedence) + fmt::format(" {} {}", function->shown(), right), precedence});
    } else {
      std::vector<std::string> operands(function->arity);
      for (size_t i = operands.size(); i-- > 0;) operands[i] = pop(0);
      stack.push_back({fmt::format("{}({})", function->shown(), fmt::join(operands, ", "))});
    }
  }
  return stack.back().text;
}

}  // namespace rl::exported
