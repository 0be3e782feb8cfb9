#include "media/codecs/wav.h"

#include "base/pacer.h"
#include "formats/bytes.h"

namespace rushlight::media {
namespace {

using rl::formats::append;

enum WavEncoding : uint16_t { kPcm = 1, kIeeeFloat = 3, kALaw = 6, kMuLaw = 7, kExtended = 0xFFFE };

/// More are likelier to be samples along the wrong dimension.
constexpr int64_t kMostChannelsWritten = 64;

/// Reads the fields of a RIFF file, or of a big-endian RIFX file.
class RiffReader : public rl::formats::ByteReader {
 public:
  RiffReader(std::string_view bytes, bool is_big_endian)
      : ByteReader(bytes, "the WAV sound"), is_big_endian_(is_big_endian) {}

  bool is_big_endian() const { return is_big_endian_; }
  uint64_t number(size_t bytes) {
    const std::string_view field = take(bytes);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; ++i) {
      value = value << 8 | static_cast<uint8_t>(field[is_big_endian_ ? i : bytes - 1 - i]);
    }
    return value;
  }
  RiffReader part(uint64_t bytes) { return {take(bytes), is_big_endian_}; }

 private:
  bool is_big_endian_;
};

struct WavFormat {
  uint64_t encoding;
  int64_t channels;
  int64_t rate;
  size_t sample_bytes;
};

WavFormat read_wav_format(RiffReader fields) {
  WavFormat format{fields.number(2), static_cast<int64_t>(fields.number(2)),
                   static_cast<int64_t>(fields.number(4))};
  fields.take(4);  // bytes a second
  const uint64_t frame_bytes = fields.number(2);
  format.sample_bytes = (fields.number(2) + 7) / 8;
  if (format.encoding == kExtended) {
    fields.take(8);  // its size, the valid bits and the speakers
    format.encoding = fields.number(4);
  }
  RL_CHECK(format.encoding == kPcm || format.encoding == kIeeeFloat || format.encoding == kALaw ||
               format.encoding == kMuLaw,
           "the WAV sound is compressed (format {:#06x}). Convert it to PCM", format.encoding);
  RL_CHECK(format.channels > 0 && format.rate > 0 && format.rate <= kMostSampleRate &&
               frame_bytes == format.channels * uint64_t{format.sample_bytes},
           "the WAV sound is damaged: it claims {} channels of {} bytes in frames of {}, at {} Hz",
           format.channels, format.sample_bytes, frame_bytes, format.rate);
  return format;
}

DType sample_dtype(const WavFormat& format) {
  const size_t bytes = format.sample_bytes;
  if (format.encoding == kPcm && bytes >= 1 && bytes <= 4) {
    return bytes == 1 ? DType::kUInt8 : bytes == 2 ? DType::kInt16 : DType::kInt32;
  }
  if (format.encoding == kIeeeFloat && (bytes == 4 || bytes == 8)) {
    return bytes == 4 ? DType::kFloat32 : DType::kFloat64;
  }
  RL_CHECK((format.encoding == kALaw || format.encoding == kMuLaw) && bytes == 1,
           "WAV samples of {} bits in format {} are not supported", 8 * bytes, format.encoding);
  return DType::kInt16;
}

/// A code of G.711 is a sign, an exponent of three bits and a mantissa of four.
int64_t expand_g711(uint64_t stored, bool is_a_law) {
  const auto code = static_cast<int64_t>(stored ^ (is_a_law ? 0xD5 : 0xFF));
  const int64_t exponent = code >> 4 & 7;
  const int64_t middle = 2 * (code & 15) + 1;
  const int64_t magnitude = !is_a_law       ? ((middle + 32) << (exponent + 2)) - 132
                            : exponent == 0 ? middle << 3
                                            : (middle + 32) << (exponent + 2);
  return code >= 0x80 ? -magnitude : magnitude;
}

template <typename Word>
void read_frames(RiffReader data, const WavFormat& format, const Tensor& frames) {
  const bool is_g711 = format.encoding == kALaw || format.encoding == kMuLaw;
  auto* words = static_cast<Word*>(frames.mutable_data());
  if (format.sample_bytes == sizeof(Word) && !data.is_big_endian()) {
    data.rest().copy(reinterpret_cast<char*>(words), frames.numel() * sizeof(Word));
    return;
  }
  rl::Pacer pacer;
  for (int64_t i = 0, count = frames.numel(); i < count; ++i) {
    pacer.count();
    const uint64_t stored = data.number(format.sample_bytes);
    words[i] = static_cast<Word>(is_g711 ? expand_g711(stored, format.encoding == kALaw)
                                         : stored << 8 * (sizeof(Word) - format.sample_bytes));
  }
}

Sound read_samples(RiffReader data, const WavFormat& format) {
  const DType dtype = sample_dtype(format);
  const auto count = static_cast<int64_t>(data.rest().size() / format.sample_bytes);
  const Tensor frames = uninitialized(dtype, {count / format.channels, format.channels});
  switch (item_size(dtype)) {
    case 1: read_frames<uint8_t>(data, format, frames); break;
    case 2: read_frames<uint16_t>(data, format, frames); break;
    case 4: read_frames<uint32_t>(data, format, frames); break;
    default: read_frames<uint64_t>(data, format, frames);
  }
  return {aten("t", {frames}), format.rate};
}

/// What a program leaves for the size when it writes to a pipe, and cannot go back.
bool is_unknown_size(uint64_t size) {
  constexpr uint64_t kOfSox = 0x7FFFF000;
  constexpr uint64_t kOfArecord = 0x80000000;
  return size == UINT32_MAX || (size > kOfSox - UINT16_MAX && size <= kOfArecord);
}

Tensor as_frames(const Value& result) {
  RL_CHECK(result.is_tensor(),
           "a sound holds one tensor, but the result is {}\nPick one, as in "
           "--then '[0]'.",
           result.type_name());
  Tensor channels = without_batch(plain_elements(result.as_tensor()), 2);
  if (channels.sizes().size() == 1) channels = aten("unsqueeze", {channels, 0});
  const Span<int64_t> sizes = channels.sizes();
  RL_CHECK(sizes.size() == 2 && sizes[0] >= 1 && sizes[0] <= kMostChannelsWritten,
           "a sound is [samples], or [channels, samples] with 1 to {} channels, but the result is "
           "{}",
           kMostChannelsWritten, result.outline());
  const DType dtype = channels.dtype();
  RL_CHECK(
      is_float(dtype) || dtype == DType::kUInt8 || dtype == DType::kInt16 || dtype == DType::kInt32,
      "a sound holds floats, uint8, int16 or int32, but the result is {}\nConvert it, as in "
      "--then i16.",
      to_string(dtype));
  const bool is_narrow_float = is_float(dtype) && item_size(dtype) < 4;
  return aten("t", {channels.to(is_narrow_float ? DType::kFloat32 : dtype)}).contiguous();
}

std::string riff_chunk(std::string id, std::string_view contents) {
  append<uint32_t>(id, contents.size());
  return id.append(contents);
}

}  // namespace

