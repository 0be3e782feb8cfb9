#include "ops/sparse/entries.h"

#include <algorithm>

#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "prims/call_state.h"
#include "prims/memory.h"
#include "prims/ordering.h"
#include "prims/pending_work.h"
#include "prims/transfer.h"

namespace rl::ops::sparse {
namespace {

struct KeptLines final : Storage::Derived {
  int64_t dim = 0;
  Lines lines;
};

struct KeptCopy final : Storage::Derived {
  Ref<Storage> storage;
};

/// Work on patterns is no part of the program.
prims::CallState aside_from_the_call() {
  prims::CallState state = prims::call_state();
  state.recorder = nullptr;
  state.observer = nullptr;
  return state;
}

Lines sort_into_lines(const Pattern& pattern, int64_t dim) {
  const Ints lines = pattern.along(dim);
  if (std::is_sorted(lines.begin(), lines.end())) {
    // A view of the coordinates would keep their storage alive from within.
    return {pattern.offsets(dim), constant_positions(pattern.along(1 - dim)), {}};
  }
  Lines sorted{pattern.offsets(dim), new_positions({pattern.count()}),
               new_positions({pattern.count()})};
  const Ints offsets = ints_of(sorted.offsets);
  const Ints others = pattern.along(1 - dim);
  Positions next(offsets.begin(), offsets.end());
  auto* const sorted_others = sorted.others.data<int64_t>();
  auto* const order = sorted.order.data<int64_t>();
  for (size_t entry = 0; entry < lines.size(); ++entry) {
    const int64_t place = next[lines[entry]]++;
    sorted_others[place] = others[entry];
    order[place] = static_cast<int64_t>(entry);
  }
  return sorted;
}

Ref<Storage> copy_on(const Ref<Storage>& storage, Device device) {
  for (const auto* each = storage->first_derived(); each != nullptr; each = each->next) {
    const auto* kept = dynamic_cast<const KeptCopy*>(each);
    if (kept != nullptr && kept->storage->device() == device) return kept->storage;
  }
  const prims::CallScope scope(aside_from_the_call());
  Ref<Storage> copy = prims::storage_on(storage, device);
  prims::finish_pending_work();
  copy->mark_constant();
  auto* const kept = new KeptCopy;
  kept->storage = copy;
  storage->add_derived(kept);
  return copy;
}

}  // namespace

Tensor Entries::indices(int64_t dim) const { return placed_beside(pattern->row(dim), values); }

const Lines& lines_of(const Pattern& pattern, int64_t dim) {
  Storage& storage = pattern.coordinates.storage();
  for (const auto* each = storage.first_derived(); each != nullptr; each = each->next) {
    const auto* kept = dynamic_cast<const KeptLines*>(each);
    if (kept != nullptr && kept->dim == dim &&
        kept->lines.offsets.numel() - 1 == pattern.extents[dim])
      return kept->lines;
  }
  Lines lines = sort_into_lines(pattern, dim);
  auto* const kept = new KeptLines;
  kept->dim = dim;
  kept->lines = std::move(lines);
  storage.add_derived(kept);
  return kept->lines;
}

Values arguments_of(const Call& call) {
  Values arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) arguments.push_back(call.input(i));
  return arguments;
}

void check_layout(const Tensor& tensor, SparseLayout layout, std::string_view name) {
  RL_CHECK(is_sparse(tensor) && pattern_of(tensor).form.layout == layout,
           "{} needs a {} tensor, but got {}", name, to_string(layout), describe(tensor));
}

Ints ints_of(const Tensor& positions) {
  return {positions.data<int64_t>(), static_cast<size_t>(positions.numel())};
}

Tensor constant_positions(Ints positions) {
  Tensor result = new_positions({std::ssize(positions)});
  std::copy(positions.begin(), positions.end(), result.data<int64_t>());
  return result;
}

Tensor placed_beside(const Tensor& positions, const Tensor& model) {
  if (model.device().is_cpu()) return positions;
  const Ref<Storage>& storage = positions.state().storage;
  return positions.on_storage(model.has_data()
                                  ? copy_on(storage, model.device())
                                  : Storage::without_data(storage->bytes(), model.device()),
                              positions.dtype());
}

