#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "machine.h"
#include "tensor/element.h"

// Arrays in device memory, for the libraries that compute.
namespace stand_in {

struct Numbers {
  double read(int64_t i) const {
    switch (dtype) {
      case rl::DType::kFloat16: return static_cast<const rl::Float16*>(data)[i];
      case rl::DType::kBFloat16: return static_cast<const rl::BFloat16*>(data)[i];
      case rl::DType::kFloat32: return static_cast<const float*>(data)[i];
      default: return static_cast<const double*>(data)[i];
    }
  }

  void write(int64_t i, double value) const {
    void* to = const_cast<void*>(data);
    const auto single = static_cast<float>(value);
    switch (dtype) {
      case rl::DType::kFloat16: static_cast<rl::Float16*>(to)[i] = rl::Float16(single); break;
      case rl::DType::kBFloat16: static_cast<rl::BFloat16*>(to)[i] = rl::BFloat16(single); break;
      case rl::DType::kFloat32: static_cast<float*>(to)[i] = single; break;
      default: static_cast<double*>(to)[i] = value;
    }
  }

  void require_on_gpu(int64_t count) const {
    require(holds(current_gpu(), data, count * rl::item_size(dtype)),
            "an operand does not lie within one block of the current context");
  }

  const void* data;
  rl::DType dtype;
};

/// Requires the scaling factors of a plain product, in host memory.
inline void require_one_and_zero(const void* alpha, const void* beta, bool are_doubles) {
  const rl::DType dtype = are_doubles ? rl::DType::kFloat64 : rl::DType::kFloat32;
  require(Numbers{alpha, dtype}.read(0) == 1 && Numbers{beta, dtype}.read(0) == 0,
          "only an alpha of 1 and a beta of 0 are modelled");
}

/// What a tensor core makes of a float32.
inline double as_tf32(double value) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(value)) & ~0x1FFFU);
}

/// A handle of cuBLAS or cuDNN.
struct LibraryHandle {
  Gpu* gpu;
  Handle stream = nullptr;
  bool has_workspace = false;
};

inline Status create_handle(Handle* handle) {
  const auto lock = enter();
  require_no_capture();
  *handle = new LibraryHandle{&current_gpu()};
  return 0;
}

inline LibraryHandle& library_handle(Handle handle) {
  LibraryHandle& state = *static_cast<LibraryHandle*>(handle);
  require(state.gpu == &current_gpu(), "the handle was made in another context");
  return state;
}

}  // namespace stand_in
