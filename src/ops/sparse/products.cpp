// Matrix products with a sparse operand.
#include <algorithm>
#include <limits>

#include "base/checked.h"
#include "base/pacer.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/factories.h"
#include "ops/aten/indexing.h"
#include "ops/aten/matmul.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/sparse/conversions.h"
#include "ops/sparse/families.h"
#include "ops/sparse/segments.h"
#include "prims/autograd/tape.h"

namespace rl::ops::sparse {
namespace {

/// For each entry, the dot product of its row of `left` and its column's row of `right`.
Tensor sampled_dots(const Pattern& pattern, const Tensor& left, const Tensor& right) {
  const Tensor terms = mul(rows_at(left, pattern.row(0)), rows_at(right, pattern.row(1)));
  return sum(terms, {1}, false, terms.dtype());
}

Tensor with_adjacent_columns(const Tensor& matrix) {
  return matrix.stride(1) == 1 ? matrix : nn::finished(matrix, matrix.dtype());
}

Tensor times_dense(const Entries& matrix, int64_t dim, const Tensor& dense);

prims::Derivative product_derivative(const Entries& matrix, int64_t dim, const Tensor& dense) {
  const auto rule = [pattern = matrix.pattern, dim](const Tensor& gradient, size_t input,
                                                    Span<Tensor> saved) {
    if (input == 1) return times_dense({pattern, saved[0]}, 1 - dim, gradient);
    return dim == 0 ? sampled_dots(*pattern, gradient, saved[1])
                    : sampled_dots(*pattern, saved[1], gradient);
  };
  return {rule,
          {prims::requires_grad(dense) ? matrix.values : Tensor(),
           prims::requires_grad(matrix.values) ? dense : Tensor()}};
}

/// The matrix times `dense`, or with a `dim` of 1 its transpose.
Tensor times_dense(const Entries& matrix, int64_t dim, const Tensor& dense) {
  const Pattern& pattern = *matrix.pattern;
  const Tensor table = with_adjacent_columns(dense);
  if (!has_row_kernel(table, matrix.values, matrix.indices(0))) {
    const Tensor terms =
        mul(nn::widened(rows_at(table, pattern.row(1 - dim))), unsqueeze(matrix.values, 1));
    const Tensor sums = new_zeros(terms, {pattern.extents[dim], dense.size(1)});
    return prims::convert_element_type(index_add_(sums, 0, matrix.indices(dim), terms),
                                       dense.dtype());
  }
  const Lines& lines = lines_of(pattern, dim);
  const Tensor values = prims::detached(matrix.values);
  Tensor product =
      row_sums(table, placed_beside(lines.offsets, table), placed_beside(lines.others, table),
               lines.order.defined() ? rows_at(values, lines.order) : values);
  if (!prims::needs_history({matrix.values, dense})) return product;
  return prims::with_derivative(product, {matrix.values, dense},
                                product_derivative(matrix, dim, dense));
}

/// The pairs of entries that meet in a product of two patterns, and the entry that each goes to.
struct Meetings {
  Meetings(const Pattern& left, const Pattern& right)
      : marks(addressable(right.extents[1] / 64 + 1)) {
    const Lines& left_lines = lines_of(left, 0);
    const Lines& right_lines = lines_of(right, 0);
    const Ints left_offsets = ints_of(left_lines.offsets);
    const Ints right_offsets = ints_of(right_lines.offsets);
    const Ints middles = ints_of(left_lines.others);
    const Ints ends = ints_of(right_lines.others);
    int64_t count = 0;
    for (const int64_t middle : middles)
      count = checked_add(count, right_offsets[middle + 1] - right_offsets[middle]);
    for (Tensor* each : {&in_left, &in_right, &slots}) *each = new_positions({count});
    auto* next_left = in_left.data<int64_t>();
    auto* next_right = in_right.data<int64_t>();
    auto* next_slot = slots.data<int64_t>();
    Positions slot_of_column(addressable(right.extents[1]));
    rows.reserve(addressable(count));
    columns.reserve(addressable(count));
    Pacer pacer;
    for (int64_t row = 0; row < left.extents[0]; ++row) {
      int64_t* const first_slot = next_slot;
      for (int64_t i = left_offsets[row]; i < left_offsets[row + 1]; ++i) {
        for (int64_t j = right_offsets[middles[i]]; j < right_offsets[middles[i] + 1]; ++j) {
          *next_left++ = i;
          *next_right++ = j;
          *next_slot++ = ends[j];
        }
      }
      pacer.count(1 + next_slot - first_slot);
      add_row(row, {first_slot, next_slot}, slot_of_column);
    }
  }

