#include "ops/mobile/contexts.h"

#include "values/compare.h"

namespace rl::ops::mobile {
namespace {

using ContextClass = const NativeClass& (*)();

/// A context's saved state, the arguments of its operator and its fields are all in one order.
template <ContextClass kClass>
Value make_context(Span<Value> parts) {
  const Type& type = *kClass().type();
  Values fields;
  for (const Value& part : with_count(parts, type.parts().size())) {
    const TypePtr& declared = type.parts()[fields.size()];
    if (part.is_tensor()) {
      fields.push_back(constant_copy(part.as_tensor()));
    } else {
      const bool is_list = declared->is(TypeKind::kList);
      fields.push_back(is_list ? make_int_list(Unbox<Ints>::from(part)) : part);
    }
    RL_CHECK(is_instance(fields.back(), *declared), "the {} of a packed layer must be {}",
             type.fields()[fields.size() - 1], to_string(*declared));
  }
  return kClass().create(std::move(fields));
}

template <ContextClass kClass>
void prepack_context(const Operator&, const Call& call) {
  Values arguments;
  for (uint32_t i = 0; i < call.input_count; ++i) arguments.push_back(call.input(i));
  call.output(0) = make_context<kClass>(arguments);
}

/// `lists` name the parts of a convolution's window.
const NativeClass* new_context_class(std::string_view name, Span<std::string_view> lists,
                                     NativeClass::Restore restore) {
  std::vector<NativeClass::Field> fields{{"weight", tensor_type()},
                                         {"bias", Type::optional(tensor_type())}};
  for (const std::string_view list : lists) fields.push_back({list, int_list_type()});
  if (!lists.empty()) fields.push_back({"groups", int_type()});
  for (const std::string_view bound : {"lowest", "highest"}) {
    fields.push_back({bound, Type::optional(Type::of(TypeKind::kNumber))});
  }
  return new NativeClass(name, fields, restore);
}

}  // namespace

const NativeClass& linear_context() {
  static const NativeClass* const instance =
      new_context_class("xnnpack.LinearOpContext", {}, make_context<linear_context>);
  return *instance;
}

const NativeClass& convolution_context() {
  static const NativeClass* const instance =
      new_context_class("xnnpack.Conv2dOpContext", {"stride", "padding", "dilation"},
                        make_context<convolution_context>);
  return *instance;
}

const NativeClass& transposed_context() {
  static const NativeClass* const instance = new_context_class(
      "xnnpack.TransposeConv2dOpContext", {"stride", "padding", "output_padding", "dilation"},
      make_context<transposed_context>);
  return *instance;
}

#define RL_BOUNDS_AND_CONTEXT \
  "Scalar? output_min=None, Scalar? output_max=None) -> __torch__.torch.classes.xnnpack."

void declare_contexts(Registry& registry) {
  registry.add("prepacked::linear_clamp_prepack(Tensor W, Tensor? B=None, " RL_BOUNDS_AND_CONTEXT
               "LinearOpContext",
               prepack_context<linear_context>);
  registry.add(
      "prepacked::conv2d_clamp_prepack(Tensor W, Tensor? B, int[2] stride, int[2] padding, "
      "int[2] dilation, int groups, " RL_BOUNDS_AND_CONTEXT "Conv2dOpContext",
      prepack_context<convolution_context>);
  registry.add(
      "prepacked::conv2d_transpose_clamp_prepack(Tensor W, Tensor? B, int[2] stride, "
      "int[2] padding, int[2] output_padding, int[2] dilation, int groups, " RL_BOUNDS_AND_CONTEXT
      "TransposeConv2dOpContext",
      prepack_context<transposed_context>);
}

}  // namespace rl::ops::mobile
