// Copying, spreading and combining rows, which gathers, scatters and broadcasts come to.

/// With kInput a row is copied, and with kConstant spread.
template <prims::ScalarOp kOp, typename V>
RL_VECTOR_INLINE V moved(V old_value, V new_value) {
  if constexpr (kOp <= prims::ScalarOp::kConstant) {
    return new_value;
  } else {
    return arithmetic<kOp>(old_value, new_value);
  }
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
        T old_values[kWidth] = {};
        T values[kWidth];
        if (kOp > prims::ScalarOp::kConstant) __builtin_memcpy(old_values, to, sizeof old_values);
        __builtin_memcpy(values, from, kSpreads ? sizeof(T) : sizeof values);
        for (int i = 0; i < kWidth; ++i)
          old_values[i] = moved<kOp>(old_values[i], values[kSpreads ? 0 : i]);
        __builtin_memcpy(to, old_values, sizeof old_values);
      });
}

/// Arithmetic would quieten a signalling NaN, whose bits may be those of an integer.
template <typename T>
RL_VECTOR_INLINE typename Series<T>::V spread_bits(const std::byte* from) {
  std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t> bits;
  __builtin_memcpy(&bits, from, sizeof bits);
  return typename Series<T>::V(typename Series<T>::Bits{} + bits);
}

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
              if (kOp > prims::ScalarOp::kConstant) value = moved<kOp>(read_as<T>(at, to), value);
              at.write(__builtin_bit_cast(Vec, value), reinterpret_cast<float*>(to));
            });
      });
}

template <typename T>
inline constexpr RowMovers kRowMovers = {
    move_rows<T, prims::ScalarOp::kInput>, move_rows<T, prims::ScalarOp::kConstant>,
    move_rows<T, prims::ScalarOp::kAdd>, move_rows<T, prims::ScalarOp::kMin>,
    move_rows<T, prims::ScalarOp::kMax>};
