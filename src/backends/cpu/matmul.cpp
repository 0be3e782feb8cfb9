#include "backends/cpu/matmul.h"

#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/plain_product_loops.h"
#include "backends/cpu/walk.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Up to this many rows, a matrix that changes is read where it lies instead of being packed.
constexpr int64_t kFewRows = 3;

/// out[row, i] = the dot product of row `row` of `left` and row i of `right`.
void dot_products(const Rows& left, const float* right, int64_t stride, int64_t count, float* out) {
  constexpr int64_t kBand = 64;
  const int64_t depth = left.segment_length;
  parallel_for(ceil_div(count, kBand), kBand * kTileRows * depth, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin * kBand; first < std::min(count, end * kBand); first += kBand) {
      for (int64_t row = 0; row < left.count; ++row) {
        kernels().dots(left.data + row * left.step, right + first * stride, stride,
                       std::min(kBand, count - first), depth, out + row * count + first);
      }
    }
  });
}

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
  const Dims steps{form.variant, 1};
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
      {Packing::kPlainRows, step, right.dtype(), right.sizes().last(2), right.strides().last(2)},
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
    for (int64_t line = 0; line < product.count * product.rows; ++line) {
      const int64_t matrix = line / product.rows;
      const T* a = product.left + matrix * product.left_matrix_step +
                   line % product.rows * product.left_row_step;
      const T* b = product.right + matrix * product.right_matrix_step;
      T* const out = product.out + line * product.out_step;
      std::fill_n(out, product.columns, T(0));
      for (int64_t k = 0; k < product.depth;
           ++k, a += product.left_depth_step, b += product.right_step) {
        const T factor = *a;
        for (int64_t c = 0; c < product.columns; ++c) out[c] += factor * b[c];
      }
    }
  }
}

constexpr int64_t kPlainBlockRows = 48;

/// For float64, for integers, and for float32 matrices too small to repay packing.
template <typename T>
class PlainMatmul final : public Kernel {
 public:
  /// A packer gives the right matrix, which the batch then shares.
  PlainMatmul(Batch batch, std::optional<Packer> packer, Staging result)
      : batch_(std::move(batch)), packer_(std::move(packer)), result_(result) {
    if (packer_ && packer_->kept != nullptr) held_inputs = 2;
  }

  void run(Addresses operands) const override {
    const Staged left(batch_.left.staging, operands[0]);
    const Staged right(batch_.right.staging, operands[1]);
    const Staged result(result_, operands[2]);
    std::optional<PackedWeights> packed;
    if (packer_) packed.emplace(*packer_, operands[1]);
    const int64_t rows = batch_.left.rows;
    const int64_t columns = batch_.right.columns;
    const int64_t blocks = ceil_div(rows, kPlainBlockRows);
    const int64_t work = checked_mul(std::min(rows, kPlainBlockRows) * columns,
                                     (std::is_integral_v<T> ? 8 : 2) * batch_.right.rows) +
                         4 * kElementWork;
    const T* const rights = packed ? reinterpret_cast<const T*>(packed->data()) : right.data<T>();
    parallel_for(batch_.count * blocks, work, [&](int64_t begin, int64_t end) {
      while (begin < end) {
        const int64_t index = blocks == 1 ? begin : begin / blocks;
        const int64_t row = (begin - index * blocks) * kPlainBlockRows;
        const auto [left_offset, right_offset] = batch_.offsets(index);
        // Small matrices go together, as far as they are evenly spaced.
        const int64_t evenly = batch_.walk.columns();
        const int64_t count =
            blocks > 1 ? 1 : std::min({end - begin, evenly - index % evenly, 1 + kTogether / work});
        multiply_plain<T>({left.data<T>() + left_offset + row * batch_.left.row_stride,
                           batch_.left.row_stride, batch_.left.column_stride, rights + right_offset,
                           packer_ ? packer_->form.variant : batch_.right.row_stride,
                           result.data<T>() + (index * rows + row) * columns, columns,
                           std::min(kPlainBlockRows, rows - row), batch_.right.rows, columns, count,
                           batch_.walk.column_stride(0), batch_.walk.column_stride(1)});
        begin += count;
      }
    });
    result.deliver();
  }

 private:
  /// So much work has operands that stay in L1.
  static constexpr int64_t kTogether = 16 << 10;

  Batch batch_;
  std::optional<Packer> packer_;
  Staging result_;
};

class PackedMatmul final : public Kernel {
 public:
  PackedMatmul(Batch batch, std::optional<Packer> packer, bool by_dots, Staging result)
      : batch_(std::move(batch)), packer_(std::move(packer)), by_dots_(by_dots), result_(result) {
    if (packer_ && packer_->kept != nullptr) held_inputs = 2;
  }

  void run(Addresses operands) const override {
    const Staged left(batch_.left.staging, operands[0]);
    const Staged right(batch_.right.staging, operands[1]);
    const Staged result(result_, operands[2]);
    std::optional<PackedWeights> shared;
    if (packer_) shared.emplace(*packer_, operands[1]);
    const int64_t rows = batch_.left.rows;
    const int64_t depth = batch_.right.rows;
    const int64_t columns = batch_.right.columns;
    // A few large matrices are each shared among the threads instead.
    const int64_t work = checked_mul(rows * columns, depth);
    const bool across_batch = work < kParallelWork || batch_.count >= 2 * thread_count();
    parallel_for(batch_.count, across_batch ? work : 0, [&](int64_t begin, int64_t end) {
      const Scratch<float> panels(shared || by_dots_ ? 0 : packed_size(depth, columns));
      for (int64_t index = begin; index < end; ++index) {
        const auto [left_offset, right_offset] = batch_.offsets(index);
        const Rows lines =
            Rows::matrix(left.data() + left_offset, rows, batch_.left.row_stride, depth);
        float* const out = result.data() + index * rows * columns;
        if (by_dots_) {
          dot_products(lines, right.data() + right_offset, batch_.right.column_stride, columns,
                       out);
          continue;
        }
        if (!shared) {
          pack_panels(right.data() + right_offset, batch_.right.row_stride,
                      batch_.right.column_stride, depth, columns, panels.data());
        }
        multiply({lines, {shared ? shared->data() : panels.data(), depth, columns}, out, columns});
      }
    });
    result.deliver();
  }

