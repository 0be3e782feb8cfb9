#include "api/operators/resolution.h"

#include <map>
#include <mutex>
#include <numeric>

#include "api/boundary.h"
#include "formats/conform.h"
#include "frontend/compilation_unit.h"
#include "values/compare.h"

namespace rushlight::detail {
namespace {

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

/// The operands of a call, as the compiler would see them.
class TypedOperands {
 public:
  TypedOperands(Span<Value> positional, Span<Keyword> keywords)
      : vars_(positional.size() + keywords.size()) {
    for (const Value& argument : positional) add(Access::unwrap(argument), {});
    for (const Keyword& keyword : keywords) {
      RL_CHECK(!keyword.name.empty(), "a keyword argument has no name");
      add(Access::unwrap(keyword.value), keyword.name);
    }
  }

  rl::frontend::Arguments arguments;

 private:
  void add(const rl::Value& value, std::string_view keyword) {
    // An empty list has no type of its own, like `[]` in script.
    static auto* const empty_display = new rl::ir::Node{.kind = rl::ir::Kind::kList};
    const bool is_empty = value.is(rl::Value::Tag::kList) && value.as<rl::List>().items.empty();
    rl::ir::Var& var = vars_[arguments.operands.size()];
    // At run time a generator is the tensor that holds its state.
    const bool is_generator = keyword == "generator" && value.is_tensor();
    var.type = is_generator ? rl::Type::of(rl::TypeKind::kGenerator) : rl::type_of(value);
    var.producer = is_empty ? empty_display : nullptr;
    arguments.operands.push_back({&var, {}, keyword, is_empty});
  }

  rl::SmallVector<rl::ir::Var, 6> vars_;
};

[[noreturn]] void fail_overloads(std::string_view name, const rl::frontend::Arguments& given) {
  std::vector<const rl::ops::Schema*> schemas = CompiledCalls::instance().schemas(name);
  if (name.find('.') != name.npos) {
    std::erase_if(schemas, [&](const auto* schema) { return schema->full_name() != name; });
  }
  RL_CHECK(!schemas.empty(), "there is no operator {}", name);
  rl::Error error(fmt::format("no overload of {} takes {}", name, to_string(given)));
  schemas.resize(std::min(schemas.size(), kMostOverloadsListed));
  for (const rl::ops::Schema* schema : schemas) error.add_details("  " + to_string(*schema));
  throw error;
}

/// The values of a call, by the numbers of their operands.
struct OperandValues {
  const rl::Value& operator[](size_t i) const {
    return Access::unwrap(i < positional.size() ? positional[i]
                                                : keywords[i - positional.size()].value);
  }

  rl::Values range(size_t first, size_t end) const {
    rl::Values values;
    for (size_t i = first; i < end; ++i) values.push_back((*this)[i]);
    return values;
  }

  rl::Value converted(const rl::ops::Argument& formal, const Match::Supply& supply) const {
    rl::Value value = (*this)[supply.operand];
    if (supply.way == Match::Way::kRepeated) {
      value = rl::make_ref<rl::Tuple>(rl::Values(formal.fixed_length, value));
    } else if (supply.way == Match::Way::kGathered) {
      value = rl::make_ref<rl::Tuple>(range(supply.operand, positional.size()));
    }
    return rl::formats::Conformer().conform(value, supply.type, formal.name);
  }

  Span<Value> positional;
  Span<Keyword> keywords;
};

}  // namespace

Resolution::Resolution(std::string_view name, Span<Value> arguments, Span<Keyword> keywords) {
  initialize();
  const TypedOperands operands(arguments, keywords);
  const rl::frontend::Arguments& given = operands.arguments;
  const Overloads overloads = native_overloads(name);
  if (!find_match(overloads, given, rl::frontend::Conversions::kExact, match_)) {
    // An overload that was named must be the one that runs.
    if (name.find('.') == name.npos) compiled_ = CompiledCalls::instance().find(name, given);
    if (compiled_ != nullptr) return;
    if (!find_match(overloads, given, rl::frontend::Conversions::kImplicit, match_)) {
      fail_overloads(name, given);
    }
  }
  adopt(*overloads[match_.candidate].op, given);
  RL_CHECK(result_type_, "only script can say what type {} is to give", name);
}

void Resolution::adopt(const rl::ops::Operator& op, const rl::frontend::Arguments& given) {
  op_ = &op;
  const auto fits = [&](const Match::Supply& supply) {
    if (supply.way != Match::Way::kConverted) return false;
    const rl::Type& type = *given.operands[supply.operand].value->type;
    // A tuple may yet need its name.
    return !type.is(rl::TypeKind::kTuple) && type.is_subtype_of(*supply.type);
  };
  for (const Match::Supply& supply : match_.supplies) fits_.push_back(fits(supply));
  const auto& results = op.schema.results;
  result_type_ = results.empty() ? rl::none_type() : match_.bindings.apply(results[0].type);
  const size_t left_over = match_.positional_count - match_.rest;
  registers_.resize(match_.supplies.size() + left_over + results.size());
  std::iota(registers_.begin(), registers_.end(), 0);
}

rl::Value Resolution::run(Span<Value> arguments, Span<Keyword> keywords) const {
  const OperandValues given{arguments, keywords};
  if (compiled_ != nullptr) {
    return compiled_->call(given.range(0, arguments.size() + keywords.size()));
  }
  rl::SmallVector<rl::Value, 16> values;
  for (size_t i = 0; i < fits_.size(); ++i) {
    const Match::Supply& supply = match_.supplies[i];
    const rl::ops::Argument& formal = op_->schema.arguments[i];
    values.push_back(fits_[i]                             ? given[supply.operand]
                     : supply.way == Match::Way::kDefault ? *formal.default_value
                                                          : given.converted(formal, supply));
  }
  for (size_t i = match_.rest; i < arguments.size(); ++i) values.push_back(given[i]);
  const auto inputs = static_cast<uint32_t>(values.size());
  values.resize(registers_.size());
  (*op_)({values.data(), registers_.data(), inputs, result_type_.get()});
  const rl::Span<rl::Value> results = rl::Span<rl::Value>(values).drop_front(inputs);
  if (results.size() > 1) return rl::make_ref<rl::Tuple>(rl::Values(results));
  return results.empty() ? rl::Value() : std::move(values.back());
}

}  // namespace rushlight::detail
