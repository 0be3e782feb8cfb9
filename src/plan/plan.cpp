#include "plan/plan.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "base/deadline.h"
#include "base/lookahead.h"
#include "base/thread_pool.h"
#include "prims/pending_work.h"

namespace rl::plan {
namespace {

using Bases = SmallVector<uintptr_t, 24>;
using OperandAddresses = SmallVector<std::byte*, 16>;

// NOLINTNEXTLINE(performance-no-int-to-ptr): a fixed address is an offset from nothing
std::byte* as_address(uintptr_t number) { return reinterpret_cast<std::byte*>(number); }

}  // namespace

std::byte* Arenas::reserve(Device device, size_t bytes) {
  auto* found = std::find_if(storages_.begin(), storages_.end(),
                             [&](const Ref<Storage>& each) { return each->device() == device; });
  if (found != storages_.end()) {
    if ((*found)->bytes() >= bytes) return (*found)->data();
    storages_.erase_at(found - storages_.begin());
  }
  storages_.push_back(prims::backend_for(device).allocate(bytes, device));
  return storages_.back()->data();
}

void Arenas::trim() {
  constexpr size_t kMostKeptBytes = size_t{256} << 20;
  for (size_t i = storages_.size(); i-- > 0;) {
    if (storages_[i]->bytes() > kMostKeptBytes) storages_.erase_at(i);
  }
}

inline void Plan::Task::locate_operands(Span<uintptr_t> bases, std::byte** addresses) const {
  for (uint32_t i = 0; i < operand_count; ++i)
    addresses[i] = as_address(bases[operands[i].base] + operands[i].offset);
}

/// Threads take the blocks of a band in order.
class Plan::BandRun {
 public:
  BandRun(const Plan& plan, const Task* first, const Bases& bases, Stopwatch* stopwatch)
      : plan_(plan),
        band_(*first->blocked->band),
        tasks_(first, band_.end - band_.begin),
        bases_(bases),
        stopwatch_(stopwatch),
        turns_(tasks_.size()) {
    for (size_t i = 0; i < tasks_.size(); ++i) new (&turns_[i]) std::atomic<int64_t>(0);
  }

  void run(Origin& failed) {
    // A block is some microseconds of work for each task.
    const int64_t work = band_.blocks * static_cast<int64_t>(tasks_.size()) * (kParallelWork / 32);
    int threads = band_.is_of_images ? thread_count() : threads_for(work);
    // Then each kernel shares out its own work.
    const bool is_uneven =
        band_.is_of_images && band_.blocks % threads != 0 && band_.blocks < 8 * threads;
    if (stopwatch_ != nullptr || is_uneven) threads = 1;
    try {
      const auto take_all = [&](bool is_shared) {
        if (!is_shared && band_.is_of_images) return take_blocks(1);
        if (!is_shared) return run_alone([&] { take_blocks(1); });
        run_in_parallel(threads, threads, [&](int64_t, int64_t) { take_blocks(threads); });
      };
      SharingTrial* const trial = tasks_[0].blocked->trial;
      trial != nullptr&& threads > 1 ? trial->run(take_all) : take_all(threads > 1);
    } catch (...) {
      failed = failed_.load() != nullptr ? failed_.load()->origin : tasks_[0].origin;
      throw;
    }
  }

 private:
  void take_blocks(int threads) {
    const Scratch<std::byte> memory(tasks_[0].blocked->block_bytes);
    Bases bases = bases_;
    bases[kBlock] = reinterpret_cast<uintptr_t>(memory.data());
    OperandAddresses operands(plan_.most_operands_);
    const Task* task = tasks_.begin();
    Lookahead lookahead;
    try {
      for (int64_t block = 0; failed_ == nullptr && (block = next_block_++) < band_.blocks;) {
        announce(block + threads, lookahead);
        for (task = tasks_.begin(); task != tasks_.end(); ++task) {
          Deadline::check();
          for (uint32_t i = 0; i < task->operand_count; ++i) {
            const Address& address = task->operands[i];
            operands[i] =
                as_address(bases[address.base] + address.offset + block * task->blocked->steps[i]);
          }
          if (!run_block(*task, block, operands.data())) return;
        }
      }
    } catch (...) {
      failed_ = task;
      throw;
    }
  }

