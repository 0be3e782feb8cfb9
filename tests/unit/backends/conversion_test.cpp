#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "backends/cpu/copy.h"
#include "backends/cpu/kernels.h"
#include "kernel_properties.h"
#include "tensor/element.h"

namespace rl::properties {
namespace {

DType any_real_dtype() {
  using enum DType;
  return *rc::gen::element(kBool, kUInt8, kInt8, kInt16, kInt32, kInt64, kFloat16, kBFloat16,
                           kFloat32, kFloat64);
}

/// Rows with gaps or without, columns, or every few elements.
cpu::Plane any_plane(int64_t rows, int64_t columns) {
  const int64_t step = one_in(2) ? 1 : between(2, 5);
  const int64_t gap = between(0, 1);
  if (one_in(3)) return {nullptr, 1, rows + gap};
  return {nullptr, columns * step + gap, step};
}

template <typename To, typename From>
void check_plane_copy(cpu::PlaneCopy copy) {
  const int64_t rows = awkward(33);
  const int64_t columns = awkward(rows > 9 ? 65 : 513);
  cpu::Plane to = any_plane(rows, columns);
  cpu::Plane from = any_plane(rows, columns);
  if (one_in(4)) (one_in(2) ? from.row_stride : from.column_stride) = 0;
  const auto place = [](const cpu::Plane& plane, int64_t row, int64_t column) {
    return row * plane.row_stride + column * plane.column_stride;
  };
  std::mt19937_64 engine(between(0, 1000));
  std::vector<From> source(place(from, rows - 1, columns - 1) + 1);
  for (From& element : source) {
    const uint64_t bits = engine();
    std::memcpy(static_cast<void*>(&element), &bits, sizeof element);
    if (bits % 3 == 0) element = convert_element<From>(static_cast<double>(bits % 9001) / 8 - 500);
  }
  std::vector<To> actual(place(to, rows - 1, columns - 1) + 1);
  std::vector<To> expected = actual;
  for (int64_t i = 0; i < rows * columns; ++i) {
    expected[place(to, i / columns, i % columns)] =
        convert_element<To>(source[place(from, i / columns, i % columns)]);
  }
  to.data = reinterpret_cast<std::byte*>(actual.data());
  from.data = reinterpret_cast<std::byte*>(source.data());
  copy(to, from, rows, columns);
  const bool is_same = std::memcmp(actual.data(), expected.data(), actual.size() * sizeof(To)) == 0;
  RC_ASSERT(is_same);
}

template <typename Word>
void check_backwards(DType dtype) {
  const int64_t rows = awkward(33);
  const int64_t columns = one_in(3) ? 3 : awkward(129);
  std::vector<Word> source(rows * columns);
  std::iota(source.begin(), source.end(), Word{0});
  std::vector<Word> actual(source.size());
  cpu::plane_copy(dtype, dtype)({reinterpret_cast<std::byte*>(actual.data()), columns, 1},
                                {reinterpret_cast<std::byte*>(&source[columns - 1]), columns, -1},
                                rows, columns);
  for (auto row = source.begin(); row != source.end(); row += columns)
    std::reverse(row, row + columns);
  RC_ASSERT(actual == source);
}

TEST(PlaneCopy, ReadsRowsBackwards) {
  check_property(60, [] {
    check_backwards<uint8_t>(DType::kUInt8);
    check_backwards<uint16_t>(DType::kInt16);
    check_backwards<uint32_t>(DType::kInt32);
    check_backwards<uint64_t>(DType::kInt64);
  });
}

TEST(PlaneCopy, GivesTheBitsOfOneElementAtATime) {
  check_property(600, [] {
    const DType from = any_real_dtype();
    const DType to = one_in(3) ? from : any_real_dtype();
    const cpu::PlaneCopy copy = cpu::plane_copy(to, from);
    if (copy == nullptr) return;
    visit_dtype(from, [&]<typename From>(From) {
      visit_dtype(to, [&]<typename To>(To) { check_plane_copy<To, From>(copy); });
    });
  });
}

TEST(PlaneCopy, ConvertsEveryFloat16AndRoundsTheTiesBetweenThem) {
  constexpr int64_t kCount = 1 << 16;
  const auto plane = [](auto& run) {
    return cpu::Plane{reinterpret_cast<std::byte*>(run.data()), 0, 1};
  };
  std::vector<Float16> narrow(kCount);
  std::vector<float> wide(kCount);
  for (int64_t i = 0; i < kCount; ++i) narrow[i].bits = std::rotl(static_cast<uint16_t>(i), 15);
  cpu::plane_copy(DType::kFloat32, DType::kFloat16)(plane(wide), plane(narrow), 1, kCount);
  for (int64_t i = 0; i < kCount; ++i) {
    ASSERT_EQ(std::bit_cast<uint32_t>(wide[i]), std::bit_cast<uint32_t>(float{narrow[i]}));
    if (i >= 2) wide[i - 2] = (wide[i - 2] + wide[i]) / 2;
  }
  cpu::plane_copy(DType::kFloat16, DType::kFloat32)(plane(narrow), plane(wide), 1, kCount);
  for (int64_t i = 0; i < kCount; ++i) ASSERT_EQ(narrow[i].bits, Float16(wide[i]).bits) << wide[i];
}

}  // namespace
}  // namespace rl::properties
