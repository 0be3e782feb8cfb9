#include <cmath>
#include <limits>

#include "base/text.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/nn/dropout.h"
#include "ops/nn/families.h"
#include "ops/nn/softmax.h"
#include "ops/nn/support.h"
#include "prims/fused.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::ops::nn {
namespace {

namespace fused = prims::fused;

constexpr double kMasked = -std::numeric_limits<double>::infinity();

struct Attention {
  Tensor query;
  Tensor key;
  Tensor value;
  Tensor mask;
  double dropout_probability;
  bool is_causal;
  bool shares_heads;
};

void check_attention(const Attention& a) {
  check_floating(a.query, "scaled_dot_product_attention");
  check_same_dtype(a.query, a.key, "the key");
  check_same_dtype(a.query, a.value, "the value");
  const int64_t least = a.shares_heads ? 3 : 2;
  RL_CHECK(a.query.dim() >= least && a.key.dim() >= least && a.value.dim() >= least,
           "the query, key and value need at least {} dimensions, but are {}, {} and {}", least,
           describe(a.query), describe(a.key), describe(a.value));
  RL_CHECK(a.query.size(-1) == a.key.size(-1) && a.key.size(-2) == a.value.size(-2),
           "the shapes of query {}, key {} and value {} do not match", to_string(a.query.sizes()),
           to_string(a.key.sizes()), to_string(a.value.sizes()));
  if (a.mask.defined() && a.mask.dtype() != DType::kBool && a.mask.dtype() != DType::kFloat32) {
    check_same_dtype(a.query, a.mask, "an attn_mask that is not bool or float32");
  }
  check_probability(a.dropout_probability, "dropout");
}

/// Whether there is one batch and one group of query heads to each key head, with no broadcasting.
bool is_regular(const Attention& a) {
  const int64_t rank = a.query.dim();
  if (rank > 4 || a.key.dim() != rank || a.dropout_probability > 0) return false;
  if (a.key.sizes().drop_back(1) != a.value.sizes().drop_back(1) || a.key.numel() == 0)
    return false;
  if (rank == 4 && a.query.size(0) != a.key.size(0)) return false;
  return rank == 2 || a.query.size(-3) == a.key.size(-3) ||
         (a.shares_heads && a.query.size(-3) % a.key.size(-3) == 0);
}

/// Whether PyTorch takes its tiled path, whose result is laid out as the query is.
bool follows_query_layout(const Attention& a) {
  return a.query.dim() == 4 && is_regular(a) && a.value.size(3) == a.query.size(3) &&
         a.query.numel() > 0 && a.query.stride(3) == 1 && a.key.stride(3) == 1 &&
         a.value.stride(3) == 1 && (!a.mask.defined() || a.mask.dim() == 2 || a.mask.dim() == 4);
}

/// What is added to the scores.
Tensor additive(const Tensor& mask, DType dtype) {
  if (!mask.defined()) return mask;
  if (mask.dtype() != DType::kBool) return prims::convert_element_type(mask, dtype);
  // A mask that was expanded over the heads is converted only once.
  Dims sizes(mask.sizes());
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    if (mask.strides()[dim] == 0 && sizes[dim] > 1) sizes[dim] = 1;
  }
  const auto bias = [&](Term keeps) {
    prims::Expression& expression = keeps.expression();
    return select(keeps, expression.constant(0, dtype), expression.constant(kMasked, dtype))
        .to(dtype);
  };
  return expand(prims::map(bias, prims::view(mask, sizes, mask.strides(), mask.offset())),
                mask.sizes());
}

Tensor repeat_heads(const Tensor& tensor, int64_t heads) {
  const int64_t own = tensor.size(-3);
  if (own == heads) return tensor;
  RL_CHECK(own > 0 && heads % own == 0,
           "the {} heads of the key and value must divide the {} heads of the query", own, heads);
  const Tensor spread = unsqueeze(tensor, -3);
  Dims sizes(spread.sizes());
  sizes[sizes.size() - 3] = heads / own;
  return flatten(expand(spread, sizes), -4, -3);
}

