#pragma once

#include "backends/cpu/backend.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "tensor/tensor.h"

namespace rl::cpu {

/// A few cycles of a scalar loop, in the units of parallel_for.
inline constexpr int64_t kElementWork = 32;

/// Copies between equal dtypes, from a dtype to its compute type or to float32, from an integer to
/// a bool, or from a compute type to any. Null for other pairs.
PlaneCopy plane_copy(DType to, DType from);

struct Strided {
  DType dtype;
  Dims strides;
};

/// The kernel of a formula. `operands` are its inputs, and then its result.
const Kernel& prepare_loop(prims::Formula formula, Ints sizes, Span<Strided> operands,
                           Region& region);

/// The kernel of `copy_strided`. Its operands are the source and the destination.
const Kernel& prepare_copy(Ints sizes, DType dtype, Ints to_strides, Ints from_strides,
                           Region& region);
/// The same for any two dtypes that `plane_copy` takes.
const Kernel& prepare_plane_copies(Ints sizes, const Strided& to, const Strided& from,
                                   Region& region);

/// `prepare_copy` between any two dtypes.
const Kernel& prepare_conversion(Ints sizes, const Strided& to, const Strided& from,
                                 Region& region);

/// How an operand comes to the dense strides and the dtype that a kernel wants, if it lacks them.
struct Staging {
  static Staging in(const Tensor& tensor, Ints strides, DType dtype, Region& region);
  /// These two take an undefined tensor too.
  static Staging in(const Tensor& tensor, Ints strides, Region& region);
  static Staging row_major(const Tensor& tensor, Region& region);
  /// The way back, for a result.
  static Staging out(const Tensor& tensor, Ints strides, DType dtype, Region& region);

  const Kernel* copy = nullptr;
  size_t bytes = 0;
  bool is_result = false;
};

/// An operand for the length of a run: where it lies, or a copy.
class Staged {
 public:
  Staged(const Staging& staging, std::byte* address)
      : staging_(staging), copy_(staging.bytes), address_(address) {
    if (staging.copy != nullptr && !staging.is_result) run_copy(address, copy_.data());
  }

  template <typename T = float>
  T* data() const {
    return as<T>(staging_.bytes != 0 ? copy_.data() : address_);
  }
  /// For a result, once it is computed.
  void deliver() const {
    if (staging_.copy != nullptr) run_copy(copy_.data(), address_);
  }

 private:
  void run_copy(std::byte* from, std::byte* to) const {
    std::byte* const pair[] = {from, to};
    staging_.copy->run(pair);
  }

  const Staging& staging_;
  Scratch<std::byte> copy_;
  std::byte* address_;
};

/// Copies a strided block of `dtype` elements to another that it does not overlap.
void copy_strided(Ints sizes, DType dtype, std::byte* to, Ints to_strides, const std::byte* from,
                  Ints from_strides);

/// An uninitialized tensor that only a kernel will see.
Tensor scratch_tensor(Ints sizes, Ints strides, DType dtype);
/// `tensor` if it has these dense strides wherever they matter, else a copy that does.
Tensor with_strides(const Tensor& tensor, Ints strides);
/// The same for contiguous strides. An undefined tensor stays so.
Tensor row_major(const Tensor& tensor);
/// The same for channels-last strides.
Tensor channels_last(const Tensor& tensor);
/// `to` and `from` have the same sizes and dtype.
void copy_elements(const Tensor& to, const Tensor& from);

}  // namespace rl::cpu
