#include "rushlight/model.h"

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/text.h"

namespace rushlight {
namespace detail {
namespace {

constexpr size_t kMostListed = 40;

/// None for a source file.
rl::Value owner_of_methods(ModelState& model, std::string_view path) {
  if (path.empty()) return model.module;
  const std::shared_lock lock(model.turns);
  return model.object_at(path);
}

std::vector<std::string> methods_of(const ModelCode& code, const rl::Value& self,
                                    std::string_view path) {
  if (code.package) {
    std::vector<std::string> names;
    // A package's submodules have no methods.
    if (!path.empty()) return names;
    for (const auto& program : code.programs) names.push_back(program->member.method);
    if (names.size() == 1 && names[0] != "forward") names.emplace_back("forward");
    return names;
  }
  return self.is_none() ? code.unit->function_names()
                        : code.unit->method_names(*self.as<rl::Object>().type);
}

}  // namespace

std::pair<std::string_view, std::string_view> split_last_name(std::string_view path) {
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return {{}, path};
  return {path.substr(0, dot), path.substr(dot + 1)};
}

void fail_missing(std::string_view owner, std::string_view kind, std::string_view name,
                  const std::vector<std::string>& names) {
  rl::Error error(
      fmt::format("{} has no {} '{}'", owner.empty() ? "the model" : owner, kind, name));
  const std::vector<std::string_view> views(names.begin(), names.end());
  if (const std::string_view close = rl::closest_name(name, views); !close.empty()) {
    error.add_details(fmt::format("Did you mean '{}'?", close));
  }
  std::string list;
  for (size_t i = 0; i < names.size() && i <= kMostListed; ++i) {
    list.append(i == 0 ? "" : ", ").append(i < kMostListed ? names[i] : "...");
  }
  error.add_details(names.empty() ? "It has none." : fmt::format("Its {}s: {}", kind, list));
  throw error;
}

const MethodState& ModelState::method(std::string_view name) {
  const auto [path, leaf] = split_last_name(name);
  const rl::Value self = owner_of_methods(*this, path);
  const rl::Object* object = self.is_none() ? nullptr : &self.as<rl::Object>();
  const auto find = [&]() -> const MethodState* {
    for (const BoundMethod* each = newest_method.load(std::memory_order_acquire); each != nullptr;
         each = each->earlier) {
      if (each->object == object && each->name == name) return &each->state;
    }
    return nullptr;
  };
  if (const MethodState* found = find()) return *found;
  const std::lock_guard lock(methods_mutex);
  if (const MethodState* found = find()) return *found;
  const bool is_call = leaf == Model::kCall && (object == nullptr || object->type->is_module());
  const std::string_view own_name = is_call ? "forward" : leaf;
  const rl::exported::Method* program = path.empty() ? code->find_program(own_name) : nullptr;
  const rl::ir::Function* function = program != nullptr  ? &program->function
                                     : object == nullptr ? code->unit->find_function(own_name)
                                     : is_call           ? code->unit->hooked_forward(*object->type)
                                               : code->unit->find_method(*object->type, leaf);
  if (function == nullptr) {
    fail_missing(object != nullptr ? path : code->source.name,
                 object != nullptr ? "method" : "function", own_name,
                 methods_of(*code, self, path));
  }
  RL_CHECK(object == nullptr || !function->schema.arguments.empty(),
           "the method '{}' takes no self", name);
  std::string shown = std::string(name.substr(0, name.size() - leaf.size())).append(own_name);
  // NOLINTNEXTLINE(modernize-make-unique): its members cannot be moved
  methods.push_back(std::unique_ptr<BoundMethod>(
      new BoundMethod{object,
                      std::string(name),
                      {*this, self, std::move(shown), *function, program},
                      newest_method}));
  newest_method = methods.back().get();
  return methods.back()->state;
}

}  // namespace detail

using detail::Access;
using detail::guarded;

std::vector<std::string> Model::method_names(std::string_view submodule) const {
  return guarded([&] {
    detail::ModelState& model = Access::unwrap(*this);
    return detail::methods_of(*model.code, detail::owner_of_methods(model, submodule), submodule);
  });
}

Method Model::method(std::string_view name) const {
  return guarded([&] {
    return Access::wrap(
        std::shared_ptr<const detail::MethodState>(state_, &Access::unwrap(*this).method(name)));
  });
}

std::vector<std::string> Model::extra_file_names() const {
  return guarded([&] {
    std::vector<std::string> names;
    for (const auto& file : Access::unwrap(*this).code->extra_files) names.push_back(file.first);
    return names;
  });
}

std::optional<std::string> Model::extra_file(std::string_view name) const {
  return guarded([&]() -> std::optional<std::string> {
    const auto& files = Access::unwrap(*this).code->extra_files;
    const auto found = files.find(std::string(name));
    if (found == files.end()) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(found->second->data()),
                       found->second->bytes());
  });
}

std::optional<Device> Model::device() const {
  const std::optional<rl::Device>& target = Access::unwrap(*this).code->call_state.target;
  return target ? std::optional(Access::wrap(*target)) : std::nullopt;
}

Precision Model::precision() const { return Access::unwrap(*this).code->options.precision; }

std::optional<std::string> Model::source() const {
  return guarded([&] {
    const detail::ModelCode& code = *Access::unwrap(*this).code;
    return code.is_archive() ? std::nullopt : std::optional(code.source.text);
  });
}

}  // namespace rushlight
