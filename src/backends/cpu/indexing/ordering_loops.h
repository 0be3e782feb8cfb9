#pragma once

#include <cstdint>

#include "prims/twister.h"

namespace rl::cpu {

/// How many elements past the end of an array the loops that say so may touch.
inline constexpr int64_t kOverrun = 16;

template <typename Key>
struct KeySpread {
  Key least;
  Key most;
  /// The bits in which some keys differ.
  Key differences;
};

/// Keys are signed integers that sort as their elements do.
template <typename Key>
struct KeyLoops {
  /// Up to here, `order_few` beats a radix sort.
  int64_t few;
  /// The positions that sort the keys, by comparing all pairs. Overruns `keys`.
  void (*order_few)(const Key* keys, int64_t count, int64_t* order);
  int64_t (*count_less)(const Key* keys, int64_t count, Key bound);
  /// `columns` is a multiple of kOverrun.
  void (*column_minima)(const Key* keys, int64_t rows, int64_t columns, Key* minima);
  /// Both bounds count as inside.
  void (*flag_between)(const Key* keys, int64_t count, Key low, Key high, uint8_t* flags);
  KeySpread<Key> (*spread)(const Key* keys, int64_t count);
  /// (key - least) >> dropped, above `position_bits` bits that hold the key's position.
  void (*pack)(const Key* keys, int64_t count, Key least, int dropped, int position_bits,
               uint64_t* words);
};

template <typename T, typename Key>
using KeyMaker = void (*)(const T* values, int64_t count, bool descending, Key* keys);

/// For each value, its place among `size` sorted elements, of which there is at least one.
template <typename T>
using Searcher = void (*)(const T* sorted, int64_t size, const T* values, int64_t count, bool right,
                          int64_t* places);

/// Indices into a dimension of `size`, whose elements lie `step` apart.
struct IndexRun {
  const int64_t* values;
  int64_t stride;
  int64_t size;
  /// What is added to a negative one.
  int64_t wrap;
  int64_t step;
  /// Its number, for errors.
  int64_t dim;
};

template <typename T>
struct BoxColumns {
  T* left;
  T* top;
  T* right;
  T* bottom;
  T* area;
  /// Zero or one.
  T* hidden;
};

/// Hides the boxes from `begin` to `end` whose intersection over union with box `by` passes
/// `threshold`. It may test their neighbours too, and overruns the columns.
template <typename T>
using BoxHider = void (*)(const BoxColumns<T>& boxes, int64_t by, int64_t begin, int64_t end,
                          T threshold);

struct OrderingLoops {
  KeyLoops<int32_t> narrow_keys;
  KeyLoops<int64_t> wide_keys;
  KeyMaker<uint8_t, int32_t> bool_keys;
  KeyMaker<int64_t, int64_t> integer_keys;
  KeyMaker<float, int32_t> float_keys;
  KeyMaker<double, int64_t> double_keys;

  Searcher<int64_t> search_integers;
  Searcher<float> search_floats;
  Searcher<double> search_doubles;

  /// Writes the positions of the flags that are not zero, counted from `first`, and returns how
  /// many there are. It may overrun those.
  int64_t (*find_flags)(const uint8_t* flags, int64_t count, int64_t first, int64_t* positions);
  /// Leaves the quotients in `numbers`, which are below 2^48, and the remainders `stride` apart.
  void (*divide)(int64_t* numbers, int64_t count, int64_t divisor, int64_t* remainders,
                 int64_t stride);
  void (*space_offsets)(int64_t first, int64_t step, int64_t count, int64_t* offsets);
  /// False if an index is out of range.
  bool (*add_offsets)(const IndexRun& index, int64_t count, int64_t* offsets);

  BoxHider<float> hide_float_boxes;
  BoxHider<double> hide_double_boxes;

  void (*draw_32_bits)(prims::Twister& twister, int64_t count, int64_t* values);
  void (*draw_64_bits)(prims::Twister& twister, int64_t count, int64_t* values);
  /// For whole blocks.
  void (*draw_float_normals)(prims::Twister& twister, int64_t count, float* samples);
  void (*draw_double_normals)(prims::Twister& twister, int64_t count, double* samples);
};

}  // namespace rl::cpu
