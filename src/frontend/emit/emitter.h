#pragma once

#include "frontend/catalogue.h"
#include "frontend/emit/scope.h"
#include "frontend/overloads.h"
#include "frontend/program.h"
#include "ir/builder.h"
#include "ir/writer.h"

namespace rl::frontend {

using ir::Builder;
using ir::Var;
using ir::Vars;

/// Checks the types of one function's syntax tree while it builds the function's graph. Each group
/// of its methods lies in the file that its comment names.
class Emitter final : ir::Writer {
 public:
  Emitter(Program& program, Site site, ir::Function& function, Location location,
          Emitter* outer = nullptr);

  // function.cpp. An emitter serves one call of one of these.
  /// Returns the longest chain of calls that starts in the function.
  int emit_function(Function& function, const Definition& definition);
  void emit_hooked_forward(Class& module);
  Value evaluate(const Expr& expression, const TypePtr& type);
  void emit_recipe(ir::GraphRecipe recipe);

 private:
  Builder& builder() override { return builder_; }
  Var* try_operator(std::string_view name, Span<Argument> arguments) override;
  std::vector<const ops::Schema*> overloads(std::string_view name) override {
    return schemas_of(program_, name);
  }

  /// Gives up a statement that names a missing operator.
  struct Unsupported {
    std::string name;
    Location location;
  };

  /// How control may have left the code so far. With none of these, it has raised.
  enum Outcome : unsigned { kFallsThrough = 1, kContinues = 2, kBreaks = 4, kReturns = 8 };
  /// The questions that later code asks about the outcome.
  enum Flag : size_t { kIsReached, kLoopGoesOn, kHasNotReturned, kFlagCount };

  /// Jumps become data: code after a possible jump is guarded by a flag.
  struct Control {
    bool falls_through() const { return (outcomes & kFallsThrough) != 0; }

    unsigned outcomes = kFallsThrough;
    /// A flag counts only where the outcomes leave its answer open.
    std::array<Var*, kFlagCount> flags{};
    /// What a return gave, and what a break or a continue leaves to the loop. Null or empty if
    /// none.
    Var* result = nullptr;
    Vars carried;
  };

  /// One branch of an `if`, emitted but not yet joined with the other.
  struct Path {
    ir::Block* block;
    Control control;
    Scope::Changes changes;
  };
  class Join;

  /// The variables that a loop carries.
  struct Loop {
    std::vector<Scope::Slot> slots;
    std::vector<TypePtr> types;
  };

  /// The statements that a block has left, and the jump that its end implies, if any.
  struct Remainder {
    bool is_empty() const { return statements.empty() && last == nullptr; }

    Stmts statements;
    const Stmt* last = nullptr;
  };

  /// The narrower types that variables have where a condition is true, or is false.
  using Refinements = std::vector<std::pair<Scope::Slot, TypePtr>>;
  struct Condition {
    Var* value;
    /// If the types alone decide it, the other branch is not even checked.
    std::optional<bool> known = std::nullopt;
    Refinements if_true = {};
    Refinements if_false = {};
  };

  /// Something to iterate over, by position.
  struct Iterable {
    enum class Form : uint8_t { kRange, kIndexed, kTuple, kZip, kReversed };

    Form form;
    /// Null if it has no end. A constant if it `is_unrolled`.
    Var* length = nullptr;
    /// The container, or a range's start and step.
    Var* source = nullptr;
    Var* step = nullptr;
    /// Its items differ in type, so each gets its own copy of the loop's body.
    bool is_unrolled = false;
    std::vector<Iterable> parts = {};
  };

  /// `container[index]`, with both evaluated, ready to be read, written or both.
  struct Element {
    Var* container;
    /// Null for a tensor that integers and slices alone have narrowed to a view.
    Var* index = nullptr;
  };
  /// One item between a tensor's brackets: a value, a slice's bounds, or neither for `...`.
  struct TensorIndex {
    Location location;
    Vars values;
  };

