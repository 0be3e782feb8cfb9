#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/products/plain_product_loops.h"
#include "backends/cpu/products/product.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// One head's part of an operand.
struct Head {
  float* at(int64_t row, int64_t column = 0) const { return data + row * down + column * across; }
  Head from(int64_t row, int64_t column = 0) const { return {at(row, column), down, across}; }
  Head transposed() const { return {data, across, down}; }

  float* data;
  int64_t down;
  int64_t across;
};

void copy_head(const Head& to, const Head& from, int64_t rows, int64_t columns) {
  plane_copy(DType::kFloat32, DType::kFloat32)(
      {reinterpret_cast<std::byte*>(to.data), to.down, to.across},
      {reinterpret_cast<std::byte*>(from.data), from.down, from.across}, rows, columns);
}

class AttentionKernel : public Kernel {
 protected:
  enum Position : size_t { kQuery, kKey, kValue, kMask, kResult };

  AttentionKernel(const op::Attention& attention, Operands inputs, const Tensor& result)
      : scale_(static_cast<float>(attention.scale)),
        masking_(attention.masking),
        batch_(result.size(0)),
        heads_(result.size(1)),
        queries_(result.size(2)),
        keys_(inputs[kKey]->size(2)),
        key_width_(inputs[kKey]->size(3)),
        value_width_(result.size(3)),
        heads_per_key_(heads_ / inputs[kKey]->size(1)),
        has_mask_(inputs[kMask]->defined()) {
    for (const size_t i : {kQuery, kKey, kValue}) strides_[i] = inputs[i]->strides();
    strides_[kMask] = has_mask_
                          ? broadcast_strides(inputs[kMask], {batch_, heads_, queries_, keys_})
                          : Dims(4, 0);
    strides_[kResult] = result.strides();
  }
  ~AttentionKernel() = default;

  /// `index` counts the heads of all the batch.
  Head head_of(Addresses operands, Position position, int64_t index) const {
    const Dims& strides = strides_[position];
    const int64_t head =
        index % heads_ / (position == kKey || position == kValue ? heads_per_key_ : 1);
    return {as<float>(operands[position]) + index / heads_ * strides[0] + head * strides[1],
            strides[2], strides[3]};
  }
  int64_t keys_seen_before(int64_t query) const {
    return masking_.is_causal ? std::min(keys_, query) : keys_;
  }
  float factor_of_nothing() const { return masking_.spoils_empty_rows ? NAN : 0; }
  int64_t work_of(int64_t queries) const {
    return checked_mul(queries * keys_, key_width_ + value_width_ + kElementWork);
  }

  float scale_;
  prims::fused::Masking masking_;
  int64_t batch_;
  int64_t heads_;
  int64_t queries_;
  int64_t keys_;
  int64_t key_width_;
  int64_t value_width_;
  int64_t heads_per_key_;
  bool has_mask_;
  std::array<Dims, kResult + 1> strides_;
};

/// A step of decoding reads its keys and values once, so they are read where they lie.
class AttentionByRows final : public AttentionKernel {
 public:
  static bool suits(Operands inputs) {
    const auto is_dense_one_way = [](const Tensor& each) {
      return each.stride(2) == 1 || each.stride(3) == 1;
    };
    return inputs[kQuery]->size(2) <= std::max<int64_t>(kernels().lanes / 2, 3) &&
           is_dense_one_way(inputs[kKey]) && is_dense_one_way(inputs[kValue]);
  }

  AttentionByRows(const op::Attention& attention, Operands inputs, const Tensor& result)
      : AttentionKernel(attention, inputs, result) {}

  void run(Addresses operands) const override {
    parallel_for(
        batch_ * heads_, work_of(std::max(queries_, kTileRows)), [&](int64_t begin, int64_t end) {
          const Scratch<float> memory(queries_ * (keys_ + std::max(key_width_, value_width_)) +
                                      keys_);
          for (int64_t index = begin; index < end; ++index) attend(operands, index, memory.data());
        });
  }

 private:
  /// out = left * right. The rows of `left` and `out` are dense.
  void multiply_in_place(const Head& left, const Head& right, int64_t depth, int64_t columns,
                         const Head& out) const {
    if (right.across == 1) {
      return kernels().plain_products->of_floats({left.data, left.down, 1, right.data, right.down,
                                                  out.data, out.down, queries_, depth, columns});
    }
    for (int64_t row = 0; row < queries_; ++row) {
      kernels().floats.dots(left.at(row), reinterpret_cast<const std::byte*>(right.data),
                            right.across, columns, depth, out.at(row));
    }
  }

  void attend(Addresses operands, int64_t index, float* memory) const {
    const int64_t seen = keys_seen_before(queries_);
    const Head scores{memory, keys_, 1};
    const Head dense{scores.at(queries_), std::max(key_width_, value_width_), 1};
    Head query = head_of(operands, kQuery, index);
    if (query.across != 1) copy_head(dense, std::exchange(query, dense), queries_, key_width_);
    multiply_in_place(query, head_of(operands, kKey, index).transposed(), key_width_, seen, scores);
    // The sums are fewer than the weights, so it is they that are normalized.
    SmallVector<float, 8> factors;
    for (int64_t row = 0; row < queries_; ++row) {
      const int64_t visible = keys_seen_before(row + 1);
      Head mask = head_of(operands, kMask, index).from(row);
      if (const Head line{dense.at(queries_), 0, 1}; has_mask_ && mask.across != 1)
        copy_head(line, std::exchange(mask, line), 1, visible);
      const float factor = kernels().attention_weights(
          scores.at(row), has_mask_ ? mask.data : nullptr, masking_.mask_replaces, scale_, visible);
      factors.push_back(factor == 0 ? factor_of_nothing() : factor);
      std::fill(scores.at(row, visible), scores.at(row, seen), 0.F);
    }
    multiply_in_place(scores, head_of(operands, kValue, index), seen, value_width_, dense);
    const Head out = head_of(operands, kResult, index);
    for (int64_t row = 0; row < queries_; ++row) {
      for (int64_t i = 0; i < value_width_; ++i) *out.at(row, i) = dense.at(row)[i] * factors[row];
    }
  }
};

