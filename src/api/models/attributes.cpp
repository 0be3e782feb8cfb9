
#include "api/boundary.h"
#include "api/models/model_state.h"
#include "formats/conform.h"
#include "values/compare.h"
#include "values/parts.h"

namespace rushlight {
namespace detail {
namespace {

std::vector<std::string> attributes_of(const ModelCode& code, const rl::Type& type) {
  std::vector<std::string> names(type.fields().begin(), type.fields().end());
  for (std::string& name : code.unit->constant_names(type)) names.push_back(std::move(name));
  return names;
}

size_t slot_of(const ModelCode& code, const rl::Type& type, std::string_view full_name) {
  const auto [path, leaf] = split_last_name(full_name);
  if (const std::optional<size_t> slot = type.find_field(leaf)) return *slot;
  RL_CHECK(!code.unit->find_constant(type, leaf), "'{}' is a constant", full_name);
  fail_missing(path, "attribute", leaf, attributes_of(code, type));
}

void for_each_training_flag(const rl::Value& root,
                            rl::FunctionRef<void(rl::Object&, size_t slot)> visit) {
  rl::PooledSet<const rl::Object*> seen;
  for (rl::Values pending{root}; !pending.empty();) {
    const rl::Value next = std::move(pending.back());
    pending.pop_back();
    if (!next.is(rl::Value::Tag::kObject)) continue;
    rl::Object& module = next.as<rl::Object>();
    if (!module.type->is_module() || !seen.insert(&module).second) continue;
    const std::optional<size_t> slot = module.type->find_field("training");
    if (slot && module.type->parts()[*slot]->is(rl::TypeKind::kBool)) visit(module, *slot);
    pending.append(module.slots);
  }
}

}  // namespace

rl::Value ModelState::object_at(std::string_view path) const {
  RL_CHECK(code->is_archive(), "a source file has no attributes or submodules");
  rl::Value object = module;
  for (size_t end = 0; !path.empty() && end != std::string_view::npos;) {
    end = path.find('.', end + 1);
    const rl::Object& owner = object.as<rl::Object>();
    object = owner.slots[slot_of(*code, *owner.type, path.substr(0, end))];
    RL_CHECK(object.is(rl::Value::Tag::kObject), "'{}' is not a submodule or an object",
             path.substr(0, end));
  }
  return object;
}

}  // namespace detail

using detail::Access;

std::string Model::class_name(std::string_view submodule) const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    const std::shared_lock lock(model.turns);
    return std::string(model.object_at(submodule).as<rl::Object>().type->name());
  });
}

std::vector<std::string> Model::attribute_names(std::string_view submodule) const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    if (!model.code->is_archive() && submodule.empty()) return std::vector<std::string>();
    const std::shared_lock lock(model.turns);
    return detail::attributes_of(*model.code, *model.object_at(submodule).as<rl::Object>().type);
  });
}

std::vector<std::string> Model::field_names(std::string_view submodule) const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    if (!model.code->is_archive() && submodule.empty()) return std::vector<std::string>();
    const std::shared_lock lock(model.turns);
    return Access::wrap(model.object_at(submodule)).field_names();
  });
}

Value Model::attribute(std::string_view name) const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    const auto [path, leaf] = detail::split_last_name(name);
    const std::lock_guard lock(model.turns);
    const rl::Value owner = model.object_at(path);
    const rl::Type& type = *owner.as<rl::Object>().type;
    if (!type.find_field(leaf)) {
      if (auto constant = model.code->unit->find_constant(type, leaf)) {
        return Access::wrap(std::move(*constant));
      }
    }
    const rl::Value& slot = owner.as<rl::Object>().slots[detail::slot_of(*model.code, type, name)];
    ++model.generation;
    return Access::wrap(rl::with_own_containers(slot));
  });
}

