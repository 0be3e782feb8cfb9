#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/function_ref.h"
#include "rushlight/settings.h"
#include "rushlight/tensor.h"

// What the codecs and the steps share.
namespace rushlight::media {

/// It counts against the memory limit.
template <typename T>
using Counted = std::vector<T, PoolAllocator<T>>;

/// Runs `aten::name`, which gives one tensor.
Tensor aten(std::string_view name, Span<Value> arguments);
/// Its memory is not touched, so a file that only claims to be large costs nothing.
Tensor uninitialized(DType dtype, Span<int64_t> sizes);

/// "f32" or "float32".
std::optional<DType> dtype_named(std::string_view name);
/// "f16 bf16 ..."
std::string short_dtype_names();
bool is_float(DType dtype);
bool is_complex(DType dtype);

/// Floats may be rounded to other floats. Any other change of a value is an error.
Tensor convert(const Tensor& tensor, DType dtype);
/// On the CPU, without its history, and with a quantized tensor's values in place of its codes.
Tensor plain_elements(const Tensor& tensor);
/// Drops leading sizes of 1 while the rank is above `rank`.
Tensor without_batch(Tensor tensor, size_t rank);
/// Whether no element is NaN or outside the range.
bool lies_within(const Tensor& tensor, double least, double most);

/// Runs `work`, and starts any error from it with "`context`: ".
void in_context(std::string_view context, rl::FunctionRef<void()> work);

}  // namespace rushlight::media
