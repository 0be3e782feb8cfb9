#include "backends/cpu/indexing/strands.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tensor/element.h"

namespace rl::cpu {
namespace {

enum class StrandMove : uint8_t { kGather, kScatter, kScatterAdd, kScatterMin, kScatterMax };

template <typename T, StrandMove kMove>
struct StrandCursor {
  void advance(const IndexedRuns::Steps& steps) {
    element += steps.plain;
    base += steps.offset;
    value += steps.index;
  }

  /// `size` and `step` are the index's, in registers.
  void move(const IndexRun& index, uint64_t size, int64_t step) const {
    int64_t position = *value;
    if (static_cast<uint64_t>(position) >= size) [[unlikely]] {
      if (position >= 0 || position < -index.wrap) fail_index(index, position);
      position += index.wrap;
    }
    std::byte* const place = base + position * step;
    if constexpr (kMove == StrandMove::kScatterAdd) {
      *as<T>(place) = T(*as<T>(place) + *as<T>(element));
    } else if constexpr (kMove > StrandMove::kScatterAdd) {
      const T given = *as<T>(element);
      T& kept = *as<T>(place);
      kept = kMove == StrandMove::kScatterMin ? std::min(kept, given) : std::max(kept, given);
      if (std::isnan(given)) [[unlikely]] {
        kept = given;
      }
    } else if constexpr (kMove == StrandMove::kScatter) {
      std::memcpy(place, element, sizeof(T));
    } else {
      std::memcpy(element, place, sizeof(T));
    }
  }

  std::byte* element;
  std::byte* base;
  const int64_t* value;
};

template <typename T, StrandMove kMove>
void move_strand(std::byte* plain, std::byte* indexed, const IndexedRuns::Strand& strand) {
  using Cursor = StrandCursor<T, kMove>;
  using Steps = IndexedRuns::Steps;
  constexpr Steps kDense{sizeof(T), 0, 1};
  const IndexRun& index = strand.index;
  const auto size = static_cast<uint64_t>(index.size);
  Cursor item{plain + strand.first, indexed + strand.first_offset, index.values};
  const auto move_long = [&](Steps steps, int64_t step) {
#pragma GCC unroll 4
    for (int64_t left = strand.items; left > 0; --left, item.advance(steps))
      item.move(index, size, step);
  };
  const auto move_short = [&](Steps steps, int64_t step) {
    const Steps to_next_item = strand.to_next_item;
    const int64_t runs = strand.runs_in_item;
    for (int64_t left = strand.items; left > 0; --left, item.advance(to_next_item)) {
      Cursor run = item;
      for (int64_t i = 0; i < runs; ++i, run.advance(steps)) run.move(index, size, step);
    }
  };
  const bool is_long = strand.runs_in_item == 1;
  const Steps steps = is_long ? strand.to_next_item : strand.to_next_run;
  if (steps == kDense && index.step == sizeof(T))
    return is_long ? move_long(kDense, sizeof(T)) : move_short(kDense, sizeof(T));
  is_long ? move_long(steps, index.step) : move_short(steps, index.step);
}

template <StrandMove kMove>
StrandMover strand_copier(DType dtype) {
  switch (item_size(dtype)) {
    case 1: return move_strand<uint8_t, kMove>;
    case 2: return move_strand<uint16_t, kMove>;
    case 4: return move_strand<uint32_t, kMove>;
    case 8: return move_strand<uint64_t, kMove>;
    default: return nullptr;
  }
}

template <typename T, typename Wrapping = T>
StrandMover strand_combiner(prims::Combine combine) {
  switch (combine) {
    case prims::Combine::kAdd: return move_strand<Wrapping, StrandMove::kScatterAdd>;
    case prims::Combine::kMin: return move_strand<T, StrandMove::kScatterMin>;
    case prims::Combine::kMax: return move_strand<T, StrandMove::kScatterMax>;
    default: return nullptr;
  }
}

}  // namespace

StrandMover strand_gatherer(DType dtype) { return strand_copier<StrandMove::kGather>(dtype); }

StrandMover strand_scatterer(DType dtype, prims::Combine combine) {
  if (combine == prims::Combine::kReplace) return strand_copier<StrandMove::kScatter>(dtype);
  switch (dtype) {
    case DType::kBool:
      return strand_combiner<uint8_t>(combine == prims::Combine::kAdd ? prims::Combine::kMax
                                                                      : combine);
    case DType::kUInt8: return strand_combiner<uint8_t>(combine);
    case DType::kBFloat16:
      return combine == prims::Combine::kAdd ? move_strand<BFloat16, StrandMove::kScatterAdd>
                                             : nullptr;
    case DType::kInt32: return strand_combiner<int32_t, uint32_t>(combine);
    case DType::kInt64: return strand_combiner<int64_t, uint64_t>(combine);
    case DType::kFloat32: return strand_combiner<float>(combine);
    case DType::kFloat64: return strand_combiner<double>(combine);
    default: return nullptr;
  }
}

}  // namespace rl::cpu
