#pragma once

#include <array>
#include <atomic>

#include "base/function_ref.h"
#include "base/lasting_memory.h"
#include "tensor/tensor.h"

namespace rl::cpu {

/// The orders in which kernels read weights.
enum class Packing : uint8_t {
  kPanels,
  kPlainRows,
  kDepthwise,
  kSummedPanels,
  kPhases,
  kNarrowPanels
};

/// A weight as a packing sees it, with the dimensions that suit that.
struct WeightForm {
  bool operator==(const WeightForm&) const = default;

  Packing packing;
  /// Tells apart packings that depend on more than the weight.
  std::array<int64_t, 3> variant;
  DType dtype;
  Dims sizes;
  Dims strides;
};

/// Moves a weight to its packing, or back. `weight` is its first element.
using Repack = void (*)(const WeightForm& form, std::byte* weight, float* packed, bool packs);

/// Whether none of the float32 or bfloat16 numbers in these words is infinite or NaN.
bool are_finite(Span<float> words, DType dtype);

/// A constant in a kernel's order, which is made once and kept with its storage.
class KeptWeights final : public Storage::Derived {
 public:
  /// Null unless `weight` is a constant that may be kept. If it is all of its storage, that lets go
  /// of its own copy, unless the packing rounds.
  static const KeptWeights* of(const Tensor& weight, const WeightForm& form, int64_t count,
                               Repack repack);

  KeptWeights(const WeightForm& form, int64_t offset, int64_t count);

  const WeightForm& form() const { return form_; }
  float* data() const { return static_cast<float*>(memory_.data()); }
  Span<float> words() const { return {data(), static_cast<size_t>(count_)}; }
  void restore(std::byte* contents) const override { repack_(form_, contents, data(), false); }

  /// Something about the values, which is found out when it is first asked.
  enum class Question : uint8_t { kIsFinite, kHasFiniteTaps, kHasExactFilter, kCount };
  bool answer(Question question, FunctionRef<bool()> find_out) const;
  /// Whether no weight is infinite or NaN.
  bool is_finite() const;

 private:
  enum class Answer : uint8_t { kUnknown, kNo, kYes };

  /// Null if there is none. `has_room` says whether another may be added.
  static const KeptWeights* find(const Tensor& weight, const WeightForm& form, bool& has_room);

  WeightForm form_;
  int64_t offset_;
  int64_t count_;
  LastingMemory memory_;
  Repack repack_ = nullptr;
  mutable std::atomic<Answer> answers_[static_cast<size_t>(Question::kCount)] = {};
};

/// How a kernel gets a weight in its order, decided before the run.
struct Packer {
  Packer(const Tensor& weight, WeightForm form, int64_t count, Repack repack);

  WeightForm form;
  int64_t count;
  Repack repack;
  /// Null if it is packed at each run.
  const KeptWeights* kept;
};

/// A weight in a kernel's order, for the length of a run.
class PackedWeights {
 public:
  PackedWeights(const Packer& packer, std::byte* weight)
      : kept_(packer.kept), temporary_(kept_ != nullptr ? 0 : packer.count) {
    if (kept_ == nullptr) packer.repack(packer.form, weight, temporary_.data(), true);
  }

  const float* data() const { return kept_ != nullptr ? kept_->data() : temporary_.data(); }
  const KeptWeights* kept() const { return kept_; }

 private:
  const KeptWeights* kept_;
  Scratch<float> temporary_;
};

}  // namespace rl::cpu