/// A query in each lane, so that softmax adds nothing across lanes, and the weights come out as the
/// panel of the next product. The keys pass in blocks whose scores stay in the cache.
class AttentionByLanes final : public AttentionKernel {
 public:
  AttentionByLanes(const op::Attention& attention, Operands inputs, const Tensor& result)
      : AttentionKernel(attention, inputs, result),
        panel_(kernels().panel_width),
        query_blocks_(ceil_div(queries_, panel_)),
        block_keys_(
            std::min(keys_, round_up(ceil_div(keys_, ceil_div(keys_, kMostKeys)), kTileRows))) {}

  void run(Addresses operands) const override {
    parallel_for(batch_ * heads_ * query_blocks_, work_of(std::min(queries_, panel_)),
                 [&](int64_t begin, int64_t end) {
                   const Memory memory(*this);
                   int64_t held = -1;
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t index = task / query_blocks_;
                     if (index / heads_per_key_ != held) hold(operands, index, memory);
                     held = index / heads_per_key_;
                     attend(operands, index, task % query_blocks_ * panel_, memory);
                   }
                 });
  }

 private:
  static constexpr int64_t kMostKeys = 40 * kTileRows;

  struct Memory {
    explicit Memory(const AttentionByLanes& of)
        : keys(of.keys_ * of.key_width_),
          values(round_up(of.keys_, of.block_keys_) * of.value_width_),
          queries(of.key_width_ * of.panel_),
          scores(of.block_keys_ * of.panel_),
          mask(of.has_mask_ ? of.block_keys_ * of.panel_ : 0),
          sums((of.value_width_ + 3) * of.panel_) {}

    Scratch<float> keys;
    /// Each block of them transposed.
    Scratch<float> values;
    Scratch<float> queries;
    Scratch<float> scores;
    Scratch<float> mask;
    /// After them come three rows for the softmax.
    Scratch<float> sums;
  };

  void hold(Addresses operands, int64_t index, const Memory& memory) const {
    copy_head({memory.keys.data(), key_width_, 1}, head_of(operands, kKey, index), keys_,
              key_width_);
    const Head values = head_of(operands, kValue, index);
    for (int64_t key = 0; key < keys_; key += block_keys_) {
      copy_head({memory.values.data() + key * value_width_, block_keys_, 1},
                values.from(key).transposed(), value_width_, std::min(block_keys_, keys_ - key));
    }
  }

  void attend(Addresses operands, int64_t index, int64_t first, const Memory& memory) const {
    const int64_t count = std::min(panel_, queries_ - first);
    const int64_t width = round_up(count, kernels().lanes);
    const int64_t seen = keys_seen_before(first + count);
    const auto pack = [&](const Head& rows, int64_t depth, float* to) {
      pack_panels(rows.data, DType::kFloat32, rows.across, rows.down, depth, count, to);
    };
    pack(head_of(operands, kQuery, index).from(first), key_width_, memory.queries.data());
    float* const scores = memory.scores.data();
    float* const sums = memory.sums.data();
    float* const largest = sums + value_width_ * width;
    float* const total = largest + width;
    std::fill_n(largest, width, -INFINITY);
    std::fill_n(total, width, 0.F);
    for (int64_t key = 0; key < seen; key += block_keys_) {
      if (key > 0) Deadline::check();
      const int64_t keys = std::min(block_keys_, seen - key);
      float* const factors = key + keys == seen ? total + width : nullptr;
      multiply_alone({.left = Rows::matrix(memory.keys.data() + key * key_width_, keys, key_width_,
                                           key_width_),
                      .right = {memory.queries.data(), key_width_, width},
                      .out = scores,
                      .out_stride = width});
      if (has_mask_)
        pack(head_of(operands, kMask, index).from(first, key), keys, memory.mask.data());
      kernels().weigh_scores({.scores = scores,
                              .keys = keys,
                              .width = width,
                              .mask = has_mask_ ? memory.mask.data() : nullptr,
                              .mask_replaces = masking_.mask_replaces,
                              .scale = scale_,
                              .diagonal = masking_.is_causal ? first - key : keys,
                              .all_keys = keys_,
                              .largest = largest,
                              .total = total,
                              .sums = sums,
                              .sum_rows = key > 0 ? value_width_ : 0,
                              .factors = factors,
                              .of_nothing = factor_of_nothing()});
      multiply_alone({.left = Rows::matrix(memory.values.data() + key * value_width_, value_width_,
                                           block_keys_, keys),
                      .right = {scores, keys, width},
                      .out = sums,
                      .out_stride = width,
                      .ending = {{.scale = factors, .residual = key > 0 ? sums : nullptr}}});
    }
    copy_head(head_of(operands, kResult, index).from(first), {sums, 1, width}, count, value_width_);
  }

  int64_t panel_;
  int64_t query_blocks_;
  int64_t block_keys_;
};

}  // namespace

const Kernel& prepare(const op::Attention& attention, Operands inputs, const Tensor& result,
                      Region& region) {
  if (AttentionByRows::suits(inputs))
    return region.make<AttentionByRows>(attention, inputs, result);
  return region.make<AttentionByLanes>(attention, inputs, result);
}

}  // namespace rl::cpu
