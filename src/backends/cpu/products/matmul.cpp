#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/products/lane_matmul.h"
#include "backends/cpu/products/linear.h"
#include "backends/cpu/products/narrow_weights.h"
#include "backends/cpu/products/plain_product_loops.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// A matrix, or a batch of them, as a kernel gets it.
struct Matrices {
  Matrices(Ints sizes, Ints strides, Staging staging = {})
      : rows(sizes[sizes.size() - 2]),
        columns(sizes.back()),
        row_stride(strides[sizes.size() - 2]),
        column_stride(strides.back()),
        batch_strides(strides.drop_back(2)),
        staging(staging) {}

  static Matrices of(const Tensor& tensor) { return {tensor.sizes(), tensor.strides()}; }

  /// Dense, in `dtype`. A matrix that the batch repeats is copied once.
  static Matrices row_major(const Tensor& tensor, DType dtype, Region& region) {
    Dims sizes(tensor.sizes());
    for (size_t dim = 0; dim + 2 < sizes.size(); ++dim) {
      if (tensor.strides()[dim] == 0) sizes[dim] = 1;
    }
    Dims strides = contiguous_strides(sizes);
    const Tensor once(tensor.state().storage, tensor.dtype(), sizes, tensor.strides(),
                      tensor.offset());
    const Staging staging = Staging::in(once, strides, dtype, region);
    for (size_t dim = 0; dim + 2 < sizes.size(); ++dim) {
      if (sizes[dim] == 1) strides[dim] = 0;
    }
    return {sizes, strides, staging};
  }

  bool has_dense_rows() const { return column_stride == 1 || columns == 1; }

  int64_t rows;
  int64_t columns;
  int64_t row_stride;
  int64_t column_stride;
  Dims batch_strides;
  Staging staging;
};

/// The products of a batch, whose results lie end to end.
struct Batch {
  Batch(Matrices left_given, Matrices right_given, Ints sizes)
      : left(std::move(left_given)),
        right(std::move(right_given)),
        walk(sizes, {left.batch_strides, right.batch_strides}, true),
        count(element_count(sizes)) {}

  /// Where the left and the right matrix of a product start.
  std::array<int64_t, 2> offsets(int64_t index) const {
    std::array<int64_t, 2> found{};
    if (index >= walk.columns()) {
      const int64_t line = index / walk.columns();
      index %= walk.columns();
      walk.locate(line / walk.rows(), found.data());
      for (size_t i = 0; i < 2; ++i) found[i] += line % walk.rows() * walk.row_stride(i);
    }
    for (size_t i = 0; i < 2; ++i) found[i] += index * walk.column_stride(i);
    return found;
  }
  bool shares_right() const { return offsets(count - 1)[1] == 0; }

  Matrices left;
  Matrices right;
  Walk walk;
  int64_t count;
};

void repack_rows(const WeightForm& form, std::byte* weight, float* packed, bool packs) {
  auto* const rows = reinterpret_cast<std::byte*>(packed);
  const Dims steps{form.variant[0], 1};
  packs ? copy_strided(form.sizes, form.dtype, rows, steps, weight, form.strides)
        : copy_strided(form.sizes, form.dtype, weight, form.strides, rows, steps);
}

/// For a right matrix whose rows are to be dense. A step of a power of two would put a whole column
/// in a few cache sets.
Packer row_packer(const Tensor& right) {
  const auto item = static_cast<int64_t>(item_size(right.dtype()));
  const int64_t columns = right.size(-1);
  const int64_t step = columns < 64 ? columns : round_up(columns, 128 / item) + 64 / item;
  return {
      right,
      {Packing::kPlainRows, {step}, right.dtype(), right.sizes().last(2), right.strides().last(2)},
      checked_mul(right.size(-2), step * item / 4),
      repack_rows};
}

template <typename T>
void multiply_plain(const PlainProduct<T>& product) {
  if constexpr (std::is_same_v<T, float>) {
    kernels().plain_products->of_floats(product);
  } else if constexpr (std::is_same_v<T, double>) {
    kernels().plain_products->of_doubles(product);
  } else {
    kernels().products->integers(product);
  }
}

