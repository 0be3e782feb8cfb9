#pragma once

#include <optional>
#include <string>

#include "base/pooled.h"
#include "values/dict.h"

// Values from files and hosts carry no declared types. These give them some.
namespace rl::formats {

/// Containers whose types are the narrowest that hold their contents.
Value infer_list(Values items);
/// Keys and values in turn.
Value infer_dict(Span<Value> entries);

/// Converts values to declared types, as far as a call from Python would: an int to a float, a
/// string to a device, a tuple to a list, `[]` to any list. A value that fits is returned itself,
/// and a container that is reached twice is converted once.
class Conformer {
 public:
  /// Throws "`subject` must be ..." if there is no conversion.
  Value conform(const Value& value, const TypePtr& type, std::string_view subject);
  /// The same, for the subject "`kind` '`name`'".
  Value conform(const Value& value, const TypePtr& type, std::string_view kind,
                std::string_view name);

 private:
  struct Conversion {
    /// Held so that its address stays its own.
    Value source;
    TypePtr type;
    std::optional<Value> result;
  };

  std::optional<Value> convert(const Value& value, const TypePtr& type);
  std::optional<Value> to_union(const Value& value, const Type& type);
  std::optional<Value> to_container(const Value& value, const TypePtr& type);
  std::optional<Value> to_list(Span<Value> items, const TypePtr& type);
  std::optional<Value> to_tuple(const Value& value, const TypePtr& type);
  std::optional<Value> to_dict(const Dict& dict, const TypePtr& type);

  PooledMap<const void*, PooledVector<Conversion>> conversions_;
};

}  // namespace rl::formats
