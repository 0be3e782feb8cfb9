#include "formats/exported/tree.h"

#include <algorithm>
#include <unordered_map>

#include "values/compare.h"
#include "values/format.h"

namespace rl::exported {
namespace {

/// Empty unless all are strings, ints, bools or None.
Values read_keys(const Json& json) {
  Values keys;
  if (!json.is(Json::Kind::kArray)) return keys;
  for (const Json& key : json) {
    switch (key.kind()) {
      case Json::Kind::kString: keys.push_back(std::string(key.as_string())); break;
      case Json::Kind::kNumber: keys.push_back(key.as_int()); break;
      case Json::Kind::kNull: keys.push_back({}); break;
      case Json::Kind::kFalse:
      case Json::Kind::kTrue: keys.push_back(key.as_bool()); break;
      default: return {};
    }
  }
  return keys;
}

/// A context is the keys themselves, a dataclass's two lists of fields, or a defaultdict's record.
void read_context(const Json& context, Tree& tree) {
  if (context.is(Json::Kind::kString)) {
    // Any other text is a class's own affair.
    if (!context.as_string().starts_with('[')) return;
    const JsonDocument inner{std::string(context.as_string())};
    return read_context(inner.root(), tree);
  }
  if (context.is(Json::Kind::kObject)) {
    if (const Json* keys = context.find("dict_context")) tree.keys = read_keys(*keys);
  } else if (context.is(Json::Kind::kArray) && context.size() == 2 &&
             context.at(0).is(Json::Kind::kArray)) {
    tree.keys = read_keys(context.at(0));
    tree.empty_fields = read_keys(context.at(1));
  } else {
    tree.keys = read_keys(context);
  }
}

/// A name is copied for each tuple that has it.
constexpr size_t kLongestField = 1024;

using FieldNames = std::unordered_map<std::string_view, std::vector<std::string_view>>;

Tree read_tree(const Json& json, const FieldNames& named_tuples, size_t first_leaf) {
  Tree tree;
  tree.first_leaf = tree.end_leaf = first_leaf;
  const Json* type = json.find("type");
  if (type == nullptr) {
    ++tree.end_leaf;
    return tree;
  }
  for (const Json& child : json["children_spec"]) {
    tree.end_leaf =
        tree.children.emplace_back(read_tree(child, named_tuples, tree.end_leaf)).end_leaf;
  }
  const std::string_view name = type->as_string();
  const Json* context = json.find("context");
  tree.kind =
      name.ends_with("list") || name.ends_with(".deque") ? Tree::Kind::kList : Tree::Kind::kTuple;
  if (name == "collections.namedtuple" && context != nullptr) {
    tree.name = context->as_string();
    const auto known = named_tuples.find(tree.name);
    if (known != named_tuples.end() && known->second.size() == tree.children.size()) {
      for (const std::string_view field : known->second)
        tree.keys.push_back(std::string(field.substr(0, kLongestField)));
    }
  } else if (context != nullptr) {
    read_context(*context, tree);
    const bool is_dict = name.ends_with("dict") || name.ends_with("Dict");
    const bool has_keys = tree.keys.size() == tree.children.size();
    RL_CHECK(has_keys || !is_dict, "the keys of its dicts must be strings, ints, bools or None");
    if (is_dict || (has_keys && !tree.keys.empty())) tree.kind = Tree::Kind::kDict;
  }
  if (tree.keys.size() != tree.children.size()) tree.keys.clear();
  return tree;
}

TypePtr common_type(Span<TypePtr> types, const TypePtr& otherwise) {
  if (types.empty()) return otherwise;
  const auto is_first = [&](const TypePtr& type) { return type->equals(*types[0]); };
  return std::ranges::all_of(types, is_first) ? types[0] : Type::of(TypeKind::kAny);
}

}  // namespace

Tree Tree::read(const Json& spec, const Json* named_tuples) {
  const JsonDocument document{std::string(spec.as_string())};
  const int64_t version = document.root().at(0).as_int();
  RL_CHECK(version == 1, "its arguments are described in the unknown version {}", version);
  FieldNames fields;
  if (named_tuples != nullptr) {
    for (const Json& each : *named_tuples) {
      for (const Json& field : each["field_names"]) fields[each.key()].push_back(field.as_string());
    }
  }
  return read_tree(document.root().at(1), fields, 0);
}

TypePtr Tree::type(Span<TypePtr> leaves) const {
  if (kind == Kind::kLeaf) return leaves[first_leaf];
  std::vector<TypePtr> parts;
  for (const Tree& child : children) parts.push_back(child.type(leaves));
  if (kind == Kind::kList) return Type::list(common_type(parts, tensor_type()));
  if (kind == Kind::kDict) {
    std::vector<TypePtr> key_types;
    for (const Value& key : keys) key_types.push_back(type_of(key));
    for (const Value& key : empty_fields) key_types.push_back(type_of(key));
    if (!empty_fields.empty()) parts.push_back(none_type());
    return Type::dict(common_type(key_types, string_type()), common_type(parts, tensor_type()));
  }
  if (keys.empty()) return Type::tuple(parts);
  std::vector<std::string> fields;
  for (const Value& key : keys) fields.push_back(key.as_string());
  return Type::named_tuple(name, std::move(fields), parts);
}

std::string Tree::step_to(size_t child) const {
  if (kind == Kind::kDict) return fmt::format("[{}]", repr(keys[child]));
  return keys.empty() ? fmt::format("[{}]", child) : "." + keys[child].as_string();
}

}  // namespace rl::exported
