// Loops from codes to codes, a vector of bytes at a time.

inline constexpr int64_t kVectorBytes = 4 * kLanes;

RL_VECTOR_INLINE Vec repeated_word(uint32_t bits) {
  return __builtin_bit_cast(Vec, Vector<uint32_t>{} + bits);
}

RL_VECTOR_INLINE Vec higher_codes(Vec a, Vec b) {
  const auto x = __builtin_bit_cast(Vector<uint8_t>, a);
  const auto y = __builtin_bit_cast(Vector<uint8_t>, b);
  return __builtin_bit_cast(Vec, x > y ? x : y);
}

/// A stretch of at most one vector of codes. With kWhole it is known to be a whole one.
template <bool kWhole>
struct CodeStretch {
  RL_VECTOR_INLINE Vec read(const uint8_t* row) const {
    if (!kWhole) return load_octets(row + start, count);
    return __builtin_bit_cast(Vec, Lanes<uint8_t>::read(row + start));
  }
  RL_VECTOR_INLINE void write(Vec codes, uint8_t* row) const {
    if (!kWhole) return store_octets(codes, row + start, count);
    Lanes<uint8_t>::write(__builtin_bit_cast(Vector<uint8_t>, codes), row + start);
  }
  RL_VECTOR_INLINE void read_floats(const uint8_t* row, Vec (&floats)[4]) const {
    const Vec part = kWhole ? splat(0) : read(row);
    const uint8_t* const from = kWhole ? row + start : reinterpret_cast<const uint8_t*>(&part);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) floats[i] = load_bytes(from + i * kLanes);
  }

  int64_t start;
  int64_t count;
};

template <typename Body>
RL_VECTOR_INLINE void for_each_code_stretch(int64_t count, const Body& body) {
  int64_t start = 0;
  for (; start + kVectorBytes <= count; start += kVectorBytes)
    body(CodeStretch<true>{start, kVectorBytes});
  if (start < count) body(CodeStretch<false>{start, count - start});
}

/// Makes one vector of codes from four of floats: round(x) + shift, from `lowest` to 255.
class CodeRounder {
 public:
  RL_VECTOR_INLINE CodeRounder(float shift, float lowest)
      : shifts_(repeated_word(static_cast<uint32_t>(shift) * 0x10001)),
        lowest_(repeated_word(static_cast<uint32_t>(lowest) * 0x1010101)) {}

  RL_VECTOR_INLINE Vec operator()(Vec (&x)[4]) const {
#pragma GCC unroll 4
    for (Vec& each : x) each = at_most(each, splat(UINT8_MAX));
    return higher_codes(rounded_octets(x, shifts_), lowest_);
  }

 private:
  Vec shifts_;
  Vec lowest_;
};

/// `codes_at(stretch, left row, right row)` gives the result.
template <typename Codes>
RL_VECTOR_INLINE void recode_rows(const RecodedBlock block, const Codes& codes_at) {
  for (int64_t row = 0; row < block.rows; ++row) {
    for_each_code_stretch(
        block.columns, [&](auto at) __attribute__((always_inline)) {
          at.write(codes_at(at, block.left + row * block.left_stride,
                            block.right + row * block.right_stride),
                   block.out + row * block.out_stride);
        });
  }
}

/// `combine` takes the two codes less their zero points, and gives what is to be rounded.
template <typename Combine>
RL_VECTOR_INLINE void recode_pairs(const prims::int8::Recoding& recoding, const RecodedBlock& block,
                                   float shift, const Combine& combine) {
  const CodeRounder rounded(shift, rounding_for(recoding.result, recoding.relu).lowest);
  const Vec left_zero = splat(static_cast<float>(recoding.left.zero_point));
  const Vec right_zero = splat(static_cast<float>(recoding.right.zero_point));
  recode_rows(
      block, [&](auto at, const uint8_t* left, const uint8_t* right)
                 __attribute__((always_inline)) {
                   Vec x[4];
                   Vec y[4];
                   at.read_floats(left, x);
                   at.read_floats(right, y);
#pragma GCC unroll 4
                   for (int i = 0; i < 4; ++i) x[i] = combine(x[i] - left_zero, y[i] - right_zero);
                   return rounded(x);
                 });
}

