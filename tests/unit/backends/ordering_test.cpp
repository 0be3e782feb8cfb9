#include "prims/ordering.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "backends/kernel_properties.h"
#include "prims/indexing.h"
#include "prims/random.h"

namespace rl::properties {
namespace {

using Numbers = std::vector<int64_t>;

Numbers numbers_of(const Tensor& tensor) {
  const auto ints = prims::to_ints(prims::convert_element_type(tensor, DType::kInt64));
  return {ints.begin(), ints.end()};
}

/// Whole numbers, with few ties or many.
Tensor any_whole_numbers(Ints sizes) {
  const Tensor values = any_tensor(sizes, *rc::gen::element(2.F, 300.F, 1e6F, 1e15F));
  return prims::convert_element_type(
      prims::convert_element_type(values, DType::kInt64),
      *rc::gen::element(DType::kFloat32, DType::kFloat64, DType::kInt64));
}

TEST(Ordering, SortsSelectsAndSearches) {
  check_property(60, [] {
    const int64_t count = one_in(30) ? 66000 : awkward(2305);
    const Tensor input = any_whole_numbers({count});
    const Numbers keys = numbers_of(input);
    Numbers order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
    RC_ASSERT(numbers_of(prims::argsort(input, 0, false)) == order);

    const int64_t rank = between(0, one_in(2) ? count - 1 : count / 20);
    RC_ASSERT(numbers_of(prims::leading_positions(input, 0, false, rank + 1)) ==
              Numbers(order.begin(), order.begin() + rank + 1));
    RC_ASSERT(numbers_of(prims::positions_of_ranks(input, 0, prims::from_ints({rank})))[0] ==
              order[rank]);

    Numbers sorted = keys;
    std::sort(sorted.begin(), sorted.end());
    Numbers places;
    for (const int64_t key : keys)
      places.push_back(std::upper_bound(sorted.begin(), sorted.end(), key) - sorted.begin());
    const Tensor sequence = prims::convert_element_type(prims::from_ints(sorted), input.dtype());
    RC_ASSERT(numbers_of(prims::search(sequence, input, true)) == places);
  });
}

TEST(Ordering, FindsFlags) {
  check_property(20, [] {
    const int64_t width = awkward(65);
    const double bound = *rc::gen::element(-1.0, 0.0, 0.99);
    const Tensor mask =
        prims::map([&](prims::Term x) { return x > bound; }, any_tensor({awkward(65), width}));
    const Numbers flags = numbers_of(ops::flatten(mask));
    Numbers places;
    for (int64_t i = 0; i < std::ssize(flags); ++i) {
      if (flags[i] != 0) places.insert(places.end(), {i / width, i % width});
    }
    RC_ASSERT(numbers_of(ops::flatten(prims::nonzero(mask))) == places);
  });
}

TEST(Ordering, ScattersInOrderOnThreads) {
  check_property(8, [] {
    const int64_t dim = between(0, 1);
    const Tensor values = prims::contiguous(any_tensor({dim == 0 ? 9000 : 600, 128}));
    const int64_t size = values.size(dim);
    Numbers targets(size);
    for (int64_t i = 0; i < size; ++i) targets[i] = i * i % 61;
    const Tensor index = ops::along_dim(prims::from_ints(targets), dim, 2);
    std::vector<prims::Selector> selectors{prims::Selector::along(0), prims::Selector::along(1)};
    selectors[dim] = prims::Selector::by(index);
    const auto scattered = [&] {
      Tensor sums = prims::full({dim == 0 ? 61 : 600, 128}, 0, DType::kFloat32, kCpu);
      prims::scatter_into(sums, selectors, prims::NegativeIndices::kRefuse, values,
                          prims::Combine::kAdd);
      return sums;
    };
    const Tensor shared = scattered();
    set_thread_count(1);
    assert_close(shared, precise(scattered()), 0);
  });
}

TEST(Ordering, SuppressesAsAllPairsDo) {
  check_property(20, [] {
    const int64_t count = awkward(385);
    const double threshold = *rc::gen::element(0.0, 0.1, 0.5);
    const Tensor boxes = prims::contiguous(any_tensor({count, 4}, 30));
    auto* const box = boxes.data<std::array<float, 4>>();
    const auto overlap = [](const auto& a, const auto& b) {
      const auto side = [&](int i) {
        return std::max(0.F, std::min(a[i + 2], b[i + 2]) - std::max(a[i], b[i]));
      };
      const auto area = [](const auto& c) { return (c[2] - c[0]) * (c[3] - c[1]); };
      return side(0) * side(1) / (area(a) + area(b) - side(0) * side(1));
    };
    Numbers survives(count, 1);
    for (int64_t i = 0; i < count; ++i) {
      for (const int edge : {2, 3}) box[i][edge] = box[i][edge - 2] + std::abs(box[i][edge]);
      for (int64_t j = 0; j < i; ++j) {
        if (survives[j] != 0 && overlap(box[j], box[i]) > threshold) survives[i] = 0;
      }
    }
    RC_ASSERT(numbers_of(prims::surviving_boxes(boxes, threshold)) == survives);
  });
}

TEST(Ordering, DrawsFromTheMersenneTwister) {
  check_property(10, [] {
    const auto seed = static_cast<uint32_t>(between(0, UINT32_MAX));
    const prims::GeneratorScope scope(prims::new_generator(seed));
    std::mt19937 engine(seed);
    for (const int64_t bits :
         numbers_of(prims::random_bits(awkward(1025), prims::Draw::k32Bits, kCpu)))
      RC_ASSERT(bits == static_cast<int64_t>(engine()));

    const Tensor normals =
        prims::random_bits(awkward(65) * prims::kNormalBlock, prims::Draw::kFloatNormals, kCpu);
    for (int64_t i = 0; i < normals.numel(); i += prims::kNormalBlock) {
      double units[prims::kNormalBlock];
      for (double& unit : units) unit = static_cast<double>(engine() & 0xFFFFFF) * 0x1p-24;
      const double sine =
          std::sqrt(-2 * std::log(1 - units[7])) * std::sin(2 * std::numbers::pi * units[15]);
      RC_ASSERT(std::abs(normals.data<float>()[i + 15] - sine) < 1e-5);
    }
  });
}

}  // namespace
}  // namespace rl::properties
