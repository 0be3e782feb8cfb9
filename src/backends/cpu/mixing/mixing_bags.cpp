#include <algorithm>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "backends/cpu/mixing/mixing.h"
#include "backends/cpu/mixing/mixing_loops.h"
#include "base/deadline.h"
#include "base/thread_pool.h"
#include "tensor/element.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

template <typename Stored>
class BagKernel final : public Kernel {
  using Bags = prims::mixing::Bags;
  using T = Compute<Stored>;

 public:
  BagKernel(const Bags& bags, Operands inputs, const Tensor& result, Region& region)
      : indices_(Staging::row_major(inputs[1], region)),
        offsets_(Staging::row_major(inputs[2], region)),
        weights_(Staging::row_major(inputs[3], region)),
        result_(Staging::out(result, contiguous_strides(result.sizes()), result.dtype(), region)),
        job_{.bags = bags,
             .entries = inputs[0]->size(0),
             .width = inputs[0]->size(1),
             .row_stride = inputs[0]->stride(0),
             .index_count = inputs[1]->numel(),
             .offset_count = inputs[2]->numel()} {
    if (inputs[0]->stride(1) == 1 || job_.width == 1) return;
    table_ = Staging::row_major(inputs[0], region);
    job_.row_stride = job_.width;
  }

  void run(Addresses operands) const override {
    const Staged table(table_, operands[0]);
    const Staged indices(indices_, operands[1]);
    const Staged offsets(offsets_, operands[2]);
    const Staged weights(weights_, operands[3]);
    const Staged result(result_, operands[4]);
    Bagging<T> job = job_;
    job.table = table.data<Stored>();
    job.indices = indices.data<int64_t>();
    job.offsets = offsets.data<int64_t>();
    job.weights = weights.data<T>();
    check_offsets(job);
    switch (job.bags.part) {
      case Bags::kValues: fill_values(job, result.data<T>()); break;
      case Bags::kOwners: fill_owners(job, result.data<int64_t>()); break;
      case Bags::kSizes: fill_sizes(job, result.data<int64_t>()); break;
      case Bags::kSources: fill_sources(job, result.data<int64_t>()); break;
    }
    result.deliver();
  }

 private:
  static BagLoop<T> loop() {
    if constexpr (std::is_same_v<Stored, Float16>) return kernels().mixing->fill_float16_bags;
    if constexpr (std::is_same_v<Stored, BFloat16>) return kernels().mixing->fill_bfloat16_bags;
    return kernels().mixing->of<T>().fill_bags;
  }

  static void check_offsets(const Bagging<T>& job) {
    const int64_t* const end = job.offsets + job.offset_count;
    RL_CHECK(job.offsets[0] == 0 && end[-1] <= job.index_count && std::is_sorted(job.offsets, end),
             "offsets must start at 0, must not decrease, and must not pass the {} indices",
             job.index_count);
  }

  static void check_index(const Bagging<T>& job, int64_t index) {
    RL_CHECK(index >= 0 && index < job.entries,
             "index out of range: index {} is out of bounds for dimension 0 with size {}", index,
             job.entries);
  }

  static Ints indices_of(const Bagging<T>& job, int64_t bag) {
    const int64_t end = bag + 1 < job.offset_count ? job.offsets[bag + 1] : job.index_count;
    return {job.indices + job.offsets[bag], static_cast<size_t>(end - job.offsets[bag])};
  }

  static void fill_values(const Bagging<T>& whole, T* out) {
    constexpr int64_t kBagsBetweenChecks = 256;
    const int64_t work = 8 * (whole.index_count / whole.bags.count + 1) * (whole.width + 16);
    parallel_for(whole.bags.count, work, [&](int64_t begin, int64_t end) {
      Bagging<T> job = whole;
      job.out = out;
      for (job.begin = begin; job.begin < end; job.begin = job.end) {
        if (job.begin != begin) Deadline::check();
        job.end = std::min(job.begin + kBagsBetweenChecks, end);
        if (const int64_t* bad = loop()(job)) check_index(job, *bad);
      }
    });
  }

  static void fill_owners(const Bagging<T>& job, int64_t* out) {
    for (int64_t bag = 0; bag < job.offset_count; ++bag)
      std::fill_n(out + job.offsets[bag], indices_of(job, bag).size(), bag);
  }

  static void fill_sizes(const Bagging<T>& job, int64_t* out) {
    for (int64_t bag = 0; bag < job.bags.count; ++bag) {
      const Ints indices = indices_of(job, bag);
      out[bag] = std::ssize(indices) - std::count(indices.begin(), indices.end(), job.bags.skipped);
    }
  }

  static void fill_sources(const Bagging<T>& job, int64_t* out) {
    const Scratch<T> maxima(job.width);
    for (int64_t bag = 0; bag < job.bags.count; ++bag, out += job.width) {
      Deadline::check();
      std::fill_n(out, job.width, 0);
      bool is_first = true;
      for (const int64_t index : indices_of(job, bag)) {
        check_index(job, index);
        if (index == job.bags.skipped) continue;
        const Stored* const row = static_cast<const Stored*>(job.table) + index * job.row_stride;
        for (int64_t i = 0; i < job.width; ++i) {
          const T x = convert_element<T>(row[i]);
          const bool is_greatest = is_first || x > maxima[i];
          maxima[i] = is_greatest ? x : maxima[i];
          out[i] = is_greatest ? index : out[i];
        }
        is_first = false;
      }
    }
  }

  Staging table_;
  Staging indices_;
  Staging offsets_;
  Staging weights_;
  Staging result_;
  Bagging<T> job_;
};

}  // namespace

const Kernel& prepare_mix(const prims::mixing::Bags& bags, Operands inputs, const Tensor& result,
                          Region& region) {
  switch (inputs[0]->dtype()) {
    case DType::kFloat16: return region.make<BagKernel<Float16>>(bags, inputs, result, region);
    case DType::kBFloat16: return region.make<BagKernel<BFloat16>>(bags, inputs, result, region);
    case DType::kFloat64: return region.make<BagKernel<double>>(bags, inputs, result, region);
    default: return region.make<BagKernel<float>>(bags, inputs, result, region);
  }
}

}  // namespace rl::cpu
