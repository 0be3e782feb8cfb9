#include "backends/cpu/products/packed_weights.h"

#include <bit>
#include <memory>

#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cpu {

bool are_finite(Span<float> words, DType dtype) {
  constexpr uint32_t kExponent = 0x7F80'0000;
  const uint32_t low_exponent = dtype == DType::kBFloat16 ? kExponent >> 16 : kExponent;
  int spoiled = 0;
  for (const float word : words) {
    const uint32_t zeros = ~std::bit_cast<uint32_t>(word);
    spoiled |=
        static_cast<int>((zeros & kExponent) == 0) | static_cast<int>((zeros & low_exponent) == 0);
  }
  return spoiled == 0;
}

KeptWeights::KeptWeights(const WeightForm& form, int64_t offset, int64_t count)
    : form_(form), offset_(offset), count_(count), memory_(checked_mul(count, sizeof(float))) {}

const KeptWeights* KeptWeights::find(const Tensor& weight, const WeightForm& form, bool& has_room) {
  // A program may take ever new views of one constant, so only so much is kept for a storage.
  constexpr int kMostEntries = 256;
  constexpr size_t kMostGrowth = 8;
  constexpr size_t kSmallBytes = size_t{64} << 10;
  const Storage& storage = weight.storage();
  has_room = false;
  if (!storage.is_constant()) return nullptr;
  int entries = 0;
  size_t bytes = 0;
  for (const Derived* next = storage.first_derived(); next != nullptr; next = next->next) {
    const auto& entry = static_cast<const KeptWeights&>(*next);
    if (entry.offset_ == weight.offset() && entry.form_ == form) return &entry;
    ++entries;
    bytes += entry.count_ * sizeof(float);
  }
  has_room = entries < kMostEntries && bytes <= kMostGrowth * storage.bytes() + kSmallBytes;
  return nullptr;
}

const KeptWeights* KeptWeights::of(const Tensor& weight, const WeightForm& form, int64_t count,
                                   Repack repack) {
  bool has_room = false;
  const KeptWeights* const found = find(weight, form, has_room);
  if (!has_room) return found;
  auto made = std::make_unique<KeptWeights>(form, weight.offset(), count);
  made->repack_ = repack;
  Storage& storage = weight.storage();
  const uint64_t item = item_size(weight.dtype());
  storage.peek([&](const std::byte* contents) {
    repack(form, const_cast<std::byte*>(contents) + weight.offset() * item, made->data(), true);
  });
  KeptWeights* const entry = made.release();
  storage.add_derived(entry);
  if (form.packing != Packing::kNarrowPanels && is_dense(weight) &&
      element_count(form.sizes) * item == storage.bytes())
    storage.drop_for(*entry);
  return entry;
}

bool KeptWeights::answer(Question question, FunctionRef<bool()> find_out) const {
  std::atomic<Answer>& known = answers_[static_cast<size_t>(question)];
  if (known == Answer::kUnknown) known = find_out() ? Answer::kYes : Answer::kNo;
  return known == Answer::kYes;
}

bool KeptWeights::is_finite() const {
  return answer(Question::kIsFinite, [&] { return are_finite(words(), form_.dtype); });
}

Packer::Packer(const Tensor& weight, WeightForm form, int64_t count, Repack repack)
    : form(std::move(form)),
      count(count),
      repack(repack),
      kept(KeptWeights::of(weight, this->form, count, repack)) {}

}  // namespace rl::cpu
