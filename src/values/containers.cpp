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

constexpr int kDeepestRelease = 32;

/// The releases that this thread is inside.
struct Releasing {
  int depth;
  /// Containers found too deep, which the outermost release takes up.
  std::vector<Value>* postponed;
};

constinit thread_local Releasing releasing{};

void release(Value& container) {
  if (releasing.depth == kDeepestRelease) {
    return releasing.postponed->push_back(std::move(container));
  }
  ++releasing.depth;
  container = Value();
  --releasing.depth;
}

void release_outermost(Value& container) {
  std::vector<Value> postponed;
  releasing.postponed = &postponed;
  release(container);
  while (!postponed.empty()) {
    Value next = std::move(postponed.back());
    postponed.pop_back();
    release(next);
  }
  releasing.postponed = nullptr;
}

}  // namespace

void release_nested(Value* values, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (values[i].tag() < Value::Tag::kList) continue;
    releasing.depth == 0 ? release_outermost(values[i]) : release(values[i]);
  }
}

Value make_int_list(Ints values) { return make_list(int_list_type(), values); }

Value make_tensor_list(Span<Tensor> tensors) { return make_list(tensor_list_type(), tensors); }

}  // namespace rl
