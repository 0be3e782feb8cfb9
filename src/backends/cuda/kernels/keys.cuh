// Elements as unsigned numbers in the same order, for the kernels that sort.

/// What a block sorts at once.
constexpr unsigned kTile = 2048;

inline auto ordered_bits(Element element) {
  const auto value = widen(element);
  if constexpr (kSame<decltype(value), const double>) {
    // NaN is the largest, and the two zeros are equal.
    const Bits bits = value == 0 ? 0 : Bits(__double_as_longlong(value));
    return value != value ? ~0ULL : bits >> 63 != 0 ? ~bits : bits | 1ULL << 63;
  } else if constexpr (kSame<decltype(value), const float>) {
    const unsigned bits = value == 0 ? 0 : __float_as_uint(value);
    return value != value ? ~0U : bits >> 31 != 0 ? ~bits : bits | 1U << 31;
  } else if constexpr (sizeof(Element) == 8) {
    return Bits(value) ^ 1ULL << 63;
  } else {
    const bool is_signed = Word(widen(narrow<Element>(Word(-1)))) < 0;
    return unsigned(value) + (is_signed ? 1U << (8 * sizeof(Element) - 1) : 0);
  }
}

using Key = decltype(ordered_bits(Element()));

inline Key key_of(Element element, bool descending) {
  return descending ? ~ordered_bits(element) : ordered_bits(element);
}
