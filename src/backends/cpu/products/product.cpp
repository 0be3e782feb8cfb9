#include "backends/cpu/products/product.h"

#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/products/nonzeros.h"
#include "base/checked.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Sums are taken this deep at a time, so that the panel in use stays near and rounding stays low.
constexpr int64_t kBlockDepth = 512;
/// The rows in use stay in L2 while the panels stream past them.
constexpr int64_t kBlockFloats = 48 << 10;
constexpr int64_t kLeastBlockRows = 8 * kTileRows;
constexpr int64_t kMostBlockRows = 32 * kTileRows;
/// The sums of a panel then stay in L1.
constexpr int64_t kMostDeliveredRows = 16 * kTileRows;
/// About what L2 holds.
constexpr int64_t kNearFloats = 320 << 10;
/// Results are this many columns wide when an activation is evaluated over them.
constexpr int64_t kBandColumns = 256;

void locate_rows(const Rows& rows, int64_t first, int64_t count, const float** pointers) {
  const auto along_line = [step = rows.step](const float* start, int64_t length, const float** to) {
    for (int64_t i = 0; i < length; ++i) to[i] = start + i * step;
  };
  if (rows.width == rows.count) return along_line(rows.data + first * rows.step, count, pointers);
  for (int64_t i = 0; i < count;) {
    const int64_t in_image = (first + i) % rows.image_rows;
    const float* line = rows.data + (first + i) / rows.image_rows * rows.image_stride +
                        in_image / rows.width * rows.line_stride;
    const int64_t x = in_image % rows.width;
    const int64_t length = std::min(rows.width - x, count - i);
    along_line(line + x * rows.step, length, pointers + i);
    i += length;
  }
}

/// How the depth is cut: into runs of whole segments, or into even parts of each.
struct DepthBlocks {
  /// Parts begin at multiples of `grain`.
  DepthBlocks(const Rows& rows, int64_t most, int64_t grain) {
    const auto count = static_cast<int64_t>(rows.segments.size());
    length = rows.segment_length;
    segments = count;
    if (count * length <= most) return;
    length = std::min(length, round_up(ceil_div(length, ceil_div(length, most)), grain));
    segments = ceil_div(count, ceil_div(count, most / length));
    if (length < rows.segment_length) segments = 1;
  }

  int64_t segments;
  int64_t length;
};

bool may_be_near(const PackedMatrix& right) {
  return right.depth * right.columns >> right.multiplier->weight_shift <= kNearFloats;
}

/// A few tiles take no longer than the weights take to come, which should then be fetched to L1.
int64_t block_depth(const Product& product) {
  const bool waits =
      product.left.count >= 3 && product.left.count < 4 * kTileRows && !may_be_near(product.right);
  return waits ? std::max<int64_t>(Nonzeros::block_depth() / 2, 64) : kBlockDepth;
}

/// Some rows by some columns, a panel or a few at a time.
class BlockMultiplier {
 public:
  explicit BlockMultiplier(const Product& product)
      : product_(product),
        // Parts begin at a word of marks, and no double is cut in two.
        depth_blocks_(product.left, block_depth(product), 64),
        may_skip_(product.left.segment_length >= Nonzeros::kShortestSegment &&
                  Nonzeros::suits(product)),
        table_(kernels()),
        shift_(product.right.multiplier->weight_shift),
        sums_(product.delivery != nullptr
                  ? std::max(kMostDeliveredRows * table_.panel_width, kTileRows * kBandColumns)
                  : 0) {
    block_.rows = pointers_;
    block_.panel_stride = product.right.depth * table_.panel_width >> shift_;
    block_.out_stride = product.out_stride;
    block_.may_be_near = may_be_near(product.right);
    if (block_.may_be_near) block_.lookahead = Lookahead::current();
  }

  void run(int64_t row, int64_t rows, int64_t begin, int64_t end, bool backwards = false) {
    locate_rows(product_.left, row, rows, pointers_);
    block_.row_count = rows;
    row_ = row;
    const Span<const float*> located(pointers_, rows);
    skips_ = may_skip_ && nonzeros_.mark(product_, located);
    const Multiplier& multiplier = *product_.right.multiplier;
    loop_ = multiplier.loop_for_rows == nullptr
                ? multiplier.multiply
                : multiplier.loop_for_rows(located, product_.left.segments,
                                           product_.left.segment_length);
    // Going back pays only if the steps are small beside the cache.
    const int64_t band = backwards ? 8 * table_.lanes : kBandColumns;
    const int64_t bands = ceil_div(end - begin, band);
    for (int64_t i = 0; i < bands; ++i) {
      const int64_t first = begin + (backwards ? bands - 1 - i : i) * band;
      const int64_t last = std::min(end, first + band);
      multiply_band(first, last);
      if (product_.ending.rest != nullptr) activate(first, last);
    }
  }

