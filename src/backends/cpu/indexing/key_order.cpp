#include "backends/cpu/indexing/key_order.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <numeric>

#include "backends/cpu/indexing/ordering_loops.h"
#include "backends/cpu/kernels.h"
#include "base/memory.h"
#include "base/pacer.h"
#include "base/thread_pool.h"

namespace rl::cpu {
namespace {

template <typename Key>
const KeyLoops<Key>& key_loops() {
  if constexpr (sizeof(Key) == 4) {
    return kernels().ordering->narrow_keys;
  } else {
    return kernels().ordering->wide_keys;
  }
}

int bits_in(uint64_t number) { return static_cast<int>(std::bit_width(number)); }

constexpr int kWidestDigit = 11;
constexpr int64_t kMostWordsInCache = 1 << 17;

/// How a radix sort takes words that hold a part of a key above its position.
struct Digits {
  template <typename Key>
  Digits(const KeySpread<Key>& spread, int64_t count) : position_bits(bits_in(count - 1)) {
    const int widest = std::clamp(position_bits, 5, kWidestDigit);
    const int shared = std::countr_zero(static_cast<uint64_t>(spread.differences));
    const int needed = bits_in(uint64_t(spread.most) - uint64_t(spread.least)) - shared;
    const int taken = std::min({needed, 4 * widest, 3 * kWidestDigit, 64 - position_bits});
    passes = (taken + widest - 1) / widest;
    width = (taken + passes - 1) / passes;
    dropped = shared + needed - taken;
    is_whole_key = taken == needed;
  }

