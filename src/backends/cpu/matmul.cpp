#include "backends/cpu/matmul.h"

#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/evaluator.h"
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

/// Where matrix number `index` of a batch starts.
int64_t batch_offset(const Tensor& tensor, int64_t index) {
  int64_t offset = 0;
  if (tensor.dim() == 3) return index * tensor.strides()[0];
  for (int64_t dim = tensor.dim() - 2; dim-- > 0 && index > 0;) {
    offset += index % tensor.sizes()[dim] * tensor.strides()[dim];
    index /= tensor.sizes()[dim];
  }
  return offset;
}

/// A step of a power of two would put a whole column of the right matrix in a few cache sets.
template <typename T>
int64_t padded_step(int64_t columns) {
  return columns < 64 ? columns : round_up(columns, 128 / sizeof(T)) + 64 / int64_t{sizeof(T)};
}

/// For float64, and for float32 matrices too small to repay packing.
template <typename T>
void multiply_in_place(void (*kernel)(const PlainProduct<T>&), const Tensor& left,
                       const Tensor& right, const Tensor& result) {
  constexpr int64_t kBlockRows = 48;
  const int64_t rows = result.size(-2);
  const int64_t columns = result.size(-1);
  const int64_t depth = right.size(-2);
  const int64_t batch = result.numel() / (rows * columns);
  const bool is_shared = batch_offset(right, batch - 1) == 0;
  const bool copies =
      (right.stride(-1) != 1 && columns > 1) || (rows > kBlockRows && columns >= 64);
  const int64_t step = copies ? padded_step<T>(columns) : right.stride(-2);
  const auto copy = [&](int64_t index, T* to) {
    copy_strided({depth, columns}, right.dtype(), reinterpret_cast<std::byte*>(to), {step, 1},
                 right.data() + batch_offset(right, index) * sizeof(T), right.strides().last(2));
  };
  std::optional<PackedWeights> shared;
  if (copies && is_shared) {
    shared.emplace(right, Packing::kPlainRows, 0,
                   checked_mul(depth, step * sizeof(T) / sizeof(float)),
                   [&](float* to) { copy(0, reinterpret_cast<T*>(to)); });
  }
  const int64_t blocks = ceil_div(rows, kBlockRows);
  const int64_t work =
      checked_mul(std::min(rows, kBlockRows) * columns, 2 * depth) + 8 * kElementWork;
  parallel_for(batch * blocks, work, [&](int64_t begin, int64_t end) {
    const Scratch<T> own(copies && !shared ? checked_mul(depth, step) : 0);
    PlainProduct<T> product{nullptr, left.stride(-2), left.stride(-1), nullptr,
                            step,    nullptr,         columns,         0,
                            depth,   columns};
    for (int64_t task = begin, index = begin / blocks, row = begin % blocks * kBlockRows;
         task < end; ++task) {
      if (copies && !shared && (task == begin || row == 0)) copy(index, own.data());
      product.left = left.data<T>() + batch_offset(left, index) + row * product.left_row_step;
      product.right = shared   ? reinterpret_cast<const T*>(shared->data())
                      : copies ? own.data()
                               : right.data<T>() + batch_offset(right, index);
      product.out = result.data<T>() + (index * rows + row) * columns;
      product.rows = std::min(kBlockRows, rows - row);
      kernel(product);
      row = row + kBlockRows < rows ? row + kBlockRows : 0;
      if (row == 0) ++index;
    }
  });
}

bool repays_packing(const Tensor& right, const Tensor& result) {
  constexpr int64_t kSmallMatrix = 32 * 32;
  // A longer sum must be taken in blocks, to keep its rounding error low.
  constexpr int64_t kLongestPlainSum = 512;
  const int64_t depth = right.size(-2);
  const int64_t columns = right.size(-1);
  if (depth > kLongestPlainSum) return true;
  if (columns < kernels().lanes) return depth > 8;
  if (right.stride(-1) != 1) return true;
  return depth * columns > kSmallMatrix && (result.size(-2) > 8 || right.storage().is_constant());
}

void multiply_floats(const Tensor& given_left, const Tensor& right, const Tensor& result) {
  const int64_t rows = result.size(-2);
  const int64_t columns = result.size(-1);
  const int64_t depth = right.size(-2);
  const int64_t batch = result.numel() / (rows * columns);
  const Tensor left = given_left.stride(-1) == 1 || depth == 1 ? given_left : row_major(given_left);
  const auto pack = [&](int64_t index, float* to) {
    pack_panels(right.data<float>() + batch_offset(right, index), right.stride(-2),
                right.stride(-1), depth, columns, to);
  };
  const auto left_rows = [&](int64_t index) {
    return Rows::matrix(left.data<float>() + batch_offset(left, index), rows, left.stride(-2),
                        depth);
  };
  const auto run = [&](int64_t index, const float* panels) {
    multiply({left_rows(index),
              {panels, depth, columns},
              result.data<float>() + index * rows * columns,
              columns});
  };

  const bool is_shared = batch_offset(right, batch - 1) == 0;
  const bool by_dots = right.stride(-2) == 1 && !(is_shared && right.storage().is_constant()) &&
                       (rows <= kFewRows || columns == 1);
  std::optional<PackedWeights> shared;
  if (is_shared && !by_dots) {
    shared.emplace(right, Packing::kRightMatrix, 0, packed_size(depth, columns),
                   [&](float* to) { pack(0, to); });
  }
  // A few large matrices are each shared among the threads instead.
  const int64_t work = checked_mul(rows * columns, depth);
  const bool across_batch = work < kParallelWork || batch >= 2 * thread_count();
  parallel_for(batch, across_batch ? work : 0, [&](int64_t begin, int64_t end) {
    const Scratch<float> panels(shared || by_dots ? 0 : packed_size(depth, columns));
    for (int64_t index = begin; index < end; ++index) {
      if (by_dots) {
        dot_products(left_rows(index), right.data<float>() + batch_offset(right, index),
                     right.stride(-1), columns, result.data<float>() + index * rows * columns);
      } else if (shared) {
        run(index, shared->data());
      } else {
        pack(index, panels.data());
        run(index, panels.data());
      }
    }
  });
}

