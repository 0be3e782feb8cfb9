// Products whose weights are plain integer tensors.

#include "ops/aten/joining.h"
#include "ops/aten/matmul.h"
#include "ops/aten/views.h"
#include "ops/nn/support.h"
#include "ops/quantized/conversions.h"
#include "ops/quantized/families.h"
#include "ops/quantized/pytorch_lanes.h"
#include "prims/coded.h"

namespace rl::ops::quantized {
namespace {

using prims::convert_element_type;

/// The kernel gives its sums as float32, so it takes only as much depth as leaves them exact.
Tensor integer_product_by_kernel(const Tensor& left, const Tensor& right) {
  const bool is_signed = left.dtype() == DType::kInt8;
  const int64_t most_depth = is_signed ? 1024 : 512;
  const int32_t zero_point = is_signed ? 128 : 0;
  const Ref<Quantizer> unit = make_ref<Quantizer>(1, 0);
  const Tensor no_bias;
  Tensor total;
  for (int64_t first = 0; first < left.size(1); first += most_depth) {
    Tensor codes = slice(left, 1, first, first + most_depth);
    if (is_signed) codes = prims::map([](Term x) { return (x ^ -128).to(DType::kUInt8); }, codes);
    const Tensor weight =
        with_quantizer(transpose(slice(right, 0, first, first + most_depth), 0, 1), *unit);
    const Tensor sums = prims::int8::linear(codes, {{.input = {1, zero_point}}, weight, no_bias},
                                            {left.size(0), right.size(1)});
    const auto add = [](Term sum, Term more) {
      return (sum + more.to(DType::kInt32)).to(DType::kInt32);
    };
    total =
        total.defined() ? prims::map(add, total, sums) : convert_element_type(sums, DType::kInt32);
  }
  return total;
}

Tensor integer_product(const Tensor& left, const Tensor& right) {
  RL_CHECK(left.dim() == 2 && right.dim() == 2 && left.size(1) == right.size(0) &&
               (left.dtype() == DType::kInt8 || left.dtype() == DType::kUInt8) &&
               right.dtype() == DType::kInt8,
           "_int_mm multiplies an int8 or uint8 matrix by an int8 one, and cannot take {} and {}",
           describe(left), describe(right));
  if (prims::int8::offered({left, right})) return integer_product_by_kernel(left, right);
  return matmul(convert_element_type(left, DType::kInt32),
                convert_element_type(right, DType::kInt32));
}

bool suits_coded_weight(const Tensor& rows, const Tensor& scales) {
  return rows.dim() == 2 && rows.dtype() == scales.dtype() &&
         (rows.dtype() == DType::kFloat32 || nn::is_narrow_float(rows.dtype()));
}

Tensor byte_weight_product(const Tensor& rows, const Tensor& codes, const Tensor& scales) {
  RL_CHECK(suits_coded_weight(rows, scales) && codes.dtype() == DType::kInt8 && codes.dim() == 2 &&
               codes.size(1) == rows.size(1) && scales.sizes() == codes.sizes().first(1),
           "_weight_int8pack_mm cannot multiply {} by the codes {} with the scales {}",
           describe(rows), describe(codes), describe(scales));
  if (prims::int8::offered({rows, codes, scales})) {
    return convert_element_type(
        prims::coded::byte_product(nn::widened(rows), codes, nn::widened(scales)), rows.dtype());
  }
  return prims::map([&](Term sum, Term scale) { return (sum * scale).to(rows.dtype()); },
                    linear(nn::widened(rows), convert_element_type(codes, DType::kFloat32)),
                    scales);
}

/// Outputs of a 4-bit weight in blocks of one width. A block has half as many bytes for each input.
struct NibbleBlocks {
  int64_t first;
  int64_t outputs;
  int64_t width;
  /// Whether a byte has outputs that are half a block apart, and not neighbours.
  bool is_split;
};

/// PyTorch's order depends on the processor that it runs on, and a packed weight does not name it.
SmallVector<NibbleBlocks, 2> nibble_layout(int64_t outputs) {
  RL_CHECK(outputs > 0 && outputs % 16 == 0,
           "a 4-bit weight needs a multiple of 16 outputs, but has {}", outputs);
  const int64_t width = pytorch_lanes() == 16 ? 64 : 32;
  const bool is_split = pytorch_lanes() > 0;
  const int64_t rest = outputs % width;
  SmallVector<NibbleBlocks, 2> layout;
  if (rest < outputs) layout.push_back({0, outputs - rest, width, is_split});
  if (rest > 0) layout.push_back({outputs - rest, rest, rest, false});
  return layout;
}

/// Codes [outputs, inputs] as [blocks, inputs, a block's bytes for one input, a byte's two codes].
Tensor in_byte_order(const Tensor& codes, const NibbleBlocks& part) {
  const int64_t blocks = part.outputs / part.width;
  return part.is_split ? permute(unflatten(codes, 0, {blocks, 2, part.width / 2}), {0, 3, 2, 1})
                       : permute(unflatten(codes, 0, {blocks, part.width / 2, 2}), {0, 3, 1, 2});
}

Tensor pack_nibbles(const Tensor& codes, int64_t) {
  RL_CHECK(codes.dtype() == DType::kInt32 && codes.dim() == 2 && codes.size(1) % 2 == 0,
           "a 4-bit weight is packed from an int32 matrix of even width, not from {}",
           describe(codes));
  Tensors parts;
  for (const NibbleBlocks& part : nibble_layout(codes.size(0))) {
    const Tensor pairs = in_byte_order(narrow(codes, 0, part.first, part.outputs), part);
    const Tensor bytes =
        prims::map([](Term low, Term high) { return (low | high * 16).to(DType::kUInt8); },
                   select(pairs, 3, 0), select(pairs, 3, 1));
    parts.push_back(reshape(bytes, {part.outputs, codes.size(1) / 2}));
  }
  return cat(parts);
}

/// The float32 weight [outputs, inputs].
Tensor unpack_nibbles(const Tensor& bytes, const Tensor& pairs, const NibbleBlocks& part) {
  const int64_t depth = 2 * bytes.size(1);
  const Tensor codes = prims::empty({part.outputs, depth}, DType::kUInt8, bytes.device());
  const Tensor halves = in_byte_order(codes, part);
  const Tensor source = reshape(bytes, halves.sizes().first(3));
  for (const int64_t half : {0, 1}) {
    const auto code = [&](Term byte) {
      return (apply(ScalarOp::kShiftRight, byte, 4 * half) & 15).to(DType::kUInt8);
    };
    prims::copy_into(select(halves, 3, half), prims::map(code, source));
  }
  const Tensor by_output = transpose(pairs, 0, 1);
  const auto weight = [](Term code, Term scale, Term middle) {
    return (code.to(DType::kFloat32) - 8) * scale + middle;
  };
  return flatten(prims::map(weight, unflatten(codes, 1, {pairs.size(0), depth / pairs.size(0)}),
                            narrow(by_output, 2, 0, 1), narrow(by_output, 2, 1, 1)),
                 1);
}

Tensor nibble_weight_product(const Tensor& rows, const Tensor& packed, int64_t group,
                             const Tensor& pairs) {
  RL_CHECK(group == 32 || group == 64 || group == 128 || group == 256,
           "a group of 4-bit weights has 32, 64, 128 or 256 of them, not {}", group);
  RL_CHECK(
      suits_coded_weight(rows, pairs) && packed.dtype() == DType::kUInt8 && packed.dim() == 2 &&
          rows.size(1) > 0 && rows.size(1) % group == 0 && packed.size(1) == rows.size(1) / 2 &&
          pairs.sizes() == Ints({rows.size(1) / group, packed.size(0), 2}),
      "cannot multiply {} by the 4-bit weight {} with the scales and zeros {} for groups of {}",
      describe(rows), describe(packed), describe(pairs), group);
  const Tensor wide = nn::widened(rows);
  Tensors results;
  for (const NibbleBlocks& part : nibble_layout(packed.size(0))) {
    const Tensor bytes = narrow(packed, 0, part.first, part.outputs);
    Tensor own = narrow(pairs, 1, part.first, part.outputs);
    if (own.dtype() == DType::kFloat16) own = nn::widened(own);
    results.push_back(part.is_split && prims::int8::offered({rows, packed, pairs})
                          ? prims::coded::nibble_product(wide, bytes, own, part.width)
                          : linear(wide, unpack_nibbles(bytes, own, part)));
  }
  return convert_element_type(results.size() == 1 ? results[0] : cat(results, 1), rows.dtype());
}

}  // namespace

void declare_products(Registry& registry) {
  registry.add("aten::_int_mm(Tensor self, Tensor mat2) -> Tensor", integer_product,
               kOut | kKeepsRank);
  registry.add("aten::_weight_int8pack_mm(Tensor self, Tensor mat2, Tensor scales) -> Tensor",
               byte_weight_product, kKeepsRank);
  registry.add("aten::_convert_weight_to_int4pack_for_cpu(Tensor self, int innerKTiles) -> Tensor",
               pack_nibbles, kKeepsRank);
  registry.add(
      "aten::_weight_int4pack_mm_for_cpu(Tensor self, Tensor mat2, int qGroupSize, "
      "Tensor qScaleAndZeros) -> Tensor",
      nibble_weight_product, kKeepsRank);
}

}  // namespace rl::ops::quantized
