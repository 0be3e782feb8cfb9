#include "prims/draws.h"

#include <cmath>
#include <numbers>

#include "base/deadline.h"
#include "prims/backend.h"
#include "prims/recorder.h"

namespace rl::prims {

void Draws::lend(FunctionRef<void(Draws&)> sample) {
  // Draws that were recorded come first.
  interrupt_recording();
  with_cpu_stream([&](CpuStream& stream) {
    Draws draws(stream);
    sample(draws);
  });
}

Draws::Draws(CpuStream& stream)
    : stream_(stream),
      words_(Storage::on_host(Twister::kWords * sizeof(int64_t)), DType::kInt64, {0}, {1}) {}

// The words all come from the twister's present state, so it can take back those that are left.
Draws::~Draws() { stream_.twister.used -= static_cast<uint32_t>(end_ - next_); }

void Draws::refill() {
  Deadline::check();
  const int64_t left = Twister::kWords - stream_.twister.used;
  words_.set_geometry({left > 0 ? left : Twister::kWords}, {1}, 0);
  draw_into(words_, Draw::k32Bits, backend_for(kCpu));
  next_ = words_.data<int64_t>();
  end_ = next_ + words_.numel();
}

double Draws::normal() {
  const bool is_second = stream_.spare_pair.has_value();
  const std::array<int64_t, 2> pair = is_second ? *stream_.spare_pair : std::array{bits(), bits()};
  stream_.spare_pair = is_second ? std::nullopt : std::optional(pair);
  if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
  // The difference is exact, so `log1p` would gain nothing.
  const double radius = std::sqrt(-2 * std::log(1 - unit(pair[1])));
  const double angle = 2 * std::numbers::pi * unit(pair[0]);
  const double sine = radius * std::sin(angle);
  const double cosine = radius * std::cos(angle);
  if (is_second) return sine;
  spare_normal_ = sine;
  return cosine;
}

}  // namespace rl::prims
