#include "api/boundary.h"

#include "backends/cpu/cpu_backend.h"
#include "backends/cuda/cuda_backend.h"

namespace rushlight::detail {

void initialize() {
  [[maybe_unused]] static const bool done = (rl::cpu::install(), rl::cuda::install(), true);
}

void rethrow_as_public() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const rl::LimitError& error) {
    throw LimitError(error.what());
  } catch (const rl::Error& error) {
    throw Error(error.what());
  } catch (const std::bad_alloc&) {
    throw LimitError("out of memory");
  } catch (const std::length_error&) {
    throw LimitError("out of memory: a string or a list would be too long");
  } catch (const std::exception& error) {
    throw Error(fmt::format("internal error: {}", error.what()));
  }
}

}  // namespace rushlight::detail