  int position_bits;
  int passes;
  int width;
  /// The low bits of a key that its word lacks.
  int dropped;
  bool is_whole_key;
};

/// Writes to the end of a bucket. There are too many of those for the processor to fetch ahead.
void append_word(uint64_t word, uint64_t* words, int64_t& end, bool fetches) {
  constexpr int kCacheLine = 64;
  uint64_t* const place = words + end++;
  *place = word;
  if (fetches) __builtin_prefetch(reinterpret_cast<const char*>(place) + kCacheLine, 1);
}

/// The words go to and fro between two arrays, and so end in `words` after an even number of
/// passes. The last pass keeps only `kept_bits` of them.
void sort_words(uint64_t* words, uint64_t* spare, int64_t count, const Digits& digits,
                uint64_t kept_bits) {
  const int64_t buckets = int64_t{1} << digits.width;
  const Scratch<int64_t> tables(2 * buckets);
  int64_t* starts = tables.data();
  int64_t* counts = starts + buckets;
  const uint64_t mask = buckets - 1;
  const bool is_far = count > kMostWordsInCache;
  int shift = digits.position_bits;
  std::fill_n(counts, buckets, 0);
  for (int64_t i = 0; i < count; ++i) ++counts[words[i] >> shift & mask];
  for (int pass = 1;; ++pass) {
    if (count >= Pacer::kStepsBetweenChecks) Deadline::check();
    std::exclusive_scan(counts, counts + buckets, starts, int64_t{0});
    if (pass == digits.passes) break;
    const int next_shift = shift + digits.width;
    std::fill_n(counts, buckets, 0);
    for (int64_t i = 0; i < count; ++i) {
      const uint64_t word = words[i];
      append_word(word, spare, starts[word >> shift & mask], is_far);
      ++counts[word >> next_shift & mask];
    }
    shift = next_shift;
    std::swap(words, spare);
  }
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t word = words[i];
    append_word(word & kept_bits, spare, starts[word >> shift & mask], is_far);
  }
}

/// The same, with a stretch of the words for each thread. In a bucket, they follow each other.
void sort_words_on_threads(uint64_t* words, uint64_t* spare, int64_t count, const Digits& digits,
                           uint64_t kept_bits, int threads) {
  const int64_t buckets = int64_t{1} << digits.width;
  const Scratch<int64_t> tables(threads * buckets);
  const auto for_each_stretch = [&](const auto& visit) {
    run_in_parallel(threads, threads, [&](int64_t first, int64_t end) {
      for (int64_t i = first; i < end; ++i)
        visit(words + count * i / threads, words + count * (i + 1) / threads, &tables[i * buckets]);
    });
  };
  const uint64_t mask = buckets - 1;
  for (int pass = 0; pass < digits.passes; ++pass, std::swap(words, spare)) {
    Deadline::check();
    const int shift = digits.position_bits + pass * digits.width;
    const uint64_t kept = pass + 1 == digits.passes ? kept_bits : ~uint64_t{0};
    for_each_stretch([=](const uint64_t* word, const uint64_t* end, int64_t* __restrict counts) {
      std::fill_n(counts, buckets, 0);
      for (; word != end; ++word) ++counts[*word >> shift & mask];
    });
    for (int64_t bucket = 0, start = 0; bucket < buckets; ++bucket) {
      for (int64_t i = 0; i < threads; ++i)
        start += std::exchange(tables[i * buckets + bucket], start);
    }
    for_each_stretch([=](const uint64_t* word, const uint64_t* end, int64_t* __restrict starts) {
      uint64_t* __restrict const to = spare;
      for (; word != end; ++word)
        append_word(*word & kept, to, starts[*word >> shift & mask], true);
    });
  }
}

/// Those `ranks` of the keys at `positions`, which rise. `order` may be `positions`.
template <typename Key>
void select_among(const Key* keys, const int64_t* positions, int64_t count, Ranks ranks,
                  bool sorts_all, int64_t* order) {
  const Scratch<Key> chosen(count + kOverrun);
  for (int64_t i = 0; i < count; ++i) chosen[i] = keys[positions[i]];
  const Scratch<int64_t> among(count);
  int64_t* const wanted = among.data() + ranks.first;
  if (sorts_all) {
    order_keys(chosen.data(), count, among.data());
  } else {
    select_keys(chosen.data(), count, ranks, wanted);
  }
  for (int64_t i = 0; i < ranks.size(); ++i) wanted[i] = positions[wanted[i]];
  std::copy_n(wanted, ranks.size(), order);
}

/// Turns sorted words into positions, and sorts the runs that only dropped bits tell apart.
template <typename Key>
void settle_ties(const Key* keys, int64_t count, int position_bits, int64_t* order) {
  const int64_t mask = (int64_t{1} << position_bits) - 1;
  Pacer pacer;
  for (int64_t start = 0, end = 1; start < count; start = end++) {
    const int64_t word = order[start];
    order[start] = word & mask;
    bool differs = false;
    for (; end < count && ((order[end] ^ word) & ~mask) == 0; ++end) {
      order[end] &= mask;
      differs |= keys[order[end]] != keys[word & mask];
    }
    if (!differs) continue;
    select_among(keys, order + start, end - start, {0, end - start}, true, order + start);
    pacer.count(end - start);
  }
}

/// Keys between which the wanted ranks lie, and how many are below them.
template <typename Key>
struct Bracket {
  Key low = std::numeric_limits<Key>::min();
  Key high = std::numeric_limits<Key>::max();
  int64_t below = 0;
};

/// Each column's minimum is one of the keys, so the k-th of those has k keys up to it.
template <typename Key>
Bracket<Key> bracket_by_minima(const Key* keys, int64_t count, Ranks ranks, int64_t columns) {
  const Scratch<Key> minima(columns + kOverrun);
  key_loops<Key>().column_minima(keys, count / columns, columns, minima.data());
  int64_t column = 0;
  select_keys(minima.data(), columns, {ranks.end - 1, ranks.end}, &column);
  return {.high = minima[column]};
}

/// Counts the keys below some samples, each of which lies between the best ones so far.
template <typename Key>
Bracket<Key> bracket_by_samples(const Key* keys, int64_t count, Ranks ranks) {
  constexpr int64_t kSamples = 256;
  const int64_t narrow_enough = ranks.size() + std::max<int64_t>(count / 32, 24);
  Bracket<Key> bracket;
  Key passed = bracket.low;
  int64_t up_to_high = count;
  Pacer pacer;
  // The fractions of multiples of the golden ratio spread evenly, and fall in with no period.
  double place = 0;
  for (int64_t i = 0; i < kSamples && up_to_high - bracket.below > narrow_enough; ++i) {
    place += 0.6180339887498949;
    place -= place >= 1 ? 1 : 0;
    Key sample = keys[static_cast<int64_t>(place * static_cast<double>(count - 1))];
    // A key that comes up again may fill all the ranks.
    if (sample == passed && sample < bracket.high) ++sample;
    if (sample <= passed || sample > bracket.high) continue;
    const int64_t less = key_loops<Key>().count_less(keys, count, sample);
    pacer.count(count);
    if (less >= ranks.end) {
      bracket.high = sample - 1;
      up_to_high = less;
    } else {
      passed = sample;
      if (less <= ranks.first) bracket = {sample, bracket.high, less};
    }
  }
  return bracket;
}

/// The positions of the keys in the bracket, but for ties with its top that come too late to count.
template <typename Key>
int64_t find_candidates(const Key* keys, int64_t count, Bracket<Key> bracket, Ranks ranks,
                        int64_t* positions) {
  constexpr int64_t kFlags = 2048;
  alignas(64) uint8_t flags[kFlags];
  int64_t found = 0;
  for (int64_t start = 0; start < count; start += kFlags) {
    const bool has_enough = bracket.below + found >= ranks.end;
    if (has_enough && bracket.low == bracket.high) break;
    const int64_t length = std::min(kFlags, count - start);
    key_loops<Key>().flag_between(keys + start, length, bracket.low,
                                  bracket.high - (has_enough ? 1 : 0), flags);
    found += kernels().ordering->find_flags(flags, length, start, positions + found);
  }
  return found;
}

}  // namespace

