#include "frontend/overloads.h"

#include <algorithm>

#include "frontend/diagnostics.h"
#include "values/compare.h"
#include "values/format.h"

namespace rl::frontend {
namespace {

using enum TypeKind;
using Way = Match::Way;

constexpr size_t kMostOverloadsShown = 5;

/// Why a candidate does not fit.
struct Mismatch {
  std::string reason;
  /// Null if the call as a whole is at fault.
  const Operand* operand = nullptr;
  /// How much of the call did fit.
  size_t progress = 0;
  const ops::Schema* schema = nullptr;
};

bool display_fits(const ir::Var& display, const Type& type, Conversions allowed) {
  const ir::Vars& items = display.producer->inputs;
  if (type.kind() != display.type->kind() || (allowed == Conversions::kExact && !items.empty())) {
    return false;
  }
  for (size_t i = 0; i < items.size(); ++i) {
    if (!items[i]->type->is_subtype_of(*type.parts()[i % type.parts().size()])) return false;
  }
  return true;
}

class Matcher {
 public:
  /// Reasons are worded only if there is a `mismatch` to hold them.
  Matcher(const Candidate& candidate, const Arguments& arguments, Conversions allowed, Match& match,
          Mismatch* mismatch)
      : candidate_(candidate),
        formals_(candidate.schema->arguments),
        operands_(arguments.operands),
        allowed_(allowed),
        match_(match),
        mismatch_(mismatch) {
    match.supplies.clear();
    match.bindings = {};
    match.rest = 0;
    match.positional_count =
        std::count_if(operands_.begin(), operands_.end(),
                      [](const Operand& each) { return each.keyword.empty(); });
    // `x.where(condition, other)` is `where(condition, x, other)`.
    if (arguments.has_receiver && candidate.op != nullptr) {
      receiver_ = candidate.schema->find_argument("self");
      if (receiver_) match.rest = 1;
    }
  }

  bool run() {
    for (const Operand& operand : operands_.drop_front(match_.positional_count)) {
      if (!check_keyword(operand)) return false;
    }
    for (size_t i = 0; i < formals_.size(); ++i) {
      if (!supply(i)) return false;
    }
    if (match_.rest < match_.positional_count && !candidate_.schema->is_variadic) {
      return reject(&operands_[match_.rest], [&] {
        return fmt::format("it takes at most {}, but got {}",
                           counted(match_.rest, "positional argument"), match_.positional_count);
      });
    }
    return true;
  }

 private:
  bool reject(const Operand* operand, FunctionRef<std::string()> reason) const {
    if (mismatch_ != nullptr) *mismatch_ = {reason(), operand, fitted_, candidate_.schema};
    return false;
  }

  bool is_named(const ops::Argument& formal, std::string_view keyword) const {
    return formal.name == keyword ||
           (candidate_.op != nullptr && keyword == "input" && formal.name == "self");
  }

  const Operand* find_keyword(const ops::Argument& formal) const {
    for (const Operand& operand : operands_.drop_front(match_.positional_count)) {
      if (is_named(formal, operand.keyword)) return &operand;
    }
    return nullptr;
  }

  bool check_keyword(const Operand& operand) const {
    for (const ops::Argument& formal : formals_) {
      if (!is_named(formal, operand.keyword)) continue;
      return find_keyword(formal) == &operand || given_twice(formal, operand);
    }
    return reject(&operand, [&] {
      std::vector<std::string> names;
      for (const ops::Argument& formal : formals_) names.push_back(formal.name);
      return fmt::format("it has no argument '{}'{}", operand.keyword,
                         suggestion(operand.keyword, names));
    });
  }

  bool given_twice(const ops::Argument& formal, const Operand& operand) const {
    return reject(&operand,
                  [&] { return fmt::format("argument '{}' is given twice", formal.name); });
  }

  bool supply(size_t index) {
    const ops::Argument& formal = formals_[index];
    const Operand* named = find_keyword(formal);
    const bool is_receiver = index == receiver_;
    if (is_receiver || (!formal.keyword_only && match_.rest < match_.positional_count)) {
      if (named != nullptr) return given_twice(formal, *named);
      if (!is_receiver && should_gather(index)) return gather(formal);
      return take(index, operands_[is_receiver ? 0 : match_.rest++]);
    }
    if (named != nullptr) return take(index, *named);
    if (!formal.default_value) {
      return reject(nullptr, [&] { return fmt::format("argument '{}' is missing", formal.name); });
    }
    match_.supplies.push_back({Way::kDefault, 0, formal.type});
    return true;
  }

  bool should_gather(size_t index) const {
    const ops::Argument& formal = formals_[index];
    const Type& first = *operands_[match_.rest].value->type;
    return allowed_ == Conversions::kImplicit && formal.type->is(kList) &&
           formal.fixed_length == 0 && !formal.type->has_variables() &&
           (index + 1 == formals_.size() || formals_[index + 1].keyword_only) &&
           conversion_target(first, formal.type->element(), allowed_) != nullptr &&
           conversion_target(first, formal.type, allowed_) == nullptr;
  }

  bool gather(const ops::Argument& formal) {
    match_.supplies.push_back({Way::kGathered, static_cast<uint32_t>(match_.rest), formal.type});
    for (; match_.rest < match_.positional_count; ++match_.rest, ++fitted_) {
      const Operand& item = operands_[match_.rest];
      if (conversion_target(*item.value->type, formal.type->element(), allowed_) == nullptr) {
        return wrong_type(formal, *formal.type->element(), item);
      }
    }
    return true;
  }

