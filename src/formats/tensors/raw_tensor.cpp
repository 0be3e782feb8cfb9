#include "formats/tensors/raw_tensor.h"

#include "base/checked.h"
#include "base/limits.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::formats {

uint64_t raw_size(DType dtype, Ints sizes) {
  RL_CHECK(sizes.size() <= kMaxRank, "a tensor of rank {} is past the limit of {} dimensions",
           sizes.size(), kMaxRank);
  return checked_mul(element_count(sizes), item_size(dtype));
}

Tensor read_raw(const InputFile& file, uint64_t offset, DType dtype, Ints sizes) {
  const uint64_t bytes = raw_size(dtype, sizes);
  file.check_range(offset, bytes);
  Tensor tensor(Storage::on_host(bytes), dtype, sizes, contiguous_strides(sizes));
  file.read_into(tensor.data(), offset, bytes);
  return tensor;
}

void write_raw(const Tensor& tensor, OutputFile& file) {
  const Tensor elements = prims::read_on_host(tensor, "write its elements");
  if (elements.numel() == 0) return;
  file.write({elements.data<char>(), addressable(raw_size(elements.dtype(), elements.sizes()))});
}

}  // namespace rl::formats
