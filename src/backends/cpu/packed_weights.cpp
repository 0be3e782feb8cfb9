#include "backends/cpu/packed_weights.h"

namespace rl::cpu {
namespace {

/// A program may take ever new views of one constant, so only so much is kept for a storage.
constexpr int kMostEntries = 256;
constexpr size_t kMostGrowth = 8;
constexpr size_t kSmallBytes = size_t{64} << 10;

struct Entry final : Storage::Derived {
  Entry(const Tensor& weight, Packing packing, int64_t variant, int64_t count)
      : packing(packing),
        variant(variant),
        dtype(weight.dtype()),
        offset(weight.offset()),
        sizes(weight.sizes()),
        strides(weight.strides()),
        bytes(count * sizeof(float)),
        floats(count) {}

  Packing packing;
  int64_t variant;
  DType dtype;
  int64_t offset;
  Dims sizes;
  Dims strides;
  size_t bytes;
  Scratch<float> floats;
};

}  // namespace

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
      data_ = entry.floats.data();
      return;
    }
    ++entries;
    bytes += entry.bytes;
  }
  auto entry = std::make_unique<Entry>(weight, packing, variant, count);
  pack(entry->floats.data());
  data_ = entry->floats.data();
  if (storage.is_constant() && entries < kMostEntries &&
      bytes <= kMostGrowth * storage.bytes() + kSmallBytes) {
    storage.add_derived(entry.release());
  } else {
    temporary_ = std::move(entry);
  }
}

}  // namespace rl::cpu