  /// Modules of the prelude: what the compiler itself calls, the overloads that the registry leaves
  /// to TorchScript, and the meanings that operators had in older archives.
  static constexpr std::string_view kSupport = "rushlight.support";
  static constexpr std::string_view kOldMeanings = "rushlight.old_meanings";

  using Intrinsic = Var* (Emitter::*)(const Expr& call, const TypePtr& hint);

  template <typename... Args>
  [[noreturn]] void fail_here(fmt::format_string<Args...> pattern, Args&&... arguments) const {
    fail_at_with(builder_.location(), pattern, fmt::make_format_args(arguments...));
  }
  Names& names() const { return program_.names(); }
  bool is_saved() const { return site_.file->is_saved(); }
  /// In code that the user did not write, a missing operator fails only if a run reaches it.
  bool defers_missing() const { return is_saved() || site_.file->is_prelude; }
  TypePtr resolve_type(const Expr& annotation);

  // function.cpp
  void add_parameters();
  void emit_body(Stmts body);
  void finish(Var* result);
  Closure& make_closure(std::string_view name, FunctionRef<void(Emitter&)> emit);
  Var* capture(Var* outer_value);
  void check_growth() const;

  // variables.cpp
  Symbol look_up(std::string_view name);
  Symbol find_local(std::string_view name);
  bool is_variable(std::string_view name) const;
  Var* value_of(Symbol symbol);
  Var* constant_of(Entity& entity);
  void assign(const Expr& target, Symbol symbol, const TypePtr& annotation = nullptr);
  void assign_variable(std::string_view name, Symbol symbol, const TypePtr& annotation);
  void assign_items(Exprs targets, Var* value);
  TypePtr expected_type(const Expr& target);
  void refine(const Refinements& refinements);

  // statements.cpp
  void emit_statements(Remainder remainder);
  void emit_while_reached(Remainder& remainder);
  void emit_statement(const Stmt& statement, Remainder& remainder);

  void emit_assignment(const Stmt& statement);
  void emit_augmented(const Stmt& statement);
  void emit_delete(const Expr& target);
  void emit_raise(const Expr* exception);
  void raise(std::string_view exception, Var* message);
  void emit_assert(const Stmt& statement);
  void emit_with(const Stmt& statement);
  void emit_closure(const Stmt& statement);

  // unsupported.cpp
  void emit_unsupported(const Unsupported& first, const Stmt& statement, Stmts rest);
  void find_missing(Stmts statements, MissingOperators& missing);
  void find_missing(const Expr& expression, MissingOperators& missing);

  // branches.cpp
  Var* flag(const Control& control, Flag which);
  Path follow(ir::Block* block, bool is_block, FunctionRef<void()> emit);
  void branch(const Condition& condition, FunctionRef<void()> if_true, FunctionRef<void()> if_false,
              Remainder* remainder = nullptr);
  void when_reached(FunctionRef<void()> emit);
  void emit_if(const Stmt& statement, Remainder& remainder);
  void emit_return(const Expr* expression);
  void emit_loop_exit(Outcome outcome);

  // loops.cpp
  void emit_while(const Stmt& statement);
  void emit_for(const Stmt& statement);
  Loop carried_by(const Stmt& statement);
  void emit_loop(const Stmt& statement, Var* trips, Var* starts,
                 FunctionRef<void(Var* trip)> start_trip);
  Var* emit_next_test(const Stmt& statement, const Loop& loop);
  Iterable iterable(const Expr& expression, bool may_unroll);
  Iterable iterable_of(Var* container, bool may_unroll);
  Iterable range_iterable(const Expr& call);
  Iterable zip_iterable(const Expr& call, bool counts, bool may_unroll);
  Var* item_at(const Iterable& iterable, Var* position);
  void for_each(const Iterable& iterable, FunctionRef<void(Var* item)> body);