 private:
  void multiply_band(int64_t begin, int64_t end) {
    if (skips_ && block_.row_count > 1) {
      const DepthBlocks blocks(product_.left, Nonzeros::block_depth(), 64);
      const int64_t strip = kMarkedVectors * table_.lanes;
      for (; end - begin > strip - table_.lanes; begin += strip)
        multiply_columns(begin, std::min(strip, end - begin), table_.panel_width, blocks, true);
      if (begin >= end) return;
    }
    const bool skips = skips_ && block_.row_count == 1;
    // With many rows, each panel is finished before the next. With few, the kernel takes several.
    const int64_t width = table_.panel_width;
    const int64_t whole = begin + (end - begin) / width * width;
    const int64_t step = block_.row_count < kTileRows ? kBandColumns : width;
    for (int64_t column = begin; column < whole; column += step) {
      multiply_columns(column, std::min(step, whole - column), width, depth_blocks_, skips);
    }
    if (whole < end)
      multiply_columns(whole, end - whole, panel_width_at(whole, end), depth_blocks_, skips);
  }

  /// Chooses what is read after the panels that end at `column`.
  void fetch_after(int64_t column) {
    const PackedMatrix& right = product_.right;
    block_.upcoming = right.data + (packed_size(right.depth, column) >> shift_);
    if (column < right.columns) return;
    if (row_ + block_.row_count < product_.left.count) {
      block_.upcoming = right.data;
    } else if (!product_.upcoming.empty()) {
      block_.upcoming = product_.upcoming.data();
      block_.upcoming_share = ceil_div(std::ssize(product_.upcoming), block_.row_count);
    } else if (right.owner == nullptr) {
      // Only kept weights lie in the order of their first use, with the next layer's after them.
      block_.upcoming = right.data;
      block_.upcoming_share = 0;
    }
  }

  void multiply_columns(int64_t column, int64_t columns, int64_t width, const DepthBlocks& blocks,
                        bool skips) {
    const Rows& left = product_.left;
    const PackedMatrix& right = product_.right;
    const auto segments = static_cast<int64_t>(left.segments.size());
    const int64_t offset = row_ * product_.out_stride + column;
    block_.panels = right.data + (column * right.depth >> shift_);
    block_.columns = columns;
    if (product_.delivery != nullptr)
      block_.columns = block_.out_stride = round_up(columns, table_.lanes);
    block_.out = product_.delivery != nullptr ? sums_.data() : product_.out + offset;
    block_.accumulate = false;
    block_.finish = {};
    block_.mark_stride = nonzeros_.tile_stride();
    const int64_t share =
        block_.row_count < 3
            ? 0
            : ceil_div(blocks.segments * blocks.length * width >> shift_, block_.row_count);
    for (int64_t segment = 0; segment < segments; segment += blocks.segments) {
      block_.segment_count = std::min(blocks.segments, segments - segment);
      for (int64_t k = 0; k < left.segment_length; k += blocks.length) {
        const int64_t part_start = left.segments[segment] + k;
        block_.segments = k == 0 ? left.segments.data() + segment : &part_start;
        block_.segment_length = std::min(blocks.length, left.segment_length - k);
        block_.marks = skips ? nonzeros_.from(segment, k) : nullptr;
        const float* const next =
            block_.panels + (block_.segment_count * block_.segment_length * width >> shift_);
        block_.upcoming = next;
        block_.upcoming_share = share;
        if (segment + block_.segment_count == segments &&
            k + block_.segment_length == left.segment_length) {
          block_.finish = product_.ending.finish.from(column, offset);
          if (share > 0) fetch_after(column + columns);
        }
        loop_(block_);
        block_.panels = next;
        block_.accumulate = true;
      }
    }
    if (product_.delivery != nullptr)
      (*product_.delivery)(
          {sums_.data(), block_.out_stride, row_, block_.row_count, column, columns});
  }

  void activate(int64_t begin, int64_t end) {
    const int64_t rows = block_.row_count;
    float* const first = product_.out + row_ * product_.out_stride + begin;
    if (end - begin == product_.out_stride)
      return product_.ending.activate(first, rows * (end - begin));
    for (int64_t row = 0; row < rows; ++row) {
      product_.ending.activate(first + row * product_.out_stride, end - begin);
    }
  }

  const Product& product_;
  const DepthBlocks depth_blocks_;
  const bool may_skip_;
  const Kernels& table_;
  const int shift_;
  const Scratch<float> sums_;
  BlockProduct block_;
  int64_t row_ = 0;
  const float* pointers_[kMostBlockRows];
  Nonzeros nonzeros_;
  bool skips_ = false;
  Multiplier::Loop loop_ = nullptr;
};

int64_t depth_of(const Rows& rows) {
  return static_cast<int64_t>(rows.segments.size()) * rows.segment_length;
}

/// Windows overlap, so a row brings in little more than its step.
int64_t fresh_words(const Rows& rows) {
  return std::clamp<int64_t>(rows.step * 2, 1, depth_of(rows));
}

