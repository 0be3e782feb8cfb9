#include "media/codecs/picture.h"

namespace rushlight::media {
namespace {

constexpr int64_t kMostPixels = int64_t{1} << 28;

/// From 1 to 8 in a sound file, and 0 if there is none.
uint32_t exif_orientation(std::string_view exif) {
  constexpr uint32_t kOrientationTag = 0x112;
  constexpr uint32_t kLongType = 4;
  constexpr size_t kEntryBytes = 12;
  const bool is_big_endian = exif.starts_with("MM");
  const auto field = [&](size_t at, size_t bytes) {
    uint32_t value = 0;
    for (size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i) {
      value = value << 8 | static_cast<uint8_t>(exif[at + (is_big_endian ? i : bytes - 1 - i)]);
    }
    return value;
  };
  const size_t directory = field(4, 4);
  for (size_t i = 0; i < field(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * kEntryBytes;
    if (field(entry, 2) != kOrientationTag) continue;
    return field(entry + 8, field(entry + 2, 2) == kLongType ? 4 : 2);
  }
  return 0;
}

Tensor as_samples(const Tensor& values) {
  if (values.dtype() == DType::kUInt8) return values;
  const bool is_scaled = is_float(values.dtype()) || values.dtype() == DType::kBool;
  const Tensor floats = convert(values, DType::kFloat32);
  // What rounds to 0 or 255 is not clipped.
  const Tensor levels =
      is_scaled ? aten("floor", {aten("add", {aten("mul", {floats, 255}), 0.5})}) : floats;
  if (lies_within(levels, 0, UINT8_MAX)) return levels.to(DType::kUInt8);
  RL_CHECK(!is_scaled && lies_within(levels, 0, UINT16_MAX),
           "a picture takes floats from 0 to 1 or integers from 0 to 65535, but the result goes "
           "from {:g} to {:g}\nScale it, or clip it with --then 'clamp(0, 1)'.",
           aten("min", {floats}).item().as_float(), aten("max", {floats}).item().as_float());
  return levels.to(DType::kInt32);
}

}  // namespace

void check_pixel_count(int64_t height, int64_t width) {
  RL_CHECK(height * width <= kMostPixels, "a picture of {} by {} is past the limit of {} pixels",
           width, height, kMostPixels);
}

Tensor upright(const Tensor& pixels, std::string_view exif) {
  const uint32_t orientation = exif_orientation(exif);
  if (orientation < 2 || orientation > 8) return pixels;
  std::vector<int64_t> flipped;
  if (orientation == 3 || orientation == 4 || orientation >= 7) flipped.push_back(0);
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) {
    flipped.push_back(1);
  }
  const Tensor turned = orientation >= 5 ? aten("transpose", {pixels, 0, 1}) : pixels;
  return flipped.empty() ? turned : aten("flip", {turned, Value::ints(flipped)});
}

Tensor as_pixels(const Value& result) {
  RL_CHECK(result.is_tensor(),
           "a picture holds one tensor, but the result is {}\nPick one, as in "
           "--then '[0]'.",
           result.type_name());
  Tensor planes = without_batch(plain_elements(result.as_tensor()), 3);
  if (planes.sizes().size() == 2) planes = aten("unsqueeze", {planes, 0});
  RL_CHECK(planes.sizes().size() == 3 && planes.sizes()[0] <= 4 && planes.numel() > 0,
           "a picture is [height, width], or [channels, height, width] with 1 to 4 channels, but "
           "the result is {}",
           result.outline());
  check_pixel_count(planes.sizes()[1], planes.sizes()[2]);
  return aten("permute", {as_samples(planes), Value::ints({1, 2, 0})}).contiguous();
}

}  // namespace rushlight::media
