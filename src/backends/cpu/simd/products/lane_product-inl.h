// Matrix products with another matrix, or another row, in each lane.

/// With kSpread, one number of the second factor serves all the lanes.
template <typename T, int kVectors, bool kSpread, typename At>
RL_VECTOR_INLINE void multiply_lane_tile(const LaneProduct<T>& product, const T* first,
                                         const T* second, T* out, At at) {
  using S = Lanes<T>;
  typename S::V sums[kVectors] = {};
  for (int64_t k = product.depth; k > 0; --k) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; ++v) {
      sums[v] =
          S::fused(read_as<T>(at, first + v * S::kWidth),
                   kSpread ? S::all(*second) : read_as<T>(at, second + v * S::kWidth), sums[v]);
    }
    first += product.first.depth_step;
    second += product.second.depth_step;
  }
#pragma GCC unroll 4
  for (int v = 0; v < kVectors; ++v)
    at.write(__builtin_bit_cast(Vec, sums[v]), reinterpret_cast<float*>(out + v * S::kWidth));
}

template <typename T, bool kSpread>
void multiply_lane_rows(const LaneProduct<T>& given) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const LaneProduct<T> product = given;
  const auto down_the_rows = [&](int64_t lane, const auto& tile) RL_INLINED {
    for (int64_t row = 0; row < product.rows; ++row) {
      tile(product.first.data + row * product.first.row_step + lane,
           product.second.data + row * product.second.row_step + (kSpread ? 0 : lane),
           product.out + row * product.out_step + lane);
    }
  };
  int64_t lane = 0;
  for (; lane + 4 * kWidth <= product.lanes; lane += 4 * kWidth) {
    down_the_rows(lane, [&](const T* first, const T* second, T* out) RL_INLINED {
      multiply_lane_tile<T, 4, kSpread>(product, first, second, out, Stretch<true>{0, kLanes});
    });
  }
  for (; lane < product.lanes; lane += kWidth) {
    const Stretch<false> at{0, std::min(kWidth, product.lanes - lane) * kFloatsIn<T>};
    down_the_rows(lane, [&](const T* first, const T* second, T* out) RL_INLINED {
      multiply_lane_tile<T, 1, kSpread>(product, first, second, out, at);
    });
  }
}

template <typename T>
void multiply_lanes(const LaneProduct<T>& product) {
  product.spreads_second ? multiply_lane_rows<T, true>(product)
                         : multiply_lane_rows<T, false>(product);
}
