#include "values/containers.h"

namespace rl {
namespace {

template <typename T>
Value make_list(const TypePtr& type, Span<T> items) {
  Ref<List> list = make_ref<List>(type);
  list->items.reserve(items.size());
  for (const T& item : items) list->items.push_back(item);
  return list;
}

}  // namespace

Value make_int_list(Ints values) { return make_list(int_list_type(), values); }

Value make_tensor_list(Span<Tensor> tensors) { return make_list(tensor_list_type(), tensors); }

}  // namespace rl
