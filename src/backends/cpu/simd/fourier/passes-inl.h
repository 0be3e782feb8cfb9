// The butterflies, and the passes that decimate a tile in time. Each butterfly gives exact zeros
// for equal points, so the spectrum of a constant has one line.

/// The points of one butterfly. `twiddles` is null where all are 1.
template <typename T>
struct Wing {
  RL_VECTOR_INLINE Point<T> in(int64_t j) const {
    return j == 0 || twiddles == nullptr ? out(j) : out(j) * in_all_lanes(twiddles, j - 1);
  }
  RL_VECTOR_INLINE Point<T>& out(int64_t j) const { return first[j * span]; }

  Point<T>* first;
  int64_t span;
  const T* twiddles;
};

template <typename T>
RL_VECTOR_INLINE std::array<Point<T>, 4> transform_of_four(Point<T> a, Point<T> b, Point<T> c,
                                                           Point<T> d) {
  return {(a + c) + (b + d), minus_turned(a - c, b - d), (a + c) - (b + d),
          plus_turned(a - c, b - d)};
}

template <typename T>
RL_VECTOR_INLINE void butterfly_of_eight(Wing<T> x) {
  constexpr T kRoot = std::numbers::sqrt2_v<T> / 2;
  const auto even = transform_of_four(x.in(0), x.in(2), x.in(4), x.in(6));
  const auto odd = transform_of_four(x.in(1), x.in(3), x.in(5), x.in(7));
  const Point<T> first = minus_turned(odd[1], odd[1]);
  const Point<T> third = plus_turned(odd[3], odd[3]);
  x.out(0) = even[0] + odd[0];
  x.out(4) = even[0] - odd[0];
  x.out(1) = plus_scaled(even[1], kRoot, first);
  x.out(5) = plus_scaled(even[1], -kRoot, first);
  x.out(2) = minus_turned(even[2], odd[2]);
  x.out(6) = plus_turned(even[2], odd[2]);
  x.out(3) = plus_scaled(even[3], -kRoot, third);
  x.out(7) = plus_scaled(even[3], kRoot, third);
}

/// The cosines for each result add up to -1/2, so the first sum can be taken from all the others.
template <int64_t kMostHalf, typename T>
RL_VECTOR_INLINE void odd_butterfly(Wing<T> x, int64_t radix, const T* roots) {
  const int64_t half = radix / 2;
  Point<T> sums[kMostHalf];
  Point<T> differences[kMostHalf];
  const Point<T> left = x.in(1);
  const Point<T> right = x.in(radix - 1);
  const Point<T> first = left + right;
  const Point<T> base = plus_scaled(x.in(0), T{-0.5}, first);
  Point<T> total = x.in(0) + first;
#pragma GCC unroll 2
  for (int64_t j = 1; j < half; ++j) {
    const Point<T> a = x.in(j + 1);
    const Point<T> b = x.in(radix - 1 - j);
    total = total + (a + b);
    sums[j] = (a + b) - first;
    differences[j] = a - b;
  }
  x.out(0) = total;
#pragma GCC unroll 3
  for (int64_t k = 1; k <= half; ++k, roots += 2 * half) {
    Point<T> even = base;
    Point<T> odd{(left.re - right.re) * roots[1], (left.im - right.im) * roots[1]};
#pragma GCC unroll 2
    for (int64_t j = 1; j < half; ++j) {
      even = plus_scaled(even, roots[2 * j], sums[j]);
      odd = plus_scaled(odd, roots[2 * j + 1], differences[j]);
    }
    x.out(k) = plus_turned(even, odd);
    x.out(radix - k) = minus_turned(even, odd);
  }
}

template <typename T>
[[gnu::noinline]] void any_odd_butterfly(Wing<T> x, const FourierPass<T>& pass) {
  odd_butterfly<kLargestRadix / 2>(x, pass.radix, pass.roots);
}

/// A `kRadix` of zero stands for any odd one.
template <int64_t kRadix, typename T>
RL_VECTOR_INLINE void butterfly(Wing<T> x, const FourierPass<T>& pass) {
  if constexpr (kRadix == 0) {
    any_odd_butterfly(x, pass);
  } else if constexpr (kRadix == 2) {
    const Point<T> a = x.in(0);
    const Point<T> b = x.in(1);
    x.out(0) = a + b;
    x.out(1) = a - b;
  } else if constexpr (kRadix == 4) {
    const auto results = transform_of_four(x.in(0), x.in(1), x.in(2), x.in(3));
#pragma GCC unroll 4
    for (int64_t k = 0; k < 4; ++k) x.out(k) = results[k];
  } else if constexpr (kRadix == 8) {
    butterfly_of_eight(x);
  } else {
    odd_butterfly<kRadix / 2>(x, kRadix, pass.roots);
  }
}

template <int64_t kRadix, typename T>
[[gnu::noinline]] void run_pass_of(const FourierPass<T> pass, Point<T>* points, int64_t count) {
  const int64_t radix = kRadix != 0 ? kRadix : pass.radix;
  const int64_t span = pass.span;
  for (Point<T>* block = points; block < points + count; block += radix * span) {
    butterfly<kRadix>(Wing<T>{block, span, nullptr}, pass);
    const T* twiddles = pass.twiddles;
    for (int64_t k = 1; k < span; ++k, twiddles += 2 * (radix - 1)) {
      if (twiddles == nullptr) __builtin_unreachable();
      butterfly<kRadix>(Wing<T>{block + k, span, twiddles}, pass);
    }
  }
}

template <typename T>
void run_pass(const FourierPass<T>& pass, Point<T>* points, int64_t count) {
  switch (pass.radix) {
    case 2: return run_pass_of<2>(pass, points, count);
    case 3: return run_pass_of<3>(pass, points, count);
    case 4: return run_pass_of<4>(pass, points, count);
    case 5: return run_pass_of<5>(pass, points, count);
    case 7: return run_pass_of<7>(pass, points, count);
    case 8: return run_pass_of<8>(pass, points, count);
    default: return run_pass_of<0>(pass, points, count);
  }
}

/// Depth first, so that all but the last passes find their points in L1.
template <typename T>
void run_passes(Span<FourierPass<T>> passes, Point<T>* points, int64_t count) {
  constexpr int64_t kNearPoints = (32 << 10) / sizeof(Point<T>);
  if (count <= kNearPoints) {
    for (const FourierPass<T>& pass : passes) run_pass(pass, points, count);
    return;
  }
  const FourierPass<T>& last = passes.back();
  for (int64_t start = 0; start < count; start += last.span)
    run_passes(passes.drop_back(1), points + start, last.span);
  run_pass(last, points, count);
}