/// Blocks of about equal size, in whole tiles.
int64_t block_rows(const Product& product) {
  const Rows& rows = product.left;
  if (rows.count <= kLeastBlockRows) return rows.count;
  const int64_t most =
      std::clamp(kBlockFloats / fresh_words(rows) / kTileRows * kTileRows, kLeastBlockRows,
                 product.delivery != nullptr ? kMostDeliveredRows : kMostBlockRows);
  return round_up(ceil_div(rows.count, ceil_div(rows.count, most)), kTileRows);
}

/// The time goes to reading the weights. Those that this thread has just read, as in a recurrent
/// layer, it reads the other way, to start on what is still in its cache.
void multiply_few_rows(const Product& product, int64_t begin, int64_t end) {
  static constinit thread_local const float* read_forwards = nullptr;
  const bool backwards = read_forwards == product.right.data;
  read_forwards = backwards ? nullptr : product.right.data;
  BlockMultiplier(product).run(0, product.left.count, begin, end, backwards);
}

/// How a product is cut for threads. Each takes a run of the tasks, and the same at each call, so
/// it keeps its own part of the larger operand in its cache.
struct Partition {
  Partition(const Product& product, int threads) : rows(block_rows(product)) {
    constexpr int64_t kTasksPerThread = 4;
    constexpr int64_t kFewestRows = 2 * kTileRows;
    const Rows& left = product.left;
    const int64_t columns = product.right.columns;
    const int64_t width = std::max(kernels().panel_width, kMarkedVectors * kernels().lanes);
    const int64_t panels = ceil_div(columns, width);
    const int64_t tasks = threads * kTasksPerThread;
    // Rows that a thread has written are already in its cache, so they count double.
    by_columns = panels >= threads &&
                 depth_of(left) * columns > 2 * left.count * (fresh_words(left) + columns);
    if (by_columns) {
      band = width * std::max<int64_t>(panels / tasks, 1);
      // Lower blocks even out panels that do not divide among the threads.
      if (columns % (band * threads) != 0)
        cut_rows(left.count, ceil_div(tasks, ceil_div(columns, band)), 2 * kFewestRows);
    } else {
      cut_rows(left.count, round_up(ceil_div(left.count, rows), threads), kFewestRows);
      band = width * ceil_div(panels, ceil_div(tasks, ceil_div(left.count, rows)));
      cut_rows(left.count, round_up(ceil_div(tasks, ceil_div(columns, band)), threads),
               kFewestRows);
    }
    row_blocks = ceil_div(left.count, rows);
    bands = ceil_div(columns, band);
    by_columns = by_columns && row_blocks > 1;
  }

  void cut_rows(int64_t count, int64_t blocks, int64_t fewest) {
    rows = std::min(rows, std::max(round_up(ceil_div(count, blocks), kMarkedRows), fewest));
  }

  int64_t rows;
  int64_t band;
  int64_t row_blocks;
  int64_t bands;
  /// Whether the tasks go down a band before they go on to the next.
  bool by_columns;
};

}  // namespace

void multiply_alone(const Product& product) {
  const int64_t rows = block_rows(product);
  BlockMultiplier multiplier(product);
  for (int64_t row = 0; row < product.left.count; row += rows) {
    if (row > 0) Deadline::check();
    multiplier.run(row, std::min(rows, product.left.count - row), 0, product.right.columns);
  }
}

void multiply(const Product& product) {
  const int64_t columns = product.right.columns;
  const int64_t count = product.left.count;
  if (count < kTileRows) {
    // Each thread has one slice, the same each time, which may then fit its cache.
    const int threads =
        threads_for_reading(depth_of(product.left) * columns * int64_t{sizeof(float)} >>
                            product.right.multiplier->weight_shift);
    if (threads == 1) return multiply_few_rows(product, 0, columns);
    const int64_t slice = round_up(ceil_div(columns, threads), kernels().panel_width);
    return run_in_parallel(ceil_div(columns, slice), threads, [&](int64_t begin, int64_t end) {
      multiply_few_rows(product, begin * slice, std::min(columns, end * slice));
    });
  }
  const int threads = threads_for(checked_mul(checked_mul(count, depth_of(product.left)), columns));
  if (threads == 1) return multiply_alone(product);

  const Partition parts(product, threads);
  run_in_parallel(parts.row_blocks * parts.bands, threads, [&](int64_t begin, int64_t end) {
    BlockMultiplier multiplier(product);
    while (begin < end) {
      const int64_t row =
          (parts.by_columns ? begin % parts.row_blocks : begin / parts.bands) * parts.rows;
      const int64_t band = parts.by_columns ? begin / parts.row_blocks : begin % parts.bands;
      // Bands side by side share the finding of their rows' zeros.
      const int64_t together = parts.by_columns ? 1 : std::min(end - begin, parts.bands - band);
      multiplier.run(row, std::min(parts.rows, count - row), band * parts.band,
                     std::min(columns, (band + together) * parts.band));
      begin += together;
    }
  });
}

}  // namespace rl::cpu
