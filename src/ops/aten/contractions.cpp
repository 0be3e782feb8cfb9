#include <algorithm>

#include "base/text.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/families.h"
#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

// Products over chosen dimensions.
namespace rl::ops {
namespace {

Dims sizes_at(const Tensor& tensor, Ints dims) {
  Dims sizes;
  for (const int64_t dim : dims) sizes.push_back(tensor.size(dim));
  return sizes;
}

Dims joined(Span<Ints> lists) {
  Dims all;
  for (const Ints list : lists) all.append(list);
  return all;
}

/// `tensor` with each group of dimensions merged into one. Those in no group have size 1.
Tensor grouped(const Tensor& tensor, Span<Ints> groups, Ints unused = {}) {
  Dims sizes;
  for (const Ints group : groups) sizes.push_back(element_count(sizes_at(tensor, group)));
  return reshape(permute(tensor, joined({joined(groups), unused})), sizes);
}

Tensor sum_keeping(const Tensor& tensor, Ints dims) {
  return dims.empty() ? tensor : sum(tensor, dims, true, tensor.dtype());
}

Tensor tensordot(const Tensor& self, const Tensor& other, Ints left_dims, Ints right_dims) {
  RL_CHECK(left_dims.size() == right_dims.size(),
           "tensordot needs two lists of one length, but got {} and {}", to_string(left_dims),
           to_string(right_dims));
  const auto free_dims = [](const Tensor& tensor, Ints contracted) {
    const uint64_t mask = dim_mask(contracted, tensor.dim());
    Dims dims;
    for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
      if ((mask >> dim & 1) == 0) dims.push_back(dim);
    }
    return dims;
  };
  const Dims rows = free_dims(self, left_dims);
  const Dims columns = free_dims(other, right_dims);
  Tensor left = self;
  Tensor right = other;
  for (size_t i = 0; i < left_dims.size(); ++i) {
    const int64_t a = left.size(left_dims[i]);
    const int64_t b = right.size(right_dims[i]);
    RL_CHECK(a == b || a == 1 || b == 1,
             "contracted dimensions must match, but have sizes {} and {}", a, b);
    if (a != 1 && b == 1) left = sum_keeping(left, {left_dims[i]});
    if (a == 1 && b != 1) right = sum_keeping(right, {right_dims[i]});
  }
  return view(matmul(grouped(left, {rows, left_dims}), grouped(right, {right_dims, columns})),
              joined({sizes_at(left, rows), sizes_at(right, columns)}));
}

/// The product of two broadcastable tensors of one rank, summed over `summed`, which keep size 1.
Tensor contract(const Tensor& left, const Tensor& right, Ints summed) {
  if (summed.empty()) return mul(left, right);
  Dims batch;
  Dims rows;
  Dims columns;
  for (int64_t dim = 0; dim < left.dim(); ++dim) {
    if (std::find(summed.begin(), summed.end(), dim) != summed.end()) continue;
    (left.size(dim) == 1 ? columns : right.size(dim) == 1 ? rows : batch).push_back(dim);
  }
  // The other way round, the product needs no reordering.
  const bool swaps = !rows.empty() && !columns.empty() && columns.back() < rows.front();
  const Tensor& first = swaps ? right : left;
  const Tensor& second = swaps ? left : right;
  if (swaps) std::swap(rows, columns);
  const Tensor product = matmul(grouped(first, {batch, rows, summed}, columns),
                                grouped(second, {batch, summed, columns}, rows));
  const Dims order = joined({batch, rows, summed, columns});
  Dims inverse(order.size());
  for (size_t i = 0; i < order.size(); ++i) inverse[order[i]] = static_cast<int64_t>(i);
  return permute(view(product, joined({sizes_at(first, batch), sizes_at(first, rows),
                                       Dims(summed.size(), 1), sizes_at(second, columns)})),
                 inverse);
}

/// The labels of an equation. A letter is itself, and the dimensions under an ellipsis are -1, -2
/// and so on from the right.
class Equation {
 public:
  Equation(std::string_view text, Span<Tensor> operands) : text_(text) {
    const size_t arrow = text.find("->");
    std::string_view rest = text.substr(0, arrow);
    RL_CHECK(static_cast<size_t>(std::count(rest.begin(), rest.end(), ',')) + 1 == operands.size(),
             "einsum '{}' does not have {} operands", text, operands.size());
    for (const Tensor& operand : operands) {
      const std::string_view term = rest.substr(0, rest.find(','));
      rest.remove_prefix(std::min(term.size() + 1, rest.size()));
      const int64_t spare = operand.dim() - std::count_if(term.begin(), term.end(), is_letter);
      inputs.push_back(read(term, spare));
      RL_CHECK(inputs.back().size() == operand.sizes().size(),
               "the subscripts '{}' do not match the dimensions of {}", term, describe(operand));
      broadcast_rank_ = std::max(broadcast_rank_, spare);
    }
    const Dims used = all_inputs();
    order = arrow == std::string_view::npos ? implicit_output(used)
                                            : read(text.substr(arrow + 2), broadcast_rank_);
    result_rank = static_cast<int64_t>(order.size());
    for (const int64_t label : order) {
      RL_CHECK(std::count(order.begin(), order.end(), label) == 1 && contains(used, label),
               "each output subscript of einsum '{}' must come once, and from an operand", text);
    }
    for (int64_t label = -broadcast_rank_; label <= 'z'; ++label) {
      if (contains(used, label) && !contains(order, label)) order.push_back(label);
    }
  }

