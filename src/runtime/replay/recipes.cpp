#include "runtime/replay/recipes.h"

#include "prims/autograd/tape.h"
#include "tensor/pattern.h"
#include "values/parts.h"
#include "values/rebuilder.h"

namespace rl::runtime {

Tensor Recipes::make_tensor(const Form& form, const Conditions::Match& match,
                            const Made& made) const {
  Ref<Storage> storage = form.constant;
  int64_t offset = form.offset;
  if (form.port < match.inputs.size()) {
    storage = Ref<Storage>(match.inputs[form.port].storage);
    offset += match.inputs[form.port].shift / static_cast<int64_t>(item_size(form.dtype));
  } else if (form.port != plan::kNone) {
    storage = made.storages[form.port - match.inputs.size()];
  }
  if (const auto* pattern =
          form.encoding ? dynamic_cast<const Pattern*>(form.encoding.get()) : nullptr)
    return sparse_on(std::move(storage), form.dtype, form.sizes, form.strides, offset, *pattern);
  Tensor tensor(std::move(storage), form.dtype, form.sizes, form.strides, offset);
  TensorState& state = tensor.state();
  state.signs = form.signs;
  state.is_wrapped_number = form.is_wrapped_number;
  state.encoding = form.encoding;
  if (form.base != plan::kNone)
    state.base = Ref<TensorState>(&made.values[form.base].as_tensor().state());
  return tensor;
}

Value Recipes::make_container(const Recipe& recipe, const Made& made) const {
  Values parts;
  for (uint32_t i = 0; i < recipe.count; ++i)
    parts.push_back(made.values[parts_[recipe.index + i]]);
  return assemble(recipe.tag, recipe.type, std::move(parts));
}

void Recipes::make(const Conditions::Match& match, Made& made) const {
  for (const auto& [bytes, device] : storages_)
    made.storages.push_back(prims::backend_for(device).allocate(bytes, device));
  for (const Recipe& recipe : recipes_) {
    switch (recipe.kind) {
      case Kind::kLiteral: made.values.push_back(recipe.literal); break;
      case Kind::kFound: made.values.push_back(*match.values[recipe.index]); break;
      case Kind::kRootOfFound: {
        const Tensor& found = match.values[recipe.index]->as_tensor();
        made.values.emplace_back(found.state().base ? Tensor(found.state().base) : found);
        break;
      }
      case Kind::kTensor:
        made.values.emplace_back(make_tensor(forms_[recipe.index], match, made));
        break;
      case Kind::kContainer: made.values.push_back(make_container(recipe, made)); break;
    }
  }
}

uint32_t RecipeWriter::push(Recipes::Recipe recipe) {
  recipes_.recipes_.push_back(std::move(recipe));
  return recipes_.recipes_.size() - 1;
}

uint32_t RecipeWriter::add(const Value& value, int depth) {
  // A container that holds itself ends here too.
  constexpr int kDeepest = 16;
  constexpr size_t kMostRecipes = 1 << 14;
  if (value.is(Value::Tag::kFuture) || depth > kDeepest || recipes_.recipes_.size() > kMostRecipes)
    return kNone;
  const uint32_t found =
      address_of(value) != nullptr ? conditions_.find(value.counted()) : ConditionWriter::kConstant;
  if (found == ConditionWriter::kConstant)
    return push({.kind = Recipes::Kind::kLiteral, .literal = value});
  if (found != kNone) return add_found(found);
  if (const uint32_t known = added_.find(value.counted()); known != kNone) return known;
  const uint32_t recipe =
      value.is_tensor() ? add_tensor(value.as_tensor(), depth) : add_container(value, depth);
  return recipe != kNone ? added_.add(value.counted(), recipe) : kNone;
}

uint32_t RecipeWriter::add_tensor(const Tensor& tensor, int depth) {
  const TensorState& state = tensor.state();
  Storage& storage = tensor.storage();
  if (!tensor.has_data() || prims::requires_grad(tensor) || state.history) return kNone;
  const uint32_t port = recorder_.port_of_result(storage);
  if (port == plan::kNone && !storage.is_constant()) return kNone;
  if (port == input_count_ + recipes_.storages_.size())
    recipes_.storages_.push_back({storage.bytes(), storage.device()});
  uint32_t base = kNone;
  if (state.base) {
    const uint32_t root = conditions_.find_root(*state.base);
    base = root != kNone ? push({.kind = Recipes::Kind::kRootOfFound, .index = root})
                         : add(Tensor(state.base), depth + 1);
    if (base == kNone) return kNone;
  }
  recipes_.forms_.push_back({port, base, state.dtype, state.signs, state.is_wrapped_number,
                             state.offset, state.sizes, state.strides, state.encoding,
                             port == plan::kNone ? state.storage : nullptr});
  return push(
      {.kind = Recipes::Kind::kTensor, .index = static_cast<uint32_t>(recipes_.forms_.size() - 1)});
}

uint32_t RecipeWriter::add_container(const Value& container, int depth) {
  SmallVector<uint32_t, 8> parts;
  for (const Value& part : parts_of(container)) {
    parts.push_back(add(part, depth + 1));
    if (parts.back() == kNone) return kNone;
  }
  const auto first = static_cast<uint32_t>(recipes_.parts_.size());
  recipes_.parts_.insert(recipes_.parts_.end(), parts.begin(), parts.end());
  return push({.kind = Recipes::Kind::kContainer,
               .tag = container.tag(),
               .index = first,
               .count = static_cast<uint32_t>(parts.size()),
               .type = own_type(container)});
}

}  // namespace rl::runtime
