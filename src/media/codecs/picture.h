#pragma once

#include "formats/file.h"
#include "media/tensors.h"

// Pixels are [height, width, channels]: grey, grey and alpha, RGB or RGBA. They are uint8, or int32
// for samples of 16 bits.
//
// libpng and libjpeg want error handlers that do not return. Ours throw, through their frames.
namespace rushlight::media {

/// Upright, whatever the file's EXIF orientation.
Tensor read_png(std::string_view bytes);
Tensor read_jpeg(std::string_view bytes);

void write_png(const Tensor& pixels, rl::formats::OutputFile& file);
void write_jpeg(const Tensor& pixels, rl::formats::OutputFile& file);

/// The pixels of a result that is [height, width] or [channels, height, width].
Tensor as_pixels(const Value& result);

inline int64_t white_level(const Tensor& pixels) {
  return pixels.dtype() == DType::kUInt8 ? UINT8_MAX : UINT16_MAX;
}
/// Throws past the limit on a picture's size.
void check_pixel_count(int64_t height, int64_t width);
/// `exif` starts with its TIFF header. As viewers do, this passes over one that is damaged.
Tensor upright(const Tensor& pixels, std::string_view exif);

}  // namespace rushlight::media
