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

Ref<Storage> Storage::lazy_copy() {
  if (!has_data_) return without_data(bytes_, device_);
  if (origin() == nullptr) {
    Ref<Storage> origin = borrowed(data_, bytes_, device_, owner_);
    origin->owns_data_ = std::exchange(owns_data_, false);
    origin->derived_ = derived_.exchange(nullptr);
    owner_ = std::move(origin);
    use_.store(Use::kLazy, std::memory_order_release);
  }
  Ref<Storage> copy = borrowed(data_, bytes_, device_, owner_);
  copy->use_ = Use::kLazy;
  return copy;
}

void Storage::leave_origin(Ref<Storage> copy) {
  copy->thaw();
  thaw();
  data_ = copy->data_;
  owner_ = std::move(copy);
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