  // conditions.cpp
  Condition emit_condition(const Expr& expression);
  Condition known(bool truth);
  Condition negated(Condition condition);
  Condition short_circuit(const Expr& expression);
  Condition identity_test(const Expr& comparison);
  Condition instance_test(const Expr& subject, Span<TypePtr> types);
  static bool is_test(std::string_view path);
  std::optional<Condition> call_condition(const Expr& call);
  void tested_types(const Expr& expression, std::vector<TypePtr>& types);
  Var* truth_of(Var* value);
  Var* emit_refined(const Refinements& refinements, FunctionRef<Var*()> emit);
  Var* emit_conditional(const Expr& expression, const TypePtr& hint);

  // expressions.cpp. A hint is the type that the context hopes for, and binds nothing.
  Symbol emit_symbol(const Expr& expression, const TypePtr& hint = nullptr);
  Var* emit_value(const Expr& expression, const TypePtr& hint = nullptr);
  Symbol emit_kind(const Expr& expression, const TypePtr& hint);
  Var* emit_unary(const Expr& expression);
  Var* emit_comparisons(Exprs links, Var* left);
  Var* binary(std::string_view symbol, Var* left, Var* right);
  Var* object_binary(std::string_view symbol, Var* left, Var* right);
  Var* record_equality(Var* left, Var* right);
  Var* tuple_precedes(Var* left, Var* right, size_t position, bool or_equals);
  static bool is_in_place(std::string_view symbol, const Type& left);
  Var* augment(std::string_view symbol, Var* left, Var* right);

  // attributes.cpp
  Symbol attribute(Symbol base, std::string_view name);
  Symbol class_attribute(Class& owner, std::string_view name);
  std::optional<Symbol> find_attribute(Var* value, std::string_view name);
  std::optional<Symbol> find_builtin_attribute(Var* value, std::string_view name);
  [[noreturn]] void fail_attribute(const Type& type, std::string_view name);
  void set_attribute(Var* object, std::string_view name, Var* value);

  // containers.cpp
  Vars emit_items(Exprs items, FunctionRef<TypePtr(size_t position)> hint_at);
  Var* emit_tuple(const Expr& display, const TypePtr& hint);
  Var* emit_container(const Expr& display, const TypePtr& hint);
  Var* emit_comprehension(const Expr& comprehension, const TypePtr& hint);
  void emit_clauses(Exprs clauses, FunctionRef<void()> body);
  using Collector = FunctionRef<void(Span<Var*> entry)>;
  Var* collect(TypeKind kind, const TypePtr& hint, FunctionRef<void(Collector)> produce);
  Var* list_of(const Iterable& items, const TypePtr& hint);
  void shadow(const Expr& target);

  // subscripts.cpp
  Var* emit_subscript(const Expr& expression, const TypePtr& hint);
  bool is_slice(const Expr& index);
  Vars slice_bounds(const Expr& slice);
  Var* tuple_subscript(Var* tuple, const Expr& index);
  Var* module_subscript(Var* module, Var* index, const TypePtr& hint);
  Element element(Var* container, const Expr& index);
  std::vector<TensorIndex> tensor_indices(const Expr& index);
  Element tensor_element(Var* tensor, const Expr& index);
  Var* apply_index(Var*& view, int64_t& dim, const TensorIndex& index);
  Var* load(const Element& element);
  void store(const Element& element, Var* value);

  // calls.cpp
  Var* emit_call(const Expr& call, const TypePtr& hint);
  Arguments emit_arguments(Exprs written, Symbol callee = {});
  Arguments positional(Span<Var*> values) const;
  Var* call(Symbol callee, Arguments arguments, const TypePtr& hint = nullptr);
  Var* call_external(External& callee, Arguments arguments, const TypePtr& hint);
  void check_callable(const External& callee);
  Var* call_function(Function& function, const Arguments& arguments);
  Var* try_function(Function& function, const Arguments& arguments, Conversions allowed);
  std::vector<Candidate> candidates_of(Function& function);
  /// Null if the receiver's class has no such method.
  Var* try_method(std::string_view name, Span<Var*> receiver_and_arguments);
  Var* construct(Class& owner, const Arguments& arguments);
  Var* call_operator(std::string_view name, const Arguments& arguments,
                     const TypePtr& hint = nullptr);
  Var* call_operator(std::string_view name, Span<Var*> values);
  Var* add_operator(const ops::Operator& op, const Match& match, const Arguments& arguments,
                    const TypePtr& hint);
  bool has_operator(std::string_view name) { return frontend::has_operator(names(), name); }
  /// Null if no overload fits. `overload`, if there is one of that name, is tried first.
  Var* try_overloads(std::string_view name, const Arguments& arguments, const TypePtr& hint,
                     std::optional<std::string_view> overload = {});
  Function* stand_in(std::string_view module, std::string_view operator_name);
  Var* call_einsum_with_lists(const Arguments& arguments);
  Var* try_writing_out(std::string_view name, Arguments arguments);
  Var* try_saved_meaning(std::string_view name, Arguments& arguments);

