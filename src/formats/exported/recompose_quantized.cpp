// A program that was quantized after export computes in floats, between conversions to codes and
// back. A layer between two such conversions can work on the codes.

#include <algorithm>
#include <unordered_set>

#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

constexpr std::string_view kQuantize = "quantized_decomposed.quantize_per_tensor";
constexpr std::string_view kDequantize = "quantized_decomposed.dequantize_per_tensor";
constexpr std::string_view kLinear = "quantized_decomposed.linear.default";
constexpr std::string_view kConvolution = "quantized_decomposed.conv2d.default";

/// The inputs of those two conversions.
enum Place : uint8_t { kValues, kScale, kZeroPoint, kLeast, kMost, kCodeType, kPlaceCount };

bool converts(const Node& node, std::string_view family, DType codes) {
  if (node.family() != family || node.inputs.size() != kPlaceCount ||
      !node.inputs[kCodeType].value.equals(codes))
    return false;
  // The kernels take no zero point that is not itself a code.
  const Argument& zero = node.inputs[kZeroPoint].value;
  const int64_t least = codes == DType::kInt8 ? INT8_MIN : 0;
  return zero.is(Argument::Kind::kName) ||
         (zero.constant.is(Value::Tag::kInt) && zero.constant.as_int() >= least &&
          zero.constant.as_int() <= least + UINT8_MAX);
}

bool spans(const Node& conversion, int least, int most) {
  return has_number(&conversion, kLeast, least) && has_number(&conversion, kMost, most);
}

const Node* conversion_to(const Editor& editor, const Argument& value, std::string_view family,
                          DType codes) {
  const Node* node = editor.maker(value);
  return node != nullptr && converts(*node, family, codes) ? node : nullptr;
}

/// A scale or a zero point that is chosen as the program runs is a tensor.
void read_numbers(Editor& editor, Node& node) {
  if ((node.family() != kQuantize && node.family() != kDequantize) ||
      node.inputs.size() != kPlaceCount)
    return;
  for (const Place place : {kScale, kZeroPoint}) {
    Argument& value = node.inputs[place].value;
    if (value.is_tensor()) value = editor.insert("aten.item.default", {{"self", value}});
  }
}

/// The kernels take unsigned codes. Signed ones that are only converted back may as well be those.
void make_codes_unsigned(Graph& graph) {
  std::unordered_map<std::string_view, size_t> conversions;
  for (const Node& node : graph.nodes) {
    if (converts(node, kDequantize, DType::kInt8)) ++conversions[node.inputs[kValues].value.name];
  }
  std::unordered_set<std::string_view> shifted;
  Editor editor(graph);
  editor.run([&](Node& node) {
    const Argument& result = node.outputs[0];
    if (converts(node, kQuantize, DType::kInt8) && spans(node, INT8_MIN, INT8_MAX) &&
        conversions[result.name] == editor.uses(result)) {
      shifted.insert(result.name);
    } else if (!converts(node, kDequantize, DType::kInt8) ||
               !shifted.contains(node.inputs[kValues].value.name)) {
      return;
    }
    Argument& zero = node.inputs[kZeroPoint].value;
    zero =
        zero.is(Argument::Kind::kConstant)
            ? Argument::of(zero.constant.as_int() - INT8_MIN)
            : editor.insert("aten.sub.Scalar", {{"self", zero}, {"other", Argument::of(INT8_MIN)}});
    node.inputs[kLeast].value = Argument::of(0);
    node.inputs[kMost].value = Argument::of(UINT8_MAX);
    node.inputs[kCodeType].value.constant = DType::kUInt8;
  });
}

/// The quantized tensor that a float weight is made from, with any scales along its outputs.
std::optional<Argument> quantized_weight(Editor& editor, const Argument& weight) {
  if (const Node* whole = conversion_to(editor, weight, kDequantize, DType::kInt8)) {
    return editor.insert("aten._make_per_tensor_quantized_tensor.default",
                         {whole->inputs.begin(), whole->inputs.begin() + kLeast});
  }
  const Node* channels =
      editor.plain_maker(weight, "quantized_decomposed.dequantize_per_channel.default", 7);
  if (!has_number(channels, 3, 0) || !channels->inputs[6].value.equals(DType::kInt8) ||
      !channels->inputs[2].value.is_tensor()) {
    return std::nullopt;
  }
  return editor.insert("aten._make_per_channel_quantized_tensor.default",
                       {channels->inputs.begin(), channels->inputs.begin() + 4});
}

void take_codes(Editor& editor, const Node& node) {
  std::vector<Input> in = node.inputs;
  bool is_convolution = node.target == "aten.conv2d.default";
  if (node.target == "aten.convolution.default" && in.size() == 9 && in[6].value.equals(false)) {
    in.erase(in.begin() + 6, in.begin() + 8);
    is_convolution = true;
  } else if (!is_convolution && node.target != "aten.linear.default") {
    return;
  }
  const Node* codes = conversion_to(editor, in[0].value, kDequantize, DType::kUInt8);
  if (codes == nullptr || in.size() < 2 ||
      editor.sizes(in[1].value).size() != (is_convolution ? 4 : 2) ||
      (is_convolution && editor.sizes(in[0].value).size() != 4) ||
      (in.size() > 2 && in[2].value.is_tensor() &&
       editor.sizes(in[2].value) != Editor::Sizes{editor.sizes(in[1].value)[0]})) {
    return;
  }
  const std::optional<Argument> weight = quantized_weight(editor, in[1].value);
  if (!weight) return;
  in[1].value = *weight;
  in.erase(in.begin());
  in.insert(in.begin(), codes->inputs.begin(), codes->inputs.begin() + kLeast);
  editor.become(is_convolution ? kConvolution : kLinear, std::move(in));
}

