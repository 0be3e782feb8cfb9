#pragma once

#include "api/boundary.h"

namespace rushlight::detail {

/// Calls the host back from inside the library, and makes its errors the library's.
template <typename Work>
decltype(auto) in_host(rl::Activity activity, const Work& work) {
  rl::prims::finish_pending_work();
  try {
    const rl::ActivityScope scope(activity);
    return work();
  } catch (const LimitError& error) {
    throw rl::LimitError(error.what());
  } catch (const std::exception& error) {
    rl::fail("{}", error.what());
  }
}

}  // namespace rushlight::detail