Value Model::shared_attribute(std::string_view name) const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    const std::shared_lock lock(model.turns);
    const auto [path, leaf] = detail::split_last_name(name);
    const rl::Value owner = model.object_at(path);
    const rl::Object& object = owner.as<rl::Object>();
    const std::optional<size_t> slot = object.type->find_field(leaf);
    return slot ? Access::wrap(object.slots[*slot]) : Value();
  });
}

std::optional<std::string> Model::attribute_holding(const Value& container) const {
  return detail::guarded([&]() -> std::optional<std::string> {
    detail::ModelState& model = Access::unwrap(*this);
    if (!model.code->is_archive()) return std::nullopt;
    const std::shared_lock lock(model.turns);
    rl::PooledSet<const rl::Object*> seen;
    std::vector<std::pair<std::string, const rl::Object*>> pending{
        {"", &model.module.as<rl::Object>()}};
    while (!pending.empty()) {
      const auto [prefix, object] = std::move(pending.back());
      pending.pop_back();
      for (size_t i = 0; i < object->slots.size(); ++i) {
        const rl::Value& slot = object->slots[i];
        if (container.is(Access::wrap(slot))) return prefix + object->type->fields()[i];
        if (slot.is(rl::Value::Tag::kObject) && seen.insert(&slot.as<rl::Object>()).second) {
          pending.emplace_back(prefix + object->type->fields()[i] + ".", &slot.as<rl::Object>());
        }
      }
    }
    return std::nullopt;
  });
}

void Model::set_attribute(std::string_view name, const Value& value) const {
  detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    const detail::ModelCode& code = *model.code;
    // Freed after the turn, since that may call the host.
    rl::Value replaced;
    const std::lock_guard lock(model.turns);
    const rl::Value owner = model.object_at(detail::split_last_name(name).first);
    rl::Object& object = owner.as<rl::Object>();
    const size_t slot = detail::slot_of(code, *object.type, name);
    ++model.generation;
    // A knob may be turned on a thread that must not allocate.
    if (Access::unwrap(value).counted() == nullptr &&
        rl::is_instance(Access::unwrap(value), *object.type->parts()[slot])) {
      replaced = object.exchange(slot, Access::unwrap(value));
      return;
    }
    const rl::prims::CallScope scope(code.state_for_call());
    const rl::Value given = rl::with_own_containers(rl::formats::Conformer().conform(
        Access::unwrap(value), object.type->parts()[slot], "the attribute", name));
    rl::Value moved = rl::prims::finished([&] {
      return rl::api::Mover({.destination = code.destination, .keeps_history = true})
          .rebuild(given);
    });
    replaced = object.exchange(slot, std::move(moved));
  });
}

void Model::set_training(bool training, std::string_view submodule) const {
  detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    if (!model.code->is_archive() && submodule.empty()) return;
    const std::lock_guard lock(model.turns);
    detail::for_each_training_flag(model.object_at(submodule),
                                   [&](rl::Object& module, size_t slot) {
                                     if (module.slots[slot].as_bool() != training)
                                       module.exchange(slot, training);
                                   });
    ++model.generation;
  });
}

namespace {

/// A function is saved in a placeholder. Quantizing leaves its new layers in training mode, which
/// only the recurrent ones and attention read.
bool ignores_its_mode(std::string_view class_name) {
  const auto has = [&](std::string_view part) { return class_name.find(part) != class_name.npos; };
  return class_name.ends_with(".PlaceholderModule") ||
         (class_name.starts_with("__torch__.torch.") && has(".quantized.") && !has(".rnn.") &&
          !class_name.ends_with("Attention"));
}

}  // namespace

bool Model::is_training() const {
  return detail::guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    const std::shared_lock lock(model.turns);
    bool is_any = false;
    detail::for_each_training_flag(model.module, [&](rl::Object& module, size_t slot) {
      is_any |= module.slots[slot].as_bool() && !ignores_its_mode(module.type->name());
    });
    return is_any;
  });
}

}  // namespace rushlight