  bool take(size_t index, const Operand& operand) {
    const ops::Argument& formal = formals_[index];
    match_.bindings.infer(*formal.type, operand.value->type);
    TypePtr type = match_.bindings.apply(formal.type);
    if (!type && formal.type->is_optional()) type = none_type();
    const std::optional<Way> way = type ? way_to_pass(formal, operand, type) : std::nullopt;
    if (!way) return wrong_type(formal, type ? *type : *formal.type, operand);
    if (!candidate_.literals.empty() && candidate_.literals[index]) {
      const Value& wanted = *candidate_.literals[index];
      const Value* given = ir::constant_of(operand.value);
      if (given == nullptr || !is_same_key(*given, wanted)) {
        return reject(&operand, [&] {
          return fmt::format("argument '{}' must be the constant {}", formal.name, repr(wanted));
        });
      }
    }
    ++fitted_;
    match_.supplies.push_back(
        {*way, static_cast<uint32_t>(&operand - operands_.data()), std::move(type)});
    return true;
  }

  /// Narrows `type` to the alternative that the operand is to be.
  std::optional<Way> way_to_pass(const ops::Argument& formal, const Operand& operand,
                                 TypePtr& type) const {
    const Type& given = *operand.value->type;
    if (conversion_target(given, type, allowed_) != nullptr) return Way::kConverted;
    for (const TypePtr& choice : alternatives_of(type)) {
      const auto chosen = [&](Way way) {
        type = TypePtr(choice);
        return way;
      };
      if (operand.is_display && display_fits(*operand.value, *choice, allowed_)) {
        return chosen(Way::kRetyped);
      }
      if (!choice->is(kList)) continue;
      if (formal.fixed_length > 0 && given.is_subtype_of(*choice->element())) {
        return chosen(Way::kRepeated);
      }
      if (candidate_.op != nullptr && allowed_ == Conversions::kImplicit && given.is(kList) &&
          !formal.type->has_variables() && formal.aliasing.sets == 0 &&
          given.element()->is_subtype_of(*choice->element())) {
        return chosen(Way::kWidened);
      }
    }
    return std::nullopt;
  }

  bool wrong_type(const ops::Argument& formal, const Type& wanted, const Operand& operand) const {
    return reject(&operand, [&] {
      const TypePtr& given = operand.value->type;
      return fmt::format("argument '{}' must be {}, not {}{}", formal.name, to_string(wanted),
                         to_string(*given), remedy(given, wanted));
    });
  }

  const Candidate& candidate_;
  Span<ops::Argument> formals_;
  Span<Operand> operands_;
  Conversions allowed_;
  Match& match_;
  Mismatch* mismatch_;
  std::optional<size_t> receiver_;
  size_t fitted_ = 0;
};

}  // namespace

bool find_match(Span<Candidate> candidates, const Arguments& arguments, Conversions allowed,
                Match& match) {
  for (match.candidate = 0; match.candidate < candidates.size(); ++match.candidate) {
    if (Matcher(candidates[match.candidate], arguments, allowed, match, nullptr).run()) return true;
  }
  return false;
}

std::string_view remedy(const TypePtr& given, const Type& wanted) {
  if (given->is_optional() && without_none(given)->is_subtype_of(wanted)) {
    return "; test it with 'is not None' first";
  }
  return given->is(kInt) && float_type()->is_subtype_of(wanted) ? "; convert it with float()" : "";
}

std::string_view empty_display_note(const ir::Var& container) {
  const ir::Node* maker = container.producer;
  const bool is_default = maker != nullptr &&
                          (maker->is(ir::Kind::kList) || maker->is(ir::Kind::kDict)) &&
                          maker->inputs.empty() && container.type->parts().back()->is(kTensor);
  return is_default ? "note: an empty [] or {} holds tensors unless it is annotated, as in 'sizes: "
                      "List[int] = []'"
                    : "";
}

void fail_to_match(std::string_view callee, Span<Candidate> candidates, const Arguments& arguments,
                   ir::Location location) {
  std::vector<Mismatch> mismatches(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    Match match;
    Matcher(candidates[i], arguments, Conversions::kImplicit, match, &mismatches[i]).run();
    // Closer still is one that needs no conversion to get as far.
    Mismatch exact;
    Matcher(candidates[i], arguments, Conversions::kExact, match, &exact).run();
    mismatches[i].progress += exact.progress;
  }
  if (candidates.size() == 1) {
    const Mismatch& only = mismatches[0];
    throw CompileError(
        only.operand != nullptr ? only.operand->location : location,
        fmt::format("cannot call {}: {}", callee, only.reason),
        fmt::format(
            "note: its signature is {}\n{}", to_string(*only.schema),
            arguments.has_receiver ? empty_display_note(*arguments.operands[0].value) : ""));
  }
  std::stable_sort(mismatches.begin(), mismatches.end(),
                   [](const Mismatch& a, const Mismatch& b) { return a.progress > b.progress; });
  const size_t shown = std::min(mismatches.size(), kMostOverloadsShown);
  std::string details;
  for (const Mismatch& mismatch : Span<Mismatch>(mismatches).first(shown)) {
    details += fmt::format("note: candidate {}\n        {}\n", to_string(*mismatch.schema),
                           mismatch.reason);
  }
  if (shown < mismatches.size()) {
    details +=
        fmt::format("note: and {} less close", counted(mismatches.size() - shown, "candidate"));
  }
  throw CompileError(
      location, fmt::format("no overload of {} takes {}", callee, to_string(arguments)), details);
}

std::string to_string(const Arguments& arguments) {
  std::string text;
  for (const Operand& operand : arguments.operands) {
    text += fmt::format("{}{}{}{}", text.empty() ? "" : ", ", operand.keyword,
                        operand.keyword.empty() ? "" : "=", to_string(*operand.value->type));
  }
  return "(" + text + ")";
}

}  // namespace rl::frontend
