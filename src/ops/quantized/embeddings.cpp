#include "ops/quantized/conversions.h"
#include "ops/quantized/families.h"
#include "ops/quantized/packed.h"
#include "prims/memory.h"

// The prelude looks rows up, in the fields of the class here.
namespace rl::ops::quantized {
namespace {

Value pack_embedding(const Tensor& weight, int64_t bits) {
  const Quantizer& quantizer = quantizer_of(weight);
  RL_CHECK(weight.dtype() == DType::kQUInt8 && weight.dim() == 2 && !quantizer.is_per_tensor() &&
               quantizer.axis == 0,
           "a quantized embedding needs a quint8 matrix with a scale for each row, but got {}",
           describe(weight));
  const Tensor copy = constant_copy(weight);
  return embedding_class().create(
      {copy, codes_of(copy), as_vector(quantizer.scales, DType::kFloat32, weight.device()),
       as_vector(quantizer.zero_points, DType::kFloat32, weight.device()), bits});
}

/// (version, [weight], floats, [bits for each code])
Value restore_embedding(Span<Value> state) {
  RL_CHECK(with_count(state, 4)[0].is_identical(1),
           "this version of a packed embedding is not supported");
  return pack_embedding(with_count(state[1].as<List>().items, 1)[0].as_tensor(),
                        with_count(state[3].as<List>().items, 1)[0].as_int());
}

Values save_embedding(Span<Value> fields) {
  RL_CHECK(fields[4].as_int() == 8, "an embedding of {} bits cannot be saved", fields[4].as_int());
  return {1, make_tensor_list({fields[0].as_tensor()}), make_ref<List>(Type::list(float_type())),
          make_int_list({8})};
}

}  // namespace

const NativeClass& embedding_class() {
  static const NativeClass* const instance = new NativeClass("quantized.EmbeddingPackedParamsBase",
                                                             {{"weight", tensor_type()},
                                                              {"codes", tensor_type()},
                                                              {"scales", tensor_type()},
                                                              {"zero_points", tensor_type()},
                                                              {"bits", int_type()}},
                                                             restore_embedding, save_embedding);
  return *instance;
}

void declare_embeddings(Registry& registry) {
  registry.add("quantized::embedding_bag_prepack(Tensor weight) -> " RL_PACKED("Embedding"),
               [](const Tensor& weight) { return pack_embedding(weight, 8); });
  registry.add("quantized::embedding_bag_unpack(" RL_PACKED("Embedding") " W_prepack) -> Tensor",
               [](const Value& object) {
                 return prims::clone(embedding_class().fields_of(object)[0].as_tensor());
               });
}

}  // namespace rl::ops::quantized
