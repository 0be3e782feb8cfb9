#include "ops/registry.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "ops/audio/families.h"
#include "ops/custom.h"
#include "ops/derived_forms.h"
#include "ops/fft/families.h"
#include "ops/geometric/families.h"
#include "ops/mobile/contexts.h"
#include "ops/quantized/families.h"
#include "ops/random/families.h"
#include "ops/sparse/families.h"
#include "ops/vision/families.h"

namespace rl::ops {
namespace {

std::string_view name_of(const Registry::Declaration& declaration) {
  const std::string_view full_name = declaration.schema.substr(0, declaration.schema.find('('));
  return full_name.substr(0, full_name.find('.'));
}

/// The declarations of each name. Every run builds it, so it is two flat arrays: a hash table of
/// chains through the declarations' numbers.
class NameIndex {
 public:
  using Declarations = SmallVector<const Registry::Declaration*, 8>;

  explicit NameIndex(Span<Registry::Declaration> declarations)
      : declarations_(declarations), next_(declarations.size()) {
    first_.fill(kEnd);
    for (size_t i = declarations.size(); i-- > 0;) {
      next_[i] =
          std::exchange(first_[bucket_of(name_of(declarations[i]))], static_cast<uint16_t>(i));
    }
  }

  /// In the order in which they were declared.
  Declarations find(std::string_view name) const {
    Declarations found;
    for (uint16_t i = first_[bucket_of(name)]; i != kEnd; i = next_[i]) {
      if (name_of(declarations_[i]) == name) found.push_back(&declarations_[i]);
    }
    return found;
  }

 private:
  static constexpr size_t kBuckets = 1024;
  static constexpr uint16_t kEnd = UINT16_MAX;

  static size_t bucket_of(std::string_view name) {
    return std::hash<std::string_view>()(name) % kBuckets;
  }

  Span<Registry::Declaration> declarations_;
  std::array<uint16_t, kBuckets> first_;
  std::vector<uint16_t> next_;
};

Registry all_declarations() {
  Registry registry;
  declare_aten(registry);
  declare_linalg(registry);
  declare_nn(registry);
  fourier::declare_fft(registry);
  fourier::declare_spectral(registry);
  sampling::declare_random(registry);
  sampling::declare_samplers(registry);
  declare_special(registry);
  declare_builtins(registry);
  declare_quantized(registry);
  vision::declare_boxes(registry);
  vision::declare_regions(registry);
  mobile::declare_contexts(registry);
  sparse::declare_sparse(registry);
  geometric::declare_geometric(registry);
  audio::declare_audio(registry);
  return registry;
}

/// Turns the declarations of a name into operators on its first use.
class Catalogue {
 public:
  Catalogue() : registry_(all_declarations()), declared_(registry_.declarations()) {}

  Span<const Operator*> find(std::string_view name) {
    const std::lock_guard lock(mutex_);
    return find_locked(name);
  }

  void add(const Operator& op) {
    const std::lock_guard lock(mutex_);
    const Span<const Operator*> known = find_locked(op.schema.name);
    std::vector<const Operator*> overloads(known.begin(), known.end());
    std::erase_if(overloads, [](const Operator* each) { return each->has(kReplaceable); });
    for (const Operator* each : overloads) {
      RL_CHECK(each->schema.overload != op.schema.overload, "there is already an operator {}",
               op.schema.full_name());
    }
    overloads.push_back(&op);
    outdated_.push_back(std::exchange(parsed_[op.schema.name], std::move(overloads)));
  }

  std::vector<std::string> names() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> result;
    for (const auto& [name, overloads] : parsed_) result.emplace_back(name);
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
    for (const Registry::Declaration* each : declared_.find(name)) {
      overloads.push_back(
          keep({each->boxed, each->function, each->traits, parse_schema(each->schema)}));
      if (overloads.back()->has(kSparesInputs)) {
        overloads.back() = keep(derive_sparing(*overloads.back()));
      }
      if (auto wider = quantized::accepting_quantized(*overloads.back())) {
        overloads.back() = keep(std::move(*wider));
      }
    }
    for (size_t i = 0, count = overloads.size(); i < count; ++i) {
      if (overloads[i]->has(kOut)) overloads.push_back(keep(derive_out(*overloads[i])));
    }
    if (const std::string base = functional_name(name); !declared_.find(base).empty()) {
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
  NameIndex declared_;
  std::mutex mutex_;
  std::deque<Operator> operators_;
  std::unordered_map<std::string_view, std::vector<const Operator*>> parsed_;
  /// Lists of overloads that `add` replaced, which other threads may still be reading.
  std::vector<std::vector<const Operator*>> outdated_;
};

Catalogue& catalogue() {
  // Never destroyed: a host's static objects may call a model while the process ends.
  static auto* const instance = new Catalogue;
  return *instance;
}

}  // namespace

void Registry::record(std::string_view schema, Operator::Boxed boxed, Operator::Function function,
                      Traits traits) {
  // Room for all at once, since a vector that grows touches twice the memory.
  constexpr size_t kRoom = 4096;
  declarations_.reserve(kRoom);
  declarations_.push_back({schema, boxed, function, traits});
}

std::string_view Registry::spell(std::string_view pattern, Span<std::string_view> words) {
  // One block that never moves, since every run fills it and the declarations point into it.
  constexpr size_t kRoom = size_t{120} * 1024;
  spelled_.reserve(kRoom);
  const size_t start = spelled_.size();
  for (size_t at = pattern.find('{'); at != pattern.npos; at = pattern.find('{')) {
    const size_t word = pattern.at(at + 1) - '0';
    RL_CHECK(word < words.size(), "a schema lacks the word for '{}'", pattern.substr(at));
    spelled_.append(pattern.substr(0, at)).append(words[word]);
    pattern = pattern.substr(at + 3);
  }
  RL_CHECK(spelled_.append(pattern).size() <= kRoom, "the registry needs more room for schemas");
  return std::string_view(spelled_).substr(start);
}

Span<const Operator*> find_operators(std::string_view name) { return catalogue().find(name); }

const Operator& find_operator(std::string_view full_name) {
  for (const Operator* op : find_operators(full_name.substr(0, full_name.find('.')))) {
    if (op->schema.full_name() == full_name) return *op;
  }
  fail("there is no operator {}", full_name);
}

void add_operator(const Operator& op) { catalogue().add(op); }

std::vector<std::string> operator_names() { return catalogue().names(); }

}  // namespace rl::ops
