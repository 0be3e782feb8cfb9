#pragma once

#include <optional>
#include <tuple>

#include "prims/offered.h"

// Factorizations of matrices, and solving with them. The matrices lie in the last two dimensions of
// tensors with one batch. The CPU does what another device does not offer. Results are column-major
// and have no history. Pivots, reflections and codes are in LAPACK's forms.
namespace rl::prims {

struct Triangle {
  bool is_upper = false;
  /// The diagonal is taken to be ones.
  bool is_unit = false;
};

/// The error for a matrix whose code is not zero, or none if it has no name. Both are literals.
struct Complaint {
  void check(Span<int32_t> codes, bool is_batch) const;

  std::string_view name;
  /// It may have a {} for the code.
  std::string_view problem;
};

namespace op {

struct Decompose {
  static constexpr std::string_view kName = "decompose";

  /// With the inputs, and then the results. The CPU takes kEigen and kSvd only for small real
  /// matrices, and it alone takes the kinds after them.
  enum class Kind : uint8_t {
    kCholesky,            // a; the lower factor, codes
    kLu,                  // a; factors, pivots, codes
    kSubstitute,          // a, b; x
    kLuSolve,             // factors, pivots, b; x
    kQr,                  // a; packed, taus
    kReflect,             // packed, taus, c; the product
    kEigen,               // a; values, vectors, codes
    kSvd,                 // a; values, u, v, codes
    kTridiagonalize,      // a; values, band, packed, taus, codes
    kBidiagonalize,       // a; values, band, packed and taus for each side, codes
    kTridiagonalVectors,  // band; vectors
    kBidiagonalVectors,   // band; u, v
  };

  bool may_fail() const { return !complaint.name.empty() || kind == Kind::kLuSolve; }

  Kind kind;
  Triangle triangle;
  /// It is the adjoint of the factored matrix that is solved with, or of Q that is applied.
  bool is_adjoint = false;
  bool swaps_rows = false;
  uint8_t batch_rank = 0;
  Complaint complaint;
};

}  // namespace op

namespace linalg {

using Two = std::tuple<Tensor, Tensor>;
using Three = std::tuple<Tensor, Tensor, Tensor>;

/// The strides that PyTorch's decompositions have, from LAPACK.
Dims column_major_strides(Ints sizes);

/// Whether a batch of so many real matrices, with no longer side, is worked on a lane to a matrix.
constexpr bool suits_lanes(int64_t count, int64_t side) { return side <= (count < 4 ? 6 : 16); }

/// Whether a matrix is so small that a few threads of a GPU can factor it.
constexpr bool is_modest(int64_t rows, int64_t columns) {
  return double(rows) * double(columns) * double(rows < columns ? rows : columns) <= 1 << 18;
}

/// The factor, from that triangle of `a`, and the order of the first minor that is not positive.
Two cholesky(const Tensor& a, bool upper, const Complaint& complaint);
/// L and U in one matrix, the int32 rows that were swapped, from 1, and the first zero pivot.
Three lu(const Tensor& a, bool swaps_rows, const Complaint& complaint);
/// The X of a X = b, which reads only one triangle of `a`.
Tensor substitute(const Tensor& a, const Tensor& b, Triangle triangle);
/// The X of a X = b from the factors of `a`, or that of adjoint(a) X = b.
Tensor lu_solve(const Tensor& factors, const Tensor& pivots, const Tensor& b, bool is_adjoint);

/// Q as the product of reflections I - tau v v^H. In the k-th, v[k] is 1, and the rest of v lies
/// below the diagonal in column k of `packed`.
struct Reflections {
  /// Q or its adjoint times a matrix of `width` columns, which is the identity but for its top left
  /// corner. That may be undefined.
  Tensor times(const Tensor& corner, int64_t width, bool is_adjoint = false) const;

  Tensor packed;
  Tensor taus;
};
/// R is the upper triangle of `packed`.
Reflections qr(const Tensor& a);

// These two throw unless what they read is finite. Large vectors come from steps of their own,
// which a plan drops if nothing reads them.

/// The ascending eigenvalues and, if they are wanted, the eigenvectors, from the lower triangle.
Two hermitian_eigen(const Tensor& a, bool wants_vectors);
/// U with `width` columns, the descending values, and V, of matrices that are not wide. Without a
/// width, only the values.
Three svd(const Tensor& a, std::optional<int64_t> width);

}  // namespace linalg

}  // namespace rl::prims