/// No store could change copies, so they may stay in registers.
RL_VECTOR_INLINE void look_up_codes(const std::array<uint8_t, 256> table,
                                    const RecodedBlock block) {
  if (kLooksUpOctets) {
    return recode_rows(
        block, [&](auto at, const uint8_t* left, const uint8_t*) __attribute__((always_inline)) {
          return looked_up_octets(at.read(left), table.data());
        });
  }
  for (int64_t row = 0; row < block.rows; ++row) {
    const uint8_t* from = block.left + row * block.left_stride;
    uint8_t* const to = block.out + row * block.out_stride;
#pragma GCC unroll 8
    for (int64_t i = 0; i < block.columns; ++i, advance(from, 1)) to[i] = table[*from];
  }
}

inline void recode(const prims::int8::Recoding& recoding, const RecodedBlock& block) {
  using Kind = prims::int8::Recoding::Kind;
  if (recoding.kind == Kind::kLookup) return look_up_codes(*recoding.table, block);
  const auto zero_point = static_cast<float>(recoding.result.zero_point);
  if (recoding.kind == Kind::kProduct) {
    const Vec factor = splat(recoding.factor);
    return recode_pairs(
        recoding, block,
        zero_point, [=](Vec x, Vec y) __attribute__((always_inline)) { return x * y * factor; });
  }
  const float after = recoding.result.rounds_first ? zero_point : 0;
  const Vec before = splat(zero_point - after);
  const Vec left_scale = splat(recoding.left.scale);
  const Vec right_scale = splat(recoding.right.scale);
  const Vec factor = splat(1 / recoding.result.scale);
  recode_pairs(
      recoding, block, after, [=](Vec x, Vec y) __attribute__((always_inline)) {
        return mul_add(x * left_scale + y * right_scale, factor, before);
      });
}

inline void code_maxima(const CodeMaxima& given) {
  const CodeMaxima block = given;
  for (int64_t row = 0; row < block.rows; ++row) {
    for_each_code_stretch(
        block.columns, [&](auto at) __attribute__((always_inline)) {
          Vec most = splat(0);
          for (int64_t tap = 0; tap < block.taps; ++tap)
            most = higher_codes(most, at.read(block.in + row * block.step + tap * block.tap_step));
          at.write(most, block.out + row * block.out_stride);
        });
  }
}

/// sums[i] is that of byte i of each word.
template <typename At>
RL_VECTOR_INLINE void sum_window(const WindowMean& window, At at, Vector<uint32_t> (&sums)[4]) {
  Vector<uint16_t> even = {};
  Vector<uint16_t> odd = {};
  const auto carry = [&]() __attribute__((always_inline)) {
    sums[0] += Vector<uint32_t>(even) & 0xFFFF;
    sums[1] += Vector<uint32_t>(odd) & 0xFFFF;
    sums[2] += Vector<uint32_t>(even) >> 16;
    sums[3] += Vector<uint32_t>(odd) >> 16;
    even = odd = Vector<uint16_t>{};
  };
  uint8_t count = 0;
  for (int64_t line = 0; line < window.lines; ++line) {
    const uint8_t* pixel = window.in + line * window.line_stride;
    for (int64_t i = 0; i < window.pixels; ++i, pixel += window.channels) {
      const auto pairs = __builtin_bit_cast(Vector<uint16_t>, at.read(pixel));
      even += pairs & 0xFF;
      odd += pairs >> 8;
      if (++count == 0) carry();
    }
  }
  carry();
}

inline void code_mean(const WindowMean& given) {
  const WindowMean window = given;
  const float after = window.rounding.rounds_first ? window.rounding.zero_point : 0;
  const Vec before = splat(window.rounding.zero_point - after);
  for_each_code_stretch(
      window.channels, [&](auto at) __attribute__((always_inline)) {
        Vector<uint32_t> sums[4] = {};
        sum_window(window, at, sums);
        Vector<uint32_t> codes = {};
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
          const Vec sum = __builtin_bit_cast(
              Vec, __builtin_convertvector(Vector<int32_t>(sums[i]), Vector<float>));
          const Vec mean = (sum - splat(window.surplus)) / splat(window.divisor) + before;
          const Vector<uint32_t> code = rounded_bits(mean, splat(-after), splat(UINT8_MAX - after),
                                                     static_cast<uint32_t>(after));
          codes |= (code & 0xFF) << 8 * i;
        }
        at.write(__builtin_bit_cast(Vec, codes), window.out);
      });
}
