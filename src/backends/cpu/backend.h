#pragma once

#include "prims/backend.h"

// The kernels, each in the file of its family. Those that are worth it have two phases.
namespace rl::cpu {

namespace op = prims::op;
using prims::Addresses;
using prims::Kernel;

const Kernel& prepare(const op::Map& map, Operands inputs, const Tensor& result, Region& region);
const Kernel& prepare(const op::Reduce& reduce, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::ArgReduce& reduce, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Scan& scan, Operands inputs, const Tensor& result, Region& region);
const Kernel& prepare(const op::Gather& gather, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Scatter& scatter, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Matmul&, Operands inputs, const Tensor& result, Region& region);
const Kernel& prepare(const op::Linear& linear, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Convolution& convolution, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::ConvolutionChain& chain, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Attention& attention, Operands inputs, const Tensor& result,
                      Region& region);
const Kernel& prepare(const op::Lstm& lstm, Operands inputs, const Tensor& output, Region& region);

void compute(const op::Iota&, Operands inputs, const Tensor& result);
void compute(const op::Concatenate& join, Operands parts, const Tensor& result);
void compute(const op::Nonzero&, Operands inputs, const Tensor& result);

/// The kernel whose second phase is `run(addresses)`.
template <typename Run>
Kernel& make_kernel(Region& region, Run run) {
  struct Made final : Kernel {
    explicit Made(Run&& body) : body(std::move(body)) {}
    void run(Addresses operands) const override { body(operands); }
    Run body;
  };
  return region.make<Made>(std::move(run));
}

template <typename T>
T* as(std::byte* address) {
  return reinterpret_cast<T*>(address);
}

}  // namespace rl::cpu
