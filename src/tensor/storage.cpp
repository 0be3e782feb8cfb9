#include "tensor/storage.h"

namespace rl {

Ref<Storage> Storage::on_host(size_t bytes) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, kCpu));
  storage->data_ = static_cast<std::byte*>(allocate(bytes));
  storage->owns_data_ = true;
  return storage;
}

Ref<Storage> Storage::borrowed(void* data, size_t bytes, Device device, Ref<RefCounted> owner) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, device));
  storage->data_ = static_cast<std::byte*>(data);
  storage->owner_ = std::move(owner);
  return storage;
}

Ref<Storage> Storage::without_data(size_t bytes, Device device) {
  auto storage = Ref<Storage>::adopt(new Storage(bytes, device));
  storage->has_data_ = false;
  return storage;
}

Storage::~Storage() {
  if (derived_.load(std::memory_order_relaxed) != nullptr) thaw();
  if (owns_data_) deallocate(data_, bytes_);
}

void Storage::add_derived(Derived* entry) {
  entry->next = derived_.load(std::memory_order_relaxed);
  while (!derived_.compare_exchange_weak(entry->next, entry, std::memory_order_acq_rel)) {
  }
}

void Storage::thaw() {
  use_.store(Use::kPlain, std::memory_order_relaxed);
  for (Derived* entry = derived_.exchange(nullptr); entry != nullptr;) {
    delete std::exchange(entry, entry->next);
  }
}

}  // namespace rl
