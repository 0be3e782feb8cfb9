#include "prims/pending_work.h"

#include <algorithm>

#include "prims/backend.h"

namespace rl::prims::detail {

void finish_pending_work() { std::exchange(pending_work(), {}).backend->finish(); }

void abandon_pending_work() noexcept {
  try {
    finish_pending_work();
  } catch (const std::exception&) {
    // The error that is already on its way is the one to report.
  }
}

void await_downloads(Operands tensors) {
  const auto may_be_awaited = [](Operand tensor) {
    return tensor->defined() && tensor->device().is_cpu() && !tensor->is_wrapped_number();
  };
  if (std::none_of(tensors.begin(), tensors.end(), may_be_awaited)) return;
  complete_downloads();
}

}  // namespace rl::prims::detail

void rl::prims::complete_downloads() {
  pending_work().backend->complete_downloads();
  pending_work().has_downloads = false;
}
