// Decompositions: by the backend's own kernels for a whole batch of modest matrices, and by
// cuSOLVER for each large one.
#include <algorithm>

#include "backends/cuda/backend.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/library_state.h"
#include "backends/cuda/operands.h"
#include "backends/cuda/solver.h"
#include "prims/complex.h"

namespace rl::cuda {
namespace {

using prims::Triangle;
using prims::op::Decompose;

/// In the order of kernels/survey.cuh.
enum class Survey : uint8_t { kCheckAll, kCheckHermitian, kFinishFactor };

int64_t team_for_matrix(const Tensor& a) {
  const int64_t elements = a.size(1) * a.size(2);
  // A thread for each is best only where there are enough to fill the GPU.
  return elements <= (a.size(0) >= 1024 ? 64 : 16) ? 1 : elements <= 32 * kWarp ? kWarp : kBlock;
}

int64_t team_for_column(const Tensor& a) { return a.size(1) <= 16 ? 1 : kWarp; }

/// Gives a kernel of matrices.cuh its settings, and a `Batch` for each tensor.
Launch& with_batches(Launch&& launch, int64_t team, Operands batches) {
  launch.type("Element", batches[0]->dtype()).setting("kTeam", team);
  for (const Operand batch : batches) {
    launch.tensors({batch}).words(batch->defined() ? batch->strides() : Ints({0, 0, 0}));
  }
  return launch;
}

Tensor new_columns(const Tensor& model, DType dtype, int64_t rows) {
  const Dims sizes{model.size(0), rows, model.size(2)};
  return scratch(model.device(), dtype, sizes, prims::linalg::column_major_strides(sizes));
}

Tensor in_columns(const Tensor& a) {
  return with_strides(a, prims::linalg::column_major_strides(a.sizes()));
}

Tensor copied_into(const Tensor& copy, const Tensor& source) {
  copy_on_gpu(copy, source);
  return copy;
}

Tensor copy_in_columns(const Tensor& a) {
  return copied_into(new_columns(a, a.dtype(), a.size(1)), a);
}

/// Of a dense tensor, in place.
void conjugate(const Tensor& numbers) {
  if (!is_complex(numbers.dtype())) return;
  const Tensor parts{numbers.state().storage, prims::real_dtype(numbers.dtype()),
                     Ints({numbers.numel()}), Ints({2}), 2 * numbers.offset() + 1};
  prims::Expression negated;
  prims::apply(prims::ScalarOp::kNeg, negated.input(0, parts.dtype()));
  evaluate_on_gpu(negated, {parts}, parts);
}

/// One operation, on tensors that each have one batch dimension. The last result holds any codes.
class Decomposer {
 public:
  Decomposer(const Decompose& operation, Span<Tensor> inputs, Span<Tensor> results,
             FunctionRef<void()> check_codes)
      : operation_(operation), in_(inputs), out_(results), check_codes_(check_codes) {}

  void run() const {
    using enum Decompose::Kind;
    switch (operation_.kind) {
      case kCholesky: return cholesky();
      case kLu: return lu();
      case kSubstitute: return substitute(operation_.triangle, false, copied_into(out_[0], in_[1]));
      case kLuSolve: return lu_solve();
      case kQr: return qr(copied_into(out_[0], a_), out_[1]);
      case kReflect: return reflect();
      case kEigen: return eigen();
      case kSvd: return svd();
      default: fail("the CUDA backend has no kernel for this decomposition");
    }
  }

 private:
  /// Blocks for many matrices of a middling size beat a call for each, unless they must iterate.
  bool suits_library() const {
    const bool are_many = a_.size(0) >= 16 && std::max(a_.size(1), a_.size(2)) <= 256 &&
                          operation_.kind < Decompose::Kind::kEigen;
    return !are_many && !prims::linalg::is_modest(a_.size(1), a_.size(2));
  }

  Solver& solver() const { return state_of<Solver>(*gpu_); }

