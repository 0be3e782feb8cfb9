// Fourier transforms by cuFFT, which is given dense lines and never works in place.
#include <algorithm>
#include <vector>

#include "backends/cuda/backend.h"
#include "backends/cuda/blas.h"
#include "backends/cuda/context.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/library_state.h"
#include "backends/cuda/math_libraries.h"
#include "backends/cuda/operands.h"
#include "prims/complex.h"
#include "tensor/geometry.h"

namespace rl::cuda {
namespace {

using prims::Spectrum;

struct FourierCommand {
  void issue(Handle stream, Ints) const { Cufft::check(call(stream), "transform"); }

  Status call(Handle stream) const {
    const Cufft& api = *cufft();
    Status status = api.cufftSetStream(plan, stream);
    if (status == 0) status = api.cufftSetWorkArea(plan, work_area);
    return status != 0 ? status : api.cufftXtExec(plan, input, output, direction);
  }

  int plan;
  int direction;
  void* input;
  void* output;
  void* work_area;
};

/// The plans that one GPU has used last. Each holds a little of its memory.
class FourierPlans {
 public:
  explicit FourierPlans(Gpu& gpu) : gpu_(gpu) {}

  void transform(const Tensor& input, const Tensor& output, int64_t length, int64_t lines,
                 bool is_inverse) {
    Plan& plan = plan_for({length, lines, input.dtype(), output.dtype()});
    const Ref<Storage> area = allocate_on(gpu_.device, std::max<size_t>(plan.work_bytes, 1));
    const FourierCommand command{plan.handle, is_inverse ? fft::kInverse : fft::kForward,
                                 input.data(), output.data(), area->data()};
    if (plan.has_run) return gpu_.stream.add(command);
    // A first run may load kernels, and a failure in a batch would break the stream.
    Cufft::check(gpu_.allocator.with_room(
                     [&] { return gpu_.stream.open(), command.call(gpu_.stream.handle()); }),
                 "transform");
    plan.has_run = true;
  }

 private:
  static constexpr size_t kMostPlans = 256;

  struct Shape {
    bool operator==(const Shape&) const = default;

    int64_t length;
    int64_t lines;
    DType from;
    DType to;
  };
  struct Plan {
    Shape shape;
    int handle = 0;
    size_t work_bytes = 0;
    bool has_run = false;
  };

  Plan& plan_for(const Shape& shape) {
    const auto found = std::find_if(plans_.begin(), plans_.end(),
                                    [&](const Plan& plan) { return plan.shape == shape; });
    if (found != plans_.end()) {
      std::rotate(found, found + 1, plans_.end());
      return plans_.back();
    }
    if (plans_.size() == kMostPlans) drop_older_half();
    plans_.reserve(kMostPlans);
    Plan plan{shape};
    Cufft::check(gpu_.allocator.with_room([&] { return make(plan); }), "plan a transform");
    return plans_.emplace_back(plan);
  }

  static Status make(Plan& plan) {
    const Cufft& api = *cufft();
    if (const Status status = api.cufftCreate(&plan.handle)) return status;
    const Shape& shape = plan.shape;
    long long length = shape.length;
    Status status = api.cufftSetAutoAllocation(plan.handle, 0);
    if (status == 0) {
      status =
          api.cufftXtMakePlanMany(plan.handle, 1, &length, nullptr, 1, 1, blas_type(shape.from),
                                  nullptr, 1, 1, blas_type(shape.to), shape.lines, &plan.work_bytes,
                                  blas_type(prims::complex_dtype(shape.to)));
    }
    if (status != 0) api.cufftDestroy(plan.handle);
    return status;
  }

  /// Many at once, since graphs and pending work may read their tables.
  void drop_older_half() {
    gpu_.stream.wait();
    gpu_.stream.forget_graphs();
    const ContextScope scope(gpu_.context);
    for (size_t i = 0; i < kMostPlans / 2; ++i) cufft()->cufftDestroy(plans_[i].handle);
    plans_.erase(plans_.begin(), plans_.begin() + kMostPlans / 2);
  }

