#include "prims/draws.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/deadline.h"
#include "prims/backend.h"
#include "prims/recorder.h"

namespace rl::prims {
namespace {

double uniform_from(int64_t bits) {
  return static_cast<double>(bits & ((int64_t{1} << 53) - 1)) * 0x1p-53;
}

int64_t bits_behind(double uniform) { return static_cast<int64_t>(uniform * 0x1p53); }

}  // namespace

void Draws::lend(FunctionRef<void(Draws&)> sample) {
  // Draws that were recorded come first.
  interrupt_recording();
  with_cpu_stream([&](CpuStream& stream) {
    Draws draws(stream);
    sample(draws);
  });
}

Draws::Draws(CpuStream& stream)
    : stream_(stream), numbers_(Storage::on_host(sizeof(uniforms_)), DType::kInt64, {0}, {1}) {}

Draws::~Draws() { stream_.twister.used -= static_cast<uint32_t>(2 * (end_ - next_)); }

// All but the first come from one state of the twister, which can then take back those that are
// left.
void Draws::refill() {
  Deadline::check();
  const int64_t left = (Twister::kWords - stream_.twister.used) / 2;
  const int64_t count = std::clamp<int64_t>(left, 1, batch_);
  batch_ = std::min(2 * batch_, Twister::kWords / 2);
  numbers_.set_geometry({count}, {1}, 0);
  draw_into(numbers_, Draw::k64Bits, backend_for(kCpu));
  std::transform(numbers_.data<int64_t>(), numbers_.data<int64_t>() + count, uniforms_,
                 uniform_from);
  next_ = uniforms_;
  end_ = uniforms_ + count;
}

double Draws::normal() {
  auto& pair = stream_.spare_pair;
  if (spare_normal_) {
    pair.reset();
    return *std::exchange(spare_normal_, std::nullopt);
  }
  const bool is_second = pair.has_value();
  if (!is_second) pair = std::array{bits_behind(uniform()), bits_behind(uniform())};
  // The difference is exact, so `log1p` would gain nothing.
  const double radius = std::sqrt(-2 * std::log(1 - uniform_from((*pair)[1])));
  const double angle = 2 * std::numbers::pi * uniform_from((*pair)[0]);
  const double sine = radius * std::sin(angle);
  const double cosine = radius * std::cos(angle);
  if (is_second) {
    pair.reset();
    return sine;
  }
  spare_normal_ = sine;
  return cosine;
}

}  // namespace rl::prims