constexpr int64_t kPlainBlockRows = 48;

class MatmulKernel : public Kernel {
 public:
  /// A packer gives the right matrix, which the batch then shares.
  MatmulKernel(Batch batch, std::optional<Packer> packer, Staging result)
      : batch_(std::move(batch)), packer_(std::move(packer)), result_(result) {
    if (packer_ && packer_->kept != nullptr) held_inputs = 2;
  }

  void run(Addresses operands) const final {
    const Staged left(batch_.left.staging, operands[0]);
    const Staged right(batch_.right.staging, operands[1]);
    const Staged result(result_, operands[2]);
    std::optional<PackedWeights> packed;
    if (packer_) packed.emplace(*packer_, operands[1]);
    multiply_all(
        left.data<std::byte>(),
        packed ? reinterpret_cast<const std::byte*>(packed->data()) : right.data<std::byte>(),
        result.data<std::byte>());
    result.deliver();
  }

 protected:
  ~MatmulKernel() = default;
  virtual void multiply_all(const std::byte* left, const std::byte* right,
                            std::byte* out) const = 0;

  Batch batch_;
  std::optional<Packer> packer_;

 private:
  Staging result_;
};

/// For integers, and for matrices too small to repay packing.
template <typename T>
class PlainMatmul final : public MatmulKernel {
 public:
  using MatmulKernel::MatmulKernel;

 private:
  /// So much work has operands that stay in L1.
  static constexpr int64_t kTogether = 16 << 10;

  void multiply_all(const std::byte* left, const std::byte* right, std::byte* out) const override {
    const int64_t rows = batch_.left.rows;
    const int64_t columns = batch_.right.columns;
    const int64_t blocks = ceil_div(rows, kPlainBlockRows);
    const int64_t work = checked_mul(std::min(rows, kPlainBlockRows) * columns,
                                     (std::is_integral_v<T> ? 8 : 2) * batch_.right.rows) +
                         4 * kElementWork;
    const auto* const lefts = reinterpret_cast<const T*>(left);
    const auto* const rights = reinterpret_cast<const T*>(right);
    parallel_for(batch_.count * blocks, work, [&](int64_t begin, int64_t end) {
      while (begin < end) {
        const int64_t index = blocks == 1 ? begin : begin / blocks;
        const int64_t row = (begin - index * blocks) * kPlainBlockRows;
        const auto [left_offset, right_offset] = batch_.offsets(index);
        // Small matrices go together, as far as they are evenly spaced.
        const int64_t evenly = batch_.walk.columns();
        const int64_t count =
            blocks > 1 ? 1 : std::min({end - begin, evenly - index % evenly, 1 + kTogether / work});
        multiply_plain<T>({lefts + left_offset + row * batch_.left.row_stride,
                           batch_.left.row_stride, batch_.left.column_stride, rights + right_offset,
                           packer_ ? packer_->form.variant[0] : batch_.right.row_stride,
                           as<T>(out) + (index * rows + row) * columns, columns,
                           std::min(kPlainBlockRows, rows - row), batch_.right.rows, columns, count,
                           batch_.walk.column_stride(0), batch_.walk.column_stride(1)});
        begin += count;
      }
    });
  }
};

class PackedMatmul final : public MatmulKernel {
 public:
  PackedMatmul(Batch batch, std::optional<Packer> packer, Staging result,
               const Multiplier& multiplier, bool by_dots)
      : MatmulKernel(std::move(batch), std::move(packer), result),
        multiplier_(multiplier),
        form_(panel_form(multiplier, {1, batch_.right.columns, batch_.right.rows},
                         {0, batch_.right.column_stride, batch_.right.row_stride})),
        own_words_(packer_ || by_dots ? 0 : panel_words(form_)),
        by_dots_(by_dots) {}