  Gpu& gpu_;
  std::vector<Plan> plans_;
};

/// As in kernels/lines.cuh.
struct LineChanges {
  int64_t real_end = -1;
  bool conjugates = false;
  double scale = 1;
};

void carry_lines(const Tensor& from, const Tensor& to, int64_t dim, const LineChanges& changes) {
  Dims places(to.sizes().size(), 0);
  places[dim] = 1;
  Launch(to.device(), "lines")
      .type("From", from.dtype())
      .type("To", to.dtype())
      .type("Real", prims::real_dtype(to.dtype()))
      .tensors({to, from})
      .words({from.size(dim), changes.real_end, changes.conjugates})
      .real(changes.scale)
      .layout("kDims", MergedDims(to.sizes(), {Dims(to.strides()), Dims(from.strides()), places}))
      .run(to.numel());
}

/// With `dim` innermost, and the others in the order that they have in `model`.
Dims line_strides(const Tensor& model, int64_t dim, int64_t length) {
  Dims order;
  for (int64_t other = model.dim() - 1; other >= 0; --other) {
    if (other != dim) order.push_back(other);
  }
  std::sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
    return std::pair(model.stride(a), b) < std::pair(model.stride(b), a);
  });
  Dims strides(model.sizes().size(), 1);
  for (const int64_t other : order)
    strides[other] = std::exchange(length, length * model.size(other));
  return strides;
}

/// cuFFT wants even real numbers aligned as complex ones are.
bool suits_cufft(const Tensor& tensor, Ints strides) {
  const size_t alignment = item_size(prims::complex_dtype(tensor.dtype()));
  return has_strides(tensor, strides) &&
         reinterpret_cast<uintptr_t>(tensor.data()) % alignment == 0;
}

}  // namespace

void Backend::fourier(const prims::op::Fourier& transform, const Tensor& input,
                      const Tensor& result) {
  const int64_t dim = transform.dim;
  const bool from_half = transform.spectrum == Spectrum::kReal;
  const bool to_half = transform.spectrum == Spectrum::kHalf;
  if (transform.length == 1) return carry_lines(input, result, dim, {.scale = transform.scale});

  // Real transforms go only one way. The other is that of, or gives, the conjugates.
  const bool is_inverse = from_half || (transform.is_inverse && !to_half);
  const bool is_turned = is_inverse != transform.is_inverse;
  const DType dtype = to_half ? input.dtype() : prims::complex_dtype(input.dtype());
  Dims sizes(input.sizes());
  sizes[dim] = transform.inputs();
  const Dims strides = line_strides(result, dim, transform.inputs());
  Tensor points = input;
  // A transform to real numbers overwrites its input, which must be truly Hermitian.
  if (from_half || input.dtype() != dtype || input.size(dim) != sizes[dim] ||
      !suits_cufft(input, strides)) {
    points = scratch(input.device(), dtype, sizes, strides);
    const int64_t middle = transform.length % 2 == 0 ? transform.length / 2 : 0;
    carry_lines(input, points, dim, {from_half ? middle : -1, from_half && is_turned});
  }

  const Dims result_strides = line_strides(result, dim, transform.results());
  const bool is_direct = suits_cufft(result, result_strides);
  const Tensor output =
      is_direct ? result : scratch(result.device(), result.dtype(), result.sizes(), result_strides);
  state_of<FourierPlans>(*GpuLock(result.device()))
      .transform(points, output, transform.length, result.numel() / result.size(dim), is_inverse);
  const LineChanges changes{-1, to_half && is_turned, transform.scale};
  if (!is_direct || changes.conjugates || changes.scale != 1)
    carry_lines(output, result, dim, changes);
}

}  // namespace rl::cuda