Tensor rows_at(const Tensor& values, const Tensor& positions) {
  return index_select(values, 0, placed_beside(positions, values));
}

Tensor summed_into(const Tensor& values, const Tensor& slots, int64_t count) {
  Dims sizes(values.sizes());
  sizes[0] = count;
  // This zero keeps the sign of any other that is added to it.
  return index_add_(full(sizes, -0.0, values.dtype(), values.device()), 0,
                    placed_beside(slots, values), values);
}

PatternRef make_pattern(Pattern::Form form, Ints extents, Span<Ints> rows) {
  const Tensor coordinates =
      new_positions({std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0])});
  auto* next = coordinates.data<int64_t>();
  for (const Ints row : rows) next = std::copy(row.begin(), row.end(), next);
  return make_ref<Pattern>(form, extents, coordinates);
}

PatternRef with_form(const Pattern& pattern, Pattern::Form form) {
  return make_ref<Pattern>(form, pattern.extents, pattern.coordinates);
}

PatternRef with_long_indices(const Pattern& pattern) {
  if (pattern.form.index_dtype == DType::kInt64) return PatternRef(&pattern);
  return with_form(pattern, {.layout = pattern.form.layout});
}

PatternRef subset(const Pattern& pattern, Ints numbers, Pattern::Form form) {
  const Tensor coordinates = new_positions({pattern.rank(), std::ssize(numbers)});
  auto* next = coordinates.data<int64_t>();
  for (const Ints row : rows_of(pattern)) {
    for (const int64_t entry : numbers) *next++ = row[entry];
  }
  return make_ref<Pattern>(form, pattern.extents, coordinates);
}

SmallVector<Ints, 4> rows_of(const Pattern& pattern) {
  SmallVector<Ints, 4> rows;
  for (int64_t dim = 0; dim < pattern.rank(); ++dim) rows.push_back(pattern.along(dim));
  return rows;
}

Positions keys_of(const Pattern& pattern) {
  Positions keys(pattern.count());
  for (int64_t dim = 0; dim < pattern.rank(); ++dim) {
    const Ints row = pattern.along(dim);
    const int64_t extent = pattern.extents[dim];
    for (size_t entry = 0; entry < keys.size(); ++entry)
      keys[entry] = keys[entry] * extent + row[entry];
  }
  return keys;
}

PatternRef pattern_from_keys(Pattern::Form form, Ints extents, Positions keys) {
  const Tensor coordinates = new_positions({std::ssize(extents), std::ssize(keys)});
  for (size_t dim = extents.size(); dim-- > 0;) {
    int64_t* row = coordinates.data<int64_t>() + dim * keys.size();
    for (int64_t& key : keys) {
      *row++ = key % extents[dim];
      key /= extents[dim];
    }
  }
  return make_ref<Pattern>(form, extents, coordinates);
}

KeyGroups::KeyGroups(Ints keys) : slots(new_positions({std::ssize(keys)})) {
  const prims::CallScope scope(aside_from_the_call());
  const Tensor order = std::is_sorted(keys.begin(), keys.end())
                           ? prims::iota(std::ssize(keys), kCpu)
                           : prims::argsort(constant_positions(keys), 0, false);
  auto* const slot = slots.data<int64_t>();
  firsts.reserve(keys.size());
  int64_t last_key = 0;
  for (const int64_t entry : ints_of(order)) {
    if (firsts.empty() || keys[entry] != last_key) firsts.push_back(entry);
    last_key = keys[entry];
    slot[entry] = std::ssize(firsts) - 1;
  }
}

Entries merged(const Entries& entries) {
  const KeyGroups groups(keys_of(*entries.pattern));
  const int64_t count = std::ssize(groups.firsts);
  return {subset(*entries.pattern, groups.firsts, {.is_coalesced = true}),
          count == entries.pattern->count()
              ? rows_at(entries.values, constant_positions(groups.firsts))
              : summed_into(entries.values, groups.slots, count)};
}

Entries coalesced(const Entries& entries) {
  return entries.pattern->form.is_coalesced ? entries : merged(entries);
}

}  // namespace rl::ops::sparse
