#include <cmath>
#include <memory>
#include <numbers>

#include "complex_numbers.h"

namespace stand_in {
namespace {

namespace fft = rl::cuda::fft;

constexpr size_t kFourierWorkBytes = 1000;

struct FourierPlan {
  Gpu* gpu;
  /// Work that is queued, or held by a graph, watches this.
  std::shared_ptr<bool> is_alive = std::make_shared<bool>(true);
  bool allocates = true;
  Handle stream = nullptr;
  void* work_area = nullptr;
  int64_t length = 0;
  int64_t lines = 0;
  int from = 0;
  int to = 0;
};

// Guarded by the machine's lock.
std::vector<FourierPlan> plans;

FourierPlan& plan_of(int handle) {
  require(handle > 0 && handle <= std::ssize(plans) && *plans[handle - 1].is_alive, "no such plan");
  require(plans[handle - 1].gpu == &current_gpu(), "the plan was made in another context");
  return plans[handle - 1];
}

/// Splits by the least factor of the length.
std::vector<Number> transformed(const std::vector<Number>& x, int sign) {
  const size_t length = x.size();
  if (length == 1) return x;
  size_t factor = 2;
  while (length % factor != 0) ++factor;
  std::vector<Number> result(length);
  std::vector<Number> part(length / factor);
  for (size_t r = 0; r < factor; ++r) {
    for (size_t i = 0; i < part.size(); ++i) part[i] = x[i * factor + r];
    part = transformed(part, sign);
    for (size_t k = 0; k < length; ++k) {
      const double turns = double(r * k % length) / double(length);
      result[k] += part[k % part.size()] * std::polar(1.0, sign * 2 * std::numbers::pi * turns);
    }
  }
  return result;
}

void transform_lines(const Array& input, const Array& output, int64_t length, int sign) {
  const bool from_half = !output.is_complex();
  for (int64_t line = 0; line < input.columns; ++line) {
    std::vector<Number> x(length);
    for (int64_t i = 0; i < input.rows; ++i) {
      x[i] = input.read(i, line);
      if (!from_half) continue;
      if (i > 0 && 2 * i != length) x[length - i] = std::conj(x[i]);
      require((i > 0 && 2 * i != length) || x[i].imag() == 0, "a half spectrum must be Hermitian");
    }
    x = transformed(x, sign);
    for (int64_t i = 0; i < output.rows; ++i) output.write(i, line, x[i]);
  }
  if (from_half) input.spoil();
}

}  // namespace

extern "C" {

Status cufftCreate(int* handle) {
  const auto lock = enter();
  require_no_capture();
  plans.push_back({&current_gpu()});
  *handle = static_cast<int>(plans.size());
  return 0;
}

Status cufftDestroy(int handle) {
  const auto lock = enter();
  require_no_capture();
  *plan_of(handle).is_alive = false;
  return 0;
}

Status cufftSetAutoAllocation(int handle, int allocates) {
  const auto lock = enter();
  require(plan_of(handle).length == 0, "this must come before the plan is made");
  plan_of(handle).allocates = allocates != 0;
  return 0;
}

Status cufftSetStream(int handle, Handle stream) {
  const auto lock = enter();
  plan_of(handle).stream = stream;
  return 0;
}

Status cufftSetWorkArea(int handle, void* area) {
  const auto lock = enter();
  plan_of(handle).work_area = area;
  return 0;
}

Status cufftXtMakePlanMany(int handle, int rank, long long* lengths, long long* input_layout,
                           long long, long long, int from, long long* output_layout, long long,
                           long long, int to, long long lines, size_t* work_bytes, int computed) {
  const auto lock = enter();
  require_no_capture();
  FourierPlan& plan = plan_of(handle);
  require(plan.length == 0, "a handle takes only one plan");
  require(rank == 1 && input_layout == nullptr && output_layout == nullptr && !plan.allocates,
          "only dense lines, with the caller's work area, are modelled");
  const int real = computed == blas::kComplex64 ? blas::kFloat32 : blas::kFloat64;
  require((computed == blas::kComplex64 || computed == blas::kComplex128) &&
              (from == computed ? to == computed || to == real : from == real && to == computed),
          "cuFFT has no transform for these types");
  require(lengths[0] > 0 && lines > 0, "a transform is not empty");
  plan.length = lengths[0];
  plan.lines = lines;
  plan.from = from;
  plan.to = to;
  *work_bytes = kFourierWorkBytes;
  return 0;
}

Status cufftXtExec(int handle, void* from, void* to, int direction) {
  const auto lock = enter();
  const FourierPlan& plan = plan_of(handle);
  Array input{from, plan.from, plan.length, plan.lines};
  Array output{to, plan.to, plan.length, plan.lines};
  if (!input.is_complex()) output.rows = plan.length / 2 + 1, direction = fft::kForward;
  if (!output.is_complex()) input.rows = plan.length / 2 + 1, direction = fft::kInverse;
  require(from != to && std::abs(direction) == 1, "only transforms out of place are modelled");
  for (const Array& array : {input, output}) {
    array.require_valid(array.rows);
    require(reinterpret_cast<Address>(array.data) % (2 * array.part_bytes()) == 0,
            "even real numbers are aligned as complex ones");
  }
  const Workspace space(plan.work_area, kFourierWorkBytes);
  log_event("cufft");
  enqueue(plan.stream, [=, is_alive = plan.is_alive, length = plan.length] {
    require(*is_alive, "a plan was destroyed before its work ran");
    space.spoil();
    transform_lines(input, output, length, direction);
  });
  return 0;
}

}  // extern "C"

}  // namespace stand_in
