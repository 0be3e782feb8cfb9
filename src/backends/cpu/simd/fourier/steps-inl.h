// What comes before and after the passes: for real numbers, for a chirp, and for a split row.

/// Takes the points k and fold.points - k to their new values.
template <typename T>
RL_VECTOR_INLINE std::array<Point<T>, 2> folded(const Fold<T>& fold, Point<T> twiddle, Point<T> low,
                                                Point<T> high) {
  using L = Lanes<T>;
  const Point<T> difference{low.re - high.re, low.im + high.im};
  const Point<T> term = conjugate(difference, fold.sign_before) * twiddle;
  const Vector<T> middle = (low.re + high.re) * fold.weight;
  const Vector<T> weight = L::all(fold.weight * fold.sign_before);
  // Neither is made by a negation, since a negative zero would turn an angle by 2 pi.
  const Point<T> own{middle + term.re, L::fused(low.im - high.im, weight, term.im)};
  const Point<T> mirrored{middle - term.re, L::fused(high.im - low.im, weight, term.im)};
  return {conjugate(own, fold.sign_after), conjugate(mirrored, fold.sign_after)};
}

template <typename T>
void fold_row(const Fold<T>& given, const T* from, T* to) {
  using S = Shuffles<T>;
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  const Fold<T> fold = given;
  const int64_t far = fold.points - (kWidth - 1);
  const auto compute = [&](int64_t k) __attribute__((always_inline)) {
    return folded(fold, read_numbers(fold.twiddles + 2 * k), read_numbers(from + 2 * k),
                  S::reversed(read_numbers(from + 2 * (far - k))));
  };
  const auto write = [&](int64_t k, const std::array<Point<T>, 2>& pair)
      __attribute__((always_inline)) {
    write_numbers(pair[0], to + 2 * k);
    write_numbers(S::reversed(pair[1]), to + 2 * (far - k));
  };
  // The last stretch may overlap the one before it, so it is read first.
  const int64_t last = fold.points / 2 - (kWidth - 1);
  const std::array<Point<T>, 2> innermost = compute(last);
  for (int64_t k = 1; k < last; k += kWidth) write(k, compute(k));
  write(last, innermost);
}

template <typename T>
void multiply_rows(const T* left, const T* right, T* to, int64_t count) {
  for (int64_t i = 0; i < count; i += Lanes<T>::kWidth) {
    const Point<T> product =
        read_numbers(left + 2 * i, count - i) * read_numbers(right + 2 * i, count - i);
    write_numbers(product, to + 2 * i, count - i);
  }
}

/// From a half spectrum to the points whose transform gives the real result.
template <typename T>
void expand_half(const TileTransform<T>& transform, const Point<T>* half, Point<T>* tile) {
  const Fold<T> fold = transform.fold;
  const int64_t points = transform.points;
  const int32_t* const order = transform.order;
  if (fold.twiddles == nullptr) {
    tile[0] = {half[0].re, Vector<T>{}};
    for (int64_t k = 1; k <= points / 2; ++k) {
      tile[order[k]] = conjugate(half[k], fold.sign_before);
      tile[order[points - k]] = conjugate(half[k], -fold.sign_before);
    }
    return;
  }
  tile[0] = {half[0].re + half[points].re, half[0].re - half[points].re};
  for (int64_t k = 1; k <= points / 2; ++k) {
    const auto pair = folded(fold, in_all_lanes(fold.twiddles, k), half[k], half[points - k]);
    tile[order[k]] = pair[0];
    tile[order[points - k]] = pair[1];
  }
}

/// From the transform of a real input's points to its spectrum, whose ends are exactly real.
template <typename T>
void finish_spectrum(const TileTransform<T>& transform, Point<T>* tile) {
  const Fold<T> fold = transform.fold;
  const int64_t points = transform.points;
  const Vector<T> zero = Vector<T>{} * fold.sign_after;
  if (fold.twiddles == nullptr) {
    tile[0].im = zero;
    for (int64_t k = 1; k <= points / 2; ++k) tile[k].im *= fold.sign_after;
  } else {
    tile[points] = {tile[0].re - tile[0].im, zero};
    tile[0] = {tile[0].re + tile[0].im, zero};
    for (int64_t k = 1; k <= points / 2; ++k) {
      const auto pair = folded(fold, in_all_lanes(fold.twiddles, k), tile[k], tile[points - k]);
      tile[k] = pair[0];
      tile[points - k] = pair[1];
    }
  }
  const int64_t length = transform.length;
  const auto count = static_cast<int64_t>(transform.picks.size() / 2);
  for (int64_t k = length / 2 + 1; k < count; ++k) tile[k] = conjugate(tile[length - k]);
}

/// Bluestein's algorithm.
template <typename T>
void convolve_with_chirp(const TileTransform<T>& transform, Point<T>* tile, Point<T>* spare) {
  const int32_t* const order = transform.order;
  for (int64_t j = 0; j < transform.points; ++j)
    tile[order[j]] = tile[order[j]] * in_all_lanes(transform.chirp, j);
  for (int64_t j = transform.points; j < transform.padded; ++j) tile[order[j]] = Point<T>{};
  run_passes(transform.passes, tile, transform.padded);
  for (int64_t j = 0; j < transform.padded; ++j)
    spare[order[j]] = with_parts_swapped(tile[j] * in_all_lanes(transform.filter, j));
  run_passes(transform.passes, spare, transform.padded);
  for (int64_t k = 0; k < transform.points; ++k)
    tile[k] = with_parts_swapped(spare[k]) * in_all_lanes(transform.chirp, k);
}

template <typename T>
void twist_tile(Twist<T> twist, Point<T>* tile, int64_t count) {
  using L = Lanes<T>;
  for (int64_t k = 1; k < count; ++k) {
    const T* const lanes = twist.vectors + 2 * k * L::kWidth;
    const Point<T> factors{L::read(lanes), L::read(lanes + L::kWidth)};
    tile[k] = tile[k] * (factors * in_all_lanes(twist.numbers, k));
  }
}

template <typename T>
void transform_tile(const TileTransform<T>& transform, const TileLines<const T>& from,
                    const TileLines<T>& to, Twist<T> twist, T* room) {
  static_assert(Lanes<T>::kWidth <= kMostTileLanes);
  auto* const tile = reinterpret_cast<Point<T>*>(room);
  Point<T>* const spare = tile + transform.room;
  Point<T>* const loaded = transform.real == RealEnd::kResult ? spare : tile;
  for (const int32_t place : transform.zeros)
    reinterpret_cast<Vector<T>*>(loaded)[place] = Vector<T>{};
  load_tile(from, transform.places, reinterpret_cast<T*>(loaded));
  if (transform.real == RealEnd::kResult) expand_half(transform, spare, tile);
  if (transform.chirp != nullptr) {
    convolve_with_chirp(transform, tile, spare);
  } else {
    run_passes(transform.passes, tile, transform.points);
  }
  if (transform.real == RealEnd::kInput) finish_spectrum(transform, tile);
  if (twist.numbers != nullptr) twist_tile(twist, tile, transform.points);
  store_tile(to, transform.picks, room, transform.scale);
}
