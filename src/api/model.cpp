#include "rushlight/model.h"

#include "api/boundary.h"
#include "api/model_state.h"
#include "base/text.h"

namespace rushlight {
namespace detail {
namespace {

constexpr size_t kMostListed = 40;

[[noreturn]] void fail_missing(const ModelState& model, std::string_view name) {
  const std::vector<std::string> names = model.method_names();
  const std::string_view kind = model.is_archive() ? "method" : "function";
  rl::Error error(fmt::format("{} has no {} '{}'",
                              model.is_archive() ? "the model" : model.source.name, kind, name));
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

}  // namespace

std::vector<std::string> ModelState::method_names() const {
  return is_archive() ? unit->method_names(module_type()) : unit->function_names();
}

const MethodState& ModelState::method(std::string_view name) {
  const std::lock_guard lock(methods_mutex);
  if (const auto found = methods.find(name); found != methods.end()) return found->second;
  const rl::ir::Function* function =
      is_archive() ? unit->find_entry(module_type(), name) : unit->find_function(name);
  if (function == nullptr) fail_missing(*this, name);
  RL_CHECK(!is_archive() || !function->schema.arguments.empty(), "the method '{}' takes no self",
           name);
  return methods.try_emplace(std::string(name), *this, std::string(name), *function).first->second;
}

}  // namespace detail

std::vector<std::string> Model::method_names() const {
  return detail::guarded([&] { return state_->method_names(); });
}

Method Model::method(std::string_view name) const {
  return detail::guarded([&] {
    return detail::Access::wrap(
        std::shared_ptr<const detail::MethodState>(state_, &state_->method(name)));
  });
}

}  // namespace rushlight
