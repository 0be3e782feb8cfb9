#include "tensor/storage.h"

#include <algorithm>

#include "base/process_locks.h"

namespace rl {

Ref<Storage> Storage::promised(uint64_t bytes, Device device, Promise& promise, uint32_t number) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, device));
  storage->set_promise(&promise, number);
  return storage;
}

Ref<Storage> Storage::on_host(uint64_t bytes) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, kCpu));
  storage->block_ = static_cast<std::byte*>(allocate(bytes));
  storage->data_.store(storage->block_, std::memory_order_relaxed);
  return storage;
}

Ref<Storage> Storage::borrowed(void* data, size_t bytes, Device device, Ref<RefCounted> owner) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, device));
  storage->data_.store(static_cast<std::byte*>(data), std::memory_order_relaxed);
  storage->owner_ = std::move(owner);
  return storage;
}

Ref<Storage> Storage::without_data(uint64_t bytes, Device device) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, device));
  storage->has_data_ = false;
  return storage;
}

Storage::~Storage() {
  if (derived_.load(std::memory_order_relaxed) != nullptr) forget_derived();
  if (block_ != nullptr) deallocate(block_, bytes_);
}

void Storage::swap_memory(Storage& other) {
  std::byte* const data = data_.load(std::memory_order_relaxed);
  data_.store(other.data_.load(std::memory_order_relaxed), std::memory_order_relaxed);
  other.data_.store(data, std::memory_order_relaxed);
  std::swap(block_, other.block_);
  std::swap(owner_, other.owner_);
}

std::byte* Storage::fetch() {
  if (promise_ != nullptr) promise_->keep(*this);
  if (!has_rested_) return data_;
  std::unique_lock lock(mutex_of(Shared::kWeights));
  if (const Storage* source = origin()) {
    lock.unlock();
    return data_ = source->data();
  }
  if (restorer_ != nullptr) {
    // If restoring fails, the next try uses the same block.
    if (block_ == nullptr) block_ = static_cast<std::byte*>(allocate(bytes_));
    restorer_->restore(block_);
    restorer_ = nullptr;
  }
  return data_ = block_;
}

void Storage::rest() {
  constexpr size_t kLeastBytes = size_t{32} << 10;
  if (block_ == nullptr || bytes_ < kLeastBytes || is_exposed()) return;
  has_rested_ = true;
  data_ = nullptr;
}

void Storage::peek(FunctionRef<void(const std::byte*)> read) {
  std::unique_lock lock(mutex_of(Shared::kWeights));
  if (has_memory() || !has_rested_ || origin() != nullptr) {
    lock.unlock();
    return read(data());
  }
  const std::byte* const block = block_;
  const Derived* const restorer = restorer_;
  struct Visit {
    ~Visit() {
      const std::lock_guard again(mutex_of(Shared::kWeights));
      --peekers;
    }
    uint32_t& peekers;
  } const visit{++peekers_};
  lock.unlock();
  if (restorer == nullptr) return read(block);
  const Scratch<std::byte> contents(bytes_);
  restorer->restore(contents.data());
  read(contents.data());
}

void Storage::drop_for(const Derived& entry) {
  const std::lock_guard lock(mutex_of(Shared::kWeights));
  if (has_memory() || block_ == nullptr || peekers_ > 0) return;
  rl::release(std::exchange(block_, nullptr), bytes_);
  restorer_ = &entry;
}

void Storage::expose() {
  const bool was_frozen = may_be_frozen();
  use_.store(Use::kExposed, std::memory_order_relaxed);
  if (was_frozen) note_frozen_change();
}

Ref<Storage> Storage::lazy_copy() {
  if (!has_data_) return without_data(bytes_, device_);
  // A host may be reading a weight that it holds.
  const std::lock_guard lock(mutex_of(Shared::kWeights));
  if (origin() == nullptr) {
    Ref<Storage> origin = borrowed(data_, bytes_, device_, owner_);
    origin->block_ = std::exchange(block_, nullptr);
    origin->has_rested_ = has_rested_;
    origin->restorer_ = std::exchange(restorer_, nullptr);
    origin->derived_ = derived_.exchange(nullptr);
    owner_ = std::move(origin);
    if (use_.exchange(Use::kLazy) == Use::kConstant) note_frozen_change();
  }
  Ref<Storage> copy = borrowed(data_, bytes_, device_, owner_);
  copy->has_rested_ = has_rested_;
  copy->use_ = Use::kLazy;
  return copy;
}

void Storage::leave_origin(Ref<Storage> copy) {
  data_ = copy->data();
  copy->use_ = Use::kPlain;
  copy->forget_derived();
  has_rested_ = false;
  use_ = Use::kPlain;
  owner_ = std::move(copy);
  note_frozen_change();
}

void Storage::add_derived(Derived* entry) {
  entry->next = derived_.load(std::memory_order_relaxed);
  while (!derived_.compare_exchange_weak(entry->next, entry, std::memory_order_acq_rel)) {
  }
}

void Storage::thaw() {
  note_frozen_change();
  if (!is_constant()) return;
  // What is derived may be all that is left of the contents.
  data();
  use_.store(Use::kPlain, std::memory_order_relaxed);
  forget_derived();
}

void Storage::forget_derived() {
  for (Derived* entry = derived_.exchange(nullptr); entry != nullptr;) {
    delete std::exchange(entry, entry->next);
  }
}

bool lie_apart(SmallVector<const Storage*, 8> storages) {
  const auto start = [](const Storage* each) { return reinterpret_cast<uintptr_t>(each->data()); };
  std::sort(storages.begin(), storages.end(),
            [&](const Storage* a, const Storage* b) { return start(a) < start(b); });
  const auto reaches = [&](const Storage* a, const Storage* next) {
    return start(a) + a->bytes() > start(next);
  };
  return std::adjacent_find(storages.begin(), storages.end(), reaches) == storages.end();
}

}  // namespace rl
