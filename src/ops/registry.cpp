#include "ops/registry.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "ops/derived_forms.h"
#include "ops/mobile/contexts.h"
#include "ops/quantized/families.h"
#include "ops/vision/families.h"

namespace rl::ops {
namespace {

std::string_view name_of(const Registry::Declaration& declaration) {
  return declaration.schema.substr(0, declaration.schema.find_first_of(".("));
}

/// Indexes the declarations by name, and turns those of a name into operators on its first use.
class Catalogue {
 public:
  Catalogue() {
    declare_aten(registry_);
    declare_linalg(registry_);
    declare_nn(registry_);
    declare_special(registry_);
    declare_builtins(registry_);
    declare_quantized(registry_);
    vision::declare_boxes(registry_);
    vision::declare_regions(registry_);
    mobile::declare_contexts(registry_);
    declared_.reserve(registry_.declarations().size());
    for (const Registry::Declaration& declaration : registry_.declarations()) {
      declared_[name_of(declaration)].push_back(&declaration);
    }
  }

  Span<const Operator*> find(std::string_view name) {
    const std::lock_guard lock(mutex_);
    return find_locked(name);
  }

  std::vector<std::string> names() const {
    std::vector<std::string> result;
    for (const Registry::Declaration& declaration : registry_.declarations()) {
      result.emplace_back(name_of(declaration));
      if ((declaration.traits & kInPlace) != 0) result.push_back(in_place_name(result.back()));
    }
    std::sort(result.begin(), result.end());
    result.erase(std::unique(result.begin(), result.end()), result.end());
    return result;
  }

 private:
  Span<const Operator*> find_locked(std::string_view name) {
    if (const auto known = parsed_.find(name); known != parsed_.end()) return known->second;
    std::vector<const Operator*> overloads;
    if (const auto found = declared_.find(name); found != declared_.end()) {
      for (const Registry::Declaration* each : found->second) {
        overloads.push_back(
            keep({each->boxed, each->function, each->traits, parse_schema(each->schema)}));
        if (auto wider = quantized::accepting_quantized(*overloads.back())) {
          overloads.back() = keep(std::move(*wider));
        }
      }
    }
    for (size_t i = 0, count = overloads.size(); i < count; ++i) {
      if (overloads[i]->has(kOut)) overloads.push_back(keep(derive_out(*overloads[i])));
    }
    if (const std::string base = functional_name(name); declared_.contains(base)) {
      for (const Operator* functional : find_locked(base)) {
        if (functional->has(kInPlace)) overloads.push_back(keep(derive_in_place(*functional)));
      }
    }
    if (overloads.empty()) return {};
    const std::string_view key = overloads[0]->schema.name;
    return parsed_.emplace(key, std::move(overloads)).first->second;
  }

  const Operator* keep(Operator op) { return &operators_.emplace_back(std::move(op)); }

  Registry registry_;
  std::unordered_map<std::string_view, SmallVector<const Registry::Declaration*, 4>> declared_;
  std::mutex mutex_;
  std::deque<Operator> operators_;
  std::unordered_map<std::string_view, std::vector<const Operator*>> parsed_;
};

Catalogue& catalogue() {
  // Never destroyed: a host's static objects may call a model while the process ends.
  static auto* const instance = new Catalogue;
  return *instance;
}

}  // namespace

void Registry::record(std::string_view schema, Operator::Boxed boxed, Operator::Function function,
                      Traits traits) {
  declarations_.push_back({schema, boxed, function, traits});
}

Span<const Operator*> find_operators(std::string_view name) { return catalogue().find(name); }

const Operator& find_operator(std::string_view full_name) {
  for (const Operator* op : find_operators(full_name.substr(0, full_name.find('.')))) {
    if (op->schema.full_name() == full_name) return *op;
  }
  fail("there is no operator {}", full_name);
}

std::vector<std::string> operator_names() { return catalogue().names(); }

}  // namespace rl::ops
