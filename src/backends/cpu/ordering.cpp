#include "backends/cpu/ordering.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "backends/cpu/lines.h"
#include "base/pacer.h"

namespace rl::cpu {
namespace {

/// NaN is the largest value.
template <typename T>
bool sorts_before(T a, T b) {
  if constexpr (std::is_floating_point_v<T>) return a < b || (std::isnan(b) && !std::isnan(a));
  return a < b;
}

template <typename T>
void sort_line(const T* values, const Lines& lines, bool descending, int64_t* out) {
  struct Entry {
    T key;
    int64_t position;
  };
  const Scratch<Entry> entries(lines.length);
  for (int64_t i = 0; i < lines.length; ++i) entries[i] = {values[i * lines.inner], i};
  Pacer pacer;
  std::sort(entries.data(), entries.data() + lines.length, [&](const Entry& a, const Entry& b) {
    pacer.count();
    if (sorts_before(a.key, b.key)) return !descending;
    return sorts_before(b.key, a.key) ? descending : a.position < b.position;
  });
  for (int64_t i = 0; i < lines.length; ++i) out[i * lines.inner] = entries[i].position;
}

}  // namespace

const Kernel& prepare(const op::Argsort& sort, Operands inputs, const Tensor&, Region& region) {
  const Lines lines = lines_along(inputs[0], sort.dim, region);
  const int64_t work = kElementWork * std::bit_width(static_cast<uint64_t>(lines.length));
  return visit_compute_type(compute_dtype(inputs[0]->dtype()), [&]<typename T>(T) -> const Kernel& {
    return for_each_line<T, int64_t>(
        lines, work, region, [=](const T* values, int64_t index, int64_t* out) {
          sort_line(values, lines, sort.descending, out + lines.start(index));
        });
  });
}

}  // namespace rl::cpu
