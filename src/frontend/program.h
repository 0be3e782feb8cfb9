#pragma once

#include "frontend/diagnostics.h"
#include "frontend/names.h"

namespace rl::frontend {

/// Gives entities their types, signatures and code, each when it is first needed.
class Program {
 public:
  explicit Program(ArchiveCode archive) : names_(std::move(archive)) {}

  Names& names() { return names_; }
  /// Counts a level of the compiler's recursion, which runs on from a caller into its callees.
  Nesting deeper(Location location);

  // In annotations.cpp.
  TypePtr resolve_type(File& file, const Expr& annotation);

  // In classes.cpp.
  const TypePtr& type_of(Class& owner);
  /// Null for a type that no class statement made.
  Class* class_of(const Type& type) const;
  /// Null if `type` has no method or property of that name.
  Function* find_method(const Type& type, std::string_view name) const;
  /// Records which of the classes so far implement which of the interfaces so far, so that
  /// subtyping knows.
  void settle_interfaces();
  /// Why `type` does not implement `interface`, or nothing if it does.
  std::string shortfall(const Type& type, const Type& interface);

  // In awaits.cpp.
  /// `Await[result]`: an interface, whose method `wait` gives the result.
  const TypePtr& await_type(const TypePtr& result);
  /// Null unless `type` is one of those.
  TypePtr awaited_by(const Type& type) const;
  /// A class with that interface, whose first `wait` calls the closure. Its attributes are the
  /// closure's captures, whether that call is still to come, and its result.
  const TypePtr& await_class(const Closure& closure, Location location);

  // In program.cpp.
  /// The definition, with its schema.
  Definition& declare(Function& function, Definition& definition);
  /// `argument_types` count only if the function is generic.
  const Definition::Instance& compile(Function& function, Definition& definition,
                                      Span<TypePtr> argument_types = {});
  /// `forward`, or a function that runs the module's hooks around it. Null if there is none.
  const ir::Function* hooked_forward(Class& module);
  const Value& constant_of(Variable& variable);
  /// The value of an expression that needs no argument, as a `type` if that is given.
  Value evaluate(Site site, const Expr& expression, const TypePtr& type);

 private:
  /// A class that has an interface's names, and whose signatures have yet to be compared with it.
  struct Meeting {
    Class* implementer;
    Class* interface;
  };

  void introduce(Class& newcomer);
  TypePtr named_type(File& file, const Expr& path);
  TypePtr generic_type(File& file, const Expr& subscript);
  ops::Argument declare_argument(const Function& function, const Parameter& parameter,
                                 std::optional<Value>& literal);
  void define(Class& owner);
  void define_saved_class(Class& owner);
  void define_record(Class& owner);
  void define_enum(Class& owner);
  Type& create_type(Class& owner, TypeKind kind);
  const Type& result_of(Function& function);

  Names names_;
  std::unordered_map<const Type*, Class*> classes_;
  std::unordered_map<const Entity*, TypePtr> native_types_;
  /// Each Await, and the type of its result.
  std::map<std::string, std::pair<TypePtr, TypePtr>> awaits_;

  std::vector<Class*> implementers_;
  std::vector<Class*> interfaces_;
  std::list<Meeting> meetings_;
  int depth_ = 0;
};

}  // namespace rl::frontend
