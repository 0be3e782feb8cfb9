#include "backends/cpu/linalg/decomposition.h"

#include <cmath>

#include "backends/cpu/copy.h"
#include "backends/cpu/linalg/band_spectrum.h"
#include "backends/cpu/linalg/blocks.h"
#include "backends/cpu/linalg/condensing.h"
#include "backends/cpu/linalg/elimination.h"
#include "backends/cpu/linalg/householder.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace linalg {
namespace {

using Kind = op::Decompose::Kind;

constexpr size_t kMostOperands = 8;

/// One matrix of each operand.
template <typename T>
class OneOfBatch {
 public:
  OneOfBatch(const Matrices* operands, int64_t index) : operands_(operands), index_(index) {}

  void decompose(const op::Decompose& operation) const {
    switch (operation.kind) {
      case Kind::kCholesky:
        return in_columns(1, [&](const Matrix<T>& a) {
          loops<T>().copy(a, at(0));
          *integers(2) = Elimination<T>::cholesky(a);
        });
      case Kind::kLu:
        *integers(3) = Elimination<T>::lu(copied(1, 0), integers(2), operation.swaps_rows);
        return;
      case Kind::kSubstitute: return Blocks<T>::solve(at(0), operation.triangle, copied(2, 1));
      case Kind::kLuSolve:
        return Elimination<T>::lu_solve(at(0), integers(1), operation.is_adjoint, copied(3, 2));
      case Kind::kQr: return Householder<T>::factor(copied(1, 0), at(2).data);
      case Kind::kReflect: return reflect(operation.is_adjoint);
      case Kind::kTridiagonalize: return find_values(false);
      case Kind::kBidiagonalize: return find_values(true);
      case Kind::kTridiagonalVectors:
        return BandSpectrum<Real<T>>::vectors(at<double>(0), {}, at<Real<T>>(1));
      default: return BandSpectrum<Real<T>>::vectors(at<double>(0), at<Real<T>>(1), at<Real<T>>(2));
    }
  }

 private:
  template <typename U = T>
  Matrix<U> at(size_t operand) const {
    return operands_[operand].at<U>(index_);
  }
  int32_t* integers(size_t operand) const { return at<int32_t>(operand).data; }

  Matrix<T> copied(size_t to, size_t from) const {
    loops<T>().copy(at(to), at(from));
    return at(to);
  }

  /// Has `compute` fill a result, or a column-major stand-in for it.
  void in_columns(size_t result, FunctionRef<void(const Matrix<T>&)> compute) const {
    if (!operands_[result].is_by_rows) return compute(at(result));
    const ScratchMatrix<T> columns(at(result).rows, at(result).columns);
    compute(columns);
    loops<T>().copy(at(result), columns);
  }

  void reflect(bool is_adjoint) const {
    in_columns(3, [&](const Matrix<T>& c) {
      const Matrix<T> corner = at(2);
      if (corner.rows < c.rows || corner.columns < c.columns) Blocks<T>::set_identity(c);
      loops<T>().copy(c.block(0, 0, corner.rows, corner.columns), corner);
      Householder<T>::apply(at(0).some_columns(0, at(1).rows), at(1).data, is_adjoint, c,
                            corner.is_empty());
    });
  }

  void find_values(bool is_bidiagonal) const {
    const Matrix<double> band = at<double>(2);
    std::fill_n(band.data, band.rows * band.columns, 0);
    const KeptReflections<T> first{at(3), at(4).data};
    const double unit = is_bidiagonal
                            ? Condensing<T>::bidiagonalize(at(0), band, first, {at(5), at(6).data})
                            : Condensing<T>::tridiagonalize(at(0), band, first);
    *integers(is_bidiagonal ? 7 : 5) = std::isnan(unit) ? 1 : 0;
    if (!std::isnan(unit))
      BandSpectrum<Real<T>>::values(band, is_bidiagonal, unit, at<Real<T>>(1).data);
  }

  const Matrices* operands_;
  int64_t index_;
};

/// How a tensor's matrices lie, unless they are not dense or not evenly spaced.
std::optional<Matrices> matrices_in(Ints sizes, Ints strides, size_t batch_rank) {
  const size_t rank = sizes.size() - batch_rank;
  Matrices form{nullptr, rank > 0 ? sizes[batch_rank] : 1, rank > 1 ? sizes.back() : 1};
  if (element_count(sizes) == 0) return form;
  const auto has_steps = [&](int64_t of_rows, int64_t of_columns) {
    return (form.rows == 1 || strides[batch_rank] == of_rows) &&
           (form.columns == 1 || strides.back() == of_columns);
  };
  form.is_by_rows = !has_steps(1, form.rows);
  if (form.is_by_rows && !has_steps(form.columns, 1)) return std::nullopt;
  int64_t inner = 1;
  for (size_t dim = batch_rank; dim-- > 0; inner *= sizes[dim]) {
    if (sizes[dim] == 1) continue;
    if (inner == 1) form.step = strides[dim];
    if (strides[dim] != form.step * inner) return std::nullopt;
  }
  return form;
}

class Decomposition final : public Kernel {
 public:
  Decomposition(const op::Decompose& operation, Operands inputs, Span<Tensor> results,
                Region& region)
      : operation_(operation),
        dtype_(operation.kind >= Kind::kTridiagonalVectors ? results[0].dtype()
                                                           : inputs[0]->dtype()),
        count_(element_count(results[0].sizes().first(operation.batch_rank))) {
    for (const Operand input : inputs) add_operand(input, region);
    for (const Tensor& result : results) add_operand(result, region);
    for (const Matrices& form : forms_) side_ = std::max({side_, form.rows, form.columns});
    in_lanes_ = !is_complex(dtype_) && results[0].numel() > 0 && prefers_lanes();
  }

