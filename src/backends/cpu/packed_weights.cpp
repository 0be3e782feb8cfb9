#include "backends/cpu/packed_weights.h"

#include <atomic>
#include <cmath>
#include <memory>

#include "base/checked.h"
#include "base/lasting_memory.h"

namespace rl::cpu {
namespace {

/// A program may take ever new views of one constant, so only so much is kept for a storage.
constexpr int kMostEntries = 256;
constexpr size_t kMostGrowth = 8;
constexpr size_t kSmallBytes = size_t{64} << 10;

}  // namespace

struct PackedWeights::Entry final : Storage::Derived {
  enum class Finite : uint8_t { kUnknown, kAll, kNotAll };

  Entry(const Tensor& weight, Packing packing, int64_t variant, int64_t count)
      : packing(packing),
        variant(variant),
        dtype(weight.dtype()),
        offset(weight.offset()),
        sizes(weight.sizes()),
        strides(weight.strides()),
        bytes(checked_mul(count, sizeof(float))),
        memory(bytes) {}

  Packing packing;
  int64_t variant;
  DType dtype;
  int64_t offset;
  Dims sizes;
  Dims strides;
  size_t bytes;
  LastingMemory memory;
  mutable std::atomic<Finite> finite = Finite::kUnknown;
};

PackedWeights::PackedWeights(const Tensor& weight, Packing packing, int64_t variant, int64_t count,
                             FunctionRef<void(float*)> pack) {
  Storage& storage = weight.storage();
  int entries = 0;
  size_t bytes = 0;
  for (const Storage::Derived* next = storage.first_derived(); next != nullptr; next = next->next) {
    const auto& entry = static_cast<const Entry&>(*next);
    if (entry.packing == packing && entry.variant == variant && entry.dtype == weight.dtype() &&
        entry.offset == weight.offset() && weight.sizes() == Ints(entry.sizes) &&
        weight.strides() == Ints(entry.strides)) {
      data_ = static_cast<float*>(entry.memory.data());
      entry_ = &entry;
      return;
    }
    ++entries;
    bytes += entry.bytes;
  }
  if (!storage.is_constant() || entries >= kMostEntries ||
      bytes > kMostGrowth * storage.bytes() + kSmallBytes) {
    data_ = temporary_.emplace(count).data();
    pack(data_);
    return;
  }
  auto entry = std::make_unique<Entry>(weight, packing, variant, count);
  data_ = static_cast<float*>(entry->memory.data());
  pack(data_);
  entry_ = entry.get();
  storage.add_derived(entry.release());
}

bool PackedWeights::is_finite() const {
  using Finite = Entry::Finite;
  if (entry_ == nullptr) return false;
  if (entry_->finite == Finite::kUnknown) {
    int spoiled = 0;
    for (const float weight : Span<float>(data_, entry_->bytes / sizeof(float))) {
      spoiled |= static_cast<int>(!std::isfinite(weight));
    }
    entry_->finite = spoiled == 0 ? Finite::kAll : Finite::kNotAll;
  }
  return entry_->finite == Finite::kAll;
}

}  // namespace rl::cpu
