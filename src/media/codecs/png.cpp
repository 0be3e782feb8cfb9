#include <png.h>

#include <cstring>

#include "base/deadline.h"
#include "formats/bytes.h"
#include "media/codecs/picture.h"

namespace rushlight::media {
namespace {

using rl::formats::ByteReader;
using rl::formats::OutputFile;

[[noreturn]] void fail_in_png(png_structp, const char* message) {
  rl::fail("it is not a valid PNG picture: {}", message);
}

void ignore_png_warning(png_structp, const char*) {}

struct PngReader {
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail_in_png, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

struct PngWriter {
  ~PngWriter() { png_destroy_write_struct(&png, &info); }

  png_structp png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail_in_png, ignore_png_warning);
  png_infop info = png_create_info_struct(png);
};

void take_png_bytes(png_structp png, png_bytep destination, size_t count) {
  rl::Deadline::check();
  std::memcpy(destination, static_cast<ByteReader*>(png_get_io_ptr(png))->take(count).data(),
              count);
}

void put_png_bytes(png_structp png, png_bytep bytes, size_t count) {
  static_cast<OutputFile*>(png_get_io_ptr(png))->write({reinterpret_cast<char*>(bytes), count});
}

/// Texts and colour profiles are compressed too, and so are passed over unread.
void read_only_pixels_and_exif(png_structp png) {
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                              reinterpret_cast<png_const_bytep>("eXIf"), 1);
}

}  // namespace

Tensor read_png(std::string_view bytes) {
  const PngReader reader;
  const auto& [png, info] = reader;
  if (info == nullptr) throw std::bad_alloc();
  ByteReader source(bytes, "the PNG picture");
  png_set_read_fn(png, &source, take_png_bytes);
  read_only_pixels_and_exif(png);
  png_read_info(png, info);
  const int64_t height = png_get_image_height(png, info);
  const int64_t width = png_get_image_width(png, info);
  check_pixel_count(height, width);

  png_set_expand(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const bool is_deep = png_get_bit_depth(png, info) == 16;
  Tensor pixels = uninitialized(is_deep ? DType::kInt16 : DType::kUInt8,
                                {height, width, png_get_channels(png, info)});
  auto* rows = static_cast<png_bytep>(pixels.mutable_data());
  for (int64_t row = 0; row < passes * height; ++row) {
    png_read_row(png, rows + row % height * png_get_rowbytes(png, info), nullptr);
  }
  png_read_end(png, info);
  if (is_deep) pixels = aten("bitwise_and_", {pixels.to(DType::kInt32), UINT16_MAX});

  png_bytep exif = nullptr;
  png_uint_32 exif_bytes = 0;
  png_get_eXIf_1(png, info, &exif_bytes, &exif);
  return upright(pixels, {reinterpret_cast<char*>(exif), exif_bytes});
}

void write_png(const Tensor& pixels, OutputFile& file) {
  constexpr int kColourTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const PngWriter writer;
  const auto& [png, info] = writer;
  if (info == nullptr) throw std::bad_alloc();
  const bool is_deep = pixels.dtype() != DType::kUInt8;
  const Tensor samples = is_deep ? pixels.to(DType::kInt16) : pixels;
  const Span<int64_t> sizes = samples.sizes();
  png_set_write_fn(png, &file, put_png_bytes, [](png_structp) {});
  png_set_IHDR(png, info, sizes[1], sizes[0], is_deep ? 16 : 8, kColourTypes[sizes[2] - 1],
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  png_set_swap(png);
  const auto* rows = static_cast<png_const_bytep>(samples.data());
  for (int64_t row = 0; row < sizes[0]; ++row) {
    rl::Deadline::check();
    png_write_row(png, rows + row * png_get_rowbytes(png, info));
  }
  png_write_end(png, info);
}

}  // namespace rushlight::media
