#include "formats/exported/signature.h"

#include <algorithm>

#include "base/numerals.h"
#include "base/text.h"
#include "formats/conform.h"
#include "values/compare.h"
#include "values/format.h"

namespace rl::exported {
namespace {

std::optional<size_t> index_in(std::string_view digits, size_t count) {
  size_t index = count;
  scan_number(digits, index);
  return index < count ? std::optional(index) : std::nullopt;
}

std::optional<size_t> child_at(const Tree& tree, std::string_view step) {
  for (size_t i = 0; i < tree.keys.size(); ++i) {
    const Value& key = tree.keys[i];
    if ((key.is(Value::Tag::kString) ? key.as_string() : repr(key)) == step) return i;
  }
  return tree.kind == Tree::Kind::kDict ? std::nullopt : index_in(step, tree.children.size());
}

bool has_key(Span<Value> keys, const Value& key) {
  return std::ranges::any_of(keys, [&](const Value& each) { return is_same_key(each, key); });
}

}  // namespace

TypePtr type_of_leaf(const Argument& leaf) {
  RL_CHECK(leaf.is(Argument::Kind::kName) || leaf.is(Argument::Kind::kConstant),
           "it takes or returns a value of a kind that is not supported");
  return leaf.is(Argument::Kind::kName) ? leaf.type : type_of(leaf.constant);
}

Signature::Signature(const Program& program, bool floats_vary) {
  std::vector<Guards::Leaf> inputs;
  std::vector<TypePtr> types;
  for (size_t i = 0; i < program.graph.inputs.size(); ++i) {
    if (program.input_roles[i].kind != Role::Kind::kUser) continue;
    inputs.push_back({{}, &program.graph.inputs[i]});
    types.push_back(type_of_leaf(program.graph.inputs[i]));
    leaves_.push_back({{}, types.back()});
  }
  Tree whole = Tree::read(program.calling["in_spec"], program.named_tuples);
  RL_CHECK(whole.end_leaf == inputs.size() && whole.children.size() == 2 &&
               whole.children[0].kind == Tree::Kind::kTuple &&
               whole.children[1].kind == Tree::Kind::kDict,
           "the file is damaged: its arguments do not fit its graph");
  std::vector<std::string> names;
  if (const Json* saved = program.calling.find("forward_arg_names")) {
    for (const Json& name : *saved) names.emplace_back(name.as_string());
  }
  for (Tree& group : whole.children) {
    const bool by_keyword = group.kind == Tree::Kind::kDict;
    for (size_t i = 0; i < group.children.size(); ++i) {
      const Tree& tree = trees_.emplace_back(std::move(group.children[i]));
      // Before PyTorch 2.6, only the graph's inputs keep the names.
      const std::string_view own =
          tree.kind == Tree::Kind::kLeaf ? inputs[tree.first_leaf].input->name : "";
      std::string name = by_keyword         ? group.keys[i].as_string()
                         : i < names.size() ? names[i]
                         : !own.empty()     ? std::string(own)
                                            : fmt::format("arg{}", i);
      name_leaves(tree, name);
      parameters_.push_back({std::move(name), tree.type(types), std::nullopt, by_keyword});
    }
  }
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i].name = leaves_[i].name;
  guards_.emplace(
      program, inputs, [&](Span<std::string_view>& path) { return find_leaf(path); }, floats_vary);
}

void Signature::name_leaves(const Tree& tree, const std::string& path) {
  // A long key would be copied for each leaf below it.
  constexpr size_t kLongestName = 200;
  if (tree.kind == Tree::Kind::kLeaf) leaves_[tree.first_leaf].name = path;
  for (size_t i = 0; i < tree.children.size(); ++i) {
    name_leaves(tree.children[i], path.substr(0, kLongestName) + tree.step_to(i));
  }
}

std::optional<size_t> Signature::find_leaf(Span<std::string_view>& path) const {
  if (path.size() < 2 || path[0] != "L") return std::nullopt;
  const auto named = [&](std::string_view name) -> const Tree* {
    const auto found = std::ranges::find(parameters_, name, &ops::Argument::name);
    return found != parameters_.end() ? &trees_[found - parameters_.begin()] : nullptr;
  };
  const std::string_view first = path[1];
  const Tree* tree = named(first);
  path = path.drop_front(2);
  if (tree == nullptr && !path.empty()) {
    const std::string_view second = path[0];
    path = path.drop_front(1);
    if (first == "flat_args") return index_in(second, leaves_.size());
    // An item of `*args`, or else of `**kwargs`.
    tree = named(fmt::format("{}_{}", first, second));
    if (tree == nullptr) tree = named(second);
  }
  for (; tree != nullptr && tree->kind != Tree::Kind::kLeaf; path = path.drop_front(1)) {
    const std::optional<size_t> child = path.empty() ? std::nullopt : child_at(*tree, path[0]);
    if (!child) return std::nullopt;
    tree = &tree->children[*child];
  }
  return tree != nullptr ? std::optional(tree->first_leaf) : std::nullopt;
}

void Signature::flatten(const Tree& tree, const Value& value, FunctionRef<std::string()> path,
                        Values& flat) const {
  if (tree.kind == Tree::Kind::kLeaf) {
    const TypePtr& type = leaves_[tree.first_leaf].type;
    return flat.push_back(
        is_instance(value, *type)
            ? value
            : formats::Conformer().conform(value, type, fmt::format("the argument '{}'", path())));
  }
  const auto descend = [&](size_t i, const Value& item) {
    flatten(
        tree.children[i], item, [&] { return path() + tree.step_to(i); }, flat);
  };
  if (tree.kind != Tree::Kind::kDict) {
    const bool is_list = value.is(Value::Tag::kList);
    RL_CHECK(is_list || value.is(Value::Tag::kTuple),
             "the argument '{}' must be a list or a tuple, but is {}", path(),
             to_string(*type_of(value)));
    const Values& items = is_list ? value.as<List>().items : value.as<Tuple>().items;
    RL_CHECK(items.size() == tree.children.size(),
             "the argument '{}' has {}, but the program was exported for {}", path(),
             counted(items.size(), "item"), tree.children.size());
    for (size_t i = 0; i < items.size(); ++i) descend(i, items[i]);
    return;
  }
  RL_CHECK(value.is(Value::Tag::kDict), "the argument '{}' must be a dict, but is {}", path(),
           to_string(*type_of(value)));
  Dict& dict = value.as<Dict>();
  for (size_t i = 0; i < tree.keys.size(); ++i) {
    const Value* item = dict.find(tree.keys[i]);
    RL_CHECK(item != nullptr, "the argument '{}' lacks the key {}", path(), repr(tree.keys[i]));
    descend(i, *item);
  }
  if (dict.size() == tree.keys.size()) return;
  for (const auto& [key, item] : dict.entries()) {
    RL_CHECK(has_key(tree.keys, key) || (item.is_none() && has_key(tree.empty_fields, key)),
             "the argument '{}' has the key {}, which the program was exported without", path(),
             repr(key));
  }
}

void Signature::flatten(Span<const Value*> arguments, Values& flat) const {
  const size_t start = flat.size();
  for (size_t i = 0; i < trees_.size(); ++i) {
    RL_CHECK(arguments[i] != nullptr, "the argument '{}' is missing", parameters_[i].name);
    flatten(
        trees_[i], *arguments[i], [&] { return parameters_[i].name; }, flat);
  }
  guards_->check(Span<Value>(flat).drop_front(start));
}

}  // namespace rl::exported
