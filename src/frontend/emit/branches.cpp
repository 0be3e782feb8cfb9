// `if`, and the jumps that it turns into data: return, break and continue.

#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

using Absence = Binding::Absence;

/// Up to this depth, the code after `if ...: return` moves into the other branch. Past it, it
/// stays flat behind a flag, so that a long run of early returns does not nest.
constexpr int kDeepestSinking = 24;

}  // namespace

/// Joins two paths at the end of a kIf.
class Emitter::Join {
 public:
  /// Values from `first_inner_id` on were made inside the branches.
  Join(Emitter& emitter, ir::Node& node, size_t first_inner_id, Path& a, Path& b)
      : emitter_(emitter), node_(node), first_inner_id_(first_inner_id), a_(a), b_(b) {}

  void run() {
    emitter_.builder_.append(node_);
    if (a_.control.outcomes == 0 || b_.control.outcomes == 0) {
      return hoist(a_.control.outcomes == 0 ? b_ : a_);
    }
    join_variables();
    join_control();
  }

 private:
  /// After a branch that only raises, the other's code may as well follow the kIf.
  void hoist(Path& survivor) {
    if (survivor.control.outcomes != 0) {
      for (ir::Node* node : survivor.block->nodes) emitter_.builder_.append(*node);
      survivor.block->nodes.clear();
    }
    emitter_.scope_.bind(std::move(survivor.changes));
    emitter_.control_ = std::move(survivor.control);
  }

  bool is_outer(const Var* value) const {
    return value->id < first_inner_id_ || ir::constant_of(value) != nullptr;
  }

  /// Null stands for a value that nothing will read.
  Var* output(Var* from_a, Var* from_b, const TypePtr& type) {
    Var* either = from_a != nullptr ? from_a : from_b;
    if (from_a == from_b || ((from_a == nullptr || from_b == nullptr) && is_outer(either))) {
      return either;
    }
    give(a_, from_a, type);
    give(b_, from_b, type);
    return emitter_.builder_.graph().add_output(node_, type);
  }

  void give(const Path& path, Var* value, const TypePtr& type) {
    Builder& builder = emitter_.builder_;
    const auto within = builder.inside(path.block);
    path.block->results.push_back(value == nullptr                    ? builder.uninitialized(type)
                                  : value->type->is_subtype_of(*type) ? value
                                                                      : builder.cast(value, type));
  }

  void join_variables() {
    Scope& scope = emitter_.scope_;
    if (!a_.control.falls_through()) a_.changes.clear();
    if (!b_.control.falls_through()) b_.changes.clear();
    auto in_a = a_.changes.begin();
    auto in_b = b_.changes.begin();
    while (in_a != a_.changes.end() || in_b != b_.changes.end()) {
      const Scope::Slot slot = std::min(in_a != a_.changes.end() ? in_a->first : UINT32_MAX,
                                        in_b != b_.changes.end() ? in_b->first : UINT32_MAX);
      const Binding& a =
          in_a != a_.changes.end() && in_a->first == slot ? in_a++->second : scope[slot];
      const Binding& b =
          in_b != b_.changes.end() && in_b->first == slot ? in_b++->second : scope[slot];
      Binding joined = !a_.control.falls_through()   ? carry_out(b, false)
                       : !b_.control.falls_through() ? carry_out(a, true)
                                                     : join(a, b, scope[slot]);
      if (joined.symbol.is_value() && joined.symbol.value->name.empty()) {
        joined.symbol.value->name = scope.name(slot);
      }
      scope.bind(slot, std::move(joined));
    }
  }

  /// A closure and a bound method hold values, which end with their block.
  static bool outlives_block(Symbol symbol) {
    return symbol.value == nullptr && symbol.entity->as<Closure>() == nullptr;
  }

