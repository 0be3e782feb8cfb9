#include <algorithm>
#include <array>
#include <atomic>

#include "api/boundary.h"
#include "api/operators/resolution.h"
#include "rushlight/operators.h"
#include "values/containers.h"

// Matching overloads takes longer than a small operator does, so each match is remembered.
namespace rushlight {
namespace detail {
namespace {

constinit std::atomic<uint32_t> catalogue_edition{0};

/// All that decides how a call is resolved, as a few bytes.
class CallSignature {
 public:
  CallSignature(std::string_view name, Span<Value> arguments, Span<Keyword> keywords) {
    const uint32_t edition = catalogue_edition.load(std::memory_order_acquire);
    add_text({reinterpret_cast<const char*>(&edition), sizeof(edition)});
    add_text(name);
    for (const Value& argument : arguments) add_value(Access::unwrap(argument));
    for (const Keyword& keyword : keywords) {
      add(kKeyword);
      add_text(keyword.name);
      add_value(Access::unwrap(keyword.value));
    }
  }

  /// False if it is too long, or if some type has a name, which may be one model's alone.
  bool is_complete() const { return is_complete_; }
  std::string_view text() const { return {bytes_.data(), size_}; }

 private:
  using Tag = rl::Value::Tag;
  /// No value's tag.
  static constexpr char kKeyword = '=';

  void add(auto code) {
    is_complete_ &= size_ < bytes_.size();
    if (is_complete_) bytes_[size_++] = static_cast<char>(code);
  }

  bool add_count(size_t count) {
    add(count);
    return is_complete_ &= count <= bytes_.size() - size_;
  }

  void add_text(std::string_view text) {
    if (add_count(text.size())) size_ += text.copy(bytes_.data() + size_, text.size());
  }

  void add_type(const rl::Type& type) {
    is_complete_ &= type.name().empty();
    add(type.kind());
    if (!add_count(type.parts().size())) return;
    for (const rl::TypePtr& part : type.parts()) add_type(*part);
  }

  void add_value(const rl::Value& value) {
    add(value.tag());
    if (value.is(Tag::kList)) {
      add(value.as<rl::List>().items.empty());
      add_type(*value.as<rl::List>().type->element());
    } else if (value.is(Tag::kTuple)) {
      const rl::Tuple& tuple = value.as<rl::Tuple>();
      is_complete_ &= !tuple.named_type;
      if (!add_count(tuple.items.size())) return;
      for (const rl::Value& item : tuple.items) add_value(item);
    } else {
      is_complete_ &= value.tag() <= Tag::kString;
    }
  }

  std::array<char, 120> bytes_;
  size_t size_ = 0;
  bool is_complete_ = true;
};

struct KnownCall {
  std::string signature;
  Resolution resolution;
};

constexpr size_t kMostKnownCalls = 2048;
constexpr size_t kMostProbes = 16;
/// A hash table whose entries are never changed or freed, so that it needs no lock.
constinit std::array<std::atomic<const KnownCall*>, kMostKnownCalls> known_calls{};

/// Null if this call cannot be remembered.
const Resolution* remembered(std::string_view name, Span<Value> arguments, Span<Keyword> keywords) {
  const CallSignature signature(name, arguments, keywords);
  if (!signature.is_complete()) return nullptr;
  const size_t hash = std::hash<std::string_view>()(signature.text());
  for (size_t probe = 0; probe < kMostProbes; ++probe) {
    std::atomic<const KnownCall*>& slot = known_calls[(hash + probe) % kMostKnownCalls];
    const KnownCall* known = slot.load(std::memory_order_acquire);
    if (known == nullptr) {
      auto fresh = std::make_unique<KnownCall>(
          KnownCall{std::string(signature.text()), {name, arguments, keywords}});
      if (slot.compare_exchange_strong(known, fresh.get())) known = fresh.release();
    }
    if (known->signature == signature.text()) return &known->resolution;
  }
  return nullptr;
}

}  // namespace

void forget_resolutions() { ++catalogue_edition; }

}  // namespace detail

Value call_operator(std::string_view name, Span<Value> arguments, Span<Keyword> keywords) {
  return detail::guarded([&] {
    const detail::Resolution* known = detail::remembered(name, arguments, keywords);
    return detail::Access::wrap(
        known != nullptr ? known->run(arguments, keywords)
                         : detail::Resolution(name, arguments, keywords).run(arguments, keywords));
  });
}

}  // namespace rushlight
