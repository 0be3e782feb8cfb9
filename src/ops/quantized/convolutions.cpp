#include "ops/aten/views.h"
#include "ops/quantized/families.h"
#include "ops/quantized/layers.h"
#include "ops/quantized/packed.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"

namespace rl::ops::quantized {
namespace {

/// The spatial dimensions of the packed weights of a convolution over `rank` of them.
constexpr int64_t packed_rank(int64_t rank) { return rank == 1 ? 2 : rank; }

struct PackedConvolution {
  enum Field : uint8_t {
    kWeight,
    kBias,
    kStride,
    kPadding,
    kDilation,
    kOutputPadding,
    kGroups,
    kTransposed
  };

  PackedConvolution(const Value& object, int64_t rank)
      : fields(convolution_class(packed_rank(rank)).fields_of(object)),
        weight(fields[kWeight].as_tensor()),
        bias(Unbox<OptionalTensor>::from(fields[kBias])) {}

  SmallVector<int64_t, 8> list(Field field) const { return Unbox<Ints>::from(fields[field]); }

  const Span<Value> fields;
  const Tensor& weight;
  const Tensor bias;
};

/// A line as an image of height one, or back. Channels come before that dimension.
Tensor change_height(const Tensor& tensor, Tensor (*change)(const Tensor&, int64_t)) {
  if (!is_quantized(tensor.dtype())) return change(tensor, 2);
  return with_quantizer(change(codes_of(tensor), 2), quantizer_of(tensor));
}

Value pack_convolution(int64_t rank, const Tensor& weight, const Tensor& bias, Ints stride,
                       Ints padding, Ints dilation, Ints output_padding, int64_t groups,
                       bool transposed) {
  check_layer(weight, rank + 2, transposed ? 1 : 0, bias);
  nn::make_window(rank, weight.sizes().drop_front(2), stride, padding, dilation);
  return convolution_class(rank).create(
      {constant_copy(weight), constant_copy(bias), make_int_list(stride), make_int_list(padding),
       make_int_list(dilation), make_int_list(output_padding), groups, transposed});
}

template <int64_t kRank, bool kTransposed>
Value prepack_any_convolution(const Tensor& weight, const OptionalTensor& bias, Ints stride,
                              Ints padding, Ints output_padding, Ints dilation, int64_t groups) {
  if constexpr (kRank == 1) {
    const auto over_image = [](Ints line, int64_t height) {
      RL_CHECK(!line.empty(), "a convolution needs a stride, a padding and a dilation");
      return Dims{height, line.back()};
    };
    return pack_convolution(2, weight.dim() == 3 ? change_height(weight, unsqueeze) : weight, bias,
                            over_image(stride, 1), over_image(padding, 0), over_image(dilation, 1),
                            over_image(output_padding, 0), groups, kTransposed);
  }
  return pack_convolution(kRank, weight, bias, stride, padding, dilation, output_padding, groups,
                          kTransposed);
}

template <int64_t kRank>
Value prepack_convolution(const Tensor& weight, const OptionalTensor& bias, Ints stride,
                          Ints padding, Ints dilation, int64_t groups) {
  return prepack_any_convolution<kRank, false>(weight, bias, stride, padding, {0}, dilation,
                                               groups);
}

/// `settings` are the rank; the strides, paddings, dilations and output paddings; the groups; and
/// flags, of which the lowest says that it is transposed.
Value pack_from_settings(int64_t rank, Ints settings, const Value& weight, const Value& bias) {
  RL_CHECK(static_cast<int64_t>(settings.size()) == 4 * rank + 3 && settings[0] == rank,
           "the saved settings do not suit a convolution over {} dimensions", rank);
  const auto part = [&](int64_t i) { return settings.drop_front(1 + i * rank).first(rank); };
  return pack_convolution(rank, weight.as_tensor(), Unbox<OptionalTensor>::from(bias), part(0),
                          part(1), part(2), part(3), settings[4 * rank + 1],
                          (settings.back() & 1) != 0);
}

/// The state has had three forms:
///   (weight, bias, strides, paddings, dilations, groups), with each number in a tensor;
///   ("2", [settings, weight], [bias]);
///   (3, settings, [None, weight, bias]).
template <int64_t kRank>
Value restore_convolution(Span<Value> state) {
  if (!state.empty() && state[0].is_tensor()) {
    Dims settings{kRank};
    for (const Value& list : with_count(state, 6).drop_front(2).first(3)) {
      for (const Value& number : with_count(list.as<List>().items, kRank)) {
        settings.push_back(prims::item(number.as_tensor()).to_int());
      }
    }
    settings.resize(4 * kRank + 1, 0);
    settings.append({prims::item(state[5].as_tensor()).to_int(), 0});
    return pack_from_settings(kRank, settings, state[0], state[1]);
  }
  const Span<Value> optional = with_count(state, 3)[2].as<List>().items;
  if (state[0].is_identical(3)) {
    return pack_from_settings(kRank, Unbox<Ints>::from(state[1]), with_count(optional, 3)[1],
                              optional[2]);
  }
  RL_CHECK(state[0].is(Value::Tag::kString) && state[0].as_string() == "2",
           "this version of a packed convolution is not supported");
  const Span<Value> required = with_count(state[1].as<List>().items, 2);
  RL_CHECK(required[0].as_tensor().numel() == 4 * kRank + 3, "the saved settings are damaged");
  return pack_from_settings(kRank, prims::to_ints(required[0].as_tensor()), required[1],
                            optional.empty() ? Value() : optional[0]);
}

/// In the newest form.
Values save_convolution(Span<Value> fields) {
  using enum PackedConvolution::Field;
  const int64_t rank = fields[kWeight].as_tensor().dim() - 2;
  Dims settings{rank};
  for (const auto list : {kStride, kPadding, kDilation, kOutputPadding}) {
    for (int64_t axis = 0; axis < rank; ++axis) {
      settings.push_back(nn::for_axis(Unbox<Ints>::from(fields[list]), axis, rank, "a setting"));
    }
  }
  settings.append({fields[kGroups].as_int(), fields[kTransposed].as_bool() ? 1 : 0});
  return {3, make_int_list(settings),
          make_ref<List>(Type::list(Type::optional(tensor_type())),
                         Values{Value(), fields[kWeight], fields[kBias]})};
}

template <int64_t kRank>
std::tuple<Tensor, Tensor> unpack_convolution(const Value& object) {
  const PackedConvolution packed(object, kRank);
  const Tensor weight = prims::clone(packed.weight);
  return {kRank == 1 ? change_height(weight, squeeze) : weight,
          packed.bias.defined() ? prims::clone(packed.bias) : Tensor()};
}

Tensor run_packed_convolution(int64_t rank, const Tensor& input, const Value& object,
                              const Mode& mode) {
  using enum PackedConvolution::Field;
  const PackedConvolution packed(object, rank);
  RL_CHECK(input.dim() == rank + 2 && packed.weight.dim() == packed_rank(rank) + 2,
           "a quantized convolution expected an input with {} dimensions, but got {}", rank + 2,
           describe(input));
  const auto output_padding = packed.list(kOutputPadding);
  const Geometry geometry{
      nn::make_window(packed_rank(rank), packed.weight.sizes().drop_front(2), packed.list(kStride),
                      packed.list(kPadding), packed.list(kDilation)),
      packed.fields[kGroups].as_int(), packed.fields[kTransposed].as_bool(), output_padding};
  const Tensor result = int8_convolution(rank == 1 ? change_height(input, unsqueeze) : input,
                                         packed.weight, packed.bias, geometry, mode);
  return rank == 1 ? change_height(result, squeeze) : result;
}

template <int64_t kRank, bool kRelu>
Tensor run_static_convolution(const Tensor& input, const Value& object, double scale,
                              int64_t zero_point) {
  return run_packed_convolution(kRank, input, object, Mode::with_output(scale, zero_point, kRelu));
}

/// As in PyTorch, a channels-last addend becomes the result.
template <bool kRelu>
Tensor run_added_convolution(const Tensor& input, const Tensor& addend, const Value& object,
                             double scale, int64_t zero_point) {
  const Tensor real = run_packed_convolution(2, input, object, Mode::to_float(false));
  RL_CHECK(real.sizes() == addend.sizes(), "cannot add {} to a convolution that gives {}",
           describe(addend), describe(real));
  const Tensor sum =
      prims::map([](prims::Term a, prims::Term b) { return a + b; }, real, dequantize(addend));
  const Tensor result =
      quantize(sum, *make_ref<Quantizer>(scale, zero_point), input.dtype(), kRelu);
  return addend.is_contiguous(MemoryFormat::kChannelsLast) ? write_codes(addend, result) : result;
}

/// Archives before PyTorch 1.6 repeat what the packed weights say.
template <int64_t kRank, bool kRelu>
Tensor run_old_convolution(const Tensor& input, const Value& object, Ints, Ints, Ints, int64_t,
                           double scale, int64_t zero_point) {
  return run_static_convolution<kRank, kRelu>(input, object, scale, zero_point);
}

/// As in PyTorch, the result is quantized on the way as the input was.
template <int64_t kRank>
Tensor run_dynamic_convolution(const Tensor& input, const Value& object, bool reduce_range) {
  const auto [scale, zero_point] = choose_quantization(input, DType::kQUInt8, reduce_range);
  return dequantize(run_static_convolution<kRank, false>(
      quantize_per_tensor(input, scale, zero_point, DType::kQUInt8), object, scale, zero_point));
}

const NativeClass* new_convolution_class(std::string_view name, NativeClass::Restore restore) {
  return new NativeClass(name,
                         {{"weight", tensor_type()},
                          {"bias", Type::optional(tensor_type())},
                          {"stride", int_list_type()},
                          {"padding", int_list_type()},
                          {"dilation", int_list_type()},
                          {"output_padding", int_list_type()},
                          {"groups", int_type()},
                          {"transposed", bool_type()}},
                         restore, save_convolution);
}

// The words are the operator's name, the class of its weights, and further parameters.
constexpr std::string_view kPrepackSchema =
    "quantized::{0}_prepack(Tensor weight, Tensor? bias, int[] stride, int[] padding, "
    "{2}int[] dilation, int groups) -> " RL_PACKED("{1}");
constexpr std::string_view kUnpackSchema =
    "quantized::{0}(" RL_PACKED("{1}") " packed_weights) -> (Tensor, Tensor?)";
constexpr std::string_view kRunSchema =
    "quantized::{0}(Tensor qx, " RL_PACKED("{1}") " packed_weight, {2}) -> Tensor";

#define RL_QCONV_OUTPUT "float output_scale, int output_zero_point"

template <int64_t kRank>
void add_convolutions(Registry& registry, std::string_view packed) {
  const std::string plain = fmt::format("conv{}d", kRank);
  const std::string transposed = fmt::format("conv_transpose{}d", kRank);
  registry.add(kPrepackSchema, {plain, packed, ""}, prepack_convolution<kRank>);
  registry.add(kPrepackSchema, {transposed, packed, "int[] output_padding, "},
               prepack_any_convolution<kRank, true>);
  for (const std::string& name : {plain, transposed}) {
    registry.add(kUnpackSchema, {name + "_unpack", packed}, unpack_convolution<kRank>);
    registry.add(kRunSchema, {name, packed, RL_QCONV_OUTPUT}, run_static_convolution<kRank, false>,
                 kKeepsRank);
    registry.add(kRunSchema, {name + "_dynamic", packed, "bool reduce_range=False"},
                 run_dynamic_convolution<kRank>, kKeepsRank);
  }
  registry.add(kRunSchema, {plain + "_relu", packed, RL_QCONV_OUTPUT},
               run_static_convolution<kRank, true>, kKeepsRank);
  if constexpr (kRank > 1) {
    constexpr std::string_view kOld =
        "int[] stride, int[] padding, int[] dilation, int groups, " RL_QCONV_OUTPUT;
    registry.add(kUnpackSchema, {"unpack." + plain, packed}, unpack_convolution<kRank>);
    registry.add(kRunSchema, {plain + ".old", packed, kOld}, run_old_convolution<kRank, false>,
                 kKeepsRank);
    registry.add(kRunSchema, {plain + "_relu.old", packed, kOld}, run_old_convolution<kRank, true>,
                 kKeepsRank);
  }
}

}  // namespace

const NativeClass& convolution_class(int64_t rank) {
  static const NativeClass* const classes[] = {
      new_convolution_class("quantized.Conv2dPackedParamsBase", restore_convolution<2>),
      new_convolution_class("quantized.Conv3dPackedParamsBase", restore_convolution<3>)};
  return *classes[rank - 2];
}

void declare_convolutions(Registry& registry) {
  add_convolutions<1>(registry, "Conv2d");
  add_convolutions<2>(registry, "Conv2d");
  add_convolutions<3>(registry, "Conv3d");
  registry.add(kPrepackSchema, {"conv", "Conv2d", ""}, prepack_convolution<2>);
  registry.add(kUnpackSchema, {"conv_unpack", "Conv2d"}, unpack_convolution<2>);
  constexpr std::string_view kAdded = "quantized::{0}(Tensor qx, Tensor(a!) qaccum, " RL_PACKED(
      "Conv2d") " packed_weight, " RL_QCONV_OUTPUT ") -> Tensor(a|b)";
  registry.add(kAdded, {"conv2d_add"}, run_added_convolution<false>, kChangesMetadata);
  registry.add(kAdded, {"conv2d_add_relu"}, run_added_convolution<true>, kChangesMetadata);
}

}  // namespace rl::ops::quantized
