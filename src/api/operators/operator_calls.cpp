#include <map>
#include <mutex>

#include "api/boundary.h"
#include "formats/conform.h"
#include "frontend/compilation_unit.h"
#include "frontend/overloads.h"
#include "runtime/vm/executable.h"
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

/// `name` may end in an overload.
Overloads native_overloads(std::string_view name) {
  Overloads overloads;
  const size_t dot = name.find('.');
  for (const rl::ops::Operator* op : rl::ops::find_operators(name.substr(0, dot))) {
    if (dot == name.npos || op->schema.overload == name.substr(dot + 1)) {
      overloads.push_back({&op->schema, op});
    }
  }
  return overloads;
}

/// The calls that take more than one operator of the registry, each compiled once for its types.
class CompiledCalls {
 public:
  static CompiledCalls& instance() {
    // Never destroyed: a host's static objects may call an operator while the process ends.
    static auto* const calls = new CompiledCalls;
    return *calls;
  }

  std::vector<const rl::ops::Schema*> schemas(std::string_view name) {
    return unit_->operator_schemas(name.substr(0, name.find('.')));
  }

  /// Null if no overload fits.
  const rl::vm::Executable* find(std::string_view name, const rl::frontend::Arguments& arguments) {
    std::string key = fmt::format("{}{}", name, to_string(arguments));
    for (const rl::frontend::Operand& each : arguments.operands) {
      // Classes of two models may have one name.
      key += fmt::format(" {}{}", each.is_display, classes_in(*each.value->type));
    }
    const std::lock_guard lock(mutex_);
    if (const auto known = calls_.find(key); known != calls_.end())
      return &*known->second->executable;
    auto call = std::make_unique<Call>();
    if (!compile(name, arguments, call->function)) return nullptr;
    call->executable.emplace(call->function, *unit_, rl::vm::Options{.optimize = false});
    return &*calls_.emplace(std::move(key), std::move(call)).first->second->executable;
  }

 private:
  struct Call {
    rl::ir::Function function;
    std::optional<rl::vm::Executable> executable;
  };

  static std::string classes_in(const rl::Type& type) {
    if (type.is(rl::TypeKind::kClass)) return fmt::format("@{}", static_cast<const void*>(&type));
    std::string addresses;
    for (const rl::TypePtr& part : type.parts()) addresses += classes_in(*part);
    return addresses;
  }

  bool compile(std::string_view name, const rl::frontend::Arguments& arguments,
               rl::ir::Function& function) {
    function.schema.name = name;
    for (const rl::frontend::Operand& each : arguments.operands) {
      function.schema.arguments.push_back({std::string(each.keyword), each.value->type});
    }
    rl::ir::Var* result = nullptr;
    unit_->write(function, [&](rl::ir::Writer& writer, rl::Span<rl::ir::Var*> parameters) {
      std::vector<rl::ir::Writer::Argument> given;
      for (const rl::frontend::Operand& each : arguments.operands) {
        given.push_back({each.is_display ? writer.builder().list({}, rl::tensor_type())
                                         : parameters[given.size()],
                         each.keyword});
      }
      result = writer.try_operator(name, given);
      return result != nullptr ? result : writer.builder().none();
    });
    return result != nullptr;
  }

  const std::unique_ptr<rl::frontend::CompilationUnit> unit_ =
      rl::frontend::CompilationUnit::from_archive({});
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Call>> calls_;
};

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
    const Overloads overloads = native_overloads(name);
    Match match;
    if (!find_match(overloads, arguments_, rl::frontend::Conversions::kExact, match)) {
      // An overload that was named must be the one that runs.
      const bool is_named = name.find('.') != name.npos;
      const rl::vm::Executable* compiled =
          is_named ? nullptr : CompiledCalls::instance().find(name, arguments_);
      if (compiled != nullptr) return compiled->call(values_);
      if (!find_match(overloads, arguments_, rl::frontend::Conversions::kImplicit, match)) {
        fail_overloads(name);
      }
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

  [[noreturn]] void fail_overloads(std::string_view name) const {
    std::vector<const rl::ops::Schema*> schemas = CompiledCalls::instance().schemas(name);
    if (name.find('.') != name.npos) {
      std::erase_if(schemas, [&](const auto* schema) { return schema->full_name() != name; });
    }
    RL_CHECK(!schemas.empty(), "there is no operator {}", name);
    rl::Error error(fmt::format("no overload of {} takes {}", name, to_string(arguments_)));
    schemas.resize(std::min(schemas.size(), kMostOverloadsListed));
    for (const rl::ops::Schema* schema : schemas) error.add_details("  " + to_string(*schema));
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
