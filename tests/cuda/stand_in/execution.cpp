#include "execution.h"

#include <ucontext.h>

#include <algorithm>
#include <span>

#include "machine.h"

namespace stand_in {
namespace {

constexpr unsigned kLanes = 32;
constexpr size_t kFiberStack = size_t{64} << 10;

enum class State { kReady, kAtShuffle, kAtBarrier, kDone };

/// `swapcontext` makes a system call, which would be most of a kernel's time.
using Resumption = void* [5];

struct Fiber {
  Resumption resumption;
  char* stack;
  State state;
  unsigned mask;
  unsigned source_lane;
  unsigned long long offered;
  unsigned long long received;
};

// Guarded by the machine's lock.
Fiber fibers[1024];
Resumption scheduler;
Thread running;
Entry running_entry;
const void* running_parameter;

// Callers must not look inside these, and conclude that some register survives.
[[gnu::noipa]] void jump_to(Resumption& target) { __builtin_longjmp(target, 1); }

[[gnu::noipa]] void switch_to(Resumption& target, Resumption& own) {
  if (__builtin_setjmp(own) == 0) jump_to(target);
}

Fiber& pause_at(State state) {
  Fiber& fiber = fibers[running.index];
  fiber.state = state;
  switch_to(scheduler, fiber.resumption);
  return fiber;
}

void synchronize() { pause_at(State::kAtBarrier); }

unsigned long long shuffle(unsigned mask, unsigned long long value, unsigned lane) {
  Fiber& fiber = fibers[running.index];
  fiber.mask = mask;
  fiber.source_lane = lane;
  fiber.offered = value;
  return pause_at(State::kAtShuffle).received;
}

void serve_threads() {
  for (;;) {
    running_entry(&running, running_parameter);
    pause_at(State::kDone);
  }
}

[[gnu::noipa]] void start(Fiber& fiber) {
  static ucontext_t context;
  getcontext(&context);
  fiber.stack = new char[kFiberStack];
  context.uc_stack = {fiber.stack, 0, kFiberStack};
  makecontext(&context, serve_threads, 0);
  if (__builtin_setjmp(scheduler) == 0) setcontext(&context);
}

size_t count_in(std::span<Fiber> group, State state) {
  return std::count_if(group.begin(), group.end(),
                       [&](const Fiber& f) { return f.state == state; });
}

void run_warp(std::span<Fiber> warp) {
  for (;;) {
    for (size_t lane = warp.size(); lane-- > 0;) {
      Fiber& fiber = warp[lane];
      if (fiber.state != State::kReady) continue;
      running.index = static_cast<unsigned>(&fiber - fibers);
      fiber.stack == nullptr ? start(fiber) : switch_to(fiber.resumption, scheduler);
    }
    const size_t waiting = count_in(warp, State::kAtShuffle);
    if (waiting == 0) return;
    for (Fiber& fiber : warp) {
      require(waiting == kLanes && fiber.mask == ~0U, "a shuffle must be met by the whole warp");
      fiber.received = warp[fiber.source_lane].offered;
      fiber.state = State::kReady;
    }
  }
}

void run_block(std::span<Fiber> block) {
  for (;;) {
    for (Fiber& fiber : block) fiber.state = State::kReady;
    for (size_t warp = (block.size() + kLanes - 1) / kLanes; warp-- > 0;) {
      run_warp(
          block.subspan(warp * kLanes, std::min<size_t>(kLanes, block.size() - warp * kLanes)));
    }
    const size_t waiting = count_in(block, State::kAtBarrier);
    if (waiting == 0) return;
    require(waiting == block.size(), "a barrier must be met by the whole block");
  }
}

}  // namespace

void run_grid(Entry entry, const void* parameter, unsigned blocks, unsigned threads) {
  running_entry = entry;
  running_parameter = parameter;
  running = {0, blocks, synchronize, shuffle};
  while (running.block-- > 0) run_block({fibers, threads});
}

}  // namespace stand_in
