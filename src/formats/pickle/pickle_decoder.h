#pragma once

#include <string>

#include "formats/pickle/saved_tensor.h"
#include "values/containers.h"

namespace rl::formats {

/// What loading needs to know of an archive's code.
class ClassResolver {
 public:
  virtual ~ClassResolver() = default;

  /// Null if there is none.
  virtual TypePtr find_type(std::string_view qualified_name) = 0;
  virtual TypePtr parse_type(std::string_view annotation) = 0;
  /// The type that the class's `__setstate__` takes. Null if it has no such method.
  virtual TypePtr state_type(const Type& type) = 0;
  virtual void set_state(const Value& object, const Value& state) = 0;
};

/// The value that a pickle describes. Only a closed list of globals has a meaning, and with a
/// resolver, the classes of the archive. Every attribute is checked against its declared type.
/// In the earliest archives, tensors go by their numbers in a `table`.
Value decode(const pickle::Document& document, StorageSource storages,
             ClassResolver* classes = nullptr, const Values* table = nullptr);

/// Throws if one holds None, which its type does not allow.
void check_attributes_are_set(const Object& object);

}  // namespace rl::formats