 private:
  Batch batch_;
  std::optional<Packer> packer_;
  bool by_dots_;
  Staging result_;
};

bool repays_packing(const Batch& batch, bool is_constant) {
  constexpr int64_t kSmallMatrix = 32 * 32;
  // A longer sum must be taken in blocks, to keep its rounding error low.
  constexpr int64_t kLongestPlainSum = 512;
  const Matrices& right = batch.right;
  if (right.rows > kLongestPlainSum) return true;
  if (right.columns < kernels().lanes)
    return right.rows >= 2 * kernels().lanes && right.row_stride == 1;
  if (right.rows * right.columns <= kSmallMatrix / 4) return false;
  return !right.has_dense_rows() ||
         (right.rows * right.columns > kSmallMatrix && (batch.left.rows > 8 || is_constant));
}

class LinearKernel final : public Kernel {
 public:
  LinearKernel(const op::Linear& linear, Operands inputs, const Tensor& result, Region& region)
      : rows_(result.numel() / result.size(-1)),
        input_(Staging::row_major(inputs[op::kInput], region)),
        weights_(inputs[op::kWeight], rows_),
        epilogue_(linear.activation, inputs, result.strides(), region) {
    if (weights_.is_held()) held_inputs = 1U << op::kWeight;
  }

  void run(Addresses operands) const override {
    LinearWeights::Bound(weights_, operands[op::kWeight])
        .apply(Staged(input_, operands[op::kInput]).data(), rows_,
               Epilogue::Bound(epilogue_, operands).ending, as<float>(operands[op::kLayerInputs]));
  }

 private:
  int64_t rows_;
  Staging input_;
  LinearWeights weights_;
  Epilogue epilogue_;
};

}  // namespace

LinearWeights::LinearWeights(const Tensor& weight, int64_t rows)
    : columns_(weight.sizes()[0]), depth_(weight.sizes()[1]), stride_(weight.strides()[0]) {
  if (rows <= kFewRows && weight.strides()[1] == 1 && !weight.storage().is_constant()) return;
  packer_ = panel_packer(weight, {1, columns_, depth_}, {0, stride_, weight.strides()[1]});
}

LinearWeights::Bound::Bound(const LinearWeights& weights, std::byte* address)
    : weights_(weights), plain_(as<float>(address)) {
  if (weights.packer_) packed_.emplace(*weights.packer_, address);
}

void LinearWeights::Bound::apply(const float* input, int64_t rows, const Ending& ending,
                                 float* out) const {
  const int64_t columns = weights_.columns_;
  const int64_t depth = weights_.depth_;
  const Rows left = Rows::matrix(input, rows, depth, depth);
  if (packed_) {
    return multiply({.left = left,
                     .right = {packed_->data(), depth, columns, packed_->kept()},
                     .out = out,
                     .out_stride = columns,
                     .ending = ending});
  }
  dot_products(left, plain_, weights_.stride_, columns, out);
  for (int64_t i = 0; i < rows * columns; ++i) out[i] = ending.finish(out[i], i % columns, i);
  if (ending.rest != nullptr) ending.rest->apply_in_place(out, rows * columns);
}

const Kernel& prepare(const op::Linear& linear, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<LinearKernel>(linear, inputs, result, region);
}

const Kernel& prepare(const op::Matmul&, Operands inputs, const Tensor& result, Region& region) {
  const Tensor& left = inputs[0];
  const Tensor& right = inputs[1];
  if (left.numel() == 0) {
    return make_kernel(region,
                       [bytes = result.numel() * item_size(result.dtype())](Addresses operands) {
                         std::fill_n(operands[2], bytes, std::byte{0});
                       });
  }
  const DType type = compute_dtype(result.dtype());
  RL_CHECK(is_floating(type) || is_integer(type), "{} matrices cannot be multiplied",
           to_string(result.dtype()));
  const bool widens = type != result.dtype();
  const auto dense = [&](const Tensor& tensor) {
    return Matrices::row_major(tensor, type, region);
  };
  const Ints sizes = result.sizes().drop_back(2);
  Batch batch(widens ? dense(left) : Matrices::of(left),
              widens ? dense(right) : Matrices::of(right), sizes);
  const Staging out = Staging::out(result, result.strides(), type, region);
  const bool is_shared = !widens && batch.shares_right();
  const bool is_constant = is_shared && right.storage().is_constant();
  std::optional<Packer> packer;
  if (type == DType::kFloat32 && repays_packing(batch, is_constant)) {
    if (!batch.left.has_dense_rows()) batch = Batch(dense(left), batch.right, sizes);
    const bool by_dots = batch.right.row_stride == 1 && !is_constant &&
                         (batch.left.rows <= kFewRows || batch.right.columns == 1);
    if (is_shared && !by_dots) {
      packer = panel_packer(right, {1, right.size(-1), right.size(-2)},
                            {0, right.stride(-1), right.stride(-2)});
    }
    return region.make<PackedMatmul>(std::move(batch), std::move(packer), by_dots, out);
  }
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
  // Unsigned, so that they wrap.
  return region.make<PlainMatmul<uint64_t>>(std::move(batch), std::move(packer), out);
}

}  // namespace rl::cpu