  Binding carry_out(Binding binding, bool is_from_a) {
    Var*& value = binding.symbol.value;
    if (binding.symbol.is_value()) {
      value = output(is_from_a ? value : nullptr, is_from_a ? nullptr : value, binding.type);
    } else if (!binding.symbol.is_empty() && !outlives_block(binding.symbol)) {
      return {.absence = Absence::kOneBranch};
    }
    return binding;
  }

  Binding join(const Binding& a, const Binding& b, const Binding& before) {
    if (a.symbol.is_empty() && b.symbol.is_empty()) {
      return a.absence != Absence::kUnassigned ? a : b;
    }
    if (a.symbol.is_empty() || b.symbol.is_empty()) return {.absence = Absence::kOneBranch};
    if (!a.symbol.is_value() || !b.symbol.is_value()) {
      return a.symbol == b.symbol && outlives_block(a.symbol)
                 ? a
                 : Binding{.absence = Absence::kTwoMeanings};
    }
    TypePtr type = unify(a.type, b.type);
    if (!type && (before.symbol.is_value() || emitter_.is_saved())) {
      type = Type::union_of({a.type, b.type});
    }
    if (!type) return {.type = Type::tuple({a.type, b.type}), .absence = Absence::kTwoMeanings};
    return {{output(a.symbol.value, b.symbol.value, type)}, type};
  }

  Var* join_flag(Flag which) {
    Var* from_a = emitter_.flag(a_.control, which);
    Var* from_b = emitter_.flag(b_.control, which);
    Builder& builder = emitter_.builder_;
    if (from_a == builder.constant(true) && from_b == builder.constant(false))
      return node_.inputs[0];
    for (size_t i = node_.outputs.size(); i-- > first_flag_output_;) {
      if (a_.block->results[i] == from_a && b_.block->results[i] == from_b) return node_.outputs[i];
    }
    return output(from_a, from_b, bool_type());
  }

  void join_control() {
    const Control& a = a_.control;
    const Control& b = b_.control;
    Control joined{.outcomes = a.outcomes | b.outcomes};
    joined.result = output(a.result, b.result, emitter_.result_type_);
    for (size_t i = 0; i < std::max(a.carried.size(), b.carried.size()); ++i) {
      joined.carried.push_back(output(a.carried.empty() ? nullptr : a.carried[i],
                                      b.carried.empty() ? nullptr : b.carried[i],
                                      emitter_.loop_->types[i]));
    }
    first_flag_output_ = node_.outputs.size();
    for (const Flag which : {kIsReached, kLoopGoesOn, kHasNotReturned}) {
      const bool is_asked = which == kIsReached || emitter_.loop_depth_ > 0;
      if (is_asked && emitter_.flag(joined, which) == nullptr)
        joined.flags[which] = join_flag(which);
    }
    emitter_.control_ = std::move(joined);
  }

  Emitter& emitter_;
  ir::Node& node_;
  size_t first_inner_id_;
  Path& a_;
  Path& b_;
  size_t first_flag_output_ = 0;
};

Var* Emitter::flag(const Control& control, Flag which) {
  constexpr unsigned kTrueFor[kFlagCount] = {kFallsThrough, kFallsThrough | kContinues,
                                             kFallsThrough | kContinues | kBreaks};
  if ((control.outcomes & kTrueFor[which]) == 0) return builder_.constant(false);
  if ((control.outcomes & ~kTrueFor[which]) == 0) return builder_.constant(true);
  return control.flags[which];
}

Emitter::Path Emitter::follow(ir::Block* block, bool is_block, FunctionRef<void()> emit) {
  const auto within = builder_.inside(block);
  const Override control(control_, Control());
  const Override depth(branch_depth_, branch_depth_ + 1);
  Scope::Changes changes = scope_.record(is_block, emit);
  return {block, control_, std::move(changes)};
}

