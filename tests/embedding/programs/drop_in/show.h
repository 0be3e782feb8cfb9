#pragma once

#include <torch/torch.h>

template <typename Part>
void put(const Part& part) {
  std::cout << part << ' ';
}

inline void put(const torch::Tensor& tensor) {
  if (!tensor.defined()) return put("undefined");
  std::cout << tensor.scalar_type() << ' ' << tensor.sizes() << ' ';
  const torch::Tensor flat = tensor.detach().to(torch::kDouble).flatten();
  for (int64_t i = 0; i < flat.numel(); ++i) put(flat[i].item<double>());
}

template <typename... Parts>
void say(const Parts&... parts) {
  (put(parts), ...);
  std::cout << '\n';
}

template <typename Kind = std::exception, typename Work>
bool fails(const Work& work) {
  try {
    work();
    return false;
  } catch (const Kind&) {
    return true;
  }
}