  /// Turns the columns that a row reaches into the numbers of its entries.
  void add_row(int64_t row, std::span<int64_t> reached, Positions& slot_of_column) {
    const int64_t first = std::ssize(columns);
    if (marks.size() <= 4 * reached.size()) {
      add_marked(reached);
    } else {
      columns.insert(columns.end(), reached.begin(), reached.end());
      std::sort(columns.begin() + first, columns.end());
      columns.erase(std::unique(columns.begin() + first, columns.end()), columns.end());
    }
    for (int64_t slot = first; slot < std::ssize(columns); ++slot)
      slot_of_column[columns[slot]] = slot;
    for (int64_t& each : reached) each = slot_of_column[each];
    rows.resize(columns.size(), row);
  }

  /// Sorts by way of a bit for each column.
  void add_marked(std::span<int64_t> reached) {
    for (const uint64_t column : reached) marks[column / 64] |= uint64_t{1} << column % 64;
    for (int64_t word = 0; word < std::ssize(marks); ++word) {
      for (uint64_t& bits = marks[word]; bits != 0; bits &= bits - 1)
        columns.push_back(64 * word + std::countr_zero(bits));
    }
  }

  PooledVector<uint64_t> marks;
  /// These two count the entries row by row.
  Tensor in_left;
  Tensor in_right;
  Tensor slots;
  Positions rows;
  Positions columns;
};

Tensor values_by_rows(const Entries& matrix) {
  const Tensor& order = lines_of(*matrix.pattern, 0).order;
  return order.defined() ? rows_at(matrix.values, order) : matrix.values;
}

Tensor times_sparse(const Entries& left, const Entries& right) {
  const Meetings meetings(*left.pattern, *right.pattern);
  const Tensor terms = mul(rows_at(values_by_rows(left), meetings.in_left),
                           rows_at(values_by_rows(right), meetings.in_right));
  const Pattern::Form form{left.pattern->is_compressed() ? SparseLayout::kCsr : SparseLayout::kCoo,
                           true, left.pattern->form.index_dtype};
  return prims::sparse_from(
      *make_pattern(form, {left.pattern->extents[0], right.pattern->extents[1]},
                    {meetings.rows, meetings.columns}),
      summed_into(terms, meetings.slots, std::ssize(meetings.rows)));
}

void check_factors(const Tensor& left, const Tensor& right, int64_t rank) {
  const auto is_fit = [&](const Tensor& factor) {
    return factor.dim() == rank && (!is_sparse(factor) || pattern_of(factor).rank() == rank);
  };
  RL_CHECK(is_fit(left) && is_fit(right) && left.size(-1) == right.size(-2) &&
               left.sizes().drop_back(2) == right.sizes().drop_back(2) &&
               left.dtype() == right.dtype(),
           "{} and {} cannot be multiplied", describe(left), describe(right));
}

/// A dense matrix times a sparse one is laid out by columns, unless `by_rows`.
Tensor product(const Tensor& left, const Tensor& right, bool by_rows) {
  check_factors(left, right, 2);
  if (!is_sparse(right))
    return is_sparse(left) ? times_dense(Entries(left), 0, right) : matmul(left, right);
  if (is_sparse(left)) return times_sparse(Entries(left), Entries(right));
  const Tensor result = transpose(times_dense(Entries(right), 1, transpose(left, 0, 1)), 0, 1);
  return by_rows ? prims::contiguous(result) : result;
}

Tensor masked_product(const Tensor& left, const Tensor& right) {
  return product(left, right, false);
}

/// Outside torch.sparse, PyTorch gives a sparse factor a gradient at every element.
Tensor without_own_gradient(const Tensor& factor) {
  if (!is_sparse(factor) || !prims::needs_history({factor}) ||
      !prims::history_of(factor)->is_leaf())
    return factor;
  return prims::with_derivative(
      factor, {factor},
      prims::Derivative::missing("mm for a sparse factor, unlike that of torch.sparse.mm,"));
}

Tensor plain_product(const Tensor& left, const Tensor& right) {
  return product(without_own_gradient(left), without_own_gradient(right),
                 is_sparse(right) && pattern_of(right).is_compressed());
}

Tensor matmul_sparse(const Tensor& left, const Tensor& right) {
  if (!is_sparse(right) && right.dim() == 1)
    return squeeze(plain_product(left, unsqueeze(right, 1)), 1);
  if (is_sparse(left) || left.dim() == 2 || left.dim() == 0) return plain_product(left, right);
  Dims sizes(left.sizes().drop_back(1));
  const Tensor rows = plain_product(reshape(left, {element_count(sizes), left.size(-1)}), right);
  sizes.push_back(rows.size(1));
  return view(rows, sizes);
}

/// `beta * term + alpha * result`, where a `beta` of zero leaves out even NaN.
Tensor with_term(const Tensor& result, const Tensor& term, const Scalar& beta,
                 const Scalar& alpha) {
  check_not_sparse(term, "the first argument of addmm");
  check_not_sparse(result, "addmm, for both factors,");
  RL_CHECK(term.dtype() == result.dtype() && is_broadcastable_to(term.sizes(), result.sizes()),
           "{} cannot be added to the product {}", describe(term), describe(result));
  const Tensor scaled = is_one(alpha) ? result : mul(result, alpha);
  return nn::finished(beta.to_bool() ? add(scaled, term, beta) : scaled, result.dtype());
}

template <Tensor (*kProduct)(const Tensor&, const Tensor&)>
Tensor add_product(const Tensor& term, const Tensor& left, const Tensor& right, const Scalar& beta,
                   const Scalar& alpha) {
  return with_term(kProduct(left, right), term, beta, alpha);
}

Tensor linear_sparse(const Tensor& input, const Tensor& weight, const OptionalTensor& bias) {
  const Tensor result =
      matmul_sparse(input, find_operator("aten::t").call({weight})[0].as_tensor());
  return bias.defined() ? with_term(result, bias, 1, 1) : result;
}

/// As one product with a block for each matrix along the diagonal.
Tensor bmm_sparse(const Tensor& left, const Tensor& right) {
  check_layout(left, SparseLayout::kCoo, "bmm");
  check_not_sparse(right, "the second argument of bmm");
  check_factors(left, right, 3);
  const Entries entries(without_own_gradient(left));
  const Pattern& pattern = *entries.pattern;
  Positions places[2];
  Dims extents;
  for (const int64_t dim : {1, 2}) {
    extents.push_back(checked_mul(left.size(0), left.size(dim)));
    for (int64_t entry = 0; entry < pattern.count(); ++entry)
      places[dim - 1].push_back(pattern.along(0)[entry] * left.size(dim) +
                                pattern.along(dim)[entry]);
  }
  const Entries blocks(make_pattern({}, extents, {places[0], places[1]}), entries.values);
  return view(times_dense(blocks, 0, flatten(right, 0, 1)),
              {left.size(0), left.size(1), right.size(2)});
}

Tensor reduced_product(const Tensor& left, const Tensor& right, std::string_view reduction) {
  check_layout(left, SparseLayout::kCsr, "torch.sparse.mm with reduce");
  check_not_sparse(right, "the second argument of torch.sparse.mm with reduce");
  check_factors(left, right, 2);
  check_floating(right, "torch.sparse.mm with reduce");
  const Entries matrix(left);
  const int64_t rows = left.size(0);
  if (reduction == "sum") return times_dense(matrix, 0, right);
  const Tensor offsets = placed_beside(lines_of(*matrix.pattern, 0).offsets, right);
  const Tensor counts = unsqueeze(sub(narrow(offsets, 0, 1, rows), narrow(offsets, 0, 0, rows)), 1);
  if (reduction == "mean") return div(times_dense(matrix, 0, right), maximum(counts, 1));
  const bool is_max = reduction == "amax" || reduction == "max";
  RL_CHECK(is_max || reduction == "amin" || reduction == "min",
           "reduce must be sum, mean, amax or amin, but got '{}'", reduction);
  const Tensor terms = mul(rows_at(right, matrix.pattern->row(1)), unsqueeze(matrix.values, 1));
  const double start = (is_max ? -1 : 1) * std::numeric_limits<double>::infinity();
  const Tensor index = unsqueeze(matrix.indices(0), 1);
  Tensor extremes =
      extremes_along(prims::full({rows, right.size(1)}, start, right.dtype(), right.device()), 0,
                     index, terms, is_max ? prims::Combine::kMax : prims::Combine::kMin);
  if (prims::needs_history({terms}))
    extremes = traced_to(extremes, terms, 0, first_positions(extremes, 0, index, terms, true));
  return where(gt(counts, 0), extremes, 0);
}

Tensor sampled_addmm(const Tensor& self, const Tensor& left, const Tensor& right,
                     const Scalar& beta, const Scalar& alpha) {
  check_layout(self, SparseLayout::kCsr, "sampled_addmm");
  for (const Tensor& factor : {left, right}) check_not_sparse(factor, "a factor of sampled_addmm");
  check_factors(left, right, 2);
  RL_CHECK(self.sizes() == Ints({left.size(0), right.size(1)}),
           "the product of {} and {} cannot be sampled by {}", describe(left), describe(right),
           describe(self));
  const Entries entries(self);
  const Tensor dots = sampled_dots(*entries.pattern, with_adjacent_columns(left),
                                   with_adjacent_columns(transpose(right, 0, 1)));
  return prims::sparse_from(*with_long_indices(*entries.pattern),
                            with_term(dots, entries.values, beta, alpha));
}

/// The rows of the product that have an entry, as a tensor with one sparse dimension.
Tensor hybrid_product(const Tensor& left, const Tensor& right) {
  check_layout(left, SparseLayout::kCoo, "hspmm");
  check_not_sparse(right, "the second argument of hspmm");
  check_factors(left, right, 2);
  const Entries matrix(left);
  const KeyGroups groups(matrix.pattern->along(0));
  const PatternRef packed = make_pattern({}, {std::ssize(groups.firsts), left.size(1)},
                                         {ints_of(groups.slots), matrix.pattern->along(1)});
  const PatternRef firsts = subset(*matrix.pattern, groups.firsts, {});
  return prims::sparse_from(*make_pattern({}, {left.size(0)}, {firsts->along(0)}),
                            times_dense({packed, matrix.values}, 0, right));
}

/// The same, with an entry for each element.
Tensor entrywise_product(const Tensor& left, const Tensor& right) {
  const Entries rows(hybrid_product(left, right));
  const int64_t width = right.size(1);
  const Dims extents{left.size(0), width};
  element_count(extents);
  Positions keys;
  for (const int64_t row : rows.pattern->along(0)) {
    for (int64_t column = 0; column < width; ++column) keys.push_back(row * width + column);
  }
  return prims::sparse_from(*pattern_from_keys({}, extents, std::move(keys)), flatten(rows.values));
}

Tensor add_entrywise_product(const Tensor& self, const Tensor& left, const Tensor& right,
                             const Scalar& beta, const Scalar& alpha) {
  check_layout(self, SparseLayout::kCoo, "sspaddmm");
  const Entries term(self);
  return find_operator("aten::add.Tensor")
      .call({term.with_values(mul(term.values, beta)), entrywise_product(left, right), alpha})[0]
      .as_tensor();
}

}  // namespace

void declare_products(Registry& operators) {
  operators.add("aten::_sparse_mm(Tensor sparse, Tensor dense) -> Tensor", masked_product,
                kTakesSparse);
  operators.add("aten::_sparse_mm.reduce(Tensor sparse, Tensor dense, str reduce) -> Tensor",
                reduced_product, kTakesSparse);
  operators.add("aten::_sparse_sparse_matmul(Tensor self, Tensor other) -> Tensor", masked_product,
                kTakesSparse);
  constexpr std::string_view kAdding =
      "aten::{0}(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> "
      "Tensor";
  operators.add(kAdding, {"_sparse_addmm"}, add_product<masked_product>, kTakesSparse);
  operators.add(kAdding, {"sparse_sampled_addmm"}, sampled_addmm, kTakesSparse);
  operators.add(kAdding, {"sspaddmm"}, add_entrywise_product, kTakesSparse);
  operators.add("aten::hspmm(Tensor mat1, Tensor mat2) -> Tensor", hybrid_product, kTakesSparse);
  operators.add("aten::smm(Tensor self, Tensor mat2) -> Tensor", entrywise_product, kTakesSparse);
}

void add_product_forms(Registry& forms) {
  forms.add("aten::mm", plain_product);
  for (const std::string_view name : {"aten::matmul", "aten::linalg_matmul", "aten::mv"})
    forms.add(name, matmul_sparse);
  forms.add("aten::addmm", add_product<plain_product>);
  forms.add("aten::addmv", add_product<matmul_sparse>);
  forms.add("aten::linear", linear_sparse);
  forms.add("aten::bmm", bmm_sparse);
}

}  // namespace rl::ops::sparse
