#pragma once

#include <cstdint>

namespace rl::cpu {

/// out = left * right, where the rows of the last two are dense. Nothing is packed.
template <typename T>
struct PlainProduct {
  const T* left;
  int64_t left_row_step;
  int64_t left_depth_step;
  const T* right;
  int64_t right_step;
  T* out;
  int64_t out_step;
  int64_t rows;
  int64_t depth;
  int64_t columns;
  /// So many products, whose matrices lie evenly spaced. The results are end to end.
  int64_t count = 1;
  int64_t left_matrix_step = 0;
  int64_t right_matrix_step = 0;
};

/// For each row and lane of `out`, the sum over the depth of first * second. Lanes are dense.
template <typename T>
struct LaneProduct {
  struct Factor {
    const T* data;
    int64_t row_step;
    int64_t depth_step;
  };

  Factor first;
  Factor second;
  /// One number of it serves all the lanes.
  bool spreads_second;
  T* out;
  int64_t out_step;
  int64_t rows;
  int64_t depth;
  int64_t lanes;
};

struct PlainProductLoops {
  void (*of_floats)(const PlainProduct<float>& product);
  void (*of_doubles)(const PlainProduct<double>& product);
  void (*float_lanes)(const LaneProduct<float>& product);
  void (*double_lanes)(const LaneProduct<double>& product);
};

}  // namespace rl::cpu
