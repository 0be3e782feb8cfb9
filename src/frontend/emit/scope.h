#pragma once

#include <deque>
#include <unordered_map>

#include "base/function_ref.h"
#include "frontend/entities.h"

namespace rl::frontend {

/// What an expression stands for: a value, an entity, or both for a method and its receiver.
struct Symbol {
  bool is_value() const { return value != nullptr && entity == nullptr; }
  bool is_empty() const { return value == nullptr && entity == nullptr; }
  bool operator==(const Symbol&) const = default;

  ir::Var* value = nullptr;
  Entity* entity = nullptr;
};

/// The state of one local name at one point of a function.
struct Binding {
  /// Why a name has no symbol.
  enum class Absence : uint8_t { kUnassigned, kDeleted, kOneBranch, kOnlyInLoop, kTwoMeanings };

  Symbol symbol;
  /// Of a value: what an annotation or a test has made of its type. For kTwoMeanings, a tuple of
  /// the types that clash.
  TypePtr type;
  /// The type that it has outside the block that assigned it, and that it must keep.
  TypePtr outer_type;
  /// How deep in blocks it was assigned.
  int level = 0;
  Absence absence = Absence::kUnassigned;
};

/// A function's local names. Changes are logged, so that a block's can be taken back.
class Scope {
 public:
  using Slot = uint32_t;
  using Changes = std::vector<std::pair<Slot, Binding>>;

  Slot slot(std::string_view name);
  /// Null if the name has not come up.
  const Binding* find(std::string_view name) const;
  const Binding& operator[](Slot slot) const { return locals_[slot].binding; }
  std::string_view name(Slot slot) const { return locals_[slot].name; }
  /// Those that have a symbol now.
  std::vector<std::string> names() const;

  /// The type that an assignment here must keep to, or null.
  const TypePtr& required_type(Slot slot) const;
  /// Sets the level and the outer type itself.
  void bind(Slot slot, Binding binding);
  void bind(Changes changes);
  /// Makes the name a new variable, free of the type that it has outside.
  void forget(Slot slot);

  /// Runs `work`, takes back its changes and returns them, in the order of their slots. The changes
  /// are made one level down if `is_block`.
  Changes record(bool is_block, FunctionRef<void()> work);
  int level() const { return level_; }

 private:
  struct Local {
    std::string_view name;
    Binding binding;
  };

  std::unordered_map<std::string_view, Slot> slots_;
  std::deque<Local> locals_;
  /// What each change replaced.
  Changes log_;
  int level_ = 0;
  int recordings_ = 0;
};

}  // namespace rl::frontend
