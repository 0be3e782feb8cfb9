#pragma once

#include "torch/rushlight/tensor.h"

namespace rushlight::libtorch {
namespace indexing {

inline constexpr std::nullopt_t None = std::nullopt;
inline constexpr struct EllipsisIndexType {
} Ellipsis;

struct Slice {
  explicit Slice(optional<int64_t> start = {}, optional<int64_t> stop = {},
                 optional<int64_t> step = {})
      : start(start), stop(stop), step(step.value_or(1)) {}

  bool is_whole() const { return !start && !stop && step == 1; }

  optional<int64_t> start;
  optional<int64_t> stop;
  int64_t step;
};

struct TensorIndex {
  enum class Kind : uint8_t { kInteger, kSlice, kNone, kEllipsis, kTensor };

  template <typename T, If<std::is_integral_v<T> && !std::is_same_v<T, bool>> = 0>
  TensorIndex(T index) : kind(Kind::kInteger), integer(static_cast<int64_t>(index)) {}
  TensorIndex(Slice slice) : kind(Kind::kSlice), slice(slice) {}
  TensorIndex(std::nullopt_t) : kind(Kind::kNone) {}
  TensorIndex(EllipsisIndexType) : kind(Kind::kEllipsis) {}
  TensorIndex(const char* text) : kind(Kind::kEllipsis) {
    if (std::string_view(text) != "...") throw Error("the only text that is an index is \"...\"");
  }
  TensorIndex(Tensor tensor) : kind(Kind::kTensor), tensor(std::move(tensor)) {}

  /// How many of the indexed tensor's dimensions it stands for, unless it is an ellipsis.
  int64_t width() const {
    if (kind == Kind::kTensor && tensor.dtype() == kBool) return tensor.dim();
    return kind == Kind::kNone || kind == Kind::kEllipsis ? 0 : 1;
  }

  Kind kind;
  int64_t integer = 0;
  Slice slice{};
  Tensor tensor;
};

/// The view that the plain indices give, and the tensors that then index it.
struct Selection {
  Selection(const Tensor& source, ArrayRef<TensorIndex> indices) : view(source) {
    int64_t unnamed = source.dim();
    for (const TensorIndex& index : indices) unnamed -= index.width();
    if (unnamed < 0) throw Error("too many indices for the tensor");
    size_t whole = 0;
    int64_t dim = 0;
    for (const TensorIndex& index : indices) {
      int64_t passed = 1;
      switch (index.kind) {
        case TensorIndex::Kind::kInteger: view = view.select(dim, index.integer); continue;
        case TensorIndex::Kind::kTensor:
          tensors.resize(tensors.size() + std::exchange(whole, 0));
          tensors.push_back(index.tensor);
          dim += index.width();
          continue;
        case TensorIndex::Kind::kSlice:
          if (index.slice.is_whole()) break;
          view = view.slice(dim, index.slice.start, index.slice.stop, index.slice.step);
          break;
        case TensorIndex::Kind::kNone: view = view.unsqueeze(dim); break;
        case TensorIndex::Kind::kEllipsis: passed = std::exchange(unnamed, 0); break;
      }
      whole += static_cast<size_t>(passed);
      dim += passed;
    }
  }

  Tensor view;
  /// Undefined for a dimension that is taken whole.
  std::vector<Tensor> tensors;
};

}  // namespace indexing

inline Tensor Tensor::index(Indices indices) const {
  const indexing::Selection selection(*this, indices);
  if (!selection.tensors.empty()) {
    return run_operator("aten::index", selection.view, TensorList(selection.tensors));
  }
  return selection.view.is_same(*this) ? run_operator("aten::alias", *this) : selection.view;
}

inline Tensor& Tensor::index_put_(Indices indices, const Tensor& values) const {
  const indexing::Selection selection(*this, indices);
  Tensor source = values;
  while (source.dim() > selection.view.dim() && source.size(0) == 1) source = source[0];
  if (selection.tensors.empty()) {
    selection.view.copy_(source);
  } else {
    run_operator("aten::index_put_", selection.view, TensorList(selection.tensors), source);
  }
  return const_cast<Tensor&>(*this);
}

inline Tensor& Tensor::index_put_(Indices indices, const Scalar& value) const {
  return index_put_(indices, run_operator("aten::new_full", *this, IntArrayRef(), value));
}

inline Tensor Tensor::index(std::initializer_list<indexing::TensorIndex> indices) const {
  return index(Indices(indices));
}
inline Tensor& Tensor::index_put_(std::initializer_list<indexing::TensorIndex> indices,
                                  const Tensor& values) const {
  return index_put_(Indices(indices), values);
}
inline Tensor& Tensor::index_put_(std::initializer_list<indexing::TensorIndex> indices,
                                  const Scalar& value) const {
  return index_put_(Indices(indices), value);
}

}  // namespace rushlight::libtorch
