// Moves small matrices into the lanes of vectors and back, around their decompositions.

/// As many matrices of a batch as there are lanes. Spare lanes repeat the last.
template <typename T>
class LaneGroup {
 public:
  using L = Lanes<T>;
  using V = typename L::V;
  using M = typename Small<T>::M;

  LaneGroup(int64_t first, int64_t count, std::byte* room)
      : first_(first), count_(count), room_(reinterpret_cast<V*>(room)) {}

  /// Uninitialized.
  M like(const Matrices& model) {
    return {std::exchange(room_, room_ + model.rows * model.columns), model.rows, model.columns};
  }

  [[gnu::noinline]] M read(const Matrices& from) {
    const M out = like(from);
    const T* const data = from.at<T>(first_).data;
    Order order(from);
    for (int64_t start = 0; start < order.count; start += L::kWidth) {
      const int64_t part = std::min(L::kWidth, order.count - start);
      V lines[L::kWidth];
#pragma GCC unroll 16
      for (int64_t lane = 0; lane < L::kWidth; ++lane)
        lines[lane] = L::read_part(data + std::min(lane, count_ - 1) * from.step + start, part);
      L::transpose(lines);
      for (int64_t k = 0; k < part; ++k) out.data[order.next()] = lines[k];
    }
    return out;
  }

  [[gnu::noinline]] void write(M from, const Matrices& to) const {
    T* const data = to.at<T>(first_).data;
    Order order(to);
    for (int64_t start = 0; start < order.count; start += L::kWidth) {
      const int64_t part = std::min(L::kWidth, order.count - start);
      V lines[L::kWidth];
#pragma GCC unroll 16
      for (int64_t k = 0; k < L::kWidth; ++k) lines[k] = k < part ? from.data[order.next()] : V{};
      L::transpose(lines);
      for (int64_t lane = 0; lane < count_; ++lane)
        Numbers<T>::write(lines[lane], data + lane * to.step + start, part);
    }
  }

  M read_integers(const Matrices& from) {
    const M out = like(from);
    for (int64_t lane = 0; lane < L::kWidth; ++lane) {
      const int32_t* const data = from.at<int32_t>(first_ + std::min(lane, count_ - 1)).data;
      for (int64_t i = 0; i < out.rows; ++i) out.data[i][lane] = T(data[i]);
    }
    return out;
  }

  [[gnu::noinline]] void write_integers(const V* from, const Matrices& to) const {
    int32_t* const data = to.at<int32_t>(first_).data;
    for (int64_t i = 0; i < to.rows; ++i) {
      for (int64_t lane = 0; lane < count_; ++lane)
        data[lane * to.step + i] = static_cast<int32_t>(from[i][lane]);
    }
  }
  void write_codes(V codes, const Matrices& to) const { write_integers(&codes, to); }

 private:
  /// The column-major places of a matrix's elements, in the order in which they lie.
  struct Order {
    explicit Order(const Matrices& matrices)
        : count(matrices.rows * matrices.columns), step(matrices.is_by_rows ? matrices.rows : 1) {}

    RL_VECTOR_INLINE int64_t next() {
      return std::exchange(place, place + step < count ? place + step : place + step - count + 1);
    }

    int64_t count;
    int64_t step;
    int64_t place = 0;
  };

  int64_t first_;
  int64_t count_;
  V* room_;
};

template <typename T>
void lu_solve_group(LaneGroup<T>& group, const Matrices* operands, bool is_adjoint) {
  using S = Small<T>;
  Matrices factors = operands[0];
  factors.is_by_rows ^= is_adjoint;
  const auto a = group.read(factors);
  const auto pivots = group.read_integers(operands[1]);
  const auto x = group.read(operands[2]);
  for (int64_t k = 0; !is_adjoint && k < x.rows; ++k) S::swap_rows(x, k, pivots(k, 0));
  S::substitute(a, {false, !is_adjoint}, x);
  S::substitute(a, {true, is_adjoint}, x);
  for (int64_t k = x.rows - 1; is_adjoint && k >= 0; --k) S::swap_rows(x, k, pivots(k, 0));
  group.write(x, operands[3]);
}

template <typename T>
void reflect_group(LaneGroup<T>& group, const Matrices* operands, bool is_adjoint) {
  const auto corner = group.read(operands[2]);
  const auto c = group.like(operands[3]);
  Small<T>::set_identity(c);
  for (int64_t j = 0; j < corner.columns; ++j) {
    for (int64_t i = 0; i < corner.rows; ++i) c(i, j) = corner(i, j);
  }
  Small<T>::apply_reflections(group.read(operands[0]), group.read(operands[1]), is_adjoint, c);
  group.write(c, operands[3]);
}

template <typename T>
void decompose_group(const prims::op::Decompose& operation, const Matrices* operands,
                     LaneGroup<T> group) {
  using S = Small<T>;
  using Kind = prims::op::Decompose::Kind;
  if (operation.kind == Kind::kLuSolve)
    return lu_solve_group(group, operands, operation.is_adjoint);
  if (operation.kind == Kind::kReflect) return reflect_group(group, operands, operation.is_adjoint);
  const auto a = group.read(operands[0]);
  switch (operation.kind) {
    case Kind::kCholesky:
      group.write_codes(S::cholesky(a), operands[2]);
      return group.write(a, operands[1]);
    case Kind::kLu: {
      const auto pivots = group.like(operands[2]);
      group.write_codes(S::eliminate(a, pivots, operation.swaps_rows), operands[3]);
      group.write_integers(pivots.data, operands[2]);
      return group.write(a, operands[1]);
    }
    case Kind::kSubstitute: {
      const auto x = group.read(operands[1]);
      S::substitute(a, operation.triangle, x);
      return group.write(x, operands[2]);
    }
    case Kind::kQr: {
      const auto taus = group.like(operands[2]);
      S::factor_qr(a, taus);
      group.write(taus, operands[2]);
      return group.write(a, operands[1]);
    }
    default: break;
  }
  const auto values = group.like(operands[1]);
  const auto spare = group.like(operands[1]);
  const auto vectors = group.like(operands[2]);
  if (operation.kind == Kind::kEigen) {
    group.write_codes(SmallSpectra<T>::eigen(a, values, vectors, spare), operands[3]);
  } else {
    const auto right = group.like(operands[3]);
    group.write_codes(SmallSpectra<T>::svd(a, values, vectors, right, spare), operands[4]);
    group.write(right, operands[3]);
  }
  group.write(values, operands[1]);
  group.write(vectors, operands[2]);
}

template <typename T>
void decompose_in_lanes(const prims::op::Decompose& operation, const Matrices* operands,
                        int64_t begin, int64_t end, std::byte* room) {
  constexpr int64_t kWidth = Lanes<T>::kWidth;
  for (int64_t first = begin; first < end; first += kWidth)
    decompose_group(operation, operands, LaneGroup<T>(first, std::min(kWidth, end - first), room));
}
