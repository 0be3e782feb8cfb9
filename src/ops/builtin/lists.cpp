#include <algorithm>
#include <cstring>

#include "base/checked.h"
#include "ops/builtin/families.h"
#include "ops/builtin/numbers.h"
#include "ops/builtin/sequences.h"
#include "tensor/geometry.h"

namespace rl::ops::builtin {
namespace {

size_t position_in(const List& list, int64_t index) {
  return checked_position(index, list.items.size(), "list");
}

Value list_item(const List& list, int64_t index) { return list.items[position_in(list, index)]; }

Ref<List> set_item(List& list, int64_t index, const Value& item) {
  list.items[position_in(list, index)] = item;
  return Ref<List>(&list);
}

/// Moves one item to another position, and those between by one. A Value has no tie to its address,
/// so a list that serves as a queue can shift at the speed of memory.
void relocate(Values& items, size_t from, size_t to) {
  const auto at = [&](size_t position) -> void* { return items.data() + position; };
  std::byte moved[sizeof(Value)];
  std::memcpy(moved, at(from), sizeof moved);
  if (from < to) {
    std::memmove(at(from), at(from + 1), (to - from) * sizeof moved);
  } else {
    std::memmove(at(to + 1), at(to), (from - to) * sizeof moved);
  }
  std::memcpy(at(to), moved, sizeof moved);
}

Value pop_at(List& list, int64_t index) {
  RL_CHECK(!list.items.empty(), "IndexError: pop from empty list");
  const size_t position = position_in(list, index);
  const size_t nearer_end = position < list.items.size() / 2 ? 0 : list.items.size() - 1;
  relocate(list.items, position, nearer_end);
  Value item = std::move(list.items[nearer_end]);
  list.items.erase_at(nearer_end);
  return item;
}

void insert(List& list, int64_t index, const Value& item) {
  const auto size = static_cast<int64_t>(list.items.size());
  list.items.push_back(item);
  relocate(list.items, size, std::clamp<int64_t>(index < 0 ? index + size : index, 0, size));
}

void extend(List& list, const List& more) {
  // With the room made first, a list can be extended by itself.
  list.items.reserve(list.items.size() + more.items.size());
  list.items.append(more.items);
}

Ref<List> copy_list(const List& list) { return make_ref<List>(list.type, list.items); }

Ref<List> concatenate(const List& a, const List& b) {
  Ref<List> result = make_ref<List>(a.type);
  result->items.reserve(a.items.size() + b.items.size());
  result->items.append(a.items);
  result->items.append(b.items);
  return result;
}

Ref<List> repeat_list(const List& list, int64_t times) {
  Ref<List> result = make_ref<List>(list.type);
  if (times <= 0 || list.items.empty()) return result;
  result->items.reserve(checked_mul(static_cast<int64_t>(list.items.size()), times));
  for (int64_t i = 0; i < times; ++i) result->items.append(list.items);
  return result;
}

Ref<List> slice_list(const List& list, std::optional<int64_t> start, std::optional<int64_t> end,
                     int64_t step) {
  const Slice picked(static_cast<int64_t>(list.items.size()), start, end, step);
  Ref<List> result = make_ref<List>(list.type);
  result->items.reserve(picked.count());
  for (int64_t i = 0; i < picked.count(); ++i) result->items.push_back(list.items[picked[i]]);
  return result;
}

void declare_list_access(Registry& registry) {
  registry.add("aten::len.t(t[] a) -> int",
               [](const List& list) { return static_cast<int64_t>(list.items.size()); });
  registry.add("aten::__getitem__.t(t[](a) list, int idx) -> t(*)", list_item);
  registry.add("aten::select.t(t[](a) list, int idx) -> t(*)", list_item);
  registry.add("aten::slice.t(t(*)[] l, int? start=None, int? end=None, int step=1) -> t(*)[]",
               slice_list);
  registry.add("aten::copy.t(t(*)[] self) -> t(*)[]", copy_list);
  registry.add("aten::list.t(t(*)[] l) -> t(*)[]", copy_list);
  registry.add("aten::add.t(t(*)[] a, t(*)[] b) -> t(*)[]", concatenate);
  registry.add("aten::mul.left_t(t(*)[] l, int n) -> t(*)[]", repeat_list);
  registry.add("aten::mul.right_(int n, t(*)[] l) -> t(*)[]",
               [](int64_t times, const List& list) { return repeat_list(list, times); });
}

void declare_list_changes(Registry& registry) {
  registry.add("aten::_set_item.t(t[](a!) l, int idx, t(b -> *) el) -> t[](a!)", set_item);
  registry.add("aten::append.t(t[](a!) self, t(c -> *) el) -> t[](a!)",
               [](List& list, const Value& item) {
                 list.items.push_back(item);
                 return Ref<List>(&list);
               });
  registry.add("aten::insert.t(t[](a!) self, int idx, t(b -> *) el) -> ()", insert);
  registry.add("aten::extend.t(t[](a!) self, t(*)[] other) -> ()", extend);
  registry.add("aten::add_.t(t[](a!) self, t(*)[] b) -> t[](a!)", [](List& list, const List& more) {
    extend(list, more);
    return Ref<List>(&list);
  });
  registry.add("aten::mul_.t(t[](a!) l, int n) -> t[](a!)", [](List& list, int64_t times) {
    list.items = std::move(repeat_list(list, times)->items);
    return Ref<List>(&list);
  });
  registry.add("aten::pop.t(t[](a!) self, int idx=-1) -> t(*)", pop_at);
  registry.add("aten::Delete.t(t[](a!) self, int idx) -> ()",
               [](List& list, int64_t index) { pop_at(list, index); });
  registry.add("aten::clear.t(t[](a!) self) -> ()", [](List& list) { list.items.clear(); });
  registry.add("aten::reverse.t(t[](a!) self) -> ()",
               [](List& list) { std::reverse(list.items.begin(), list.items.end()); });
}

bool is_true(const Value& item) {
  return item.is(Value::Tag::kString) ? !item.as_string().empty() : item.as_scalar().to_bool();
}

bool any_true(const List& list) {
  return std::any_of(list.items.begin(), list.items.end(), is_true);
}
bool all_true(const List& list) {
  return std::all_of(list.items.begin(), list.items.end(), is_true);
}

int64_t sum_whole(const List& list) {
  uint64_t sum = 0;
  for (const Value& item : list.items) sum += bits(item.as_scalar().to_int());
  return static_cast<int64_t>(sum);
}

Scalar sum_complex(const List& list) {
  Complex sum;
  for (const Value& item : list.items) sum += to_complex(item.as_scalar());
  return to_scalar(sum);
}

void declare_folds(Registry& registry) {
  registry.add("aten::any.int(int[] self) -> bool", any_true);
  registry.add("aten::any.float(float[] self) -> bool", any_true);
  registry.add("aten::any.bool(bool[] self) -> bool", any_true);
  registry.add("aten::any.str(str[] self) -> bool", any_true);
  registry.add("aten::all.int(int[] self) -> bool", all_true);
  registry.add("aten::all.float(float[] self) -> bool", all_true);
  registry.add("aten::all.bool(bool[] self) -> bool", all_true);
  registry.add("aten::sum.int(int[] self) -> int", sum_whole);
  registry.add("aten::sum.bool(bool[] self) -> int", sum_whole);
  registry.add("aten::sum.float(float[] self) -> float",
               [](const List& list) { return sum_complex(list).to_double(); });
  registry.add("aten::sum.complex(complex[] self) -> complex", sum_complex);
}

void declare_range_steps(Registry& registry) {
  registry.add("aten::__range_length(int lo, int hi, int step) -> int", range_length);
  registry.add("aten::__derive_index(int index, int start, int step) -> int",
               [](int64_t index, int64_t start, int64_t step) {
                 return static_cast<int64_t>(bits(start) + bits(index) * bits(step));
               });
  registry.add("prim::rangelist(int n) -> int[]", [](int64_t count) {
    Ref<List> list = make_ref<List>(int_list_type());
    list->items.reserve(std::max<int64_t>(count, 0));
    for (int64_t i = 0; i < count; ++i) list->items.push_back(i);
    return list;
  });
}

void declare_size_lists(Registry& registry) {
  const auto broadcast = [](Ints a, Ints b) { return broadcast_sizes(a, b); };
  registry.add("aten::Size(int[] sizes) -> int[]", copy_list);
  registry.add("aten::_infer_size(int[] a, int[] b) -> int[]", broadcast);
  registry.add("aten::broadcast_shapes(int[] a, int[] b) -> int[]", broadcast);
}

}  // namespace

void declare_lists(Registry& registry) {
  declare_list_access(registry);
  declare_list_changes(registry);
  declare_folds(registry);
  declare_range_steps(registry);
  declare_size_lists(registry);
}

}  // namespace rl::ops::builtin
