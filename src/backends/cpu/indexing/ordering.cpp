#include "backends/cpu/indexing/ordering.h"

#include <algorithm>
#include <bit>

#include "backends/cpu/copy.h"
#include "backends/cpu/indexing/key_order.h"
#include "backends/cpu/indexing/ordering_loops.h"
#include "backends/cpu/kernels.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

/// Row-major, but with `dim` innermost.
Dims strides_of_lines(Ints sizes, int64_t dim) {
  Dims strides(sizes.size());
  strides[dim] = 1;
  int64_t step = sizes[dim];
  for (int64_t i = std::ssize(sizes) - 1; i >= 0; --i) {
    if (i != dim) strides[i] = std::exchange(step, step * sizes[i]);
  }
  return strides;
}

template <typename T, typename Key>
class LineOrders final : public Kernel {
 public:
  LineOrders(KeyMaker<T, Key> make_keys, const op::Argsort& sort, Operands inputs,
             const Tensor& result, Region& region)
      : make_keys_(make_keys),
        descending_(sort.descending),
        has_ranks_(inputs.size() > 1),
        length_(inputs[0]->size(sort.dim)),
        wanted_(result.size(sort.dim)),
        lines_(result.numel() / wanted_),
        values_(Staging::in(inputs[0], strides_of_lines(inputs[0]->sizes(), sort.dim),
                            compute_dtype(inputs[0]->dtype()), region)),
        ranks_(has_ranks_ ? Staging::row_major(inputs[1], region) : Staging()),
        orders_(Staging::out(result, strides_of_lines(result.sizes(), sort.dim), DType::kInt64,
                             region)) {}

  void run(Addresses operands) const override {
    const Staged values(values_, operands[0]);
    const Staged ranks(ranks_, has_ranks_ ? operands[1] : nullptr);
    const Staged orders(orders_, operands[has_ranks_ ? 2 : 1]);
    const int64_t work = kElementWork * (length_ / 2 + 8 * wanted_);
    parallel_for(lines_, work, [&](int64_t begin, int64_t end) {
      order_lines(values.data<T>(), ranks.data<int64_t>(), begin, end, orders.data<int64_t>());
    });
    orders.deliver();
  }

 private:
  void order_lines(const T* values, const int64_t* ranks, int64_t begin, int64_t end,
                   int64_t* orders) const {
    constexpr int64_t kKeysAtOnce = 1024;
    const int64_t batch = std::clamp<int64_t>(kKeysAtOnce / length_, 1, end - begin);
    const Scratch<Key> keys(batch * length_ + kOverrun);
    Pacer pacer;
    for (; begin < end; begin += batch) {
      const int64_t count = std::min(batch, end - begin);
      make_keys_(values + begin * length_, count * length_, descending_, keys.data());
      for (int64_t line = begin; line < begin + count; ++line) {
        order_line(keys.data() + (line - begin) * length_, has_ranks_ ? ranks[line] : 0,
                   orders + line * wanted_);
      }
      pacer.count(count * length_);
    }
  }

  void order_line(const Key* keys, int64_t first, int64_t* order) const {
    RL_CHECK(first >= 0 && first <= length_ - wanted_, "rank {} is out of range for {} elements",
             first, length_);
    if (wanted_ < length_) return select_keys(keys, length_, {first, first + wanted_}, order);
    order_keys(keys, length_, order, lines_ == 1 ? threads_for(length_ * kElementWork) : 1);
  }

  KeyMaker<T, Key> make_keys_;
  bool descending_;
  bool has_ranks_;
  int64_t length_;
  int64_t wanted_;
  int64_t lines_;
  Staging values_;
  Staging ranks_;
  Staging orders_;
};

template <typename T>
const Kernel& prepare_search(Searcher<T> search, bool right, Operands inputs, Region& region) {
  const auto staged = [&](const Tensor& tensor) {
    return Staging::in(tensor, contiguous_strides(tensor.sizes()), compute_dtype(tensor.dtype()),
                       region);
  };
  const int64_t size = inputs[0]->size(-1);
  const int64_t count = inputs[1]->numel();
  const int64_t per_row = count / (inputs[0]->numel() / size);
  const auto work = static_cast<int64_t>(kElementWork * std::bit_width(uint64_t(size)));
  return make_kernel(region, [=, sorted_staging = staged(inputs[0]),
                              value_staging = staged(inputs[1])](Addresses operands) {
    const Staged sorted(sorted_staging, operands[0]);
    const Staged values(value_staging, operands[1]);
    parallel_for(count, work, [&](int64_t begin, int64_t end) {
      Pacer pacer;
      while (begin < end) {
        const int64_t row = begin / per_row;
        const int64_t length =
            std::min({end - begin, (row + 1) * per_row - begin, Pacer::kStepsBetweenChecks});
        search(sorted.data<T>() + row * size, size, values.data<T>() + begin, length, right,
               as<int64_t>(operands[2]) + begin);
        pacer.count(length);
        begin += length;
      }
    });
  });
}

}  // namespace

const Kernel& prepare(const op::Argsort& sort, Operands inputs, const Tensor& result,
                      Region& region) {
  const auto with = [&]<typename T, typename Key>(KeyMaker<T, Key> make_keys) -> const Kernel& {
    return region.make<LineOrders<T, Key>>(make_keys, sort, inputs, result, region);
  };
  const OrderingLoops& loops = *kernels().ordering;
  switch (compute_dtype(inputs[0]->dtype())) {
    case DType::kBool: return with(loops.bool_keys);
    case DType::kInt64: return with(loops.integer_keys);
    case DType::kFloat32: return with(loops.float_keys);
    case DType::kFloat64: return with(loops.double_keys);
    default: fail("computing with {} tensors is not supported", to_string(inputs[0]->dtype()));
  }
}

const Kernel& prepare(const op::Search& search, Operands inputs, const Tensor&, Region& region) {
  const OrderingLoops& loops = *kernels().ordering;
  switch (compute_dtype(inputs[0]->dtype())) {
    case DType::kInt64: return prepare_search(loops.search_integers, search.right, inputs, region);
    case DType::kFloat32: return prepare_search(loops.search_floats, search.right, inputs, region);
    case DType::kFloat64: return prepare_search(loops.search_doubles, search.right, inputs, region);
    default: fail("searching {} tensors is not supported", to_string(inputs[0]->dtype()));
  }
}

}  // namespace rl::cpu
