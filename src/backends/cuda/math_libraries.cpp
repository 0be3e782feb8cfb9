#include "backends/cuda/math_libraries.h"

#include "base/error.h"

namespace rl::cuda {

#define RL_BINDING(symbol, ...) Binding{reinterpret_cast<void**>(&table.symbol), #symbol},

// The files of both are numbered one below their toolkit.

const Cufft* cufft() {
  static Cufft table;
  static const bool is_loaded = load_if_present("cufft", 1, {RL_CUFFT_FUNCTIONS(RL_BINDING)});
  return is_loaded ? &table : nullptr;
}

const Cusolver* cusolver() {
  static Cusolver table;
  static const bool is_loaded =
      load_if_present("cublas", 0, {RL_TRIANGULAR_FUNCTIONS(RL_BINDING)}) &&
      load_if_present("cusolver", 1, {RL_CUSOLVER_FUNCTIONS(RL_BINDING)});
  return is_loaded ? &table : nullptr;
}

#undef RL_BINDING

void Cufft::check(Status status, std::string_view action) {
  RL_CHECK(status == 0, "cuFFT cannot {} (error {})", action, status);
}

void Cusolver::check(Status status, std::string_view action) {
  RL_CHECK(status == 0, "cuSOLVER cannot {} (error {})", action, status);
}

}  // namespace rl::cuda
