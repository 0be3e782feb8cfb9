#include "backends/cpu/products/linear.h"

#include <algorithm>

#include "backends/cpu/products/epilogue.h"
#include "backends/cpu/products/narrow_weights.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

template <typename T>
void finish_sums(const Finish& finish, float* sums, int64_t rows, int64_t columns) {
  T* const out = reinterpret_cast<T*>(sums);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0, at = row * columns; i < columns; ++i, ++at)
      out[at] = finish(out[at], i, at);
  }
}

/// Multiplies float32 rows of `inputs` elements, which are rounded to the product's bfloat16 pairs.
void multiply_rounded(const Product& product, int64_t inputs) {
  const int64_t depth = product.right.depth;
  const auto round = [&](int64_t first, int64_t rows, float* pairs) {
    const float* const from = product.left.data + first * inputs;
    if (inputs == 2 * depth) return kernels().products->to_bfloat_pairs(from, rows * inputs, pairs);
    for (int64_t row = 0; row < rows; ++row)
      kernels().products->to_bfloat_pairs(from + row * inputs, inputs, pairs + row * depth);
  };
  const auto part = [&](int64_t first, int64_t rows, const float* pairs) {
    Product some = product;
    some.left = Rows::matrix(pairs, rows, depth, depth);
    some.out += first * product.out_stride;
    some.ending.finish = product.ending.finish.from(0, first * product.out_stride);
    return some;
  };
  // A block is multiplied while it is in the cache, unless threads would be left without one.
  constexpr int64_t kBlockRows = 16 * kTileRows;
  const int64_t count = product.left.count;
  const int64_t blocks = count / kBlockRows;
  if (blocks < 4 * thread_count()) {
    const Scratch<float> pairs(count * depth);
    parallel_for(count, inputs * kElementWork / 8, [&](int64_t begin, int64_t end) {
      round(begin, end - begin, pairs.data() + begin * depth);
    });
    return multiply(part(0, count, pairs.data()));
  }
  parallel_for(blocks, kBlockRows * depth * product.right.columns, [&](int64_t begin, int64_t end) {
    const Scratch<float> pairs(2 * kBlockRows * depth);
    for (int64_t block = begin; block < end; ++block) {
      const int64_t first = block * kBlockRows;
      const int64_t rows = block + 1 == blocks ? count - first : kBlockRows;
      round(first, rows, pairs.data());
      multiply_alone(part(first, rows, pairs.data()));
    }
  });
}

class LinearKernel final : public Kernel {
 public:
  LinearKernel(const op::Linear& linear, Operands inputs, const Tensor& result, Region& region)
      : rows_(result.numel() / result.size(-1)),
        weights_(inputs[op::kWeight], rows_, linear.precision, rows_),
        input_(Staging::in(inputs[op::kInput], contiguous_strides(inputs[op::kInput]->sizes()),
                           weights_.input_dtype(), region)),
        result_(Staging::out(result, result.strides(), weights_.sum_dtype(), region)),
        epilogue_(linear.activation, inputs, result.strides(), region) {
    if (weights_.is_held()) held_inputs = 1U << op::kWeight;
  }

  void run(Addresses operands) const override {
    const Staged result(result_, operands[op::kLayerInputs]);
    LinearWeights::Bound(weights_, operands[op::kWeight])
        .apply(Staged(input_, operands[op::kInput]).data(), rows_,
               Epilogue::Bound(epilogue_, operands).ending, result.data());
    result.deliver();
  }

 private:
  int64_t rows_;
  LinearWeights weights_;
  Staging input_;
  Staging result_;
  Epilogue epilogue_;
};

}  // namespace

bool suits_dots(DType dtype, int64_t length, int64_t stride) {
  return stride == 1 && (item_size(dtype) > 2 || length % kernels().lanes == 0);
}

void dot_products(const Multiplier& multiplier, const Rows& left, const std::byte* right,
                  int64_t stride, int64_t count, float* out) {
  constexpr int64_t kBand = 64;
  const int64_t words = words_of(1, multiplier.sums);
  const int64_t depth = left.segment_length;
  parallel_for(ceil_div(count, kBand), kBand * kTileRows * depth, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin * kBand; first < std::min(count, end * kBand); first += kBand) {
      for (int64_t row = 0; row < left.count; ++row) {
        multiplier.dots(left.data + row * left.step,
                        right + first * stride * item_size(multiplier.weights), stride,
                        std::min(kBand, count - first), depth / words,
                        out + (row * count + first) * words);
      }
    }
  });
}

LinearWeights::LinearWeights(const Tensor& weight, int64_t rows, prims::Precision precision,
                             int64_t rows_at_once)
    : stride_(weight.strides()[0]), inputs_(weight.sizes()[1]) {
  const int64_t columns = weight.sizes()[0];
  const int64_t depth = weight.sizes()[1];
  const bool by_dots = rows <= kFewRows && !weight.storage().is_constant() &&
                       suits_dots(weight.dtype(), depth, weight.strides()[1]);
  multiplier_ = &multiplier_for(weight.dtype(), by_dots ? 1 : depth);
  columns_ = words_of(columns, multiplier_->sums);
  if (!by_dots) {
    WeightForm form =
        panel_form(*multiplier_, {1, columns, depth}, {0, stride_, weight.strides()[1]});
    const Multiplier* const narrow =
        narrow_multiplier_for(precision, weight.dtype(), weight.numel(), rows_at_once);
    if (narrow != nullptr) packer_ = narrow_packer(weight, form, *narrow);
    if (packer_) {
      multiplier_ = narrow;
      rounds_input_ = narrow->left != DType::kFloat32;
    } else {
      packer_ = panel_packer(weight, std::move(form));
    }
  }
  depth_ = words_of(round_up(depth, multiplier_->grain), multiplier_->left);
}

LinearWeights::Bound::Bound(const LinearWeights& weights, std::byte* address)
    : weights_(weights), plain_(address) {
  if (weights.packer_) packed_.emplace(*weights.packer_, address);
}

void LinearWeights::Bound::apply(const float* input, int64_t rows, const Ending& ending,
                                 float* out) const {
  const int64_t columns = weights_.columns_;
  const int64_t depth = weights_.depth_;
  const Rows left = Rows::matrix(input, rows, depth, depth);
  if (packed_) {
    const RescaledEnding rescaled(packed_->kept(), ending);
    const Product product{
        .left = left,
        .right = {packed_->data(), depth, columns, packed_->kept(), weights_.multiplier_},
        .out = out,
        .out_stride = columns,
        .ending = rescaled.ending};
    return weights_.rounds_input_ ? multiply_rounded(product, weights_.inputs_) : multiply(product);
  }
  const int64_t count = ending.is_double ? columns / 2 : columns;
  dot_products(*weights_.multiplier_, left, plain_, weights_.stride_, count, out);
  (ending.is_double ? finish_sums<double> : finish_sums<float>)(ending.finish, out, rows, count);
  if (ending.rest != nullptr) ending.activate(out, rows * columns);
}

const Kernel& prepare(const op::Linear& linear, Operands inputs, const Tensor& result,
                      Region& region) {
  return region.make<LinearKernel>(linear, inputs, result, region);
}

}  // namespace rl::cpu
