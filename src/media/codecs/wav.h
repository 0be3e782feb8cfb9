#pragma once

#include "formats/file.h"
#include "media/tensors.h"

namespace rushlight::media {

inline constexpr int64_t kMostSampleRate = 10'000'000;

struct Sound {
  /// [channels, samples], as they are stored: uint8 around 128, int16, int32 or floats. Samples of
  /// 24 bits fill the top of an int32, and those of G.711 are expanded to int16.
  Tensor samples;
  int64_t rate = 0;
};

Sound read_wav(std::string_view bytes);
/// Writes [samples] or [channels, samples] in their own dtype, so that nothing is clipped.
void write_wav(const Value& result, int64_t rate, rl::formats::OutputFile& file);

}  // namespace rushlight::media