template <typename Key>
void order_keys(const Key* keys, int64_t count, int64_t* order, int threads) {
  const KeyLoops<Key>& loops = key_loops<Key>();
  if (count <= loops.few) return loops.order_few(keys, count, order);
  if (std::is_sorted(keys, keys + count)) return std::iota(order, order + count, int64_t{0});
  if (std::adjacent_find(keys, keys + count, std::less_equal<>()) == keys + count)
    return std::iota(std::reverse_iterator(order + count), std::reverse_iterator(order),
                     int64_t{0});
  const KeySpread<Key> spread = loops.spread(keys, count);
  const Digits digits(spread, count);
  const Scratch<uint64_t> scratch(count);
  auto* words = reinterpret_cast<uint64_t*>(order);
  uint64_t* spare = scratch.data();
  if (digits.passes % 2 == 1) std::swap(words, spare);
  loops.pack(keys, count, spread.least, digits.dropped, digits.position_bits, words);
  const uint64_t kept_bits =
      digits.is_whole_key ? (uint64_t{1} << digits.position_bits) - 1 : ~uint64_t{0};
  if (threads > 1) {
    sort_words_on_threads(words, spare, count, digits, kept_bits, threads);
  } else {
    sort_words(words, spare, count, digits, kept_bits);
  }
  if (!digits.is_whole_key) settle_ties(keys, count, digits.position_bits, order);
}

template <typename Key>
void select_keys(const Key* keys, int64_t count, Ranks ranks, int64_t* order) {
  constexpr int64_t kFewest = 256 / sizeof(Key);
  if (count <= kFewest) {
    int64_t all[kFewest];
    order_keys(keys, count, all);
    for (int64_t i = 0; i < ranks.size(); ++i) order[i] = all[ranks.first + i];
    return;
  }
  const int64_t columns = (2 * ranks.end + kOverrun - 1) / kOverrun * kOverrun;
  const Bracket<Key> bracket = 3 * columns <= count ? bracket_by_minima(keys, count, ranks, columns)
                                                    : bracket_by_samples(keys, count, ranks);
  const Scratch<int64_t> positions(count + kOverrun);
  const int64_t found = find_candidates(keys, count, bracket, ranks, positions.data());
  const Ranks among{ranks.first - bracket.below, ranks.end - bracket.below};
  if (bracket.low == bracket.high) {
    std::copy_n(positions.data() + among.first, among.size(), order);
    return;
  }
  const bool sorts_all = found <= kFewest || 2 * found > count || 2 * ranks.size() > found;
  select_among(keys, positions.data(), found, among, sorts_all, order);
}

template void order_keys(const int32_t*, int64_t, int64_t*, int);
template void order_keys(const int64_t*, int64_t, int64_t*, int);
template void select_keys(const int32_t*, int64_t, Ranks, int64_t*);
template void select_keys(const int64_t*, int64_t, Ranks, int64_t*);

}  // namespace rl::cpu
