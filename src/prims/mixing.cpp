#include "prims/mixing.h"

#include <algorithm>

#include "prims/backend.h"
#include "prims/memory.h"
#include "tensor/geometry.h"

namespace rl::prims {

bool op::Mix::may_fail() const {
  const auto* bags = std::get_if<mixing::Bags>(&form);
  return bags != nullptr && bags->part == mixing::Bags::kValues;
}

Independence op::Mix::independence(Ints sizes) const {
  if (const auto* axes = std::get_if<mixing::Axes>(&form))
    return {static_cast<uint32_t>(sizes.size()) - axes->rank};
  return {std::holds_alternative<mixing::Bags>(form) ? 0U : 1U};
}

namespace mixing {

namespace {

bool is_widened(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }

/// As `offered`, but for what the kernel computes in another type.
bool has_kernel_for(const Tensor& tensor) {
  return tensor.numel() > 0 && tensor.signs() == 0 && tensor.has_data() &&
         !needs_history({tensor}) &&
         backend_for(tensor.device()).offers(Offer::kMix, DType::kFloat32);
}

}  // namespace

bool takes(const Tensor& image, Blend blend) {
  // Places are counted in lanes of 32 bits.
  if (blend == Blend::kArgMax && image.numel() > INT32_MAX) return false;
  if (image.dtype() == DType::kUInt8)
    return blend != Blend::kMean && blend != Blend::kArgMax && has_kernel_for(image);
  return is_widened(image.dtype()) ? has_kernel_for(image) : offered(Offer::kMix, {image});
}

Tensor mix(const Tensor& image, const Axes& axes, Ints sizes, Ints strides) {
  const bool finds_places = axes.blend == Blend::kArgMax;
  if (is_widened(image.dtype())) {
    const Tensor result = mix(convert_element_type(image, DType::kFloat32), axes, sizes, strides);
    return finds_places ? result : copy(result, image.dtype(), strides);
  }
  return dispatch_offered(op::Mix{axes}, {image},
                          {sizes, strides, finds_places ? DType::kInt64 : image.dtype()});
}

bool takes(const Tensor& images, const Tensor& coordinates) {
  // A float32 must hold each position with bits to spare, and an int32 the number of each pixel.
  const Ints lengths = images.sizes().drop_front(2);
  return offered(Offer::kMix, {images, coordinates}) &&
         std::max(element_count(lengths), images.size(1)) < INT32_MAX / 2 &&
         *std::max_element(lengths.begin(), lengths.end()) <= 1 << 21;
}

Tensor sample(const Tensor& images, const Tensor& coordinates, const Grid& grid) {
  Dims sizes(coordinates.sizes().drop_back(1));
  sizes.insert_at(1, images.size(1));
  return dispatch_offered(op::Mix{grid}, {images, coordinates},
                          {sizes, contiguous_strides(sizes), images.dtype()});
}

Tensor add_overlaps(const Tensor& windows, const Overlaps& overlaps, Ints lengths) {
  Dims sizes(windows.sizes().first(2));
  sizes.append(lengths);
  return dispatch_offered(op::Mix{overlaps}, {windows},
                          {sizes, contiguous_strides(sizes), windows.dtype()});
}

bool takes_table(const Tensor& table, const Tensor& weights) {
  // Any other would be copied whole.
  if (table.stride(1) != 1) return false;
  if (!is_widened(table.dtype())) return offered(Offer::kMix, {table, weights});
  return has_kernel_for(table) && (!weights.defined() || has_kernel_for(weights));
}

Tensor bag(const Tensor& table, const Tensor& indices, const Tensor& offsets, const Tensor& weights,
           const Bags& bags) {
  Dims sizes{bags.part == Bags::kOwners ? indices.numel() : bags.count};
  if (bags.part == Bags::kValues || bags.part == Bags::kSources) sizes.push_back(table.size(1));
  const DType dtype = compute_dtype(table.dtype());
  const Tensor factors = weights.defined() ? convert_element_type(weights, dtype) : weights;
  return dispatch_offered(
      op::Mix{bags}, {table, indices, offsets, factors},
      {sizes, contiguous_strides(sizes), bags.part == Bags::kValues ? dtype : DType::kInt64});
}

}  // namespace mixing

}  // namespace rl::prims
