#include "prims/decomposition.h"

#include <algorithm>
#include <bit>

#include "prims/autograd/tape.h"
#include "prims/backend.h"
#include "prims/complex.h"
#include "prims/expression/elementwise.h"
#include "prims/memory.h"
#include "prims/operation.h"

namespace rl::prims {

void Complaint::check(Span<int32_t> codes, bool is_batch) const {
  if (name.empty()) return;
  const auto* failed = std::find_if(codes.begin(), codes.end(), [](int32_t c) { return c != 0; });
  if (failed == codes.end()) return;
  fail("{}{}: {}", name, is_batch ? fmt::format(" (batch element {})", failed - codes.begin()) : "",
       fmt::format(fmt::runtime(problem), *failed));
}

namespace linalg {
namespace {

using Kind = op::Decompose::Kind;

constexpr std::string_view kNotFinite = "cannot converge, as the matrix has non-finite values";

/// What a result has for each matrix of the batch.
struct Item {
  Dims sizes;
  DType dtype;
  bool is_by_rows = false;
};

Item codes() { return {{}, DType::kInt32}; }

/// Two diagonals, and two numbers for each root that is found on the way to the values.
Item band_of(int64_t size) {
  return {{size, 2 + 2 * int64_t(std::bit_width(uint64_t(size)))}, DType::kFloat64};
}

/// The kernels have only one complex dtype.
DType widened(DType dtype) {
  if (dtype == DType::kFloat32) return DType::kFloat64;
  return dtype == DType::kComplex64 ? DType::kComplex128 : dtype;
}

/// Whether the matrices lie on a device other than the CPU that works on them itself.
bool stays_on_device(const Tensor& a) {
  if (a.device().is_cpu() || !a.has_data() || a.numel() == 0) return false;
  const bool is_large = !is_modest(a.size(-2), a.size(-1));
  return backend_for(a.device())
      .offers(is_large ? Offer::kLargeDecomposition : Offer::kDecomposition, a.dtype());
}

bool needs_host(const op::Decompose& operation, Operands inputs) {
  const Tensor& a = inputs[0];
  const auto is_empty = [](Operand input) { return input->defined() && input->numel() == 0; };
  // Without swaps, cuSOLVER divides by a zero pivot.
  const bool is_unswapped = operation.kind == Kind::kLu && !operation.swaps_rows;
  return operation.kind > Kind::kSvd || std::any_of(inputs.begin(), inputs.end(), is_empty) ||
         (is_unswapped && !is_modest(a.size(-2), a.size(-1))) || !stays_on_device(a);
}

SmallVector<Tensor, 7> decompose(op::Decompose operation, Operands inputs, Span<Item> items) {
  const Placement placement = Placement::of(inputs);
  const Device worker =
      placement.backend != nullptr && needs_host(operation, inputs) ? kCpu : placement.device;
  const bool widens = inputs[0]->dtype() == DType::kComplex64;
  const auto working = [&](DType dtype) { return widens ? widened(dtype) : dtype; };
  std::array<Tensor, 3> moved;
  SmallVector<Operand, 3> operands;
  for (const Operand input : inputs) {
    Tensor& tensor = moved[operands.size()];
    if (input->defined()) {
      tensor = convert_element_type(detached(input), working(input->dtype()));
      if (placement.backend != nullptr) tensor = device_put(tensor, worker);
    }
    operands.push_back(tensor);
  }
  const Ints batch = inputs[0]->sizes().drop_back(2);
  operation.batch_rank = batch.size();
  std::array<Dims, 7> sizes;
  std::array<Dims, 7> strides;
  SmallVector<ResultForm, 7> forms;
  for (size_t i = 0; i < items.size(); ++i) {
    sizes[i] = Dims(batch);
    sizes[i].append(items[i].sizes);
    const bool is_by_columns = items[i].sizes.size() == 2 && !items[i].is_by_rows;
    strides[i] = is_by_columns ? column_major_strides(sizes[i]) : contiguous_strides(sizes[i]);
    forms.push_back({sizes[i], strides[i], working(items[i].dtype)});
  }
  SmallVector<Tensor, 7> results(items.size());
  dispatch_offered(operation, operands, forms, {results.data(), results.size()});
  for (size_t i = 0; i < items.size(); ++i) {
    results[i] = convert_element_type(results[i], items[i].dtype);
    if (worker != placement.device) results[i] = device_put(results[i], placement.device);
  }
  return results;
}

Item like_matrices(const Tensor& model) { return {Dims(model.sizes().last(2)), model.dtype()}; }

Tensor transposed(const Tensor& matrices) {
  Dims sizes(matrices.sizes());
  Dims strides(matrices.strides());
  std::swap(sizes[sizes.size() - 2], sizes.back());
  std::swap(strides[sizes.size() - 2], strides.back());
  return view(matrices, sizes, strides, matrices.offset());
}

/// Up to `longest`, a matrix in a batch that fills the lanes counts too.
bool is_small(const Tensor& a, int64_t longest = 0) {
  const int64_t count = element_count(a.sizes().drop_back(2));
  return !is_complex(a.dtype()) && a.numel() > 0 &&
         (suits_lanes(count, a.size(-2)) || (count >= 8 && a.size(-2) <= longest));
}

/// Of tall matrices.
Tensor upper_square(const Tensor& matrices) {
  const int64_t size = matrices.size(-1);
  Dims sizes(matrices.sizes());
  sizes[sizes.size() - 2] = size;
  const Tensor columns = iota(size, matrices.device());
  return map([](Term x, Term i, Term j) { return select(i > j, x.constant(0), x); },
             view(matrices, sizes, matrices.strides(), matrices.offset()),
             view(columns, {size, 1}, {1, 1}, 0), columns);
}

Three svd_by_band(const Tensor& a, std::optional<int64_t> width) {
  const int64_t size = a.size(-1);
  const DType real = real_dtype(a.dtype());
  const int64_t kept = width ? size : 0;
  const Item taus{{kept}, a.dtype()};
  const auto reduced =
      decompose({.kind = Kind::kBidiagonalize, .complaint = {"linalg.svd", kNotFinite}}, {a},
                {{{size}, real},
                 band_of(size),
                 {{a.size(-2), kept}, a.dtype()},
                 taus,
                 {{size, kept}, a.dtype()},
                 taus,
                 codes()});
  if (!width) return {Tensor(), reduced[0], Tensor()};
  const Item square{{size, size}, real};
  const auto inner = decompose({Kind::kBidiagonalVectors}, {reduced[1]}, {square, square});
  const Tensor v = decompose({Kind::kReflect},
                             {reduced[4], reduced[5], convert_element_type(inner[1], a.dtype())},
                             {{{size, size}, a.dtype(), true}})[0];
  return {Reflections{reduced[2], reduced[3]}.times(inner[0], *width), reduced[0], v};
}

}  // namespace

Dims column_major_strides(Ints sizes) {
  Dims swapped(sizes);
  std::swap(swapped[sizes.size() - 2], swapped.back());
  Dims strides = contiguous_strides(swapped);
  std::swap(strides[sizes.size() - 2], strides.back());
  return strides;
}

Two cholesky(const Tensor& a, bool upper, const Complaint& complaint) {
  const auto turned = [upper](const Tensor& t) { return upper ? transposed(detached(t)) : t; };
  const auto results = decompose({.kind = Kind::kCholesky, .complaint = complaint}, {turned(a)},
                                 {{Dims(a.sizes().last(2)), a.dtype(), upper}, codes()});
  return {turned(results[0]), results[1]};
}

Three lu(const Tensor& a, bool swaps_rows, const Complaint& complaint) {
  const auto results =
      decompose({.kind = Kind::kLu, .swaps_rows = swaps_rows, .complaint = complaint}, {a},
                {like_matrices(a), {{std::min(a.size(-2), a.size(-1))}, DType::kInt32}, codes()});
  return {results[0], results[1], results[2]};
}

Tensor substitute(const Tensor& a, const Tensor& b, Triangle triangle) {
  return decompose({Kind::kSubstitute, triangle}, {a, b}, {like_matrices(b)})[0];
}

Tensor lu_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool is_adjoint) {
  return decompose({.kind = Kind::kLuSolve, .is_adjoint = is_adjoint}, {factors, pivots, b},
                   {like_matrices(b)})[0];
}

Tensor Reflections::times(const Tensor& corner, int64_t width, bool is_adjoint) const {
  return decompose(
      {.kind = Kind::kReflect, .is_adjoint = is_adjoint},
      {packed, taus, corner.defined() ? convert_element_type(corner, packed.dtype()) : corner},
      {{{packed.size(-2), width}, packed.dtype()}})[0];
}

Reflections qr(const Tensor& a) {
  const auto results = decompose(
      {Kind::kQr}, {a}, {like_matrices(a), {{std::min(a.size(-2), a.size(-1))}, a.dtype()}});
  return {results[0], results[1]};
}

Two hermitian_eigen(const Tensor& a, bool wants_vectors) {
  const Complaint complaint{"linalg.eigh", kNotFinite};
  const int64_t size = a.size(-1);
  const int64_t kept = wants_vectors ? size : 0;
  const Item values{{size}, real_dtype(a.dtype())};
  const Item vectors{{size, kept}, a.dtype()};
  if (is_small(a, 40) || stays_on_device(a)) {
    const auto results =
        decompose({.kind = Kind::kEigen, .complaint = complaint}, {a}, {values, vectors, codes()});
    return {results[0], wants_vectors ? results[1] : Tensor()};
  }
  const auto reduced = decompose({.kind = Kind::kTridiagonalize, .complaint = complaint}, {a},
                                 {values, band_of(size), vectors, {{kept}, a.dtype()}, codes()});
  if (!wants_vectors) return {reduced[0], Tensor()};
  const Tensor inner =
      decompose({Kind::kTridiagonalVectors}, {reduced[1]}, {{{size, size}, values.dtype}})[0];
  return {reduced[0], Reflections{reduced[2], reduced[3]}.times(inner, size)};
}

Three svd(const Tensor& a, std::optional<int64_t> width) {
  const int64_t rows = a.size(-2);
  const int64_t size = a.size(-1);
  if (is_small(a) || stays_on_device(a)) {
    const auto results =
        decompose({.kind = Kind::kSvd, .complaint = {"linalg.svd", kNotFinite}}, {a},
                  {{{size}, real_dtype(a.dtype())},
                   {{rows, width.value_or(0)}, a.dtype()},
                   {{size, width ? size : 0}, a.dtype(), true},
                   codes()});
    return {results[1], results[0], results[2]};
  }
  if (rows <= 2 * size) return svd_by_band(a, width);
  // Most of a tall matrix is dealt with faster by QR, whose work is in products.
  const Reflections q = qr(a);
  const auto [u, values, v] =
      svd(upper_square(q.packed), width ? std::optional(size) : std::nullopt);
  return {width ? q.times(u, *width) : u, values, v};
}

}  // namespace linalg

}  // namespace rl::prims
