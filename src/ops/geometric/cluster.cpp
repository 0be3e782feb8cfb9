// torch_cluster. A batch is one list of points, with offsets to each of its clouds.
#include <algorithm>
#include <cmath>
#include <limits>

#include "base/checked.h"
#include "base/thread_pool.h"
#include "ops/aten/elementwise.h"
#include "ops/aten/joining.h"
#include "ops/aten/reductions.h"
#include "ops/aten/views.h"
#include "ops/geometric/families.h"
#include "ops/geometric/point_tree.h"
#include "ops/host.h"
#include "ops/nn/support.h"
#include "prims/autograd/tape.h"
#include "prims/draws.h"
#include "prims/reduction.h"

namespace rl::ops::geometric {
namespace {

using Numbers = PooledVector<int64_t>;

Numbers cloud_offsets(const Tensor& offsets, int64_t points) {
  if (!offsets.defined()) return {0, points};
  RL_CHECK(offsets.dim() == 1 && offsets.dtype() == DType::kInt64,
           "the offsets of a batch must be a vector of int64, but got {}", describe(offsets));
  Numbers all = prims::to_ints(offsets);
  RL_CHECK(
      !all.empty() && all[0] >= 0 && all.back() <= points && std::is_sorted(all.begin(), all.end()),
      "the offsets of a batch must not decrease, and must lie within the {} points", points);
  return all;
}

DType search_dtype(const Tensor& points) {
  RL_CHECK(is_floating(points.dtype()) || is_integer(points.dtype()),
           "points need real coordinates, but got {}", describe(points));
  return compute_dtype(points.dtype()) == DType::kFloat32 ? DType::kFloat32 : DType::kFloat64;
}

struct Question {
  /// Without one, the nearest are wanted.
  std::optional<double> radius;
  size_t most;
  bool skips_own_index = false;
  /// As on a GPU, where those with the lowest numbers are kept.
  bool is_by_number = false;
};

template <typename T>
void answer(const PointTree<T>& tree, const T* query, int64_t own_index, const Question& question,
            typename PointTree<T>::Search& search) {
  if (!question.radius) return tree.nearest(query, question.most, search);
  const bool wants_all = question.is_by_number || question.most == SIZE_MAX;
  tree.within(query, static_cast<T>(*question.radius * *question.radius),
              wants_all ? SIZE_MAX : question.most + (question.skips_own_index ? 1 : 0), search);
  if (question.skips_own_index) std::erase(search.found, own_index);
  if (question.is_by_number) std::sort(search.found.begin(), search.found.end());
  search.found.resize(std::min(search.found.size(), question.most));
}

/// The pairs of a query and a point, in blocks that follow each other.
template <typename T>
PooledVector<Numbers> find_pairs(const Tensor& points, const Tensor& queries, const Numbers& clouds,
                                 const Numbers& askers, const Question& question) {
  constexpr int64_t kQueriesInABlock = 256;
  const int64_t width = points.size(1);
  PooledVector<Numbers> blocks;
  for (size_t cloud = 0; cloud + 1 < clouds.size(); ++cloud) {
    const int64_t start = clouds[cloud];
    const int64_t asked = askers[cloud + 1] - askers[cloud];
    if (asked == 0) continue;
    const PointTree<T> tree(points.data<T>() + start * width, clouds[cloud + 1] - start, width);
    const int64_t first_block = std::ssize(blocks);
    const int64_t count = (asked + kQueriesInABlock - 1) / kQueriesInABlock;
    blocks.resize(first_block + count);
    parallel_for(count, kQueriesInABlock * 4096 * width, [&](int64_t begin, int64_t end) {
      typename PointTree<T>::Search search;
      for (int64_t i = begin * kQueriesInABlock; i < std::min(end * kQueriesInABlock, asked); ++i) {
        const int64_t query = askers[cloud] + i;
        answer(tree, queries.data<T>() + query * width, query - start, question, search);
        Numbers& pairs = blocks[first_block + i / kQueriesInABlock];
        for (const int64_t point : search.found) {
          pairs.push_back(query);
          pairs.push_back(start + point);
        }
      }
    });
  }
  return blocks;
}

/// int64[2, pairs] on the CPU: the queries, and then the points.
Tensor neighbours(const HostWork& host, const Tensor& x, const Tensor& y, const Tensor& x_offsets,
                  const Tensor& y_offsets, const Question& question) {
  RL_CHECK(x.dim() == 2 && y.dim() == 2 && x.size(1) == y.size(1) && x.size(1) > 0 &&
               x.dtype() == y.dtype(),
           "expected two matrices of points with the same dtype and width, but got {} and {}",
           describe(x), describe(y));
  if (!host.has_data()) throw prims::MissingData("find neighbours", x.device());
  const Numbers clouds = cloud_offsets(x_offsets, x.size(0));
  const Numbers askers = cloud_offsets(x_offsets.defined() ? y_offsets : Tensor(), y.size(0));
  RL_CHECK(clouds.size() == askers.size(), "x has {} clouds, but y has {}", clouds.size() - 1,
           askers.size() - 1);
  const DType dtype = search_dtype(x);
  const PooledVector<Numbers> blocks =
      (dtype == DType::kFloat32 ? find_pairs<float> : find_pairs<double>)(host.copy_in(x, dtype),
                                                                          host.copy_in(y, dtype),
                                                                          clouds, askers, question);
  int64_t count = 0;
  for (const Numbers& pairs : blocks) count += std::ssize(pairs) / 2;
  Tensor edges = host.zeros({2, count}, DType::kInt64);
  auto* next = edges.data<int64_t>();
  for (const Numbers& pairs : blocks) {
    for (size_t i = 0; i < pairs.size(); i += 2, ++next) {
      next[0] = pairs[i];
      next[count] = pairs[i + 1];
    }
  }
  return edges;
}

Tensor radius(const Tensor& x, const Tensor& y, const OptionalTensor& x_offsets,
              const OptionalTensor& y_offsets, double reach, int64_t most, int64_t /*workers*/,
              bool skips_own_index) {
  const HostWork host({x, y});
  const Question question{reach, at_most_size_max(most), skips_own_index, x.device().is_cuda()};
  return host.result(neighbours(host, x, y, x_offsets, y_offsets, question), DType::kInt64);
}

Tensor knn(const Tensor& x, const Tensor& y, const OptionalTensor& x_offsets,
           const OptionalTensor& y_offsets, int64_t count, bool by_cosine) {
  RL_CHECK(count >= 0, "k must not be negative, but got {}", count);
  const HostWork host({x, y});
  // Among vectors of length one, distances are in the order of cosines.
  const auto prepared = [&](const Tensor& points) {
    return by_cosine ? div(points, vector_norm(points, 2, {-1}, true)) : points;
  };
  return host.result(neighbours(host, prepared(x), prepared(y), x_offsets, y_offsets,
                                {.radius = {}, .most = at_most_size_max(count)}),
                     DType::kInt64);
}

Tensor nearest_points(const Tensor& x, const Tensor& y, const Tensor& x_offsets,
                      const Tensor& y_offsets) {
  const HostWork host({x, y});
  const Tensor nearest = host.zeros({x.size(0)}, DType::kInt64);
  if (host.has_data()) {
    const Tensor edges = neighbours(host, y, x, y_offsets, x_offsets, {.radius = {}, .most = 1});
    const int64_t* const pairs = edges.data<int64_t>();
    for (int64_t i = 0; i < edges.size(1); ++i)
      nearest.data<int64_t>()[pairs[i]] = pairs[edges.size(1) + i];
  }
  return host.result(nearest, DType::kInt64);
}

/// `axes` has a row of `stride` for each coordinate. `chosen` holds the first sample.
template <typename T>
void choose_farthest(const T* axes, int64_t stride, int64_t width, int64_t count,
                     std::span<int64_t> chosen) {
  constexpr int64_t kLanes = 16;
  const int64_t padded = (count + kLanes - 1) / kLanes * kLanes;
  PooledVector<T> cloud(addressable(width * padded));
  for (int64_t axis = 0; axis < width; ++axis)
    std::copy_n(axes + axis * stride, count, cloud.data() + axis * padded);
  PooledVector<T> nearest(padded, -1);
  std::fill_n(nearest.begin(), count, std::numeric_limits<T>::infinity());
  Pacer pacer;
  for (size_t sample = 1; sample < chosen.size(); ++sample) {
    pacer.count(count * width);
    T farthest[kLanes] = {};
    for (int64_t first = 0; first < padded; first += kLanes) {
      T distances[kLanes] = {};
      for (const T* axis = cloud.data(); axis != cloud.data() + cloud.size(); axis += padded) {
        const T last = axis[chosen[sample - 1]];
#pragma GCC unroll 16
        for (int64_t i = 0; i < kLanes; ++i)
          distances[i] += (axis[first + i] - last) * (axis[first + i] - last);
      }
      T* const kept = nearest.data() + first;
      for (int64_t i = 0; i < kLanes; ++i) {
        const T least = distances[i] < kept[i] ? distances[i] : kept[i];
        kept[i] = least;
        farthest[i] = least > farthest[i] ? least : farthest[i];
      }
    }
    const T greatest = *std::max_element(farthest, farthest + kLanes);
    chosen[sample] =
        std::find(nearest.begin(), nearest.begin() + count - 1, greatest) - nearest.begin();
  }
}

Tensor farthest_points(const Tensor& source, const Tensor& offsets, const Tensor& ratio,
                       bool starts_anywhere) {
  const HostWork host({source});
  if (!host.has_data()) throw prims::MissingData("sample points", source.device());
  const int64_t points = source.size(0);
  const Numbers clouds = cloud_offsets(offsets, points);
  const int64_t count = std::ssize(clouds) - 1;
  const Tensor sizes = sub(narrow(offsets, 0, 1, count), narrow(offsets, 0, 0, count));
  const Tensor shares =
      mul(prims::convert_element_type(sizes, DType::kFloat32), prims::detached(ratio));
  RL_CHECK(shares.sizes() == sizes.sizes(), "expected one ratio, or one for each cloud, but got {}",
           describe(ratio));
  nn::check_all(prims::map([](Term share) { return (share >= 0) & (share < 0x1p40); }, shares),
                "a ratio must be finite and not negative");
  const Numbers ends = prims::to_ints(
      cumsum(prims::map([](Term share) { return apply(ScalarOp::kCeil, share).to(DType::kInt64); },
                        shares),
             0));
  const Tensor samples = host.zeros({ends.empty() ? 0 : ends.back()}, DType::kInt64);
  const auto chosen_of = [&](int64_t cloud) {
    return std::span(samples.data<int64_t>(), ends[cloud]).subspan(cloud > 0 ? ends[cloud - 1] : 0);
  };
  if (starts_anywhere) {
    prims::Draws::lend([&](prims::Draws& draws) {
      for (int64_t cloud = 0; cloud < count; ++cloud) {
        const auto size = static_cast<double>(clouds[cloud + 1] - clouds[cloud]);
        if (!chosen_of(cloud).empty())
          chosen_of(cloud)[0] = static_cast<int64_t>(draws.uniform() * size);
      }
    });
  }
  const Tensor axes =
      host.copy_in(transpose(flatten(unsqueeze(source, 1), 1), 0, 1), search_dtype(source));
  parallel_for(count, kParallelWork, [&](int64_t begin, int64_t end) {
    for (int64_t cloud = begin; cloud < end; ++cloud) {
      const auto choose = [&](const auto* all) {
        choose_farthest(all + clouds[cloud], points, axes.size(0),
                        clouds[cloud + 1] - clouds[cloud], chosen_of(cloud));
      };
      axes.dtype() == DType::kFloat32 ? choose(axes.data<float>()) : choose(axes.data<double>());
      for (int64_t& each : chosen_of(cloud)) each += clouds[cloud];
    }
  });
  return host.result(samples, DType::kInt64);
}

/// The number of each point's voxel, in which the first axis runs fastest.
Tensor voxels(const Tensor& positions, const Tensor& size, const OptionalTensor& start,
              const OptionalTensor& end) {
  const Tensor points = flatten(unsqueeze(prims::detached(positions), 1), 1);
  const int64_t width = points.size(1);
  RL_CHECK(size.numel() == width && width > 0, "expected a size for each of {} axes, but got {}",
           width, describe(size));
  const Tensor low = start.defined() ? reshape(start, {width}) : amin(points, {0});
  const Tensor high = end.defined() ? reshape(end, {width}) : amax(points, {0});
  const auto cells_to = [&](const Tensor& place) {
    return prims::convert_element_type(div(sub(place, low), flatten(size)), DType::kInt64);
  };
  const Tensor steps = prims::scan(prims::Reduction::kProduct, add(cells_to(high), 1), 0);
  const Tensor one = prims::full({1}, 1, DType::kInt64, steps.device());
  return sum(mul(cells_to(points), cat({one, narrow(steps, 0, 0, width - 1)})), {1});
}

}  // namespace

void declare_cluster(Registry& registry) {
  constexpr Traits kTraits = kOnHost | kReplaceable;
  registry.add(
      "torch_cluster::radius(Tensor x, Tensor y, Tensor? ptr_x, Tensor? ptr_y, float r, "
      "int max_num_neighbors, int num_workers=1, bool ignore_same_index=False) -> Tensor",
      radius, kTraits);
  registry.add(
      "torch_cluster::knn(Tensor x, Tensor y, Tensor? ptr_x, Tensor? ptr_y, int k, bool cosine, "
      "int num_workers=1) -> Tensor",
      knn, kTraits);
  registry.add("torch_cluster::nearest(Tensor x, Tensor y, Tensor ptr_x, Tensor ptr_y) -> Tensor",
               nearest_points, kTraits);
  registry.add(
      "torch_cluster::fps(Tensor src, Tensor ptr, Tensor ratio, bool random_start) -> Tensor",
      farthest_points, kTraits | kRandom);
  registry.add("torch_cluster::grid(Tensor pos, Tensor size, Tensor? start, Tensor? end) -> Tensor",
               voxels, kReplaceable);
}

}  // namespace rl::ops::geometric
