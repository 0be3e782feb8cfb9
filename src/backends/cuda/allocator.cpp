#include "backends/cuda/allocator.h"

#include <algorithm>
#include <bit>

#include "backends/cuda/context.h"
#include "base/error.h"
#include "base/large_stack.h"
#include "base/override.h"

namespace rl::cuda {
namespace {

/// Kept blocks may add up to this, or to four times the most that was ever in use.
constexpr size_t kAlwaysKeptBytes = size_t{1} << 30;

/// Eight sizes between two powers of two, so that at most an eighth of a large block is wasted.
size_t block_size(size_t bytes) {
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 8, 512);
  return (bytes + step - 1) / step * step;
}

}  // namespace

Address Allocator::take(size_t bytes) {
  await_lost_readers();
  const size_t size = block_size(bytes);
  SizeClass& sized = (serves_graph_ ? graph_classes_ : classes_)[size];
  if (serves_graph_) graph_blocks_.reserve(graph_blocks_.size() + 1);
  Address block = 0;
  if (sized.kept.empty()) {
    sized.kept.reserve(std::bit_ceil(sized.blocks + 1));
    block = take_from_driver(size);
    ++sized.blocks;
  } else {
    block = sized.kept.back();
    sized.kept.pop_back();
    kept_bytes_ -= size;
  }
  if (serves_graph_) graph_blocks_.push_back(block);
  used_bytes_ += size;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_);
  return block;
}

Address Allocator::take_from_driver(size_t bytes) {
  if (kept_bytes_ > std::max(kAlwaysKeptBytes, 4 * peak_bytes_)) release_kept();
  const Driver& api = driver();
  const ContextScope scope(context_);
  Address block = 0;
  Status status = api.cuMemAlloc_v2(&block, bytes);
  if (status == cu::kOutOfMemory) {
    release_kept();
    status = api.cuMemAlloc_v2(&block, bytes);
  }
  if (status == cu::kOutOfMemory) {
    size_t free = 0;
    size_t total = 0;
    api.cuMemGetInfo_v2(&free, &total);
    throw LimitError(
        fmt::format("out of memory on cuda:{}: {} more bytes are needed, {} of {} are free, and "
                    "tensors hold {}",
                    device_index_, bytes, free, total, used_bytes_));
  }
  api.check(status, "allocate memory");
  readers_.try_emplace(block);
  return block;
}

void Allocator::note_reader(Address block, Handle stream) {
  const auto found = readers_.find(block);
  if (found == readers_.end()) return;
  std::vector<Handle>& readers = found->second;
  if (std::count(readers.begin(), readers.end(), stream) == 0) readers.push_back(stream);
}

void Allocator::await_lost_readers() {
  if (!has_lost_readers_) return;
  stream_.wait_for_device();
  has_lost_readers_ = false;
}

void Allocator::give_back(Address block, size_t bytes,
                          FunctionRef<bool(Handle)> is_sure_to_exist) noexcept {
  std::vector<Handle>& readers = readers_.find(block)->second;
  try {
    for (Handle reader : readers) {
      has_lost_readers_ |= !is_sure_to_exist(reader);
      if (has_lost_readers_) break;
      // The block may next go straight to the host, whose call must then wait.
      stream_.open();
      stream_.order(reader, stream_.handle());
    }
  } catch (const std::exception&) {
    has_lost_readers_ = true;
  }
  readers.clear();
  const size_t size = block_size(bytes);
  const bool is_for_graphs = std::erase(graph_blocks_, block) > 0;
  std::vector<Address>& kept = (is_for_graphs ? graph_classes_ : classes_).find(size)->second.kept;
  kept.insert(std::lower_bound(kept.begin(), kept.end(), block, std::greater()), block);
  used_bytes_ -= size;
  kept_bytes_ += size;
}

Status Allocator::with_room(FunctionRef<Status()> call) {
  Status status = 0;
  run_on_large_stack([&] {
    const ContextScope scope(context_);
    status = call();
    if (status == 0 || kept_bytes_ == 0) return;
    release_kept();
    status = call();
  });
  return status;
}

void Allocator::with_graph_scratch(FunctionRef<void()> work) {
  const size_t held = graph_blocks_.size();
  const Override serving(serves_graph_, true);
  work();
  // Other graphs would write to a block that the work has kept.
  if (graph_blocks_.size() > held) stream_.forget_graphs();
}

void Allocator::release_kept() {
  if (kept_bytes_ == 0) return;
  await_lost_readers();
  stream_.wait();
  stream_.forget_graphs();
  const ContextScope scope(context_);
  for (Classes* classes : {&classes_, &graph_classes_}) {
    for (auto& [size, sized] : *classes) {
      for (const Address block : sized.kept) {
        driver().cuMemFree_v2(block);
        readers_.erase(block);
      }
      sized.blocks -= sized.kept.size();
      sized.kept.clear();
    }
  }
  kept_bytes_ = 0;
}

}  // namespace rl::cuda