/// Null unless `value` is the result of a layer on codes, which nothing else uses.
const Node* sole_layer(const Editor& editor, const Argument& value) {
  const Node* layer = editor.maker(value);
  const bool is_layer =
      layer != nullptr && (layer->target == kLinear || layer->target == kConvolution);
  return is_layer && editor.uses(value) == 1 ? layer : nullptr;
}

/// Whether the node is a ReLU, as far as the codes that `quantize` makes of its result can tell.
bool rectifies(const Node& node, const Node& quantize) {
  if (node.target == "aten.relu.default") return true;
  const Value& scale = quantize.inputs[kScale].value.constant;
  const Value& zero = quantize.inputs[kZeroPoint].value.constant;
  if (node.target != "aten.hardtanh.default" || node.inputs.size() != 3 ||
      !has_number(&node, 1, 0) || !scale.is(Value::Tag::kFloat) || !zero.is(Value::Tag::kInt)) {
    return false;
  }
  const Value& top = node.inputs[2].value.constant;
  constexpr double kSurelyRoundsUp = UINT8_MAX - 0.25;
  return (top.is(Value::Tag::kFloat) || top.is(Value::Tag::kInt)) &&
         top.as_scalar().to_double() / scale.as_float() + static_cast<double>(zero.as_int()) >
             kSurelyRoundsUp;
}

/// The conversion that gave `value`, if it undoes the one that `quantize` makes.
const Node* inverse_of(const Editor& editor, const Argument& value, const Node& quantize) {
  const Node* source = conversion_to(editor, value, kDequantize, DType::kUInt8);
  const auto is_same = [&](Place place) {
    const Argument& own = quantize.inputs[place].value;
    return own.is(Argument::Kind::kConstant) && source->inputs[place].value.equals(own.constant);
  };
  return source != nullptr && is_same(kScale) && is_same(kZeroPoint) ? source : nullptr;
}

/// Has the layer before a conversion to codes give them itself.
void give_codes(Editor& editor, const Node& quantize) {
  const Argument* value = &quantize.inputs[kValues].value;
  const Node* last = editor.maker(*value);
  const bool has_relu = last != nullptr && editor.uses(*value) == 1 && rectifies(*last, quantize);
  if (has_relu) value = &last->inputs[0].value;
  const Node* inverse = editor.uses(*value) == 1 ? inverse_of(editor, *value, quantize) : nullptr;
  const Node* layer =
      sole_layer(editor, inverse != nullptr ? inverse->inputs[kValues].value : *value);
  if (layer == nullptr) return;
  // After an inverse, the layer must already give just these codes.
  const auto gives = [&](std::string_view name, Place place) {
    return layer->find(name) != nullptr &&
           layer->find(name)->equals(quantize.inputs[place].value.constant);
  };
  if (inverse != nullptr ? !gives("output_scale", kScale) || !gives("output_zero_point", kZeroPoint)
                         : layer->find("output_scale") != nullptr) {
    return;
  }
  std::vector<Input> inputs = layer->inputs;
  if (has_relu && layer->find("relu") == nullptr)
    inputs.push_back({"relu", Argument::of(true), true});
  if (inverse == nullptr) {
    inputs.push_back({"output_scale", quantize.inputs[kScale].value, true});
    inputs.push_back({"output_zero_point", quantize.inputs[kZeroPoint].value, true});
  }
  editor.become(layer->target, std::move(inputs));
}

/// Codes that are pooled, and come back with the same scale, need no conversions.
void pool_codes(Editor& editor, const Node& quantize) {
  const Node* pool = editor.maker(quantize.inputs[kValues].value, "aten.max_pool2d.default");
  const Node* source =
      pool != nullptr ? inverse_of(editor, pool->inputs[0].value, quantize) : nullptr;
  if (source == nullptr) return;
  std::vector<Input> inputs = pool->inputs;
  inputs[0].value = editor.insert("aten._make_per_tensor_quantized_tensor.default",
                                  {source->inputs.begin(), source->inputs.begin() + kLeast});
  editor.become("aten.int_repr.default",
                {{"self", editor.insert(pool->target, std::move(inputs))}});
}

/// The layers give channels-last results, where the graph had contiguous ones.
void restore_layouts(Graph& graph) {
  for (Argument& output : graph.outputs) {
    const std::optional<TensorMeta> meta = graph.meta_of(output);
    if (!meta || meta->strides.size() != 4 || !meta->strides[3].is_fixed() ||
        meta->strides[3].value != 1)
      continue;
    const Argument dense =
        Argument::named(graph.new_names.emplace_back(fmt::format("{}.dense", output.name)));
    graph.nodes.push_back({"aten.contiguous.default", {{"self", output}}, {dense}});
    output = dense;
  }
}

}  // namespace

void recompose_quantized(Graph& graph) {
  make_codes_unsigned(graph);
  Editor editor(graph);
  editor.run([&](Node& node) {
    read_numbers(editor, node);
    take_codes(editor, node);
    const auto gives_bytes = [&] {
      return converts(node, kQuantize, DType::kUInt8) && spans(node, 0, UINT8_MAX);
    };
    if (gives_bytes()) give_codes(editor, node);
    if (gives_bytes()) pool_codes(editor, node);
  });
  restore_layouts(graph);
}

}  // namespace rl::exported
