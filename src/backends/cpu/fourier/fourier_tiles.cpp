#include "backends/cpu/fourier/fourier_tiles.h"

#include <bit>

#include "backends/cpu/copy.h"
#include "base/pacer.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

using Radices = SmallVector<int64_t, 16>;

/// None if a prime factor is too large. The even ones come last, which keeps the middle of the
/// spectrum a plain sum.
std::optional<Radices> radices_of(int64_t points) {
  int twos = std::countr_zero(static_cast<uint64_t>(points));
  points >>= twos;
  Radices radices;
  for (int64_t radix = 3; radix <= kLargestRadix && points > 1; radix += 2) {
    for (; points % radix == 0; points /= radix) radices.insert_at(0, radix);
  }
  if (points > 1) return std::nullopt;
  while (twos > 0) {
    const int taken = twos == 4 ? 2 : std::min(twos, 3);
    radices.push_back(int64_t{1} << taken);
    twos -= taken;
  }
  return radices;
}

double cost_of_passes(int64_t points) {
  const std::optional<Radices> radices = radices_of(points);
  if (!radices) return INFINITY;
  double each = 0;
  for (const int64_t radix : *radices)
    each += radix % 2 == 0 ? 2 + 0.25 * double(radix) : 2 + 0.7 * double(radix);
  return each * double(points);
}

double cost_of_chirp(int64_t padded) { return 2 * cost_of_passes(padded) + 10 * double(padded); }

/// `points` itself, unless a chirp is cheaper.
int64_t points_of_passes(int64_t points) {
  constexpr double kLeastChirpCost = 64;
  const double cost = cost_of_passes(points);
  if (cost <= kLeastChirpCost * double(points)) return points;
  const int64_t padded = padded_for_chirp(points);
  return cost <= cost_of_chirp(padded) ? points : padded;
}

template <typename T>
FourierPass<T> make_pass(int64_t radix, int64_t span, const RootsOfUnity& roots, int64_t order,
                         Region& region) {
  T* const twiddles = region.array<T>(2 * (span - 1) * (radix - 1)).data();
  const int64_t step = order / (radix * span);
  for (int64_t k = 1, at = 0; k < span; ++k) {
    for (int64_t j = 1; j < radix; ++j) put_number(roots(j * k * step), twiddles, at++);
  }
  const int64_t half = radix % 2 == 0 ? 0 : radix / 2;
  T* const own = region.array<T>(2 * half * half).data();
  for (int64_t k = 1, at = 0; k <= half; ++k) {
    for (int64_t j = 1; j <= half; ++j) put_number(roots(j * k % radix * span * step), own, at++);
  }
  return {radix, span, twiddles, own};
}

template <typename T>
void add_passes(TileTransform<T>& transform, Region& region) {
  const RootsOfUnity roots(transform.padded);
  const std::span order = region.array<int32_t>(transform.padded);
  SmallVector<FourierPass<T>, 16> passes;
  order[0] = 0;
  int64_t span = 1;
  const Radices radices = radices_of(transform.padded).value();
  for (const int64_t radix : radices) {
    passes.push_back(make_pass<T>(radix, span, roots, transform.padded, region));
    for (int64_t j = span; j-- > 0;) {
      for (int64_t digit = radix; digit-- > 0;)
        order[j * radix + digit] = static_cast<int32_t>(order[j] + digit * span);
    }
    span *= radix;
  }
  transform.passes = region.copy<FourierPass<T>>(passes);
  transform.order = order.data();
}

template <typename T>
void add_chirp(TileTransform<T>& transform, Region& region) {
  const int64_t padded = transform.padded;
  T* const chirp = region.array<T>(2 * transform.points).data();
  T* const filter = region.array<T>(2 * padded).data();
  fill_chirp(transform.points, padded, false, chirp, filter);
  Region passing;
  const LineGrid::Dimension one{1, {0, 0}};
  TiledFourier<T>(FourierLine::of_complex(padded, false, 1 / double(padded)), {{&one, 1}, {2, 2}},
                  passing)
      .run(filter, filter);
  transform.chirp = chirp;
  transform.filter = filter;
}