  /// Operand `i` with a dimension for each label of `order`.
  Tensor align(size_t i, const Tensor& given) const {
    const Tensor operand = prims::without_repeats(given);
    Dims sizes(order.size(), 1);
    Dims strides(order.size(), 0);
    for (int64_t dim = 0; dim < operand.dim(); ++dim) {
      const int64_t label = inputs[i][dim];
      const size_t place = std::find(order.begin(), order.end(), label) - order.begin();
      // A repeated label walks the diagonal.
      RL_CHECK(!contains(Ints(inputs[i]).first(dim), label) || sizes[place] == operand.size(dim),
               "a repeated subscript of einsum '{}' has two sizes in {}", text_, describe(operand));
      sizes[place] = operand.size(dim);
      if (sizes[place] > 1 && operand.numel() > 0) strides[place] += operand.stride(dim);
    }
    return prims::view(operand, sizes, strides, operand.offset());
  }

  SmallVector<Dims, 4> inputs;
  /// The result's labels, then those that are summed.
  Dims order;
  int64_t result_rank = 0;

 private:
  static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
  static bool contains(Ints labels, int64_t label) {
    return std::find(labels.begin(), labels.end(), label) != labels.end();
  }

  Dims all_inputs() const {
    Dims all;
    for (const Dims& labels : inputs) all.append(labels);
    return all;
  }

  Dims read(std::string_view term, int64_t ellipsis_rank) const {
    Dims labels;
    bool has_ellipsis = false;
    for (size_t i = 0; i < term.size(); ++i) {
      if (is_letter(term[i])) {
        labels.push_back(term[i]);
      } else if (term[i] != ' ') {
        RL_CHECK(term.substr(i, 3) == "..." && !std::exchange(has_ellipsis, true),
                 "the subscripts of einsum '{}' must be letters and one ellipsis", text_);
        for (int64_t label = -ellipsis_rank; label < 0; ++label) labels.push_back(label);
        i += 2;
      }
    }
    return labels;
  }

  Dims implicit_output(Ints used) const {
    Dims labels = read("...", broadcast_rank_);
    for (int64_t label = 'A'; label <= 'z'; ++label) {
      if (std::count(used.begin(), used.end(), label) == 1) labels.push_back(label);
    }
    return labels;
  }

