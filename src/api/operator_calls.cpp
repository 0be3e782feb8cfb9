#include "api/boundary.h"
#include "formats/conform.h"
#include "frontend/overloads.h"
#include "rushlight/operators.h"
#include "values/compare.h"

// The host's calls of operators, matched by the compiler's rules on the types that the values have.
namespace rushlight {
namespace {

using detail::Access;
using rl::frontend::Candidate;
using rl::frontend::Match;

constexpr size_t kMostOverloadsListed = 8;

using Overloads = rl::SmallVector<Candidate, 16>;

Overloads overloads_named(std::string_view name) {
  Overloads overloads;
  if (name.find('.') != std::string_view::npos) {
    const rl::ops::Operator& op = rl::ops::find_operator(name);
    overloads.push_back({&op.schema, &op});
    return overloads;
  }
  for (const rl::ops::Operator* op : rl::ops::find_operators(name)) {
    overloads.push_back({&op->schema, op});
  }
  RL_CHECK(!overloads.empty(), "there is no operator {}", name);
  return overloads;
}

class HostCall {
 public:
  HostCall(Span<Value> arguments, Span<Keyword> keywords)
      : vars_(arguments.size() + keywords.size()) {
    for (const Value& argument : arguments) add(Access::unwrap(argument), {});
    for (const Keyword& keyword : keywords) {
      RL_CHECK(!keyword.name.empty(), "a keyword argument has no name");
      add(Access::unwrap(keyword.value), keyword.name);
    }
  }

  rl::Value run(std::string_view name) {
    const Overloads overloads = overloads_named(name);
    Match match;
    if (!find_match(overloads, arguments_, rl::frontend::Conversions::kExact, match) &&
        !find_match(overloads, arguments_, rl::frontend::Conversions::kImplicit, match)) {
      fail_overloads(name, overloads);
    }
    const rl::ops::Operator& op = *overloads[match.candidate].op;
    rl::Values inputs;
    for (size_t i = 0; i < match.supplies.size(); ++i) {
      inputs.push_back(supply(op.schema.arguments[i], match.supplies[i], match));
    }
    inputs.append(positional_from(match.rest, match));
    const rl::TypePtr type = op.schema.results.empty()
                                 ? rl::none_type()
                                 : match.bindings.apply(op.schema.results[0].type);
    RL_CHECK(type, "only script can say what type {} is to give", name);
    rl::Values results = op.call(inputs, type.get());
    if (results.size() > 1) return rl::make_ref<rl::Tuple>(std::move(results));
    return results.empty() ? rl::Value() : results[0];
  }

 private:
  void add(const rl::Value& value, std::string_view keyword) {
    // An empty list has no type of its own, like `[]` in script.
    static auto* const empty_display = new rl::ir::Node{.kind = rl::ir::Kind::kList};
    const bool is_empty = value.is(rl::Value::Tag::kList) && value.as<rl::List>().items.empty();
    rl::ir::Var& var = vars_[values_.size()];
    var.type = rl::type_of(value);
    var.producer = is_empty ? empty_display : nullptr;
    values_.push_back(value);
    arguments_.operands.push_back({&var, {}, keyword, is_empty});
  }

  rl::Span<rl::Value> positional_from(size_t first, const Match& match) const {
    return rl::Span<rl::Value>(values_).first(match.positional_count).drop_front(first);
  }

  rl::Value supply(const rl::ops::Argument& formal, const Match::Supply& supply,
                   const Match& match) {
    if (supply.way == Match::Way::kDefault) return *formal.default_value;
    rl::Value value = values_[supply.operand];
    if (supply.way == Match::Way::kRepeated) {
      value = rl::make_ref<rl::Tuple>(rl::Values(formal.fixed_length, value));
    } else if (supply.way == Match::Way::kGathered) {
      value = rl::make_ref<rl::Tuple>(rl::Values(positional_from(supply.operand, match)));
    }
    return conformer_.conform(value, supply.type, formal.name);
  }

  [[noreturn]] void fail_overloads(std::string_view name, rl::Span<Candidate> overloads) const {
    rl::Error error(fmt::format("no overload of {} takes {}", name, to_string(arguments_)));
    for (const Candidate& each :
         overloads.first(std::min(overloads.size(), kMostOverloadsListed))) {
      error.add_details("  " + to_string(*each.schema));
    }
    throw error;
  }

  rl::Values values_;
  rl::SmallVector<rl::ir::Var, 6> vars_;
  rl::frontend::Arguments arguments_;
  rl::formats::Conformer conformer_;
};

}  // namespace

Value call_operator(std::string_view name, Span<Value> arguments, Span<Keyword> keywords) {
  return detail::guarded([&] {
    detail::initialize();
    return Access::wrap(HostCall(arguments, keywords).run(name));
  });
}

}  // namespace rushlight
