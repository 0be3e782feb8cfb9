#include "passes/pattern.h"

#include <algorithm>

namespace rl::passes {

ir::Node* Pattern::maker(const ir::Var* var, Span<std::string_view> names) const {
  ir::Node* node = var->producer;
  if (!fuser_.is_available(node, *members_[0])) return nullptr;
  std::string_view name = node->op->schema.name;
  const bool is_in_place = name.ends_with('_');
  if (is_in_place) name.remove_suffix(1);
  const bool is_pure =
      is_in_place ? fuser_.is_new_tensor(node->inputs[0], *node) : !ir::has_effects(*node);
  return is_pure && std::ranges::count(names, name) > 0 ? node : nullptr;
}

ir::Node* Pattern::take(const ir::Var* var, Span<std::string_view> names) {
  ir::Node* node = maker(var, names);
  if (node != nullptr && std::ranges::count(members_, node) == 0) members_.push_back(node);
  return node;
}

void Pattern::fuse(Span<ir::Var*> inputs, ir::Fusion fusion) {
  const ir::Node& last = *members_[0];
  const auto is_member = [&](const ir::Node* node) {
    return std::ranges::count(members_, node) > 0;
  };
  for (const ir::Node* member : Span<ir::Node*>(members_).drop_front(1)) {
    if (!std::ranges::all_of(fuser_.users(member->output()), is_member) ||
        !fuser_.can_sink(*member, last, members_)) {
      return;
    }
  }
  if (std::ranges::any_of(inputs, [&](const ir::Var* input) { return is_member(input->producer); }))
    return;
  std::ranges::sort(members_, {}, [&](const ir::Node* node) { return fuser_.position(*node); });
  fuser_.fuse(members_, inputs, std::move(fusion));
}

bool is_number(const ir::Var* var, double wanted) {
  const Value* value = ir::constant_of(var);
  return value != nullptr && plain_number(*value) == wanted;
}

std::optional<double> plain_number(const Value& value) {
  using Tag = Value::Tag;
  if (!value.is(Tag::kInt) && !value.is(Tag::kFloat) && !value.is(Tag::kBool)) return std::nullopt;
  return value.as_scalar().to_double();
}

}  // namespace rl::passes