/// A complex inverse is the forward transform of numbers whose parts have changed places.
template <typename T>
void add_moves(TileTransform<T>& transform, const FourierLine& line, Region& region) {
  const int swap = line.real == RealEnd::kNeither && line.is_inverse ? 1 : 0;
  const bool reads_reals = line.real == RealEnd::kInput && !line.folds();
  const bool writes_reals = line.real == RealEnd::kResult && !line.folds();
  const bool reads_half = line.real == RealEnd::kResult;
  const int64_t given = line.inputs * line.input_parts();
  const std::span places =
      region.array<int32_t>(2 * (reads_half ? line.full_inputs() : line.points()));
  for (int32_t i = 0; i < std::ssize(places); ++i) {
    // After the real parts come the imaginary ones, which are all zeros.
    const int64_t part = !reads_reals      ? i ^ swap
                         : i < line.length ? 2 * i
                                           : 2 * (i - line.length) + 1;
    places[i] = static_cast<int32_t>(reads_half ? part : 2 * transform.order[part / 2] + part % 2);
  }
  const std::span picks = region.array<int32_t>(line.results * line.result_parts());
  for (int32_t i = 0; i < std::ssize(picks); ++i) picks[i] = writes_reals ? 2 * i : i ^ swap;
  transform.places = places.first(given);
  transform.zeros = places.subspan(given);
  transform.picks = picks;
  transform.room = std::max<int64_t>(transform.padded, (std::ssize(picks) + 1) / 2) + 1;
}

}  // namespace

double cost_of_tiles(int64_t points, int64_t lines, int64_t lanes) {
  constexpr int64_t kMostPoints = 1 << 17;
  constexpr int64_t kNearBytes = 512 << 10;
  const int64_t padded = points_of_passes(points);
  if (padded > kMostPoints) return INFINITY;
  const double passes = padded == points ? cost_of_passes(points) : cost_of_chirp(padded);
  const int64_t bytes = padded * (padded == points ? 8 : 16) * kernels().lanes;
  const double distance = bytes <= kNearBytes ? 1 : std::log2(2.0 * double(bytes) / kNearBytes);
  const int64_t tiles = (lines + lanes - 1) / lanes;
  return double(tiles) * (100 + (8 * double(points) + passes) * distance);
}

int64_t padded_for_chirp(int64_t points) {
  int64_t best = 0;
  for (int64_t padded : {1, 3, 5, 7, 9, 15, 25}) {
    while (padded < 2 * points - 1) padded *= 2;
    if (best == 0 || cost_of_chirp(padded) < cost_of_chirp(best)) best = padded;
  }
  return best;
}

int64_t LineGrid::count() const {
  int64_t lines = 1;
  for (const Dimension& dimension : dimensions) lines *= dimension.size;
  return lines;
}

int64_t LineGrid::locate(int64_t line, int64_t (&offsets)[2]) const {
  offsets[0] = offsets[1] = 0;
  int64_t run = 0;
  for (const Dimension& dimension : dimensions) {
    const int64_t outer = line < dimension.size ? 0 : line / dimension.size;
    const int64_t index = line - outer * dimension.size;
    if (run == 0) run = dimension.size - index;
    offsets[0] += index * dimension.strides[0];
    offsets[1] += index * dimension.strides[1];
    line = outer;
  }
  return run;
}

