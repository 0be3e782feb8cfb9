#pragma once

#include <map>
#include <set>

#include "ir/graph.h"
#include "values/containers.h"

namespace rl::formats {

/// Spells types, constants and functions in one file of saved code, and collects what that then
/// has to define.
class CodeNames {
 public:
  /// A name that nothing else in the file has, like the last part of `wanted`.
  std::string new_name(std::string_view wanted);
  std::string annotation(const Type& type);
  std::string literal(const Value& value);
  /// Qualified. A function that is new is added to `functions`.
  const std::string& name_of(const ir::Function& function);
  /// A class for a `with` block, which calls `exit` on its `manager` if it is left while `is_open`.
  const std::string& guard_class(const ir::Function& exit);

  /// The definitions of the classes that have been named.
  const std::string& classes() const { return classes_; }
  const std::vector<const ir::Function*>& functions() const { return functions_; }
  const Values& constants() const { return constants_; }

 private:
  std::string class_name(const Type& type);
  std::string class_body(const Type& type, const std::string& name);
  std::string container_literal(const Value& value);

  std::set<std::string> taken_;
  /// By the type's own name.
  std::multimap<std::string, std::pair<TypePtr, std::string>> class_names_;
  std::string classes_;
  std::map<const ir::Function*, std::string> function_names_;
  std::map<const ir::Function*, std::string> guard_names_;
  std::vector<const ir::Function*> functions_;
  Values constants_;
};

/// "a, b, c"
std::string comma_separated(Span<std::string> parts);
/// The text of a list, a tuple or a dict of `type`, whose items are written already. A dict's are
/// keys and values in turn.
std::string container_text(const Type& type, Span<std::string> items, CodeNames& names);

}  // namespace rl::formats
