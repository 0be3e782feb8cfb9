#include <algorithm>

#include "backends/cuda/backend.h"
#include "backends/cuda/blas.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/operands.h"
#include "base/checked.h"
#include "tensor/geometry.h"

namespace rl::cuda {

namespace {

/// The scores that exist at once, unless one row has more.
constexpr int64_t kMostScores = 1 << 26;

/// The direct kernel serves a machine that lacks it.
bool has_cublas() {
  static const bool is_present = load_if_present("cublas", 0, {});
  return is_present;
}

/// Below this, one launch that keeps no scores beats the tensor cores.
bool suits_tensor_cores(const Tensor& query, const Tensor& key) {
  const int64_t rows_per_key = query.size(1) / key.size(1) * query.size(2);
  return item_size(query.dtype()) == 2 && rows_per_key >= 16 &&
         double(query.numel()) * double(key.size(2)) > 1 << 20 &&
         std::max(query.numel(), key.numel()) <= INT32_MAX;
}

/// Attention in half precision, as two of cuBLAS's products with float32 sums. The heads that share
/// their keys are one matrix of queries.
class AttentionByProducts {
 public:
  AttentionByProducts(const Tensor& query, const Tensor& key, const Tensor& value,
                      const Tensor& mask, double scale, prims::fused::Masking masking)
      : query_(query),
        keys_(with_one_leading_dim(key, 2)),
        values_(with_one_leading_dim(value, 2)),
        mask_(mask),
        scale_(scale),
        masking_(masking) {}

  /// False if cuBLAS refuses.
  bool run(const Tensor& result) const {
    const int64_t matrices = keys_.size(0);
    const int64_t most_rows = std::max<int64_t>(kMostScores / keys_.size(1), 1);
    const int64_t most_matrices = std::max<int64_t>(most_rows / height_, 1);
    for (int64_t matrix = 0; matrix < matrices; matrix += most_matrices) {
      for (int64_t row = 0; row < height_; row += most_rows) {
        if (!attend(matrix, std::min(most_matrices, matrices - matrix), row,
                    std::min(most_rows, height_ - row))) {
          return false;
        }
      }
    }
    Dims by_row(result.sizes());
    by_row.back() = 1;
    const Tensor totals = alias(totals_, by_row, contiguous_strides(by_row));
    const Tensor sums = alias(sums_, result.sizes(), contiguous_strides(result.sizes()));
    prims::Expression mean;
    const prims::Term sum = mean.input(0, DType::kFloat32);
    (sum / mean.input(1, DType::kFloat32)).to(result.dtype());
    evaluate_on_gpu(mean, {sums, totals}, result);
    return true;
  }

 private:
  /// For some whole matrices, or some rows of one.
  bool attend(int64_t matrix, int64_t matrices, int64_t row, int64_t rows) const {
    const int64_t first = matrix * height_ + row;
    const int64_t count = keys_.size(1);
    const int64_t depth = keys_.size(2);
    const auto part = [&](const Tensor& dense, int64_t width) {
      return alias(dense, {matrices, rows, width}, {rows * width, width, 1}, first * width);
    };
    const Tensor keys =
        alias(keys_, {matrices, depth, count}, {keys_.stride(0), keys_.stride(2), keys_.stride(1)},
              matrix * keys_.stride(0));
    const Tensor values = alias(values_, {matrices, count, values_.size(2)}, values_.strides(),
                                matrix * values_.stride(0));
    const Tensor scores = scratch(keys.device(), DType::kFloat32, {matrices, rows, count});
    // Tensor cores are fastest on rows that are aligned to 16 bytes.
    const int64_t pitch = round_up(count, 8);
    const Tensor weights =
        scratch(keys.device(), keys.dtype(), scores.sizes(), {rows * pitch, pitch, 1});
    if (!Blas::multiply(part(queries_, depth), keys, scores)) return false;
    weigh(scores, first, weights, part(totals_, 1));
    return Blas::multiply(weights, values, part(sums_, values.size(2)));
  }

  void weigh(const Tensor& scores, int64_t first, const Tensor& weights,
             const Tensor& totals) const {
    const int64_t count = scores.size(2);
    const int64_t team = count <= 32 * kWarp ? kWarp : kBlock;
    Dims all(query_.sizes());
    all.back() = count;
    Launch(scores.device(), "attention_weights")
        .type("Element", weights.dtype())
        .setting("kTeam", team)
        .tensors({weights, totals, scores, mask_})
        .words(mask_.defined() ? broadcast_strides(mask_, all) : Dims(4, 0))
        .words({first, totals.numel(), all[1], all[2], count, weights.stride(1), masking_.is_causal,
                masking_.spoils_empty_rows, masking_.mask_replaces})
        .real(scale_)
        .run(totals.numel() * team);
  }

  const Tensor& query_;
  const Tensor keys_;
  const Tensor values_;
  const Tensor& mask_;
  const double scale_;
  const prims::fused::Masking masking_;
  const Tensor queries_ = row_major(query_);
  const int64_t rows_ = query_.numel() / query_.size(3);
  const int64_t height_ = rows_ / keys_.size(0);
  const Tensor totals_ = scratch(query_.device(), DType::kFloat32, {rows_});
  const Tensor sums_ = scratch(query_.device(), DType::kFloat32, {rows_, values_.size(2)});
};

}  // namespace

void Backend::attention(const Tensor& query, const Tensor& key, const Tensor& value,
                        const Tensor& mask, double scale, prims::fused::Masking masking,
                        const Tensor& result) {
  if (suits_tensor_cores(query, key) && has_cublas() &&
      AttentionByProducts(query, key, value, mask, scale, masking).run(result)) {
    return;
  }
  const int64_t heads = query.size(0) * query.size(1);
  const int64_t rows = query.size(2);
  const int64_t width = value.size(3);
  // More rows for each warp read the keys less often, but leave a large GPU short of blocks.
  const int64_t warp_rows = rows >= kWarp && heads * rows >= 8192 ? 4 : 1;
  const int64_t slices = std::min<int64_t>(ceil_div(width, kWarp), 4);
  Launch launch(result.device(), "attention");
  launch.type("Element", query.dtype()).setting("kRows", warp_rows).setting("kSlices", slices);
  for (const Tensor* tensor : {&result, &query, &key, &value}) {
    launch.tensors({*tensor}).words(tensor->strides());
  }
  const Dims scores{query.size(0), query.size(1), rows, key.size(2)};
  launch.tensors({mask})
      .words(mask.defined() ? broadcast_strides(mask, scores) : Dims(4, 0))
      .words({query.size(1), query.size(1) / key.size(1), rows, key.size(2), query.size(3), width,
              masking.is_causal, masking.spoils_empty_rows, masking.mask_replaces})
      .real(scale)
      .run(heads * ceil_div(rows, warp_rows * kBlock / kWarp) * ceil_div(width, slices * kWarp) *
           kBlock);
}

}  // namespace rl::cuda