  void factor(Decompose::Kind kind, const Tensor& a, const Tensor& pivots,
              const Tensor& taus) const {
    const int64_t team = team_for_matrix(a);
    with_batches(Launch(a.device(), "factor"), team, {a})
        .setting("kKind", static_cast<int64_t>(kind))
        .tensors({pivots, taus, out_.back()})
        .words(a.sizes())
        .words({operation_.swaps_rows})
        .run(a.size(0) * team);
  }

  void survey(Survey task, const Tensor& a) const {
    with_batches(Launch(a.device(), "survey"), 1, {a})
        .tensors({out_.back()})
        .words(a.sizes())
        .words({static_cast<int64_t>(task)})
        .run(a.numel());
  }

  /// cuSOLVER does not say what it makes of numbers that are not finite.
  void require_finite(Survey task, const Tensor& a) const {
    prims::Expression zero;
    zero.constant(0, DType::kInt32);
    evaluate_on_gpu(zero, {}, out_.back());
    survey(task, a);
    check_codes_();
  }

  void cholesky() const {
    if (!suits_library()) return factor(operation_.kind, copied_into(out_[0], a_), {}, {});
    const bool is_direct = out_[0].stride(1) == 1;
    const Tensor lower = is_direct ? copied_into(out_[0], a_) : copy_in_columns(a_);
    solver().cholesky(lower, out_[1]);
    survey(Survey::kFinishFactor, lower);
    if (!is_direct) copy_on_gpu(out_[0], lower);
  }

  void lu() const {
    copy_on_gpu(out_[0], a_);
    if (!suits_library()) return factor(operation_.kind, out_[0], out_[1], {});
    const Tensor pivots = scratch(a_.device(), DType::kInt64, out_[1].sizes());
    solver().lu(out_[0], pivots, out_[2]);
    prims::Expression narrowed;
    narrowed.input(0, DType::kInt64).to(DType::kInt32);
    evaluate_on_gpu(narrowed, {pivots}, out_[1]);
  }

  void substitute(Triangle triangle, bool is_adjoint, const Tensor& b) const {
    if (suits_library()) return solver().substitute(in_columns(a_), triangle, is_adjoint, b);
    const Tensor a =
        is_adjoint ? alias(a_, a_.sizes(), {a_.stride(0), a_.stride(2), a_.stride(1)}) : a_;
    const int64_t team = team_for_column(b);
    with_batches(Launch(b.device(), "substitute"), team, {a, b})
        .words(b.sizes())
        .words({triangle.is_upper != is_adjoint, triangle.is_unit, is_adjoint})
        .run(b.size(0) * b.size(2) * team);
  }

  void swap_rows(const Tensor& b) const {
    const Tensor pivots = row_major(in_[1]);
    with_batches(Launch(b.device(), "swap_rows"), 1, {b})
        .tensors({pivots})
        .fault()
        .words(b.sizes())
        .words({operation_.is_adjoint})
        .run(b.size(0) * b.size(2));
  }

  void lu_solve() const {
    const Tensor b = copied_into(out_[0], in_[2]);
    const bool is_adjoint = operation_.is_adjoint;
    if (!is_adjoint) swap_rows(b);
    substitute({is_adjoint, !is_adjoint}, is_adjoint, b);
    substitute({!is_adjoint, is_adjoint}, is_adjoint, b);
    if (is_adjoint) swap_rows(b);
  }

  void qr(const Tensor& a, const Tensor& taus) const {
    suits_library() ? solver().qr(a, taus) : factor(Decompose::Kind::kQr, a, {}, taus);
  }

  /// Without `taus` there are no reflections, and it only sets out the corner.
  void reflect_directly(const Tensor& packed, const Tensor& taus, const Tensor& corner,
                        const Tensor& c) const {
    const int64_t team = team_for_column(c);
    with_batches(Launch(c.device(), "reflect"), team, {packed, corner, c})
        .tensors({taus})
        .words(c.sizes())
        .words(corner.defined() ? corner.sizes().last(2) : Ints({0, 0}))
        .words({taus.defined() ? taus.size(1) : 0, operation_.is_adjoint,
                operation_.kind == Decompose::Kind::kSvd})
        .run(c.size(0) * c.size(2) * team);
  }