 private:
  void multiply_all(const std::byte* left, const std::byte* right, std::byte* out) const override {
    const int64_t rows = batch_.left.rows;
    const int64_t depth = words_of(batch_.right.rows, multiplier_.left);
    const int64_t columns = words_of(batch_.right.columns, multiplier_.sums);
    // A few large matrices are each shared among the threads instead.
    const int64_t work = checked_mul(rows * columns, depth);
    const bool across_batch = work < kParallelWork || batch_.count >= 2 * thread_count();
    parallel_for(batch_.count, across_batch ? work : 0, [&](int64_t begin, int64_t end) {
      const Scratch<float> panels(own_words_);
      for (int64_t index = begin; index < end; ++index) {
        const auto [left_offset, right_offset] = batch_.offsets(index);
        const Rows lines = Rows::matrix(
            reinterpret_cast<const float*>(left + left_offset * item_size(multiplier_.left)), rows,
            words_of(batch_.left.row_stride, multiplier_.left), depth);
        const std::byte* const matrix = right + right_offset * item_size(multiplier_.weights);
        float* const sums = as<float>(out) + index * rows * columns;
        if (by_dots_) {
          dot_products(multiplier_, lines, matrix, batch_.right.column_stride, batch_.right.columns,
                       sums);
          continue;
        }
        if (!packer_) pack(matrix, panels.data());
        multiply({lines,
                  {packer_ ? reinterpret_cast<const float*>(right) : panels.data(), depth, columns,
                   nullptr, &multiplier_},
                  sums,
                  columns});
      }
    });
  }

  void pack(const std::byte* matrix, float* panels) const {
    const Matrices& right = batch_.right;
    if (multiplier_.grain > 1)
      return repack_panels(form_, const_cast<std::byte*>(matrix), panels, true);
    pack_panels(matrix, form_.dtype, right.row_stride, right.column_stride, right.rows,
                right.columns, panels);
  }

  const Multiplier& multiplier_;
  WeightForm form_;
  int64_t own_words_;
  bool by_dots_;
};

/// For one large product whose right matrix changes. Each thread packs a panel and uses it at once,
/// so it never leaves that core's cache. The left matrix is read again for each.
class PanelwiseMatmul final : public MatmulKernel {
 public:
  static bool suits(const Batch& batch, const Multiplier& multiplier) {
    constexpr int64_t kMostLeftWords = 1 << 20;
    return batch.count == 1 && multiplier.grain == 1 &&
           words_of(batch.left.rows * batch.right.rows, multiplier.left) <= kMostLeftWords &&
           words_of(batch.right.columns, multiplier.sums) >= 4 * kernels().panel_width;
  }

  PanelwiseMatmul(Batch batch, Staging result, const Multiplier& multiplier)
      : MatmulKernel(std::move(batch), std::nullopt, result), multiplier_(multiplier) {}

 private:
  void multiply_all(const std::byte* left, const std::byte* right, std::byte* out) const override {
    const Matrices& matrix = batch_.right;
    const int64_t rows = batch_.left.rows;
    const int64_t step = words_of(batch_.left.row_stride, multiplier_.left);
    const int64_t depth = words_of(matrix.rows, multiplier_.left);
    const int64_t words = words_of(1, multiplier_.sums);
    const int64_t width = kernels().panel_width / words;
    const int64_t panels = ceil_div(matrix.columns, width);
    // Rows are shared out too, as far as it takes for the threads to end together.
    constexpr int64_t kTasksPerThread = 32;
    const int threads = threads_for(checked_mul(rows * depth, matrix.columns * words));
    const int64_t height =
        round_up(ceil_div(rows, threads == 1 ? 1 : ceil_div(threads * kTasksPerThread, panels)),
                 2 * kTileRows);
    const int64_t parts = ceil_div(rows, height);
    parallel_for(panels * parts, std::min(rows, height) * depth * kernels().panel_width,
                 [&](int64_t begin, int64_t end) {
                   const Scratch<float> panel(packed_size(depth, kernels().panel_width));
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t column = task / parts * width;
                     const int64_t count = std::min(width, matrix.columns - column);
                     const int64_t row = task % parts * height;
                     if (task == begin || row == 0) {
                       pack_panels(
                           right + column * matrix.column_stride * item_size(multiplier_.weights),
                           multiplier_.weights, matrix.row_stride, matrix.column_stride,
                           matrix.rows, count, panel.data());
                     }
                     multiply_alone({Rows::matrix(reinterpret_cast<const float*>(left) + row * step,
                                                  std::min(height, rows - row), step, depth),
                                     {panel.data(), depth, count * words, nullptr, &multiplier_},
                                     as<float>(out) + (row * matrix.columns + column) * words,
                                     matrix.columns * words});
                   }
                 });
  }

  const Multiplier& multiplier_;
};

