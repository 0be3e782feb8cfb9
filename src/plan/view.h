#pragma once

#include <optional>

#include "base/region.h"
#include "tensor/tensor.h"

namespace rl::plan {

/// A tensor of a recording: strided elements of one of its buffers.
struct View {
  static constexpr uint32_t kNoBuffer = UINT32_MAX;

  /// An undefined one stands for an absent tensor.
  bool defined() const { return buffer != kNoBuffer; }
  Ints sizes() const { return {size_list, rank}; }
  Ints strides() const { return {stride_list, rank}; }

  uint32_t buffer = kNoBuffer;
  DType dtype = kDefaultFloat;
  uint8_t rank = 0;
  int64_t numel = 0;
  int64_t offset = 0;
  const int64_t* size_list = nullptr;
  const int64_t* stride_list = nullptr;
  /// That of a quantized tensor. The recording holds it.
  const RefCounted* encoding = nullptr;
};

/// Whether they have the same sizes, and the same strides wherever those matter.
bool lie_alike(const View& a, const View& b);
bool is_same(const View& a, const View& b);
bool is_contiguous(const View& view);
bool is_channels_last(const View& view);
/// Whether it is each of `bytes` exactly once.
bool covers(const View& view, size_t bytes);

/// With strides of zero, where `view` is broadcast to the sizes of `like`.
View broadcast(const View& view, const View& like, Region& region);
View with_strides(View view, Ints strides, Region& region);

/// `from` covers a buffer, and `to` has its sizes. Gives the elements of `to` that correspond to
/// those of `view`, which is of that buffer. Nothing if no strides can say that.
std::optional<View> translate(const View& view, const View& from, const View& to, Region& region);

}  // namespace rl::plan
