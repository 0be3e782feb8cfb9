#include <algorithm>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/text.h"
#include "rushlight/operators.h"
#include "rushlight/reflection.h"
#include "rushlight/settings.h"
#include "tensor/sparsity.h"

namespace rushlight {
namespace {

using detail::Access;

/// Lists the tensors that lie directly in the module at `path`.
void add_exported_tensors(const detail::ModelCode& code, std::string_view path,
                          ModuleMembers& members) {
  using Kind = rl::exported::Role::Kind;
  for (const auto& program : code.programs) {
    for (const std::string& name : program->member.weights) {
      const std::string full_name = program->member.prefix + name;
      const auto [owner, leaf] = detail::split_last_name(full_name);
      if (owner != path) continue;
      (program->role_of(name) == Kind::kParameter ? members.parameters : members.buffers)
          .emplace_back(leaf);
    }
  }
}

std::vector<std::string> tensors_among(const rl::Object& module,
                                       const std::vector<std::string>& names) {
  std::vector<std::string> found;
  for (const std::string& name : names) {
    const std::optional<size_t> slot = module.type->find_field(name);
    if (slot && module.slots[*slot].is_tensor()) found.push_back(name);
  }
  return found;
}

int64_t layout_of(const Tensor& tensor) { return call_operator("prim::layout", {tensor}).as_int(); }

/// `source` in a form that can be copied into `destination` without fail.
Tensor fitted_to(const Tensor& destination, const Tensor& source) {
  const rl::Tensor& inner = Access::unwrap(destination);
  RL_CHECK(std::ranges::equal(destination.sizes(), source.sizes()), "{} cannot be copied into {}",
           rl::describe(Access::unwrap(source)), rl::describe(inner));
  const bool is_sparse = rl::is_sparse(inner);
  RL_CHECK(layout_of(destination) == layout_of(source), "{} cannot be copied into {}",
           rl::describe(Access::unwrap(source)), rl::describe(inner));
  for (int64_t dim = 0; !is_sparse && dim < inner.dim(); ++dim) {
    RL_CHECK(inner.sizes()[dim] <= 1 || inner.strides()[dim] != 0,
             "{} cannot be written, since it was expanded and its elements share memory",
             rl::describe(inner));
  }
  RL_CHECK(
      destination.dtype() == source.dtype() ||
          !(rl::is_quantized(inner.dtype()) || rl::is_quantized(Access::unwrap(source).dtype())),
      "{} cannot be copied into {}", rl::describe(Access::unwrap(source)), rl::describe(inner));
  // One that shares memory with a destination could change before it is read.
  const bool may_overlap = is_sparse || inner.storage().is_exposed() ||
                           &inner.storage() == &Access::unwrap(source).storage();
  return source.detach().to(destination.device(), destination.dtype(), may_overlap);
}

}  // namespace

ModuleMembers members_of(const Model& model, std::string_view submodule) {
  return detail::guarded([&] {
    detail::ModelState& state = Access::unwrap(model);
    const detail::ModelCode& code = *state.code;
    if (!code.is_archive() && submodule.empty()) return ModuleMembers();
    const std::shared_lock lock(state.turns);
    const rl::Value owner = state.object_at(submodule);
    const rl::Object& module = owner.as<rl::Object>();
    ModuleMembers members{.class_name = module.type->name(), .identity = &module};
    if (code.package) {
      add_exported_tensors(code, submodule, members);
    } else {
      members.parameters = tensors_among(module, code.unit->parameter_names(*module.type));
      members.buffers = tensors_among(module, code.unit->buffer_names(*module.type));
    }
    for (size_t i = 0; i < module.slots.size(); ++i) {
      const rl::Value& slot = module.slots[i];
      if (slot.is(rl::Value::Tag::kObject) && slot.as<rl::Object>().type->is_module()) {
        members.submodules.push_back(module.type->fields()[i]);
      }
    }
    return members;
  });
}

void overwrite_tensors(const Model& model, Span<Tensor> destinations, Span<Tensor> sources) {
  detail::guarded([&] {
    RL_CHECK(destinations.size() == sources.size(), "there are {} for {}",
             rl::counted(sources.size(), "source"),
             rl::counted(destinations.size(), "destination"));
    const GradMode no_gradients(false);
    std::vector<Tensor> ready;
    ready.reserve(sources.size());
    for (const Tensor& source : sources)
      ready.push_back(fitted_to(destinations[ready.size()], source));
    detail::ModelState& state = Access::unwrap(model);
    const std::lock_guard lock(state.turns);
    ++state.generation;
    for (size_t i = 0; i < ready.size(); ++i)
      call_operator("aten::copy_", {destinations[i], ready[i]});
  });
}

}  // namespace rushlight