bool repays_packing(const Batch& batch, bool is_constant, DType dtype) {
  constexpr int64_t kSmallMatrix = 32 * 32;
  // A longer sum must be taken in blocks, to keep its rounding error low.
  constexpr int64_t kLongestPlainSum = 512;
  const Matrices& right = batch.right;
  const int64_t lanes = dtype == DType::kFloat64 ? kernels().lanes / 2 : kernels().lanes;
  const bool streams_past =
      right.has_dense_rows() && batch.left.rows <= 8 && !is_constant && item_size(dtype) > 2;
  if (right.rows > kLongestPlainSum)
    return dtype != DType::kFloat64 || !streams_past || right.columns == 1;
  if (right.columns < lanes) return right.rows >= 2 * lanes && right.row_stride == 1;
  if (right.rows * right.columns <= kSmallMatrix / 4) return false;
  return !right.has_dense_rows() || (right.rows * right.columns > kSmallMatrix && !streams_past);
}

const Kernel& prepare_packed(const Tensor& left, const Tensor& right, Batch batch, Staging out,
                             Region& region) {
  const bool is_constant = batch.shares_right() && right.storage().is_constant();
  const int64_t depth = batch.right.rows;
  const Ints sizes = left.sizes().drop_back(2);
  if (batch.right.columns == 1 && batch.right.row_stride != 1 && !is_constant)
    batch = Batch(batch.left, Matrices::row_major(right, right.dtype(), region), sizes);
  const bool by_dots = !is_constant && (batch.left.rows <= kFewRows || batch.right.columns == 1) &&
                       suits_dots(right.dtype(), depth, batch.right.row_stride);
  const Multiplier& multiplier = multiplier_for(right.dtype(), by_dots ? 1 : depth);
  if (!batch.left.has_dense_rows() || left.dtype() != multiplier.left ||
      batch.left.row_stride % multiplier.grain != 0) {
    batch = Batch(Matrices::row_major(left, multiplier.left, region), batch.right, sizes);
  }
  if (!is_constant && !by_dots && PanelwiseMatmul::suits(batch, multiplier))
    return region.make<PanelwiseMatmul>(std::move(batch), out, multiplier);
  std::optional<Packer> packer;
  if (batch.shares_right() && !by_dots && batch.right.staging.copy == nullptr) {
    packer = panel_packer(right, panel_form(multiplier, {1, right.size(-1), depth},
                                            {0, right.stride(-1), right.stride(-2)}));
  }
  return region.make<PackedMatmul>(std::move(batch), std::move(packer), out, multiplier, by_dots);
}

Tensor with_sides_swapped(const Tensor& matrices) {
  Dims sizes(matrices.sizes());
  Dims strides(matrices.strides());
  std::swap(sizes.back(), sizes[sizes.size() - 2]);
  std::swap(strides.back(), strides[sizes.size() - 2]);
  return {matrices.state().storage, matrices.dtype(), sizes, strides, matrices.offset()};
}

