#include "prims/cost.h"

#include <algorithm>

namespace rl::prims {
namespace {

/// What is broadcast counts once.
double bytes_in(const Tensor& tensor) {
  if (!tensor.defined()) return 0;
  int64_t elements = 1;
  for (int64_t dim = 0; dim < tensor.dim(); ++dim)
    elements *= tensor.stride(dim) != 0 ? tensor.size(dim) : std::min<int64_t>(tensor.size(dim), 1);
  return double(elements) * double(item_size(tensor.dtype()));
}

double multiply_adds(const Operation& operation, Operands inputs, const Tensor& result) {
  const std::string_view name = name_of(operation);
  const auto outputs = static_cast<double>(result.numel());
  if (name == "matmul" || name == "linear" || name == "coded product")
    return outputs * double(inputs[0]->size(-1));
  if (name == "convolution" || name == "int8 layer") {
    const auto* convolution = std::get_if<op::Convolution>(&operation);
    const bool is_transposed = convolution != nullptr && convolution->is_transposed;
    return (is_transposed ? double(inputs[0]->numel()) : outputs) * double(inputs[1]->numel()) /
           double(inputs[1]->size(0));
  }
  if (const auto* chain = std::get_if<op::ConvolutionChain>(&operation)) {
    double total = 0;
    for (size_t i = 0; i < chain->layers.size(); ++i) {
      if (chain->layers[i].is_pool) continue;
      total += double(result.size(0) * chain->layers[i].height * chain->layers[i].width) *
               double(inputs[i * op::kLayerInputs + op::kWeight]->numel());
    }
    return total;
  }
  if (name == "attention")
    return (double(inputs[0]->numel()) + outputs) * double(inputs[1]->size(2));
  if (name == "lstm")
    return double(result.size(0)) * double(inputs[3]->numel() + inputs[4]->numel());
  return 0;
}

}  // namespace

Cost cost_of(const Work& work) {
  const auto& [operation, backend, inputs, results] = work;
  const std::string_view name = name_of(operation);
  Cost cost;
  if (name == "view" || backend == nullptr) return cost;
  // These touch no more of the indexed tensor than they move.
  for (const Operand input : inputs.drop_front(name == "gather" ? 1 : 0))
    cost.bytes += bytes_in(input);
  for (const Tensor& result : results) {
    cost.bytes += bytes_in(name == "scatter" ? *inputs[0] : result) * (name == "gather" ? 2 : 1);
  }
  cost.operations = 2 * multiply_adds(operation, inputs, results[0]);
  return cost;
}

}  // namespace rl::prims