  void reflect() const {
    const Tensor taus = row_major(in_[1]);
    if (!suits_library()) return reflect_directly(a_, taus, in_[2], out_[0]);
    const bool is_direct = out_[0].stride(1) == 1;
    const Tensor c = is_direct ? out_[0] : new_columns(out_[0], a_.dtype(), a_.size(1));
    reflect_directly(a_, {}, in_[2], c);
    solver().reflect(in_columns(a_), taus, operation_.is_adjoint, c);
    if (!is_direct) copy_on_gpu(out_[0], c);
  }

  void jacobi(const Tensor& vectors, const Tensor& images) const {
    const DType wide = is_complex(a_.dtype()) ? DType::kComplex128 : DType::kFloat64;
    const Tensor columns = new_columns(a_, wide, a_.size(1));
    const Tensor rotations = new_columns(a_, wide, a_.size(2));
    const Tensor unsorted = scratch(a_.device(), DType::kFloat64, out_[0].sizes());
    const int64_t team = team_for_matrix(a_);
    with_batches(Launch(a_.device(), "jacobi"), team, {a_, columns, rotations, vectors, images})
        .type("Wide", wide)
        .setting("kIsHermitian", operation_.kind == Decompose::Kind::kEigen)
        .tensors({unsorted, out_[0], out_.back()})
        .words(a_.sizes())
        .run(a_.size(0) * team);
  }

  void eigen() const {
    if (!suits_library()) return jacobi(out_[1], {});
    const bool wants_vectors = out_[1].numel() > 0;
    const Tensor a = wants_vectors ? copied_into(out_[1], a_) : copy_in_columns(a_);
    require_finite(Survey::kCheckHermitian, a);
    solver().eigen(a, wants_vectors, out_[0], out_[2]);
  }

  void svd() const {
    const bool wants_vectors = out_[2].numel() > 0;
    if (suits_library()) {
      const Tensor a = copy_in_columns(a_);
      require_finite(Survey::kCheckAll, a);
      // V lies row by row, as its transpose does column by column.
      solver().svd(a, out_[0], out_[1], out_[2], out_[3]);
      if (wants_vectors) conjugate(out_[2]);
      return;
    }
    if (!wants_vectors) return jacobi({}, {});
    // A V has orthogonal columns, of which some may be zero. Its Q is U, and is complete.
    const Tensor images = new_columns(a_, a_.dtype(), a_.size(1));
    const Tensor taus = scratch(a_.device(), a_.dtype(), out_[0].sizes());
    jacobi(out_[2], images);
    qr(images, taus);
    reflect_directly(images, taus, {}, out_[1]);
  }

  const Decompose& operation_;
  Span<Tensor> in_;
  Span<Tensor> out_;
  FunctionRef<void()> check_codes_;
  const Tensor& a_ = in_[0];
  const GpuLock gpu_{a_.device()};
};

}  // namespace

void Backend::decompose(const Decompose& operation, Operands inputs, Span<Tensor> results) {
  const auto as_batch = [&](const Tensor& tensor) {
    return tensor.defined() ? with_one_leading_dim(tensor, tensor.dim() - operation.batch_rank)
                            : tensor;
  };
  SmallVector<Tensor, 3> given;
  SmallVector<Tensor, 4> wanted;
  for (const Operand input : inputs) given.push_back(as_batch(input));
  for (const Tensor& result : results) wanted.push_back(as_batch(result));
  const auto check_codes = [&] {
    if (operation.complaint.name.empty()) return;
    const Tensor codes = scratch(kCpu, DType::kInt32, wanted.back().sizes());
    transfer(wanted.back(), codes);
    operation.complaint.check({codes.data<int32_t>(), size_t(codes.numel())},
                              operation.batch_rank > 0);
  };
  Decomposer(operation, given, wanted, check_codes).run();
  check_codes();
}

}  // namespace rl::cuda