/// A matrix times a column would fill one lane, so the column is taken as a row, from the left.
const Kernel& prepare_transposed_product(const op::Matmul& matmul, const Tensor& left,
                                         const Tensor& right, const Tensor& result,
                                         Region& region) {
  const Kernel* const swapped =
      &prepare(matmul, {with_sides_swapped(right), with_sides_swapped(left)},
               with_sides_swapped(result), region);
  Kernel& kernel = make_kernel(region, [swapped](Addresses operands) {
    std::byte* const reordered[] = {operands[1], operands[0], operands[2]};
    swapped->run(reordered);
  });
  kernel.held_inputs = swapped->held_inputs >> 1;
  return kernel;
}

/// A product with one constant matrix is a linear layer, which can narrow it.
const Kernel& prepare_as_linear(const op::Matmul& matmul, const Tensor& left, const Tensor& right,
                                const Tensor& result, Region& region) {
  const Tensor weight(right.state().storage, right.dtype(), {right.size(-1), right.size(-2)},
                      {right.stride(-1), right.stride(-2)}, right.offset());
  const Tensor none;
  const Kernel* const linear =
      &prepare(op::Linear{{}, matmul.precision}, {left, weight, none, none, none}, result, region);
  Kernel& kernel = make_kernel(region, [linear](Addresses operands) {
    std::byte* const all[] = {operands[0], operands[1], nullptr, nullptr, nullptr, operands[2]};
    linear->run(all);
  });
  kernel.held_inputs = linear->held_inputs;
  return kernel;
}

}  // namespace

const Kernel& prepare(const op::Matmul& matmul, Operands inputs, const Tensor& result,
                      Region& region) {
  const Tensor& left = inputs[0];
  const Tensor& right = inputs[1];
  if (left.numel() == 0) {
    return make_kernel(region,
                       [bytes = result.numel() * item_size(result.dtype())](Addresses operands) {
                         std::fill_n(operands[2], bytes, std::byte{0});
                       });
  }
  if (const Kernel* in_lanes = prepare_lane_matmul(left, right, result, region)) return *in_lanes;
  if (right.size(-1) == 1 && left.size(-2) >= kernels().lanes &&
      (left.stride(-2) == 1 ||
       (is_floating(left.dtype()) && left.size(-1) >= 2 * kernels().lanes)) &&
      !right.storage().is_constant())
    return prepare_transposed_product(matmul, left, right, result, region);
  const DType type = compute_dtype(result.dtype());
  RL_CHECK(is_floating(type) || is_integer(type), "{} matrices cannot be multiplied",
           to_string(result.dtype()));
  const bool widens = type != result.dtype();
  const auto dense = [&](const Tensor& tensor) {
    return Matrices::row_major(tensor, type, region);
  };
  const Ints sizes = result.sizes().drop_back(2);
  Batch batch(Matrices::of(left), Matrices::of(right), sizes);
  const Staging out = Staging::out(result, result.strides(), type, region);
  const bool is_constant = batch.shares_right() && right.storage().is_constant();
  if (is_constant &&
      narrow_multiplier_for(matmul.precision, right.dtype(), right.size(-1) * right.size(-2),
                            batch.count * left.size(-2)) != nullptr)
    return prepare_as_linear(matmul, left, right, result, region);
  if (is_floating(type) && repays_packing(batch, is_constant, right.dtype()))
    return prepare_packed(left, right, std::move(batch), out, region);
  if (widens) batch = Batch(dense(left), dense(right), sizes);
  const bool is_shared = !widens && batch.shares_right();
  std::optional<Packer> packer;
  const bool is_long = right.size(-1) >= 64 && (is_constant || left.size(-2) > kPlainBlockRows);
  if (is_shared && (is_long || !batch.right.has_dense_rows())) {
    packer = row_packer(right);
  } else if (!batch.right.has_dense_rows()) {
    batch = Batch(batch.left, dense(right), sizes);
  }
  if (type == DType::kFloat32)
    return region.make<PlainMatmul<float>>(std::move(batch), std::move(packer), out);
  if (type == DType::kFloat64)
    return region.make<PlainMatmul<double>>(std::move(batch), std::move(packer), out);
  return region.make<PlainMatmul<uint64_t>>(std::move(batch), std::move(packer), out);
}

}  // namespace rl::cpu