  void announce(int64_t block, Lookahead& lookahead) const {
    lookahead.clear();
    if (block + 1 >= band_.blocks) return;
    for (const Stream& stream : tasks_[0].blocked->streams) {
      const uintptr_t first = bases_[stream.address.base] + stream.address.offset;
      lookahead.add(as_address(first + block * stream.step), stream.step);
    }
  }

  /// False if another thread has failed, so that its turn will never come.
  bool run_block(const Task& task, int64_t block, prims::Addresses operands) const {
    std::atomic<int64_t>& turn = turns_[&task - tasks_.begin()];
    for (int spins = 0; task.blocked->is_ordered && turn.load(std::memory_order_acquire) != block;
         ++spins) {
      if (failed_ != nullptr) return false;
      if (spins > 1 << 14) std::this_thread::yield();
    }
    if (stopwatch_ != nullptr) stopwatch_->start(*task.description);
    (block + 1 < band_.blocks ? task.kernel : task.blocked->last_kernel)->run(operands);
    if (stopwatch_ != nullptr) stopwatch_->stop(*task.description, 1.0 / double(band_.blocks));
    if (task.blocked->is_ordered) turn.store(block + 1, std::memory_order_release);
    return true;
  }

  const Plan& plan_;
  const Band& band_;
  Span<Task> tasks_;
  const Bases& bases_;
  Stopwatch* stopwatch_;
  /// For each task, the block that is next.
  Scratch<std::atomic<int64_t>> turns_;
  std::atomic<int64_t> next_block_{0};
  std::atomic<const Task*> failed_{nullptr};
};

void Plan::run_leg(const Task*& task, Span<uintptr_t> bases) const {
  const Leg& leg = *task->leg;
  const Task* const end = task + leg.length;
  Bases addresses;
  for (const uint32_t base : leg.bases) addresses.push_back(bases[base]);
  Deadline::check();
  leg.sequence->run(addresses, [&] {
    OperandAddresses operands(most_operands_);
    for (; task != end; ++task) {
      task->locate_operands(bases, operands.data());
      task->kernel->run(operands.data());
    }
  });
  task = end;
}

void Plan::run(Span<std::byte*> ports, Arenas& arenas, Stopwatch* stopwatch,
               Failure& failure) const {
  const Task* task = tasks_.begin();
  Origin failed_in_band = nullptr;
  try {
    if (prims::pending_work().has_downloads) prims::complete_downloads();
    Bases bases{0, 0};
    for (const Placement::Arena& arena : arenas_)
      bases.push_back(reinterpret_cast<uintptr_t>(arenas.reserve(arena.device, arena.bytes)));
    for (std::byte* port : ports) bases.push_back(reinterpret_cast<uintptr_t>(port));
    OperandAddresses operands(most_operands_);
    const bool is_watched = stopwatch != nullptr || Deadline::is_set();
    while (task != tasks_.end()) {
      if (task->blocked != nullptr) {
        BandRun(*this, task, bases, stopwatch).run(failed_in_band);
        task += task->blocked->band->end - task->blocked->band->begin;
        continue;
      }
      if (task->leg != nullptr && stopwatch == nullptr) [[unlikely]] {
        run_leg(task, bases);
        continue;
      }
      task->locate_operands(bases, operands.data());
      if (is_watched) [[unlikely]] {
        Deadline::check();
        if (stopwatch != nullptr) stopwatch->start(*task->description);
      }
      task->kernel->run(operands.data());
      if (stopwatch != nullptr) [[unlikely]] {
        stopwatch->stop(*task->description, 1);
      }
      ++task;
    }
  } catch (...) {
    failure = {kNone, failed_in_band != nullptr ? failed_in_band
                      : task != tasks_.end()    ? task->origin
                                                : nullptr};
    for (; task != tasks_.end(); ++task)
      failure.position = std::min(failure.position, task->position);
    throw;
  }
}

bool Plan::is_current() const {
  return std::all_of(constants_.begin(), constants_.end(), [](const Constant& each) {
    return !each.version ||
           (each.storage->is_constant() && each.storage->version() == each.version);
  });
}

}  // namespace rl::plan
