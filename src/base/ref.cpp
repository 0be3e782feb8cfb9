#include "base/ref.h"

namespace rl {

void Chained::destroy() const {
  struct Queue {
    bool is_served;
    const Chained* first;
  };
  static constinit thread_local Queue queue{};
  next_waiting_ = std::exchange(queue.first, this);
  if (std::exchange(queue.is_served, true)) return;
  while (const Chained* next = queue.first) {
    queue.first = next->next_waiting_;
    delete next;
  }
  queue.is_served = false;
}

}  // namespace rl
