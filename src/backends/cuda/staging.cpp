#include "backends/cuda/staging.h"

#include "backends/cuda/context.h"
#include "base/checked.h"

namespace rl::cuda {
namespace {

constexpr size_t kPinnedBytes = size_t{16} << 20;
/// The GPU moves one piece while the host copies the next.
constexpr size_t kPieceBytes = size_t{1} << 20;

struct Upload {
  void issue(Handle stream, Ints) const {
    const Driver& api = driver();
    api.check(api.cuMemcpyHtoDAsync_v2(reinterpret_cast<Address>(to), from, bytes, stream),
              "copy to a GPU");
  }

  std::byte* to;
  const std::byte* from;
  size_t bytes;
};

struct Download {
  void issue(Handle stream, Ints) const {
    const Driver& api = driver();
    api.check(api.cuMemcpyDtoHAsync_v2(to, reinterpret_cast<Address>(from), bytes, stream),
              "copy from a GPU");
  }

  std::byte* to;
  const std::byte* from;
  size_t bytes;
};

}  // namespace

template <typename Copy>
void Staging::in_pieces(const Tensor& tensor, const Copy& copy) {
  stream_.spoil_capture();
  if (pinned_ == nullptr) {
    const ContextScope scope(context_);
    driver().check(driver().cuMemHostAlloc(&pinned_, kPinnedBytes, 0), "pin host memory");
  }
  const size_t total = tensor.numel() * item_size(tensor.dtype());
  for (size_t offset = 0; offset < total; offset += kPieceBytes) {
    const size_t bytes = std::min(total - offset, kPieceBytes);
    if (used_ + bytes > kPinnedBytes) finish();
    std::byte* pinned = static_cast<std::byte*>(pinned_) + used_;
    used_ += round_up(bytes, 256);
    copy(offset, bytes, pinned);
    if (bytes == kPieceBytes) stream_.submit();
  }
}

void Staging::upload(const Tensor& source, const Tensor& result) {
  in_pieces(source, [&](size_t offset, size_t bytes, std::byte* pinned) {
    std::memcpy(pinned, source.data() + offset, bytes);
    stream_.add(Upload{result.data() + offset, pinned, bytes});
  });
}

void Staging::download(const Tensor& source, const Tensor& result) {
  in_pieces(source, [&](size_t offset, size_t bytes, std::byte* pinned) {
    stream_.add(Download{pinned, source.data() + offset, bytes});
    arrivals_.push_back({result.state().storage, result.data() + offset, pinned, bytes});
  });
}

void Staging::finish() {
  stream_.wait();
  for (const Arrival& arrival : arrivals_) std::memcpy(arrival.to, arrival.from, arrival.bytes);
  arrivals_.clear();
  used_ = 0;
}

}  // namespace rl::cuda