Sound read_wav(std::string_view bytes) {
  RiffReader chunks(bytes, bytes.starts_with("RIFX"));
  chunks.take(4);
  const bool is_unfinished = chunks.number(4) <= 36;
  chunks.take(4);
  std::optional<WavFormat> format;
  // RF64 keeps the size of its samples in a chunk of its own.
  std::optional<uint64_t> long_size;
  while (true) {
    const std::string_view id = chunks.take(4);
    uint64_t size = chunks.number(4);
    if (id == "data") {
      RL_CHECK(format, "the WAV sound is damaged: its samples come before their format");
      if (long_size && size == UINT32_MAX) size = *long_size;
      const uint64_t left = chunks.rest().size();
      if ((size > left && is_unknown_size(size)) || (size == 0 && is_unfinished)) size = left;
      return read_samples(chunks.part(size), *format);
    }
    RiffReader chunk = chunks.part(size + size % 2);
    if (id == "fmt ") format = read_wav_format(chunk);
    if (id == "ds64") {
      chunk.take(8);
      long_size = chunk.number(8);
    }
  }
}

void write_wav(const Value& result, int64_t rate, rl::formats::OutputFile& file) {
  const Tensor frames = as_frames(result);
  const bool has_floats = is_float(frames.dtype());
  const uint64_t frame_bytes = frames.sizes()[1] * item_size(frames.dtype());
  const uint64_t bytes = frames.sizes()[0] * frame_bytes;

  std::string format;
  append<uint16_t>(format, has_floats ? kIeeeFloat : kPcm);
  append<uint16_t>(format, frames.sizes()[1]);
  append<uint32_t>(format, rate);
  append<uint32_t>(format, rate * frame_bytes);
  append<uint16_t>(format, frame_bytes);
  append<uint16_t>(format, 8 * item_size(frames.dtype()));
  // Any format but PCM also states the size of its extension, and its count of frames.
  if (has_floats) append<uint16_t>(format, 0);
  std::string count;
  append<uint32_t>(count, frames.sizes()[0]);
  std::string chunks =
      "WAVE" + riff_chunk("fmt ", format) + (has_floats ? riff_chunk("fact", count) : "") + "data";
  append<uint32_t>(chunks, bytes);

  const uint64_t total = chunks.size() + bytes + bytes % 2;
  RL_CHECK(total <= UINT32_MAX && rate * frame_bytes <= UINT32_MAX,
           "a WAV sound cannot be past 4 GiB, in all or a second. Write a .npy file");
  std::string header = "RIFF";
  append<uint32_t>(header, total);
  file.write(header + chunks);
  file.write({static_cast<const char*>(frames.data()), rl::addressable(bytes)});
  file.write(std::string(bytes % 2, '\0'));
}

}  // namespace rushlight::media