  // conversions.cpp
  Vars supply(const Candidate& candidate, const Match& match, const Arguments& arguments);
  /// Null if it cannot be done.
  Var* convert(Var* value, const TypePtr& type);
  std::string why_not(const Type& from, const Type& to);

  // deferred_calls.cpp
  const Closure& deferred_call(const Expr& call, std::string_view name);
  Var* emit_fork(const Expr& call, const TypePtr& hint);
  Var* make_await(const Closure& closure);
  Var* emit_awaitable(const Expr& call, const TypePtr& hint);
  Var* emit_awaitable_nowait(const Expr& call, const TypePtr& hint);
  Var* emit_awaitable_wait(const Expr& call, const TypePtr& hint);
  /// Null unless `value` is an Await.
  Var* try_wait(Var* value);

  // intrinsics.cpp
  static Intrinsic find_intrinsic(std::string_view path);
  void expect_arguments(const Expr& call, size_t least, size_t most) const;
  std::string_view constant_name(const Expr& expression);
  Var* emit_annotate(const Expr& call, const TypePtr& hint);
  Var* emit_unchecked_cast(const Expr& call, const TypePtr& hint);
  Var* emit_uninitialized(const Expr& call, const TypePtr& hint);
  Var* emit_raise_exception(const Expr& call, const TypePtr& hint);
  Var* emit_legacy_constructor(const Expr& call, const TypePtr& hint);
  Var* emit_getattr(const Expr& call, const TypePtr& hint);
  Var* emit_test(const Expr& call, const TypePtr& hint);
  Var* emit_len(const Expr& call, const TypePtr& hint);
  Var* emit_scalar_cast(const Expr& call, const TypePtr& hint);
  Var* emit_iterator(const Expr& call, const TypePtr& hint);
  Var* emit_list_call(const Expr& call, const TypePtr& hint);
  Var* emit_tuple_call(const Expr& call, const TypePtr& hint);
  Var* emit_dict_call(const Expr& call, const TypePtr& hint);
  Var* emit_new(const Expr& call, const TypePtr& hint);
  Var* emit_warning(const Expr& call, const TypePtr& hint);
  /// The path of the built-in that a call names, unless a local hides it. Emits nothing.
  std::string_view callee_path(const Expr& call);

  Program& program_;
  Site site_;
  ir::Function& function_;
  /// The function that a closure lies in, and which of its values have become parameters.
  Emitter* outer_;
  Vars captures_;
  std::unordered_map<const Var*, Var*> captured_;
  Builder builder_;
  Scope scope_;
  Control control_;
  /// The innermost. Null outside loops, and in an unrolled one.
  const Loop* loop_ = nullptr;
  /// As declared, or else as far as the returns so far have shown.
  TypePtr result_type_;
  /// The class whose attributes this `__init__` declares.
  Type* growing_ = nullptr;
  /// The expression that the current statement consists of, if it does.
  const Expr* bare_expression_ = nullptr;
  int branch_depth_ = 0;
  int loop_depth_ = 0;
  bool is_unrolling_ = false;
  bool has_autocast_ = false;
  int deepest_call_ = 0;
  size_t most_values_;
};

}  // namespace rl::frontend
