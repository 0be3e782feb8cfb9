#pragma once

#include "ops/registry.h"

// The operators of torchaudio.
namespace rl::ops::audio {

void declare_filters(Registry& registry);
void declare_alignment(Registry& registry);

inline void declare_audio(Registry& registry) {
  declare_filters(registry);
  declare_alignment(registry);
}

}  // namespace rl::ops::audio
