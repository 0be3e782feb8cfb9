#include "backends/cpu/products/nonzeros.h"

#include <algorithm>

#include "base/checked.h"
#include "base/platform/platform.h"

namespace rl::cpu {
namespace {

/// Beside that of the taller tiles, which pass over nothing.
constexpr double kLowTileSpeed = 0.89;

bool fills_low_tiles(int64_t columns) { return columns > (kMarkedVectors - 1) * kernels().lanes; }

Span<const float*> tile_of(Span<const float*> rows, int64_t tile) {
  const Span<const float*> rest = rows.drop_front(tile * kMarkedRows);
  return rest.first(std::min<size_t>(rest.size(), kMarkedRows));
}

/// Looks at a few places, in the middle segment since the others may be padding.
bool seems_to_have_zeros(const Rows& left, Span<const float*> rows, int64_t tiles) {
  const int64_t length = std::min<int64_t>(left.segment_length, 64);
  const int64_t start = left.segments[left.segments.size() / 2] + left.segment_length - length;
  const int64_t samples = std::min<int64_t>(tiles, 4);
  int64_t zeros = 0;
  for (int64_t i = 1; i <= samples; ++i) {
    uint64_t word = 0;
    zeros += length - kernels().mark_nonzeros(tile_of(rows, i * tiles / samples - 1), {start},
                                              length, &word);
  }
  return zeros * 16 >= samples * length;
}

}  // namespace

bool Nonzeros::suits(const Product& product) {
  constexpr int64_t kFewestWeights = 2 << 10;
  const PackedMatrix& right = product.right;
  return right.owner != nullptr && right.multiplier->skips_zeros &&
         fills_low_tiles(right.columns) &&
         right.depth * right.columns >= (product.left.count == 1 ? 4 : 1) * kFewestWeights;
}

int64_t Nonzeros::block_depth() {
  static const bool is_roomy = platform::data_cache_bytes() > 32 << 10;
  return (is_roomy ? 32 << 10 : 16 << 10) / (kMarkedVectors * kernels().lanes * 4);
}

double Nonzeros::share_of_time(const Rows& matrix, int64_t columns) {
  constexpr int64_t kSamples = 13;
  constexpr int64_t kMostWords = 4;
  if (!fills_low_tiles(columns) || matrix.segment_length < kShortestSegment ||
      matrix.count < kMarkedRows)
    return 1;
  const int64_t length = std::min(matrix.segment_length, 64 * kMostWords);
  int64_t marked = 0;
  for (int64_t i = 0; i < kSamples; ++i) {
    const float* rows[kMarkedRows];
    for (int64_t r = 0; r < kMarkedRows; ++r)
      rows[r] = matrix.data +
                ((matrix.count - kMarkedRows) * (2 * i + 1) / (2 * kSamples) + r) * matrix.step;
    uint64_t words[kMostWords];
    marked += kernels().mark_nonzeros({rows, kMarkedRows}, {0}, length, words);
  }
  return std::min(1.0, double(marked) / double(kSamples * length) / kLowTileSpeed);
}

bool Nonzeros::mark(const Product& product, Span<const float*> rows) {
  const Rows& left = product.left;
  const int64_t tiles = ceil_div(std::ssize(rows), kMarkedRows);
  if (!seems_to_have_zeros(left, rows, tiles) || !product.right.owner->is_finite()) return false;
  segment_words_ = ceil_div(left.segment_length, 64);
  tile_words_ = segment_words_ * std::ssize(left.segments);
  marks_.emplace(tiles * tile_words_);
  int64_t marked = 0;
  for (int64_t tile = 0; tile < tiles; ++tile) {
    marked += kernels().mark_nonzeros(tile_of(rows, tile), left.segments, left.segment_length,
                                      marks_->data() + tile * tile_words_);
  }
  return double(marked) <=
         kLowTileSpeed * double(tiles * std::ssize(left.segments) * left.segment_length);
}

}  // namespace rl::cpu
