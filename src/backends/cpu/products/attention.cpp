#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/products/plain_product_loops.h"
#include "backends/cpu/products/product.h"
#include "base/checked.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// At most this many rows of scores exist at a time.
constexpr int64_t kQueryBlock = 8 * kTileRows;

constexpr int64_t kScoreFloats = 40 << 10;
constexpr int64_t kFewQueries = 3;
/// The sum over them is then taken in one run.
constexpr int64_t kMostUnpackedKeys = 8192;

Tensor with_dense_rows(const Tensor& tensor) {
  return tensor.stride(-1) == 1 || tensor.size(-1) == 1 ? tensor : row_major(tensor);
}

/// The mask with a dense row for all the keys.
Tensor mask_rows(const Tensor& mask, int64_t keys) {
  if (!mask.defined() || (mask.dim() > 0 && mask.size(-1) == keys)) {
    return mask.defined() ? with_dense_rows(mask) : mask;
  }
  Dims sizes(mask.sizes().drop_back(mask.dim() > 0 ? 1 : 0));
  sizes.push_back(keys);
  return row_major(Tensor(mask.state().storage, mask.dtype(), sizes, broadcast_strides(mask, sizes),
                          mask.offset()));
}

const float* head_of(const Tensor& tensor, int64_t batch, int64_t head) {
  return tensor.data<float>() + batch * tensor.strides()[0] + head * tensor.strides()[1];
}

}  // namespace

void compute(const op::Attention& attention, Operands inputs, const Tensor& result) {
  const Tensor& key = inputs[1];
  const Tensor& value = inputs[2];
  const prims::fused::Masking masking = attention.masking;
  const int64_t heads = result.size(1);
  const int64_t queries = result.size(2);
  const int64_t keys = key.size(2);
  const int64_t key_width = key.size(3);
  const int64_t value_width = value.size(3);
  const int64_t heads_per_key = heads / key.size(1);
  const Tensor query = with_dense_rows(inputs[0]);
  const Tensor mask = mask_rows(inputs[3], keys);
  const Dims mask_strides =
      mask.defined() ? broadcast_strides(mask, {result.size(0), heads, queries, keys}) : Dims(4, 0);
  const Tensor out =
      result.stride(3) == 1 || value_width == 1
          ? result
          : scratch_tensor(result.sizes(), contiguous_strides(result.sizes()), result.dtype());

  const bool causal = masking.is_causal;
  // A step of decoding reads its keys and values once, so packing them would double its time.
  const bool reads_in_place = queries <= kFewQueries && keys <= kMostUnpackedKeys &&
                              key.stride(3) == 1 && value.stride(3) == 1;
  // The scores should stay in L2 while the keys and values stream past them.
  const int64_t tiles =
      std::clamp<int64_t>(kScoreFloats / keys / kTileRows, 2, kQueryBlock / kTileRows);
  const int64_t block = std::min(queries, tiles * kTileRows);
  const int64_t blocks = ceil_div(queries, block);
  const int64_t score_stride = round_up(keys, kernels().lanes);
  const int64_t work = checked_mul(block * keys, key_width + value_width + kElementWork);
  parallel_for(result.size(0) * heads * blocks, work, [&](int64_t begin, int64_t end) {
    const Scratch<float> packed_keys(reads_in_place ? 0 : packed_size(key_width, keys));
    const Scratch<float> packed_values(reads_in_place ? 0 : packed_size(keys, value_width));
    const Scratch<float> scores(block * score_stride);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t batch = task / blocks / heads;
      const int64_t head = task / blocks % heads;
      const int64_t first = task % blocks * block;
      const int64_t rows = std::min(block, queries - first);
      const int64_t seen = causal ? std::min(keys, first + rows) : keys;
      const float* const asking = head_of(query, batch, head) + first * query.stride(2);
      const float* const own_keys = head_of(key, batch, head / heads_per_key);
      const float* const own_values = head_of(value, batch, head / heads_per_key);
      float* const sums = const_cast<float*>(head_of(out, batch, head)) + first * out.stride(2);
      if (reads_in_place) {
        for (int64_t row = 0; row < rows; ++row) {
          kernels().floats.dots(asking + row * query.stride(2),
                                reinterpret_cast<const std::byte*>(own_keys), key.stride(2), seen,
                                key_width, scores.data() + row * score_stride);
        }
      } else {
        if (task == begin || (first == 0 && head % heads_per_key == 0)) {
          pack_panels(own_keys, DType::kFloat32, key.stride(3), key.stride(2), key_width, keys,
                      packed_keys.data());
          pack_panels(own_values, DType::kFloat32, value.stride(2), value.stride(3), keys,
                      value_width, packed_values.data());
        }
        // The padding of the last panel is computed too, which keeps every store a whole vector.
        multiply_alone({.left = Rows::matrix(asking, rows, query.stride(2), key_width),
                        .right = {packed_keys.data(), key_width, score_stride},
                        .out = scores.data(),
                        .out_stride = score_stride,
                        .columns = std::min(score_stride, round_up(seen, kernels().panel_width))});
      }
      // The sums are fewer than the weights, so it is they that are normalized.
      float factors[kQueryBlock];
      for (int64_t row = 0; row < rows; ++row) {
        float* line = scores.data() + row * score_stride;
        const int64_t visible = causal ? std::min(keys, first + row + 1) : keys;
        const int64_t mask_offset =
            batch * mask_strides[0] + head * mask_strides[1] + (first + row) * mask_strides[2];
        factors[row] = kernels().attention_weights(
            line, mask.defined() ? mask.data<float>() + mask_offset : nullptr,
            masking.mask_replaces, static_cast<float>(attention.scale), visible);
        if (factors[row] == 0 && masking.spoils_empty_rows) factors[row] = NAN;
        std::fill(line + visible, line + seen, 0.F);
      }
      if (reads_in_place) {
        kernels().plain_products->of_floats({scores.data(), score_stride, 1, own_values,
                                             value.stride(2), sums, out.stride(2), rows, seen,
                                             value_width});
      } else {
        multiply_alone({.left = Rows::matrix(scores.data(), rows, score_stride, seen),
                        .right = {packed_values.data(), keys, value_width},
                        .out = sums,
                        .out_stride = out.stride(2)});
      }
      const MapKernel times = kernels().maps->float_map(prims::ScalarOp::kMul, NumberAt::kSecond);
      for (int64_t row = 0; row < rows; ++row) {
        times(sums + row * out.stride(2), sums + row * out.stride(2), &factors[row], nullptr,
              value_width);
      }
    }
  });
  if (!out.is(result)) copy_elements(result, out);
}

}  // namespace rl::cpu
