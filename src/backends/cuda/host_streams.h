#pragma once

#include <optional>

#include "tensor/storage.h"

// Living beside other CUDA code in the process. A stream is the driver's handle, or null for the
// default one.
namespace rl::cuda {

/// The stream that this thread's work on a GPU comes after. Empty if the host has named none.
std::optional<void*> named_stream(Device device);
void name_stream(Device device, std::optional<void*> stream);

/// One of a few that do not wait for the default stream, and are never destroyed.
void* pooled_stream(Device device);
void wait_for_stream(Device device, void* stream);
bool is_idle(Device device, void* stream);
void wait_for_device(Device device);

/// Before memory of the host's is first used here.
void follow_writers(Device device);
/// Before such memory goes back to the host.
void finish_reading(Device device) noexcept;
/// The host has the address, so work on this thread's stream may outlast the storage.
void note_host_use(const Storage& storage);
/// The same for another stream, which is made to come after this thread's.
void share_with_stream(const Storage& storage, void* stream);

/// Gives the memory that no tensor holds back to the driver, on each GPU that has been used.
void empty_caches();
/// Counts the blocks that this thread has given up.
uint64_t blocks_given_up();

}  // namespace rl::cuda
