#include <array>
#include <cstdio>

// It needs FILE, and the second needs the first.
#include <jpeglib.h>
//
#include <jerror.h>

#include "base/deadline.h"
#include "base/memory_charge.h"
#include "media/codecs/picture.h"

namespace rushlight::media {
namespace {

using namespace std::string_view_literals;

constexpr int kQuality = 95;
/// Encoders write about ten. Each may be a few bytes, and yet cost a pass over the picture.
constexpr int kMostScans = 100;
constexpr int kExifMarker = JPEG_APP0 + 1;

[[noreturn]] void fail_in_jpeg(j_common_ptr state) {
  char message[JMSG_LENGTH_MAX];
  state->err->format_message(state, message);
  rl::fail("it is not a valid JPEG picture: {}", message);
}

/// After most of its warnings, libjpeg goes on with pixels that it has made up.
void judge_jpeg_message(j_common_ptr state, int level) {
  const int code = state->err->msg_code;
  RL_CHECK(code != JWRN_JPEG_EOF, "the JPEG picture ends too soon: the file is truncated");
  const bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                           code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !is_harmless) fail_in_jpeg(state);
}

void watch_decoding(j_common_ptr state) {
  rl::Deadline::check();
  RL_CHECK(reinterpret_cast<j_decompress_ptr>(state)->input_scan_number <= kMostScans,
           "the JPEG picture is past the limit of {} scans", kMostScans);
}

template <typename State>
struct Jpeg : State {
  Jpeg() : State{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = fail_in_jpeg;
    errors.emit_message = judge_jpeg_message;
  }
  Jpeg(const Jpeg&) = delete;
  Jpeg& operator=(const Jpeg&) = delete;
  ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }

  jpeg_error_mgr errors{};
};

struct JpegSink : jpeg_destination_mgr {
  explicit JpegSink(rl::formats::OutputFile& output) : jpeg_destination_mgr{}, file(output) {
    init_destination = [](j_compress_ptr state) { pass_on(state, 0); };
    empty_output_buffer = [](j_compress_ptr state) -> boolean {
      pass_on(state, kBytes);
      return TRUE;
    };
    term_destination = [](j_compress_ptr state) {
      pass_on(state, kBytes - state->dest->free_in_buffer);
    };
  }

  static void pass_on(j_compress_ptr state, size_t count) {
    auto& sink = *static_cast<JpegSink*>(state->dest);
    sink.file.write({reinterpret_cast<char*>(sink.buffer.data()), count});
    sink.next_output_byte = sink.buffer.data();
    sink.free_in_buffer = kBytes;
  }

  static constexpr size_t kBytes = 4096;
  rl::formats::OutputFile& file;
  std::array<JOCTET, kBytes> buffer{};
};

std::string_view exif_of(const jpeg_decompress_struct& jpeg) {
  constexpr std::string_view kName = "Exif\0\0"sv;
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view contents(reinterpret_cast<char*>(marker->data), marker->data_length);
    if (contents.starts_with(kName)) return contents.substr(kName.size());
  }
  return {};
}

/// A file of several scans is held whole as coefficients.
size_t coefficient_bytes(jpeg_decompress_struct& jpeg) {
  size_t bytes = 0;
  for (int i = 0; i < jpeg.num_components && jpeg_has_multiple_scans(&jpeg) != 0; ++i) {
    const jpeg_component_info& component = jpeg.comp_info[i];
    bytes += sizeof(JBLOCK) * component.width_in_blocks * component.height_in_blocks;
  }
  return bytes;
}

/// Inks are stored inverted, as Photoshop began it, so each colour is its sample times black's.
Tensor rgb_of_inks(const Tensor& inks) {
  const Tensor product = aten("mul", {aten("narrow", {inks, 2, 0, 3}).to(DType::kFloat32),
                                      aten("narrow", {inks, 2, 3, 1})});
  return aten("round_", {aten("div_", {product, 255})}).to(DType::kUInt8);
}

}  // namespace

Tensor read_jpeg(std::string_view bytes) {
  Jpeg<jpeg_decompress_struct> jpeg;
  jpeg_create_decompress(&jpeg);
  jpeg_progress_mgr progress{.progress_monitor = watch_decoding};
  jpeg.progress = &progress;
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_save_markers(&jpeg, kExifMarker, UINT16_MAX);
  jpeg_read_header(&jpeg, TRUE);
  RL_CHECK(jpeg.out_color_space != JCS_UNKNOWN, "a JPEG picture of {} channels is not supported",
           jpeg.num_components);
  const int64_t height = jpeg.image_height;
  const int64_t width = jpeg.image_width;
  check_pixel_count(height, width);

  const rl::MemoryCharge charge(coefficient_bytes(jpeg));
  const Tensor pixels = uninitialized(DType::kUInt8, {height, width, jpeg.num_components});
  auto* rows = pixels.mutable_data<uint8_t>();
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < height) {
    JSAMPROW row = rows + jpeg.output_scanline * width * jpeg.num_components;
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  return upright(jpeg.out_color_space == JCS_CMYK ? rgb_of_inks(pixels) : pixels, exif_of(jpeg));
}

void write_jpeg(const Tensor& pixels, rl::formats::OutputFile& file) {
  const Span<int64_t> sizes = pixels.sizes();
  RL_CHECK(sizes[2] % 2 == 1, "a JPEG picture has no alpha channel. Write a .png file");
  RL_CHECK(pixels.dtype() == DType::kUInt8,
           "a JPEG picture has no levels above 255. Write a .png file");
  Jpeg<jpeg_compress_struct> jpeg;
  jpeg_create_compress(&jpeg);
  JpegSink sink(file);
  jpeg.dest = &sink;
  jpeg.image_height = sizes[0];
  jpeg.image_width = sizes[1];
  jpeg.input_components = static_cast<int>(sizes[2]);
  jpeg.in_color_space = sizes[2] == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, kQuality, TRUE);
  // Colour keeps its full resolution.
  jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
  jpeg_start_compress(&jpeg, TRUE);
  auto* rows = const_cast<uint8_t*>(pixels.data<uint8_t>());
  while (jpeg.next_scanline < jpeg.image_height) {
    rl::Deadline::check();
    JSAMPROW row = rows + jpeg.next_scanline * sizes[1] * sizes[2];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
}

}  // namespace rushlight::media