Tensor composed_attention(const Attention& a, double scale) {
  const auto per_query_head = [&](const Tensor& tensor) {
    return a.shares_heads ? repeat_heads(tensor, a.query.size(-3)) : tensor;
  };
  Tensor scores = matmul(prims::map([&](Term q) { return q * scale; }, a.query),
                         transpose(per_query_head(a.key), -2, -1));
  if (a.mask.defined()) {
    RL_CHECK(is_broadcastable_to(a.mask.sizes(), scores.sizes()),
             "a mask of shape {} does not broadcast to the scores' shape {}",
             to_string(a.mask.sizes()), to_string(scores.sizes()));
    scores = prims::map([](Term score, Term bias) { return score + bias; }, scores, a.mask);
  }
  if (a.is_causal) {
    const auto hide_future = [](Term score, Term row, Term column) {
      return select(column <= row, score, score.constant(kMasked));
    };
    scores =
        prims::map(hide_future, scores, unsqueeze(prims::iota(scores.size(-2), scores.device()), 1),
                   prims::iota(scores.size(-1), scores.device()));
  }
  return matmul(dropout(safe_softmax(scores, -1), a.dropout_probability, true),
                per_query_head(a.value));
}

Tensor by_kernel(const Attention& a, double scale, bool like_query) {
  const auto batched = [](const Tensor& t) {
    return t.dim() == 4 ? t : placed_at(t, 4 - t.dim(), 4);
  };
  const Tensor query = batched(a.query);
  Dims sizes(query.sizes());
  sizes.back() = a.value.size(-1);
  const Tensor result =
      fused::attention(query, batched(a.key), batched(a.value), a.mask, scale, {a.is_causal},
                       like_query ? strides_like(query) : contiguous_strides(sizes));
  return a.query.dim() == 4 ? result : view(result, Ints(sizes).last(a.query.dim()));
}

Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                    const OptionalTensor& mask, double dropout_probability,
                                    bool is_causal, std::optional<double> given_scale,
                                    bool enable_gqa) {
  Attention a{query, key, value, mask, dropout_probability, is_causal, enable_gqa};
  check_attention(a);
  const bool like_query = follows_query_layout(a);
  RL_CHECK(like_query || !is_causal || !mask.defined(),
           "an explicit attn_mask cannot be combined with is_causal=True");
  const bool suits_kernel =
      is_regular(a) &&
      (!mask.defined() || (mask.dim() <= query.dim() && mask.device() == query.device()));
  // A kernel that takes halves sums them in float32 itself, and may have tensor cores for them.
  const Tensor numbers = mask.defined() && mask.dtype() != DType::kBool ? Tensor(mask) : Tensor();
  if (!suits_kernel || !prims::offered(prims::Offer::kAttention, {query, key, value, numbers})) {
    for (Tensor* operand : {&a.query, &a.key, &a.value}) *operand = widened(*operand);
  }
  a.mask = additive(mask, a.query.dtype());
  const double scale = given_scale.value_or(1 / std::sqrt(static_cast<double>(query.size(-1))));
  const bool fuses =
      suits_kernel && prims::offered(prims::Offer::kAttention, {a.query, a.key, a.value, a.mask});
  const Tensor result = fuses ? by_kernel(a, scale, like_query) : composed_attention(a, scale);
  return finished(result, query.dtype(),
                  like_query ? strides_like(query) : contiguous_strides(result.sizes()));
}

}  // namespace

void declare_attention(Registry& registry) {
  registry.add(
      "aten::scaled_dot_product_attention(Tensor query, Tensor key, Tensor value, "
      "Tensor? attn_mask=None, float dropout_p=0.0, bool is_causal=False, *, float? scale=None, "
      "bool enable_gqa=False) -> Tensor",
      scaled_dot_product_attention, kRandom | kInertUnlessTraining | kSparesInputs);
}

}  // namespace rl::ops::nn