void Emitter::branch(const Condition& condition, FunctionRef<void()> if_true,
                     FunctionRef<void()> if_false, Remainder* remainder) {
  if (condition.known) {
    refine(*condition.known ? condition.if_true : condition.if_false);
    return *condition.known ? if_true() : if_false();
  }
  ir::Graph& graph = builder_.graph();
  const size_t first_inner_id = graph.var_count();
  ir::Node& node = builder_.create(ir::Kind::kIf, {condition.value});
  Path a = follow(graph.add_block(node), true, [&] {
    refine(condition.if_true);
    if_true();
  });
  Path b = follow(graph.add_block(node), true, [&] {
    refine(condition.if_false);
    if_false();
  });
  Path& onward = a.control.outcomes == kFallsThrough ? a : b;
  const Control& other = (&onward == &a ? b : a).control;
  if (remainder != nullptr && branch_depth_ < kDeepestSinking &&
      onward.control.outcomes == kFallsThrough && other.outcomes != 0 && !other.falls_through()) {
    onward = follow(onward.block, false, [&] {
      scope_.bind(std::move(onward.changes));
      emit_while_reached(*remainder);
    });
  }
  Join(*this, node, first_inner_id, a, b).run();
}

void Emitter::when_reached(FunctionRef<void()> emit) {
  if (control_.outcomes == kFallsThrough) return emit();
  if (!control_.falls_through()) return;
  ir::Graph& graph = builder_.graph();
  const size_t first_inner_id = graph.var_count();
  ir::Node& node = builder_.create(ir::Kind::kIf, {flag(control_, kIsReached)});
  Path reached = follow(graph.add_block(node), false, emit);
  Path skipped{graph.add_block(node), control_, {}};
  skipped.control.outcomes &= ~kFallsThrough;
  Join(*this, node, first_inner_id, reached, skipped).run();
}

void Emitter::emit_if(const Stmt& statement, Remainder& remainder) {
  branch(
      emit_condition(*statement.value), [&] { emit_statements({statement.body}); },
      [&] { emit_statements({statement.otherwise}); }, &remainder);
}

void Emitter::emit_return(const Expr* expression) {
  const bool is_declared = !function_.schema.results.empty();
  Var* value = expression != nullptr ? emit_value(*expression, result_type_) : builder_.none();
  const auto here = builder_.at(expression != nullptr ? expression->location : builder_.location());
  const Type& given = *value->type;
  if (is_declared) {
    // A tensor does not silently become the number that a function is to return.
    const bool is_refused = given.is(TypeKind::kTensor) && !given.is_subtype_of(*result_type_);
    value = is_refused ? nullptr : convert(value, result_type_);
    if (value == nullptr) {
      fail_here("'{}' must return {}, but {}{}", function_.schema.name, to_string(*result_type_),
                expression != nullptr ? "this is " + to_string(given) : "it can end with no value",
                why_not(given, *result_type_));
    }
  } else {
    TypePtr joined = result_type_ ? unify(result_type_, value->type) : value->type;
    if (!joined) {
      fail_here("this returns {}, but an earlier return gives {}; annotate the result as a Union",
                to_string(given), to_string(*result_type_));
    }
    result_type_ = std::move(joined);
  }
  control_ = {.outcomes = kReturns, .result = value};
}

void Emitter::emit_loop_exit(Outcome outcome) {
  if (loop_ == nullptr) {
    fail_here("'{}' {}", outcome == kBreaks ? "break" : "continue",
              is_unrolling_ ? "is not supported in a loop over a tuple of different types"
                            : "is outside any loop");
  }
  control_ = {.outcomes = outcome};
  for (size_t i = 0; i < loop_->slots.size(); ++i) {
    const Binding& binding = scope_[loop_->slots[i]];
    const TypePtr& type = loop_->types[i];
    if (!binding.symbol.is_value() || !binding.type->is_subtype_of(*type)) {
      fail_here("'{}' must still be {} at the end of the loop's body", scope_.name(loop_->slots[i]),
                to_string(*type));
    }
    Var* value = binding.symbol.value;
    control_.carried.push_back(value->type->is_subtype_of(*type) ? value
                                                                 : builder_.cast(value, type));
  }
}

}  // namespace rl::frontend