void multiply_integers(const Tensor& left, const Tensor& given_right, const Tensor& result) {
  // Unsigned, so that they wrap.
  using T = uint64_t;
  const Tensor right = given_right.stride(-1) == 1 ? given_right : row_major(given_right);
  const int64_t rows = result.size(-2);
  const int64_t columns = result.size(-1);
  const int64_t depth = right.size(-2);
  parallel_for(
      result.numel() / columns, checked_mul(columns, depth) * 8, [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end; ++row) {
          const T* a =
              left.data<T>() + batch_offset(left, row / rows) + row % rows * left.stride(-2);
          const T* b = right.data<T>() + batch_offset(right, row / rows);
          T* out = result.data<T>() + row * columns;
          std::fill_n(out, columns, T(0));
          for (int64_t k = 0; k < depth; ++k) {
            const T factor = a[k * left.stride(-1)];
            const T* line = b + k * right.stride(-2);
            for (int64_t c = 0; c < columns; ++c) out[c] += factor * line[c];
          }
        }
      });
}

void convert(Backend& backend, const Tensor& to, const Tensor& from) {
  prims::Expression expression;
  expression.input(0, from.dtype()).to(to.dtype());
  backend.evaluate(expression, {from}, to);
}

}  // namespace

LinearWeights::LinearWeights(const Tensor& weight, int64_t rows) : weight_(weight) {
  if (rows <= kFewRows && weight.strides()[1] == 1 && !weight.storage().is_constant()) return;
  const Ints sizes = weight.sizes();
  packed_.emplace(weight, Packing::kTransposedMatrix, 0, packed_size(sizes[1], sizes[0]),
                  [&](float* to) {
                    pack_panels(weight.data<float>(), weight.strides()[1], weight.strides()[0],
                                sizes[1], sizes[0], to);
                  });
}

void LinearWeights::apply(const float* input, int64_t rows, const Ending& ending,
                          float* out) const {
  const int64_t columns = weight_.sizes()[0];
  const int64_t depth = weight_.sizes()[1];
  const Rows left = Rows::matrix(input, rows, depth, depth);
  if (packed_) {
    return multiply({.left = left,
                     .right = {packed_->data(), depth, columns, &*packed_},
                     .out = out,
                     .out_stride = columns,
                     .ending = ending});
  }
  dot_products(left, weight_.data<float>(), weight_.strides()[0], columns, out);
  for (int64_t i = 0; i < rows * columns; ++i) out[i] = ending.finish(out[i], i % columns, i);
  if (ending.rest != nullptr)
    Evaluator(*ending.rest, rows * columns).apply_in_place(out, rows * columns);
}

void Backend::linear(const Tensor& input, const Tensor& weight, const Tensor& bias,
                     const prims::fused::Epilogue& epilogue, const Tensor& result) {
  const int64_t rows = input.numel() / input.size(-1);
  const Tensor residual = row_major(epilogue.residual);
  LinearWeights(weight, rows)
      .apply(row_major(input).data<float>(), rows,
             Ending({floats_of(epilogue.scale), floats_of(row_major(bias)), floats_of(residual)},
                    epilogue.activation),
             result.data<float>());
}

void Backend::matmul(const Tensor& left, const Tensor& right, const Tensor& result) {
  if (left.numel() == 0) {
    std::fill_n(result.data(), result.numel() * item_size(result.dtype()), std::byte{0});
    return;
  }
  switch (result.dtype()) {
    case DType::kFloat32:
      if (repays_packing(right, result)) return multiply_floats(left, right, result);
      return multiply_in_place(kernels().multiply_floats, left, right, result);
    case DType::kFloat64: return multiply_in_place(kernels().multiply_doubles, left, right, result);
    case DType::kInt64: return multiply_integers(left, right, result);
    default: break;
  }
  const DType type = compute_dtype(result.dtype());
  RL_CHECK(is_floating(type) || is_integer(type), "{} matrices cannot be multiplied",
           to_string(result.dtype()));
  const auto wide_like = [type](const Tensor& tensor) {
    return scratch_tensor(tensor.sizes(), contiguous_strides(tensor.sizes()), type);
  };
  const Tensor wide[] = {wide_like(left), wide_like(right), wide_like(result)};
  convert(*this, wide[0], left);
  convert(*this, wide[1], right);
  matmul(wide[0], wide[1], wide[2]);
  convert(*this, result, wide[2]);
}

}  // namespace rl::cpu
