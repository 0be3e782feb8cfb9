#include "formats/pickle/saved_quantizer.h"

#include "prims/autograd/tape.h"
#include "prims/memory.h"

namespace rl::formats {
namespace {

/// A vector, or before PyTorch 1.6 a list.
struct ChannelNumbers {
  ChannelNumbers(const pickle::Item& item, StorageSource storages) {
    if (item.is(pickle::Kind::kList)) {
      for (const pickle::Item& each : item.node->items) {
        add(each.is(pickle::Kind::kInt) ? Scalar(each.as_int()) : Scalar(each.as_float()));
      }
      return;
    }
    const pickle::Node& call = item.as(pickle::Kind::kCall);
    const std::string function = call.callee.as_global();
    // A quantized tensor here could be the very one that is being read.
    const Tensor vector = function.ends_with("qtensor")
                              ? Tensor()
                              : rebuild_tensor(function, call.arguments, storages);
    RL_CHECK(vector.defined() && vector.dim() == 1 && vector.has_data() && vector.is_contiguous(),
             "the scales and zero points of a quantized tensor must be dense vectors");
    const Tensor on_host = prims::read_on_host(prims::detached(vector), "read scales");
    for (int64_t i = 0; i < vector.numel(); ++i) {
      add(Scalar::load(vector.dtype(), on_host.data() + i * item_size(vector.dtype())));
    }
  }

  void add(const Scalar& number) {
    numbers.push_back(number.to_double());
    are_floats |= number.is_float();
  }

  Quantizer::Numbers numbers;
  bool are_floats = false;
};

}  // namespace

Ref<Quantizer> read_quantizer(Span<pickle::Item> parts, StorageSource storages) {
  const std::string global = parts[0].as_global();
  const auto is_named = [&](QScheme scheme) {
    return global == fmt::format("torch.{}", scheme_name(scheme));
  };
  if (is_named(QScheme::kPerTensor)) {
    return make_ref<Quantizer>(parts[1].as_float(), parts[2].as_int());
  }
  RL_CHECK(
      (is_named(QScheme::kPerChannel) || is_named(QScheme::kPerChannelFloat)) && parts.size() == 4,
      "the quantization scheme {} is not supported", global);
  // The zero points tell these two apart, since `torch.save` writes one name for both.
  ChannelNumbers points(parts[2], storages);
  return make_ref<Quantizer>(points.are_floats ? QScheme::kPerChannelFloat : QScheme::kPerChannel,
                             parts[3].as_int(), ChannelNumbers(parts[1], storages).numbers,
                             std::move(points.numbers));
}

}  // namespace rl::formats