  std::string_view text_;
  int64_t broadcast_rank_ = 0;
};

/// Joins two operands, summing each dimension from `first_summed` on that `others` do not need.
Tensor join(const Tensor& left, const Tensor& right, Span<Tensor> others, int64_t first_summed) {
  broadcast_sizes(left.sizes(), right.sizes());
  Dims shared;
  Dims left_only;
  Dims right_only;
  for (int64_t dim = first_summed; dim < left.dim(); ++dim) {
    const auto has_dim = [dim](const Tensor& tensor) { return tensor.size(dim) != 1; };
    if (std::any_of(others.begin(), others.end(), has_dim)) continue;
    if (has_dim(left)) (has_dim(right) ? shared : left_only).push_back(dim);
    if (has_dim(right) && !has_dim(left)) right_only.push_back(dim);
  }
  // A sum of narrow integers is an int64, and so is any product with it.
  const Tensor first = left_only.empty() ? left : sum(left, left_only, true);
  const Tensor second = right_only.empty() ? right : sum(right, right_only, true);
  if (left.dtype() != right.dtype()) return contract(first, second, shared);
  const DType dtype = left_only.empty() ? second.dtype() : first.dtype();
  return contract(prims::convert_element_type(first, dtype),
                  prims::convert_element_type(second, dtype), shared);
}

/// Each pair in `path` names two operands to join, whose product goes to the end of the list.
Tensor einsum(std::string_view text, Span<Tensor> tensors, std::optional<Ints> path) {
  const Equation equation(text, tensors);
  RL_CHECK(!path || tensors.size() == 1 || path->size() == 2 * (tensors.size() - 1),
           "the path of einsum does not join {} operands", tensors.size());
  Tensors operands;
  for (size_t i = 0; i < tensors.size(); ++i) operands.push_back(equation.align(i, tensors[i]));
  for (size_t step = 0; operands.size() > 1; step += 2) {
    const int64_t i = path ? std::min((*path)[step], (*path)[step + 1]) : 0;
    const int64_t j = path ? std::max((*path)[step], (*path)[step + 1]) : 1;
    RL_CHECK(i >= 0 && i < j && j < static_cast<int64_t>(operands.size()),
             "the path of einsum cannot join operands {} and {}", i, j);
    const Tensor left = operands[i];
    const Tensor right = operands[j];
    operands.erase_at(j);
    operands.erase_at(i);
    Tensor product = join(left, right, operands, equation.result_rank);
    operands.insert_at(path ? operands.size() : 0, std::move(product));
  }
  Dims summed;
  for (int64_t dim = equation.result_rank; dim < operands[0].dim(); ++dim) summed.push_back(dim);
  if (tensors.size() == 1 && !summed.empty()) return sum(operands[0], summed);
  return squeeze_dims(operands[0], summed);
}

Tensor inner(const Tensor& self, const Tensor& other) {
  if (self.dim() == 0 || other.dim() == 0) return mul(self, other);
  RL_CHECK(self.size(-1) == other.size(-1), "inner needs equal last sizes, but got {} and {}",
           describe(self), describe(other));
  return tensordot(self, other, {-1}, {-1});
}

Tensor kron(const Tensor& self, const Tensor& other) {
  Dims outer;
  Dims nested;
  Dims sizes;
  for (int64_t back = std::max(self.dim(), other.dim()); back > 0; --back) {
    const int64_t blocks = back <= self.dim() ? self.size(-back) : 1;
    const int64_t each = back <= other.dim() ? other.size(-back) : 1;
    outer.append({blocks, 1});
    nested.append({1, each});
    sizes.push_back(element_count({blocks, each}));
  }
  return reshape(mul(view(self, outer), view(other, nested)), sizes);
}

Tensor linalg_cross(const Tensor& self, const Tensor& other, int64_t dim) {
  RL_CHECK(
      self.dim() == other.dim() && self.size(dim) == 3 && other.size(dim) == 3 &&
          self.dtype() == other.dtype(),
      "a cross product needs one rank, one dtype and size 3 in dimension {}, but got {} and {}",
      dim, describe(self), describe(other));
  Tensors parts;
  for (int64_t axis = 0; axis < 3; ++axis) {
    const auto part = [&](const Tensor& t, int64_t ahead) {
      return narrow(t, dim, (axis + ahead) % 3, 1);
    };
    parts.push_back(pointwise(
        Promotion::kCommon, [](Term a, Term b, Term c, Term d) { return a * b - c * d; },
        part(self, 1), part(other, 2), part(self, 2), part(other, 1)));
  }
  return prims::contiguous(cat(parts, dim));
}

Tensor cross(const Tensor& self, const Tensor& other, std::optional<int64_t> dim) {
  const Ints sizes = self.sizes();
  const int64_t first_of_three = std::find(sizes.begin(), sizes.end(), 3) - sizes.begin();
  RL_CHECK(dim || first_of_three < self.dim(), "{} has no dimension of size 3", describe(self));
  return linalg_cross(self, other, dim.value_or(first_of_three));
}

}  // namespace

void declare_contractions(Registry& registry) {
  registry.add(
      "aten::einsum(str equation, Tensor(a -> *)[] tensors, *, int[]? path=None) -> Tensor(a|b)",
      einsum);
  registry.add(
      "aten::tensordot(Tensor self, Tensor other, int[] dims_self, int[] dims_other) -> Tensor",
      tensordot, kOut);
  registry.add("aten::inner(Tensor self, Tensor other) -> Tensor", inner, kOut);
  registry.add("aten::kron(Tensor self, Tensor other) -> Tensor", kron, kOut | kSparesInputs);
  registry.add("aten::cross(Tensor self, Tensor other, int? dim=None) -> Tensor", cross,
               kKeepsRank | kOut);
  registry.add("aten::linalg_cross(Tensor self, Tensor other, *, int dim=-1) -> Tensor",
               linalg_cross, kKeepsRank | kOut);
}

}  // namespace rl::ops
