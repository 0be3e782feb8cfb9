#include "backends/cpu/linalg/blocks.h"

namespace rl::cpu::linalg {
namespace {

/// So many columns of the right operand stay in L2 while the strips of the left pass over them.
constexpr int64_t kCachedColumns = 384;

template <typename T>
void multiply_alone(const Matrix<T>& out, Update update, const Matrix<T>& left,
                    const Matrix<T>& right, int64_t reach, T* room) {
  const int64_t depth = left.columns;
  const int64_t slice = depth <= kMostDepth ? depth : ceil_div(depth, ceil_div(depth, kMostDepth));
  for (int64_t j = 0; j < out.columns; j += kCachedColumns) {
    const int64_t width = std::min(kCachedColumns, out.columns - j);
    const int64_t top = std::clamp<int64_t>(j - reach, 0, out.rows);
    const int64_t height = out.rows - top;
    int64_t k = 0;
    do {
      const int64_t count = std::min(slice, depth - k);
      check_time(height * width);
      loops<T>().multiply(out.block(top, j, height, width),
                          k > 0 && update == Update::kAssign ? Update::kAdd : update,
                          left.block(top, k, height, count), right.block(k, j, count, width),
                          reach + top - j, room);
      k += slice;
    } while (k < depth);
  }
}

template <typename T>
void substitute_halves(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b, T* room) {
  if (a.rows <= kLeafRows<T>) return loops<T>().substitute(a, triangle, b, room);
  // Either way, the rows that are updated are whole vectors.
  const int64_t later = halfway(a.rows, kLeafRows<T>);
  const int64_t sooner = a.rows - later;
  const int64_t first = triangle.is_upper ? later : 0;
  const int64_t second = triangle.is_upper ? 0 : sooner;
  substitute_halves(a.block(first, first, sooner, sooner), triangle, b.some_rows(first, sooner),
                    room);
  multiply_alone(b.some_rows(second, later), Update::kSubtract,
                 a.block(second, first, later, sooner), b.some_rows(first, sooner),
                 Blocks<T>::kWhole, room);
  substitute_halves(a.block(second, second, later, later), triangle, b.some_rows(second, later),
                    room);
}

}  // namespace

void share_out(int64_t count, int64_t grain, int64_t work,
               FunctionRef<void(int64_t, int64_t)> body) {
  const int threads = threads_for(work);
  if (threads == 1 || count <= grain) return body(0, count);
  const int64_t share = round_up(ceil_div(count, threads), grain);
  run_in_parallel(ceil_div(count, share), threads, [&](int64_t begin, int64_t end) {
    body(begin * share, std::min(end * share, count) - begin * share);
  });
}

template <typename T>
void Blocks<T>::multiply(const Matrix<T>& out, Update update, const Matrix<T>& left,
                         const Matrix<T>& right, int64_t reach) {
  if (out.is_empty()) return;
  const int64_t work = out.rows * out.columns * left.columns * kTermWork<T>;
  const bool by_rows = out.rows >= out.columns;
  const auto part = [&](int64_t at, int64_t count) {
    const Scratch<T> room(kRoomBytes / sizeof(T));
    by_rows ? multiply_alone(out.some_rows(at, count), update, left.some_rows(at, count), right,
                             reach + at, room.data())
            : multiply_alone(out.some_columns(at, count), update, left,
                             right.some_columns(at, count), reach - at, room.data());
  };
  share_out(by_rows ? out.rows : out.columns, by_rows ? 4 * kPadding<T> : 12, work, part);
}

template <typename T>
void Blocks<T>::substitute(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b) {
  if (b.is_empty()) return;
  const int64_t work = a.rows * a.rows * b.columns * kTermWork<T> / 2;
  share_out(b.columns, 4 * kPadding<T>, work, [&](int64_t at, int64_t count) {
    const Scratch<T> room(kRoomBytes / sizeof(T));
    substitute_halves(a, triangle, b.some_columns(at, count), room.data());
  });
}

template <typename T>
void Blocks<T>::solve(const Matrix<T>& a, Triangle triangle, const Matrix<T>& b) {
  if (kIsComplex<T> || b.columns > 2) return substitute(a, triangle, b);
  for (int64_t j = 0; j < b.columns; ++j) loops<T>().substitute_column(a, triangle, b.column(j));
}

template <typename T>
void Blocks<T>::set_identity(const Matrix<T>& a) {
  for (int64_t j = 0; j < a.columns; ++j) {
    std::fill_n(a.column(j), a.rows, T());
    if (j < a.rows) a(j, j) = 1;
  }
}

template struct Blocks<float>;
template struct Blocks<double>;
template struct Blocks<Complex>;

}  // namespace rl::cpu::linalg
