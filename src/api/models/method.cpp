#include <algorithm>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/text.h"
#include "formats/conform.h"
#include "values/compare.h"
#include "values/parts.h"

namespace rushlight {
namespace detail {
namespace {

using Parameters = rl::Span<rl::ops::Argument>;
/// For each parameter, what was given for it, or null.
using Given = rl::SmallVector<const rl::Value*, 8>;

[[noreturn]] void fail_keyword(Parameters parameters, std::string_view keyword) {
  std::vector<std::string_view> names;
  for (const rl::ops::Argument& parameter : parameters) names.push_back(parameter.name);
  const std::string_view close = rl::closest_name(keyword, names);
  rl::fail("there is no argument named '{}'{}", keyword,
           close.empty() ? "" : fmt::format("; did you mean '{}'?", close));
}

void match(Parameters parameters, std::span<const Value> arguments,
           std::span<const Keyword> keywords, Given& given) {
  if (arguments.size() > parameters.size() ||
      (!arguments.empty() && parameters[arguments.size() - 1].keyword_only)) [[unlikely]] {
    rl::fail("too many arguments: got {} by position, but it takes at most {}", arguments.size(),
             std::count_if(parameters.begin(), parameters.end(),
                           [](const rl::ops::Argument& a) { return !a.keyword_only; }));
  }
  for (size_t i = 0; i < arguments.size(); ++i) given[i] = &Access::unwrap(arguments[i]);
  for (const Keyword& keyword : keywords) {
    const auto* found =
        std::find_if(parameters.begin(), parameters.end(),
                     [&](const rl::ops::Argument& a) { return a.name == keyword.name; });
    if (found == parameters.end()) fail_keyword(parameters, keyword.name);
    const rl::Value*& slot = given[found - parameters.begin()];
    RL_CHECK(slot == nullptr, "the argument '{}' is given twice", keyword.name);
    slot = &Access::unwrap(keyword.value);
  }
}

rl::Value convert(const rl::Value* value, const rl::ops::Argument& parameter,
                  std::optional<rl::formats::Conformer>& conformer) {
  if (value == nullptr) {
    RL_CHECK(parameter.default_value, "the argument '{}' is missing", parameter.name);
    // A default's lists and dicts are made anew for each call, as they are for a call from script.
    return rl::with_own_containers(*parameter.default_value);
  }
  // A tuple may yet need its name.
  if (!value->is(rl::Value::Tag::kTuple) && rl::is_instance(*value, *parameter.type)) return *value;
  if (!conformer) conformer.emplace();
  return conformer->conform(*value, parameter.type, "the argument", parameter.name);
}

/// Returns the bytes that were moved.
uint64_t move_arguments(const ModelCode& code, rl::Values& bound) {
  const rl::prims::CallScope scope(code.state_for_call());
  const rl::Values originals = bound;
  rl::api::Mover mover({.destination = code.destination, .keeps_history = true});
  for (size_t i = code.is_archive() ? 1 : 0; i < bound.size(); ++i) {
    bound[i] = mover.rebuild(originals[i]);
  }
  return mover.bytes();
}

/// The result, if it is a list or a dict that something else holds too, or such items of a tuple.
rl::Value shared_containers(const rl::Value& result) {
  const auto is_shared = [](const rl::Value& each) {
    return (each.is(rl::Value::Tag::kList) || each.is(rl::Value::Tag::kDict)) &&
           !each.counted()->is_unique();
  };
  if (!result.is(rl::Value::Tag::kTuple)) return is_shared(result) ? result : rl::Value();
  const rl::Values& items = result.as<rl::Tuple>().items;
  if (std::none_of(items.begin(), items.end(), is_shared)) return {};
  rl::Values shared;
  for (const rl::Value& item : items) shared.push_back(is_shared(item) ? item : rl::Value());
  return rl::make_ref<rl::Tuple>(std::move(shared));
}

}  // namespace

MethodState::MethodState(ModelState& model, rl::Value self, std::string name,
                         const rl::ir::Function& function, const rl::exported::Method* program)
    : model(model),
      code(*model.code),
      self(std::move(self)),
      name(std::move(name)),
      function(function),
      program(program),
      entry(model.code->entry(this->name, function)) {}

Parameters MethodState::parameters() const {
  if (program != nullptr) return program->signature->parameters();
  return Parameters(function.schema.arguments).drop_front(code.is_archive() ? 1 : 0);
}

std::string MethodState::signature() const {
  return to_string(rl::ops::Schema{.name = name,
                                   .arguments = {parameters().begin(), parameters().end()},
                                   .results = function.schema.results});
}

rl::Values MethodState::bind(std::span<const Value> arguments, std::span<const Keyword> keywords,
                             uint64_t* moved_bytes) const {
  const Parameters declared = parameters();
  rl::Values bound;
  if (code.is_archive()) bound.push_back(self);
  try {
    Given given(declared.size(), nullptr);
    match(declared, arguments, keywords, given);
    std::optional<rl::formats::Conformer> conformer;
    if (program != nullptr) {
      program->signature->flatten(given, bound);
    } else {
      for (size_t i = 0; i < declared.size(); ++i)
        bound.push_back(convert(given[i], declared[i], conformer));
    }
  } catch (const rl::LimitError&) {
    throw;
  } catch (const rl::Error& error) {
    rl::fail("cannot call {}: {}\n  {}", name, error.what(), signature());
  }
  if (code.destination) {
    const uint64_t bytes = move_arguments(code, bound);
    if (moved_bytes != nullptr) *moved_bytes = bytes;
  }
  return bound;
}

rl::Value MethodState::run(rl::Span<rl::Value> bound, rl::vm::Tracer* tracer,
                           rl::prims::Observer* observer, rl::Value* originals) const {
  rl::prims::CallState state = code.state_for_call();
  state.moves_cpu_operands = entry.moves_cpu_operands;
  state.checks_at_once = !code.options.optimize;
  state.observer = observer;
  const rl::prims::CallScope scope(state);
  // Before the turn ends, since the next call may read what this one left to a GPU.
  const auto call = [&] {
    return rl::prims::finished([&] { return entry.executable.call(bound, tracer); });
  };
  if (!code.is_archive()) return call();
  // The host reads a result while other calls may change the module's lists and dicts.
  const auto call_for_host = [&] {
    rl::Value result = call();
    if (originals != nullptr) *originals = shared_containers(result);
    return rl::with_own_containers(std::move(result));
  };
  if (!writes_state.load(std::memory_order_relaxed)) {
    const std::shared_lock lock(model.turns);
    if (only_reads()) return call_for_host();
    writes_state.store(true, std::memory_order_relaxed);
  }
  const std::lock_guard lock(model.turns);
  if (!model.sharing.is_empty()) stop_sharing_what_it_writes();
  ++model.generation;
  return call_for_host();
}

void MethodState::stop_sharing_what_it_writes() const {
  // The same graph cannot bring anything shared into the places that it writes.
  const bool is_new = writes.update(entry.executable.graph(self));
  if (is_new || unshared_at != model.generation) model.sharing.separate(model.module, writes);
  unshared_at = model.generation + 1;
}

bool MethodState::only_reads() const {
  if (only_reads_at.load(std::memory_order_relaxed) == model.generation) return true;
  if (entry.executable.may_write_state(self)) return false;
  only_reads_at.store(model.generation, std::memory_order_relaxed);
  return true;
}

}  // namespace detail

using detail::Access;

Value Method::call(Span<Value> arguments, Span<Keyword> keywords) const {
  return detail::guarded([&] {
    const detail::MethodState& state = Access::unwrap(*this);
    return Access::wrap(state.run(state.bind(arguments, keywords)));
  });
}

Value Method::call(Span<Value> arguments, Span<Keyword> keywords, Value& originals) const {
  return detail::guarded([&] {
    const detail::MethodState& state = Access::unwrap(*this);
    rl::Value& found = Access::unwrap(originals) = rl::Value();
    return Access::wrap(state.run(state.bind(arguments, keywords), nullptr, nullptr, &found));
  });
}

std::string Method::signature() const {
  return detail::guarded([&] { return Access::unwrap(*this).signature(); });
}

std::vector<std::string> Method::argument_types() const {
  return detail::guarded([&] {
    std::vector<std::string> types;
    for (const rl::ops::Argument& each : Access::unwrap(*this).parameters()) {
      types.push_back(to_string(*each.type));
    }
    return types;
  });
}

std::string Method::result_type() const {
  return detail::guarded([&] {
    const std::vector<rl::ops::Argument>& results = Access::unwrap(*this).function.schema.results;
    return to_string(results.empty() ? *rl::none_type() : *results[0].type);
  });
}

Value Method::as_argument(size_t position, const Value& value) const {
  return detail::guarded([&] {
    const detail::MethodState& state = Access::unwrap(*this);
    if (state.program != nullptr || position >= state.parameters().size()) return value;
    std::optional<rl::formats::Conformer> conformer;
    return Access::wrap(
        detail::convert(&Access::unwrap(value), state.parameters()[position], conformer));
  });
}

std::optional<Arguments> Method::sample_arguments() const {
  return detail::guarded([&]() -> std::optional<Arguments> {
    const rl::exported::Method* program = Access::unwrap(*this).program;
    const rl::Value saved =
        program != nullptr ? rl::exported::read_samples(program->member) : rl::Value();
    if (saved.is_none()) return std::nullopt;
    const Value pair = Access::wrap(saved);
    Arguments samples{pair.at(0).items()};
    if (pair.at(1).is_none()) return samples;
    for (const auto& [name, value] : pair.at(1).entries())
      samples.keywords.push_back({std::string(name.as_string()), value});
    return samples;
  });
}

std::vector<std::string> Method::argument_names() const {
  return detail::guarded([&] {
    std::vector<std::string> names;
    for (const rl::ops::Argument& each : Access::unwrap(*this).parameters()) {
      names.push_back(each.name);
    }
    return names;
  });
}

}  // namespace rushlight
