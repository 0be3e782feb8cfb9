#include <algorithm>

#include "base/pacer.h"
#include "ops/builtin/families.h"
#include "values/compare.h"
#include "values/format.h"

// The operators on lists that compare their items: searching, sorting, extremes.
namespace rl::ops::builtin {
namespace {

using Tag = Value::Tag;

/// `bool(a == b)` and the like, which fail for a tensor of several elements.
bool relate_tensors(const Operator& relation, const Value& a, const Value& b) {
  static const Operator& truth = find_operator("aten::Bool.Tensor");
  return truth.call(relation.call({a, b}))[0].as_bool();
}

bool is_equal(const Value& a, const Value& b) {
  if (a.is(Tag::kFloat)) return a.as_float() == b.as_float();
  if (!a.is_tensor()) return is_same_key(a, b);
  static const Operator& equal = find_operator("aten::eq.Tensor");
  return relate_tensors(equal, a, b);
}

bool precedes(Span<Value> a, Span<Value> b, int depth);

bool is_less_at(const Value& a, const Value& b, int depth) {
  switch (a.tag()) {
    case Tag::kBool: return !a.as_bool() && b.as_bool();
    case Tag::kInt: return a.as_int() < b.as_int();
    case Tag::kFloat: return a.as_float() < b.as_float();
    case Tag::kString: return a.as_string() < b.as_string();
    case Tag::kTuple: return precedes(a.as<Tuple>().items, b.as<Tuple>().items, depth);
    case Tag::kList: return precedes(a.as<List>().items, b.as<List>().items, depth);
    case Tag::kTensor: {
      static const Operator& less = find_operator("aten::lt.Tensor");
      return !a.is_identical(b) && relate_tensors(less, a, b);
    }
    default: fail("TypeError: cannot sort values of type {}", to_string(a.tag()));
  }
}

bool precedes(Span<Value> a, Span<Value> b, int depth) {
  const int inside = step_inside(depth);
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (is_less_at(a[i], b[i], inside)) return true;
    if (!is_same_key(a[i], b[i]) && is_less_at(b[i], a[i], inside)) return false;
  }
  return a.size() < b.size();
}

bool is_less(const Value& a, const Value& b) { return is_less_at(a, b, 0); }
bool is_greater(const Value& a, const Value& b) { return is_less(b, a); }

bool are_equal(const List& a, const List& b) {
  return std::equal(a.items.begin(), a.items.end(), b.items.begin(), b.items.end(), is_equal);
}

bool differ(const List& a, const List& b) { return !are_equal(a, b); }

const Value* find_item(const List& list, const Value& wanted) {
  return std::find_if(list.items.begin(), list.items.end(),
                      [&](const Value& item) { return is_equal(item, wanted); });
}

bool contains(const List& list, const Value& item) {
  return find_item(list, item) != list.items.end();
}

int64_t index_of(const List& list, const Value& item) {
  const Value* found = find_item(list, item);
  RL_CHECK(found != list.items.end(), "ValueError: {} is not in list", repr(item));
  return found - list.items.begin();
}

int64_t count_items(const List& list, const Value& wanted) {
  return std::count_if(list.items.begin(), list.items.end(),
                       [&](const Value& item) { return is_equal(item, wanted); });
}

void remove_first(List& list, const Value& item) { list.items.erase_at(index_of(list, item)); }

/// Works on a copy, so that a comparison that fails leaves the list whole.
Values sorted_items(const List& list, bool reverse) {
  Values items = list.items;
  Pacer pacer;
  std::stable_sort(items.begin(), items.end(), [&](const Value& a, const Value& b) {
    pacer.count();
    return reverse ? is_greater(a, b) : is_less(a, b);
  });
  return items;
}

template <bool (*kBeats)(const Value&, const Value&)>
Value best_item(const List& list) {
  RL_CHECK(!list.items.empty(), "ValueError: an empty sequence has no min() or max()");
  return *std::min_element(list.items.begin(), list.items.end(), kBeats);
}

template <bool (*kBeats)(const Value&, const Value&)>
Value best_of_two(const Value& a, const Value& b) {
  return kBeats(b, a) ? b : a;
}

template <bool (*kBeats)(const Value&, const Value&)>
void add_extremes(Registry& registry, std::string_view name) {
  for (const std::string_view type : {"int", "float", "bool"}) {
    registry.add("prim::{0}.self_{1}({1}[] self) -> {1}", {name, type}, best_item<kBeats>);
    registry.add("prim::{0}.{1}_list({1}[](a) l, {1}[](b) r) -> {1}[](a|b)", {name, type},
                 best_of_two<kBeats>);
  }
}

}  // namespace

void declare_list_comparisons(Registry& registry) {
  for (const std::string_view type : {"int", "float", "bool", "str", "Tensor"}) {
    registry.add("aten::eq.{0}_list({0}[] a, {0}[] b) -> bool", {type}, are_equal);
    registry.add("aten::ne.{0}_list({0}[] a, {0}[] b) -> bool", {type}, differ);
    registry.add("aten::__contains__.{0}_list({0}[] l, {0} item) -> bool", {type}, contains);
    registry.add("aten::index.list_{0}({0}[] self, {0} el) -> int", {type}, index_of);
    registry.add("aten::count.{0}({0}[] self, {0} el) -> int", {type}, count_items);
    registry.add("aten::remove.{0}({0}[](a!) self, {0} el) -> ()", {type}, remove_first);
  }
  add_extremes<is_less>(registry, "min");
  add_extremes<is_greater>(registry, "max");
  registry.add("aten::sort.any(t[](a!) self, bool reverse=False) -> ()",
               [](List& list, bool reverse) { list.items = sorted_items(list, reverse); });
  registry.add("aten::sorted.any(t(*)[] self) -> t(*)[]", [](const List& list) {
    return make_ref<List>(list.type, sorted_items(list, false));
  });
}

}  // namespace rl::ops::builtin