  void run(Addresses addresses) const override {
    const std::array<Staged, 3> inputs{
        Staged(stagings_[0], addresses[0]), Staged(stagings_[1], addresses[1]),
        Staged(stagings_[2], operands_ > 2 ? addresses[2] : nullptr)};
    std::array<Matrices, kMostOperands> operands = forms_;
    for (size_t i = 0; i < operands_; ++i)
      operands[i].data = i < inputs.size() ? inputs[i].data<std::byte>() : addresses[i];
    if (operation_.kind == Kind::kLuSolve) check_pivots(operands[1]);
    if (in_lanes_) {
      run_in_lanes(operands.data());
    } else if (dtype_ == DType::kFloat32) {
      run_each<float>(operands.data());
    } else {
      dtype_ == DType::kFloat64 ? run_each<double>(operands.data())
                                : run_each<Complex>(operands.data());
    }
    operation_.complaint.check({as<int32_t>(addresses[operands_ - 1]), size_t(count_)},
                               operation_.batch_rank > 0);
  }

 private:
  void add_operand(const Tensor& tensor, Region& region) {
    const size_t i = operands_++;
    if (!tensor.defined()) return;
    const size_t batch_rank = operation_.batch_rank;
    std::optional<Matrices> form = matrices_in(tensor.sizes(), tensor.strides(), batch_rank);
    // A reflection is read as a column.
    if (!form || (form->is_by_rows && i == 0 && operation_.kind == Kind::kReflect)) {
      const bool has_columns = size_t(tensor.dim()) == batch_rank + 2 &&
                               (operation_.kind == Kind::kReflect || tensor.strides().back() != 1);
      const Dims strides = has_columns ? prims::linalg::column_major_strides(tensor.sizes())
                                       : contiguous_strides(tensor.sizes());
      stagings_.at(i) = Staging::in(tensor, strides, region);
      form = matrices_in(tensor.sizes(), strides, batch_rank);
    }
    forms_[i] = form.value_or(Matrices());
  }

  bool prefers_lanes() const {
    if (operation_.kind >= Kind::kEigen) return operation_.kind <= Kind::kSvd;
    // One right side in float64 soon takes less time than its matrix takes to move.
    const bool is_light =
        operation_.kind == Kind::kSubstitute && forms_[1].columns == 1 && dtype_ == DType::kFloat64;
    return prims::linalg::suits_lanes(count_, side_) ||
           (count_ >= 8 && side_ <= (is_light ? 24 : 32));
  }

  void check_pivots(const Matrices& pivots) const {
    for (int64_t i = 0; i < (pivots.step == 0 ? 1 : count_); ++i) {
      for (const int32_t pivot : Span<int32_t>(pivots.at<int32_t>(i).data, pivots.rows)) {
        RL_CHECK(pivot >= 1 && pivot <= pivots.rows, "the pivot {} is not between 1 and {}", pivot,
                 pivots.rows);
      }
    }
  }

  /// For one matrix, roughly.
  int64_t work() const {
    const bool iterates = operation_.kind >= Kind::kEigen;
    const int64_t shortest = std::min(forms_[0].rows, forms_[0].columns);
    const int64_t side = std::min<int64_t>(side_, 1 << 16);
    return (iterates ? 16 : 1) * side * side * (std::min(shortest, side) + 64);
  }

  void run_in_lanes(const Matrices* operands) const {
    constexpr int64_t kGroup = kPadding<float>;
    const DecompositionLoops& table = *kernels().decompositions;
    const LaneLoop loop = dtype_ == DType::kFloat32 ? table.in_float_lanes : table.in_double_lanes;
    parallel_for(ceil_div(count_, kGroup), kGroup * work(), [&](int64_t begin, int64_t end) {
      const Scratch<std::byte> room(kRoomMatrices * side_ * side_ * kVectorBytes);
      for (int64_t group = begin; group < end; group += 64) {
        check_time((group - begin) * work());
        loop(operation_, operands, group * kGroup,
             std::min(std::min(group + 64, end) * kGroup, count_), room.data());
      }
    });
  }

  template <typename T>
  void run_each(const Matrices* operands) const {
    const auto run_range = [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        if (i > begin) Deadline::check();
        OneOfBatch<T>(operands, i).decompose(operation_);
      }
    };
    // A few large matrices are each shared among the threads instead.
    if (work() >= 16 * kParallelWork && count_ < thread_count()) return run_range(0, count_);
    parallel_for(count_, work(), run_range);
  }

  op::Decompose operation_;
  DType dtype_;
  int64_t count_;
  size_t operands_ = 0;
  std::array<Matrices, kMostOperands> forms_{};
  /// Only inputs need any.
  std::array<Staging, 3> stagings_{};
  int64_t side_ = 0;
  bool in_lanes_ = false;
};

}  // namespace
}  // namespace linalg

const Kernel& prepare(const op::Decompose& decompose, Operands inputs, Span<Tensor> results,
                      Region& region) {
  return region.make<linalg::Decomposition>(decompose, inputs, results, region);
}

}  // namespace rl::cpu
