#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "base/small_vector.h"

// The structure of a pickle, with no meaning given to it: nothing is looked up, built or called.
namespace rl::formats::pickle {

enum class Kind : uint8_t {
  kNone,
  kBool,
  kInt,
  kFloat,
  kText,
  // The rest have a Node.
  /// items: a module and a name in it.
  kGlobal,
  kTuple,
  kList,
  /// items: keys and values in turn.
  kDict,
  /// `callee(*arguments)`. items: keys and values that were then set on the result.
  kCall,
  /// A new instance of the class `callee`.
  kInstance,
  /// `arguments` identifies something that is stored outside the pickle.
  kPersistent,
};

struct Node;

struct Item {
  bool is(Kind wanted) const { return kind == wanted; }
  bool has_node() const { return kind >= Kind::kGlobal; }

  // Each of these throws if the item is something else.
  bool as_bool() const { return checked(Kind::kBool).integer != 0; }
  int64_t as_int() const { return checked(Kind::kInt).integer; }
  double as_float() const { return checked(Kind::kFloat).real; }
  std::string_view as_text() const { return {checked(Kind::kText).text, length}; }
  /// "torch._utils._rebuild_tensor_v2"
  std::string as_global() const;
  Node& as(Kind wanted) const { return *checked(wanted).node; }
  /// A tuple of at least `least` items.
  Span<Item> as_tuple(size_t least = 0) const;
  const Item& checked(Kind wanted) const;

  Kind kind = Kind::kNone;
  uint32_t length = 0;
  union {
    int64_t integer = 0;
    double real;
    const char* text;
    Node* node;
  };
};

/// Nodes may be shared, and may form cycles.
struct Node {
  /// Dense within the document, for side tables.
  size_t id;
  Kind kind;
  Item callee = {};
  Item arguments = {};
  std::optional<Item> state = std::nullopt;
  SmallVector<Item, 2> items = {};
};

struct Document {
  Item root;
  std::deque<Node> nodes;
  /// Up to and including the opcode that ends it.
  size_t bytes = 0;
};

enum class Dialect : uint8_t {
  kPython,
  /// PyTorch 1.1 and 1.2 wrote an int of one byte with a sign.
  kEarly,
};

/// Parses the pickle at the start of `bytes`, to which its texts then point. It does not recurse.
Document parse(std::string_view bytes, Dialect dialect = Dialect::kPython);

}  // namespace rl::formats::pickle
