// Copying, spreading and combining rows, which gathers, scatters and broadcasts come to.

/// In one small vector, where a minimum or a maximum takes no branch.
template <typename T, prims::ScalarOp kOp, int kWidth>
RL_VECTOR_INLINE void combine_piece(std::byte* to, const std::byte* from) {
  using Small [[gnu::vector_size(16)]] = T;
  const auto read = [](const std::byte* at) __attribute__((always_inline)) {
    if constexpr (kWidth * sizeof(T) == 16) {
      Small value;
      __builtin_memcpy(&value, at, sizeof value);
      return value;
    } else {
      using Word = std::conditional_t<kWidth * sizeof(T) == 8, uint64_t, uint32_t>;
      using Words [[gnu::vector_size(16)]] = Word;
      Word word;
      __builtin_memcpy(&word, at, sizeof word);
      return __builtin_bit_cast(Small, Words{word});
    }
  };
  const Small value = arithmetic<kOp>(read(to), read(from));
  __builtin_memcpy(to, &value, kWidth * sizeof(T));
}

template <typename Row>
RL_VECTOR_INLINE void for_each_moved_row(const RowMove& given, const Row& row) {
  const RowMove move = given;
  for (int64_t i = 0; i < move.rows; ++i) {
    row(move.to + (move.to_offsets != nullptr ? move.to_offsets[i] : i * move.to_step),
        move.from + (move.from_offsets != nullptr ? move.from_offsets[i] : i * move.from_step));
  }
}

/// A masked store could not be forwarded to the next row that meets the same place.
template <typename T, prims::ScalarOp kOp, int kWidth>
void move_short_rows(const RowMove& move) {
  for_each_moved_row(
      move, [](std::byte * to, const std::byte* from) __attribute__((always_inline)) {
        constexpr bool kSpreads = kOp == prims::ScalarOp::kConstant;
        if constexpr (kOp <= prims::ScalarOp::kConstant) {
          T values[kWidth];
          __builtin_memcpy(values, from, kSpreads ? sizeof(T) : sizeof values);
          if (kSpreads) std::fill_n(values + 1, kWidth - 1, values[0]);
          __builtin_memcpy(to, values, sizeof values);
        } else {
          constexpr int kPiece = std::min<int>(kWidth == 3 ? 2 : kWidth, 16 / sizeof(T));
          combine_piece<T, kOp, kPiece>(to, from);
          if constexpr (kWidth > kPiece)
            combine_piece<T, kOp, kWidth - kPiece>(to + kPiece * sizeof(T),
                                                   from + kPiece * sizeof(T));
        }
      });
}

/// Arithmetic would quieten a signalling NaN, whose bits may be those of an integer.
template <typename T>
RL_VECTOR_INLINE typename Series<T>::V spread_bits(const std::byte* from) {
  std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t> bits;
  __builtin_memcpy(&bits, from, sizeof bits);
  return typename Series<T>::V(typename Series<T>::Bits{} + bits);
}

/// With kInput a row is copied, and with kConstant spread.
template <typename T, prims::ScalarOp kOp>
void move_rows(const RowMove& move) {
  switch (move.width) {
    case 1: return move_short_rows<T, kOp, 1>(move);
    case 2: return move_short_rows<T, kOp, 2>(move);
    case 3: return move_short_rows<T, kOp, 3>(move);
    case 4: return move_short_rows<T, kOp, 4>(move);
    default: break;
  }
  const int64_t floats = move.width * kFloatsIn<T>;
  for_each_moved_row(
      move, [=](std::byte * to, const std::byte* from) __attribute__((always_inline)) {
        const auto first = spread_bits<T>(from);
        for_each_stretch<kCheapUnrolling>(
            floats, [&](auto at) __attribute__((always_inline)) {
              auto value = kOp == prims::ScalarOp::kConstant ? first : read_as<T>(at, from);
              if constexpr (kOp > prims::ScalarOp::kConstant)
                value = arithmetic<kOp>(read_as<T>(at, to), value);
              at.write(__builtin_bit_cast(Vec, value), reinterpret_cast<float*>(to));
            });
      });
}

template <typename T>
inline constexpr RowMovers kRowMovers = {
    move_rows<T, prims::ScalarOp::kInput>, move_rows<T, prims::ScalarOp::kConstant>,
    move_rows<T, prims::ScalarOp::kAdd>, move_rows<T, prims::ScalarOp::kMin>,
    move_rows<T, prims::ScalarOp::kMax>};