template <typename T>
TiledFourier<T>::TiledFourier(const FourierLine& line, const LineGrid& grid, Region& region)
    : line_(line),
      grid_{region.copy(grid.dimensions), {grid.steps[0], grid.steps[1]}},
      lanes_(tile_lanes<T>()),
      lines_(grid.count()),
      tiles_((lines_ + lanes_ - 1) / lanes_),
      tile_work_(kElementWork * static_cast<int64_t>(cost_of_tiles(line.points(), 1, 1))),
      transform_{line.length, line.real, fold_for<T>(line, region), line.points(),
                 points_of_passes(line.points())} {
  transform_.scale = static_cast<T>(line.scale);
  add_passes(transform_, region);
  if (transform_.padded != transform_.points) add_chirp(transform_, region);
  add_moves(transform_, line, region);
}

template <typename T>
void TiledFourier<T>::twist_by(int64_t order, Region& region) {
  const RootsOfUnity roots(order);
  const int64_t length = line_.length;
  T* const numbers = region.array<T>(2 * tiles_ * length).data();
  T* const vectors = region.array<T>(2 * lanes_ * length).data();
  Pacer pacer;
  for (int64_t tile = 0; tile < tiles_; ++tile, pacer.count(length)) {
    for (int64_t k = 0; k < length; ++k)
      put_number(roots(tile * lanes_ * k), numbers, tile * length + k);
  }
  for (int64_t k = 0; k < length; ++k) {
    for (int64_t lane = 0; lane < lanes_; ++lane) {
      const std::complex<double> root = roots(lane < lines_ ? lane * k : 0);
      vectors[2 * k * lanes_ + lane] = static_cast<T>(root.real());
      vectors[(2 * k + 1) * lanes_ + lane] = static_cast<T>(root.imag());
    }
  }
  twist_ = {numbers, vectors};
}

template <typename T>
int64_t TiledFourier<T>::place_lines(int64_t first, TileLines<const T>& from,
                                     TileLines<T>& to) const {
  const auto [from_stride, to_stride] = grid_.dimensions[0].strides;
  const int64_t count = std::min(lanes_, lines_ - first);
  int runs = 0;
  int64_t run = 0;
  for (int64_t lane = 0; lane < count; ++runs) {
    int64_t offsets[2];
    run = grid_.locate(first + lane, offsets);
    const int64_t end = std::min(count, lane + run);
    for (; lane < end; ++lane, offsets[0] += from_stride, offsets[1] += to_stride) {
      from.offsets[lane] = offsets[0];
      to.offsets[lane] = offsets[1];
    }
  }
  std::fill(from.offsets + count, from.offsets + lanes_, from.offsets[count - 1]);
  from.count = to.count = count;
  from.fill_vectors = runs == 1 && count == lanes_ && from_stride == from.parts;
  to.fill_vectors = runs == 1 && count == lanes_ && to_stride == to.parts;
  return runs == 1 ? run / lanes_ : 1;
}

template <typename T>
void TiledFourier<T>::run(const T* from, T* to) const {
  const bool needs_spare = transform_.chirp != nullptr || line_.real == RealEnd::kResult;
  parallel_for(tiles_, tile_work_, [&](int64_t begin, int64_t end) {
    const Scratch<T> room(transform_.room * lanes_ * (needs_spare ? 4 : 2));
    TileLines<const T> inputs{from, grid_.steps[0], line_.input_parts()};
    TileLines<T> results{to, grid_.steps[1], line_.result_parts()};
    Pacer pacer;
    for (int64_t tile = begin, alike = 0; tile < end; ++tile, pacer.count(transform_.padded)) {
      const bool follows = --alike > 0;
      inputs.data = follows ? inputs.data + lanes_ * grid_.dimensions[0].strides[0] : from;
      results.data = follows ? results.data + lanes_ * grid_.dimensions[0].strides[1] : to;
      if (!follows) alike = place_lines(tile * lanes_, inputs, results);
      Twist<T> twist = twist_;
      if (twist.numbers != nullptr) twist.numbers += 2 * tile * line_.length;
      fourier_loops<T>().transform_tile(transform_, inputs, results, twist, room.data());
    }
  });
}

template class TiledFourier<float>;
template class TiledFourier<double>;

}  // namespace rl::cpu
